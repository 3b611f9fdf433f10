import asyncio
import json
import math
import os
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest
from click.testing import CliRunner

from tests.program import isolate, killed
from tests.tools.project import fill, names
from tracetriage.cli import main
from tracetriage.settings import checked_settings
from tracetriage.tools import TOOLS, Missing, SearchArguments
from tracetriage.tools.local import local_copy


@pytest.fixture
def repo(github, tmp_path, monkeypatch):
    repo = fill(github, private=True)
    repo.roles["reader"] = "read"
    isolate(monkeypatch, tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("GITHUB_API_URL", github.api_url)
    monkeypatch.setenv("GITHUB_TOKEN", github.personal_token("reader"))
    monkeypatch.setenv("RETRY_SECONDS", "0.01")
    return repo


async def search(text):
    arguments = ["search", text, "--json", "--repository", "acme/widgets"]
    return await asyncio.to_thread(CliRunner().invoke, main, arguments, catch_exceptions=False)


async def found(text):
    result = await search(text)
    assert result.exit_code == 0, result.output
    return set(names(map(json.loads, result.stdout.splitlines())))


def kept(tmp_path):
    return b"".join(file.read_bytes() for file in tmp_path.glob("cache/tracetriage/repositories/*/*"))


async def test_a_readers_copy_is_private_and_follows_deletions(github, repo, tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path / 'service.db'}")
    (tmp_path / ".env").write_text("SENTENCE_MODEL='never closed")
    github.comment(repo.issues[5], "Duplicate of #4", by="reporter")
    github.close_issue(repo.issues[5], by="reporter", duplicate_of=repo.issues[4])
    assert await found("cache lock") == {1, 2, 3, "docs/guide.md"}
    (folder,) = tmp_path.glob("cache/tracetriage/repositories/*")
    modes = [stat.S_IMODE(each.stat().st_mode) for each in (folder.parents[1], folder, folder / "copy.db")]
    assert modes == [0o700, 0o700, 0o600]
    assert b"zeppelin" in kept(tmp_path) and not (tmp_path / "service.db").exists()

    github.delete_comment(repo.issues[1].comments[0])
    github.delete_issue(repo.issues[6])
    github.delete_discussion(repo.discussions[3])
    new = github.open_issue(repo, "A Polish zeppelin will not unlatch", "", by="reporter")
    assert await found("zeppelin") == {new.number}
    assert not any(text in kept(tmp_path) for text in (b"zeppelin drives", b"Polish translation", b"Run unlatch"))
    assert not any(each.bot_comments or each.labels for each in repo.issues.values())

    del repo.roles["reader"]
    assert "hidden from GITHUB_TOKEN" in (await search("zeppelin")).stderr
    assert b"power cut" not in kept(tmp_path)


async def test_the_copy_follows_a_fine_grained_tokens_permissions(github, repo, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", github.actions_token(repo, {"issues": "read"}))
    assert await found("cache lock") == {1, 2}
    monkeypatch.setenv("GITHUB_TOKEN", github.actions_token(repo, {"issues": "read", "contents": "read"}))
    assert await found("cache lock") == {1, 2, "docs/guide.md"}
    monkeypatch.setenv("GITHUB_TOKEN", github.actions_token(repo, {"contents": "read"}))
    refused = await search("cache lock")
    assert (refused.exit_code, refused.stdout) == (1, "") and "hidden from GITHUB_TOKEN" in refused.stderr
    assert b"power cut" not in kept(tmp_path)


async def test_an_agent_is_told_of_a_stale_copy_and_of_one_that_another_process_erased(github, repo, monkeypatch):
    monkeypatch.setattr("tracetriage.tools.local.FRESH_SECONDS", math.inf)
    asked = TOOLS["search"], SearchArguments(text="zeppelin")
    await found("zeppelin")
    async with local_copy("acme/widgets", checked_settings({}), lambda _: None) as copy:
        github.faults.add("502", on="repos/get")
        assert "may be out of date" in (await copy.call(*asked)).warning
        del repo.roles["reader"]
        await search("zeppelin")
        with pytest.raises(Missing, match="hidden from GITHUB_TOKEN"):
            await copy.call(*asked)
        repo.roles["reader"] = "read"
        answer = await copy.call(*asked)
        assert (answer.warning, answer.hits[0].number) == (None, 1)


async def test_an_outage_a_bad_token_and_a_damaged_copy(github, repo, tmp_path, monkeypatch, caplog):
    github.faults.add("502", on="repos/get")
    assert "cannot copy acme/widgets" in (await search("zeppelin")).stderr
    assert await found("zeppelin") == {1}
    github.faults.add("502", on="repos/get")
    assert await found("zeppelin") == {1}
    assert "may be out of date" in caplog.text

    (file,) = tmp_path.glob("cache/tracetriage/repositories/*/copy.db")
    for token, message in (("ghp_expired", "does not accept GITHUB_TOKEN"), ("tökén", "a character that no token")):
        with monkeypatch.context() as patch:
            patch.setenv("GITHUB_TOKEN", token)
            assert message in (await search("zeppelin")).stderr
    for damaged in (file.read_bytes()[:20_000], b"not a database" * 100):
        file.write_bytes(damaged)
        assert f"damaged: delete {file.parent}" in (await search("zeppelin")).stderr


async def test_damage_that_only_a_job_meets_ends_the_search(github, repo, tmp_path):
    await found("zeppelin")
    (file,) = tmp_path.glob("cache/tracetriage/repositories/*/copy.db")
    with closing(sqlite3.connect(file)) as database:
        ((page,),) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'issues_by_stale_thread'")
        ((size,),) = database.execute("PRAGMA page_size")
    with file.open("r+b") as opened:
        opened.seek((page - 1) * size)
        opened.write(b"\xaa" * size)
    assert f"damaged: delete {file.parent}" in (await search("zeppelin")).stderr


@pytest.mark.parametrize("how", ["outage", pytest.param("killed", marks=pytest.mark.slow)])
async def test_an_interrupted_copy_goes_on_where_it_stopped(github, repo, tmp_path, caplog, how):
    github.seed(repo, [{"title": f"Option{number}"} for number in range(110)])
    github.open_issue(repo, "Another zeppelin", "", by="reporter")
    whole = (await search("zeppelin")).stdout
    shutil.rmtree(tmp_path / "cache")
    github.requests.clear()

    second_page = {"on": "issues/list-for-repo", "skip": 2}  # the first request only tries the token
    if how == "killed":
        settings = {name: os.environ[name] for name in ("GITHUB_API_URL", "GITHUB_TOKEN")}
        await killed(github, tmp_path, settings, "search", "zeppelin", "--repository", "acme/widgets", **second_page)
    else:
        github.faults.add("disconnect", times=math.inf, **second_page)
        assert (await search("zeppelin")).exit_code == 0
        assert "not whole yet" in caplog.text and "giving up after 4 attempts" in caplog.text
        github.faults.clear()
    assert (await search("zeppelin")).stdout == whole and len(whole.splitlines()) == 2
    pages = [
        each.query
        for each in github.calls("issues/list-for-repo")
        if each.status == 200 and each.query["per_page"] != "1"
    ]
    assert [page.get("page", "1") for page in pages if "since" not in page] == ["1", "2"]


async def test_near_the_rate_limit_it_searches_what_it_has_and_says_so(github, repo, caplog):
    repo.issues[2].created_at -= 60  # a pull request of this very second would meet the limit before any issue is read
    github.faults.add("primary-403", on="graphql", seconds=3600)
    assert 1 in await found("power cut")
    assert "a later search goes on: GitHub's rate limit is near" in caplog.text
    assert not any("installation" in each or "parked" in each for each in caplog.messages)
