"""What was built from files, kept in the user's cache folder, so that the next run only loads it."""

import json
import logging
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any, cast
from zipfile import ZipFile

from ..domain.resources import MODELS
from ..search.saving import Saved
from ..settings.folders import make_private

MAX_BYTES = 2**30
MAX_IDLE_SECONDS = 30 * 86_400

Build = Callable[[Saved | None], Saved]  # it is given what was built from the source as it was before

log = logging.getLogger(__name__)


class Cache:
    """Each thing is one zip file, which has checksums and is replaced whole. So several runs may share the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder, self.is_saving = folder, True
        self._used: set[Path] = set()

    def get(self, name: object, source: object, build: Build) -> Saved:
        """`name` says what it is, and `source` what it is made from. A new source's takes the place of the old."""
        stamp = {"program": _program(), "source": _fingerprint(source)}
        self._used.add(path := self._folder / f"{_fingerprint(name)}.zip")
        old = _read(path)
        if old and old["stamp"] == stamp:
            return cast(Saved, old["value"])
        built = build(old["value"] if old and old["stamp"]["program"] == _program() else None)
        if self.is_saving:
            self._write(path, {"stamp": stamp, "value": built})
        return built

    def from_files(self, name: object, paths: Sequence[Path], more: object, read: Callable[[], Saved]) -> Saved:
        """For what is made from these files, and from `more`."""
        contents = list(map(_content, paths))

        def build(_: Saved | None) -> Saved:
            saved = read()
            if None in contents or contents != list(map(_content, paths)):  # a pipe, or a file that is being written
                self.is_saving = False
            return saved

        return self.get([name, [each.absolute() for each in paths]], [contents, more], build)

    def _write(self, path: Path, saved: Saved) -> None:
        try:
            make_private(path.parent)
            with NamedTemporaryFile(dir=path.parent, delete=False) as draft:  # which only its owner can read
                self._used.add(Path(draft.name))
                _zip(saved, draft)
            Path(draft.name).replace(path)
        except OSError as error:
            log.warning("The next run will be as slow, as %s can't be written: %s", path.parent, error.strerror)
            self.is_saving = False
            self._used.clear()  # so a draft on a full disk goes too
        self._prune(path.parent)

    def _prune(self, folder: Path) -> None:
        """The longest unused go first, and never those of this run."""
        with suppress(OSError):  # another run may be at it too
            files = sorted(((each.stat(), each) for each in folder.iterdir()), key=lambda each: -each[0].st_mtime)
            size = 0
            for status, path in files:
                size += status.st_size
                if path not in self._used and (size > MAX_BYTES or time.time() - status.st_mtime > MAX_IDLE_SECONDS):
                    path.unlink()


def _fingerprint(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()


def _content(path: Path) -> bytes | None:
    """Its hash. None for a file that can't be read, or not twice, such as a pipe."""
    with suppress(OSError):
        if str(path) != "-" and path.is_file() and path.parent not in (Path("/dev"), Path("/dev/fd")):
            with path.open("rb") as file:
                return file_digest(file, "sha256").digest()
    return None


@cache
def _program() -> str:
    """It changes with any of the code, the shipped models and the installed libraries, as no version number would."""
    code = Path(__file__).parents[1].rglob("*.py")
    own = sorted({*code, *(each for each in MODELS.rglob("*.*") if each.suffix != ".pyc")})
    libraries = sorted(each.name for folder in sys.path for each in Path(folder).glob("*.dist-info"))
    return _fingerprint([sys.version, libraries, sha256(b"".join(map(Path.read_bytes, own))).digest()])


def _read(path: Path) -> Saved | None:
    try:
        saved = _unzipped(path)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return None
    except Exception as error:  # a damaged zip file raises errors of many kinds
        log.warning("The cache %s is damaged, and is built again: %s", path, error)
        return None
    with suppress(OSError):
        os.utime(path)
    return saved


def _zip(saved: Saved, file: IO[bytes]) -> None:
    """As JSON, in which the name of another member stands for each run of bytes."""
    with ZipFile(file, "w") as archive:

        def put(data: bytes) -> dict[str, str]:
            archive.writestr(member := str(len(archive.filelist)), data)
            return {"bytes in": member}

        archive.writestr("json", json.dumps(saved, default=put))


def _unzipped(path: Path) -> Saved:
    with ZipFile(path) as archive:

        def get(value: dict[str, Any]) -> object:
            return archive.read(value["bytes in"]) if "bytes in" in value else value

        saved: Saved = json.loads(archive.read("json"), object_hook=get)
        return saved
