"""Finds a message of no known shape by where the reporter put it: announced, quoted, in a code block or on a line.

Such words pass for an error only if they complain, and are neither a person's nor source code.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ...text.deferred import deferred
from ..environment.clues import lead_in
from ..report import Error
from ..rules import Rule, Rules, Sieve
from ..stacks import FENCE, error_of
from .printed import mild_lines

_MOST_TRIED = 50

# A failure is one wherever it is quoted. A complaint takes an introduction that says a program showed it.
_FAILURE = deferred(
    r"(?i)(?<![\w-])(?:failed|failure|cannot|could not|couldn't|unable to|denied|refused|not found|timed out|went wrong"
    r"|error:? [\[(#-]?\d\w*|error occurred|(?:internal|unknown|unexpected|fatal|encountered an) (?:\w+ )?error)"
    r"\b(?![=-])"
)
_SIGNS = ("aile", "ailu", "annot", "ould n", "ouldn", "nable to", "enied", "efused", "ound", "imed ", "rror", "wrong")
_MAY_FAIL = Sieve([(True, _SIGNS)])
_COMPLAINT = deferred(
    rf"{_FAILURE.pattern}|(?<![\w.-])(?:no|not|\w+n't|fail\w*|error(?![.(])|invalid|missing|unknown|un\w+ed(?:ly)?|null"
    r"|nil|unavailable|timeout|expired|exceeded|forbidden|illegal|incorrect|incompatible|corrupt\w*|too \w+|closed)\b"
)
_QUOTE = r"""(?<![\w=\\])(?P<mark>["`'])(?P<message>\w[^"`]{8,300}?)(?P=mark)(?!\w)"""
_NOUN = r"\b(?i:errors?|exception|messages?|(?:fail|crash|exit)\w* with)"
_VERB = r"\b(?i:say(?:s|ing)|stat(?:es|ing)|shows|displays|gives|reports|pop-?up|get(?:s|ting)?|got)"
_SHOWN = ("error", "message", "is shown", "is displayed", "appears", "pops up")

# Below a sentence that calls it the error, or below the labelled lines of a log viewer.
_ANNOUNCED = deferred(
    r"(?:rrors?|xception|essage|ails with|says(?:(?<=[th] says)|(?<=\nsays))|aying|Logger(?=: ))"
    r"(?:(?: [a-z][^\n:.]{1,80})?:|(?: below)?(?=\s+```)|(?=\s+(?:Failed|Unable) to )"
    r"|(?:(?<=following error)|(?<=this error)|(?<=get the error)|(?<=following message)|(?<=this message))\.?"
    r"|(?<=Logger): \S{1,200}(?:\n[^\n:]{1,40}: .{0,200}){1,5})[* ]*+\n\s*+(?:```\s++)?(?P<message>.{1,300})$",
    re.MULTILINE,
)
# As Go and Unix tools chain their context, in lower case: "open db: dial tcp: connection reset".
_CHAINED = Rule(
    ": ",
    r"^(?!(?:\S+ )?(?i:note|hint|help|info|warning|warn|debug|edit|update|ps):)"
    r'(?P<message>(?:[a-z][\w .,/-]{0,60}|[A-Z][a-z]+ "?https?://\S{1,300}): (?:.{0,300}: )?[a-z]\w* [a-z]+ [a-z].*)',
)
_LINE = Rule(_SIGNS, r"^(?=\s*+\S++ +\S++ )(?P<message>.{10,400})$")
_STAMPED = Rule(_SIGNS, r"^[\w\[ /.-]{0,24}\d:\d\d:\d\d\S{0,20}+ (?:.{0,80}?[\]:] )?(?P<message>\S+ \S+ .{1,400})$")
_UNDER_A_HEADING = deferred(r"\n#+ (?=.{0,40}(?i:\blogs?\b|error|output)).*+((?:\n(?!#).*+)*+)")
_QUOTED = Rule(_SIGNS, _QUOTE)
_SENTENCES = [
    Rule(('"', "`", " '"), rf"(?:{_NOUN}(?: [a-z]+){{0,3}}|{_VERB}(?: that| an?| the)?)(?: ?[:,.-])? \**{_QUOTE}"),
    Rule(_SHOWN, rf"{_QUOTE}\** (?:{'|'.join(_SHOWN)})\b"),
    Rule(("rror", "essage", "says", "with:"), rf"(?:{_NOUN}|says)(?: is| appears)? ?: +(?P<message>\w.{{8,200}})$"),
    Rule("failed", r"^(?P<message>(?:\w+ ){1,3}failed(?: for [^:]{1,60})?: \S+ \S.*)"),  # "Sync failed: no room left"
    Rule(("Failed to", "Unable to"), r"^(?P<message>(?:Failed|Unable) to [^:]{1,80}: \S+ \S.*)"),
    Rule(("says", "saying"), r"(?i)\bsay(?:s|ing) (?!it )(?P<message>(?:\w+ )?(?:failed|unable to)\b[^.,]{0,80})"),
    Rule(" with ", r"\b(?:fail|crash|exit)\w* with (?:an? )?(?P<message>[Ee]rror (?:code )?-?\d\w+)"),
]
_IN_A_SENTENCE = Rules((None, rule) for rule in _SENTENCES)

# A person's words, source code, a count of tests, and a step that a tool does without.
_NO_FAULT = deferred(
    r"\b(?:I|i|[Ww]e|[Mm]y|me|[Nn]o (?:error|issue|warning|response)s?|logs|log file)\b|[;{=?]$|\s(?://|#) |\w::.*::"
    r"""|^(?:[$>#{!<(*+|^─-]|\[.*\]\(|/[/*]|\d+(?:\.| +\|) )|\w\(f?["']|\b(?:echo|raise|throw|return|assert) """
    r"|\d+ failed|skipping|ignoring|-Message: .*load module|(?:[:\]] |\.\.\. ?)(?i:could not \w+|not found|failed)$"
)
# What the reporter would like to see, or has read.
_WISH = deferred(r"(?i)\b(?:should|would|could|suggest|instead of|such as|e\.g|rather than|expect\w*|docs|readme)\b")
_HEADING = deferred(r"^(?:#+ |\*\*).*", re.MULTILINE)
_ASKS_FOR_A_WISH = deferred(r"(?i)expect|should|solution|propos")


def reported_error(output: str, logs: str, title: str) -> Error | None:
    """`logs` is the output with its times and levels."""
    for found in _candidates(output, logs, title):
        words = found["message"].strip()
        if " " in words and not (_NO_FAULT.search(words) or any(mild_lines(found[0])) or _is_wished(found)):
            return error_of(None, words)
    return None


def _candidates(output: str, logs: str, title: str) -> Iterator[re.Match[str]]:
    """The surest places first."""
    parts = output.split(FENCE)
    prose = "\n".join([title, *parts[::2]])
    yield from _saying(_COMPLAINT, chain(_ANNOUNCED.finditer(output), _CHAINED.matches(output)))
    yield from _saying(_FAILURE, _LINE.matches("\n".join(parts[1::2])))
    yield from _saying(_COMPLAINT, (found for _, found in _IN_A_SENTENCE.matches(prose)))
    if _MAY_FAIL(prose):
        yield from _saying(_FAILURE, chain(_QUOTED.matches(prose), _STAMPED.matches(logs)))
        yield from _saying(_FAILURE, _LINE.matches("".join(_UNDER_A_HEADING.findall(prose))))


def _saying(words: re.Pattern[str], found: Iterable[re.Match[str]]) -> Iterator[re.Match[str]]:
    return (each for each in islice(found, _MOST_TRIED) if words.search(each["message"]))


def _is_wished(found: re.Match[str]) -> bool:
    before = found.string[max(0, found.start() - 500) : found.start()]
    heading = ["", *_HEADING.findall(before)][-1]
    return bool(_WISH.search(lead_in(before, len(before))) or _ASKS_FOR_A_WISH.search(heading))
