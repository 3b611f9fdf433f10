import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracetriage.config import Config, parse_config
from tracetriage.domain.errors import UserError

CLEAN = """\
mode: silent
command: /bot
speak_for: [trace]
ping:
  problems:
    hang: [acme/runtime, gpu-owner]
  labels:
    needs gpu: [gpu-owner]
  default: [maintainer]
labels:
  problems:
    hang: [Needs Stack]
upstream:
  repositories: [acme/engine]
  search: false
"""


@pytest.mark.parametrize("text", [None, "", "\ufeff", "\n\n", "# nothing yet\n", "---\n", "ping:\n  # default: x\n"])
def test_an_empty_file_gives_the_defaults(text):
    assert parse_config(text) == Config()
    assert parse_config(text).mode == "comment"


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("  ", "\xa0\xa0"),
        CLEAN.replace("mode: silent", "Mode: SILENT").replace("hang", "Hang").replace("needs gpu", "Needs GPU"),
        CLEAN.replace("speak_for: [trace]", "speak-for: Trace"),
        CLEAN.replace("[acme/runtime, gpu-owner]", "@acme/runtime, @gpu-owner"),
        CLEAN.replace("[acme/runtime, gpu-owner]", "[@acme/runtime, '@gpu-owner']"),
        CLEAN.replace("[maintainer]", "\n    - @maintainer\n    -"),
        CLEAN.replace("[Needs Stack]", "Needs Stack"),
        CLEAN.replace("/bot", "Bot").replace("false", "No"),
        CLEAN.replace("[acme/engine]", "https://github.com/acme/engine/"),
        CLEAN.replace("\n", " \t\n"),
        CLEAN.replace("mode: ", "mode:\t"),
    ],
)
def test_however_it_is_typed(typed):
    config = parse_config(typed)
    assert config == parse_config(CLEAN)
    assert config.ping.problems == {"hang": ("acme/runtime", "gpu-owner")}
    assert config.labels.problems == {"hang": ("Needs Stack",)}


def test_names_that_yaml_would_read_as_other_types_stay_text():
    assert parse_config("ping:\n  default: [no, 007, 1e3]").ping.default == ("no", "007", "1e3")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mode: comment\npign:\n", "line 2: unknown key pign; did you mean ping?"),
        ("ping:\n  defualt: x", "line 2: unknown key ping.defualt; did you mean default?"),
        ("ping:\ndefault: x", "line 2: unknown key default; did you mean ping.default?"),
        ("ping:\n  mode: silent", "line 2: unknown key ping.mode; did you mean mode, unindented?"),
        ("labels:\n  hang: x", "line 2: unknown key labels.hang; the keys here are duplicate, "),
        ("\nmode: quiet", "line 2: mode should be 'comment', 'review' or 'silent', not 'quiet'."),
        ("mode: silent\nMODE: comment", "line 2: mode is already set on line 1"),
        (
            "ping:\n  default:\n    - a\n    - b@example.com",
            "ping.default should be a login or org/team, not 'b@example.com'",
        ),
        ("ping: someone", "line 1: ping should hold indented `key: value` lines"),
        ("ping:\n  paths:\n    '!a': x", "line 3: ping.paths.!a should be a path pattern"),
        ("ping:\n  paths:\n    *.py: x", "put quotes around"),
        ("ping:\n\tdefault: x", "indent with spaces"),
        ("ignore:\n  titles: /(/", "line 2: ignore.titles should be an RE2 regular expression"),
        ("ignore:\n  bots: maybe", "line 2: ignore.bots should be true or false"),
        ("upstream:\n  repositories: engine", "should be owner/repository"),
        ("command: two words", "command should be one word"),
        ("- mode", "line 1: the file should hold indented"),
        ("mode:silent", "line 1: the file should hold indented"),
        ("greeting: {{ name }}", "put quotes around it"),
        ("footer: " + "x" * 2001, "footer should have at most 2000 characters"),
        ("mode: silent\n\0", "line 2: holds a control character"),
        ('footer: "\\ud800"', "line 1"),
        ('footer: "\\UFFFFFFFF"', "line 1"),
        pytest.param("#" * 100_001, "longer than 100,000 characters", id="size"),
        pytest.param("ping: " + "[" * 5000, "nested more than 10 levels", id="nesting"),
        ("ping: &a [*a]", "nested more than 10 levels"),
    ],
)
def test_an_error_names_its_cause(text, message):
    with pytest.raises(UserError, match=re.escape(message)) as caught:
        parse_config(text)
    assert "\n" not in str(caught.value)


def test_aliases_work_until_they_explode():
    assert parse_config("ping:\n  default: &t [a, b]\n  labels: {x: *t}").ping.labels == {"x": ("a", "b")}
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 20)}]" for n in range(1, 8)]
    with pytest.raises(UserError, match="aliases make the file longer"):
        parse_config("\n".join(["k0: &k0 x", *levels]))


def test_the_repository_overrides_its_organisation_key_by_key():
    config = parse_config("mode: comment\nping:\n  default: []\n  problems: {random-device: cpp-owner}", CLEAN)
    assert (config.mode, config.command, config.ping.default) == ("comment", "/bot", ())
    assert set(config.ping.problems) == {"hang", "random-device"}


def test_an_error_in_the_organisations_file_says_so():
    with pytest.raises(UserError, match="in the organisation's file, line 1: unknown key mdoe"):
        parse_config("mode: silent", "mdoe: silent")


@pytest.mark.parametrize(
    ("rule", "title", "ignored"),
    [
        ("'[RFC]'", "[rfc] Plan", True),
        ("'[RFC]'", "Crash", False),
        ("/^wip\\b/", "WIP: x", True),
        ("/^wip\\b/", "Wipe", False),
    ],
)
def test_title_rules_are_text_unless_between_slashes(rule, title, ignored):
    assert bool(parse_config(f"ignore:\n  titles: {rule}").ignore.title_rule_for(title)) is ignored


@given(st.lists(st.sampled_from([*"[]{}:,-?&*!|>'\"@#\n\t ", "\n  ", ": ", "ping", "default", "paths", "advice", "a"])))
def test_any_text_is_a_config_or_a_clear_error(pieces):
    try:
        assert isinstance(parse_config("".join(pieces)), Config)
    except UserError as error:
        assert str(error).startswith("line ")


@pytest.mark.parametrize(
    ("typed", "included"),
    [
        ("", ["Readme.rst", "faq.md", "Docs/use/start.md"]),
        ("docs:\n  paths: ./site/docs", ["site/docs/start.mdx"]),
        ("docs:\n  paths: [README.md, '*.MDX']", ["lib/README.md", "site/docs/start.mdx"]),
        ("docs:\n  paths: []", []),
    ],
)
def test_which_pages_are_docs(typed, included):
    paths = ["Readme.rst", "faq.md", "Docs/use/start.md", "NEWS.md", "lib/README.md", "site/docs/start.mdx"]
    assert list(filter(parse_config(typed).docs.includes, paths)) == included


def test_the_address_of_the_docs():
    assert parse_config("docs:\n  url: https://example.org/en").docs.url == "https://example.org/en/"
    for wrong in ("example.org", "javascript:alert(1)", "https://example.org/a)[b", "https://example.org/?page="):
        with pytest.raises(UserError, match="url should be an address"):
            parse_config(f"docs:\n  url: {wrong}")
