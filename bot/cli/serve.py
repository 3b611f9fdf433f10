"""`tracetriage serve`"""

import asyncio
import sys

import click

from ..jobs.service import told_to_stop
from ..settings import Settings, load_settings
from ..settings.logs import start_logging
from ..web.server import serving

# After each system call the event loop waits this long for a thread that is reading an issue. The default is 5 ms.
THREAD_TURN_SECONDS = 0.0002


@click.command("serve")
def command() -> None:
    """Run the GitHub App: take webhooks, and triage in the background.

    Settings come from the environment or .env. Without an App, it prints a link that creates one.
    """
    settings = load_settings()
    start_logging(settings.log_level)
    sys.setswitchinterval(THREAD_TURN_SECONDS)
    asyncio.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    async with serving(settings) as running:
        if running.setup_link:
            click.echo("\nNo GitHub App is set up yet. To create one, open this link, and keep it to yourself:\n")
            click.echo(f"    {running.setup_link}\n")
        await told_to_stop()
