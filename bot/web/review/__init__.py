"""The maintainers' pages under /review."""

from aiohttp import web


def add_review(app: web.Application) -> None:
    """Register the pages."""
