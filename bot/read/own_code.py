"""Which frames of a trace are in the repository's own code."""

import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from ..text.deferred import deferred
from .report import Frame, Trace
from .signature import significant_frames

# Where Python and Lua install modules: what follows is the whole import path.
_MODULE = deferred(r".*(?:(?:site|dist)-packages(?:/[^/]+\.egg)?|/share/lua/[\d.]+)/(.+)")
# Where other package managers install: a package's name, then a path inside that package.
_PACKAGE = deferred(
    r".*(?:node_modules/(?:@[^/]+/)?([^/]+)|/gems/([^/]+)-\d[^/]*|/registry/src/[^/]+/([^/]+?)-\d+\.[^/]*"
    r"|package:(\w+)"
    r"|/(?!v\d+@)([^/@]+)(?:/v\d+)?@v\d[^/]*"
    r"|/vendor/[^/]+/([^/]+)(?=/.*\.php$)|/packages/(\w+)/\w{5}(?=/.*\.jl$))/(.+)"
)
_RUNTIME = deferred(
    r"/lib(?:64)?/(?:python|pypy|ruby/)\d|/python\d*/lib/|/envs/[^/]+/lib/|conda\d?/lib/|/usr/include/|^/rustc/"
    r"|/go(?:lang)?(?:-?[\d.]+)?/src/(?![^/]+\.[^/]+/)|^node:|^internal/[^.]+\.js|^<|^dart:|/share/julia/",
    re.IGNORECASE,
)
_NOT_OURS = deferred(r"(?:^|/)(?:node_modules|site-packages|_?vendor(?:ed)?|third[_-]?party|3rdparty)/")
_SOURCE_FOLDERS = {"", "src", "lib", "python", "py", "lua", "source"}
# Names that reporters give to their own scripts.
_ANYONES = {"app", "bug", "demo", "example", "foo", "index", "lib", "main", "program", "repro", "run", "script", "test"}
_LONGEST_PATH = 500


@dataclass(frozen=True, slots=True)
class OwnFrame:
    frame: Frame
    path: str  # in the repository


def own_frames(trace: Trace, tree: frozenset[str], repository_name: str) -> list[OwnFrame]:
    """The frames whose files are in `tree`, innermost first."""
    if not tree:
        return []
    frames = significant_frames(trace)
    files = {frame: _file_of(frame, trace) for frame in frames}
    name = _loose(repository_name)
    paths = {file: _in_tree(file, trace, tree, name) for file in set(files.values()) if file}
    # Frames that are surely ours show where the reporter's checkout is, which places the doubtful ones.
    roots = {file.removesuffix(path) for file, path in paths.items() if path and file.endswith("/" + path)}
    for file in [file for file, path in paths.items() if not path]:
        root, base = posixpath.split(file)
        if root + "/" in roots and base in tree and not _MODULE.fullmatch(file):
            paths[file] = base
    return [OwnFrame(frame, path) for frame in frames if (path := paths.get(files[frame]))]


def _file_of(frame: Frame, trace: Trace) -> str:
    if not frame.file or len(frame.file) > _LONGEST_PATH:
        return ""
    file = re.sub(r"^(?:file|webpack)://|\?.*", "", frame.file.replace("\\", "/"))
    if trace.language == "java" and frame.function and "/" not in file:
        # The JVM prints a bare file name; the folders are in the function's package.
        package = frame.function.rpartition("/")[2].split(".")[:-2]
        return "/".join([*package, file])
    file = re.sub(r"^packages?[:/](\w+)/(?=.*\.dart$)", r"package:\1/lib/", file)  # Dart leaves the folder out
    return re.sub(r"^(?:\.\./)+", "", posixpath.normpath(file))


def _in_tree(file: str, trace: Trace, tree: frozenset[str], name: str) -> str | None:
    namesakes = _by_base_name(tree).get(posixpath.basename(file), [])
    if not namesakes:
        return None
    if module := _MODULE.fullmatch(file):
        return _only([path for path in namesakes if _is_module(path, module[1], tree, name)])
    if package := _PACKAGE.fullmatch(file):
        package_name = _loose(next(filter(None, package.groups())))
        return _only([path for path in namesakes if _package_of(path, package.groups()[-1], name) == package_name])
    if _RUNTIME.search(file) or _NOT_OURS.search(file):
        return None
    if "/" not in file:
        return _bare_name(file, trace, namesakes)
    return _in_checkout(file, namesakes, name)


def _is_module(path: str, module: str, tree: frozenset[str], name: str) -> bool:
    """Whether the repository ships `path` as the installed `module`, as a library's own users see it."""
    root = _before(path, module)
    if root is None or f"{root}/__init__.py" in tree:
        return False
    package = _loose(posixpath.splitext(module.partition("/")[0])[0])
    if "/" not in module:
        return package == name and root in _SOURCE_FOLDERS
    return posixpath.basename(root) in _SOURCE_FOLDERS or package in (name, _loose(posixpath.basename(root)))


def _package_of(path: str, inside: str, name: str) -> str | None:
    """The package that `path` would be installed as: the repository itself, or a folder of a monorepo."""
    root = _before(path, inside)
    return None if root is None else _loose(posixpath.basename(root)) or name


def _bare_name(file: str, trace: Trace, namesakes: list[str]) -> str | None:
    if file.partition(".")[0].lower() in _ANYONES:
        return None
    if file in namesakes:
        return file
    # Debuggers leave the folders out; interpreters don't.
    return _only(namesakes) if trace.language in ("native", "erlang", "swift") else None


def _in_checkout(file: str, namesakes: list[str], name: str) -> str | None:
    ends = [(path, root) for path in namesakes if (root := _before(file, path)) is not None]
    for path, root in sorted(ends, key=lambda end: -len(end[0])):
        folder, base = posixpath.split(path)
        # "utils.py" or "src/main.rs" could be in any project, unless the checkout's folder says whose it is.
        common = folder in _SOURCE_FOLDERS and (bool(root) or base.partition(".")[0].lower() in _ANYONES)
        if not common or (name and _loose(posixpath.basename(root)) in (name, name + "main", name + "master")):
            return path
    # A path relative to a source folder, as compilers and the JVM print it.
    return _only([path for path in namesakes if _before(path, file)])


def _before(path: str, tail: str) -> str | None:
    """The folders of `path` in front of `tail`, or None if it does not end so."""
    return path.removesuffix(tail).removesuffix("/") if path == tail or path.endswith("/" + tail) else None


def _only(paths: list[str]) -> str | None:
    return paths[0] if len(paths) == 1 else None


def _loose(name: str) -> str:
    return re.sub(r"\.jl$|[-_.]", "", name.lower())


@lru_cache(maxsize=8)
def _by_base_name(tree: frozenset[str]) -> dict[str, list[str]]:
    index = defaultdict(list)
    for path in tree:
        if not _NOT_OURS.search(path):
            index[posixpath.basename(path)].append(path)
    return index
