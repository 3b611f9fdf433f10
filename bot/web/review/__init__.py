"""The maintainers' pages under /review."""

from . import answers, comments, groups, home, inbox, listing, pulls, queue, replies, why

routes = [
    route
    for module in (home, inbox, listing, answers, queue, pulls, comments, groups, replies, why)
    for route in module.routes
]
