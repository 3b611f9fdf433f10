"""The short, separate replies to commands."""

from ..project import Project
from .quoting import code
from .rendering import render


def render_reply(kind: str, project: Project, **values: object) -> str:
    """Renders templates/replies/KIND.md.j2. Text among `values` may be a stranger's, and is set as code."""
    quoted = {name: value if isinstance(value, int | None) else code(str(value), 600) for name, value in values.items()}
    problems = [code(name) for name in sorted(project.catalog.problems)]
    return render(f"replies/{kind}.md.j2", project.templates, word=project.config.command, problems=problems, **quoted)
