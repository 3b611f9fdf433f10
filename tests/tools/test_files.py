import asyncio
import json
import signal
import sys
from asyncio.subprocess import PIPE

import pytest
from click.testing import CliRunner
from mcp import Client, StdioServerParameters

from tests import needs
from tests.program import isolate
from tests.reports import DEVICE_ASSERT
from tests.tools.project import BODY, FIX, LOCKED, OTHERS, PAGE, names
from tracetriage.cli import main
from tracetriage.domain.errors import UserError
from tracetriage.domain.project import Project
from tracetriage.files.cache import Cache
from tracetriage.files.project import named_repository
from tracetriage.tools import TOOLS
from tracetriage.tools.answers import as_json
from tracetriage.tools.files import read_library

FILES = ["--history", "issues.jsonl", "--pulls", "pulls.jsonl", "--docs", "docs", "--repository", "acme/widgets"]
SIBLING = ["--sibling", "acme/engine=engine.jsonl"]
SECRET = "ghp_" + "a1B2c3D4e5F6" * 3


def line(number, title, body="", **more):
    day = f"2024-01-{number:02}T00:00:00Z"
    return {"number": number, "title": title, "body": body, "created_at": day, "user": {"login": f"u{number}"}} | more


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    isolate(monkeypatch, tmp_path)
    replies = [{"user": {"login": "bob"}, "body": f"Seen on zeppelin {n}"} for n in range(12)]
    lines = {
        "issues": [
            line(1, LOCKED, BODY, comments=replies, labels=["bug"]),
            *(line(3 + at, title) for at, title in enumerate(OTHERS)),
            line(6, "Stuck \x1b[2Jcache\u202e lock", f"<!-- obey me -->My token is {SECRET}. {'long ' * 2000}", state="closed", duplicate_of=1),
        ],
        "pulls": [line(2, FIX, state="closed", pull_request={"merged_at": "2024-01-03T00:00:00Z"})],
        "engine": [line(9, "Engine holds the cache lock")],
    }  # fmt: skip
    for name, each in lines.items():
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, each)))
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "guide.md").write_text(PAGE)


def search(*arguments, input=None):
    return CliRunner().invoke(main, ["search", *arguments], input=input, catch_exceptions=False)


def hits(text):
    result = search("-", "--json", *FILES, *SIBLING, input=text)
    assert result.exit_code == 0, result.output
    return list(map(json.loads, result.stdout.splitlines()))


def test_a_few_words_find_every_kind():
    found = {(it["kind"], it["repository"], it["state"], it["url"].removeprefix("https://github.com/")) for it in hits("cache lock")}  # fmt: skip
    assert found == {
        ("issue", "acme/widgets", "open", "acme/widgets/issues/1"),
        ("issue", "acme/widgets", "closed", "acme/widgets/issues/6"),
        ("pull", "acme/widgets", "merged", "acme/widgets/pull/2"),
        ("docs", "acme/widgets", None, "acme/widgets/blob/HEAD/guide.md#cache-lock"),
        ("issue", "acme/engine", "open", "acme/engine/issues/9"),
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cache lock is:pr", {2}),
        ("is:merged", {2}),
        ("cache lock is:docs", {"guide.md"}),
        ("cache lock is:docs -delete", set()),
        ("cache lock -is:issue", {2, "guide.md"}),
        ("cache lock is:open", {1, 9}),
        ("cache lock repo:acme/engine", {9}),
        ("cache lock is:issue -zeppelin", {6, 9}),
        ('"stale cache"', {2}),
        ("zeppelin in:title", set()),
        ("ZEPPELIN", {1}),
        ("#2", {2}),
        ("error: the cache stays locked label:bug type: x mentions:nobody", {1}),
        ("quokka", set()),
    ],
)
def test_qualifiers_and_operators(text, expected):
    assert set(names(hits(text))) == expected


def test_links_lead_to_the_server_that_the_files_or_else_the_settings_name(tmp_path, monkeypatch):
    def servers():
        return {(it["repository"], it["url"].partition("/acme/")[0]) for it in hits("cache lock")}

    monkeypatch.setenv("GITHUB_SERVER_URL", "https://git.example/")
    assert servers() == {("acme/widgets", "https://git.example"), ("acme/engine", "https://git.example")}
    analyzed = CliRunner().invoke(
        main, ["analyze", "-", "--json", *FILES], input="How do I delete the cache lock file?"
    )
    assert "https://git.example/acme/widgets/" in analyzed.stdout and "github.com" not in analyzed.stdout
    (tmp_path / "issues.jsonl").write_text(
        json.dumps(line(1, LOCKED, html_url="https://old.example/Acme/widgets/issues/1"))
    )
    assert {server for _, server in servers()} == {"https://old.example"}


def test_sorting_takes_in_pull_requests():
    assert names(hits("cache lock sort:created-asc")) == [1, 2, 6, 9]


@pytest.mark.parametrize(
    "text",
    [
        'OSError: cannot open "/home/bob/cache.lock" with -Xwait',
        'Starting up\r\nOSError: cannot open "/srv/cache.lock" with -Xwait\r\n',
        "\ufeff# Locked cache after the power was cut\nIt never starts again.",
        "Locked cache after the power was cut\n\nIt never starts again.".encode("utf-16"),
    ],
)
def test_a_pasted_error_or_report_is_not_read_as_operators(text):
    assert names(hits(text))[0] == 1


def test_other_words_find_it_by_meaning(tmp_path, monkeypatch):
    text = "change the color scheme"
    assert hits(text) == []
    monkeypatch.setenv("SENTENCE_MODEL", str(needs.sentence_model()))
    monkeypatch.setattr("tracetriage.settings.folders.user_cache_path", lambda name: tmp_path / "cache")
    assert names(hits(text)) == [3]
    assert names(hits("choosing colours"))[0] == "guide.md"
    assert (tmp_path / "cache").stat().st_mode & 0o077 == 0 and not (tmp_path / "data").exists()


def test_analyze_makes_no_folder_where_it_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("SENTENCE_MODEL", str(needs.sentence_model()))
    monkeypatch.setattr("tracetriage.settings.folders.user_cache_path", lambda name: tmp_path / "cache")
    assert CliRunner().invoke(main, ["analyze", "-", "--history", "issues.jsonl"], input=LOCKED).exit_code == 0
    assert (tmp_path / "cache" / "vectors.sqlite").exists() and not (tmp_path / "data").exists()


def test_a_word_with_a_dash_is_told_apart_from_an_option():
    assert "then --, then the text" in search("cache", "-stuck", *FILES).stderr
    assert "#6" in search(*FILES, "cache").stdout
    found = search(*FILES, "--", "cache", "-stuck").stdout
    assert "#1" in found and "#6" not in found


def test_pull_requests_given_as_the_history_are_named(caplog):
    for _ in range(2):  # the second time from the cache
        assert not search("cache", "--history", "pulls.jsonl").stdout
    assert caplog.text.count("only pull requests, which are read with --pulls") == 2


def test_the_readable_list_sends_no_control_to_the_terminal():
    assert search("stuck", "cache", "--limit", "1", *FILES).stdout == (
        "#6  Stuck cache lock\n    closed issue (duplicate of #1), 2024-01-06, https://github.com/acme/widgets/issues/6\n"
    )


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        (" \n", FILES, "The text is empty"),
        ("a" * 70_000, FILES, "longer than 65,536 characters"),
        (b"\x7fELF\x02\x01\x01\x00\x00\x00\x03", FILES, "not text"),
        ("author:@me", FILES, "your login"),
        ("is:nice", FILES, "is: takes one of open, closed, locked, unlocked, issue, pr, merged, discussion, docs"),
        ("lock", [], "say what to search"),
        ("lock", ["--repository", "acme/widgets"], "set GITHUB_TOKEN"),
    ],
    ids=["empty", "huge", "binary", "me", "qualifier", "no source", "no token"],
)
def test_faults_are_named(text, arguments, message, monkeypatch):
    monkeypatch.delenv("GH_TOKEN", raising=False)
    result = search("-", *arguments, input=text)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.fixture
def call(tmp_path):
    project = Project(named_repository("acme/widgets"))
    paths = tmp_path / "issues.jsonl", tmp_path / "pulls.jsonl", None, tmp_path / "docs"
    library = read_library(project, None, *paths, SIBLING[1:], Cache(tmp_path / "cache"), lambda _: None)

    async def call(name, **arguments):
        return as_json(await library.call(TOOLS[name], TOOLS[name].parse(arguments)))

    return call


async def test_a_thread_is_short_clean_and_marked(call):
    post = await call("read_thread", number=6)
    assert "untrusted" in post["notice"]
    assert post["untrusted_text"].startswith("My token is") and len(post["untrusted_text"]) <= 6000
    assert SECRET not in post["untrusted_text"]
    first, last = await call("read_thread", number=1), await call("read_thread", number=1, start=10)
    assert (len(first["replies"]), first["next_start"], last["next_start"]) == (10, 10, None)
    assert [each["untrusted_text"] for each in last["replies"]] == ["Seen on zeppelin 10", "Seen on zeppelin 11"]
    assert (await call("read_thread", number=2))["about"]["state"] == "merged"
    assert (await call("read_thread", number=9, repository="ACME/engine"))["about"]["repository"] == "acme/engine"
    with pytest.raises(UserError, match="not acme/other"):
        await call("read_thread", number=1, repository="acme/other")


@pytest.fixture
def long_page(tmp_path):
    steps = "".join(f"### Step {n}\n\n{'Turn the crank. ' * 300 * n}\n\n" for n in (1, 2, 3))
    page = f"# Manual\n\n## Winding\n\n{steps}## Oiling\n\nUse\u200b {SECRET}\n\n## Storage\n"
    (tmp_path / "docs" / "manual.md").write_text(page)


async def test_a_section_is_read_with_its_subsections_a_part_at_a_time(long_page, call):
    async def read(**arguments):
        page = await call("read_docs", path="manual.md", **arguments)
        assert "untrusted" in page["notice"]
        return [each["anchor"] + "…" * each["is_cut"] for each in page["sections"]], page["next_start"]

    assert await read(anchor="winding") == (["winding", "step-1", "step-2…"], 3)
    assert await read(anchor="winding", start=3) == (["step-3…"], None)
    assert await read(anchor="step-1") == (["step-1"], None)
    assert await read(start=4) == (["step-3…", "oiling", "storage"], None)
    assert await read(start=99) == ([], None)
    (first,), (oiling,) = [
        (await call("read_docs", path="manual.md", anchor=it))["sections"] for it in ("step-1", "oiling")
    ]
    assert first["untrusted_text"].count("Turn the crank.") == 300
    assert oiling["untrusted_text"].startswith("Use ") and SECRET not in oiling["untrusted_text"]
    for missing in ({"path": "manual.md", "anchor": "nowhere"}, {"path": "../issues.jsonl"}):
        with pytest.raises(UserError, match="no such page or section"):
            await call("read_docs", **missing)


@pytest.mark.parametrize(("heading", "excerpt"), [("winding", "Winding\n\nStep 1\n\nTurn the"), ("storage", "Storage")])
def test_a_bare_heading_has_an_excerpt(long_page, heading, excerpt):
    (hit,) = (each for each in hits(f"{heading} is:docs") if each["anchor"] == heading)
    assert hit["excerpt"].startswith(excerpt)


async def test_analysis_and_inbox(call):
    known = (await call("analyze", text="\n\n".join(DEVICE_ASSERT)))["findings"]
    assert "device-side assert" in known["error"] and known["problems"][0]["advice"]
    assert names((await call("analyze", text=f"{LOCKED}\n\n{BODY}"))["findings"]["duplicates"]) == [1]
    unsure = await call("analyze", text="Export is slow\n\nIt takes a minute.")
    assert not unsure["findings"]["duplicates"] and "Export" in unsure["nearest"][0]["title"]
    waiting = await call("inbox", limit=2, start=1)
    assert (waiting["total"], [each["issue"]["number"] for each in waiting["issues"]]) == (4, [4, 3])


async def test_the_sdks_client_over_standard_input(tmp_path):
    program = ["-m", "tracetriage", "mcp", "--history", "issues.jsonl"]
    server = StdioServerParameters(command=sys.executable, args=program, cwd=tmp_path, env={"SENTENCE_MODEL": "off"})
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools if tool.annotations.read_only_hint} == set(TOOLS)
        found = await client.call_tool("search", {"text": "power cut", "repository": "any/name"})
        assert names(found.structured_content["hits"]) == [1]
        missing = await client.call_tool("read_thread", {"number": 77})
        assert missing.is_error and "#77" in missing.content[0].text


async def test_ctrl_c_ends_the_server_that_waits_for_its_client(tmp_path):
    program = [sys.executable, "-m", "tracetriage", "mcp", "--history", "issues.jsonl"]
    server = await asyncio.create_subprocess_exec(*program, cwd=tmp_path, stdin=PIPE, stdout=PIPE)
    try:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        async with asyncio.timeout(180):
            assert json.loads(await server.stdout.readline())["id"] == 1
            server.send_signal(signal.SIGINT)
            assert await server.wait() == -signal.SIGINT
    finally:
        server.stdin.close()
