"""Reads lists of installed packages, lock files and manifests."""

import re
from collections.abc import Iterator

from ...domain.version import DOTTED
from ...text.deferred import deferred
from ..rules import Rule, Rules
from .clues import Clue, Trust, is_wanted
from .names import could_be_package, known, package_clues
from .systems import system_in

_NAME = r"(?P<name>[a-z][\w.-]{0,60}+)"
_SCOPED = r"(?P<name>(?:@[\w.-]{1,40}+/)?[a-z][\w.-]{0,60}+)"
_VERSION = rf"(?P<version>{DOTTED})"
_FULL = rf"(?=\d+\.\d+\.\d){_VERSION}"
_ITEM = r"^[ \t>|│├└─┬+\\-]{0,40}+"
_TAGS, _COORDINATES, _R_PACKAGES = ([sign.format(digit) for digit in range(10)] for sign in (" v{}", ":{}", "_{}."))

_RULES = [
    Rule("==", rf"{_ITEM}(?:\[pip3?\] )?{_NAME}(?:\[[\w,]+\])? ?===? ?{_VERSION}\S*+ *(?:$|[#;\\])"),  # pip freeze
    Rule("- ", rf"^ *+- (?:[\w-]+::)?{_NAME}={_VERSION}(?:=\S+)? *$"),  # environment.yml
    Rule(
        "already satisfied", rf"satisfied[^:]{{0,30}}: (?P<name>[a-z][\w.-]{{0,60}}+)\S* in .{{0,400}} \({_VERSION}\)"
    ),
    Rule("successfully installed ", rf" (?P<name>[a-z][\w.-]{{0,60}}?)-{_VERSION}(?= |$)"),
    Rule("plugins: ", rf" (?P<name>[a-z][\w-]{{0,60}}?)-{_FULL}(?=,|$)"),  # pytest's header
    Rule("@", rf"{_ITEM}{_SCOPED}@{_FULL}(?: deduped| *$)"),  # npm ls
    Rule('": "', rf'^[ \t]*+"{_SCOPED}": "[~^]?{_FULL}"'),  # package.json
    Rule(" (", rf"^[ *]*+{_NAME} \({_FULL}(?:[-,][\w, .-]{{1,40}})?\) *$"),  # Gemfile.lock, gem list, old pip list
    Rule("gem ", rf"""^ *+gem ['"]{_NAME}['"], ['"](?:~> |= )?{_VERSION}"""),
    Rule(_TAGS, rf"{_ITEM}(?:compiling |checking )?{_NAME} v{_FULL}(?: \(.*)?$"),  # cargo
    Rule(" = {", rf'^ *+{_NAME} = \{{ ?version = "[=^~]?{_VERSION}"'),  # Cargo.toml
    Rule(_TAGS, rf"^(?:require|dep)?[ \t]*+[\w-]++\.[\w./-]{{0,80}}?/(?P<name>(?!v\d)[\w.-]++)(?:/v\d+)?\sv{_FULL}"),
    # Gradle, Maven
    Rule(_COORDINATES, rf"""[ '"(][a-z]\w*+\.[\w.-]{{1,80}}+:{_NAME}:(?:jar:)?(?:[\d.]++ -> )?{_VERSION}"""),
    Rule(_TAGS, rf"\[[\da-f]{{8}}\] {_NAME} v{_FULL}"),  # Julia's
    Rule(_R_PACKAGES, rf"(?:^ *\[\d+\]|(?<=\d)) +(?P<name>[a-z][a-z\d.]{{1,40}})_{_VERSION}(?= |$)"),
    Rule("packagereference", rf'include="{_NAME}" version="{_VERSION}'),
]
_LISTS = Rules((None, rule) for rule in _RULES)
_CARGO_SECTION = deferred(r"dependencies\]\n([^\[]*+(?:(?<!\n)\[[^\[]*+)*+)")
_CARGO_LINE = deferred(rf'^{_NAME} = "=?{_VERSION}"', re.M)
_TWO_LINES = deferred(
    rf'(?:name: |name = "|<artifactid>){_NAME}(?:"|</artifactid>)?'
    rf'\s{{1,40}}(?:version: |version = "|<version>){_VERSION}'
)
# pip list, conda list, dotnet list package. A name and a number make a row only among other such rows.
_ROW = deferred(
    rf"^(?:\[(?:conda|pip3?)\] |[ >]{{0,6}}){_NAME}(?P<gap>[ \t]++){_VERSION}[\w.+-]*+"
    rf"(?:[ \t]++\S++){{0,2}}[ \t]*+$",
    re.M,
)
_SAME_IN_LISTS = frozenset({"torch", "cuda", "cudnn", "python", "node", "java", "rustc"})
_OTHER_PACKAGES = frozenset({"py", "jvm", "zulu"})  # elsewhere, these are spellings of a runtime
_SHORTEST_TABLE = 3


def list_clues(text: str) -> Iterator[Clue]:
    found = [match for _, match in _LISTS.matches(text)]
    found += [match for section in _CARGO_SECTION.finditer(text) for match in _CARGO_LINE.finditer(section[1])]
    for match in (*_rows(text), *_TWO_LINES.finditer(text), *found):
        name = match["name"]
        if name in _OTHER_PACKAGES or (known(name) is None and not could_be_package(name)):
            continue
        usual = known(name)
        yield from package_clues(usual if usual and usual in _SAME_IN_LISTS else name, match["version"], Trust.LIST)


def _rows(text: str) -> Iterator[re.Match[str]]:
    tables: list[list[re.Match[str]]] = []
    for row in _ROW.finditer(text):
        if not tables or row.start() - tables[-1][-1].end() > 200:
            tables.append([])
        tables[-1].append(row)
    for table in tables:
        full = sum(row["version"].count(".") > 1 for row in table)  # a column of measurements has no 1.2.3
        aligned = any(len(row["gap"]) > 1 for row in table)
        if 2 * full >= len(table) and (len(table) >= _SHORTEST_TABLE or aligned):
            yield from (row for row in table if _names_package(row, aligned))


def _names_package(row: re.Match[str], aligned: bool) -> bool:
    if known(row["name"]) is None and system_in(row["name"]) and row["name"].isalpha():
        return False
    return aligned or not is_wanted(row.string, row.start(), row.end("version"))
