"""Elixir's exceptions and exits."""

import re
from collections.abc import Iterator

from ..stacks import Found, error_of, find_frames, last_match, stacks

_FRAME = re.compile(
    r"""
    (?<![^\s"'])
    (?: (?:\([\w]{1,60}(?:\ [\w.+-]{1,30})?\)\s)?
        (?P<file>[^\s(]{1,300}\.(?:exs?|erl|[hl]?eex)|iex) : (?P<line>\d{1,9}) : \s
        (?:anonymous\ fn(?:/\d+|\(.{0,600}?\))\ in\ )?
      | (?<!\ in\ ) (?=:[a-z]\w{0,60}\.[a-z]\w{0,60}\() )       # a built-in function has no file
    (?P<function> :?\w{1,80}+ (?:\.(?:[\w?!]{1,80}+|"[^"\n]{1,200}"|[-+*/=<>]{1,3}(?=\())){1,12}+ (?:/\d{1,3}|(?=\()) )
    """,
    re.VERBOSE,
)
_RAISED = re.compile(  # Markdown may have eaten the stars
    r"(?:\*\*\s|^ *)\(((?:[A-Z]\w*\.)*[A-Z]\w+|exit|stop|throw|EXIT from [^()\n]{1,60})\)\s(?=\S)", re.MULTILINE
)
_EXPLANATION = re.compile(r"The following arguments|\s(?:code|stacktrace):\s")


def parse(text: str) -> Iterator[Found]:
    for stack in stacks(text, find_frames(_FRAME, text), gap=3, ends=_RAISED.search):
        raised = last_match(_RAISED, stack.before)
        # The compiler's warnings name a place in the same way.
        if any(frame.line for frame in stack.frames) and (raised or len(stack.hits) > 1):
            error = raised and error_of(raised[1], _EXPLANATION.split(stack.before[raised.end() :])[0])
            yield stack.trace("elixir", error)
