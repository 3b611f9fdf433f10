"""Turns a native symbol, as any tool prints it, into the function's plain name."""

import json
import logging
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from ..text.deferred import deferred

_LONGEST_SYMBOL = 2000
_MANGLED = deferred(r"(?:_?_[ZR]|_?\$[sS]|\?[\w?$])[\w$.@?]+")
_EMBOLDENED = deferred(r"^\*\*\w+(?:\*\*)?")  # Markdown's reading of `__GI_raise`
_OBJECTIVE_C = deferred(r"(?:__\d+)?[-+]\[[\w()]+ [\w:.]+\]\w*")
_LEAD_IN = deferred(
    r"(?:(?:non-)?virtual thunk to|(?:public|private|protected):|static"
    r"|specialized|@objc|(?:implicit )?closure #\d+ in|(?:partial apply|protocol witness) for)\s+"  # Swift's
)
_PUNCTUATION = deferred(r"operator(?:\(\)|\ (?:new|delete)|\ ?[-<>=!+*/%&|^~]{1,3})|->|[<({\[\]})>]|\s+")
_RETURN_TYPE = deferred(
    r"(?:void|bool|char|short|int|long|float|double|unsigned|signed|const|auto|virtual|class|struct|__cdecl)[*&]*"
    r"|decltype.*|.*[*&]"
)
_QUALIFIED_NAME = deferred(r"(?:\(anonymous namespace\)|[A-Za-z_]\w*)(?:::|<)")
_SUFFIX = deferred(r"(?:\+(?:0x)?[0-9a-f]+|(?<=[a-z]{3})(?<!operator)\+|@@?[A-Z][\w.]*|@plt|\[abi:\w+\])+$|\[abi:\w+\]")
_RUST_HASH = deferred(r"(?:::h[0-9a-f]{16}\w{0,4})?(?:::v?\d[\w.-]*)?$|\[[0-9a-f]{8,16}\]")
_NAME = deferred(r"[A-Za-z_~$<{]|\(anonymous|`anonymous")
_UNKNOWN = deferred(r"<(?:unknown|redacted|unavailable)|_*lldb_unnamed_symbol|(?i:unknown)$")

_PROGRAM = Path(__file__).with_name("demangler.py")

log = logging.getLogger(__name__)


def function_name(printed: str) -> str | None:
    """The name that `printed` starts with: demangled, without return type, parameters or what follows."""
    printed = printed.strip()[:_LONGEST_SYMBOL]
    printed = _EMBOLDENED.sub(lambda name: name[0].replace("*", "_"), printed)
    if re.match(r"ZN\d", printed):
        printed = f"_{printed}"  # Windows drops the underscore
    if mangled := _MANGLED.match(printed):
        printed = demangle(mangled[0].partition("@@GLIB")[0].rstrip("."))
    if method := _OBJECTIVE_C.match(printed):
        return method[0]
    while lead_in := _LEAD_IN.match(printed):
        printed = printed[lead_in.end() :]
    words = _words(printed)
    name = next(words, "")
    for following in words:
        returns = _RETURN_TYPE.fullmatch(name) or (not name.endswith(")") and _QUALIFIED_NAME.match(following))
        if not returns and following != "const" and not following.startswith(("const::", "const&", "const*")):
            break
        name = following if returns else name + following.removeprefix("const")
    name = " ".join(name.split())  # brackets may span lines
    name = _without_parameters(_SUFFIX.sub("", name.rstrip("`,;").removeprefix("::")))
    name = _RUST_HASH.sub("", name) if "::" in name else name
    return name if _NAME.match(name) and not _UNKNOWN.match(name) else None


def _words(text: str) -> Iterator[str]:
    """Split at the spaces that are outside all brackets."""
    depth = start = 0
    for mark in _PUNCTUATION.finditer(text):
        if mark[0] in "<({[":
            depth += 1
        elif mark[0] in ">)}]":
            depth = max(depth - 1, 0)
        elif depth == 0 and mark[0].isspace():
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:].partition("\n")[0] if depth else text[start:]


def _without_parameters(name: str) -> str:
    depth, opened = 0, None
    for mark in _PUNCTUATION.finditer(name):
        if mark[0] in "<({[":
            if depth == 0:
                opened = mark.start() if mark[0] == "(" else None
            depth += 1
        elif mark[0] in ">)}]":
            depth = max(depth - 1, 0)
            if depth == 0 and name.startswith(("::", "."), mark.end()):
                opened = None  # the function that encloses a lambda, or an anonymous namespace
    return name[:opened]


class _Helper:
    """Demangles in a process of its own: a symbol of 150 characters can take the library minutes and gigabytes."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._spent = False

    def demangle(self, symbol: str) -> str:
        if self._spent:
            return symbol
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", _PROGRAM], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        assert self._process.stdin
        assert self._process.stdout
        try:
            self._process.stdin.write(f"{json.dumps(symbol)}\n".encode())
            self._process.stdin.flush()
            return str(json.loads(self._process.stdout.readline()))
        except (OSError, ValueError):
            log.warning("Demangling went over its limits, so the report's remaining symbols stay as they are")
            self._spent = True
            return symbol

    def close(self) -> None:
        if self._process:
            with suppress(OSError):
                self._process.communicate()


_helper: ContextVar[_Helper | None] = ContextVar("helper", default=None)


@contextmanager
def one_budget() -> Iterator[None]:
    """All symbols in the block share one process, and so its limits. It starts only if there is one."""
    helper = _Helper()
    token = _helper.set(helper)
    try:
        yield
    finally:
        _helper.reset(token)
        helper.close()


def demangle(symbol: str) -> str:
    """The symbol as it is, if it can't be read."""
    if helper := _helper.get():
        return helper.demangle(symbol)
    with one_budget():
        return demangle(symbol)
