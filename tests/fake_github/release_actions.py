"""Tagging and making releases."""

from collections.abc import Iterable

from . import shapes
from .model import Json, Repository, Tag
from .pull_actions import PullActions
from .timeline import parse_stamp


class ReleaseActions(PullActions):
    def tag(self, repository: Repository, name: str, *, after: str | None = None, branch: str | None = None) -> Tag:
        """On the default branch, or on a `branch` that left it at the tag `after`."""
        branch = branch if after else repository.default_branch
        holds = frozenset(commit.sha for commit in repository.fixes if commit.branch == branch)
        inherited = repository.tags[after].holds if after else frozenset()
        repository.tags[name] = Tag(next(self.small_ids), name, holds | inherited)
        return repository.tags[name]

    def release(
        self,
        repository: Repository,
        name: str,
        *,
        after: str | None = None,
        branch: str | None = None,
        prerelease: bool = False,
    ) -> Tag:
        tag = self.tag(repository, name, after=after, branch=branch)
        tag.published_at, tag.prerelease = self.clock.now(), prerelease
        self.announce("release", "published", repository, "maintainer", release=shapes.release(self, repository, tag))
        return tag

    def seed_releases(self, repository: Repository, lines: Iterable[Json]) -> None:
        """Each has a `tag_name` and `published_at`, and holds what the default branch had by then. No webhooks."""
        merged = [commit for commit in repository.fixes if commit.branch == repository.default_branch]
        for line in lines:
            name, moment = line["tag_name"], parse_stamp(line["published_at"])
            holds = frozenset(commit.sha for commit in merged if commit.created_at <= moment)
            repository.tags[name] = Tag(next(self.small_ids), name, holds, moment)
