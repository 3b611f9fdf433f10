"""Reads a problem's YAML file, with errors that name the file and the key."""

import difflib
import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ...errors import UserError
from .matching import encode
from .problem import Example, KnownThread, Problem, Sign, Tip

MAX_FILE_BYTES = 64 * 1024
SUFFIXES = (".yml", ".yaml")

_ENTRIES = (Sign, Tip, KnownThread, Example)
_ENTRY_KEYS = sorted({field.alias or name for entry in _ENTRIES for name, field in entry.model_fields.items()})


class _Loader(yaml.BaseLoader):
    """Keeps every value as text, so that a sign like 0xC0000005 is not read as a number."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):  # type: ignore[no-untyped-call]
            # Aliases let a small file stand for a huge one.
            raise yaml.MarkedYAMLError(problem="put a value that starts with * in quotes", problem_mark=self.get_mark())  # type: ignore[no-untyped-call]
        return super().compose_node(parent, index)


def read_problem(name: str, text: str, shipped: Mapping[str, Problem]) -> Problem:
    """A repository's file. Named like a shipped problem, it replaces only the keys that it gives."""
    keys = _read_keys(name, text)
    problem_id = str(keys.get("id", PurePosixPath(name).stem)).strip().lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", problem_id) or problem_id == "none":
        raise UserError(
            f"{name}: id: must be up to 64 letters, digits, - and _, and not 'none' (default: the file name)"
        )
    defaults = dict(shipped.get(problem_id, {"title": re.sub("[-_]", " ", problem_id).capitalize()}))
    try:
        return Problem.model_validate({**defaults, **keys, "id": problem_id})
    except ValidationError as error:
        raise UserError(f"{name}: {_describe(error.errors()[0])}") from error


def _read_keys(name: str, text: str) -> dict[str, Any]:
    if len(encode(text)) > MAX_FILE_BYTES:
        raise UserError(f"{name}: larger than the limit of {MAX_FILE_BYTES // 1024} KiB")
    try:
        keys = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise UserError(f"{name}: {line}not valid YAML: {error.problem}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise UserError(f"{name}: not valid YAML: it has control characters, or is nested too deeply") from error
    if not isinstance(keys, dict):
        raise UserError(f"{name}: expected keys such as signs: and advice:")
    return {key.lower().replace("-", "_"): value for key, value in keys.items()}


def _describe(error: ErrorDetails) -> str:
    place = error["loc"]
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part[:60]}" for part in place).lstrip(".")
    message = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        nested = len(place) > 1
        nearest = difflib.get_close_matches(str(place[-1]), _ENTRY_KEYS if nested else Problem.model_fields, n=1)
        message = "unknown key" + (f"; did you mean {nearest[0]}?" if nearest else "")
        if nested and not nearest:
            message += "; put a text that contains ': ' in quotes"
    elif key == "issue":
        message = "must be an issue's number, such as 123 (in YAML, # starts a comment)"
    return f"{key}: {message}" if key else message
