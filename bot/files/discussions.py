"""Answered discussions in a file, as `backtest --save-history` keeps them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..domain.discussion import Discussion
from ..domain.payloads import DiscussionJson
from .histories import MAX_DOCUMENT, user_json, write_lines
from .records import checked_values


class _Line(DiscussionJson):
    private: bool = True


def read_discussions(path: Path) -> list[Discussion]:
    lines = checked_values(_Line, path, MAX_DOCUMENT, 'a discussion needs an "answer"')
    return [replace(line.to_discussion(), private=line.private) for line in lines]


def write_discussions(discussions: Iterable[Discussion], path: Path) -> None:
    write_lines(map(_line, discussions), path)


def _line(it: Discussion) -> dict[str, object]:
    answer = {"id": it.answer_id, "body": it.answer, "created_at": it.answered_at}
    return {name: getattr(it, name) for name in ("number", "title", "body", "created_at", "updated_at", "private")} | {
        "user": user_json(it.author, is_bot=False),
        "answer": answer | {"author_association": "MEMBER" if it.answer_is_staffs else "NONE"},
    }
