"""The fake agrees with GitHub's published schemas, and the checker notices when something does not."""

import graphql
import pytest

from tests.fake_github import schemas, shapes
from tests.fake_github.api import ROUTES
from tests.fake_github.api.repositories import sha_of
from tests.needs import require

HOME = "/repos/acme/widgets"


@pytest.fixture(autouse=True)
def _published_schemas():
    require(schemas.present(), "GitHub's schemas (.ci/fetch-schemas)")


@pytest.mark.parametrize("github", ["github.com", "enterprise"], indirect=True)
async def test_every_route_answers_as_described(github, repo, installation, call, received):
    original, issue = (
        github.open_issue(repo, "Crash", "It broke", labels=["bug"]),
        github.open_issue(repo, "No body", by=None),
    )
    github.open_pull_request(repo, "A fix")
    github.push(repo, {"NEWS": "A fix", ".github/workflows/nightly.yml": ""})
    repo.caches[7] = "pip-linux"
    github.release(repo, "v1.0")
    github.assign(original, "maintainer")
    comment = f"{HOME}/issues/comments/{github.comment(issue, 'Hello', by=None).id}"
    await github.delivered()
    github.manifest_codes["code"] = github.clock.now() + 60
    requests = {
        github.app_jwt(): [
            ("GET /app",),
            ("GET /app/installations",),
            (f"GET /app/installations/{installation.id}",),
            (f"POST /app/installations/{installation.id}/access_tokens", {"repository_ids": [repo.id]}),
            (f"GET {HOME}/installation",),
            ("GET /app/hook/config",),
            ("PATCH /app/hook/config", {"content_type": "json"}),
            ("GET /app/hook/deliveries",),
            (f"POST /app/hook/deliveries/{github.deliveries.attempts[0].id}/attempts",),
        ],
        None: [("POST /app-manifests/code/conversions",)],
        github.user_token("triager"): [
            ("GET /user",),
            ("GET /user/installations",),
            (f"GET /user/installations/{installation.id}/repositories",),
        ],
        github.actions_token(repo, {"actions": "write", "members": "read"}): [
            (f"GET {HOME}/actions/caches",),
            (f"DELETE {HOME}/actions/caches/7",),
            (f"POST {HOME}/actions/workflows/nightly.yml/dispatches", {"ref": "main"}),
            (f"GET {HOME}/actions/workflows/nightly.yml/runs",),
            ("GET /orgs/acme/teams",),
        ],
        github.installation_token(installation): [
            ("GET /installation/repositories",),
            ("GET /rate_limit",),
            (f"GET {HOME}",),
            (f"GET /repositories/{repo.id}",),
            (f"GET {HOME}/collaborators/triager/permission",),
            (f"GET {HOME}/contents/.github/CODEOWNERS",),
            (f"GET {HOME}/contents/src",),
            (f"GET {HOME}/contents",),
            (f"GET {HOME}/commits",),
            (f"GET {HOME}/releases",),
            (f"GET {HOME}/tags",),
            (f"POST {HOME}/issues", {"title": "Opened by the App"}),
            (f"GET {HOME}/compare/v1.0...v1.0",),
            (f"GET {HOME}/git/trees/main?recursive=1",),
            (f"GET {HOME}/git/blobs/{sha_of(repo, 'NEWS')}",),
            (
                f"PATCH {HOME}/issues/2",
                {"state": "closed", "state_reason": "duplicate", "duplicate_issue_id": original.id},
            ),
            (f"POST {HOME}/issues/2/comments", {"body": "Thanks"}),
            (f"POST {HOME}/issues/2/labels", {"labels": ["area/new one"]}),
            (f"POST {HOME}/issues/2/assignees", {"assignees": ["triager"]}),
            (f"DELETE {HOME}/issues/2/assignees", {"assignees": ["triager"]}),
            (f"GET {HOME}/issues?state=all",),
            (f"GET {HOME}/issues/1",),
            (f"GET {HOME}/issues/2/comments",),
            (f"GET {HOME}/issues/2/events",),
            (f"GET {HOME}/issues/comments",),
            (f"GET {HOME}/issues/2/labels",),
            (f"GET {HOME}/labels",),
            (f"GET {HOME}/assignees",),
            (f"DELETE {HOME}/issues/2/labels/area%2Fnew%20one",),
            (f"POST {comment}/reactions", {"content": "eyes"}),
            (f"GET {comment}/reactions",),
            (f"PATCH {comment}", {"body": "Edited"}),
            (f"GET {comment}",),
            (f"DELETE {comment}",),
            ("GET /search/issues?q=crash+is:issue",),
            ("GET /search/issues?q=%22broke%22+OR+crash+is:issue&search_type=hybrid",),
            (f"POST {github.graphql_url}", {"query": "{ rateLimit { remaining } }"}),
        ],
    }
    github.limits.enabled = True
    for token, lines in requests.items():
        for line in lines:
            assert (await call(*line, token=token)).status < 300, line
    assert set(ROUTES) <= github.checker.seen
    assert github.violations == []


def test_routes_have_the_published_methods_and_paths(github):
    published = {name: each["request"] for name, each in github.checker.description["operations"].items()}
    assert published == {name: f"{each.method} {each.path}" for name, each in ROUTES.items() if name != "graphql"}


async def test_every_event_arrives_signed_and_as_described(github, repo, installation, received):
    expected = []

    def sends(names, action, *arguments, **options):
        expected.extend(names.split())
        return action(*arguments, **options)

    other = github.create_repository("acme/other", labels=["bug"])
    sends("ping", github.ping)
    sends("release/published", github.release, repo, "v1.0")
    sends("installation_repositories/added", github.add_repositories, installation, other)
    original = sends("issues/opened", github.open_issue, repo, "First", by=None)
    issue = sends("issues/opened issues/labeled", github.open_issue, repo, "Second", "Text", labels=["bug"])
    sends("issues/edited", github.edit_issue, issue, title="New", body="Newer")
    sends("issues/closed", github.close_issue, issue, duplicate_of=original)
    sends("issues/reopened", github.reopen_issue, issue)
    sends("issues/unlabeled", github.unlabel, issue, "bug")
    sends("issues/assigned", github.assign, issue, "triager")
    sends("issues/unassigned", github.unassign, issue, "triager")
    sends("issues/locked", github.lock, issue)
    sends("issues/unlocked", github.unlock, issue)
    pull = sends("pull_request/opened", github.open_pull_request, repo, "Fix", by=None)
    sends("pull_request/edited", github.edit_issue, pull, title="Mend", body=f"Fixes #{original.number}")
    sends("pull_request/converted_to_draft", github.set_draft, pull, True)
    sends("pull_request/ready_for_review", github.set_draft, pull, False)
    sends("pull_request/synchronize", github.push_to_pull_request, pull, ["src/core/main.py"])
    sends("pull_request/labeled", github.label, pull, "bug")
    sends("pull_request/closed", github.close_issue, pull)
    sends("pull_request/reopened", github.reopen_issue, pull)
    sends("pull_request/closed issues/closed", github.merge, pull)
    for target, by in ((issue, "reporter"), (pull, github.bot)):
        comment = sends("issue_comment/created", github.comment, target, "Hello", by=by)
        sends("", github.react, comment, "+1")
        sends("issue_comment/edited", github.edit_comment, comment, "Bye")
        sends("issue_comment/deleted", github.delete_comment, comment)
    asked = sends("repository/edited discussion/created", github.open_discussion, repo, "How?", by=None)
    sends("discussion/edited", github.edit_discussion, asked, body="And why?")
    for take_back, name in (
        (github.unanswer, "discussion/unanswered"),
        (github.delete_answer, "discussion_comment/deleted"),
    ):
        sends("discussion_comment/created discussion/answered", github.answer, asked, "So.")
        sends("discussion_comment/edited", github.edit_answer, asked, "Like so.")
        sends(name, take_back, asked)
    sends("discussion/closed", github.close_discussion, asked, "outdated")
    sends("discussion/deleted", github.delete_discussion, asked)
    sends("issues/transferred issues/opened", github.transfer_issue, issue, other)
    sends("issues/deleted", github.delete_issue, original)
    sends("", github.delete_issue, pull)
    sends("push", github.push, repo, {"new.txt": "x", "src/core/main.py": None})
    sends("repository/renamed", github.rename_repository, repo, "gadgets")
    sends("repository/archived", github.archive, repo)
    sends("repository/unarchived", github.archive, repo, False)
    sends("repository/privatized", github.set_private, repo)
    sends("repository/publicized", github.set_private, repo, False)
    sends("installation_target/renamed", github.rename_account, "acme", "apex")
    sends("installation/new_permissions_accepted", github.accept_permissions, installation)
    sends("installation/suspend", github.suspend, installation)
    sends("", github.open_issue, repo, "While suspended")
    sends("installation/unsuspend", github.unsuspend, installation)
    sends("installation_repositories/removed", github.remove_repositories, installation, other)
    sends("", github.open_issue, other, "Outside the installation")
    personal = github.create_repository("owner/notes", organisation=False)
    sends("installation/created", github.install, account="owner")
    sends("repository/transferred", github.transfer_repository, other, "owner")
    sends("repository/deleted", github.delete_repository, personal)
    sends("github_app_authorization/revoked", github.revoke_authorization, "triager")
    sends("installation/deleted", github.uninstall, installation)
    await github.delivered()
    assert [name for name, _, _ in received] == expected
    assert github.violations == []


def test_the_graphql_schema_is_a_subset_of_the_published_one():
    published, fake = schemas.graphql(schemas.GRAPHQL), schemas.graphql(schemas.FAKE_GRAPHQL)
    assert graphql.find_breaking_changes(fake, published) == []
    for name, kind in fake.type_map.items():
        for field_name, field in getattr(kind, "fields", {}).items():
            assert str(field.type) == str(published.type_map[name].fields[field_name].type), f"{name}.{field_name}"


@pytest.mark.parametrize(
    ("line", "body", "complaint"),
    [
        (f"POST {HOME}/issues/1/comments", {"body": 7}, "$.body: 7 is not of type 'string'"),
        (f"POST {HOME}/issues/1/comments", None, "None is not of type 'object'"),
        (f"PATCH {HOME}/issues/1", {"duplicate_of": 2}, "has no field duplicate_of"),
        (f"PATCH {HOME}/issues/1", {"state_reason": "DUPLICATE"}, "'DUPLICATE' is not one of"),
        (f"GET {HOME}/issues?order=asc", None, "has no parameter order"),
        (f"GET {HOME}/issues?per_page=many", None, "parameter per_page"),
        (f"GET {HOME}/issues?since=2024-01-01", None, "is not a 'date-time'"),
        (f"GET {HOME}/issue/1", None, "no route"),
        ("GET /search/issues", None, "lacks the parameter q"),
        ("POST /graphql", {"query": "{ rateLimit { left } }"}, "Cannot query field 'left'"),
        ("POST /graphql", {"query": "{ viewer { login } }"}, "valid on GitHub, but"),
    ],
)
async def test_a_wrong_request_is_caught(github, repo, call, line, body, complaint):
    github.open_issue(repo, "Crash")
    await call(line, body)
    assert complaint in github.violations[0]
    github.violations.clear()


async def test_a_wrong_response_and_a_wrong_webhook_are_caught(github, repo, call, monkeypatch):
    right = shapes.issue
    monkeypatch.setattr(shapes, "issue", lambda *arguments: right(*arguments) | {"number": "1"})
    github.open_issue(repo, "Crash")
    await call(f"GET {HOME}/issues")
    assert github.violations == [
        "webhook issues/opened: $.issue.number: '1' is not of type 'integer'",
        "response 200 of issues/list-for-repo: $[0].number: '1' is not of type 'integer'",
    ]
    github.violations.clear()
