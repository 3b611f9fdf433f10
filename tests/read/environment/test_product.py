import pytest

from tests.engine.scene import project, thread
from tracetriage.domain.issue import Repository
from tracetriage.engine import open_case, triage
from tracetriage.engine.output import stored_analysis, to_json

FORM = "### Platform\n\nUbuntu 24.04\n\n### {}\n\n{}\n\n### Python version\n\n3.12.1"


def version(body, repository="acme/widgets", config="", title="It fails"):
    return open_case(thread(body, title=title), project(config, repository=Repository(1, repository))).reading.version


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (FORM.format("Version", "2.9.3"), "2.9.3"),
        (FORM.format("Which version of Widgets are you using?", "v2.9 from the website"), "2.9"),
        (FORM.format("Affected release", "```\nwidgets 3.0.0rc1 (8d66526 2026-01-02)\n```"), "3.0.0rc1"),
        (FORM.format("Version", "_No response_"), None),
        (FORM.format("Version", "latest"), None),
        (FORM.format("Version", "main, at 8d665267c") + "\n\nIt has been so since widgets 2.1.", None),
        (FORM.format("Version", "3.1.0.dev20260102"), None),
        (FORM.format("Version", "2.9.3-14-g8d665267c"), None),
        (FORM.format("Version", "gadgets 4.4.0"), None),
        (FORM.format("Version", "24.04") + "\n\nDEBUG widgets 2.9.3\n", "2.9.3"),
        (FORM.format("Driver version", "535.1.2"), None),
        ("- Widgets version (e.g. 1.0.0):\n- Node version: 20.1.0", None),
        ("<!-- widgets 1.0.0 -->\n- **Widgets version:** 2.9.3\r\n- Node version: 20.1.0", "2.9.3"),
        ("```\n$ widgets --version\n2.9.3\n$ gadgets --version\n4.4.0\n```", "2.9.3"),
        ("```\n$ gadgets --version\n4.4.0\n```", None),
        ("It works with widgets 2.8.0, but widgets 2.9.3 crashes.", "2.9.3"),
        ("I upgraded from 2.8.0 to 2.9.3 and saving broke.", "2.9.3"),
        ("It worked fine in widgets 2.8.0.", None),
        ("This requires widgets>=2.0.1, and widgets-extra 0.3.1 is installed.", None),
        ("- Widgets version: ('v2.9.3-0-g1ec6ed5', '2.9.3')", "2.9.3"),
        ("Generated on 2026.04.01. GCC since version 4.5 has it.", None),
        ("I updated my widgets 2.8 to widgets 2.9.", "2.9"),
        ("Package: widgets-libs\nVersion: 2.9.3\n\nPackage: gadgets\nVersion: 4.4.0", "2.9.3"),
        ("Error loading C:\\Apps\\Widgets\\2.9\\sheet.dll", "2.9"),
        ("I'm using version 2.9.3 on Debian 12.4.", "2.9.3"),
        ("I run gadgets==4.4.0. With 4.4.0 it takes 1.5 s to reach 10.0.0.138.", None),
        ("Package  Version\n-------  -------\nnumpy    1.26.4\nwidgets  2.9.3\nzipp     3.1.0", "2.9.3"),
        ("Name: gadgets\nVersion: 4.4.0\nSummary: Gadgets", None),
        ("On Widgets 2.9:\n    at save (/app/node_modules/.pnpm/widgets@2.9.3/lib/sheet.js:4:1)", "2.9.3"),
    ],
)
def test_the_reporters_version(body, expected):
    assert version(body) == expected


def test_the_product_goes_by_the_repository_its_owner_or_the_config():
    body = "Running Sheet Maker 1.2.0 with torch 2.1.0."
    assert version(body, "acme/sheet-maker.js") == version(body, "sheet-maker/core") == "1.2.0"
    assert version(body, "pytorch/pytorch") == "2.1.0"
    assert version(body) is None
    assert version(body, config="product: Sheet Maker") == "1.2.0"


def test_a_reply_counts_and_the_version_is_printed_and_kept():
    case = open_case(
        thread("It fails.", ("passer-by", "I have widgets 1.0.0"), ("reporter", "widgets 2.9.3")), project()
    )
    assert to_json(case, triage(case))["version"] == stored_analysis(case, triage(case))["version"] == "2.9.3"
