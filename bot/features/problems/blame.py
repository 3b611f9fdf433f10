"""Tells whether a report blames something that the project published, as in "the 2.1 wheel lacks libacme.so"."""

import re

from ...read.report import Report
from ...text.deferred import deferred
from ...text.markdown import lines_of, own_words

_ARTIFACT = (
    r"(?:wheel|sdist|package|image|release|tarball|archive|installer|binar(?:y|ie)|bundle|artifact|nightl(?:y|ie)"
    r"|build|distribution|zip|appimage|flatpak|snap|deb|rpm|dmg|msi|jar|gem|crate)s?"
)
_WHICH = r"(?:(?:for|on|of|from|in) (?:\S+ ){1,3}?|v?\d\S* )?"  # "for macOS", "2.1"
_IS = r"(?:(?:is|are|was|were|seems? to be|\w+ly|still|now|also|just) ){0,3}"
_FAULT = (
    r"missing (?!(?:on|from|in|here)\b)\S+|broken|incomplete|lacks?|omits?|forg[eo]ts?|(?:leaves?|left) out|dropped"
    r"|(?:built|compiled|linked) (?:against|without|for|with|on)|links? (?:against|to)"
    r"|(?:ships?|shipped|comes?|published|packaged) without"
    r"|(?:requires?|needs?|depends? on) (?:a newer )?g?lib\w*"
    r"|(?:ships?|bundles?|contains?|includes?|has|have) (?:no|the wrong|an? (?:old|wrong|broken)\w*)"
    r"|(?:(?:does|do|did)(?: not|n['’]t)|no longer|fails? to) (?:ship|include|contain|bundle|package|come)s?"
)
_ABSENT_FROM = (
    r"\b(?:missing|absent|omitted|dropped|left out) (?:\S+ )?(?:from|in|of)|\bforgot to \w+ \S+ (?:in|into|to|with)"
    r"|(?:\bnot|n['’]t|\bno longer) (?:(?:included|bundled|shipped|packaged|present) (?:in|with)|in|part of)"
)
_BLAME = deferred(
    rf"\b{_ARTIFACT} {_WHICH}{_IS}(?:{_FAULT})\b"
    rf"|(?:{_ABSENT_FROM}) (?:\S+ ){{0,4}}?{_ARTIFACT}\b|\A\W*broken (?:\S+ ){{0,2}}?{_ARTIFACT}\b"
    r"|\bpackaging (?:bug|error|mistake|regression)\b",
    re.IGNORECASE,
)
# Then the thing is the reporter's own, or the blame is only a guess.
_NO_BLAME = deferred(
    rf"\b(?:my|our|own|custom|local|base|system|a|some|any|which) (?:\S+ ){{0,2}}?{_ARTIFACT}\b"
    r"|\b(?:if|whether|maybe|perhaps)\b|\?$",
    re.IGNORECASE,
)
_CLAUSE_END = deferred(r"(?<=[.?!;,])\s+")


def blames_a_release(report: Report) -> bool:
    lines = zip(lines_of(report.text), own_words(report.text), strict=True)
    prose = [report.title, *(line for line, words in lines if words.strip())]
    clauses = (clause for line in prose for clause in _CLAUSE_END.split(line.replace("`", "")))
    return any(_BLAME.search(clause) and not _NO_BLAME.search(clause) for clause in clauses)
