"""`tracetriage action`"""

import asyncio
import os

import click

from ..action import run_action
from ..action.workflow import read_workflow
from ..settings import checked_settings
from ..settings.logs import start_logging
from ._progress import shown_status

# A run can't edit its comment later, or retry for hours.
DEFAULTS = {"max_attempts": 5, "upstream_wait_seconds": 20, "llm_wait_seconds": 300}


@click.command("action")
def command() -> None:
    """Handle the event of a GitHub Actions run. This is what action.yml calls.

    An issue's event triages that issue. Any other event updates the history under DATA_DIR.
    """
    workflow = read_workflow(os.environ)
    unset = {name: value for name, value in DEFAULTS.items() if not os.environ.get(name.upper())}
    settings = checked_settings({**unset, "database_url": None})  # that one, like any .env, is the repository's own
    start_logging(settings.log_level)
    with shown_status(bars=False) as say:
        summary = asyncio.run(run_action(settings, workflow, say))
    click.echo(summary.replace("\n", " ").replace("##[", "## ["))  # the runner obeys lines that look like its commands
