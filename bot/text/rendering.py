"""A stranger's Markdown as HTML, much as GitHub shows it. The result runs nothing and fetches nothing."""

import re
from collections.abc import Iterator
from functools import cache, partial
from html import escape, unescape
from threading import Lock
from urllib.parse import urljoin

import nh3
from cachetools import TTLCache, cached
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markupsafe import Markup
from rich.emoji import Emoji

KEPT_CHARACTERS = 2**24  # as each key shows its thread again
KEPT_SECONDS = 600
# A short text can swell: an address may be used thousands of times, and an unclosed tag opens again in each block.
MAX_HTML = 2**20
MAX_ADDRESS = 2000

_TAGS = {
    *("p", "br", "hr", "div", "span", "blockquote", "details", "summary", "h1", "h2", "h3", "h4", "h5", "h6"),
    *("a", "b", "i", "em", "strong", "s", "del", "ins", "strike", "sub", "sup", "q", "mark"),
    *("pre", "code", "kbd", "samp", "tt", "var", "ul", "ol", "li", "dl", "dt", "dd"),
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"),
}
_CELL = {"align", "colspan", "rowspan"}
_ATTRIBUTES = {"*": set(), "a": {"href"}, "details": {"open"}, "ol": {"start"}, "th": _CELL, "td": _CELL}
_REFERENCE = re.compile(
    r"(?<![\w/@.-])(?:(?P<repository>[\w-]+/[\w.-]+)?#(?P<number>\d{1,10})|@(?P<login>[a-z\d][a-z\d-]{0,38}))(?![\w/])",
    re.ASCII | re.IGNORECASE,
)
_MEDIA = re.compile(r"<(?:img|video)\s[^<>]*>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s(src|alt)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
# Without attributes, a parser opens at most three of each again.
_FORMATTING = re.compile(r"<(b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/][^>]*>?", re.IGNORECASE)
_ALIGNED = re.compile(r'<(t[hd]) style="text-align:(\w+)">')
_TASK = re.compile(r"(<li>\s*(?:<p>)?)\[([ xX])\] ")
_ALERT = re.compile(r"(<blockquote>\n<p>)\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]")


@cached(TTLCache(KEPT_CHARACTERS, KEPT_SECONDS, getsizeof=lambda html: len(html) + 1000), lock=Lock())
def rendered(text: str, repository_url: str) -> Markup:
    """Sanitising comes last, so no step before it has to be safe."""
    blocks = _MARKDOWN.parse(text, {"url": repository_url})
    attributes = (value for block in blocks for token in block.children or () for value in token.attrs.values())
    if sum(len(str(value)) for value in attributes) > MAX_HTML:
        return _as_typed(text)
    html = _MARKDOWN.renderer.render(blocks, _MARKDOWN.options, {})
    html = _MEDIA.sub(_as_link, _ALIGNED.sub(r'<\1 align="\2">', html))
    html = _TASK.sub(lambda item: item[1] + ("☐ " if item[2] == " " else "☑ "), html)
    html = _ALERT.sub(lambda alert: f"{alert[1]}<strong>{alert[2].capitalize()}</strong>", html)
    html = _cleaner(repository_url).clean(_FORMATTING.sub(r"<\1>", html))
    return Markup(html) if len(html) <= MAX_HTML else _as_typed(text)


def _as_typed(text: str) -> Markup:
    return Markup('<pre tabindex="0">{}</pre>').format(text)


@cache
def _cleaner(repository_url: str) -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=lambda _tag, _name, value: value if len(value) <= MAX_ADDRESS else None,
        allowed_classes={"a": {"image"}},
        set_tag_attribute_values={"a": {"target": "_blank"}, "pre": {"tabindex": "0"}},
        url_schemes={"http", "https", "mailto"},
        url_relative=("rewrite_with_base", f"{repository_url}/issues/"),
    )


def _as_link(tag: re.Match[str]) -> str:
    """Loading an image tells its host who is reading, so that waits for a click."""
    given = {name.lower(): unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(tag[0])}
    source, is_image = escape(given.get("src", "")), tag[0].lower().startswith("<img")
    words = escape(given.get("alt") or ("Image" if is_image else "Video"))
    return f'<a class="{"image" * is_image}" href="{source}">{words}</a>'


def _link_references(state: StateCore) -> None:
    for block in state.tokens:
        if block.children:
            block.children = list(_with_references(block.children, state.env["url"]))


def _with_references(tokens: list[Token], repository_url: str) -> Iterator[Token]:
    """#12, OWNER/NAME#12, @login and :emoji:, outside code and links."""
    is_in_link = False
    for token in tokens:
        if token.type in ("link_open", "link_close"):
            is_in_link = token.type == "link_open"
        if token.type == "text" and not is_in_link:
            html = _REFERENCE.sub(partial(_reference, repository_url), escape(token.content, quote=False))
            yield Token("html_inline", "", 0, content=Emoji.replace(html))
        else:
            yield token


def _reference(repository_url: str, found: re.Match[str]) -> str:
    issue = f"{found['repository'] or '/'.join(repository_url.split('/')[-2:])}/issues/{found['number']}"
    return f'<a href="{urljoin(repository_url, "../" + (found["login"] or issue))}">{found[0]}</a>'


_MARKDOWN = MarkdownIt("gfm-like", {"breaks": True})
_MARKDOWN.linkify.set({"fuzzy_link": False})  # type: ignore[union-attr]  # or setup.py would be a site in Paraguay
_MARKDOWN.core.ruler.push("references", _link_references)
