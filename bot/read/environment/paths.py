"""Reads the versions that installers put in paths, and the system that a trace's paths belong to."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ...domain.version import DOTTED
from ..report import Trace
from ..rules import Rule, Rules
from .clues import Clue, Trust
from .names import known, package_clues

_VERSION = rf"(?P<version>{DOTTED})"
_NAMED = rf"(?P<name>[a-z][\w.-]{{0,60}}?)-{_VERSION}"
# A runtime's version is its groups, joined with dots.
_RUNTIMES = Rules(
    [
        ("python", Rule("/python", r"/python([23]\.\d\d?)(?![\d.])|/python ?([23])(\d\d?)(?:-32|-64|_64)?/")),
        ("python", Rule(["python.framework", "python3.framework"], r"framework/versions/([23]\.\d\d?)/")),
        ("python", Rule(".python.3", r"foundation\.python\.(3\.\d\d?)_")),
        (
            "python",
            Rule(
                ["/python/", "pyenv", "/cpython-"],
                r"(?:/python/|pyenv(?:-win)?/versions/|/cpython-)([23]\.\d\d?\.\d\d?)",
            ),
        ),
        ("python", Rule([".cpython-", ".cp3"], r"\.cp(?:ython-)?(3)(\d\d?)[mt]?-")),
        ("node", Rule(["/node", "/nvm/"], rf"/(?:node|nodejs|nvm|node-versions)[/-]v?({DOTTED})[/-]")),
        ("ruby", Rule("/ruby", rf"(?:/\.gem/ruby/(?!\d\.\d\.0)|/ruby-|/installs/ruby/)({DOTTED})[/@-]")),
        ("ruby", Rule("rbenv", rf"rbenv/versions/({DOTTED})[/@-]")),
        ("ruby", Rule(["/ruby/", "/gems/"], r"/(?:ruby|gems)/(\d\.\d)\.0/")),  # the ABI: always X.Y.0
        ("go", Rule(["/go", "-go1"], r"(?:/go[/@-]?|/golang/|toolchain@v0\.0\.1-go)(1\.\d\d?(?:\.\d\d?)?)[/.]")),
        ("rustc", Rule("/toolchains/", rf"rustup/toolchains/({DOTTED})-")),
        ("java", Rule(["jdk", "/jvm/"], r"/(?:java-|(?:open)?jdk-?|temurin-|zulu-?)(\d\d?(?:\.\d+){0,2})[-_/.+]")),
        ("java", Rule("java.base@", r"java\.base@(\d\d?(?:\.\d+){0,2})")),
        ("dotnet", Rule("/microsoft.netcore.app/", rf"/microsoft\.netcore\.app/({DOTTED})/")),
        ("dotnet", Rule(["/debug/net", "/release/net"], r"/net(?:coreapp)?(\d+\.\d)[/-]")),
        ("julia", Rule(["julia", "/stdlib/v1"], r"/(?:julia-|stdlib/v)(1\.\d\d?(?:\.\d\d?)?)[+/.]")),
        ("php", Rule("/php", r"/php[/@-]?([578]\.\d(?:\.\d\d?)?)[/_-]")),
        ("perl", Rule("perl", r"perl5?[/-](5\.\d\d(?:\.\d)?)/")),
        ("r", Rule(["-library/", "/r-"], r"(?:-library/|/r/r-)([34]\.\d(?:\.\d)?)/")),
        ("ghc", Rule("/ghc", r"/ghc[/-]([789]\.\d\d?\.\d)/")),
        ("rocm", Rule("/rocm-", r"/opt/rocm-(\d\.\d\d?\.\d)\b")),
        ("lua", Rule("/lua/5", r"/lua/(5\.\d)/")),
        ("cuda", Rule(["/cuda-", "/cuda/v"], r"/cuda(?:-|/v)(\d\d?\.\d)\b")),
    ]
)
_PACKAGES = [
    Rule("/gems/", rf"/gems/(?!ruby-){_NAMED}(?:-[\w-]{{1,30}})?/"),
    Rule("/registry/src/", rf"/registry/src/[^/\s]{{1,80}}/{_NAMED}[^/\s]{{0,30}}/"),
    Rule("@v", rf"/(?P<name>(?!v\d|toolchain)[\w.!-]{{1,60}}+)(?:/v\d+)?@v{_VERSION}[^/\s]{{0,50}}/"),
    Rule("/.pnpm/", rf"/\.pnpm/(?P<name>@?[\w.+-]{{1,80}}+)@{_VERSION}"),
    Rule("-npm-", rf"/cache/(?P<name>[a-z][\w.-]{{0,60}}?)-npm-{_VERSION}"),
    Rule([".egg", ".dist-info"], rf"-packages/{_NAMED}[\w.+-]{{0,60}}?\.(?:egg|dist-info)"),
    Rule(".jar", rf"[\[/]{_NAMED}\.jar[:!\]]"),
    Rule("/.nuget/", rf"/\.nuget/packages/(?P<name>[\w.-]{{1,80}}+)/{_VERSION}/"),
    Rule([".ex:", ".erl:"], rf"\((?P<name>[a-z]\w{{1,60}}) {_VERSION}\) \S+\.(?:ex|erl):\d"),  # Elixir's frames
    Rule(".pub-cache/", rf"\.pub-cache/hosted/[^/\s]{{1,40}}/{_NAMED}/"),
]
_INSTALLED = Rules((None, rule) for rule in _PACKAGES)
_SYSTEMS = {
    "Windows": re.compile(r"[A-Za-z]:[\\/]"),
    "macOS": re.compile(r"/(?:Users|Library|Applications|System/Library|opt/homebrew|usr/local/Cellar)/"),
    "Linux": re.compile(r"/(?:usr/)?lib/\w+-linux-gnu|/usr/(?:local/)?lib/python[\d.]+/dist-packages/"),
}
# In compiled code, paths are those of the build machine.
_INTERPRETED = ("python", "javascript", "ruby", "lua", "php", "perl", "r")


def path_clues(text: str, traces: Sequence[Trace]) -> Iterator[Clue]:
    files = {frame.file: trace.language for trace in traces for frame in trace.frames if frame.file}
    # A trace's own paths come first: they show what ran, and are whole again where the paste wrapped them.
    for source in filter(None, ["\n".join(files).lower(), text]):
        yield from _version_clues(source.replace("\\\\", "/").replace("\\", "/"))
    ran = [file for file, language in files.items() if language in _INTERPRETED]
    systems = {system for system, pattern in _SYSTEMS.items() if any(map(pattern.match, ran))}
    if len(systems) == 1:
        yield Clue("os", systems.pop(), Trust.PATH)


def _version_clues(paths: str) -> Iterator[Clue]:
    counts = Counter((name, ".".join(filter(None, match.groups()))) for name, match in _RUNTIMES.matches(paths))
    for (name, version), _ in counts.most_common():
        yield from package_clues(name, version, Trust.PATH)
    for _, match in _INSTALLED.matches(paths):
        name = match["name"].replace("+", "/").replace("!", "")  # as pnpm writes a scope, and Go a capital
        if known(name) not in ("go", "python", "cuda", "driver"):
            yield from package_clues(name, match["version"], Trust.PATH)
