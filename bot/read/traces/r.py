"""R's stacks: rlang's backtraces, `traceback()`, Shiny's, and the calls that Rscript lists."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..report import Error
from ..stacks import Found, Hit, Stack, error_of, find_frames, last_lines, last_match, stacks

_NAME = r"(?:[\w.]{1,60}:{2,3})?(?:[A-Za-z.][\w.$]{0,100}+|`[^`\n]{1,60}`|<[\w:]{1,60}>)"
_RLANG = re.compile(
    rf"""(?<!\S) \d{{1,3}}\. \s++ [│├└─|+\\\s-]{{0,200}}+ (?:(?:global|[\w.]{{1,60}}\ \(local\))\ )?
         (?P<function>{_NAME}|(?=\(function|\S{{1,80}}\ %>%)) (?=\(|\S{{1,80}}\ %>%)""",
    re.VERBOSE,
)
_TRACEBACK = re.compile(
    rf"""(?<!\S) \d{{1,3}}: \  (?P<function>{_NAME}|(?=\(function))
         (?: (?:\((?:(?!\ \d+:\ ).){{0,400}}?\)\ at|)\ \[?(?P<file>[^\s\#]{{1,300}})\#(?P<line>\d{{1,9}})
           | (?=\() | (?=\s+\d+:\ |\s*$) )""",
    re.VERBOSE | re.MULTILINE,
)
_CALLS = re.compile(r"(?:Calls:(?:\s\.\.\.\s->)?|->|\.\.\.)\s(?P<function>[\w.$\[<>:%-]{1,100}+)(?<!\.\.\.)")
_ERROR = re.compile(
    r"(?:Caused by error|Error|Fehler|Erreur|Errore|Erro)"  # R speaks its user's language
    r"(?: (?:in|dans|en|em) (?:`[^`\n]{1,200}`(?: at \S+?)?:|.{0,400}?\s?:(?=\s))|\s?:)\s+(?:! )?",
    re.DOTALL,
)
_END = re.compile(r"Backtrace:|Calls: |Run `rlang|In addition: |Stack trace \(|(?:> )?traceback\(|\s---\s")


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_frames(_RLANG, text), gap=4, ends=_END.search):
        is_drawn = any("─" in text[hit.start : hit.end] for hit in stack.hits)
        if is_drawn or "Backtrace:" in last_lines(stack.before, 2):
            yield stack.trace("r", _error(stack), outermost_first=True)
    for stack in stacks(text, find_frames(_TRACEBACK, text), gap=12, ends=_END.search):
        places = [_place(text, hit) for hit in stack.hits]
        is_r = any(sign in stack.before for sign in ("Error in ", "traceback()"))
        if is_r and len(places) > 1 and all(inner > outer for inner, outer in pairwise(places)):
            yield stack.trace("r", _error(stack))
    if "Calls: " in text:
        for stack in stacks(text, find_frames(_CALLS, text), ends=lambda between: between != " "):
            if text.startswith("Calls:", stack.hits[0].start) and (error := _error(stack)):
                yield stack.trace("r", error, outermost_first=True)


def _place(text: str, hit: Hit) -> int:
    return int(text[hit.start : hit.end].partition(":")[0])


def _error(stack: Stack) -> Error | None:
    """Of a chain, the last cause."""
    above = last_lines(stack.before, 20)
    head = last_match(_ERROR, above)
    return head and error_of("Error", _END.split(above[head.end() :])[0])
