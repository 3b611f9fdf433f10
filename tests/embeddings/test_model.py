import json
import shutil

import pytest
from click.testing import CliRunner

from tests.needs import sentence_model
from tracetriage.cli import main
from tracetriage.domain.issue import Issue
from tracetriage.embeddings.encoder import NETWORK, CachedEncoder, Encoder
from tracetriage.embeddings.model import NoModel, model_folder
from tracetriage.search.vectors import passages
from tracetriage.settings import Settings

# The two share no word.
FIRST = {"number": 1, "title": "Application crashes at startup", "body": "It dies as soon as I open it."}
AGAIN = {"number": 2, "title": "Program aborts on launch"}


def run(tmp_path, *arguments, model=None):
    history = tmp_path / "history.jsonl"
    history.write_text("\n".join(map(json.dumps, [FIRST, AGAIN])))
    environment = {"SENTENCE_MODEL": model and str(model), "DATA_DIR": str(tmp_path / "data")}
    return CliRunner().invoke(main, [*arguments, str(history)], env=environment, catch_exceptions=False)


def test_the_opening_has_the_reporters_sentences_and_errors_before_code_and_none_of_the_form():
    body = "<!-- Fill this in -->\n### Steps\n- [x] I searched\n```\nmake all\nerror: no rule\n```\nIt broke after the update.\n-----"
    assert passages(Issue(" Build  fails", body)) == (
        "Build fails",
        "Build fails. error: no rule It broke after the update. make all",
    )


def test_replay_finds_by_meaning_what_shares_no_word_and_repeats_itself(tmp_path):
    first, again = (run(tmp_path, "replay", model=sentence_model()).stdout for _ in range(2))
    assert json.loads(first.splitlines()[1])["ranked"] == [1]
    assert first == again
    assert json.loads(run(tmp_path, "replay", model="OFF").stdout.splitlines()[1])["ranked"] == []


def test_analyze_never_fetches_the_model_and_says_that_it_lacks_it(tmp_path, caplog):
    (tmp_path / "report.md").write_text("Program aborts on launch")
    assert run(tmp_path, "analyze", str(tmp_path / "report.md"), "--history").exit_code == 0
    assert "by words alone" in caplog.text
    assert not (tmp_path / "data").exists()


def test_a_named_folder_must_hold_the_pinned_files_and_is_left_alone(tmp_path):
    folder = shutil.copytree(sentence_model(), tmp_path / "copy")
    assert model_folder(Settings(sentence_model=folder), fetch=True) == folder
    (folder / NETWORK).write_bytes(b"cut short")
    with pytest.raises(NoModel, match=r"model_quantized\.onnx is missing, or is not the file"):
        model_folder(Settings(sentence_model=folder), fetch=True)
    assert (folder / NETWORK).read_bytes() == b"cut short"


def test_the_cache_goes_by_the_text_and_works_where_it_cannot_be_kept(tmp_path):
    encoder, issue = Encoder(sentence_model()), Issue("Crash \ud800", "")
    assert CachedEncoder(encoder, tmp_path / "cache")(issue) == encoder(issue)
    assert CachedEncoder(None, tmp_path / "cache")(Issue("Crash \ud800", number=9)) == encoder(issue)
    assert CachedEncoder(encoder, tmp_path / "cache" / "under a file")(issue) == encoder(issue)
