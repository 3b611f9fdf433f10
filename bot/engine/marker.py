"""The hidden lines of the bot's comments: what it has done on the issue, what it asked, and what it quotes."""

import json
import re
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from ..domain.effect import Done
from ..domain.record import CommentRecord
from ..domain.wait import Ask

_MARKER = re.compile(r"^<!-- tracetriage (\{[^\n<>]*\}) -->\s*?$", re.MULTILINE)
_ASK_MARKER = re.compile(r"^<!-- tracetriage-ask (\{[^\n<>]*\}) -->\s*?$", re.MULTILINE)
_RECORD_MARKER = re.compile(r"^<!-- tracetriage-record (\{[^\n<>]*\}) -->\s*?$", re.MULTILINE)
_NOTE_MARKER = re.compile(r"^<!-- tracetriage-([^\n<>{]+) -->\s*?$", re.MULTILINE)
_ANY_MARKER = re.compile(r"^<!-- tracetriage.*$", re.MULTILINE)
_DONE, _ASK, _RECORD = TypeAdapter(Done), TypeAdapter(Ask), TypeAdapter(CommentRecord)

T = TypeVar("T")


def write_marker(done: Done) -> str:
    return f"<!-- tracetriage {_hidden(_DONE.dump_python(done, mode='json', exclude_defaults=True))} -->"


def ask_marker(ask: Ask) -> str:
    """For a note that asks the reporter for something."""
    return f"<!-- tracetriage-ask {_hidden(_ASK.dump_python(ask, mode='json', exclude_defaults=True))} -->"


def with_record(text: str, record: CommentRecord | None) -> str:
    """The record goes above the text's last line, which is its marker."""
    if record is None:
        return text
    above, _, marker = text.rpartition("\n")
    return (
        f"{above}\n<!-- tracetriage-record {_hidden(_RECORD.dump_python(record, exclude_defaults=True))} -->\n{marker}"
    )


def without_markers(comment_body: str) -> str:
    return _ANY_MARKER.sub("", comment_body).strip()


def _hidden(record: object) -> str:
    return json.dumps(record, separators=(",", ":")).replace("<", r"\u003c").replace(">", r"\u003e")


def is_marked(comment_body: str) -> bool:
    """Whether it looks like the triage comment or one of the bot's notes."""
    return "<!-- tracetriage" in comment_body


def note_marker(key: str) -> str:
    return f"<!-- tracetriage-{key} -->"


def read_marker(comment_body: str) -> Done | None:
    """Anyone can type a marker: trust the result only for a comment that the bot posted."""
    return _last(_MARKER.findall(comment_body), _DONE)


def read_ask(comment_body: str) -> Ask | None:
    return _last(_ASK_MARKER.findall(comment_body), _ASK)


def read_record(comment_body: str) -> CommentRecord | None:
    return _last(_RECORD_MARKER.findall(comment_body), _RECORD)


def read_note_key(comment_body: str) -> str | None:
    return next(reversed(_NOTE_MARKER.findall(comment_body)), None)


def _last(records: list[str], adapter: TypeAdapter[T]) -> T | None:
    try:
        return adapter.validate_json(records[-1]) if records else None
    except ValidationError:
        return None
