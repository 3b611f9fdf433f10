import hmac
import io
import json
from urllib.parse import urlencode

import aiohttp
import pytest
from sqlalchemy import event

from tests.harness import sqlite_only
from tests.reports import HANG


def signed(github, body):
    return "sha256=" + hmac.new(github.webhook_secret.encode(), body, "sha256").hexdigest()


async def deliver(bot, body, event="issues", signature=...):
    signature = signed(bot.github, body) if signature is ... else signature
    headers = {
        name: value for name, value in {"X-GitHub-Event": event, "X-Hub-Signature-256": signature}.items() if value
    }
    async with aiohttp.request(
        "POST", f"{bot.url}/api/github/webhooks", data=io.BytesIO(body), headers=headers
    ) as answer:
        return answer.status


async def get(bot, path):
    async with aiohttp.request("GET", bot.url + path) as answer:
        return answer.status, await answer.text()


@pytest.fixture
async def unsent(bot, github):
    """An issue that GitHub has not announced, and the payload that would."""
    repo = await bot.install()
    github.webhook_url = None
    return github.open_issue(repo, *HANG), github.last_event.payload


@sqlite_only
async def test_forged_and_malformed_deliveries_change_nothing(bot, github, unsent):
    _, payload = unsent
    body, requests = json.dumps(payload).encode(), len(github.requests)
    for signature in [None, "sha256=" + "0" * 64, signed(github, body + b" "), "sha256=é", signed(github, body)[7:]]:
        assert await deliver(bot, body, signature=signature) == 401
    broken = [
        {"action": "opened"},
        payload | {"issue": None},
        payload | {"issue": {"number": "seven"}},
        payload | {"issue": {"number": 2**70}},
        payload | {"repository": {"id": 1, "full_name": "a/b/../../c"}},
        payload | {"installation": None},
        [],
    ]
    for bad in [
        b"",
        b"{",
        b"\xff\xfe\xfd",
        b"payload=",
        b"[" * 100_000,
        *(json.dumps(item).encode() for item in broken),
    ]:
        assert await deliver(bot, bad) == 400, bad[:80]
    assert await deliver(bot, body, event=None) == 400
    assert await bot.service.queue.waiting() == []
    assert len(github.requests) == requests


@sqlite_only
async def test_unknown_events_are_ordinary(bot):
    assert await deliver(bot, b'{"zen": "Keep it simple."}', event="ping") == 202
    assert await deliver(bot, b'{"action": "new"}', event="not_invented_yet") == 202


@sqlite_only
async def test_a_form_delivery_works(bot, github, unsent):
    issue, payload = unsent
    assert await deliver(bot, urlencode({"payload": json.dumps(payload)}).encode()) == 202
    assert await github.wait_for_comment(issue)


@sqlite_only
async def test_a_payload_may_be_as_large_as_githubs_and_no_larger(bot, unsent):
    body = json.dumps(unsent[1]).encode()
    assert await deliver(bot, body.ljust(25_000_000)) == 202
    assert await deliver(bot, body.ljust(27_000_000)) == 413


@sqlite_only
async def test_on_a_full_disk_nothing_is_acknowledged(bot, unsent):
    engine = bot.store.database._direct
    engine.dispose()
    event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA max_page_count=1"))
    payload = unsent[1] | {"repository": {"id": 1, "full_name": "acme/" + "long" * 100_000}}
    assert await deliver(bot, json.dumps(payload).encode()) == 503
    assert await bot.service.queue.waiting() == []


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
async def test_while_the_database_is_down_it_is_alive_unready_and_acknowledges_nothing(bot, github, unsent, postgres):
    issue, payload = unsent
    postgres.stop()
    try:
        assert await deliver(bot, json.dumps(payload).encode()) == 503
        assert [(await get(bot, path))[0] for path in ("/healthz", "/readyz", "/metrics")] == [200, 503, 200]
    finally:
        postgres.start()
    assert await github.wait_for_comment(issue, seconds=60)  # though it was not delivered again


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
async def test_the_first_delivery_after_a_database_restart_is_stored(bot, unsent, postgres):
    await bot.service.queue._pool.resize(8)  # as after a busy spell
    await bot.service.queue._pool.wait()
    postgres.stop()
    postgres.start()
    assert await deliver(bot, json.dumps(unsent[1]).encode()) == 202


async def test_metrics_show_the_queue_outcomes_latency_and_quota(bot):
    await bot.open_issue(await bot.install(), *HANG)
    assert (await get(bot, "/readyz"))[0] == 200
    _, text = await get(bot, "/metrics")
    for line in [
        "tracetriage_queue_age_seconds 0.0",
        'tracetriage_triages_total{outcome="commented"} 1.0',
        "tracetriage_comment_seconds_count 1.0",
        "tracetriage_github_quota_remaining{installation=",
    ]:
        assert line in text
