"""What the comment claims of a match, and what follows from it, by the match's tier and basis."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from tests.engine.scene import CRASH, history, project, thread
from tracetriage.domain.issue import Issue, Repository
from tracetriage.domain.reason import Reason
from tracetriage.engine import open_case
from tracetriage.engine.lookups import triage_offline
from tracetriage.engine.marker import read_marker
from tracetriage.features.duplicates.feature import DUPLICATES, EarlierIssues, worth_showing
from tracetriage.search.issues.matching import Duplicate

OPEN = Issue("Ruler drifts", number=41, assignees=("helper",))
CLOSED = replace(OPEN, state="closed", closed_at=datetime(2026, 3, 4, tzinfo=UTC))
FIXED = {41: thread("It drifts.", ("maintainer", "Fixed in 2.13.0"), number=41, state="closed")}
REPORT = "After a zoom the ruler is two pixels off, which is wrong. To see it, open a sheet and zoom in twice."
CONFIG = """
labels: {duplicate: dup, regression: regression, question: waiting}
ping: {default: on-call, regression: releaser}
wait_days: 7
rules: [{when: {regression: true}, labels: urgent}]
"""
INVITATION = "Please reply to say that it is the same, or what differs."


def match(tier="likely", issue=OPEN, **fields):
    return Duplicate(issue, 0.9, tier, (Reason("both mention", ("ruler",)),), **fields)


@pytest.fixture
def told(monkeypatch):
    """The triage of a report that has these matches."""

    def run(*matches, version=None, where=None, body=REPORT, **known):
        monkeypatch.setattr(DUPLICATES, "find", lambda case, found: EarlierIssues(matches))
        text = f"widgets version: {version}\n\n{body}" if version else body
        report = thread(text, title="The ruler is off after a zoom", labels=("bug",))
        return triage_offline(replace(open_case(report, where or project(CONFIG)), **known), FIXED)

    return run


@pytest.mark.parametrize(
    ("found", "heading", "invites", "acts"),
    [
        (match(), "**This may be the same as an earlier issue**", True, True),
        (match(same_crash=True), "**Likely duplicate**", False, True),
        (match(basis="both"), "**Likely duplicate**", False, True),
        (match(basis="model"), "**Likely duplicate**", False, False),
        (match("covered_by"), "**This may be covered by #41** Ruler drifts (open): both mention", False, False),
        (match("covered_by", basis="both", same_crash=True), "**This may be covered by #41**", False, False),
    ],
)
def test_what_a_match_claims_and_sets_off(told, found, heading, invites, acts):
    result = told(found)
    assert result.comment.startswith(heading)
    assert (INVITATION in result.comment) == invites
    assert (result.labels, result.mentions) == ((("dup",), ("on-call",)) if acts else ((), ()))
    assert result.analysis["duplicates"][0].items() >= {"tier": found.tier, "basis": found.basis}.items()


@pytest.mark.parametrize("found", [match(basis="model"), match("covered_by")])
def test_only_other_findings_ping_and_never_the_assignees_of_a_match_that_is_only_named(told, found):
    personal = project(repository=Repository(1, "solo/widgets", owner_is_person=True))
    assert told(found, where=personal).mentions == ()
    assert told(found, body=CRASH, where=personal).mentions == ("solo",)
    assert told(match(), body=CRASH, where=personal).mentions == ("helper",)


@pytest.mark.parametrize(
    ("version", "sure", "unsure"),
    [
        ("2.12.0", "Please upgrade", "**#41 was fixed in 2.13.0**"),
        ("2.15.0", "This was fixed in 2.13.0", "This may be the same as an issue that was fixed in 2.13.0"),
        (None, "the fault may have come back", "If it is older, upgrading may help."),
    ],
)
def test_news_of_a_fix_is_no_surer_than_the_match(told, version, sure, unsure):
    agreed, alone = (told(match(issue=CLOSED, basis=basis), version=version).comment for basis in ("both", "local"))
    assert (sure in agreed, unsure in agreed, agreed.count(INVITATION)) == (True, False, 0)
    assert (sure in alone, unsure in alone, alone.count(INVITATION)) == (False, True, 1)


@pytest.mark.parametrize(
    ("version", "labels", "mentions", "waits"),
    [
        ("2.12.0", {"dup"}, {"on-call"}, False),
        ("2.15.0", {"regression", "urgent"}, {"on-call", "releaser"}, False),
        (None, {"waiting"}, {"on-call"}, True),
    ],
)
def test_the_fix_of_a_models_match_is_named_and_nothing_follows(told, version, labels, mentions, waits):
    def effects(basis):
        result = told(match(issue=CLOSED, basis=basis), version=version)
        assert "2.13.0" in result.comment
        return set(result.labels), set(result.mentions), bool(read_marker(result.comment).ask), "run?" in result.comment

    assert effects("both") == (labels, mentions, waits, waits)
    assert effects("model") == (set(), set(), False, False)


def test_a_models_match_does_not_hide_an_identical_crash(told):
    earlier = history(replace(CLOSED, body=CRASH))
    result = told(match(issue=CLOSED, basis="model"), version="2.15.0", body=CRASH, history=earlier)
    assert "regression" in result.labels


def test_the_fix_of_a_covering_issue_is_not_this_reports(told):
    result = told(match("covered_by", CLOSED, basis="model"), version="2.15.0")
    assert result.comment.startswith("**This may be covered by #41** Ruler drifts (closed on 2026-03-04)")
    assert "2.13.0" not in result.comment


@pytest.mark.parametrize(
    ("posted", "now"),
    [
        (match(), match(basis="both")),
        (match(issue=CLOSED), match(issue=CLOSED, basis="both")),
        (match(issue=CLOSED, basis="both"), match(issue=CLOSED, basis="both")),
        (match("covered_by"), match(basis="model")),
        (match("covered_by", CLOSED), match(issue=CLOSED, basis="model")),
        (match("related"), match("covered_by")),
    ],
)
def test_a_rewritten_comment_claims_what_it_did(told, posted, now):
    quiet = {"version": "2.12.0", "where": project("speak_for: related"), "may_ping": False}
    first = told(posted, **quiet)
    assert told(now, limited_to=first.record, **quiet).comment == first.comment


def test_an_operators_templates_that_know_no_such_tier_still_show_it(told, tmp_path):
    (tmp_path / "comment").mkdir()
    (tmp_path / "comment.md.j2").write_text("{{ sections | join('\n\n') }}")
    (tmp_path / "comment/duplicates.md.j2").write_text("{% for issue in likely %}See #{{ issue.number }}{% endfor %}")
    (tmp_path / "comment/verdict.md.j2").write_text("{{ 'Nothing found' if not (likely or reasons) }}")
    comment = told(match("covered_by"), where=project(templates=tmp_path), asked=True).comment
    assert comment.startswith("**This may be covered by #41**")


def test_a_covering_issue_is_shown_before_related_ones():
    found = [match(tier) for tier in ("related", "related", "covered_by", "likely")]
    assert [each.tier for each in worth_showing(found)] == ["likely", "covered_by", "related"]
