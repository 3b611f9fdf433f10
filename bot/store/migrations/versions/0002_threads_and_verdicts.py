"""Replies, label events and the log of effects; one table of verdicts; triages in columns; typed jobs."""

import re
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from tracetriage.store.keys import issue_key, repository_key

revision = "0002"
down_revision = "0001"

_NO_VERDICTS = (
    "Verdicts(duplicate_of=None, not_duplicate_of=frozenset(), never_duplicate=False, known=None, muted=False)"
)
_NO_VERDICTS_HASH = sha256(f"({_NO_VERDICTS},)".encode()).hexdigest()[:16]
_KINDS = {"sweep": "sync", "survey": "backlog", "decision": "review"}
_FLAGS = {"again": "force", "patient": "slow_lookups"}


def upgrade() -> None:
    _add_tables()
    _add_learned()
    _add_columns()
    _add_releases()
    _merge_verdicts()
    _split_triages()
    _rename_jobs()


def _table(name: str) -> sa.Table:
    table = sa.Table(name, sa.MetaData(), autoload_with=op.get_bind(), resolve_fks=False)
    for column in table.columns:
        if isinstance(column.type, sa.JSON):
            column.type.none_as_null = True
    return table


def _add_tables() -> None:
    op.create_table(
        "replies",
        *issue_key(),
        sa.Column("id", sa.BigInteger(), primary_key=True),
        sa.Column("author", sa.Text()),
        sa.Column("author_is_bot", sa.Boolean(), nullable=False),
        sa.Column("author_association", sa.Text()),
        sa.Column("created_at", sa.DateTime()),
        sa.Column("updated_at", sa.DateTime()),
        sa.Column("body", sa.Text(), nullable=False),
    )
    op.create_table(
        "label_events",
        *issue_key(),
        sa.Column("position", sa.Integer(), primary_key=True),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("added", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("actor", sa.Text()),
        sa.Column("actor_is_bot", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "waits",
        *issue_key(),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
        sa.Column("answered_at", sa.DateTime()),
        sa.Column("due_at", sa.DateTime()),
    )
    op.create_table(
        "vectors",
        *issue_key(),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("judged", sa.Boolean(), nullable=False),
        sa.Column("odds", sa.Double()),
        sa.Column("vectors", sa.LargeBinary()),
    )
    op.create_index("vectors_by_revision", "vectors", ["repository_id", "revision"])
    op.create_table(
        "roles",
        repository_key(),
        sa.Column("login", sa.Text(), primary_key=True),
        sa.Column("is_staff", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "effects",
        sa.Column("id", sa.Integer(), primary_key=True),
        *issue_key(primary=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("logged_at", sa.DateTime(), nullable=False),
        sa.Column("error", sa.Text()),
    )
    op.create_index("effects_by_issue", "effects", ["repository_id", "number"])


def _add_learned() -> None:
    op.create_table(
        "learned",
        repository_key(),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("threads", sa.Integer(), nullable=False),
        sa.Column("vectors", sa.Integer(), nullable=False),
        sa.Column("learned_at", sa.DateTime(), nullable=False),
        sa.Column("experience", sa.JSON(), nullable=False),
        sa.Column("arrays", sa.LargeBinary(), nullable=False),
    )


def _add_columns() -> None:
    """In place: SQLite's way of rebuilding a table would delete, by cascade, the rows that refer to it."""
    op.rename_table("surveys", "backlogs")
    op.execute("ALTER TABLE repositories RENAME COLUMN swept_until TO synced_until")
    op.add_column("repositories", sa.Column("has_issues", sa.Boolean(), nullable=False, server_default=sa.true()))
    op.add_column("repositories", sa.Column("command_since", sa.DateTime()))
    op.add_column("matched", sa.Column("evidence", sa.JSON()))
    op.execute("UPDATE matched SET revision = 0")  # the backlog is matched anew, which fills that in
    op.execute("UPDATE backlogs SET revision = 0 WHERE revision IS NOT NULL")
    op.add_column("sessions", sa.Column("github_token", sa.Text()))
    op.add_column("issues", sa.Column("author_association", sa.Text()))
    op.add_column("issues", sa.Column("milestone", sa.Text()))
    op.add_column("issues", sa.Column("type", sa.Text()))
    op.add_column("issues", sa.Column("closed_by", sa.Text()))
    op.add_column("issues", sa.Column("thread_stale", sa.Boolean(), nullable=False, server_default=sa.true()))
    op.create_index("issues_by_stale_thread", "issues", ["repository_id", "thread_stale", "state", "updated_at"])


def _add_releases() -> None:
    op.create_table(
        "releases",
        repository_key(),
        sa.Column("source", sa.Text(), primary_key=True),
        sa.Column("listed", sa.JSON(), nullable=False),
        sa.Column("fetched_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "endings",
        repository_key(),
        sa.Column("source", sa.Text(), primary_key=True),
        sa.Column("number", sa.BigInteger(), primary_key=True),
        sa.Column("ending", sa.JSON(), nullable=False),
    )
    op.add_column("suggestions", sa.Column("fixed_in", sa.Text()))
    op.add_column("suggestions", sa.Column("version", sa.Text()))


def _merge_verdicts() -> None:
    """GitHub's marks and the review pages' decisions become verdicts."""
    with op.batch_alter_table("verdicts") as batch:
        batch.alter_column("author", existing_type=sa.Text(), nullable=True)
        batch.add_column(sa.Column("state", sa.Text(), nullable=False, server_default="standing"))
        batch.add_column(sa.Column("error", sa.Text()))
        batch.add_column(sa.Column("detail", sa.Text()))
    connection, verdicts, issues = op.get_bind(), _table("verdicts"), _table("issues")
    now = datetime.now(UTC).replace(tzinfo=None)
    marks = sa.select(
        *(issues.c.repository_id, issues.c.number, sa.literal("github"), sa.literal("duplicate")),
        *(issues.c.duplicate_of, sa.func.coalesce(issues.c.closed_at, issues.c.updated_at, now)),
    ).where(issues.c.duplicate_of.is_not(None))
    connection.execute(
        verdicts.insert().from_select(["repository_id", "number", "source", "kind", "other", "decided_at"], marks)
    )
    op.drop_index("issues_by_mark", "issues")
    op.execute("ALTER TABLE issues DROP COLUMN duplicate_of")

    effects = _table("effects")
    for decision in connection.execute(sa.select(_table("decisions"))).all():
        where = {"repository_id": decision.repository_id, "number": decision.number}
        source = f"review {decision.id:020}"
        stood = connection.execute(verdicts.delete().filter_by(**where, source=source)).rowcount
        if state := _state(decision, bool(stood)):
            said = {name: getattr(decision, name) for name in ("kind", "other", "author", "decided_at", "error")}
            connection.execute(verdicts.insert().values(**where, **said, source=source, state=state))
        if decision.closing:
            outcome = "refused" if state == "refused" else "done" if decision.settled else "sent"
            close = {"kind": "close", "detail": f"#{decision.other}", "logged_at": decision.decided_at}
            connection.execute(effects.insert().values(**where, **close, cause=source, outcome=outcome))
    op.drop_table("decisions")


def _state(decision: Any, stood: bool) -> str | None:
    if not decision.settled:
        return "undoing" if decision.undone else "pending"
    if stood or decision.kind == "skip":
        return "standing"
    return "refused" if decision.error else None  # else a person has reopened the issue since


def _split_triages() -> None:
    for name in ("ruling", "comment", "review", "reviewed_text", "exposure"):
        op.add_column("triages", sa.Column(name, sa.Text()))
    for name in ("evidence", "planned_labels", "named"):
        op.add_column("triages", sa.Column(name, sa.JSON()))
    op.add_column("triages", sa.Column("redact", sa.Boolean(), nullable=False, server_default=sa.false()))
    connection, triages = op.get_bind(), _table("triages")
    for repository, number in connection.execute(sa.select(triages.c.repository_id, triages.c.number)).all():
        key = {"repository_id": repository, "number": number}
        old = connection.execute(sa.select(triages).filter_by(**key)).one()
        connection.execute(triages.update().filter_by(**key).values(_triage_columns(old)))
    for name in ("analysis", "approved_comment", "discarded_comment"):
        op.execute(f"ALTER TABLE triages DROP COLUMN {name}")


def _triage_columns(old: Any) -> dict[str, Any]:
    analysis, reviewed = old.analysis or {}, old.approved_comment or old.discarded_comment
    ruling, _, basis = (old.basis or "").partition(":")
    evidence = ("traces", "errors", "environment", "problems", "upstream", "questions")
    return {
        "ruling": "" if ruling == _NO_VERDICTS_HASH else ruling or None,
        "basis": basis or None,
        "comment": analysis.get("comment"),
        "planned_labels": analysis.get("labels"),
        "evidence": {name: analysis[name] for name in evidence} if analysis else None,
        "named": sorted({int(number) for number in re.findall(r"#(\d{1,9})\b", analysis.get("comment") or "")}) or None,
        "review": "approved" if old.approved_comment else "discarded" if old.discarded_comment else None,
        "reviewed_text": reviewed and sha256(reviewed.encode(errors="replace")).hexdigest(),
        "redact": old.comment_id is not None,  # format 0001's comments may quote a credential, or say "fixed on"
    }


def _rename_jobs() -> None:
    connection = op.get_bind()
    for table, name in ((_table("jobs"), "id"), (_table("parked_jobs"), "key")):
        for row in connection.execute(sa.select(table)).all():
            renamed = table.update().where(table.c[name] == getattr(row, name))
            connection.execute(renamed.values(job=_job(row.job), key=_key(row.key)))
    if sa.inspect(connection).has_table("procrastinate_jobs"):
        queued = sa.table("procrastinate_jobs", sa.column("id"), sa.column("queueing_lock"), sa.column("args", JSONB))
        for row in connection.execute(sa.select(queued)).all():
            args, key = row.args | {"job": _job(row.args["job"])}, row.queueing_lock and _key(row.queueing_lock)
            connection.execute(queued.update().where(queued.c.id == row.id).values(args=args, queueing_lock=key))


def _job(old: dict[str, Any]) -> dict[str, Any]:
    return {_FLAGS.get(name, name): value for name, value in old.items()} | {
        "kind": _KINDS.get(old["kind"], old["kind"])
    }


def _key(old: str) -> str:
    """Only an issue's job still ends in its comment and flags."""
    kind, _, rest = old.partition(":")
    return old if kind == "issue" else f"{_KINDS.get(kind, kind)}:{rest.removesuffix(':0:000')}"
