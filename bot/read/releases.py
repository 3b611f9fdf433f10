"""Works out which release has a fix, from a repository's tags and what staff said."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from packaging.version import Version

from ..domain.issue import Issue
from ..domain.lookup import FixOf, ReleaseOf
from ..domain.project import Project
from ..domain.pull import PullRequest
from ..domain.release import Change, Fix, Release, Statement
from ..domain.version import order, parse, release
from .product import product_names

# "v1.2", "cli-v1.2", "pkg@1.2.0-beta.1", "release/2024-05-01", "REL_16_2"
_TAG = re.compile(
    r"(?P<prefix>.*?)[-_/@]?v?(?P<numbers>\d+(?:\.\d+)+|\d+(?:_\d+)+|\d{4}-\d\d-\d\d)"
    r"(?P<suffix>[-._]?(?:a|b|rc|alpha|beta|pre|preview|dev|post|m|canary|next|nightly)[-._]?\d*)?",
    re.IGNORECASE,
)
_NO_NAME = ("", "release", "releases", "rel", "version")

MAX_ASKED = 12  # closed issues of one fault
MAX_STRAYS = 3


class Shipped(NamedTuple):
    order: Version
    version: str  # as people write it
    tag: str
    is_final: bool
    published_at: datetime | None


def product_releases(releases: Iterable[Release], names: Collection[str], prefix: str | None = None) -> list[Shipped]:
    """Oldest first. Empty where tags of several packages leave open which is the product."""
    by_prefix: defaultdict[str, dict[Version, Shipped]] = defaultdict(dict)
    for listed in releases:
        if tag := _TAG.fullmatch(listed.tag[:100]):
            version = re.sub(r"[-_]", ".", tag["numbers"]) + (tag["suffix"] or "")
            if order := parse(version):
                is_final = not (listed.prerelease or order.is_prerelease)
                shipped = Shipped(order, version, listed.tag, is_final, listed.published_at)
                by_prefix[tag["prefix"].lower()].setdefault(order, shipped)
    if prefix is not None:
        own = [re.sub(r"(?:^|[-_/@])v$|[-_/@]$", "", prefix.lower())]
    else:
        own = [each for each in by_prefix if each in _NO_NAME or each in names]
        own = own or (list(by_prefix) if len(by_prefix) == 1 else [])
    return sorted({order: each for name in own for order, each in by_prefix[name].items()}.values())


def next_to_compare(shipped: Sequence[Shipped], change: Change, holds: Mapping[str, bool]) -> str | None:
    """The tag to ask about, or None once the answers in `holds` settle it.

    It bisects: only a change on the default branch closes an issue, so every version from some point on holds it.
    """
    low, high = _bounds(shipped, holds)
    if low >= high:
        return None if any(holds.values()) else next((tag for tag in _below_strays(shipped) if tag not in holds), None)
    # Usually it is the first release after the merge, which two answers confirm.
    later = (place for place, each in enumerate(shipped) if _is_later(each, change))
    guess = next(later, len(shipped))
    likeliest = [place for place in (guess, guess - 1) if low <= place < high]
    return shipped[likeliest[0] if likeliest else (low + high) // 2].tag


def releases_containing(shipped: Sequence[Shipped], holds: Mapping[str, bool]) -> Sequence[Shipped] | None:
    """None while that is not settled, or where the repository makes no releases."""
    low, high = _bounds(shipped, holds)
    is_settled = low >= high and (any(holds.values()) or holds.keys() >= set(_below_strays(shipped)))
    return [each for each in shipped[high:] if holds.get(each.tag, True)] if shipped and is_settled else None


def _below_strays(shipped: Sequence[Shipped]) -> list[str]:
    """With no dates, the highest tag may be an old stray. These might then be the newest."""
    if not shipped or shipped[-1].published_at:
        return []
    last_of_major = {each.order.major: each.tag for each in shipped}
    tags = [each.tag for each in shipped[-MAX_STRAYS:]][::-1] + [*last_of_major.values()][-MAX_STRAYS:]
    return list(dict.fromkeys(tags))


def _bounds(shipped: Sequence[Shipped], holds: Mapping[str, bool]) -> tuple[int, int]:
    """The first that holds it is at `low`, `high` or between them."""
    high = next((place for place, each in enumerate(shipped) if holds.get(each.tag)), len(shipped))
    return max((place + 1 for place in range(high) if shipped[place].tag in holds), default=0), high


def _is_later(listed: Shipped, change: Change) -> bool:
    return bool(listed.published_at and change.merged_at and listed.published_at >= change.merged_at)


def fix_of(
    statement: Statement | None, change: Change | None, containing: Sequence[Shipped] | None, shipped: Sequence[Shipped]
) -> Fix | None:
    """`containing` are the releases that hold the change: None where that is unknown. It outranks what staff recall."""
    stated = _released(statement.versions, shipped) if statement else ()
    if containing:
        first = next((each for each in containing if each.is_final), containing[0])
        backports = [each for each in stated if release(each)[:2] < first.order.release[:2]]
        previews = tuple(each.version for each in containing if each.order < first.order)
        return Fix((*backports, first.version), previews, change=change)
    if statement and stated:
        return Fix(stated, lacking=_out_before(stated[-1], shipped), change=change, comment=statement.comment)
    if change and containing is not None:
        return Fix(change=change)
    return None


def _released(versions: Sequence[str], shipped: Sequence[Shipped]) -> tuple[str, ...]:
    """A number that the product never had is another program's, or is still to come."""
    known = {each.order for each in shipped}
    return tuple(sorted((each for each in versions if not shipped or order(each) in known), key=order))


def _out_before(version: str, shipped: Sequence[Shipped]) -> tuple[str, ...]:
    date = next((each.published_at for each in shipped if each.order == order(version)), None)
    higher = (each for each in shipped if each.order > order(version))
    return tuple(each.version for each in higher if date and each.published_at and each.published_at < date)


def last_closed(issues: Iterable[Issue]) -> list[Issue]:
    """The last first: a fault that came back may have been fixed again. A duplicate's fix is its original's."""
    closed = [issue for issue in issues if issue.state == "closed" and not issue.duplicate_of]
    closed.sort(key=lambda issue: (issue.closed_at.timestamp() if issue.closed_at else 0, issue.number), reverse=True)
    # Where many were closed as repeats with no mark, the fix is likeliest at either end.
    return closed if len(closed) <= MAX_ASKED else closed[: MAX_ASKED // 2] + closed[-MAX_ASKED // 2 :]


def fix_lookup(issue: Issue, project: Project) -> FixOf:
    names = frozenset(product_names(project.full_name, project.config.product))
    return FixOf(project.locate(issue).reference, issue.closed_at, names, project.config.releases.tag_prefix)


def released_as(version: str | None, project: Project) -> Shipped | None:
    """The product's release of that version. "2.4" stands for 2.4.0."""
    wanted = parse(version or "")
    return next((each for each in reversed(own_releases(project)) if each.order == wanted), None) if wanted else None


def own_releases(project: Project) -> Sequence[Shipped]:
    """Oldest first."""
    names = product_names(project.full_name, project.config.product)
    return _cached_releases(project.releases, names, project.config.releases.tag_prefix)


_cached_releases = lru_cache(maxsize=64)(product_releases)


def release_lookup(pull: PullRequest, project: Project) -> ReleaseOf:
    names = frozenset(product_names(project.full_name, project.config.product))
    return ReleaseOf(project.locate(pull).reference, names, project.config.releases.tag_prefix)
