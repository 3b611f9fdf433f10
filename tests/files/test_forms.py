import csv
import io
import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from tests.cli.test_analyze import analyze, lines, saved
from tests.engine.scene import CRASH, KNOWN, history, thread, triaged
from tests.harness import sqlite_only
from tests.reports import CONFIG, DEVICE_ASSERT
from tracetriage.domain.errors import UserError
from tracetriage.domain.issue import Issue
from tracetriage.files.histories import read_history, read_reports
from tracetriage.files.opening import SAMPLED, opened
from tracetriage.text.decoding import decode

URL = "https://github.com/acme/widgets/issues"
OPENED, CLOSED = "2024-01-02T03:04:05Z", "2024-02-03T04:05:06Z"
REPLY = {"id": 77, "user": {"login": "ann"}, "author_association": "MEMBER", "body": "Fixed", "created_at": CLOSED}
REST = [
    {"number": 1, "title": "Café", "body": 'a, "b"\nc', "user": {"login": "bob"}, "created_at": OPENED}
    | {"state": "closed", "state_reason": "not_planned", "closed_at": CLOSED, "labels": [{"name": "bug"}]}
    | {"html_url": f"{URL}/1", "url": "https://api.github.com/repos/acme/widgets/issues/1", "comments": [REPLY]},
    {"number": 2, "title": "Bump", "user": {"login": "helper[bot]"}, "state": "open", "html_url": f"{URL}/2"},
]
GH_REPLY = {"id": "IC_a", "author": {"login": "ann"}, "authorAssociation": "MEMBER", "body": "Fixed"}
GH = [
    {"id": "I_a", "number": 1, "title": "Café", "body": 'a, "b"\nc', "author": {"login": "bob", "is_bot": False}}
    | {"state": "CLOSED", "stateReason": "NOT_PLANNED", "createdAt": OPENED, "closedAt": CLOSED, "url": f"{URL}/1"}
    | {"labels": [{"name": "bug"}], "comments": [GH_REPLY | {"createdAt": CLOSED, "url": f"{URL}/1#issuecomment-77"}]},
    {"number": 2, "title": "Bump", "author": {"login": "app/helper", "is_bot": True}, "state": "OPEN"}
    | {"stateReason": "", "closedAt": "0001-01-01T00:00:00Z", "comments": [], "url": f"{URL}/2"},
]
NODES = [GH[0] | {key: {"nodes": GH[0][key]} for key in ("labels", "comments")}, GH[1]]
ENCODINGS = ["utf-8-sig", "utf-16", "cp1252"]


def both_ways(path):
    threads = read_history(path).threads
    assert [filed.thread for filed in read_reports(str(path))] == threads
    return threads


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(GH),
        json.dumps(GH, indent=2),
        "\n".join(json.dumps(each, indent=2) for each in GH),
        json.dumps(REST[:1]) + json.dumps(REST[1:]),
        json.dumps([REST[:1], REST[1:], []]),
        json.dumps({"total_count": 2, "items": REST}),
        json.dumps({"data": {"repository": {"issues": {"nodes": NODES}}}}),
    ],
    ids=["list", "list on a terminal", "view", "paginate", "slurp", "search", "graphql"],
)
@pytest.mark.parametrize("name", ["issues.json", "issues"])
def test_what_gh_writes_is_a_history_and_reports(tmp_path, text, name):
    plain = both_ways(saved(tmp_path, "plain.jsonl", "\n".join(map(json.dumps, REST))))
    assert (plain[0].issue.state_reason, plain[0].comments[0].id, plain[0].staff) == ("not_planned", 77, {"ann"})
    path = saved(tmp_path, name, text.encode("utf-16"))  # as PowerShell redirects it
    assert both_ways(path) == plain
    assert read_history(path).address == ("https://github.com", "acme/widgets")


@pytest.mark.parametrize(("name", "delimiter", "above"), [("a.csv", ";", "Issues\r\n\r\n"), ("a", "\t", "")])
def test_a_table_is_read_as_issues(tmp_path, name, delimiter, above):
    rows = [
        ["Number", "Title", "Body", "Author", "Created At", "State", "stateReason", "closed_at", "Labels", "Votes"],
        ["#1", "Café", 'a, "b"\nc', "bob", "2024-01-02 03:04:05 UTC", "Closed", "NOT_PLANNED", CLOSED, "bug", "3"],
        [""] * 10,
    ]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    (found,) = both_ways(saved(tmp_path, name, (above + text.getvalue()).encode("cp1252")))
    assert found.issue == replace(read_history(saved(tmp_path, "a.json", json.dumps(REST))).issues[0], comment_count=0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,size\na,1", 'needs a header with "title"'),
        ("number,title,created\n1,a,01/02/2024", "line 2: created_at: write the date '01/02/2024' year first"),
        ("number,title\n1,a\n2,b, c", "line 3: more cells"),
        ('number,title\n1,"a\n2,b', "line 2: not valid CSV"),
    ],
)
def test_a_table_that_is_unclear_is_refused(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        read_history(saved(tmp_path, "a.csv", text))


@pytest.mark.parametrize("encoding", ["utf-8", *ENCODINGS])
def test_short_and_messy_texts_are_decoded(encoding):
    for text in [
        "é",
        "d’avoir",
        "Größe: 5 €",
        "plain",
        "\x1b[31m\0\0ÉCHEC\x1b[0m ±±± §§ ~~~^^^",
        "# coding: latin-1\nñ",
        "",
    ]:
        assert decode(text.encode(encoding)) == text


def test_utf_8_is_never_taken_for_another_encoding():
    text = "  × No solution found:\n  ╰─▶ Because a is missing\n⠦ Resolving…\n" + "━" * 40
    assert decode(text.encode()) == text


def test_a_long_file_may_have_any_character_where_its_encoding_is_judged(tmp_path):
    text = "a" * (SAMPLED - 1) + "é→"
    with opened(str(saved(tmp_path, "long.log", text))) as stream:
        assert stream.read()[-3:] == "aé→"


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_log_and_a_config_read_the_same_in_any_encoding(tmp_path, encoding):
    def result(encoding):
        log = saved(tmp_path, "a.log", CRASH.replace("'rowid'", "refusé d’avoir").encode(encoding))
        config = saved(tmp_path, "a.yml", "footer: Merci d’avoir écrit".encode(encoding))
        return lines(analyze(log, "--json", "--ask", "--config", config))

    assert result(encoding) == result("utf-8")
    assert "Merci d’avoir écrit" in result(encoding)[0]["comment"]


@sqlite_only
async def test_the_service_decodes_configs_and_attachments(bot, github):
    repo = await bot.install(files={CONFIG: "footer: Merci d’avoir écrit".encode("cp1252")})
    link = github.attach("crash.log", DEVICE_ASSERT[1].encode("utf-16"))
    comment = (await bot.open_issue(repo, "It stops", f"[log]({link})")).bot_comments[0].body
    assert "device-side assert" in comment and "Merci d’avoir écrit" in comment


@pytest.mark.parametrize("escape", ["\x1b", "\ufffd", ""])
def test_colour_codes_in_a_title_stay_out_of_the_comment(escape):
    title = f"{escape}[1;31mKeyError{escape}[0m rowid when saving"
    earlier = history(Issue(title, CRASH, 7, created_at=datetime(2026, 5, 1, tzinfo=UTC)))
    comment = triaged(thread(CRASH, title=f"{title} again"), history=earlier).comment
    assert "#7 KeyError rowid when saving" in comment
    assert "31m" not in comment + triaged(thread(KNOWN, title=title)).comment
