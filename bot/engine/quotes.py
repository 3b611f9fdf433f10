"""Records where a comment's quoted words came from, and later finds those that have left their source."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from ..domain.discussion import Discussion
from ..domain.document import Document, SiblingKey
from ..domain.issue import Thread
from ..domain.project import Project
from ..domain.pull import PullRequest
from ..domain.record import WORD, CommentRecord, Part, Quote, RecordedQuote, fingerprint
from ..domain.resources import MODELS
from ..read.report import Report
from ..text.citations import mentioned, own_citations
from ..text.commands import commands_by_line
from ..text.deferred import deferred
from ..text.markdown import lines_of
from .marker import is_marked, read_record, without_markers

_CUT_WORD = deferred(rf"({WORD.pattern})…")
_LINK = deferred(r"\[([^\]\n]*)\]\((https?://[^)\s]*)\)")


def words_in(*texts: str) -> set[str]:
    return {word for text in texts for word in WORD.findall(text.lower())}


def fingerprints(words: Iterable[str]) -> set[str]:
    return set(map(fingerprint, words))


@dataclass(frozen=True)
class Sources:
    """The texts that a comment can quote, as they are now."""

    project: Project
    own: Thread
    others: Mapping[int, Thread]
    report: Report | None = None  # without it, whatever only reading brings out counts as gone
    beside: Mapping[int, PullRequest | Discussion] = field(default_factory=dict)  # they share their numbers with issues
    siblings: Mapping[SiblingKey, Thread | PullRequest] = field(default_factory=dict)  # of public ones alone

    def document(self, number: int) -> Document:
        return self.others[number].issue if number in self.others else self.beside[number]

    def words(self, number: int, part: Part) -> set[str]:
        match self.beside.get(number):
            case PullRequest(title=title, body=text) | Discussion(title=title, answer=text, is_outdated=False):
                return words_in(title, "" if part == "title" else text)
        thread = self.others.get(number) if number else self.own
        if thread is None:
            return set()
        match part:
            case "title":
                return words_in(thread.issue.title)
            case "thread":
                return words_in(thread.issue.title, thread.issue.body, *_replies(thread))
            case "commands":
                return words_in(*_command_lines(thread, self.project.config.command))
            case "report":
                return self.words(0, "thread") | words_in(*thread.attachments, _read_text(self.report))
            case "unknown":  # of another issue, a comment quotes only the title and replies
                others = (text for each in self.others.values() for text in (each.issue.title, *_replies(each)))
                return self.words(0, "report") | words_in(*others)

    def removed(self, record: CommentRecord) -> set[str]:
        """The fingerprints of the quoted words that their sources no longer hold."""
        unsure = ("report", "unknown") if record.rests_on_more(self.own) else ()
        return {
            word
            for quote in record.quotes
            if quote.words and quote.part not in unsure
            for word in set(quote.words) - fingerprints(self._words_of(quote))
        }

    def _words_of(self, quote: RecordedQuote) -> set[str]:
        """A sibling's number counts as a word, as it too must go when its repository is no longer public."""
        if not quote.sibling:
            return self.words(quote.number, quote.part)
        number = quote.number
        match self.siblings.get(SiblingKey(quote.sibling, number)):
            case Thread() as thread:
                return {str(number)} | Sources(self.project, self.own, {number: thread}).words(number, quote.part)
            case PullRequest(title=title):
                return {str(number)} | words_in(title)
        return set()


def record_quotes(comment: str, quotes: Iterable[Quote], sources: Sources) -> tuple[RecordedQuote, ...]:
    """Only words that the comment shows are recorded: a template may leave a value out, and quoting masks and cuts."""
    shown, cut = words_in(comment), tuple(_CUT_WORD.findall(comment.lower()))
    by_source: dict[tuple[int, Part, int], set[str]] = {}
    for quote in quotes:
        words = {word for word in words_in(quote.text) if word in shown or word.startswith(cut)}
        by_source.setdefault((quote.source.number if quote.source else 0, quote.part, quote.sibling), set()).update(
            words
        )
    if own := by_source.pop((0, "thread", 0), None):
        written = own & sources.words(0, "thread")
        by_source[0, "thread", 0] = written
        by_source[0, "report", 0] = own - written and (own - written) & sources.words(0, "report")
    return tuple(
        RecordedQuote(tuple(sorted(fingerprints(words))), number, part, sibling)
        for (number, part, sibling), words in by_source.items()
        if words or number
    )


def record_of(comment: str, project: Project, part: Part = "unknown") -> CommentRecord:
    """A posted comment's record. Without one, any word that is not the bot's or the repository's counts as a quote."""
    if record := read_record(comment):
        return record
    text = without_markers(comment)
    # The text of a link that leaves the repository is another tracker's title, which no thread here holds.
    links = (link[2] if link[2].startswith(f"{project.url}/") else link[0] for link in _LINK.finditer(text))
    whole = words_in(_CUT_WORD.sub("", text))
    words = whole - words_in(*links, *mentioned([text])) - _earlier_wording() - _own_wording(project)
    quoted = fingerprints(word for word in words if not (word.isdigit() and len(word) < 5))  # counts and dates
    named = (RecordedQuote((), number) for number in sorted(own_citations([text], project.full_name)))
    return CommentRecord(quotes=(RecordedQuote(tuple(quoted), 0, part), *named), unrecorded_text=text)


def _replies(thread: Thread) -> Iterator[str]:
    """Without the bot's own, which GitHub shows as a person's when it writes with a person's token."""
    return (each.body for each in thread.comments if not (each.author_is_bot or is_marked(each.body)))


def _command_lines(thread: Thread, word: str) -> Iterator[str]:
    return (lines_of(reply)[index] for reply in _replies(thread) for index in commands_by_line(reply, word))


def _read_text(report: Report | None) -> str:
    """With demangled names, and systems as the bot spells them."""
    return f"{report.text} {replace(report, text='')!r}".replace("\\n", " ") if report else ""


@cache
def _earlier_wording() -> frozenset[str]:
    lines = (MODELS / "earlier-wording.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(words_in(*(line for line in lines if not line.startswith("#"))))


def _own_wording(project: Project) -> set[str]:
    """The repository's config, problem files and paths, and the operator's templates."""
    templates = project.templates.rglob("*.md.j2") if project.templates else ()
    return words_in(
        project.full_name,
        project.config.model_dump_json().replace("\\n", " "),
        *(text for _, text in project.problem_files),
        *project.tree,
        *(path.read_text(encoding="utf-8-sig") for path in templates),
    )
