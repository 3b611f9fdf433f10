import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tests.engine.scene import CRASH, KNOWN, history, problems, project, thread, triaged
from tracetriage.domain.issue import Issue
from tracetriage.domain.release import Change, Release, Statement, outlook_for
from tracetriage.domain.version import order
from tracetriage.engine import open_case
from tracetriage.engine.lookups import triage_offline
from tracetriage.features.duplicates.feature import EarlierIssues
from tracetriage.features.releases.fixes import closed_matches
from tracetriage.read.releases import fix_of, next_to_compare, product_releases, releases_containing
from tracetriage.read.replies import stated_fix, workaround_in

NAMES = {"widgets"}
START = datetime(2026, 1, 1, tzinfo=UTC)


def stated(*replies):
    found = stated_fix(thread("It fails", *replies, state="closed"), NAMES)
    return " ".join(found.versions) if found else None


def shipped(tags):
    """Published a day apart, in the order given."""
    return product_releases([Release(tag, START + timedelta(day)) for day, tag in enumerate(tags.split())], NAMES)


@pytest.mark.parametrize(
    ("reply", "versions"),
    [
        ("Fixed in 2.13.0", "2.13.0"),
        ("Thanks! This was resolved in the latest release (`v2.13.0`), please reopen if not.", "2.13.0"),
        ("Fixed by #14 in [Widgets 2.13](https://example.com/notes).", "2.13"),
        ("The fix is out in https://github.com/acme/widgets/releases/tag/v2.13.0-rc.1", "2.13.0-rc.1"),
        ("Fixed in 2.12.5 and 2.14.0.", "2.12.5 2.14.0"),
        ("2024.10.1 fixes this.", "2024.10.1"),
        ("Should be fixed in 2.13.0.", None),
        ("This is not fixed in 2.13.0.", None),
        ("It will be fixed in 2.13.0.", None),
        ("We _may_ have fixed this in 2.13.0.", None),
        ("Is it fixed in 2.13.0?", None),
        ("That was fixed in gridlib 4.2.", None),
        ("It is fixed in the 6.2 kernel.", None),
        ("This is a bug in macOS, fixed in 13.1.", None),
        ("This was released in 2.13.0.", "2.13.0"),
        ("A similar crash was fixed in 2.9.", None),
        ("> Fixed in 2.13.0\n\nWho says so?", None),
        ("```\nResolved in 0.52\nDone\n```", None),
    ],
)
def test_only_a_plain_statement_about_the_product_names_a_fix(reply, versions):
    assert stated(("maintainer", reply)) == versions


def test_a_statement_counts_from_staff_until_it_is_contradicted():
    said = ("maintainer", "Fixed in 2.13.0.")
    assert stated(("reporter", said[1])) is None
    assert stated(said, ("reporter", "It still crashes for me.")) is None
    assert stated(said, ("maintainer", "Tell us if it still crashes.")) == "2.13.0"
    assert stated(said, ("reporter", "Still broken."), ("maintainer", "Now fixed in 2.13.1.")) == "2.13.1"
    assert stated_fix(thread("It fails", said), NAMES) is None


def test_a_workaround_is_a_whole_sentence_from_staff():
    replies = [
        ("maintainer", "@reporter As a workaround, run:\n```\nwidgets --safe\n```\nSorry."),
        ("bob", "For now, use X."),
    ]
    assert workaround_in(thread("", *replies)).text == "As a workaround, run: `widgets --safe`"
    assert workaround_in(thread("", ("maintainer", "As a workaround, run:\n```\none\ntwo\n```"))) is None


@pytest.mark.parametrize(
    ("later", "stands"),
    [
        (("maintainer", "Ignore that, it was wrong and destroys data."), False),
        (("maintainer", "That flag corrupts the index on Windows."), False),
        (("reporter", "That did not help."), False),
        (("maintainer", "Fixed in 2.13.0. Thanks for the report!"), True),
    ],
)
def test_a_workaround_stands_until_it_is_taken_back(later, stands):
    assert bool(workaround_in(thread("", ("maintainer", "As a workaround, pass `--force`."), later))) == stands


def test_a_stated_fix_can_be_taken_back():
    assert stated(("maintainer", "Fixed in 2.13.0."), ("maintainer", "Sorry, wrong issue.")) is None


def test_pre_releases_come_before_their_release():
    versions = ["2.1.0-SNAPSHOT", "2.1.0-beta.2", "2.1.0rc1", "2.1.0+cu118", "2.1.1", "2.10", "2024.1"]
    assert sorted(versions[3:] + versions[2::-1], key=order) == versions


@pytest.mark.parametrize(
    ("tags", "prefix", "versions"),
    [
        ("v1.10 v1.2 1.3.0-rc.1 nightly v1.4-test", None, "1.2 1.3.0-rc.1 1.10"),
        ("cli-v1.2 cli-v1.3", None, "1.2 1.3"),
        ("cli-v1.2 sdk-v3.0", None, ""),
        ("cli-v1.2 sdk-v3.0 v9.0", "cli-v", "1.2"),
        ("cli-v1.2 v9.0", "v", "9.0"),
        ("widgets@1.2.0 @acme/icons@4.0.0 v1.1.0", None, "1.1.0 1.2.0"),
        ("release/2024-11-02 release/2024-02-15", None, "2024.02.15 2024.11.02"),
    ],
)
def test_the_products_releases_are_told_from_other_tags(tags, prefix, versions):
    found = product_releases(map(Release, tags.split()), NAMES, prefix)
    assert " ".join(each.version for each in found) == versions


def test_bisection_finds_the_first_release_however_wrong_the_dates_are():
    chance, releases = random.Random(1), shipped(" ".join(f"v1.{minor}" for minor in range(200)))
    for first in range(201):
        for merged, most in ((first, 2), (chance.randrange(200), 10)):
            change, holds = Change("abc", None, START + timedelta(merged)), {}
            while tag := next_to_compare(releases, change, holds):
                assert releases_containing(releases, holds) is None
                holds[tag] = int(tag[3:]) >= first
            assert releases_containing(releases, holds) == releases[first:]
            assert len(holds) <= most


@pytest.mark.parametrize(
    ("said", "runs", "kind", "fixed_in"),
    [
        ("2.12.5 2.14.0", "2.12.4", "upgrade", "2.12.5"),
        ("2.12.5 2.14.0", "2.12.5", "regression", "2.12.5"),
        ("2.12.5 2.14.0", "2.13.0", "upgrade", "2.14.0"),
        ("2.12.5 2.14.0", "2.15.0", "regression", "2.14.0"),
        ("2.12.5", "2.13.0", None, "2.12.5"),  # which came out first
        ("2.12.5", "2.12", None, "2.12.5"),
        ("2.14.0", "2.14", "regression", "2.14.0"),
        ("2.14.0", "2.14.0rc1", None, "2.14.0"),
    ],
)
def test_a_stated_fix_across_lines_of_releases(said, runs, kind, fixed_in):
    releases = shipped("v2.12.4 v2.13.0 v2.12.5 v2.14.0rc1 v2.14.0 v2.15.0")
    outlook = outlook_for(fix_of(Statement(tuple(said.split()), 1), None, None, releases), runs)
    assert (outlook.kind, outlook.fixed_in) == (kind, fixed_in)
    assert fix_of(Statement(("1.57.0",), 1), None, None, releases) is None


def test_a_known_problem_may_give_its_fix():
    where = replace(project("labels: {regression: regression}"), problem_files=problems("fixed_in: 2.10"))
    older, newer = (triaged(thread(f"widgets version: {each}\n\n{KNOWN}"), where) for each in ("2.9.3", "2.10.1"))
    assert "**Fixed in 2.10**; you run 2.9.3." in older.comment
    assert ("**Possible regression.**" in newer.comment, newer.labels, older.labels) == (True, ("regression",), ())


def test_an_unsupported_version_is_asked_to_try_the_newest():
    where = project("releases: {oldest_supported: 2.10}")
    comments = [triaged(thread(f"widgets version: {each}"), where).comment for each in ("2.9.3", "2.10.0", "main")]
    assert "You run 2.9.3, and versions before 2.10 are no longer supported" in comments[0]
    assert comments[1:] == [None, None]


@pytest.mark.parametrize(
    ("change", "asked"),
    [(("", ""), [7]), (("KeyError: 'rowid'", "KeyError: 'width'"), []), (("widgets/", "builder/"), [])],
    ids=["identical", "another name in the message", "in other people's code"],
)
def test_an_identical_crash_is_looked_up_whatever_the_model_makes_of_it(change, asked):
    crash = CRASH.replace(*change) if "/" in change[0] else CRASH
    earlier = history(Issue("Sheets break", crash, 7, state="closed", created_at=START))
    case = replace(open_case(thread(CRASH.replace(*change)), project()), history=earlier)
    assert [each.issue.number for each in closed_matches(case, EarlierIssues())] == asked


def test_a_repeated_request_is_no_regression():
    def comment(version):
        title, body = (
            "Add a dark theme for printed charts",
            f"Printed charts need a dark theme.\n\nwidgets version: {version}",
        )
        first = thread(body, ("maintainer", "Fixed in 2.13.0"), title=title, number=7, state="closed", created_at=START)
        again = thread(body, title=title, author="another")  # from the same person, it would look like a chore
        case = replace(open_case(again, project()), history=history(first.issue))
        return triage_offline(case, {7: first}).comment

    assert "**#7 was fixed in 2.13.0**" in comment("2.12.0")
    assert "regression" not in comment("2.15.0")
