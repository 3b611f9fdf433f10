import httpx
import pytest

from tracetriage.domain.payloads import ThreadJson
from tracetriage.github.client import Client, Connection, FixedToken
from tracetriage.github.errors import (
    Forbidden,
    GitHubError,
    Gone,
    NoPermission,
    NotFound,
    RateLimited,
    Unavailable,
    error_for,
    graphql_error,
)
from tracetriage.github.releases import list_releases
from tracetriage.github.repository import RepositoryApi
from tracetriage.github.writes import create_comment


@pytest.fixture
async def client(github):
    async with Connection(github.api_url) as connection:
        yield Client(connection, FixedToken(github.personal_token("maintainer")))


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("502", Unavailable),
        ("disconnect", Unavailable),
        ("primary-429", RateLimited),
        ("secondary-403-bare", RateLimited),
        ("forbidden", NoPermission),
        ("404", NotFound),
        ("410", Gone),
    ],
)
async def test_refusals_are_told_apart_and_never_retried(github, client, fault, error):
    issue = github.open_issue(github.create_repository(), "Title", "")
    github.faults.add(fault)
    with pytest.raises(GitHubError) as raised:
        await create_comment(RepositoryApi(client, "acme/widgets"), issue.number, "Text")
    assert type(raised.value) is error
    assert issue.comments == []


async def test_a_write_follows_a_rename_but_not_a_transfer(github, client):
    repo = github.create_repository()
    stays, leaves = github.open_issue(repo, "One", ""), github.open_issue(repo, "Two", "")
    github.transfer_issue(leaves, github.create_repository("acme/other"))
    github.rename_repository(repo, "gadgets")
    api = RepositoryApi(client, "acme/widgets")
    await create_comment(api, stays.number, "Text")
    assert [comment.body for comment in stays.comments] == ["Text"]
    with pytest.raises(Gone):
        await api.issue(2)


async def test_the_token_goes_to_no_other_origin(github, client):
    with pytest.raises(GitHubError, match="another host"):
        await client.get(f"{github.web_url}/next-page")


@pytest.mark.parametrize("name", ["abuse-reports", "unlocked", "archived-docs"])
def test_a_name_that_an_error_quotes_does_not_decide_its_kind(name):
    unseen = {"type": "NOT_FOUND", "message": f"Could not resolve to a Repository with the name 'acme/{name}'."}
    assert graphql_error(httpx.Response(200, json={"data": {"repository": None}, "errors": [unseen]})) is None
    said = {"message": f"The `{name}` organization has an IP allow list enabled"}
    assert type(error_for(httpx.Response(403, json=said, request=httpx.Request("GET", "/")))) is Forbidden


def test_a_label_without_a_name_is_left_out():
    labels = [None, {"id": 4}, {"name": None}, {"name": "bug"}]
    events = [{"label": label, "created_at": "2025-03-01T00:00:00Z"} for label in labels]
    thread = ThreadJson.model_validate({"labels": labels, "label_events": events}).to_thread()
    assert (thread.issue.labels, [event.label for event in thread.label_events]) == (("bug",), ["bug"])


@pytest.mark.parametrize(("older", "has_graphql"), [(1100, True), (150, True), (150, False)])
async def test_the_newest_of_many_tags_are_found_whatever_their_names(github, client, older, has_graphql):
    repo, api = github.create_repository(), RepositoryApi(client, "acme/widgets")
    github.graphql_enabled = has_graphql
    for patch in range(older):
        github.tag(repo, f"v9.0.{patch}")
    known = await list_releases(api, [])
    github.tag(repo, "v10.0.0")  # by name, it comes last
    known = await list_releases(api, known)
    assert {"v10.0.0", f"v9.0.{older - 1}"} <= {each.tag for each in known}
    github.requests.clear()
    assert set(await list_releases(api, known)) == set(known)
    assert len(github.requests) == (3 if has_graphql else 4)
