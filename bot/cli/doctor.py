"""`tracetriage doctor`"""

import asyncio
import os
from collections import Counter
from collections.abc import AsyncIterator

import click

from ..doctor import examine
from ..doctor.finding import Finding
from ..doctor.scratch import PLAN, try_on
from ..domain.errors import UserError
from ..files.histories import is_repository_name
from ..settings import load_settings
from ..text.markdown import printable

MARKS = {
    "ok": ("ok  ", "green"),
    "warning": ("warn", "yellow"),
    "failure": ("FAIL", "red"),
    "note": ("note", "blue"),
    "skipped": ("skip", "yellow"),
}


@click.command("doctor")
@click.option(
    "--scratch", metavar="OWNER/NAME", help="Instead, try the bot's calls on this repository. It writes there."
)
@click.option("--yes", is_flag=True, help="Don't ask before --scratch writes.")
@click.option("--retake-exam", is_flag=True, help="Have the language model take its exam again.")
def command(scratch: str | None, yes: bool, retake_exam: bool) -> None:
    """Check the key, clock, permissions, webhooks, database, language model and configs, and say what to mend.

    Run it where the service runs. It exits with 1 if a check fails, and writes to GitHub only with --scratch.
    """
    settings = load_settings()
    if scratch is None:
        findings = examine(settings, retake_exam)
    else:
        if not is_repository_name(scratch):
            raise UserError(f"--scratch should be OWNER/NAME, not {scratch}")
        click.echo(f"This writes to {scratch} at {settings.github_api_url}. {PLAN}", err=True)
        if not yes:
            click.confirm("Go on?", abort=True, err=True)
        findings = try_on(scratch, settings, os.environ.get("GITHUB_TOKEN", "").strip() or None)
    levels = asyncio.run(_report(findings))
    click.echo(f"\nPassed: {levels['ok']}. Warnings: {levels['warning']}. Failures: {levels['failure']}.")
    if levels["failure"]:
        raise SystemExit(1)


async def _report(findings: AsyncIterator[Finding]) -> Counter[str]:
    levels: Counter[str] = Counter()
    async for finding in findings:
        levels[finding.level] += 1
        mark, colour = MARKS[finding.level]
        text = "\n      ".join(map(printable, f"{finding.topic}: {finding.text}\n{finding.advice}".splitlines()))
        click.echo(f"{click.style(mark, fg=colour)}  {text}")
    return levels
