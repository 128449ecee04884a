"""A table that is stored in parts, so that one look-up reads one part."""

import marshal
from collections.abc import Callable, Iterator, Mapping
from zlib import crc32

PARTS = 64


def _part_of(key: str) -> int:
    return crc32(key.encode(errors="surrogatepass")) % PARTS


def shelve(table: Mapping[str, bytes]) -> list[bytes]:
    parts: list[dict[str, bytes]] = [{} for _ in range(PARTS)]
    for key, value in table.items():
        parts[_part_of(key)][key] = value
    return [marshal.dumps(part) for part in parts]


class Shelf(Mapping[str, bytes]):
    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        self._open: dict[int, dict[str, bytes]] = {}

    def _part(self, number: int) -> dict[str, bytes]:
        if number not in self._open:
            self._open[number] = marshal.loads(self._read(number))
        return self._open[number]

    def __getitem__(self, key: str) -> bytes:
        return self._part(_part_of(key))[key]

    def __iter__(self) -> Iterator[str]:
        return (key for number in range(PARTS) for key in self._part(number))

    def __len__(self) -> int:
        return sum(1 for _ in self)
