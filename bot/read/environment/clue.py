"""One statement about the environment, and how far its source is trusted."""

from enum import IntEnum
from typing import NamedTuple


class Trust(IntEnum):
    HINT = 1  # true of the machine, though perhaps not of the failing run
    PATH = 2
    DENIAL = 3  # "CPU only", "not installed"
    PROSE = 4
    FAILING = 5  # prose that says where it fails
    LIST = 6
    TOOL = 7
    FIELD = 8


class Clue(NamedTuple):
    name: str  # a field of Environment, or a package
    value: str | None  # None says that there is none
    trust: Trust
