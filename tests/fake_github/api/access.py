"""Who is calling, and what they may reach."""

import json

import jwt

from ..model import Comment, Issue, Repository, Token
from ..world import World, signing_key
from .call import Call, Refusal, not_accessible, not_found

LEVELS = (None, "read", "write")


def grants(permissions: dict[str, str], name: str, level: str) -> bool:
    return level in LEVELS and LEVELS.index(permissions.get(name)) >= LEVELS.index(level)


def verify_jwt(world: World, authorization: str) -> None:
    scheme, _, text = authorization.partition(" ")
    try:
        claims = json.loads(
            jwt.PyJWS().decode(text if scheme.lower() == "bearer" else "", signing_key().public_key(), ["RS256"])
        )
    except (jwt.InvalidTokenError, ValueError):
        raise Refusal(401, "A JSON web token could not be decoded") from None
    now, issued, expires = world.clock.now(), claims.get("iat"), claims.get("exp")
    if str(claims.get("iss")) not in (str(world.app_id), world.client_id):
        raise Refusal(401, "A JSON web token could not be decoded")
    if not isinstance(issued, int) or issued > now:
        raise Refusal(401, "'Issued at' claim ('iat') must be an Integer representing a time in the past")
    if not isinstance(expires, int) or expires <= now:
        raise Refusal(401, "'Expiration time' claim ('exp') must be a numeric value representing a time in the future")
    if expires > now + 600:
        raise Refusal(401, "'Expiration time' claim ('exp') is too far in the future")


def find_token(world: World, authorization: str) -> Token | None:
    if not authorization:
        return None
    scheme, _, text = authorization.partition(" ")
    token = world.tokens.get(text) if scheme.lower() in ("bearer", "token") else None
    if token is None or token.expires_at <= world.clock.exact():
        raise Refusal(401, "Bad credentials")
    if token.installation and token.installation.id not in world.installations:
        raise Refusal(401, "Bad credentials")
    if token.installation and token.installation.suspended_at:
        raise Refusal(403, "This installation has been suspended")
    return token


def reaches(world: World, token: Token | None, repository: Repository) -> bool:
    """Whether the token has rights here beyond the public's."""
    if token is None or (token.repositories is not None and repository not in token.repositories):
        return False
    if token.account.app:
        return token.installation is None or token.installation.covers(repository)
    installed = token.kind == "personal" or world.installation_for(repository) is not None
    return installed and repository.allows(token.account, "read")


def sees(world: World, token: Token | None, repository: Repository) -> bool:
    return repository.id in world.repositories and (not repository.private or reaches(world, token, repository))


def permitted(world: World, token: Token | None, repository: Repository, needs: str) -> bool:
    name, level = needs.split(":")
    if token is None or not reaches(world, token, repository):
        return level == "read"
    if token.installation and not grants(token.installation.permissions, name, level):
        return False
    return not token.account.app or grants(token.permissions, name, level)


def _redirect(call: Call, path: str) -> Refusal:
    url = str(call.url.with_path(path, encoded=True).with_query(call.url.query))
    if call.route.method == "GET":
        return Refusal(301, "Moved Permanently", {"Location": url}, url=url)
    return Refusal(307, "Temporary Redirect", {"Location": url}, url=url)


def path_by_id(call: Call, repository: Repository) -> str:
    """This request's path, with the repository named by its id as in GitHub's redirects and links."""
    if "repository_id" in call.path:
        prefix, _, rest = call.url.raw_path.partition("/repositories/")
        tail = rest.split("/")[1:]
    else:
        prefix, _, rest = call.url.raw_path.partition("/repos/")
        tail = rest.split("/")[2:]
    return "/".join([f"{prefix}/repositories/{repository.id}", *tail])


def repository(call: Call) -> Repository:
    hub, needs = call.hub, call.route.needs
    name = f"{call.path.get('owner')}/{call.path.get('repo')}".lower()
    by_id = "repository_id" in call.path
    found = hub.repositories.get(int(call.path["repository_id"])) if by_id else hub.names.get(name)
    if found is None or (needs != "jwt" and not sees(hub, call.token, found)):
        raise not_found()
    if not by_id and found.full_name.lower() != name:
        raise _redirect(call, path_by_id(call, found))
    writing = needs.endswith(":write")
    if needs != "jwt" and not permitted(hub, call.holder if writing else call.token, found, needs):
        raise not_accessible()
    if "/issues" in call.route.path and not found.has_issues:
        raise Refusal(410, hub.issues_off_message)
    if writing and found.archived:
        raise Refusal(403, "Repository was archived so is read-only.")
    return found


def issue(call: Call) -> Issue:
    home, number = repository(call), int(call.path["issue_number"])
    if number in home.issues:
        return _allowed(call, home.issues[number])
    if number not in home.gone:
        raise not_found()
    moved = home.gone[number]
    if moved is None:
        raise Refusal(410, "This issue was deleted")
    if not sees(call.hub, call.token, moved.repository):
        raise not_found()
    raise _redirect(call, path_by_id(call, moved.repository).replace(f"/issues/{number}", f"/issues/{moved.number}", 1))


def comment(call: Call) -> Comment:
    found = repository(call).comments.get(int(call.path["comment_id"]))
    if found is None:
        raise not_found()
    _allowed(call, found.issue)
    return found


def is_listed(call: Call, item: Issue) -> bool:
    is_hidden = item.is_pull_request and item.repository.private and call.hub.hides_private_pulls
    return not is_hidden or permitted(call.hub, call.token, item.repository, "pull_requests:read")


def _allowed(call: Call, item: Issue) -> Issue:
    """The routes for issues serve pull requests too, but writing on one takes a permission of its own."""
    writes = item.is_pull_request and call.route.needs.endswith(":write")
    if not is_listed(call, item) or (
        writes and not permitted(call.hub, call.token, item.repository, "pull_requests:write")
    ):
        raise not_accessible()
    return item


def require_role(call: Call, where: Repository, least: str) -> None:
    """People need a role; an App's permissions were checked with the repository."""
    if not call.holder.account.app and not where.allows(call.holder.account, least):
        raise Refusal(403, f"Must have {least} access to the repository.")
