"""A table that is stored in parts, so that one look-up reads one part."""

import marshal
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from zlib import crc32

from graft.store.codec import seal, trimmed, unseal

_FEWEST_PARTS, _FILES_PER_PART = 8, 64
_PENDING_BYTES = 1 << 14


def parts_for(files: int) -> int:
    """How many parts a table about so many files has."""
    return max(_FEWEST_PARTS, 1 << (files // _FILES_PER_PART).bit_length())


def _part_of(key: str, parts: int) -> int:
    return crc32(key.encode(errors="surrogatepass")) % parts


class Spool:
    """Gathers the pieces of a table's values, compressed, so that a large one fits in memory."""

    def __init__(self, parts: int) -> None:
        self._frames: list[list[bytes]] = [[] for _ in range(parts)]
        self._pending: list[list[tuple[str, bytes]]] = [[] for _ in range(parts)]
        self._sizes = [0] * parts

    def add(self, pieces: Mapping[str, bytes]) -> None:
        for entry in pieces.items():
            number = _part_of(entry[0], len(self._sizes))
            self._pending[number].append(entry)
            self._sizes[number] += len(entry[1]) + 256
            if self._sizes[number] > _PENDING_BYTES:
                self._frames[number].append(trimmed(seal(self._pending[number], 1)))
                self._pending[number], self._sizes[number] = [], 0

    def pieces(self) -> Iterator[dict[str, list[bytes]]]:
        """Each part in turn, with the pieces of a value in the order that they came."""
        for frames, pending in zip(self._frames, self._pending, strict=True):
            part: dict[str, list[bytes]] = {}
            for entries in (*map(unseal, frames), pending):
                for key, piece in entries:
                    part.setdefault(key, []).append(piece)
            yield part

    def parts(self) -> Iterator[dict[str, bytes]]:
        return ({key: b"".join(each) for key, each in part.items()} for part in self.pieces())


class Shelf:
    def __init__(self, parts: int, read: Callable[[int], bytes | None]) -> None:
        self._parts, self._read = parts, read
        self._open: dict[int, dict[str, Any]] = {}

    def get(self, key: str) -> bytes:
        """Empty for a key that it lacks."""
        if (number := _part_of(key, self._parts)) not in self._open:
            data = self._read(number)
            self._open[number] = marshal.loads(data) if data else {}
        found: bytes = self._open[number].get(key, b"")
        return found
