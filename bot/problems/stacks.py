"""Tells whether a report gives its stack in a form that no parser reads: a picture, a file, a link or bare names."""

import re
from itertools import groupby

from ..text.deferred import deferred
from ..text.forms import filled_in

MIN_NAMES = 3  # in a list that nothing calls a stack
MAX_LINE = 500  # characters that are looked at

_STACK = deferred(
    r"(?<![a-z])(?:(?:back|stack|call)[ _-]?(?:trace|stack)s?|traceback|traces?|stacks?|bt|frames"
    r"|(?:core|mini|thread)?dumps?|crash[ _-]?(?:log|report)|hs_err|tombstone|debugger|gdb|lldb|[cp]db|windbg"
    r"|py-spy|rbspy|[jp]stack|faulthandler|valgrind|asan)(?![a-z])|[堆调]用?栈|スタック|стек|трассировк",
    re.IGNORECASE,
)
_HAS_NONE = deferred(
    rf"(?:\b(?:no|without|how (?:do|can|to)|unable to|cannot)|\bnot|n['’]t) (?:\w+ ){{0,3}}(?:{_STACK.pattern})"
    r"|\b(?:can|could|will|happy to|should i)\b[\w ]{0,12} (?:attach|upload|send|provide)\b",
    re.IGNORECASE,
)
_FILE = deferred(
    r"!\[[^\]]*\]\(|<img\b|/user-attachments/|githubusercontent\.com/|/files/\d+/|//(?:[\w-]+\.)?(?:gist|\w*paste\w*|imgur)\."
    r"|://\S+\.(?:txt|log|png|jpe?g|dmp|crash|ips)\b",
    re.IGNORECASE,
)
_POINTER = deferred(
    r"https?://|\b(?:(?<!be )attach(?:ed|ment|ing(?! a debugger))|upload\w+|enclosed|screenshot)|\w\.(?:txt|log|png)\b",
    re.IGNORECASE,
)
_NOT_WORDS = deferred(r"://[^/\s]+|core dumped")  # a host's name and the shell's notice describe nothing
_SOMETHING_ELSE = deferred(
    r"\b(?:window|screen(?! shot)|dialog|ui|input|config\w*|settings|sample|project|script|data(?:set)?|video"
    r"|recording|usage|code|example|reproduc\w+|\w*env\w*)\b",
    re.IGNORECASE,
)
_FRAME = deferred(
    r"[\s>*`#\d.):<-]*(?:(?:at|in|from|called from) )?(?P<name>[A-Za-z_~][\w:.$<>~!/]*+)`?"
    r"(?P<call> ?\([\w\s:*&=<>.,]*\))?"
    r"(?: ?\+ ?\w+| +(?:at|in) \S+| +\S+:\d+)?[\s`,]*"
)
_FUNCTION = deferred(
    r"(?!.*\.(?:[a-z]{1,2}|txt|cpp|log|json|ya?ml|toml|dll|png)$)(?![A-Z_\d]+$).*(?:\w::~?\w|[a-z][A-Z]|_[a-z]|[a-z]\.[A-Za-z])"
)
_NUMBERED_FRAME = deferred(r"#\d+ .*[0-9a-f]{8}")
_PLAIN_WORD = deferred(r"[A-Z][a-z]+\W*|[a-z]+[.!:]|no(?:ne)?")
_LINK_IN_A_CHAIN = deferred(r" ?(?:<-+|-+>|=>|[←→]) ?| [<>] |,? (?:which is |was )?called (?:from|by) |, |: ")


def gives_a_stack(text: str) -> bool:
    lines = [line[:MAX_LINE] for line in filled_in(text).splitlines() if not line.lstrip().startswith("```")]
    numbered = sum(bool(_NUMBERED_FRAME.search(line)) for line in lines)
    return numbered > 1 or _points_to_one(lines) or _lists_functions(lines)


def _points_to_one(lines: list[str]) -> bool:
    """The bot can't look into a picture or a file, so one counts unless the report says that it is something else."""
    for above, line in zip(["", *lines], lines, strict=False):
        if not (_FILE.search(line) or _POINTER.search(line)):
            continue
        said = _NOT_WORDS.sub(" ", f"{above} {line}")
        if _HAS_NONE.search(said):
            continue
        if _STACK.search(said) or (_FILE.search(line) and not _SOMETHING_ELSE.search(said)):
            return True
    return False


def _is_frame(text: str) -> bool:
    words = text.strip(" :*#")
    return bool(_FRAME.fullmatch(text)) and not (_STACK.fullmatch(words) or _PLAIN_WORD.fullmatch(words))


def _lists_functions(lines: list[str]) -> bool:
    """One to a line, or in a chain such as `free <- Layer::detach <- main`."""
    parts = [part for line in lines for part in ([line] if _is_frame(line) else _LINK_IN_A_CHAIN.split(line))]
    is_announced = False
    for is_list, group in groupby(parts, _is_frame):
        if not is_list:
            is_announced = bool(_STACK.search(last := list(group)[-1])) and not _HAS_NONE.search(last)
            continue
        frames = list(filter(None, map(_FRAME.fullmatch, group)))
        functions = sum(bool(_FUNCTION.match(frame["name"]) or frame["call"] == "()") for frame in frames)
        if (is_announced and len(frames) > 1) or (len(frames) >= MIN_NAMES and 2 * functions > len(frames)):
            return True
    return False
