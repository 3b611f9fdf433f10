"""Which pull requests may fix which issues. These are the bot's own guesses, so nothing is learned from them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, delete, exists, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from ..domain.link import Link
from ..domain.reason import stored_reasons
from .database import Queries
from .tables import is_issue, issues, linked, links, pull_comments, pulls, same_issue, verdicts

_ITS_PULL = and_(pulls.c.repository_id == links.c.repository_id, pulls.c.number == links.c.pull, ~pulls.c.deleted)


@dataclass(frozen=True, slots=True)
class Listed:
    link: Link
    issue_title: str
    pull_title: str


class Links(Queries):
    async def addressing(self, repository: int, number: int) -> list[Listed]:
        """The open pull requests that say that they fix this open issue, or probably do. The likeliest first."""
        return await self.in_progress(repository, [number])

    async def in_progress(self, repository: int, numbers: Collection[int] | None = None) -> list[Listed]:
        """As `addressing`, for some issues or for all."""
        here = [] if numbers is None else [links.c.number.in_(numbers)]
        is_ready = (pulls.c.state == "open") & ~pulls.c.is_draft
        return await self._list(repository, ~links.c.is_merged, is_ready, issues.c.state == "open", *here)

    async def merged(
        self, repository: int, reopening: Collection[int] = (), numbers: Collection[int] | None = None
    ) -> list[Listed]:
        """The merged pull requests that may have fixed open issues, or issues that are about to be open again."""
        is_open = (issues.c.state == "open") | issues.c.number.in_(reopening)
        here = [] if numbers is None else [links.c.number.in_(numbers)]
        return await self._list(repository, links.c.is_merged, is_open, ~issues.c.locked, *here)

    async def maybe_fixed(self, repository: int) -> set[int]:
        """The open issues that have a merged pull request worth showing, whatever staff have said of it."""
        is_shown = links.c.is_shown | (links.c.opinion == "confirmed")
        is_open = (issues.c.state == "open") & ~issues.c.locked
        query = select(links.c.number).select_from(links.join(issues).join(pulls, _ITS_PULL))
        return set(
            await self._database.column(
                query.where(links.c.repository_id == repository, links.c.is_merged, is_shown, is_open)
            )
        )

    async def has_any(self, repository: int, number: int) -> bool:
        return bool(await self._database.row(select(links.c.pull).where(is_issue(repository, number, links))))

    async def _list(self, repository: int, *conditions: ColumnElement[bool]) -> list[Listed]:
        """Without the pairs that staff rejected."""
        rejected = exists().where(
            same_issue(links, verdicts), verdicts.c.kind == "not-fixed", verdicts.c.other == links.c.pull
        )
        query = (
            select(links, issues.c.title.label("issue_title"), pulls.c.title.label("pull_title"))
            .select_from(links.join(issues).join(pulls, _ITS_PULL))
            .where(links.c.repository_id == repository, ~rejected, *conditions)
            .order_by(links.c.is_named.desc(), links.c.confidence.desc(), links.c.number, links.c.pull)
        )
        return [Listed(_link(row), row.issue_title, row.pull_title) for row in await self._database.rows(query)]

    async def save_for_issue(self, repository: int, number: int, revision: int, found: Sequence[Link]) -> None:
        """Its merged pull requests. The open ones that were linked to it are then due to be matched again."""
        own = is_issue(repository, number, links)
        async with self._database.transaction() as connection:
            await _outdate(connection, repository, select(links.c.pull).where(own, ~links.c.is_merged))
            await connection.execute(
                delete(links).where(own, links.c.is_merged, links.c.pull.not_in([each.pull for each in found]))
            )
            await self._save(connection, repository, number, revision, found, is_merged=True)

    async def save_for_pull(
        self, repository: int, pull: int, revision: int, found: Sequence[Link], maybe_fixed: Collection[int] = ()
    ) -> None:
        """An open one's issues. Those that a merged one may have fixed are then due to be matched again."""
        own = (links.c.repository_id == repository) & (links.c.pull == pull)
        async with self._database.transaction() as connection:
            await _outdate(connection, repository, select(links.c.number).where(own, links.c.is_merged))
            await _outdate(connection, repository, maybe_fixed)
            await connection.execute(delete(links).where(own, ~links.c.is_merged))
            await self._save(connection, repository, pull, revision, found, is_merged=False)

    async def _save(
        self,
        connection: AsyncConnection,
        repository: int,
        number: int,
        revision: int,
        found: Sequence[Link],
        is_merged: bool,
    ) -> None:
        """What a language model said of a pair stays."""
        upsert = self._database.upsert
        await connection.execute(upsert(linked, repository_id=repository, number=number, revision=revision))
        known = select(issues.c.number).filter_by(repository_id=repository, deleted=False)
        living = set(await connection.scalars(known.where(issues.c.number.in_([each.number for each in found]))))
        for link in (each for each in found if each.number in living):
            values = {name: value for name, value in asdict(link).items() if name not in ("opinion", "model")}
            await connection.execute(upsert(links, repository_id=repository, is_merged=is_merged, **values))

    async def save_opinions(self, repository: int, judged: Sequence[Link]) -> None:
        for link in judged:
            pair = update(links).where(is_issue(repository, link.number, links), links.c.pull == link.pull)
            await self._database.change(pair.values(opinion=link.opinion, model=link.model))

    async def unmatched_pulls(self, repository: int, state: str, limit: int) -> Mapping[int, int]:
        """The revisions of those that have changed since they were matched, by number, newest first."""
        is_read = (pulls.c.digest_version > 0) | pulls.c.deleted
        return await self._unmatched(pulls, repository, limit, pulls.c.state == state, is_read)

    async def unmatched_issues(self, repository: int, digest_version: int, limit: int) -> Mapping[int, int]:
        is_ready = issues.c.state == "open", issues.c.digest_version == digest_version, ~issues.c.deleted
        return await self._unmatched(issues, repository, limit, *is_ready)

    async def _unmatched(
        self, table: Any, repository: int, limit: int, *conditions: ColumnElement[bool]
    ) -> dict[int, int]:
        is_matched = exists().where(same_issue(table, linked), linked.c.revision >= table.c.revision)
        query = select(table.c.number, table.c.revision).filter_by(repository_id=repository)
        rows = await self._database.rows(
            query.where(~is_matched, *conditions).order_by(table.c.number.desc()).limit(limit)
        )
        return {row.number: row.revision for row in rows}

    async def start_over(self, repository: int) -> None:
        """Every open issue and pull request is due to be matched, which takes in all the closed pull requests."""
        closed = select(pulls.c.repository_id, pulls.c.number, pulls.c.revision).where(
            pulls.c.repository_id == repository, pulls.c.state == "closed"
        )
        async with self._database.transaction() as connection:
            await connection.execute(delete(linked).filter_by(repository_id=repository))
            await connection.execute(linked.insert().from_select(list(linked.c), closed))


def _link(row: Any) -> Link:
    reasons = stored_reasons(row.reasons)
    return Link(row.number, row.pull, row.confidence, row.is_shown, row.is_named, reasons, row.opinion, row.model)


async def _outdate(connection: AsyncConnection, repository: int, numbers: Collection[int] | Select[Any]) -> None:
    await connection.execute(delete(linked).filter_by(repository_id=repository).where(linked.c.number.in_(numbers)))


async def forget_links(connection: AsyncConnection, repository: int, numbers: Collection[int]) -> None:
    """Erase what was made of the text of these issues or pull requests, and flag the comments that may quote it."""
    quoting = (links.c.repository_id == repository) & or_(links.c.number.in_(numbers), links.c.pull.in_(numbers))
    await connection.execute(update(links).where(quoting).values(reasons=[], opinion=None, model=None))
    await _outdate(connection, repository, select(links.c.number).where(quoting))  # which gives them new reasons
    own = pull_comments.c
    posted = await connection.execute(select(own.number, own.named).filter_by(repository_id=repository))
    if naming := [row.number for row in posted if any(each in numbers for each in (row.number, *row.named))]:
        flagged = update(pull_comments).where(own.repository_id == repository, own.number.in_(naming))
        await connection.execute(flagged.values(is_due=True))


@dataclass(frozen=True, slots=True)
class PullComment:
    """What the bot has written on a pull request. It holds no text."""

    comment_id: int | None = None  # it stays when a person deletes the comment
    named: Sequence[int] = ()  # the issues and pull requests in it
    approved: Sequence[int] = ()  # those that staff let it name, under `mode: review`
    error: str | None = None  # why GitHub refused the last write
    exposure: str | None = None  # as for an issue's comment

    @property
    def exposed_comment_id(self) -> int | None:
        return self.comment_id


class PullComments(Queries):
    async def get(self, repository: int, number: int) -> PullComment:
        return (await self.all(repository, pull_comments.c.number == number)).get(number, PullComment())

    async def all(self, repository: int, *conditions: ColumnElement[bool]) -> dict[int, PullComment]:
        own = pull_comments.c
        query = select(own.number, own.comment_id, own.named, own.approved, own.error, own.exposure)
        rows = await self._database.rows(query.where(own.repository_id == repository, *conditions))
        return {number: PullComment(*values) for number, *values in rows}

    async def exposed(self, repository: int) -> dict[int, PullComment]:
        return await self.all(repository, pull_comments.c.exposure.is_not(None))

    async def due(self, repository: int) -> list[int]:
        """Those whose sources have changed."""
        return list(await self.all(repository, pull_comments.c.is_due.is_(True)))

    async def save(self, repository: int, number: int, **changes: object) -> None:
        await self._database.save(pull_comments, repository_id=repository, number=number, **changes)
