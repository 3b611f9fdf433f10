"""Docs in a folder, or in a file that has each page as it was on each date. docs/cli.md has the format."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from ..domain.config import DocsRules
from ..domain.errors import UserError
from ..domain.payloads import Moment, Text
from ..domain.project import Project
from ..read.page_choice import choose_pages
from ..read.pages import MAX_PAGE_BYTES, is_page
from ..search.docs.addresses import GENERATOR_FILES
from .histories import MAX_DOCUMENT, write_lines
from .opening import read_text
from .records import checked_values

log = logging.getLogger(__name__)


class PageVersion(BaseModel):
    path: Text
    text: Text | None  # None: it was removed
    since: Moment | None = None  # None: it was always there
    private: bool = True


def read_docs(path: Path, rules: DocsRules) -> list[PageVersion]:
    """Oldest first. A page that can't be read is skipped, with a warning."""
    is_whole = not path.is_dir() or not (path / ".git").exists()
    # Whoever names a folder of pages means them all, but a clone holds much else.
    rules = DocsRules(paths=("*",)) if is_whole and "paths" not in rules.model_fields_set else rules
    if path.is_dir() or is_page(path.name):
        pages = list(_from_disk(path, rules))
    else:
        pages = [each for each in _from_lines(path) if is_page(each.path) and rules.includes(each.path)]
    if not pages:
        log.warning("%s holds no page of Markdown, MDX or reStructuredText that docs.paths takes in", path)
    return sorted(pages, key=lambda each: (each.since is not None, each.since))


def with_generator(project: Project, given: Path | None, pages: Iterable[PageVersion]) -> Project:
    """With the config files of a site's generator that lie beside the pages or above them, as they decide links."""
    if not given or not (given.is_dir() or is_page(given.name)):
        return project
    root = _root(given.resolve())
    folders = [(it, root / it) for it in {parent for page in pages for parent in Path(page.path).parents}]
    if not (root / ".git").exists():  # mkdocs.yml lies beside the folder of pages
        folders.append((Path(), root.parent))
    found = (it / name for it, folder in folders for name in GENERATOR_FILES if (folder / name).is_file())
    return replace(project, generator_files=frozenset(each.as_posix() for each in found))


def write_docs(pages: Iterable[PageVersion], path: Path) -> None:
    write_lines((each.model_dump() for each in pages), path)


def _from_lines(path: Path) -> Iterator[PageVersion]:
    for page in checked_values(PageVersion, path, MAX_DOCUMENT, 'a page of docs needs a "path" and a "text"'):
        yield page.model_copy(update={"path": page.path.replace("\\", "/").removeprefix("./").lstrip("/")})


def _root(place: Path) -> Path:
    """Paths start at the top of the clone that it is in, if any, as links to GitHub need."""
    folder = place if place.is_dir() else place.parent
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)


def _from_disk(given: Path, rules: DocsRules) -> Iterator[PageVersion]:
    place = given.resolve()
    root = _root(place)
    if not place.exists():
        raise UserError(f"cannot read {given}: No such file or directory")
    files = {each.relative_to(root).as_posix(): each for each in (_walk(place) if place.is_dir() else [place])}
    paths, skipped = choose_pages({path: file.stat().st_size for path, file in files.items()}, rules)
    for sentence in skipped:
        log.warning("%s", sentence)
    for path in paths:
        try:
            yield PageVersion(path=path, text=read_text(files[path], MAX_PAGE_BYTES))
        except UserError as error:
            log.warning("A page of docs is skipped: %s", error)


def _walk(folder: Path) -> Iterator[Path]:
    """It follows no link, which could lead out of a stranger's clone."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name == ".github" or not name.startswith((".", "node_modules"))]
        files = (Path(parent, name) for name in names if is_page(name))
        yield from (file for file in files if file.is_file() and not file.is_symlink())
