"""What people, and the App through REST, do to issues and comments."""

import re
import secrets
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import quote

from . import markdown, shapes
from .model import (
    REACTIONS,
    Account,
    Comment,
    Commit,
    Edit,
    Issue,
    IssueEvent,
    Json,
    Notification,
    Pull,
    Reaction,
    Repository,
)
from .repository_actions import RepositoryActions
from .timeline import parse_stamp
from .world import Who

DUPLICATE_OF = re.compile(r"\bduplicate of #(\d+)", re.IGNORECASE)


class IssueActions(RepositoryActions):
    def open_issue(
        self,
        repository: Repository,
        title: str,
        body: str | None = None,
        *,
        by: Who = "reporter",
        labels: Iterable[str] = (),
    ) -> Issue:
        issue = self._new_issue(repository, title, body, by)
        issue.labels = [self.define_label(repository, name).name for name in labels]
        self._notify(issue, None, issue.author, body or "")
        self._changed(issue, "opened", by)
        for name in issue.labels:
            self._label_changed(issue, "labeled", name, by)
        return issue

    def edit_issue(self, issue: Issue, *, title: str | None = None, body: str | None = None, by: Who = None) -> None:
        """By its author, unless `by` is given."""
        changes = {}
        if title is not None and title != issue.title:
            changes["title"], issue.title = {"from": issue.title}, title
            self._event(issue, "RenamedTitleEvent", by or issue.author)
        if body is not None and body != issue.body:
            self._notify(issue, None, self.who(by or issue.author), body, issue.body or "")
            changes["body"], issue.body = {"from": issue.body or ""}, body
            issue.edits.append(Edit(self.who(by or issue.author), self.clock.now()))
        if changes:
            self._changed(issue, "edited", by or issue.author, changes=changes)

    def close_issue(
        self, issue: Issue, reason: str = "completed", *, duplicate_of: Issue | None = None, by: Who = "maintainer"
    ) -> None:
        if issue.state == "open":
            self._close(issue, reason, duplicate_of, by, self.clock.now())
            self._changed(issue, "closed", by)

    def reopen_issue(self, issue: Issue, *, by: Who = "maintainer") -> None:
        if issue.state == "open":
            return
        if original := issue.duplicate_of:
            original.events.append(self._mark("UnmarkedAsDuplicateEvent", issue, original, by, self.clock.now()))
        issue.state, issue.state_reason, issue.closed_at, issue.duplicate_of = "open", "reopened", None, None
        issue.events.append(
            IssueEvent(next(self.large_ids), "ReopenedEvent", self.who(by), self.clock.now(), "reopened")
        )
        self._changed(issue, "reopened", by)

    def mark_duplicate(self, issue: Issue, original: Issue, *, by: Who = "maintainer") -> None:
        """What a "Duplicate of #N" comment does: an event on both timelines, with no closing and no webhook."""
        self._mark_both("MarkedAsDuplicateEvent", issue, original, by, self.clock.now())
        self._touch(issue)

    def unmark_duplicate(self, issue: Issue, original: Issue, *, by: Who = "maintainer") -> None:
        self._mark_both("UnmarkedAsDuplicateEvent", issue, original, by, self.clock.now())
        if issue.duplicate_of is original:
            issue.duplicate_of = None
        self._touch(issue)

    def label(self, issue: Issue, *names: str, by: Who = "maintainer") -> None:
        for name in names:
            label = self.define_label(issue.repository, name)
            if label.name not in issue.labels:
                issue.labels.append(label.name)
                self._label_changed(issue, "labeled", name, by)

    def unlabel(self, issue: Issue, name: str, *, by: Who = "maintainer") -> None:
        issue.labels.remove(issue.repository.labels[name.lower()].name)
        self._label_changed(issue, "unlabeled", name, by)

    def set_type(self, issue: Issue, name: str | None, *, by: Who = "maintainer") -> None:
        issue.type, kind = name, "IssueTypeAddedEvent" if name else "IssueTypeRemovedEvent"
        issue.events.append(IssueEvent(next(self.large_ids), kind, self.who(by), self.clock.now()))
        self._touch(issue)

    def assign(self, issue: Issue, login: str, *, by: Who = "maintainer") -> None:
        if (account := self.account(login)) not in issue.assignees:
            issue.assignees.append(account)
            issue.events.append(
                IssueEvent(next(self.large_ids), "AssignedEvent", self.who(by), self.clock.now(), assignee=account)
            )
            self._changed(issue, "assigned", by, assignee=shapes.user(self, account))

    def unassign(self, issue: Issue, login: str, *, by: Who = "maintainer") -> None:
        issue.assignees.remove(account := self.account(login))
        issue.events.append(
            IssueEvent(next(self.large_ids), "UnassignedEvent", self.who(by), self.clock.now(), assignee=account)
        )
        self._changed(issue, "unassigned", by, assignee=shapes.user(self, self.account(login)))

    def lock(self, issue: Issue, *, by: Who = "maintainer") -> None:
        issue.locked = True
        self._changed(issue, "locked", by)

    def unlock(self, issue: Issue, *, by: Who = "maintainer") -> None:
        issue.locked = False
        self._changed(issue, "unlocked", by)

    def delete_issue(self, issue: Issue, *, by: Who = "maintainer") -> None:
        self._changed(issue, "deleted", by)
        self._remove(issue, None)

    def transfer_issue(self, issue: Issue, target: Repository, *, by: Who = "maintainer") -> Issue:
        """The issue in its new home, where it and its comments have new ids."""
        moved = replace(
            issue,
            id=next(self.large_ids),
            repository=target,
            number=target.last_number + 1,
            updated_at=self.clock.now(),
            labels=[target.labels[name.lower()].name for name in issue.labels if name.lower() in target.labels],
            comments=[],
            events=[
                *issue.events,
                IssueEvent(next(self.large_ids), "TransferredEvent", self.who(by), self.clock.now()),
            ],
        )
        self._store(moved)
        for comment in issue.comments:
            self._store_comment(replace(comment, id=next(self.large_ids), issue=moved))
        arrival = {"new_issue": shapes.announced_issue(self, moved), "new_repository": shapes.repository(self, target)}
        origin = {
            "old_issue": shapes.announced_issue(self, issue),
            "old_repository": shapes.repository(self, issue.repository),
        }
        self._changed(issue, "transferred", by, changes=arrival)
        self._remove(issue, moved)
        self._changed(moved, "opened", by, changes=origin)
        return moved

    def comment(self, issue: Issue, body: str, *, by: Who = "reporter", through_app: bool = False) -> Comment:
        now, author = self.clock.now(), self.who(by)
        comment = Comment(next(self.large_ids), issue, author, now, now, [body], through_app=through_app)
        self._store_comment(comment)
        self._notify(issue, comment, author, body)
        # Whether an App's comment marks a duplicate is unconfirmed, so the fake assumes the worse: it does.
        if author and (author.app or issue.repository.allows(author, "write")) and DUPLICATE_OF.search(body):
            for number in DUPLICATE_OF.findall("\n".join(markdown.prose(body)))[:1]:
                if (original := issue.repository.issues.get(int(number))) and original is not issue:
                    self.mark_duplicate(issue, original, by=author)
        self._comment_changed(comment, "created", author)
        return comment

    def edit_comment(self, comment: Comment, body: str, *, by: Who = None) -> None:
        """By its author, unless `by` is given."""
        former, editor = comment.body, self.who(by or comment.author)
        comment.history.append(body)
        comment.edits.append(Edit(editor, self.clock.now()))
        comment.updated_at = self.clock.now()
        comment.issue.repository.comment_listing.updated.put(comment.id, comment.updated_at, comment)
        self._notify(comment.issue, comment, editor, body, former)
        self._comment_changed(comment, "edited", editor, changes={"body": {"from": former}})

    def delete_comment(self, comment: Comment, *, by: Who = "maintainer") -> None:
        comment.issue.comments.remove(comment)
        self._forget_comment(comment)
        event = IssueEvent(next(self.large_ids), "CommentDeletedEvent", self.who(by), self.clock.now())
        event.comment_author = comment.author
        comment.issue.events.append(event)
        self._comment_changed(comment, "deleted", by)

    def refer_to(self, issue: Issue, *, by: Who = "contributor") -> None:
        """What naming it in a pull request does: an event, with no webhook and no new `updated_at`."""
        self._event(issue, "CrossReferencedEvent", by)

    def rename_label(self, repository: Repository, old: str, new: str) -> None:
        """Issues get no event. Whether their earlier events show the new name is unconfirmed: here they don't."""
        label = repository.labels[new.lower()] = repository.labels.pop(old.lower())
        for issue in repository.issues.values():
            issue.labels = [new if name == label.name else name for name in issue.labels]
        label.name = new

    def delete_account(self, login: str) -> None:
        """What it wrote stays, with no author."""
        account = self.accounts.pop(login.lower())
        for issue in self.issues.values():
            posts: list[Issue | Comment] = [issue, *issue.comments]
            for post in posts:
                post.author = None if post.author is account else post.author
                for edit in post.edits:
                    edit.editor = None if edit.editor is account else edit.editor
            for event in issue.events:
                event.actor = None if event.actor is account else event.actor

    def react(self, comment: Comment, content: str, *, by: str | Account = "maintainer") -> Reaction:
        """No webhook exists for this, and no `updated_at` changes."""
        if content not in REACTIONS:
            raise ValueError(f"no reaction {content!r}")
        author = self.account(by) if isinstance(by, str) else by
        for reaction in comment.reactions:
            if (reaction.author, reaction.content) == (author, content):
                return reaction
        comment.reactions.append(Reaction(next(self.large_ids), author, content, self.clock.now()))
        return comment.reactions[-1]

    def attach(self, name: str, content: bytes) -> str:
        """Upload a file; its URL goes into an issue's body."""
        file_id = next(self.small_ids)
        self.attachments[file_id] = content
        return f"{self.web_url}/user-attachments/files/{file_id}/{quote(name)}"

    def seed(self, repository: Repository, history: Iterable[Json], *, marked_by: Who = "maintainer") -> list[Issue]:
        """Add the lines of a history file, with no webhooks. Only `title` is needed.

        A line may also have `label_events`, and `comments` with a `body` and perhaps a `user`. A pull request's has
        `pull_request`, which is true or holds `merged_at`, and perhaps `files`, `closes`, `draft` and `base`.
        """
        seeded = [(self._seed_issue(repository, line), line) for line in history]
        for issue, line in seeded:
            original = repository.issues.get(line.get("duplicate_of") or 0)
            if line.get("state") == "closed":
                self._close(issue, line.get("state_reason") or "completed", original, marked_by, issue.updated_at)
            elif original:
                self._mark_both("MarkedAsDuplicateEvent", issue, original, marked_by, issue.updated_at)
        return [issue for issue, _ in seeded]

    def _seed_issue(self, repository: Repository, line: Json) -> Issue:
        def author(item: Json) -> Account | None:
            return self.who((item.get("user", {"login": "reporter"}) or {}).get("login"))

        def moment(item: Json, key: str, default: int) -> int:
            return parse_stamp(item[key]) if item.get(key) else default

        created = moment(line, "created_at", self.clock.now() - 86_400)
        updated = moment(line, "updated_at", moment(line, "closed_at", created))
        number = line.get("number") or repository.last_number + 1
        issue = Issue(
            next(self.large_ids), repository, number, line["title"], line.get("body"), author(line), created, updated
        )
        if "pull_request" in line:
            base, merged = line.get("base") or repository.default_branch, line["pull_request"]
            issue.pull = Pull(base, line.get("files") or [], bool(line.get("draft")), line.get("closes") or [])
            if isinstance(merged, dict) and merged.get("merged_at"):
                issue.pull.merge = self._commit(repository, issue, parse_stamp(merged["merged_at"]))
        issue.labels = [self.define_label(repository, name).name for name in line.get("labels") or ()]
        self._store(issue)
        for entry in line.get("comments") or ():
            written = moment(entry, "created_at", updated)
            self._store_comment(Comment(next(self.large_ids), issue, author(entry), written, written, [entry["body"]]))
        for entry in line.get("label_events") or ():
            actor = issue.author if entry.get("by_author") else self.who("maintainer")
            added = moment(entry, "created_at", created)
            issue.events.append(IssueEvent(next(self.large_ids), "LabeledEvent", actor, added, label=entry["label"]))
        return issue

    def _new_issue(self, repository: Repository, title: str, body: str | None, by: Who) -> Issue:
        now = self.clock.now()
        issue = Issue(next(self.large_ids), repository, repository.last_number + 1, title, body, self.who(by), now, now)
        self._store(issue)
        return issue

    def _commit(self, repository: Repository, merged: Issue | None, moment: int) -> Commit:
        branch = merged.pull.base if merged and merged.pull else repository.default_branch
        repository.fixes.append(Commit(secrets.token_hex(20), repository, moment, merged, branch))
        return repository.fixes[-1]

    def _store(self, issue: Issue) -> None:
        repository = issue.repository
        if issue.number in repository.issues:
            raise ValueError(f"{repository}#{issue.number} exists already")
        repository.issues[issue.number] = self.issues[issue.id] = issue
        repository.last_number = max(repository.last_number, issue.number)
        repository.issue_listing.add(issue.id, issue.created_at, issue.updated_at, issue)

    def _remove(self, issue: Issue, moved: Issue | None) -> None:
        del issue.repository.issues[issue.number], self.issues[issue.id]
        issue.repository.gone[issue.number] = moved
        issue.repository.issue_listing.discard(issue.id)
        for comment in issue.comments:
            self._forget_comment(comment)

    def _store_comment(self, comment: Comment) -> None:
        comment.issue.comments.append(comment)
        comment.issue.repository.comments[comment.id] = comment
        comment.issue.repository.comment_listing.add(comment.id, comment.created_at, comment.updated_at, comment)

    def _forget_comment(self, comment: Comment) -> None:
        del comment.issue.repository.comments[comment.id]
        comment.issue.repository.comment_listing.discard(comment.id)

    def _close(self, issue: Issue, reason: str, original: Issue | None, by: Who, moment: int) -> None:
        reason = "duplicate" if original else reason
        issue.state, issue.state_reason, issue.closed_at, issue.duplicate_of = "closed", reason, moment, original
        issue.events.append(IssueEvent(next(self.large_ids), "ClosedEvent", self.who(by), moment, reason, original))
        if original:
            original.events.append(self._mark("MarkedAsDuplicateEvent", issue, original, by, moment))

    def _mark(self, kind: str, issue: Issue, original: Issue, by: Who, moment: int) -> IssueEvent:
        return IssueEvent(next(self.large_ids), kind, self.who(by), moment, canonical=original, duplicate=issue)

    def _mark_both(self, kind: str, issue: Issue, original: Issue, by: Who, moment: int) -> None:
        for side in (issue, original):
            side.events.append(self._mark(kind, issue, original, by, moment))

    def _notify(self, issue: Issue, comment: Comment | None, by: Account | None, text: str, former: str = "") -> None:
        """Anyone named counts, member or not; so does a name that one edit removed and the next put back.

        An App reaches a team only with `members: read`.
        """
        already = {login.lower() for login in markdown.mentions(former)}
        fresh = [
            Notification(login, issue, comment, by) for login in markdown.mentions(text) if login.lower() not in already
        ]
        if by and by.app:
            installation = self.installation_for(issue.repository) if by is self.bot else None
            may_ping_teams = installation is not None and "members" in installation.permissions
            fresh = [each for each in fresh if may_ping_teams or "/" not in each.login]
        for account in filter(None, (self.accounts.get(each.login.lower()) for each in fresh)):
            issue.events.append(IssueEvent(next(self.large_ids), "MentionedEvent", account, self.clock.now()))
        self.notifications += fresh
        self.notifications_by_issue[issue] += fresh

    def _event(self, issue: Issue, kind: str, by: Who) -> None:
        issue.events.append(IssueEvent(next(self.large_ids), kind, self.who(by), self.clock.now()))

    def _touch(self, issue: Issue) -> None:
        issue.updated_at = self.clock.now()
        issue.repository.issue_listing.updated.put(issue.id, issue.updated_at, issue)

    def _changed(self, issue: Issue, action: str, by: Who, **fields: object) -> None:
        self._touch(issue)
        if not issue.pull:
            self.announce("issues", action, issue.repository, by, issue=shapes.announced_issue(self, issue), **fields)
        elif action != "deleted":  # only GitHub's staff can, and no event tells of it
            shown = {"number": issue.number, "pull_request": shapes.pull_request(self, issue, issue.pull)}
            self.announce("pull_request", action, issue.repository, by, **shown, **fields)

    def _label_changed(self, issue: Issue, action: str, name: str, by: Who) -> None:
        kind = f"{action.capitalize()}Event"
        issue.events.append(IssueEvent(next(self.large_ids), kind, self.who(by), self.clock.now(), label=name))
        self._changed(
            issue, action, by, label=shapes.label(self, issue.repository, issue.repository.labels[name.lower()])
        )

    def _comment_changed(self, comment: Comment, action: str, by: Who, **fields: object) -> None:
        issue = comment.issue
        if action != "deleted":  # which leaves the issue's `updated_at` alone
            self._touch(issue)
        shown = {"issue": shapes.announced_issue(self, issue), "comment": shapes.comment(self, comment)}
        self.announce("issue_comment", action, issue.repository, by, **shown, **fields)
