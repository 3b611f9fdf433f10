"""A report's text with what its author did not say taken out."""

import re
from dataclasses import dataclass

_EXAMPLE = r"(?:e\. ?g\b\.?|eg[.:,]|for example|example:|ex[.:]|such as|例如)"
_SYSTEM = r"(?:windows|linux|mac ?os|mac|osx)"
_NOT_ANSWERS = re.compile(
    r"(?=[(\[e_<~hwlmo])(?:"  # the first letters, which are far quicker to test than each branch
    rf"\({_EXAMPLE}(?:[^()]|\([^()\n]{{0,40}}\)){{0,160}}+\)|\[{_EXAMPLE}[^\]\n]{{0,160}}+\]"
    r"|[(\[][^()\[\]\n]{1,80}, (?:etc\.?|\.\.\.|…)[)\]](?=:|[ \t]*+(?:\n|\Z))"  # a list of examples that trails off
    r"|e\.g\b[.:,]{0,2}(?:[^\n:;).]|\.(?=\w)){0,100}+"
    rf"|{_SYSTEM}(?: ?[/,|] ?(?:or )?{_SYSTEM}){{2}}"  # a choice that was not made
    r"|\[ \] [^\n]*+"  # an option that was not ticked
    r"|\[(?:gcc|clang|msc) [^\]\n]{0,100}+\]|\(gcc version [^\n]*+"  # what built the interpreter or the kernel
    r"|_no response_|<fill in>|~~[^~\n]{1,100}+~~"
    r"|http(?:s://|://)[^\s)>\]]*+)"
)
_FENCE = re.compile(r"```[\w+-]*+$", re.M)
_MARKUP = re.compile(r"\*\*|`|</?(?:b|i|em|strong|code|pre|p|details|summary|li|ul)>")
_CELL_TAG = re.compile(r"</t[dh]>\s*+(?:<t[dh]\b[^<>]{0,200}>)?|<t[dh]\b[^<>]{0,200}>")
_ROW_TAG = re.compile(r"</?(?:tr|table|thead|tbody)\b[^<>]{0,200}>")
_FRAME = re.compile(r'[ \t]*+(?:file "|at \S++(?:$| ?\()|#\d++ |frame #|from \S+:\d+:in |\[?\d++ ?/ ?\d)')
_PATH = re.compile(r"(?<![^\s\"'(=\[])(?:(?:~|\.\.?)?/[\w.@]|[a-z]:[\\/]|(?:[\w.@+-]++[/\\]){3})[^\s\"',)]*+")
_WIDE = str.maketrans({"：": ": ", "，": ", ", "。": ". ", "；": "; ", "（": " (", "）": ") ", "、": ", "})


@dataclass(frozen=True, slots=True)
class Text:
    """Both views are in lower case, without a template's examples, addresses or emphasis."""

    full: str
    words: str  # also without paths, stack frames and repeated lines of a log


def prepare(text: str) -> Text:
    lower = text.lower()
    if not lower.isascii():
        lower = lower.translate(_WIDE)
    if "<td" in lower:
        lower = _ROW_TAG.sub("\n", _CELL_TAG.sub("|", lower))
    full = _MARKUP.sub("", _NOT_ANSWERS.sub("", _FENCE.sub("", lower)))
    lines, seen = [], set()
    for line in full.splitlines():
        if line.strip() and not _FRAME.match(line) and not (len(line) > 80 and line in seen):
            seen.add(line)
            lines.append(_PATH.sub("…", line) if "/" in line or "\\" in line else line)
    return Text(full, "\n".join(lines))
