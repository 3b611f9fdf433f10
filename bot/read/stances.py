"""Whether a reporter says that a suggested issue is the same as theirs, or that it differs.

People write freely, so only plain statements are read. Staff are shown the reply either way.
"""

import re
from typing import Literal

from ..domain.issue import Thread
from ..text.deferred import deferred
from ..text.sentences import sentences

Stance = Literal["same", "differs"]

OPENING = 3  # sentences

_ISSUE = r"(?:issue|bug|problem|thing|one|request|question|case|crash|ticket)"
_OTHER = rf"(?:#\d+|https?://\S+|(?:that|this|the other|the linked|my)(?: {_ISSUE})?|mine)"
_IS = (
    rf"(?:(?:I(?: think| believe| agree|'d say)(?: that)? )?(?:it|they|these|those|{_OTHER})"
    r"(?:'s|'re| is| are| was| (?:does )?(?:seems?|looks?|sounds?|appears?)(?: to be| like)?)"
    r"|seems(?: like)?|(?:looks|sounds) like)"
)
_DUPLICATE = rf"(?:an? |the )?dup(?:e|licate)?(?: {_ISSUE})?(?: of {_OTHER})?"
# A clause must end here: "it is the same after upgrading" and "it is different on Windows" compare something else.
_END = r"(?= ?[^\w\s'`]|$| (?:because|since|as well|indeed|then|though|but|and|so|in that)\b)"
_ALIKE = rf"(?:(?:the )?(?:exact |very )?same(?: {_ISSUE})?(?: as {_OTHER})?|{_DUPLICATE}|covered(?: by {_OTHER})?)"
_START = r"(?:^|[,;:—-] |\b(?:but|so|yes|no) |@[\w-]+ )"

_SAME = deferred(
    rf"{_START}(?:(?:{_IS} )?(?:indeed |exactly |definitely |basically |pretty much )?{_ALIKE}"
    rf"|(?:closing|closed|I'll close)(?: this| it)?(?: {_ISSUE})? (?:as {_DUPLICATE}|in favou?r of {_OTHER})"
    rf"|(?:sorry|apologies) (?:for|about) {_DUPLICATE}){_END}",
    re.IGNORECASE,
)
_DIFFERS = deferred(
    rf"{_START}(?:(?:(?:{_IS} )?not|{_IS}n't|I do(?:n't| not) (?:think|believe)(?: that)? {_IS})"
    rf" (?:quite |really |exactly )?(?:{_ALIKE}|related(?: to {_OTHER})?)"
    rf"|(?:{_IS} )?(?:an? )?(?:actually |a bit |a little |slightly |quite |completely )?"
    rf"(?:different|distinct|separate|unrelated)(?: {_ISSUE})?(?: (?:from|to|than) {_OTHER})?"
    rf"|(?:it|{_OTHER}) differs(?: from {_OTHER})?){_END}",
    re.IGNORECASE,
)
_YES = deferred(
    r"\b(?:yes|yep|yup|yeah|indeed|agreed|exactly|you(?:'re| are) right|that's (?:it|the one)"
    rf"|(?:I )?(?:missed|did(?:n't| not) (?:see|find|spot)) (?:that|it)(?: {_ISSUE})?)\b",
    re.IGNORECASE,
)
_NO = deferred(r"\b(?:no|nope|not quite|not really)\b", re.IGNORECASE)
_COURTESY = deferred(
    r"@[\w-]+|:[\w+]+:"
    r"|\b(?:hi|hello|thanks?(?: you)?(?: a lot| so much)?|thx|sorry|apologies|oops|ah|oh|ok|okay|closing)\b",
    re.IGNORECASE,
)
_DOUBT = deferred(r"\?|\b(?:if|whether|maybe|perhaps|might|may|not sure|unsure)\b", re.IGNORECASE)
_RESERVATION = deferred(r"\b(?:but|however|(?:al)?though|except|still|differ\w*|re-?open)\b", re.IGNORECASE)


def stance_of(reply: str, is_only_question: bool) -> Stance | None:
    """A bare yes or no counts only if the suggestion `is_only_question` that it could answer."""
    said = sentences(reply)
    opening = [each for each in said[:OPENING] if not _DOUBT.search(each)]
    is_same, differs = (any(map(pattern.search, opening)) for pattern in (_SAME, _DIFFERS))
    if is_only_question and not (is_same or differs) and not any(map(_DOUBT.search, said)):
        text = " ".join(said)
        is_same, differs = (bool(word.search(text)) and _is_empty(word.sub("", text)) for word in (_YES, _NO))
    if is_same == differs:
        return None
    if differs:
        return "differs"
    return None if any(map(_RESERVATION.search, said)) else "same"


def stances_alone(thread: Thread) -> set[int]:
    """The ids of replies that only say whether an issue that the bot named is the same, and so answer nothing else."""
    return {reply.id for reply in thread.comments if thread.named_by_bot and _is_stance_alone(reply.body)}


def _is_stance_alone(reply: str) -> bool:
    rest = (_YES.sub("", _NO.sub("", _SAME.sub("", _DIFFERS.sub("", each)))) for each in sentences(reply))
    return stance_of(reply, is_only_question=False) is not None and all(map(_is_empty, rest))


def _is_empty(text: str) -> bool:
    return not re.search(r"\w", _COURTESY.sub("", text))
