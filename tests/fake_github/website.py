"""The web host: registering and installing the App, signing in, attachments and issue pages."""

import hashlib
import json
import re
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from urllib.parse import urlencode

from aiohttp import web
from yarl import URL

from .api.call import Hub
from .events import PERMISSION_FOR_EVENT
from .model import Account, Json

MANIFEST_KEYS = {
    "url", "name", "description", "hook_attributes", "redirect_url", "callback_urls", "setup_url", "public",
    "default_events", "default_permissions", "request_oauth_on_install", "setup_on_update",
}  # fmt: skip


@dataclass
class Grant:
    login: str
    redirect_uri: str
    challenge: str | None
    expires_at: int


def _page(title: str, html: str, status: int = 200) -> web.Response:
    text = (
        '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">'
        f'<title>{escape(title)}</title><link rel="icon" href="data:,">'
        "<style>:root{color-scheme:light dark}body{font:1rem system-ui;max-width:48rem;margin:2rem auto;padding:0 1rem}"
        "button{font:inherit;padding:.4rem 1rem}pre{white-space:pre-wrap}</style>"
        f"<p>Fake GitHub</p><h1>{escape(title)}</h1>{html}</html>"
    )
    return web.Response(text=text, status=status, content_type="text/html")


def _button(label: str, **fields: str) -> str:
    """Posts back to the page's own address."""
    hidden = "".join(f'<input type="hidden" name="{name}" value="{escape(value)}">' for name, value in fields.items())
    return f'<form method="post">{hidden}<p><button>{escape(label)}</button></p></form>'


def _redirect(url: str, **query: str | int | None) -> web.Response:
    target = URL(url).update_query({name: value for name, value in query.items() if value is not None})
    return web.Response(status=302, headers={"Location": str(target)})


async def _form(request: web.Request) -> dict[str, str]:
    return {name: str(value) for name, value in (await request.post()).items()}


class Website:
    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self._grants: dict[str, Grant] = {}

    def mount(self, app: web.Application) -> None:
        app.router.add_post("/settings/apps/new", self._register)
        app.router.add_post("/organizations/{organisation}/settings/apps/new", self._register)
        app.router.add_route("*", "/apps/{slug}{tail:(/installations/new)?}", self._install)
        app.router.add_route("*", "/login/oauth/authorize", self._authorize)
        app.router.add_post("/login/oauth/access_token", self._access_token)
        app.router.add_get(r"/user-attachments/files/{id:\d+}/{name}", self._attachment)
        app.router.add_get(r"/objects/{id:\d+}", self._object)
        app.router.add_get(r"/{owner}/{repo}/files/{id:\d+}/{name}", self._attachment)
        app.router.add_get(r"/{owner}/{repo}/{kind:issues|pull}/{number:\d+}", self._issue)

    def _manifest_problems(self, manifest: Json) -> list[str]:
        problems = [f'"{key}" is not a permitted key' for key in manifest.keys() - MANIFEST_KEYS]
        problems += [f'"{key}" wasn\'t supplied' for key in ("url", "redirect_url") if not manifest.get(key)]
        permissions = {"metadata": "read", **manifest.get("default_permissions", {})}
        problems += [
            f"Default events are not supported by permissions: {event}"
            for event in manifest.get("default_events", [])
            if PERMISSION_FOR_EVENT.get(event) not in permissions
        ]
        if (hook := manifest.get("hook_attributes")) is not None:
            if not hook.get("url"):
                problems.append("Hook url cannot be blank")
            elif self.hub.refuse_local_webhooks and URL(hook["url"]).host in ("localhost", "127.0.0.1"):
                problems.append("Hook url is not supported because it isn't reachable over the public Internet")
        return problems

    async def _register(self, request: web.Request) -> web.Response:
        form = await _form(request)
        try:
            manifest = dict(json.loads(form.get("manifest", "")))
        except (ValueError, TypeError):
            return _page("Invalid GitHub App configuration", "<p>The manifest is not a JSON object.</p>", 422)
        if problems := self._manifest_problems(manifest):
            return _page(
                "Invalid GitHub App configuration", "".join(f"<p>{escape(each)}</p>" for each in problems), 422
            )
        organisation = request.match_info.get("organisation")
        owner = self.hub.account(organisation or "maintainer", organisation=bool(organisation))
        state = request.query.get("state", form.get("state"))
        if "confirmed" not in form:
            button = _button("Create GitHub App", **form, confirmed="yes")
            return _page(
                f"Register a GitHub App for {owner.login}", f"<p>{escape(manifest.get('name', ''))}</p>{button}"
            )
        self._adopt(manifest, owner)
        code = secrets.token_hex(20)
        self.hub.manifest_codes[code] = self.hub.clock.now() + 3600
        return _redirect(manifest["redirect_url"], code=code, state=state)

    def _adopt(self, manifest: Json, owner: Account) -> None:
        hub, app, hook = self.hub, self.hub.app, manifest.get("hook_attributes") or {}
        app.name, app.owner, app.public = manifest.get("name", app.name), owner, manifest.get("public", False)
        app.slug = re.sub(r"[^a-z0-9]+", "-", app.name.lower()).strip("-")
        app.permissions = {"metadata": "read", **manifest.get("default_permissions", {})}
        app.events = manifest.get("default_events", [])
        app.callback_urls, app.setup_url = manifest.get("callback_urls", []), manifest.get("setup_url")
        app.webhook_url = hook.get("url") if hook.get("active", True) else None
        hub.rename_account(hub.bot.login, f"{app.slug}[bot]")
        if not hook:
            hub.webhook_secret = ""
        hub.ping()  # before the App's owner has the secret

    async def _install(self, request: web.Request) -> web.Response:
        hub, app = self.hub, self.hub.app
        if request.match_info["slug"] != app.slug:
            raise web.HTTPNotFound
        owners = dict.fromkeys(each.owner for each in hub.repositories.values()) if app.public else [app.owner]
        logins = [owner.login for owner in owners]
        chosen = (await _form(request)).get("account")
        if chosen not in logins:
            choices = (f"<h2>{escape(login)}</h2>{_button('Install', account=login)}" for login in logins)
            return _page(f"Install {app.name}", "".join(choices))
        installation = hub.install(account=chosen)
        if not app.setup_url:
            return _page(f"{app.name} is installed", "")
        return _redirect(
            app.setup_url, installation_id=installation.id, setup_action="install", state=request.query.get("state")
        )

    async def _authorize(self, request: web.Request) -> web.Response:
        hub, query, callbacks = self.hub, request.query, self.hub.app.callback_urls
        if query.get("client_id") != hub.client_id:
            raise web.HTTPNotFound
        target = query.get("redirect_uri") or next(iter(callbacks), "")
        if not target or (callbacks and target not in callbacks):
            return _page("The redirect_uri is not associated with this application", "", 400)
        if "code_challenge" in query and query.get("code_challenge_method") != "S256":
            return _page("The code_challenge_method must be S256", "", 400)
        form = await _form(request)
        if "cancel" in form:
            return _redirect(target, error="access_denied", state=query.get("state"))
        login = form.get("login") or query.get("login")
        if not login:
            members = (login for repository in hub.repositories.values() for login in repository.roles)
            others = (each.login for each in hub.accounts.values() if each.type == "User")
            buttons = [_button(login, login=login) for login in list(dict.fromkeys((*members, *others)))[:20]]
            return _page(f"Sign in to {hub.app.name} as", "".join(buttons) + _button("Cancel", cancel="yes"))
        code = secrets.token_hex(10)
        self._grants[code] = Grant(login, target, query.get("code_challenge"), hub.clock.now() + 600)
        return _redirect(target, code=code, state=query.get("state"))

    def _exchange(self, fields: Mapping[str, str]) -> Json:
        hub = self.hub
        if (fields.get("client_id"), fields.get("client_secret")) != (hub.client_id, hub.client_secret):
            return {"error": "incorrect_client_credentials"}
        grant = self._grants.pop(fields.get("code", ""), None)
        digest = hashlib.sha256(fields.get("code_verifier", "").encode()).digest()
        challenge = urlsafe_b64encode(digest).decode().rstrip("=")
        if grant is None or grant.expires_at <= hub.clock.now() or grant.challenge not in (None, challenge):
            return {"error": "bad_verification_code"}
        if fields.get("redirect_uri", grant.redirect_uri) != grant.redirect_uri:
            return {"error": "redirect_uri_mismatch"}
        return {
            "access_token": hub.user_token(grant.login),
            "expires_in": 8 * 3600,
            "scope": "",
            "token_type": "bearer",
        }

    async def _access_token(self, request: web.Request) -> web.Response:
        """A failure has status 200 too, and the answer is a form unless JSON was asked for."""
        sent = await request.json() if request.content_type == "application/json" else await _form(request)
        answer = self._exchange({**request.query, **sent})
        if "json" in request.headers.get("Accept", ""):
            return web.json_response(answer)
        return web.Response(text=urlencode(answer), content_type="application/x-www-form-urlencoded")

    async def _attachment(self, request: web.Request) -> web.Response:
        if "Authorization" in request.headers:
            self.hub.violations.append(f"a token was sent for the attachment {request.path}")
        return _redirect(f"{self.hub.web_url}/objects/{request.match_info['id']}")

    async def _object(self, request: web.Request) -> web.Response:
        content = self.hub.attachments.get(int(request.match_info["id"]))
        if content is None:
            raise web.HTTPNotFound
        return web.Response(body=content)

    async def _issue(self, request: web.Request) -> web.Response:
        path = request.match_info
        repository = self.hub.names.get(f"{path['owner']}/{path['repo']}".lower())
        issue = repository.issues.get(int(path["number"])) if repository and not repository.private else None
        if issue is None:
            raise web.HTTPNotFound
        posts = [("issue", issue.author, issue.body or "")]
        posts += [(f"issuecomment-{comment.id}", comment.author, comment.body) for comment in issue.comments]
        articles = (
            f'<article id="{anchor}"><h2>{escape(author.login if author else "ghost")}</h2><pre>{escape(body)}</pre></article>'
            for anchor, author, body in posts
        )
        return _page(f"{issue.title} #{issue.number}", f"<p>{issue.state}</p>{''.join(articles)}")
