"""Failures as pytest reports them, in its long and short styles, which it mixes by default."""

import re
from collections.abc import Iterator

from ..report import Error, Frame, Trace
from ..stacks import Found, Hit, error_of, hit_of

# A short entry is a place above its source. A long entry is a function's source above a place.
_TOKEN = re.compile(
    r"""
    (?<!\S)
    (?: (?P<file> \S{1,300}\.pyx? | <[\w .-]{1,60}> ) : (?P<line>\d{1,9}) :
        (?: \ in\ (?P<function>[\w<>.]{1,200})
          | \ (?P<type>[A-Z]\w{2,80}) (?=\ *$|\ +[-=_]{3}|(?<=Error)\ )
          | (?=\ *$|\ +_\ _\ ) )
      | def\ (?P<defined>\w{1,200})\(
      | E(?:\ {3,}|(?<=^E)\ |\ (?=assert\ |[\w.]{1,100}(?:Error|Exception)\b))
        (?P<said>\S(?:(?!\ \S+\.py:\d+:\ |\ [=_-]{5}).){0,500})
      | (?P<heading> _{3,}\ \S{1,300}(?:\ \S{1,100}){0,5}\ _{3,} | ``` | During\ handling\ of | The\ above\ exception )
    )
    """,
    re.VERBOSE | re.MULTILINE,
)
_RAISED = re.compile(r"(?P<type>(?:\w+\.)*[A-Z]\w*)(?:: ?(?P<message>.*)|\s*$)")


class _Failure:
    def __init__(self) -> None:
        self.hits: list[Hit] = []
        self.error: Error | None = None
        self.defined: str | None = None
        self.is_complete = False

    def add(self, token: re.Match[str]) -> None:
        if token["defined"]:
            self.defined = self.defined or token["defined"]  # later ones are nested in the first
        elif token["said"]:
            self.error = self.error or _error(token["said"])
        elif token["function"] or self.defined or self.hits or self.error:
            frame = Frame(token["function"] or self.defined, token["file"], int(token["line"]))
            self.hits.append(hit_of(token, frame))
            self.defined = None
            self.is_complete = bool(token["type"] and self.error)

    def found(self, text: str) -> Iterator[Found]:
        # Without an error, only the layout tells frames from notes such as "a.py:3: in this loop".
        laid_out = sum(
            bool(hit.frame.function) and text[hit.end : hit.end + 2].strip(" ")[:1] == "\n" for hit in self.hits
        )
        if (self.hits and self.error) or laid_out > 1:
            yield Found(Trace("python", self.error, tuple(hit.frame for hit in reversed(self.hits))), self.hits)


def parse(text: str) -> Iterator[Found]:
    failure = _Failure()
    for token in _TOKEN.finditer(text):
        if token["heading"] or failure.is_complete or (failure.error and token["function"]):
            yield from failure.found(text)
            failure = _Failure()
        if not token["heading"]:
            failure.add(token)
    yield from failure.found(text)


def _error(said: str) -> Error:
    if raised := _RAISED.match(said):
        return error_of(raised["type"], raised["message"])
    return error_of("AssertionError" if said.startswith("assert ") else None, said)
