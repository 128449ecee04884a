"""A table that is stored in compressed parts, so that one look-up expands one part."""

from collections.abc import Iterator, Mapping
from zlib import crc32

from graft.store.codec import seal, unseal

_BYTES_PER_PART = 48 << 10


def _part_of(key: str, parts: int) -> int:
    return crc32(key.encode(errors="surrogatepass")) % parts


def shelve(table: Mapping[str, bytes]) -> list[bytes]:
    size = sum(map(len, table.values())) + sum(map(len, table))
    parts: list[dict[str, bytes]] = [{} for _ in range(size // _BYTES_PER_PART + 1)]
    for key, value in table.items():
        parts[_part_of(key, len(parts))][key] = value
    return [seal(part) for part in parts]


class Shelf(Mapping[str, bytes]):
    def __init__(self, parts: list[bytes]) -> None:
        self._parts = parts
        self._open: dict[int, dict[str, bytes]] = {}

    def _part(self, number: int) -> dict[str, bytes]:
        if number not in self._open:
            self._open[number] = unseal(self._parts[number])
        return self._open[number]

    def __getitem__(self, key: str) -> bytes:
        return self._part(_part_of(key, len(self._parts)))[key]

    def __iter__(self) -> Iterator[str]:
        return (key for number in range(len(self._parts)) for key in self._part(number))

    def __len__(self) -> int:
        return sum(1 for _ in self)
