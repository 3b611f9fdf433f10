"""The keys of the config file, their defaults, and the ways in which people type their values."""

import re
from typing import Annotated, Any, Literal, TypeVar

import re2
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from ..match.globs import is_glob

T = TypeVar("T")


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _split(value: object) -> object:
    """Names that can hold no space may share a line: "a, b" or "@a @b"."""
    items = _listed(value)
    if isinstance(items, list) and all(isinstance(item, str) for item in items):
        return " ".join(items).replace(",", " ").split()
    return items


def _handle(text: str) -> str:
    if not re.fullmatch(r"@?[A-Za-z0-9][\w-]{0,38}(/[\w.-]{1,100})?", text, re.ASCII):
        raise ValueError("should be a login or org/team")
    return text.removeprefix("@")


def _repository(text: str) -> str:
    name = re.sub(r"^(https?://[^/]+|github\.com)/", "", text).rstrip("/").removesuffix(".git")
    if not re.fullmatch(r"[\w-]{1,39}/[\w.-]{1,100}", name, re.ASCII):
        raise ValueError("should be owner/repository")
    return name


def _command(text: str) -> str:
    if not re.fullmatch(r"/?[a-z][a-z0-9_-]{0,30}", text):
        raise ValueError("should be one word, such as /triage")
    return "/" + text.removeprefix("/")


def _glob(text: str) -> str:
    if not is_glob(text):
        raise ValueError("should be a path pattern as in CODEOWNERS, with no ! or [ ]")
    return text


def _title_regex(rule: str) -> Any:
    """A rule between slashes is a regular expression. Any other is plain text, so "[RFC]" means what it says."""
    options = re2.Options()
    options.case_sensitive = False
    options.log_errors = False
    options.literal = not re.fullmatch(r"/.+/", rule)
    return re2.compile(rule if options.literal else rule[1:-1], options)


def _title_rule(rule: str) -> str:
    try:
        _title_regex(rule)
    except re2.error as error:
        raise ValueError(f"should be an RE2 regular expression ({error.args[0].decode(errors='replace')})") from error
    return rule


Lower = Annotated[T, BeforeValidator(_lower)]
Word = Annotated[str, Field(min_length=1, max_length=200)]
Words = Annotated[tuple[Word, ...], BeforeValidator(_listed, json_schema_input_type=str | list[str])]
Names = Annotated[tuple[T, ...], BeforeValidator(_split, json_schema_input_type=str | list[str])]
Handles = Names[Annotated[str, AfterValidator(_handle)]]
RepositoryName = Annotated[str, AfterValidator(_repository)]
Markdown = Annotated[str, Field(max_length=2000)]
Extra = Literal["trace", "environment", "related"]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, use_attribute_docstrings=True)


class Ping(Section):
    problems: dict[str, Handles] = {}
    """Who to ping for a known problem, by its id."""
    paths: dict[Annotated[str, AfterValidator(_glob)], Handles] = {}
    """Who to ping when the trace runs through a path. Patterns are as in CODEOWNERS: the last match wins."""
    labels: dict[str, Handles] = {}
    """Who to ping when the issue has a label."""
    default: Handles | None = None
    """Who to ping when no rule above applies. Unset: CODEOWNERS, a duplicate's assignee, a personal owner."""


class Labels(Section):
    problems: dict[str, Words] = {}
    """Labels to add for a known problem, by its id."""
    duplicate: Words = ()
    """Labels to add when the comment names a likely duplicate."""
    question: Words = ()
    """Labels to add when the comment asks for something."""


class Upstream(Section):
    repositories: Names[RepositoryName] = ()
    """Trackers to search for the same fault, as owner/repository."""
    packages: dict[str, RepositoryName] = {}
    """A package's tracker, by the package's name."""
    search: bool | None = None
    """Whether to search other trackers. Unset: only from a public repository."""


class Ignore(Section):
    authors: Names[Annotated[str, AfterValidator(lambda login: login.removeprefix("@"))]] = ()
    """Logins whose issues get no comment."""
    labels: Words = ()
    """Labels whose issues get no comment."""
    titles: Annotated[
        tuple[Annotated[Word, AfterValidator(_title_rule)], ...],
        BeforeValidator(_listed, json_schema_input_type=str | list[str]),
    ] = ()
    """Text that a title contains, or /a regular expression/."""
    bots: bool = True
    """Whether issues that bots open get no comment."""

    def title_rule_for(self, title: str) -> str | None:
        return next((rule for rule in self.titles if _title_regex(rule).search(title)), None)


class Config(Section):
    """Settings for tracetriage, in .github/tracetriage.yml."""

    mode: Lower[Literal["comment", "review", "silent"]] = "comment"
    """comment: post. review: post once a maintainer approves. silent: analyse and log only."""
    command: Annotated[Lower[str], AfterValidator(_command)] = "/triage"
    """The word that starts a command."""
    caution: Lower[Literal["low", "medium", "high"]] = "medium"
    """How sure the bot must be before it calls a duplicate likely."""
    speak_for: Annotated[
        tuple[Lower[Extra], ...], BeforeValidator(_split, json_schema_input_type=Extra | list[Extra])
    ] = ()
    """Findings that alone are reason to comment, beyond the usual ones."""
    ping: Ping = Ping()
    """Who is told."""
    labels: Labels = Labels()
    """Labels to add. They must exist in the repository."""
    upstream: Upstream = Upstream()
    """Other projects' trackers."""
    ignore: Ignore = Ignore()
    """Issues that get no comment unless someone asks."""
    greeting: Markdown = ""
    """Markdown above the comment."""
    footer: Markdown = ""
    """Markdown below the comment."""
    advice: dict[str, Markdown] = {}
    """Markdown that replaces a known problem's advice, by its id."""

    def problem_keys(self) -> list[tuple[str, ...]]:
        """The path of every key that should be a problem's id."""
        return [
            *(("ping", "problems", name) for name in self.ping.problems),
            *(("labels", "problems", name) for name in self.labels.problems),
            *(("advice", name) for name in self.advice),
        ]


def json_schema() -> dict[str, Any]:
    """The schema for editors, as published in docs/tracetriage.schema.json."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Config.model_json_schema()}
