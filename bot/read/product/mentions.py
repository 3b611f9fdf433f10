"""The claims that a report's prose, output and paths make."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from ...text.deferred import deferred
from ..environment.clues import is_wanted, lead_in, outcome
from ..environment.names import known
from ..environment.systems import system_in
from .names import PACKAGING, WORDS, Product, is_a_platform, is_of_its_client
from .numbers import (
    MOST_NUMBERS,
    REACH,
    Claim,
    Source,
    has_an_owner,
    is_left_behind,
    numbers_in,
    release_at,
    words_before,
)

_OPENS_A_LINE = deferred(r"[\s*>#|$❯•+-]*+(?:[\d:./tz\[\] -]{8,40})?(?:\[?(?:debug|info|trace|pip3?)\]?:? ++)?")
_ENDS_A_LINE = deferred(r"[\w.+-]*+ *+(?:$|[(|,])", re.M)
_TRIES_IT = deferred(r"\btr(?:ying|ied)\b|\b(?:installing|download(?:ed|ing)?)\b")
# A release that is talked about, and not run.
_NEWS_BEFORE = deferred(
    r"^\W*(?:\[\w+\]\W*)?(?:will|when (?:do|does|is|will))\b|\b(?:introduc|includ|add|fix|remov)ed in\b"
)
_NEWS_AFTER = deferred(r" (?:is |was )?released| introduc| will ")
_PLANS = deferred(r"\brelease (?:schedule|notes|process|plan)")

# For a number that comes with no name.
_A_QUESTION = deferred(r"(?:(?:(?:^|\n)#|version)[^\n]*+\n|[:?] *+\n|\n\W*version ?:)\W*v?\Z")
_ANOTHER_TOPIC = deferred(
    r"kernel|//|already|solution|workaround"
    r"|\b(?:if the|version of(?! th(?:e|is) (?:app|plug|mod\b|exten))|implemented)\b"
)
_A_LABEL = deferred(r"(?:^\W*version\W*|\w ?: ?)v?$")
_OF = deferred(" of (?:the )?")
_OF_IT = deferred(r" of (?:(?:this|your) \w|the (?:app|program|software|plug-?in|add-?on|mod|extension|integration)\b)")
_NOT_OURS = deferred(r"/|\.[^\s.]|-(?:\d+-)?[a-z]{2,}-|-\d+-[a-z]| (?:lts|kernel|drivers?)\b")
_A_DATE = deferred(r"\d\d\.(?:04|10)\b|(?:19|20)\d\d\.[01]\d\.[0-3]\d|[0-3]?\d\.[01]?\d\.(?:19|20)\d\d")  # Ubuntu's too
_CALLED_A_VERSION = deferred(r"\b(?:v ?|(?:version|ver|release|core|client)(?: is)?\W{1,3})$")
_A_BUILD = deferred(r" ?(?:official|stable|qt|binar|client|executable|beta|rc ?\d|self.compiled)")
_MOVES_TO = deferred(
    r"\b(?:upgrad|updat|switch)\w* (?:(?:the|my) app )?(?:from \S+ )?(?:to|auf) (?:the )?(?:version )?v?$"
    r"|(?:升级|更新)[到至] ?v?$"
)
_NOT_YET = deferred(r"(?:\b(?:try|trying|tried|want|able|unable|fails?|failed|how) to|can.?t|cannot|not) $")
_FROM_ONE_TO = deferred(r"from v?\d+\.\d+\.\d\S* to v?$")
_AFTER_ADD_ON = deferred(
    r"(?:and )?\b(?:plug-?in|add-?on|mod|extension|integration|adapter|(?:provider|library|package|module)(?= version))"
    r"(?: version)?(?: is| to| from \S+ to)?[ (]+v?$"
)


def mention_claims(text: str, product: Product) -> Iterator[Claim]:
    """The title's come first. It is the text's last line."""
    numbers = list(islice(numbers_in(text), MOST_NUMBERS))
    title_start = text.rfind("\n") + 1

    @cache
    def is_anothers(version: str) -> bool:
        return any(_is_surely_anothers(number, product) for number in numbers if number[0] == version)

    is_a_plan = _PLANS.search(text, title_start)
    for number in sorted(numbers, key=lambda number: number.start() < title_start):
        before = words_before(number)
        named, in_title = product.before_version.search(before), number.start() >= title_start
        after = _OF.match(text, number.end())
        if not named and after and not (product.name.match(text, after.end()) or _OF_IT.match(text, number.end())):
            continue
        if not named and (is_a_plan or not _is_unnamed(number, before, in_title, product) or is_anothers(number[0])):
            continue
        if is_left_behind(number):
            continue
        if source := (named and _printed(number, named)) or _told(number, named, in_title):
            is_doubtful = source == Source.UNNAMED and _may_be_the_hosts(number, product)
            yield Claim(Source.DOUBTFUL if is_doubtful else source, release_at(text, number.start()))


def _may_be_the_hosts(number: re.Match[str], product: Product) -> bool:
    """For a number with no name. Of the programs that have add-ons, only Neovim is still before 1.0."""
    is_early = number[0].startswith("0.") and "vim" not in product.words and "nvim" not in product.words
    is_its_own = _AFTER_ADD_ON.search(words_before(number)) or _OF_IT.match(number.string, number.end())
    return product.is_add_on and not is_early and not is_its_own


def _printed(number: re.Match[str], named: re.Match[str]) -> Source | None:
    before = named.string
    if re.search(PACKAGING, named[0]):
        return Source.PACKAGE
    if before.endswith("@", 0, named.start()) and not before[: named.start()].strip(" @-*"):  # a scope of npm's
        return Source.LIST
    if re.search(r"[/\\]|-rel\b", named[0]) or before.endswith(("/", "\\"), 0, named.start()):
        return Source.PATH
    is_alone = _OPENS_A_LINE.fullmatch(before, 0, named.start()) and _ENDS_A_LINE.match(number.string, number.end())
    return Source.OUTPUT if is_alone else None


def _told(number: re.Match[str], named: re.Match[str] | None, in_title: bool) -> Source | None:
    text, start, end = number.string, max(number.start() - len(named[0] if named else ""), 0), number.end()
    result, sentence = outcome(text, start, end), lead_in(text, start)
    if result == "works" or _NEWS_BEFORE.search(sentence) or _NEWS_AFTER.match(text, end):
        return None
    if result is None and is_wanted(text, start, end) and not (named and _TRIES_IT.search(sentence)):
        return None
    return Source.UNNAMED if not named else Source.FAILING if result or in_title else Source.PROSE


def _is_surely_anothers(number: re.Match[str], product: Product) -> bool:
    """Such as in "foo==1.2.3" or "Python 3.12". The same number with no name is then that thing's too."""
    before = words_before(number)
    owner = re.search(r"(?:\w(?:==|@|-| = \"|(?<!version) \(v)|(\S+) (?:version(?::| is)? )?)v?$", before)
    is_named = owner and (
        not owner[1] or known(owner[1]) or system_in(owner[1]) or ("version" in owner[0] and has_an_owner(before))
    )
    return bool(is_named) and not any(
        ours.search(before) for ours in (product.before_version, _AFTER_ADD_ON, _MOVES_TO)
    )


def _is_unnamed(number: re.Match[str], before: str, in_title: bool, product: Product) -> bool:
    """Whether it is a version, and the sentence leaves no owner for it but the product."""
    text, start = number.string, number.start()
    if _NOT_OURS.match(text, number.end()) or not _stands_for_the_product(number, before, in_title, product):
        return False
    if _A_DATE.match(number[0]) or _ANOTHER_TOPIC.search(lead_in(text, start)):
        return False
    # An answer is the product's only if the question was about the product, which is for the fields to say.
    is_labelled = _A_LABEL.search(before) and (":" in before[-4:] or _ENDS_A_LINE.match(text, number.end()))
    is_an_answer = not in_title and (is_labelled or _A_QUESTION.search(text[max(0, start - 2 * REACH) : start]))
    return not (is_an_answer or is_of_its_client(before[-20:], product))


def _stands_for_the_product(number: re.Match[str], before: str, in_title: bool, product: Product) -> bool:
    if before and not in_title and before[-1] not in " v([到至":  # as in a path; most numbers stop here
        return False
    if kind := _AFTER_ADD_ON.search(before):
        return not product.is_well_known and (kind[0].startswith("and ") or not has_an_owner(before[: kind.start()]))
    if move := _MOVES_TO.search(before) or _FROM_ONE_TO.search(before):
        leading = before[: move.start()]
        if is_a_platform(leading[-25:]) or _NOT_YET.search(leading):
            return False
        return move.re.pattern == _MOVES_TO.pattern or not (
            has_an_owner(leading) or leading.endswith(("going ", "update "))
        )
    is_set_apart = in_title and before.endswith(("(", "(v", "[", ": ", "] ", " v"))
    return (is_set_apart or not has_an_owner(before)) and bool(
        re.search(r"\..*\.|rc|beta", number[0])
        or _CALLED_A_VERSION.search(before)
        or _A_BUILD.match(number.string, number.end())
        or _follows_a_run(before)
    )


def _follows_a_run(before: str) -> bool:
    """As in "I am on" and "tested with the"."""
    words = (word for word in reversed(before.split()) if word in WORDS["runs"] or word not in WORDS["plain"])
    return next(words, "") in WORDS["runs"]
