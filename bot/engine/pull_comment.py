"""The optional comment on a pull request: whether it may be written, and its text. It links and closes nothing."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from ..domain.document import Document
from ..domain.effect import Note
from ..domain.issue import Issue, Thread
from ..domain.link import Link
from ..domain.project import Installed, Project
from ..domain.pull import PullRequest
from ..domain.record import CommentRecord, Quote
from ..text.quoting import link_target, plain, reasons_text
from ..text.templates import render
from .quotes import Sources, record_quotes, words_in

KEY = "pull"
MAX_ISSUES = MAX_OTHERS = 3
RECENT = timedelta(days=1)  # so that switching the comments on does not wake every old pull request


def may_comment(pull: PullRequest, project: Project, installed: Installed, has_comment: bool) -> bool:
    """Whether the comment may say anything new. Removed text leaves it in any case."""
    config, is_ready = project.config, pull.state == "open" and not pull.is_draft
    is_new = pull.created_at is not None and pull.created_at >= installed.installed_at.replace(microsecond=0)
    is_active = pull.updated_at is not None and pull.updated_at > datetime.now(UTC) - RECENT
    is_wanted = config.pull_requests.comment and config.mode != "silent" and not project.ignores(as_thread(pull).issue)
    return is_wanted and is_ready and (has_comment or (is_new and is_active))


def as_thread(pull: PullRequest) -> Thread:
    """For what treats it as GitHub does: as an issue. Its files count as text."""
    text = "\n".join([pull.body, *pull.files])
    return Thread(Issue(pull.title, text, author=pull.author, author_is_bot=pull.author_is_bot, labels=pull.labels))


def write_pull_comment(found: Sequence[tuple[Link, Sequence[int]]], sources: Sources) -> Note:
    """`found` has each issue's link, and the other pull requests for it. `sources` has all of those by number."""
    project, quotes, issues = sources.project, [], []

    def named(number: int) -> dict[str, object]:
        document = project.locate(sources.document(number))
        quotes.append(Quote(document.title, document.reference, "title"))
        return {"link": _link_to(document), "title": plain(document.title)}

    for link, others in found[:MAX_ISSUES]:
        own, theirs = sources.words(0, "thread"), sources.words(link.number, "thread")
        # The index may be a moment behind an edit.
        reasons = [reason for reason in link.reasons if words_in(*reason.quotes) <= own | theirs]
        words = words_in(*(quote for reason in reasons for quote in reason.quotes))
        source = project.locate(sources.document(link.number)).reference
        quotes += [Quote(" ".join(words - own), source), Quote(" ".join(words & own))]
        facts = {"is_named": link.is_named, "reasons": reasons_text(reasons)}
        issues.append(named(link.number) | facts | {"others": [named(each) for each in others[:MAX_OTHERS]]})
    text = render("pull_comment.md.j2", project.templates, {"issues": issues})
    return Note(KEY, text, record=CommentRecord(quotes=record_quotes(text, quotes, sources)))


def _link_to(document: Document) -> str:
    """Only github.com has a redirect. On another server a link would leave a backlink, so there is none."""
    name, url = f"{'issue' if isinstance(document, Issue) else 'pull request'} {document.number}", document.url or ""
    return f"[{name}]({link_target(url)})" if link_target(url).startswith("https://redirect.") else name
