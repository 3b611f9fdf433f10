"""Builds each webhook's envelope and decides whether the App hears of it."""

import json
from collections.abc import Collection

from . import shapes
from .checker import Checker
from .deliveries import Deliveries, Event
from .faults import Faults
from .model import Installation, Json, Repository
from .world import Who, World

PERMISSION_FOR_EVENT = {
    "discussion": "discussions",
    "discussion_comment": "discussions",
    "issues": "issues",
    "issue_comment": "issues",
    "pull_request": "pull_requests",
    "push": "contents",
    "release": "contents",
    "repository": "metadata",
}


class Events(World):
    last_event: Event  # even if nobody was told: an Actions run reads this from a file

    def __init__(self, operations: Collection[str], checker: Checker | None) -> None:
        super().__init__()
        self.checker = checker
        self.violations = checker.violations if checker else []
        self.faults = Faults(operations)
        self.deliveries = Deliveries(self, self.faults.deliveries)

    async def delivered(self) -> None:
        """Wait until every webhook so far, late ones included, has been answered or has failed."""
        await self.deliveries.drain()

    def announce(self, event: str, action: str | None, repository: Repository, by: Who, **fields: object) -> None:
        """Something happened in a repository."""
        payload: Json = {**fields, "repository": shapes.repository(self, repository)}
        if repository.owner.type == "Organization":
            payload["organization"] = shapes.organisation(self, repository.owner)
        installation = self.installation_for(repository)
        if installation and action != "unanswered":  # GitHub's description gives that one event none
            payload["installation"] = shapes.installation_reference(installation)
        heard = (
            installation is not None
            and not installation.suspended_at
            and event in self.app.events
            and PERMISSION_FOR_EVENT[event] in installation.permissions
        )
        self.publish(event, action, by, payload, heard=heard)

    def announce_installation(
        self, event: str, action: str, installation: Installation, by: Who, **fields: object
    ) -> None:
        self.publish(event, action, by, {**fields, "installation": shapes.installation(self, installation)})

    def publish(self, event: str, action: str | None, by: Who, fields: Json, *, heard: bool = True) -> None:
        payload: Json = {"action": action} if action else {}
        payload |= {**fields, "sender": shapes.user(self, self.who(by) or self.account("ghost"))}
        if self.checker:
            self.checker.webhook(event, payload)
        installation_id, repository_id = (payload.get(key, {}).get("id") for key in ("installation", "repository"))
        self.last_event = Event(event, action, installation_id, repository_id, json.dumps(payload).encode())
        if heard:
            self.deliveries.send(self.last_event)

    def ping(self) -> None:
        self.publish("ping", None, self.app.owner, {"zen": "Show the evidence.", "hook_id": self.app.id + 1})
