"""An issue's thread as it is on GitHub now, and as the pages show it."""

import asyncio
from dataclasses import replace
from datetime import datetime
from typing import Literal, NamedTuple

from markupsafe import Markup

from ...domain.issue import Comment, Thread
from ...github.errors import GitHubError
from ...text.rendering import rendered
from .guards import StaffAction

GITHUB_SECONDS = 3.0  # after which the stored copy has to do


class Post(NamedTuple):
    id: int  # 0 for the report
    author: str | None
    created_at: datetime | None
    html: Markup
    role: Literal["", "staff", "reporter", "bot", "own"]  # "own" is this bot


async def current_thread(staff: StaffAction, number: int) -> tuple[Thread | None, bool]:
    """With the bot's own comments. The flag is false if GitHub did not answer, and this is only the stored copy."""
    stored = (await staff.store.threads.get(staff.repository, [number])).get(number)
    if stored is None:
        return None, False
    api = staff.service.access.api(staff.installed)
    fetching = asyncio.gather(api.issue(number, conditional=True), api.comments_of(stored.issue, conditional=True))
    try:
        issue, comments = await asyncio.wait_for(fetching, GITHUB_SECONDS)
    except (GitHubError, TimeoutError):
        return stored, False
    return replace(stored, issue=issue, comments=tuple(comments)), True


async def posts_of(staff: StaffAction, thread: Thread, repository_url: str) -> list[Post]:
    """The report, and then every reply."""
    issue, access = thread.issue, staff.service.access
    report = Comment(0, issue.body, issue.author, issue.author_is_bot, created_at=issue.created_at)
    own = {each.id for each in thread.comments if await access.wrote(each)}
    people = thread.staff | thread.apparent_staff() | {staff.login.lower()}

    def post(comment: Comment) -> Post:
        shown = Post(comment.id, comment.author, comment.created_at, rendered(comment.body, repository_url), "")
        if comment.author_is_bot:
            return shown._replace(role="own" if comment.id in own else "bot")
        if (comment.author or "").lower() in people:
            return shown._replace(role="staff")
        return shown._replace(role="reporter") if comment.author and comment.author == issue.author else shown

    return await asyncio.to_thread(lambda: [post(each) for each in (report, *thread.comments)])
