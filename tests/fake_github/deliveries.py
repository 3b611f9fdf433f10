"""Signs webhooks, sends them in the background and remembers each attempt."""

import asyncio
import hmac
import json
import time
import uuid
from collections import deque
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import aiohttp
from yarl import URL

from .faults import Schedule
from .model import Json
from .world import World

FIRST_ID = 2**61 + 1  # too large for a float to hold


@dataclass
class Event:
    event: str
    action: str | None
    installation_id: int | None
    repository_id: int | None
    body: bytes = field(repr=False)
    guid: str = field(default_factory=lambda: str(uuid.uuid4()))

    @property
    def payload(self) -> Json:
        payload: Json = json.loads(self.body)
        return payload


@dataclass
class Attempt:
    id: int
    event: Event
    redelivery: bool
    delivered_at: int
    status_code: int  # 0 if there was no answer
    status: str
    duration: float

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status_code < 300


class Deliveries:
    def __init__(self, world: World, faults: Schedule) -> None:
        self.concurrency = 1
        self.timeout = 10.0
        self.enterprise = False
        self.attempts: list[Attempt] = []
        self._world = world
        self._faults = faults
        self._queue: deque[tuple[Event, bool]] = deque()
        self._senders = 0
        self._tasks: set[asyncio.Task[None]] = set()
        self._overtaken = asyncio.Event()
        self._session: aiohttp.ClientSession | None = None

    def send(self, event: Event, *, redelivery: bool = False) -> None:
        if not self._world.webhook_url:
            return
        fault = self._faults.draw(event.event, f"{event.event}.{event.action}")
        if fault is None or fault.kind == "repeat":
            for _ in range(2 if fault else 1):
                self._enqueue(event, redelivery)
            self._overtaken.set()
            self._overtaken = asyncio.Event()
        elif fault.kind == "drop":
            self._record(event, redelivery, 0, "failed to connect to host", 0)
        else:
            release = self._overtaken if fault.kind == "reorder" else asyncio.Event()
            self._start(self._hold(event, redelivery, release, fault.seconds))

    def find(self, attempt_id: int) -> Attempt | None:
        index = attempt_id - FIRST_ID
        return self.attempts[index] if 0 <= index < len(self.attempts) else None

    def signed(self, event: Event) -> tuple[bytes, dict[str, str]]:
        """The body and headers of a delivery."""
        app = self._world.app
        as_form = app.content_type == "form"
        body = urlencode({"payload": event.body}).encode() if as_form else event.body
        headers = {
            "Content-Type": "application/x-www-form-urlencoded" if as_form else "application/json",
            "User-Agent": "GitHub-Hookshot/fake",
            "X-GitHub-Event": event.event,
            "X-GitHub-Delivery": event.guid,
            "X-GitHub-Hook-ID": str(app.id + 1),
            "X-GitHub-Hook-Installation-Target-ID": str(app.id),
            "X-GitHub-Hook-Installation-Target-Type": "integration",
        }
        if secret := self._world.webhook_secret.encode():
            headers["X-Hub-Signature"] = f"sha1={hmac.digest(secret, body, 'sha1').hex()}"
            headers["X-Hub-Signature-256"] = f"sha256={hmac.digest(secret, body, 'sha256').hex()}"
        if self.enterprise:
            headers["X-GitHub-Enterprise-Host"] = URL(self._world.web_url).authority
            headers["X-GitHub-Enterprise-Version"] = "3.19.0"
        return body, headers

    async def drain(self) -> None:
        while self._tasks:
            done, _ = await asyncio.wait(self._tasks)
            for task in done:
                task.result()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._session:
            await self._session.close()

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _hold(self, event: Event, redelivery: bool, release: asyncio.Event, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(release.wait(), seconds)
        self._enqueue(event, redelivery)

    def _enqueue(self, event: Event, redelivery: bool) -> None:
        self._queue.append((event, redelivery))
        if self._senders < self.concurrency:
            self._senders += 1
            self._start(self._send_queued())

    async def _send_queued(self) -> None:
        try:
            while self._queue:
                event, redelivery = self._queue.popleft()
                started = time.monotonic()
                code, status = await self._post(event)
                self._record(event, redelivery, code, status, time.monotonic() - started)
        finally:
            self._senders -= 1

    async def _post(self, event: Event) -> tuple[int, str]:
        # Like GitHub, it opens a connection for each delivery.
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, force_close=True)
        )
        body, headers = self.signed(event)
        try:
            async with (
                asyncio.timeout(self.timeout),
                self._session.post(
                    self._world.webhook_url or "", data=body, headers=headers, allow_redirects=False
                ) as answer,
            ):
                return answer.status, "OK" if answer.status < 300 else f"Invalid HTTP Response: {answer.status}"
        except TimeoutError:
            return 0, "timed out"
        except aiohttp.ClientError:
            return 0, "failed to connect to host"

    def _record(self, event: Event, redelivery: bool, code: int, status: str, duration: float) -> None:
        attempt_id = FIRST_ID + len(self.attempts)
        self.attempts.append(Attempt(attempt_id, event, redelivery, self._world.clock.now(), code, status, duration))
