"""Where the shipped data is, in a checkout and in an installed wheel alike."""

from importlib.resources import files
from pathlib import Path

MODELS = Path(str(files("tracetriage.models")))
TEMPLATES = Path(str(files("tracetriage.templates")))
