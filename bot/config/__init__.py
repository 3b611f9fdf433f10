"""A repository's `.github/tracetriage.yml`."""

from .parse import MAX_CHARACTERS, parse_config
from .schema import Config

__all__ = ["MAX_CHARACTERS", "Config", "parse_config"]
