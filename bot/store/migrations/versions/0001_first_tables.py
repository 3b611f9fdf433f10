"""The first tables."""

import sqlalchemy as sa
from alembic import op

from tracetriage.store.keys import issue_key, repository_key

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "installations",
        sa.Column("id", sa.BigInteger(), autoincrement=False, primary_key=True),
        sa.Column("paused_until", sa.Double(), nullable=False),
        sa.Column("next_write_at", sa.Double(), nullable=False),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("lane", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("lock", sa.Text(), nullable=False),
        sa.Column("job", sa.JSON(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("jobs_by_key", "jobs", ["key"])
    op.create_index("jobs_by_lane", "jobs", ["lane", "due_at"])
    op.create_table(
        "parked_jobs",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("job", sa.JSON(), nullable=False),
        sa.Column("error", sa.Text(), nullable=False),
        sa.Column("outage", sa.Boolean(), nullable=False),
        sa.Column("parked_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "removed_repositories",
        sa.Column("id", sa.BigInteger(), primary_key=True),
        sa.Column("installation_id", sa.BigInteger(), primary_key=True),
    )
    op.create_table(
        "repositories",
        sa.Column("id", sa.BigInteger(), autoincrement=False, primary_key=True),
        sa.Column("installation_id", sa.BigInteger(), nullable=False),
        sa.Column("full_name", sa.Text(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("archived", sa.Boolean(), nullable=False),
        sa.Column("owner_is_person", sa.Boolean(), nullable=False),
        sa.Column("default_branch", sa.Text(), nullable=False),
        sa.Column("installed_at", sa.DateTime(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("config_files", sa.JSON(none_as_null=True)),
        sa.Column("config_error", sa.Text()),
        sa.Column("config_checked_at", sa.DateTime()),
        sa.Column("swept_until", sa.DateTime()),
        sa.Column("next_page", sa.Text()),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.Column("marks_cursor", sa.Text()),
        sa.Column("imported_at", sa.DateTime()),
    )
    op.create_table(
        "searches",
        sa.Column("query_hash", sa.Text(), primary_key=True),
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("items", sa.JSON(), nullable=False),
        sa.Column("fetched_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "sessions",
        sa.Column("token_hash", sa.Text(), primary_key=True),
        sa.Column("login", sa.Text(), nullable=False),
        sa.Column("repositories", sa.JSON(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "issues",
        repository_key(),
        sa.Column("number", sa.BigInteger(), primary_key=True),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.Column("id", sa.BigInteger(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("author", sa.Text()),
        sa.Column("author_is_bot", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime()),
        sa.Column("updated_at", sa.DateTime()),
        sa.Column("closed_at", sa.DateTime()),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("state_reason", sa.Text()),
        sa.Column("labels", sa.JSON(), nullable=False),
        sa.Column("assignees", sa.JSON(), nullable=False),
        sa.Column("locked", sa.Boolean(), nullable=False),
        sa.Column("comment_count", sa.Integer(), nullable=False),
        sa.Column("duplicate_of", sa.BigInteger()),
        sa.Column("digest_version", sa.Integer(), nullable=False),
        sa.Column("digest", sa.LargeBinary()),
        sa.Column("body", sa.Text(), nullable=False),
    )
    op.create_index("issues_by_digest_version", "issues", ["repository_id", "digest_version"])
    op.create_index("issues_by_mark", "issues", ["repository_id", "duplicate_of"])
    op.create_index("issues_by_revision", "issues", ["repository_id", "revision"])
    op.create_table(
        "spending",
        repository_key(),
        sa.Column("cap", sa.Text(), primary_key=True),
        sa.Column("item", sa.Text(), primary_key=True),
        sa.Column("expires_at", sa.Double(), nullable=False),
    )
    op.create_table(
        "surveys",
        repository_key(),
        sa.Column("revision", sa.BigInteger()),
        sa.Column("lessons", sa.Integer(), nullable=False),
    )
    op.create_table(
        "decisions",
        sa.Column("id", sa.Integer(), primary_key=True),
        *issue_key(primary=False),
        sa.Column("other", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("decided_at", sa.DateTime(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.Column("closing", sa.Boolean(), nullable=False),
        sa.Column("settled", sa.Boolean(), nullable=False),
        sa.Column("error", sa.Text()),
        sqlite_autoincrement=True,
    )
    op.create_index("decisions_by_issue", "decisions", ["repository_id", "number"])
    op.create_table(
        "matched",
        *issue_key(),
        sa.Column("revision", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "obeyed_commands",
        *issue_key(),
        sa.Column("command", sa.Text(), primary_key=True),
    )
    op.create_table(
        "reactions",
        *issue_key(),
        sa.Column("thumbs_up", sa.Integer(), nullable=False),
        sa.Column("thumbs_down", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.DateTime()),
    )
    op.create_table(
        "report_groups",
        *issue_key(),
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("summary", sa.JSON(), nullable=False),
    )
    op.create_table(
        "suggestions",
        *issue_key(),
        sa.Column("other", sa.BigInteger(), primary_key=True),
        sa.Column("tier", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=False),
        sa.Column("reasons", sa.JSON(), nullable=False),
    )
    op.create_table(
        "triages",
        *issue_key(),
        sa.Column("is_new", sa.Boolean(), nullable=False),
        sa.Column("approved_comment", sa.Text()),
        sa.Column("discarded_comment", sa.Text()),
        sa.Column("reviewed_by", sa.Text()),
        sa.Column("basis", sa.Text()),
        sa.Column("outcome", sa.Text()),
        sa.Column("why", sa.Text()),
        sa.Column("analysis", sa.JSON(none_as_null=True)),
        sa.Column("comment_id", sa.BigInteger()),
        sa.Column("pinged", sa.JSON(), nullable=False),
        sa.Column("labels", sa.JSON(), nullable=False),
        sa.Column("triaged_at", sa.DateTime()),
    )
    op.create_table(
        "verdicts",
        *issue_key(),
        sa.Column("source", sa.Text(), primary_key=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("other", sa.BigInteger()),
        sa.Column("problem", sa.Text()),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("decided_at", sa.DateTime(), nullable=False),
    )
