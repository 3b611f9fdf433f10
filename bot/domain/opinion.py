"""What a language model made of the documents that a report may be pointed to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from .config import Caution
from .document import Document

Relation = Literal["same", "covers", "related", "no"]

SURE_AT: dict[Caution, float] = {"high": 0.9, "medium": 0.75, "low": 0.6}  # the confidence that a match needs
PRIVATE = "The language model was not asked, as the text may be private. LLM_PRIVATE=true allows that."


@dataclass(frozen=True, slots=True)
class Opinion:
    """Of one candidate. Each text is cut from its source by code, and none is the model's own."""

    relation: Relation
    confidence: float
    passages: tuple[str, str] = ("", "")  # the report's and the candidate's; only "no" may go without
    answer: tuple[int, str] | None = None  # the id of a staff reply, and its sentences that answer the report

    @property
    def is_match(self) -> bool:
        return self.relation in ("same", "covers")

    def is_sure(self, caution: Caution) -> bool:
        return self.confidence >= SURE_AT[caution]


@dataclass(frozen=True, slots=True)
class Opinions:
    by_name: Mapping[str, Opinion] = field(default_factory=dict)  # of the candidates that it has judged
    note: str | None = None  # a sentence on why the model has not read the report as it is now
    retry_in: float | None = None  # seconds, if asking again may help
    for_record: str = ""  # the answer as hashes, where only the comment can keep it

    def of(self, candidate: Document) -> Opinion | None:
        return self.by_name.get(candidate.name)
