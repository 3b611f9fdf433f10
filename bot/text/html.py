"""HTML: the templates of pages, and previews of comments."""

import hashlib
import re
from collections.abc import Sequence
from functools import cache
from html import escape
from pathlib import Path

import jinja2
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from ..domain.resources import TEMPLATES

_HIDDEN = re.compile(r"<!--.*?-->", re.DOTALL)
_OWN_TAG = re.compile(r"&lt;(/?(?:details|summary|sub|br))&gt;")


def _html(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    """Only the few bare tags that comments are made with get through. Any other is shown as text."""
    return _OWN_TAG.sub(r"<\1>", escape(_HIDDEN.sub("", tokens[index].content)))


_MARKDOWN = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("image")
_MARKDOWN.add_render_rule("html_block", _html)
_MARKDOWN.add_render_rule("html_inline", _html)


def preview(comment: str | None) -> Markup:
    """A comment of the bot's, much as it will look on GitHub. Its hidden lines leave no trace."""
    return Markup(_MARKDOWN.render(comment or "").strip())


@cache
def template_environment(folder: Path | None) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, TEMPLATES] if folder else TEMPLATES, encoding="utf-8-sig"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

    def static(name: str) -> str:
        """The address changes with the file, so browsers may keep it."""
        return f"/static/{name}?v={hashlib.sha256(static_source(environment, name).encode()).hexdigest()[:8]}"

    environment.globals["static"] = static
    return environment


def static_source(environment: jinja2.Environment, name: str) -> str:
    assert environment.loader
    return environment.loader.get_source(environment, f"web/static/{name}")[0]
