"""The flows that a browser goes through."""

import hashlib
import json
from base64 import urlsafe_b64encode

import pytest
from yarl import URL

SERVICE = "http://127.0.0.1:1"  # only ever named in redirects, which are not followed
MANIFEST = {
    "name": "Widget Triage",
    "url": SERVICE,
    "redirect_url": f"{SERVICE}/created",
    "setup_url": f"{SERVICE}/installed",
    "default_events": ["issues"],
    "default_permissions": {"issues": "write"},
}


def redirected(answer):
    assert answer.status == 302
    return URL(answer.headers["Location"])


@pytest.mark.parametrize(("prefix", "owner"), [("", "maintainer"), ("/organizations/apex", "apex")])
async def test_registering_and_installing_the_app(github, call, received, prefix, owner):
    line = f"POST {github.web_url}{prefix}/settings/apps/new?state=abc"
    form = {"manifest": json.dumps(MANIFEST | {"hook_attributes": {"url": github.webhook_url}})}
    assert "Create GitHub App" in (await call(line, form=form)).body
    back = redirected(await call(line, form=form | {"confirmed": "yes"}))
    assert (back.path, back.query["state"]) == ("/created", "abc")
    convert = f"POST /app-manifests/{back.query['code']}/conversions"
    app = (await call(convert, token=None)).body
    assert (app["slug"], app["owner"]["login"], app["pem"]) == ("widget-triage", owner, github.private_key)
    assert (await call(convert, token=None)).status == 404

    page = f"{app['html_url']}/installations/new"
    assert "<button>Install</button>" in (await call(f"GET {page}")).body
    back = redirected(await call(f"POST {page}", form={"account": owner}))
    installation = github.installations[int(back.query["installation_id"])]
    assert (back.path, installation.permissions) == ("/installed", {"issues": "write", "metadata": "read"})
    await github.delivered()
    assert [name for name, _, _ in received] == ["ping", "installation/created"]


@pytest.mark.parametrize(
    "change",
    [
        {"url": ""},
        {"default_events": ["push"]},
        {"default_events": ["installation"]},
        {"hook_attributes": {"url": SERVICE}},
    ],
)
async def test_a_bad_manifest_is_refused(github, call, change):
    github.refuse_local_webhooks = True
    answer = await call(f"POST {github.web_url}/settings/apps/new", form={"manifest": json.dumps(MANIFEST | change)})
    assert answer.status == 422


async def test_signing_in_with_pkce(github, call):
    github.app.callback_urls = [f"{SERVICE}/callback"]
    challenge = urlsafe_b64encode(hashlib.sha256(b"verifier").digest()).decode().rstrip("=")
    query = {
        "client_id": github.client_id,
        "state": "abc",
        "code_challenge": challenge,
        "code_challenge_method": "S256",
    }
    page = f"{github.web_url}/login/oauth/authorize"

    async def sign_in(verifier):
        code = redirected(await call(f"POST {page}", form={"login": "triager"}, **query)).query["code"]
        form = {
            "client_id": github.client_id,
            "client_secret": github.client_secret,
            "code": code,
            "code_verifier": verifier,
        }
        line = f"POST {github.web_url}/login/oauth/access_token"
        return (await call(line, form=form, headers={"Accept": "application/json"})).body

    assert "<button>triager</button>" in (await call(f"GET {page}", **query)).body
    assert (await call(f"GET {page}", redirect_uri=f"{SERVICE}/other", **query)).status == 400
    assert await sign_in("wrong") == {"error": "bad_verification_code"}
    token = (await sign_in("verifier"))["access_token"]
    assert (await call("GET /user", token=token)).body["login"] == "triager"
    github.revoke_authorization("triager")
    assert (await call("GET /user", token=token)).status == 401


async def test_attachments_and_issue_pages(github, repo, call):
    stored = redirected(await call(f"GET {github.attach('my log.txt', b'Traceback')}", token=None))
    assert (await call(f"GET {stored}", token=None)).body == "Traceback"
    github.open_issue(repo, "Crash", "<b>bold</b>")
    assert "&lt;b&gt;bold" in (await call(f"GET {github.web_url}/acme/widgets/issues/1")).body
