"""Docs and discussions, and what maintainers do in the inbox."""

import sqlalchemy as sa
from alembic import op

from tracetriage.store.keys import issue_key, repository_key

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    _create_discussions_and_docs()
    _add_own_replies()
    _create_siblings()


def _create_discussions_and_docs() -> None:
    op.create_table(
        "discussions",
        repository_key(),
        sa.Column("number", sa.BigInteger(), primary_key=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("author", sa.Text()),
        sa.Column("created_at", sa.DateTime()),
        sa.Column("updated_at", sa.DateTime()),
        sa.Column("answer_id", sa.BigInteger(), nullable=False),
        sa.Column("answered_at", sa.DateTime()),
        sa.Column("answer_is_staffs", sa.Boolean(), nullable=False),
        sa.Column("is_outdated", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.Column("digest_version", sa.Integer(), nullable=False),
        sa.Column("model", sa.Text()),
        sa.Column("vectors", sa.LargeBinary()),
        sa.Column("digest", sa.LargeBinary()),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=False),
    )
    op.create_index("discussions_by_revision", "discussions", ["repository_id", "revision"])
    op.create_table(
        "doc_pages",
        repository_key(),
        sa.Column("path", sa.Text(), primary_key=True),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.Column("section_count", sa.Integer(), nullable=False),
        sa.Column("lacks_vectors", sa.Boolean(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("vectors", sa.LargeBinary(), nullable=False),
        sa.Column("sections", sa.Text(), nullable=False),
    )
    op.create_index("doc_pages_by_revision", "doc_pages", ["repository_id", "revision"])
    op.create_table(
        "doc_listings",
        repository_key(),
        sa.Column("listing", sa.JSON(), nullable=False),
    )
    op.add_column("repositories", sa.Column("has_discussions", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("repositories", sa.Column("discussion_revision", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("repositories", sa.Column("discussion_listing", sa.JSON(none_as_null=True)))
    op.add_column("repositories", sa.Column("docs_revision", sa.BigInteger(), nullable=False, server_default="0"))


def _create_siblings() -> None:
    op.create_table(
        "sibling_matches",
        *issue_key(),
        sa.Column("place", sa.Integer(), primary_key=True),
        sa.Column("sibling_id", sa.BigInteger(), sa.ForeignKey("repositories.id", ondelete="CASCADE"), nullable=False),
        sa.Column("other", sa.BigInteger(), nullable=False),
        sa.Column("tier", sa.Text(), nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=False),
        sa.Column("reasons", sa.JSON(), nullable=False),
    )
    op.create_index("sibling_matches_by_sibling", "sibling_matches", ["sibling_id", "other"])
    op.create_table(
        "sibling_quotes",
        *issue_key(),
        sa.Column("sibling_id", sa.BigInteger(), primary_key=True),
        sa.Column("other", sa.BigInteger(), primary_key=True),
        sa.Column("is_due", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.create_index("sibling_quotes_by_sibling", "sibling_quotes", ["sibling_id", "other"])


def _add_own_replies() -> None:
    for name in ("seen", "text", "token"):
        op.add_column("verdicts", sa.Column(name, sa.Text()))
