"""Undoes what loggers do: JSON records, prefixes on each line, and processes that wrote at the same time."""

import json
import re
from collections import Counter, defaultdict

from ...text.deferred import deferred
from ..rules import Sieve

_CLOCK = r"\d\d?:\d\d:\d\d(?:[.,:]\d{1,9})?"
_STAMP = rf"(?:\d{{4}}[-/]\d\d[-/]\d\d[T ]{_CLOCK}(?:Z|\ ?[+-]\d\d:?\d\d)?|{_CLOCK})"
_LEVEL = r"(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|CRITICAL|FATAL|stderr|stdout|STDERR|STDOUT)"

# These can't be mistaken for anything else, so in mid-line they mark a lost line break.
_UNMISTAKABLE = rf"""
      \[? (?P<glog>[IWEF]) \d{{4,8}}\ {_CLOCK} \ +\d+\ [\w./-]{{1,200}}:\d+\]
    | (?:{_STAMP}:\ )? (?P<tensorflow>[IWEF])\ [\w./\\:-]{{1,200}}:\d+\]
    | (?:\d{{4}}-)? \d\d-\d\d\ {_CLOCK} \ +\d+[ -]+\d+(?:/\S{{1,80}})? \ +[VDIWEFA][ /] [^:\n]{{1,40}}:     # logcat
    | (?:\d\d-\d\d\ {_CLOCK}:?\ )? [VDIWEFA]/[\w.$-]{{1,40}}\ *(?:\(\ *\d+\)):                        # logcat, brief
    | \d{{4}}-\d\d-\d\dT{_CLOCK}Z (?:\ std(?:err|out)\ [FP])?                                         # CI, Kubernetes
    | [A-Z][a-z]{{2}}\ [ \d]\d\ {_CLOCK}\ [\w.-]{{1,60}}\ (?P<syslog>[\w./@-]{{1,60}}(?:\[\d+\])?):
    | \[(?P<rank>(?:rank|default)\ ?\d+)\]:
    | \[(?P<mpi>\d+,\d+)\]<std(?:err|out)>:
    | \((?P<ray>(?:[\w.:]{{1,60}}\ )?pid=\d+)(?:,\ ip=[\d.]+)?\)
    | \[\ {{0,6}}\d{{1,7}}\.\d{{6}}\] | \[[A-Z][a-z]{{2}}\ [A-Z][a-z]{{2}}\ [ \d]\d\ {_CLOCK}\ \d{{4}}\]  # the kernel
    | ==(?P<valgrind>\d+)==(?!\S)
    | (?P<compose>[a-z][\w.-]{{0,60}}[_-]\d{{1,2}})\ {{1,30}}\|
"""
_AT_LINE_START = rf"""
      \[? {_STAMP} \]? (?:\ (?:app|heroku)\[[\w.]+\])? :? (?=\s|$)
    | \[ {_STAMP} :?\ {_LEVEL} [^\]\n]{{0,60}} \] :?
    | \[ \ *{_LEVEL}\ * \] (?:\ {{0,2}}:)?
    | (?:[-|]\ )? (?:[\w.]{{1,60}}\ -\ )? {_LEVEL} \ {{1,4}}[-|:](?=\s)
    | [VDIWEF]/[\w.$-]{{1,40}}\ *:(?=\s|$)                       # logcat, by tag
    | \[ (?P<host>[\w.-]{{1,60}}:\d{{3,7}}) \]                   # Open MPI
    | \[ (?P<pod>pod/[\w./-]{{1,120}}) \]
    | \#\d{{1,3}}\ \d{{1,4}}\.\d{{1,3}}(?=\s|$)                  # BuildKit
    | \#\#\[\w+\]
    | npm\ (?:ERR!|error)(?:\ stack)? | remote: | flutter: | \#>
"""
_PREFIX = deferred(rf"\ {{0,4}}(?:{_UNMISTAKABLE}|{_AT_LINE_START})\ ?", re.VERBOSE)
_PREFIX_IN_MID_LINE = deferred(rf"\ (?={_UNMISTAKABLE})", re.VERBOSE)
_MAY_HOLD_PREFIX = deferred(r"[\d(\[=][\d:\])=]|\|")
_FLATTENED_LENGTH = 200
_PROCESS_GROUPS = ("rank", "mpi", "ray", "compose", "syslog", "valgrind", "host", "pod")

# What stands before these, on several lines alike, is some other logger's prefix.
_LANDMARK = deferred(
    r"""
      Traceback\ \(most | File\ "[^"\n]{1,400}",\ line | (?<!\S)at\ (?:async\ |new\ )?[\w$.<>/`]{3,300}\ ?\(
    | goroutine\ \d+\ \[ | (?<!\S)\S{1,300}\.go:\d+\ \+0x | (?:frame\ )?\#\d+:?\ +(?:0x|pc\ )
    | stack\ (?:traceback|backtrace): | (?<!\S)\S{1,300}:\d+:\ in\ (?:function|main) | (?<!\S)at\ \S{1,300}\.rs:\d
    | (?<!\S)from\ \S{1,300}:\d+:in[ ]
    """,
    re.VERBOSE,
)
_LANDMARK_HINTS = ('File "', "\tat ", "  at ", ".java:", ".js:", ".go:", ".rs:", ".rb:", ": in ", " 0x", " pc ")
_HAS_LANDMARK = Sieve([(True, _LANDMARK_HINTS)])
_MAY_BE_FRAME = deferred(r'[(#"]|:\d|\d \[|ack:|ace:')
_ENDS_LIKE_PREFIX = deferred(r"(?:[\]|:>)#│-]|\d|\b[A-Z]{3,})$")
# A service's name, a task's number or a tag is a prefix only where it comes back on the lines that follow.
_LABEL = deferred(r" {0,8}([A-Za-z][\w.-]{0,60} +\|(?!.*\|$)|\d{1,4}:|\[(?!C\])[\w .:/@-]{1,60}\]:?)(?: |$)")
_LABEL_REACH = 4
_PYTHON_LINE = deferred(r' +File "')  # or before this, however many other tasks wrote in between
_LONGEST_PREFIX = 160
_MOST_LEARNED = 8

_MESSAGES = ("msg", "message", "err", "error")
_NUMBERED = {50: "ERROR", 60: "FATAL"}  # Bunyan's and pino's. Wrappers log all of a child's output at 40.


def drop_prefixes(text: str) -> str:
    lines = [piece for line in text.split("\n") for piece in _restore_breaks(line)]
    labelled = [_split_prefix(line) if line else ("", "") for line in lines]
    labelled = _split_labels(labelled)
    if _HAS_LANDMARK(text) and (learned := _learn_prefix([line for _, line in labelled])):
        labelled = [_split_learned(learned, process, line) for process, line in labelled]
    return "\n".join(_by_process(labelled))


def _restore_breaks(line: str) -> list[str]:
    if len(line) < _FLATTENED_LENGTH or not _MAY_HOLD_PREFIX.search(line):
        return [line]
    return _PREFIX_IN_MID_LINE.sub("\n", line).split("\n")


def _split_prefix(line: str) -> tuple[str, str]:
    """The process that wrote a line, if a prefix names it, and the line without its prefixes."""
    process = ""
    for _ in range(5):
        prefix = _PREFIX.match(line)
        if not prefix:
            break
        process += "".join(filter(None, prefix.group(*_PROCESS_GROUPS)))
        line = line[prefix.end() :]
        if "F" in prefix.group("glog", "tensorflow"):
            return process, f"FATAL: {line}"  # the only sign that this message is why the program died
    return process, line


def _split_labels(labelled: list[tuple[str, str]]) -> list[tuple[str, str]]:
    matches = [_LABEL.match(line) for _, line in labelled]
    if not any(matches):
        return labelled
    labels = [match[1] if match else "" for match in matches]
    returns = Counter(label for at, label in enumerate(labels) if label and label in labels[at + 1 : at + _LABEL_REACH])
    prefixes = {label for label, count in returns.items() if count > 1}
    prefixes |= {match[1] for match in matches if match and _PYTHON_LINE.match(match.string, match.end())}
    return [
        (process + match[1], line[match.end() :]) if match and match[1] in prefixes else (process, line)
        for (process, line), match in zip(labelled, matches, strict=True)
    ]


def _learn_prefix(lines: list[str]) -> re.Pattern[str] | None:
    shapes: Counter[str] = Counter()
    for line in lines:
        if (
            _MAY_BE_FRAME.search(line)
            and not line.lstrip().startswith(("File ", "at "))
            and (landmark := _LANDMARK.search(line, 0, _LONGEST_PREFIX + 400))
        ):
            prefix = line[: landmark.start()].strip()
            if len(prefix) <= _LONGEST_PREFIX and _ENDS_LIKE_PREFIX.search(prefix) and not prefix.rstrip(":").isalnum():
                shapes[re.sub(r"(?:\\\s)+", r"\\s++", re.sub(r"\d+", r"\\d++", re.escape(prefix)))] += 1
    common = [shape for shape, count in shapes.most_common(_MOST_LEARNED) if count > 1]
    return re.compile(rf"\s*+({'|'.join(sorted(common, key=len, reverse=True))}) ?") if common else None


def _split_learned(learned: re.Pattern[str], process: str, line: str) -> tuple[str, str]:
    prefix = learned.match(line)
    if not prefix:
        return process, line
    # A few digits name a worker; more are a time or a counter, which differs on every line.
    names_worker = sum(map(str.isdigit, prefix[1])) <= 2
    return process + prefix[1] * names_worker, line[prefix.end() :]


def _by_process(labelled: list[tuple[str, str]]) -> list[str]:
    """Within each stretch of output, put every process's lines together."""
    lines: list[str] = []
    stretch: defaultdict[str, list[str]] = defaultdict(list)
    writer = ""
    for process, line in [*labelled, ("", "```")]:
        if not process and line == "```":
            lines += [*("\n".join(own) for own in stretch.values()), line]
            stretch.clear()
            writer = ""
        else:
            writer = process or writer
            stretch[writer].append(line)
    return lines[:-1]


def unfold_records(text: str) -> str:
    return "\n".join(map(_plain_line, text.split("\n"))) if '{"' in text else text


def _plain_line(line: str) -> str:
    if not line.startswith('{"'):
        return line
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return line
    level = record.get("level", record.get("severity"))
    message = ": ".join(record[key] for key in _MESSAGES if isinstance(record.get(key), str))
    # One with more structure may hold a stack.
    if (
        not message
        or not isinstance(level, str | int)
        or any(isinstance(value, dict | list) for value in record.values())
    ):
        return line
    label = level.upper() if isinstance(level, str) else _NUMBERED.get(level)
    return f"{label}: {message}" if label else message
