"""A repository's `.github/tracetriage.yml`: the common keys and each feature's.

Its text becomes a Config, or an error that names the key, its line and the nearest right key.
"""

import ast
import inspect
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import Any, cast

from pydantic import ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import ErrorDetails, core_schema

from .domain.config import BaseConfig, Rule, Section, When
from .domain.errors import UserError
from .domain.project import ConfigFiles, Project
from .domain.reply import VARIABLES, ReplyTemplate, malformed_variable, variables_in
from .features.registry import FEATURES
from .problems.catalog import catalog_of
from .read.environment.systems import could_go_by, system_in, system_names
from .text.yaml_document import Document, KeyPath, dotted

_MAX_ERRORS = 5
_EXPECTED = {
    "model_type": "should hold indented `key: value` lines",
    "dict_type": "should hold indented `key: value` lines",
    "tuple_type": "should be a name or a list",
    "string_type": "should be text (put quotes around it if it holds a colon or starts with a bracket)",
    "string_too_short": "should not be empty",
    "string_pattern_mismatch": "should be one word",
    "int_parsing": "should be a whole number",
    "bool_parsing": "should be true or false",
    "bool_type": "should be true or false",
}


def _compose() -> type[BaseConfig]:
    sections = [feature.config for feature in reversed(FEATURES) if feature.config]
    about = "Settings for tracetriage, in .github/tracetriage.yml."
    return cast(type[BaseConfig], create_model("Config", __base__=(*sections, BaseConfig), __doc__=about))


Config = _compose()


class _Described(GenerateJsonSchema):
    """Each key gets the string below it. Pydantic can do that too, but would read the sources at every start."""

    def model_schema(self, schema: core_schema.ModelSchema) -> dict[str, Any]:
        described = super().model_schema(schema)
        for section in schema["cls"].__mro__:
            is_written = issubclass(section, Section) and section is not Config
            for pair in pairwise(ast.walk(ast.parse(inspect.getsource(section)))) if is_written else ():
                match pair:
                    case ast.AnnAssign(ast.Name(key)), ast.Expr(ast.Constant(str(text))):
                        described["properties"][key]["description"] = inspect.cleandoc(text)
        return described


def json_schema() -> dict[str, Any]:
    """The schema for editors, as published in docs/tracetriage.schema.json."""
    keys = Config.model_json_schema(schema_generator=_Described)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **keys}


def parse_config(text: str | None, defaults: str | None = None) -> BaseConfig:
    """The repository's file over its organisation's. Either may be absent."""
    try:
        inherited = _checked(Document(defaults or ""))
    except UserError as error:
        raise UserError(f"in the organisation's file, {error}") from error
    document = Document(text or "")
    config = Config.model_validate(_merged(inherited, _checked(document)))
    _check_replies(config, document)
    return config


def _check_replies(config: BaseConfig, document: Document) -> None:
    """After the merge, as a rule may give a reply of the organisation's."""
    for index, rule in enumerate(config.rules):
        if rule.reply and rule.reply not in config.replies:
            hint = _suggestion(rule.reply, config.replies, "replies") if config.replies else "add it under replies."
            raise UserError(
                f"line {document.line_of(('rules', index, 'reply'))}: {rule.reply} is no saved reply; {hint}"
            )


def remarks(config: BaseConfig) -> Iterator[str]:
    """What is valid, and may not do what its writer expects."""
    for name, reply in config.replies.items():
        if not isinstance(reply, ReplyTemplate) and (meant := [it for it in variables_in(reply) if it in VARIABLES]):
            yield f"The reply {name} prints {{{{ {meant[0]} }}}} as it stands. To fill it in, use `template:`."
    for name, rule in config.all_rules():
        yield from (f"In {name}, {fault}" for fault in _unknown_systems(rule.when))
        if rule.close and config.mode != "comment":
            yield f"{name} closes nothing under mode: {config.mode}."
        elif rule.close and not rule.reply:
            yield f"{name} closes issues with no word to the reporter. Give it a `reply` that says why."


def cut_values(text: str) -> Iterator[str]:
    """Remarks on the values that YAML ends at a `#` which looks like a part of them."""
    document = Document(text)
    for path, word in document.cut.items():
        place = f"line {document.line_of(path)}: {dotted(path)}"
        yield f"{place} ends before {word}, which YAML reads as a comment. To keep it, put quotes around the text."


def configure(project: Project, files: ConfigFiles) -> Project:
    """The project with a repository's own files in force. Raises UserError if one of them is broken."""
    catalog_of(files.problems)
    return replace(project, config=_parsed(files.config, files.defaults), problem_files=files.problems)


_parsed = lru_cache(maxsize=64)(parse_config)


def unknown_problems(text: str, known: Collection[str]) -> list[str]:
    """One message for each key that should be a problem's id and is not among `known`."""
    document = Document(text)
    return [
        f"line {document.line_of(path)}: {dotted(path)} is no known problem; {_suggestion(str(path[-1]), known, 'ids')}"
        for path in _problem_keys(parse_config(text))
        if path[-1] not in known
    ]


def _problem_keys(config: BaseConfig) -> list[KeyPath]:
    rules = enumerate(config.rules)
    return [
        *(
            ("rules", index, key, "problem", name)
            for index, rule in rules
            for key, conditions in (("when", rule.when), ("unless", rule.unless))
            for name in conditions.problem
        ),
        *(("ping", "problems", name) for name in config.ping.problems),
        *(("labels", "problems", name) for name in config.labels.problems),
        *(("advice", name) for name in config.advice),
    ]


def _checked(document: Document) -> dict[str, Any]:
    values: dict[str, Any] = _without_blanks(document.values)
    faults = [(path, _unknown_key(path, document)) for path in _unknown_keys(document.values, Config, ())]
    faults += [(path, f"{dotted(path)} has no value.") for path in _blank_conditions(document.values, ())]
    try:
        config = Config.model_validate(values)
        faults += [*_wrong_variables(config), *_wrong_systems(config)]
    except ValidationError as error:
        faults += [
            (fault["loc"], _wrong_value(fault)) for fault in error.errors() if fault["type"] != "extra_forbidden"
        ]
    if faults:
        lines = sorted((document.line_of(path), message) for path, message in faults)
        more = f" (and {len(lines) - _MAX_ERRORS} more)" if len(lines) > _MAX_ERRORS else ""
        message = " ".join(f"line {line}: {message}" for line, message in lines[:_MAX_ERRORS]) + more
        raise UserError(" ".join(message.split()))
    return values


def _wrong_variables(config: BaseConfig) -> Iterator[tuple[KeyPath, str]]:
    for name, reply in config.replies.items():
        path = ("replies", name, "template")
        if isinstance(reply, ReplyTemplate):
            for wrong in sorted(set(variables_in(reply)) - VARIABLES.keys()):
                yield path, f"replies.{name} has no variable {wrong[:60]}; {_suggestion(wrong, VARIABLES, 'variables')}"
            if wrong_form := malformed_variable(reply):
                forms = '{{ version }} or {{ version or "other words" }}, or \\{{ for the braces themselves'
                yield path, f"replies.{name} has {wrong_form!r}, which is no variable; write {forms}."


def _wrong_systems(config: BaseConfig) -> Iterator[tuple[KeyPath, str]]:
    """Under `when` alone, such a name only keeps a rule from firing. That is a remark, and the other rules go on."""
    for index, rule in enumerate(config.rules):
        yield from ((("rules", index, "unless", "os"), fault) for fault in _unknown_systems(rule.unless))
        if rule.close:
            yield from ((("rules", index, "when", "os"), fault) for fault in _unknown_systems(rule.when))


def _unknown_systems(conditions: When) -> Iterator[str]:
    for name in conditions.os:
        if not could_go_by(name):
            read = system_in(name.lower())
            nearest = get_close_matches(name.lower(), system_names(), n=1)
            hint = f"did you mean {nearest[0]}?" if nearest else "try windows, macos, linux or a name such as ubuntu."
            hint = f"a report that says so counts as {read}." if read else hint
            yield f"os: {name[:60]} is no known system; {hint}"


def _without_blanks(value: Any) -> Any:
    """A key with nothing after it, as when its entries are commented out, counts as unset."""
    if isinstance(value, dict):
        return {key: _without_blanks(inner) for key, inner in value.items() if inner is not None}
    return list(map(_without_blanks, value)) if isinstance(value, list) else value


def _blank_conditions(value: Any, path: KeyPath) -> Iterator[KeyPath]:
    """Taken for unset, one would make its rule fire on more than was meant."""
    is_condition = path[2:3] == ("unless",) or (path[2:3] == ("when",) and len(path) > 3)
    if path[:1] == ("rules",) and is_condition and value in (None, [], {}):
        yield path
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _blank_conditions(inner, (*path, key))


def _merged(base: Any, over: Any) -> Any:
    if isinstance(base, dict) and isinstance(over, dict):
        kept = {key: value for key, value in base.items() if key not in over}
        return kept | {key: _merged(base.get(key), value) for key, value in over.items()}
    return over


def _sections(section: type[Section]) -> dict[str, type[Section]]:
    fields = section.model_fields.items()
    return {name: type(field.default) for name, field in fields if isinstance(field.default, Section)}


def _unknown_keys(values: Any, section: type[Section], path: KeyPath) -> Iterator[KeyPath]:
    """Found apart from pydantic, so that a misspelt key is caught even with nothing after it."""
    if isinstance(values, dict):
        yield from ((*path, key) for key in values if key not in section.model_fields)
        for name, inner in _sections(section).items():
            yield from _unknown_keys(values.get(name), inner, (*path, name))
        if section is Config and isinstance(rules := values.get("rules"), list):
            for index, rule in enumerate(rules):
                yield from _unknown_keys(rule, Rule, ("rules", index))


def _unknown_key(path: KeyPath, document: Document) -> str:
    key = str(path[-1])
    if path[0] == "rules" and len(path) > 1:
        keys = (Rule if len(path) == 3 else When).model_fields
        if key in When.model_fields and not get_close_matches(key, keys, cutoff=0.8):
            above = takewhile(lambda each: each != key, document.values["rules"][path[1]])
            parent = ["when", *(each for each in above if each in ("when", "unless"))][-1]
            return f"unknown key {dotted(path)}; did you mean to indent it under {parent}?"
        return f"unknown key {dotted(path)}; {_suggestion(key, keys, 'keys here')}"
    sections = _sections(Config)
    siblings = (sections[str(path[0])] if len(path) > 1 else Config).model_fields
    homes = [f"{name}.{key}" for name, section in sections.items() if key in section.model_fields]
    homes += [f"{key}, unindented"] * (key in Config.model_fields)
    if homes and not get_close_matches(key, siblings, cutoff=0.8):
        return f"unknown key {dotted(path)}; did you mean {' or '.join(homes)}?"
    return f"unknown key {dotted(path)}; {_suggestion(key, siblings, 'keys here')}"


def _suggestion(wrong: str, right: Iterable[str], what: str) -> str:
    nearest = get_close_matches(wrong[:60], right, n=1)
    return f"did you mean {nearest[0]}?" if nearest else f"the {what} are {', '.join(sorted(right))}."


def _wrong_value(fault: ErrorDetails) -> str:
    expected = _EXPECTED.get(fault["type"]) or fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if fault["loc"] == ("rules",) and fault["type"] == "tuple_type":
        expected = "should be a list, each rule starting with a hyphen"
    found = f", not {fault['input'][:60]!r}" if isinstance(fault["input"], str) and fault["input"] else ""
    if fault["type"] == "string_too_long":
        expected, found = expected.removeprefix("String "), ""
    key = dotted(tuple(part for part in fault["loc"] if part != "[key]"))
    return f"{key or 'the file'} {expected}{found}."
