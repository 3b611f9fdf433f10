"""Which kinds of a repository's documents a token may read. A fine-grained one has a permission for each."""

import asyncio

from ..domain.issue import Repository
from .errors import Refused
from .files import top_folder
from .repository import RepositoryApi, ask_repository

KINDS = ("issue", "pull", "discussion", "docs")


async def readable_kinds(api: RepositoryApi, repository: Repository) -> list[str]:
    """`repository` is as GitHub has just shown it to this token."""
    if not repository.has_issues:
        return []
    if not repository.private:
        return list(KINDS)
    lists = (_may_list(api, name) for name in ("issues", "pullRequests", "discussions"))
    allowed = await asyncio.gather(*lists, _has_files(api))
    return [kind for kind, is_allowed in zip(KINDS, allowed, strict=True) if is_allowed]


async def _may_list(api: RepositoryApi, name: str) -> bool:
    try:
        listed = (await ask_repository(api, f"{name}(first: 1) {{ totalCount nodes {{ number }} }}"))[name]
    except Refused:
        return False
    return bool(listed and (any(listed["nodes"]) or (name == "issues" and not listed["totalCount"])))


async def _has_files(api: RepositoryApi) -> bool:
    return (await top_folder(api))[0] is not None
