"""A statement about the environment: how far its source is trusted, and what the words around it say."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import Literal, NamedTuple

from ...text.deferred import deferred

Outcome = Literal["works", "fails"]

_REACH = 110
_SENTENCE_END = deferred(
    r"[.!?;](?:\s|$)|\n|\b(?:but|while|whereas|however|though|although|yet|now|until (?:i|we))\b", re.A
)
_CLAUSE_END = deferred(r"[.!?;,](?:\s|$)|\n|[()]|\b(?:but|while|whereas|however|though|yet|and)\b", re.A)
_NOT = r"(?:not|n['’]?t|never|no longer|stop(?:s|ped)?|cannot)"
_CUE = deferred(
    r"(?:\b(?=[a-z])|(?=n['’]?t|not|[^ -~])|^)(?:"  # where a cue can start, which is quick to test
    rf"(?P<works>\b(?:{_NOT}|\w+n['’]?t|no|without) (?:\w+ ){{0,2}}?"
    r"(?:happen|occur|reproduc|crash|fail|appear|affected|present|problem|issue|bug|error|segfault|hang|exhibit)\w*+"
    r"(?! (?:message|output|log|is|was|at all)))"
    rf"|(?P<fails>{_NOT} (?:\w+ )?(?:work|run|compil|build|pass|ok\b|fine)\w*"
    r"|\b(?:fail\w*|bisect\w* (?:it |this )?(?:down )?to|same (?:issue|problem|result|behaviou?r)|persists?|affected|"
    r"(?:before|until) (?:\w+ )?(?:upgrad|updat)\w+|"
    r"first (?:appear|seen)\w*|ha(?:s|ve) th(?:e|is) (?:bug|problem|issue)|"
    r"br(?:eaks?|oke|oken)\b|crash\w*|errors?\b|throws?|raises?|hangs?\b|segfaults?|i get|bad\b"
    r"|regress\w+|happens?|occurs?|reproduc\w+|panics?|slower|wrong|incorrect|freezes|buggy|started|introduced)|❌)"
    r"|(?P<opposite>^\s*not\b)"
    r"|(?P<fine>\b(?:(?<!\bi )(?<!\bwe )(?:works|worked)|(?:used to|did|does|still|can|both|all) work"
    r"|(?<=\bit )ran(?= (?:on|under|with)\b)"
    r"|(?:was|were|is|last) working|(?<!installed )(?<!installs )(?:fine|ok|okay)"
    r"|work(?:ing)? (?:well|properly|correctly|perfectly|normally|great|without)|unaffected|working version"
    r"|(?:is|was|are|were) (?:clean|successful|fast)|(?:builds|compiles|runs|ran|built) (?:successfully|without)"
    r"|good|passe[sd]|succeed(?:s|ed)|as expected|(?:is|are|was|were|look(?:s|ed)?) (?:right(?! \w)|correct)"
    r"|(?:runs?|ran|working) (?:well|correctly|perfectly|normally)"
    r")\b|正常|没问题|没有问题|[✅✔])"
    r"|(?P<retreat>\b(?:downgrad\w+|revert\w+|roll\w* back|(?:going|went|switch\w+) back"
    r"|(?:resolved|solved|fixed) (?:\w+ ){0,3}by|pinn(?:ing|ed))\b))",
    re.A,
)
_SOON_AFTER = deferred(r" ?[:=>-]{0,2} ?(?:\w+ ){0,4}?", re.A)
# "On the laptop, with 1.9, it works": what opens the sentence is the setting for all of it.
_SETTING = deferred(r"[\s*-]*(?:(?:and|so),? )?(?:on|in|with|under|using|when (?:using|running|i use))\b", re.A)
_PLAIN_WORDS = deferred(r"[\w ,.'’()/+-]{0,60}")
_ABOUT_IT = deferred(r"\)? ?,? (?:(?:and )?(?:there|where|which)|and it) (?:\w+ ){0,2}?", re.A)
_NO_HELP = deferred(
    r"\b(?:still|same|also|persist|no (?:luck|change|diff|effect|avail))|(?:n['’]?t|not) (?:help|fix|solv|work)"
)
_HELPED = deferred(r"work|fix|solv|help|fine|gone|away")
_LIST_SO_FAR = deferred(r".{0,40}\d[\w)]{0,5}(?:,| and|, and| \() ?(?:(?:on|in|with) )?")  # "works on 1.8, 1.9 and "
_OWN = r"\b(?:i|we|my|our|have|has|found|got|cannot|running|on|when|under)\b"  # the sentence turns to the reporter
_WANTED_BEFORE = deferred(
    # These govern a whole list of versions.
    r"\b(?:requires?|required|requirements?|support(?:s|ed|ing)?|minimum|at least|recommend\w*|compatible|compatibility"
    r"|please (?:add|use|install|upgrade|update|provide|publish|make|consider)|(?:wheels?|binaries|builds) for"
    r"|compiled (?:against|using|with|for)|built (?:against|for)"
    r"|(?:docs?|readme|documentation|guide) (?:say|list|mention)s?)\b"
    rf"(?!.*{_OWN}).{{0,45}}$"
    r"|^(?:upgrade|update|bump|add|remove|drop|migrate|port|move|switch) (?!.*\b(?:fail|crash|break|throw)).{0,45}$"
    # These govern only what follows at once.
    r"|\b(?:needs?|needed|expect(?:s|ed)?|deprecated|removed|added|dropp?(?:ed|ing)?|until|prior to|than|instead of"
    r"|default(?:s to| is)|would|should|will|plans?|download(?:ing)?|collecting|cached|uninstall\w*"
    r"|existing installation|unlike|fixed|without|could not (?:find|load)):? "
    rf"(?:(?!{_OWN}|with |fail|crash)[a-z]+ ){{0,3}}$"
    r"|\b(?:no|not|before) $|(?:n't|\bnot|never) (?:tried|tested|using|use|have) (?:\w+ ){0,2}$",
    re.A,
)
_WANTED_AFTER = deferred(
    r"\+(?!\w| ?[a-z]+ ?\d)| ?\(?(?:or|and) (?:later|newer|higher|above|greater|up|lower|older|earlier|below)\b"
    r"|: python3? -c "  # a template's instructions for each version
    r"| (?:support|wheels?|compatibility)\b| (?:is|are|was|will be) (?:required|needed|recommended|out|released|eol)\b",
    re.A,
)


class Trust(IntEnum):
    WORKING = 1  # prose that says where it works: never the answer
    HINT = 2  # true of the machine, though perhaps not of the failing run
    PATH = 3
    DENIAL = 4  # "CPU only", "not installed"
    PROSE = 5
    FAILING = 6  # prose that says where it fails
    LIST = 7
    TOOL = 8
    FIELD = 9


class Clue(NamedTuple):
    name: str  # a field of Environment, or a package
    value: str | None  # None says that there is none
    trust: Trust


def lead_in(text: str, start: int) -> str:
    """The part of the sentence that comes before a mention."""
    return _SENTENCE_END.split(text[max(0, start - _REACH) : start].rpartition("\n")[2])[-1]


@lru_cache(maxsize=64)  # the environment and the regression ask about the same mentions
def outcome(text: str, start: int, end: int) -> Outcome | None:
    before, rest = lead_in(text, start), _SENTENCE_END.split(text[end : end + _REACH], maxsplit=1)[0]
    cues = list(_CUE.finditer(before))
    # "1.9 works, 2.0 fails": a cue in the mention's own clause outranks one from the clause before.
    near = cues and not _CLAUSE_END.search(before, cues[-1].end())
    if not near and (following := _cue_after(rest, is_setting=not cues and bool(_SETTING.match(before)))):
        cues = [following]
    elif not cues or not (near or _LIST_SO_FAR.fullmatch(before, cues[-1].end())):
        return None
    if cues[-1].lastgroup == "opposite":  # "it fails on 2.0 but not on 1.9"
        earlier = list(_CUE.finditer(text[max(0, start - len(before) - _REACH) : start - len(before)]))
        return "works" if earlier and earlier[-1].lastgroup == "fails" else "fails"
    if cues[-1].lastgroup == "retreat":  # it is tried in hope, and may not help
        after = re.split(r"[.!?]\s|\n", text[end : end + _REACH])[0]
        if _NO_HELP.search(after):
            return "fails"
        return (
            None if "tried" in text[max(0, start - len(before) - 12) : start] and not _HELPED.search(after) else "works"
        )
    return "fails" if cues[-1].lastgroup == "fails" else "works"


def _cue_after(rest: str, is_setting: bool) -> re.Match[str] | None:
    cue = _CUE.search(rest)
    if not cue or cue.lastgroup == "retreat":
        return None
    between = rest[: cue.start()]
    is_in_clause = _SOON_AFTER.fullmatch(between) and not _CLAUSE_END.search(between)
    return (
        cue
        if is_in_clause or (is_setting and _PLAIN_WORDS.fullmatch(between)) or _ABOUT_IT.fullmatch(between)
        else None
    )


def is_wanted(text: str, start: int, end: int) -> bool:
    """Whether the mention is a requirement, wish or denial, and so says nothing of the reporter's machine."""
    return bool(_WANTED_AFTER.match(text, end) or _WANTED_BEFORE.search(lead_in(text, start)))


def prose_trust(text: str, start: int, end: int) -> Trust | None:
    """How far a mention in running text describes where the fault occurs; None if it is no statement of that kind."""
    if is_wanted(text, start, end):
        return None
    result = outcome(text, start, end)
    if result is None:
        return Trust.PROSE
    return Trust.FAILING if result == "fails" else Trust.WORKING
