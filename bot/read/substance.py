"""What a reply gives its reader to act on, apart from quotes, greetings and promises. It keeps the Markdown."""

import re

from ..text.deferred import deferred
from ..text.sentences import MAX_READ, without_quotes

_CODE = deferred(r"(^ *```(?s:.*?)^ *```)", re.MULTILINE)
_SIGNATURE = deferred(r"\n(?:-- ?|\n[-_]{3,})\n+(?:.+\n){0,2}.+\Z|\n(?:Sent from my|Get Outlook for) .*\Z")
_PIECE = deferred(
    r"""( ^\ *```(?s:.*?)(?:^\ *```|\Z)
        | (?:`[^`\n]*`|.)+? (?: (?<=[.!?])(?<!^\d\.)(?<![Ee]\.g\.)(?<!i\.e\.)(?=\ ) | $ )
    ) (\s*)""",
    re.MULTILINE | re.VERBOSE,
)
_THANKS = deferred(
    r"(?i)\W*(?:(?:@[\w-]+|\{\{.*?\}\})\W*)?(?:hi|hey|hello|dear|thanks?|sorry|no problem|glad)\b.{0,60}$"
)
_PROMISE = deferred(
    r"(?i)\b(?:feel free|let (?:me|us) (?:know|check)|(?:I|we)(?:['’]ll| will)|stay tuned|if you have any)\b"
    r"(?!.*(?:\bdue to|\bbecause|://))"
)
# A question, a request, advice, code, a link, or a reason.
_USEFUL = deferred(
    r"(?i)[?`]|://|#\d|^(?:try|use|see|run|check|read)\b|\b(?:please|you (?:can|could|should|need|must|might)"
    r"|recommend|due to|because)|(?:\bnot|no longer|n['’]t) (?:\w+ )?(?:support|plan)"
)


def own_text(reply: str) -> str:
    """Without quotes or a signature."""
    parts = _CODE.split(reply[:MAX_READ].replace("\r", ""))  # in code, ">" is a prompt
    text = "".join(part if place % 2 else without_quotes(part) for place, part in enumerate(parts))
    return _SIGNATURE.sub("", text.strip()).strip()


def pieces(text: str) -> list[tuple[str, str]]:
    """Each block of code, sentence or line, with the space after it."""
    return _PIECE.findall(text)


def substance(text: str) -> str:
    """Many staff open and end every reply alike, which must not make those replies look the same."""
    kept = (piece for piece, _ in pieces(text) if not _PROMISE.search(piece))
    return "\n".join(piece for piece in kept if _USEFUL.search(piece) or not _THANKS.match(piece))


def is_useful(text: str) -> bool:
    return any(map(_USEFUL.search, substance(text).split("\n")))
