"""Reads which version of the repository's own product the reporter runs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from ..domain.resources import read_data
from ..domain.version import DOTTED, release
from .environment.clues import is_wanted, lead_in, outcome
from .environment.names import any_of, known, spellings
from .environment.systems import system_in
from .environment.text import prepare
from .report import Report

WORDS: dict[str, frozenset[str]] = {
    key: frozenset(words.split()) for key, words in read_data("environment/product.yml").items()
}
PACKAGING = rf"-(?:{'|'.join(sorted(WORDS['packagings']))})\b"

_PART = rf"(?:{'|'.join(sorted(WORDS['parts']))})\b"
_LINKS = frozenset({"version", "versions", "ver", "ver.", "v", "release", "tag", "is", "was"})
_JOINED = re.compile(r"(?:[=@/\\\"']|\w[-_.])v?$|= $")  # as package managers and paths write a version

MOST_NUMBERS = 300
REACH = 100  # characters before a number that are read

_NUMBER = re.compile(rf"(?=\d)(?<!\d)(?<!\d\.){DOTTED}")
_A_QUANTITY = re.compile(r"\.\d|:\d|%| ?(?:[kmgt]i?b|[mg]hz|m?s|sec(?:ond)?s?|x)\b|[kmg]\b")
_NO_RELEASE = re.compile(
    r"[\d.]*?(?:\.99\b|[-.]?(?:dev|nightly|snapshot|canary|git|pre\b)|a(?:0|\d{8})\b"
    r"|(?:rc\d+)?-[1-9]\d*+-g[\da-f]{6}|\+\d++ |\+git|-dirty)"
)
_LEFT_BEHIND = re.compile(
    r"\b(?:(?:up|down)grad|updat|mov|migrat|switch|chang)\w+ (?:\S+ ){0,3}from (?:\w+[ -]){0,3}v?$"
    r"|\b(?:pre|post|before|prior to|up to|than|upcoming|previous(?:ly)?|old(?:er)?|earlier)[ -](?:\w+ ){0,2}\(?v?$"
    r"|(?:[<>~^!]=|(?<!-)[<>]) ?v?$"
)
_A_BUILD_NUMBER = re.compile(r"\+.*|(?<=\.\d\.\d)\.\d{4,}$")
_GAP = re.compile(r"[ \t]++")

_ANSWER_LINES = 4
_QUESTION_WORDS = WORDS["question"] | WORDS["parts"]
_ASKS = re.compile(r"version|release|版本")
_ASIDE = re.compile(r"\([^()]{0,90}\)")
_PLAIN_LINE = re.compile(r"\W*version\s*:")
_A_BRANCH = re.compile(r"\b(?:master|main|trunk|nightly|head|commit|(?=[a-f]*+\d)(?=\d*+[a-f])[\da-f]{7,40})\b")
_IN_A_LISTING = re.compile(r"(?:package|(?:file)?name|product|vendor|source|description|id)\s*[:=]")

_OPENS_A_LINE = re.compile(r"[\s*>#|$❯•+-]*+(?:[\d:./tz\[\] -]{8,40})?(?:\[?(?:debug|info|trace|pip3?)\]?:? ++)?")
_ENDS_A_LINE = re.compile(r"[\w.+-]*+ *+(?:$|[(|,])", re.M)
_MOVES_ON = re.compile(r" (?:to|->|→) [a-z -]{0,30}\d+\.\d")
_TRIES_IT = re.compile(r"\btr(?:ying|ied)\b|\b(?:installing|download(?:ed|ing)?)\b")
# A release that is talked about, and not run.
_NEWS_BEFORE = re.compile(
    r"^\W*(?:\[\w+\]\W*)?(?:will|when (?:do|does|is|will))\b|\b(?:introduc|includ|add|fix|remov)ed in\b"
)
_NEWS_AFTER = re.compile(r" (?:is |was )?released| introduc| will ")
_PLANS = re.compile(r"\brelease (?:schedule|notes|process|plan)")

# For a number that comes with no name.
_A_QUESTION = re.compile(r"(?:(?:(?:^|\n)#|version)[^\n]*+\n|[:?] *+\n|\n\W*version ?:)\W*v?\Z")
_ANOTHER_TOPIC = re.compile(r"kernel|//|already|\b(?:if the|version of|implemented)\b")
_OF = re.compile(" of (?:the )?")
_NOT_OURS = re.compile(r"/|\.[^\s.]|-(?:\d+-)?[a-z]{2,}-|-\d+-[a-z]| (?:lts|kernel|drivers?)\b")
_A_DATE = re.compile(
    r"\d\d\.(?:04|10)\b|(?:19|20)\d\d\.[01]\d\.[0-3]\d|[0-3]?\d\.[01]?\d\.(?:19|20)\d\d"
)  # Ubuntu's too
_CALLED_A_VERSION = re.compile(r"\b(?:v ?|(?:version|ver|release|core|client)(?: is)?\W{1,3})$")
_A_BUILD = re.compile(r" ?(?:official|stable|qt|binar|client|executable|beta|rc ?\d|self.compiled)")
_MOVES_TO = re.compile(r"\b(?:upgrad|updat|switch)\w* (?:from \S+ )?to (?:the )?(?:version )?v?$")


class Product(NamedTuple):
    name: re.Pattern[str]
    before_version: re.Pattern[str]


def product_names(repository: str, configured: Sequence[str] = ()) -> tuple[str, ...]:
    """What reporters call the product of OWNER/NAME."""
    owner, _, name = repository.lower().rpartition("/")
    bare = re.sub(rf"^(?:python|py|node|go|rust)-|[-._](?:{_PART}|jl|nvim|net|python|go)$", "", name)
    names = [each.lower() for each in configured] or ([owner] if name in WORDS["parts"] else [name, bare])
    return tuple(dict.fromkeys(spelling for each in names if each for spelling in (each, *spellings(each))))


@lru_cache(maxsize=256)
def product_called(names: tuple[str, ...]) -> Product:
    # "foo-NAME" is another package, unless it is the folder of a release build.
    start = r"(?<![a-z\d])(?:(?<![a-z\d][-_])|(?=\w+-rel\b))"
    name = rf"{start}{any_of(names)}d?(?:[ ._-]?{_PART}|{PACKAGING}){{0,2}}(?: \w+ {_PART})?" if names else "(?!)"
    word = r"(?:'s| node| binary| is)?(?:[ _.(-]{0,3}(?:versions?|ver\.?|release|rel)_{0,2})?(?: is| was| to| at|,)?"
    return Product(re.compile(rf"{name}(?![a-z])"), re.compile(rf"{name}{word}[ :=@/\\|(\"'-]{{0,6}}+v?\.? ?$"))


def has_an_owner(before: str) -> bool:
    """Whether these words, which lead up to a number, end in what may be a name."""
    words = [word for word in re.split(r"[ :(\[*>]+|(?<!\S)-", before) if word]
    while words and words[-1] in _LINKS:
        words.pop()
    earlier, last = ["", "", *words][-2:]
    if _JOINED.search(before) or known(earlier):
        return True
    if not last or last.endswith((".", "!", "?")):
        return False
    is_a_verb = len(last) > 4 and last.endswith(("ing", "ed"))
    return (earlier, last) == ("such", "as") or not (is_a_verb or last in WORDS["plain"] or last in WORDS["parts"])


class Source(IntEnum):
    UNNAMED = 1  # prose such as "I'm using version 1.2"
    PACKAGE = 2  # one of those that a distribution splits the product into
    PATH = 3
    LIST = 4
    PROSE = 5
    FAILING = 6  # prose that says where it fails, or the title
    PLAIN_FIELD = 7  # "Version: 1.2", which some take to ask for their system's
    OUTPUT = 8  # a line that holds the name, the version and no sentence
    FIELD = 9


class Claim(NamedTuple):
    source: Source
    version: str | None  # None: a build that is no release


def numbers_in(text: str) -> Iterator[re.Match[str]]:
    found = (number for number in _NUMBER.finditer(text) if not _A_QUANTITY.match(text, number.end()))
    return (number for number in found if not _is_an_address(release(number[0])))


def _is_an_address(parts: tuple[int, ...]) -> bool:
    return max(parts) == 0 or (len(parts) == 4 and 100 <= max(parts) <= 255)


def words_before(number: re.Match[str]) -> str:
    return _GAP.sub(" ", number.string[max(0, number.start() - REACH) : number.start()].rpartition("\n")[2])


def is_left_behind(number: re.Match[str]) -> bool:
    """A version that the reporter had before, or a bound."""
    return _LEFT_BEHIND.search(words_before(number)) is not None


def release_at(text: str, start: int) -> str | None:
    number = _NUMBER.match(text, start)
    return _A_BUILD_NUMBER.sub("", number[0]) if number and not _NO_RELEASE.match(text, start) else None


def field_claims(text: str, product: Product) -> Iterator[Claim]:
    lines = [line.strip()[: 3 * REACH] for line in text.split("\n") if line.strip()]
    asking = [index for index, line in enumerate(lines) if _ASKS.search(line, 0, REACH)][:MOST_NUMBERS]
    is_repeated = sum(bool(_PLAIN_LINE.match(lines[index])) for index in asking) > 1
    for index in asking:
        label, *rest = re.split("[:?|]", _ASIDE.sub("", lines[index], count=1).lstrip("| "), maxsplit=1)
        if not (_ASKS.search(label) and _QUESTION_WORDS.issuperset(re.findall(r"\w+", product.name.sub(" ", label)))):
            continue
        is_named = product.name.search(label) is not None
        answers = [answer] if (answer := "".join(rest).strip(" \t:|")) else []
        below = lines[index + 1 : index + 1 + _ANSWER_LINES]
        if label.startswith("#") or lines[index].endswith("?"):
            answers += takewhile(lambda line: not line.startswith("#") and not line.endswith("?"), below)
        elif not is_named and _is_anothers(lines[max(0, index - 6) : index], answer, is_repeated, product):
            continue
        elif not answers:
            answers = [line for line in below[:1] if re.match(r"\W*v?\d", line) or product.name.match(line)]
        yield from _answer(answers, product, is_named)


def _is_anothers(above: Sequence[str], answer: str, is_repeated: bool, product: Product) -> bool:
    """Package managers and hardware lists print "Version: 1.2" too, and config files have it in quotes."""
    subject = _IN_A_LISTING.match(above[-1]) if above else None
    if subject and product.name.fullmatch(above[-1][subject.end() :].strip()):
        return False
    return is_repeated or answer.startswith(("'", '"')) or any(map(_IN_A_LISTING.match, above))


def _answer(lines: Sequence[str], product: Product, is_named: bool) -> list[Claim]:
    numbers = [number for line in lines for number in numbers_in(line) if not is_left_behind(number)]
    named = [number for number in numbers if product.before_version.search(words_before(number))]
    others = {number[0] for number in numbers if _is_owned(number, is_direct=is_named and number.string == lines[0])}
    source = Source.FIELD if named or is_named else Source.PLAIN_FIELD
    if chosen := named or [number for number in numbers if number[0] not in others]:
        return [Claim(source, release_at(chosen[0].string, chosen[0].start()))]
    is_a_branch = any(_A_BRANCH.search(line) for line in lines if len(line) < REACH)  # a longer one is the form's hint
    return [Claim(source, None)] * is_a_branch


def _is_owned(number: re.Match[str], is_direct: bool) -> bool:
    """In the direct answer to a question that names the product, only a well-known name makes a number another's."""
    before = words_before(number)
    if not is_direct:
        return has_an_owner(before)
    word = re.search(r"([a-z][\w.+]*?)\W*(?:version\W*)?v?$", before)
    return bool(word and (known(word[1]) or system_in(word[1]) or "version" in word[0]))


def mention_claims(text: str, product: Product) -> Iterator[Claim]:
    """The title's come first. It is the text's last line."""
    numbers = list(islice(numbers_in(text), MOST_NUMBERS))
    title_start = text.rfind("\n") + 1
    elsewhere = {number[0] for number in numbers if _is_surely_anothers(number, product)}
    is_a_plan = _PLANS.search(text, title_start)
    for number in sorted(numbers, key=lambda number: number.start() < title_start):
        named, in_title = product.before_version.search(words_before(number)), number.start() >= title_start
        after = _OF.match(text, number.end())
        if not named and after and not product.name.match(text, after.end()):
            continue
        if not named and (is_a_plan or number[0] in elsewhere or not _is_unnamed(number, in_title)):
            continue
        if is_left_behind(number) or _MOVES_ON.match(text, number.end()):
            continue
        if source := (named and _printed(number, named)) or _told(number, named, in_title):
            yield Claim(source, release_at(text, number.start()))


def _printed(number: re.Match[str], named: re.Match[str]) -> Source | None:
    before = named.string
    if re.search(PACKAGING, named[0]):
        return Source.PACKAGE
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
    owner = re.search(r"(?:\w(?:==|@|-| = \"| \(v)|(\S+) (?:version:? )?)v?$", before)
    is_named = owner and (
        not owner[1] or known(owner[1]) or system_in(owner[1]) or ("version" in owner[0] and has_an_owner(before))
    )
    return bool(is_named) and not product.before_version.search(before)


def _is_unnamed(number: re.Match[str], in_title: bool) -> bool:
    """Whether it is a version, and the sentence leaves no owner for it but the product."""
    text, start, before = number.string, number.start(), words_before(number)
    if _NOT_OURS.match(text, number.end()) or _A_DATE.match(number[0]) or _ANOTHER_TOPIC.search(lead_in(text, start)):
        return False
    # An answer is the product's only if the question was about the product, which is for the fields to say.
    if not in_title and _A_QUESTION.search(text[max(0, start - 2 * REACH) : start]):
        return False
    if _MOVES_TO.search(before):
        return True
    is_a_version = (
        re.search(r"\..*\.|rc|beta", number[0])
        or _CALLED_A_VERSION.search(before)
        or _A_BUILD.match(text, number.end())
        or _follows_a_run(before)
    )
    is_set_apart = in_title and before.endswith(("(", "(v", "[", ": ", "] ", " v"))
    return bool(is_a_version) and (is_set_apart or not has_an_owner(before))


def _follows_a_run(before: str) -> bool:
    """As in "I am on" and "tested with the"."""
    words = (word for word in reversed(before.split()) if word in WORDS["runs"] or word not in WORDS["plain"])
    return next(words, "") in WORDS["runs"]


__all__ = ["names_a_build", "product_key", "product_names", "product_version", "with_product"]


def product_key(names: Sequence[str]) -> str | None:
    """Its name among an environment's packages."""
    return known(names[0]) or names[0] if names else None


def with_product(report: Report, names: Sequence[str], version: str | None) -> Report:
    """With the product among its packages, so that a group of reports can be told by its versions."""
    if not (version and (key := product_key(names))):
        return report
    packages = report.environment.packages | {key: version}
    return replace(report, environment=replace(report.environment, packages=packages))


def product_version(report: Report, names: tuple[str, ...]) -> str | None:
    """None where it states none, or runs a commit or a nightly. With no names, only a plain "Version" field counts."""
    # The first of the most trusted claims wins, and others may only make it more exact.
    claims = sorted(_claims(report, names), key=lambda claim: -claim.source)
    best = claims[0].version if claims else None
    if best is None or len(release(best)) > 2:
        return best
    exact = re.compile(rf"{re.escape(best.removesuffix('.x'))}\.\d\d?(?!\d)")  # a longer number counts builds
    others = (claim.version for claim in claims if claim.source != Source.PACKAGE)
    return next((other for other in others if other and exact.match(other)), best)


def names_a_build(report: Report, names: tuple[str, ...]) -> bool:
    """Whether the reporter says what they run, be it a version, a commit or a nightly."""
    return bool(_claims(report, names))


def _claims(report: Report, names: tuple[str, ...]) -> list[Claim]:
    text, product = prepare(f"{report.text}\n.\n{report.title}").full, product_called(names)
    claims = list(field_claims(text, product))
    if names:
        listed = (report.environment.packages.get(known(name) or name) for name in names)
        claims += mention_claims(text, product)
        claims += (Claim(Source.LIST, release_at(version, 0)) for version in listed if version)
    return claims
