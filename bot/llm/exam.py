"""The exam that a model must pass before its answers count. Its questions are in models/llm/exam.yml."""

from collections.abc import Iterator
from functools import cache
from typing import Literal

import yaml
from pydantic import BaseModel, TypeAdapter

from ..domain.resources import MODELS
from .client import BadAnswer, Client
from .passages import keep, opinion_of
from .prompt import question
from .texts import Reply, Text

EXAM = (MODELS / "llm" / "exam.yml").read_text(encoding="utf-8")
MAX_MISSED = 1  # matches; no wrong one is allowed, as a wrong comment costs more than silence


class Paper(BaseModel):
    title: str
    text: str
    kind: str = "issue"
    status: str = "open"
    replies: list[str] = []
    expect: Literal["match", "no match"] = "no match"

    def to_text(self, place: int) -> Text:
        replies = tuple(Reply(0, (reply,)) for reply in self.replies)
        return Text(str(place), self.kind, self.title, self.text, status=self.status, replies=replies, private=False)


class Question(BaseModel):
    about: str
    report: Paper
    candidates: list[Paper]

    @property
    def texts(self) -> tuple[Text, list[Text]]:
        return self.report.to_text(0), [each.to_text(place) for place, each in enumerate(self.candidates, 1)]


@cache
def questions() -> list[Question]:
    return TypeAdapter(list[Question]).validate_python(yaml.safe_load(EXAM))


async def take_exam(client: Client) -> str | None:
    """Return why it failed, if it did. It ends as soon as that is certain. A server's fault raises NoAnswer."""
    missed = 0
    for each in questions():
        report, candidates = each.texts
        try:
            kept = keep(await client.ask(question(report, candidates)), candidates)
        except BadAnswer:
            return f"it gave no usable answer to the question about {each.about}"
        opinions = (opinion_of(kept[candidate.name], report, candidate) for candidate in candidates)
        matches = [bool(it and it.is_match and it.is_sure("medium")) for it in opinions]
        mistakes = list(_mistakes(each, matches))
        if "no match" in mistakes:
            return f"it chose a wrong issue in the question about {each.about}"
        missed += len(mistakes)
        if missed > MAX_MISSED:
            return f"it missed {missed} plain matches, or quoted passages that are not there"
    return None


def _mistakes(asked: Question, matches: list[bool]) -> Iterator[str]:
    """What was expected, wherever it said otherwise."""
    pairs = zip(asked.candidates, matches, strict=True)
    return (paper.expect for paper, is_match in pairs if is_match != (paper.expect == "match"))
