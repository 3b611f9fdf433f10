"""What people do to discussions."""

from . import shapes
from .model import Discussion, DiscussionComment, Issue, Repository
from .release_actions import ReleaseActions
from .world import Who


class DiscussionActions(ReleaseActions):
    def switch_discussions(self, repository: Repository, on: bool, *, by: Who = "maintainer") -> None:
        repository.has_discussions = on
        self.announce("repository", "edited", repository, by, changes={})

    def open_discussion(self, repository: Repository, title: str, body: str = "", *, by: Who = "asker") -> Discussion:
        """It switches discussions on, if they are off."""
        if not repository.has_discussions:
            self.switch_discussions(repository, True)
        repository.last_number, now = repository.last_number + 1, self.clock.now()
        discussion = Discussion(
            next(self.small_ids), repository, repository.last_number, title, body, self.who(by), now, now
        )
        repository.discussions[discussion.number] = discussion
        self._discussion_changed(discussion, "created", by)
        return discussion

    def edit_discussion(self, discussion: Discussion, *, title: str | None = None, body: str | None = None) -> None:
        discussion.title, discussion.body = title or discussion.title, discussion.body if body is None else body
        self._discussion_changed(discussion, "edited", discussion.author)

    def answer(self, discussion: Discussion, body: str, *, by: Who = "maintainer") -> Discussion:
        """Write a comment, which the asker marks as the answer."""
        now = self.clock.now()
        comment = DiscussionComment(next(self.small_ids), body, self.who(by), now, now)
        self._discussion_comment_changed(discussion, comment, "created")
        discussion.answer = comment
        shape = shapes.discussion_comment(self, discussion, comment)
        self._discussion_changed(discussion, "answered", discussion.author, answer=shape)
        return discussion

    def edit_answer(self, discussion: Discussion, body: str) -> None:
        """Whether the discussion counts as updated is unconfirmed, so the fake assumes the worse: it does not."""
        assert discussion.answer
        changes = {"body": {"from": discussion.answer.body}}
        discussion.answer.body, discussion.answer.updated_at = body, self.clock.now()
        self._discussion_comment_changed(discussion, discussion.answer, "edited", changes=changes)

    def delete_answer(self, discussion: Discussion) -> None:
        assert discussion.answer
        comment, discussion.answer = discussion.answer, None
        self._discussion_comment_changed(discussion, comment, "deleted")

    def unanswer(self, discussion: Discussion, *, by: Who = "maintainer") -> None:
        assert discussion.answer
        former, discussion.answer = shapes.discussion_comment(self, discussion, discussion.answer), None
        self._discussion_changed(discussion, "unanswered", by, old_answer=former)

    def close_discussion(self, discussion: Discussion, reason: str = "resolved", *, by: Who = "maintainer") -> None:
        discussion.state_reason = reason
        self._discussion_changed(discussion, "closed", by)

    def delete_discussion(self, discussion: Discussion, *, by: Who = "maintainer") -> None:
        del discussion.repository.discussions[discussion.number]
        self._discussion_changed(discussion, "deleted", by)

    def convert_issue(self, issue: Issue, *, by: Who = "maintainer") -> Discussion:
        """The issue stays, closed and locked, with no sign of where it went. The discussion has a new number."""
        discussion = self.open_discussion(issue.repository, issue.title, issue.body or "", by=issue.author)
        discussion.created_at = issue.created_at
        self.lock(issue, by=by)
        self.close_issue(issue, by=by)
        return discussion

    def _discussion_changed(self, discussion: Discussion, action: str, by: Who, **fields: object) -> None:
        discussion.updated_at = self.clock.now()
        shape = shapes.discussion(self, discussion)
        self.announce("discussion", action, discussion.repository, by, discussion=shape, **fields)

    def _discussion_comment_changed(
        self, discussion: Discussion, comment: DiscussionComment, action: str, **fields: object
    ) -> None:
        fields |= {
            "discussion": shapes.discussion(self, discussion),
            "comment": shapes.discussion_comment(self, discussion, comment),
        }
        self.announce("discussion_comment", action, discussion.repository, comment.author, **fields)
