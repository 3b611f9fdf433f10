"""Which parts of a Markdown text are its writer's own words, and which are code, quotes or hidden."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_CODE_SPAN = re.compile(r"(?<![`\\])(`+)(?!`).*?(?<!`)\1(?!`)", re.DOTALL)
_HTML = re.compile(r"<!--.*?(?:-->|\Z)|<(pre|code|blockquote)(?=[\s>]).*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_BLANK = "\ufffc"  # stands in for what is hidden, so the words after it do not move to the start of the line


def lines_of(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text)


def own_words(text: str) -> list[str]:
    """The lines of `text`, with code, quotes and HTML comments blanked out."""
    lines = lines_of(text)
    for kind, start, end in _blocks(text):
        if kind in ("fence", "code_block", "blockquote_open"):
            lines[start:end] = [""] * len(lines[start:end])
        elif kind == "inline":
            lines[start:end] = _CODE_SPAN.sub(_blanked, "\n".join(lines[start:end])).split("\n")
    return _HTML.sub(_blanked, "\n".join(lines)).split("\n")


def quoted_lines(text: str) -> set[int]:
    """A line with no `>` right below a quote renders inside it, but people type their answers there."""
    lines = lines_of(text)
    if not any(line.lstrip().startswith(">") for line in lines):  # parsing is slow
        return set()
    quotes = (range(start, end) for kind, start, end in _blocks(text) if kind == "blockquote_open")
    return {index for quote in quotes for index in quote if lines[index].lstrip().startswith(">")}


@lru_cache(maxsize=8)  # citations, links and commands are each looked for in the text in hand
def _blocks(text: str) -> tuple[tuple[str, int, int], ...]:
    return tuple((token.type, token.map[0], token.map[1]) for token in _parser().parse(text) if token.map)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import, and most reports need none

    return MarkdownIt("commonmark").disable("inline")


def _blanked(match: re.Match[str]) -> str:
    return "\n".join(_BLANK for _ in match[0].split("\n"))


def printable(text: str) -> str:
    """A stranger's text must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
