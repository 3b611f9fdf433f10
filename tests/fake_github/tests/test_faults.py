"""Each fault does what its name says."""

import aiohttp
import pytest

HOME = "/repos/acme/widgets"
POST = f"POST {HOME}/issues/1/comments", {"body": "Hello"}


@pytest.mark.parametrize(
    ("kind", "status", "written"),
    [
        ("500", 500, 0),
        ("502", 502, 0),
        ("forbidden", 403, 0),
        ("expired-token", 401, 0),
        ("slow", 201, 1),
        ("lost-slow", 201, 1),
        ("lost-502", 502, 1),
        ("disconnect", None, 0),
        ("lost-connection", None, 1),
    ],
)
async def test_a_scripted_fault_strikes_its_route_once(github, repo, installation, call, kind, status, written):
    issue = github.open_issue(repo, "Crash")
    github.faults.add(kind, on="issues/create-comment", seconds=0.01)
    assert (await call(f"GET {HOME}")).status == 200
    if status:
        assert (await call(*POST)).status == status
    else:
        with pytest.raises(aiohttp.ClientConnectionError):
            await call(*POST)
    assert len(issue.comments) == written
    assert (await call(f"GET {HOME}")).status == (401 if kind == "expired-token" else 200)
    assert (await call(*POST, token=github.installation_token(installation))).status == 201


@pytest.mark.parametrize(
    ("kind", "status", "retry_after", "exhausted"),
    [
        ("primary-403", 403, None, True),
        ("primary-429", 429, None, True),
        ("secondary-403", 403, "60", False),
        ("secondary-429", 429, "60", False),
        ("secondary-403-bare", 403, None, False),
    ],
)
async def test_a_limit_holds_one_caller_for_its_time(github, call, kind, status, retry_after, exhausted):
    github.faults.add(kind, seconds=60)
    answer = await call(f"GET {HOME}")
    assert (answer.status, answer.headers.get("retry-after")) == (status, retry_after)
    assert (answer.headers["x-ratelimit-remaining"] == "0") == exhausted
    assert (await call(f"GET {HOME}/labels")).status == status
    assert (await call(f"GET {HOME}", token=None)).status == 200
    github.clock.skew = 61
    assert (await call(f"GET {HOME}")).status == 200


async def test_quotas_run_out_and_come_back(github, repo, call):
    github.open_issue(repo, "Crash")
    github.limits.quota["installation"], github.limits.hour, github.limits.writes_per_minute = 2, 60, 1
    assert (await call(*POST)).status == 201
    assert "secondary" in (await call(*POST)).body["message"]
    assert [(await call(f"GET {HOME}")).status for _ in range(2)] == [200, 403]
    assert (await call("GET /search/issues", q="is:issue")).status == 200
    github.clock.skew = 61
    assert (await call(*POST)).status == 201


def test_random_faults_follow_their_seed(github):
    def draws(seed):
        github.faults.randomise(seed=seed, requests=0.1)
        return [github.faults.requests.draw("repos/get") for _ in range(1000)]

    assert draws(1) == draws(1) != draws(2)
    assert 70 < sum(map(bool, draws(1))) < 130


def test_a_misspelt_fault_is_refused(github):
    with pytest.raises(ValueError, match="no fault"):
        github.faults.add("lost")
    with pytest.raises(ValueError, match="no operation"):
        github.faults.add("502", on="create-comment")


@pytest.mark.parametrize(
    ("kind", "order"), [("drop", [2]), ("repeat", [1, 1, 2]), ("late", [2, 1]), ("reorder", [2, 1])]
)
async def test_delivery_faults(github, repo, received, kind, order):
    github.app.content_type = "form"
    github.faults.add_delivery(kind, on="issues.opened", seconds=0.01 if kind == "late" else 600)
    github.open_issue(repo, "First")
    github.open_issue(repo, "Second")
    await github.delivered()
    assert [payload["issue"]["number"] for _, _, payload in received] == order
    assert len({guid for _, guid, _ in received}) == len(set(order))


async def test_a_dropped_delivery_is_listed_and_can_be_replayed(github, repo, received, call):
    github.faults.add_delivery("drop")
    for _ in range(3):
        github.open_issue(repo, "Crash")
    await github.delivered()
    newest = await call("GET /app/hook/deliveries", token=github.app_jwt(), per_page=2)
    (failed,) = (await call(f"GET {newest.next}", token=github.app_jwt())).body
    assert [each["status_code"] for each in (*newest.body, failed)] == [202, 202, 0]
    await call(f"POST /app/hook/deliveries/{failed['id']}/attempts", token=github.app_jwt())
    await github.delivered()
    assert (received[-1][1], received[-1][2]["issue"]["number"]) == (failed["guid"], 1)


async def test_without_a_webhook_url_the_payload_is_only_kept(github, repo):
    github.open_issue(repo, "Crash")
    await github.delivered()
    assert (github.last_event.event, github.last_event.payload["issue"]["title"]) == ("issues", "Crash")
    assert github.deliveries.attempts == []
