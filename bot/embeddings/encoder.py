"""Runs the sentence model, and keeps its vectors on disk for a second run over the same history."""

import logging
import os
import sqlite3
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..domain.document import Document
from ..search.vectors import SENTENCE_MODEL, Vectors, is_readable, packed, passages

NETWORK, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
MAX_TOKENS = 128

log = logging.getLogger(__name__)


class Encoder:
    """Threads may share one. A document gets no vectors if the model can't read it, or if the runtime fails."""

    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # the runtime reads it as it loads
        # Imported here, so that commands that make no vector start quickly, and run where there is no runtime.
        from onnxruntime import InferenceSession, SessionOptions
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = InferenceSession(folder / NETWORK, options, providers=["CPUExecutionProvider"])
        self._has_failed = False

    def __call__(self, document: Document) -> Vectors | None:
        texts = passages(document)
        return self.encode(*texts) if is_readable(*texts) else None

    def encode(self, title: str, opening: str) -> Vectors | None:
        try:
            return packed(self._vector(title), self._vector(opening))
        except Exception as error:  # the runtime's errors have no common base
            if not self._has_failed:
                log.warning("matching by words alone where the sentence model fails: %s", error)
            self._has_failed = True
            return None

    def _vector(self, text: str) -> NDArray[np.float32]:
        """One text at a time: in a batch, a quantised model's result depends on the other texts."""
        ids = np.array([self._tokenizer.encode(text.encode(errors="replace").decode()).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector: NDArray[np.float32] = self._session.run(None, inputs)[0][0].mean(axis=0)
        return vector


class CachedEncoder:
    """Several processes may share the file. If it can't be opened, read or written, the run goes on without it."""

    def __init__(self, encoder: Encoder, path: Path) -> None:
        self._encoder, self._path = encoder, path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._database = _opened(path)
        except (OSError, sqlite3.Error) as error:
            self._do_without_file(error)

    def __call__(self, document: Document) -> Vectors | None:
        texts = passages(document)
        if not is_readable(*texts):
            return None
        try:
            return self._cached(texts)
        except sqlite3.Error as error:
            self._database.close()
            self._do_without_file(error)
            return self._cached(texts)

    def _cached(self, texts: tuple[str, str]) -> Vectors | None:
        key = sha256("\n".join([SENTENCE_MODEL, *texts]).encode(errors="replace")).digest()[:16]
        if row := self._database.execute("SELECT vectors FROM vectors WHERE key = ?", [key]).fetchone():
            return Vectors(row[0])
        if vectors := self._encoder.encode(*texts):
            self._database.execute("INSERT OR IGNORE INTO vectors VALUES (?, ?)", [key, vectors])
        return vectors

    def _do_without_file(self, error: Exception) -> None:
        log.warning("Going on without the cache of vectors, which is safe to delete: %s: %s", self._path, error)
        self._database = _opened(":memory:")


def _opened(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=60, isolation_level=None)
    database.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
        "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vectors BLOB NOT NULL)"
    )
    return database
