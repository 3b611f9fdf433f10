"""One field of every document in an index. A qualifier then tests each distinct value, and not each document."""

from array import array
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Field = Callable[[Any], Hashable]  # reads it from a document


class FieldColumn:
    def __init__(self, rows: int) -> None:
        self._codes = array("i", [0]) * rows
        self._values: dict[Hashable, int] = {}

    def put(self, row: int, value: Hashable) -> None:
        """`row` is one that it has, or the next."""
        self._codes[row : row + 1] = array("i", [self._values.setdefault(value, len(self._values))])

    def where(self, accepts: Callable[[Any], bool]) -> NDArray[np.bool_]:
        return np.fromiter(map(accepts, self._values), bool).take(np.array(self._codes, np.intp))
