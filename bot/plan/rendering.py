"""Renders Markdown templates, the operator's before the shipped ones."""

import re
from functools import cache
from pathlib import Path

import jinja2

from ..errors import UserError
from ..resources import TEMPLATES


def render(name: str, folder: Path | None, **values: object) -> str:
    """Values are put in as they stand, so a stranger's text must have been through `quoting`."""
    try:
        text = _environment(folder).get_template(name).render(values)
    except jinja2.TemplateSyntaxError as error:
        raise UserError(f"template {error.name}, line {error.lineno}: {error.message}") from error
    except jinja2.TemplateError as error:
        raise UserError(f"template {name}: {error}") from error
    return re.sub(r"\n{3,}", "\n\n", text).strip()


@cache
def _environment(folder: Path | None) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, TEMPLATES] if folder else TEMPLATES, encoding="utf-8-sig"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
