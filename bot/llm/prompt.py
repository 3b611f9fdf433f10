"""What the model is asked, within a fixed number of tokens, and the form of its answer."""

import json
import re
from collections.abc import Sequence
from hashlib import sha256
from itertools import zip_longest
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from ..domain.opinion import Relation
from ..domain.resources import MODELS
from .texts import CUT, Text

OF_FIRST_KIND, OF_OTHER_KINDS, OF_ONE_OTHER = 5, 3, 2  # candidates
# In tokens. With the instructions and the JSON around them, a prompt stays under 3,000.
REPORT_TOKENS, CANDIDATE_TOKENS = 450, 1700
TITLE_TOKENS, ERROR_TOKENS, REPLY_TOKENS = 50, 50, 110
FRAME_TOKENS = 60  # the JSON around a further candidate
MAX_REPLIES = 4

INSTRUCTIONS = (MODELS / "llm" / "instructions.txt").read_text(encoding="utf-8")

# Each server has its own tokenizer, so this errs on the high side: a short word, a digit or a sign is one token.
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,2}|[^ ]| (?=\d)")
_KINDS = {"pull": "pull request", "docs": "section of the docs"}

Passage = Annotated[str, BeforeValidator(lambda value: value or "")]


class Finding(BaseModel):
    id: int
    report_passage: Passage = ""
    candidate_passage: Passage = ""
    verdict: Annotated[Relation, BeforeValidator(lambda value: str(value).strip().lower())]
    confidence: Annotated[float, Field(ge=0, le=1)]
    answer: Passage = ""


class Findings(BaseModel):
    candidates: list[Finding]


def _strict(properties: dict[str, object]) -> dict[str, object]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


# Written out, as servers take only a small part of JSON Schema.
_FINDING = _strict(
    {
        "id": {"type": "integer"},
        "report_passage": {"type": "string"},
        "candidate_passage": {"type": "string"},
        "verdict": {"type": "string", "enum": ["same", "covers", "related", "no"]},
        "confidence": {"type": "number"},
        "answer": {"type": "string"},
    }
)
SCHEMA = _strict({"candidates": {"type": "array", "items": _FINDING, "maxItems": OF_FIRST_KIND + OF_OTHER_KINDS}})


def chosen(candidates: Sequence[Text]) -> list[Text]:
    """Those that a prompt has room for. The kinds after the first take turns."""
    kinds = dict.fromkeys(each.kind for each in candidates)
    first, *others = [[each for each in candidates if each.kind == kind] for kind in kinds] or [[]]
    turns = zip_longest(*(of_kind[:OF_ONE_OTHER] for of_kind in others))
    return first[:OF_FIRST_KIND] + [each for turn in turns for each in turn if each][:OF_OTHER_KINDS]


def question(report: Text, candidates: Sequence[Text]) -> str:
    """As JSON, so that no text can pose as the end of its own part."""
    room = CANDIDATE_TOKENS - FRAME_TOKENS * max(len(candidates) - OF_FIRST_KIND, 0)
    shares = _shares([count_tokens(_json(_shown(each, room))) for each in candidates], room)
    shown = [
        {"id": place, "kind": _KINDS.get(each.kind, each.kind), "status": each.status} | _shown(each, share)
        for place, (each, share) in enumerate(zip(candidates, shares, strict=True), 1)
    ]
    return _json({"report": _shown(report, REPORT_TOKENS), "candidates": shown})


def report_hash(report: Text) -> str:
    """It changes only if the model would see something else."""
    return short_hash(_json(_shown(report, REPORT_TOKENS)))


def short_hash(*texts: str) -> str:
    return sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:16]


def parse_findings(completion: str) -> Findings:
    """Raises ValueError. A server that ignores the schema may put thoughts or a code fence around the JSON."""
    answer = completion.rpartition("</think>")[2]
    return Findings.model_validate_json(answer[answer.find("{") : answer.rfind("}") + 1])


def _shown(text: Text, tokens: int) -> dict[str, object]:
    title = _cut(text.title, TITLE_TOKENS)
    error = "" if text.error in _cut(text.body, tokens // 3) else _cut(text.error, ERROR_TOKENS)
    # The first replies say what it is, and the last how it ended.
    kept = list(dict.fromkeys([*text.replies[: MAX_REPLIES // 2], *text.replies[-MAX_REPLIES // 2 :]]))
    is_answer = text.kind == "discussion"
    replies = [_cut(reply.text, tokens if is_answer else REPLY_TOKENS) for reply in kept]
    left = tokens - count_tokens(title) - count_tokens(error)
    for_body, for_replies = _shares([count_tokens(text.body), sum(map(count_tokens, replies))], left)
    replies = list(map(_cut, replies, _shares(list(map(count_tokens, replies)), for_replies)))
    fields: dict[str, object] = {"title": title, "text": _cut(text.body, for_body), "error": error}
    fields |= {"accepted_answer": "".join(replies)} if is_answer else {"maintainer_replies": replies}
    return {name: value for name, value in fields.items() if value}


def _shares(wanted: Sequence[int], total: int) -> list[int]:
    """Equal shares, where what one has no use for goes to the others."""
    shares = [0] * len(wanted)
    for served, place in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        shares[place] = min(wanted[place], (total - sum(shares)) // (len(wanted) - served))
    return shares


def _cost(token: str) -> int:
    """Other scripts take up to a token for each byte, and JSON escapes some signs."""
    return 1 if token.isalnum() and token.isascii() else len(_json(token).encode()) - 2


def count_tokens(text: str) -> int:
    return sum(map(_cost, _TOKEN.findall(text)))


def _cut(text: str, tokens: int) -> str:
    if count_tokens(text) > tokens:
        tokens -= count_tokens(CUT)
    for token in _TOKEN.finditer(text):
        tokens -= _cost(token[0])
        if tokens < 0:
            return f"{text[: token.start()].rstrip()} {CUT}"
    return text


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
