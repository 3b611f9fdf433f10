import pytest
from click.testing import CliRunner

from tests.engine.scene import CRASH, KNOWN, project, thread, triaged
from tests.evaluate.backtest.past import LINES, backtest, saved
from tracetriage.cli import main
from tracetriage.config import parse_config
from tracetriage.domain.errors import UserError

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
        ("wait_days: a week", "should be a whole number"),
    ],
)
def test_a_mistake_is_named(config, message):
    with pytest.raises(UserError) as error:
        parse_config(config)
    assert message in str(error.value)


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
