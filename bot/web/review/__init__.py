"""The maintainers' pages under /review."""

from aiohttp import web

from ..pages import add_static
from . import answers, exposed, groups, held, home, inbox, queue, scoreboard, settling, why


def add_review(app: web.Application) -> None:
    add_static(app)

    for module in (home, answers, inbox, queue, held, exposed, settling, groups, scoreboard, why):
        app.add_routes(module.routes)
