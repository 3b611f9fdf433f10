"""Times whole commands, as a person runs them, and beside them those of another checkout.

python -m benchmarks.commands [--history FILE] [--replay FILE...] [--beside PROGRAM] [--runs N]

PROGRAM is the other checkout's `tracetriage`. The two take turns, with no thread settings in the environment, and each
first time and each replay starts with empty caches. Python's bytecode is kept, as an installed package has it.
"""

import os
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from time import perf_counter

from tracetriage.embeddings import model_folder
from tracetriage.settings import load_settings

SHORT = "Crash on start\nIt crashes when I run it with no arguments.\n"
TRACE = """# Installing from the cache fails after an upgrade

Since upgrading from 2.3.1 to 2.4.0, the second install of any package fails. It works again if I delete the cache.

```
Traceback (most recent call last):
  File "/usr/lib/python3.12/site-packages/widgets/cli.py", line 88, in main
    install(arguments.package)
  File "/usr/lib/python3.12/site-packages/widgets/cache.py", line 41, in install
    with open(lock, "x") as file:
PermissionError: [Errno 13] Permission denied: '/home/me/.cache/widgets/lock'
```

### Environment
- OS: Ubuntu 24.04 (x86_64)
- Python version: 3.12.3
- GPU: RTX 3060
"""
SEARCH = "permission denied cache lock"


class Bench:
    def __init__(self, programs: Sequence[Path], folder: Path) -> None:
        self._programs, self._folder = programs, folder
        inherited = {name: value for name, value in os.environ.items() if "THREADS" not in name}
        inherited.pop("PYTHONDONTWRITEBYTECODE", None)
        model = model_folder(load_settings(), fetch=True).absolute()
        self._environment = inherited | {"SENTENCE_MODEL": str(model), "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
        self.empty_caches()

    def empty_caches(self) -> None:
        self._caches = {program: mkdtemp(dir=self._folder) for program in self._programs}

    def run(self, program: Path, *arguments: object) -> tuple[float, float] | None:
        """Wall and CPU time, with that of its own processes. None if it fails, as where it lacks the command."""
        caches = dict.fromkeys(("DATA_DIR", "XDG_CACHE_HOME"), self._caches[program])
        command, start = [str(each) for each in (program, *arguments)], perf_counter()
        before = os.times()
        done = subprocess.run(command, cwd=self._folder, env=self._environment | caches, capture_output=True)
        wall, after = perf_counter() - start, os.times()
        if done.returncode and program == self._programs[0]:
            sys.exit(done.stderr.decode())
        return None if done.returncode else (wall, sum(after[2:4]) - sum(before[2:4]))

    def row(self, name: str, *arguments: object, runs: int = 1, plain: float | None = None) -> float:
        """Print the medians, and return this checkout's wall time. `plain` is that of a plain `analyze`."""
        turns = [[self.run(program, *arguments) for program in self._programs] for _ in range(runs)]
        columns = ([each for each in times if each] for times in zip(*turns, strict=True))
        (wall, cpu), *others = (list(map(median, zip(*times, strict=True))) for times in columns if times)
        line = f"{name:42}{wall:7.2f} s, CPU {cpu:6.2f} s"
        for other_wall, other_cpu in others:
            line += f"  beside {other_wall:6.2f} s, CPU {other_cpu:6.2f} s"
            line += f": {wall / other_wall:.2f} of it, CPU {cpu / other_cpu:.2f}"
        print(line + (f"  {wall / plain:.1f} times a plain analyze" if plain else ""), flush=True)
        return float(wall)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--history", type=Path, help="a tracker for analyze --history and search")
    parser.add_argument("--replay", type=Path, nargs="+", default=[], help="trackers to replay")
    parser.add_argument("--beside", type=Path, help="another checkout's tracetriage program")
    parser.add_argument("--runs", type=int, default=9, help="of each quick command")
    given = parser.parse_args()
    programs = [Path(sys.executable).with_name("tracetriage"), *([given.beside.absolute()] if given.beside else [])]
    with TemporaryDirectory() as folder:
        bench = Bench(programs, Path(folder))
        for name, text in {"short.md": SHORT, "trace.md": TRACE, "tracetriage.yml": "caution: high"}.items():
            Path(folder, name).write_text(text)
        for program in programs:  # these compile the bytecode
            bench.run(program, "analyze", "trace.md")
            for command in ("--help", "replay", "search"):
                bench.run(program, command, "--help")
        for quick in ("--version", "--help", "check-config tracetriage.yml", "problems list"):
            bench.row(quick, *quick.split(), runs=min(given.runs, 3))
        plain = bench.row("analyze, two lines", "analyze", "short.md", runs=given.runs)
        bench.row("analyze, a trace", "analyze", "trace.md", runs=given.runs)
        if given.history:
            history = ("--history", given.history.absolute())
            for name, asked in {"analyze": "trace.md", "search": SEARCH}.items():
                bench.empty_caches()
                bench.row(f"{name} --history, the first time", name, asked, *history)
                bench.row(f"{name} --history, the second time", name, asked, *history, plain=plain)
        for tracker in given.replay:
            bench.empty_caches()
            bench.row(f"replay {tracker.name}", "replay", tracker.absolute(), "--out", os.devnull)


if __name__ == "__main__":
    main()
