"""Checks that the passages which the model quotes are really there.

An answer is kept without any text: a passage is only its length and a hash, and is looked up in its source whenever it
is used. So what has been edited out of a thread is gone from the answer too.
"""

import re
from collections.abc import Sequence
from itertools import accumulate

from pydantic import BaseModel

from ..domain.opinion import Opinion, Relation
from ..domain.record import WORD
from ..read.replies import ADDRESS
from .client import BadAnswer
from .prompt import Findings, short_hash
from .texts import Reply, Text

MIN_WORDS, MAX_WORDS = 2, 80
MAX_ANSWER = 360  # characters

Fingerprint = tuple[int, str]  # the number of words, and their hash


class Kept(BaseModel):
    relation: Relation
    confidence: float
    ours: Fingerprint | None = None
    theirs: Fingerprint | None = None
    answer: Fingerprint | None = None


class KeptAnswer(BaseModel):
    model: str = ""
    report: str = ""  # the hash of what the model saw of it
    candidates: dict[str, Kept | None] = {}  # by name; None where the model gave no single verdict
    fault: str | None = None  # why the answer was of no use


def keep(findings: Findings, candidates: Sequence[Text]) -> dict[str, Kept | None]:
    kept: dict[str, Kept | None] = {}
    for place, candidate in enumerate(candidates, 1):
        match [each for each in findings.candidates if each.id == place]:
            case [it]:
                ours, theirs, answer = map(_fingerprint, (it.report_passage, it.candidate_passage, it.answer))
                found = Kept(relation=it.verdict, confidence=it.confidence, ours=ours, theirs=theirs, answer=answer)
                kept[candidate.name] = found
            case _:
                kept[candidate.name] = None
    if not any(kept.values()) or any(not 1 <= each.id <= len(candidates) for each in findings.candidates):
        raise BadAnswer("The language model's answer was not about the candidates that it was shown.")
    return kept


def opinion_of(kept: Kept | None, report: Text, candidate: Text) -> Opinion | None:
    """None for a match that the passages don't bear out."""
    if kept is None:
        return None
    passages = _passage(kept.ours, report), _passage(kept.theirs, candidate)
    answer = next(filter(None, (_sentences(kept.answer, reply) for reply in candidate.replies)), None)
    opinion = Opinion(kept.relation, kept.confidence, passages, answer)
    return opinion if all(passages) or not opinion.is_match else None


def _fingerprint(passage: str) -> Fingerprint | None:
    """By its words alone, as models tidy spaces, quotation marks and Markdown."""
    words = [word.lower() for word in WORD.findall(passage)[:MAX_WORDS]]
    return (len(words), short_hash(*words)) if len(words) >= MIN_WORDS else None


def _span(fingerprint: Fingerprint | None, text: str) -> tuple[int, int] | None:
    if fingerprint is None:
        return None
    length, wanted = fingerprint
    found: list[re.Match[str]] = list(WORD.finditer(text))
    words = [word[0].lower() for word in found]
    starts = (at for at in range(len(words) - length + 1) if short_hash(*words[at : at + length]) == wanted)
    return next(((found[at].start(), found[at + length - 1].end()) for at in starts), None)


def _passage(fingerprint: Fingerprint | None, text: Text) -> str:
    return next((part[slice(*span)] for part in text.parts if (span := _span(fingerprint, part))), "")


def _sentences(fingerprint: Fingerprint | None, reply: Reply) -> tuple[int, str] | None:
    """Whole ones, so that the model can't turn their meaning round by where it cuts."""
    if not (span := _span(fingerprint, reply.text)):
        return None
    ends = accumulate(len(sentence) + 1 for sentence in reply.sentences)
    touched = [it for it, end in zip(reply.sentences, ends, strict=True) if end > span[0] and end - len(it) <= span[1]]
    quote = ADDRESS.sub("", " ".join(touched))  # it was written to somebody else
    return (reply.id, quote) if len(quote) <= MAX_ANSWER else None
