"""A pattern that is tried only on the lines that could match it."""

import re
from collections.abc import Iterable, Sequence


class Rule:
    """`signs` are plain strings, far quicker to look for than the pattern. Only lines that hold one are searched."""

    def __init__(self, signs: str | Sequence[str], pattern: str) -> None:
        self._signs = [signs] if isinstance(signs, str) else signs
        self._pattern = re.compile(pattern, re.A | re.M)

    def matches(self, text: str) -> Iterable[re.Match[str]]:
        lines = {}
        for sign in self._signs:
            end = 0
            while (at := text.find(sign, end)) >= 0:
                end = text.find("\n", at)
                end = len(text) if end < 0 else end
                lines[text.rfind("\n", 0, at) + 1] = end
        if not lines:
            return ()
        return (match for start in sorted(lines) for match in self._pattern.finditer(text, start, lines[start]))
