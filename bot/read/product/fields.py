"""The claims that a report's fields make: a label or a question, and its answer."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from ...domain.errors import UserError
from ...domain.version import release
from ...text.deferred import deferred
from ...text.forms import Templates, field_name
from ...text.yaml_document import Document
from ..environment.names import has_majors, known, plausible
from ..environment.systems import split_system, system_in
from .names import A_KNOWN_NAME, BUILD, WORDS, Product, is_a_platform, is_of_its_client
from .numbers import (
    MOST_NUMBERS,
    NUMBER,
    REACH,
    Claim,
    Source,
    has_an_owner,
    is_left_behind,
    numbers_in,
    release_at,
    words_before,
)

_ANSWER_LINES = 4
_IN_OTHER_LANGUAGES = "|".join(sorted(WORDS["version"]))
# A search is far quicker if each alternative opens with a letter.
_ASKS = deferred(r"versions?(?![eó])|ver\b(?<!\wver)|release|build(?<=affected build)|" + _IN_OTHER_LANGUAGES)
_UNSPACED = "|".join(word for word in sorted(WORDS["question"] | WORDS["add_ons"]) if word > "\u3000")
_WORD = deferred(rf"{_UNSPACED}|[^\W_]+?(?={_UNSPACED}|[\W_]|$)")
_OF_WHAT = deferred(
    r"(?: numbers?)? (?:of|for|de[lrs]?|d[uaoi]|von) (.*?)(?: (?:are|do|did|does|is|ha[sd]|you|that|where)\b|$)"
)
_ANOTHER_TIME = deferred(r"\b(?:work(?:s|ed|ing)|good|previous\w*|prior|old|last|fix\w*|expected|minimum|available)\b")
_ASIDE = deferred(r"\([^()]{0,90}\)")
_LEVEL = deferred(r"^\[?(?:info|debug|note)\]?:? +(?=version)")
_LABEL_END = deferred(r"[:?|]|[ =\[-]+(?=\"?v?\d+\.\d\S*(?: \(.*\))?$)")
_RULE = deferred(r"[ :|]*+-[ :|-]++")
_A_BRANCH = deferred(r"\b(?:master|main|trunk|nightly|head|commit|(?=[a-f]*+\d)(?=\d*+[a-f])[\da-f]{7,40})\b")
_A_SIDE = deferred(r"\W*(?:client|server|engine):(?: docker.*)?$")  # in the output of `docker version`
_NO_OWNER = deferred(rf"\b(?:docker )?{BUILD}|v?\d\S* (?:to|->|→) ")
_IN_A_LISTING = deferred(r"(?:package|(?:file)?name|product|vendor|source|description|id)\s*[:=]")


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
    if is_of_its_client(label, product):
        return None
    if "app" in words and product.is_add_on:
        return Source.DOUBTFUL
    return Source.PLAIN_FIELD if "app" in words or set(subject) <= set(product.words) else Source.DOUBTFUL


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


def _is_anothers(above: Sequence[str], answer: str, is_repeated: bool, product: Product) -> bool:
    """Package managers and hardware lists print "Version: 1.2" too, and config files have it in quotes."""
    subject = _IN_A_LISTING.match(above[-1]) if above else None
    if subject and product.name.fullmatch(above[-1][subject.end() :].strip(' "')):
        return False
    if is_repeated or answer.startswith(("'", '"')) or any(map(_IN_A_LISTING.match, above)):
        return True
    number = NUMBER.search(answer)
    return number is not None and any(_may_have(line, number[0]) for line in above[-2:] if len(line) < 60)


def _may_have(line: str, version: str) -> bool:
    """Whether a line such as "Browser: Firefox" names something that the "Version" below it could be of."""
    if "browser" in line and "." not in line and 10 <= release(version)[0] < 200:
        return True
    bare = _ASIDE.sub("", line)  # a program's banner may name its platform there
    system, name = system_in(line), A_KNOWN_NAME.search(bare)
    if system and (major := release(version)[0]) >= 7:  # products' own numbers are mostly lower
        return f" {major}" in (system_in(f"{split_system(system)[0].lower()} {version}") or "")
    if _A_SIDE.match(line):
        return True
    usual = known(name[0]) if name and not re.search(r"\d", bare) else None
    is_only_names = not A_KNOWN_NAME.sub("", bare).strip("#*-: ")
    return bool(usual and (plausible(usual, version) if has_majors(usual) else is_only_names))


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
