import json

import pytest
from click.testing import CliRunner

from tests.engine.scene import thread
from tests.evaluate.backtest.past import backtest, saved
from tests.repeating import EXPORTS, repeating_history
from tracetriage.cli import main
from tracetriage.config import parse_config
from tracetriage.review.repeated import offers_in

ASK = "We need the debug log to go on. Please start it from a terminal and paste all that it prints."
PEOPLE = ["ada", "bram", "cleo"]


def offered(*replies, authors=PEOPLE, by="maintainer"):
    threads = [
        thread(f"I run 2.{place}.0", (by, reply), number=place + 1, author=author)
        for place, (reply, author) in enumerate(zip(replies, authors, strict=True))
    ]
    offers = offers_in(threads, {})
    for each in offers:
        assert parse_config(each.config).replies == {each.name: each.wording.text}
    return [each.wording.text for each in offers]


@pytest.mark.parametrize(
    ("typed", "general"),
    [
        ("@NAME ASK", "{{ reporter }} ASK"),
        ("Hello NAME! ASK", "Hello {{ reporter }}! ASK"),
        ("NAME, ASK", "{{ reporter }}, ASK"),
        ("ASK I can't open /home/NAME/sheets.", "ASK"),
        ("ASK cc @lead", "ASK"),
        ("> What NAME wrote\r\n\r\nASK\r\n\r\n-- \r\nThe team", "ASK"),
        ("ASK You have 2.N.0, so try 3.N.1.", "ASK You have {{ version }}, so try {{ latest_release }}."),
        ("ASK Is it in the latest release (3.N.1)?", "ASK Is it in the latest release?"),
        ("ASK Python 2.N.0 is old.", "ASK"),
        ("@lead please look. ASK", "ASK"),
        ("ASK\n```\n> widgets --log\n```",) * 2,
        ("ASK It broke in 1.N.7.", "ASK"),
        ("ASK It needs 1.4.7. See #12.", "ASK It needs 1.4.7. See #12."),
        ("ASK Use password=hunter22 there.", "ASK"),
        ("ASK Run:\n```\nwidgets --user NAME\n```", "ASK"),
        ("ASK Run:\n```\n  a: ${{ b }} # {{ c }}\n```\n\n1. Then wait.",) * 2,
        ("@NAME ASK Set {{ c }}.", "{{ reporter }} ASK Set \\{{ c }}."),
    ],
)
def test_an_offer_holds_nothing_of_one_reporters_and_its_config_parses(typed, general):
    replies = [typed.replace("NAME", name).replace(".N.", f".{place}.") for place, name in enumerate(PEOPLE)]
    assert offered(*(each.replace("ASK", ASK) for each in replies)) == [general.replace("ASK", ASK)]


def test_nor_what_two_reporters_happen_to_share():
    assert offered(*(f"Hi {name}, {ASK}" for name in ("Kim", "Kim", "Lee"))) == [f"Hi {{{{ reporter }}}}, {ASK}"]


def test_what_is_not_offered():
    assert offered(*[ASK] * 3, authors=["ada", "ada", "bram"]) == []
    assert offered(*[ASK] * 3, by="passer-by") == []
    assert offered(*[ASK] * 3, authors=["ada", "bram", "maintainer"]) == []
    assert offered(*["Thanks a lot for the clear report. I will look into the crash and get back to you."] * 3) == []
    assert offered(*[f"{ASK} It may be a duplicate of #7."] * 3) == []
    assert offered(*["Thanks, closing this now."] * 3) == []
    assert offered(*(f"{ASK} See #{number}." for number in (7, 8, 9))) == []


def test_the_backtest_offers_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Staff repeat 2 replies" in backtest(saved(tmp_path, repeating_history())).stdout
    section = (tmp_path / "backtest.html").read_text("utf-8").partition('id="replies"')[2].partition("</section>")[0]
    assert "Hi {{ reporter }}, version {{ version }} has an old" in section and "to {{ latest_release }} and" in section
    assert "PDF export" in section and "fixed by" not in section


def test_a_reply_that_was_given_by_its_command_teaches_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = repeating_history()
    for reply in (line["comments"][0] for line in lines if EXPORTS in line["comments"][0]["body"]):
        reply["body"] = "/triage reply Elsewhere"
    (tmp_path / "c.yml").write_text("replies: {elsewhere: Not ours., other: Nor this.}")
    (tmp_path / "r.md").write_text("# PDF export drops a page\nIt does.")
    arguments = ["analyze", "r.md", "--json", "--config", "c.yml", "--history", str(saved(tmp_path, lines))]
    found = json.loads(CliRunner().invoke(main, arguments).stdout)
    assert ([each["name"] for each in found["saved_replies"]], found["replies"]) == (["elsewhere"], [])
    replayed = CliRunner().invoke(main, ["replay", "history.jsonl", "--config", "c.yml"]).stdout.splitlines()
    suggested = [json.loads(each).get("saved_replies") == ["elsewhere"] for each in replayed]
    assert suggested[-15:] == [line["labels"][0] == "area: export" for line in lines[-15:]]
