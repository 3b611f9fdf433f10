"""Which dependencies a report implicates, from its frames and error, models/dependencies.yml and the config."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from ...domain.resources import read_data
from ...read.report import Error, Frame, Language, Report
from ...read.severity import main_error
from ...read.signature import main_trace, significant_frames

# Where each language installs packages. The last such folder in a path is the frame's own.
_INSTALLED = {
    "python": re.compile(r"(?:site|dist)-packages/(?:[^/]+\.egg/)?([\w.-]+(?:/\w+)?)"),
    "javascript": re.compile(r"node_modules/(?:\.vite/deps/)?((?:@[\w.-]+/)?\w[\w.-]*?)(?:/|\.js\b)"),
    "ruby": re.compile(r"(?:/gems/|^)([a-z][\w-]*?)(?:-| \()\d+\.\d"),
    "lua": re.compile(r"/lua/5\.\d/([\w-]+)"),
    "rust": re.compile(r"/registry/src/[^/]+/([\w-]+?)-\d+\.\d"),
    "php": re.compile(r"(?:^|/)vendor/([\w.-]+/[\w.-]+)/"),
    "dart": re.compile(r"^packages?[:/](\w+)/"),
    "julia": re.compile(r"/packages/(\w+)/\w{5}/"),
}
_QUALIFIED = ("java", "dotnet", "go", "rust", "native", "elixir", "erlang", "r", "perl")
_PART = re.compile(r"[\w@-]+")
_LONGEST_NAME = 6  # parts

ENTRANCE = 2  # frames of a library in which it checks its arguments: a wrapper and the function itself

_SCRIPTS = ("python", "javascript", "ruby", "lua", "php", "julia", "r", "perl")


@dataclass(frozen=True, slots=True)
class Table:
    frames: dict[str, dict[str, str]]  # by language, then by name
    errors: dict[str, re.Pattern[str]]  # by repository
    gpu_errors: re.Pattern[str]
    gpu_packages: dict[str, str]
    usage_errors: tuple[re.Pattern[str], ...]
    argument_errors: re.Pattern[str]
    stock_messages: tuple[re.Pattern[str], ...]
    common_functions: frozenset[str]


@cache
def shipped_table() -> Table:
    data = read_data("dependencies.yml")
    return Table(
        frames={
            language: {_key(name): repository for repository, names in entries.items() for name in names.split()}
            for language, entries in data["frames"].items()
        },
        errors={repository: re.compile(pattern) for repository, pattern in data["errors"].items()},
        gpu_errors=re.compile(data["gpu_errors"]),
        gpu_packages=data["gpu_packages"],
        usage_errors=tuple(map(re.compile, data["usage_errors"])),
        argument_errors=re.compile(data["argument_errors"]),
        stock_messages=tuple(map(re.compile, data["stock_messages"])),
        common_functions=frozenset(data["common_functions"].split()),
    )


class Dependencies:
    def __init__(self, configured: Mapping[str, str]) -> None:
        self._configured = {_key(name): repository for name, repository in configured.items()}

    def repository_of(self, language: Language, frame: Frame) -> str | None:
        names = _names(language, frame)
        for table in (self._configured, shipped_table().frames.get(language, {})):
            for name in names:
                if repository := table.get(name):
                    return repository
            for pattern, repository in table.items():
                if pattern.endswith("*") and any(name.startswith(pattern[:-1]) for name in names):
                    return repository
        return None


def is_installed(language: Language, frame: Frame) -> bool:
    """Whether the frame is in some installed package, known or not."""
    return _package_folder(language, frame) is not None


def _package_folder(language: Language, frame: Frame) -> str | None:
    path = re.sub(r"\\+", "/", (frame.file or "")[-500:])
    folders = _INSTALLED[language].findall(path) if language in _INSTALLED else []
    return folders[-1] if folders else None


def _names(language: Language, frame: Frame) -> list[str]:
    """The names that the frame could be listed under, the most exact first."""
    names = []
    if folder := _package_folder(language, frame):
        names += _beginnings(folder) if language == "python" else [_key(folder)]
    if language in _QUALIFIED and frame.function:
        function = frame.function[:300]
        if language == "native":  # after the return type, if there is one; a plain C function has no namespace
            function = re.split(r"[(<]", function)[0].rpartition(" ")[2].rpartition("::")[0]
        names += _beginnings(function.rpartition("/")[2] if language == "java" else function)
    if language == "native" and re.search(r"\.(?:so|dylib|dll|pyd)\b", frame.file or ""):
        names.append(_key(re.split(r"[/\\]", frame.file or "")[-1].partition(".")[0]))
    return names


def _beginnings(qualified: str) -> list[str]:
    parts = _key(qualified).split(".")[:_LONGEST_NAME]
    return [".".join(parts[:count]) for count in range(len(parts), 0, -1)]


def _key(name: str) -> str:
    """The same whichever way a language joins the parts of a name."""
    star = "." * name.endswith("/*") + "*" * name.endswith("*")
    return ".".join(_PART.findall(name)).lower().replace("-", "_") + star


@dataclass(frozen=True, slots=True)
class Fault:
    """What went wrong, and whose it may be."""

    error: Error
    frames: tuple[Frame, ...]  # the significant ones, innermost first
    suspects: tuple[str, ...]  # repositories, the likeliest first


def find_fault(report: Report, packages: Mapping[str, str]) -> Fault | None:
    """None where there is no error, as in a hang, or where it is plainly the caller's or the machine's doing."""
    trace = main_trace(report.traces)
    error = main_error(report)
    table = shipped_table()
    if error is None or any(pattern.search(str(error)[:500]) for pattern in table.usage_errors):
        return None
    frames = significant_frames(trace) if trace else ()
    owners: list[str | None] = []  # of the frames from the innermost out to the reporter's own code
    if trace:
        dependencies = Dependencies(packages)
        for frame in frames:
            owner = dependencies.repository_of(trace.language, frame)
            if owner is None and not is_installed(trace.language, frame):
                break
            owners.append(owner)
    if 0 < len(owners) <= ENTRANCE and len(owners) < len(frames) and _refuses_an_argument(error):
        return None
    # A framework that merely called the package at fault is no suspect.
    suspects = [owner for owner in owners if owner] if owners and owners[0] else []
    named = _named_by(error, report)
    if suspects or (named and trace and trace.language in _SCRIPTS):
        frames = frames[: len(owners)]  # nobody upstream has the reporter's own functions
    return Fault(error, frames, tuple(dict.fromkeys([*suspects, *named])))


def _refuses_an_argument(error: Error) -> bool:
    # JavaScript and Python raise TypeError for a library's own slips too.
    is_slip = any(word in (error.message or "") for word in ("undefined", "NoneType", "null"))
    return bool(shipped_table().argument_errors.search(error.type or "")) and not is_slip


def _named_by(error: Error, report: Report) -> list[str]:
    table, text = shipped_table(), str(error)[:500]
    named = [repository for repository, pattern in table.errors.items() if pattern.search(text)]
    if not named and table.gpu_errors.search(text):
        users = [repository for name, repository in table.gpu_packages.items() if name in report.environment.packages]
        return users if len(users) == 1 else []
    return named
