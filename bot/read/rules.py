"""Spares a text the patterns that could not match it. Most of reading's time would go on those."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Generic, TypeVar

import re2

T = TypeVar("T")

_FEW_SIGNS = 20  # up to so many, a search for each is quicker than a sieve


class Sieve(Generic[T]):
    """Finds in one pass which items have a sign in a text. A sign is a string, or a pattern that RE2 can read too."""

    def __init__(self, signed: Iterable[tuple[T, Iterable[str | re.Pattern[str]]]]) -> None:
        self._items: list[T] = []
        self._signs = re2.Set.SearchSet()
        for item, signs in signed:
            self._items.append(item)
            self._signs.Add("|".join(re2.escape(sign) if isinstance(sign, str) else sign.pattern for sign in signs))
        self._signs.Compile()

    def __call__(self, text: str) -> list[T]:
        return [self._items[index] for index in sorted(self._signs.Match(text.encode(errors="replace")) or ())]


class Rule:
    """`signs` are plain strings, far quicker to look for than the pattern. Only lines that hold one are searched."""

    def __init__(self, signs: str | Sequence[str], pattern: str) -> None:
        self.signs = [signs] if isinstance(signs, str) else signs
        self._source = pattern
        self._present = Sieve((sign, [sign]) for sign in self.signs) if len(self.signs) > _FEW_SIGNS else None

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """A report has the signs of few rules, and compiling them all would delay every command."""
        return re.compile(self._source, re.A | re.M)

    def matches(self, text: str) -> Iterable[re.Match[str]]:
        lines = {}
        for sign in self._present(text) if self._present else self.signs:
            end = 0
            while (at := text.find(sign, end)) >= 0:
                end = text.find("\n", at)
                end = len(text) if end < 0 else end
                lines[text.rfind("\n", 0, at) + 1] = end
        if not lines:
            return ()
        return (match for start in sorted(lines) for match in self._pattern.finditer(text, start, lines[start]))


class Rules(Generic[T]):
    """Many rules, each with what a match of it means."""

    def __init__(self, rules: Iterable[tuple[T, Rule]]) -> None:
        self._sieve = Sieve(((meaning, rule), rule.signs) for meaning, rule in rules)

    def matches(self, text: str) -> Iterator[tuple[T, re.Match[str]]]:
        return ((meaning, match) for meaning, rule in self._sieve(text) for match in rule.matches(text))
