"""What GitHub must still be asked before a thread can be read: roles and attachments."""

import asyncio
from dataclasses import replace

from ..domain.issue import STAFF_ASSOCIATIONS, Thread
from ..domain.project import Project
from ..engine.reading import evidence
from ..github.access import IsStaff
from ..github.attachments import MAX_FILES, attachment_links, fetch_attachment, file_links

MAX_UNREAD = 10  # attachments that the pages name
MAX_PEOPLE = 30  # whose role is looked up; in a longer thread the rest count as bystanders


async def roles_in(thread: Thread, word: str, is_staff: IsStaff) -> dict[str, bool]:
    """By lower-case login: the author, then those who gave a command, look like staff, or wrote the most."""
    replies = sorted(
        (comment for comment in thread.comments if not comment.author_is_bot),
        key=lambda each: (word in each.body.lower(), each.author_association in STAFF_ASSOCIATIONS, len(each.body)),
        reverse=True,
    )
    author = None if thread.issue.author_is_bot else thread.issue.author
    people = dict.fromkeys(filter(None, [author, *(comment.author for comment in replies)]))
    return {login.lower(): bool(await is_staff(login)) for login in list(people)[:MAX_PEOPLE]}


def with_roles(thread: Thread, roles: dict[str, bool]) -> Thread:
    return replace(thread, staff=frozenset(login for login, is_staff in roles.items() if is_staff))


async def with_attachments(thread: Thread, project: Project) -> Thread:
    """Attachments are fetched without a token, which only a public repository allows."""
    texts, server = evidence(thread, project.config.command), project.server_url
    is_private = project.repository is not None and project.repository.private
    links = [] if is_private else attachment_links(texts, server)
    fetched = await asyncio.gather(*(fetch_attachment(link, server) for link in links))
    read = {link: text for link, text in zip(links, fetched, strict=True) if text}

    def cause(link: str) -> str:
        if is_private:
            return "GitHub gives an App no access to a private repository's attachments"
        if link in links:
            return "it is empty, or could not be fetched"
        return f"only the first {MAX_FILES} text files are read"

    left = [link for link in file_links(texts, server) if link not in read][:MAX_UNREAD]
    unread = tuple((link.rpartition("/")[2], cause(link)) for link in left)
    return replace(thread, attachments=tuple(read.values()), unread=unread, download_failed=len(read) < len(links))
