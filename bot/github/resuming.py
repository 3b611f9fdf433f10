"""Keeps GitHub's answers on disk during a long read, so that a second try asks only for the rest."""

import gzip
import json
import logging
import time
import zlib
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from shutil import rmtree
from typing import Any

import httpx

from ..settings.folders import make_private
from .client import Connection

KEPT_SECONDS = 86_400  # after a read's last answer

log = logging.getLogger(__name__)


class SavedAnswers:
    """A file for each request, in a folder that only its owner can open. A damaged file counts as missing."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._can_write = folder, True

    def erase_old(self) -> None:
        """Those of other repositories too, which nothing else would erase."""
        with suppress(OSError):
            for folder in list(self.folder.parent.iterdir()):
                if time.time() - folder.stat().st_mtime > KEPT_SECONDS:
                    rmtree(folder)

    def erase(self) -> None:
        rmtree(self.folder, ignore_errors=True)

    def get(self, request: object) -> httpx.Response | None:
        try:
            headers, _, body = gzip.decompress(self._file(request).read_bytes()).partition(b"\n")
            return httpx.Response(200, headers=json.loads(headers), content=body)
        except (OSError, EOFError, ValueError, zlib.error):
            return None

    def put(self, request: object, response: httpx.Response) -> None:
        headers = {name: value for name, value in response.headers.items() if name in ("link", "date")}
        try:
            make_private(self.folder)
            (file := self._file(request)).touch(mode=0o600)
            file.write_bytes(gzip.compress(b"%s\n%s" % (json.dumps(headers).encode(), response.content), 1))
        except OSError as error:
            if self._can_write:
                log.warning("If this fetch is interrupted, it will start over: %s", error)
            self._can_write = False

    def _file(self, request: object) -> Path:
        return self.folder / f"{sha256(json.dumps(request).encode()).hexdigest()}.gz"


class ResumingConnection(Connection):
    """Only for reading. Failures are not saved, nor answers that lack a part, which another token might be given."""

    def __init__(self, api_url: str, saved: SavedAnswers) -> None:
        super().__init__(api_url)
        self._saved = saved

    async def send(self, method: str, url: str, token: str | None, **options: Any) -> httpx.Response:
        request = self.api_url, method, url, options
        if not (response := self._saved.get(request)):
            response = await super().send(method, url, token, **options)
            if url != self.graphql_url or _is_whole(response.json()):
                self._saved.put(request, response)
        return response


def _is_whole(answer: Any) -> bool:
    return bool(answer.get("data")) and not answer.get("errors")
