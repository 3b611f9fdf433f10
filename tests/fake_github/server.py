"""Puts the parts together and listens on loopback."""

import asyncio
import time
from collections.abc import Callable
from typing import Self, TypeVar

from aiohttp import web

from .api import ROUTES
from .api.call import Hub
from .api.gateway import Gateway, LoggedRequest
from .checker import Checker
from .limits import Limits
from .model import Comment, Issue
from .website import Website

T = TypeVar("T")


class FakeGitHub(Hub):
    def __init__(self, *, enterprise: bool = False, checker: Checker | None = None) -> None:
        super().__init__(ROUTES, checker)
        if checker:
            checker.load(ROUTES)
        self.limits = Limits(self.clock, enabled=not enterprise)
        self.manifest_codes = {}
        self.deliveries.enterprise = self._enterprise = enterprise
        self._gateway = Gateway(self)
        self.requests = self._gateway.requests
        self._runners: list[web.AppRunner] = []

    async def __aenter__(self) -> Self:
        site = web.Application(client_max_size=2**25)
        Website(self).mount(site)
        if self._enterprise:
            self._gateway.mount(site, rest="/api/v3", graphql="/api/graphql")
            self.web_url = await self._listen(site)
            self.api_url, self.graphql_url = f"{self.web_url}/api/v3", f"{self.web_url}/api/graphql"
        else:
            api = web.Application(client_max_size=2**25)
            self._gateway.mount(api, rest="", graphql="/graphql")
            self.web_url, self.api_url = await self._listen(site), await self._listen(api)
            self.graphql_url = f"{self.api_url}/graphql"
        return self

    async def __aexit__(self, *_: object) -> None:
        self.webhook_url = None
        for runner in self._runners:
            await runner.cleanup()
        await self.deliveries.close()

    async def _listen(self, app: web.Application) -> str:
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        self._runners.append(runner)
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{runner.addresses[0][1]}"

    def environment(self) -> dict[str, str]:
        """The variables that point the service at this GitHub."""
        return {
            "APP_ID": str(self.app_id),
            "PRIVATE_KEY": self.private_key,
            "WEBHOOK_SECRET": self.webhook_secret,
            "GITHUB_CLIENT_ID": self.client_id,
            "GITHUB_CLIENT_SECRET": self.client_secret,
            "GITHUB_API_URL": self.api_url,
            "GITHUB_SERVER_URL": self.web_url,
        }

    def calls(self, operation: str) -> list[LoggedRequest]:
        if operation not in ROUTES:
            raise ValueError(f"no operation {operation!r}")
        return [request for request in self.requests if request.operation == operation]

    async def until(self, condition: Callable[[], T | None], seconds: float = 30) -> T:
        """Wait for `condition` to return something true, and return that."""
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            if time.monotonic() > deadline:
                latest = [f"{each.method} {each.path} {each.status}" for each in self.requests[-8:]]
                raise TimeoutError(f"not within {seconds} s; latest requests: {latest}; violations: {self.violations}")
            await asyncio.sleep(0.01)
        return result

    async def wait_for_comment(self, issue: Issue, containing: str = "", seconds: float = 30) -> Comment:
        """The bot's first comment on the issue that contains this text, once there is one."""
        return await self.until(
            lambda: next((each for each in issue.bot_comments if containing in each.body), None), seconds
        )
