"""What staff said about each issue: on GitHub, in commands and on the review pages."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, fields
from datetime import datetime

from sqlalchemy import ColumnElement, Executable, and_, delete, select, update

from ..domain.verdict import MARK, REVIEW, Ruling, State, Verdict, ruling_of
from .database import Queries
from .repositories import next_revision
from .tables import is_issue, issues, verdicts


class VerdictLog(Queries):
    async def save(self, repository: int, *said: Verdict) -> None:
        """Saving one twice changes nothing."""
        insert = self._database.insert(verdicts).values([{"repository_id": repository} | asdict(each) for each in said])
        await self._change(repository, [each.number for each in said], insert.on_conflict_do_nothing())

    async def save_marks(self, repository: int, numbers: Collection[int], marks: Sequence[Verdict]) -> None:
        """`marks` are all that GitHub has for these issues."""
        if numbers:
            old = (
                delete(verdicts).filter_by(repository_id=repository, source=MARK).where(verdicts.c.number.in_(numbers))
            )
            rows = [{"repository_id": repository, **asdict(mark)} for mark in marks]
            await self._change(repository, numbers, old, *([verdicts.insert().values(rows)] if rows else []))

    async def move(self, repository: int, verdict: Verdict, state: State, error: str | None = None) -> None:
        """Nothing happens if its state is no longer the one that the caller saw."""
        unchanged = update(verdicts).where(_is(repository, verdict), verdicts.c.state == verdict.state)
        text = None if state == "standing" else verdict.text
        moved = unchanged.values(state=state, error=error, kind=verdict.kind, text=text, token=None)
        await self._change(repository, [verdict.number], moved)

    async def undo(self, repository: int, verdict: Verdict, token: str | None = None) -> None:
        undoing = update(verdicts).where(_is(repository, verdict)).values(state="undoing", error=None, token=token)
        await self._change(repository, [verdict.number], undoing)

    async def remove(self, repository: int, verdict: Verdict) -> None:
        await self._change(repository, [verdict.number], delete(verdicts).where(_is(repository, verdict)))

    async def remove_duplicate(self, repository: int, number: int) -> None:
        """For an issue that a person has reopened. GitHub's mark can stand on an open issue, and stays."""
        said = delete(verdicts).where(is_issue(repository, number, verdicts), verdicts.c.source != MARK)
        await self._change(repository, [number], said.filter_by(kind="duplicate", state="standing"))

    async def remove_skips(self, repository: int, author: str) -> None:
        await self._database.change(delete(verdicts).filter_by(repository_id=repository, author=author, kind="skip"))

    async def of(self, repository: int, numbers: Collection[int] | None = None) -> list[Verdict]:
        """On some issues, or on all. Oldest first."""
        return await self._list(repository, *([] if numbers is None else [verdicts.c.number.in_(numbers)]))

    async def about(self, repository: int, other: int, numbers: Collection[int]) -> list[Verdict]:
        """Those that name `other`, and those on `numbers`."""
        return await self._list(repository, (verdicts.c.other == other) | verdicts.c.number.in_(numbers))

    async def ruling(self, repository: int, number: int) -> Ruling:
        return (await self.rulings(repository, [number]))[number]

    async def rulings(self, repository: int, numbers: Collection[int] | None = None) -> defaultdict[int, Ruling]:
        return rulings_by_issue(each for each in await self.of(repository, numbers) if each.state == "standing")

    async def unsettled(self, repository: int) -> list[Verdict]:
        """Those that a job has yet to carry out or take back."""
        return await self._list(repository, verdicts.c.state.in_(["pending", "undoing"]))

    async def reviewed_by(self, repository: int, author: str, since: datetime) -> list[Verdict]:
        """One person's answers on the review pages: the recent ones, and every skip."""
        own = verdicts.c
        wanted = (own.decided_at > since) | (own.kind == "skip")
        return await self._list(repository, own.author == author, own.source.startswith(REVIEW), wanted)

    async def _list(self, repository: int, *conditions: ColumnElement[bool]) -> list[Verdict]:
        query = select(*(verdicts.c[field.name] for field in fields(Verdict))).filter_by(repository_id=repository)
        rows = await self._database.rows(query.where(*conditions).order_by(verdicts.c.decided_at, verdicts.c.source))
        return [Verdict(*row) for row in rows]

    async def _change(self, repository: int, numbers: Collection[int], *statements: Executable) -> None:
        """The issues get a new revision too, which is how the indexes hear of a verdict."""
        async with self._database.transaction() as connection:
            revision = await next_revision(connection, repository)
            for statement in statements:
                await connection.execute(statement)
            changed = update(issues).filter_by(repository_id=repository).where(issues.c.number.in_(numbers))
            await connection.execute(changed.values(revision=revision))


def rulings_by_issue(counted: Iterable[Verdict]) -> defaultdict[int, Ruling]:
    by_issue = defaultdict(list)
    for verdict in counted:
        by_issue[verdict.number].append(verdict)
    return defaultdict(Ruling, {number: ruling_of(each) for number, each in by_issue.items()})


def _is(repository: int, verdict: Verdict) -> ColumnElement[bool]:
    return and_(is_issue(repository, verdict.number, verdicts), verdicts.c.source == verdict.source)
