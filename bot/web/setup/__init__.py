"""The pages under /setup: they register the GitHub App once, and then show how the first import goes."""

import ipaddress
from tempfile import TemporaryFile

from aiohttp import web
from yarl import URL

from ...domain.errors import UserError
from ...settings import Settings
from ..pages import SERVICE, add_static
from . import registering, status
from .session import SETUP, Setup


def add_setup(app: web.Application) -> None:
    app[SETUP] = Setup()
    add_static(app)
    app.add_routes([*registering.routes, *status.routes])


def prepare_setup(settings: Settings) -> Settings:
    """Make sure that the secrets can be saved, as GitHub gives them once. Poll, unless webhooks can arrive."""
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        TemporaryFile(dir=settings.data_dir).close()
    except OSError as error:
        raise UserError(f"DATA_DIR: can't write to {settings.data_dir}: {error.strerror}") from error
    if settings.polling is None:
        return settings.model_copy(update={"polling": not _is_public(settings.public_url)})
    if not settings.polling and not settings.public_url:
        raise UserError("with POLLING=false, set PUBLIC_URL to the address at which GitHub reaches this service")
    return settings


def setup_link(app: web.Application, listening_at: str) -> str:
    local = listening_at.replace("//0.0.0.0:", "//localhost:").replace("//[::]:", "//localhost:")
    return f"{app[SERVICE].settings.public_url or local}/setup?token={app[SETUP].link_token}"


def _is_public(url: str | None) -> bool:
    host = URL(url or "").host or "localhost"
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return host.rpartition(".")[2] not in ("localhost", "local")
