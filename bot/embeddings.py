"""The sentence model: fetching it, running it, and keeping its vectors on disk for a second run over a history."""

import asyncio
import logging
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from hashlib import file_digest, sha256
from importlib.util import find_spec
from itertools import islice
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .domain.document import Document
from .domain.errors import UserError
from .search.vectors import SENTENCE_MODEL, Encode, Vectors, is_readable, packed, passages
from .settings import Settings

NETWORK, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
NAME, REVISION = SENTENCE_MODEL.split("@")
SHA256 = {
    NETWORK: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
FETCH_AGAIN_SECONDS = 3600
MAX_TOKENS = 128
MAX_THREADS = 3  # more would only wait for the caller
BATCH = 64  # documents

Inputs = dict[str, NDArray[np.int64]]
Outputs = list[NDArray[np.float32]]  # for each text, a vector for each token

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
        return _averaged(self.run(self.inputs(texts))) if is_readable(*texts) else None

    def inputs(self, texts: Iterable[str]) -> list[Inputs]:
        tokens = (
            np.array([self._tokenizer.encode(it.encode(errors="replace").decode()).ids], np.int64) for it in texts
        )
        return [
            {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            for ids in tokens
        ]

    def run(self, inputs: Iterable[Inputs]) -> Outputs | None:
        """One text at a time: in a batch, a quantised model's result depends on the other texts."""
        try:
            return [self._session.run(None, each)[0][0] for each in inputs]
        except Exception as error:  # the runtime's errors have no common base
            if not self._has_failed:
                log.warning("matching by words alone where the sentence model fails: %s", error)
            self._has_failed = True
            return None


def _averaged(outputs: Outputs | None) -> Vectors | None:
    return packed(*(each.mean(axis=0) for each in outputs)) if outputs else None


class _Started(NamedTuple):
    key: bytes
    stored: Vectors | None = None
    running: Future[Outputs | None] | None = None


class CachedEncoder:
    """Several processes may share the file. If it can't be opened, read or written, the run goes on without it."""

    def __init__(self, encoder: Encoder, path: Path) -> None:
        self._encoder, self._path = encoder, path
        self._pool = ThreadPoolExecutor(min(max((os.cpu_count() or 1) - 1, 1), MAX_THREADS))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # vectors tell much of their texts, which may be private
            self._database = _opened(path)
        except (OSError, sqlite3.Error) as error:
            self._do_without_file(error)

    def __call__(self, document: Document) -> Vectors | None:
        return self._finish(self._start(document))

    def each(self, documents: Iterable[Document]) -> Iterator[Vectors | None]:
        """The model runs a batch ahead, on other cores. Only it does, as a thread's Python would hold up the caller."""
        started = map(self._start, documents)
        batch = list(islice(started, BATCH))
        while batch:
            following = list(islice(started, BATCH))
            yield from list(map(self._finish, batch))
            batch = following

    def _start(self, document: Document) -> _Started:
        texts = passages(document)
        key = sha256("\n".join([SENTENCE_MODEL, *texts]).encode(errors="replace")).digest()[:16]
        if not is_readable(*texts):
            return _Started(key)
        if row := self._execute("SELECT vectors FROM vectors WHERE key = ?", key):
            return _Started(key, Vectors(row[0]))
        return _Started(key, running=self._pool.submit(self._encoder.run, self._encoder.inputs(texts)))

    def _finish(self, started: _Started) -> Vectors | None:
        if started.running and (vectors := _averaged(started.running.result())):
            self._execute("INSERT OR IGNORE INTO vectors VALUES (?, ?)", started.key, vectors)
            return vectors
        return started.stored

    def _execute(self, statement: str, *values: bytes) -> tuple[bytes] | None:
        try:
            row: tuple[bytes] | None = self._database.execute(statement, values).fetchone()
        except sqlite3.Error as error:
            self._database.close()
            self._do_without_file(error)
            return None
        return row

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


class NoModel(UserError):
    pass


class NoRuntime(NoModel):
    """Fetching the model would not help."""


def load_encoder(settings: Settings, *, fetch: bool) -> Encoder:
    if settings.sentence_model != "off" and not find_spec("onnxruntime"):
        raise NoRuntime("onnxruntime, which runs the sentence model, is not installed")
    folder = model_folder(settings, fetch=fetch)
    try:
        return Encoder(folder)
    except Exception as error:  # such as a library that this system is too old for
        raise NoRuntime(f"the sentence model does not start: {error}") from error


def model_folder(settings: Settings, *, fetch: bool) -> Path:
    """A folder with the right files. One that the operator names is never written to."""
    if settings.sentence_model == "off":
        raise NoModel("SENTENCE_MODEL is off")
    folder = settings.sentence_model or settings.data_dir / "sentence-model"
    for name in SHA256:
        if _is_right(folder, name):
            continue
        if settings.sentence_model:
            raise NoModel(f"SENTENCE_MODEL: {folder / name} is missing, or is not the file from {NAME}")
        if not fetch:
            raise NoModel(f"the sentence model is not in {folder} yet")
        download(folder, name)
    return folder


def download(folder: Path, name: str) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download  # slow to import

    log.info("Fetching %s of %s into %s", name, NAME, folder)
    try:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as partial:
            hf_hub_download(NAME, name, revision=REVISION, local_dir=partial, token=False)
            if not _is_right(Path(partial), name):
                raise ValueError(f"{name} does not have the pinned hash")
            Path(partial, name).replace(folder / name)
    except Exception as error:  # the hub's client raises those of its HTTP library too
        raise NoModel(f"cannot fetch {NAME} into {folder}: {error}") from error


def batch_encoder(settings: Settings, *, fetch: bool) -> Encode | None:
    """For a command that reads a whole history. None, with a warning, where there is no model."""
    try:
        return CachedEncoder(load_encoder(settings, fetch=fetch), settings.data_dir / "vectors.sqlite")
    except NoModel as reason:
        if settings.sentence_model != "off":
            log.warning("Matching by words alone: %s", reason)
        return None


def encoded(encode: Encode | None, documents: Iterable[Document]) -> Iterator[Vectors | None]:
    if isinstance(encode, CachedEncoder):
        return encode.each(documents)
    return (encode(each) if encode else None for each in documents)


def _is_right(folder: Path, name: str) -> bool:
    try:
        with (folder / name).open("rb") as file:
            return file_digest(file, "sha256").hexdigest() == SHA256[name]
    except OSError:
        return False


class Loader:
    """The service's one encoder."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._encoder: Encoder | None = None
        self._reason: str | None = None  # for which there is none
        self._fetched_at = -inf
        self._loading, self._fetching = asyncio.Lock(), asyncio.Lock()

    async def present(self) -> Encoder | None:
        """It never waits for a download."""
        async with self._loading:
            if not (self._encoder or self._reason):
                await self._load(fetch=False)
        return self._encoder

    async def fetched(self) -> Encoder | None:
        async with self._fetching:
            if not await self.present() and time.monotonic() - self._fetched_at >= FETCH_AGAIN_SECONDS:
                self._fetched_at = time.monotonic()
                await self._load(fetch=True)
        return self._encoder

    async def _load(self, *, fetch: bool) -> None:
        try:
            self._encoder = await asyncio.to_thread(load_encoder, self._settings, fetch=fetch)
        except NoModel as reason:
            if str(reason) != self._reason:
                is_fault = fetch or isinstance(reason, NoRuntime) or self._settings.sentence_model not in (None, "off")
                log.log(logging.WARNING if is_fault else logging.INFO, "matching by words alone: %s", reason)
            self._reason = str(reason)
