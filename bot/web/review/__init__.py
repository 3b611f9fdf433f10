"""The maintainers' pages under /review."""

from . import comments, groups, home, inbox, pulls, queue, why

routes = [route for module in (home, inbox, queue, pulls, comments, groups, why) for route in module.routes]
