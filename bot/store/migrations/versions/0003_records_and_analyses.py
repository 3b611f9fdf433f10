"""The record of what each comment says; one table of analyses; the model of each vector; plainer names."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

from tracetriage.domain.issue import Issue
from tracetriage.search.vectors import is_readable, passages
from tracetriage.store.keys import issue_key

revision = "0003"
down_revision = "0002"

# Format 0002 knew no other.
_SENTENCE_MODEL = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"


def upgrade() -> None:
    op.rename_table("spending", "caps")
    op.rename_table("endings", "resolutions")
    op.alter_column("resolutions", "ending", new_column_name="resolution")
    op.alter_column("backlogs", "lessons", new_column_name="verdict_count")
    op.alter_column("learned", "experience", new_column_name="validation")
    op.add_column("triages", sa.Column("record", sa.JSON()))
    op.add_column("triages", sa.Column("exposed_comment_id", sa.BigInteger()))
    op.add_column("vectors", sa.Column("model", sa.Text()))
    op.execute(sa.text("UPDATE vectors SET model = :name WHERE vectors IS NOT NULL").bindparams(name=_SENTENCE_MODEL))
    _drop_unreadable_vectors()
    _merge_analyses()


def _drop_unreadable_vectors() -> None:
    """Format 0002 had vectors for every text, though in other scripts they are all much the same."""
    connection = op.get_bind()
    query = sa.text("SELECT repository_id, number, title, body FROM issues JOIN vectors USING (repository_id, number)")
    unreadable = [
        {"repository": repository, "number": number, "none": b"", "model": _SENTENCE_MODEL}
        for repository, number, title, body in connection.execute(query.execution_options(yield_per=1000))
        if not (title + body).isascii() and not is_readable(*passages(Issue(title, body)))
    ]
    if unreadable:
        change = (
            "UPDATE vectors SET vectors = :none, model = :model, odds = NULL, judged = FALSE"
            " WHERE repository_id = :repository AND number = :number"
        )
        connection.execute(sa.text(change), unreadable)


def _merge_analyses() -> None:
    """Where both tables have one, the backlog job's is the later, and the triage's has more fields."""
    analyses = op.create_table(
        "analyses",
        *issue_key(),
        sa.Column("analysis", sa.JSON(), nullable=False),
        sa.Column("saved_at", sa.DateTime(), nullable=False),
    )
    connection, now = op.get_bind(), datetime.now(UTC).replace(tzinfo=None)
    for repository in connection.scalars(sa.text("SELECT id FROM repositories")).all():
        merged: dict[int, dict[str, object]] = {}
        for table in ("triages", "matched"):
            query = sa.text(f"SELECT number, evidence FROM {table} WHERE repository_id = :id").columns(evidence=sa.JSON)
            for number, evidence in connection.execute(query, {"id": repository}):
                merged.setdefault(number, {}).update(evidence or {})
        row = {"repository_id": repository, "saved_at": now}
        op.bulk_insert(analyses, [row | {"number": n, "analysis": found} for n, found in merged.items() if found])
    op.drop_column("triages", "evidence")
    op.drop_column("matched", "evidence")
