"""A known problem as its file describes it, and those that ship in models/problems/."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, model_validator

from ..domain.resources import MODELS, read_data
from ..domain.version import VersionText
from ..text.patterns import compile_pattern, squash

MAX_ITEMS = 100
MAX_PATTERN = 1000  # characters
_SHIPPED = "shipped"  # the tests check those files' patterns, so that no command need compile them all

# What `for` and `not_for` can say about a report.
Tag = Literal[
    "python", "java", "go", "rust", "node", "browser", "dotnet", "ruby", "lua", "cpp",
    "linux", "macos", "windows", "android",
    "compiled", "trace", "native-trace",
]  # fmt: skip

T = TypeVar("T")
Line = Annotated[str, AfterValidator(lambda text: " ".join(text.split())), Field(max_length=400)]

# Explain it to the reporter; only label it and call its owners; or only label it.
Stance = Literal["tell", "route", "silent"]


def _checked_pattern(pattern: str, info: ValidationInfo) -> str:
    if info.context != _SHIPPED:
        compile_pattern(pattern)
    return pattern


def _as_list(value: object) -> object:
    if isinstance(value, str | dict):
        return [value] if value else []
    return value


def _issue_number(value: object) -> object:
    return value.removeprefix("#") if isinstance(value, str) else value


def _link(url: str) -> str:
    if not re.fullmatch(r"https://[^\s<>()\[\]`\"]+", url):
        raise ValueError("must be an https:// address")
    return url


Several = Annotated[tuple[T, ...], BeforeValidator(_as_list), Field(max_length=MAX_ITEMS)]
Regex = Annotated[str, Field(min_length=1, max_length=MAX_PATTERN), AfterValidator(_checked_pattern)]


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, defer_build=True)


class Entry(Strict):
    """A list item that may be written as a bare string, which is then its `text`."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value


class Sign(Entry):
    text: Annotated[str, Field(max_length=MAX_PATTERN)] | None = None
    pattern: Regex | None = None
    when: Regex | None = None  # must be somewhere in the report
    unless: Regex | None = None  # must not be close to the sign
    title_only: bool = False

    @model_validator(mode="after")
    def _has_one_form(self, info: ValidationInfo) -> Self:
        if (self.text is None) == (self.pattern is None):
            raise ValueError("needs either text or pattern")
        if self.text is not None and len(squash(self.text.encode())) < 3:
            raise ValueError("needs at least 3 letters or digits")
        if self.pattern is not None and info.context != _SHIPPED and compile_pattern(self.pattern).search(b""):
            raise ValueError("the pattern matches an empty text, so it would match every report")
        return self


class Crash(Strict):
    """A failure as the bot parses it, however it was printed."""

    error: Line = ""  # its words in order, with … where they vary
    whole: bool = False  # the error has no other words before or after those
    frames: Several[Annotated[Line, Field(min_length=1)]] = ()  # the innermost, in order

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.frames and len(squash(self.error.replace("…", "").encode())) < 3:
            raise ValueError("needs an error or frames")
        return self


class Conditional(Strict):
    """Something that is said only to the reports that it suits."""

    when: Regex | None = None
    unless: Regex | None = None
    tags: Several[Tag] = Field((), alias="for")
    not_for: Several[Tag] = ()


class Tip(Conditional, Entry):
    text: Annotated[Line, Field(min_length=1)]


class KnownThread(Conditional):
    url: Annotated[str, AfterValidator(_link)]
    title: Line


class Example(Entry):
    title: str = ""
    text: str = ""


class Problem(Strict):
    id: str
    title: Annotated[Line, Field(min_length=1)]
    kind: Literal["cause", "symptom"] = "cause"
    explanation: Line = ""
    issue: Annotated[int, BeforeValidator(_issue_number), Field(gt=0)] | None = None  # the tracking issue
    duplicate: bool | None = None  # whether a report with the problem repeats that issue, or only gets a link to it
    fixed_in: Several[VersionText] = ()  # the product's first version with the fix, in each line of releases
    disabled: bool = False
    who_acts: Literal["reporter", "project"] = "reporter"  # the project's own bug is routed, with no advice
    silent_in: Several[Line] = ()  # the repositories of the tool that prints it, such as "npm/*"

    signs: Several[Sign] = ()  # what a program prints, the most telling first
    frames: Several[Sign] = ()
    crashes: Several[Crash] = ()
    phrases: Several[Sign] = ()  # how people put it: weaker than a sign
    unless: Several[Regex] = ()  # any of these, anywhere in a report, rules the problem out
    contradicted_by: Several[Regex] = ()  # output of another failure, beside which phrases don't count
    beats: Several[str] = ()  # problems that this one brings about

    advice: Several[Tip] = ()
    stack: Several[Tip] = ()  # ways to get a stack trace, of which the first that suits is given
    ask: Several[Tip] = ()  # a key of advice.QUESTIONS, or a question in the file's own words
    threads: Several[KnownThread] = ()

    examples: Several[Example] = ()
    look_alikes: Several[Example] = ()

    @model_validator(mode="after")
    def _can_match(self) -> Self:
        if not (self.signs or self.frames or self.crashes or self.phrases):
            raise ValueError("signs: a problem needs at least one sign, frame, crash or phrase")
        return self


@dataclass(frozen=True, slots=True)
class ProblemMatch:
    problem: Problem
    confidence: float
    evidence: str | None  # the report's own words; None where staff named the problem
    stance: Stance = "tell"


@cache
def shipped_problems() -> dict[str, Problem]:
    files = {it.stem: read_data(str(it.relative_to(MODELS))) for it in sorted((MODELS / "problems").glob("*/*.yml"))}
    return {key: Problem.model_validate({"id": key, **values}, context=_SHIPPED) for key, values in files.items()}
