"""The facts of blobs in one database, each under a number that is never used twice."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any
from zlib import crc32

from graft.model.errors import DamagedCache
from graft.model.facts import Facts, Links, Symbol
from graft.model.records import Record as FrameworkRecord
from graft.model.text_files import TEXT
from graft.model.tuples import NamedTuple
from graft.store.codec import LINKS, OUTLINE, RECORDS, TERMS, BlobKey, Record, unseal
from graft.store.database import Database
from graft.store.postings import Postings
from graft.store.views import ViewRows

Version = Callable[[str], str]
"""The version of the facts that this graft makes for a dialect."""
Found = tuple[int, int]
"""A blob's number, which is 0 if it is no source, and the length of its search terms."""

_SECTIONS = 4


class About(NamedTuple):
    language: str
    failure: str
    has_errors: bool


class Row(NamedTuple):
    number: int
    oid: str
    dialect: str
    version: str
    has_facts: bool
    fetched: bool
    used: int
    """When it was added, or last left a work tree."""


def _checksum(fields: Sequence[object]) -> int:
    return crc32(ascii(fields).encode())


class Blobs:
    def __init__(self, database: Database, version: Version, numbers: range) -> None:
        self.database, self.version, self.numbers = database, version, numbers
        self.postings, self.views = Postings(database), ViewRows(database)
        self._failures: tuple[object, dict[int, str]] = (None, {})

    def _select(self, condition: str, *values: object) -> list[Any]:
        rows = self.database.rows(f"SELECT * FROM blobs WHERE {condition}", *values)
        for row in rows:
            if _checksum(row[:-2]) != row[-2]:
                raise DamagedCache("the cache has a row that fails its checksum")
        return rows

    def find(self, keys: Iterable[BlobKey]) -> dict[BlobKey, Found]:
        found = {}
        for oid, dialect in keys:
            wanted = (bytes.fromhex(oid), dialect, self.version(dialect))
            for row in self._select("oid = ? AND dialect = ? AND version = ?", *wanted):
                number, _, _, _, language, failure, _, length, *_ = row
                found[oid, dialect] = (number if language or failure else 0, length)
        return found

    def rows(self) -> list[Row]:
        found = []
        for row in self._select("TRUE"):
            number, oid, dialect, version, language, failure, *_, fetched, _, used = row
            has_facts = bool(language and not failure)
            found.append(Row(number, oid.hex(), dialect, version, has_facts, bool(fetched), used))
        return found

    def count(self) -> int:
        """Those that were offered to a parser."""
        return int(self.database.value("SELECT count(*) FROM blobs WHERE language != ?", TEXT))

    def pulled(self) -> list[int]:
        return [number for (number,) in self.database.rows("SELECT id FROM blobs WHERE fetched")]

    def count_sources(self) -> tuple[int, int]:
        """How many blobs are source, and how many of those were pulled."""
        sql = "SELECT count(*), total(fetched) FROM blobs WHERE language NOT IN ('', ?)"
        blobs, pulled = self.database.rows(sql, TEXT)[0]
        return blobs, int(pulled)

    def touch(self, numbers: Iterable[int]) -> None:
        """Within a write: note that they were in use until now."""
        now = int(time.time())
        self.database.run_many(
            "UPDATE blobs SET used = ? WHERE id = ?", ((now, n) for n in numbers)
        )

    def failures(self) -> dict[int, str]:
        """It scans every row, so the answer is kept for as long as it must be the same."""
        if self._failures[0] is not self.database.transaction:
            found = {row[0]: row[5] for row in self._select("failure != ''")}
            self._failures = (self.database.transaction, found)
        return self._failures[1]

    def facts(self, number: int) -> Facts:
        language, failure, has_errors = self.about(number)
        symbols = list(map(Symbol._make, self.section(number, OUTLINE)))
        links, terms = Links(*self.section(number, LINKS)), self.section(number, TERMS)
        records = list(map(FrameworkRecord._make, self.section(number, RECORDS)))
        return Facts(language, symbols, links, terms, failure, has_errors, records)

    def about(self, number: int) -> About:
        for row in self._select("id = ?", number):
            return About(row[4], row[5], bool(row[6]))
        raise DamagedCache("the cache has lost a file's facts")

    def section(self, number: int, section: int) -> Any:
        sql = "SELECT data FROM sections WHERE id = ?"
        return unseal(self.database.value(sql, number * _SECTIONS + section))

    def add(self, records: Mapping[BlobKey, Record], fetched: bool) -> dict[BlobKey, Found]:
        """Within a write. What another process has added meanwhile stays as it is."""
        found = self.find(records)
        added = []
        now = int(time.time())
        number = self.database.value("SELECT seq FROM sqlite_sequence")
        for key, record in records.items():
            if key in found:
                continue
            if not isinstance(number, int) or (number := number + 1) not in self.numbers:
                raise DamagedCache("the cache has run out of blob numbers")
            oid, dialect = key
            identity = (number, bytes.fromhex(oid), dialect, self.version(dialect))
            row = (*identity, *record[:2], int(record.has_errors), record.length, int(fetched))
            sql = "INSERT INTO blobs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            self.database.run(sql, *row, _checksum(row), now)
            found[key] = (number if record.language or record.failure else 0, record.length)
            added.append((number, record))
        self.database.run_many(
            "INSERT INTO sections VALUES (?, ?)",
            (
                (number * _SECTIONS + section, data)
                for number, record in added
                for section, data in enumerate(record.sections)
            ),
        )
        self.postings.add(added)
        return found

    def drop(self, numbers: Iterable[int]) -> None:
        """Within a write. Their postings stay until `compact`, but no view leads to them."""
        for number in numbers:
            self.database.run("DELETE FROM blobs WHERE id = ?", number)
            first = number * _SECTIONS
            self.database.run(
                "DELETE FROM sections WHERE id >= ? AND id < ?", first, first + _SECTIONS
            )
