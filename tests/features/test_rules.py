import json

import pytest
from click.testing import CliRunner

from tests.engine.scene import CRASH, KNOWN, project, thread, triaged
from tests.evaluate.backtest.past import LINES, backtest, saved
from tracetriage.cli import main
from tracetriage.config import parse_config
from tracetriage.domain.errors import UserError
from tracetriage.domain.verdict import Ruling

FORM = "### Sub-system\r\n\r\nGUI\r\n\r\n### Also\r\n\r\n- [ ] Wallet\r\n- [x] Network\r\n<!-- or the miner -->"


@pytest.mark.parametrize(
    ("when", "fires", "passes"),
    [
        ("title: gui", thread("", title="The GUI hangs"), thread("The GUI hangs", title="A guide to it")),
        ("title: '/^\\[rfc/'", thread("", title="[RFC] Sheets"), thread("", title="Not an [RFC]")),
        ("text: [C++, 崩溃]", thread("程序崩溃了"), thread("It is in C.", ("reporter", "And C++."))),
        ("text: '1.19'", thread("It fails on 1.19.2."), thread("It fails on 0.1.19 and 1.190")),
        ("text: c", thread("用C编译"), thread("The C++ and C# builds fail")),
        ("text: [caf, сбой]", thread("Сбой при запуске"), thread("Le café, пересбой")),
        ("text: [wallet, miner]", thread("My wallet"), thread(FORM)),
        ("field: {Sub-system: gui, also: network}", thread(FORM), thread(FORM.replace("[x]", "[ ]"))),
        (
            "field: {install method: pip}",
            thread("- **Install method** (pip, conda): pip"),
            thread("Install method:\npi"),
        ),
        ("path: io/", thread(CRASH), thread(CRASH.replace("widgets/io", "tables/io"))),
        ("os: linux", thread("It fails on Ubuntu 24.04."), thread("It fails on Windows 11.")),
        ("os: Windows 11", thread("It fails on Windows 11."), thread("It fails on Windows 10.")),
        ("os: windows xp", thread("It fails on Windows XP SP3."), thread("It fails on Windows Vista.")),
        ("os: windows vista", thread("OS: Win Vista\nIt fails on Linux."), thread("It fails on Windows.")),
        ("os: windows xp", thread("Microsoft Windows [Version 5.1.2600]"), thread("It fails on Windows 7.")),
        ("os: linux", thread("OS: Manjaro"), thread("OS: FreeBSD 14")),
        ("kind: request", thread("", title="Add a dark theme"), thread("", title="Add a dark theme", type="Bug")),
        ("kind: question", thread(CRASH, labels=("bug", "question")), thread(CRASH, title="Why this error?")),
        ("regression: true", thread("It works with widgets 1.9.0, but fails with widgets 2.0.0."), thread(CRASH)),
        ("problem: stale-cache", thread(KNOWN), thread(CRASH)),
        ("label: GPU, os: macos", thread("On macOS 15", labels=("gpu",)), thread("On macOS 15")),
    ],
)
def test_a_condition(when, fires, passes):
    where = project(f"rules:\n- when: {{{when}}}\n  labels: hit")
    assert (triaged(fires, where).labels, triaged(passes, where).labels) == (("hit",), ())


def test_unless_holds_a_rule_back_only_where_all_of_it_holds():
    where = project(
        "rules: [{when: {text: slow}, unless: {os: [windows, macos], field: {Sub-system: gui}}, labels: a}]"
    )
    bodies = [f"It is slow on macOS 15.\n\n{FORM}", f"It is slow on Ubuntu 24.04.\n\n{FORM}", "It is slow on macOS 15."]
    assert [triaged(thread(body), where).labels for body in bodies] == [(), ("a",), ("a",)]


CLOSING = "require: version\nreplies: {no: We closed it.}\nrules: [{name: old, when: {text: XP}, reply: no, close: Not planned, labels: a}]\n"
ON_XP = f"On XP. {CRASH}"


def test_a_rule_closes_last_and_asks_for_nothing():
    result = triaged(thread(ON_XP, ("passer-by", "Me too")), project(CLOSING))
    assert [each.kind for each in result.effects] == ["label", "note", "rule close"]
    assert result.why == "A rule gives a saved reply. A rule closes it as not planned (old)."
    assert triaged(thread(ON_XP), project(CLOSING.replace("reply: no, ", ""))).comment is None


@pytest.mark.parametrize(
    ("conversation", "known", "why"),
    [
        (thread(ON_XP, ("maintainer", "I will look.")), {}, "staff have handled it"),
        (thread(ON_XP, assignees=("maintainer",)), {}, "staff have handled it"),
        (thread(ON_XP, milestone="3.0"), {}, "staff have handled it"),
        (thread(ON_XP), {"ruling": Ruling(never_duplicate=True)}, "staff have handled it"),
        (thread(ON_XP, author="maintainer"), {}, "staff opened it"),
        (thread(ON_XP, state_reason="reopened"), {}, "it has been closed before"),
        (thread(ON_XP, labels=("Keep-Open",)), {}, "it has a label in labels.keep_open"),
        (thread(ON_XP), {"is_new": False}, "it is no longer new"),
    ],
)
def test_an_issue_that_is_spared_keeps_the_label_and_is_not_told_that_it_is_closed(conversation, known, why):
    result = triaged(conversation, project(CLOSING), **known)
    assert (result.close, result.replies, result.labels) == (None, (), ("a",))
    assert result.analysis["rules"][0]["spared"] == why


def test_check_config_says_what_may_surprise(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = "replies: {hi: 'Hi {{ reporter }}', bye: {template: 'Bye {{ reporter }}'}}\nrules:\n"
    config += "- {when: {text: slow}, unless: {os: windows}, close: completed}\n"
    (tmp_path / "r.md").write_text("It is slow on Windows 11.")

    def checked(text, *options):
        (tmp_path / "c.yml").write_text(text)
        return CliRunner().invoke(main, ["check-config", "c.yml", *options]).output

    assert checked(config, "--try", "r.md").splitlines()[1:] == [
        "rule 1: when text: slow, unless os: windows, close as completed",
        "Note: The reply hi prints {{ reporter }} as it stands. To fill it in, use `template:`.",
        "Note: rule 1 closes issues with no word to the reporter. Give it a `reply` that says why.",
        "r.md: rule 1 did not fire: its `unless` holds, on os: windows",
    ]
    reviewed = checked(config.replace("windows", "linux") + "mode: review", "--try", "r.md")
    assert "rule 1 closes nothing under mode: review" in reviewed and "stays open, as the mode is review" in reviewed
    assert "rules.unless.problem.nope is no known problem" in checked(config.replace("os: windows", "problem: nope"))
    replies = json.loads(checked(config, "--json"))["replies"]
    assert replies == {"hi": "Hi {{ reporter }}", "bye": {"template": "Bye {{ reporter }}"}}


def test_a_rule_that_pings_replaces_the_fallback_and_an_ignored_issue_fires_none():
    where = project("rules: [{when: {path: io/}, ping: storage, labels: io}]\nping: {default: on-call}")
    assert triaged(thread(CRASH), where).mentions == ("storage",)
    assert triaged(thread(CRASH, author_is_bot=True), where).effects == []


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("rules:\n- when: {titel: x}\n  labels: a", "line 2: unknown key rules.when.titel; did you mean title?"),
        ("rules:\n- title: x\n  labels: a", "did you mean to indent it under when?"),
        ("rules:\n- when: {title: x}\n  label: a", "line 3: unknown key rules.label; did you mean labels?"),
        ("rules:\n- when:\n  labels: a", "line 2: rules should each have a condition"),
        ("rules:\n- when: {os: linux, field: {Part: }}\n  labels: a", "line 2: rules.when.field.part has no value"),
        ("rules:\n- when: {title: x}", "should each have `labels`"),
        ("rules:\n  when: {title: x}", "should be a list"),
        ("rules:\n- when: {kind: bugs}\n  labels: a", "should be 'bug', 'request' or 'question'"),
        ("rules:\n- when: {text: '/(/'}\n  labels: a", "RE2"),
        ("replies: {faq: See it}\nrules:\n- when: {title: x}\n  reply: faqs", "line 4: faqs is no saved reply"),
        ("replies: {two words: See it}", "should be one word"),
        (
            "rules:\n- when: {title: x}\n  unless: {lable: a}\n  labels: a",
            "line 3: unknown key rules.unless.lable; did",
        ),
        ("rules:\n- when: {title: x}\n  unless:\n  close: completed", "line 3: rules.unless has no value"),
        ("rules:\n- when: {title: x}\n  unless: {os: }\n  close: completed", "line 3: rules.unless.os has no value"),
        ("rules:\n- when: {title: x}\n  close: true", "line 3: rules.close should be 'not_planned' or 'completed'"),
        ("replies:\n  hi:\n    template: Hi {{ reportr }}", "line 3: replies.hi has no variable reportr; did you mean"),
        ("replies:\n  hi:\n    template: Hi {{ reporter }", "line 3: replies.hi has '{{ reporter }', which is no"),
        ("replies:\n  hi:\n    template: {{ reporter }}, hi", "put quotes around"),
        ("replies:\n  hi:\n    text: Hi", "line 2: replies.hi should be text"),
        ("replies:\n  hi:\n    template: ' '", "line 2: replies.hi should not be empty"),
        ("rules:\n- when: {title: x}\n  unless:\n  os: linux\n  labels: a", "indent it under unless?"),
        ("rules:\n- unless: {title: x}\n  when:\n  os: linux\n  labels: a", "indent it under when?"),
        (
            "rules:\n- when: {title: x}\n  unless: {os: widnows}\n  close: completed",
            "line 3: os: widnows is no known system; did you mean windows?",
        ),
        ("rules:\n- when: {os: windows 95}\n  close: completed", "a report that says so counts as Windows."),
        ("wait_days: a week", "should be a whole number"),
    ],
)
def test_a_mistake_is_named(config, message):
    with pytest.raises(UserError) as error:
        parse_config(config)
    assert message in str(error.value)


def test_a_replay_and_a_backtest_show_what_a_rule_would_close(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "c.yml").write_text("rules: [{name: themes, when: {title: theme}, close: not_planned}]")
    history = saved(tmp_path, LINES)
    printed = CliRunner().invoke(main, ["replay", str(history), "--config", "c.yml"]).stdout
    lines = [(each["rules"], each["close"]) for each in map(json.loads, printed.splitlines())]
    assert lines == [([], None)] * 5 + [(["themes"], "not_planned")]
    said = backtest(history, "--config", "c.yml").stdout
    assert "would have closed 1 issue, with 1 of them still open" in said
    for text in (" ".join(said.split()), (tmp_path / "backtest.html").read_text("utf-8")):
        assert "Under review your rules close nothing" in text
    assert (tmp_path / "backtest.html").read_text("utf-8").count("Would be closed") == 1


def test_the_command_line_explains_and_the_backtest_counts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "c.yml").write_text(
        "rules:\n- {name: memory, when: {text: [oom, out of memory]}, labels: gpu}\n"
        "- {when: {text: memory, os: windows}, ping: someone}"
    )
    (tmp_path / "r.md").write_text("It runs out of memory.")
    checked = CliRunner().invoke(main, ["check-config", "c.yml", "--try", "r.md"]).stdout
    assert "memory: when text: oom or out of memory, add gpu" in checked
    assert "rule 2 did not fire: no match for os" in checked
    fired = "memory fired on text: out of memory, so: add gpu"
    assert fired in checked and fired in CliRunner().invoke(main, ["analyze", "r.md", "--config", "c.yml"]).stderr

    backtest(saved(tmp_path, LINES), "--config", "c.yml")
    section = (tmp_path / "backtest.html").read_text("utf-8").partition('id="rules"')[2].partition("</section>")[0]
    expected = sum("out of memory" in f"{each['title']} {each['body']}" for each in LINES)
    assert expected and f">{expected} · " in section and "No issue matches" in section


@pytest.mark.parametrize(
    ("config", "note"),
    [
        ("rules: [{when: {os: plan9}, labels: a}]", "In rule 1, os: plan9 is no known system; try windows"),
        ("rules: [{when: {os: [arch, Sonoma, bsd, red hat, macos 10, windows server 2019]}, labels: a}]", None),
        ("replies:\r\n  up: See issue #12 for more\r\n", "line 2: replies.up ends before #12, which YAML"),
        ("footer: #12 has more", "line 1: footer ends before #12"),
        ("greeting: Ask in #help first", "line 1: greeting ends before #help"),
        ("ignore:\n  titles:\n  - Like #3", "line 3: ignore.titles ends before #3"),
        ("footer: 'See #12' #13\nmode: review #for now\ngreeting: Hi there # 1 line", None),
    ],
)
def test_check_config_notes_an_unknown_system_and_a_text_that_is_cut(tmp_path, config, note):
    (tmp_path / "c.yml").write_bytes(config.encode())
    result = CliRunner().invoke(main, ["check-config", str(tmp_path / "c.yml")])
    assert result.exit_code == 0, result.output
    assert f"Note: {note}" in result.output if note else "Note:" not in result.output
