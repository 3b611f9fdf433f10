import math

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.harness import sqlite_only
from tests.program import isolate, run
from tests.reports import CONFIG, PING_ON_CALL, TYPO
from tracetriage.doctor import examine
from tracetriage.domain.job import InstallationJob
from tracetriage.read.pages import MAX_PAGE_BYTES
from tracetriage.store.opening import open_store

pytestmark = sqlite_only


@pytest.fixture(autouse=True)
def empty_folder(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)


@pytest.fixture
async def repo(bot):
    return await bot.install(files=PING_ON_CALL, labels=["GPU"])


@pytest.fixture
def installation(github, repo):
    return github.installation_for(repo)


@pytest.fixture
def troubles(make_settings):
    """Every finding that is not ok, one a line."""

    async def look(**changes):
        found = [each async for each in examine(make_settings(**changes)) if each.level != "ok"]
        assert all(each.advice for each in found)
        return "\n".join(f"{each.level} {each.topic}: {each.text} | {each.advice}" for each in found)

    return look


@pytest.mark.parametrize("github", ["github.com", "enterprise"], indirect=True)
async def test_a_sound_installation_has_no_trouble(troubles, repo, bot):
    assert await troubles() == ""
    assert await troubles(public_url=bot.url) == ""


async def test_the_command_exits_with_one_and_says_what_to_do(github, tmp_path, database):
    code, output = await run(tmp_path, github.environment(), "doctor")
    assert code == 1
    assert f"FAIL  installations: the App is not installed anywhere\n      Install it: {github.web_url}/apps/" in output
    assert "warn  database: there is none" in output
    assert not (tmp_path / "data").exists()


async def test_credentials(troubles):
    assert "run `tracetriage serve`" in await troubles(app_id=None, private_key=None, webhook_secret=None)
    assert "Set APP_ID" in await troubles(app_id=None)
    assert "PRIVATE_KEY is not a private key" in await troubles(private_key="secret")
    assert "failure webhook: WEBHOOK_SECRET is not set" in await troubles(webhook_secret=None)


async def test_a_key_of_another_app(troubles):
    other = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    assert "failure key" in await troubles(private_key=other.decode())
    assert "does not accept it for App 1 " in await troubles(app_id=1)


@pytest.mark.parametrize(("skew", "words"), [(-300, "ahead of"), (900, "behind")])
async def test_a_wrong_clock_is_not_blamed_on_the_key(troubles, github, skew, words):
    github.clock.skew = skew
    found = await troubles()
    assert f"s {words} GitHub's" in found
    assert "failure key" not in found


async def test_a_server_that_is_down_or_is_no_api(troubles, github):
    assert "not as GitHub's API" in await troubles(github_api_url=github.web_url)
    assert "API version is not supported" in await troubles(github_api_version="1999-01-01")
    github.violations.clear()
    for fault, words in [("503", "it answers 503"), ("disconnect", "no answer")]:
        github.faults.clear()
        github.faults.add(fault, times=math.inf)
        assert f"failure GitHub: {github.api_url}: {words}" in await troubles()


async def test_permissions_and_events(troubles, github):
    github.app.permissions["administration"] = "write"
    assert "warning permissions: the App has no use for administration: write" in await troubles()
    github.app.permissions["issues"] = "read"
    github.app.events.remove("issue_comment")
    found = await troubles()
    assert f"the App lacks issues: write | Add it at {github.web_url}/settings/apps/tracetriage/permissions" in found
    assert "failure events: the App does not hear of issue_comment" in found


async def test_an_installation_that_is_behind_or_suspended(troubles, github, installation):
    del installation.permissions["contents"]
    assert "failure acme: it has not granted contents: read" in await troubles()
    github.suspend(installation)
    assert "failure acme: the installation is suspended" in await troubles()


async def test_an_older_app_is_told_what_discussions_would_add(troubles, github, installation):
    del installation.permissions["discussions"]
    assert (await troubles()).startswith("warning discussions: they are not searched. Permission to read them would")
    del github.app.permissions["discussions"]
    github.app.events = [event for event in github.app.events if not event.startswith("discussion")]
    (found,) = (await troubles()).splitlines()
    assert "| Add the permission `Discussions: read` at" in found


async def test_docs_that_are_not_read(troubles, github, repo):
    github.push(repo, {"README.md": "# Widgets", **{f"docs/{n}.md": " " * (MAX_PAGE_BYTES + 1) for n in range(6)}})
    found = (await troubles()).splitlines()
    assert len(found) == 6 and all(f"docs/{n}.md is skipped" in line for n, line in enumerate(found))
    github.push(repo, {CONFIG: PING_ON_CALL[CONFIG] + "\ndocs:\n  paths: manual/"})
    assert "docs.paths matches no page" in await troubles()


async def test_an_older_app_is_told_what_pull_requests_would_add(troubles, github, installation):
    del installation.permissions["pull_requests"]
    found = await troubles()
    assert "warning pull requests: " in found and "An owner must accept" in found and "failure" not in found
    del github.app.permissions["pull_requests"]
    github.app.events.remove("pull_request")
    found = await troubles()
    assert "Add the permission `Pull requests: read`" in found and "failure" not in found


async def test_writing_on_pull_requests_has_a_use(troubles, github, installation):
    github.app.permissions["pull_requests"] = "write"
    assert await troubles() == ""


async def test_the_webhook(troubles, github):
    assert "failure webhook: the App has none" in await troubles()
    github.app.events.clear()
    assert "webhook:" not in await troubles(polling=True, webhook_secret=None)
    assert "events:" not in await troubles(polling=True)
    github.webhook_url = "https://old.example.com/api/github/webhooks"
    found = await troubles(public_url="https://new.example.com")
    assert "change its URL to https://new.example.com/api/github/webhooks" in found
    assert "warning deliveries: there were none" in found


async def test_failed_deliveries(troubles, github, bot, repo):
    async def after_an_issue():
        github.open_issue(repo, *TYPO)
        await github.delivered()
        return await troubles()

    secret, url = github.webhook_secret, github.webhook_url
    github.webhook_secret = "another"
    assert "status 401 | The secrets differ" in await after_an_issue()
    github.webhook_secret, github.webhook_url = secret, f"{bot.url}/hooks"
    assert "status 404 | The URL must lead straight" in await after_an_issue()
    github.webhook_url = url
    github.faults.add_delivery("drop")
    assert "no answer | Start `tracetriage serve`" in await after_an_issue()
    for status, words in [(413, "25 MB"), (503, "Check the database")]:  # as a proxy would answer
        github.deliveries.attempts[-1].status_code = status
        assert words in await troubles()
    assert "warning deliveries: the latest arrived, but 3 before it did not" in await after_an_issue()


async def test_the_database(troubles, make_settings, tmp_path):
    (tmp_path / "broken.db").write_text("This is no database, whatever its name says.")
    assert "failure database: can't open the database" in await troubles(database_url="sqlite:///broken.db")
    assert "failure database: DATABASE_URL must be" in await troubles(database_url="mysql://x")
    async with open_store(make_settings(), working=True) as (store, queue):
        await queue.put(InstallationJob(installation=1), delay=-3600)
        await store.parked.park(InstallationJob(installation=2), "KeyError", outage=False)
    found = await troubles()
    assert "failure jobs: 1 due, the oldest for 60 minutes" in found
    assert "warning jobs: 1 parked after failing, the last on: KeyError" in found


async def test_the_env_file(troubles, tmp_path):
    (tmp_path / ".env").write_text("WEBHOOK_SECERT=a\nWEBHOOK_SECRET=a\nWEBHOOK_PROXY_URL=a\nEDITOR=vi")
    (tmp_path / ".env").chmod(0o644)
    found = await troubles()
    assert "WEBHOOK_SECERT in .env is not a setting | Did you mean WEBHOOK_SECRET?" in found
    assert "Set POLLING=true" in found
    assert "chmod 600 .env" in found
    assert "EDITOR" not in found


async def test_each_repository(troubles, github, installation):
    configs = {
        "broken": "mode: comment\ncuation: high",
        "labels": "ping: {default: on-call}\nlabels: {duplicate: [Dupe, gpu]}",
        "quiet": "ping: {default: []}",
        "teams": "ping: {default: acme/triage}",
        "unowned": "",
    }
    for name, config in configs.items():
        github.install(github.create_repository(f"acme/{name}", files={CONFIG: config}, labels=["GPU"]))
    github.install(github.create_repository("acme/owned", files={"CODEOWNERS": "*.py @on-call"}))
    broken, labels, teams, unowned = (await troubles()).splitlines()
    assert all(word in broken for word in ("failure acme/broken", "cuation", "caution", "2"))
    assert "warning acme/labels: the config names labels that don't exist: Dupe |" in labels
    assert "warning acme/teams: the App can't notify teams: acme/triage" in teams
    assert f"/settings/apps/tracetriage/permissions, and accept it at {github.web_url}" in teams
    assert "warning acme/unowned: nobody would be pinged" in unowned


async def test_commenting_on_pull_requests_needs_its_permission(troubles, github, installation):
    config = "ping: {default: on-call}\npull_requests: {comment: true}"
    repo = github.create_repository("acme/talkative", files={CONFIG: config})
    github.install(repo)
    assert "warning acme/talkative: pull_requests.comment is on, but" in await troubles()
    github.app.permissions["pull_requests"] = "write"
    github.accept_permissions(github.installation_for(repo))
    assert "pull_requests.comment" not in await troubles()


async def test_a_repository_that_github_refuses(troubles, github, bot, repo):
    github.push(repo, {CONFIG: "labels: {duplicate: gpu}"})
    await bot.settle()
    github.faults.add("forbidden", on="issues/list-labels-for-repo")
    assert "failure acme/widgets: GitHub refuses to show it" in await troubles()


async def test_siblings_that_are_not_searched(bot, github, make_settings, troubles):
    names = "acme/widgets, Acme/Engine, acme/secret, acme/absent, acme/off, other/open, other/secret, nobody/there"
    await bot.install(files={CONFIG: f"{PING_ON_CALL[CONFIG]}siblings: {names}"})
    github.create_repository("acme/absent")
    for name in ("acme/engine", "acme/secret", "acme/off", "other/open", "other/secret"):
        github.install(github.create_repository(name, private="secret" in name, files=PING_ON_CALL))
    github.switch_issues(github.names["acme/off"], False)
    await bot.settle()
    said = [f"{each.level} {each.text}" async for each in examine(make_settings()) if "its sibling" in each.text]
    assert said == [
        "ok its sibling Acme/Engine is searched",
        "ok its sibling acme/secret is private, so only those who may read it see its matches",
        "warning its sibling acme/absent is not searched, as the App is not installed on it",
        "warning its sibling acme/off is not searched, as its issues are off",
        "ok its sibling other/open is searched",
        "warning its sibling other/secret is not searched, as it is a private repository of another account",
        "warning its sibling nobody/there is not searched, as the App is not installed on it",
    ]
    assert "other/open is not searched" in await troubles(allowed_accounts="acme")
