"""`tracetriage serve`"""

import asyncio

import click

from ..service.logs import start_logging
from ..service.running import told_to_stop
from ..settings import Settings, load_settings
from ..web.server import serving


@click.command("serve")
def command() -> None:
    """Run the GitHub App: take webhooks, and triage in the background.

    Settings come from the environment or .env.
    """
    settings = load_settings()
    start_logging(settings.log_level)
    asyncio.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    async with serving(settings):
        await told_to_stop()
