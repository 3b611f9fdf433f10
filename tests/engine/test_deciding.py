import pytest

from tests.engine.scene import CRASH, KNOWN, problems, project, thread, triaged
from tests.fake_github.markdown import mentions
from tracetriage.domain.effect import Done
from tracetriage.domain.errors import UserError
from tracetriage.domain.verdict import Ruling
from tracetriage.domain.wait import Ask, without_snapshot
from tracetriage.engine.comment import render_reply
from tracetriage.engine.marker import read_marker, write_marker
from tracetriage.text.commands import parse_commands

PINGS = "ping: {default: [first, second, acme/third, fourth]}"
LABELS = "labels: {problems: {stale-cache: [Cache, missing]}, question: needs-info, duplicate: maybe-duplicate}"


@pytest.mark.parametrize(
    ("body", "config", "speaks"),
    [
        (KNOWN, "", True),
        ("The README says 'recieve'.", PINGS, False),
        ("", PINGS, False),
        (CRASH, "", False),
        (CRASH, PINGS, True),
        (CRASH.replace("widgets/", "other/"), PINGS, False),
        (CRASH, "speak_for: trace", True),
        ("The icon is blurry on Ubuntu 24.04.", "", False),
        ("The icon is blurry on Ubuntu 24.04.", "speak_for: environment", True),
    ],
)
def test_when_it_speaks(body, config, speaks):
    plan = triaged(thread(body), project(config))
    assert (plan.comment is not None) is speaks
    assert plan.why


@pytest.mark.parametrize(
    ("fields", "config"),
    [
        ({"author": "scanner[bot]", "author_is_bot": True}, ""),
        ({"author": "scanner[bot]", "author_is_bot": True}, "ignore: {bots: false, authors: Scanner}"),
        ({}, "ignore: {authors: '@Reporter'}"),
        ({"labels": ("WontFix",)}, "ignore: {labels: wontfix}"),
        ({"title": "[Meta] Cache"}, "ignore: {titles: '[meta]'}"),
    ],
)
def test_an_ignored_issue_gets_a_comment_only_when_asked(fields, config):
    ignored, where = thread(KNOWN, **fields), project(f"{config}\n{PINGS}\n{LABELS}")
    for done in (Done(), Done(commented=True)):
        plan = triaged(ignored, where, done)
        assert (plan.comment, plan.labels, plan.mentions) == (None, (), ())
    assert "Stale widget cache" in triaged(ignored, where, asked=True).comment


def test_staff_get_duplicates_only():
    own = thread(KNOWN, author="Maintainer")
    assert triaged(own, project(PINGS)).comment is None
    plan = triaged(own, project(PINGS, problem_files=problems("issue: 12")))
    assert "#12" in plan.comment
    assert "cache" not in plan.comment
    assert plan.mentions == ()


def test_asking_always_gets_an_answer_which_pings_nobody_and_stays():
    asking = thread("Dark mode, please.", ("reporter", "/triage"))
    answer = triaged(asking, project(PINGS), asked=True)
    assert "Nothing found" in answer.comment
    assert answer.mentions == ()
    assert triaged(asking, project(PINGS), read_marker(answer.comment)).comment == answer.comment


def test_a_second_run_changes_nothing():
    where = project(f"{PINGS}\n{LABELS}")
    first = triaged(thread(KNOWN), where)
    again = triaged(
        thread(KNOWN, ("tracetriage[bot]", first.comment), ("first", "Looking.")), where, read_marker(first.comment)
    )
    assert first.mentions == ("first", "second", "acme/third")
    assert (again.comment, again.mentions, again.labels) == (first.comment, (), ())


def test_nobody_who_is_already_involved_is_pinged():
    everyone = project("ping: {default: [Reporter, commenter, named, assignee, in-code]}")
    conversation = thread(KNOWN + "\ncc @Named `@in-code`", ("commenter", "Hm."), assignees=("assignee",))
    plan = triaged(conversation, everyone)
    assert list(plan.mentions) == mentions(plan.comment) == ["in-code"]


def test_three_pings_in_an_issues_life():
    plan = triaged(thread(KNOWN), project(PINGS), Done(True, ("earlier", "First")))
    assert plan.mentions == ("second",)
    assert read_marker(plan.comment).pinged == ("earlier", "First", "second")


def test_a_withdrawal_keeps_its_mentions_so_that_a_return_pings_nobody():
    where = project(PINGS)
    first = triaged(thread(KNOWN), where)
    withdrawn = triaged(thread("Never mind."), where, read_marker(first.comment))
    assert "Withdrawn" in withdrawn.comment
    assert "cache" not in withdrawn.comment
    assert mentions(withdrawn.comment) == mentions(first.comment)
    again = triaged(thread(KNOWN), where, read_marker(withdrawn.comment))
    assert without_snapshot(again.comment) == without_snapshot(first.comment)


def test_a_comment_in_place_of_a_deleted_one_never_repeats_its_pings():
    where = project("ping: {default: first}")
    new = triaged(thread(KNOWN), where, Done(pinged=("first",)), asked=True)
    edited = triaged(thread(KNOWN, ("tracetriage[bot]", new.comment)), where, read_marker(new.comment))
    assert mentions(new.comment) == mentions(edited.comment) == []


def test_only_existing_labels_are_added_in_their_own_spelling():
    where = project(LABELS, labels=frozenset({"cache", "Needs-Info", "maybe-duplicate"}))
    assert triaged(thread(KNOWN), where).labels == ("cache", "Needs-Info")


def test_a_label_that_a_person_removed_stays_off_whoever_had_added_it():
    where = project(LABELS, labels=frozenset({"cache"}))
    first = triaged(thread(KNOWN, labels=("cache",)), where)
    assert first.labels == ()
    assert triaged(thread(KNOWN), where, read_marker(first.comment)).labels == ()


def test_a_confirmed_duplicate_asks_and_pings_no_more():
    plan = triaged(thread(KNOWN), project(PINGS), Done(True), Ruling(duplicate_of=3))
    assert "#3" in plan.comment
    assert "Please add" not in plan.comment
    assert plan.mentions == ()


def test_the_repositorys_own_words_are_markdown_and_never_a_template():
    config = "greeting: 'Hi {{ 7 * 7 }}'\nfooter: '**Chat** with us'\nadvice: {stale-cache: '{% raw %} Run `reset`.'}"
    comment = triaged(thread(KNOWN), project(config)).comment
    assert comment.startswith("Hi {{ 7 * 7 }}\n")
    assert "**Chat** with us" in comment
    assert "{% raw %} Run `reset`." in comment
    assert "Delete" not in comment


def test_the_operator_replaces_any_template_but_not_the_marker(tmp_path):
    (tmp_path / "comment").mkdir()
    (tmp_path / "comment/signature.md.j2").write_text("Posted by the build team.")
    (tmp_path / "replies").mkdir()
    (tmp_path / "replies/help.md.j2").write_text("Try {{ word }}.")
    where = project(templates=tmp_path)
    comment = triaged(thread(KNOWN), where).comment
    assert "Stale widget cache" in comment
    assert "Posted by the build team." in comment
    assert read_marker(without_snapshot(comment)) == Done(commented=True, ask=Ask())
    assert render_reply("help", where) == "Try /triage."


@pytest.mark.parametrize(("template", "cause"), [("\n{% if %}", "line 2"), ("{{ problemz }}", "problemz")])
def test_a_broken_template_is_named(tmp_path, template, cause):
    (tmp_path / "comment.md.j2").write_text(template)
    with pytest.raises(UserError, match=f"comment.md.j2.*{cause}"):
        triaged(thread(KNOWN), project(templates=tmp_path))


def test_the_marker_survives_a_persons_edit_and_any_label():
    done = Done(True, ("acme/team",), ('odd --> "label"',))
    assert read_marker(f"Text\r\n\r\n{write_marker(done)}\r\n\r\nA maintainer's note") == done
    assert write_marker(done).count("-->") == 1


@pytest.mark.parametrize(
    "body", ["", "<!-- tracetriage {broken} -->", '<!-- tracetriage {"pinged":3} -->', "> " + write_marker(Done())]
)
def test_no_marker(body):
    assert read_marker(body) is None


@pytest.mark.parametrize(
    ("kind", "values", "says"),
    [
        ("help", {}, "`/bot not-duplicate [#N]`"),
        ("refused", {"command": "mute"}, "`mute` needs the triage role"),
        ("refused", {"command": "run"}, "author"),
        ("muted", {}, "`/bot unmute`"),
        ("unknown_command", {}, "`/bot help`"),
        ("unknown_problem", {"problem": "stale-cahce"}, "`stale-cache`"),
        ("bad_duplicate", {"number": 7}, "`#7`"),
        ("bad_duplicate", {"number": None}, "`/bot duplicate #123`"),
        ("config_error", {"error": UserError("line 2: unknown key ` @someone")}, "line 2: unknown key"),
    ],
)
def test_a_reply_says_what_to_do_and_is_no_command(kind, values, says):
    reply = render_reply(kind, project("command: /bot"), **values)
    assert says in reply
    assert mentions(reply) == []
    assert parse_commands(reply, "/bot") == []
