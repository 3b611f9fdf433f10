"""The JSON that REST and webhooks show for each thing."""

from collections import Counter
from urllib.parse import quote

from .model import (
    REACTIONS,
    Account,
    App,
    Comment,
    Discussion,
    DiscussionComment,
    Installation,
    Issue,
    IssueEvent,
    Json,
    Label,
    Pull,
    Reaction,
    Repository,
    Tag,
)
from .timeline import stamp
from .world import World

LONG_AGO = "2020-01-01T00:00:00Z"
USER_LINKS = ("events", "followers", "following", "gists", "organizations", "received_events", "repos", "starred", "subscriptions")  # fmt: skip
REPOSITORY_LINKS = (
    "archive", "assignees", "blobs", "branches", "collaborators", "comments", "commits", "compare", "contents",
    "contributors", "deployments", "downloads", "events", "forks", "git_commits", "git_refs", "git_tags", "hooks",
    "issue_comment", "issue_events", "issues", "keys", "labels", "languages", "merges", "milestones", "notifications",
    "pulls", "releases", "stargazers", "statuses", "subscribers", "subscription", "tags", "teams", "trees",
)  # fmt: skip
REPOSITORY_COUNTS = (
    "forks", "forks_count", "open_issues", "open_issues_count", "size", "stargazers_count", "watchers", "watchers_count",
)  # fmt: skip


def _ids(prefix: str, number: int) -> Json:
    return {"id": number, "node_id": f"{prefix}_{number:x}"}


def user(world: World, account: Account | None) -> Json | None:
    return known_user(world, account) if account else None


def known_user(world: World, account: Account) -> Json:
    url = f"{world.api_url}/users/{quote(account.login)}"
    return {
        "login": account.login,
        **_ids("U", account.id),
        "type": account.type,
        "site_admin": False,
        "gravatar_id": "",
        "url": url,
        "html_url": f"{world.web_url}/{quote(account.login)}",
        "avatar_url": f"{world.web_url}/avatars/{account.id}",
        **{f"{link}_url": f"{url}/{link}" for link in USER_LINKS},
    }


def profile(world: World, account: Account) -> Json:
    return {
        **known_user(world, account),
        **dict.fromkeys(("bio", "blog", "company", "email", "hireable", "location", "name")),
        **dict.fromkeys(("followers", "following", "public_gists", "public_repos"), 0),
        **dict.fromkeys(("created_at", "updated_at"), LONG_AGO),
    }


def organisation(world: World, account: Account) -> Json:
    url = f"{world.api_url}/orgs/{account.login}"
    return {
        "login": account.login,
        **_ids("O", account.id),
        "url": url,
        "description": None,
        "avatar_url": f"{world.web_url}/avatars/{account.id}",
        **{
            f"{link}_url": f"{url}/{link}"
            for link in ("repos", "events", "hooks", "issues", "members", "public_members")
        },
    }


def app(world: World, item: App) -> Json:
    return {
        **_ids("A", item.id),
        "slug": item.slug,
        "name": item.name,
        "owner": user(world, item.owner),
        "description": None,
        "external_url": world.web_url,
        "html_url": f"{world.web_url}/apps/{item.slug}",
        "created_at": LONG_AGO,
        "updated_at": LONG_AGO,
        "permissions": dict(item.permissions),
        "events": list(item.events),
    }


def installation_reference(item: Installation) -> Json:
    return _ids("IN", item.id)


def selection(item: Installation) -> str:
    return "all" if item.selected is None else "selected"


def installation(world: World, item: Installation) -> Json:
    return {
        "id": item.id,
        "account": user(world, item.account),
        "app_id": world.app.id,
        "app_slug": world.app.slug,
        "target_id": item.account.id,
        "target_type": item.account.type,
        "repository_selection": selection(item),
        "access_tokens_url": f"{world.api_url}/app/installations/{item.id}/access_tokens",
        "repositories_url": f"{world.api_url}/installation/repositories",
        "html_url": f"{world.web_url}/settings/installations/{item.id}",
        "permissions": dict(item.permissions),
        "events": list(world.app.events),
        "single_file_name": None,
        "created_at": stamp(item.created_at),
        "updated_at": stamp(item.created_at),
        "suspended_at": stamp(item.suspended_at),
        "suspended_by": user(world, world.app.owner) if item.suspended_at else None,
    }


def repository_url(world: World, item: Repository) -> str:
    return f"{world.api_url}/repos/{item.full_name}"


def short_repository(item: Repository) -> Json:
    return {**_ids("R", item.id), "name": item.name, "full_name": item.full_name, "private": item.private}


def repository(world: World, item: Repository) -> Json:
    url, page = repository_url(world, item), f"{world.web_url}/{item.full_name}"
    return {
        **short_repository(item),
        "owner": user(world, item.owner),
        "url": url,
        "default_branch": item.default_branch,
        "archived": item.archived,
        "visibility": "private" if item.private else "public",
        "has_issues": item.has_issues,
        "has_discussions": item.has_discussions,
        "topics": [],
        **dict.fromkeys(("html_url", "svn_url"), page),
        **dict.fromkeys(("clone_url", "git_url", "ssh_url"), f"{page}.git"),
        **dict.fromkeys(("created_at", "updated_at", "pushed_at"), stamp(item.created_at)),
        **dict.fromkeys(("description", "homepage", "language", "license", "mirror_url")),
        **dict.fromkeys(("fork", "disabled"), False),
        **{f"has_{feature}": False for feature in ("downloads", "pages", "projects", "wiki")},
        **dict.fromkeys(REPOSITORY_COUNTS, 0),
        **{f"{link}_url": f"{url}/{link}" for link in REPOSITORY_LINKS},
    }


def label(world: World, where: Repository, item: Label) -> Json:
    return {
        **_ids("LA", item.id),
        "url": f"{repository_url(world, where)}/labels/{quote(item.name, safe='')}",
        "name": item.name,
        "color": item.color,
        "default": False,
        **dict.fromkeys(("description", "archived_at", "archived_by")),
    }


def labels(world: World, item: Issue) -> list[Json]:
    return [label(world, item.repository, item.repository.labels[name.lower()]) for name in item.labels]


def association(where: Repository, account: Account | None) -> str:
    if account is where.owner:
        return "OWNER"
    return "COLLABORATOR" if account and where.is_member(account) else "NONE"


def _totals(url: str, reactions: list[Reaction]) -> Json:
    counts = Counter(each.content for each in reactions)
    return {"url": f"{url}/reactions", "total_count": len(reactions), **{name: counts[name] for name in REACTIONS}}


def issue_page(world: World, item: Issue) -> str:
    return f"{world.web_url}/{item.repository.full_name}/{'pull' if item.is_pull_request else 'issues'}/{item.number}"


def _milestone(world: World, item: Issue) -> Json:
    url, made = f"{repository_url(world, item.repository)}/milestones/1", stamp(item.repository.created_at)
    return {
        **_ids("MI", 1),
        **dict.fromkeys(("url", "html_url", "labels_url"), url),
        **dict.fromkeys(("description", "creator", "closed_at", "due_on")),
        "number": 1,
        "title": item.milestone,
        "state": "open",
        "open_issues": 1,
        "closed_issues": 0,
        "created_at": made,
        "updated_at": made,
    }


def issue(world: World, item: Issue) -> Json:
    home, page = repository_url(world, item.repository), issue_page(world, item)
    url = f"{home}/issues/{item.number}"
    assignees = [user(world, account) for account in item.assignees]
    closers = [event.actor for event in item.events if event.type == "ClosedEvent"]
    shape = {
        **_ids("I", item.id),
        "number": item.number,
        "title": item.title,
        "body": item.body or None,
        "user": user(world, item.author),
        "author_association": association(item.repository, item.author),
        "state": item.state,
        "state_reason": item.state_reason,
        "locked": item.locked,
        "active_lock_reason": None,
        "labels": labels(world, item),
        "assignee": assignees[0] if assignees else None,
        "assignees": assignees,
        "milestone": item.milestone and _milestone(world, item),
        "type": item.type and {**_ids("IT", 1), "name": item.type, "description": None},
        "comments": len(item.comments),
        "reactions": _totals(url, []),
        "created_at": stamp(item.created_at),
        "updated_at": stamp(item.updated_at),
        "closed_at": stamp(item.closed_at),
        "closed_by": user(world, closers[-1]) if closers else None,
        "url": url,
        "html_url": page,
        "repository_url": home,
        **{f"{link}_url": f"{url}/{link}" for link in ("labels", "comments", "events")},
    }
    if item.pull:
        links = {"html_url": page, "diff_url": f"{page}.diff", "patch_url": f"{page}.patch"}
        merged_at = stamp(item.pull.merge.created_at) if item.pull.merge else None
        shape["pull_request"] = {"url": f"{home}/pulls/{item.number}", "merged_at": merged_at, **links}
        shape |= {"draft": item.pull.draft, "state_reason": None}
    return shape


def pull_request(world: World, item: Issue, pull: Pull) -> Json:
    """As a webhook shows it."""
    shape, home = announced_issue(world, item), item.repository
    url = shape["pull_request"]["url"]
    branch = {"label": "", "sha": home.head, "user": user(world, home.owner), "repo": repository(world, home)}
    links = ("commits", "review_comments", "review_comment", "comments", "statuses", "issue")
    return {
        **{name: value for name, value in shape.items() if name not in ("pull_request", "reactions", "type")},
        **shape["pull_request"],
        **{f"{link}_url": f"{url}/{link}" for link in links},
        **dict.fromkeys(("auto_merge", "mergeable", "merged_by")),
        **dict.fromkeys(("additions", "deletions", "commits", "review_comments"), 1),
        **{f"requested_{whom}": [] for whom in ("reviewers", "teams")},
        "_links": {link: {"href": url} for link in (*links, "html", "self")},
        "base": branch | {"ref": pull.base},
        "head": branch | {"ref": f"change-{item.number}"},
        "changed_files": len(pull.files),
        "merged": pull.merge is not None,
        "merge_commit_sha": pull.merge.sha if pull.merge else "f" * 40,  # until then, that of a trial merge
        "mergeable_state": "unknown",
        "maintainer_can_modify": False,
    }


def announced_issue(world: World, item: Issue) -> Json:
    """Where REST shows a deleted author as null, a webhook shows "ghost"."""
    return issue(world, item) | {"user": user(world, item.author or world.account("ghost"))}


def found_issue(world: World, item: Issue) -> Json:
    shape = issue(world, item) | {"score": 1.0}
    if not item.body:  # in a search result it may be absent, but not null
        del shape["body"]
    return shape


def comment(world: World, item: Comment) -> Json:
    home = repository_url(world, item.issue.repository)
    url = f"{home}/issues/comments/{item.id}"
    via = world.app if item.through_app else item.author and item.author.app
    return {
        **_ids("IC", item.id),
        "body": item.body,
        "user": user(world, item.author),
        "author_association": association(item.issue.repository, item.author),
        "performed_via_github_app": app(world, via) if world.names_apps and via else None,
        "reactions": _totals(url, item.reactions),
        "created_at": stamp(item.created_at),
        "updated_at": stamp(item.updated_at),
        "url": url,
        "html_url": f"{issue_page(world, item.issue)}#issuecomment-{item.id}",
        "issue_url": f"{home}/issues/{item.issue.number}",
    }


def discussion(world: World, item: Discussion) -> Json:
    home, page = item.repository, f"{world.web_url}/{item.repository.full_name}/discussions/{item.number}"
    category = {"id": home.id, "repository_id": home.id, "name": "Q&A", "slug": "q-a", "is_answerable": True}
    category |= dict.fromkeys(("emoji", "description"), "")
    return {
        **_ids("D", item.id),
        "number": item.number,
        "title": item.title,
        "body": item.body,
        "user": user(world, item.author),
        "author_association": association(home, item.author),
        "category": category | dict.fromkeys(("created_at", "updated_at"), stamp(home.created_at)),
        "state": "closed" if item.state_reason else "open",
        "state_reason": item.state_reason,
        "locked": False,
        "active_lock_reason": None,
        "comments": int(bool(item.answer)),
        "answer_html_url": item.answer and f"{page}#discussioncomment-{item.answer.id}",
        "answer_chosen_at": item.answer and stamp(item.answer.created_at),
        "answer_chosen_by": item.answer and user(world, item.author),
        "created_at": stamp(item.created_at),
        "updated_at": stamp(item.updated_at),
        "html_url": page,
        "repository_url": repository_url(world, home),
    }


def discussion_comment(world: World, parent: Discussion, item: DiscussionComment) -> Json:
    home = parent.repository
    page = f"{world.web_url}/{home.full_name}/discussions/{parent.number}#discussioncomment-{item.id}"
    return {
        **_ids("DC", item.id),
        "body": item.body,
        "user": user(world, item.author),
        "author_association": association(home, item.author),
        "discussion_id": parent.id,
        "parent_id": None,
        "child_comment_count": 0,
        "reactions": _totals(page, []),
        "created_at": stamp(item.created_at),
        "updated_at": stamp(item.updated_at),
        "html_url": page,
        "repository_url": home.full_name,
    }


def reaction(world: World, item: Reaction) -> Json:
    return {
        **_ids("REA", item.id),
        "user": user(world, item.author),
        "content": item.content,
        "created_at": stamp(item.created_at),
    }


def rights(where: Repository, account: Account) -> Json:
    roles = {"pull": "read", "triage": "triage", "push": "write", "maintain": "maintain", "admin": "admin"}
    return {right: where.allows(account, role) for right, role in roles.items()}


EVENT_NAMES = {
    "LabeledEvent": "labeled",
    "UnlabeledEvent": "unlabeled",
    "AssignedEvent": "assigned",
    "UnassignedEvent": "unassigned",
    "TransferredEvent": "transferred",
    "ClosedEvent": "closed",
    "ReopenedEvent": "reopened",
    "IssueTypeAddedEvent": "issue_type_added",
    "IssueTypeRemovedEvent": "issue_type_removed",
}


def issue_event(world: World, item: Issue, event: IssueEvent) -> Json:
    return {
        "id": event.id,
        "node_id": f"E_{event.id:x}",
        "url": f"{world.api_url}/repos/{item.repository.full_name}/issues/events/{event.id}",
        "actor": user(world, event.actor or world.account("ghost")),
        "event": EVENT_NAMES[event.type],
        "commit_id": None,
        "commit_url": None,
        "created_at": stamp(event.created_at),
        "performed_via_github_app": None,
        **({"label": {"name": event.label, "color": "ededed"}} if event.label else {}),
        **({"assignee": user(world, event.assignee), "assigner": user(world, event.actor)} if event.assignee else {}),
    }


def release(world: World, home: Repository, tag: Tag) -> Json:
    url = f"{repository_url(world, home)}/releases/{tag.id}"
    return {
        **dict.fromkeys(("url", "assets_url", "upload_url", "html_url", "tarball_url", "zipball_url"), url),
        **dict.fromkeys(("created_at", "published_at", "updated_at"), stamp(tag.published_at)),
        **dict.fromkeys(("name", "tag_name"), tag.name),
        **dict.fromkeys(("draft", "immutable"), False),
        "id": tag.id,
        "node_id": f"RE_{tag.id}",
        "author": user(world, home.owner),
        "prerelease": tag.prerelease,
        "target_commitish": home.default_branch,
        "assets": [],
        "body": None,
    }
