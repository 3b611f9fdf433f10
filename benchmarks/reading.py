"""Measures read_report: its speed on real issues, how many Python traces it finds, and its worst inputs.

python -m benchmarks.reading TRACKERS_FOLDER
"""

import gzip
import json
import logging
import re
import sys
from collections import Counter
from pathlib import Path
from time import process_time

from tracetriage.read import read_report
from tracetriage.training.trackers import files_in

LONGEST_BODY = 65_536  # GitHub's limit
PYTHON_FRAME = re.compile(r'File "[^"\n]+", line \d+, in ')
# Every format's hint at once, so that no parser is spared by its cheap check.
HINTS = (
    'line File " .py: -> │ ❱ in user code: Sanitizer 0x by 0x [0x frame # paddle:: ! pc  Native frames: .java .go: '
    "at  @ Exception :in : in stack backtrace Error: error  failed panicked at panic: .lua: undefined 0# \n"
    ".php .dart Program crashed .ex: .erl .jl: Error in Calls: , called at  called at /0x Backtrace #0 a!b , line \n"
    "at a:1:1 1: a::b @ 0x0 BUG Error message\n"
)
TOKENS = [
    *"aA0 \t\n.:/\\<>([{\"'`#@*_-=|&!~",
    *(
        "a ",
        "a\n",
        "a.",
        "A.",
        "a::",
        "a/",
        "a:1",
        "0x0 ",
        "1 ",
        "1: ",
        "1: a::b\n",
        "a(",
        "a<",
        "> ",
        "\\n",
        "a@",
        "a!",
    ),
    *("<!--", "<pre ", "&amp;", "**a", "[a](", "```\n", "\x1b[", "[rank0]: ", "a_1 | ", "12:00:00 ", "E   ", "def a("),
    *('File "', 'File "a.py", line 1, in a\n', 'File "a.py", line 1, in a ', "File a", "/a.py in a(", "a.py:1: in a\n"),
    *("Traceback (most recent call last):", "ValueError: ", "Error", "a.Exception: ", "│ ", "│ a", "Cell In[1]\n"),
    *("at ", "at a (", "at a.b(", "at a.b(C.java:1)\n", "at a (a.js:1:1)\n", "at A.B() ", "in a.b(", "a@a.js:1\n"),
    *("#0 ", "#0 a (", "#1 0x00000000 in ", "#0 0x00000000 in a () at a.c:1\n", "@ 0x0 ", "frame #0: ", "by 0x0: "),
    *("a(b+0x0) [0x0000]\n", "0 a 0x0000000 ", "a.dll!b ", "#0 pc 0000 ", "C [a+0x0] ", "Begin stack trace \n"),
    *("a.lua:1: in ", "a.rb:1:in `a': ", "a.b()\n\ta.go:1 +0x0\n", "panicked at '", "Assertion ", "Exception Type:"),
    *(
        "#0 a.php(1): a(",
        "1. a(",
        '"file": "',
        "Uncaught A: ",
        "#0 a (a.dart:1)\n",
        "a.dart 1:1 ",
        "0 [ra] 0x00000000 ",
    ),
    *("a.ex:1: A.", "** (A) ", "{a,b,[", "in function a(", "[1] a", "1. a::b(", "1: a(", "Error in ", "-> a ", "a/0x"),
    *("a, called at ", "A::b(", " at a line 1", "a+0x0/0x0\n", "a.rb:1 - ", "error: ", "Caused by: ", "× a\n", "a: "),
    *(
        "WARN ",
        "[a] ",
        "ERROR a b c\n",
        '{"msg":',
        "not found ",
        'Error "',
        "Error(",
        "1.0 ",
        "on linux ",
        "works 1.0.0 ",
        "12:00 ERROR [a] ",
        "[[a] E ",
        "Logger: a\n",
        'says "a ',
        "a: a, 0x00000000\n",
    ),
]


def seconds(title: str, body: str) -> float:
    start = process_time()
    read_report(title, body)
    return process_time() - start


class FailureCounter(logging.Handler):
    """read_report survives a failing parser, and only logs it."""

    count = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.count += 1


def measure_tracker(path: Path) -> None:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        issues = [(issue["title"] or "", issue["body"] or "") for issue in map(json.loads, lines)]
    failures = FailureCounter()
    logging.getLogger("tracetriage").addHandler(failures)
    start = process_time()
    languages = [{trace.language for trace in read_report(*issue).traces} for issue in issues]
    speed = len(issues) / (process_time() - start)
    counts = Counter(language for found in languages for language in found)
    print(f"{path.name}: {len(issues)} issues, {speed:.0f} a second, {failures.count} parser failures")
    print("  with a trace:", ", ".join(f"{language} {count}" for language, count in counts.most_common()) or "none")
    hits = ["python" in found for found, (_, body) in zip(languages, issues, strict=True) if PYTHON_FRAME.search(body)]
    if hits:
        print(f"  a Python trace in {sum(hits)} of {len(hits)} bodies with a frame line ({sum(hits) / len(hits):.2%})")


def repeated(token: str, length: int) -> str:
    return HINTS + token * (length // len(token))


def measure_repeated_tokens() -> None:
    times = sorted(((seconds("", repeated(token, LONGEST_BODY)), token) for token in TOKENS), reverse=True)
    print(f"The slowest of {len(TOKENS)} repeated tokens, at {LONGEST_BODY:,} characters and at 16 times that:")
    for taken, token in times[:5]:
        print(f"  {taken:.2f} s  {seconds('', repeated(token, 16 * LONGEST_BODY)):.2f} s  {token!r}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    for tracker in files_in(Path(sys.argv[1])).values():
        measure_tracker(tracker)
    measure_repeated_tokens()
