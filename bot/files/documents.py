"""The threads and pull requests of files, through the cache. Only those that are asked for are decoded."""

import json
import zlib
from collections.abc import Iterable, Sequence
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from ..domain.document import Document
from ..domain.issue import Thread
from ..domain.pull import PullRequest
from ..search.saving import Packed, Saved, adapter, pack

W = TypeVar("W", Thread, PullRequest)


class Documents(Packed[W]):
    def __init__(self, kind: type[W], paths: Sequence[Path] = (), saved: Saved | None = None) -> None:
        """`saved` is what `save_documents` made of those files."""
        saved = saved or save_documents([])
        super().__init__(saved, lambda data: adapter(kind).validate_json(zlib.decompress(data)))
        self.name = [kind.__name__, *(str(each.absolute()) for each in paths)]
        self.hashes: Saved = saved["hashes"]  # packed, one for each
        self.fingerprint = sha256(self.hashes["data"]).digest()


def save_documents(wholes: Iterable[Thread | PullRequest]) -> Saved:
    def plain(value: datetime | frozenset[str]) -> object:
        return value.isoformat() if isinstance(value, datetime) else sorted(value)  # sorted, for the hash's sake

    texts = {}
    for whole in wholes:
        fields = adapter(type(whole)).dump_python(whole, exclude_defaults=True)
        texts[document_of(whole).number] = zlib.compress(json.dumps(fields, default=plain).encode(), 1)
    return pack(texts) | {"hashes": pack({number: sha256(text).digest()[:16] for number, text in texts.items()})}


def document_of(whole: Thread | PullRequest) -> Document:
    return whole.issue if isinstance(whole, Thread) else whole
