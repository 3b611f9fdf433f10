"""The manual against the code: each list is complete and has nothing extra, examples parse, and links lead somewhere."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import get_args
from urllib.parse import unquote, urlsplit

import click
import jsonschema
import pytest
import yaml
from click.testing import CliRunner
from markdown_it import MarkdownIt
from markdown_it.token import Token
from pydantic import BaseModel

from tests.needs import ROOT
from tracetriage.cli import main
from tracetriage.config import Config, json_schema
from tracetriage.problems.problem import Problem, Tag, shipped_problems
from tracetriage.settings import Settings
from tracetriage.text.commands import Name, parse_commands

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
WORKFLOWS = sorted((ROOT / "examples").glob("*.yml"))

Row = list[Token]  # one for each cell


@cache
def tokens(page: Path) -> list[Token]:
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def rows(page: str, column: str, under: str | None = None) -> list[Row]:
    """Those of the page's tables whose first column has that title, perhaps only under one heading."""
    found: list[Row] = []
    heading = title = ""
    for before, token in zip(tokens(DOCS / page), tokens(DOCS / page)[1:], strict=False):
        if before.type == "heading_open":
            heading = token.content
        elif token.type == "table_open":
            title = ""
        elif before.type == "th_open":
            title = title or token.content
        elif title == column and under in (None, heading):
            if (before.type, token.type) == ("tr_open", "td_open"):
                found.append([])
            elif before.type == "td_open":
                found[-1].append(token)
    assert found, f"{page} has no table that starts with {column}"
    return found


def code_in(cell: Token) -> list[str]:
    return [child.content for child in cell.children or () if child.type == "code_inline"]


def names(page: str, column: str, under: str | None = None) -> list[str]:
    """Sorted, and not a set, so that a name that is listed twice shows."""
    return sorted(name for row in rows(page, column, under) for name in code_in(row[0]))


def defaults(page: str, column: str) -> dict[str, str]:
    """Those that the second column starts with as code. Others are described in words."""
    return {code_in(row[0])[0]: code_in(row[1])[0] for row in rows(page, column) if row[1].content.startswith("`")}


def as_written(values: dict[str, object]) -> dict[str, str]:
    """The defaults that are one plain value, as someone would type them."""
    plain = {name: value for name, value in values.items() if isinstance(value, str | int | float | Path)}
    written = {name: json.dumps(value) if isinstance(value, bool) else str(value) for name, value in plain.items()}
    return {name: text for name, text in written.items() if text}


def keys_of(model: type[BaseModel], prefix: str = "") -> dict[str, object]:
    """Each key's default, by its dotted name."""
    keys: dict[str, object] = {}
    for name, field in model.model_fields.items():
        if isinstance(field.default, BaseModel):
            keys |= keys_of(type(field.default), f"{prefix}{name}.")
        else:
            keys[prefix + (field.alias or name)] = field.default
    return keys


def entries_of(model: type[BaseModel]) -> dict[str, type[BaseModel]]:
    """The keys that take a list of entries with keys of their own."""
    return {
        name: entry
        for name, field in model.model_fields.items()
        for entry in get_args(field.annotation)
        if isinstance(entry, type) and issubclass(entry, BaseModel)
    }


def subcommands(group: click.Group = main, prefix: str = "") -> Iterator[tuple[str, click.Command]]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from subcommands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def without_arguments(usage: str) -> str:
    return re.split(r" [A-Z\[]", usage)[0]


def read_yaml(path: Path) -> dict:
    return yaml.safe_load(path.read_text("utf-8"))


def permissions(under: str) -> dict[str, str]:
    return {code_in(name)[0]: code_in(level)[0] for name, level, _ in rows("permissions.md", "Permission", under)}


def test_config_keys():
    assert names("configuration.md", "Key") == sorted(keys_of(Config))
    assert defaults("configuration.md", "Key") == as_written(keys_of(Config))


def test_rule_keys():
    entries = entries_of(Config)
    assert list(entries) == ["rules"], "another key takes entries now: list their keys, and check them here"
    assert names("rules.md", "Key") == sorted(keys_of(entries["rules"]))


def test_problem_file_keys():
    assert names("known-problems.md", "Key") == sorted(keys_of(Problem))
    assert names("known-problems.md", "Tags") == sorted(get_args(Tag))


def test_the_keys_of_a_problem_files_entries():
    documented = [
        (parent, key)
        for keys, parents, _ in rows("known-problems.md", "Entry's key")
        for parent in code_in(parents)
        for key in code_in(keys)
    ]
    real = [(parent, key) for parent, entry in entries_of(Problem).items() for key in keys_of(entry)]
    assert sorted(documented) == sorted(real)


def test_triage_commands():
    typed = [usage.replace("#N", "#1") for usage in names("commands.md", "Command")]
    parsed = [command.name for line in typed for command in parse_commands(line, "/triage")]
    assert sorted(parsed) == sorted(set(get_args(Name)) - {"unknown"})


def test_subcommands():
    assert sorted(map(without_arguments, names("cli.md", "Subcommand"))) == sorted(dict(subcommands()))


def test_flags():
    real = [
        f"{name} {flag}"
        for name, command in subcommands()
        for parameter in command.params
        if isinstance(parameter, click.Option)
        for flag in (*parameter.opts, *parameter.secondary_opts)
    ]
    assert sorted(map(without_arguments, names("cli.md", "Flag"))) == sorted(real)


def test_json_fields():
    printed = CliRunner().invoke(main, ["analyze", "-", "--json"], input="It crashes.")
    assert names("cli.md", "Field") == sorted(json.loads(printed.stdout))


def test_settings():
    real = {name.upper(): default for name, default in keys_of(Settings).items()}
    assert names("settings.md", "Setting") == sorted(real)
    assert defaults("settings.md", "Setting") == as_written(real)


def test_the_apps_permissions_and_events():
    manifest = read_yaml(ROOT / "app.yml")
    assert permissions("The App") == manifest["default_permissions"]
    assert names("permissions.md", "Event", "The App") == sorted(manifest["default_events"])


def test_the_actions_permissions_and_events():
    events = {}
    for workflow in map(read_yaml, WORKFLOWS):
        assert permissions("The Action") == workflow["permissions"]
        for event, options in workflow[True].items():  # YAML reads `on` as true
            events[event] = options.get("types", []) if isinstance(options, dict) else []
    documented = rows("permissions.md", "Event", "The Action")
    assert {code_in(event)[0]: code_in(types) for event, types, _ in documented} == events


def test_the_actions_inputs():
    assert names("install.md", "Input") == sorted(read_yaml(ROOT / "action.yml")["inputs"])


def test_the_published_schema_is_current():
    published = json.loads((DOCS / "tracetriage.schema.json").read_text("utf-8"))
    assert published == json_schema(), "run: tracetriage check-config --schema > docs/tracetriage.schema.json"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"pign": {}}, published)


@pytest.mark.parametrize("page", [ROOT / "README.md", DOCS / "known-problems.md"], ids=lambda page: page.name)
def test_the_number_of_shipped_problems(page):
    assert re.search(rf"\b{len(shipped_problems())}\b", page.read_text("utf-8"))


@pytest.mark.parametrize(
    "example",
    [
        pytest.param(token.content, id=f"{page.name}:{token.map[0] + 1}")
        for page in PAGES
        for token in tokens(page)
        if token.type == "fence" and token.info == "yaml"
    ],
)
def test_yaml_examples_are_valid(example, tmp_path):
    """An example is a config, unless its first line is a comment with a problem file's path."""
    config = tmp_path / "tracetriage.yml"
    if problem := re.match(r"# \.github/(tracetriage/problems/\S+)", example):
        file = tmp_path / problem[1]
        file.parent.mkdir(parents=True)
        file.write_text(example, "utf-8")
        result = CliRunner().invoke(main, ["problems", "test", "--folder", str(file.parent)])
    else:
        config.write_text(example, "utf-8")
        result = CliRunner().invoke(main, ["check-config", str(config)])
        jsonschema.validate(yaml.safe_load(example), json_schema())
    assert result.exit_code == 0, result.output


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from headings."""
    pairs = zip(tokens(page), tokens(page)[1:], strict=False)
    headings = [token.content for before, token in pairs if before.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> Iterator[tuple[Path, str]]:
    """The file and the anchor of each relative link or image."""
    for token in tokens(page):
        for child in token.children or ():
            address = urlsplit(str(child.attrGet("href") or child.attrGet("src") or ""))
            if not address.scheme and (address.path or address.fragment):
                yield (page.parent / unquote(address.path)).resolve() if address.path else page, address.fragment


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_readme_leads_to_every_page():
    linked = {file for file, _ in links(ROOT / "README.md")}
    assert [page.name for page in PAGES[1:] if page.resolve() not in linked] == []
