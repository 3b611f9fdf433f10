"""Who the bot is on GitHub, and a paced client for each installation."""

import asyncio
from dataclasses import dataclass
from functools import partial

from ..github.app import GitHubApp, InstallationToken
from ..github.client import Client, FixedToken
from ..github.connection import Connection
from ..issue import Comment
from ..store.installations import Installations


@dataclass(frozen=True)
class TokenIdentity:
    """A ready token in place of an App, as GitHub Actions gives."""

    token: str
    login: str


class Access:
    def __init__(
        self, connection: Connection, identity: GitHubApp | TokenIdentity, pace: Installations, write_interval: float
    ) -> None:
        self.app = identity if isinstance(identity, GitHubApp) else None
        self.login = identity.login if isinstance(identity, TokenIdentity) else None
        self.clients: dict[int, Client] = {}
        self._connection = connection
        self._identity = identity
        self._pace = pace
        self._write_interval = write_interval

    def client(self, installation: int) -> Client:
        if installation not in self.clients:
            identity = self._identity
            credential = (
                InstallationToken(identity, installation)
                if isinstance(identity, GitHubApp)
                else FixedToken(identity.token)
            )
            self.clients[installation] = Client(self._connection, credential, partial(self._wait_turn, installation))
        return self.clients[installation]

    def wrote(self, comment: Comment) -> bool:
        return comment.app_id == self.app.id if self.app else comment.author == self.login

    async def _wait_turn(self, installation: int) -> None:
        if self._write_interval:
            await asyncio.sleep(await self._pace.book_write(installation, self._write_interval))
