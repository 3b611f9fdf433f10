"""The read-only tools behind `tracetriage search`, the MCP server and the JSON API. Each is written once, here."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from pydantic_core import PydanticCustomError

from ..domain.errors import UserError, first_fault
from ..domain.issue import Thread
from ..domain.pull import PullRequest
from ..domain.section import Section
from ..engine import Triage
from ..features.case import Case
from ..files.histories import is_repository_name
from ..search.query import Query, as_report, checked_text, read_search
from ..search.results import Result
from .answers import Analysis, Answer, Hits, Inbox, Page, Post, Waiting, findings_of, hit_of, page_of, post_of

MAX_HITS, MAX_WAITING, NEAREST = 100, 20, 5
NO_SDK = "MCP needs an extra: install tracetriage[mcp], as with `pip install '.[mcp]'` in a clone"


class Missing(UserError):
    """Or hidden from the caller, who must not be able to tell the two apart."""


class Library(Protocol):
    """A repository and its siblings, as far as the caller may see them. Documents come with their addresses."""

    async def search(self, query: Query) -> list[Result[Any]]: ...

    async def read(self, number: int) -> Thread | PullRequest | None: ...

    async def sections(self, path: str, anchor: str) -> Sequence[Section]:
        """As `DocsIndex.under`."""

    async def analyze(self, thread: Thread) -> tuple[Case, Triage]: ...

    async def waiting(self) -> Sequence[tuple[int, str]]:
        """Each issue's number and why it waits, the most pressing first."""


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid")

    repository: str | None = Field(None, max_length=200, description="OWNER/NAME. It is needed over HTTP.")

    @field_validator("repository")
    @classmethod
    def _is_a_name(cls, name: str | None) -> str | None:
        if name is not None and not is_repository_name(name):
            raise PydanticCustomError("repository", "should be OWNER/NAME")
        return name


class SearchArguments(Arguments):
    text: str = Field(
        description="A few words, a pasted error or a whole report. One line may have qualifiers, such as "
        "is:open, is:issue, is:pr, is:docs or label:bug."
    )
    limit: int = Field(10, ge=1, le=MAX_HITS)


class ThreadArguments(Arguments):
    number: int = Field(ge=1, lt=2**31)
    start: int = Field(0, ge=0, description="How many replies to pass over.")


class DocsArguments(Arguments):
    path: str = Field(description="The page's, as a hit gives it.")
    anchor: str = Field("", description="The section's, as a hit gives it. Leave it out for the whole page.")
    start: int = Field(0, ge=0, description="How many sections to pass over.")


class AnalyzeArguments(Arguments):
    text: str = Field(description="The report: its title, an empty line, and its body.")


class InboxArguments(Arguments):
    limit: int = Field(10, ge=1, le=MAX_WAITING)
    start: int = Field(0, ge=0, description="How many issues to pass over.")


async def search(library: Library, asked: SearchArguments) -> Hits:
    """Search issues, pull requests, answered discussions and docs, by words and by meaning, best first. Do this
    before you file an issue or open a pull request."""
    results = await library.search(replace(read_search(asked.text), limit=asked.limit))
    return Hits(hits=[hit_of(each.document) for each in results])


async def read_thread(library: Library, asked: ThreadArguments) -> Post:
    """Read an issue with its replies, a pull request's description, or a discussion with its answer."""
    if not (whole := await library.read(asked.number)):
        raise Missing(f"There is no issue, pull request or answered discussion #{asked.number}.")
    return post_of(whole, asked.start)


async def read_docs(library: Library, asked: DocsArguments) -> Page:
    """Read a section of the docs with its subsections, or a whole page."""
    if not (sections := await library.sections(asked.path, asked.anchor)):
        raise Missing("The docs have no such page or section. Give the path and the anchor of a hit.")
    return page_of(sections, asked.start)


async def analyze(library: Library, asked: AnalyzeArguments) -> Analysis:
    """Analyse a report that has not been filed: its error, known problems, likely duplicates, the pull requests and
    docs that may answer it, and what it lacks. The findings hold only good guesses, so read the nearest documents too.
    Nothing is posted or stored."""
    report = as_report(checked_text(asked.text))
    findings = findings_of(*await library.analyze(Thread(report)))
    nearest = await library.search(Query(report=report, limit=NEAREST))
    return Analysis(findings=findings, nearest=[hit_of(each.document) for each in nearest])


async def inbox(library: Library, asked: InboxArguments) -> Inbox:
    """List the issues that wait for a maintainer, each with the bot's findings."""
    waiting, issues = await library.waiting(), []
    for number, why in waiting[asked.start : asked.start + asked.limit]:
        if isinstance(thread := await library.read(number), Thread):
            findings = findings_of(*await library.analyze(thread))
            issues.append(Waiting(issue=hit_of(thread.issue), why=why, findings=findings))
    return Inbox(total=len(waiting), issues=issues)


@dataclass(frozen=True)
class Tool:
    run: Callable[[Library, Any], Awaitable[Answer]]
    takes: type[Arguments]
    gives: type[BaseModel]

    @property
    def description(self) -> str:
        return " ".join((self.run.__doc__ or "").split())

    def parse(self, arguments: object) -> Arguments:
        try:
            return self.takes.model_validate(arguments)
        except ValidationError as error:
            raise UserError(first_fault(error)) from None


Call = Callable[[Tool, Arguments], Awaitable[BaseModel]]  # runs it on the library that the arguments name

TOOLS = {
    "search": Tool(search, SearchArguments, Hits),
    "read_thread": Tool(read_thread, ThreadArguments, Post),
    "read_docs": Tool(read_docs, DocsArguments, Page),
    "analyze": Tool(analyze, AnalyzeArguments, Analysis),
    "inbox": Tool(inbox, InboxArguments, Inbox),
}
