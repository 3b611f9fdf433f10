"""Finds why a native program died: the signal, and the failed check or exception that led to it."""

import re

from ..text.deferred import deferred
from .report import Error
from .stacks import Found, Stack, error_of, last_lines, last_match

SIGNALS = {
    "SIGSEGV": "Segmentation fault",
    "SIGABRT": "Aborted",
    "SIGBUS": "Bus error",
    "SIGILL": "Illegal instruction",
    "SIGFPE": "Floating point exception",
    "SIGTRAP": "Trace/breakpoint trap",
    "SIGKILL": "Killed",
    "SIGTERM": "Terminated",
    "SIGINT": "Interrupt",
    "SIGQUIT": "Quit",
    "SIGPIPE": "Broken pipe",
    "SIGSYS": "Bad system call",
}
# Only the numbers that are the same on Linux and macOS.
_NUMBERED = {"4": "SIGILL", "6": "SIGABRT", "8": "SIGFPE", "11": "SIGSEGV"}
_DESCRIBED = {description.lower(): name for name, description in SIGNALS.items()} | {
    "illegal hardware instruction": "SIGILL",
    "segfault": "SIGSEGV",
}
_SIGNAL = deferred(
    rf"""
      \b(?P<name>{"|".join(SIGNALS)})\b
    | (?P<description>[Ss]egmentation\ [Ff]ault | [Bb]us\ error | Illegal\ instruction | illegal\ hardware\ instruction
                     | segfault(?=\ at\ \w+\ ip) | Floating[ -]point\ exception | Aborted(?!\ at\ \d) | Abort\ trap)
    | \b(?:[Ss]ignal:?\ \(?|dumped,\ status=)(?P<number>4|6|8|11)\b
    """,
    re.VERBOSE,
)
_NOTICE_WORDS = {
    *("error", "fatal", "python", "internal", "compiler", "core", "dumped", "signal", "program", "process"),
    *("received", "terminated", "killed", "died", "exited", "with", "by", "invalid", "memory", "reference"),
}
_REST = r"(?P<message>(?:(?!\*\*\*\ |Exception\ raised\ from)[^\n]){0,500})"
# The most telling first.
CAUSES = [
    deferred(pattern.replace("REST", _REST), re.VERBOSE)
    for pattern in (
        r"terminate\ called\ after\ throwing\ an\ instance\ of\ '(?P<type>[^'\n]{1,200})'(?:\s+what\(\):\s*REST)?",
        r"terminating\ (?:with|due\ to)\ uncaught\ exception\ of\ type\ (?P<type>[\w:]*\w)(?::\ REST)?",
        r"uncaught\ exception\ '(?P<type>\w+)'(?:,\ reason:\ '(?P<message>[^\n]{1,500})')?",
        r"Fatal\ Exception:\ (?P<type>NS\w+)(?:\n(?!\d)REST)?",
        r"\.swift:\d+:\ (?P<type>Fatal\ error|Precondition\ failed):\ REST",
        r"(?P<type>Check\ failed):\ REST",
        r"(?P<message>Assertion\ [`'\"]?[^\n]{1,300}?\ failed\b|Assertion\ failed[:!]\ [^\n]{1,300})",
        r"(?P<message>\b[A-Z_]{0,20}ASSERT(?:\([^\n]{1,300}?\)\ failed|(?:ION)?(?:\ FAILED)?:\ [^\n]{1,300}))",
        r"Abort\ message:\ '(?P<message>[^\n]{1,500})'",
        r"""(?P<message>(?:double\ free\ or\ corruption|corrupted\ (?:size\ vs|double-linked)
            |(?:free|malloc|realloc|munmap_chunk|malloc_consolidate)\(\):[ ]
            |(?:stack\ smashing|buffer\ overflow)\ detected
            |pointer\ being\ freed\ was|pure\ virtual\ method\ called|terminate\ called\ without)[\w ().!-]{0,60})""",
        r":FATAL:[\w./]{1,200}[(:]\d+\)?\]\ (?!Check\ failed)REST",  # Chromium's
        r"FATAL(?<!\SFATAL)(?:\ ERROR)?:\ (?!Check\ failed)REST",
        r"\b(?P<type>EXC_[A-Z_]{3,20}|EXCEPTION_[A-Z_]{5,30})\b\ ?(?P<message>\((?!SIG)[^()\n]{1,80}\))?",
    )
]
KERNEL_FAULT = deferred(
    r"""
    (?: (?P<type> BUG(?=:\ (?:kernel|unable\ to\ handle|soft\ lockup|KASAN|KFENCE|Bad\ page|scheduling|sleeping))
                  | Kernel\ panic )
        (?:\ -\ not\ syncing)? :[ ]
      | (?=kernel\ BUG\ at|general\ protection\ fault|Unable\ to\ handle\ kernel|task\ \S+\ blocked\ for\ more) )
    (?P<message>(?:(?!\ \#PF|\ Oops:|\ CPU:)[^\n]){1,200})
    """,
    re.VERBOSE,
)


def signal_in(text: str) -> Error | None:
    match = last_match(_SIGNAL, text)
    if not match:
        return None
    name = match["name"] or _NUMBERED.get(match["number"])
    name = name or _DESCRIBED.get(match["description"].lower().replace("-", " "), "SIGABRT")
    return Error(name, SIGNALS[name])


def is_death_notice(error: str) -> bool:
    """Whether an error says only that a signal ended the process, as that of any unrelated crash does."""
    rest, signals = _SIGNAL.subn(" ", error)
    return signals > 0 and set(re.findall(r"\b[a-z]+\b", rest.lower())) <= _NOTICE_WORDS


def cause_in(text: str) -> Error | None:
    for pattern in CAUSES:
        if match := last_match(pattern, text):
            return error_of(match.groupdict().get("type"), match["message"])
    return None


def crash_in(text: str) -> Error | None:
    """The signal is the error's type. Its message is the cause where one was printed, which says more."""
    signal, cause = signal_in(text), cause_in(text)
    return Error(signal.type, str(cause)) if signal and cause else signal or cause


def native_trace(stack: Stack, *, lines: int = 25, secondary: bool = False) -> Found:
    """A native trace with the crash printed above it, or else the shell's last word below it."""
    error = crash_in(last_lines(stack.before, lines)) or signal_in(stack.after.lstrip()[:60])
    return stack.trace("native", error, secondary=secondary)
