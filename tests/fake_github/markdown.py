"""Which parts of a text GitHub acts on, and whom it mentions."""

import re
from html.parser import HTMLParser

from markdown_it import MarkdownIt

MENTION = re.compile(r"(?<![A-Za-z0-9_/`])@([A-Za-z0-9][A-Za-z0-9-]*(?:/[A-Za-z0-9][\w-]*)?)")
INERT = ("a", "code", "pre")

_with_html = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class _Prose(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._inert_depth = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._inert_depth += tag in INERT

    def handle_endtag(self, tag: str) -> None:
        self._inert_depth = max(0, self._inert_depth - (tag in INERT))

    def handle_data(self, data: str) -> None:
        if not self._inert_depth:
            self.parts.append(data)


def prose(markdown: str) -> list[str]:
    """The runs of text outside code and links. As on GitHub, a backslash or an entity hides nothing."""
    parser = _Prose()
    parser.feed(_with_html.render(markdown))
    parser.close()
    return parser.parts


def mentions(markdown: str) -> list[str]:
    if "@" not in markdown and "&" not in markdown:
        return []
    return list({name.lower(): name for part in prose(markdown) for name in MENTION.findall(part)}.values())
