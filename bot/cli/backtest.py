"""`tracetriage backtest`: what the bot would have done on a repository's past, as one HTML page."""

import asyncio
import os
import re
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from textwrap import indent
from urllib.parse import urlsplit

import click
from rich.progress import Progress

from ..domain.errors import UserError, writing
from ..domain.issue import Repository
from ..domain.opinion import PRIVATE
from ..embeddings import batch_encoder
from ..evaluate.backtest.past import Past, read_past, with_files, write_past
from ..files.histories import NAME, files_beside
from ..files.project import read_project
from ..files.siblings import read_siblings, sibling_paths
from ..llm import optional_reader
from ..settings import Settings, load_settings
from ..settings.addresses import addresses_from_environment
from ._options import docs_option, pulls_option, releases_option, sibling_option
from ._progress import shown_progress

SAMPLE = 100

_REPOSITORY = re.compile(rf"(?:https?://(?P<host>[^/\s]+)/)?(?P<name>{NAME}?)(?:\.git|/issues)?/?", re.ASCII)


@click.command()
@click.argument("source", metavar="OWNER/REPO|FILE")
@click.option("--out", type=Path, default="backtest.html", show_default=True, metavar="FILE", help="The report.")
@click.option("--save-history", type=Path, metavar="FILE", help="Keep the history too, as .jsonl or .jsonl.gz.")
@click.option("--config", type=Path, metavar="FILE", help="A tracetriage.yml to apply, in place of the repository's.")
@click.option("--repository", metavar="OWNER/REPO", help="Where a history file's issues are, for the report's links.")
@click.option(
    "--sample",
    type=click.IntRange(0),
    metavar="N",
    help=f"How many issues the language model reads: {SAMPLE} by default.",
)
@pulls_option
@releases_option
@docs_option
@sibling_option
def command(
    source: str,
    out: Path,
    save_history: Path | None,
    config: Path | None,
    repository: str | None,
    sample: int | None,
    pulls: Path | None,
    releases: Path | None,
    docs: Path | None,
    siblings: tuple[str, ...],
) -> None:
    """Replay a repository's issues and write an HTML report.

    OWNER/REPO is read with the token in GITHUB_TOKEN, and nothing is written to GitHub. A history FILE (.jsonl or
    .jsonl.gz) needs no token.
    """
    is_file = source.lower().endswith((".jsonl", ".gz")) or Path(source).is_file()
    if repository and not is_file:
        raise UserError("--repository goes with a history file")
    settings = load_settings()
    if sample and not settings.has_llm:
        raise UserError("--sample is for a language model: set LLM_URL and LLM_MODEL")
    saved = [save_history, *files_beside(save_history).values()] if save_history else []
    inputs = [
        Path(source) if is_file else None,
        config,
        pulls,
        releases,
        docs,
        *(it for _, it in sibling_paths(siblings)),
    ]
    _check_outputs([out, *saved], inputs)
    project = replace(read_project(config), server_url=addresses_from_environment().server_url)
    answers = None
    with shown_progress() as progress:
        if is_file:
            named = Repository(0, _full_name(repository, project.server_url)) if repository else None
            past = read_past(Path(source), replace(project, repository=named))
        else:
            name = _full_name(source, project.server_url)
            from ..evaluate.backtest.fetching import fetch_past, saved_answers  # slow to import, like those in _report

            past = asyncio.run(fetch_past(name, project, config is not None, progress, answers := saved_answers(name)))
        if not past.threads:
            raise UserError(f"{past.name} has no issues to replay")
        past = replace(with_files(past, pulls, releases, docs), siblings=read_siblings(siblings, past.project))
        _save(past, save_history)

        def with_releases(shown: list[int]) -> Past:
            if not (answers and shown):
                return past
            from ..evaluate.backtest.fetching import fetch_releases

            _save(completed := asyncio.run(fetch_releases(past, shown, progress, answers)), save_history)
            return completed

        lines = _report(past, out, progress, settings, SAMPLE if sample is None else sample, with_releases)
    if answers:  # only now, so that an interrupted replay needs no new fetch either
        answers.erase()
    click.echo("\n".join([*lines, f"The report is in {out}"]))


def _save(past: Past, path: Path | None) -> None:
    if path:
        with writing(path):
            write_past(past, path)


def _report(
    past: Past,
    out: Path,
    progress: Progress,
    settings: Settings,
    sample: int,
    with_releases: Callable[[list[int]], Past],
) -> list[str]:
    # These take seconds to import, which `--help` and a mistyped name should not wait for.
    from ..evaluate.backtest.advice import advise
    from ..evaluate.backtest.fixed import LISTED, find_fixed, fixed_summary
    from ..evaluate.backtest.report import close_summary, label_summary, render_report, reply_summary, summary
    from ..evaluate.backtest.scoring import nearest_earlier, outcomes_of, score, simulation_of
    from ..evaluate.backtest.sources import added_by_sources, sources_summary
    from ..evaluate.backtest.trial import Trial, trial_summary

    trial = Trial(past, sample, marked=sample // 2) if settings.has_llm and sample else None
    if trial and not settings.llm_private and all(thread.issue.private for thread in past.threads):
        progress.console.print(PRIVATE)  # now, and not only after the long replay
    simulation = simulation_of(past, batch_encoder(settings, fetch=True))
    outcomes = list(progress.track(outcomes_of(past, simulation, trial), len(past.threads), description="Replaying"))
    searched = nearest_earlier([outcome.issue for outcome in outcomes])
    scores = score(outcomes, list(progress.track(searched, len(outcomes), description="TF-IDF")), past.leaks)
    fixed, result = find_fixed(past, simulation, partial(progress.track, description="Open issues")), None
    with optional_reader(settings) if trial else nullcontext() as reader:
        if trial and reader:
            progress.console.print(trial.cost(reader, fixed.requests(sample).values()))
            result = trial.run(reader, partial(progress.track, description="Language model"))
            fixed = fixed.read(reader, sample, partial(progress.track, description="Maybe fixed"))
    completed = with_releases([row.pull.number for row in fixed.rows[:LISTED]])
    rows = replace(fixed, pulls={pull.number: pull for pull in completed.pulls}).rows
    advice = advise(outcomes, scores, past.project)
    sources = added_by_sources(past, [(each.issue, each.leads) for each in outcomes])
    page = render_report(past, outcomes, scores, result, rows, advice, sources)
    with writing(out):
        out.touch(mode=0o600)  # it quotes the issues
        out.write_text(page, encoding="utf-8", errors="replace")
    lines = [f"{advice.headline} {advice.why}", indent(advice.config, "    ")]
    lines += summary(outcomes, scores, past.project.config.caution)
    lines += close_summary(outcomes) + label_summary(outcomes, past) + reply_summary(past)
    lines += sources_summary(sources)
    return lines + fixed_summary(rows) + (trial_summary(result) if result else [])


def _full_name(text: str, server_url: str) -> str:
    address = _REPOSITORY.fullmatch(text.strip())
    if not address:
        raise UserError(f"{text} is neither OWNER/REPO nor a history file")
    if address["host"] and address["host"].lower().removeprefix("www.") != urlsplit(server_url).netloc.lower():
        raise UserError(f"{text} is not on {server_url}: set GITHUB_API_URL to its server's API")
    return address["name"]


def _check_outputs(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    """Before the work, which may take an hour."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise UserError(f"{path} is named twice, and would be overwritten")
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise UserError(f"cannot write {path}: name a file in a folder that exists and may be written to")
        taken.add(path.resolve())
