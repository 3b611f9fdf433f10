"""Reads which version of the repository's own product the reporter runs.

Fields and mentions each make a claim, and the most trusted claim wins. A wrong version is worse than none, because the
bot would tell the reporter to upgrade, so a number that may well be another program's makes no claim.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import IntEnum
from functools import cache, lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from ..domain.errors import UserError
from ..domain.resources import read_data
from ..domain.version import DOTTED, release
from ..text.forms import Templates, field_name
from ..text.yaml_document import Document
from .environment.clues import is_wanted, lead_in, outcome
from .environment.names import KNOWN_NAME, any_of, has_majors, known, plausible, spellings
from .environment.systems import split_system, system_in
from .environment.text import prepare
from .report import Report

Numbers = tuple[int, ...]

WORDS: dict[str, frozenset[str]] = {
    key: frozenset(words.split()) for key, words in read_data("environment/product.yml").items()
}
PACKAGING = rf"-(?:{'|'.join(sorted(WORDS['packagings']))})\b"

_PART = rf"(?:{'|'.join(sorted(WORDS['parts']))})\b"
_ADD_ON = rf"(?:{'|'.join(sorted(WORDS['add_ons']))}|add-on|plug-in)"
_BUILD = rf"(?:{'|'.join(sorted(WORDS['builds']))})\b"
_IS_ABOUT_AN_ADD_ON = re.compile(
    r"\b(?:th(?:e|is)|your|custom) (?:plug-?in|add-?on|mod|extension|integration|adapter)\b"
)
_LINKS = frozenset({"version", "versions", "ver", "ver.", "v", "release", "tag", "is", "was"})
_JOINED = re.compile(r"(?:[=@/\\\"']|\w[-_.])v?$|= $")  # as package managers and paths write a version

MOST_NUMBERS = 300
REACH = 100  # characters before a number that are read

_NUMBER = re.compile(rf"(?=\d)(?<!\d)(?<!\d\.){DOTTED}")
_DIGITS = re.compile(r"[0-9][0-9.]*")  # far quicker to find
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

_WANTED = re.compile(r"[~^]?\d\S{0,30} => (?=\d)")  # envinfo's "wanted => installed"

# For fields.
_ANSWER_LINES = 4
_IN_OTHER_LANGUAGES = "|".join(sorted(WORDS["version"]))
# A search is far quicker if each alternative opens with a letter.
_ASKS = re.compile(r"versions?(?![eó])|ver\b(?<!\wver)|release|build(?<=affected build)|" + _IN_OTHER_LANGUAGES)
_ASKS_BY_KIND = re.compile(rf"(\n[ *-]{{0,8}}+(?:app|application|firmware|fw|{_ADD_ON})):(?= v?\d+\.\d)")
_UNSPACED = "|".join(word for word in sorted(WORDS["question"] | WORDS["add_ons"]) if word > "\u3000")
_WORD = re.compile(rf"{_UNSPACED}|[^\W_]+?(?={_UNSPACED}|[\W_]|$)")
_OF_WHAT = re.compile(
    r"(?: numbers?)? (?:of|for|de[lrs]?|d[uaoi]|von) (.*?)(?: (?:are|do|did|does|is|ha[sd]|you|that|where)\b|$)"
)
_ANOTHER_TIME = re.compile(
    r"\b(?:work(?:s|ed|ing)|good|previous\w*|prior|old|last|fix\w*|expected|minimum|available)\b"
)
_ASIDE = re.compile(r"\([^()]{0,90}\)")
_LEVEL = re.compile(r"^\[?(?:info|debug|note)\]?:? +(?=version)")
_LABEL_END = re.compile(r"[:?|]|[ =\[-]+(?=\"?v?\d+\.\d\S*(?: \(.*\))?$)")
_RULE = re.compile(r"[ :|]*+-[ :|-]++")
_A_KNOWN_NAME = re.compile(rf"\b{KNOWN_NAME}\b")
_A_BRANCH = re.compile(r"\b(?:master|main|trunk|nightly|head|commit|(?=[a-f]*+\d)(?=\d*+[a-f])[\da-f]{7,40})\b")
_A_SIDE = re.compile(r"\W*(?:client|server|engine):(?: docker.*)?$")  # in the output of `docker version`
_NO_OWNER = re.compile(rf"\b(?:docker )?{_BUILD}|v?\d\S* (?:to|->|→) ")
_IN_A_LISTING = re.compile(r"(?:package|(?:file)?name|product|vendor|source|description|id)\s*[:=]")

# For mentions.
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
_ANOTHER_TOPIC = re.compile(
    r"kernel|//|already|solution|workaround"
    r"|\b(?:if the|version of(?! th(?:e|is) (?:app|plug|mod\b|exten))|implemented)\b"
)
_A_LABEL = re.compile(r"(?:^\W*version\W*|\w ?: ?)v?$")
_OF = re.compile(" of (?:the )?")
_OF_IT = re.compile(
    r" of (?:(?:this|your) \w|the (?:app|program|software|plug-?in|add-?on|mod|extension|integration)\b)"
)
_NOT_OURS = re.compile(r"/|\.[^\s.]|-(?:\d+-)?[a-z]{2,}-|-\d+-[a-z]| (?:lts|kernel|drivers?)\b")
_A_DATE = re.compile(
    r"\d\d\.(?:04|10)\b|(?:19|20)\d\d\.[01]\d\.[0-3]\d|[0-3]?\d\.[01]?\d\.(?:19|20)\d\d"
)  # Ubuntu's too
_CALLED_A_VERSION = re.compile(r"\b(?:v ?|(?:version|ver|release|core|client)(?: is)?\W{1,3})$")
_A_BUILD = re.compile(r" ?(?:official|stable|qt|binar|client|executable|beta|rc ?\d|self.compiled)")
_MOVES_TO = re.compile(
    r"\b(?:upgrad|updat|switch)\w* (?:(?:the|my) app )?(?:from \S+ )?(?:to|auf) (?:the )?(?:version )?v?$"
    r"|(?:升级|更新)[到至] ?v?$"
)
_NOT_YET = re.compile(r"(?:\b(?:try|trying|tried|want|able|unable|fails?|failed|how) to|can.?t|cannot|not) $")
_FROM_ONE_TO = re.compile(r"from v?\d+\.\d+\.\d\S* to v?$")
_AFTER_ADD_ON = re.compile(
    r"(?:and )?\b(?:plug-?in|add-?on|mod|extension|integration|adapter|(?:provider|library|package|module)(?= version))"
    r"(?: version)?(?: is| to| from \S+ to)?[ (]+v?$"
)


class Source(IntEnum):
    DOUBTFUL = 1  # "Server version: 1.2" is as often another's, so it counts only if the product had that release
    UNNAMED = 2  # prose such as "I'm using version 1.2"
    SHORT_NAME = 3  # "Nimbus version: 1.2" in terraform-provider-nimbus
    PACKAGE = 4  # one of those that a distribution splits the product into
    PATH = 5
    LIST = 6
    PROSE = 7
    FAILING = 8  # prose that says where it fails, or the title
    PLAIN_FIELD = 9  # "Version: 1.2", which some take to ask for their system's
    ADD_ON_FIELD = 10  # "Plugin version: 1.2"
    OUTPUT = 11  # a line that holds the name, the version and no sentence
    FIELD = 12


_BY_NAME = frozenset({Source.LIST, Source.OUTPUT, Source.FIELD})


class Claim(NamedTuple):
    source: Source
    version: str | None  # None: a build that is no release


class Product(NamedTuple):
    name: re.Pattern[str]
    before_version: re.Pattern[str]
    words: tuple[str, ...]  # of its name
    pieces: tuple[str, ...]  # the same, also split at capitals
    short_name: str
    is_add_on: bool
    is_well_known: bool


def product_names(repository: str, configured: Sequence[str] = ()) -> tuple[str, ...]:
    """What reporters call the product of OWNER/NAME."""
    owner, _, name = repository.lower().rpartition("/")
    bare = re.sub(rf"^(?:python|py|node|go|rust)-|[-._](?:{_PART}|jl|nvim|net|python|go)$", "", name)
    is_generic = set(field_name(name).split()) <= WORDS["parts"] | WORDS["editions"] | WORDS["kinds"]
    names = [each.lower() for each in configured] or (
        [owner, re.sub(r"-(?:org|project|team|apps?|io|dev|hq|emu|emulator)$", "", owner)]
        if is_generic
        else [name, bare, re.sub(r"(?<=[^\W_])(?=[A-Z][a-z])", "-", repository.rpartition("/")[2]).lower()]
    )
    if not configured and owner and _is_add_on(name) and (short := _short_name(name)):
        names.append(f"{owner}/{short}")  # as registries list it
    return tuple(dict.fromkeys(spelling for each in names if each for spelling in (each, *spellings(each))))


def _is_add_on(name: str) -> bool:
    words = field_name(name).split()
    return len(words) > 1 and not (WORDS["add_ons"] | WORDS["hosts"]).isdisjoint(words)


def _short_name(name: str) -> str:
    """Without the host and the kind: "nimbus" for terraform-provider-nimbus."""
    words = field_name(re.sub(rf"^\w+-{_ADD_ON}-|home.assistant", "", name)).split()
    dropped = WORDS["add_ons"] | WORDS["hosts"] | WORDS["editions"] | WORDS["parts"]
    return "-".join(word for word in words if word not in dropped and not known(word))


@lru_cache(maxsize=256)
def product_called(names: tuple[str, ...]) -> Product:
    # "foo-NAME" is another package, unless it is the folder of a release build.
    start = r"(?<![a-z\d])(?<!@types/)(?:(?<![a-z\d][-_])|(?=\w+-rel\b))"
    # A repository's name runs words together that people write apart.
    spaced = any_of(" ".join(re.sub(r"[ _-]", "", each)).replace(" ", "", 1) or each for each in names)
    ending = rf"d?(?:[ ./_-]?{_PART}|{PACKAGING}| {_ADD_ON}){{0,2}}(?: \w+ {_PART})?"
    name = rf"{start}{spaced}{ending}" if names else "(?!)"
    build = rf"(?: \(?{_BUILD}\)?){{0,3}}(?: for \w+(?= v))?"
    word = r"(?:'s| node| binary| is)?(?:[ _.,(-]{0,3}(?:versions?|ver\.?|release|rel|版本)_{0,2})?"
    link = r"(?: is| was| (?:from \S+ )?to(?: version)?| at|'?,)?[ :=@/\\|(\[\"'-]{0,6}+v?\.? ?$"
    first = names[0] if names else ""
    return Product(
        re.compile(rf"{name}(?![a-z])"),
        re.compile(name + build + word + link),
        tuple(field_name(first).split()) or ("",),
        max((tuple(field_name(each).split()) for each in names if "/" not in each), key=len, default=()),
        _short_name(first).replace("-", ""),
        _is_add_on(first),
        any(map(known, names)),
    )


def has_an_owner(before: str) -> bool:
    """Whether these words, which lead up to a number, end in what may be a name."""
    words = [word for word in re.split(r"[ :(\[*>]+|(?<!\S)-", before) if word]
    while words and words[-1] in _LINKS:
        words.pop()
    earlier, last = ["", "", *words][-2:]
    if _JOINED.search(before) or known(earlier) or known(last):
        return True
    if not last or last.endswith((".", "!", "?")):
        return False
    if last in WORDS["parts"]:  # "my server 1.2", but "Paper server 1.2"
        last = earlier or "the"
    is_a_verb = len(last) > 4 and last.endswith(("ing", "ed"))
    return (earlier, last) == ("such", "as") or not (is_a_verb or last in WORDS["plain"] or last in WORDS["parts"])


def numbers_in(text: str) -> Iterator[re.Match[str]]:
    numbers = (_NUMBER.match(text, digits.start()) for digits in _DIGITS.finditer(text) if "." in digits[0])
    found = (number for number in numbers if number and not _A_QUANTITY.match(text, number.end()))
    return (number for number in found if not _is_an_address(release(number[0])))


def _is_an_address(parts: Numbers) -> bool:
    return max(parts) == 0 or (len(parts) == 4 and parts[0] >= 10 and 100 <= max(parts) <= 255)


def words_before(number: re.Match[str]) -> str:
    return _GAP.sub(" ", number.string[max(0, number.start() - REACH) : number.start()].rpartition("\n")[2])


def is_left_behind(number: re.Match[str]) -> bool:
    """A version that the reporter had before, or a bound."""
    return bool(_LEFT_BEHIND.search(words_before(number)) or _MOVES_ON.match(number.string, number.end()))


def release_at(text: str, start: int) -> str | None:
    number = _NUMBER.match(text, start)
    return _A_BUILD_NUMBER.sub("", number[0]) if number and not _NO_RELEASE.match(text, start) else None


class Field(NamedTuple):
    line: int
    source: Source
    answers: list[str]
    is_heading: bool


def field_claims(text: str, product: Product, forms: Templates) -> Iterator[Claim]:
    lines = _with_columns_as_lines([line.strip()[: 3 * REACH] for line in text.split("\n") if line.strip()])
    fields = list(islice(_fields(lines, product, _form_fields(forms, product)), MOST_NUMBERS))
    # Each entry of a listing has its "Version".
    plain = [each.answers[0] for each in fields if each.source == Source.PLAIN_FIELD and not each.is_heading]
    plain = [answer for answer in plain if not answer.startswith(("'", '"')) and not answer.isdigit()]
    is_repeated = len(plain) > 2 or len(set(plain)) > 1
    # A form would not leave out the product's version, so if it asks for only one, that is it.
    asked_for = [line for line in lines if line.startswith("### ") and _ASKS.search(line) and not is_a_platform(line)]
    the_only = asked_for[0] if len(asked_for) == 1 and not product.is_add_on and "chart" not in asked_for[0] else None
    add_ons = {each.answers[0] for each in fields if each.source == Source.ADD_ON_FIELD and not each.is_heading}
    for line, asked, answers, is_heading in fields:
        source = Source.DOUBTFUL if asked == Source.ADD_ON_FIELD and len(add_ons) > 1 else asked
        source = max(source, Source.SHORT_NAME) if lines[line] == the_only else source
        is_unnamed = source in (Source.DOUBTFUL, Source.PLAIN_FIELD) and not is_heading
        if is_unnamed and _is_anothers(lines[max(0, line - 6) : line], answers[0], is_repeated, product):
            continue
        yield from _answer([answer.lstrip('"') for answer in answers], product, source)


def _with_columns_as_lines(lines: list[str]) -> list[str]:
    """Adds a "label: answer" line for each column of a table with one row."""
    added = []
    for header, rule, row, after in zip(lines, lines[1:], lines[2:], [*lines[3:], ""], strict=False):
        if "|" in header and "|" in row and "|" not in after and _RULE.fullmatch(rule):
            cells = zip(header.strip("|").split("|"), row.strip("|").split("|"), strict=False)
            added += [f"{label.strip()}: {answer.strip()}" for label, answer in cells]
    return [*lines, "#", *added]


def _fields(lines: Sequence[str], product: Product, in_forms: dict[str, Source | None]) -> Iterator[Field]:
    for index, line in enumerate(lines):
        is_in_form = line.startswith("### ") and field_name(line) in in_forms
        if not (is_in_form or _ASKS.search(line, 0, REACH)):
            continue
        label, *rest = _LABEL_END.split(_LEVEL.sub("", _ASIDE.sub("", line, count=1).lstrip("| ")), maxsplit=1)
        if not (source := in_forms[field_name(line)] if is_in_form else _asked_by(label, product)):
            continue
        answers = [answer] if (answer := "".join(rest).strip(" \t:|")) else []
        below = lines[index + 1 : index + 1 + _ANSWER_LINES]
        if is_heading := label.startswith("#") or line.endswith("?"):
            answers += takewhile(lambda line: not line.startswith("#") and not line.endswith("?"), below)
        elif not answers:
            answers = [line for line in below[:1] if re.match(r"\W*v?\d", line) or product.name.match(line)]
        if answers:
            yield Field(index, source, answers, is_heading)


def _asked_by(label: str, product: Product) -> Source | None:
    """How surely a label asks for the product's version. None where it asks for something else."""
    label = label.rpartition(" - ")[2] if label.endswith("version") else label  # after an instruction
    label = product.name.sub(
        " NAME ", label.replace("add-on", "addon").replace("plug-in", "plugin").replace("fw ", "firmware ")
    )
    if not _ASKS.search(label) or _ANOTHER_TIME.search(label):
        return None
    before, after = _ASKS.split(label, maxsplit=1)
    of_what, following = _OF_WHAT.match(after), _WORD.findall(after)
    if of_what:
        following = _WORD.findall(of_what[1])
    elif label.startswith("#") and following[:1] in (["and"], ["or"], ["you"], ["where"], ["that"]):
        following = []  # "App version and where you got it"
    words = [word for word in (*_WORD.findall(before), *following) if not word.isdigit()]
    subject = [word for word in words if word not in WORDS["question"]]
    rest = [word for word in subject if word not in WORDS["parts"] and word not in WORDS["add_ons"]]
    if rest[-1:] == ["NAME"] and len(rest) <= 3 and (of_what or label.startswith("#") or set(rest) == {"NAME"}):
        return Source.FIELD
    is_short_name = "".join(rest) in (product.short_name, re.sub(r"\d\w?$", "", product.short_name))
    if not WORDS["add_ons"].isdisjoint(subject) and (is_short_name or set(rest) <= set(product.words)):
        return Source.DOUBTFUL if product.is_well_known else Source.ADD_ON_FIELD
    if len(rest) == 1 and rest[0] in WORDS["kinds"]:
        return Source.SHORT_NAME if rest[0] in product.pieces else Source.DOUBTFUL
    if len(rest) > 1 and set(rest) <= set(product.pieces) and not is_a_platform(" ".join(rest)):
        return Source.SHORT_NAME  # some of a long name's words
    if rest:
        is_ours = is_short_name or rest == [product.words[-1]]  # "Operator version" in sheets-operator
        is_ours = is_ours or (len(rest) == 1 and subject[-1] == "sdk" and "sdk" in product.words)
        return Source.SHORT_NAME if is_ours and rest[0] not in WORDS["hosts"] and not is_a_platform(rest[0]) else None
    if _is_of_its_client(label, product):
        return None
    if "app" in words and product.is_add_on:
        return Source.DOUBTFUL
    return Source.PLAIN_FIELD if "app" in words or set(subject) <= set(product.words) else Source.DOUBTFUL


def _is_of_its_client(words: str, product: Product) -> bool:
    return product.words[-1].endswith("server") and re.search(r"\b(?:app|client)\b", words) is not None


@lru_cache(maxsize=64)
def _form_fields(forms: Templates, product: Product) -> dict[str, Source | None]:
    """What the repository's forms say of their fields, by label. An issue shows neither their ids nor their hints."""
    fields: dict[str, Source | None] = {}
    for text in (text for name, text in forms if not name.lower().endswith(".md")):
        with suppress(UserError, TypeError, KeyError, AttributeError):  # GitHub does not offer a malformed form
            for item in Document(text).values["body"]:
                if item["type"] in ("input", "dropdown", "textarea"):
                    label, hint = (str(item["attributes"].get(key, "")).lower() for key in ("label", "description"))
                    key = field_name(str(item.get("id", "")))
                    fields |= _form_field(label[:REACH], key[:REACH], hint[: 3 * REACH], product)
    return fields


def _form_field(label: str, key: str, hint: str, product: Product) -> dict[str, Source | None]:
    by_label = _asked_by(f"# {_ASIDE.sub('', label)}", product)
    by_others = [_asked_by(text, product) for text in (key, *re.split(r"[.?,(]", hint)) if _ASKS.search(text)]
    if by_label == Source.FIELD or _ANOTHER_TIME.search(label) or is_a_platform(label):
        return {}
    if Source.FIELD in by_others or (by_label != Source.PLAIN_FIELD and key == "version"):
        is_about_another = by_label is None and _ASKS.search(label) and _asked_by(key, product) != Source.FIELD
        return {} if is_about_another else {field_name(label): Source.FIELD}
    is_anothers = by_label == Source.PLAIN_FIELD and _ASKS.search(key) and is_a_platform(key)
    return {field_name(label): None} if is_anothers else {}


def is_a_platform(words: str) -> bool:
    return bool(_A_KNOWN_NAME.search(words) or system_in(words) or re.search(r"\b(?:os|system|browser)\b", words))


def _is_anothers(above: Sequence[str], answer: str, is_repeated: bool, product: Product) -> bool:
    """Package managers and hardware lists print "Version: 1.2" too, and config files have it in quotes."""
    subject = _IN_A_LISTING.match(above[-1]) if above else None
    if subject and product.name.fullmatch(above[-1][subject.end() :].strip(' "')):
        return False
    if is_repeated or answer.startswith(("'", '"')) or any(map(_IN_A_LISTING.match, above)):
        return True
    number = _NUMBER.search(answer)
    return number is not None and any(_may_have(line, number[0]) for line in above[-2:] if len(line) < 60)


def _may_have(line: str, version: str) -> bool:
    """Whether a line such as "Browser: Firefox" names something that the "Version" below it could be of."""
    if "browser" in line and "." not in line and 10 <= release(version)[0] < 200:
        return True
    system, name = system_in(line), _A_KNOWN_NAME.search(line)
    if system and (major := release(version)[0]) >= 7:  # products' own numbers are mostly lower
        return f" {major}" in (system_in(f"{split_system(system)[0].lower()} {version}") or "")
    if _A_SIDE.match(line):
        return True
    usual = known(name[0]) if name and not re.search(r"\d", line) else None
    return bool(usual and (plausible(usual, version) if has_majors(usual) else name and name[0] == line.strip("#*-: ")))


def _answer(lines: Sequence[str], product: Product, source: Source) -> list[Claim]:
    is_direct = source in (Source.FIELD, Source.ADD_ON_FIELD)
    numbers = [number for line in lines for number in numbers_in(line) if not is_left_behind(number)]
    named = [number for number in numbers if product.before_version.search(words_before(number))]
    others = {number[0] for number in numbers if _is_owned(number, is_direct and number.string == lines[0])}
    if chosen := named or [number for number in numbers if number[0] not in others]:
        return [Claim(Source.FIELD if named else source, release_at(chosen[0].string, chosen[0].start()))]
    is_a_branch = any(_A_BRANCH.search(line) for line in lines if len(line) < REACH)  # a longer one is the form's hint
    return [Claim(source, None)] * is_a_branch


def _is_owned(number: re.Match[str], is_direct: bool) -> bool:
    """In the direct answer to a question that names the product, only a well-known name makes a number another's."""
    before = words_before(number)
    if not is_direct:
        return has_an_owner(_NO_OWNER.sub("", before))
    word = re.search(r"([a-z][\w.+]*?)\W*(?:version\W*)?v?$", before)
    return bool(word and (known(word[1]) or system_in(word[1]) or "version" in word[0]))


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
    return not (is_an_answer or _is_of_its_client(before[-20:], product))


def _stands_for_the_product(number: re.Match[str], before: str, in_title: bool, product: Product) -> bool:
    if before and not in_title and before[-1] not in " v([到至":  # as in a path; most numbers stop here
        return False
    if kind := _AFTER_ADD_ON.search(before):
        return not product.is_well_known and (kind[0].startswith("and ") or not has_an_owner(before[: kind.start()]))
    if move := _MOVES_TO.search(before) or _FROM_ONE_TO.search(before):
        leading = before[: move.start()]
        if is_a_platform(leading[-25:]) or _NOT_YET.search(leading):
            return False
        return move.re is _MOVES_TO or not (has_an_owner(leading) or leading.endswith(("going ", "update ")))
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


def product_key(names: Sequence[str]) -> str | None:
    """Its name among an environment's packages."""
    return known(names[0]) or names[0] if names else None


def with_product(report: Report, names: Sequence[str], version: str | None) -> Report:
    """With the product among its packages, so that a group of reports can be told by its versions."""
    if not (version and (key := product_key(names))):
        return report
    packages = report.environment.packages | {key: version}
    return replace(report, environment=replace(report.environment, packages=packages))


def product_version(
    report: Report, names: tuple[str, ...], forms: Templates = (), released: Sequence[Numbers] = ()
) -> str | None:
    """None where it states none, or runs a commit or a nightly. `released` is in order, and empty if unknown."""
    claims = []
    for claim in (claim for claim in _claims(report, names, forms) if _may_be_released(claim, released)):
        claims.append(claim)
        if claims[0].source == Source.FIELD and len(release(claims[0].version or "")) > 2:
            break  # nothing could outrank it or make it more exact
    # The first of the most trusted claims wins, and others may only make it more exact.
    # Of versions that are only mentioned the newest counts, since the others tend to be there for comparison.
    claims.sort(
        key=lambda claim: (claim.source, release(claim.version or "")[:2] * (claim.source == Source.PROSE)),
        reverse=True,
    )
    best = claims[0].version if claims else None
    if best and claims[0].source == Source.UNNAMED and _disagree(claims):
        return None
    if best is None or len(release(best)) > 2:
        return best
    exact = re.compile(rf"{re.escape(best.removesuffix('.x'))}\.\d\d?(?!\d)")  # a longer number counts builds
    others = (claim.version for claim in claims if claim.source != Source.PACKAGE)
    return next((other for other in others if other and exact.match(other)), best)


def _disagree(claims: Sequence[Claim]) -> bool:
    """Numbers with no name and from different major versions are unlikely to be all the product's."""
    return len({release(claim.version)[0] for claim in claims if claim.version and claim.source == Source.UNNAMED}) > 1


def _may_be_released(claim: Claim, released: Sequence[Numbers]) -> bool:
    """A number that the product never had is another program's. The list may lack the newest and the oldest."""
    if claim.version is None or not released:
        return claim.source != Source.DOUBTFUL
    numbers = release(claim.version)
    if any(numbers[: len(each)] == each[: len(numbers)] for each in released):
        return True
    if claim.source in _BY_NAME and (numbers < released[0] or any(numbers[0] == each[0] for each in released)):
        return True
    return claim.source != Source.DOUBTFUL and any(_comes_next(numbers, each) for each in released)


def _comes_next(numbers: Numbers, earlier: Numbers) -> bool:
    place = next(at for at, (new, old) in enumerate(zip(numbers, earlier, strict=False)) if new != old)
    return 0 < numbers[place] - earlier[place] <= (2 if place else 1) and sum(numbers[place + 1 : 3]) <= 2


def names_a_build(report: Report, names: tuple[str, ...], forms: Templates = ()) -> bool:
    """Whether the reporter says what they run, be it a version, a commit or a nightly."""
    return any(_claims(report, names, forms))


def _claims(report: Report, names: tuple[str, ...], forms: Templates) -> Iterator[Claim]:
    written = f"{report.text}\n.\n{report.title}"
    text, product = prepare(written).full, product_called(names)
    initials = "".join(word[:1] for word in product.pieces)
    if len(initials) > 1 and not is_a_platform(initials) and re.search(rf"\b{re.escape(initials.upper())}\b", written):
        product = product_called((*names, initials))
    text = _ASKS_BY_KIND.sub(r"\1 version:", "\n" + (_WANTED.sub("", text) if " => " in text else text))[1:]
    if not product.is_well_known and _IS_ABOUT_AN_ADD_ON.search(text):
        product = product._replace(is_add_on=True)
    if not product.is_add_on and any(chip in text for chip in WORDS["chips"]):
        product = product._replace(pieces=("firmware", *product.pieces))
    yield from field_claims(text, product, forms)
    if names:
        listed = (report.environment.packages.get(known(name) or name) for name in names)
        yield from mention_claims(text, product)
        yield from (Claim(Source.LIST, release_at(version, 0)) for version in listed if version)
