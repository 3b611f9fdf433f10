"""What reading an issue's text yields, and the languages that a trace can be in."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

Language = Literal[
    "python", "native", "lua", "java", "go", "rust", "javascript", "dotnet", "ruby",
    "php", "dart", "swift", "elixir", "erlang", "julia", "r", "haskell", "perl", "kernel",
]  # fmt: skip

_NAMES: dict[Language, str] = {"javascript": "JavaScript", "dotnet": ".NET", "php": "PHP"}
_EXTENSIONS: dict[Language, str] = {
    "python": "py",
    "ruby": "rb erb rake",
    "php": "php",
    "javascript": "js jsx mjs cjs ts tsx vue",
    "java": "java kt scala",
    "go": "go",
    "dotnet": "cs",
    "dart": "dart",
    "swift": "swift",
    "elixir": "ex exs",
}
_BY_EXTENSION = {extension: language for language, listed in _EXTENSIONS.items() for extension in listed.split()}


@dataclass(frozen=True, slots=True)
class Frame:
    function: str | None = None
    file: str | None = None  # the source file; for native code without one, the binary
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Error:
    type: str | None = None
    message: str | None = None

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.type, self.message]))


@dataclass(frozen=True, slots=True)
class Trace:
    language: Language
    error: Error | None
    frames: tuple[Frame, ...]  # innermost first, at least one
    signature: str = ""
    secondary: bool = False  # another trace says more: this is a wrapper, a bystander thread or a warning


@dataclass(frozen=True, slots=True)
class Regression:
    package: str | None  # None where the report names only the versions
    works: str
    fails: str


@dataclass(frozen=True, slots=True)
class Environment:
    os: str | None = None
    architecture: str | None = None
    python: str | None = None
    cuda: str | None = None
    cudnn: str | None = None
    driver: str | None = None
    gpu: str | None = None
    packages: dict[str, str] = field(default_factory=dict)  # by lower-case name; other runtimes too
    regression: Regression | None = None


@dataclass(frozen=True, slots=True)
class Report:
    title: str
    text: str  # the evidence, with paste damage undone
    traces: tuple[Trace, ...] = ()
    errors: tuple[Error, ...] = ()  # those that came with no frames, the likeliest to have ended the run first
    environment: Environment = field(default_factory=Environment)
    asides: frozenset[str] = frozenset()  # lines of the text that warn or inform, and have a fatal error below them


def display_name(language: Language) -> str:
    return _NAMES.get(language, language.capitalize())


def language_of(frames: Iterable[Frame]) -> Language | None:
    """For formats that serve many languages: that of the first file which tells."""
    extensions = ((frame.file or "").rpartition(".")[2] for frame in frames)
    return next((_BY_EXTENSION[extension] for extension in extensions if extension in _BY_EXTENSION), None)
