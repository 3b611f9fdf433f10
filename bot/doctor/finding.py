"""The result of one check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "warning", "failure", "note", "skipped"]
    topic: str
    text: str
    advice: str = ""


def ok(topic: str, text: str) -> Finding:
    return Finding("ok", topic, text)


def warning(topic: str, text: str, advice: str) -> Finding:
    return Finding("warning", topic, text, advice)


def failure(topic: str, text: str, advice: str) -> Finding:
    return Finding("failure", topic, text, advice)
