"""The indexes over one repository's files. Each is built when it is first needed, and then loaded from the cache."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from ..domain.document import Document
from ..domain.issue import Thread
from ..domain.project import Project
from ..domain.pull import PullRequest
from ..embeddings import encoded
from ..engine import open_case
from ..evaluate.simulator import learn_from
from ..evaluate.timeline import DocsTimeline
from ..files.cache import Build, Cache
from ..files.docs import PageVersion
from ..files.documents import Documents, W, document_of
from ..learning.labels import Validation
from ..learning.model import Learned
from ..search.digest import Digest
from ..search.docs.index import DocsIndex
from ..search.issues.history import History
from ..search.pulls.history import PullHistory
from ..search.pulls.index import pull_digest
from ..search.saving import Packed, Saved, adapter
from ..search.texts import Texts
from ..search.vectors import Encode, Vectors, is_readable, passages

H = TypeVar("H", History, PullHistory)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Indexes:
    project: Project
    threads: Documents[Thread]
    pulls: Documents[PullRequest]
    encode: Encode | None
    cache: Cache
    progress: Callable[[str], None]
    pages: Sequence[PageVersion] = ()
    docs_path: Path | None = None

    @cached_property
    def history(self) -> History:
        def digest(thread: Thread) -> Digest:
            return open_case(thread, self.project).reading.digest

        # The generator's files decide only where links to the docs lead.
        reading = replace(self.project, generator_files=frozenset())
        return self._index(History, self.threads, "issues", digest, reading)

    @cached_property
    def pull_history(self) -> PullHistory:
        name = self.project.full_name
        return self._index(PullHistory, self.pulls, "pull requests", partial(pull_digest, repository=name), name)

    def _index(
        self, kind: type[H], wholes: Documents[W], plural: str, digest: Callable[[W], Digest], reading: object
    ) -> H:
        """`reading` is all that a digest depends on beside its document."""

        def build(old: Saved | None) -> Saved:
            before, now = Packed(old["hashes"], bytes) if old else {}, Packed(wholes.hashes, bytes)
            known = kind.load(old["index"]).index.entries if old else {}
            same = {number for number in wholes if before.get(number) == now[number]}
            changed = [document_of(wholes[it]) for it in wholes if it not in same]
            vectors = map(self._checked, changed, encoded(self.encode, changed))
            history: Any = kind()
            for done, (number, whole) in enumerate(wholes.items()):
                self.progress(f"Indexing {plural}: {done:,} of {len(wholes):,}")
                made = (
                    (known[number].digest, known[number].vectors) if number in same else (digest(whole), next(vectors))
                )
                history.put(document_of(whole), *made)
            return {"hashes": wholes.hashes, "index": history.save()}

        if not wholes:
            return kind()
        return kind.load(self._get(["index", wholes.name, reading], wholes.fingerprint, build)["index"])

    @cached_property
    def texts(self) -> Texts:
        def build(wholes: Documents[Any], _: Saved | None) -> Saved:
            texts = Texts()
            for each in wholes.values():
                texts.put(each)
            return texts.save()

        texts = Texts()
        kinds: list[Documents[Any]] = [self.threads, self.pulls]
        for each in filter(None, kinds):
            texts.load(self.cache.get(["texts", each.name], each.fingerprint, partial(build, each)))
        return texts

    @cached_property
    def docs(self) -> DocsIndex:
        def build(_: Saved | None) -> Saved:
            self.progress("Indexing the docs")
            encode, warnings = self.encode, list[str]()
            index = DocsTimeline(
                self.pages, encode and (lambda it: self._checked(it, encode(it))), warnings.append
            ).until(None)
            return {"index": index.save(), "warnings": warnings}

        if not self.pages:
            return DocsIndex()
        newest = {each.path: (each.text, each.private) for each in self.pages}
        saved = self._get(["docs", self.docs_path and self.docs_path.absolute()], newest, build)
        for warning in saved["warnings"]:
            log.warning("%s", warning)
        return DocsIndex.load(saved["index"])

    @cached_property
    def learned(self) -> Learned | None:
        def build(_: Saved | None) -> Saved:
            vectors = self.history.vectors
            self.progress("Learning labels")
            learned = learn_from(list(self.threads.values()), lambda issue: vectors(issue.number))
            return {"arrays": learned.to_bytes(), "validation": adapter(Validation).dump_json(learned.validation)}

        if not self.threads:
            return None
        saved = self._get(["learned", self.threads.name], self.threads.fingerprint, build)
        return Learned.from_bytes(saved["arrays"], adapter(Validation).validate_json(saved["validation"]))

    def _get(self, name: list[object], source: object, build: Build) -> Saved:
        """For what holds vectors."""

        def built(old: Saved | None) -> Saved:
            try:
                return build(old)
            finally:
                self.progress("")

        return self.cache.get([*name, self.encode is not None], source, built)

    def _checked(self, document: Document, vectors: Vectors | None) -> Vectors | None:
        if self.encode and not vectors and is_readable(*passages(document)):
            self.cache.is_saving = False  # the model failed, and may work the next time
        return vectors
