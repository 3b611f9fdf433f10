"""An issue, and a pull request that may fix it."""

from dataclasses import dataclass
from typing import Literal

from .reason import Reason
from .release import PENDING, Fix

UNRELEASED = "unreleased"


@dataclass(frozen=True, slots=True)
class Link:
    number: int  # the issue's
    pull: int
    confidence: float
    is_shown: bool = True  # if not, it is kept only for a language model to read
    is_named: bool = False  # the pull request says that it fixes the issue
    reasons: tuple[Reason, ...] = ()
    opinion: Literal["confirmed", "denied"] | None = None  # a language model's
    model: str | None = None  # the one that has read the pair

    @property
    def rank(self) -> tuple[bool, bool, bool, float, int]:
        """The likeliest sorts first."""
        return self.opinion != "confirmed", self.opinion == "denied", not self.is_named, -self.confidence, self.number


def version_of(fix: Fix | None) -> str | None:
    """The first that has a merged pull request, or UNRELEASED. None if that is not known."""
    if fix is None or fix == PENDING:
        return None
    return fix.versions[-1] if fix.versions else UNRELEASED
