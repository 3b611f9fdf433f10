"""Finds the errors that came with no frames, and those that stand apart from their frames."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ..report import Error, Trace
from ..rules import Rule
from ..stacks import FENCE, error_of, last_lines
from .printed import Placed, errors_in, logged_errors, mild_lines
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

# Below a sentence that calls it the error.
_ANNOUNCED = re.compile(
    r"(?:(?:rror|xception|ails with)(?: message| below)?(?::|(?=\s+```)|(?<=following error)|(?<=this error)\.?"
    r"|(?<=get the error))"
    r"|(?:following|this) (?:error|exception|message)\b[^\n:.]{1,80}:) *\n"
    r"\s*+(?:```\s++)?(?P<message>.+)"
)
# Copied from a log viewer: a few labelled lines, in any language, then the message.
_ENTRY = re.compile(r"Logger: \S{1,200}\n(?:[^\n:]{1,40}: .{0,200}\n){1,5}\s*+(?:```\s++)?(?P<message>.+)")
# As Go and Unix tools chain their context, in lower case: "open db: dial tcp: connection reset".
_CHAINED = Rule(
    ": ",
    r"^(?!(?:\S+ )?(?i:note|hint|help|info|warning|warn|debug|edit|update|ps):)"
    r'(?P<message>(?:[a-z][\w .,/-]{0,60}|[A-Z][a-z]+ "?https?://\S{1,300}): (?:.{0,300}: )?[a-z]\w* [a-z]+ [a-z].*)',
)
_COMPLAINT = re.compile(
    r"(?<![\w-])(?:no|not|\w+n't|cannot|unable|fail\w*|invalid|denied|missing|unknown|refused"
    r"|un\w+ed(?:ly)?|null|nil|timed out)\b",
    re.IGNORECASE,
)
_PERSON_OR_CODE = re.compile(r"\b(?:I|[Ww]e|[Mm]y|me)\b|^[$>#{!\[*-]|[;{=?]$")
_FAILED = Rule(
    ("ailed", "annot", "ould not", "nable to", "denied", "refused", "not found", "timed out", "Error "),
    r"^(?=.{0,200}(?<![\w-])(?i:failed|cannot|could not|unable to|denied"
    r"|refused|not found|timed out|error \d+)\b(?![=-])).{10,300}$",
)
_SAID = Rule(
    ('"', "`"),
    r"(?i)\b(?:say(?:s|ing)|stat(?:es|ing)|shows|reports|error|messages?|get(?:ting)?|got)"
    r"(?: is| like| -| that| an?| the| appear\w+)?[:,]? "
    r'(?P<quote>["`])(?P<message>[^"`]{10,300})(?P=quote)',
)
# Source code, a count of tests, and a step that a tool does without.
_NO_FAULT = re.compile(
    r"""^(?:/[/*]|[+|^]|\d+ +\|)|\s(?://|#) |\w\(f?["']|\b(?:echo|raise|throw|return|assert) |\d+ failed"""
    r"|skipping|ignoring|-Message: .*load module|(?:: |\.\.\. ?)(?i:could not \w+|not found|failed)$"
)
_MOST_TRIED = 50


def frameless_errors(title: str, text: str, outputs: Sequence[str], traces: Sequence[Trace]) -> list[Placed]:
    """The different errors that no trace has: the likeliest to have ended the run first, else in the text's order."""
    found = [placed for output in outputs for placed in sorted(errors_in(output), key=lambda placed: placed.position)]
    if not traces:  # or the lines at this level are a trace's own
        found += logged_errors(text)
    if not traces and not found:
        quoted = "\n".join(span[2] for span in _QUOTED.finditer(text))  # in a sentence, a line loses its edges
        found += (*errors_in(quoted), *logged_errors(quoted)) if quoted else ()
    if not traces and not found:
        found += _last_resorts(outputs)
    found += (placed._replace(weight=min(placed.weight, Weight.SIGNAL)) for placed in errors_in(title))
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


def _last_resorts(outputs: Sequence[str]) -> Iterator[Placed]:
    for output in outputs:
        has_field = "rror message" in output or "rror Message" in output
        if error := (labelled_error(output) if has_field else None) or guessed_error(output) or _complaint(output):
            yield Placed(Weight.LOGGED, 0, error)


def _complaint(output: str) -> Error | None:
    """With no shape to go by: a line of a code block, or a quotation after "says", in which something failed."""
    blocks = "\n".join(output.split(FENCE)[1::2])
    failed = [line[0] for line in islice(_FAILED.matches(blocks), _MOST_TRIED) if line[0].strip().count(" ") > 1]
    lines = [line.strip() for line in failed if not any(mild_lines(line))]
    quoted = (said["message"] for said in islice(_SAID.matches(output), _MOST_TRIED))
    lines += [words for words in quoted if " " in words and (_COMPLAINT.search(words) or " error" in words.lower())]
    plain = (line for line in lines if not _PERSON_OR_CODE.search(line))
    return next((error_of(None, line) for line in plain if not _NO_FAULT.search(line)), None)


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


def guessed_error(text: str) -> Error | None:
    candidates = [*_ENTRY.finditer(text), *_ANNOUNCED.finditer(text), *_CHAINED.matches(text)][:_MOST_TRIED]
    lines = (candidate["message"].strip() for candidate in candidates)
    complaints = (line for line in lines if line.count(" ") > 1 and _COMPLAINT.search(line))
    return next((error_of(None, line) for line in complaints if not _PERSON_OR_CODE.search(line)), None)
