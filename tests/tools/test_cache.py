"""The second run over files loads what the first one built, and gives the same answers."""

import json
import os
import stat
import threading
from array import array
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, is_dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from tests.demo_history import history, with_staff
from tests.program import isolate
from tests.tools.project import BODY, FIX, LOCKED, PAGE
from tracetriage.cli import main
from tracetriage.domain.project import Project
from tracetriage.engine import open_case
from tracetriage.files import cache as caching
from tracetriage.files.cache import Cache
from tracetriage.files.histories import read_history
from tracetriage.files.pulls import read_pulls
from tracetriage.read.pages import read_page
from tracetriage.search.docs.index import DocsIndex
from tracetriage.search.frequencies import SLOTS, Counts
from tracetriage.search.issues.history import History
from tracetriage.search.pulls.history import PullHistory
from tracetriage.search.pulls.index import pull_digest
from tracetriage.search.texts import Texts
from tracetriage.search.vectors import DIMENSIONS, Vectors
from tracetriage.tools import files, indexes
from tracetriage.tools.files import read_library

FILES = ["--history", "issues.jsonl", "--pulls", "pulls.jsonl", "--docs", "docs", "--sibling", "acme/engine=engine.jsonl"]  # fmt: skip
SEARCH = ["search", "cache lock", "--json"]


def line(number, title, body="", **more):
    return {"number": number, "title": title, "body": body, "created_at": "2024-01-01T00:00:00Z"} | more


def write(name, lines):
    Path(name).write_text("\n".join(map(json.dumps, lines)))


ISSUES = [line(1, LOCKED, BODY), line(3, "Dark theme"), line(4, "Slow start")]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The cache's."""
    (work := tmp_path / "work").mkdir()
    isolate(monkeypatch, work)
    monkeypatch.setattr("tracetriage.settings.folders.user_cache_path", lambda name: tmp_path / "cache")
    write("issues.jsonl", ISSUES)
    write("pulls.jsonl", [line(9002, FIX, "Fixes #1. See #3.", pull_request={"merged_at": "2024-01-03T00:00:00Z"})])
    write("engine.jsonl", [line(9, "Engine holds the cache lock", html_url="https://github.com/acme/motor/issues/9")])
    Path("docs").mkdir()
    Path("docs/guide.md").write_text(PAGE)
    Path("report.md").write_text(f"# {LOCKED}\n{BODY}")
    return tmp_path / "cache" / "files"


@pytest.fixture
def digested(monkeypatch):
    """The numbers of the issues that have been read in full."""
    numbers = []

    def counted(thread, project):
        numbers.append(thread.issue.number)
        return open_case(thread, project)

    monkeypatch.setattr(indexes, "open_case", counted)
    return numbers


def run(*arguments, input=None):
    result = CliRunner().invoke(main, arguments, input=input, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def found(*arguments, input=None):
    return {json.loads(each).get("number") for each in run(*SEARCH, *arguments, input=input).splitlines()}


def vectors_of(number):
    return Vectors(np.random.default_rng(number).integers(-127, 127, 2 * DIMENSIONS, np.int8).tobytes())


def state(value):
    """All that an index holds, so that a part which it does not save is noticed."""
    match value:
        case datetime():
            return value.isoformat()
        case Counts():
            return value[np.arange(SLOTS, dtype=np.int32)].tobytes()
        case np.ndarray():
            return value.tolist()
        case array():
            return value.tobytes()
        case Mapping():
            return {key: state(each) for key, each in value.items()}
        case list() | tuple():
            return list(map(state, value))
    names = [each.name for each in fields(value)] if is_dataclass(value) else getattr(value, "__dict__", ())
    for_changes = {"_rows", "_held", "_posted_bytes", "_vectors"}
    return {name: state(getattr(value, name)) for name in names if name not in for_changes} or value


def test_loaded_indexes_hold_what_the_built_ones_do(folder):
    write("issues.jsonl", with_staff(history()))
    issues, pulls, docs = History(), PullHistory(), DocsIndex()
    for thread in read_history("issues.jsonl").threads:
        issue = thread.issue
        digest = open_case(thread, Project()).reading.digest
        digest = replace(digest, discussion=replace(digest.discussion, links=("https://acme.example/guide",)))
        issues.put(issue, digest, vectors_of(issue.number) if issue.number % 5 else None)
    for pull in read_pulls("pulls.jsonl"):
        pulls.put(pull, pull_digest(pull), vectors_of(pull.number))
    docs.put("guide.md", sections := read_page("guide.md", PAGE), [vectors_of(1), *[None] * (len(sections) - 1)])
    docs.put("more.md", read_page("more.md", PAGE))
    assert issues.index.groups and issues.index.faults
    for built in (issues, pulls, docs) * 2:  # the second time from disk
        saved = Cache(folder).get(type(built), None, lambda _, built=built: built.save())
        assert state(type(built).load(saved)) == state(built)
    texts = Texts()
    for whole in (*read_history("issues.jsonl").threads, *read_pulls("pulls.jsonl")):
        texts.put(whole)
    for _ in range(2):
        (loaded := Texts()).load(Cache(folder).get("texts", None, lambda _: texts.save()))
        assert state(loaded) == state(texts) | {"nbytes": 0}


@pytest.mark.parametrize("command", [SEARCH, ["analyze", "report.md", "--json"]])
def test_the_second_run_builds_nothing_and_says_the_same(command, monkeypatch, caplog, folder):
    write("issues.jsonl", [*with_staff(history()), line(9001, LOCKED, BODY)])
    before = sorted(Path().rglob("*"))
    first, warnings = run(*command, *FILES), caplog.messages
    caplog.clear()
    for name in ("read_history", "read_pulls", "read_sibling"):
        monkeypatch.delattr(files, name)
    for name in ("encoded", "learn_from", "DocsTimeline"):
        monkeypatch.delattr(indexes, name)
    assert "9001" in first and run(*command, *FILES) == first
    assert caplog.messages == warnings and "acme/motor" in warnings[0]
    assert sorted(Path().rglob("*")) == before
    assert {stat.S_IMODE(each.stat().st_mode) for each in folder.iterdir()} == {0o600}
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_only_changed_issues_are_read_again_and_removed_text_goes(digested, folder):
    assert found(*FILES[:2]) == {1}
    kept = set(folder.iterdir())
    write("issues.jsonl", [ISSUES[1], line(4, "Slow cache lock"), line(5, "Cache lock on Windows")])
    assert found(*FILES[:2]) == {4, 5}
    assert digested == [1, 3, 4, 4, 5]
    assert set(folder.iterdir()) == kept
    assert not any(LOCKED.lower().encode() in each.read_bytes().lower() for each in kept)


def test_a_change_to_any_other_file_shows():
    assert found(*FILES) == {1, 9002, 9, None}
    write("pulls.jsonl", [line(7, FIX, pull_request={})])
    write("engine.pulls.jsonl", [line(8, FIX, pull_request={})])
    Path("docs/guide.md").write_text("# Themes\nPick a colour.")
    assert found(*FILES) == {1, 7, 8, 9}


@pytest.mark.parametrize("change", ["repository", "config", "problem", "releases", "program"])
def test_issues_are_read_again_when_what_reading_depends_on_changes(change, digested, monkeypatch):
    Path("tracetriage.yml").write_text("product: widgets")
    options = [*FILES[:2], "--config", "tracetriage.yml"]
    found(*options)
    found(*options)
    match change:
        case "repository":
            options += ["--repository", "acme/widgets"]
        case "config":
            Path("tracetriage.yml").write_text("product: gadgets")
        case "problem":
            Path("tracetriage/problems").mkdir(parents=True)
            Path("tracetriage/problems/lock.yml").write_text("signs: the cache is locked")
        case "releases":
            write("releases.jsonl", [{"tag_name": "1.0", "published_at": "2024-01-01T00:00:00Z"}])
            options += ["--releases", "releases.jsonl"]
        case "program":
            monkeypatch.setattr(caching, "_program", lambda: "newer")
    found(*options)
    assert digested == [1, 3, 4] * 2


def test_vectors_are_kept_only_if_the_model_worked(folder):
    def vectors(encode):
        library = read_library(Project(), encode, Path("issues.jsonl"), None, None, None, (), Cache(folder), print)
        return library.with_sources(open_case(library.threads[3], library.project)).history.vectors(1)

    assert vectors(None) is None
    assert vectors(lambda _: None) is None
    assert vectors(lambda issue: vectors_of(issue.number)) == vectors_of(1)
    assert vectors(lambda _: None) == vectors_of(1)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-40], lambda data: data.replace(b"stamp", b"stomp")])  # fmt: skip
def test_a_damaged_cache_is_named_and_built_again(damage, folder, caplog):
    first = run(*SEARCH, *FILES[:6])
    for path in folder.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert run(*SEARCH, *FILES[:6]) == first
    assert all(f"{path} is damaged, and is built again" in caplog.text for path in folder.iterdir())
    caplog.clear()
    assert run(*SEARCH, *FILES[:6]) == first and not caplog.text


def test_a_folder_that_cannot_be_written_costs_one_warning(folder, caplog):
    folder.parent.write_text("a file")
    assert found(*FILES[:6]) == {1, 9002, None}
    assert len(caplog.messages) == 1 and f"{folder} can't be written" in caplog.text


def test_nothing_is_kept_of_a_pipe(folder):
    for issue in (line(1, LOCKED), line(2, LOCKED)):
        assert found("--history", "-", input=json.dumps(issue)) == {issue["number"]}
    assert not folder.exists()


def test_nothing_is_kept_of_a_file_that_changes_while_it_is_read(folder):
    Cache(folder).from_files(
        "name", [Path("issues.jsonl")], None, lambda: {"size": Path("issues.jsonl").write_text("")}
    )
    assert not folder.exists()


def test_two_runs_may_build_at_once(folder, caplog):
    both = threading.Barrier(2)

    def get(source):
        return Cache(folder).get("name", source, lambda _: {"data": source * 100_000, "turn": both.wait()})["data"]

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(get, [b"a", b"b"])) == [b"a" * 100_000, b"b" * 100_000]
    assert Cache(folder).get("name", b"c", lambda old: old)["data"] in (b"a" * 100_000, b"b" * 100_000)
    assert len(list(folder.iterdir())) == 1 and not caplog.text


def test_what_is_long_unused_or_past_the_size_goes(folder, monkeypatch):
    def keep(name, days=0):
        before = set(folder.glob("*"))
        Cache(folder).get(name, None, lambda _: {"data": bytes(10_000)})
        if path := next(iter(set(folder.iterdir()) - before), None):
            os.utime(path, (moment := path.stat().st_mtime - days * 86_400, moment))
        return path

    monkeypatch.setattr(caching, "MAX_BYTES", 35_000)
    keep("idle", days=31)
    used, unused = keep("used", days=3), keep("unused", days=2)
    assert set(folder.iterdir()) == {used, unused}
    keep("used")
    assert {used, keep("third"), keep("fourth")} == set(folder.iterdir())
