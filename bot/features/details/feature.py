"""The folded part of the comment: the frames that matter, and the environment."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import groupby

from ...domain.record import Quote
from ...problems.known_words import known_words
from ...read.report import Environment, Error, Frame, Report, display_name
from ...read.signature import main_trace, significant_frames
from ...text.quoting import code, error_line, fenced, name_line, plain_name
from ...text.redaction import GAP, LONGEST, file_name
from ..case import Case
from ..feature import Feature, Findings, Trigger, Values
from ..owners.feature import OWNERS
from ..problems.feature import PROBLEMS

_MAX_FRAMES = 8
_MAX_PACKAGES = 8
_FEW_PACKAGES = 4
_INSTALLED = re.compile(r"(?:site-packages|dist-packages|node_modules)/")


class Details(Feature[Report | None]):
    name = "details"
    nothing = None
    for_staff = True

    def find(self, case: Case, found: Findings) -> Report:
        return case.reading.report

    def only(self, finding: Report | None, is_claimed: Callable[[str], bool]) -> Report | None:
        """Every comment shows them."""
        return finding

    def triggers(self, case: Case, stated: Findings) -> Iterator[Trigger]:
        if (report := stated[self]) and report.traces:
            yield Trigger("a trace", needs="trace")
        if report and report.environment != Environment():
            yield Trigger("an environment", needs="environment")

    def values(self, case: Case, stated: Findings) -> Values:
        report = case.reading.report
        return {
            "regression": _regression_values(report.environment),
            "trace": _trace_values(case, stated),
            "environment": _environment_values(report),
        }

    def quotes(self, case: Case, stated: Findings) -> Iterator[Quote]:
        report = case.reading.report
        yield Quote(str((_trace_values(case, stated) or {}).get("block", "")).replace("`text\n", "", 1))
        yield from map(Quote, _environment_values(report))
        yield from (Quote(str(text)) for text in (_regression_values(report.environment) or {}).values() if text)


def _trace_values(case: Case, stated: Findings) -> Values | None:
    report, own = case.reading.report, stated[OWNERS].frame
    trace = main_trace(report.traces)
    if trace is None:
        return None
    runs = [(frame, len(list(repeats))) for frame, repeats in groupby(significant_frames(trace))]
    marked = next((index for index, (frame, _) in enumerate(runs) if own and frame == own.frame), None)
    shown = list(range(min(len(runs), _MAX_FRAMES)))
    if marked is not None and marked not in shown:
        shown[-1] = marked
    error, known = trace.error or Error(), known_words(report, stated[PROBLEMS])
    kind = error_line(error.type or "", 60, known)
    lines = list(filter(None, [error_line(str(error), 300, known) or (kind and f"{kind}: {GAP}")]))
    for index in shown:
        frame, times = runs[index]
        if index >= _MAX_FRAMES:
            lines.append("  …")
        text = _frame(frame, own.path if own and index == marked else _public_path(frame.file or "", case.project.tree))
        lines.append(f"{'→' if index == marked else ' '} {text}" + f" ({times} times)" * (times > 1))
    return {
        "language": display_name(trace.language),
        "error": code(kind, 60) or None,
        "innermost": code(runs[0][0].function or "", 100),
        "block": fenced(lines),
        "frames_shown": sum(runs[index][1] for index in shown),
        "frames": len(trace.frames),
    }


def _environment_values(report: Report) -> list[str]:
    environment = report.environment
    facts = [
        ("", environment.os),
        ("", environment.architecture),
        ("Python", environment.python),
        ("CUDA", environment.cuda),
        ("cuDNN", environment.cudnn),
        ("driver", environment.driver),
        ("", environment.gpu),
        *((name, environment.packages[name]) for name in _telling_packages(report)),
    ]
    phrases = (plain_name(f"{name} {value}") for name, value in facts if value)
    return [phrase for phrase in phrases if GAP not in phrase]


def _regression_values(environment: Environment) -> Values | None:
    if not (regression := environment.regression):
        return None
    return {
        "package": regression.package and plain_name(regression.package),
        "works": plain_name(regression.works, 40),
        "fails": plain_name(regression.fails, 40),
    }


def _telling_packages(report: Report) -> list[str]:
    """Of a long `pip list`, those that the title or a trace names, or else just the first few."""
    files = (frame.file or "" for trace in report.traces for frame in trace.frames)
    named = set(re.findall(r"[\w-]+", " ".join([report.title, *files]).lower()))
    packages = sorted(report.environment.packages, key=lambda name: name not in named)
    return packages[: min(max(len(named.intersection(packages)), _FEW_PACKAGES), _MAX_PACKAGES)]


def _frame(frame: Frame, path: str) -> str:
    place = name_line(path, 100)
    place = "" if place == GAP else place
    return (
        "  ".join(
            filter(None, [name_line(frame.function or "", 100), place + f":{frame.line}" * bool(place and frame.line)])
        )
        or "?"
    )


def _public_path(file: str, tree: Collection[str]) -> str:
    """Only the folders of this repository or of an installed package. Others may name the reporter or a customer."""
    *outside, inside = _INSTALLED.split(re.sub(r"[/\\]+", "/", file[-LONGEST:]))
    parts = inside.split("/")
    if outside or len(parts) == 1:
        return inside if len(parts) <= 4 else "/".join(parts[-3:])
    endings = ("/".join(parts[start:]) for start in range(len(parts) - 1))
    return next((path for path in endings if path in tree), None) or file_name(inside)


FEATURE = Details()
