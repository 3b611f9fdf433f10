"""The line that names an error in every JavaScript engine."""

import re

THROWN = re.compile(
    r"""
    (?<![\w.$/-]) (?<!new\ )
    (?P<type> (?:[A-Z][\w$.]{0,80}?)? (?:Error|Exception|Warning) | (?<![^\n])error )
    (?: \ ?\[\w{1,80}\] )? (?: :(?:\ |$) | \ *$ )
    """,
    re.VERBOSE | re.MULTILINE,
)
