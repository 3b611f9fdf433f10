"""The maintainers' pages under /review."""

from . import answers, comments, groups, home, inbox, pulls, queue, why

routes = [route for module in (home, inbox, answers, queue, pulls, comments, groups, why) for route in module.routes]
