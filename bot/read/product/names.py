"""What reporters call the product, and the patterns that find that name."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...domain.resources import read_data
from ...text.deferred import deferred
from ...text.forms import field_name
from ..environment.names import KNOWN_NAME, any_of, known, spellings
from ..environment.systems import system_in

WORDS: dict[str, frozenset[str]] = {
    key: frozenset(words.split()) for key, words in read_data("environment/product.yml").items()
}
PACKAGING = rf"-(?:{'|'.join(sorted(WORDS['packagings']))})\b"

_PART = rf"(?:{'|'.join(sorted(WORDS['parts']))})\b"
ADD_ON = rf"(?:{'|'.join(sorted(WORDS['add_ons']))}|add-on|plug-in)"
BUILD = rf"(?:{'|'.join(sorted(WORDS['builds']))})\b"
A_KNOWN_NAME = deferred(rf"\b{KNOWN_NAME}\b")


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
    words = field_name(re.sub(rf"^\w+-{ADD_ON}-|home.assistant", "", name)).split()
    dropped = WORDS["add_ons"] | WORDS["hosts"] | WORDS["editions"] | WORDS["parts"]
    return "-".join(word for word in words if word not in dropped and not known(word))


@lru_cache(maxsize=256)
def product_called(names: tuple[str, ...]) -> Product:
    # "foo-NAME" is another package, unless it is the folder of a release build.
    start = r"(?<![a-z\d])(?<!@types/)(?:(?<![a-z\d][-_])|(?=\w+-rel\b))"
    # A repository's name runs words together that people write apart.
    spaced = any_of(" ".join(re.sub(r"[ _-]", "", each)).replace(" ", "", 1) or each for each in names)
    ending = rf"d?(?:[ ./_-]?{_PART}|{PACKAGING}| {ADD_ON}){{0,2}}(?: \w+ {_PART})?"
    name = rf"{start}{spaced}{ending}" if names else "(?!)"
    build = rf"(?: \(?{BUILD}\)?){{0,3}}(?: for \w+(?= v))?"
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


def is_of_its_client(words: str, product: Product) -> bool:
    return product.words[-1].endswith("server") and re.search(r"\b(?:app|client)\b", words) is not None


def is_a_platform(words: str) -> bool:
    return bool(A_KNOWN_NAME.search(words) or system_in(words) or re.search(r"\b(?:os|system|browser)\b", words))
