"""The schema as it is now. Every change to it needs a migration in migrations/versions/."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    FromClause,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    false,
    true,
)

from .keys import issue_key, repository_key


class Moment(TypeDecorator[datetime]):
    """SQLite has no time zones, so every time is stored as UTC without one."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def is_issue(repository: int, number: int, table: Table | None = None) -> ColumnElement[bool]:
    columns = (issues if table is None else table).c
    return (columns.repository_id == repository) & (columns.number == number)


def same_issue(one: FromClause, other: FromClause) -> ColumnElement[bool]:
    return (one.c.repository_id == other.c.repository_id) & (one.c.number == other.c.number)


metadata = MetaData()

installations = Table(
    "installations",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("paused_until", Double, nullable=False, default=0),  # both in epoch seconds
    Column("next_write_at", Double, nullable=False, default=0),
)

repositories = Table(
    "repositories",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("installation_id", BigInteger, nullable=False),
    Column("full_name", Text, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("archived", Boolean, nullable=False),
    Column("owner_is_person", Boolean, nullable=False),
    Column("default_branch", Text, nullable=False),
    Column("has_issues", Boolean, nullable=False, server_default=true()),
    Column("installed_at", Moment, nullable=False),
    Column("revision", BigInteger, nullable=False, default=0),  # counts changes to its issues
    Column("config_files", JSON(none_as_null=True)),  # the last good ones
    Column("config_error", Text),
    Column("config_checked_at", Moment),
    Column("command_since", Moment),
    Column("synced_until", Moment),
    Column("next_page", Text),
    Column("listed", Boolean, nullable=False, default=False),
    Column("marks_cursor", Text),
    Column("imported_at", Moment),
    Column("pull_revision", BigInteger, nullable=False, server_default="0"),  # counts changes to its pull requests
    Column("pull_listing", JSON(none_as_null=True)),
    Column("has_discussions", Boolean, nullable=False, server_default=false()),
    Column("discussion_revision", BigInteger, nullable=False, server_default="0"),
    Column("discussion_listing", JSON(none_as_null=True)),
    Column("docs_revision", BigInteger, nullable=False, server_default="0"),
)

# Only ids, so that a late event for a repository that was removed does not bring it back.
removed_repositories = Table(
    "removed_repositories",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("installation_id", BigInteger, primary_key=True),
)

issues = Table(
    "issues",
    metadata,
    repository_key(),
    Column("number", BigInteger, primary_key=True),
    Column("revision", BigInteger, nullable=False),
    Column("deleted", Boolean, nullable=False),  # an emptied row stays, so that every index learns of it
    Column("id", BigInteger, nullable=False),
    Column("title", Text, nullable=False),
    Column("author", Text),
    Column("author_is_bot", Boolean, nullable=False),
    Column("created_at", Moment),
    Column("updated_at", Moment),
    Column("closed_at", Moment),
    Column("state", Text, nullable=False),
    Column("state_reason", Text),
    Column("labels", JSON, nullable=False),
    Column("assignees", JSON, nullable=False),
    Column("locked", Boolean, nullable=False),
    Column("comment_count", Integer, nullable=False),
    Column("author_association", Text),
    Column("milestone", Text),
    Column("type", Text),
    Column("closed_by", Text),
    Column("thread_stale", Boolean, nullable=False, server_default=true()),  # its replies and label events may be
    Column("digest_version", Integer, nullable=False),  # 0 until the text has been read
    Column("digest", LargeBinary),
    Column("body", Text, nullable=False),
    Index("issues_by_revision", "repository_id", "revision"),
    Index("issues_by_digest_version", "repository_id", "digest_version"),
    Index("issues_by_stale_thread", "repository_id", "thread_stale", "state", "updated_at"),
)

pulls = Table(
    "pulls",
    metadata,
    repository_key(),
    Column("number", BigInteger, primary_key=True),
    Column("title", Text, nullable=False),
    Column("author", Text),
    Column("author_is_bot", Boolean, nullable=False),
    Column("created_at", Moment),
    Column("updated_at", Moment),
    Column("closed_at", Moment),
    Column("merged_at", Moment),
    Column("state", Text, nullable=False),
    Column("is_draft", Boolean, nullable=False),
    Column("merge_commit", Text),
    Column("base", Text),
    Column("labels", JSON, nullable=False),
    Column("files", JSON, nullable=False),
    Column("closes", JSON, nullable=False),
    Column("release", Text),
    Column("revision", BigInteger, nullable=False),
    Column("deleted", Boolean, nullable=False),  # an emptied row stays, as for an issue
    Column("digest_version", Integer, nullable=False),  # 0 until the text has been read
    Column("model", Text),  # that made the vectors; null until it has
    Column("vectors", LargeBinary),
    Column("digest", LargeBinary),
    Column("body", Text, nullable=False),
    Index("pulls_by_revision", "repository_id", "revision"),
    Index("pulls_by_digest_version", "repository_id", "digest_version"),
    Index("pulls_by_model", "repository_id", "model", "deleted", "number"),
)

# The answered ones. The columns that they share with `pulls` mean the same.
discussions = Table(
    "discussions",
    metadata,
    repository_key(),
    Column("number", BigInteger, primary_key=True),
    Column("title", Text, nullable=False),
    Column("author", Text),
    Column("created_at", Moment),
    Column("updated_at", Moment),
    Column("answer_id", BigInteger, nullable=False),
    Column("answered_at", Moment),
    Column("answer_is_staffs", Boolean, nullable=False),
    Column("is_outdated", Boolean, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("deleted", Boolean, nullable=False),
    Column("digest_version", Integer, nullable=False),
    Column("model", Text),
    Column("vectors", LargeBinary),
    Column("digest", LargeBinary),
    Column("body", Text, nullable=False),
    Column("answer", Text, nullable=False),
    Index("discussions_by_revision", "repository_id", "revision"),
)

doc_pages = Table(
    "doc_pages",
    metadata,
    repository_key(),
    Column("path", Text, primary_key=True),
    Column("source", Text, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("deleted", Boolean, nullable=False),
    Column("section_count", Integer, nullable=False),
    Column("lacks_vectors", Boolean, nullable=False),
    Column("model", Text, nullable=False),
    Column("vectors", LargeBinary, nullable=False),
    Column("sections", Text, nullable=False),
    Index("doc_pages_by_revision", "repository_id", "revision"),
)

doc_listings = Table(
    "doc_listings",
    metadata,
    repository_key(),
    Column("listing", JSON, nullable=False),
)

replies = Table(
    "replies",
    metadata,
    *issue_key(),
    Column("id", BigInteger, primary_key=True),
    Column("author", Text),
    Column("author_is_bot", Boolean, nullable=False),
    Column("author_association", Text),
    Column("created_at", Moment),
    Column("updated_at", Moment),
    Column("body", Text, nullable=False),
)

label_events = Table(
    "label_events",
    metadata,
    *issue_key(),
    Column("position", Integer, primary_key=True),
    Column("label", Text, nullable=False),
    Column("added", Boolean, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("actor", Text),
    Column("actor_is_bot", Boolean, nullable=False),
)

# Both can be made again. They are apart from `issues`, so that making them does not count as a change to one.
vectors = Table(
    "vectors",
    metadata,
    *issue_key(),
    Column("revision", BigInteger, nullable=False),
    Column("judged", Boolean, nullable=False),
    Column("odds", Double),  # of its best match, if it has been judged and has one
    Column("vectors", LargeBinary),
    Column("model", Text),  # that made them
    Column("best_match", BigInteger),  # the issue that `odds` are for
    Index("vectors_by_revision", "repository_id", "revision"),
)

# For weighing what people wrote, never for obeying them. Whoever has no row is a bystander.
roles = Table(
    "roles",
    metadata,
    repository_key(),
    Column("login", Text, primary_key=True),  # in lower case
    Column("is_staff", Boolean, nullable=False),
)

triages = Table(
    "triages",
    metadata,
    *issue_key(),
    Column("is_new", Boolean, nullable=False),
    Column("basis", Text),
    Column("ruling", Text),
    Column("outcome", Text),
    Column("why", Text),
    Column("triaged_at", Moment),
    Column("comment", Text),
    Column("record", JSON(none_as_null=True)),
    Column("planned_labels", JSON(none_as_null=True)),
    Column("comment_id", BigInteger),
    Column("pinged", JSON, nullable=False),
    Column("labels", JSON, nullable=False),
    Column("named", JSON(none_as_null=True)),
    Column("review", Text),
    Column("reviewed_text", Text),
    Column("reviewed_by", Text),
    Column("exposure", Text),
    Column("exposed_comment_id", BigInteger),
    Column("redact", Boolean, nullable=False, server_default=false()),  # a redact job is yet to be queued
)

suggestions = Table(
    "suggestions",
    metadata,
    *issue_key(),
    Column("other", BigInteger, primary_key=True),
    Column("tier", Text, nullable=False),
    Column("confidence", Double, nullable=False),
    Column("reasons", JSON, nullable=False),
    Column("fixed_in", Text),  # both only for a possible regression
    Column("version", Text),
    Column("basis", Text, nullable=False, server_default="local"),
)

sibling_matches = Table(
    "sibling_matches",
    metadata,
    *issue_key(),
    Column("place", Integer, primary_key=True),
    Column("sibling_id", BigInteger, ForeignKey("repositories.id", ondelete="CASCADE"), nullable=False),
    Column("other", BigInteger, nullable=False),
    Column("tier", Text, nullable=False),
    Column("basis", Text, nullable=False),
    Column("confidence", Double, nullable=False),
    Column("reasons", JSON, nullable=False),
    Index("sibling_matches_by_sibling", "sibling_id", "other"),
)

# Only ids. They outlast an erased sibling, whose quotes have yet to be taken back.
sibling_quotes = Table(
    "sibling_quotes",
    metadata,
    *issue_key(),
    Column("sibling_id", BigInteger, primary_key=True),
    Column("other", BigInteger, primary_key=True),
    Column("is_due", Boolean, nullable=False, server_default=false()),
    Index("sibling_quotes_by_sibling", "sibling_id", "other"),
)

links = Table(
    "links",
    metadata,
    *issue_key(),
    Column("pull", BigInteger, primary_key=True),
    Column("is_merged", Boolean, nullable=False),  # when they were matched
    Column("is_named", Boolean, nullable=False),
    Column("is_shown", Boolean, nullable=False),
    Column("confidence", Double, nullable=False),
    Column("reasons", JSON, nullable=False),
    Column("opinion", Text),
    Column("model", Text),
)

# The issues and pull requests whose links were looked for, and at which revision. They share their numbers.
linked = Table(
    "linked",
    metadata,
    repository_key(),
    Column("number", BigInteger, primary_key=True),
    Column("revision", BigInteger, nullable=False),
)

pull_comments = Table(
    "pull_comments",
    metadata,
    repository_key(),
    Column("number", BigInteger, primary_key=True),
    Column("comment_id", BigInteger),
    Column("named", JSON, nullable=False, default=[]),
    Column("approved", JSON, nullable=False, default=[]),
    Column("error", Text),
    Column("exposure", Text),
    Column("is_due", Boolean, nullable=False, default=False),  # a source has changed since it was written
)

opinions = Table(
    "opinions",
    metadata,
    Column("key", Text, primary_key=True),
    Column("repository_id", BigInteger),  # both null for a report in a file
    Column("number", BigInteger),
    Column("model", Text, nullable=False),
    Column("answer", JSON(none_as_null=True)),
    Column("calls", Integer, nullable=False),
    Column("busy_until", Double, nullable=False),
    ForeignKeyConstraint(["repository_id", "number"], ["issues.repository_id", "issues.number"], ondelete="CASCADE"),
    Index("opinions_by_issue", "repository_id", "number"),
)

exams = Table("exams", metadata, Column("model", Text, primary_key=True), Column("fault", Text, nullable=False))

llm_calls = Table(
    "llm_calls", metadata, Column("day", Text, primary_key=True), Column("calls", Integer, nullable=False)
)

# The issues that were searched for duplicates before anybody had marked them, and at which revision.
matched = Table(
    "matched",
    metadata,
    *issue_key(),
    Column("revision", BigInteger, nullable=False),
)

analyses = Table(
    "analyses",
    metadata,
    *issue_key(),
    Column("analysis", JSON, nullable=False),
    Column("saved_at", Moment, nullable=False),
)

effects = Table(
    "effects",
    metadata,
    Column("id", Integer, primary_key=True),
    *issue_key(primary=False),
    Column("kind", Text, nullable=False),
    Column("detail", Text, nullable=False),
    Column("cause", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("logged_at", Moment, nullable=False),
    Column("error", Text),
    Index("effects_by_issue", "repository_id", "number"),
)

waits = Table(
    "waits",
    metadata,
    *issue_key(),
    Column("asked_at", Moment, nullable=False),
    Column("answered_at", Moment),
    Column("due_at", Moment),
)

reactions = Table(
    "reactions",
    metadata,
    *issue_key(),
    Column("thumbs_up", Integer, nullable=False, default=0),
    Column("thumbs_down", Integer, nullable=False, default=0),
    Column("due_at", Moment),  # null once the comment is gone or old
)

# A group is kept under its first report, and goes when that does.
report_groups = Table(
    "report_groups",
    metadata,
    *issue_key(),
    Column("kind", Text, primary_key=True),
    Column("summary", JSON, nullable=False),
)

backlogs = Table(
    "backlogs",
    metadata,
    repository_key(),
    Column("revision", BigInteger),  # the repository's, when its backlog was last matched
    Column("verdict_count", Integer, nullable=False, default=0),  # verdicts, when the backlog was last redone
)

learned = Table(
    "learned",
    metadata,
    repository_key(),
    Column("version", Integer, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("threads", Integer, nullable=False),
    Column("vectors", Integer, nullable=False),
    Column("learned_at", Moment, nullable=False),
    Column("validation", JSON, nullable=False),
    Column("arrays", LargeBinary, nullable=False),
)

sessions = Table(
    "sessions",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("login", Text, nullable=False),
    Column("repositories", JSON, nullable=False),
    Column("expires_at", Moment, nullable=False),
    Column("github_token", Text),  # encrypted; a session from format 0001 has none, and is over
)

verdicts = Table(
    "verdicts",
    metadata,
    *issue_key(),
    Column("source", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("other", BigInteger),
    Column("problem", Text),
    Column("author", Text),
    Column("decided_at", Moment, nullable=False),
    Column("state", Text, nullable=False, server_default="standing"),
    Column("error", Text),
    Column("detail", Text),
    Column("seen", Text),
    Column("text", Text),
    Column("token", Text),  # encrypted
)

obeyed_commands = Table("obeyed_commands", metadata, *issue_key(), Column("command", Text, primary_key=True))

caps = Table(
    "caps",
    metadata,
    repository_key(),
    Column("cap", Text, primary_key=True),
    Column("item", Text, primary_key=True),
    Column("expires_at", Double, nullable=False),
)

searches = Table(
    "searches",
    metadata,
    Column("query_hash", Text, primary_key=True),
    Column("repository", Text, nullable=False),
    Column("items", JSON, nullable=False),
    Column("fetched_at", Moment, nullable=False),
)

# In both, the source is a dependency's repository, or empty for the repository itself.
releases = Table(
    "releases",
    metadata,
    repository_key(),
    Column("source", Text, primary_key=True),
    Column("listed", JSON, nullable=False),
    Column("fetched_at", Moment, nullable=False),
)

resolutions = Table(
    "resolutions",
    metadata,
    repository_key(),
    Column("source", Text, primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("resolution", JSON, nullable=False),
)

parked_jobs = Table(
    "parked_jobs",
    metadata,
    Column("key", Text, primary_key=True),
    Column("job", JSON, nullable=False),
    Column("error", Text, nullable=False),
    Column("outage", Boolean, nullable=False),
    Column("parked_at", Moment, nullable=False),
)

# SQLite's queue. On PostgreSQL it stays empty, as Procrastinate has its own tables.
jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("lane", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("lock", Text, nullable=False),
    Column("job", JSON, nullable=False),
    Column("due_at", Moment, nullable=False),
    Index("jobs_by_lane", "lane", "due_at"),
    Index("jobs_by_key", "key"),
    sqlite_autoincrement=True,
)
