"""What is sent to the model, and what is made of its answer."""

import json
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fake_model import finding
from tracetriage.domain.document import Document
from tracetriage.domain.issue import Issue
from tracetriage.domain.lookup import Compare, Compared
from tracetriage.llm.passages import keep, opinion_of
from tracetriage.llm.prompt import INSTRUCTIONS, count_tokens, parse_findings, question
from tracetriage.llm.reader import request_for
from tracetriage.llm.texts import Reply, Text, text_of

long_texts = st.text(min_size=1, max_size=12).map(lambda text: f"{text} " * 1500)


@given(long_texts, long_texts, st.sampled_from([1, 3, 5, 7]))
def test_no_text_makes_the_prompt_pass_3000_tokens(title, body, count):
    replies = tuple(Reply(id, (f"{id} {body}",)) for id in range(6))
    text = Text("issue 1", "issue", title, body, f"Error {title}", "closed 1000 days before the report", replies)
    asked = json.loads(question(text, [text] * count))
    texts = [value for part in (asked["report"], *asked["candidates"]) for value in part.values()]
    strings = [str(each) for value in texts for each in (value if isinstance(value, list) else [value])]
    frame = 3 * len(strings)  # a key and its punctuation
    assert count_tokens(INSTRUCTIONS) + sum(map(count_tokens, strings)) + frame < 3000
    assert len(asked["candidates"]) == count


def test_a_long_log_keeps_its_ends_and_its_error_and_leaves_room_for_the_words_after_it():
    log = [f"step {number} done" for number in range(3000)]
    log[1500] = "error: the cache is locked"
    body = "\n".join(["<!-- Describe it -->", "- [x] I searched", "```", *log, "```", "It began on Monday."])
    shown = json.loads(question(text_of(Issue("Build stops", body)), []))["report"]["text"]
    assert shown.startswith("step 0 done")
    assert "[…] error: the cache is locked […]" in shown
    assert shown.endswith("step 2999 done It began on Monday.")


def test_a_key_is_masked_before_the_log_around_it_is_cut():
    key = ["-----BEGIN RSA PRIVATE KEY-----", *["privatematerial"] * 20]
    body = "\n".join(["```", *["noise"] * 20, *key, "```"])
    assert "privatematerial" not in question(text_of(Issue("Login fails", body)), [])


@pytest.mark.parametrize(
    "line",
    [
        "**Password:** %s",
        "**API key**: %s",
        "`password`: `%s`",
        "machine example.com login me password %s",
        "<password>%s</password>",
        "| token | %s |",
        "The password is %s!",
    ],
)
def test_a_credential_is_masked_however_its_label_is_set(line):
    text = text_of(Issue("Login fails", line % "Zq71mvtr4Kd" + " The password authentication uses token UV_TOKEN_V2."))
    assert "Zq71" not in text.body
    assert "password authentication uses token UV_TOKEN_V2." in text.body


def judged(report, candidate, **said):
    asked = json.loads(question(report, [candidate]))
    completion = json.dumps({"candidates": [finding(asked, asked["candidates"][0], **said)]})
    return opinion_of(keep(parse_findings(completion), [candidate])[candidate.name], report, candidate)


def test_any_kind_of_document_can_be_compared():
    @dataclass(frozen=True, slots=True)
    class Guide(Document):
        kind = "guide"

    guide = Guide("Keeping backups", "Set `retention_days` to keep them longer.")
    request = request_for(Compare(Compared(Issue("My backups vanish")), (Compared(guide),), True), {})
    assert json.loads(question(request.report, request.candidates))["candidates"][0]["kind"] == "guide"
    opinion = judged(request.report, request.candidates[0], verdict="covers", candidate_passage="set retention_days")
    assert (opinion.relation, opinion.passages) == ("covers", ("My backups vanish", "Set `retention_days"))


@pytest.mark.parametrize(
    ("picked", "quoted"),
    [
        ("delete the lock file", "Do not delete the lock file."),
        ("lock file. Wait for", "Do not delete the lock file. Wait for the other process."),
        ("Wait for the other process.", "Wait for the other process."),
        ("Delete the whole folder", None),
    ],
)
def test_an_answer_is_quoted_in_whole_sentences(picked, quoted):
    reply = Reply(7, ("Hello there.", "@ann Do not delete the lock file.", "Wait for the other process.", "Good luck."))
    earlier = Text("issue 1", "issue", "The cache is locked", "", replies=(reply,))
    assert judged(Text("issue 2", "issue", "Locked out", ""), earlier, answer=picked).answer == (quoted and (7, quoted))


def test_a_passage_is_found_in_a_script_without_spaces():
    report, earlier = Text("issue 2", "issue", "导出很慢而且会卡住", ""), Text("issue 1", "issue", "大文件导出很慢", "")
    assert (
        judged(report, earlier, report_passage="导出很慢", candidate_passage="导出很慢").passages == ("导出很慢",) * 2
    )


@pytest.mark.parametrize("around", ["%s", "```json\n%s\n```", "<think>{hm}</think>Here you are: %s"])
def test_a_server_that_ignores_the_schema(around):
    said = '{"candidates": [{"id": "1", "verdict": "No", "confidence": 1, "answer": null}]}'
    assert [(each.id, each.verdict) for each in parse_findings(around % said).candidates] == [(1, "no")]
