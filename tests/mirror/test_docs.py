"""The copy of the docs follows the default branch, and fetches only what changed."""

import asyncio

import pytest

from tests import manual
from tests.action.conftest import runner  # noqa: F401
from tests.harness import sqlite_only
from tests.needs import sentence_model
from tests.reports import CONFIG, DEVICE_ASSERT
from tests.reviewing import history
from tracetriage.domain.job import SyncJob
from tracetriage.mirror import docs, vectors
from tracetriage.read import page_choice
from tracetriage.read.pages import MAX_PAGE_BYTES, read_page
from tracetriage.search.docs.index import section_vectors

PAGES = {
    "README.md": "# Widgets\n\nA calendar.\n\n## Install\n\nUse the installer.\n",
    "FAQ.rst": "Questions\n=========\n\nAsk away.\n",
    "docs/use/sync.mdx": "# Syncing\n\nIt runs hourly.\n",
}
KEYS = {"README.md#widgets", "README.md#install", "FAQ.rst#questions", "docs/use/sync.mdx#syncing"}


def many(count):
    return {f"docs/part{n:03}.md": f"# Part {n}\n\nAll about it.\n" for n in range(count)}


async def stored(bot, repo):
    """Each section's text, by key. The index must agree."""
    pages = [page async for batch in bot.store.docs.changes(repo.id, after=0) for page in batch]
    sections = {each.key: each.body for page in pages for each in page.sections}
    async with bot.service.indexes.whole(repo.id) as sources:
        assert len(sources.docs) == len(sections)
        assert {key: sources.docs.get(key).body for key in sections} == sections
    return sections


async def push(bot, repo, files, **options):
    bot.github.requests.clear()
    bot.github.push(repo, files, **options)
    await bot.settle()


def fetched(github):
    """How many pages each request for texts asked for."""
    return [count for each in github.calls("graphql") if (count := each.body["query"].count("on Blob"))]


async def test_a_push_fetches_only_what_changed(bot, github):
    repo = await bot.install(files=PAGES | {"NEWS.md": "# News", "docs/logo.svg": "<svg/>", "lib/README.md": "# Lib"})
    assert (await stored(bot, repo)).keys() == KEYS and fetched(github) == [3]

    await push(bot, repo, {"docs/use/sync.mdx": "# Syncing\n\nIt runs daily.\n", "FAQ.rst": None})
    now = await stored(bot, repo)
    assert now.keys() == KEYS - {"FAQ.rst#questions"} and now["docs/use/sync.mdx#syncing"] == "It runs daily."
    assert fetched(github) == [1]

    await push(bot, repo, {"lib/main.py": "pass"})
    assert (len(github.calls("git/get-tree")), fetched(github)) == (1, [])
    await push(bot, repo, {"README.md": None}, branch="draft")
    assert not github.calls("git/get-tree") and await stored(bot, repo) == now

    github.delete_repository(repo)
    await bot.settle()
    assert not await bot.store.docs.sources(repo.id) and not (await bot.store.docs.listing(repo.id)).pages


@sqlite_only
async def test_the_config_chooses_the_pages(bot, github):
    repo = await bot.install(files=PAGES | {"site/guide/start.md": "# Start\n\nRun it."})
    await push(bot, repo, {CONFIG: "docs:\n  paths: [site/guide, README.md]"})
    assert (await stored(bot, repo)).keys() == {"README.md#widgets", "README.md#install", "site/guide/start.md#start"}
    assert fetched(github) == [1]
    await push(bot, repo, {CONFIG: "docs:\n  paths: []"})
    assert not await stored(bot, repo) and not github.calls("git/get-tree")
    await push(bot, repo, {CONFIG: None})
    assert (await stored(bot, repo)).keys() == KEYS


@sqlite_only
async def test_a_sync_finds_a_push_that_no_webhook_told_of(bot, github):
    repo = await bot.install(files=PAGES)
    github.webhook_url = None
    github.push(repo, {"docs/new.md": "# New\n\nFresh."})
    for expected in ([1], []):
        github.requests.clear()
        await bot.service.queue.put(SyncJob.about(await bot.store.repositories.get(repo.id)))
        await bot.settle()
        assert fetched(github) == expected and "docs/new.md#new" in await stored(bot, repo)


@sqlite_only
async def test_the_first_push_to_an_empty_repository_is_read(bot):
    repo = await bot.install()
    await push(bot, repo, PAGES)
    assert (await stored(bot, repo)).keys() == KEYS


@sqlite_only
@pytest.mark.parametrize(
    ("switches", "asked", "singly"),
    [
        ({}, [50, 10], 0),
        ({"graphql_most_issues": 30}, [50, 25, 35, 17, 18], 0),
        ({"graphql_enabled": False}, [50, 10], 60),
        ({"tree_limit": 20}, [50, 10], 0),
    ],
)
async def test_pages_come_many_at_a_time_as_far_as_github_allows(bot, github, switches, asked, singly):
    vars(github).update(switches)
    repo = await bot.install(files=many(60))
    assert len(await stored(bot, repo)) == 60
    assert (fetched(github), len(github.calls("git/get-blob"))) == (asked, singly)


@sqlite_only
async def test_however_a_page_was_saved_it_reads_the_same(bot, github):
    github.longest_blob_text = 60
    text = "# Café\n\nOpen “daily”.\n"
    saved = {
        "plain": text.encode(),
        "windows": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "wide": text.encode("utf-16"),
        "legacy": text.encode("cp1252"),
        "long": ("\n" * 60 + text).encode(),
        "link": b"plain.md",
    }
    repo = github.create_repository(files={f"docs/{name}.md": data for name, data in saved.items()})
    repo.symlinks.add("docs/link.md")
    github.install(repo)
    await bot.settle()
    assert await stored(bot, repo) == {f"docs/{name}.md#café": "Open “daily”." for name in saved.keys() - {"link"}}
    assert len(github.calls("git/get-blob")) == 3


@sqlite_only
async def test_pages_past_a_limit_are_skipped_with_a_message_and_triage_goes_on(bot, github, monkeypatch, caplog):
    monkeypatch.setattr(page_choice, "MAX_PAGES", 6)
    monkeypatch.setattr(docs, "MAX_SECTIONS", 5)
    huge = {"docs/all.md": "word " * (MAX_PAGE_BYTES // 5 + 1)}
    repo = await bot.install(files={"README.md": PAGES["README.md"], "docs/de/a.md": "# Teil"} | many(5) | huge)
    assert {key.partition("#")[0] for key in await stored(bot, repo)} == {"README.md", *many(3)}
    assert [each.message for each in caplog.records if "skipped" in each.message] == [
        f"docs/all.md is skipped: a page of docs may have at most {MAX_PAGE_BYTES:,} bytes",
        "docs/de/a.md is skipped: docs may have at most 6 pages and 20,000,000 bytes. Choose among them with docs.paths",
        "docs/part003.md and 1 more are skipped: docs may have at most 5 sections. Choose among them with docs.paths",
    ]
    assert (await bot.open_issue(repo, *DEVICE_ASSERT)).bot_comments

    await push(bot, repo, {"README.md": None})
    assert {key.partition("#")[0] for key in await stored(bot, repo)} == many(5).keys()


@sqlite_only
async def test_a_page_that_cannot_be_read_does_not_stop_the_others(bot, monkeypatch):
    monkeypatch.setattr(docs, "read_page", lambda path, text: 1 / 0 if path == "FAQ.rst" else read_page(path, text))
    repo = await bot.install(files=PAGES)
    assert (await stored(bot, repo)).keys() == KEYS - {"FAQ.rst#questions"}


@sqlite_only
async def test_a_new_issue_does_not_wait_for_the_docs_and_a_push_meanwhile_is_not_lost(bot, github, monkeypatch):
    repo, has_begun, may_go_on, fetch = await bot.install(), asyncio.Event(), asyncio.Event(), docs.fetch_texts

    async def slowly(*arguments):
        has_begun.set()
        await may_go_on.wait()
        return await fetch(*arguments)

    monkeypatch.setattr(docs, "fetch_texts", slowly)
    github.push(repo, PAGES)
    try:
        await asyncio.wait_for(has_begun.wait(), 60)
        await github.wait_for_comment(github.open_issue(repo, *DEVICE_ASSERT))
        github.push(repo, {"FAQ.rst": "Answers\n=======\n\nHere.\n"})
    finally:
        may_go_on.set()
    await bot.settle()
    assert (await stored(bot, repo)).keys() == KEYS ^ {"FAQ.rst#questions", "FAQ.rst#answers"}


@sqlite_only
async def test_docs_count_towards_the_memory_for_indexes(start_bot):
    bot = await start_bot(index_megabytes=1)
    pages = {f"docs/{n}.md": "".join(f"## Step {step}\n\nDo it.\n\n" for step in range(500)) for n in range(4)}
    for name in ("acme/first", "acme/second", "acme/third"):
        repo = await bot.install(name, files=pages)
    assert len(await stored(bot, repo)) == 2000 and len(bot.service.indexes) < 3


@pytest.mark.slow
async def test_vectors_are_made_only_for_the_sections_that_changed(start_bot, monkeypatch):
    made = []
    monkeypatch.setattr(
        vectors, "section_vectors", lambda sections, encode: made.extend(sections) or section_vectors(sections, encode)
    )
    bot = await start_bot(sentence_model=sentence_model())
    repo = await bot.install(files=PAGES)
    assert sorted(each.key for each in made) == sorted(KEYS)
    made.clear()
    await push(bot, repo, {"README.md": PAGES["README.md"].replace("the installer", "a package")})
    assert [each.key for each in made] == ["README.md#install"]
    assert all([all(page.vectors) async for batch in bot.store.docs.changes(repo.id, after=0) for page in batch])


def answered_with_docs(github):
    """Three people made the same report, and a maintainer linked the same section each time."""
    link = f"{github.web_url}/acme/widgets/blob/main/{manual.CERTIFICATES}"
    reply = {"body": f"See {link}.", "user": {"login": "maintainer"}}
    lines = history(*[manual.HANDSHAKE] * 3)
    return [line | {"comments": [reply | {"created_at": line["created_at"]}]} for line in lines]


def without_certificates(page):
    return page.partition("## Self-signed")[0]


@pytest.mark.parametrize(
    ("change", "left"),
    [
        (without_certificates, None),
        (lambda page: None, None),
        (lambda page: page.replace("# Syncing", "# Pulling"), "[Pulling: Self-signed certificates]"),
    ],
    ids=["removed", "page deleted", "renamed"],
)
async def test_a_comment_follows_the_section_that_it_links(bot, github, change, left):
    repo = await bot.install(files=manual.PAGES, history=answered_with_docs(github))
    issue, page = await bot.open_issue(repo, *manual.HANDSHAKE), manual.PAGES["docs/sync.md"]
    (comment,) = issue.bot_comments
    await push(bot, repo, {"docs/sync.md": page + "\nThen restart it.\n"})
    assert "[Syncing: Self-signed certificates]" in comment.body and len(comment.history) == 1

    github.close_issue(issue)
    await push(bot, repo, {"docs/sync.md": change(page)})
    assert "Syncing" not in comment.body and (left in comment.body if left else "docs/sync" not in comment.body)
    assert (await bot.store.triages.get(repo.id, issue.number)).exposure is None


@sqlite_only
async def test_open_issues_are_matched_with_docs_that_come_later(bot):
    repo = await bot.install(history=history(manual.PROXY))
    await push(bot, repo, manual.PAGES)
    assert (await bot.store.analyses.get(repo.id, 1))["docs"][0]["anchor"] == "behind-a-proxy"


async def test_in_the_action(runner, github, caplog):  # noqa: F811
    github.seed(runner.repo, answered_with_docs(github))
    github.push(runner.repo, {"docs/all.md": " " * (MAX_PAGE_BYTES + 1)})
    assert "docs/all.md is skipped" in await runner.index()

    github.push(runner.repo, manual.PAGES)  # the cache lacks them
    (comment,) = (await runner.open_issue(manual.HANDSHAKE)).bot_comments
    await runner.index()
    assert manual.CERTIFICATES in comment.body and len(comment.history) == 1

    github.push(runner.repo, {"docs/sync.md": without_certificates(manual.PAGES["docs/sync.md"])})
    github.requests.clear()
    await runner.index()
    assert manual.CERTIFICATES not in comment.body and fetched(github) == [1]

    github.faults.add("502", on="git/get-tree")
    assert (await runner.open_issue(DEVICE_ASSERT)).bot_comments and "as the cache has them" in caplog.text
