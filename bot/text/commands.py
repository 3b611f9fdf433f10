"""The commands in a comment: at the start of a line, outside code, quotes and HTML comments."""

import re
from dataclasses import dataclass
from typing import Literal

from .markdown import lines_of, own_words

Name = Literal["run", "duplicate", "not-duplicate", "known", "needs-info", "reply", "mute", "unmute", "help", "unknown"]

_NUMBER = r"(?: of)? (?:#|gh-)?(?P<number>[1-9][0-9]{0,8})"
_ELSEWHERE = (
    r"(?: of)? (?:https?://(?P<host>[\w.:-]+)/)?(?P<repository>\w[\w-]*/(?!\.+[/#])[\w.-]+)(?(host)/issues/|#)"
    r"(?P<number>[1-9][0-9]{0,8})(?(host)/?(?:#[\w-]+)?)"
)
_REMARK = r"(?:[,.:;!]? .*)?"
_FORMS: list[tuple[Name, str]] = [
    ("run", r"|run|again|please"),
    ("duplicate", rf"duplicate(?a:{_ELSEWHERE})(?!.*#[0-9]){_REMARK}"),
    ("duplicate", rf"duplicate(?:{_NUMBER}(?!.*#[0-9]){_REMARK}| \S+| of \S+)?"),
    ("not-duplicate", rf"not[-_ ](?:a )?duplicate(?a:{_ELSEWHERE})(?!.*#[0-9]){_REMARK}"),
    ("not-duplicate", rf"not[-_ ](?:a )?duplicate(?:{_NUMBER}(?!.*#[0-9]){_REMARK})?"),
    ("known", rf"known (?P<problem>[\w-]{{1,80}}){_REMARK}"),
    ("reply", rf"reply(?: (?P<text>[\w-]{{1,80}}){_REMARK})?"),
    ("mute", rf"mute{_REMARK}"),
    ("unmute", rf"unmute{_REMARK}"),
    ("help", rf"help{_REMARK}"),
]
_NEEDS_INFO = re.compile(r"`?needs?[-_ ]info`?(?:[,.:;!]? (.*)|[.!]?)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Command:
    name: Name
    number: int | None = None  # None on "duplicate" means that no usable number was given
    problem: str | None = None
    text: str | None = None  # a saved reply's name, or what to ask for, as it was typed
    repository: str | None = None  # where `number` is, if the command says
    host: str | None = None  # and on which server


def parse_commands(body: str, word: str) -> list[Command]:
    """Each different command in `body`, in order."""
    return list(dict.fromkeys(commands_by_line(body, word).values()))


def commands_by_line(body: str, word: str) -> dict[int, Command]:
    if word.lower() not in body.lower():
        return {}
    start = re.compile(rf" {{0,3}}{re.escape(word)}(\s.*|[.!]?)", re.IGNORECASE)
    # The word must stand in prose, but what follows it may be set as code.
    lines = enumerate(zip(own_words(body), lines_of(body), strict=True))
    return {index: _command(line.lstrip()[len(word) :]) for index, (words, line) in lines if start.fullmatch(words)}


def _command(arguments: str) -> Command:
    typed = " ".join(arguments.partition("<!--")[0].split())[:500]
    if asking := _NEEDS_INFO.fullmatch(typed):
        return Command("needs-info", text=asking[1])
    for name, form in _FORMS:
        if match := re.fullmatch(form, typed.replace("`", "").lower().strip().rstrip(".!")):
            parts = match.groupdict()
            number = parts.pop("number", None)
            return Command(name, int(number) if number else None, **parts)
    return Command("unknown")
