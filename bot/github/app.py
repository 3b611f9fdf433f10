"""The GitHub App's own calls: its registration and settings, installations, tokens and webhook deliveries."""

import asyncio
import hmac
from base64 import urlsafe_b64encode
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml
from cachetools import TTLCache
from cryptography.fernet import Fernet
from githubkit.auth.app import AppAuth
from githubkit.exception import RequestError, RequestFailed
from pydantic import BaseModel, SecretStr

from ..domain.issue import Repository
from ..domain.payloads import Id, Moment, RepositoryJson, UserJson
from .client import Client, Connection
from .errors import NotFound, Unavailable, Uninstalled

RENEW_AHEAD = timedelta(minutes=5)
LOGIN_SECONDS = 600  # it changes when the App is renamed
WEBHOOK_PATH = "/api/github/webhooks"
MANIFEST = Path(__file__).parents[1] / "app.yml"  # a link to the repository's, which a wheel holds as a file


class Installation(BaseModel):
    id: Id
    account: UserJson | None = None
    html_url: str = ""
    created_at: Moment | None = None
    suspended_at: Moment | None = None
    permissions: dict[str, str] = {}
    events: list[str] = []


class Delivery(BaseModel):
    id: Id
    guid: str
    delivered_at: Moment
    status_code: int
    redelivery: bool
    event: str


class GitHubApp:
    def __init__(self, connection: Connection, app_id: int, private_key: str) -> None:
        self.id = app_id
        self.client = Client(connection, self)
        self._auth = AppAuth(connection.github, app_id, private_key)
        self.cipher = Fernet(urlsafe_b64encode(hmac.digest(private_key.strip().encode(), b"lent tokens", "sha256")))
        self._logins: TTLCache[int, str] = TTLCache(1, LOGIN_SECONDS)

    async def token(self, renew: bool) -> str:
        return await self._auth.aget_jwt()

    async def describe(self) -> Any:
        return (await self.client.get("/app")).json()

    async def login(self) -> str:
        if not (login := self._logins.get(self.id)):
            login = self._logins[self.id] = f"{(await self.describe())['slug']}[bot]"
        return login

    async def installations(self) -> list[Installation]:
        return [Installation.model_validate(item) async for item in self.client.items("/app/installations")]

    async def deliveries(self, since: datetime) -> AsyncIterator[Delivery]:
        """Attempts to deliver a webhook, newest first."""
        async for item in self.client.items("/app/hook/deliveries"):
            delivery = Delivery.model_validate(item)
            if delivery.delivered_at < since:
                return
            yield delivery

    async def redeliver(self, delivery: Delivery) -> None:
        await self.client.write("POST", f"/app/hook/deliveries/{delivery.id}/attempts")


class InstallationToken:
    """Minted here because githubkit shares its tokens across Apps and keeps one after a 401."""

    def __init__(self, app: GitHubApp, installation_id: int) -> None:
        self._app = app
        self._url = f"/app/installations/{installation_id}/access_tokens"
        self.permissions: dict[str, str] = {}  # as they were when the token was minted
        self._token = ""
        self._expires_at = datetime.now(UTC)
        self._minting = asyncio.Lock()

    async def token(self, renew: bool) -> str:
        async with self._minting:
            if renew or self._expires_at - datetime.now(UTC) < RENEW_AHEAD:
                try:
                    answer = (await self._app.client.write("POST", self._url)).json()
                except NotFound as error:
                    raise Uninstalled(str(error)) from error
                self._token, self._expires_at = answer["token"], datetime.fromisoformat(answer["expires_at"])
                self.permissions = answer.get("permissions") or {}
            return self._token

    def expire_unless(self, permissions: dict[str, str]) -> None:
        """A token gains nothing that is granted after it was minted."""
        if permissions != self.permissions:
            self._expires_at = datetime.now(UTC)


async def installed_repositories(client: Client) -> list[Repository]:
    listed = client.items("/installation/repositories", within="repositories", conditional=True)
    return [RepositoryJson.model_validate(item).to_repository() async for item in listed]


class Registration(BaseModel):
    id: Id
    name: str
    slug: str
    html_url: str
    owner: UserJson | None = None
    permissions: dict[str, str] = {}
    events: list[str] = []

    @property
    def install_url(self) -> str:
        return f"{self.html_url}/installations/new"

    def settings_url(self, server_url: str) -> str:
        owner = f"/organizations/{self.owner.login}" if self.owner and self.owner.type == "Organization" else ""
        return f"{server_url}{owner}/settings/apps/{self.slug}"


class Credentials(BaseModel):
    """GitHub shows them this once."""

    id: Id
    pem: SecretStr
    webhook_secret: SecretStr | None
    client_id: str
    client_secret: SecretStr


@dataclass(frozen=True)
class Greeting:
    """What a server's answer to a stranger gives away."""

    is_api: bool
    clock_ahead: float  # this machine's, in seconds


def read_manifest() -> dict[str, Any]:
    return dict(yaml.safe_load(MANIFEST.read_text(encoding="utf-8")))


def registration_url(server_url: str, organisation: str, state: str) -> str:
    """Where a browser posts the manifest."""
    owner = f"/organizations/{organisation}" if organisation else ""
    return f"{server_url}{owner}/settings/apps/new?state={state}"


async def redeem_code(connection: Connection, code: str) -> Credentials:
    response = await connection.send("POST", f"/app-manifests/{quote(code, safe='')}/conversions", None)
    return Credentials.model_validate(response.json())


async def registration_of(app: GitHubApp) -> Registration:
    return Registration.model_validate(await app.describe())


async def webhook_url(app: GitHubApp) -> str | None:
    try:
        return str((await app.client.get("/app/hook/config")).json().get("url") or "") or None
    except NotFound:
        return None


async def greet(connection: Connection) -> Greeting:
    """Asks without credentials, so that it works with a wrong key or clock. The refusal carries the server's time."""
    try:
        headers = (await connection.github.arequest("GET", "/app")).headers
    except RequestFailed as refusal:
        if refusal.response.raw_response.is_server_error:
            raise Unavailable(f"it answers {refusal.response.status_code}") from refusal
        headers = refusal.response.headers
    except RequestError as error:
        raise Unavailable(f"no answer ({error.exc!r})") from error
    ahead = (datetime.now(UTC) - parsedate_to_datetime(headers["date"])).total_seconds() if "date" in headers else 0
    return Greeting("json" in headers.get("content-type", ""), ahead)
