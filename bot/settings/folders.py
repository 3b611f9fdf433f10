"""The user's cache folder, which gets private texts."""

from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return user_cache_path("tracetriage")


def repository_folder(kind: str, api_url: str, name: str) -> Path:
    return cache_folder() / kind / f"{urlsplit(api_url).hostname}+{name.lower().replace('/', '+')}"


def make_private(folder: Path) -> None:
    """Only its owner can open it, or any missing folder above it, which `parents=True` would leave open."""
    if not folder.parent.exists():
        make_private(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)
    folder.chmod(0o700)
