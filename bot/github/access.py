"""Who the bot is on GitHub, a paced client for each installation, and who is staff."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from cachetools import TTLCache
from cryptography.fernet import InvalidToken

from ..domain.issue import Comment
from ..domain.project import Installed
from .app import GitHubApp, InstallationToken
from .client import Client, Connection, FixedToken
from .errors import Forbidden, NotFound, Unauthorized
from .repository import RepositoryApi

ROLE_SECONDS = 300
ACTIONS_LOGIN = "github-actions[bot]"

IsStaff = Callable[[str], Awaitable[bool | None]]  # None where it can't be told


@dataclass(frozen=True)
class TokenIdentity:
    """A ready token in place of an App, as GitHub Actions gives."""

    token: str
    login: str
    is_person: bool = False  # who may be unable to see roles


class Access:
    """It exists before set-up has created the App. Only `sign_in` makes it usable."""

    def __init__(self, connection: Connection, wait_to_write: Callable[[int], Awaitable[None]]) -> None:
        self.connection = connection
        self.signed_in = asyncio.Event()
        self.app: GitHubApp | None = None
        self.token: TokenIdentity | None = None
        self.clients: dict[int, Client] = {}
        self._wait_to_write = wait_to_write
        self._roles: TTLCache[tuple[str, str], bool] = TTLCache(10_000, ROLE_SECONDS)

    def sign_in(self, identity: GitHubApp | TokenIdentity) -> None:
        self.app, self.token = (identity, None) if isinstance(identity, GitHubApp) else (None, identity)
        self.signed_in.set()

    def client(self, installation: int) -> Client:
        if installation not in self.clients:
            token = self.token.token if self.token else None
            credential = InstallationToken(self.app, installation) if self.app else FixedToken(token)
            self.clients[installation] = Client(self.connection, credential, partial(self._wait_to_write, installation))
        return self.clients[installation]

    def api(self, installed: Installed) -> RepositoryApi:
        return RepositoryApi(self.client(installed.installation), installed.repository.full_name)

    def note_permissions(self, installation: int, permissions: dict[str, str]) -> None:
        if isinstance(credential := self.client(installation).credential, InstallationToken):
            credential.expire_unless(permissions)

    async def may_ping_teams(self, installed: Installed) -> bool:
        """It takes `members: read`. Without that the mention is posted, and notifies nobody."""
        client = self.client(installed.installation)
        if isinstance(client.credential, InstallationToken):
            await client.credential.token(renew=False)
            return "members" in client.credential.permissions
        if self.token_login == ACTIONS_LOGIN:
            return False
        try:  # a ready token does not tell its permissions
            await client.get(f"/orgs/{installed.repository.owner}/teams", {"per_page": 1})
        except (Forbidden, NotFound):
            return False
        return True

    async def may_read_pulls(self, installed: Installed) -> bool:
        """Whether it is worth asking GraphQL for them."""
        return await self._permission(installed, "pull_requests") in ("read", "write")

    async def may_write_on_pulls(self, installed: Installed) -> bool:
        return await self._permission(installed, "pull_requests") == "write"

    async def may_read_discussions(self, installed: Installed) -> bool:
        return installed.repository.has_discussions and await self._permission(installed, "discussions") is not None

    async def _permission(self, installed: Installed, name: str) -> str | None:
        """A ready token does not tell its permissions, so its calls are tried, and may raise NoPermission."""
        credential = self.client(installed.installation).credential
        if not isinstance(credential, InstallationToken):
            return "write"
        await credential.token(renew=False)
        return credential.permissions.get(name)

    async def wrote(self, comment: Comment) -> bool:
        """GitHub names the App on a maintainer's reply from the inbox too, and may leave it out on the bot's own."""
        if not self.app:
            return comment.author == self.token_login
        if not comment.author_is_bot:
            return False
        if comment.app_id is None:  # nobody else can have the App's login
            return comment.author == await self.app.login()
        return comment.app_id == self.app.id

    def seal(self, token: str) -> str:
        """A maintainer's token waits in the store for the job that writes under their name."""
        assert self.app
        return self.app.cipher.encrypt(token.encode()).decode()

    def unseal(self, sealed: str | None) -> str | None:
        """None if the App's key has changed since."""
        assert self.app
        try:
            return self.app.cipher.decrypt(sealed or "").decode()
        except InvalidToken:
            return None

    @property
    def token_login(self) -> str | None:
        return self.token.login if self.token else None

    async def was_staff(self, api: RepositoryApi, login: str) -> bool:
        """Their role a few minutes ago at most: good enough to weigh what they wrote, not to obey them."""
        key = api.full_name, login.lower()
        if (is_staff := self._roles.get(key)) is None:
            is_staff = self._roles[key] = await api.is_staff(login)
        return is_staff


class TokenRoles:
    """Who is staff, asked with a person's token. GitHub shows roles only to those who may push."""

    def __init__(self, api: RepositoryApi) -> None:
        self.hidden = False
        self._api = api
        self._known: dict[str, bool] = {}

    async def is_staff(self, login: str) -> bool | None:
        if login not in self._known and not self.hidden:
            try:
                self._known[login] = await self._api.is_staff(login)
            except (Forbidden, Unauthorized):
                self.hidden = True
        return self._known.get(login)
