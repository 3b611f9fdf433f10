"""Finds the errors that came with no frames, and those that stand apart from their frames."""

import re
from collections.abc import Sequence

from ..report import Error, Trace
from ..stacks import error_of, last_lines
from .printed import Placed, errors_in, logged_errors
from .reported import reported_error
from .shapes import Weight

MOST_ERRORS = 20
_QUOTED = re.compile(r'([`"])((?:[^\s`"]{1,200}+ ){2}[^\n`"]{1,500}+)\1')
_COMPARED = 40  # characters of a message: a copy in the title or in prose is often cut short or runs on

# The most telling first: a log's "msg" often says only that there was an error.
_MESSAGES = ("panic", "errormessage", "exceptionmessage", "error", "err", "exception", "message", "msg")
_TYPES = ("errortype", "exceptiontype", "errorclass", "exceptionclass", "errorname")
_KEY = r"(?P<key>(?:error|exception)(?:[ ._]?(?:message|type|class|name))?|err|panic|message|msg)"
_FIELD = re.compile(
    rf"""
    (?: ^\#{{1,6}}\ (?P<heading>) | "(?P<quoted>) | ^[\ *-]{{0,8}} | (?<=\ )(?=\w+=") ) {_KEY}
    (?(heading) (?:\ \([\w ]{{1,20}}\))?+ :?\ *\n\s*+ (?:```\s++)*+ | (?(quoted) (?:\n|":\ ?") | \**\ ?[:=]\**\ *"? ) )
    (?P<value> (?![\#{{\[`]|_No\ response_) (?(quoted)[^\n"]|.){{1,500}} )
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_CLASS = re.compile(r"(?P<type>[\w.:\\]{0,200}(?:Error|Exception))(?:: |$)")


def frameless_errors(title: str, text: str, outputs: Sequence[str], traces: Sequence[Trace]) -> list[Placed]:
    """The different errors that no trace has: the likeliest to have ended the run first, else in the text's order."""
    found = [placed for output in outputs for placed in sorted(errors_in(output), key=lambda placed: placed.position)]
    in_title = [placed._replace(weight=min(placed.weight, Weight.SIGNAL)) for placed in errors_in(title)]
    if not traces:  # or the lines at this level are a trace's own
        found += logged_errors(text)
        found = found or _last_resorts(text, outputs, "" if in_title else title)
    found += in_title
    kept: list[Placed] = []
    told = [str(trace.error).replace("`", "") for trace in traces if trace.error]
    for placed in sorted(found, key=lambda placed: -placed.weight):
        if placed.weight == Weight.SUMMARY and told:
            break
        error = placed.error
        is_signal = (error.type or "").startswith("SIG")
        words = gist(error).replace("`", "")
        if words and not any(words in other or (is_signal and str(error.type) in other) for other in told):
            kept.append(placed)
            told.append(str(error).replace("`", ""))
            if len(kept) == MOST_ERRORS:
                break
    return kept


def gist(error: Error) -> str:
    return (error.message or error.type or "").removesuffix("...")[:_COMPARED]


def error_near(before: str, after: str) -> Error | None:
    """The error of a stack whose own format shows none."""
    just_above = [placed for placed in errors_in(last_lines(before, 2)) if placed.weight >= Weight.STATED]
    same_record = after.partition("}")[0] if after.lstrip().startswith(",") else ""
    return labelled_error(before + same_record) or (
        max(just_above, key=lambda placed: placed[:2]).error if just_above else None
    )


def _last_resorts(text: str, outputs: Sequence[str], title: str) -> list[Placed]:
    quoted = "\n".join(span[2] for span in _QUOTED.finditer(text))  # in a sentence, a line loses its edges
    if found := quoted and [*errors_in(quoted), *logged_errors(quoted)]:
        return found
    labelled = (labelled_error(output) for output in outputs if "rror message" in output or "rror Message" in output)
    error = next(filter(None, labelled), None) or reported_error("\n\n".join(outputs), text, title)
    return [Placed(Weight.LOGGED, 0, error)] if error else []


def labelled_error(text: str) -> Error | None:
    fields = {re.sub(r"[ ._]", "", field["key"].lower()): _value(field) for field in _FIELD.finditer(text)}
    kind = next((fields[key] for key in _TYPES if key in fields), None)
    for message in (fields[key] for key in _MESSAGES if key in fields):
        named = _CLASS.match(message)
        kind = kind or (named["type"] if named else None)
        if words := message[named.end() if named else 0 :]:
            return error_of("panic" if "panic" in fields else kind, words)
    return Error(kind) if kind else None


def _value(field: re.Match[str]) -> str:
    is_quoted = field.string[field.start("value") - 1] == '"'
    return (field["value"].partition('"')[0] if is_quoted else field["value"]).strip()
