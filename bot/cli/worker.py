"""`tracetriage worker`"""

import asyncio
from contextlib import nullcontext

import click

from ..github.app import GitHubApp
from ..jobs.service import open_service, told_to_stop, working
from ..settings import Settings, load_settings
from ..settings.logs import start_logging
from ..web.server import create_health_app, listening


@click.command("worker")
@click.option("--listen", is_flag=True, help="Serve /healthz, /readyz and /metrics on HOST and PORT.")
def command(listen: bool) -> None:
    """Run jobs without taking webhooks, beside services that share a PostgreSQL database."""
    settings = load_settings()
    start_logging(settings.log_level)
    asyncio.run(_work(settings, listen))


async def _work(settings: Settings, listen: bool) -> None:
    app_id, key = settings.app_credentials()
    async with open_service(settings) as service:
        service.access.sign_in(GitHubApp(service.access.connection, app_id, key))
        async with listening(service, create_health_app()) if listen else nullcontext(), working(service):
            await told_to_stop()
