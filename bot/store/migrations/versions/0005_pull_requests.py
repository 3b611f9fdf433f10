"""Pull requests, and the issues that they may fix."""

import sqlalchemy as sa
from alembic import op

from tracetriage.store.keys import repository_key

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    _create_pulls()


def _create_pulls() -> None:
    op.create_table(
        "pulls",
        repository_key(),
        sa.Column("number", sa.BigInteger(), primary_key=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("author", sa.Text()),
        sa.Column("author_is_bot", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime()),
        sa.Column("updated_at", sa.DateTime()),
        sa.Column("closed_at", sa.DateTime()),
        sa.Column("merged_at", sa.DateTime()),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("is_draft", sa.Boolean(), nullable=False),
        sa.Column("merge_commit", sa.Text()),
        sa.Column("base", sa.Text()),
        sa.Column("labels", sa.JSON(), nullable=False),
        sa.Column("files", sa.JSON(), nullable=False),
        sa.Column("closes", sa.JSON(), nullable=False),
        sa.Column("release", sa.Text()),
        sa.Column("body", sa.Text(), nullable=False),
    )
