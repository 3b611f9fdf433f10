import json
import os
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tests.needs import sentence_model
from tracetriage.cli import main
from tracetriage.domain.issue import Issue
from tracetriage.embeddings import NETWORK, CachedEncoder, Encoder, NoModel, encoded, model_folder
from tracetriage.search.vectors import is_readable, passages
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


def test_a_damaged_cache_costs_only_itself(tmp_path, caplog):
    encoder, issue, file = Encoder(sentence_model()), Issue("Export stops halfway"), tmp_path / "cache"
    first = CachedEncoder(encoder, file)
    first(issue)
    first._database.close()
    file.write_bytes(file.read_bytes()[:4096].ljust(file.stat().st_size, b"\0"))
    cached = CachedEncoder(encoder, file)
    assert [cached(issue), cached(issue)] == [encoder(issue)] * 2
    assert caplog.text.count("without the cache") == 1


@pytest.mark.parametrize(
    ("title", "body", "readable"),
    [
        ("บันทึกไฟล์ช้ามาก", "", False),
        ("导出很慢", "Traceback (most recent call last): and a great deal more in English", False),
        ("Windows 11 Electron 导出很慢", "", False),
        ("Export", "Экспорт таблицы занимает несколько минут.", False),
        ("تعذر حفظ الملف", "", False),
        ("저장이 느립니다", "", False),
        ("🔥🔥", "", False),
        ("Saving fails if the file is named 表格.txt", "", True),
        ("🐛 Café’s menu doesn’t open", "├─▶ no route ───────────────", True),
        ("", "Only a body.", True),
        ("404", "", True),
    ],
)
def test_the_model_reads_only_text_that_is_mostly_in_latin_letters(title, body, readable):
    assert is_readable(*passages(Issue(title, body))) == readable


def test_an_unreadable_text_gets_no_vectors_though_the_cache_has_some(tmp_path, monkeypatch):
    encoder, issue = Encoder(sentence_model()), Issue("导出很慢")
    cached = CachedEncoder(encoder, tmp_path / "cache")
    with monkeypatch.context() as patch:
        patch.setattr("tracetriage.embeddings.is_readable", lambda *texts: True)
        assert cached(issue)
    assert (encoder(issue), cached(issue)) == (None, None)


@pytest.mark.parametrize("fault", ["is missing", "does not start", "fails"])
def test_without_a_working_runtime_it_goes_on_by_words(tmp_path, monkeypatch, caplog, fault):
    def fail(*_, **__):
        raise RuntimeError("illegal instruction")

    model = sentence_model()
    Encoder(model)  # so that the runtime is loaded as the bot loads it
    if fault == "is missing":
        monkeypatch.setitem(sys.modules, "onnxruntime", None)
    else:
        monkeypatch.setattr(f"onnxruntime.InferenceSession.{'run' if fault == 'fails' else '__init__'}", fail)
    result = run(tmp_path, "replay", model=model)
    assert json.loads(result.stdout.splitlines()[1])["ranked"] == []
    assert caplog.text.count("by words alone") == 1


def test_telemetry_is_off_before_the_runtime_loads(tmp_path):
    (tmp_path / "onnxruntime.py").write_text("import os; print(os.environ['ORT_DISABLE_TELEMETRY']); raise SystemExit")
    code = "from tracetriage.embeddings import Encoder; Encoder(None)"
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True) == "1\n"


def test_vectors_made_ahead_come_in_the_order_of_their_documents(tmp_path, monkeypatch):
    monkeypatch.setattr("tracetriage.embeddings.BATCH", 3)
    encoder = Encoder(sentence_model())
    issues = [Issue(f"Export stops after {count} rows", "It hangs. " * count) for count in range(12, 0, -1)]
    issues.insert(4, Issue("导出很慢"))
    assert list(encoded(CachedEncoder(encoder, tmp_path / "cache"), issues)) == list(map(encoder, issues))
    assert list(encoded(None, issues[:2])) == [None, None]
