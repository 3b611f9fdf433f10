"""The program that demangling.py starts. It answers each symbol with its name, both as lines of JSON."""

import json
import sys

from multi_demangle import demangle_symbol

MOST_SECONDS = 2  # of CPU; a real symbol takes a tenth of a millisecond
MOST_BYTES = 256 * 2**20


def main() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
        if sys.platform == "linux":  # macOS can't cap memory
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    for line in sys.stdin:
        print(json.dumps(demangle_symbol(json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
