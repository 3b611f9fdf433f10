"""The hidden last line of a comment, which records what the bot has done on the issue."""

import json
import re
from dataclasses import asdict, dataclass

from pydantic import TypeAdapter, ValidationError

_MARKER = re.compile(r"^<!-- tracetriage (\{[^\n<>]*\}) -->\s*?$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Done:
    commented: bool = False  # the bot's comment stands on the issue
    pinged: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()


_DONE = TypeAdapter(Done)


def write_marker(done: Done) -> str:
    record = json.dumps({key: value for key, value in asdict(done).items() if value}, separators=(",", ":"))
    return "<!-- tracetriage {} -->".format(record.replace("<", r"\u003c").replace(">", r"\u003e"))


def read_marker(comment_body: str) -> Done | None:
    """Anyone can type a marker: trust the result only for a comment that the bot posted."""
    records = _MARKER.findall(comment_body)
    try:
        return _DONE.validate_json(records[-1]) if records else None
    except ValidationError:
        return None
