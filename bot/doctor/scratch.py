"""Tries the product's own calls on a scratch repository, to see whether a real GitHub acts as the bot assumes.

The checks stand in the order in which they build on each other.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from importlib.metadata import version

from ..domain.config import DocsRules
from ..domain.effect import Done
from ..domain.errors import UserError
from ..domain.issue import Comment, Issue, Repository
from ..engine.marker import read_marker, write_marker
from ..github import writes
from ..github.access import Access, TokenIdentity
from ..github.app import GitHubApp
from ..github.client import Connection
from ..github.discussions import discussion_page, fetch_discussion
from ..github.errors import GitHubError, Refused
from ..github.files import fetch_tree
from ..github.marks import mark_of, mark_page
from ..github.past import issue_past, latest_issues, number_page
from ..github.pulls import detailed_page, fetch_pull
from ..github.releases import closing_of, holds, list_releases
from ..github.repository import RepositoryApi, search_issues
from ..github.threads import fetch_threads
from ..mirror.docs import fetch_pages, list_docs
from ..settings import Settings
from ..settings.addresses import API_URL
from .finding import Finding

LABEL = "tracetriage-check"
TYPE = "Task"  # organisations have it unless they took it away
TRIES = 4
TITLE = "tracetriage check"
LONGEST_COMMENT = 65_536
INVALID = 422
PUBLIC_REPOSITORY = "python/cpython"
CLOSED_ISSUES = 10  # that are searched for one that a pull request closed
_MARKER = write_marker(Done(commented=True))

PLAN = (
    f"It opens two issues, posts up to 3 comments, edits, reacts to and deletes one, and adds and removes the label "
    f"{LABEL}. It sets one issue's type, and assigns it for a moment to you or another collaborator, whom GitHub may "
    "notify. It closes one issue as a duplicate and reopens it, and at the end closes both. It mentions nobody and "
    "touches no other issue. The two issues and the label stay in the repository."
)


class CheckFailed(Exception):
    """The assumption fails. The message says what GitHub did instead."""


class CheckSkipped(Exception):
    """The message says what the check lacks."""


@dataclass
class Trial:
    access: Access
    api: RepositoryApi
    repository: Repository
    pause: float  # seconds
    issues: list[Issue] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)

    def pair(self) -> tuple[Issue, Issue]:
        """The original, and its duplicate."""
        if len(self.issues) < 2:
            raise CheckSkipped("The issues could not be opened.")
        return self.issues[0], self.issues[1]

    def comment(self) -> Comment:
        if not self.comments:
            raise CheckSkipped("The comment could not be posted.")
        return self.comments[0]

    async def eventually(self, condition: Callable[[], Awaitable[bool]]) -> bool:
        """GitHub's listings and timelines can lag behind a write."""
        for _ in range(TRIES - 1):
            if await condition():
                return True
            await asyncio.sleep(min(self.pause, 2))
        return await condition()

    def setting(self) -> str:
        server = "github.com" if self.access.connection.api_url == API_URL else "another server than github.com"
        kind = "private" if self.repository.private else "public"
        owner = "a person" if self.repository.owner_is_person else "an organisation"
        identity = "an App" if self.access.app else "a token"
        return f"tracetriage {version('tracetriage')} as {identity}, on {server}, in a {kind} repository of {owner}"


# Its docstring's first line states the assumption. One that asks a question returns the answer: the bot copes with any.
Check = Callable[[Trial], Awaitable[str | None]]


def expect(seen: object, wanted: object, what: str) -> None:
    if seen != wanted:
        raise CheckFailed(f"{what} is {seen!r}, not {wanted!r}.")


def yes_or_no(answer: object) -> str:
    return "Yes." if answer else "No."


async def opening(trial: Trial) -> None:
    """An issue reads back as it was written."""
    for role in ("original", "duplicate"):
        body = f"The {role} in `tracetriage doctor --scratch`. It can be deleted. Café ✓"
        trial.issues.append(opened := await writes.open_issue(trial.api, f"{TITLE}: {role}", body))
        expect((await trial.api.issue(opened.number)).body, body, "The body")


async def listing(trial: Trial) -> None:
    """A new issue shows in the list of those that changed since."""
    original, duplicate = trial.pair()

    async def is_listed() -> bool:
        return duplicate.number in {each.number for each in (await trial.api.issue_page(original.created_at)).issues}

    if not await trial.eventually(is_listed):
        raise CheckFailed("It is missing, so polling would not find new issues.")


async def commenting(trial: Trial) -> None:
    """A comment keeps its hidden marker, and the bot knows it as its own."""
    number = trial.pair()[1].number
    trial.comments.append(await writes.create_comment(trial.api, number, f"A first text.\n\n{_MARKER}"))
    listed = [each for each in await trial.api.comments(number) if each.id == trial.comment().id]
    expect([read_marker(each.body) for each in listed], [Done(commented=True)], "The listed marker")
    if trial.access.app and not await trial.access.wrote(listed[0]):
        raise CheckFailed(f"Its author is {listed[0].author}, through the App {listed[0].app_id}.")


async def authorship(trial: Trial) -> str:
    """Does a comment name the App that posted it?"""
    if not trial.access.app:
        raise CheckSkipped("It takes an App.")
    return yes_or_no((await trial.api.comment(trial.comment().id)).app_id)


async def editing(trial: Trial) -> None:
    """An edit changes the comment in place."""
    text = f"An edited text.\n\n{_MARKER}"
    await writes.update_comment(trial.api, trial.comment().id, text)
    expect((await trial.api.comment(trial.comment().id)).body.strip(), text, "The comment")


async def reacting(trial: Trial) -> None:
    """A repeated reaction counts once."""
    for _ in range(2):
        await writes.react(trial.api, trial.comment().id, "+1")
    expect((await trial.api.comment(trial.comment().id)).thumbs_up, 1, "The count")


async def labelling(trial: Trial) -> None:
    """A label can be added and removed, and the timeline remembers that."""
    number = trial.pair()[1].number
    await writes.add_labels(trial.api, number, [LABEL])
    expect(LABEL in (await trial.api.issue(number)).labels, True, "Having the label")
    await writes.remove_label(trial.api, number, LABEL)

    async def is_remembered() -> bool:
        return LABEL in (await issue_past(trial.api, number)).removed_labels

    if not await trial.eventually(is_remembered):
        raise CheckFailed("The timeline shows no removal.")


async def assigning(trial: Trial) -> None:
    """An issue can be assigned and unassigned, and the answers show it."""
    issue, people = trial.pair()[1], await trial.api.assignable()
    if not people:
        raise CheckSkipped("Nobody can be assigned in this repository.")
    login = next((each for each in (issue.author, trial.repository.owner) if each and each in people), people[0])
    expect(login in await writes.assign(trial.api, issue.number, login), True, "Being assigned")
    expect(login in await writes.unassign(trial.api, issue.number, login), False, "Still being assigned")


async def issue_types(trial: Trial) -> None:
    """An issue's type can be set, and the answer shows it."""
    if trial.repository.owner_is_person:
        raise CheckSkipped("Only organisations have issue types.")
    try:
        expect(await writes.set_type(trial.api, trial.pair()[1].number, TYPE), TYPE, "The type")
    except Refused as error:
        if error.status != INVALID:
            raise
        raise CheckSkipped(f"The organisation has no issue type {TYPE}.") from error


async def replies(trial: Trial) -> None:
    """GraphQL gives an issue's replies and label events, under the ids that REST has."""

    def refuse_rest() -> None:
        raise CheckFailed("It does not, so each thread costs two REST requests.")

    comment = trial.comment()
    (thread,) = await fetch_threads(trial.api, [trial.pair()[1]], refuse_rest)
    expect([each.author for each in thread.comments if each.id == comment.id], [comment.author], "The reply's author")
    expect([each.added for each in thread.label_events if each.label == LABEL], [True, False], "Added and removed")


async def closing_as_duplicate(trial: Trial) -> None:
    """An issue can be closed as a duplicate, and GraphQL then names the original."""
    original, duplicate = trial.pair()
    await writes.close(trial.api, duplicate.number, "duplicate", original)
    expect((await trial.api.issue(duplicate.number)).state, "closed", "The state")
    if not await trial.eventually(lambda: _is_marked(trial, duplicate.number, original.number)):
        raise CheckFailed("GraphQL names no original, so closes as a duplicate would teach the bot nothing.")
    expect((await closing_of(trial.api, duplicate.number)).change, None, "The commit that closed it")


async def reopening(trial: Trial) -> None:
    """Reopening takes the mark back, and shows on the timeline."""
    number = trial.pair()[1].number
    if (await trial.api.issue(number)).state != "closed":
        raise CheckSkipped("The issue could not be closed.")
    await writes.reopen(trial.api, number)

    async def is_reopened() -> bool:
        return (await closing_of(trial.api, number)).reopened_at is not None

    expect(await trial.eventually(is_reopened), True, "Having a reopening on the timeline")
    expect(await mark_of(trial.api, number), None, "The mark")


async def marking_by_comment(trial: Trial) -> str:
    """Does the bot's own comment "Duplicate of #N" mark an issue?"""
    original, duplicate = trial.pair()
    await writes.create_comment(trial.api, original.number, f"Duplicate of #{duplicate.number}")
    return yes_or_no(await trial.eventually(lambda: _is_marked(trial, original.number, duplicate.number)))


async def long_comments(trial: Trial) -> str:
    """Is a comment of over 65,536 characters refused?"""
    try:
        await writes.create_comment(trial.api, trial.pair()[0].number, f"Too long? <!-- {'x' * LONGEST_COMMENT} -->")
    except Refused as error:
        if error.status != INVALID:
            raise
        return yes_or_no(True)
    return yes_or_no(False)


async def deleting_a_comment(trial: Trial) -> None:
    """A comment can be deleted, and GraphQL's count then falls, by which a missed deletion is found."""
    number = trial.pair()[1].number
    await writes.delete_comment(trial.api, trial.comment().id)
    left = await trial.api.comments(number)
    expect(trial.comment().id in {each.id for each in left}, False, "Still being listed")

    async def is_counted() -> bool:
        return (await number_page(trial.api, None)).comment_counts.get(number) == len(left)

    expect(await trial.eventually(is_counted), True, "Having the right count")


async def closing_as_not_planned(trial: Trial) -> None:
    """An issue can be closed as not planned, which tidies up."""
    if not trial.issues:
        raise CheckSkipped("No issue was opened.")
    for issue in trial.issues:
        await writes.close(trial.api, issue.number, "not_planned")
    expect((await trial.api.issue(trial.issues[0].number)).state_reason, "not_planned", "The reason")


async def _is_marked(trial: Trial, number: int, original: int) -> bool:
    mark = await mark_of(trial.api, number)
    return mark is not None and mark.original == original


async def marks(trial: Trial) -> None:
    """GraphQL accepts the query that imports duplicate marks."""
    await mark_page(trial.api)


async def conditional_requests(trial: Trial) -> None:
    """An unchanged list is answered with 304, so that polling costs no quota."""
    first, second = [await trial.api.get("labels", conditional=True) for _ in range(2)]
    expect(second is first, True, "Being answered from memory")


async def roles(trial: Trial) -> None:
    """A stranger's role can be looked up, and is below triage."""
    expect(await trial.api.is_staff("ghost"), False, "Being staff, for the account of deleted users,")


async def files(trial: Trial) -> None:
    """The tree lists the files, and one of them can be read."""
    if not (paths := await fetch_tree(trial.api, trial.repository.default_branch)):
        raise CheckSkipped("No file shows: commit one, and check the permission `contents: read`.")
    expect(await trial.api.file(min(paths)) is not None, True, "Finding a file that the tree lists")


async def file_texts(trial: Trial) -> None:
    """GraphQL gives a file's text by its hash, as the docs are fetched."""
    listing = await list_docs(trial.api, DocsRules())
    if not (paths := list(listing.pages)[:1]):
        raise CheckSkipped("No page of docs shows: commit a README.md.")
    (text,) = (await fetch_pages(trial.api, paths, listing)).values()
    expect(text.removeprefix("\ufeff"), await trial.api.file(paths[0]), f"The text of {paths[0]}")


async def discussions(trial: Trial) -> None:
    """GraphQL lists the answered discussions, and gives one by its number."""
    try:
        listed = (await discussion_page(trial.api, None)).discussions
    except Refused as error:
        raise CheckSkipped(f"GraphQL does not show them: check the permission `discussions: read`. {error}") from None
    if not listed:
        raise CheckSkipped("None is answered: mark an answer in one.")
    expect(await fetch_discussion(trial.api, listed[0].number), listed[0], "The one that was fetched by its number")


async def releases(trial: Trial) -> None:
    """Releases and tags are listed, and a comparison tells whether one holds a commit."""
    if not (listed := await list_releases(trial.api, [])):
        raise CheckSkipped("They are listed, but there is none: publish a release.")
    expect(await holds(trial.api, listed[0].tag, listed[0].tag), True, "A tag's holding its own commit")


async def fixes(trial: Trial) -> None:
    """GraphQL names the pull request that closed an issue."""
    closed = [each for each in (await latest_issues(trial.api, None, 1)).issues if each.state_reason == "completed"]
    for issue in closed[:CLOSED_ISSUES]:
        if (change := (await closing_of(trial.api, issue.number)).change) and change.pull_request:
            return
    raise CheckSkipped('None shows. Merge one that says "Fixes #N"; if one was merged, GitHub hides it.')


async def pull_requests(trial: Trial) -> None:
    """The list of issues has the pull requests, and GraphQL adds their branch and merge commit."""
    try:
        merged = [pull for pull in (await detailed_page(trial.api, None)).pulls if pull.merged_at]
    except Refused as error:
        raise CheckSkipped(f"GraphQL does not show them: check the permission `pull_requests: read`. {error}") from None
    if not merged:
        raise CheckSkipped("None is merged: merge one.")
    listed = await fetch_pull(trial.api, merged[0].number, detailed=False)
    expect(listed and listed.merged_at, merged[0].merged_at, "The time of the merge among the issues")
    expect(bool(merged[0].base and merged[0].merge_commit), True, "Its having a branch and a merge commit")


async def search(trial: Trial) -> str:
    """Search accepts the bot's queries. Has it indexed the new issues yet?"""
    number = trial.pair()[0].number
    found = await search_issues(trial.api.client, f'repo:{trial.api.full_name} is:issue "{TITLE}"')
    return yes_or_no(number in {item["number"] for item in found.items})


async def search_elsewhere(trial: Trial) -> str:
    """Can it search a public repository of someone else, as upstream search does?"""
    try:
        await search_issues(trial.api.client, f'repo:{PUBLIC_REPOSITORY} is:issue "segmentation fault"')
    except Refused as error:
        return f"No, so upstream search needs UPSTREAM_TOKEN ({error})."
    return yes_or_no(True)


CHECKS: tuple[Check, ...] = (
    *(opening, listing, commenting, authorship, editing, reacting, labelling, assigning, issue_types, replies),
    *(closing_as_duplicate, reopening, marking_by_comment, long_comments, deleting_a_comment),
    *(marks, conditional_requests, roles, files, releases, fixes),  # these only read
    *(pull_requests, file_texts, discussions, search, search_elsewhere),  # and so do these
    closing_as_not_planned,
)


async def try_on(name: str, settings: Settings, token: str | None) -> AsyncIterator[Finding]:
    """As the App, or with the token where no App is set up."""
    async with Connection(settings.github_api_url, settings.github_api_version, settings.github_timeout_seconds) as to:
        try:
            trial = await _begin(name, settings, token, to)
        except GitHubError as error:
            raise UserError(f"{name} can't be reached, so nothing was written: {error}") from error
        yield Finding("note", "set-up", trial.setting())
        for check in CHECKS:
            yield await _run(check, trial)


async def _begin(name: str, settings: Settings, token: str | None, connection: Connection) -> Trial:
    access, installation = Access(connection, lambda _: asyncio.sleep(settings.write_interval_seconds)), 0
    if token and not settings.has_app:
        access.sign_in(TokenIdentity(token, ""))
    else:
        access.sign_in(app := GitHubApp(connection, *settings.app_credentials()))
        owner = name.partition("/")[0].lower()
        owners = await app.installations()
        installation = next((each.id for each in owners if each.account and each.account.login.lower() == owner), 0)
        if not installation:
            raise UserError(f"the App is not installed on {name}")
    api = RepositoryApi(access.client(installation), name)
    return Trial(access, api, await api.repository(), settings.retry_seconds)


async def _run(check: Check, trial: Trial) -> Finding:
    topic, assumption = check.__name__.replace("_", " "), (check.__doc__ or "").splitlines()[0]
    try:
        seen = await check(trial)
    except CheckSkipped as why:
        return Finding("skipped", topic, assumption, str(why))
    except (CheckFailed, GitHubError) as error:
        return Finding("failure", topic, assumption, str(error))
    except (LookupError, TypeError, ValueError) as error:
        return Finding("failure", topic, assumption, f"The answer has another shape: {error!r}")
    return Finding("note", topic, f"{assumption} {seen}") if seen else Finding("ok", topic, assumption)
