import json
import math
import re
from contextlib import asynccontextmanager
from html import unescape

import aiohttp
import pytest
from playwright.async_api import expect

from tests.browser import page  # noqa: F401
from tests.harness import Bot
from tests.labelled import labelled_history
from tests.postgres import free_port
from tests.program import isolate, run, started
from tests.reports import CONFIG, DEVICE_ASSERT, HANG
from tracetriage.domain.errors import UserError
from tracetriage.settings import Settings, load_settings
from tracetriage.web import setup
from tracetriage.web.server import serving


@pytest.fixture
def fresh(github, monkeypatch, tmp_path):
    """Serve from an empty folder, with no credentials."""
    isolate(monkeypatch, tmp_path)
    base = {"github_api_url": github.api_url, "github_server_url": github.web_url, "port": 0}
    return lambda **changes: serving(Settings(**base | {"write_interval_seconds": 0} | changes))


@asynccontextmanager
async def visitor():
    async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as session:
        yield session


@pytest.fixture
async def operator():
    async with visitor() as session:
        yield session


async def read(request):
    async with request as response:
        return response.status, unescape(await response.text())


async def form_of(session, running):
    async with session.get(running.setup_link) as response:
        fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', await response.text())
    return {name: unescape(value) for name, value in fields}


async def way_back(session, running, organisation=""):
    """Go through GitHub, and return the address that it sends the browser to."""
    form = await form_of(session, running) | {"organisation": organisation}
    async with session.post(f"{running.url}/setup", data=form) as at_github:
        assert at_github.status == 200, await at_github.text()
    async with session.post(at_github.url, data=form | {"confirmed": "yes"}, allow_redirects=False) as response:
        return response.headers["Location"]


async def test_from_an_empty_folder_to_the_first_comment(github, page, tmp_path):  # noqa: F811
    github.refuse_local_webhooks = True
    repo = github.create_repository("acme/widgets")
    github.create_repository("acme/gadgets", files={CONFIG: "ping: {default: on-call}"})
    github.clock.skew = -3600
    github.open_issue(repo, *HANG)
    github.clock.skew = 0
    environment = {"GITHUB_API_URL": github.api_url, "GITHUB_SERVER_URL": github.web_url, "PORT": "0"}
    async with started(tmp_path, environment | {"CATCH_UP_SECONDS": "2"}, "serve") as process:
        link = await anext(line.decode().strip() async for line in process.stdout if b"/setup?token=" in line)
        await page.goto(link)
        assert "token" not in page.url
        await page.get_by_label("Organisation").fill("acme")
        await page.keyboard.press("Enter")
        await page.get_by_role("button", name="Create GitHub App").click()
        await page.get_by_role("link", name="Choose repositories").click()
        await page.get_by_role("button", name="Install").click()
        await expect(page.get_by_role("heading", name="Ready for new issues")).to_be_visible(timeout=120_000)
        widgets, gadgets = (page.locator("section", has_text=f"acme/{name}") for name in ("widgets", "gadgets"))
        await expect(widgets).to_contain_text("1 issue.")
        await expect(widgets).to_contain_text("Nobody would be pinged")
        await expect(gadgets).to_contain_text("@on-call by default")

        issue = github.open_issue(repo, *DEVICE_ASSERT)
        await github.wait_for_comment(issue, seconds=60)
        await page.goto(f"{github.web_url}/acme/widgets/issues/{issue.number}")
        await expect(page.locator("article").last).to_contain_text("device-side assert")
        assert (await page.goto(link)).status == 403

        await page.goto(link.partition("/setup")[0] + "/review/login")
        await page.get_by_role("button", name="maintainer").click()
        await expect(page.get_by_role("link", name="acme/widgets")).to_be_visible()

        code, output = await run(tmp_path, {}, "doctor")  # it finds the App, and its server, by itself
        assert code == 0, output
        assert f"ok    key: it belongs to {github.app.name}" in output
    assert (tmp_path / "data" / "app.env").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("github", ["github.com", "enterprise"], indirect=True)
async def test_with_a_public_address_a_person_gets_webhooks_at_once_and_after_a_restart(
    fresh, github, operator, monkeypatch
):
    port = free_port()
    repo = github.create_repository("maintainer/widgets", organisation=False)
    async with fresh(port=port, public_url=f"http://127.0.0.1:{port}", polling=False) as running:
        assert (await read(operator.get(f"{running.url}/readyz")))[0] == 503
        assert (await read(operator.get(await way_back(operator, running))))[0] == 200
        assert (await read(operator.get(f"{running.url}/readyz")))[0] == 200
        assert (github.app.owner.login, github.app.public) == ("maintainer", False)
        assert github.app.permissions == {"issues": "write"} | dict.fromkeys(
            ["contents", "pull_requests", "discussions", "metadata", "members"], "read"
        )
        assert github.app.callback_urls == [f"{running.url}/review/callback"]
        github.install(repo)
        await github.wait_for_comment(github.open_issue(repo, *DEVICE_ASSERT))
        assert "@maintainer</code> as the repository's owner" in (await read(operator.get(github.app.setup_url)))[1]

    settings = load_settings()
    assert settings.github_client_id == github.client_id
    assert settings.github_client_secret.get_secret_value() == github.client_secret
    async with serving(settings.model_copy(update={"port": port})) as running:
        assert running.setup_link is None
        assert (await read(operator.get(f"{running.url}/setup/status")))[0] == 200
        await github.wait_for_comment(github.open_issue(repo, *HANG))
        monkeypatch.setattr(setup, "PROGRESS_SECONDS", 0)
        assert (await read(operator.get(f"{running.url}/setup/status")))[0] == 403


async def test_a_restart_while_the_browser_is_at_github_loses_no_app(fresh, github, operator):
    port = free_port()
    async with fresh(port=port) as running:
        back = await way_back(operator, running)
    async with fresh(port=port), visitor() as stranger:
        assert (await read(stranger.get(back)))[0] == 403
        assert "is created" in (await read(operator.get(back)))[1]
    assert load_settings().app_credentials() == (github.app_id, github.private_key)


@pytest.mark.slow
async def test_the_status_page_outlasts_a_restart_and_an_outage(fresh, github, page, monkeypatch):  # noqa: F811
    monkeypatch.setattr(setup, "REFRESH_SECONDS", 0.2)
    port, repo = free_port(), github.create_repository("maintainer/widgets", organisation=False)
    async with fresh(port=port) as running:
        await page.goto(running.setup_link)
        await page.get_by_label("Organisation").press("Enter")
        await page.get_by_role("button", name="Create GitHub App").click()
        await expect(page.get_by_role("heading", name="Install it on your repositories")).to_be_visible()
    await page.wait_for_event("requestfailed")
    github.faults.add("503", on="apps/list-installations", times=math.inf)
    async with serving(load_settings().model_copy(update={"port": port, "retry_seconds": 0.02})):
        await expect(page.get_by_role("heading", name="GitHub is not answering")).to_be_visible()
        github.faults.clear()
        github.install(repo)
        await expect(page.get_by_role("heading", name="maintainer/widgets")).to_be_visible()


@pytest.mark.parametrize(
    ("public_url", "polls"),
    [(None, True), ("http://localhost:3000", True), ("http://192.168.1.5", True), ("https://bot.example.com", False)],
)
async def test_it_polls_unless_github_can_reach_it(fresh, public_url, polls):
    async with fresh(public_url=public_url) as running:
        assert running.service.settings.polling == polls
        assert running.service.settings.catch_up_seconds == (30 if polls else 600)
        assert running.setup_link.startswith(f"{public_url or running.url}/setup?token=")


async def test_without_the_link_everything_is_refused(fresh, github, operator):
    async with fresh() as running, visitor() as stranger:
        form, back = await form_of(operator, running), await way_back(operator, running)
        for path in ("/setup", "/setup?token=", "/setup?token=wröng", "/setup/status"):
            assert (await read(stranger.get(running.url + path)))[0] == 403
        assert (await read(stranger.post(f"{running.url}/setup", data=form)))[0] == 403
        assert (await read(stranger.get(back)))[0] == 403
        assert (await read(operator.get(back.replace(form["state"], "another"))))[0] == 403
        assert github.calls("apps/create-from-manifest") == []
        assert not running.service.settings.saved_app.exists()


async def test_a_second_time_is_refused_and_only_who_finished_sees_the_status(fresh, github, operator):
    async with fresh() as running, visitor() as other:
        form, second = await form_of(other, running), await way_back(other, running)
        assert (await read(operator.get(await way_back(operator, running))))[0] == 200
        saved = running.service.settings.saved_app.read_bytes()
        for session in (operator, other):
            assert (await read(session.get(running.setup_link)))[0] == 403
            assert (await read(session.post(f"{running.url}/setup", data=form)))[0] == 403
            assert (await read(session.get(second)))[0] == 403
        assert running.service.settings.saved_app.read_bytes() == saved
        assert (await read(other.get(f"{running.url}/setup/status")))[0] == 403
        async with other.get(github.app.setup_url, allow_redirects=False) as response:
            assert response.headers["Location"] == "/review"


@pytest.mark.parametrize("typed", [" acme ", "@acme", "https://github.com/acme/", "https://github.com/orgs/acme"])
async def test_an_organisation_as_people_type_it(fresh, github, operator, typed):
    async with fresh() as running:
        await way_back(operator, running, typed)
    assert (github.app.owner.login, github.app.owner.type) == ("acme", "Organization")


async def test_a_wrong_organisation_comes_back_to_the_form(fresh, operator):
    async with fresh() as running:
        form = await form_of(operator, running)
        status, text = await read(operator.post(f"{running.url}/setup", data=form | {"organisation": "Acme Inc"}))
    assert (status, "no spaces" in text) == (400, True)
    assert json.loads(form["manifest"])["hook_attributes"]["active"] is False


async def test_neither_an_outage_nor_a_failed_save_loses_the_app(fresh, github, operator):
    async with fresh() as running:
        back, saved = await way_back(operator, running), running.service.settings.saved_app
        assert "Start again" in (await read(operator.get(back.replace("code=", "code=0"))))[1]
        github.faults.add("503", on="apps/create-from-manifest")
        assert "/CODE/conversions: 503" in (await read(operator.get(back)))[1]
        saved.mkdir()
        assert "not saved yet" in (await read(operator.get(back)))[1]
        assert list(saved.parent.glob("app.env?*")) == []
        saved.rmdir()
        assert "is created" in (await read(operator.get(back)))[1]
    assert load_settings().app_credentials() == (github.app_id, github.private_key)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (["app_id"], "set PRIVATE_KEY or PRIVATE_KEY_PATH"),
        (["webhook_secret"], "set APP_ID"),
        (["private_key", "webhook_secret"], "set APP_ID"),
        (["app_id", "private_key"], "set WEBHOOK_SECRET .* or POLLING=true"),
    ],
)
async def test_partial_credentials_are_an_error_and_open_no_setup(fresh, github, given, message):
    with pytest.raises(UserError, match=message):
        await fresh(**{name: getattr(github, name) for name in given}).__aenter__()


async def test_setup_does_not_start_where_it_could_not_finish(fresh, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="DATA_DIR: can't write"):
        await fresh(data_dir=tmp_path / "file" / "data").__aenter__()
    with pytest.raises(UserError, match="set PUBLIC_URL"):
        await fresh(polling=False).__aenter__()


@pytest.mark.slow
async def test_the_status_shows_each_labels_record_and_offers_the_config_line(fresh, github, operator):
    repo = github.create_repository("maintainer/widgets", organisation=False)
    github.seed(repo, labelled_history())
    async with fresh(port=(port := free_port()), public_url=f"http://127.0.0.1:{port}", polling=False) as running:
        await operator.get(await way_back(operator, running))
        github.install(repo)
        await Bot(github, running.service, running.url, None).settle()
        text = (await read(operator.get(f"{running.url}/setup/status")))[1]
    assert ("area: login" in text, "could add it" in text, "learned: true" in text) == (True, True, True)
    assert "needs-design" not in text


async def test_before_set_up_every_way_in_points_at_its_link(fresh, operator):
    async with fresh() as running:
        assert "Set-up needs its link" in (await read(operator.get(running.url)))[1]
        assert "open the set-up link" in (await read(operator.get(f"{running.url}/review")))[1]
