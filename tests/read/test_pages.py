"""Pages of docs as projects keep them."""

import random

import pytest

from tracetriage.read.pages import MAX_PAGE_BYTES, PageTooLong, read_page

GUIDE = """---
title: "Sync: a guide"
tags: [a, b]
---
Calendars are synced hourly.

## Set `up` *fast*!
Run it.
```sh
# not a heading
```
<!--
## Hidden
-->
## Usage
First.
### Usage
Second.

Underlined
----------
Last.
"""


def outline(path, text):
    return [(each.anchor, each.title, each.parents) for each in read_page(path, text)]


@pytest.mark.parametrize(
    "saved", [GUIDE, GUIDE.replace("\n", "\r\n"), GUIDE.replace("\n", "\r"), f"\ufeff{GUIDE}", f"\n\n{GUIDE}"]
)
def test_a_page_reads_the_same_however_it_was_saved(saved):
    page = ("Sync: a guide",)
    assert [(it.anchor, it.title, it.parents, it.body) for it in read_page("docs/sync.md", saved)] == [
        ("", "Sync: a guide", (), "Calendars are synced hourly."),
        ("set-up-fast", "Set up fast!", page, "Run it.\n```sh\n# not a heading\n```"),
        ("usage", "Usage", page, "First."),
        ("usage-1", "Usage", (*page, "Usage"), "Second."),
        ("underlined", "Underlined", page, "Last."),
    ]


@pytest.mark.parametrize(
    ("heading", "anchor", "slug", "title", "aliases"),
    [
        ("## Time zones {#tz}", "tz", "time-zones-tz", "Time zones", ()),
        ("## Time zones {: #tz .wide }", "tz", "time-zones--tz-wide-", "Time zones", ()),
        ("## Time zones \\{#tz}", "tz", "time-zones-tz", "Time zones", ()),
        ("## Time zones {/* #tz */}", "tz", "time-zones--tz-", "Time zones", ()),
        ("## Time zones [#tz]", "tz", "time-zones-tz", "Time zones", ()),
        ('<h2 align="center" id="tz">Time &amp;\n<b>zones</b></h2>\n', "tz", "time--zones", "Time & zones", ()),
        ("<H2>Time zones</H2>\n", "time-zones", "time-zones", "Time zones", ()),
        ('## <a name="tz"></a>Time zones', "time-zones", "time-zones", "Time zones", ("tz",)),
        ('<a id="tz"></a>\n\n## Time zones ##', "time-zones", "time-zones", "Time zones", ("tz",)),
        ("(tz)=\n## [Time](https://example.com) zones", "time-zones", "time-zones", "Time zones", ("tz",)),
        ("## `--dry_run` & C++", "--dry_run--c", "--dry_run--c", "--dry_run & C++", ()),
        ("## 🚀 Über 时区", "-über-时区", "-über-时区", "🚀 Über 时区", ()),
    ],
)
def test_anchors(heading, anchor, slug, title, aliases):
    top, found = read_page("README.md", f"# Sync\nHello.\n\n{heading}\nThey differ.")
    assert (found.anchor, found.slug, found.title, found.aliases) == (anchor, slug, title, aliases)
    assert (top.body, found.body) == ("Hello.", "They differ.")


def test_a_repeat_never_takes_another_headings_anchor():
    text = "## A\n## A-1\n## A\n## B {#a}\n## ![logo](logo.png)\n"
    assert [each.anchor for each in read_page("a.md", text)] == ["a", "a-1", "a-2", "b-a"]


def test_a_page_is_named_by_its_one_top_heading_or_its_file():
    badge, title = read_page("docs/faq.md", "Badges here.\n\n# Questions\nAsk.\n## Why\n")
    assert (badge.title, badge.body, title.full_title) == ("Questions", "Badges here.\n\nAsk.", "Questions: Why")
    assert outline("docs/self_hosting/index.md", "# One\n# Two") == [
        ("one", "One", ("self hosting",)),
        ("two", "Two", ("self hosting",)),
    ]
    assert outline("notes.md", "Only text.") == [("", "notes", ())]
    assert outline("empty.md", "<br>\n") == []


def test_front_matter_may_be_toml_and_a_rule_is_none():
    (page,) = read_page("a.md", "+++\ntitle = 'Sync'\nslug = '/syncing'\n+++\nText.")
    assert (page.title, page.route, page.body) == ("Sync", "/syncing", "Text.")
    assert [each.title for each in read_page("a.md", "---\n\n# Sync\nText.\n\n---\nMore.")] == ["Sync"]


def test_mdx_has_headings_inside_its_tags_and_no_imports():
    text = """import Tabs from '@theme/Tabs';
export const meta = {
  draft: false,
};

# Install
{/* a note to self */}
import the calendar first.

<Tabs>
    ## On Linux
    Use the package.
</Tabs>

<h2 id="mac">On a Mac</h2>
"""
    top, linux, mac = read_page("docs/install.mdx", text)
    assert (top.body, linux.anchor, mac.anchor) == ("import the calendar first.\n\n<Tabs>", "on-linux", "mac")


def test_restructuredtext():
    text = """======
 Sync
======

Hourly::

    Quoted
    ------

.. _zones:

The ``tz`` :ref:`option <tz>`
=============================

=====  =====
Name   Zone
=====  =====

----------

Deeper
~~~~~~
Text that
ends so
~~~~~~~

Again
=====
"""
    assert outline("docs/sync.RST", text) == [
        ("sync", "Sync", ()),
        ("the-tz-option", "The tz option", ("Sync",)),
        ("deeper", "Deeper", ("Sync", "The tz option")),
        ("again", "Again", ("Sync",)),
    ]
    assert read_page("docs/sync.rst", text)[1].aliases == ("zones",)


def test_a_page_past_the_limit_is_refused_by_name():
    with pytest.raises(PageTooLong, match=r"docs/api\.md is skipped: .* at most 1,000,000 bytes"):
        read_page("docs/api.md", "é" * (MAX_PAGE_BYTES // 2 + 1))


@pytest.mark.parametrize("path", ["a.md", "a.mdx", "a.rst"])
def test_any_text_gives_sections_with_keys_of_their_own(path):
    rng = random.Random(path)
    pieces = [
        "# a",
        "## a {#b}",
        "b",
        "===",
        "---",
        "<h2>",
        "</h2>",
        "<!--",
        "-->",
        "```",
        "> ",
        "title: x",
        "\0",
        "\r",
    ]
    for _ in range(300):
        text = "".join(rng.choice(pieces) + rng.choice(["", "\n", "\n\n"]) for _ in range(20))
        keys = [each.key for each in read_page(path, text)]
        assert len(set(keys)) == len(keys), text


@pytest.mark.parametrize(
    ("path", "front", "is_draft"),
    [
        ("a.md", "---\r\ntitle: A\r\ndraft: True # for now\r\n---", True),
        ("a.md", "+++\ndraft = true\n+++", True),
        ("a.mdx", "---\npublished: 'false'\n---", True),
        ("docs/_drafts/a.rst", "", True),
        ("drafts/a.md", "---\ndraft: false\npublished: true\nmenu:\n  draft: true\n---", False),
        ("a.md", "draft: true", False),
    ],
)
def test_a_draft_has_no_sections(path, front, is_draft):
    assert (read_page(path, f"{front}\n\nSyncing\n=======\n\nIt runs hourly.") == []) is is_draft
