"""Signing a person in through the App. Their token tells who they are, and signs what they do in the inbox."""

from base64 import urlsafe_b64encode
from dataclasses import dataclass, field
from hashlib import sha256
from urllib.parse import urlencode

import httpx

from ..domain.payloads import UserJson
from .client import Client, Connection, FixedToken
from .errors import Forbidden, GitHubError, NotFound, Unauthorized, Unavailable

TIMEOUT_SECONDS = 20
STAFF_RIGHTS = ("triage", "push", "maintain", "admin")


@dataclass(frozen=True)
class Person:
    login: str
    repositories: list[int]  # installed ones, in which they have more than read access
    token: str = field(repr=False)


@dataclass(frozen=True)
class SignIn:
    server_url: str  # both steps are on the web host, not the API's
    client_id: str
    client_secret: str
    callback_url: str

    def authorize_url(self, state: str, verifier: str) -> str:
        query = {
            "client_id": self.client_id,
            "redirect_uri": self.callback_url,
            "state": state,
            "code_challenge": urlsafe_b64encode(sha256(verifier.encode()).digest()).decode().rstrip("="),
            "code_challenge_method": "S256",
        }
        return f"{self.server_url}/login/oauth/authorize?{urlencode(query)}"

    async def person(self, connection: Connection, code: str, verifier: str) -> Person:
        token = await self._token(code, verifier)
        login = UserJson.model_validate((await Client(connection, FixedToken(token)).get("/user")).json()).login
        return Person(login, await staffed_repositories(connection, token), token)

    async def _token(self, code: str, verifier: str) -> str:
        form = {
            "client_id": self.client_id,
            "client_secret": self.client_secret,
            "redirect_uri": self.callback_url,
            "code": code,
            "code_verifier": verifier,
        }
        try:
            async with httpx.AsyncClient(timeout=TIMEOUT_SECONDS, headers={"Accept": "application/json"}) as http:
                answer = (await http.post(f"{self.server_url}/login/oauth/access_token", data=form)).json()
        except (httpx.HTTPError, ValueError) as error:
            raise Unavailable(f"no answer from {self.server_url}") from error
        if "access_token" not in answer:  # a refusal may have status 200
            raise GitHubError(str(answer.get("error", "no token")))
        return str(answer["access_token"])


async def is_revoked(connection: Connection, token: str) -> bool:
    """Asking works also when polling, where no webhook tells that a person has revoked their grant."""
    try:
        await Client(connection, FixedToken(token)).get("/user")
    except Unauthorized:
        return True
    return False


async def staffed_repositories(connection: Connection, token: str) -> list[int]:
    """The installed ones in which the token's holder has more than read access, as it is now."""
    client = Client(connection, FixedToken(token))
    installations = [each["id"] async for each in client.items("/user/installations", within="installations")]
    return [repository for each in installations for repository in await _staffed(client, each)]


async def _staffed(client: Client, installation: int) -> list[int]:
    listed = client.items(f"/user/installations/{installation}/repositories", within="repositories")
    try:
        return [
            item["id"]
            async for item in listed
            if "permissions" not in item or any(map(item["permissions"].get, STAFF_RIGHTS))
        ]
    except (Forbidden, NotFound):  # suspended, or behind the organisation's own sign-on
        return []
