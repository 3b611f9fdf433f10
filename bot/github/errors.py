"""GitHub's refusals, sorted by what the bot should do about them."""

import re
import time

import httpx

SECONDARY_LIMIT_WAIT = 60  # seconds; GitHub's advice when it names no time
_LIMIT = re.compile("rate limit|abuse detection", re.IGNORECASE)  # with a space, which no quoted name has
_READ_ONLY = re.compile(r" (?:locked|archived|read-only)(?![\w/-])", re.IGNORECASE)


class GitHubError(Exception):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Unavailable(GitHubError):
    """No answer, or a 5xx. A write may have succeeded all the same."""


class TooHeavy(Unavailable):
    """A GraphQL query timed out, or was answered only in part. A smaller one may succeed."""


class RateLimited(GitHubError):
    def __init__(self, message: str, wait: float | None) -> None:
        super().__init__(message)
        self.wait = SECONDARY_LIMIT_WAIT if wait is None else wait
        self.wait_is_a_guess = wait is None


class Refused(GitHubError):
    """Asking again at once would get the same answer."""


class Unauthorized(Refused):
    """The key, the clock or the token is wrong."""


class Forbidden(Refused):
    """Such as when the installation is suspended."""


class NoPermission(Forbidden):
    """The installation was not granted what the call needs."""


class ReadOnly(Forbidden):
    """The issue is locked or the repository archived."""


class IssuesOff(ReadOnly):
    """The repository's issues are switched off. They are hidden, and not deleted."""


class NotFound(Refused):
    """It doesn't exist, or the bot may not see it."""


class Gone(NotFound):
    """It was deleted, or transferred to another repository."""


class Uninstalled(Refused):
    """The installation no longer exists."""


class Redirected(Refused):
    def __init__(self, message: str, location: str) -> None:
        super().__init__(message)
        self.location = location


def error_for(response: httpx.Response) -> GitHubError:
    status, said = response.status_code, _message(response)
    message = f"{response.request.method} {response.request.url.path}: {status} {said}".strip()
    if response.is_redirect:
        return Redirected(message, response.headers.get("location", ""))
    wait = stated_wait(response)
    if status == 429 or (status == 403 and (wait is not None or _LIMIT.search(said))):
        return RateLimited(message, wait)
    if status == 403 and "not accessible by" in said:
        return NoPermission(message, status)
    if status == 403 and _READ_ONLY.search(said):
        return ReadOnly(message, status)
    if status == 410 and "version" in said.lower():  # a retired API version, not a deleted issue
        return Refused(message, status)
    if status == 410 and "disabled" in said.lower():
        return IssuesOff(message, status)
    if response.is_server_error:
        return Unavailable(message, status)
    return {401: Unauthorized, 403: Forbidden, 404: NotFound, 410: Gone}.get(status, Refused)(message, status)


def graphql_error(response: httpx.Response) -> GitHubError | None:
    """They come with status 200. Other errors beside data only stand for parts that the bot may not see."""
    answer = response.json()
    errors = answer.get("errors") or []
    types = {error.get("type") for error in errors}
    said = "GraphQL: " + ("; ".join(str(error.get("message")) for error in errors) or answer.get("message", ""))[:300]
    asked_to_wait = "retry-after" in response.headers and (errors or not answer.get("data"))
    if types & {"RATE_LIMITED", "RATE_LIMIT"} or asked_to_wait or _LIMIT.search(said):
        return RateLimited(said, stated_wait(response))
    if "RESOURCE_LIMITS_EXCEEDED" in types or "went wrong" in said:
        return TooHeavy(said)
    return None if answer.get("data") else Refused(said)


def stated_wait(response: httpx.Response) -> float | None:
    """Seconds until the next request is welcome, if the headers say."""
    headers = response.headers
    if headers.get("retry-after", "").isdigit():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
        return max(int(headers["x-ratelimit-reset"]) - time.time(), 1)
    return None


def _message(response: httpx.Response) -> str:
    try:
        return str(response.json()["message"])[:300]
    except (ValueError, KeyError, TypeError):
        return response.reason_phrase
