"""A stranger's text, in every place of the comment that can hold some."""

import re
from collections import Counter

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.engine.scene import project, thread
from tests.fake_github.markdown import mentions, prose
from tracetriage.domain.effect import Done
from tracetriage.domain.issue import Issue
from tracetriage.domain.reason import Owner, Reason
from tracetriage.engine.marker import read_marker, write_marker
from tracetriage.engine.pipeline import decide
from tracetriage.features.case import Case, Reading
from tracetriage.features.duplicates.feature import EarlierIssues
from tracetriage.features.feature import Findings
from tracetriage.features.owners.feature import Ownership
from tracetriage.features.upstream.ranking import UpstreamLink
from tracetriage.problems.catalog import catalog_of
from tracetriage.problems.problem import ProblemMatch
from tracetriage.read.own_code import OwnFrame
from tracetriage.read.report import Environment, Error, Frame, Regression, Report, Trace
from tracetriage.search.issues.matching import Duplicate
from tracetriage.search.issues.patterns import Pattern
from tracetriage.text.masking import masked
from tracetriage.text.quoting import link_target, plain

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [
    *"`*_~[]()<>!#@$|\\&:-=+.' \t\n\r\0\u202e\u200b\u2028",
    *[
        "``",
        "```",
        "\n```\n",
        "~~~",
        "\n\n",
        "    ",
        "word",
        "7",
        "1.",
        "**",
        "](",
        "<!--",
        "-->",
        "</details>",
        "<img src=x>",
    ],
    *[
        "@victim",
        "&#64;victim",
        "@acme/team",
        "#7",
        "acme/engine#7",
        "GH-7",
        "https://example.com/a",
        "www.example.com",
    ],
    *[
        "a@example.com",
        ":smile:",
        "[^1]",
        "deadbeef12",
        "Duplicate of ",
        "\n/triage mute\n",
        write_marker(Done(True, ("x",))),
    ],
]
STRANGERS_TEXT = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text()


def comment_quoting(text, problems=True):
    frame = Frame(text, text, 3)
    environment = Environment(*[text] * 7, packages={text: text}, regression=Regression(text, text, text))
    report = Report(
        text, text, (Trace("python", Error(text, text), (frame, Frame(text), Frame(file=text))),), (), environment
    )
    reasons = (Reason("same error", (text, text)), Reason("both mention", (text,)))
    duplicates = tuple(Duplicate(Issue(text, number=41), 0.9, tier, reasons) for tier in ("likely", "related"))
    found = {
        "problems": (ProblemMatch(catalog_of(project().problem_files).problems["stale-cache"], 0.9, text),) * problems,
        "duplicates": EarlierIssues(duplicates * problems, (), Pattern(3, "crash", (text, text), text)),
        "upstream": (UpstreamLink("https://github.com/acme/engine/issues/7", text, "open", reasons),) * problems,
        "owners": Ownership(OwnFrame(frame, "odd `[path] (@1)/#2.py"), (Owner("maintainer", Reason("owns", (text,))),)),
    }
    return decide(Case(thread(""), project(), Reading(report, (), frozenset(), None)), Findings(found)).comment


def structure(comment):
    tokens = [inner for token in MARKDOWN.parse(comment) for inner in [token, *(token.children or [])]]
    return Counter(token.type for token in tokens if token.type not in ("text", "code_inline"))


@settings(max_examples=400)
@given(STRANGERS_TEXT, st.booleans())
@example("` @victim `", True)
@example("x\n```\n@victim", True)
@example("a\\", True)
def test_it_stays_text(text, problems):
    comment, harmless = comment_quoting(text, problems), comment_quoting("harmless", problems)
    assert not structure(comment) - structure(harmless)
    assert structure(comment)["fence"] == 1
    assert mentions(comment) == ["maintainer"]
    acted_on = re.findall(r"#\d+|(?i:gh-\d|www\.)|://|:\w+:|\$|\b[0-9a-f]{7,}\b|\w@", " ".join(prose(comment)))
    assert set(acted_on) <= {"#41"}
    assert not re.search(r"(?i)duplicate\s+of\b", comment)
    assert comment.count("<!--") == 1
    assert read_marker(comment) == Done(True, ("maintainer",))


@pytest.mark.parametrize("piece", ["x", "`", "@a b ", "é/", "\U0001f4a5"])
def test_the_comment_stays_far_below_githubs_cap(piece):
    assert len(comment_quoting(piece * 65_536)) < 20_000


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("Crash (again) in C++ on 2.1.0: doesn't start!", "Crash (again) in C++ on 2.1.0: doesn't start!"),
        ("`torch.load` fails in __init__ for @someone", "`torch.load` fails in `__init__` for `@someone`"),
        ("训练时崩溃，没有日志", "训练时崩溃，没有日志"),
    ],
)
def test_an_ordinary_title_reads_as_it_was_written(title, shown):
    assert plain(title) == shown


def test_links_to_other_issues_leave_no_backlink():
    assert link_target("https://github.com/a/b/pull/3#c-1") == "https://redirect.github.com/a/b/pull/3#c-1"
    assert link_target("https://forum.example/t/a (b)") == "https://forum.example/t/a%20%28b%29"


SECRET = "Zq7" * 12


@pytest.mark.parametrize(
    "form",
    [
        "ghp_{}",
        "ghs_123_{0}.{0}-x",
        "github_pat_{}",
        "sk-proj-{}",
        "hf_{}",
        "xoxb-{}",
        "eyJ{0}.{0}.{0}",
        "postgres://admin:{}@db/main",
        "redis://:p@{}@cache",
        "https://{}@example.com/a.git",
        "GET /v1?id=3&access_token={}&x=1",
        "X-Amz?X-Amz-Signature={}",
        "Authorization: Bearer {}",
        "{{'api_key': '{}'}}",
        'password="two {}"',
        "AWS_SECRET_ACCESS_KEY={}",
        "['login', '--password', '{}']",
        "login --token {}",
        "Incorrect API key provided: {}",
        "-----BEGIN RSA PRIVATE KEY-----\n{}",
        "ghp_\u200b{}",
    ],
)
def test_secrets_are_left_out_wherever_they_are_quoted(form):
    comment = comment_quoting(form.format(SECRET))
    assert "Zq7" not in comment
    assert "Zq7" not in masked(form.format(SECRET))
