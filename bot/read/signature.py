"""Tells which frames matter, and whether two traces show the same crash."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from hashlib import sha256
from itertools import groupby

from ..domain.resources import MODELS
from .report import Frame, Language, Trace

SIGNATURE_FRAMES = 4
_COMPARED_FRAMES = 20
_DEPTH_DECAY = 0.8

_SCRIPT = re.compile(r"\.(?:py[xw]?|lua|rb)$|^<|^Cell |ipykernel")
_NOTEBOOK_CELL = re.compile(r"ipython-input|ipykernel|^(?:Cell|Input) In|^<command-")
_FILE_VERSION = re.compile(r"[?#].*|(?:[.-](?=[A-Za-z_]*\d)\w+)*(?:\.[a-z]+)?(?:\.[\d.]+)?$")
_INNERMOST_BRACKETS = re.compile(r"(?<=[\w>])<[^<>]*>(?!d__|b__|g__)|(?<=[\w>])\([^()]*\)|(?<=\w)\[[^\[\]]*\]")
# What compilers and runtimes add to a name, and what it reads as without that.
_BUILD_DETAILS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"::_?[0-9a-f]{14,}(?:::.*)?$|\.llvm\.\d+", ""),  # Rust's hashes
        (r"(?:\.(?:isra|part|constprop|cold|lto_priv|localalias)(?:\.\d+)?)+$", ""),  # GCC's clones
        (r"\b(?:__1|__cxx11|__ndk1|lts_\d+|_?v\d+_\d+\w*)::", ""),  # inline namespaces
        (r"\(anonymous namespace\)::|`anonymous namespace'::", ""),
        (r"^(?:__GI_+|__interceptor_)", ""),
        (r"(?:<>c\w*\.)?<(\w+)>[dbg]__[\w|]+(?:\.MoveNext)?", r"\1"),  # C#'s state machines and closures
        (r"\$\$Lambda[$/][\w/.$]*(?=\.\w+$)", "$$Lambda"),
        (r"\$(?:HibernateProxy|ByteBuddy|MockitoMock|auxiliary)\$\w+|_\$\$_\w+", ""),  # the JVM's generated subclasses
        (r"^Proxies\\__CG__\\|^Container\w{7}\\|(?<=\{closure)[^}]+|(?<=^Mock_)(\w+)_[0-9a-f]{8}\b", r"\1"),  # PHP's
        (r"-(?:fun|lc\$\^\d+/\d+|lists\^\w+/\d+)-\d+-", "-fun-"),  # Erlang's closures and comprehensions
        (r"(?<=[$#`])\d+|(?<=\.func)[\d.]+|(?<=Accessor)\d+|(?<=Proxy)\d+|(?<=\$\$)[0-9a-f]{6,8}\b", ""),
        (r"\.\(\*?([\w\[\].]+)\)(?=\.)", r".\1"),  # Go's receivers, whose star Markdown eats
        (r"/v\d+(?=[./])", ""),  # Go's major versions
        (r"^(?:Object|Module|Function|exports|module\.exports)\.(?=[\w$<])", ""),  # V8's guess at the receiver
    )
]
_LEADING_WORDS = re.compile(r"(?:runtime error: |CUDA error: )?((?:[A-Za-z`:()!]+(?:\s+|$)){0,3})")


def significant_frames(trace: Trace) -> tuple[Frame, ...]:
    """The frames without those of the runtime and of signal handlers. Never empty."""
    frames = _below_signal_handler(trace.frames)
    named = tuple(frame for frame in frames if frame.function or frame.line)
    own = tuple(frame for frame in named if not is_noise(trace.language, frame))
    placed = tuple(frame for frame in frames if frame.file and not is_noise(trace.language, frame))
    return own or placed or named or trace.frames


def _below_signal_handler(frames: tuple[Frame, ...]) -> tuple[Frame, ...]:
    """Whatever stands above the kernel's trampoline is a handler, under any name."""
    for index, frame in enumerate(frames[:-1]):
        if frame.function in listed("trampolines"):
            return frames[index + 1 :]
    return frames


@lru_cache(maxsize=4096)
def frame_key(frame: Frame) -> str:
    """A name for the frame that is the same across machines, paths, lines, builds and template arguments."""
    file = frame.file or ""
    if not frame.function:
        return f"{_file_key(file)}:"
    if _SCRIPT.search(file):
        # Scripts' functions carry no module. Newer interpreters add the class, and Markdown eats underscores.
        name = re.split(r"[.#: ]", frame.function)[-1]
        return f"{_file_key(file)}:{name[2:-2] if name.startswith('__') and name.endswith('__') else name}"
    return _plain_name(frame.function)


def _plain_name(function: str) -> str:
    for pattern, plain in _BUILD_DETAILS:
        function = pattern.sub(plain, function)
    for _ in range(12):  # levels of nesting
        function, count = _INNERMOST_BRACKETS.subn("", function)
        if not count:
            break
    return function


def _file_key(file: str) -> str:
    if _NOTEBOOK_CELL.search(file):
        return "cell"
    *folders, name = re.split(r"[/\\]+", file)
    if name.startswith("__init__.") and folders:
        return folders[-1]
    return _FILE_VERSION.sub("", name[:100])


def signature(trace: Trace) -> str:
    """The same for the same crash: a digest of the kind of error and the innermost frames that matter."""
    keys = [key for key, _ in groupby(map(frame_key, significant_frames(trace)))]
    if len(keys) > 1 and keys[-1].endswith((":<module>", ":chunk", ":<main>", "{main}")):
        keys.pop()  # the script that made the call has another name for every reporter
    innermost = list(dict.fromkeys(keys))[:SIGNATURE_FRAMES]
    if len(keys) > 3 * len(set(keys)):
        innermost = sorted(set(keys[:_COMPARED_FRAMES]))  # runaway recursion stops anywhere in its cycle
    return sha256("\n".join([trace.language, _error_key(trace), *innermost]).encode()).hexdigest()[:16]


def _error_key(trace: Trace) -> str:
    if not trace.error:
        return ""
    kind = (trace.error.type or "").rpartition(".")[2]
    kind = _error_aliases().get(kind, kind)
    if kind and kind not in listed("vague-errors"):
        return kind
    # The words before the first name, number or path tell one failure from another, whatever the input was.
    leading = _LEADING_WORDS.match((trace.error.message or "").replace("-", " "))
    return " ".join([kind, *(word[:5].lower() for word in (leading[1] if leading else "").split())])


@cache
def _error_aliases() -> dict[str, str]:
    pairs = (line.partition(" = ") for line in listed("error-aliases"))
    return {alias: kind for alias, _, kind in pairs}


def main_trace(traces: Sequence[Trace]) -> Trace | None:
    """The trace that a maintainer would look at first: the earliest root cause with an error and frames of its own."""

    def promise(trace: Trace) -> tuple[bool, ...]:
        has_own_frames = not is_noise(trace.language, significant_frames(trace)[0])
        return not trace.secondary, trace.error is not None, has_own_frames

    return max(traces, key=promise, default=None)


def similarity(a: Sequence[str], b: Sequence[str]) -> float:
    """From 0 to 1, the share of two stacks' weight that lines up in order. Frames near the top weigh most."""
    first, second = _weighted(a), _weighted(b)
    total = sum(weight for _, weight in first + second)
    if total <= 0 or set(a).isdisjoint(b):
        return 0.0
    best = [0.0] * (len(second) + 1)
    for key, weight in first:
        above, best = best, [0.0]
        for index, (other, other_weight) in enumerate(second):
            matched = above[index] + weight + other_weight if key == other else 0.0
            best.append(max(matched, above[index + 1], best[index]))
    return min(best[-1] / total, 1.0)


def _weighted(keys: Sequence[str]) -> list[tuple[str, float]]:
    different = list(dict.fromkeys(keys))[:_COMPARED_FRAMES]
    return [(key, _DEPTH_DECAY**depth) for depth, key in enumerate(different)]


@cache
def listed(name: str) -> frozenset[str]:
    """The entries of one list, without its comments."""
    lines = (MODELS / "frames" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(line.strip() for line in lines if line.strip() and not line.startswith("#"))


@lru_cache(maxsize=4096)
def is_noise(language: Language, frame: Frame) -> bool:
    """Whether the frame belongs to the runtime, a signal handler or the machinery that reports errors."""
    function, file = _rules(language)
    return bool(function.match(frame.function or "") or file.search((frame.file or "").replace("\\", "/")))


@cache
def _rules(language: Language) -> tuple[re.Pattern[str], re.Pattern[str]]:
    rules = listed(language) | (listed("native") if language in ("rust", "swift") else frozenset())
    functions = sorted(rule for rule in rules if not rule.startswith("file "))
    files = sorted(rule.removeprefix("file ") for rule in rules if rule.startswith("file "))
    return re.compile("|".join(functions) or "(?!)"), re.compile("|".join(files) or "(?!)")
