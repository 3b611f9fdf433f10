"""Reads the shipped data files under models/."""

from functools import cache
from typing import Any

import yaml

from ...resources import MODELS
from .problem import Problem


def read_data(name: str) -> Any:
    return yaml.load((MODELS / name).read_text(encoding="utf-8"), yaml.CBaseLoader)


@cache
def shipped_problems() -> dict[str, Problem]:
    return {
        path.stem: Problem.model_validate({"id": path.stem, **read_data(f"problems/{path.name}")})
        for path in sorted((MODELS / "problems").glob("*.yml"))
    }
