"""Pull requests, and the issues that they may fix."""

import sqlalchemy as sa
from alembic import op

from tracetriage.store.keys import issue_key, repository_key

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    _create_pulls()
    _create_links()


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
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.Column("digest_version", sa.Integer(), nullable=False),
        sa.Column("model", sa.Text()),
        sa.Column("vectors", sa.LargeBinary()),
        sa.Column("digest", sa.LargeBinary()),
        sa.Column("body", sa.Text(), nullable=False),
    )
    op.create_index("pulls_by_revision", "pulls", ["repository_id", "revision"])
    op.create_index("pulls_by_digest_version", "pulls", ["repository_id", "digest_version"])
    op.create_index("pulls_by_model", "pulls", ["repository_id", "model", "deleted", "number"])
    op.add_column("repositories", sa.Column("pull_revision", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("repositories", sa.Column("pull_listing", sa.JSON(none_as_null=True)))


def _create_links() -> None:
    op.create_table(
        "links",
        *issue_key(),
        sa.Column("pull", sa.BigInteger(), primary_key=True),
        sa.Column("is_merged", sa.Boolean(), nullable=False),
        sa.Column("is_named", sa.Boolean(), nullable=False),
        sa.Column("is_shown", sa.Boolean(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=False),
        sa.Column("reasons", sa.JSON(), nullable=False),
        sa.Column("opinion", sa.Text()),
        sa.Column("model", sa.Text()),
    )
    op.create_table(
        "linked",
        repository_key(),
        sa.Column("number", sa.BigInteger(), primary_key=True),
        sa.Column("revision", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "pull_comments",
        repository_key(),
        sa.Column("number", sa.BigInteger(), primary_key=True),
        sa.Column("comment_id", sa.BigInteger()),
        sa.Column("named", sa.JSON(), nullable=False),
        sa.Column("approved", sa.JSON(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("exposure", sa.Text()),
        sa.Column("is_due", sa.Boolean(), nullable=False),
    )
