"""YAML to plain values, within limits, remembering the line of every key."""

import re
from typing import Any

import yaml

from ..domain.errors import UserError

MAX_CHARACTERS = 100_000
MAX_DEPTH = 10

KeyPath = tuple[str | int, ...]

# Keys below these are the user's own names, in which a hyphen is no underscore. Paths also keep their letter case.
_NAMED = {("ping", "problems"), ("ping", "labels"), ("labels", "problems"), ("upstream", "packages"), ("advice",)}
_NAMED |= {("replies",), ("rules", "when", "field"), ("rules", "unless", "field")}
_PATHS = ("ping", "paths")

_HASH_WORD = re.compile(r" +(#\w{1,30})")

_HINTS = {
    "character '\\t'": "indent with spaces, not tabs",
    "expected <block end>, but found ','": "put quotes around a value that starts with a bracket",
    "expected <block end>, but found '<scalar>'": "put quotes around all of a value that starts with { or a quote",
    "alias": "put quotes around a value or key that starts with *",
    "mapping values are not allowed": "check the indentation, or put quotes around a value that holds a colon",
}


class _Loader(yaml.BaseLoader):
    """Leaves every scalar as text, so a login such as `no` or `007` stays what it is."""

    depth = 0

    def check_plain(self) -> bool:
        # YAML reserves @, but people write logins with it.
        return bool(self.peek() == "@" or super().check_plain())

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        self.depth += 1
        _check_depth(self.depth, self.line + 1)
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


def _check_depth(depth: int, line: int) -> None:
    if depth > MAX_DEPTH:
        raise UserError(f"line {line}: nested more than {MAX_DEPTH} levels deep")


def _is_null(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value.lower() in ("", "~", "null")


def _compose(text: str) -> yaml.Node | None:
    try:
        loader = _Loader(text)
        return loader.get_single_node()
    except (ValueError, OverflowError) as error:
        raise UserError(f"line {loader.line + 1}: a backslash escape names no character") from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise UserError(f"line {line}: holds a control character; save the file as UTF-8 text") from error
    except yaml.MarkedYAMLError as error:
        cause = " ".join(filter(None, [error.context, error.problem]))[:200]
        hint = next((f"; {hint}" for sign, hint in _HINTS.items() if sign in cause), "")
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"line {line}: not valid YAML ({cause}){hint}") from error


def dotted(path: KeyPath) -> str:
    return ".".join(key[:60] for key in path if isinstance(key, str))


class Document:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise UserError(f"the file is longer than {MAX_CHARACTERS:,} characters")
        self._lines: dict[KeyPath, int] = {(): 1}
        self.cut: dict[KeyPath, str] = {}  # the "#12" that follows a value, and is a comment to YAML
        self._room = MAX_CHARACTERS
        # Text copied from a web page is often indented with no-break spaces.
        # PyYAML refuses tabs even where YAML allows them: anywhere but in the indentation.
        self._text = re.sub(r"(?m)^( *\t+(?=\S))|\t", lambda tab: tab[1] or " ", text.replace("\xa0", " "))
        root = _compose(self._text)
        self.values = {} if root is None or _is_null(root) else self._value(root, ())

    def line_of(self, path: KeyPath) -> int:
        return self._lines.get(path) or self.line_of(path[:-1])

    def _value(self, node: yaml.Node, path: KeyPath) -> Any:
        line = self._lines.setdefault(path, node.start_mark.line + 1)
        _check_depth(len(path), line)
        self._room -= max(len(node.value), 1)
        if self._room < 0:
            raise UserError(f"line {line}: aliases make the file longer than {MAX_CHARACTERS:,} characters")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path)
        if isinstance(node, yaml.SequenceNode):
            items = [item for item in node.value if not _is_null(item)]
            return [self._value(item, (*path, index)) for index, item in enumerate(items)]
        self._note_cut(node, path)
        return node.value

    def _note_cut(self, node: yaml.Node, path: KeyPath) -> None:
        """After a single word, "#word" is more likely a comment than a channel's name."""
        is_plain = isinstance(node, yaml.ScalarNode) and not node.style
        found = _HASH_WORD.match(self._text, node.end_mark.index) if is_plain else None
        if found and (found[1][1].isdigit() or " " in node.value):
            self.cut[path] = found[1]

    def _mapping(self, node: yaml.MappingNode, path: KeyPath) -> dict[str, Any]:
        values = {}
        for key_node, value_node in node.value:
            line = key_node.start_mark.line + 1
            if not isinstance(key_node, yaml.ScalarNode):
                raise UserError(f"line {line}: a key should be text; put quotes around it")
            key = key_node.value.strip()
            self._room -= len(key)
            if path != _PATHS:
                is_named = tuple(part for part in path if isinstance(part, str)) in _NAMED
                key = key.lower() if is_named else key.lower().replace("-", "_")
            inner = (*path, key)
            if inner in self._lines:
                raise UserError(f"line {line}: {dotted(inner)} is already set on line {self._lines[inner]}")
            self._lines[inner] = line
            self._note_cut(value_node, inner)  # it may have left nothing
            values[key] = None if _is_null(value_node) else self._value(value_node, inner)
        return values
