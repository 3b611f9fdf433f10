"""What each source would have added, in a backtest of files."""

import json
import re

import pytest

from tests.evaluate.backtest.past import EXPORT, EXPORT_AGAIN, backtest, line, saved
from tests.fixing import SNAPPING, SNAPPING_FIX

PUBLIC = {"private": False}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_pull_requests_and_siblings(tmp_path):
    sent = {"body": "See acme/engine#1.", "user": {"login": "maintainer"}, "created_at": "2024-01-09T00:00:00Z"}
    history = saved(tmp_path, [line(5, SNAPPING), line(6, EXPORT_AGAIN, comments=[sent])])
    merged = {"closes": [5], "merged_at": "2024-01-10T00:00:00Z"}
    (tmp_path / "pulls.json").write_text(json.dumps([line(4, SNAPPING_FIX, **merged)]))
    (tmp_path / "engine.json").write_text(json.dumps([line(1, EXPORT, **PUBLIC)]))
    flags = "--repository", "acme/widgets", "--pulls", "pulls.json", "--sibling", "acme/engine=engine.json"
    said = backtest(history, *flags).stdout
    assert "Pull requests would have added a guess to the inbox on 1 of the issues, and to the comment on 0." in said
    assert (
        "Sibling repositories would have added a guess to the inbox on 1 of the issues, and to the comment on 1."
        in said
    )
    section = re.search(r'id="sources".*?</section>', (tmp_path / "backtest.html").read_text(), re.DOTALL)[0]
    assert "/acme/widgets/pull/4" in section and "/acme/engine/issues/1" in section
    assert section.count('good">Borne out') == 2 and "Docs: there were none to search" in section


def test_a_damaged_file_of_discussions_is_named(tmp_path):
    (tmp_path / "history.discussions.jsonl").write_text('{"number": 3, "title": "How?"}\n')
    result = backtest(saved(tmp_path, [line(5, SNAPPING)]))
    assert result.exit_code and 'history.discussions.jsonl: a discussion needs an "answer"' in result.stderr


@pytest.mark.parametrize("private", [True, False])
def test_a_private_siblings_title_is_marked(tmp_path, private):
    (tmp_path / "engine.json").write_text(json.dumps([line(1, EXPORT, private=private)]))
    backtest(saved(tmp_path, [line(6, EXPORT_AGAIN)]), "--sibling", "acme/engine=engine.json")
    page = (tmp_path / "backtest.html").read_text("utf-8")
    assert "acme/engine#1" in page
    assert (">Private<" in page, "Quotes a private repository" in page) == (private, private)
