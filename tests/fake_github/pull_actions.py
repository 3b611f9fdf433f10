"""What people do to pull requests. Editing, labelling, closing, reopening and deleting are as for issues."""

import re
import secrets
from collections.abc import Iterable

from . import markdown
from .issue_actions import IssueActions
from .model import Commit, Issue, Pull, Repository
from .world import Who

CLOSING = re.compile(r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#(\d+)", re.IGNORECASE)


def closed_by_merging(pull: Issue) -> list[Issue]:
    """Keywords count only in the body, and only against the default branch."""
    assert pull.pull
    repository = pull.repository
    said = CLOSING.findall("\n".join(markdown.prose(pull.body or ""))) if CLOSING.search(pull.body or "") else []
    numbers = {*pull.pull.linked, *(map(int, said) if pull.pull.base == repository.default_branch else ())}
    return [issue for number in sorted(numbers) if (issue := repository.issues.get(number)) and not issue.pull]


class PullActions(IssueActions):
    def open_pull_request(
        self,
        repository: Repository,
        title: str,
        body: str | None = None,
        *,
        by: Who = "contributor",
        files: Iterable[str] = (),
        draft: bool = False,
        base: str | None = None,
        linked: Iterable[Issue] = (),
    ) -> Issue:
        pull = self._new_issue(repository, title, body, by)
        pull.pull = Pull(base or repository.default_branch, list(files), draft, [issue.number for issue in linked])
        self._changed(pull, "opened", by)
        return pull

    def set_draft(self, pull: Issue, draft: bool) -> None:
        assert pull.pull
        pull.pull.draft = draft
        self._changed(pull, "converted_to_draft" if draft else "ready_for_review", pull.author)

    def push_to_pull_request(self, pull: Issue, files: Iterable[str]) -> None:
        """`files` are all that it changes from now on."""
        assert pull.pull
        pull.pull.files = list(files)
        self._changed(pull, "synchronize", pull.author, before=secrets.token_hex(20), after=secrets.token_hex(20))

    def merge(self, pull: Issue, *, by: Who = "maintainer") -> Commit:
        assert pull.pull
        commit = pull.pull.merge = self._commit(pull.repository, pull, self.clock.now())
        self.close_issue(pull, by=by)
        for issue in closed_by_merging(pull):
            if issue.state == "open" and commit.branch == pull.repository.default_branch:
                self._close_by(issue, commit, by)
        return commit

    def merge_fix(self, issue: Issue, *, pull_request: bool = True, by: Who = "maintainer") -> Commit:
        """A commit on the default branch closes the issue."""
        pull = self.open_pull_request(issue.repository, f"Fix #{issue.number}") if pull_request else None
        commit = self.merge(pull, by=by) if pull else self._commit(issue.repository, None, self.clock.now())
        self._close_by(issue, commit, by)
        return commit

    def _close_by(self, issue: Issue, commit: Commit, by: Who) -> None:
        self._close(issue, "completed", None, by, self.clock.now())
        issue.events[-1].closer = commit
        self._changed(issue, "closed", by)
