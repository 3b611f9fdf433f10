"""What the words around a mention say: that it works there, fails there, or is merely wanted."""

import re
from typing import Literal

from .clue import Trust

Outcome = Literal["works", "fails"]

_REACH = 110
_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\n|\b(?:but|while|whereas|however|though|although|yet|now)\b", re.A)
_CLAUSE_END = re.compile(r"[.!?;,](?:\s|$)|\n|[()]|\b(?:but|while|whereas|however|though|yet|and)\b", re.A)
_NOT = r"(?:not|n['’]?t|never|no longer|stop(?:s|ped)?|cannot)"
_CUE = re.compile(
    rf"(?P<works>\b(?:{_NOT}|\w+n['’]?t|no|without) (?:\w+ ){{0,2}}?"
    r"(?:happen|occur|reproduc|crash|fail|appear|affected|present|problem|issue|error|segfault|hang)\w*+"
    r"(?! (?:message|output|log|is|was|at all)))"
    rf"|(?P<fails>{_NOT} (?:\w+ )?(?:work|run|compil|build|pass|ok\b|fine)\w*"
    r"|\b(?:fail\w*|br(?:eaks?|oke|oken)\b|crash\w*|errors?\b|throws?|raises?|hangs?\b|segfaults?|bad\b|regress\w+"
    r"|happens?|occurs?|reproduc\w+|panics?|slower|freezes|buggy|started|introduced))"
    r"|(?P<opposite>^\s*not\b)"
    r"|(?P<fine>\b(?:(?<!\bi )(?<!\bwe )(?:works|worked)|(?:to|did|does|still|can|both|all) work"
    r"|(?:was|were|is|last) working|fine|ok|okay|good|passe[sd]|succeed(?:s|ed)|(?:runs?|ran|working) (?:well|correctly|perfectly|normally)"
    r"|downgrad\w+|revert\w+|roll\w* back|going back|pinning)\b|正常|没问题|没有问题)",
    re.A,
)
_SOON_AFTER = re.compile(r" ?[:=>-]{0,2} ?(?:(?:and|or) \w+ )?(?:\w+ ){0,4}?", re.A)
_WANTED_BEFORE = re.compile(
    r"\b(?:requires?|required|requirements?|needs?|needed|support(?:s|ed|ing)?|expect(?:s|ed)?|minimum|at least"
    r"|please (?:add|use|install|upgrade|update|provide|publish|make|consider)"
    r"|recommend\w*|compatible|compatibility|compiled (?:against|using|with|for)"
    r"|built (?:against|for)|deprecated|removed|added|dropp?(?:ed|ing)?|until|prior to"
    r"|(?:older|newer|higher|lower|greater|less) than|default(?:s to| is)"
    r"|would|should|will|plans?|download|collecting|downloading|uninstall\w*|existing installation|instead of|unlike"
    r"|fixed in|(?:docs?|readme|documentation|guide) (?:says?|lists?|mentions?)|(?:wheels?|binaries|builds) for"
    r"|without|could not (?:find|load))\b"
    r"(?![^\n]*\b(?:i|we|my|our|have|has|found|got|cannot|running|on|when)\b)[^\n]{0,45}$"
    r"|\b(?:no|not|before) $|(?:n't|\bnot|never) (?:tried|tested|using|use|have) (?:\w+ ){0,2}$"
    r"|^(?:upgrade|update|bump|add|remove|drop|migrate|port|move|switch) [^\n]{0,45}$",
    re.A,
)
_WANTED_AFTER = re.compile(
    r"\+(?!\w| ?[a-z]+ ?\d)| ?\(?(?:or|and) (?:later|newer|higher|above|greater|up|lower|older|earlier|below)\b"
    r"|: python3? -c "  # a template's instructions for each version
    r"| (?:support|wheels?|compatibility)\b| (?:is|are|was|will be) (?:required|needed|recommended|out|released|eol)\b",
    re.A,
)


def lead_in(text: str, start: int) -> str:
    """The part of the sentence that comes before a mention."""
    return _SENTENCE_END.split(text[max(0, start - _REACH) : start])[-1]


def outcome(text: str, start: int, end: int) -> Outcome | None:
    before = lead_in(text, start)
    after = _CLAUSE_END.split(text[end : end + 60], maxsplit=1)[0]
    cues = list(_CUE.finditer(before))
    # "1.9 works, 2.0 fails": a cue in the mention's own clause outranks one from the clause before.
    near = cues and not _CLAUSE_END.search(before, cues[-1].end())
    following = _CUE.search(after)
    if not near and following and _SOON_AFTER.fullmatch(after, 0, following.start()):
        cues = [following]
    elif not cues or (not near and len(before) - cues[-1].end() > 40):
        return None
    if cues[-1].lastgroup == "opposite":  # "it fails on 2.0 but not on 1.9"
        earlier = list(_CUE.finditer(text[max(0, start - len(before) - _REACH) : start - len(before)]))
        return "works" if earlier and earlier[-1].lastgroup == "fails" else "fails"
    return "fails" if cues[-1].lastgroup == "fails" else "works"


def is_wanted(text: str, start: int, end: int) -> bool:
    """Whether the mention is a requirement, wish or denial, and so says nothing of the reporter's machine."""
    return bool(_WANTED_AFTER.match(text, end) or _WANTED_BEFORE.search(lead_in(text, start)))


def prose_trust(text: str, start: int, end: int) -> Trust | None:
    """How far a mention in running text describes where the fault occurs; None if it doesn't."""
    if is_wanted(text, start, end):
        return None
    result = outcome(text, start, end)
    if result is None:
        return Trust.PROSE
    return Trust.FAILING if result == "fails" else None
