"""The facts of blobs in one database, each under a number that is never used twice."""

import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from graft.model.errors import DamagedCache
from graft.model.facts import Facts, Links, Symbol
from graft.store.codec import LINKS, OUTLINE, TERMS, BlobKey, Record, unseal
from graft.store.database import Database
from graft.store.postings import Postings

Version = Callable[[str], str]
"""The version of the facts that this graft makes for a dialect."""
Found = tuple[int, int]
"""A blob's number, which is 0 if it is no source, and the length of its search terms."""

_FIND = "SELECT id, length, language, failure FROM blobs WHERE oid=? AND dialect=? AND version=?"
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


class Blobs:
    def __init__(self, database: Database, version: Version, numbers: range) -> None:
        self.database, self.version, self.numbers = database, version, numbers
        self.postings = Postings(database)

    def find(self, keys: Iterable[BlobKey]) -> dict[BlobKey, Found]:
        found = {}
        for key in keys:
            oid, dialect = key
            for row in self.database.rows(
                _FIND, bytes.fromhex(oid), dialect, self.version(dialect)
            ):
                found[key] = (row[0] if row[2] or row[3] else 0, row[1])
        return found

    def rows(self) -> list[Row]:
        columns = "id, lower(hex(oid)), dialect, version, language != '' AND failure = ''"
        return list(
            map(Row._make, self.database.rows(f"SELECT {columns}, fetched, used FROM blobs"))
        )

    def facts(self, number: int) -> Facts:
        language, failure, has_errors = self.about(number)
        symbols = list(map(Symbol._make, self.section(number, OUTLINE)))
        links, terms = Links(*self.section(number, LINKS)), self.section(number, TERMS)
        return Facts(language, symbols, links, terms, failure, has_errors)

    def about(self, number: int) -> About:
        sql = "SELECT language, failure, has_errors FROM blobs WHERE id = ?"
        for language, failure, has_errors in self.database.rows(sql, number):
            return About(language, failure, bool(has_errors))
        raise DamagedCache("the cache has lost a file's facts")

    def section(self, number: int, section: int) -> Any:
        sql = "SELECT data FROM sections WHERE id = ?"
        return unseal(self.database.value(sql, number * _SECTIONS + section))

    def add(self, records: Mapping[BlobKey, Record], fetched: bool) -> dict[BlobKey, Found]:
        """Within a write. What another process has added meanwhile stays as it is."""
        found = self.find(records)
        added = []
        now = int(time.time())
        for key, record in records.items():
            if key in found:
                continue
            oid, dialect = key
            self.database.run(
                "INSERT INTO blobs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                *(bytes.fromhex(oid), dialect, self.version(dialect), *record[:4], fetched, now),
            )
            number = self.database.value("SELECT last_insert_rowid()")
            if number not in self.numbers:
                raise DamagedCache("the cache has run out of blob numbers")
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
