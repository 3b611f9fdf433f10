"""The default branch's files: their list, and the text of many at once."""

import logging
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..text.decoding import decode
from .errors import GitHubError, NoPermission, NotFound, Refused
from .repository import RAW, RepositoryApi, ask_repository, in_smaller_parts

EMPTY_REPOSITORY = 409
MOST_FOLDERS = 200
SYMLINK = "120000"

log = logging.getLogger(__name__)


class File(NamedTuple):
    sha: str
    size: int
    is_link: bool


async def fetch_tree(api: RepositoryApi, branch: str) -> frozenset[str]:
    try:
        return frozenset(await list_files(api, branch))
    except GitHubError as error:
        if _shows_no_files(error):
            return frozenset()
        raise


async def top_folder(api: RepositoryApi) -> tuple[str | None, dict[str, str]]:
    """Its hash, if there is one to read, and those of what it holds, by name. It costs no quota while unchanged."""
    try:
        top = await api.tree("HEAD", recursive=False)
    except GitHubError as error:
        if _shows_no_files(error):
            return None, {}
        raise
    return top["sha"], {entry["path"]: entry["sha"] for entry in top["tree"]}


async def list_files(api: RepositoryApi, tree: str) -> dict[str, File]:
    """By path. GitHub cuts a large tree short, and then it is fetched folder by folder."""
    files: dict[str, File] = {}
    folders = deque([("", tree)])
    for _ in range(MOST_FOLDERS):
        prefix, sha = folders.popleft()
        whole = await api.tree(sha, recursive=True)
        files |= _files(prefix, whole)
        if whole.get("truncated"):
            top = await api.tree(sha, recursive=False)
            files |= _files(prefix, top)
            folders += [(f"{prefix}{each['path']}/", each["sha"]) for each in top["tree"] if each["type"] == "tree"]
        if not folders:
            return files
    log.warning("%s is too large to list whole, so the files in %d folders are unknown", api.full_name, len(folders))
    return files


async def fetch_texts(api: RepositoryApi, hashes: Sequence[str]) -> list[str]:
    """Of the first files, or all. GraphQL gives them in one request, except those that are long or not in UTF-8."""

    async def ask(count: int) -> Any:
        blob = "{ ... on Blob { text isTruncated } }"
        return await ask_repository(api, " ".join(f'b{n}: object(oid: "{hashes[n]}") {blob}' for n in range(count)))

    found: dict[str, Any] = {}
    count = len(hashes)
    with suppress(Refused):
        found, count = await in_smaller_parts(ask, count)
    return [await _text(api, sha, found.get(f"b{place}")) for place, sha in enumerate(hashes[:count])]


async def _text(api: RepositoryApi, sha: str, blob: Any) -> str:
    if blob and (text := blob["text"]) is not None and not blob["isTruncated"] and "\ufffd" not in text:
        return str(text)
    return decode((await api.get(f"git/blobs/{sha}", accept=RAW)).content)


def _shows_no_files(error: GitHubError) -> bool:
    return isinstance(error, NotFound | NoPermission) or error.status == EMPTY_REPOSITORY


def _files(prefix: str, tree: Any) -> dict[str, File]:
    blobs = (entry for entry in tree["tree"] if entry["type"] == "blob")
    return {prefix + it["path"]: File(it["sha"], it.get("size", 0), it["mode"] == SYMLINK) for it in blobs}
