"""The two ways in which a problem's file matches text: plain signs and re2 patterns. Both take linear time."""

import re
import string
from functools import lru_cache
from typing import Any

import re2

MAX_PROGRAM = 5000  # re2 instructions, which bound the work for each byte of a report

PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_LOWER_CASE = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_SPACE_OUTSIDE_CLASS = re.compile(r"\\Q.*?\\E|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|( +)")


def squash(text: bytes) -> bytes:
    """Only the letters and digits, which survive wrapping, flattening and Markdown."""
    return text.translate(_LOWER_CASE, PUNCTUATION)


def encode(text: str) -> bytes:
    return text.encode(errors="replace")  # JSON can carry lone surrogates


def options() -> Any:
    chosen = re2.Options()
    chosen.case_sensitive = False
    chosen.never_capture = True
    chosen.log_errors = False
    return chosen


def expand(pattern: str) -> bytes:
    """Let a space stand for any white space and Markdown emphasis, and ^ and $ for the ends of a line."""
    return encode("(?m)" + _SPACE_OUTSIDE_CLASS.sub(lambda part: r"(?:[\s`*]+)" if part[1] else part[0], pattern))


@lru_cache(maxsize=2048)
def compile_pattern(pattern: str) -> Any:
    try:
        compiled = re2.compile(expand(pattern), options())
    except re2.error as error:
        reason = error.args[0].decode(errors="replace").partition(":")[0]
        raise ValueError(f"not an RE2 pattern ({reason})") from error
    if compiled.programsize > MAX_PROGRAM:
        raise ValueError("the pattern is too complex: use smaller repeat counts, or split it")
    return compiled


def occurs(pattern: str, text: bytes) -> bool:
    return compile_pattern(pattern).search(text) is not None
