"""What a report is shown of the docs: through the running service, and through the commands."""

import json
from datetime import timedelta

import pytest
from click.testing import CliRunner

from tests.fake_model import says
from tests.harness import sqlite_only
from tests.manual import BEHIND_PROXY, CERTIFICATES, HANDSHAKE, PAGES, PROXY, UNRELATED
from tests.needs import sentence_model
from tests.program import isolate
from tests.reports import CONFIG
from tests.reviewing import BASE, site  # noqa: F401
from tests.search.stories import OTHERS, START
from tracetriage.cli import main
from tracetriage.engine.marker import without_markers
from tracetriage.evaluate import timeline
from tracetriage.read.pages import MAX_PAGE_BYTES

pytestmark = sqlite_only

LINK = "https://widgets.example/en/latest/sync/#self-signed-certificates"
TOLD = "**The docs may answer this:**"
PROXY_TITLE = "Syncing: Behind a proxy"


def text(issue):
    return "".join(without_markers(each.body) for each in issue.bot_comments)


@pytest.fixture
async def bot(start_bot, model, request):
    return await start_bot(**model.settings | {"llm_wait_seconds": 60} if getattr(request, "param", None) else {})


async def test_a_guess_goes_to_the_inbox_alone(bot, github, site):  # noqa: F811
    repo = await bot.install(files=PAGES | {CONFIG: "docs:\n  url: https://widgets.example/\n"})
    issue = await bot.open_issue(repo, *PROXY)
    assert not issue.bot_comments
    maintainer = await site.visitor("maintainer")
    page = await maintainer.get(f"{BASE}/inbox?issue={issue.number}")
    assert f'data-cite="[{PROXY_TITLE}](https://widgets.example/sync#behind-a-proxy)"' in page.response.text
    opened = await maintainer.get(f"{BASE}/inbox/finding?issue={issue.number}&key=Docs+docs/sync.md%2523behind-a-proxy")
    assert "<code>WIDGETS_PROXY</code>" in opened.response.text

    github.push(repo, {"docs/sync.md": None})
    await bot.settle()
    assert PROXY_TITLE not in (await maintainer.get(f"{BASE}/inbox?issue={issue.number}")).text


async def test_the_comment_links_what_staff_keep_answering_with(bot, github):
    repo = await bot.install(files=PAGES)
    for reporter in ("one", "two", "three"):
        earlier = await bot.open_issue(repo, *HANDSHAKE, by=reporter)
        assert TOLD not in text(earlier)
        await bot.say(earlier, f"See {LINK}.")
    issue = await bot.open_issue(repo, *HANDSHAKE, by="four")
    assert f"{TOLD} [Syncing: Self-signed certificates](" in text(issue)
    assert (
        f"/blob/HEAD/{CERTIFICATES})\n\nMaintainers linked it in answer to reports very like this one: #1, #2, #3."
        in text(issue)
    )

    await bot.say(issue, f"Thanks, {LINK} did it.", by="four")
    assert TOLD in text(issue)

    github.edit_issue(
        earlier, title="Handshake, unknown issuer"
    )  # the comment quotes that title, so it is written anew
    await bot.settle()
    assert TOLD in text(issue)


@pytest.mark.parametrize("bot", ["model"], indirect=True)
async def test_the_comment_links_what_the_language_model_is_sure_of(bot, github, model):
    hostile = PAGES["docs/sync.md"].replace("# Syncing", "# Syncing](x) @everyone #1")
    repo = await bot.install(files=PAGES | {"docs/sync.md": hostile})
    model.answer = says({"Syncing](x) @everyone #1: Behind a proxy": "covers"})
    issue = await bot.open_issue(repo, *PROXY)
    assert f"{TOLD} [`Syncing](x) @everyone #1:` Behind a proxy](" in text(issue)
    assert "language model" in text(issue) and not github.pings(issue)
    ((candidate, *_),) = (each["candidates"] for each in model.calls)
    assert candidate["kind"] == "section of the docs" and "WIDGETS_PROXY" in candidate["text"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, database):
    isolate(monkeypatch, tmp_path)
    return tmp_path


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        lines = "".join(json.dumps(each) + "\n" for each in content) if isinstance(content, list) else content
        (folder / name).write_bytes(lines if isinstance(lines, bytes) else lines.encode())


def run(*arguments, environment=None):
    return CliRunner().invoke(main, arguments, env=environment, catch_exceptions=False)


def analyzed(folder, report, *flags, pages=PAGES, environment=None):
    write(folder / "clone", pages)
    write(folder, {"new.json": [{"title": report[0], "body": report[1]}]})
    arguments = ["analyze", "new.json", "--json", "--repository=acme/widgets", "--docs=clone", *flags]
    return json.loads(run(*arguments, environment=environment).stdout)


def keys(line):
    return [f"{each['path']}#{each['anchor']}" for each in line["docs"] if each["shown"]]


def test_analyze_names_the_section_and_posts_nothing(folder):
    line = analyzed(folder, PROXY)
    assert (keys(line), line["docs"][0]["title"], line["comment"]) == ([BEHIND_PROXY], "Behind a proxy", None)
    assert line["docs"][0]["url"] == f"https://github.com/acme/widgets/blob/HEAD/{BEHIND_PROXY}"
    assert keys(analyzed(folder, UNRELATED)) == []
    has_read = PROXY[0], f"{PROXY[1]} I tried https://github.com/acme/widgets/blob/main/{BEHIND_PROXY}"
    assert keys(analyzed(folder, has_read)) == []


def test_a_section_that_is_only_on_the_subject_is_not_shown(folder):
    body = f"It crashes with a segmentation fault. {PROXY[1]}"
    line = analyzed(
        folder, ("Segfault and crash dump after a connection times out behind a proxy on wake from sleep", body)
    )
    assert (line["docs"][0]["title"], keys(line)) == ("Behind a proxy", [])


def test_sentence_vectors_take_part_where_pages_and_issues_have_them(folder):
    pages = PAGES | {"docs/zh/sync.md": "# 同步\n\n连接超时的时候，请设置代理地址。"}
    write(folder, {"history.jsonl": [issue(1, HANDSHAKE, f"See {LINK}"), issue(2, UNRELATED)]})
    environment = {"SENTENCE_MODEL": str(sentence_model())}
    assert keys(analyzed(folder, PROXY, "--history=history.jsonl", pages=pages, environment=environment)) == [
        BEHIND_PROXY
    ]


@pytest.mark.parametrize(
    ("verdict", "confidence", "basis"),
    [("covers", 0.9, "model"), ("covers", 0.5, "local"), ("related", 0.9, None), ("no", 0.9, None)],
)
def test_the_language_model_has_the_last_word_on_docs_that_it_may_read(folder, model, verdict, confidence, basis):
    model.answer = says({PROXY_TITLE: verdict}, confidence=confidence)
    assert (keys(analyzed(folder, PROXY, environment=model.environment())), model.requests) == ([BEHIND_PROXY], [])
    line = analyzed(folder, PROXY, environment=model.environment(llm_private=True))
    assert [each["basis"] for each in line["docs"] if each["shown"]] == [basis] * bool(basis)
    assert (TOLD in (line["comment"] or "")) == (basis == "model")
    judged = {f"{each['path']}#{each['anchor']}": each["verdict"] for each in line["language_model"]["verdicts"]}
    assert judged[BEHIND_PROXY] == verdict


def test_a_report_gets_the_docs_in_its_own_language_and_no_copies(folder):
    german = "Wenn die Verbindung hinter einem Proxy abbricht, trage seine Adresse in `WIDGETS_PROXY` ein, dann geht es wieder."
    pages = PAGES | {
        "docs/de/sync.md": f"# Sync\n\n## Connection, corporate Proxy, Time out\n\n{german}",
        "docs/v1/sync.md": PAGES["docs/sync.md"],
        "README.zh.md": "# 日历\n\n## 代理\n\n连接超时的时候，请设置代理地址。",
    }
    assert keys(analyzed(folder, PROXY, pages=pages)) == [BEHIND_PROXY]
    assert keys(analyzed(folder, ("连接超时", "公司的代理地址怎么设置？连接超时。"), pages=pages)) == [
        "README.zh.md#代理"
    ]


@pytest.mark.parametrize(("copy", "best"), [("docs/net.md", "docs/net.md"), ("docs/news.md", "docs/sync.md")])
def test_release_notes_rank_below_the_same_words_in_a_guide(folder, copy, best):
    assert analyzed(folder, PROXY, pages=PAGES | {copy: PAGES["docs/sync.md"]})["docs"][0]["path"] == best


def test_pages_past_a_limit_or_unreadable_are_skipped_by_name(folder, caplog, monkeypatch):
    monkeypatch.setattr(timeline, "MAX_SECTIONS", 5)
    pages = PAGES | {"docs/api.md": "a" * (MAX_PAGE_BYTES + 1), "docs/logo.md": b"\x81\x8d\x00\x90" * 9}
    assert keys(analyzed(folder, PROXY, pages=pages)) == [BEHIND_PROXY]
    assert "docs/api.md is skipped: a page of docs may have at most 1,000,000 bytes" in caplog.text
    assert "docs/themes.rst is skipped: docs may have at most 5 sections" in caplog.text
    assert "logo.md: not text" in caplog.text


def test_a_clone_is_read_as_the_service_reads_it(folder):
    copy = PAGES["docs/sync.md"].replace("Syncing", "Notes")
    pages = PAGES | {".git/HEAD": "", "notes/proxy.md": copy, "docs/node_modules/lib/a.md": copy}
    for given in ("clone", "clone/docs", "clone/docs/sync.md"):
        assert keys(analyzed(folder, PROXY, f"--docs={given}", pages=pages)) == [BEHIND_PROXY]
    write(folder, {"config.yml": "docs:\n  paths: [notes/]\n"})
    assert keys(analyzed(folder, PROXY, "--config=config.yml")) == ["notes/proxy.md#behind-a-proxy"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("docs.jsonl", '{"path": "a.md"}', 'a page of docs needs a "path" and a "text"'),
        ("docs.jsonl", '{"path": "a.md", "text": "", "since": "soon"}', "since"),
        ("docs.jsonl", "{oops", "docs.jsonl, line 1: not valid JSON"),
        ("missing.md", None, "cannot read missing.md"),
    ],
)
def test_a_bad_file_of_docs(folder, name, content, message):
    write(folder, {"new.md": "It broke."} | ({name: content} if content else {}))
    result = run("analyze", "new.md", "--docs", name)
    assert (result.exit_code, message in result.stderr) == (1, True), result.stderr


def day(number):
    return (START + timedelta(days=number)).isoformat()


def issue(number, story, reply=None, by=None, role="MEMBER"):
    replies = [{"user": "keeper", "author_association": role, "body": reply, "created_at": day(number + 0.5)}]
    opened = {"number": number, "title": story[0], "body": story[1], "user": by or f"user{number}"}
    return opened | {"created_at": day(number), "comments": replies * bool(reply)}


def replayed(folder, issues, pages=None):
    lines = [{"path": path, "text": page} for path, page in PAGES.items()]
    write(folder, {"history.jsonl": issues, "docs.jsonl": lines if pages is None else pages})
    output = run("replay", "history.jsonl", "--docs=docs.jsonl", "--repository=acme/widgets").stdout
    return list(map(json.loads, output.splitlines()))


def test_a_replay_sees_pages_as_they_were(folder, caplog):
    sync = PAGES["docs/sync.md"]
    pages = [
        {"path": "docs/sync.md", "since": day(3), "text": None},
        {"path": "docs/sync.md", "since": day(2), "text": sync},
        {"path": ".\\docs\\network.md", "since": day(4), "text": sync},
        *({"path": "docs/api.md", "since": day(at), "text": "a" * (MAX_PAGE_BYTES + at)} for at in (1, 2)),
    ]
    lines = replayed(folder, [issue(number, PROXY) for number in range(1, 5)], pages)
    assert [line.get("docs", [None])[0] for line in lines] == [
        None,
        BEHIND_PROXY,
        None,
        "docs/network.md#behind-a-proxy",
    ]
    assert caplog.text.count("docs/api.md is skipped") == 1
    assert "docs" not in replayed(folder, [issue(1, PROXY)], [{"path": "logo.svg", "text": "proxy"}])[0]
    assert "holds no page" in caplog.text


def test_one_link_from_staff_teaches_and_cutting_the_history_changes_nothing(folder):
    issues = [issue(1, HANDSHAKE, f"See {LINK}"), *(issue(n, it) for n, it in enumerate([*OTHERS, HANDSHAKE], 2))]
    issues += [issue(20, PROXY, f"See {LINK}"), issue(21, PROXY)]
    whole = replayed(folder, issues)
    assert CERTIFICATES not in whole[0]["docs"]
    assert (whole[-3]["docs"][0], whole[-3]["docs_told"]) == (CERTIFICATES, [])
    assert replayed(folder, issues[:-2]) == whole[:-2]


SEE, OTHERWISE = {"reply": f"See {LINK}"}, {"reply": "That is a bug of ours."}


@pytest.mark.parametrize(
    ("earlier", "is_told"),
    [
        ([SEE, SEE, SEE], True),
        ([SEE, OTHERWISE, SEE, SEE, {}], True),
        ([SEE, SEE], False),
        ([SEE, SEE, SEE, OTHERWISE], False),
        ([OTHERWISE, OTHERWISE, SEE, SEE, SEE], False),
        ([SEE | {"by": "the-same"}] * 3, False),
        ([SEE | {"role": "NONE"}] * 3, False),
        ([{"reply": f"> See {LINK}\n\nNo, not that."}] * 3, False),
        ([{"reply": f"See {LINK.replace('widgets', 'gadgets')}"}] * 3, False),
    ],
)
def test_the_record_that_a_comment_needs(folder, earlier, is_told):
    issues = [issue(number, HANDSHAKE, **each) for number, each in enumerate([*earlier, {}], 1)]
    assert replayed(folder, issues)[-1].get("docs_told", []) == [CERTIFICATES] * is_told


@pytest.mark.parametrize(("path", "told"), [("blob/main/docs/sync.md", ["docs/sync.md#syncing"]), ("labels/sync", [])])
def test_a_replay_tells_an_enterprise_servers_files_from_its_other_pages(folder, monkeypatch, path, told):
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://git.example")
    issues = [issue(number, HANDSHAKE, f"See https://git.example/acme/widgets/{path}") for number in range(1, 5)]
    assert replayed(folder, issues)[-1].get("docs_told", []) == told


def test_staff_are_not_shown_their_own_docs(folder):
    outsider, member = replayed(folder, [issue(1, PROXY), issue(2, PROXY) | {"author_association": "MEMBER"}])
    assert (outsider["docs_shown"], member["docs_shown"], member["docs"][0]) == ([BEHIND_PROXY], [], BEHIND_PROXY)


def test_backtest_tells_of_docs_and_saves_them_beside_the_history(folder):
    write(folder / "clone", PAGES)
    write(folder, {"history.jsonl": [issue(number, HANDSHAKE, **SEE) for number in range(1, 5)]})
    run("backtest", "history.jsonl", "--docs=clone", "--repository=acme/widgets", "--save-history=saved.jsonl")
    run("backtest", "saved.jsonl", "--out=again.html")
    assert all("The docs may answer this" in (folder / name).read_text() for name in ("backtest.html", "again.html"))


def test_training_learns_from_links_that_no_first_reply_gave(folder):
    cites = PROXY[0], f"{PROXY[1]} https://github.com/acme/widgets/blob/main/{BEHIND_PROXY}"
    issues = [
        issue(n, cites, **SEE if n > 6 else {}) | {"html_url": f"https://github.com/acme/widgets/issues/{n}"}
        for n in range(1, 10)
    ]
    arguments = ["train-docs", "data", "--out=weights.json"]
    write(folder / "data", {"one.jsonl": [*issues[2:], issue(10, UNRELATED)]})
    assert "found no history" in run(*arguments).stderr
    write(folder / "data", {"one.docs.jsonl": [{"path": path, "text": page} for path, page in PAGES.items()]})
    assert "training needs 5 issues that link the docs, and found 4" in run(*arguments).stderr
    write(folder / "data", {"one.jsonl": issues})
    assert run(*arguments).exit_code == 0
    weights = json.loads((folder / "weights.json").read_text())
    assert weights["words"]["weights"]["heading"] > 0 and weights["embedding"] is None


@pytest.mark.parametrize(
    ("files", "given", "page"),
    [
        ((".git/HEAD", "docs/conf.py"), "clone", "sync.html"),
        ((".git/HEAD", "mkdocs.yml"), "clone/docs", "sync/"),
        (("mkdocs.yml",), "clone/docs", "sync/"),
        (("docs/conf.py",), "clone/docs/sync.md", "sync.html"),
        ((".git/HEAD", "tests/conf.py"), "clone", "sync"),
    ],
)
def test_the_generator_of_a_folder_decides_its_links(folder, files, given, page):
    write(folder, {"config.yml": "docs: {url: 'https://widgets.example'}"})
    line = analyzed(folder, PROXY, "--config=config.yml", f"--docs={given}", pages=PAGES | dict.fromkeys(files, ""))
    assert line["docs"][0]["url"] == f"https://widgets.example/{page}#behind-a-proxy"


def test_analyze_names_a_guess_that_the_comment_leaves_out(folder):
    analyzed(folder, PROXY)
    result = run("analyze", "new.json", "--docs=clone", "--ask")
    assert f"The docs may help: {BEHIND_PROXY}. That is a guess" in result.stderr and "sync" not in result.stdout
