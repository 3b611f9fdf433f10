"""The few fields that the bot needs from GitHub's JSON. Anything else in it is ignored.

githubkit's own models reject some payloads that GitHub really sends, so they are not used.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from .discussion import Discussion
from .issue import STAFF_ASSOCIATIONS, Comment, Issue, LabelEvent, Repository, Thread
from .pull import PullRequest


def _storable(text: object) -> object:
    """JSON can carry NUL, which PostgreSQL refuses, and half a surrogate pair, which UTF-8 cannot hold."""
    return text.replace("\0", "").encode(errors="replace").decode() if isinstance(text, str) else text


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _label_name(label: object) -> object:
    return _storable(label.get("name") if isinstance(label, dict) else label)


def _title(milestone: object) -> object:
    return _storable(milestone.get("title") if isinstance(milestone, dict) else milestone)


Text = Annotated[str, BeforeValidator(_storable)]
LabelName = Annotated[str | None, BeforeValidator(_label_name)]  # GitHub's schemas allow a null label, and a null name
Moment = Annotated[datetime, AfterValidator(_in_utc)]
Id = Annotated[int, Field(ge=0, lt=2**63)]


class _Json(BaseModel, defer_build=True):
    """Its validator is built when it is first used, as a command needs few of them."""


class UserJson(_Json):
    login: Text = "ghost"
    type: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_login(cls, value: object) -> object:
        return {"login": value} if isinstance(value, str) else value

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")


class AppJson(_Json):
    id: Id


def _login(user: UserJson | None) -> str | None:
    """GitHub shows a deleted account as null or as "ghost"."""
    return None if user is None or user.login == "ghost" else user.login


class IssueJson(_Json):
    title: Text | None = None
    body: Text | None = None
    number: Id | None = None
    id: Id | None = None
    user: UserJson | None = None
    created_at: Moment | None = None
    updated_at: Moment | None = None
    closed_at: Moment | None = None
    closed_by: UserJson | None = None
    state: Annotated[Literal["open", "closed"], BeforeValidator(lambda state: str(state).lower())] | None = None
    state_reason: Text | None = None
    labels: list[LabelName] | None = None
    assignees: list[UserJson | None] | None = None
    locked: bool | None = None
    author_association: Text | None = None
    milestone: Annotated[str | None, BeforeValidator(_title)] = None
    type: LabelName = None
    comments: Any = None  # a count from the API, a list in files
    pull_request: Any = None
    duplicate_of: Id | None = None  # only in history files

    def to_issue(self) -> Issue:
        return Issue(
            title=self.title or "",
            body=self.body or "",
            number=self.number or 0,
            id=self.id or 0,
            author=_login(self.user),
            author_is_bot=self.user is not None and self.user.is_bot,
            created_at=self.created_at,
            updated_at=self.updated_at,
            closed_at=self.closed_at,
            closed_by=_login(self.closed_by),
            state=self.state or "open",
            state_reason=self.state_reason,
            labels=tuple(filter(None, self.labels or ())),
            assignees=tuple(filter(None, map(_login, self.assignees or ()))),
            locked=bool(self.locked),
            comment_count=self.comments if isinstance(self.comments, int) else 0,
            author_association=self.author_association,
            milestone=self.milestone,
            type=self.type,
            duplicate_of=self.duplicate_of,
        )


class _MergeJson(_Json):
    merged_at: Moment | None = None


class PullJson(IssueJson):
    """An item of the list of issues. Only GraphQL adds the fields after `draft`."""

    pull_request: _MergeJson | None = None
    draft: bool | None = None
    base: Text | None = None
    merge_commit: Text | None = None
    files: list[Text] = []
    closes: list[Id] = []

    def to_pull(self) -> PullRequest:
        issue = self.to_issue()
        return PullRequest(
            issue.title,
            issue.body,
            issue.number,
            created_at=issue.created_at,
            updated_at=issue.updated_at,
            closed_at=issue.closed_at,
            state=issue.state,
            author=issue.author,
            author_is_bot=issue.author_is_bot,
            is_draft=bool(self.draft),
            merged_at=self.pull_request.merged_at if self.pull_request else None,
            merge_commit=self.merge_commit,
            base=self.base,
            labels=tuple(sorted(issue.labels)),
            files=tuple(self.files),
            closes=tuple(self.closes),
        )


class ReactionsJson(_Json):
    total_count: int = 0
    thumbs_up: int = Field(0, alias="+1")
    thumbs_down: int = Field(0, alias="-1")


class CommentJson(_Json):
    id: Id
    author_association: Text | None = None
    body: Text | None = None
    user: UserJson | None = None
    performed_via_github_app: AppJson | None = None
    created_at: Moment | None = None
    updated_at: Moment | None = None
    reactions: ReactionsJson | None = None

    def to_comment(self) -> Comment:
        reactions = self.reactions or ReactionsJson.model_validate({})
        return Comment(
            id=self.id,
            body=self.body or "",
            author=_login(self.user),
            author_is_bot=self.user is not None and self.user.is_bot,
            app_id=self.performed_via_github_app.id if self.performed_via_github_app else None,
            created_at=self.created_at,
            updated_at=self.updated_at,
            thumbs_up=reactions.thumbs_up,
            thumbs_down=reactions.thumbs_down,
            reaction_count=reactions.total_count,
            author_association=self.author_association,
        )


class _AnswerJson(CommentJson):
    is_hidden: bool = False


class DiscussionJson(IssueJson):
    answer: _AnswerJson

    def to_discussion(self) -> Discussion:
        question, answer = self.to_issue(), self.answer.to_comment()
        return Discussion(
            question.title,
            question.body,
            question.number,
            created_at=question.created_at,
            updated_at=question.updated_at,
            author=question.author,
            answer=answer.body,
            answer_id=answer.id,
            answered_at=answer.created_at,
            answer_is_staffs=answer.author_association in STAFF_ASSOCIATIONS,
            is_outdated=self.answer.is_hidden or (self.state_reason or "").lower() in ("outdated", "duplicate"),
        )


class LabelEventJson(_Json):
    event: Literal["labeled", "unlabeled"] = "labeled"
    label: LabelName = None
    created_at: Moment
    actor: UserJson | None = None
    by_author: bool | None = None  # in a history that does not name the actor


def label_events(events: Iterable[LabelEventJson], author: UserJson | None = None) -> tuple[LabelEvent, ...]:
    """Those that name their label."""
    found = []
    for event in events:
        actor = event.actor or (author if event.by_author else None)
        is_bot = actor is not None and actor.is_bot
        if event.label:
            found.append(LabelEvent(event.label, event.event == "labeled", event.created_at, _login(actor), is_bot))
    return tuple(found)


class _ReplyJson(CommentJson):
    id: Annotated[Id, BeforeValidator(lambda value: value if isinstance(value, int) else 0)] = 0  # GraphQL's are text
    bot: bool | None = None

    def to_comment(self) -> Comment:
        comment = super().to_comment()
        return replace(comment, author_is_bot=True) if self.bot else comment


class ThreadJson(IssueJson):
    """An issue in a file, with its replies and label events if it has them."""

    comments: Annotated[list[_ReplyJson], BeforeValidator(lambda value: value if isinstance(value, list) else [])] = []
    label_events: list[LabelEventJson] | None = None

    def to_thread(self) -> Thread:
        thread = Thread(
            replace(self.to_issue(), comment_count=len(self.comments)),
            tuple(comment.to_comment() for comment in self.comments),
            label_events=label_events(self.label_events or (), self.user),
        )
        return replace(thread, staff=thread.apparent_staff())


class RepositoryJson(_Json):
    id: Id
    full_name: Annotated[str, Field(pattern=r"^[\w.-]+/[\w.-]+$")]
    private: bool = False
    archived: bool = False
    owner: UserJson | None = None
    default_branch: Text = "main"
    has_issues: bool = True
    has_discussions: bool = False

    def to_repository(self) -> Repository:
        return Repository(
            id=self.id,
            full_name=self.full_name,
            private=self.private,
            archived=self.archived,
            owner_is_person=self.owner is not None and self.owner.type == "User",
            default_branch=self.default_branch,
            has_issues=self.has_issues,
            has_discussions=self.has_discussions,
        )
