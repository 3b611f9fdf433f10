"""Reads a problem's YAML file, with errors that name the file and the key."""

import difflib
import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ..domain.errors import UserError
from ..text.patterns import compile_pattern
from ..text.yaml_document import Document
from .problem import Crash, Example, KnownThread, Problem, Sign, Tip, shipped_problems

PROBLEM_SUFFIXES = (".yml", ".yaml")

# For all of a repository's files together. The limit on one file's length is Document's.
MAX_FILES = 100
MAX_SIGNS = 2000
MAX_EXAMPLES = 2000
MAX_PROGRAMS = 100_000  # re2 instructions

_ENTRIES = (Sign, Tip, KnownThread, Example)
_ENTRY_KEYS = sorted({field.alias or name for entry in _ENTRIES for name, field in entry.model_fields.items()})


def read_problems(files: Mapping[str, str]) -> dict[str, Problem]:
    """A repository's problems by file name. A file named like a shipped problem replaces only the keys it gives."""
    if len(files) > MAX_FILES:
        raise UserError(f"there are {len(files)} problem files, and the limit is {MAX_FILES}")
    problems: dict[str, Problem] = {}
    for name, text in sorted(files.items()):
        try:
            problem = _problem(PurePosixPath(name).stem, Document(text))
            _check_beside(problem, problems)
        except UserError as error:
            raise UserError(f"{name}: {error}") from error
        problems[name] = problem
    ids = {*shipped_problems(), *(problem.id for problem in problems.values())}
    for name, problem in problems.items():
        for other in problem.beats:
            if other == problem.id or other not in ids:
                raise UserError(f"{name}: beats: no other problem has the id {other[:64]}")
    return problems


def _check_beside(problem: Problem, others: Mapping[str, Problem]) -> None:
    for name, other in others.items():
        if other.id == problem.id:
            raise UserError(f"id: {name} already has the id {problem.id}")
    problems = [problem, *others.values()]
    signs = [sign for each in problems for sign in each.signs + each.frames + each.phrases]
    if len(signs) + sum(len(each.crashes) for each in problems) > MAX_SIGNS:
        raise UserError(f"signs: all the files together may have {MAX_SIGNS:,} signs, frames and phrases")
    if sum(len(each.examples + each.look_alikes) for each in problems) > MAX_EXAMPLES:
        raise UserError(f"examples: all the files together may have {MAX_EXAMPLES:,} examples and look-alikes")
    if sum(compile_pattern(sign.pattern).programsize for sign in signs if sign.pattern) > MAX_PROGRAMS:
        raise UserError("signs: the patterns of all the files together are too complex; use plain signs where you can")


def _problem(file_stem: str, document: Document) -> Problem:
    if not isinstance(document.values, dict) or not document.values:
        raise UserError("expected keys such as signs: and advice:")
    problem_id = str(document.values.get("id") or file_stem).strip().lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", problem_id) or problem_id == "none":
        raise UserError("id: must be up to 64 letters, digits, - and _, and not 'none'; it defaults to the file's name")
    defaults = dict(shipped_problems().get(problem_id, {"title": re.sub("[-_]", " ", problem_id).capitalize()}))
    # An empty key is an absent one, but `issue: #12` is empty only because YAML took it for a comment.
    keys = {key: value for key, value in document.values.items() if value is not None}
    keys |= {"issue": ""} if document.values.get("issue", "") is None else {}
    try:
        return Problem.model_validate({**defaults, **keys, "id": problem_id})
    except ValidationError as error:
        fault = error.errors()[0]
        raise UserError(f"line {document.line_of(fault['loc'])}: {_describe(fault)}") from error


def _describe(error: ErrorDetails) -> str:
    place = error["loc"]
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part[:60]}" for part in place).lstrip(".")
    message = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        nested = len(place) > 1
        inner = Crash.model_fields if place[0] == "crashes" else _ENTRY_KEYS
        nearest = difflib.get_close_matches(str(place[-1]), inner if nested else Problem.model_fields, n=1)
        message = "unknown key" + (f"; did you mean {nearest[0]}?" if nearest else "")
        if nested and not nearest:
            message += "; put a text that contains ': ' in quotes"
    elif key == "issue":
        message = "must be an issue's number, such as 123 (in YAML, # starts a comment)"
    return f"{key}: {message}" if key else message
