import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from tracetriage.domain.errors import UserError
from tracetriage.domain.issue import Issue, Thread
from tracetriage.domain.pull import PullRequest
from tracetriage.domain.release import Release
from tracetriage.files.pulls import read_pulls, read_releases

OPENED, MERGED = "2024-03-01T00:00:00Z", "2024-03-02T00:00:00Z"
MARCH_1, MARCH_2 = datetime(2024, 3, 1, tzinfo=UTC), datetime(2024, 3, 2, tzinfo=UTC)
URL = "https://github.com/acme/sheets"
TEXT = {"number": 9, "title": "Keep empty rows", "body": "Fixes #3, but not #5. Closes other/tool#6"}
PULL = PullRequest(
    **TEXT, created_at=MARCH_1, closed_at=MARCH_2, merged_at=MARCH_2, state="closed", author="dev", closes=(3,)
)
REST = TEXT | {"user": {"login": "dev"}, "state": "closed", "created_at": OPENED, "closed_at": MERGED}
GH = TEXT | {"author": {"login": "dev"}, "state": "MERGED", "createdAt": OPENED, "closedAt": MERGED, "id": "PR_x"}
LINKS = [{"number": 4, "url": f"{URL}/issues/4"}, {"number": 7, "url": "https://github.com/other/tool/issues/7"}]
ISSUES = [Thread(Issue("Rows vanish", number=3))]


def saved(tmp_path, content, name="file.json"):
    (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return tmp_path / name


@pytest.mark.parametrize(
    ("content", "differences"),
    [
        (
            REST | {"pull_request": {"merged_at": MERGED}, "closes": [4], "files": ["a.py"], "release": "v2.0"},
            {"closes": (3, 4), "files": ("a.py",), "release": "v2.0"},
        ),
        (REST | {"merged_at": MERGED, "private": False}, {"private": False}),
        (
            [GH | {"url": f"{URL}/pull/9", "closingIssuesReferences": LINKS, "files": [{"path": "a.py"}]}],
            {"closes": (3, 4), "files": ("a.py",)},
        ),
        (
            {"data": {"repository": {"pullRequests": {"nodes": [GH | {"mergeCommit": {"oid": "abc"}}]}}}},
            {"merge_commit": "abc"},
        ),
        (
            [GH | {"state": "OPEN", "closedAt": None, "mergedAt": "0001-01-01T00:00:00Z", "isDraft": True}],
            {"state": "open", "closed_at": None, "merged_at": None, "is_draft": True},
        ),
        (
            [
                REST
                | {"merged_at": None, "merge_commit_sha": "trial", "base": {"ref": "2.x", "repo": {"private": False}}}
            ],
            {"merged_at": None, "base": "2.x", "private": False},
        ),
        (  # GitHub's list of issues, in pages that overlap
            [
                *[REST | {"html_url": f"{URL}/pull/9", "pull_request": {"merged_at": MERGED}}] * 2,
                {"number": 8, "title": "An issue", "html_url": f"{URL}/issues/8"},
            ],
            {},
        ),
    ],
)
def test_each_source_of_pull_requests(tmp_path, content, differences):
    assert read_pulls(saved(tmp_path, content), ISSUES) == [replace(PULL, **differences)]


def test_a_table_of_pull_requests(tmp_path):
    table = (
        'Number,Title,Author,Created,Merged at,Closes,Files\n9,Keep empty rows,dev,2024-03-01,2024-03-02,"#3, #4",a;b\n'
    )
    assert read_pulls(saved(tmp_path, table, "pulls.csv")) == [replace(PULL, body="", closes=(3, 4), files=("a", "b"))]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Some notes", "not pull requests"),
        ("", "empty"),
        ([{"title": "No number"}], 'item 1: a pull request needs a "title" and a "number"'),
        ([{"number": 3, "title": "Rows vanish"}], "holds issues, and no pull requests"),
        ([GH | {"number": 3}], "3 is also the number of an issue"),
        ([GH, GH | {"title": "Other"}], "item 2: pull request 9 is in the file twice"),
        ([TEXT | {"state": "MERGED"}], 'needs "merged_at" or "mergedAt"'),
        ([TEXT | {"mergedAt": "yesterday"}], "item 1: mergedAt: "),
    ],
)
def test_a_fault_in_pull_requests_is_named(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read_pulls(saved(tmp_path, content, "pulls"), ISSUES)


def test_releases_as_lines_or_from_gh(tmp_path):
    lines = f'{{"tag_name": "v1.0", "published_at": "{OPENED}"}}\n{{"tag_name": "v3", "draft": true, "body": ""}}\n'
    assert read_releases(saved(tmp_path, lines)) == (Release("v1.0", MARCH_1),)
    listed = [{"tagName": "v2.0rc1", "publishedAt": MERGED, "isPrerelease": True}]
    assert read_releases(saved(tmp_path, listed)) == (Release("v2.0rc1", MARCH_2, prerelease=True),)


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "empty"), ("v1.0 Latest", "line 1: not valid JSON"), (["v1.0"], 'item 1: a release needs a "tag_name"')],
)
def test_a_fault_in_releases_is_named(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read_releases(saved(tmp_path, content))
