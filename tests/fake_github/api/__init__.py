"""The API host: REST and GraphQL. Importing a module of handlers registers its routes."""

from . import apps, graph, issues, repositories, search
from .call import ROUTES

__all__ = ["ROUTES", "apps", "graph", "issues", "repositories", "search"]
