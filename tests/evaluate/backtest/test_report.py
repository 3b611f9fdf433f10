import asyncio

import pytest

from tests.browser import PHONE, page  # noqa: F401
from tests.evaluate.backtest.past import LINES, backtest, line, saved

MARKUP = '<img src=x onerror="document.title=1"><script>alert(1)</script> [click](javascript:alert(1)) {{ 7 * 7 }} '


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def test_the_page_stands_alone_fits_a_phone_and_keeps_text_as_text(page, tmp_path):  # noqa: F811
    lines = [
        each | {"title": MARKUP + each["title"] + " " + "w" * 90} if each["number"] in (4, 5) else each
        for each in LINES
    ]
    await asyncio.to_thread(backtest, saved(tmp_path, lines), "--repository", "acme/widgets")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    await page.set_viewport_size(PHONE)
    await page.goto(address := (tmp_path / "backtest.html").as_uri())
    await page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")

    assert await page.inner_text("h1") == "Install it under review."
    assert await page.inner_text("#advice pre") == "mode: review\ncaution: medium"
    assert await page.inner_text("#advice h2") == "tracetriage would have commented on 3 of 6 issues (50%)."
    assert "CUDA out of memory" in await page.inner_text("#comments")
    assert "Maintainers marked the same pair" in await page.inner_text("#comments")
    assert await page.locator(".plot .setting").all_text_contents() == ["high", "medium", "low"]
    assert "lower bound" in await page.inner_text("#caution")
    assert MARKUP in await page.inner_text("#open")
    links = await page.eval_on_selector_all("#open a", "links => links.map(link => link.href)")
    assert links == [f"https://github.com/acme/widgets/issues/{number}" for number in (5, 4)]
    assert await page.locator("script, img, link, [href^=javascript]").count() == 0
    assert requests == [address]
    assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize(
    "lines",
    [
        [each | {"duplicate_of": None} for each in LINES],
        [{"number": 1, "title": ""}],
        [{"number": each["number"], "title": each["title"], "body": each["body"]} for each in LINES],
        [LINES[0], line(2, ("Again", "As in #1"), duplicate_of=1)],
    ],
    ids=["unmarked", "wordless", "undated", "self-citing"],
)
def test_with_no_marks_to_count_it_claims_no_accuracy(tmp_path, lines):
    assert "no marked duplicates" in backtest(saved(tmp_path, lines)).stdout
    report = (tmp_path / "backtest.html").read_text()
    assert "be measured here" in report
    assert "<polyline" not in report
    assert "Read #" not in report  # nothing says which repository it is


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["widgets"], "neither OWNER/REPO nor a history file"),
        (["acme/.."], "neither OWNER/REPO nor a history file"),
        (["data/missing.jsonl"], "cannot read"),
        (["acme/widgets", "--repository", "acme/gadgets"], "goes with a history file"),
        (["history.jsonl", "--out", "history.jsonl"], "would be overwritten"),
        (["history.jsonl", "--save-history", "backtest.html"], "would be overwritten"),
        (["acme/widgets", "--out", "nowhere/report.html"], "cannot write"),
        (["history.jsonl", "--out", "."], "cannot write"),
    ],
)
def test_a_mistake_is_named_before_any_work(tmp_path, arguments, words):
    before = saved(tmp_path, LINES).read_text()
    result = backtest(*arguments)
    assert (result.exit_code, words in result.stderr) == (1, True), result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [before]
