"""PHP's exceptions, and its stacks as Xdebug, Symfony and JSON logs print them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..report import Error, Frame
from ..stacks import Found, Stack, error_of, find_frames, last_lines, last_match, stacks

_FILE = r"(?:[A-Za-z]:|phar:)?[^\n:()\"]{0,300}?[^\s:()\"]"
_SCRIPT = r"\S{1,300}\.(?:php|phtml|inc)"
_FUNCTION = r"(?:[\w\\@$]++|->|::|\{(?:main|closure[^{}\n]{0,300})\}){1,20}+"
_NUMBERED = re.compile(
    rf"""
    (?<![^\s"']) \#(?P<number>\d{{1,3}}) \s+
    (?: (?: (?P<file>{_FILE}) \((?P<line>\d{{1,9}})\) (?:\ :\ eval\(\)'d\ code\(\d+\))?
          | \[internal\ function\] | unknown )
        : \s+ (?P<function>{_FUNCTION}) \(
      | (?P<main>\{{main\}}) )
    """,
    re.VERBOSE,
)
_XDEBUG = re.compile(
    rf"(?<!\S)\d{{1,3}}\.\s(?P<function>{_FUNCTION})\(.{{0,600}}?\)\s(?P<file>{_SCRIPT}):(?P<line>\d{{1,9}})"
)
_SYMFONY = re.compile(rf"(?<!\S)(?P<function>{_FUNCTION})\(\)\sat\s(?P<file>{_SCRIPT}):(?P<line>\d{{1,9}})")
_JSON = re.compile(
    r"""
    "file":\ ?"(?P<file>[^"\n]{1,400})", \s* "line":\ ?(?P<line>\d{1,9}), \s*
    "function":\ ?"(?P<function>[^"\n]{1,300})"
    (?: ,\s* "class":\ ?"(?P<class>[^"\n]{1,300})", \s* "type":\ ?"(?P<call>->|::) )?
    """,
    re.VERBOSE,
)
_CLASS = r"(?:\w{1,60}\\{1,4}){0,12}[A-Z]\w{0,80}"
_THROWN = re.compile(
    rf"""
    (?: (?:Uncaught|Next)\ (?!exception)(?P<uncaught>{_CLASS}) :\s
      | [Ee]xception\ '(?P<quoted>{_CLASS})'\ with\ message\ '
      | \((?P<logged>{_CLASS})\(code:\ \w{{1,12}}\):\s                                      # Monolog
      | (?<![\w\\]) (?P<named>(?:\w{{1,60}}\\{{1,4}}){{0,12}}(?=[A-Z])\w{{0,80}}(?:Exception|Error)) :\s
      | (?P<level>(?:Fatal|Parse)\ error|Warning|Notice|Deprecated) :\s++ (?!Uncaught) )
    (?P<message>.{{0,1500}}?) '? \s (?:in|at) \s (?P<file>{_FILE}) (?::|\ on\ line\ ) (?P<line>\d{{1,9}}) \)? (?!\S)
    """,
    re.VERBOSE | re.DOTALL,
)
_CONSOLE = re.compile(rf"\[(?P<type>{_CLASS})(?: \(\d+\))?\]\s+(?P<message>.+)")  # Symfony's box


def parse(text: str) -> Iterator[Found]:
    for pattern in (_NUMBERED, _XDEBUG, _SYMFONY, _JSON):
        for stack in stacks(text, find_frames(pattern, text, _frame), gap=40 if pattern is _JSON else 2):
            error, origin = _thrown(stack)
            if len(stack.hits) > 1 or (error and stack.frames[0].line):
                calls = replace(stack, hits=stack.hits[::-1]) if pattern is _XDEBUG else stack
                wraps = bool(re.search(r"\bNext \S+: ", stack.before[:300]))
                yield calls.of_calls(origin).trace("php", error, secondary=wraps)


def _frame(match: re.Match[str]) -> Frame:
    parts = match.groupdict()
    function = parts.get("main") or "".join(parts.get(name) or "" for name in ("class", "call", "function"))
    file = match["file"] and match["file"].replace("\\/", "/")
    return Frame(_unescaped(function), file, int(match["line"]) if match["line"] else None)


def _thrown(stack: Stack) -> tuple[Error | None, Frame]:
    """The error above a stack, and the place where it was thrown."""
    above = last_lines(stack.before, 10)
    if thrown := last_match(_THROWN, above):
        kind = next(filter(None, thrown.group("uncaught", "quoted", "logged", "named", "level")))
        return error_of(_unescaped(kind), thrown["message"]), Frame(None, thrown["file"], int(thrown["line"]))
    boxed = last_match(_CONSOLE, above)
    return (error_of(boxed["type"], boxed["message"]) if boxed else None), Frame()


def _unescaped(name: str) -> str:
    return re.sub(r"\\+", r"\\", name)
