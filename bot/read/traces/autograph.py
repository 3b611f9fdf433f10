"""The "in user code" stacks inside TensorFlow's error messages."""

import re
from collections.abc import Iterator

from ..python_errors import python_traces
from ..stacks import Found, find_frames, stacks

_FRAME = re.compile(
    r"""
    (?<!\S) (?P<file> \S{1,300}\.py | <[\w-]{1,60}> ) : (?P<line>\d{1,9}) \ (?P<function>[\w<>]{1,200}) (?=\ +\*|\ *$)
    """,
    re.VERBOSE | re.MULTILINE,
)


def parse(text: str) -> Iterator[Found]:
    return python_traces(stacks(text, find_frames(_FRAME, text), ends=lambda between: " code:" in between))
