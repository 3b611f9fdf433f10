"""Reads which version of the repository's own product the reporter runs.

Fields and mentions each make a claim, and the most trusted claim wins. A wrong version is worse than none, because the
bot would tell the reporter to upgrade, so a number that may well be another program's makes no claim.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...domain.version import release
from ...text.forms import Templates
from ..environment.names import known
from ..environment.text import prepare
from ..report import Report
from .fields import field_claims
from .mentions import mention_claims
from .names import ADD_ON, WORDS, is_a_platform, product_called, product_names
from .numbers import Claim, Numbers, Source, release_at

__all__ = ["is_a_platform", "names_a_build", "product_key", "product_names", "product_version", "with_product"]

_IS_ABOUT_AN_ADD_ON = re.compile(
    r"\b(?:th(?:e|is)|your|custom) (?:plug-?in|add-?on|mod|extension|integration|adapter)\b"
)

_WANTED = re.compile(r"[~^]?\d\S{0,30} => (?=\d)")  # envinfo's "wanted => installed"
_ASKS_BY_KIND = re.compile(rf"(\n[ *-]{{0,8}}+(?:app|application|firmware|fw|{ADD_ON})):(?= v?\d+\.\d)")


_BY_NAME = frozenset({Source.LIST, Source.OUTPUT, Source.FIELD})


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
