"""Evidence, and the people whom it points to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Reason:
    """One piece of evidence. `words` are the bot's own; `quotes` follow them and are a stranger's text."""

    words: str
    quotes: tuple[str, ...] = ()


def stored_reasons(stored: Iterable[Mapping[str, Any]]) -> tuple[Reason, ...]:
    """From their JSON."""
    return tuple(Reason(each["words"], tuple(each["quotes"])) for each in stored)


@dataclass(frozen=True, slots=True)
class Owner:
    handle: str  # "login" or "org/team", with no @
    reason: Reason
