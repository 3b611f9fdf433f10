"""Loads GitHub's published descriptions, cut down to what the fake uses and turned into plain JSON Schema."""

import hashlib
import json
import os
from functools import cache
from pathlib import Path
from typing import Any

from graphql import GraphQLSchema, build_schema

from .model import Json

FOLDER = Path(__file__).parents[2] / ".cache" / "github-schemas"
REST, WEBHOOKS, GRAPHQL = (FOLDER / name for name in ("rest.json", "webhooks.json", "schema.graphql"))
FAKE_GRAPHQL = Path(__file__).with_name("schema.graphql")

EVENTS = (
    "discussion", "discussion-comment",
    "github-app-authorization", "installation", "installation-repositories", "installation-target",
    "issue-comment", "issues", "ping", "pull-request", "push", "release", "repository",
)  # fmt: skip
PROSE = ("description", "title", "example", "examples", "default", "discriminator")


def present() -> bool:
    return all(path.exists() for path in (REST, WEBHOOKS, GRAPHQL))


@cache
def graphql(path: Path) -> GraphQLSchema:
    return build_schema(path.read_text(encoding="utf-8"), assume_valid=True, no_location=True)


class _Description:
    def __init__(self, path: Path, definitions: Json) -> None:
        self.document = json.loads(path.read_bytes())
        self._prefix = path.stem
        self._definitions = definitions

    def resolve(self, node: Any) -> Any:
        if "$ref" not in node:
            return node
        _, _, section, name = node["$ref"].split("/")
        return self.document["components"][section][name]

    def schema(self, node: Any) -> Any:
        if not isinstance(node, dict):
            return [self.schema(each) for each in node] if isinstance(node, list) else node
        if "$ref" in node:
            name = f"{self._prefix}:{node['$ref'].rpartition('/')[2]}"
            if name not in self._definitions:
                self._definitions[name] = {}  # a schema may refer to itself
                self._definitions[name] = self.schema(self.resolve(node))
            return {"$ref": name}
        plain = {
            key: {name: self.schema(each) for name, each in value.items()}
            if key == "properties"
            else self.schema(value)
            for key, value in node.items()
            if key not in PROSE and not key.startswith("x-")
        }
        if "oneOf" in plain:  # GitHub's alternatives overlap, so "exactly one" would refuse its own answers
            plain["anyOf"] = plain.pop("oneOf")
        return {"if": {"type": "null"}, "else": plain} if plain.pop("nullable", False) else plain

    def content(self, node: Any) -> Any:
        return self.schema(self.resolve(node).get("content", {}).get("application/json", {}).get("schema"))

    def operation(self, method: str, path: str, node: Json) -> Json:
        parameters = [self.resolve(each) for each in node.get("parameters", [])]
        return {
            "request": f"{method.upper()} {path}",
            "parameters": {
                place: {
                    each["name"]: self.schema(self.resolve(each["schema"]))
                    for each in parameters
                    if each["in"] == place
                }
                for place in ("path", "query")
            },
            "required": [each["name"] for each in parameters if each["in"] == "query" and each.get("required")],
            "body": self.content(node.get("requestBody", {})),
            "body_required": node.get("requestBody", {}).get("required", False),
            "responses": {status: self.content(response) for status, response in node["responses"].items()},
        }


def _trim(operations: tuple[str, ...]) -> Json:
    definitions: Json = {}
    rest, webhooks = _Description(REST, definitions), _Description(WEBHOOKS, definitions)
    # An installation's account is a user or an enterprise; the description demands both at once.
    account = rest.document["components"]["schemas"]["installation"]["properties"]["account"]
    account["anyOf"] = account.pop("allOf")
    hooks = (each["post"] for each in webhooks.document["webhooks"].values())
    return {
        "operations": {
            node["operationId"]: rest.operation(method, path, node)
            for path, methods in rest.document["paths"].items()
            for method, node in methods.items()
            if node["operationId"] in operations
        },
        "webhooks": {
            hook["operationId"]: webhooks.content(hook["requestBody"])
            for hook in hooks
            if hook["operationId"].partition("/")[0] in EVENTS
        },
        "error": rest.schema({"$ref": "#/components/schemas/basic-error"}),
        "definitions": definitions,
    }


@cache
def trimmed(operations: tuple[str, ...]) -> Json:
    """Kept on disk, as the whole descriptions take a second to read."""
    sources = [path.stat().st_mtime_ns for path in (REST, WEBHOOKS, Path(__file__))]
    path = FOLDER / f"trimmed-{hashlib.sha256(repr((operations, sources)).encode()).hexdigest()[:16]}.json"
    if not path.exists():
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps(_trim(operations)))
        draft.replace(path)
    description: Json = json.loads(path.read_bytes())
    return description
