import hmac
import json
from dataclasses import dataclass
from typing import Any

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer


@dataclass
class Answer:
    status: int
    headers: Any
    body: Any
    next: str | None


@pytest.fixture
def repo(github):
    files = {".github/CODEOWNERS": "* @maintainer\n", "src/core/main.py": ""}
    return github.create_repository(files=files, labels=["bug"], roles={"triager": "triage", "releaser": "shipper"})


@pytest.fixture
def installation(github, repo):
    return github.install(repo)


@pytest.fixture
async def call(github, installation):
    """Make a request, by default with an installation token; `token=None` is anonymous."""
    default = github.installation_token(installation)
    async with aiohttp.ClientSession() as session:

        async def request(line, body=None, *, token=default, headers=None, form=None, **query):
            method, target = line.split()
            url = target if target.startswith("http") else github.api_url + target
            sent = ({"Authorization": f"Bearer {token}"} if token else {}) | (headers or {})
            options = {"json": body, "data": form, "params": query, "headers": sent, "allow_redirects": False}
            async with session.request(method, url, **options) as answer:
                text = await answer.text()
                content = json.loads(text) if text and answer.content_type == "application/json" else text
                following = answer.links.get("next")
                return Answer(answer.status, answer.headers, content, following and str(following["url"]))

        yield request


@pytest.fixture
async def received(github, installation):
    """The correctly signed deliveries that arrive from now on, as (event and action, GUID, payload)."""
    arrivals = []

    async def receive(request):
        digest = hmac.new(github.webhook_secret.encode(), await request.read(), "sha256").hexdigest()
        if request.headers["X-Hub-Signature-256"] != f"sha256={digest}":
            return web.Response(status=401)
        payload = json.loads((await request.post()).get("payload") or await request.read())
        name = "/".join(filter(None, (request.headers["X-GitHub-Event"], payload.get("action"))))
        arrivals.append((name, request.headers["X-GitHub-Delivery"], payload))
        return web.Response(status=202)

    app = web.Application()
    app.router.add_post("/", receive)
    async with TestServer(app) as server:
        github.webhook_url = str(server.make_url("/"))
        yield arrivals
