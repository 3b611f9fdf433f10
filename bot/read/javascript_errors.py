"""The line that names an error in every JavaScript engine."""

import re

THROWN = re.compile(
    r"""
    (?<![\w.$/-]) (?<!new\ )
    (?P<type> (?:[A-Z][\w$.]{0,80}?)? (?:Error|Exception|Warning) (?:\ ?\[\w{1,80}\])? | (?<![^\n])error )
    (?: :(?:\ |$) | [ \t]*$ )
    """,
    re.VERBOSE | re.MULTILINE,
)
