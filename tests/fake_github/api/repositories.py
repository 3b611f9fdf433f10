"""Routes for a repository, its people and its files."""

import hashlib
from base64 import encodebytes
from pathlib import PurePosixPath
from urllib.parse import quote

from .. import shapes
from ..model import Json, Repository
from ..timeline import stamp
from . import access, paging
from .call import Call, Refusal, Reply, not_accessible, not_found, route

REPOSITORY = "/repos/{owner}/{repo}"
LARGEST_INLINE = 1024 * 1024


@route("repos/get", f"GET {REPOSITORY}", "metadata:read")
def get_repository(call: Call) -> Reply:
    return Reply(shapes.repository(call.hub, access.repository(call)) | {"network_count": 0, "subscribers_count": 0})


@route(
    "repos/get-collaborator-permission-level",
    f"GET {REPOSITORY}/collaborators/{{username}}/permission",
    "metadata:read",
)
def get_permission(call: Call) -> Reply:
    repository, login = access.repository(call), call.path["username"]
    if not access.reaches(call.hub, call.holder, repository):
        raise not_accessible()
    access.require_role(call, repository, "write")
    if login.lower() not in map(str.lower, repository.roles) and login.lower() not in call.hub.accounts:
        raise Refusal(404, f"{login} is not a user")
    account = call.hub.account(login)
    role = repository.role(account)
    permission = next((level for level in ("admin", "write", "read") if repository.allows(account, level)), "none")
    user = shapes.known_user(call.hub, account) | {"role_name": role, "permissions": shapes.rights(repository, account)}
    return Reply({"permission": permission, "role_name": role, "user": user})


def sha_of(repository: Repository, path: str) -> str:
    """A folder's changes only with a push that touches it."""
    if (content := repository.files.get(path)) is None:
        touches = sum(each.startswith(f"{path}/") for _, paths in repository.commits for each in paths)
        content = f"{repository.id}:{touches}:{path}".encode()
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()


def _paths(repository: Repository) -> list[str]:
    """Files and directories."""
    directories = {str(parent) for path in repository.files for parent in PurePosixPath(path).parents}
    return sorted((directories - {"."}) | repository.files.keys())


def _require_default_branch(repository: Repository, ref: str) -> None:
    if ref.removeprefix("refs/").removeprefix("heads/") not in ("HEAD", repository.default_branch, repository.head):
        raise Refusal(404, f"No commit found for the ref {ref}")


def _entry(call: Call, repository: Repository, path: str) -> Json:
    url = f"{shapes.repository_url(call.hub, repository)}/contents/{quote(path)}"
    return {
        "type": "file" if path in repository.files else "dir",
        "name": path.rpartition("/")[2],
        "path": path,
        "sha": sha_of(repository, path),
        "size": len(repository.files.get(path, b"")),
        "url": url,
        **dict.fromkeys(("git_url", "html_url", "download_url")),
        "_links": {"self": url, "git": None, "html": None},
    }


@route("repos/get-content", f"GET {REPOSITORY}/contents/{{path}}", "contents:read")
def get_content(call: Call) -> Reply:
    repository, path = access.repository(call), call.path["path"].strip("/")
    _require_default_branch(repository, call.query.get("ref", "HEAD"))
    if path not in repository.files:  # a directory comes as JSON, whatever was asked for
        children = [each for each in _paths(repository) if each.rpartition("/")[0] == path]
        if not children:
            raise not_found()
        return Reply([_entry(call, repository, child) for child in children])
    content = repository.files[path]
    if ".raw" in call.accept:
        return Reply(content)
    if len(content) > LARGEST_INLINE:
        return Reply(_entry(call, repository, path) | {"encoding": "none", "content": ""})
    return Reply(_entry(call, repository, path) | {"encoding": "base64", "content": encodebytes(content).decode()})


@route("git/get-tree", f"GET {REPOSITORY}/git/trees/{{tree_sha}}", "contents:read")
def get_tree(call: Call) -> Reply:
    repository = access.repository(call)
    if not repository.files:
        raise Refusal(409, "Git Repository is empty.")
    every = _paths(repository)
    folder = next((f"{path}/" for path in every if sha_of(repository, path) == call.path["tree_sha"]), "")
    if not folder:
        _require_default_branch(repository, call.path["tree_sha"])

    def entry(path: str) -> Json:
        if path in repository.files:
            mode = "120000" if path in repository.symlinks else "100644"
            return {"type": "blob", "mode": mode, "size": len(repository.files[path])}
        return {"type": "tree", "mode": "040000"}

    inside = [path.removeprefix(folder) for path in every if path.startswith(folder)]
    paths = [path for path in inside if "recursive" in call.query or "/" not in path]
    shown = paths[: call.hub.tree_limit] if "recursive" in call.query else paths
    tree = [{"path": path, "sha": sha_of(repository, folder + path), **entry(folder + path)} for path in shown]
    return Reply({"sha": repository.head, "url": str(call.url), "tree": tree, "truncated": shown != paths})


def blobs(repository: Repository) -> dict[str, bytes]:
    """By hash. Only the default branch's present files are kept."""
    return {sha_of(repository, path): content for path, content in repository.files.items()}


@route("git/get-blob", f"GET {REPOSITORY}/git/blobs/{{file_sha}}", "contents:read")
def get_blob(call: Call) -> Reply:
    sha = call.path["file_sha"]
    if (content := blobs(access.repository(call)).get(sha)) is None:
        raise not_found()
    if ".raw" in call.accept:
        return Reply(content)
    described = {"sha": sha, "node_id": f"B_{sha}", "url": str(call.url), "size": len(content)}
    return Reply(described | {"encoding": "base64", "content": encodebytes(content).decode()})


@route("teams/list", "GET /orgs/{org}/teams")
def list_teams(call: Call) -> Reply:
    if "members" not in call.holder.permissions:
        raise not_accessible()
    return Reply([])


def commit_shape(call: Call, repository: Repository, moment: int) -> Json:
    sha = sha_of(repository, f"commit {moment}")
    url, person = f"{shapes.repository_url(call.hub, repository)}/commits/{sha}", {"date": stamp(moment)}
    git = {"url": url, "author": person, "committer": person, "message": "Change files", "comment_count": 0}
    return {
        **dict.fromkeys(("url", "html_url", "comments_url"), url),
        **dict.fromkeys(("author", "committer")),
        "sha": sha,
        "node_id": f"C_{sha}",
        "commit": git | {"tree": {"sha": sha, "url": url}},
        "parents": [],
    }


@route("repos/list-commits", f"GET {REPOSITORY}/commits", "contents:read")
def list_commits(call: Call) -> Reply:
    """Newest first. The files that a repository was created with have no commit."""
    repository, path = access.repository(call), call.query.get("path")

    moments = [moment for moment, paths in reversed(repository.commits) if path is None or path in paths]
    return paging.by_number(call, moments, lambda moment: commit_shape(call, repository, moment))
