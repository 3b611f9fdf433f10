"""Cuts a page of Markdown, MDX or reStructuredText into sections."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from markdown_it import MarkdownIt

from ..domain.errors import UserError
from ..domain.section import Section
from ..text.deferred import deferred
from ..text.markdown import lines_of

SUFFIXES = (".md", ".markdown", ".mdx", ".rst")
MAX_PAGE_BYTES = 1_000_000
MAX_HEADING = 300  # characters that are read
MAX_BODY = 6000

_MARKDOWN = MarkdownIt("commonmark").enable("table").disable("inline")
# In MDX, Markdown goes on inside tags, however far it is indented.
_MDX = MarkdownIt("commonmark").enable("table").disable(["inline", "html_block"])
_INLINE = MarkdownIt("commonmark").enable("strikethrough")

_FRONT_MATTER = deferred(
    r"\s*(---|\+\+\+)[ \t]*\n((?:#.*\n|[ \t]*\n)*[\w-]+ *[:=].*\n(?:.*\n)*?)(?:\1|\.\.\.)[ \t]*$", re.M
)
_FIELD = deferred(r"^(title|slug|permalink|id) *[:=] *(?![>|])(['\"]?)(.+?)\2 *$", re.MULTILINE)
_DRAFT = deferred(
    r"^(?:draft *[:=] *['\"]?(?:true|yes)|published *[:=] *['\"]?(?:false|no))['\"]?[ \t]*(?:#.*)?$", re.I | re.M
)
_HIDDEN = deferred(r"<!--.*?(?:-->|\Z)|^\{/\*.*?(?:\*/\}|\Z)", re.DOTALL | re.MULTILINE)
_MODULE_LINE = deferred(r"(?:import|export) .*(?:['\"];?|[{(\[;])$|import \{$")
_HTML_HEADING = deferred(r"<h([1-6])(\s[^<>]{0,300})?>((?:(?!<h\d).){0,1000}?)</h\1>", re.DOTALL | re.IGNORECASE)
_TAG = deferred(r"<[^<>]*>")
_HTML_ID = deferred(r"""\s(?:id|name)=["']?([^"'\s<>]+)""", re.IGNORECASE)
_GIVEN_ID = deferred(r"(?:\\?\{(?::|/\*)? *#([^\s{}*\\]+)[^{}]*\}|\[#([\w-]+)\])$")
# A line that only names the heading below it, in HTML, MyST or reStructuredText.
_TARGET = deferred(r"<(?:a|span|div) [^<>]*?\b(?:id|name)=[\"']([^\"']+)[\"'][^<>]*>(?:</\w+>)?|\((\S+)\)=|\.\. _(.+):")
_ADORNMENT = deferred(r"([!-/:-@\[-`{-~])\1+")
_RST_MARKUP = deferred(r":[\w:-]+:(?=`)| <[^<>]*>(?=`)|(?<=`)_+\b|[`*\\|]")
_WORD = deferred(r"[^\W\d_]{2}")


class PageTooLong(UserError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} is skipped: a page of docs may have at most {MAX_PAGE_BYTES:,} bytes")


class _Heading(NamedTuple):
    start: int  # its first line, and the one after its last
    end: int
    level: int
    text: str  # as GitHub shows it, with any `{#id}`
    id: str = ""
    aliases: tuple[str, ...] = ()


def is_page(path: str) -> bool:
    return path.lower().endswith(SUFFIXES)


def read_page(path: str, text: str) -> list[Section]:
    """Its sections in order, each with an anchor of its own. A draft has none. Raises PageTooLong."""
    if len(text.encode(errors="replace")) > MAX_PAGE_BYTES:
        raise PageTooLong(path)
    file = PurePosixPath(path)
    fields, lines = _without_front_matter("\n".join(lines_of(text.removeprefix("\ufeff").replace("\0", ""))))
    if "draft" in fields or "_drafts" in file.parts:
        return []
    suffix = file.suffix.lower()
    headings = list(_rst_headings(lines) if suffix == ".rst" else _markdown_headings(lines, suffix == ".mdx"))
    starts = [*(heading.start for heading in headings), len(lines)]
    route = fields.get("permalink") or fields.get("slug") or fields.get("id", "")

    name = file.parent.name if file.stem.lower() in ("index", "_index", "readme") and file.parent.name else file.stem
    has_own_title = bool(headings) and all(headings[0].level < each.level for each in headings[1:] or [_BELOW_TITLE])
    title = fields.get("title") or (_title(headings[0]) if has_own_title else "") or re.sub(r"[-_]", " ", name)
    opening = _body(lines[: starts[0]])
    has_opening = _WORD.search(_TAG.sub("", opening)) and not has_own_title
    sections = [Section(title, opening, path=path, route=route)] if has_opening else []

    slugs, anchors, above = Counter[str](), {""}, list[_Heading]()
    for heading, end in zip(headings, starts[1:], strict=True):
        slug = _numbered(github_slug(heading.text), slugs)
        anchor = heading.id if heading.id not in anchors else slug
        above = [each for each in above if each.level < heading.level]
        if _title(heading) and anchor not in anchors:
            is_title = has_own_title and heading is headings[0]
            parents = () if is_title else tuple(dict.fromkeys([title, *filter(None, map(_title, above))]))
            body = _body([*(lines[: heading.start] if is_title else ()), *lines[heading.end : end]])
            aliases = (*heading.aliases, *_targets_above(lines, heading.start))
            sections.append(
                Section(
                    _title(heading),
                    body,
                    path=path,
                    anchor=anchor,
                    slug=slug,
                    aliases=aliases,
                    parents=parents,
                    route=route,
                )
            )
            anchors.add(anchor)
        above.append(heading)
    return sections


_BELOW_TITLE = _Heading(0, 0, 2, "")


def github_slug(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _numbered(slug: str, seen: Counter[str]) -> str:
    """A repeat gets -1, -2 and so on, counted over the whole page."""
    numbered = slug
    while numbered in seen:
        seen[slug] += 1
        numbered = f"{slug}-{seen[slug]}"
    seen[numbered] = 0
    return numbered


def _title(heading: _Heading) -> str:
    return " ".join(_GIVEN_ID.sub("", heading.text).split())


def _without_front_matter(text: str) -> tuple[dict[str, str], list[str]]:
    """Its few plain fields are read by pattern, as it may be TOML, or YAML that only its own generator accepts."""
    found = _FRONT_MATTER.match(text)
    fields = {name: value[:MAX_HEADING] for name, _, value in _FIELD.findall(found[2])} if found else {}
    if found and _DRAFT.search(found[2]):
        fields["draft"] = "true"
    return fields, text[found.end() if found else 0 :].split("\n")


def _body(lines: list[str]) -> str:
    kept = (line for line in lines if not _TARGET.fullmatch(line.strip()[:MAX_HEADING]))
    return _HIDDEN.sub("", "\n".join(kept)).strip()[:MAX_BODY]


def _targets_above(lines: list[str], start: int) -> Iterator[str]:
    for line in filter(str.strip, reversed(lines[max(start - 8, 0) : start])):
        if not (target := _TARGET.fullmatch(line.strip()[:MAX_HEADING])):
            return
        yield "".join(target.groups(""))


def _markdown_headings(lines: list[str], is_mdx: bool) -> Iterator[_Heading]:
    """It blanks the lines that import or export, which a reader never sees."""
    tokens = _MDX.parse("\n".join(map(str.lstrip, lines))) if is_mdx else _MARKDOWN.parse("\n".join(lines))
    for before, token in zip([None, *tokens], tokens, strict=False):
        start, end = token.map or (0, 0)
        if before and before.type == "heading_open" and before.map:
            yield _markdown_heading(token.content[:MAX_HEADING], int(before.tag[1]), *before.map)
        elif token.type == "inline" and _MODULE_LINE.match(lines[start][:MAX_HEADING]):
            lines[start:end] = [""] * (end - start)
        elif token.type == "html_block" or (is_mdx and token.type == "inline" and token.content.startswith("<")):
            yield from _html_headings(token.content, start)


def _markdown_heading(source: str, level: int, start: int, end: int) -> _Heading:
    parts = _INLINE.parseInline(source)[0].children or []
    text = "".join(
        " " if it.type == "softbreak" else it.content for it in parts if it.type not in ("html_inline", "image")
    )
    given = _GIVEN_ID.search(source)
    aliases = tuple(name for it in parts if it.type == "html_inline" for name in _HTML_ID.findall(it.content))
    return _Heading(start, end, level, text.strip(), "".join(given.groups("")) if given else "", aliases)


def _html_headings(block: str, line: int) -> Iterator[_Heading]:
    block, position = _HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), block), 0
    for found in _HTML_HEADING.finditer(block):
        line, position = line + block.count("\n", position, found.start()), found.start()
        text = " ".join(html.unescape(_TAG.sub("", found[3])).split())[:MAX_HEADING]
        given, *aliases = _HTML_ID.findall(found[0]) or [""]
        yield _Heading(line, line + found[0].count("\n") + 1, int(found[1]), text, given, tuple(aliases))


def _rst_headings(lines: list[str]) -> Iterator[_Heading]:
    """A title is underlined, and perhaps overlined too. Each new style is one level deeper."""
    styles: dict[tuple[str, bool], int] = {}
    padded = ["", "", *(line.rstrip() for line in lines)]
    for number, (over, text, under) in enumerate(zip(padded, padded[1:], padded[2:], strict=False)):
        if not (text and _ADORNMENT.fullmatch(under) and len(under) >= min(len(text), 4)) or _ADORNMENT.fullmatch(text):
            continue
        is_overlined = over == under and not padded[number - 1]
        if is_overlined or not (
            text[0].isspace() or (over and not _ADORNMENT.fullmatch(over) and not _TARGET.match(over))
        ):
            level = styles.setdefault((under[0], is_overlined), len(styles) + 1)
            yield _Heading(
                number - 1 - is_overlined, number + 1, level, _RST_MARKUP.sub("", text[:MAX_HEADING]).strip()
            )
