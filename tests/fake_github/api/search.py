"""Issue search: words, quoted phrases, AND, OR, NOT and the common qualifiers."""

import re
from dataclasses import dataclass, field
from functools import lru_cache, partial

from .. import shapes
from ..model import Issue, Json, Repository
from . import access, paging
from .call import Call, Refusal, Reply, invalid, route

TERM = re.compile(r'(-?)(?:(repo|org|user|is|type|state|in|label|author):)?(?:"([^"]*)"|(\S+))')
WORD = re.compile(r"\w+")
MOST_RESULTS = 1000


@lru_cache(maxsize=100_000)
def _words(text: str) -> str:
    """Search ignores case and punctuation, even in a quoted phrase."""
    return f" {' '.join(WORD.findall(text.lower()))} "


@dataclass
class Query:
    alternatives: list[list[tuple[str, bool]]] = field(default_factory=lambda: [[]])  # phrases, each wanted or not
    qualifiers: list[tuple[str, str, bool]] = field(default_factory=list)

    def values(self, *names: str) -> list[str]:
        return [value for name, value, wanted in self.qualifiers if wanted and name in names]


def _parse(text: str) -> Query:
    query, operators, lengths, negated = Query(), 0, [], False
    for minus, qualifier, phrase, word in TERM.findall(text):
        if qualifier:
            query.qualifiers.append((qualifier, (phrase or word).lower(), not minus))
        elif word in ("AND", "OR", "NOT"):
            operators += 1
            negated = word == "NOT"
            if word == "OR":
                query.alternatives.append([])
        else:
            lengths.append(len(phrase or word))
            if WORD.search(phrase or word):
                query.alternatives[-1].append((_words(phrase or word), not (minus or negated)))
            negated = False
    if sum(lengths) + len(lengths) - 1 > 256:
        raise invalid("q", "The search is longer than 256 characters.")
    if operators > 5:
        raise invalid("q", "More than five AND / OR / NOT operators were used.")
    if not {"issue", "pr", "pull-request"} & set(query.values("is", "type")):
        raise Refusal(422, "Query must include 'is:issue' or 'is:pull-request'")
    return query


def _scope(call: Call, query: Query) -> list[Repository]:
    visible = [each for each in call.hub.repositories.values() if access.sees(call.hub, call.token, each)]
    named = query.values("repo", "org", "user")
    found = [each for each in visible if each.full_name.lower() in named or each.owner.login.lower() in named]
    if named and not found:
        raise invalid(
            "q",
            "The listed users and repositories cannot be searched either because the resources do not exist "
            "or you do not have permission to view them.",
        )
    return found or visible


def _qualifies(issue: Issue, query: Query) -> bool:
    kinds = ("pr", "pull-request") if issue.is_pull_request else ("issue",)
    facts = {
        "is": (*kinds, issue.state, "private" if issue.repository.private else "public"),
        "type": kinds,
        "state": (issue.state,),
        "label": tuple(map(str.lower, issue.labels)),
        "author": (issue.author.login.lower(),) if issue.author else (),
    }
    return all((value in facts[name]) == wanted for name, value, wanted in query.qualifiers if name in facts)


def _score(issue: Issue, query: Query, *, loosely: bool) -> float:
    """Zero for no match. Half of the words stand in for a match by meaning."""
    parts = {"title": issue.title, "body": issue.body or "", "comments": " ".join(each.body for each in issue.comments)}
    places = ",".join(query.values("in")) or ",".join(parts)
    text = "".join(_words(part) for place, part in parts.items() if place in places)
    share = max(
        sum((phrase in text) == wanted for phrase, wanted in terms) / len(terms) if terms else 1
        for terms in query.alternatives
    )
    return share if share >= (0.5 if loosely else 1) else 0


@route("search/issues-and-pull-requests", "GET /search/issues")
def search_issues(call: Call) -> Reply:
    text = call.query.get("q", "")
    query, kind = _parse(text), call.choice("search_type", "lexical", "semantic", "hybrid")
    if kind != "lexical" and call.token is None:
        raise Refusal(401, "Requires authentication")
    if paging.first_item(call) >= MOST_RESULTS:
        raise Refusal(422, "Only the first 1000 search results are available")
    fallback = ["quoted_text"] * ('"' in text) + ["or_boolean_not_supported"] * (len(query.alternatives) > 1)
    about: Json = {"search_type": "lexical" if fallback else kind, "incomplete_results": call.hub.search_incomplete}
    if fallback and kind != "lexical":
        about["lexical_fallback_reason"] = fallback

    candidates = (issue for each in _scope(call, query) for issue in each.issues.values() if _qualifies(issue, query))
    scores = {issue: _score(issue, query, loosely=about["search_type"] != "lexical") for issue in candidates}
    found = [] if call.hub.search_incomplete else [issue for issue, score in scores.items() if score]

    def rank(issue: Issue) -> float:
        orders = {"created": issue.created_at, "updated": issue.updated_at, "comments": len(issue.comments)}
        return orders.get(call.query.get("sort", ""), scores[issue])

    found.sort(key=rank, reverse=call.choice("order", "desc", "asc") == "desc")
    reply = paging.by_number(call, found[:MOST_RESULTS], partial(shapes.found_issue, call.hub), key="items")
    reply.body |= {"total_count": len(found), **about}
    return reply
