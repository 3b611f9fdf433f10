"""Checks that each sibling which a config names can be searched."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field

from ..domain.issue import Repository
from ..github.app import GitHubApp, InstallationToken, installed_repositories
from ..github.client import Client
from .finding import Finding, ok, warning


@dataclass(frozen=True)
class SiblingCheck:
    app: GitHubApp
    served: dict[str, int]  # the installations, by their accounts in lower case
    _listed: dict[str, list[Repository]] = field(default_factory=dict)

    async def findings(self, home: Repository, names: Sequence[str]) -> AsyncIterator[Finding]:
        topic = home.full_name
        for name in (name for name in names if name.lower() != topic.lower()):
            sibling = await self._installed(name.lower())
            if sibling is None:
                advice = "Install the App there, or correct its name under siblings. A former name is not followed."
                yield warning(topic, f"its sibling {name} is not searched, as the App is not installed on it", advice)
            elif not sibling.has_issues or (sibling.private and sibling.owner != home.owner):
                why = "it is a private repository of another account" if sibling.has_issues else "its issues are off"
                yield warning(topic, f"its sibling {name} is not searched, as {why}", "Take it out of siblings.")
            elif sibling.private:
                yield ok(topic, f"its sibling {name} is private, so only those who may read it see its matches")
            else:
                yield ok(topic, f"its sibling {name} is searched")

    async def _installed(self, name: str) -> Repository | None:
        account = name.partition("/")[0]
        if account in self.served and account not in self._listed:
            client = Client(self.app.client.connection, InstallationToken(self.app, self.served[account]))
            self._listed[account] = await installed_repositories(client)
        return next((each for each in self._listed.get(account, ()) if each.full_name.lower() == name), None)
