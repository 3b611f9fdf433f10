"""Routes for releases, tags and comparisons."""

from .. import shapes
from ..model import Json, Tag
from . import access, paging
from .call import Call, Refusal, Reply, not_found, route
from .repositories import REPOSITORY, commit_shape


@route("repos/list-releases", f"GET {REPOSITORY}/releases", "contents:read")
def list_releases(call: Call) -> Reply:
    repository = access.repository(call)
    published = [tag for tag in reversed(repository.tags.values()) if tag.published_at]
    return paging.by_number(call, published, lambda tag: shapes.release(call.hub, repository, tag))


@route("repos/list-tags", f"GET {REPOSITORY}/tags", "metadata:read")
def list_tags(call: Call) -> Reply:
    repository = access.repository(call)
    url = shapes.repository_url(call.hub, repository)

    def shape(tag: Tag) -> Json:
        commit = {"sha": f"{tag.id:040x}", "url": url}
        return {"name": tag.name, "node_id": f"T_{tag.id}", "commit": commit, "zipball_url": url, "tarball_url": url}

    return paging.by_number(call, sorted(repository.tags.values(), key=lambda tag: tag.name, reverse=True), shape)


@route("repos/compare-commits", f"GET {REPOSITORY}/compare/{{base}}...{{head}}", "contents:read")
def compare(call: Call) -> Reply:
    """Only of a tag with a fix's commit, or with itself."""
    repository, head = access.repository(call), call.path["head"]
    tag = repository.tags.get(call.path["base"])
    if tag is None or head not in (tag.name, *(commit.sha for commit in repository.fixes)):
        raise not_found()
    if not tag.is_comparable:
        raise Refusal(500, "Server Error")
    status = "identical" if head == tag.name else "behind" if head in tag.holds else "diverged"
    return Reply(
        dict.fromkeys(("url", "html_url", "permalink_url", "diff_url", "patch_url"), str(call.url))
        | dict.fromkeys(("base_commit", "merge_base_commit"), commit_shape(call, repository, repository.created_at))
        | dict.fromkeys(("ahead_by", "total_commits"), int(status == "diverged"))
        | {"status": status, "behind_by": int(status != "identical"), "commits": []}
    )
