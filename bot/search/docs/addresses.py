"""Where a section is on the published site, and which section a link leads to."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote, unquote

from ...domain.project import Project
from ...domain.section import Section

MIN_PROOFS = 3  # sections, for a site that does not bear the repository's name to count as its own
GENERATOR_FILES = _SPHINX, _MDBOOK, *_MKDOCS = "conf.py", "book.toml", "mkdocs.yml", "mkdocs.yaml"

# The folders that hold a site's pages and are no part of their addresses, such as docs/source/ or website/docs/.
_ROOT = re.compile(
    r"(?:(?:[^/]+/){0,2}?(?:docs?|documentation|book|site|website)/)(?:(?:docs?|source|src|content|pages|en)/)*",
    re.IGNORECASE,
)
_PAGE_END = re.compile(r"(?:(?:^|/)(?:_?index|readme))?(?:\.(?:mdx?|markdown|rst|html?))?/?$", re.IGNORECASE)
_ORDER = re.compile(r"(?<![^/])\d{1,3}[-_](?=[^\W\d])")  # as in 01-intro.md
_FOR_GITHUB = re.compile(r"(?:^|/)(?:[A-Z_-]{3,}|[Rr]eadme)[^/]*$")  # such as README.md
_ON_GITHUB = re.compile(r"([^/]+/[^/]+/[^/]+)(?:/(?:blob|tree)/[^/]+(?:/(.*))?)?")


def located(section: Section, project: Project) -> Section:
    """With its address on the site, if there is one and the page is among its sources, and otherwise on GitHub."""
    placed, rules = project.locate(section), project.config.docs
    named = (re.split(r"[^/]*(?:[*?]|\.\w+$)", pattern.lower().lstrip("./"))[0] for pattern in rules.paths)
    root = _root(section.path) or max((len(it) for it in named if section.path.lower().startswith(it)), default=0)
    if not rules.url or (not root and _FOR_GITHUB.search(section.path)):
        return placed
    return replace(
        placed, url=f"{rules.url.rstrip('/')}/{_on_site(section, root, project.generator_files or project.tree)}"
    )


def _root(path: str) -> int:
    """The length of its start that is no part of its address."""
    return found.end() if (found := _ROOT.match(path)) else 0


def _on_site(section: Section, root: int, tree: Collection[str]) -> str:
    """Each generator has its own rules, and its config file tells which one is in use."""
    path, folders = section.path[root:], section.path[:root].split("/")
    near = ["/".join([*folders[:depth], ""]) for depth in range(len(folders))]

    def has(*names: str) -> bool:
        return any(folder + name in tree for folder in near for name in names)

    is_given, anchor = section.anchor != section.slug, section.anchor
    if path.lower().endswith(".rst") or has(_SPHINX):
        page = f"{path.rpartition('.')[0]}.html"
        anchor = anchor if is_given else re.sub(r"[\W_]+", "-", section.title.lower()).lstrip("-0123456789").rstrip("-")
    elif has(_MDBOOK):
        page = re.sub(r"(?<![^/])README$", "index", path.rpartition(".")[0]) + ".html"
    elif has(*_MKDOCS):
        page = f"{_PAGE_END.sub('', path, 1)}/"
        repeat = anchor.rpartition("-")[2] if _loose(anchor) != _loose(section.title) else ""
        anchor = anchor if is_given else re.sub("-+", "-", re.sub(f"-{repeat}$", f"_{repeat}", anchor)).strip("-_")
    else:
        page = _route(section, path)
    return quote(page.lstrip("/")) + (f"#{quote(anchor)}" if anchor and section.parents else "")


def _route(section: Section, path: str) -> str:
    """Front matter may give the whole route, or only its last part."""
    if section.route.startswith("/"):
        return section.route.lstrip("/")
    named = f"{path.rpartition('/')[0]}/{section.route}".lstrip("/") if section.route else path
    return _ORDER.sub("", _PAGE_END.sub("", named, 1))


def _loose(anchor: str) -> str:
    """Generators differ in what they do with signs and spaces."""
    return re.sub(r"[\W_]+", "", anchor.lower().removeprefix("user-content-"))


def _plain(address: str) -> str:
    return _ORDER.sub("", _PAGE_END.sub("", re.sub(r"^\w+://(?:www\.)?", "", address.lower()), 1))


class Target(NamedTuple):
    row: int  # of the section
    site: str  # the link without the page's own route
    is_exact: bool = False  # both its page and its anchor are there
    is_moved: bool = False  # its page is not, and `site` is all of it


class Links:
    """Follows links to GitHub and to any site that the docs are published on, in whatever version or language."""

    def __init__(self, sections: Sequence[Section]) -> None:
        self._sections = sections
        self._routes: dict[str, int] = {}  # the first row of each page
        self._files: dict[str, int] = {}
        self._anchors: defaultdict[str, list[int]] = defaultdict(list)
        self._targets: dict[str, Target | None] = {}
        for row, section in enumerate(sections):
            if not row or section.path != sections[row - 1].path:
                root = _root(section.path)
                route = _plain(_route(section, section.path[root:]))
                self._files[_plain(section.path)] = row
                if root or route not in self._routes:
                    self._routes[route] = row
            for anchor in {*map(_loose, (section.anchor, section.slug, *section.aliases))} - {""}:
                self._anchors[anchor].append(row)

    def follow(self, links: Iterable[str], project: Project) -> dict[str, int]:
        """The row that each link leads to, if it is to these docs. Another project's site may have the same routes."""
        targets = {link: target for link in links if (target := self._target(link, project))}
        proofs: dict[str, set[int]] = {target.site: set() for target in targets.values() if not target.is_moved}
        for target in targets.values():
            if target.is_exact:
                proofs[target.site].add(target.row)
        name, given = project.full_name.partition("/")[2].lower(), project.config.docs.url
        named = re.compile(rf"(?:^|[./]){re.escape(name)}(?:[./]|$)")
        own = [site for site, rows in proofs.items() if len(rows) >= MIN_PROOFS or (name and named.search(site))]
        starts = tuple(f"{site}/" for site in ([*own, _plain(given)] if given else own))
        return {link: target.row for link, target in targets.items() if f"{target.site}/".startswith(starts)}

    def _target(self, link: str, project: Project) -> Target | None:
        if link not in self._targets:
            address, _, anchor = unquote(link).partition("#")
            address = address.partition("?")[0]
            self._targets[link] = self._find(address, _loose(anchor), address.startswith(f"{project.server_url}/"))
        return self._targets[link]

    def _find(self, address: str, anchor: str, is_on_github: bool) -> Target | None:
        parts = _plain(address).split("/")
        if not is_on_github:
            # Any address ends in the home page's empty route, so only an anchor shows that it is meant.
            splits = (("/".join(parts[:cut]), "/".join(parts[cut:])) for cut in range(1, len(parts) + bool(anchor)))
            site, page = next(((site, self._routes[it]) for site, it in splits if it in self._routes), ("", None))
        elif (found := _ON_GITHUB.fullmatch("/".join(parts))) and (anchor or found[2] or "/blob/" in address):
            site, page = found[1], self._files.get(found[2] or "")
        else:
            return None
        rows = self._anchors.get(anchor, [])
        if page is not None:
            if here := [row for row in rows if self._sections[row].path == self._sections[page].path]:
                return Target(here[0], site, is_exact=True)
            if is_on_github or site != "/".join(parts):
                return Target(rows[0] if len(rows) == 1 else page, site)
        # Pages are moved and split, and old links stay as they are.
        near = [row for row in rows if parts[-1] in _plain(self._sections[row].path).split("/")]
        row = next((each[0] for each in (near, rows) if len(each) == 1), None)
        return None if row is None else Target(row, "/".join(parts), is_moved=True)
