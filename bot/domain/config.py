"""The keys of tracetriage.yml, and the ways in which people type their values."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from typing import Annotated, Any, Literal, Self, TypeVar, cast

import re2
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
    model_validator,
)

from .codeowners import is_glob, matches
from .reply import ReplyTemplate
from .version import VersionText

T = TypeVar("T")
S = TypeVar("S", bound="Section")
_LETTER = r"[^\W\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"  # of a script whose words stand apart
Word = Annotated[str, Field(min_length=1, max_length=200)]
MAX_MARKDOWN = 2000
Markdown = Annotated[str, Field(max_length=MAX_MARKDOWN)]
Extra = Literal["trace", "environment", "related"]

Caution = Literal["low", "medium", "high"]
CAUTIONS: tuple[Caution, ...] = ("high", "medium", "low")

Kind = Literal["bug", "request", "question"]
CloseReason = Literal["not_planned", "completed"]

MAX_SIBLINGS = 20


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _split(value: object) -> object:
    """Names that can hold no space may share a line: "a, b" or "@a @b"."""
    items = listed(value)
    if isinstance(items, list) and all(isinstance(item, str) for item in items):
        return " ".join(items).replace(",", " ").split()
    return items


def _command(text: str) -> str:
    if not re.fullmatch(r"/?[a-z][a-z0-9_-]{0,30}", text):
        raise ValueError("should be one word, such as /triage")
    return "/" + text.removeprefix("/")


def text_pattern(rule: str, whole_words: bool = False) -> Any:
    """A rule between slashes is a regular expression. Any other is plain text, so "[RFC]" means what it says."""
    if re.fullmatch(r"/.+/", rule):
        options = re2.Options()
        options.case_sensitive = False
        options.log_errors = False
        return re2.compile(rule[1:-1], options)
    # A word goes on through the dot of a version before it, and through the signs of "C++" and "C#" after it.
    start = rf"(?<!{_LETTER})" + r"(?<!\d\.)" * rule[0].isdigit() if whole_words and re.match(_LETTER, rule[0]) else ""
    end = rf"(?!{_LETTER}|\+\+|#(?!\d))" if whole_words and re.match(_LETTER, rule[-1]) else ""
    return re.compile(start + re.escape(rule) + end, re.IGNORECASE)


def _text_rule(rule: str) -> str:
    try:
        text_pattern(rule)
    except re2.error as error:
        raise ValueError(f"should be an RE2 regular expression ({error.args[0].decode(errors='replace')})") from error
    return rule


Lower = Annotated[T, BeforeValidator(_lower)]
Words = Annotated[tuple[Word, ...], BeforeValidator(listed, json_schema_input_type=str | list[str])]
Patterns = Annotated[
    tuple[Annotated[Word, AfterValidator(_text_rule)], ...],
    BeforeValidator(listed, json_schema_input_type=str | list[str]),
]
Names = Annotated[tuple[T, ...], BeforeValidator(_split, json_schema_input_type=str | list[str])]


class Section(BaseModel):
    # Defaults are made with `model_construct`, so that a run with no config file builds no validator.
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, defer_build=True)


class Ignore(Section):
    authors: Names[Annotated[str, AfterValidator(lambda login: login.removeprefix("@"))]] = ()
    """Logins whose issues get no comment."""
    labels: Words = ()
    """Labels whose issues get no comment."""
    titles: Patterns = ()
    """Text that a title contains, or /a regular expression/."""
    bots: bool = True
    """Whether issues that bots open get no comment."""

    def title_rule_for(self, title: str) -> str | None:
        return next((rule for rule in self.titles if text_pattern(rule).search(title)), None)


def _handle(text: str) -> str:
    if not re.fullmatch(r"@?[A-Za-z0-9][\w-]{0,38}(/[\w.-]{1,100})?", text, re.ASCII):
        raise ValueError("should be a login or org/team")
    return text.removeprefix("@")


def _glob(text: str) -> str:
    if not is_glob(text):
        raise ValueError("should be a path pattern as in CODEOWNERS, with no ! or [ ]")
    return text


Globs = Annotated[
    tuple[Annotated[str, AfterValidator(_glob)], ...], BeforeValidator(listed, json_schema_input_type=str | list[str])
]
Handles = Names[Annotated[str, AfterValidator(_handle)]]


def _repository(text: str) -> str:
    name = re.sub(r"^(https?://[^/]+|github\.com)/", "", text).rstrip("/").removesuffix(".git")
    if not re.fullmatch(r"[\w-]{1,39}/[\w.-]{1,100}", name, re.ASCII):
        raise ValueError("should be owner/repository")
    return name


RepositoryName = Annotated[str, AfterValidator(_repository)]


class Ping(Section):
    problems: dict[str, Handles] = {}
    """Who to ping for a known problem, by its id."""
    paths: dict[Annotated[str, AfterValidator(_glob)], Handles] = {}
    """Who to ping when the trace runs through a path. Patterns are as in CODEOWNERS: the last match wins."""
    labels: dict[str, Handles] = {}
    """Who to ping when the issue has a label."""
    regression: Handles = ()
    """Who to ping for a possible regression."""
    likely: bool = False
    """Whether to ping the member of staff who is likely to answer, when nobody else is pinged."""
    default: Handles | None = None
    """Who to ping when no rule above applies. Unset: CODEOWNERS, a duplicate's assignee, a personal owner."""


class Labels(Section):
    problems: dict[str, Words] = {}
    """Labels to add for a known problem, by its id."""
    duplicate: Words = ()
    """Labels to add when the comment names a likely duplicate."""
    regression: Words = ()
    """Labels to add when a fault that was fixed is reported on a version that has the fix."""
    question: Words = ()
    """Labels to add when the comment asks for something."""
    keep_open: Words = ("confirmed", "pinned", "keep open")
    """An issue with one of these labels gets no reminder, and is not closed for lack of an answer."""
    learned: bool | Words = False
    """Whether to add labels learned from history, or which: names, in which * stands for anything."""
    precision: Annotated[float, Field(ge=0.5, le=1)] = 0.8
    """The share of the learned labels that it adds which must be right, on issues that staff label."""

    def adds(self, label: str) -> bool:
        """Whether a learned label may be added."""
        if isinstance(self.learned, bool):
            return self.learned
        return any(fnmatchcase(label.lower(), pattern.lower().replace("[", "[[]")) for pattern in self.learned)


ReplyName = Lower[Annotated[str, Field(pattern=r"^[\w-]{1,80}$")]]
ReplyText = Annotated[Markdown, Field(min_length=1)]


class Templated(Section):
    template: ReplyText
    """Markdown with variables: {{ reporter }}, {{ version }}, {{ os }}, {{ latest_release }} or {{ repository }}."""


def _saved_reply(value: object, as_text: ValidatorFunctionWrapHandler) -> str:
    if not isinstance(value, dict):
        return cast(str, as_text(value))
    if value.keys() != {"template"}:
        raise ValueError("should be text (put quotes around it if it holds a colon), or hold `template:` alone")
    return ReplyTemplate(as_text(value["template"]))


SavedReply = Annotated[
    ReplyText,
    WrapValidator(_saved_reply, json_schema_input_type=ReplyText | Templated),
    PlainSerializer(lambda reply: {"template": str(reply)} if isinstance(reply, ReplyTemplate) else reply),
]


def _close_reason(value: object) -> object:
    return re.sub("[ -]", "_", value.strip().lower()) if isinstance(value, str) else value


class When(Section):
    title: Patterns = ()
    """Words in the title, or /a regular expression/."""
    text: Patterns = ()
    """The same, in the title or the body."""
    field: dict[str, Patterns] = {}
    """The same, in the answer to a form's field, by the field's name."""
    path: Globs = ()
    """A file of this repository that the trace runs through. Patterns are as in CODEOWNERS."""
    os: Words = ()
    """The reporter's system, such as windows, macos, linux or ubuntu."""
    kind: Names[Lower[Kind]] = ()
    """bug, request or question."""
    regression: bool | None = None
    """Whether an earlier version worked."""
    problem: Names[Lower[str]] = ()
    """A known problem's id."""
    label: Words = ()
    """A label that a person or a form added."""

    def conditions(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Each one's subject, and the values of which one must match."""
        for subject in ("title", "text", "path", "os", "kind", "problem", "label"):
            if values := getattr(self, subject):
                yield subject, values
        yield from ((f"field {name}", values) for name, values in self.field.items())
        if self.regression is not None:
            yield "regression", (str(self.regression).lower(),)

    def describe(self) -> str:
        return " and ".join(f"{subject}: {' or '.join(values)}" for subject, values in self.conditions())


class Rule(Section):
    name: Word | None = None
    """What to call it in pings, explanations and the backtest."""
    when: When = When.model_construct()
    """Each condition must hold. In a list, one entry is enough."""
    unless: When = When.model_construct()
    """The same keys. The rule does not fire where each of these holds."""
    labels: Words = ()
    """Labels to add. They must exist in the repository."""
    type: Word | None = None
    """The issue type to set, where the issue has none."""
    ping: Handles = ()
    """Who to ping."""
    reply: ReplyName | None = None
    """The name of a saved reply to give."""
    close: Annotated[CloseReason, BeforeValidator(_close_reason)] | None = None
    """Close a new issue that staff have not handled, for this reason. It acts only under `mode: comment`."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.when == When():
            raise ValueError("should each have a condition under `when`")
        if not (self.labels or self.type or self.ping or self.reply or self.close):
            raise ValueError("should each have `labels`, `type`, `ping`, `reply` or `close`")
        return self

    def describe(self) -> str:
        unless = self.unless.describe()
        return f"when {self.when.describe()}, {unless and f'unless {unless}, '}{self.describe_actions()}"

    def describe_actions(self) -> str:
        verbs = {"add": self.labels, "set the type": [self.type], "ping": self.ping, "give the reply": [self.reply]}
        verbs["close as"] = [self.close and self.close.replace("_", " ")]
        return "; ".join(f"{verb} {', '.join(filter(None, values))}" for verb, values in verbs.items() if any(values))


def _comma_separated(value: object) -> object:
    """A field's name may hold spaces, so only commas part the names on one line."""
    return value.split(",") if isinstance(value, str) else value


class ReleaseRules(Section):
    oldest_supported: VersionText | None = None
    """A report on an older version is asked to try the newest first."""
    tag_prefix: Word | None = None
    """What the product's tags start with, such as cli-v, where the repository tags several packages."""


class PullRequestRules(Section):
    comment: bool = False
    """Whether to tell a new pull request of the issues that it may address. It needs Pull requests write."""


def _site(text: str) -> str:
    if not re.fullmatch(r"https?://[\w.-]+(:\d+)?(/[\w./%~+@-]*)?", text, re.IGNORECASE):
        raise ValueError("should be an address such as https://example.org/docs/, with no ? or #")
    return text.rstrip("/") + "/"


class DocsRules(Section):
    paths: Globs = ("/README*", "/.github/README*", "/FAQ*", "/docs/")
    """The pages to search. Patterns are as in CODEOWNERS, in any letter case. An empty list means none."""
    url: Annotated[Word, AfterValidator(_site)] | None = None
    """Where the docs are published. Unset, links lead to the page on GitHub."""

    def includes(self, path: str) -> bool:
        return any(matches(pattern, path.lower()) for pattern in self._patterns)

    def may_include(self, name: str) -> bool:
        """Whether a file or folder at the top of the repository may be among the docs, or hold some."""
        tops = (each.lstrip("/").partition("/")[0] if "/" in each[:-1] else "*" for each in self._patterns)
        return any(fnmatchcase(name.lower(), top.replace("\\", "").replace("[", "[[]")) for top in tops)

    @property
    def _patterns(self) -> list[str]:
        return [re.sub(r"^\./", "/", pattern.lower()) for pattern in self.paths]


def _few_siblings(names: tuple[str, ...]) -> tuple[str, ...]:
    distinct = tuple({name.lower(): name for name in names}.values())
    if len(distinct) > MAX_SIBLINGS:
        raise ValueError(f"should name at most {MAX_SIBLINGS} repositories")
    return distinct


class BaseConfig(Section):
    # The keys that several parts of the bot read. A feature may add keys that only it reads: see `of`.
    mode: Lower[Literal["comment", "review", "silent"]] = "comment"
    """comment: post. review: post once a maintainer approves. silent: analyse and log only."""
    command: Annotated[Lower[str], AfterValidator(_command)] = "/triage"
    """The word that starts a command."""
    speak_for: Annotated[
        tuple[Lower[Extra], ...], BeforeValidator(_split, json_schema_input_type=Extra | list[Extra])
    ] = ()
    """Findings that alone are reason to comment, beyond the usual ones."""
    ignore: Ignore = Ignore.model_construct()
    """Issues that get no comment unless someone asks."""
    product: Words = ()
    """What reporters call the product, where the repository's name is not it. It finds their version."""
    greeting: Markdown = ""
    """Markdown above the comment."""
    footer: Markdown = ""
    """Markdown below the comment."""
    caution: Lower[Caution] = "medium"
    """How sure the bot must be before it calls a duplicate likely."""
    ping: Ping = Ping.model_construct()
    """Who is told."""
    labels: Labels = Labels.model_construct()
    """Labels to add. They must exist in the repository."""
    releases: ReleaseRules = ReleaseRules.model_construct()
    """The product's versions."""
    pull_requests: PullRequestRules = PullRequestRules.model_construct()
    """What the bot does on pull requests."""
    siblings: Annotated[Names[RepositoryName], AfterValidator(_few_siblings)] = ()
    """Other repositories, as owner/repository, whose issues and pull requests are searched too."""
    docs: DocsRules = DocsRules.model_construct()
    """The project's own docs."""

    advice: dict[str, Markdown] = {}
    """Markdown that replaces a known problem's advice, by its id."""
    rules: Annotated[tuple[Rule, ...], Field(max_length=200)] = ()
    """What to do when a report matches. Every rule that matches is applied."""
    replies: dict[ReplyName, SavedReply] = {}
    """Saved replies, by name, for rules and for `/triage reply NAME`. Each is Markdown, or a `template`."""
    require: Annotated[
        tuple[Word, ...],
        BeforeValidator(_comma_separated, json_schema_input_type=str | list[str]),
        Field(max_length=10),
    ] = ()
    """What a bug report must have: version, os, steps, or the name of a form's field."""
    wait_days: Annotated[int, Field(ge=1, le=365)] | None = None
    """Remind a silent reporter after this many days, and close the issue after as many again."""

    @field_validator("rules")
    @classmethod
    def _have_distinct_names(cls, rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
        names = [rule.name for rule in rules if rule.name]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"should each have a name of their own, but two are called {twice[0]}")
        return rules

    def all_rules(self) -> list[tuple[str, Rule]]:
        """By name. Each entry of `ping.labels` is a short way to write one."""
        short = ((label, handles) for label, handles in self.ping.labels.items() if handles)
        return [
            *((rule.name or f"rule {place}", rule) for place, rule in enumerate(self.rules, 1)),
            *((f"ping.labels.{label}", Rule(when=When(label=(label,)), ping=handles)) for label, handles in short),
        ]

    def of(self, section: type[S]) -> S:
        """One feature's keys. A config that was read from a file inherits from every feature's section."""
        return self if isinstance(self, section) else cast(S, _defaults(section))


@cache
def _defaults(section: type[Section]) -> Section:
    return section.model_construct()
