"""A stateful GitHub on loopback, for tests, benchmarks and the demo. Only `fixtures.py` and the tests need pytest.

    async with FakeGitHub() as github:          # in a test: the `github` fixture, which also checks the schemas
        repo = github.create_repository("acme/widgets", files={".github/tracetriage.yml": "mode: comment"})
        ...                                     # start the bot with github.environment()
        github.webhook_url = bot_url            # while this is None, nothing is sent
        github.install(repo)
        issue = github.open_issue(repo, "Crash", "Traceback ...", by="reporter")
        comment = await github.wait_for_comment(issue)

Actions are plain calls, made on the event loop's thread. Each changes the state at once and queues its signed
webhook; `await github.delivered()` waits until all are answered. `by` is any login (None is a deleted account,
"x[bot]" a bot) and is not checked for rights. "maintainer" is an admin of every repository unless `roles` differs.

Settings   api_url, graphql_url, web_url, app_id, private_key, webhook_secret, client_id, client_secret, webhook_url,
           environment(); `app` (permissions, events, callback_urls, setup_url, content_type). FakeGitHub(enterprise=True)
           serves /api/v3 and /api/graphql on the web host; otherwise the API has a port of its own.
Repository create_repository, push, rename_repository, transfer_repository, archive, switch_issues, set_private, delete_repository,
           install, uninstall, suspend, unsuspend, add_repositories, remove_repositories, accept_permissions,
           rename_account; `repo.roles[login] = "triage"`. See repository_actions.py.
Issues     open_issue, edit_issue, close_issue(duplicate_of=), reopen_issue, label, unlabel, assign,
           lock, unlock, delete_issue, transfer_issue, mark_duplicate, unmark_duplicate, comment, edit_comment,
           delete_comment, react, attach, and the silent refer_to, rename_label, delete_account and
           seed(repo, history_dicts). See issue_actions.py.
Pulls      open_pull_request(files=, draft=, base=, linked=), set_draft, push_to_pull_request, merge, merge_fix(issue), and
           the issues' actions. See pull_actions.py. An older App: `del github.app.permissions["pull_requests"]`.
Discussions open_discussion, edit_discussion, answer, edit_answer, delete_answer, unanswer, close_discussion,
           delete_discussion, convert_issue, switch_discussions. See discussion_actions.py.
Releases   tag(repo, name), release(repo, name, after=, branch=, prerelease=), seed_releases. See release_actions.py.
Tokens     actions_token(repo), personal_token(login), user_token(login), installation_token(installation),
           app_jwt(), expire_tokens(), revoke_authorization(login).
Reading    repo.issues[number]; issue.state, .labels, .duplicate_of, .comments, .bot_comments; comment.body, .history,
           .reactions (model.py). pings(issue), notifications, requests, calls("issues/create-comment"),
           last_event (.event, .payload), deliveries.attempts, violations, `await until(condition)`.
Browser    {web_url}/settings/apps/new and /organizations/ORG/settings/apps/new (button "Create GitHub App"; the one
           App takes on the manifest and keeps its credentials), /apps/SLUG/installations/new (a button "Install" per
           account), /login/oauth/authorize (a button per login; `&login=NAME` skips the page), /OWNER/REPO/issues/N.

Faults (faults.py lists the kinds). Routes go by GitHub's operation ids, plus "graphql" and "*":

    github.faults.add("lost-502", on="issues/create-comment")      # the write happens, the answer is 502
    github.faults.add("secondary-403", seconds=2, times=3)
    github.faults.add_delivery("drop")                             # or "repeat", "late", "reorder"
    github.faults.randomise(seed=1, requests=0.1, deliveries=0.1)
    github.faults.clear()

Other failures follow from the state: 301 and 307 after a rename or transfer, 410 after a deletion, 403 for a lock, an
archive, a suspension or `del installation.permissions["issues"]`. There are also `clock.skew` (seconds ahead),
`token_lifetime`, `graphql_enabled`, `search_incomplete`, `refuse_local_webhooks`, `deepest_item`, further switches in
world.py, and `limits` (limits.py).

Under load, set `limits.enabled = False` and `deliveries.concurrency = 50` (the default, 1, keeps the order).

FakeGitHub(checker=Checker()) validates every request, response and webhook against GitHub's published schemas, which
`.ci/fetch-schemas` downloads, and collects what is wrong in `violations`. A test that sends a wrong request on purpose
ends with `github.violations.clear()`.
"""

from .checker import Checker
from .model import Comment, Installation, Issue, Repository
from .server import FakeGitHub

__all__ = ["Checker", "Comment", "FakeGitHub", "Installation", "Issue", "Repository"]
