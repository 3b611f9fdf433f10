import asyncio
import math

import httpx
import httpx2
import jsonschema
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.harness import sqlite_only
from tests.tools.project import BODY, LOCKED, fill, names
from tracetriage.tools import TOOLS
from tracetriage.web import api

ARGUMENTS = {"search": {"text": "cache lock"}, "read_thread": {"number": 1}, "read_docs": {"path": "docs/guide.md", "anchor": "cache-lock"}, "analyze": {"text": f"{LOCKED}\n\n{BODY}"}, "inbox": {}}  # fmt: skip


@pytest.fixture
async def http():
    async with httpx.AsyncClient(timeout=60) as client:
        yield client


@pytest.fixture
def call(http):
    async def call(bot, token, tool, repository="acme/widgets", **arguments):
        sent = {"repository": repository, **ARGUMENTS[tool], **arguments}
        return await http.post(f"{bot.url}/api/v1/{tool}", json=sent, headers={"Authorization": f"Bearer {token}"})

    return call


async def installed(bot, **options):
    repo = fill(bot.github, **options)
    bot.github.install(repo)
    await bot.settle()
    return repo


async def test_each_tool_answers_as_described(bot, github, http, call):
    repo, token = await installed(bot), github.personal_token("maintainer")
    repeat = await bot.open_issue(repo, LOCKED, BODY, by="another")
    described, answers = (await http.get(f"{bot.url}/api/v1/openapi.json")).json(), {}
    for tool in TOOLS:
        answers[tool] = (await call(bot, token, tool)).raise_for_status().json()
        schema = described["paths"][f"/api/v1/{tool}"]["post"]["responses"]["200"]["content"]["application/json"]
        jsonschema.validate(answers[tool], schema["schema"] | {"components": described["components"]})
        assert "untrusted" in answers[tool]["notice"] and "warning" not in answers[tool]
    assert set(names(answers["search"]["hits"])) == {1, 2, 3, repeat.number, "docs/guide.md"}
    assert "zeppelin" in answers["read_thread"]["replies"][0]["untrusted_text"]
    (section,) = answers["read_docs"]["sections"]
    assert section["untrusted_text"].startswith("Delete") and section["url"].endswith("docs/guide.md#cache-lock")
    assert (await call(bot, token, "read_docs", path="a\0b")).status_code == 404
    assert 1 in names(answers["analyze"]["findings"]["duplicates"])
    waiting = {each["issue"]["number"]: each["findings"] for each in answers["inbox"]["issues"]}
    assert names(waiting[repeat.number]["duplicates"]) == [1]
    assert names((await call(bot, token, "search", text="UNLATCH in:comments")).json()["hits"]) == [3]
    assert (await call(bot, token, "read_thread", number=3)).json()["replies"][0]["untrusted_text"] == "Run unlatch."
    assert (await call(bot, token, "read_thread", number=2)).json()["about"]["kind"] == "pull"


@sqlite_only
async def test_a_token_without_access_cannot_tell_that_a_private_repository_exists(bot, github, call):
    repo, stranger = await installed(bot, private=True), github.personal_token("stranger")
    github.create_repository("other/uninstalled")
    without_issues = github.actions_token(repo, {"contents": "read"})
    asked = [(stranger, "acme/widgets"), (without_issues, "acme/widgets"), (stranger, "acme/absent"), (stranger, "other/uninstalled")]  # fmt: skip
    answers = [await call(bot, token, tool, name) for token, name in asked for tool in TOOLS]
    assert {(each.status_code, each.text) for each in answers} == {(404, answers[0].text)}

    repo.roles["stranger"] = "read"
    assert [(await call(bot, stranger, tool)).status_code for tool in TOOLS] == [200, 200, 200, 200, 403]
    repo.roles["stranger"] = "triage"
    assert (await call(bot, stranger, "inbox")).status_code == 200
    del repo.roles["stranger"]
    assert (await call(bot, stranger, "search")).status_code == 404

    only_issues = github.actions_token(repo, {"issues": "read"})
    assert names((await call(bot, only_issues, "search")).json()["hits"]) == [1]
    assert [(await call(bot, only_issues, "read_thread", number=n)).status_code for n in (1, 2, 3)] == [200, 404, 404]
    assert [(await call(bot, only_issues, tool)).status_code for tool in ("read_docs", "inbox")] == [404, 403]
    for token, kinds in ((github.personal_token("maintainer"), True), (only_issues, False)):
        answer = (await call(bot, token, "analyze", text="How do I clear the cache lock?\n\nIt is stuck.")).json()
        assert any(each["kind"] != "issue" for each in answer["nearest"]) == kinds
        found = answer["findings"]
        assert bool(found["docs"] or found["discussions"] or found["pulls"]) == kinds


@sqlite_only
async def test_a_private_sibling_shows_only_to_those_who_may_read_it(bot, github, call):
    home = fill(github, files={".github/tracetriage.yml": "siblings: [acme/secret]"})
    github.install(home, fill(github, "acme/secret", private=True))
    await bot.settle()
    for login, sees in (("maintainer", True), ("stranger", False)):
        for tool in ("search", "analyze"):
            answer = (await call(bot, github.personal_token(login), tool)).raise_for_status()
            assert ("acme/secret" in answer.text) == sees


@sqlite_only
async def test_faults_are_named(start_bot, github, http, call, monkeypatch):
    bot, token = await start_bot(), github.personal_token("maintainer")
    await installed(bot)
    url, headers = f"{bot.url}/api/v1/search", {"Authorization": f"Bearer {token}"}
    assert (await call(bot, token, "search")).status_code == 200
    github.faults.add("502", on="repos/get")
    faults = [
        (await call(bot, token, "search"), 503, "GitHub can't be asked"),
        (await http.post(url), 401, "Authorization: Bearer"),
        (await http.post(f"{bot.url}/mcp"), 401, "Authorization: Bearer"),
        (await call(bot, "ghp_expired", "search"), 401, "that is valid"),
        (await call(bot, token, "search", text=" "), 400, "empty"),
        (await call(bot, token, "analyze", text="a\0b"), 400, "binary"),
        (await call(bot, token, "search", text="a" * 70_000), 400, "longer than"),
        (await call(bot, token, "search", text="a" * 600_000), 413, "bytes at most"),
        (await call(bot, token, "search", None), 400, "OWNER/NAME"),
        (await call(bot, token, "search", "acme/.."), 400, "repository: should be OWNER/NAME"),
        (await call(bot, token, "search", "acme/widgets\n"), 400, "repository: should be OWNER/NAME"),
        (await http.post(url, content=b"\xff{", headers=headers), 400, "JSON object"),
        (await http.post(f"{url}ing", headers=headers), 404, "search, read_thread"),
        (await http.get(f"{bot.url}/api/v1"), 404, "no such address"),
        (await http.post(f"{bot.url}/api/v1/openapi.json"), 405, "GET"),
        (await http.get(f"{bot.url}/mcp"), 405, "POST"),
        (by_get := await http.get(url), 405, "POST"),
    ]
    assert by_get.headers["Allow"] == "POST" and (await http.get(f"{bot.url}/apiary")).text == "404: Not Found"
    monkeypatch.delattr(bot.service, "searcher")
    faults.append((await call(bot, token, "search"), 500, "Its log"))
    assert [(it.status_code, words in it.json()["error"]) for it, _, words in faults] == [
        (s, True) for _, s, _ in faults
    ]


@sqlite_only
async def test_answers_say_so_while_the_import_is_unfinished(bot, github, call):
    repo, token = fill(github), github.personal_token("maintainer")
    github.faults.add("502", on="issues/list-for-repo", times=math.inf)
    github.install(repo)
    await github.until(lambda: github.calls("issues/list-for-repo"))
    assert "still being copied" in (await call(bot, token, "search")).json()["warning"]
    assert "still being copied" in (await call(bot, token, "read_docs")).json()["error"]


def test_made_up_tokens_share_a_limit_that_spares_accepted_ones():
    limits = api.Limits()
    with pytest.raises(api.Refusal, match="Too many"):
        for made_up in "abc":
            limits.spend(made_up, "one address", 2)
    limits.accept("good")
    limits.spend("good", "one address", 2)


@sqlite_only
async def test_the_rate_is_limited_and_the_api_can_be_switched_off(start_bot, github, call, monkeypatch):
    monkeypatch.setattr(api, "WINDOW_SECONDS", 3600)
    bot, token = await start_bot(api_calls_per_minute=1), github.personal_token("maintainer")
    assert (await call(bot, token, "search")).status_code == 404
    refused = await call(bot, token, "search")
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "3600")
    bot.service.settings.api_calls_per_minute = 0
    assert "switched off" in (await call(bot, token, "search")).text


async def test_calls_do_not_pile_up():
    limits, done = api.Limits(), asyncio.Event()
    calls = [asyncio.create_task(limits.in_turn(done.wait)) for _ in range(api.MOST_WAITING + 1)]
    with pytest.raises(api.Refusal, match="busy"):
        await calls.pop()
    done.set()
    assert all(await asyncio.gather(*calls))


@sqlite_only
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_sdks_client_over_http(bot, github, mode):
    await installed(bot, private=True)
    for login, is_refused in (("maintainer", False), ("stranger", True)):
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {github.personal_token(login)}"}, timeout=60) as http,
            Client(streamable_http_client(f"{bot.url}/mcp", http_client=http), mode=mode) as client,
        ):
            for tool in (await client.list_tools()).tools:
                result = await client.call_tool(tool.name, {"repository": "acme/widgets", **ARGUMENTS[tool.name]})
                expected = "Delete the cache lock" if tool.name == "read_docs" else LOCKED
                assert (result.is_error, expected in result.content[0].text) == (is_refused, not is_refused)
                if is_refused:
                    absent = await client.call_tool(tool.name, {"repository": "acme/absent", **ARGUMENTS[tool.name]})
                    assert result == absent
            assert (await client.call_tool("close_issue", {})).is_error


async def test_a_search_follows_edits_and_applies_qualifiers_to_every_kind(bot, github, call):
    repo, token = await installed(bot), github.personal_token("maintainer")

    async def found(text, **arguments):
        return names((await call(bot, token, "search", text=text, **arguments)).json()["hits"])

    assert (await found('"outlived its"'), await found('"run unlatch"')) == ([2], [3])
    assert set(await found('"cache" no:assignee is:unlocked -author:asker')) == {1, 2}
    assert await found('"cache" sort:created-asc author:helper,nobody comments:0') == [2]
    assert await found("cache lock", limit=2) == (await found("cache lock"))[:2]
    github.edit_issue(repo.issues[2], body="It now goes with its process.")
    github.unanswer(repo.discussions[3])
    added = github.open_pull_request(repo, "Cache less", "", by="helper")
    github.lock(repo.issues[1])
    await bot.settle()
    assert set(await found('"cache" is:unlocked')) == {2, added.number}
    assert [await found(text) for text in ('"outlived its"', '"goes with its"', '"run unlatch"')] == [[], [2], []]
