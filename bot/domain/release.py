"""Releases, the fix of an issue, and what that fix means for the version that a reporter runs."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from .version import is_older, order, release


@dataclass(frozen=True, slots=True)
class Release:
    """A published release, or a bare tag."""

    tag: str
    published_at: datetime | None = None
    prerelease: bool = False


@dataclass(frozen=True, slots=True)
class Change:
    """The commit that closed an issue."""

    commit: str
    pull_request: int | None = None
    merged_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Closing:
    change: Change | None = None  # None where it was closed by hand
    reopened_at: datetime | None = None  # the last time


@dataclass(frozen=True, slots=True)
class Outlook:
    """`kind` is None where the versions don't tell."""

    kind: Literal["upgrade", "regression"] | None
    fixed_in: str | None  # None while the fix is in no release
    version: str | None  # the reporter's


class Statement(NamedTuple):
    versions: tuple[str, ...]  # one for each line of releases that got the fix
    comment: int  # its id, or 0 where a history has none


class Workaround(NamedTuple):
    text: str  # Markdown, not yet safe to print
    comment: int


@dataclass(frozen=True, slots=True)
class Fix:
    """A fix with no version is in no release yet."""

    versions: tuple[str, ...] = ()  # the first that has it, in each line of releases
    previews: tuple[str, ...] = ()  # pre-releases that had it before then
    lacking: tuple[str, ...] = ()  # versions with a higher number that came out before it
    change: Change | None = None
    comment: int | None = None  # the reply that states it
    workaround: Workaround | None = None


PENDING = Fix()  # GitHub did not answer in time, and will be asked again


def outlook_for(fix: Fix, version: str | None) -> Outlook:
    if not fix.versions:
        return Outlook(None, None, version)
    if version is None:
        return Outlook(None, fix.versions[-1], None)
    # A backport counts only within its own line: 2.12.5 says nothing of 2.13.0.
    fixed_in = next((each for each in fix.versions if release(each)[:2] >= release(version)[:2]), fix.versions[-1])
    return Outlook(_kind(fix, fixed_in, version), fixed_in, version)


def _kind(fix: Fix, fixed_in: str, version: str) -> Literal["upgrade", "regression"] | None:
    runs, fixed = order(version), order(fixed_in)
    if runs in map(order, fix.previews):
        return "regression"
    if runs in map(order, fix.lacking) or not release(version):
        return None
    if runs.is_prerelease and order(runs.base_version) == order(fixed.base_version) and runs < fixed:
        # Only the commit tells whether a build from before the release has the fix, and only for a tagged one.
        return "upgrade" if fix.comment is None and fix.change and not runs.is_devrelease else None
    if is_older(version, fixed_in):
        return "upgrade"
    return "regression" if runs >= fixed else None
