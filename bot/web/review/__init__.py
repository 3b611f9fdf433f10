"""The maintainers' pages under /review."""

from . import comments, groups, home, inbox, queue, why

routes = [route for module in (home, inbox, queue, comments, groups, why) for route in module.routes]
