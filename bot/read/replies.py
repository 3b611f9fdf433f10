"""What staff's replies say: the answer to an issue, the version that fixed it, and a workaround."""

import re
from collections.abc import Collection
from datetime import datetime
from itertools import accumulate, dropwhile, pairwise, takewhile
from typing import NamedTuple

from ..domain.issue import Comment, Thread
from ..domain.release import Statement, Workaround
from ..domain.version import DOTTED
from ..text.deferred import deferred
from ..text.sentences import LONG_CODE, sentences

MAX_REPLIES = 20  # a longer thread has no one answer
MAX_READ = 2000
MAX_QUOTE = 320
MIN_QUOTE = 20
ANSWER_WITHIN = 3  # sentences

# A remedy, an explanation or an outcome.
_ANSWERS = deferred(
    r"""(?: ^ | [,;:—-]\ | \b(?:think|believe|but|so|then)\ )
        (?: you(?:'ll|'d|\ will|\ would|\ may|\ might)?\ (?:can|could|should|need\ to|have\ to|want\ to|must)
            \ (?!see|find|follow|track|close|read|open|also|help|check|test|look|reach|confirm|do\ something|get\ a)\w
          | (?:use|set|pass|run|add)\ ` )
      | \b(?: (?:you're|be)\ looking\ for | (?:we|I)(?:'d|\ would)?\ (?:recommend|suggest)\ (?!open|follow|that|clos)\w+
      | as\ a\ workaround | workaround\ is | (?:upgrade|update)\ to\ v?\d
      | (?:fixed|resolved|implemented|added|supported|available|released)\ (?:in|since|as\ of)
        \ (?:version\ |\w+\ )?`?v?\d+\.\d
      | (?:is|'s|are)\ (?:the\ )?(?:expected|intended|intentional|by\ design|correct\ behaviou?r)
      | (?:is\ not|isn't|not)\ an?\ (?:\w+\ )?bug | is\ caused\ by
      | (?:don't|do\ not|doesn't|does\ not|won't|no\ longer)\ (?:plan\ to\ )?support | is\ not\ supported )""",
    re.VERBOSE | re.IGNORECASE,
)
# It asks for something, or speaks of work to come.
_UNSETTLED = deferred(
    r"\?(?:\s|$)|\b(?:reproduc|repro\b|share|let (?:me|us) know|not sure|(?:open|file|create) an? |logs\b|verbose"
    r"|pull request|PR\b|contribut|we (?:should|could|need)|I'll|we'll|I guess|somehow|maybe|perhaps)",
    re.IGNORECASE,
)
_DID_NOT_HELP = deferred(
    r"\bstill\b|\b(?:did|does|do)(?:n['’]?t| not) (?:work|help|fix|solve)|\bsame (?:error|issue|problem)|\bbut\b",
    re.IGNORECASE,
)
_OUTCOME = deferred(r"\b(?:fixed|resolved|implemented|added|supported|available|released) (?:in|since|as of) ", re.I)
_PLEASANTRY = deferred(r"(?:hi|hey|hello|thanks?|sorry|no prob\w*|glad|ah|oh|hm+|ok|okay)\b.{0,50}$", re.IGNORECASE)
ADDRESS = deferred(r"^(?:(?:hi|hey|hello) )?(?:@[\w-]+[\s,:.—-]*)+", re.IGNORECASE)

_TAKES_BACK = deferred(
    r"\b(?:ignore|disregard|scratch|strike) (?:that|this|my|what|the (?:above|previous|last))|\bnever ?mind|\bwrong"
    r"|\bmistake|\bmisread|\bmisspoke|\bincorrect|\bcorrection|\bmy bad|\btake (?:that|it) back|\bspoke too soon",
    re.IGNORECASE,
)
_RESERVATION = deferred(r"n't\b|\b(?:no|not|never|but|however|actually|instead|avoid|stop|careful|warning)\b", re.I)
_INVITATION = deferred(r"(?:but )?(?:please )?(?:feel free to|let (?:me|us) know|re-?open\b).*", re.IGNORECASE)
# Thanks, closing, news of the fix, a link or a command.
_WRAPS_UP = deferred(
    r"/\w|\W*$|https?://\S+$|(?:thanks?|thank you|glad|great|you're welcome|happy to|cheers|see (?:#|http))"
    r"|.*\b(?:clos(?:e|ed|ing)|(?:fix(?:ed)?|resolved|released|merged|shipped|tracked)"
    r"(?: is| this| it)? (?:in|by|via|with|as of|since|on|now))\b",
    re.IGNORECASE,
)

LAST_REPLIES = 5  # before the closing; a thread that went on for longer was not settled by that reply
MAX_WORKAROUND = 320

_VERSION = rf"v?(?P<version>{DOTTED})"
_WHICH = (
    r"(?:(?:the|our|latest|newest|new|recent|current|upcoming|next|just|released|release|version|stable)[ ,:(-]+){0,5}"
)
_CLAIMS = [
    deferred(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b(?:fixed|resolved|solved|addressed|corrected)"
        rf"(?: now| already| this| it| that| and no (?:more|longer) \w+)?,?"
        rf"(?: (?:by|in|via|with) (?:#\d+|https://\S+|[\da-f]{{7,40}}),?"
        rf"(?: and| which is| which was)?(?: released| shipped)?)?"
        rf" (?:in|by|as of|as part of|since|with|starting (?:in|with|from)) {_WHICH}{_VERSION}",
        rf"\bfix(?:es)?(?: for (?:this|it|that)(?: issue| bug)?)? (?:(?:is|are|was|were|has|been|now|already) )*"
        rf"(?:(?:released|shipped|included|available|landed|deployed|present|out|live|went out)(?: now)?"
        rf" (?:in|with|as of|as part of)|in)"
        rf" {_WHICH}{_VERSION}",
        rf"^(?:this|it) (?:(?:is|was|has|been|now|just|already) )*(?:released|shipped|out|went out)"
        rf" (?:in|with|as part of) {_WHICH}{_VERSION}",
        rf"^{_WHICH}{_VERSION}(?: release)?,? (?:is (?:now )?(?:out|available|released)(?: now)?,? (?:and )?)?"
        rf"(?:(?:fixes|fixed|resolves) (?:this|it|the issue)|(?:with|has|includes|contains) (?:a|the|this) fix)",
    )
]
_MORE = deferred(rf",? ?(?:,|and|&|/) ?(?:backported to |in )?v?({DOTTED})", re.IGNORECASE)
# Any other word after the number says whose version it is: "5.13 Linux kernel", "24.1 of pip".
_GOES_ON = deferred(
    r" *(?:$|[^\w\s]|(?:release|version|and|or|by|via|with|which|so|as|now|already|onwards?|in|at|when|where|please"
    r"|thanks|see|closing|today|yesterday|i|we|you|it|this|https?)\b)",
    re.IGNORECASE,
)
_DOUBT = deferred(
    r"\?|n't\b|'ll\b|\b(?:should|may|might|could|would|will|to be|not|never|if|whether|unless|until|once|but|hope\w*"
    r"|believe|think|thought|guess|assum\w+|suspect|expect\w*|seem\w*|appear\w*|looks?|sounds?|probably|likely|maybe"
    r"|perhaps|possibly|presumably|supposed\w*|apparently|reportedly|afai\w+|iirc|parti\w+|mostly|some|similar|related"
    r"|another|other|different|separate|upstream|internal\w*|an? (?:bug|issue|problem) (?:in|with))\b",
    re.IGNORECASE,
)
_ASIDE = deferred(r"[,;(—-]+ ?(?:so |and |but )?(?:please|feel free|let (?:me|us) know|re-?open)\b.*", re.IGNORECASE)
_DENIAL = deferred(
    r"\bstill (?:\w+ )?(?:happen|occur|see|get|fail|crash|broken|present"
    r"|there|reproduc|exist|persist|the same|an issue)"
    r"|(?:\bnot|n't) (?:\w+ )?(?:fix|resolve|solve)|\bre-?open(?:ing|ed)\b|\breverted\b",
    re.IGNORECASE,
)
_CONDITION = deferred(r"\b(?:if|in case|should)\b", re.IGNORECASE)
_WORKAROUND = deferred(
    r"\bworkaround(?: for now| for this)?(?: is to| would be to|:) \S"
    r"|\byou can work around (?:this|it)\b.{0,12}\b(?:by|with) "
    r"|\b(?:as a (?:\w+ )?workaround|to work around (?:this|it)|in the meantime|until then|for now),?"
    r" (?:you (?:can|could)|use|set|pass|run|add|try)\b",
    re.IGNORECASE,
)


class Answer(NamedTuple):
    comment: int  # its id, or 0 where a history has none
    text: str  # Markdown, not yet safe to print


def answer_of(thread: Thread) -> Answer | None:
    """Staff's first answer to the issue's author that still stands.

    Once the author has written again, a remedy may be for a follow-up, so only an outcome counts.
    """
    replies = [reply for reply in thread.comments if not reply.author_is_bot]
    author = thread.issue.author
    if len(replies) > MAX_REPLIES or thread.is_staff(author):  # staff among themselves explain little
        return None
    for place, (before, reply) in enumerate(pairwise([Comment(0, "", author), *replies])):
        is_to_author = before.author == author or thread.is_staff(before.author)
        if thread.is_staff(reply.author) and is_to_author and (text := _quote(reply.body)):
            is_late = any(each.author == author for each in dropwhile(lambda it: it.author == author, replies[:place]))
            if _stands(reply, thread) and (not is_late or _OUTCOME.search(text)):
                return Answer(reply.id, text)
    return None


def _stands(advice: Comment, thread: Thread) -> bool:
    """Whether the author did not contradict it, and staff have only wrapped up since.

    There are too many ways to take advice back to list them, so anything else that staff say counts as one.
    """
    later = [each for each in thread.comments[thread.comments.index(advice) + 1 :] if not each.author_is_bot]
    reaction = next((each.body for each in later if each.author == thread.issue.author), "")
    said = (sentence for each in later if thread.is_staff(each.author) for sentence in sentences(each.body))
    return not _DID_NOT_HELP.search(reaction[:MAX_READ]) and all(map(_wraps_up, said))


def _wraps_up(sentence: str) -> bool:
    words = _INVITATION.sub("", ADDRESS.sub("", sentence))
    return bool(_WRAPS_UP.match(words)) and not (_TAKES_BACK.search(words) or _RESERVATION.search(words))


def _quote(body: str) -> str | None:
    """The reply's first sentences, if they answer and ask nothing."""
    said = filter(None, (ADDRESS.sub("", each) for each in sentences(body[:MAX_READ])))
    telling = [each for each in said if _ANSWERS.search(each) or not _PLEASANTRY.match(each)]
    lengths = accumulate(len(each) + 1 for each in telling)
    kept = [each for each, length in zip(telling, lengths, strict=True) if length <= MAX_QUOTE]
    kept = list(takewhile(lambda each: LONG_CODE not in each, kept))
    quote = " ".join(kept)
    answers = any(map(_ANSWERS.search, kept[:ANSWER_WITHIN]))
    return quote if answers and len(quote) >= MIN_QUOTE and not _UNSETTLED.search(quote) else None


def stated_fix(thread: Thread, names: Collection[str], reopened_at: datetime | None = None) -> Statement | None:
    """Staff's last plain word that the closed issue is fixed. `names` are the product's, in lower case."""
    issue, replies = thread.issue, [reply for reply in thread.comments if not reply.author_is_bot]
    if issue.state != "closed":
        return None
    before_closing = sum(not _is_after(reply, issue.closed_at) for reply in replies)
    for reply in reversed(replies[max(before_closing - LAST_REPLIES, 0) :]):
        if reopened_at and not _is_after(reply, reopened_at):
            return None
        is_staff = thread.is_staff(reply.author)
        said = sentences(reply.body) if is_staff or reply.author == issue.author else []
        if is_staff and (versions := next(filter(None, (_versions(each, names) for each in said)), None)):
            return Statement(versions, reply.id)
        if any((_DENIAL.search(each) or _TAKES_BACK.search(each)) and not _CONDITION.search(each) for each in said):
            return None
    return None


def workaround_in(thread: Thread) -> Workaround | None:
    """The last one that staff gave, where one sentence holds all of it and it still stands."""
    for reply in reversed(thread.comments):
        if thread.is_staff(reply.author) and not reply.author_is_bot:
            for sentence in sentences(reply.body):
                is_whole = LONG_CODE not in sentence and not sentence.endswith((":", "?"))
                if is_whole and len(sentence) <= MAX_WORKAROUND and _WORKAROUND.search(sentence):
                    return Workaround(ADDRESS.sub("", sentence), reply.id) if _stands(reply, thread) else None
    return None


def _is_after(reply: Comment, moment: datetime | None) -> bool:
    return bool(moment and reply.created_at and reply.created_at > moment)


def _versions(sentence: str, names: Collection[str]) -> tuple[str, ...]:
    sentence = _ASIDE.sub("", re.sub(r"https://\S+/releases/tag/|[`*]|\b_|_\b", "", sentence))
    for name in names:  # a number after any other name is another program's, and matches no claim
        sentence = re.sub(rf"(?i)\b{re.escape(name)}(?: core| cli)?(?: version| release)?[ =@-]*(?=v?\d)", "", sentence)
    if _DOUBT.search(sentence):
        return ()
    for claim in filter(None, (pattern.search(sentence) for pattern in _CLAIMS)):
        versions, end = [claim["version"]], claim.end("version")
        while more := _MORE.match(sentence, end):
            versions, end = [*versions, more[1]], more.end()
        is_own = claim.re.pattern == _CLAIMS[-1].pattern or _GOES_ON.match(sentence, end)
        if is_own and not any(version.lower().endswith(".x") for version in versions):
            return tuple(versions)
    return ()
