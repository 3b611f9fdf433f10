"""Holds requests, responses and webhooks to GitHub's published schemas, so the bot and the fake cannot share a mistake."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any

import graphql
from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators  # type: ignore[import-untyped]
from jsonschema.exceptions import best_match  # type: ignore[import-untyped]

from . import schemas
from .model import Json

CURSORS = ("after", "before")  # GitHub puts them in its links but does not describe them
DATE_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)")

_formats = FormatChecker(formats=())
_formats.checks("date-time")(lambda value: not isinstance(value, str) or DATE_TIME.fullmatch(value))

_known_valid: set[int] = set()  # the same users and repositories recur in nearly every document


@cache
def _query_problem(query: str) -> str | None:
    try:
        document = graphql.parse(query)
    except graphql.GraphQLError as error:
        return error.message
    # The fake's schema is a subset of the published one, which is slow to load and so only explains a failure.
    unanswered = graphql.validate(schemas.graphql(schemas.FAKE_GRAPHQL), document)
    if not unanswered:
        return None
    refused = graphql.validate(schemas.graphql(schemas.GRAPHQL), document)
    return refused[0].message if refused else f"valid on GitHub, but schema.graphql lacks it: {unanswered[0].message}"


def _typed(text: str, schema: Json) -> object:
    if schema.get("type") == "integer" and text.isdecimal():
        return int(text)
    return {"true": True, "false": False}.get(text, text) if schema.get("type") == "boolean" else text


class Checker:
    def __init__(self) -> None:
        self.violations: list[str] = []
        self.seen: set[str] = set()  # webhooks sent, and operations that succeeded
        self.description: Json = {}
        self._validator = validators.extend(Draft202012Validator, {"$ref": self._follow})({}, format_checker=_formats)

    def load(self, operations: Collection[str]) -> None:
        self.description = schemas.trimmed(tuple(sorted(operations)))

    def request(self, operation: str, path: Mapping[str, str], query: Mapping[str, str], body: Any) -> None:
        subject = f"request {operation}"
        if operation == "graphql":
            self._graphql(subject, body)
            return
        described = self.description["operations"][operation]
        problems = [f"lacks the parameter {name}" for name in described["required"] if name not in query]
        for place, given in (("path", path), ("query", query)):
            for name, text in given.items():
                if name == "created":  # described as a date-time, but its words say that it takes a search's range
                    problems += [] if re.fullmatch(r"[<>]=?\d{4}-\d\d-\d\d", text) else ["has a bad range of dates"]
                elif (schema := described["parameters"][place].get(name)) is not None:
                    self._check(f"{subject}, parameter {name}", _typed(text, schema), schema)
                elif place == "query" and name not in CURSORS:
                    problems.append(f"has no parameter {name}")
        if described["body"] is None:
            problems += ["takes no body"] if body else []
        elif body is not None or described["body_required"]:
            self._check(subject, body, described["body"])
            # GitHub ignores a misspelt field, and its schemas allow one.
            known = described["body"].get("else", described["body"]).get("properties")
            if known and isinstance(body, dict):
                problems += [f"has no field {name}" for name in body if name not in known]
        self.violations += [f"{subject}: {problem}" for problem in problems]

    def response(self, operation: str, status: int, body: Any) -> None:
        if status < 300:
            self.seen.add(operation)
        if operation == "graphql":  # execution held it to the schema
            return
        subject, responses = f"response {status} of {operation}", self.description["operations"][operation]["responses"]
        # The description leaves out most failures that any route can have.
        if status < 300 and str(status) not in responses:
            self.violations.append(f"{subject}: this status is not described")
        elif status >= 300 and body is not None:
            self._check(subject, body, responses.get(str(status)) or self.description["error"])
        elif (schema := responses.get(str(status))) and status < 300 and not isinstance(body, bytes):
            self._check(subject, body, schema)

    def webhook(self, event: str, payload: Json) -> None:
        name = "/".join(filter(None, (event, payload.get("action")))).replace("_", "-")
        self.seen.add(name)
        if name in self.description["webhooks"]:
            self._check(f"webhook {name}", payload, self.description["webhooks"][name])
        else:
            self.violations.append(f"webhook {name}: no such event is described")

    def _graphql(self, subject: str, body: Any) -> None:
        query = body.get("query") if isinstance(body, dict) else None
        if problem := _query_problem(query) if isinstance(query, str) else "has no query":
            self.violations.append(f"{subject}: {problem}")

    def _check(self, subject: str, value: object, schema: Json) -> None:
        if error := best_match(self._validator.descend(value, schema)):
            self.violations.append(f"{subject}: {error.json_path}: {error.message[-300:]}")

    def _follow(self, validator: Any, name: str, value: object, _: Json) -> Iterator[ValidationError]:
        key = hash((name, json.dumps(value)))
        if key not in _known_valid:
            errors = list(validator.descend(value, self.description["definitions"][name]))
            if not errors:
                _known_valid.add(key)
            yield from errors
