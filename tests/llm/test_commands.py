"""The language model in `analyze`, `replay`, `backtest` and `doctor`."""

import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from tests.fake_model import KEY, agrees_with_everything, knows_the_exam, says
from tests.harness import sqlite_only
from tests.program import isolate, run
from tests.reports import LOST_EVENTS, LOST_EVENTS_ANSWER, LOST_EVENTS_REWORDED, PING_ON_CALL, TYPO
from tests.reviewing import history
from tracetriage.cli import main
from tracetriage.llm.exam import questions

EARLIER = LOST_EVENTS[0]
REPORT = {"title": LOST_EVENTS_REWORDED[0], "body": LOST_EVENTS_REWORDED[1]}
PUBLIC = {"private": False}


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path, model):
    isolate(monkeypatch, tmp_path)
    model.answer = says({EARLIER: "same"}, answer="Turn on `pin_timezone`")
    return tmp_path


@pytest.fixture
def command(model):
    def invoke(*arguments, **settings):
        return CliRunner().invoke(main, arguments, env=model.environment(**settings), catch_exceptions=False)

    return invoke


def save(folder, name, lines, **fields):
    (folder / name).write_text("".join(json.dumps(line | fields) + "\n" for line in lines))
    return name


def tracker(folder, *later, **fields):
    """#2 has staff's answer, and a later reply that no replay may see."""
    lines = [line | {"number": number} for number, line in enumerate(history(TYPO, LOST_EVENTS, *later), 1)]
    staff = {"user": {"login": "maintainer"}, "author_association": "MEMBER"}
    lines[1]["comments"] = [
        staff | {"body": LOST_EVENTS_ANSWER, "created_at": "2024-01-02T13:00:00Z"},
        staff | {"body": "Somebody filed this again in February.", "created_at": "2024-02-01T00:00:00Z"},
    ]
    for line in lines[2:3]:
        line |= {"duplicate_of": 2, "state": "closed", "closed_at": "2024-03-01T00:00:00Z"}
    return save(folder, "history.jsonl", lines, **fields)


def test_analyze_asks_once_and_keeps_no_text(command, model, folder):
    arguments = (
        "analyze",
        save(folder, "new.json", [REPORT], **PUBLIC),
        "--history",
        tracker(folder, **PUBLIC),
        "--json",
    )
    first, second = (json.loads(command(*arguments).stdout) for _ in range(2))
    assert first == second
    assert [(each["number"], each["tier"], each["basis"]) for each in first["duplicates"]] == [(2, "likely", "model")]
    assert {"kind": "issue", "number": 2, "verdict": "same", "confidence": 0.9} in first["language_model"]["verdicts"]
    assert "Turn on `pin_timezone` to keep them." in first["comment"]
    assert len(model.requests) == len(questions()) + 1
    stored = b"".join(path.read_bytes() for path in (folder / "data").iterdir())
    assert not any(word.encode() in stored for word in ("imezone", "alendar", KEY))

    command(*arguments, llm_model="reader-2")
    assert len(model.requests) == 2 * (len(questions()) + 1)


@pytest.mark.parametrize(
    ("report", "earlier"),
    [
        (REPORT, PUBLIC),
        (REPORT | PUBLIC, {}),
        (REPORT | PUBLIC, {"private": True}),
        ({"issue": REPORT, "repository": {"id": 7, "full_name": "acme/widgets"}}, PUBLIC),
        ({"issue": REPORT, "repository": {"id": 7, "full_name": "acme/widgets", "private": False}}, {}),
        (REPORT | {"html_url": "https://github.com/acme/widgets/issues/9"}, PUBLIC),
    ],
)
def test_a_file_that_does_not_say_counts_as_private(command, model, folder, report, earlier):
    arguments = "analyze", save(folder, "new.json", [report]), "--history", tracker(folder, **earlier)
    for more in ((), ("--json",), ("--repository", "acme/widgets")):
        assert "LLM_PRIVATE=true" in command(*arguments, *more).stderr
    assert model.requests == []
    assert "#2 " in command(*arguments, llm_private=True).stdout


def test_replay_shows_the_model_nothing_from_the_future(command, model, folder):
    result = command("replay", tracker(folder, LOST_EVENTS_REWORDED, **PUBLIC))
    assert [json.loads(line)["likely"] for line in result.stdout.splitlines()] == [[], [], [2]]
    assert "pin_timezone" in json.dumps(model.calls)
    assert "February" not in json.dumps(model.calls)


@pytest.mark.parametrize(
    ("answer", "cause"), [(401, "answered 401"), ("Hello!", "not in the form"), ([], "not about the candidates")]
)
def test_replay_gives_up_on_a_failing_server_and_predicts_as_without_it(command, model, folder, answer, cause):
    model.answer = lambda asked: answer
    file = tracker(folder, *[(f"{EARLIER} ({place})", LOST_EVENTS[1]) for place in "abcdef"], **PUBLIC)
    result = command("replay", file)
    assert result.stdout == command("replay", file, llm_url="", llm_model="").stdout
    assert len(model.calls) == 3
    assert result.stderr.count(cause) == 1
    assert "without the language model: 6." in result.stderr
    assert KEY not in result.output


def test_the_file_of_answers_can_be_deleted_after_a_failed_exam_or_damage(command, model, folder):
    file, kept = tracker(folder, LOST_EVENTS_REWORDED, **PUBLIC), folder / "data" / "language-model.sqlite"
    model.exam = agrees_with_everything
    assert "take the exam again, delete data/language-model.sqlite" in command("replay", file).stderr
    whole = kept.read_bytes()
    with closing(sqlite3.connect(kept)) as database:
        (page,) = database.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = 'sqlite_autoindex_opinions_1'"
        ).fetchone()
    for damaged in (b"no database" * 100, whole[: (page - 1) * 4096] + b"x" * 4096 + whole[page * 4096 :]):
        kept.write_bytes(damaged)
        result = command("replay", file)
        assert (result.exit_code, "is safe to delete" in result.stderr) == (1, True)
    kept.unlink()
    model.exam = knows_the_exam
    assert json.loads(command("replay", file).stdout.splitlines()[-1])["likely"] == [2]


def test_a_private_candidate_is_withheld_and_that_is_said(command, model, folder, caplog):
    pulls = [{"number": 9, "title": "Keep recurring calendar appointments in any timezone", "state": "open"}]
    report, files = save(folder, "new.json", [REPORT], **PUBLIC), ("--pulls", save(folder, "pulls.jsonl", pulls))
    command("analyze", report, "--history", tracker(folder, **PUBLIC), *files)
    assert {each["kind"] for each in model.calls[0]["candidates"]} == {"issue"}
    assert "Some candidates are not sent" in caplog.text


def test_backtest_says_what_it_will_cost_and_shows_both_columns(command, model, folder):
    file = tracker(folder, LOST_EVENTS_REWORDED, **PUBLIC)
    result = command("backtest", file)
    assert f"for a sample of 3 issues: 1, after up to {len(questions())} for its exam." in result.stderr
    assert "1 of 1 marked duplicates are told of the right issue, against 0 without it" in result.stdout
    page = (folder / "backtest.html").read_text()
    assert "<td>Told of an issue that people marked or cited</td><td>0</td><td>1</td>" in page
    assert "to keep them." in page

    again = command("backtest", file)
    assert "for a sample of 3 issues: 0." in again.stderr
    assert (again.stdout, len(model.calls)) == (result.stdout, 1)
    assert "language model" not in command("backtest", file, "--sample", "0").output


def test_backtest_keeps_to_its_sample_and_to_the_cap(command, model, folder):
    file = tracker(folder, *[(f"{EARLIER} ({place})", LOST_EVENTS[1]) for place in "abcdef"], **PUBLIC)
    result = command("backtest", file, llm_daily_calls=2)
    assert "for its exam. The sample would take 6." in result.stderr
    assert "did not read 4 of the sample" in result.stdout
    assert len(model.calls) == 2
    assert "for a sample of 2 issues" in command("backtest", file, "--sample", "2").stderr


def test_backtest_of_a_file_that_may_be_private_sends_nothing(command, model, folder):
    result = command("backtest", tracker(folder, LOST_EVENTS_REWORDED))
    assert "LLM_PRIVATE=true" in result.stderr
    assert "With the language model" not in result.stdout
    assert "LLM_PRIVATE=true" in (folder / "backtest.html").read_text()
    assert model.requests == []


@pytest.mark.parametrize("private", [False, True])
async def test_backtest_of_a_repository_and_of_its_saved_history_go_by_its_visibility(model, github, folder, private):
    repo = github.create_repository("acme/widgets", private=private)
    github.seed(repo, history(TYPO, LOST_EVENTS, LOST_EVENTS_REWORDED))
    environment = github.environment() | model.environment() | {"GITHUB_TOKEN": github.actions_token(repo)}
    for arguments in (["acme/widgets", "--save-history", "saved.jsonl"], ["saved.jsonl"]):
        code, output = await run(folder, environment, "backtest", *arguments)
        assert (code, "LLM_PRIVATE" in output, len(model.calls)) == (0, private, 0 if private else 1), output


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"llm_model": ""}, "set both LLM_URL and LLM_MODEL"),
        ({"llm_url": "localhost:11434"}, "LLM_URL: should be an address"),
        ({"llm_url": f"http://me:{KEY}@127.0.0.1/v1"}, "a key belongs in LLM_API_KEY"),
        ({"llm_api_key": f"{KEY}\nmore"}, "LLM_API_KEY: it holds a space"),
        ({"llm_url": "", "llm_model": ""}, "--sample is for a language model"),
    ],
)
def test_bad_settings(command, folder, settings, message):
    result = command("backtest", tracker(folder), "--sample", "5", **settings)
    assert (result.exit_code, message in result.stderr, KEY in result.output) == (1, True, False)


def test_settings_as_people_paste_them_and_no_key_but_its_own(command, model, folder):
    file, others = (
        tracker(folder, LOST_EVENTS_REWORDED, **PUBLIC),
        {"openai_api_key": "other", "openai_org_id": "other"},
    )
    pasted = {"llm_url": f" {model.url}/chat/completions/", "llm_limit_name": "max_completion_tokens"}
    command("replay", file, **others, **pasted, llm_api_key="")
    assert len(model.calls) == 1
    assert "other" not in json.dumps(model.headers)
    assert model.requests[0].keys() == {"model", "messages", "response_format", "max_completion_tokens"}


@sqlite_only
async def test_doctor_tells_of_the_exam_the_server_and_private_repositories(bot, model, github, folder, database):
    await bot.install(files=PING_ON_CALL, private=True)

    async def doctor(*flags):
        environment = github.environment() | model.environment(llm_daily_calls=0) | {"DATABASE_URL": database}
        code, output = await run(folder, environment, "doctor", *flags)
        assert KEY not in output
        return code, output

    model.exam = agrees_with_everything
    assert "FAIL  language model: The language model failed its exam: it chose a wrong issue" in (await doctor())[1]
    model.exam = knows_the_exam
    assert ((await doctor())[0], len(model.requests)) == (1, 1)
    code, output = await doctor("--retake-exam")
    assert (code, "reader-1 has passed its exam" in output) == (0, True)
    assert "acme/widgets: the language model is not used, as it is private" in output
    assert "today's calls are used up" in output
    model.exam = lambda asked: 429
    assert "FAIL  language model: The language model's server answered 429" in (await doctor())[1]
