"""CODEOWNERS files and their path patterns, as GitHub reads them."""

import re
from functools import lru_cache
from typing import Any

import re2
from codeowners import path_to_regex

_MAX_LENGTH = 1000

PathRule = tuple[str, tuple[str, ...]]  # a path pattern and its owners

HANDLE = re.compile(r"@[A-Za-z0-9][\w-]*(/[\w.-]+)?", re.ASCII)
_EMAIL = re.compile(r"[^@]+@[^@]+")


def is_glob(pattern: str) -> bool:
    """GitHub has no negation, character ranges or escaped `#`, though the library accepts them."""
    return 0 < len(pattern) <= _MAX_LENGTH and not re.search(r"^!|^\\#|(?<!\\)[\[\]]|\\\\|\\$", pattern)


def matches(pattern: str, path: str) -> bool:
    # Most lines of a long CODEOWNERS file are ruled out here, and never compiled.
    if not all(part in path for part in re.split(r"[*?/\\]", pattern)):
        return False
    return _compiled(pattern).search(path) is not None


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> Any:
    # RE2, because Python's engine backtracks for minutes on a pattern with many stars.
    return re2.compile(re.sub(r"(?<!\\)\\Z", "$", path_to_regex(pattern).pattern))


@lru_cache(maxsize=8)
def codeowners_rules(text: str) -> tuple[PathRule, ...]:
    """The library's own reader takes names in trailing comments for owners, and fails on a stray bracket."""
    rules = []
    for line in text.removeprefix("\ufeff").splitlines():
        words = re.findall(r"(?:\\.|\S)+", re.split(r"(?:^|\s)#", line, maxsplit=1)[0])
        if words and is_glob(words[0]) and all(HANDLE.fullmatch(word) or _EMAIL.fullmatch(word) for word in words[1:]):
            rules.append((words[0], tuple(word[1:] for word in words[1:] if word.startswith("@"))))
    return tuple(rules)
