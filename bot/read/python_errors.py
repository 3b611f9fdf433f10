"""The exception line and the chaining that all of Python's traceback styles share."""

import re
from collections.abc import Iterable, Iterator

from ..text.deferred import deferred
from .report import Error
from .stacks import FENCE, Found, Stack, error_of, last_lines

_SUFFIXES = (
    "Error|Exception|Warning|Interrupt|Exit|ExceptionGroup|StopIteration|NotFound|DoesNotExist|Timeout|NotMet|NotOK"
)
_MODULES = r"(?:[\w<>]{1,60}\.){0,12}"
_ASIDE = r"(?: \(see above for traceback\)| in \w{1,40}(?=:))?"  # TensorFlow's and Starlark's
_USUAL = deferred(
    rf"(?<![^\s`*)^])(?P<type>{_MODULES}(?=_?[A-Z])\w{{0,80}}?(?:{_SUFFIXES}))\**(?:{_ASIDE}(?P<colon> ?:)|(?!\S))"
)
_UNUSUAL = deferred(rf"(?P<type>{_MODULES}_?[A-Z]\w*[a-z]\w*|(?:\w+\.)+\w+|error)(?:(?P<colon>:)(?: |$)|$)")
_UNUSUAL_IN_MID_LINE = deferred(r"(?<!\S)(?P<type>(?:\w{1,60}\.){1,12}\w{1,80}|(?:[A-Z][a-z]{1,20}){2,6}): ")
_SOURCE_BEFORE = deferred(r"(?:\b(?:raise|except|class|import|as|from|is|or|return)|[=,#└]|-> ?\d*) +$")
_HEADINGS = ("Note", "Node", "Message", "Arguments", "Edit", "Code", "Version", "Environment", "Versions")
_MARGIN = deferred(r"^ *(?:\| ?|E {2,})")
_NEXT_TRACEBACK = deferred(r"During handling of the above|The above exception was|(?<=\S )Traceback \(most recent")
_STARLARK_FAILURE = deferred(r"\s*fail\(.*\n+(?P<message>.+)")
_LAMBDA_FIELD = deferred(r'error(Type|Message)(?:": ?"|\n)([^"\n]{1,500})')
_CHAINED = deferred(r"(?P<cause>was the direct cause of)|During handling of the above")


def exception_below(after: str, *, strict: bool = False) -> Error | None:
    """The exception that follows a frame and its source lines. `strict` takes only names like `ValueError`."""
    lines = [_MARGIN.sub("", line).rstrip() for line in after.lstrip(" ").split("\n", 40)[:40]]
    filled = 0
    for index, line in enumerate(lines):
        if line == FENCE and filled > 2:
            break
        match = _usual(line, flattened=index == 0)
        if not match and not strict and index and filled <= 3:
            match = _unusual(line, is_first=filled == 0)
        if match:
            return _error(match["type"], line[match.end() :], lines[index + 1 :] if match["colon"] else [])
        filled += bool(line.strip(" ^~")) and index > 0 and not line.startswith((" ", "\t"))
    if not strict and (match := _UNUSUAL_IN_MID_LINE.search(lines[0])):
        return _error(match["type"], lines[0][match.end() :], [])
    failed = None if strict else _STARLARK_FAILURE.match(after)
    return error_of(None, failed["message"]) if failed else None


def exception_above(before: str) -> Error | None:
    """Sentry, Streamlit and AWS Lambda name the exception ahead of the frames."""
    above = last_lines(before, 12)
    if fields := dict(_LAMBDA_FIELD.findall(above)):
        return error_of(fields.get("Type"), fields.get("Message"))
    heading = last_lines(above, 2).removesuffix("\n").strip().removesuffix("Traceback:").strip()
    line = heading.rpartition("\n")[2]
    match = _USUAL.match(line) or _unusual(line, is_first=False)
    return error_of(match["type"], line[match.end() :]) if match and match["colon"] else None


def _usual(line: str, flattened: bool) -> re.Match[str] | None:
    for match in _USUAL.finditer(line):
        ahead = line[max(match.start() - 12, 0) : match.start()]
        is_source = _SOURCE_BEFORE.search(ahead) or match["type"] == "Warning"
        if not is_source and (match["colon"] or flattened or match[0] == line.strip()):
            return match
    return None


def _unusual(line: str, is_first: bool) -> re.Match[str] | None:
    """A name without a telling suffix counts if it is dotted or in CamelCase, or directly follows the source."""
    match = _UNUSUAL.match(line, len(line) - len(line.lstrip()))
    if not match:
        return None
    name = match["type"].rpartition(".")[2]
    is_class = name != name.lower()
    is_compound = "." in match["type"] or name[1:] != name[1:].lower()
    if match.start():  # indented like source code, so it must leave no doubt
        return match if is_class and is_compound and line[match.end() :] else None
    if match["colon"]:
        return match if is_compound or (is_first and line[match.end() :] and name not in _HEADINGS) else None
    return match if is_class and is_compound else None


def _error(kind: str, message: str, following: list[str]) -> Error:
    rest = [line for line in following[:3] if line]
    if rest and rest[0] != FENCE:
        is_announced = not message.strip() or message.endswith(":")
        is_wrapped = len(kind + message) > 55 and following[0][:1].islower() and not message.endswith(".")
        if is_announced or is_wrapped:
            message += " " + rest[0]
    return error_of(kind, _NEXT_TRACEBACK.split(message)[0])


def python_traces(found: Iterable[Stack]) -> Iterator[Found]:
    """Traces of stacks printed outermost first, with all but the most telling link of a chain marked secondary."""
    listed = list(found)
    errors = [exception_below(stack.after) for stack in listed]
    if listed and not errors[0]:  # above any later stack stands the exception of the one before it
        errors[0] = exception_above(listed[0].before)
    secondary = [(error.type or "").endswith("ExceptionGroup") if error else False for error in errors]
    for index, stack in enumerate(listed[1:], 1):
        earlier, later = errors[index - 1], errors[index]
        if earlier and later and (link := _CHAINED.search(stack.before)):
            # An exception that was handled is of little interest, unless it was only raised again.
            wraps = link["cause"] or earlier.type == later.type or (earlier.message or "\0") in (later.message or "")
            secondary[index if wraps else index - 1] = True
    for stack, error, is_secondary in zip(listed, errors, secondary, strict=True):
        yield stack.trace("python", error, outermost_first=not _is_from_debugger(stack), secondary=is_secondary)


def _is_from_debugger(stack: Stack) -> bool:
    """VS Code's debugger lists the innermost frame first."""
    heading = stack.before[-600:].partition("Exception has occurred: ")[2]
    return bool(heading) and "Traceback" not in heading
