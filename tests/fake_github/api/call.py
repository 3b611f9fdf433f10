"""What a route's handler is given and gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from yarl import URL

from ..discussion_actions import DiscussionActions
from ..limits import Limits
from ..model import Json, Token
from ..timeline import parse_stamp


class Hub(DiscussionActions):
    """The state and actions, with what the API and the web host share."""

    limits: Limits
    manifest_codes: dict[str, int]  # when each expires


@dataclass
class Reply:
    body: Any = None  # JSON, or bytes to send as they are
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class Refusal(Exception):
    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None, **more: object) -> None:
        body = {"message": message, "documentation_url": "https://docs.github.com/rest", "status": str(status), **more}
        self.reply = Reply(body, status, headers or {})


def not_found() -> Refusal:
    return Refusal(404, "Not Found")


def not_accessible() -> Refusal:
    return Refusal(403, "Resource not accessible by integration")


def invalid(name: str, message: str) -> Refusal:
    return Refusal(422, "Validation Failed", errors=[{"field": name, "code": "invalid", "message": message}])


@dataclass
class Call:
    hub: Hub
    route: "Route"
    url: URL
    path: Mapping[str, str]
    accept: str
    body: Any
    token: Token | None = None
    issues_shown: set[int] = field(default_factory=set)  # by a GraphQL query, so far

    @property
    def query(self) -> Mapping[str, str]:
        return self.url.query

    @property
    def fields(self) -> Json:
        if not isinstance(self.body or {}, dict):
            raise Refusal(422, "Invalid request. The body is not an object.")
        return self.body or {}

    @property
    def holder(self) -> Token:
        if self.token is None:
            raise Refusal(401, "Requires authentication")
        return self.token

    def choice(self, name: str, *allowed: str) -> str:
        """A query parameter, whose default comes first."""
        value = self.query.get(name, allowed[0])
        if value not in allowed:
            raise invalid(name, f"must be one of {', '.join(allowed)}")
        return value

    def since(self) -> int:
        try:
            return parse_stamp(self.query["since"]) if "since" in self.query else 0
        except ValueError:
            raise invalid("since", "The since parameter needs to be in ISO 8601 format: YYYY-MM-DDTHH:MM:SSZ") from None


Handler = Callable[[Call], Reply]


@dataclass(frozen=True)
class Route:
    operation: str
    method: str
    path: str  # as in GitHub's description
    needs: str  # "jwt", a permission such as "issues:write", or nothing
    handler: Handler


ROUTES: dict[str, Route] = {}


def route(operation: str, request: str, needs: str = "") -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        method, path = request.split()
        ROUTES[operation] = Route(operation, method, path, needs, handler)
        return handler

    return register
