"""The open issues that may be fixed, in a backtest of files."""

import json

import pytest

from tests.evaluate.backtest.past import backtest, closed, line, saved
from tests.fixing import BACKLOG, ROUNDING, ROUNDING_FIX, SNAPPING_FIX, agrees_on

PUBLIC = {"private": False}


@pytest.fixture
def files(tmp_path, monkeypatch):
    """#1 and #2 were fixed in passing, #3 is named and still open, and #4 is named and closed."""
    monkeypatch.chdir(tmp_path)
    issues = [each | {"number": number} | PUBLIC for number, each in enumerate(BACKLOG, 1)]
    issues[3] |= closed(27, state_reason="completed")
    pulls = [
        line(25, SNAPPING_FIX, merged_at="2024-01-25T12:00:00Z", release="v1.1.0"),
        line(27, ("Tidy up", "Fixes #3. Fixes #4."), merged_at="2024-01-27T12:00:00Z"),
        line(29, ROUNDING_FIX, merged_at="2024-01-29T12:00:00Z"),
    ]
    (tmp_path / "pulls.json").write_text(json.dumps([each | PUBLIC for each in pulls]))
    (tmp_path / "releases.json").write_text('[{"tag_name": "v1.1.0", "published_at": "2024-01-28T00:00:00Z"}]')
    return (
        saved(tmp_path, issues),
        "--pulls",
        "pulls.json",
        "--releases",
        "releases.json",
        "--repository",
        "acme/widgets",
    )


def rows(folder):
    return (
        (folder / "backtest.html").read_text().partition('id="fixed"')[2].partition("</section>")[0].split("<li>")[1:]
    )


def test_it_lists_them_with_their_releases(files, tmp_path):
    assert "A merged pull request may have fixed 3 open issues." in backtest(*files).stdout
    assert "<b>3</b> open issues may be fixed already" in (tmp_path / "backtest.html").read_text()
    named, *guessed = rows(tmp_path)
    assert all(words in named for words in ("/issues/3", "/pull/27", "Names the issue", "Release unknown"))
    assert any("/pull/25" in row and "Released in 1.1.0" in row for row in guessed)
    assert any("/pull/29" in row and "Not released yet" in row for row in guessed)

    assert "may have fixed" not in backtest(files[0]).stdout
    assert "may be fixed" not in (tmp_path / "backtest.html").read_text()
    assert "would be overwritten" in backtest(*files, "--out", "pulls.json").output


@pytest.mark.parametrize(
    ("old", "new"), [('"completed"', "null"), ('"number": 3,', '"number": 3, "state_reason": "reopened",')]
)
def test_a_named_issue_is_left_out_if_it_may_have_been_reopened(files, old, new):
    files[0].write_text(files[0].read_text().replace(old, new))
    assert "may have fixed 2 open issues." in backtest(*files).stdout


def test_a_language_model_reads_the_listed_rows_at_the_announced_cost(files, tmp_path, model):
    model.answer = agrees_on(ROUNDING, ROUNDING_FIX)
    result = backtest(*files, **model.environment(data_dir=tmp_path / "data"))
    assert f"and 3 that may be fixed: {len(model.calls)}, after" in result.stderr
    assert "The language model agrees on 1." in result.stdout
    first, *others = rows(tmp_path)
    assert "/pull/29" in first and "Language model agrees" in first
    assert ["Language model disagrees" in row for row in others] == [True, True]
