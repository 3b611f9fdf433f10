"""Answered discussions are held in a `History` of their own, and so are matched by the ranker of issues."""

from dataclasses import replace

from ..domain.discussion import Discussion
from ..domain.issue import Comment, Thread
from .digest import Digest, digest_of, discussion_of


def discussion_digest(discussion: Discussion, repository: str = "") -> Digest:
    answer = Comment(discussion.answer_id, discussion.answer, created_at=discussion.answered_at)
    return replace(digest_of(discussion), discussion=discussion_of(Thread(discussion, (answer,)), repository))
