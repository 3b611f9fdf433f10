"""A search as people type it on GitHub: words, quoted phrases, exclusions, qualifiers, or one issue's number."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from math import inf
from typing import Any

from ..domain.document import Reference
from ..domain.errors import UserError
from ..domain.issue import Issue
from ..domain.pull import PullRequest
from ..read import read_report
from ..read.severity import main_error
from ..text.citations import reference_of
from .columns import Field
from .texts import PLACES

MAX_LENGTH = 1000
MAX_FILTERS = 50  # each may take a pass over all documents
MAX_TITLE, MAX_BODY = 256, 65_536  # GitHub's own limits
FEW_WORDS = 8  # a longer line was hardly typed as a search

Listed = Issue | PullRequest
Test = tuple[Field, Callable[[Any], bool]]  # an index keeps a column for each field, so those are never made anew

_TERM = re.compile(r'(-(?=[\w"]\S)|NOT )?(?:([A-Za-z]+):(?![:/\s]|$))?((?:"[^"]*"|\S)+)')
_VALUE = re.compile(r'(?:"[^"]*"|[^,])+')
_NUMBER = re.compile(r"(?:([\w.-]+/[\w.-]+)?#)?([1-9][0-9]{0,8})", re.ASCII)
_TYPED = str.maketrans({"“": '"', "”": '"', "„": '"', "\0": None})  # phones curl quotation marks

# A pull request is kept without some of these fields.
_NAMES: dict[str, Callable[[Listed], tuple[str | None, ...]]] = {
    "label": lambda issue: issue.labels,
    "author": lambda issue: (issue.author,),
    "assignee": lambda issue: getattr(issue, "assignees", ()),
    "milestone": lambda issue: (getattr(issue, "milestone", None),),
    "type": lambda issue: (getattr(issue, "type", None),),
}
_FLAGS: dict[str, Field] = {
    "open": lambda issue: issue.state == "open",
    "closed": lambda issue: issue.state == "closed",
    "locked": lambda issue: getattr(issue, "locked", False),
    "unlocked": lambda issue: not getattr(issue, "locked", False),
    "issue": lambda issue: True,
}
_KINDS = {"issue": "issue", "pr": "pull", "merged": "pull", "discussion": "discussion", "docs": "docs"}
_BINARY = re.compile(r"[\x00-\x06\x0e-\x1a\ud800-\udfff]")  # not the controls that terminals print
_REASONS = ("completed", "not planned", "duplicate")
_MEASURES: dict[str, Callable[[Listed], int | None]] = {
    "created": lambda issue: issue.created_at.toordinal() if issue.created_at else None,
    "updated": lambda issue: issue.updated_at.toordinal() if issue.updated_at else None,
    "closed": lambda issue: issue.closed_at.toordinal() if issue.closed_at else None,
    "comments": lambda issue: getattr(issue, "comment_count", 0),
}
_ORDERS: dict[str, Callable[[Listed], float]] = {
    "created": lambda issue: issue.created_at.timestamp() if issue.created_at else 0,
    "updated": lambda issue: issue.updated_at.timestamp() if issue.updated_at else 0,
    "comments": lambda issue: getattr(issue, "comment_count", 0),
}
_QUALIFIERS = {*_NAMES, *_MEASURES, "is", "state", "reason", "no", "has", "in", "sort", "repo"}
# GitHub has these too. Taken for words, they would quietly give the wrong issues.
_UNSUPPORTED = {"commenter", "involves", "mentions", "linked", "project", "reactions", "interactions"}


class BadQuery(UserError):
    pass


@dataclass
class Query:
    words: list[str] = field(default_factory=list)  # a thread that means much the same may lack some
    phrases: list[str] = field(default_factory=list)  # each must be there
    excluded: list[str] = field(default_factory=list)  # words and phrases
    places: set[str] = field(default_factory=set)  # where those are looked for; empty for everywhere
    tests: list[tuple[list[Test], bool]] = field(default_factory=list)  # each with whether one should pass, or none
    repositories: list[tuple[str, bool]] = field(default_factory=list)  # each with whether it is wanted
    order: Callable[[Any], float] | None = None  # lowest first; None for the best match first
    reference: Reference | None = None  # its repository is empty where only a number was typed
    kinds: set[str] = field(default_factory=lambda: set(_KINDS.values()))
    report: Issue | None = None  # a pasted one, in place of all the above
    limit: int | None = None  # of the results

    @property
    def text(self) -> str:
        return " ".join([*self.phrases, *self.words])

    @property
    def is_exact(self) -> bool:
        """Whether it shows no documents that are only similar."""
        return bool(self.places or self.order or self.reference)

    def covers(self, repository: str) -> bool:
        if self.reference and self.reference.repository:
            return self.reference.repository == repository.lower()
        wanted = [name for name, is_wanted in self.repositories if is_wanted]
        return (repository.lower(), False) not in self.repositories and (not wanted or repository.lower() in wanted)


def read_search(text: str) -> Query:
    """For every kind of document: a few words, a pasted error or a whole report."""
    text = checked_text(text)
    if "\n" in text or len(text) > MAX_LENGTH:
        return Query(report=as_report(text))
    query, kinds, rest = Query(), set[str](), []
    # In an error, `-lssl` is a flag, and what is quoted may be the reporter's own path.
    is_pasted = ": " in text or len(text.split()) > FEW_WORDS
    for term in _TERM.finditer(text):
        negation, name, value = (each.lower() for each in term.groups(""))
        if name in ("is", "type") and set(values := value.split(",")) <= _KINDS.keys():
            named = {_KINDS[each] for each in values}
            kinds |= set() if negation else named
            query.kinds -= named if negation and value != "merged" else set()
            rest += [f"{negation.upper()}reason:completed"] * (value == "merged")
        elif is_pasted and not _is_qualifier(term[0]):
            query.words += filter(None, (word.strip("\"'`,;:.?!()") for word in term[0].split()))
        else:
            for each in value.split(",") if name == "is" else ():
                _one_of(_FLAGS | _KINDS, name, each.strip('"'))
            rest.append(term[0])
    typed = parse_query(" ".join(rest))
    return replace(typed, words=typed.words + query.words, kinds=query.kinds & (kinds or query.kinds))


def _is_qualifier(term: str) -> bool:
    try:
        query = parse_query(term)
    except BadQuery:
        return False
    return bool(query.tests or query.places or query.order or query.repositories)


def checked_text(text: str) -> str:
    if len(text) > MAX_BODY:
        raise BadQuery(f"The text is longer than {MAX_BODY:,} characters. Cut it down to the part around the error.")
    if _BINARY.search(text):
        raise BadQuery("That is binary data, not text.")
    if not (text := re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff").strip()):
        raise BadQuery("The text is empty. Give a few words, an error or a whole report.")
    return text


def as_report(text: str) -> Issue:
    """A first line that stands apart is its title. Pasted output goes by its main error."""
    first, _, rest = text.partition("\n")
    title = re.sub(r"(?i)^(?:#+ |title: *)", "", first)
    if len(title) <= MAX_TITLE and (title != first or rest.startswith("\n")):
        return Issue(title, rest.strip())
    return Issue(str(main_error(read_report("", text)) or first)[:MAX_TITLE], text)


def parse_query(text: str, login: str = "") -> Query:
    """`login` is what `@me` stands for. What only looks like a qualifier, such as `error:E12`, is a word."""
    text = " ".join(text.translate(_TYPED).split())
    if len(text) > MAX_LENGTH:
        raise BadQuery(f"A search takes {MAX_LENGTH:,} characters at most.")
    if number := _NUMBER.fullmatch(text):  # without its #, it may as well be an error's code
        return Query([text] if text.isdigit() else [], reference=Reference((number[1] or "").lower(), int(number[2])))
    if " " not in text and (reference := reference_of(text)):
        return Query(reference=reference)
    query = Query()
    for negation, name, value in _TERM.findall(text):
        if name.lower() in _UNSUPPORTED:
            raise BadQuery(f"{name}: is not supported. To search for it as text, put it in quotation marks.")
        if name.lower() in _QUALIFIERS:
            values = [each.strip('" ').lower() for each in _VALUE.findall(value)]
            if "@me" in values and not login:
                raise BadQuery("Write your login in place of @me.")
            _qualify(query, name.lower(), [login.lower() if it == "@me" else it for it in values], not negation)
        else:
            _add_text(query, f"{name}:{value}" if name else value, not negation)
    if len(query.excluded) + sum(len(tests) for tests, _ in query.tests) > MAX_FILTERS:
        raise BadQuery(f"A search takes {MAX_FILTERS} exclusions and values of qualifiers at most.")
    return query


def _add_text(query: Query, text: str, is_wanted: bool) -> None:
    is_phrase = text.startswith('"') and text.count('"') == 2 and text.endswith('"')
    bare = text.strip('" ') if is_phrase else text.strip("\"'`,;:.?!()") or text
    if bare and text != "AND":
        (query.excluded if not is_wanted else query.phrases if is_phrase else query.words).append(bare)


def _qualify(query: Query, name: str, values: list[str], is_wanted: bool) -> None:
    """Of values with commas between them, one is enough."""
    if name == "in":
        query.places |= {_one_of(PLACES, name, value) for value in values}
    elif name == "repo":
        query.repositories += [(value, is_wanted) for value in values]
    elif name == "sort":
        by, _, direction = "".join(values).partition("-")
        key, sign = _ORDERS[_one_of(_ORDERS, name, by)], 1 if direction == "asc" else -1
        query.order = lambda issue: sign * key(issue)
    else:
        query.tests.append(([_test(name, value) for value in values], is_wanted))


def _test(name: str, value: str) -> Test:
    if name in ("is", "state") or (name, value) == ("type", "issue"):
        return _FLAGS[_one_of(_FLAGS, name, value)], bool
    if name == "reason":
        reason = _one_of(_REASONS, name, re.sub("[_-]", " ", value)).replace(" ", "_")
        return _reason, lambda found: found == reason
    if name in ("no", "has"):
        return _NAMES[_one_of(_NAMES, name, value)], lambda names: any(names) == (name == "has")
    if name in _MEASURES:
        low, high = _bounds(name, value)
        return _MEASURES[name], lambda measured: measured is not None and low <= measured <= high
    if value == "*":
        return _test("has", name)
    value = value if name == "label" else value.removeprefix("@")
    return _NAMES[name], lambda names: any(each and each.lower() == value for each in names)


def _reason(issue: Listed) -> str | None:
    if issue.state == "open":
        return None
    if isinstance(issue, PullRequest):
        return "completed" if issue.merged_at else "not_planned"
    return issue.state_reason or "completed"


def _bounds(name: str, value: str) -> tuple[float, float]:
    """Both ends count."""

    def read(text: str, unbounded: float) -> float:
        if text == "*":
            return unbounded
        return int(text) if name == "comments" else date.fromisoformat(text).toordinal()

    first, _, last = value.lstrip("<>=").partition("..")
    try:
        low, high = read(first, -inf), read(last or first, inf)
    except ValueError:
        one, other = ("2", "10") if name == "comments" else ("2025-01-31", "2025-06-30")
        raise BadQuery(f"Write {name}:{one}, {name}:>{one} or {name}:{one}..{other}.") from None
    is_strict = value.startswith(("<", ">")) and "=" not in value
    return (
        -inf if value.startswith("<") else low + is_strict,
        inf if value.startswith(">") else high - is_strict,
    )


def _one_of(choices: Iterable[str], name: str, value: str) -> str:
    if value not in choices:
        raise BadQuery(f"{name}: takes one of {', '.join(choices)}.")
    return value
