"""From a section to its address, and from a link back to the section."""

import pytest

from tracetriage.config import Config
from tracetriage.domain.issue import Repository
from tracetriage.domain.project import Project
from tracetriage.read.pages import read_page
from tracetriage.search.docs.addresses import Links, located

SITE, BLOB = "https://almanac.example/v2/", "https://github.com/acme/almanac/blob"
PAGE = "# Sync\n## 1. Time & zones\n## Limits\n## Limits\n## Clocks {#ntp}\n"


def project(tree=(), name="acme/almanac", **docs):
    return Project(Repository(1, name), Config.model_validate({"docs": docs}), tree=frozenset(tree))


@pytest.mark.parametrize(
    ("path", "tree", "place", "address"),
    [
        ("docs/guide/sync.md", [], 0, "guide/sync"),
        ("website/docs/02-guide/01-sync.mdx", [], 1, "guide/sync#1-time--zones"),
        ("docs/guide/index.md", [], 4, "guide#ntp"),
        ("docs/guide/sync.md", ["mkdocs.yml"], 1, "guide/sync/#1-time-zones"),
        ("docs/en/docs/guide/README.md", ["docs/en/mkdocs.yml"], 3, "guide/#limits_1"),
        ("docs/index.md", ["mkdocs.yml"], 4, "#ntp"),
        ("docs/source/sync.md", ["docs/source/conf.py"], 1, "sync.html#time-zones"),
        ("docs/src/guide/README.md", ["docs/book.toml"], 2, "guide/index.html#limits"),
        ("manual/a b.md", [], 2, "a%20b#limits"),
    ],
)
def test_a_section_on_the_published_site(path, tree, place, address):
    section = read_page(path, PAGE)[place]
    assert located(section, project(tree, url=SITE, paths=["manual/**/*.md"])).url == SITE + address


def test_restructuredtext_and_front_matter_on_the_site():
    def url(path, text):
        return located(read_page(path, text)[-1], project(url=SITE)).url.removeprefix(SITE)

    assert (
        url("doc/en/how/sync.rst", "Sync\n====\n\nThe tz_name key\n---------------") == "how/sync.html#the-tz-name-key"
    )
    assert url("docs/guide/sync.md", "---\nslug: /syncing\n---\n# Sync") == "syncing"
    assert url("docs/guide/sync.md", "---\nid: syncing\n---\n# Sync") == "guide/syncing"


def test_github_has_its_own_anchors_and_keeps_the_readme():
    assert located(read_page("docs/a b.md", PAGE)[4], project()).url == f"{BLOB}/HEAD/docs/a%20b.md#clocks-ntp"
    assert located(read_page("README.md", PAGE)[2], project(url=SITE)).url == f"{BLOB}/HEAD/README.md#limits"


SECTIONS = [
    *read_page("README.md", "# Almanac\n## Install\n"),
    *read_page("docs/index.md", "# Welcome\n## Install\n## Tour\n"),
    *read_page("docs/guide/sync.md", PAGE),
    *read_page("docs/guide/export/csv.rst", "CSV\n===\n\n.. _csv-quoting:\n\nQuotes\n------\n\nLimits\n------\n"),
]


def followed(*links, **settings):
    rows = Links(SECTIONS).follow(links, project(**settings))
    return [SECTIONS[rows[link]].key if link in rows else None for link in links]


@pytest.mark.parametrize(
    ("link", "key"),
    [
        (f"{BLOB}/v1.2/docs/guide/sync.md?plain=1#limits-1", "docs/guide/sync.md#limits-1"),
        (f"{BLOB}/main/README.md", "README.md#almanac"),
        ("https://github.com/old-owner/Almanac?tab=readme-ov-file#user-content-install", "README.md#install"),
        ("https://almanac.readthedocs.io/en/latest/guide/sync.html#1-time-zones", "docs/guide/sync.md#1-time--zones"),
        ("http://www.acme.example/almanac/guide/sync/#ntp", "docs/guide/sync.md#ntp"),
        ("https://almanac.example/guide/export/csv/index.html#csv-quoting", "docs/guide/export/csv.rst#quotes"),
        ("https://almanac.example/guide/sync#:~:text=gone", "docs/guide/sync.md#sync"),
        ("https://almanac.example/#install", "docs/index.md#install"),
        ("https://almanac.example/", None),
        ("https://almanac.example/blog/news#more", None),
        ("https://github.com/acme/almanac", None),
        ("https://github.com/acme/almanac/wiki/Sync", None),
        (f"{BLOB}/main/src/sync.py", None),
        ("https://github.com/acme/almanac-plugins#install", None),
        ("https://other.example/guide/sync#limits", None),
    ],
)
def test_links(link, key):
    assert followed(link) == [key]


def test_a_site_of_another_name_is_known_by_the_config_or_by_its_anchors():
    links = [f"https://help.example/guide/sync{anchor}" for anchor in ("", "#ntp", "#limits", "#limits_1")]
    assert not any(followed(*links[:3]))
    assert all(followed(*links))
    assert all(followed(links[0], url="https://help.example"))


def test_an_old_link_follows_its_section_to_another_page():
    site = "https://almanac.example/guide"
    assert followed(f"{site}/sync#quotes", f"{site}/syncing#ntp", f"{site}/export#limits", f"{site}/old#limits") == [
        "docs/guide/export/csv.rst#quotes",
        "docs/guide/sync.md#ntp",
        "docs/guide/export/csv.rst#limits",
        None,
    ]
