"""Patterns that are compiled when they are first used. One report needs few of them, and compiling is slow."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)  # so this runs once for each method
        return value


def deferred(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, for a constant. A match's `re` is the compiled pattern, and not this."""
    return cast(re.Pattern[str], _Deferred(pattern, flags))
