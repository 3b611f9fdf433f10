"""Routes about the App, its installations and deliveries, and the signed-in user."""

from functools import partial
from itertools import islice

from .. import shapes
from ..deliveries import FIRST_ID, Attempt
from ..model import Installation, Json, Repository, Token
from ..timeline import stamp
from . import access, paging
from .call import Call, Refusal, Reply, not_accessible, not_found, route


def _installation(call: Call) -> Installation:
    found = call.hub.installations.get(int(call.path["installation_id"]))
    if found is None:
        raise not_found()
    return found


@route("apps/get-authenticated", "GET /app", "jwt")
def get_app(call: Call) -> Reply:
    counted = {"client_id": call.hub.client_id, "installations_count": len(call.hub.installations)}
    return Reply(shapes.app(call.hub, call.hub.app) | counted)


@route("apps/create-from-manifest", "POST /app-manifests/{code}/conversions")
def convert_manifest(call: Call) -> Reply:
    hub = call.hub
    if hub.manifest_codes.pop(call.path["code"], 0) <= hub.clock.now():
        raise not_found()
    credentials = {
        "client_id": hub.client_id,
        "client_secret": hub.client_secret,
        "webhook_secret": hub.webhook_secret or None,
        "pem": hub.private_key,
    }
    return Reply(shapes.app(hub, hub.app) | credentials, 201)


@route("apps/list-installations", "GET /app/installations", "jwt")
def list_installations(call: Call) -> Reply:
    return paging.by_number(call, list(call.hub.installations.values()), partial(shapes.installation, call.hub))


@route("apps/get-installation", "GET /app/installations/{installation_id}", "jwt")
def get_installation(call: Call) -> Reply:
    return Reply(shapes.installation(call.hub, _installation(call)))


@route("apps/get-repo-installation", "GET /repos/{owner}/{repo}/installation", "jwt")
def get_repository_installation(call: Call) -> Reply:
    found = call.hub.installation_for(access.repository(call))
    if found is None:
        raise not_found()
    return Reply(shapes.installation(call.hub, found))


def _narrowed(call: Call, installation: Installation) -> list[Repository] | None:
    ids, names = call.fields.get("repository_ids") or [], call.fields.get("repositories") or []
    chosen = [each for each in call.hub.covered(installation) if each.id in ids or each.name in names]
    if set(ids) - {each.id for each in chosen} or set(names) - {each.name for each in chosen}:
        raise Refusal(422, "There is at least one repository that does not exist or is not accessible.")
    return chosen or None


@route("apps/create-installation-access-token", "POST /app/installations/{installation_id}/access_tokens", "jwt")
def create_token(call: Call) -> Reply:
    installation = _installation(call)
    if installation.suspended_at:
        raise Refusal(403, "This installation has been suspended")
    asked = call.fields.get("permissions") or installation.permissions
    if not all(access.grants(installation.permissions, name, level) for name, level in asked.items()):
        raise Refusal(422, "The permissions requested are not granted to this installation.")
    text = call.hub.installation_token(installation)
    token = call.hub.tokens[text]
    token.permissions, token.repositories = {**asked, "metadata": "read"}, _narrowed(call, installation)
    shape = {
        "token": text,
        "expires_at": stamp(int(token.expires_at)),
        "permissions": token.permissions,
        "repository_selection": "selected" if token.repositories else shapes.selection(installation),
    }
    return Reply(shape, 201)


@route("apps/list-repos-accessible-to-installation", "GET /installation/repositories")
def list_installation_repositories(call: Call) -> Reply:
    if not call.holder.account.app:
        raise Refusal(403, "You must authenticate with an installation access token.")
    reached = [each for each in call.hub.repositories.values() if access.reaches(call.hub, call.token, each)]
    return paging.by_number(call, reached, partial(shapes.repository, call.hub), key="repositories")


@route("apps/get-webhook-config-for-app", "GET /app/hook/config", "jwt")
def get_hook(call: Call) -> Reply:
    app = call.hub.app
    if not app.webhook_url:
        raise not_found()
    secret = {"secret": "********"} if call.hub.webhook_secret else {}
    return Reply({"url": app.webhook_url, "content_type": app.content_type, "insecure_ssl": "0", **secret})


@route("apps/update-webhook-config-for-app", "PATCH /app/hook/config", "jwt")
def update_hook(call: Call) -> Reply:
    app = call.hub.app
    app.webhook_url = call.fields.get("url", app.webhook_url)
    app.content_type = call.fields.get("content_type", app.content_type)
    call.hub.webhook_secret = call.fields.get("secret", call.hub.webhook_secret)
    return get_hook(call)


def _delivery(attempt: Attempt) -> Json:
    event = attempt.event
    return {
        "id": attempt.id,
        "guid": event.guid,
        "delivered_at": stamp(attempt.delivered_at),
        "redelivery": attempt.redelivery,
        "duration": round(attempt.duration, 2),
        "status": attempt.status,
        "status_code": attempt.status_code,
        "event": event.event,
        "action": event.action,
        "installation_id": event.installation_id,
        "repository_id": event.repository_id,
    }


@route("apps/list-webhook-deliveries", "GET /app/hook/deliveries", "jwt")
def list_deliveries(call: Call) -> Reply:
    """Newest first. The `failure` filter misses deliveries that got no answer, as GitHub's may."""
    attempts, size = call.hub.deliveries.attempts, paging.page_size(call)
    cursor = paging.decode_cursor(call.query.get("cursor"))
    codes = {"": range(600), "success": range(200, 400), "failure": range(400, 600)}
    wanted = codes[call.choice("status", *codes)]
    older = (attempts[index] for index in reversed(range(cursor[1] - FIRST_ID if cursor else len(attempts))))
    found = list(islice((each for each in older if each.status_code in wanted), size + 1))
    reply = Reply([_delivery(attempt) for attempt in found[:size]])
    if len(found) > size:
        reply.headers = paging.link(next=call.url.update_query(cursor=paging.encode_cursor((0, found[size - 1].id))))
    return reply


@route("apps/redeliver-webhook-delivery", "POST /app/hook/deliveries/{delivery_id}/attempts", "jwt")
def redeliver(call: Call) -> Reply:
    attempt = call.hub.deliveries.find(int(call.path["delivery_id"]))
    if attempt is None:
        raise not_found()
    if attempt.delivered_at < call.hub.clock.now() - 3 * 86_400:
        raise Refusal(422, "Deliveries can be redelivered for three days.")
    call.hub.deliveries.send(attempt.event, redelivery=True)
    return Reply({}, 202)


@route("rate-limit/get", "GET /rate_limit")
def get_rate_limit(call: Call) -> Reply:
    if not call.hub.limits.enabled:
        raise Refusal(404, "Rate limiting is not enabled.")
    resources = {name: call.hub.limits.window(call.token, name).shape() for name in ("core", "search", "graphql")}
    return Reply({"resources": resources, "rate": resources["core"]})


def _person(call: Call, *kinds: str) -> Token:
    if call.holder.kind not in kinds:
        raise not_accessible()
    return call.holder


def _explicit_access(call: Call, installation: Installation) -> list[Repository]:
    account = _person(call, "user").account
    return [each for each in call.hub.covered(installation) if each.is_member(account) and each.allows(account, "read")]


@route("users/get-authenticated", "GET /user")
def get_user(call: Call) -> Reply:
    return Reply(shapes.profile(call.hub, _person(call, "user", "personal").account))


@route("apps/list-installations-for-authenticated-user", "GET /user/installations")
def list_user_installations(call: Call) -> Reply:
    _person(call, "user")
    found = [each for each in call.hub.installations.values() if _explicit_access(call, each)]
    return paging.by_number(call, found, partial(shapes.installation, call.hub), key="installations")


@route("apps/list-installation-repos-for-authenticated-user", "GET /user/installations/{installation_id}/repositories")
def list_user_repositories(call: Call) -> Reply:
    found = _explicit_access(call, _installation(call))
    if not found:
        raise not_found()

    def shape(repository: Repository) -> Json:
        return shapes.repository(call.hub, repository) | {"permissions": shapes.rights(repository, call.holder.account)}

    return paging.by_number(call, found, shape, key="repositories")
