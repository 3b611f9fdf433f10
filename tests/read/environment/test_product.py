import pytest

from tests.engine.scene import project, thread
from tracetriage.domain.issue import Repository
from tracetriage.domain.release import Release
from tracetriage.engine import open_case, triage
from tracetriage.engine.output import stored_analysis, to_json

FORM = "### Platform\n\nUbuntu 24.04\n\n### {}\n\n{}\n\n### Python version\n\n3.12.1"


def version(body, repository="acme/widgets", config="", title="It fails", **fields):
    where = project(config, repository=Repository(1, repository), **fields)
    return open_case(thread(body, title=title), where).reading.version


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
        ("Node: 18.17.0", None),
        ("App version: 2.9.3\nApp version code: 20903", "2.9.3"),
        (FORM.format("Version", "widgets, version 2.9.3 (branch: HEAD)"), "2.9.3"),
        ("Here are pictures from widgets 2.8.0 and from widgets 2.9.3.", "2.9.3"),
        ("I downloaded 2.8.0 and it worked. Today I built the main branch.", None),
        (FORM.format("Version", "Runtimes:\n  Node: 22.4.1 - /opt/node"), None),
        (FORM.format("Packages", "  @widgets/cli: ~2.9.0 => 2.9.3"), "2.9.3"),
        ("- Browser: Vivaldi\n- Version: 118.0.2", None),
        ("- Browser: Vivaldi\n- Version: 2.9.3", "2.9.3"),
        ("$ ldd\nmusl libc (aarch64)\nVersion 1.2.5", None),
        ("OpenSSL (64-bit)\nVersion: 3.0.13", None),
        ("Built with musl (x86_64)\nVersion: 2.9.3", "2.9.3"),
        ("- OS: iOS\n- Version: 18.1", None),
        ("- Widgets version [2.9.3]", "2.9.3"),
        (FORM.format("Program version and how you installed it", "2.9.3"), "2.9.3"),
        (FORM.format("Last working version of Widgets", "2.8.0"), None),
        (FORM.format("Versión de la aplicación", "2.9.3"), "2.9.3"),
        (FORM.format("当前软件版本", "2.9.3"), "2.9.3"),
        (FORM.format("内核版本", "6.8.12"), None),
        ("| Phone | App version |\n|--|--|\n| Fairphone | 2.9.3 |", "2.9.3"),
        ("| Name | Version |\n|--|--|\n| gadgets | 4.4.0 |", None),
        ("info: Version: 2.9.3", "2.9.3"),
        ("Client Version: v1.30.2", None),
        ("Client:\n Version: 27.1.1", None),
        ("I moved our instance from 2.8.0 to 2.9.3.", "2.9.3"),
        ("I moved the proxy from 4.3.0 to 4.4.0.", None),
        ("I am unable to update to 2.9.3.", None),
        (FORM.format("Game version", "2.9.3"), "2.9.3"),
        (FORM.format("Game version", "1.20.6") + "\n\n### Widgets version\n\n_No response_", None),
        (FORM.format("Version", "Flatpak 2.9.3"), "2.9.3"),
        ("Flatpak 1.14.6 starts it.", None),
        ("Version: 2.8.0 -> 2.9.3", "2.9.3"),
        ("- App: 2.9.3", "2.9.3"),
        ("Widgets Pro (x64) 2.9.3", "2.9.3"),
        ("Widgets for Android 14.0.1", None),
        ("I use version 2.9.3 of your library.", "2.9.3"),
        ("Firmware: 2.9.3\nBoard: ESP32-S3", "2.9.3"),
        ("Firmware: 4.4.0\nRouter: Gadget", None),
        ("更新到2.9.3以后无法保存", "2.9.3"),
        ("It talks to a Gadgets server 4.4.0.", None),
    ],
)
def test_the_reporters_version(body, expected):
    assert version(body) == expected


def test_the_product_goes_by_the_repository_its_owner_or_the_config():
    body = "Running Sheet Maker 1.2.0 with torch 2.1.0."
    assert version(body, "acme/sheet-maker.js") == version(body, "sheet-maker/core") == "1.2.0"
    assert version(body, "sheet-maker-org/bugs") == "1.2.0"
    assert version(body, "pytorch/pytorch") == "2.1.0"
    assert version(body) is None
    assert version(body, config="product: Sheet Maker") == "1.2.0"


def test_a_long_name_goes_by_its_initials_or_some_of_its_words():
    assert version("It broke in SMS 2.9.3.", "acme/SheetMakerStudio") == "2.9.3"
    assert version("Sheet Maker version: 2.9.3", "acme/SheetMakerStudio") == "2.9.3"
    assert version("Sheet version: 4.4.0", "acme/SheetMakerStudio") is None


def test_a_reply_counts_and_the_version_is_printed_and_kept():
    case = open_case(
        thread("It fails.", ("passer-by", "I have widgets 1.0.0"), ("reporter", "widgets 2.9.3")), project()
    )
    assert to_json(case, triage(case))["version"] == stored_analysis(case, triage(case))["version"] == "2.9.3"


@pytest.mark.parametrize(
    ("repository", "body", "expected"),
    [
        ("acme/Widgets", "Server version: 1.20.6\nMod version: 2.9.3", "2.9.3"),
        ("acme/Widgets", "Since I updated to 1.20.6, this mod draws nothing.", None),
        ("acme/hass-widgets", "I updated to 2026.3.1.", None),
        ("acme/hass-widgets", "I updated to 0.9.3.", "0.9.3"),
        ("acme/hass-widgets", "I updated the integration to 2.9.3.", "2.9.3"),
        ("acme/widgets.nvim", "I am running v0.10.2.", None),
        ("acme/obsidian-widgets", "Obsidian version: 1.7.7\nWidgets version: 2.9.3", "2.9.3"),
        ("acme/widgets-android", "Android version: 14.0", None),
        ("acme/terraform-provider-widgets", "+ provider example.org/acme/widgets v2.9.3", "2.9.3"),
        ("acme/terraform-provider-widgets", "provider version: 4.4.0\nprovider version: 2.9.3", None),
        ("acme/wd-sdk-ios", "Widgets SDK version: 2.9.3", "2.9.3"),
        ("acme/wd-sdk-android", "Android SDK version: 34.0.0", None),
        ("acme/widgets", "It is blank since updating to version 2.9.3.", "2.9.3"),
        ("acme/widgets-server", "App version: 4.4.0", None),
    ],
)
def test_an_add_on_is_told_from_its_host(repository, body, expected):
    assert version(body, repository) == expected


@pytest.mark.parametrize(
    ("body", "unknown", "known"),
    [
        ("Version: 2.9.3", "2.9.3", "2.9.3"),
        ("Version: 2.9", "2.9", "2.9"),
        ("Version: 2.10.0", "2.10.0", "2.10.0"),  # newer than the list
        ("Widgets version: 1.4.0", "1.4.0", "1.4.0"),  # older than the list
        ("Version: 1.20.6", "1.20.6", None),
        ("Widgets version: 24.10", "24.10", None),
        ("Version: 15.1.1\n\nI am using widgets 2.8.0.", "15.1.1", "2.8.0"),
        ("Server version: 4.4.0\nClient version: 2.9.3", None, "2.9.3"),
    ],
)
def test_a_number_that_was_never_released_is_another_programs(body, unknown, known):
    releases = (Release("v2.8.0"), Release("v2.9.3"), Release("gadgets-v4.4.0"))
    assert (version(body), version(body, releases=releases)) == (unknown, known)


@pytest.mark.parametrize(
    ("key", "label", "hint", "without", "with_form"),
    [
        ("version", "About box", "Copy its first line.", None, "2.9.3"),
        ("build", "Build", "The output of widgets --version", None, "2.9.3"),
        ("node-version", "Version", "", "2.9.3", None),
        ("version", "Python version", "", None, None),
    ],
)
def test_the_form_says_which_field_holds_the_version(key, label, hint, without, with_form):
    form = f"body:\n- type: input\n  id: {key}\n  attributes: {{label: {label}, description: '{hint}'}}"
    body, forms = f"### {label}\n\n2.9.3", (("bug.yml", form), ("odd.yml", "body: [3]"))
    assert (version(body), version(body, issue_templates=forms)) == (without, with_form)


@pytest.mark.parametrize(("whose", "expected"), [("python", None), ("my", "3.9.1"), ("widgets", "3.9.1")])
def test_a_title_says_whose_version_it_is(whose, expected):
    assert version("", title=f"It fails, and {whose} version is v3.9.1") == expected
