"""`tracetriage search`: what a repository already has on some words, an error or a report."""

import asyncio
import json
from typing import Any, cast

import click

from ..files.opening import opened
from ..search.query import MAX_BODY, read_search
from ..tools import MAX_HITS, TOOLS, SearchArguments
from ..tools.answers import Hit, Hits, as_json
from ._library import library_options, opened_library
from ._progress import shown_status


class Search(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            hint = "If that is part of the text, put the options first, then --, then the text."
            raise click.UsageError(f"{error.format_message()} {hint}", ctx) from None


@click.command(cls=Search)
@click.argument("words", metavar="TEXT...", nargs=-1, required=True)
@click.option("--json", "wants_json", is_flag=True, help="Print one line of JSON for each hit.")
@click.option(
    "--limit", type=click.IntRange(1, MAX_HITS), default=10, metavar="N", help="How many hits, 10 by default."
)
@library_options
def command(words: tuple[str, ...], wants_json: bool, limit: int, **sources: Any) -> None:
    """Search issues, pull requests, discussions and docs.

    TEXT is a few words, a pasted error or a whole report. - reads it from standard input.
    """
    text = " ".join(words)
    if text == "-":
        with opened("-") as stream:
            text = stream.read(MAX_BODY + 1)
    read_search(text)  # so that a fault is told before the slow part
    hits = asyncio.run(_hits(SearchArguments(repository=None, text=text, limit=limit), sources))
    if not hits:
        click.echo("Nothing was found.", err=True)
    is_mixed = bool(sources["siblings"])
    for hit in hits:  # as UTF-8, which a Windows pipe is not by default
        click.echo((json.dumps(as_json(hit)) if wants_json else _readable(hit, is_mixed)).encode())


async def _hits(asked: SearchArguments, sources: dict[str, Any]) -> list[Hit]:
    with shown_status() as say:
        say("Searching")
        async with opened_library(lambda line: say(line or "Searching"), **sources) as call:
            return cast(Hits, await call(TOOLS["search"], asked)).hits


def _readable(hit: Hit, is_mixed: bool) -> str:
    name = hit.path or f"{(hit.repository or '') * is_mixed}#{hit.number}"
    kind = "pull request" if hit.kind == "pull" else hit.kind
    notes = (hit.state, kind, hit.duplicate_of and f"(duplicate of #{hit.duplicate_of})")
    facts = (" ".join(map(str, filter(None, notes))), hit.created_at and f"{hit.created_at:%Y-%m-%d}", hit.url)
    return f"{name}  {hit.title}\n    {', '.join(map(str, filter(None, facts)))}"
