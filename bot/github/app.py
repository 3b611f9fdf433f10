"""The GitHub App's own calls: installations, their tokens, and webhook deliveries."""

import asyncio
from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta
from typing import Any

from cachetools import TTLCache
from githubkit.auth.app import AppAuth
from pydantic import BaseModel

from ..domain.issue import Repository
from ..domain.payloads import Id, Moment, RepositoryJson, UserJson
from .client import Client
from .connection import Connection
from .errors import NotFound, Uninstalled

RENEW_AHEAD = timedelta(minutes=5)
LOGIN_SECONDS = 600  # it changes when the App is renamed


class Installation(BaseModel):
    id: Id
    account: UserJson | None = None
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
