"""The inverted index: a term -> `blob number << 8 | weight` for each blob that holds it.

Each batch of blobs becomes one immutable segment, and segments of a like size are merged. A
segment is a run of page-sized blocks of sorted terms. A block names the range that it covers and
has a checksum, so a term that damage has hidden is noticed, not taken to be absent.

It is not FTS5, because this one structure serves names and terms, results can be filtered to one
view before any limit and scored with that view's statistics, and a batch is written in one piece.
"""

from array import array
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import accumulate, groupby
from operator import itemgetter
from zlib import crc32

from graft.model.errors import DamagedCache
from graft.store.codec import Record, seal, unseal
from graft.store.database import Database

Entry = tuple[bytes, bytes]
"""A term and its packed postings."""

_BLOCK_BYTES = 3900
_LAST = b"\xff"
"""Sorts after every term, as UTF-8 never holds this byte."""
_FAN_IN = 8
_SMALLEST_TIER = 1 << 16
_CHEAP_MERGE = 1 << 20
"""The bytes that a small write may merge, whatever it has written itself."""
_COVERING = "SELECT data FROM blocks WHERE segment = ? AND first <= ? ORDER BY first DESC LIMIT 1"


class Postings:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: tuple[object, dict[int, int]] = (None, {})
        self._last: dict[int, _Block] = {}
        """The block last read from each segment. Keys of one kind are neighbours."""

    def find(self, term: str) -> "array[int]":
        wanted = term.encode(errors="surrogatepass")
        found = array("I")
        for segment in self._segments():
            block = self._last.get(segment)
            if not (block and block.covers(wanted)):
                block = _Block(self._database.value(_COVERING, segment, wanted))
                self._last[segment] = block
            found.frombytes(block.find(wanted))
        return found

    def starting(self, prefix: str) -> Iterator[tuple[str, "array[int]"]]:
        """The terms with a prefix. One may come up once for each segment."""
        wanted = prefix.encode(errors="surrogatepass")
        for segment in self._segments():
            for term, data in self._entries(segment, wanted, wanted + _LAST):
                if term.startswith(wanted):
                    yield term.decode(errors="surrogatepass"), array("I", data)

    def add(self, records: Iterable[tuple[int, Record]]) -> None:
        lists: defaultdict[bytes, bytearray] = defaultdict(bytearray)
        for number, record in records:
            packed = {weight: array("I", (number << 8 | weight,)) for weight in set(record.weights)}
            for term, weight in zip(record.terms.split(b"\0"), record.weights, strict=False):
                lists[term] += packed[weight]
        if lists:
            terms = sorted(lists)
            size = self._write(zip(terms, map(bytes, map(lists.pop, terms)), strict=True), [])
            self._merge_tiers(max(_CHEAP_MERGE, size * _FAN_IN**3 if size > _CHEAP_MERGE else 0))

    def compact(self, live: Container[int]) -> None:
        """Merge every segment into one, without the blobs that are gone."""
        segments = list(self._segments())
        kept = (
            (term, array("I", [p for p in array("I", data) if p >> 8 in live]).tobytes())
            for term, data in self._merged(segments)
        )
        self._write((entry for entry in kept if entry[1]), segments)

    def merge_small(self) -> None:
        """Before very many look-ups, each of which reads every segment."""
        sizes = self._segments()
        small = [segment for segment, size in sizes.items() if size * _FAN_IN < max(sizes.values())]
        if len(small) >= _FAN_IN // 2:
            self._write(self._merged(small), small)

    def _segments(self) -> dict[int, int]:
        """The size in bytes of each segment."""
        if self._known[0] is not self._database.transaction:
            self._last.clear()
            self._known = (self._database.transaction, unseal(self._database.meta("segments")))
        return self._known[1]

    def _merge_tiers(self, allowance: int) -> None:
        while True:
            sizes = self._segments()
            tiers: dict[int, list[int]] = {}
            for segment, size in sizes.items():
                tiers.setdefault(((size // _SMALLEST_TIER).bit_length() + 2) // 3, []).append(
                    segment
                )
            full = [tier for _, tier in sorted(tiers.items()) if len(tier) >= _FAN_IN]
            # An overfull tier is merged whatever it costs, as every lookup pays for it.
            if not full or (
                sum(sizes[segment] for segment in full[0]) > allowance
                and len(full[0]) < 2 * _FAN_IN
            ):
                return
            self._write(self._merged(full[0]), full[0])

    def _merged(self, segments: list[int]) -> Iterator[Entry]:
        from heapq import merge

        for term, group in groupby(merge(*map(self._entries, segments)), itemgetter(0)):
            yield term, b"".join([data for _, data in group])

    def _entries(self, segment: int, start: bytes = b"", stop: bytes = _LAST) -> Iterator[Entry]:
        while start < stop:
            block = _Block(self._database.value(_COVERING, segment, start))
            block.require(start)
            yield from block.entries()
            start = block.limit

    def _write(self, entries: Iterable[Entry], replaced: list[int]) -> int:
        sizes = dict(self._segments())
        segment, size = max(sizes, default=0) + 1, 0
        for first, data in _blocks(entries):
            self._database.run("INSERT INTO blocks VALUES (?, ?, ?)", segment, first, data)
            size += len(data)
        for old in replaced:
            self._database.run("DELETE FROM blocks WHERE segment = ?", old)
            del sizes[old]
        sizes[segment] = size
        self._database.set_meta("segments", seal(sizes))
        self._known = (self._database.transaction, sizes)
        self._last.clear()
        return size


def _blocks(entries: Iterable[Entry]) -> Iterator[tuple[bytes, bytes]]:
    first, size = b"", 0
    terms: list[bytes] = []
    lists: list[bytes] = []
    for term, data in entries:
        cost = len(term) + len(data) + 5
        if terms and size + cost > _BLOCK_BYTES:
            yield first, _pack(first, term, terms, lists)
            first, size, terms, lists = term, 0, [], []
        terms.append(term)
        lists.append(data)
        size += cost
    yield first, _pack(first, _LAST, terms, lists)


def _pack(first: bytes, limit: bytes, terms: list[bytes], lists: list[bytes]) -> bytes:
    names = b"\0".join([first, limit, *terms, b""])
    start = 12 + len(names) + 4 * (len(terms) + 1)
    offsets = array("I", accumulate(map(len, lists), initial=start))
    body = b"".join([array("I", (len(names), len(terms))), names, offsets, *lists])
    return crc32(body).to_bytes(4, "little") + body


class _Block:
    """A checksum, two sizes, the range and the terms, an offset for each term, and the lists."""

    __slots__ = ("_data", "_first", "_offsets", "_terms", "limit")

    def __init__(self, data: object) -> None:
        if not isinstance(data, bytes) or crc32(data[4:]).to_bytes(4, "little") != data[:4]:
            raise DamagedCache("the cache's search index fails its checksum")
        size, count = array("I", data[4:12])
        self._first, self.limit, terms = data[12 : 12 + size].split(b"\0", 2)
        self._terms = b"\0" + terms
        self._offsets = array("I", data[12 + size : 16 + size + 4 * count])
        self._data = data

    def covers(self, term: bytes) -> bool:
        return self._first <= term < self.limit

    def require(self, term: bytes) -> None:
        if not self.covers(term):
            raise DamagedCache("the cache's search index has a gap")

    def find(self, term: bytes) -> bytes:
        self.require(term)
        at = self._terms.find(b"\0%b\0" % term)
        if at < 0 or b"\0" in term:
            return b""
        position = self._terms.count(b"\0", 0, at)
        return self._data[self._offsets[position] : self._offsets[position + 1]]

    def entries(self) -> list[Entry]:
        data, offsets = self._data, self._offsets
        spans = zip(self._terms.split(b"\0")[1:], offsets, offsets[1:], strict=False)
        return [(term, data[start:end]) for term, start, end in spans]
