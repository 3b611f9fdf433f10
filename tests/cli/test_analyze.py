import asyncio
import gzip
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tests.engine.scene import CRASH, KNOWN, STALE_CACHE, TREE
from tracetriage.cli import main
from tracetriage.files.records import MAX_REPORT

TITLE = "KeyError rowid when saving a sheet with no rows"
ISSUE = {"title": TITLE, "body": CRASH}
OUT_OF_MEMORY = "Training stops.\n```\nRuntimeError: CUDA out of memory. Tried to allocate 2.00 GiB\n```\n"


def analyze(*arguments, **options):
    return CliRunner().invoke(main, ["analyze", *map(str, arguments)], catch_exceptions=False, **options)


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def saved(tmp_path, name, content):
    data = content if isinstance(content, bytes) else content.encode()
    (tmp_path / name).write_bytes(data)
    return tmp_path / name


def test_the_fixed_interface():
    (line,) = lines(analyze("-", "--json", input=CRASH + "Python 3.12"))
    (trace,) = line["traces"]
    assert (trace["language"], trace["error"]) == ("python", {"type": "KeyError", "message": "'rowid'"})
    assert trace["frames"][0] == {"function": "column", "file": "/venv/lib/site-packages/tables/rows.py", "line": 230}
    assert trace["signature"]
    assert (
        line["environment"].items() >= {"os": None, "python": "3.12", "cuda": None, "gpu": None, "packages": {}}.items()
    )
    assert [line[key] for key in ("errors", "problems", "duplicates", "upstream", "labels", "mentions")] == [[]] * 6
    assert line["comment"] is None


def test_it_prints_the_comment_or_says_why_not():
    (line,) = lines(analyze("-", "--json", input=OUT_OF_MEMORY))
    assert line["problems"][0]["id"] == "cuda-oom"
    assert analyze("-", input=OUT_OF_MEMORY).stdout.strip() == line["comment"]
    silent = analyze("-", input=CRASH)
    assert (silent.exit_code, silent.stdout) == (0, "")
    assert "a trace alone is no reason" in silent.stderr
    assert "write_rows" in analyze("-", "--ask", input=CRASH).stdout


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", f"# {TITLE}\n{CRASH}"),
        ("a.txt", "\ufeff\r\n" + CRASH.replace("\n", "\r\n")),
        ("a.log", '{"level": "info"}\n[12:00] started\n' + CRASH),
        ("a.log", CRASH.replace("Key", "\0\0Key")),
        ("list.jsonl", json.dumps([ISSUE], indent=2)),
        ("A.JSON", "\ufeff" + json.dumps(ISSUE, indent=2)),
        ("a.json", json.dumps([ISSUE | {"id": "I_kwDO", "state": "OPEN", "labels": [{"name": "bug"}]}])),
        ("payload", json.dumps({"action": "opened", "issue": ISSUE | {"user": None}}, indent=2)),
        (
            "reply.json",
            json.dumps(
                {
                    "issue": {"body": None, "user": {"login": "a"}},
                    "comment": {"id": 1, "body": CRASH, "user": {"login": "a"}},
                }
            ),
        ),
        ("a.jsonl", f"\n{json.dumps(ISSUE)}\r\n\r\n"),
        ("a.jsonl.gz", gzip.compress(json.dumps(ISSUE).encode(), mtime=0)),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_every_form_of_a_report_reads_the_same(tmp_path, name, content):
    (line,) = lines(analyze(saved(tmp_path, name, content), "--json"))
    assert line["traces"] == lines(analyze("-", "--json", input=CRASH))[0]["traces"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", " \n", "empty"),
        ("a.txt", gzip.compress(CRASH.encode() * 9, mtime=0), "not text"),
        ("a.txt", "x" * (MAX_REPORT + 1), "longer than 2,000,000 characters"),
        ("a.json", json.dumps({"body": "x" * (MAX_REPORT + 1)}), "longer than 2,000,000 characters"),
        ("a.json", '\n{\n"title": "cut', "line 3: not valid JSON"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", '{"name": "package"}', "not an issue"),
        ("a.json", '{"title": 3}', "title: Input should be a valid string"),
        ("a.jsonl.gz", "plain", "Not a gzipped file"),
        ("a.jsonl.gz", gzip.compress(json.dumps(ISSUE).encode(), mtime=0)[:-20], "ended before"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_an_unreadable_file_gets_one_line(tmp_path, name, content, cause):
    result = analyze(saved(tmp_path, name, content), "--json")
    (message,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (1, "")
    assert name in message
    assert cause in message


def test_a_bad_line_or_file_costs_no_other_report(tmp_path):
    file = saved(tmp_path, "a.jsonl", '{"number": 1, "title": "a"}\n{oops\n{"number": 3, "title": "c"}\n')
    result = analyze(tmp_path / "absent.md", tmp_path, file, "--json")
    assert (result.exit_code, [line["number"] for line in lines(result)]) == (1, [1, 3])
    assert len(result.stderr.splitlines()) == 3
    assert "a.jsonl, line 2" in result.stderr


def test_with_a_config_and_the_problems_beside_it(tmp_path):
    config = saved(tmp_path, "tracetriage.yml", "ping: {default: triager}\nlabels: {problems: {stale-cache: cache}}")
    (tmp_path / "tracetriage/problems").mkdir(parents=True)
    saved(tmp_path, "tracetriage/problems/stale-cache.yml", STALE_CACHE)
    (line,) = lines(analyze("-", "--json", "--config", config, input=KNOWN))
    assert (line["mentions"], line["labels"]) == (["triager"], ["cache"])


def test_with_a_history(tmp_path):
    others = [
        {"number": n, "title": f"Document option{n}", "body": f"Please describe option{n}."} for n in range(1, 40)
    ]
    history = saved(tmp_path, "history.jsonl", "\n".join(map(json.dumps, [*others, ISSUE | {"number": 41}])))
    (line,) = lines(analyze("-", "--json", "--history", history, input=json.dumps(ISSUE)))
    assert line["duplicates"][0]["number"] == 41


async def analyze_url(github, path, *options, token=None):
    environment = {"GITHUB_API_URL": github.api_url, "GITHUB_SERVER_URL": None, "GITHUB_TOKEN": token}
    return await asyncio.to_thread(analyze, f"{github.web_url}/{path}", "--json", *options, env=environment)


async def test_an_issues_address_brings_its_thread_and_its_repositorys_files(github):
    files = dict.fromkeys(TREE, "") | {
        "CODEOWNERS": "widgets/io/ @io-owner",
        ".github/tracetriage.yml": "footer: Thanks!",
    }
    issue = github.open_issue(github.create_repository(files=files), TITLE, "The log is below.", by="reporter")
    github.comment(issue, f"[log]({github.attach('crash.log', CRASH.encode())})", by="reporter")
    github.comment(issue, OUT_OF_MEMORY, by="bystander")
    (line,) = lines(await analyze_url(github, f"acme/widgets/issues/{issue.number}#issuecomment-1"))
    assert (line["mentions"], line["problems"]) == (["io-owner"], [])
    assert f"{github.web_url}/acme/widgets/blob/main/widgets/io/rows.py#L18" in line["comment"]
    assert "Thanks!" in line["comment"]
    assert {request.method for request in github.requests} == {"GET"}


async def test_a_token_opens_a_private_repository_and_shows_who_is_staff(github):
    issue = github.open_issue(github.create_repository(private=True), "Training stops", "No idea why.", by="reporter")
    github.comment(issue, OUT_OF_MEMORY, by="maintainer")
    refused = await analyze_url(github, f"acme/widgets/issues/{issue.number}")
    assert (refused.exit_code, "GITHUB_TOKEN" in refused.stderr) == (1, True)
    (line,) = lines(
        await analyze_url(github, f"acme/widgets/issues/{issue.number}", token=github.personal_token("maintainer"))
    )
    assert line["problems"][0]["id"] == "cuda-oom"


async def test_an_address_finds_the_same_fault_upstream(github):
    crash = CRASH.replace("KeyError: 'rowid'", "LookupError: column index vanished while compacting sparse table")
    theirs = github.open_issue(github.create_repository("acme/tables"), "Column index vanished while compacting", crash)
    repository = github.create_repository(files={".github/tracetriage.yml": "upstream: {repositories: acme/tables}"})
    issue = github.open_issue(repository, "Saving fails: column index vanished", crash, by="reporter")
    (line,) = lines(await analyze_url(github, f"acme/widgets/issues/{issue.number}"))
    assert [link["url"] for link in line["upstream"]] == [f"{github.web_url}/acme/tables/issues/{theirs.number}"]


async def test_an_address_that_is_no_issues_or_on_an_unknown_server_is_not_visited(github):
    assert "not an issue's address" in (await analyze_url(github, "acme/widgets/pull/1")).stderr
    unknown = await asyncio.to_thread(analyze, f"{github.web_url}/acme/widgets/issues/1", env={"GITHUB_API_URL": None})
    assert "set GITHUB_API_URL" in unknown.stderr
    assert github.requests == []


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["analyze", "report.md"], set()),
        (["check-config", "tracetriage.yml"], set()),
        (["problems", "list"], set()),
        (["--help"], {"numpy", "pydantic"}),
    ],
)
def test_a_small_command_imports_no_slow_library(arguments, unwanted, tmp_path):
    (tmp_path / "report.md").write_text(OUT_OF_MEMORY + CRASH)
    (tmp_path / "tracetriage.yml").write_text("caution: high")
    command = [sys.executable, "-X", "importtime", "-m", "tracetriage", *arguments]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    slow = {"aiohttp", "cryptography", "githubkit", "onnxruntime", "pydantic_settings", "rich", "scipy.linalg", "scipy.sparse", "scipy.special", "sklearn", "sqlalchemy"}  # fmt: skip
    assert "click" in imported and not imported & (slow | unwanted)
