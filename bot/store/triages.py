"""The last triage of each issue, and what the bot has done there."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, fields
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, Literal

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, and_, case, delete, func, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from ..domain.record import CommentRecord
from ..domain.wait import without_snapshot
from .database import AnyRow, Queries
from .effects import is_last_own
from .links import forget_links
from .siblings import forget_sibling_quotes
from .tables import analyses, effects, is_issue, issues, matched, obeyed_commands, same_issue, suggestions, triages

Outcome = Literal["commented", "updated", "unchanged", "silent", "held", "deleted"]
Review = Literal["approved", "discarded"]
# Where text that left a thread can still be read: in the comment's earlier revisions, or in the comment itself.
Exposure = Literal["revision", "comment"]
_COMMENT_RECORD = TypeAdapter(CommentRecord)
# These may change while a job runs, so `save` leaves them alone.
_SET_ELSEWHERE = ("review", "reviewed_text", "reviewed_by", "exposure", "exposed_comment_id")


@dataclass(frozen=True)
class TriageRecord:
    is_new: bool = False  # opened after the installation
    basis: str | None = None  # a hash of the thread as it was triaged
    ruling: str | None = None  # and of the ruling
    outcome: Outcome | None = None
    why: str | None = None
    triaged_at: datetime | None = None
    comment: str | None = None  # as planned, which may not have been posted
    record: CommentRecord | None = None  # of the posted comment
    planned_labels: tuple[str, ...] = ()
    comment_id: int | None = None
    pinged: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    named: tuple[int, ...] = ()  # the issues that the planned or the posted comment names
    review: Review | None = None
    reviewed_text: str | None = None  # the fingerprint of the comment that the review is about
    reviewed_by: str | None = None
    exposure: Exposure | None = None
    exposed_comment_id: int | None = None

    def review_of(self, comment: str | None) -> Review | None:
        return self.review if comment and fingerprint(comment) == self.reviewed_text else None


@dataclass(frozen=True)
class Entry:
    """One line of the log."""

    number: int
    title: str
    outcome: str
    why: str
    triaged_at: datetime
    error: str | None  # of a write that was refused, and has not succeeded since


def fingerprint(comment: str) -> str:
    """A "+1" changes the hidden snapshot of the thread, and must not void a review."""
    return sha256(without_snapshot(comment).encode(errors="replace")).hexdigest()


class Triages(Queries):
    async def get(self, repository: int, number: int) -> TriageRecord:
        row = await self._database.row(select(triages).where(is_issue(repository, number, triages)))
        return _record(row) if row else TriageRecord()

    async def save(self, repository: int, number: int, record: TriageRecord) -> None:
        values = {name: value for name, value in asdict(record).items() if name not in _SET_ELSEWHERE}
        values["named"] = record.named or None
        await self._database.save(triages, repository_id=repository, number=number, **values)

    async def records(self, repository: int, numbers: Collection[int] | None = None) -> dict[int, CommentRecord]:
        """Of the posted comments. Without `numbers`, of all."""
        own = triages.c
        query = select(own.number, own.record).filter_by(repository_id=repository).where(own.record.is_not(None))
        rows = await self._database.rows(query if numbers is None else query.where(own.number.in_(numbers)))
        return {number: _COMMENT_RECORD.validate_python(record) for number, record in rows}

    async def review(self, repository: int, number: int, review: Review | None, comment: str, by: str) -> None:
        await self._set(repository, [number], review=review, reviewed_text=fingerprint(comment), reviewed_by=by)

    async def expose(
        self, repository: int, number: int, exposure: Exposure | None, comment_id: int | None = None
    ) -> None:
        await self._set(repository, [number], exposure=exposure, exposed_comment_id=comment_id)

    async def exposed(self, repository: int) -> dict[int, TriageRecord]:
        query = select(triages).filter_by(repository_id=repository).where(triages.c.exposure.is_not(None))
        return {row.number: _record(row) for row in await self._database.rows(query.order_by(triages.c.number))}

    async def held(self, repository: int) -> list[int]:
        """The open issues whose planned comment nobody has answered, oldest first."""
        own = triages.c
        query = (
            select(own.number, own.comment, own.review, own.reviewed_text)
            .join(issues)
            .where(own.repository_id == repository, own.outcome == "held", own.comment.is_not(None))
            .where(issues.c.state == "open", ~issues.c.locked)
        )
        rows = await self._database.rows(query.order_by(own.number))
        return [row.number for row in rows if not row.review or row.reviewed_text != fingerprint(row.comment)]

    async def log(self, repository: int, outcome: str | None, offset: int, limit: int) -> list[Entry]:
        """The latest first. A comment that is on GitHub counts as that, whatever the last triage did."""
        own = triages.c

        def last(column: ColumnElement[Any], logged_as: str) -> ColumnElement[Any]:
            is_its = same_issue(triages, effects), effects.c.outcome == logged_as, is_last_own()
            return select(func.max(column)).where(*is_its).scalar_subquery()

        error = last(effects.c.error, "refused")
        moment = func.coalesce(own.triaged_at, last(effects.c.logged_at, "refused"))  # a refusal ends the triage
        shown = case(
            (own.outcome == "deleted", "deleted"),
            (own.comment_id.is_not(None) | (own.outcome == "commented"), "commented"),
            (error.is_not(None), "refused"),
            ((own.outcome == "silent") & last(effects.c.id, "done").is_not(None), "acted"),
            else_=own.outcome,
        )
        wanted = error.is_not(None) if outcome == "refused" else shown == outcome if outcome else moment.is_not(None)
        query = (
            select(triages, issues.c.title, shown.label("shown"), error.label("error"), moment.label("moment"))
            .select_from(triages.join(issues))
            .where(own.repository_id == repository, wanted)
            .order_by(moment.desc(), own.number.desc())
        )
        rows = await self._database.rows(query.offset(offset).limit(limit))
        return [Entry(row.number, row.title, _shown(row), row.why or "", row.moment, row.error) for row in rows]

    async def posted(self, repository: int, numbers: Collection[int]) -> dict[int, str]:
        """The comments that the last triage of these issues left on GitHub."""
        own = triages.c
        query = select(own.number, own.comment).filter_by(repository_id=repository).where(own.number.in_(numbers))
        rows = await self._database.rows(query.where(own.outcome.in_(["commented", "updated", "unchanged"])))
        return {row.number: row.comment or "" for row in rows}

    async def numbers(self, repository: int, after: int = 0, limit: int | None = None) -> list[int]:
        return await self._numbers(repository, triages.c.number > after, limit)

    async def among(self, repository: int, numbers: Collection[int]) -> list[int]:
        return await self._numbers(repository, triages.c.number.in_(list(numbers)))

    async def unfinished(self, repository: int) -> list[int]:
        """Those that stayed silent on a basis that was not final, such as a broken config."""
        return await self._numbers(repository, (triages.c.outcome == "silent") & triages.c.basis.is_(None))

    async def naming(self, repository: int, number: int) -> set[int]:
        """The issues whose comment names this one."""
        query = select(triages.c.number, triages.c.named).filter_by(repository_id=repository)
        rows = await self._database.rows(query.where(triages.c.named.is_not(None)))
        return {row.number for row in rows if number in row.named}

    async def to_redact(self, repository: int) -> list[int]:
        return await self._numbers(repository, triages.c.redact.is_(True))

    async def unflag(self, repository: int, numbers: Collection[int]) -> None:
        """Once their redact jobs are queued."""
        await self._set(repository, numbers, redact=False)

    async def obeyed(self, repository: int, number: int) -> set[str]:
        query = select(obeyed_commands.c.command).where(is_issue(repository, number, obeyed_commands))
        return set(await self._database.column(query))

    async def save_obeyed(self, repository: int, number: int, commands: list[str]) -> None:
        rows = [{"repository_id": repository, "number": number, "command": command} for command in commands]
        await self._database.change(self._database.insert(obeyed_commands).values(rows).on_conflict_do_nothing())

    async def _numbers(self, repository: int, condition: ColumnElement[bool], limit: int | None = None) -> list[int]:
        query = select(triages.c.number).filter_by(repository_id=repository).where(condition)
        return await self._database.column(query.order_by(triages.c.number).limit(limit))

    async def _set(self, repository: int, numbers: Collection[int], **values: object) -> None:
        rows = update(triages).filter_by(repository_id=repository).where(triages.c.number.in_(numbers))
        await self._database.change(rows.values(values))


def _shown(row: AnyRow) -> str:
    """A held comment may have been answered since."""
    answer = _record(row).review_of(row.comment) if row.shown == "held" else None
    return {"approved": "waiting", "discarded": "discarded"}[answer] if answer else str(row.shown)


def _record(row: AnyRow) -> TriageRecord:
    values: dict[str, Any] = {field.name: getattr(row, field.name) for field in fields(TriageRecord)}
    values |= {name: tuple(values[name] or ()) for name in ("planned_labels", "pinged", "labels", "named")}
    values["record"] = row.record and _COMMENT_RECORD.validate_python(row.record)
    return TriageRecord(**values)


async def forget_quotes(connection: AsyncConnection, repository: int, numbers: Collection[int]) -> None:
    """Erase the stored quotes of these issues, and flag the comments that name them for a redact job."""
    ours = triages.c.repository_id == repository
    await connection.execute(
        update(triages).where(ours, triages.c.number.in_(numbers)).values(comment=None, basis=None)
    )
    rows = await connection.execute(select(triages.c.number, triages.c.named).where(ours, triages.c.named.is_not(None)))
    if naming := [row.number for row in rows if any(other in numbers for other in row.named)]:
        await connection.execute(
            update(triages).where(ours, triages.c.number.in_(naming)).values(comment=None, redact=True)
        )
    erase = delete(analyses).filter_by(repository_id=repository).where(analyses.c.number.in_(numbers))
    for row in (await connection.execute(erase.returning(analyses))).all():
        if reasons := row.analysis.get("label_reasons"):  # they quote no issue
            kept = {"analysis": {"label_reasons": reasons}, "saved_at": datetime.now(UTC)}
            await connection.execute(analyses.insert().values(repository_id=repository, number=row.number, **kept))
    await forget_links(connection, repository, numbers)
    await forget_sibling_quotes(connection, repository, numbers)

    pair = suggestions.c
    quoting = and_(pair.repository_id == repository, or_(pair.number.in_(numbers), pair.other.in_(numbers)))
    await connection.execute(update(suggestions).where(quoting).values(reasons=[]))
    rematch = matched.c.number.in_(select(pair.number).where(quoting))  # which gives them new reasons
    await connection.execute(update(matched).where(matched.c.repository_id == repository, rematch).values(revision=0))
