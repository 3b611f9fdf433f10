"""The form in which an index is saved, so that a command can load it without going through its documents."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import accumulate, count
from typing import Any, TypeVar

from pydantic import TypeAdapter

V = TypeVar("V")

Saved = dict[str, Any]  # what JSON can hold, and bytes


adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)  # making one takes milliseconds


def pack(values: Mapping[int, bytes | bytearray]) -> Saved:
    bounds = array("q", accumulate(map(len, values.values()), initial=0))
    return {"keys": array("q", values).tobytes(), "bounds": bounds.tobytes(), "data": b"".join(values.values())}


def listed(sets: Mapping[Any, set[int]]) -> list[Any]:
    """JSON has no sets, and only strings as keys."""
    return [(key, list(numbers)) for key, numbers in sets.items()]


def as_sets(pairs: list[Any]) -> defaultdict[Any, set[int]]:
    return defaultdict(set, {key: set(numbers) for key, numbers in pairs})


class Packed(Mapping[int, V]):
    """What `pack` made, in its order. A value is decoded when it is first asked for."""

    def __init__(self, saved: Saved, decode: Callable[[bytes], V]) -> None:
        self._places = dict(zip(array("q", saved["keys"]), count()))
        self._bounds, self._data, self._decode = array("q", saved["bounds"]), saved["data"], decode
        self._values: dict[int, V] = {}

    def __getitem__(self, key: int) -> V:
        if key not in self._values:
            place = self._places[key]
            self._values[key] = self._decode(self._data[self._bounds[place] : self._bounds[place + 1]])
        return self._values[key]

    def __contains__(self, key: object) -> bool:
        return key in self._places

    def __iter__(self) -> Iterator[int]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


def in_place_of_dict(saved: Saved, decode: Callable[[bytes], Any]) -> Any:
    """For an index that is loaded. That can be searched, and no longer changed."""
    return Packed(saved, decode)
