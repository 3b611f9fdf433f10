"""Writes a model, and the note beside it that says what it was built from: `weights.json` has `weights.inputs.json`."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..domain.errors import writing
from ..domain.resources import MODELS


def note_of(model: Path) -> Path:
    return model.with_suffix(".inputs.json")


def checksum(path: Path) -> str:
    """The SHA-256 of a file, or of a folder's YAML files end to end."""
    files = sorted(path.rglob("*.yml")) if path.is_dir() else [path]
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def write_weights(model: Any, path: Path) -> None:
    """`model` is a dataclass."""
    _write_json(asdict(model), path)


def write_note(
    model: Path, issues: Mapping[Path, int], shipped: Iterable[Path] = (), sentence_model: str | None = None
) -> None:
    """`issues` is how many it used of each data file. `shipped` is what it read under models/."""
    note = {
        "model": {"file": model.name, "sha256": checksum(model)},
        "data": [{"file": path.name, "sha256": checksum(path), "issues_used": count} for path, count in issues.items()],
        "shipped": [{"file": path.relative_to(MODELS).as_posix(), "sha256": checksum(path)} for path in shipped],
        "sentence_model": sentence_model,
    }
    _write_json(note, note_of(model))


def _write_json(value: object, path: Path) -> None:
    with writing(path):
        path.write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")
