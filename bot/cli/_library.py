"""The options with which `search` and `mcp` name a repository, and the library that they open."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

import click

from ..domain.errors import UserError
from ..embeddings import batch_encoder
from ..files.cache import Cache
from ..files.project import named_repository, read_project
from ..settings import Settings, checked_settings
from ..settings.folders import cache_folder, make_private
from ..tools import Call
from ..tools.files import read_library
from ._options import docs_option, pulls_option, releases_option, sibling_option

_OPTIONS = (
    click.option("--history", type=Path, metavar="FILE", help="The repository's issues (JSON, JSON Lines or CSV)."),
    click.option(
        "--repository",
        metavar="OWNER/NAME",
        help="Keep a local copy of this repository, with GITHUB_TOKEN. Beside files, it only says whose they are.",
    ),
    click.option("--config", type=Path, metavar="FILE", help="A tracetriage.yml to apply to the files."),
    pulls_option,
    releases_option,
    docs_option,
    sibling_option,
)


def user_cache() -> Cache:
    return Cache(cache_folder() / "files")


def in_user_cache(settings: Settings) -> Settings:
    """With the sentence model and its vectors there, unless DATA_DIR is set."""
    if "data_dir" in settings.model_fields_set or settings.sentence_model == "off":
        return settings
    with suppress(OSError):  # a search can do without
        make_private(cache_folder())  # it gets the vectors of private texts
    return settings.model_copy(update={"data_dir": cache_folder()})


def library_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


@asynccontextmanager
async def opened_library(
    progress: Callable[[str], None],
    history: Path | None,
    repository: str | None,
    config: Path | None,
    pulls: Path | None,
    releases: Path | None,
    docs: Path | None,
    siblings: tuple[str, ...],
) -> AsyncIterator[Call]:
    project = replace(read_project(config), repository=named_repository(repository))
    if not (has_files := bool(history or pulls or docs or siblings)) and (config or releases or not repository):
        raise UserError("say what to search: --repository OWNER/NAME alone, or files, such as --history FILE")
    # These run in other people's clones, whose .env must not say where the token goes.
    settings = in_user_cache(checked_settings({}))
    if has_files:
        encode = batch_encoder(settings, fetch=True)
        yield read_library(project, encode, history, pulls, releases, docs, siblings, user_cache(), progress).call
    else:
        from ..tools.local import local_copy  # the store and the HTTP libraries are slow to import

        async with local_copy(project.full_name, settings, progress) as copy:
            yield copy.call
