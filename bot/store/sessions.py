"""Who is signed in to the review pages.

A row holds the cookie's hash, and the person's GitHub token encrypted with the cookie. The store alone gives neither.
"""

import hmac
from base64 import urlsafe_b64encode
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from cryptography.fernet import Fernet
from sqlalchemy import delete, select, update

from .database import Queries
from .tables import repositories, sessions

LIFETIME = timedelta(hours=8)


@dataclass(frozen=True)
class Session:
    login: str
    repositories: dict[
        int, str
    ]  # the installed ones that they had a role in when GitHub was last asked, with their names
    github_token: str = field(repr=False)


class Sessions(Queries):
    async def start(self, token: str, login: str, repository_ids: list[int], github_token: str) -> None:
        now = datetime.now(UTC)
        row = {"token_hash": _hash(token), "login": login, "repositories": repository_ids, "expires_at": now + LIFETIME}
        row["github_token"] = _cipher(token).encrypt(github_token.encode()).decode()
        async with self._database.transaction() as connection:
            await connection.execute(delete(sessions).where(sessions.c.expires_at < now))
            await connection.execute(sessions.insert().values(row))

    async def get(self, token: str) -> Session | None:
        query = select(sessions).where(sessions.c.token_hash == _hash(token), sessions.c.expires_at > datetime.now(UTC))
        row = await self._database.row(query)
        if row is None or row.github_token is None:
            return None
        github_token = _cipher(token).decrypt(row.github_token).decode()
        return Session(row.login, await self._named(row.repositories), github_token)

    async def set_repositories(self, token: str, repository_ids: list[int]) -> dict[int, str]:
        await self._database.change(
            update(sessions).filter_by(token_hash=_hash(token)).values(repositories=repository_ids)
        )
        return await self._named(repository_ids)

    async def _named(self, repository_ids: list[int]) -> dict[int, str]:
        names = select(repositories.c.id, repositories.c.full_name).where(repositories.c.id.in_(repository_ids))
        return {row.id: row.full_name for row in await self._database.rows(names.order_by(repositories.c.full_name))}

    async def end(self, token: str) -> None:
        await self._database.change(delete(sessions).filter_by(token_hash=_hash(token)))


def _hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def _cipher(token: str) -> Fernet:
    return Fernet(urlsafe_b64encode(hmac.digest(token.encode(errors="replace"), b"github token", "sha256")))
