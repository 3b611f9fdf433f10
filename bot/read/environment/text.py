"""A report's text with what its author did not say taken out."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ...text.deferred import deferred

_EXAMPLE = r"(?:e\. ?g\b\.?|eg[.:,]|for example|example:|ex[.:]|such as|例如)"
_TRAILS_OFF = r"[^()\[\]\n]{1,80}, (?:etc\.?|\.\.\.|…)[)\]](?=:|[ \t]*+(?:\n|\Z))"  # a list of examples
_SYSTEM = r"(?:windows|linux|mac ?os|mac|osx)"
# Apart, because a pattern that opens with plain text is searched for far more quickly.
_NOT_ANSWERS = [
    deferred(pattern)
    for pattern in (
        rf"\({_EXAMPLE}(?:[^()]|\([^()\n]{{0,40}}\)){{0,160}}+\)|\[{_EXAMPLE}[^\]\n]{{0,160}}+\]"
        rf"|\({_TRAILS_OFF}|\[{_TRAILS_OFF}"
        r"|\[ \] [^\n]*+"  # an option that was not ticked
        r"|\[(?:gcc|clang|msc) [^\]\n]{0,100}+\]|\(gcc version [^\n]*+"  # what built the interpreter or the kernel
        r"|_no response_|<fill in>|~~[^~\n]{1,100}+~~",
        r"http(?:s://|://)[^\s)>\]]*+",
        r"e\.g\b[.:,]{0,2}(?:[^\n:;).]|\.(?=\w)){0,100}+",
    )
]
_CHOICE_NOT_MADE = deferred(rf"{_SYSTEM}(?: ?[/,|] ?(?:or )?{_SYSTEM}){{2}}")
_FENCE = deferred(r"```[\w+-]*+$", re.M)
_MARKUP = deferred(r"\*\*|`|</?(?:b|i|em|strong|code|pre|p|details|summary|li|ul)>")
_CELL_TAG = deferred(r"</t[dh]>\s*+(?:<t[dh]\b[^<>]{0,200}>)?|<t[dh]\b[^<>]{0,200}>")
_ROW_TAG = deferred(r"</?(?:tr|table|thead|tbody)\b[^<>]{0,200}>")
_FRAME = deferred(r'[ \t]*+(?:file "|at \S++(?:$| ?\()|#\d++ |frame #|from \S+:\d+:in |\[?\d++ ?/ ?\d++(?!/))')
_PATH = deferred(r"(?<![^\s\"'(=\[])(?:(?:~|\.\.?)?/[\w.@]|[a-z]:[\\/]|(?:[\w.@+-]++[/\\]){3})[^\s\"',)]*+")
_MACHINE = r"(?:machine|environment|env|system|set-?up|config(?:uration)?|host|computer|pc)s?"
_SECTION = deferred(
    rf"^[#* -]{{0,8}}(?:(?:(?P<works>working|worked|good)"
    rf"|(?:non|not)[ -]working|failing|failed|broken|bad|affected) {_MACHINE}"
    rf"|(?:the )?{_MACHINE} (?:where it|that|on which it) (?:(?P<too>works)|fails|does(?:n't| not) work)) ?:? *$",
    re.M,
)
_WIDE = {"：": ": ", "，": ", ", "。": ". ", "；": "; ", "（": " (", "）": ") ", "、": ", "}


@dataclass(frozen=True, slots=True)
class Text:
    """Both views are in lower case, without a template's examples, addresses or emphasis."""

    full: str
    words: str  # also without paths, stack frames and repeated lines of a log


@lru_cache(maxsize=1)  # the environment and the product's version are read from the same text
def prepare(text: str) -> Text:
    lower = text.lower()
    for wide, narrow in _WIDE.items():
        lower = lower.replace(wide, narrow)
    if "<td" in lower:
        lower = _ROW_TAG.sub("\n", _CELL_TAG.sub("|", lower))
    full = _FENCE.sub("", lower)
    for pattern in _NOT_ANSWERS:
        full = pattern.sub("", full)
    if "linux" in full and "windows" in full:
        full = _CHOICE_NOT_MADE.sub("", full)
    full = _MARKUP.sub("", full)
    if any(word in full for word in ("working ", "worked ", "good ", " works")):
        full = _without_the_machine_that_works(full)
    lines, seen = [], set()
    for line in full.splitlines():
        if line.strip() and not _FRAME.match(line) and not (len(line) > 80 and line in seen):
            seen.add(line)
            lines.append(_PATH.sub("…", line) if "/" in line or "\\" in line else line)
    return Text(full, "\n".join(lines))


def _without_the_machine_that_works(text: str) -> str:
    """Where two machines each have a section. Alone, "working environment" may be just where somebody works."""
    sections = list(_SECTION.finditer(text))
    working = next((section for section in sections if section["works"] or section["too"]), None)
    failing = next((section for section in sections if not section["works"] and not section["too"]), None)
    if not working or not failing:
        return text
    end = failing.start() if failing.start() > working.start() else text.find("\n#", working.end())
    return text[: working.start()] + (text[end:] if end >= 0 else "")
