"""A comment of the bot's, as HTML that looks much as it will on GitHub."""

import re
from collections.abc import Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

_HIDDEN = re.compile(r"<!--.*?-->", re.DOTALL)
_OWN_TAG = re.compile(r"&lt;(/?(?:details|summary|sub|br))&gt;")


def _html(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    """Only the few bare tags that comments are made with get through. Any other is shown as text."""
    return _OWN_TAG.sub(r"<\1>", escape(_HIDDEN.sub("", tokens[index].content)))


_MARKDOWN = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("image")
_MARKDOWN.add_render_rule("html_block", _html)
_MARKDOWN.add_render_rule("html_inline", _html)


def preview(comment: str | None) -> Markup:
    return Markup(_MARKDOWN.render(comment or ""))
