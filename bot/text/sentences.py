"""A reply as the sentences that its writer wrote."""

import re

MAX_READ = 4000
LONG_CODE = "\ufffc"  # stands in for a block of several lines

_FENCED = re.compile(r"\s*^ *```.*\n((?s:.*?))(?:^ *```|\Z)", re.MULTILINE)
# Quotes, the end of a reply by e-mail, HTML comments, and what is struck out.
_NOT_SAID = re.compile(r"^ *>.*|^On .{1,200}\n?.{0,100}wrote:(?s:.*)|<!--(?s:.*?)(?:-->|\Z)|~~.*?~~", re.MULTILINE)
_LINK = re.compile(r"!?\[([^\]\n]{0,200})\]\([^)\s]*\)")
_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|\n\s*\n|\n(?=\s*[-*] )")


def sentences(body: str) -> list[str]:
    """Without quotes of others, and with links as their text. A command of one line stays in its sentence."""
    text = _FENCED.sub(_inline, body[:MAX_READ].replace("\r", "").replace("’", "'"))
    parts = _END.split(_LINK.sub(r"\1", without_quotes(re.sub(r"``+", "`", text)).replace("**", "")))
    return [sentence for part in parts if (sentence := " ".join(part.split()))]


def without_quotes(body: str) -> str:
    return _NOT_SAID.sub("", body)


def _inline(block: re.Match[str]) -> str:
    code = block[1].strip()
    return f" {LONG_CODE}\n\n" if "\n" in code or "`" in code else f" `{code}`\n\n"
