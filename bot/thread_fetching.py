"""What GitHub must still be asked before an issue and its comments can be read: roles and attachments."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from .github.attachments import attachment_links, fetch_attachments
from .issue import Comment, Issue, Thread
from .project import Project
from .triage import evidence

MAX_PEOPLE = 30  # whose role is looked up; in a longer thread the rest count as bystanders


async def thread_of(issue: Issue, comments: Sequence[Comment], is_staff: Callable[[str], Awaitable[bool]]) -> Thread:
    posts: list[Issue | Comment] = [issue, *comments]
    people = dict.fromkeys(post.author for post in posts if post.author and not post.author_is_bot)
    staff = [login.lower() for login in list(people)[:MAX_PEOPLE] if await is_staff(login)]
    return Thread(issue, tuple(comments), frozenset(staff))


async def with_attachments(thread: Thread, project: Project) -> Thread:
    """Attachments are fetched without a token, which only a public repository allows."""
    if project.repository and project.repository.private:
        return thread
    links = attachment_links(evidence(thread, project.config.command), project.server_url)
    return replace(thread, attachments=await fetch_attachments(links, project.server_url))
