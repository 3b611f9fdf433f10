"""The language model's answers, exams and calls, who found each suggestion; and each issue's best match."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("suggestions", sa.Column("basis", sa.Text(), nullable=False, server_default="local"))
    op.add_column("vectors", sa.Column("best_match", sa.BigInteger()))
    op.execute("UPDATE vectors SET odds = NULL, judged = FALSE WHERE judged")  # to be judged again, with their matches
    op.create_table(
        "opinions",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("repository_id", sa.BigInteger()),
        sa.Column("number", sa.BigInteger()),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("answer", sa.JSON()),
        sa.Column("calls", sa.Integer(), nullable=False),
        sa.Column("busy_until", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["repository_id", "number"], ["issues.repository_id", "issues.number"], ondelete="CASCADE"
        ),
    )
    op.create_index("opinions_by_issue", "opinions", ["repository_id", "number"])
    op.create_table(
        "exams", sa.Column("model", sa.Text(), primary_key=True), sa.Column("fault", sa.Text(), nullable=False)
    )
    op.create_table(
        "llm_calls", sa.Column("day", sa.Text(), primary_key=True), sa.Column("calls", sa.Integer(), nullable=False)
    )
