"""The fake's whole state, with its look-ups and tokens."""

import secrets
from collections import defaultdict
from functools import cache
from itertools import count

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from .model import Account, App, Installation, Issue, Notification, Repository, Token
from .timeline import Clock

Who = str | Account | None


@cache
def signing_key() -> rsa.RSAPrivateKey:
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class World:
    def __init__(self) -> None:
        self.api_url = self.web_url = self.graphql_url = ""
        self.clock = Clock()
        # Far above any issue number; those of issues and comments also overflow 32 bits, as real ones do.
        self.small_ids = count(700_000_001)
        self.large_ids = count(5_000_000_001)

        self.accounts: dict[str, Account] = {}
        self.repositories: dict[int, Repository] = {}
        self.names: dict[str, Repository] = {}  # former names too
        self.issues: dict[int, Issue] = {}  # by id
        self.installations: dict[int, Installation] = {}
        self.tokens: dict[str, Token] = {}
        self.attachments: dict[int, bytes] = {}
        self.notifications: list[Notification] = []
        self.notifications_by_issue: dict[Issue, list[Notification]] = defaultdict(list)

        events = ["issues", "issue_comment", "pull_request", "repository", "push", "release"]
        events += ["discussion", "discussion_comment"]
        self.bot = self._register("tracetriage", events)
        self.actions_bot = self._register("github-actions", [])
        assert self.bot.app
        self.app = self.bot.app
        self.app_id = self.app.id
        self.client_id = f"Iv23li{secrets.token_hex(7)}"
        self.client_secret = secrets.token_hex(20)
        self.webhook_secret = secrets.token_hex(20)
        self.private_key = (
            signing_key()
            .private_bytes(
                serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
            )
            .decode()
        )

        self.token_lifetime = 3600
        self.graphql_enabled = True
        self.graphql_most_issues = 10_000  # a query for more, or for more discussions or files, is too heavy
        self.graphql_overload = "timeout"  # what it then gets, or "partial"
        self.graphql_lacks: str | None = None  # a field of Issue, as on an older server
        self.hides_duplicate_reason = False  # in GraphQL, as Enterprise Server 3.18 does
        self.issues_off_message = "Issues are disabled for this repo"  # with 410
        self.hides_private_pulls = False  # from a token that may read issues alone; what GitHub does is unconfirmed
        self.longest_blob_text = 512_000  # in GraphQL, which cuts a longer one short
        self.tree_limit = 100_000
        self.names_apps = True  # whether a comment says which App posted it
        self.search_incomplete = False
        self.refuse_local_webhooks = False  # GitHub does, in a manifest
        self.deepest_item = 9_900  # a page that starts here or later needs a cursor

    def _register(self, slug: str, events: list[str]) -> Account:
        bot = self.account(f"{slug}[bot]")
        permissions = {"issues": "write", "metadata": "read", "contents": "read", "pull_requests": "read"}
        permissions["discussions"] = "read"
        bot.app = App(next(self.small_ids), slug, slug, self.account("operator"), permissions, events)
        return bot

    @property
    def webhook_url(self) -> str | None:
        return self.app.webhook_url

    @webhook_url.setter
    def webhook_url(self, url: str | None) -> None:
        self.app.webhook_url = url

    def account(self, login: str, *, organisation: bool = False) -> Account:
        """The account with this login, made on first use."""
        if login.lower() not in self.accounts:
            kind = "Organization" if organisation else "Bot" if login.endswith("[bot]") else "User"
            self.accounts[login.lower()] = Account(next(self.small_ids), login, kind)
        return self.accounts[login.lower()]

    def who(self, by: Who) -> Account | None:
        return self.account(by) if isinstance(by, str) else by

    def installation_for(self, repository: Repository) -> Installation | None:
        return next((each for each in self.installations.values() if each.covers(repository)), None)

    def covered(self, installation: Installation) -> list[Repository]:
        return [repository for repository in self.repositories.values() if installation.covers(repository)]

    def pings(self, issue: Issue) -> list[str]:
        """Whom the bot's comments on this issue notified, once for each notification."""
        return [each.login for each in self.notifications_by_issue[issue] if each.by and each.by.app]

    def app_jwt(self) -> str:
        now = self.clock.now()
        return jwt.encode({"iss": str(self.app_id), "iat": now - 60, "exp": now + 540}, signing_key(), "RS256")

    def installation_token(self, installation: Installation) -> str:
        expiry = self.clock.now() + self.token_lifetime
        token = Token("installation", self.bot, expiry, installation, dict(installation.permissions))
        return self._issue(f"ghs_{self.app_id}_eyJ-{secrets.token_urlsafe(24)}.{secrets.token_urlsafe(48)}.", token)

    def actions_token(self, repository: Repository, permissions: dict[str, str] | None = None) -> str:
        usual = {"issues": "write", "contents": "read", "actions": "write"}
        usual |= {"pull_requests": "read", "discussions": "read"}
        granted = {"metadata": "read"} | (usual if permissions is None else permissions)
        return self._issue("ghs_", Token("actions", self.actions_bot, permissions=granted, repositories=[repository]))

    def user_token(self, login: str) -> str:
        """What signing in through the App gives."""
        return self._issue("ghu_", Token("user", self.account(login), self.clock.now() + 8 * 3600))

    def personal_token(self, login: str) -> str:
        return self._issue("ghp_", Token("personal", self.account(login)))

    def expire_tokens(self) -> None:
        """End every installation token given out so far, earlier than its holder expects."""
        for token in self.tokens.values():
            if token.installation:
                token.expires_at = 0

    def _issue(self, prefix: str, token: Token) -> str:
        text = prefix + secrets.token_hex(18)
        self.tokens[text] = token
        return text
