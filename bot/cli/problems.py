"""`tracetriage problems`: lists the known problems, and tries a repository's own."""

from collections.abc import Sequence
from pathlib import Path

import click

from ..domain.errors import UserError
from ..files.histories import read_history
from ..files.opening import read_text
from ..files.project import read_problem_files
from ..problems.catalog import Catalog, load_catalog
from ..problems.explain import Tester
from ..problems.problem import shipped_problems
from ..problems.problem_file import PROBLEM_SUFFIXES
from ..read import read_report
from ..text.markdown import printable
from ..text.yaml_document import MAX_CHARACTERS

FOLDER = Path(".github/tracetriage/problems")

folder_option = click.option(
    "--folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help=f"The repository's problem files.  [default: {FOLDER}]",
)


@click.group()
def command() -> None:
    """List and test known problems."""


@command.command("list")
@folder_option
def list_problems(folder: Path | None) -> None:
    """List the shipped problems and the repository's own."""
    catalog = load_catalog(read_problem_files(folder or FOLDER))
    own = {problem.id: problem for problem in catalog.files.values()}
    problems = shipped_problems() | own
    width = max(map(len, problems))
    for key, problem in sorted(problems.items()):
        origin = "shipped" if key not in own else "changed" if key in shipped_problems() else "own"
        tracked = f" (#{problem.issue})" if problem.issue else ""
        click.echo(
            f"{key:{width}}  {problem.kind:7}  {'disabled' if problem.disabled else origin:8}  {problem.title}{tracked}"
        )


@command.command("test")
@click.argument("rules", nargs=-1)
@folder_option
@click.option("--history", type=Path, help="Also try them on these issues (.jsonl or .jsonl.gz).")
def test_problems(rules: tuple[str, ...], folder: Path | None, history: Path | None) -> None:
    """Run problems on their examples, and explain each match and miss.

    Each of RULES is a problem's file or id. The default is all of the repository's own. The exit status is 1 if an
    example or look-alike gets the wrong answer, or if a sign does not match when it is pasted alone.
    """
    catalog, chosen = _choose(rules, folder or FOLDER)
    issues = read_history(history).issues if history else []
    tester = Tester(catalog, chosen)
    failures = sum(_show_examples(tester, key) for key in chosen)
    if history:
        click.echo(f"\n{history}")
        matches = dict.fromkeys(chosen, 0)
        for issue in issues:
            for key, outcome in tester.try_report(read_report(issue.title, issue.body)).items():
                matches[key] += outcome.matched
                click.echo(f"  #{issue.number} {printable(issue.title)[:80]}\n       {key}: {printable(outcome.why)}")
        for key, count in matches.items():
            click.echo(f"{key} matches {count} of {len(issues)} issues.")
    if failures:
        raise UserError(f"{failures} of the signs, examples and look-alikes got the wrong answer")


def _choose(rules: Sequence[str], folder: Path) -> tuple[Catalog, list[str]]:
    """The catalog with the named files laid over the folder's, and the ids to test."""
    paths = [Path(rule) for rule in rules if rule.lower().endswith(PROBLEM_SUFFIXES)]
    named = {path.name: read_text(path, MAX_CHARACTERS) for path in paths}
    catalog = load_catalog(read_problem_files(folder) | named)
    ids = [rule.lower() for rule in rules if Path(rule) not in paths]
    ids += [
        problem.id for name, problem in catalog.files.items() if not problem.disabled and (name in named or not rules)
    ]
    for key in ids:
        if key not in catalog.problems:
            raise UserError(f"no enabled problem has the id {key}; see `tracetriage problems list`")
    if not ids:
        raise UserError(f"nothing to test: name a problem's file or id, or put an enabled one in {folder}")
    return catalog, list(dict.fromkeys(ids))


def _show_examples(tester: Tester, key: str) -> int:
    trials = tester.dead_signs(key) + tester.try_examples(key)
    click.echo(key if trials else f"{key} is valid, and has no examples to try.")
    for trial in trials:
        click.echo(f"  {'ok  ' if trial.passed else 'FAIL'} {trial.name}: {printable(trial.outcome.why)}")
    return sum(not trial.passed for trial in trials)
