"""Which of a repository's files are read as its docs."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate

from ..domain.config import DocsRules
from .pages import MAX_PAGE_BYTES, PageTooLong, is_page

MAX_PAGES, MAX_BYTES = 2000, 20_000_000  # of one repository
MAX_NAMED = 5  # of the pages that are too long

# As in docs/pt-BR/start.md or README_zh.md. It only decides who gets room first, so a false hit costs little.
_LANGUAGE = re.compile(r"(?:^|[/._])(?!en\b|en_)[a-z]{2}(?:[-_][a-z]{2,4})?[/.]", re.IGNORECASE)


def choose_pages(sizes: Mapping[str, int], rules: DocsRules) -> tuple[list[str], list[str]]:
    """The paths in the order in which they get room, and sentences on those that are skipped."""
    paths = sorted((path for path in sizes if is_page(path) and rules.includes(path)), key=_precedence)
    long, paths = ([it for it in paths if (sizes[it] > MAX_PAGE_BYTES) == is_long] for is_long in (True, False))
    skipped = [str(PageTooLong(path)) for path in long[:MAX_NAMED]]
    skipped += past_the_limit(long[MAX_NAMED:], f"{MAX_PAGE_BYTES:,} bytes in a page")
    room = sum(total <= MAX_BYTES for total in accumulate(sizes[path] for path in paths[:MAX_PAGES]))
    return paths[:room], skipped + past_the_limit(paths[room:], f"{MAX_PAGES:,} pages and {MAX_BYTES:,} bytes")


def past_the_limit(paths: Sequence[str], limit: str) -> list[str]:
    """A sentence, if there are any."""
    if not paths:
        return []
    which = f"{paths[0]} and {len(paths) - 1:,} more are" if paths[1:] else f"{paths[0]} is"
    return [f"{which} skipped: docs may have at most {limit}. Choose among them with docs.paths"]


def _precedence(path: str) -> tuple[bool, int, str]:
    """Translations come last, and before them what lies deepest, such as older versions."""
    return bool(_LANGUAGE.search(path)), path.count("/"), path
