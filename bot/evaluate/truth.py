"""The right answers: the issues that a tracker's people marked as duplicates, or pointed to in replies."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..domain.issue import Issue, Thread
from ..search.digest import FIRST_REPLIES
from ..search.issues.index import position
from ..text.citations import own_citations


class MarkedGroups:
    def __init__(self, issues: Iterable[Issue]) -> None:
        ordered = sorted(issues, key=position)
        self._rows = rows = {issue.number: row for row, issue in enumerate(ordered)}
        marks = [(rows[issue.number], rows[issue.duplicate_of]) for issue in ordered if issue.duplicate_of in rows]
        links = coo_array((np.ones(len(marks)), np.array(marks, int).reshape(-1, 2).T), (len(rows), len(rows)))
        self._group: dict[int, int] = dict(
            zip(rows, connected_components(links, directed=False)[1].tolist(), strict=True)
        )
        self._members: dict[int, list[int]] = {}
        for number, group in self._group.items():
            self._members.setdefault(group, []).append(number)

    def members(self, number: int) -> list[int]:
        """Of its group, oldest first."""
        return self._members[self._group[number]]

    def earlier_duplicates(self, number: int) -> list[int]:
        members = self.members(number)
        return members[: members.index(number)]

    def gives_itself_away(self, issue: Issue, repository: str) -> bool:
        """Whether it names another member of its own group."""
        cited = own_citations([issue.title, issue.body], repository) - {issue.number}
        return any(self._group.get(number) == self._group[issue.number] for number in cited)

    def pointers(self, thread: Thread, repository: str, replies: int | None = FIRST_REPLIES) -> set[int]:
        """The earlier issues that other people's first replies cite and the report did not, with their groups."""
        issue = thread.issue
        texts = [each.body for each in thread.comments if not each.author_is_bot and each.author != issue.author]
        cited = self._earlier(own_citations(texts[:replies], repository), issue)
        return cited and cited - self._earlier(own_citations([issue.title, issue.body], repository), issue)

    def linked(self, thread: Thread, repository: str) -> set[int]:
        """The earlier issues that were marked as the same, or cited in any reply, and that the report did not cite."""
        issue = thread.issue
        known = self._earlier(own_citations([issue.title, issue.body], repository), issue)
        return {*self.earlier_duplicates(issue.number), *self.pointers(thread, repository, None)} - known

    def _earlier(self, numbers: Iterable[int], issue: Issue) -> set[int]:
        rows, now = self._rows, self._rows[issue.number]
        members = (member for number in numbers if rows.get(number, now) < now for member in self.members(number))
        return {member for member in members if rows[member] < now}
