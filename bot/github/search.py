"""Issue search."""

from dataclasses import dataclass
from typing import Any

from .client import Client

RESULTS = 20
FIELDS = ("number", "title", "body", "state", "state_reason", "created_at", "closed_at", "html_url")


@dataclass(frozen=True)
class Found:
    items: list[dict[str, Any]]  # GitHub's JSON, cut down to FIELDS
    complete: bool  # a search that timed out still answers 200


async def search_issues(client: Client, query: str) -> Found:
    answer = (await client.get("/search/issues", {"q": query, "per_page": RESULTS})).json()
    items = [{field: item.get(field) for field in FIELDS} for item in answer["items"]]
    return Found(items, complete=not answer.get("incomplete_results"))
