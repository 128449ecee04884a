"""One SQLite database: opening it wherever it lies, its transactions, and what its errors mean."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from graft.model.errors import DamagedCache
from graft.store.codec import seal
from graft.store.native import sqlite3

FORMAT = 1
MEMORY = ":memory:"
_READ_PATIENCE_MS = 5000
"""Readers wait only while another process recovers the log or closes the file."""
_LOG_BYTES_KEPT = 16 << 20
_SCHEMA = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID",
    """CREATE TABLE blobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, oid BLOB, dialect TEXT, version TEXT,
        language TEXT, failure TEXT, has_errors INTEGER, length INTEGER,
        fetched INTEGER, checksum INTEGER, used INTEGER, UNIQUE (oid, dialect, version))""",
    "CREATE INDEX failed ON blobs (id) WHERE failure != ''",
    "CREATE TABLE sections (id INTEGER PRIMARY KEY, data BLOB)",
    "CREATE TABLE blocks (segment INTEGER, first BLOB, data BLOB, UNIQUE (segment, first))",
    "CREATE TABLE views (key BLOB PRIMARY KEY, used INTEGER, data BLOB)",
    "CREATE TABLE cache (kind TEXT, key BLOB, used INTEGER, data BLOB, UNIQUE (kind, key))",
)
_NOT_NOW = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
)
# Damage can also show as text that is not UTF-8, in a row or in SQLite's own message.
_FAILURES = (sqlite3.Error, UnicodeDecodeError)

T = TypeVar("T")


class Unavailable(DamagedCache):
    """The database is sound, but cannot be used in this way now."""

    def __init__(self, reason: str, busy: bool = False) -> None:
        super().__init__(f"the cache is unavailable ({reason})")
        self.reason, self.busy = reason, busy


class TooNew(Unavailable):
    """The database has a later format. It is neither read, written nor deleted."""


def _translated(error: Exception) -> Exception:
    if isinstance(error, sqlite3.ProgrammingError):
        return error
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in _NOT_NOW:
        return Unavailable(str(error), busy=code in _NOT_NOW[:3])
    return DamagedCache(f"the cache is damaged ({error})")


class Turns:
    """Databases of which one is open at a time, because the process may open too few files."""

    def __init__(self) -> None:
        self._holder: Database | None = None

    def give(self, database: "Database") -> None:
        if self._holder and self._holder is not database:
            self._holder.suspend()
        self._holder = database


class Database:
    def __init__(
        self, path: str, read_only: bool = False, first_number: int = 1, turns: Turns | None = None
    ) -> None:
        self.read_only, self._turns = read_only, turns
        self.transaction = object()
        """Replaced whenever what the connection sees may have changed."""
        self._name = _read_only_uri(path) if read_only else path
        self._open: sqlite3.Connection | None = self._connect()
        self._was_reading = False
        try:
            self._prepare(first_number)
        except BaseException:
            self.close()
            raise

    def _connect(self) -> "sqlite3.Connection":
        if self._turns:
            self._turns.give(self)
        try:
            return sqlite3.connect(
                self._name,
                timeout=_READ_PATIENCE_MS / 1000,
                isolation_level=None,
                uri=self.read_only,
                check_same_thread=False,
            )
        except _FAILURES as error:
            raise _translated(error) from None

    @property
    def _connection(self) -> "sqlite3.Connection":
        if self._open is None:
            self._open = self._connect()
            self._prepare(1)
            if self._was_reading:
                self.run("BEGIN")
        return self._open

    def suspend(self) -> None:
        """Close the file until the next statement, which may see a newer state."""
        if self._open:
            self._was_reading, self.transaction = self._open.in_transaction, object()
            self._open.close()
            self._open = None

    def _prepare(self, first_number: int) -> None:
        found = self.value("PRAGMA user_version")
        if found > FORMAT:
            raise TooNew("a newer graft wrote it, so upgrade this one or delete that file")
        # Every value has a checksum and can be made again, so none is worth an fsync.
        self.run("PRAGMA synchronous = OFF")
        if found == FORMAT:
            return
        self._use_log()

        def create() -> None:
            if self.value("PRAGMA user_version") != FORMAT:
                for statement in _SCHEMA:
                    self.run(statement)
                self.run("INSERT INTO sqlite_sequence VALUES ('blobs', ?)", first_number - 1)
                self.set_meta("segments", seal({}))
                self.set_meta("epoch", os.urandom(8))
                self.set_meta("collected", int(time.time()))
                self.run(f"PRAGMA user_version = {FORMAT}")

        self.write(create, _READ_PATIENCE_MS / 1000)

    def _use_log(self) -> None:
        """SQLite does not wait for a busy file while it changes the journal mode."""
        deadline = time.monotonic() + _READ_PATIENCE_MS / 1000
        while True:
            try:
                return self.run("PRAGMA journal_mode = WAL")
            except Unavailable as error:
                if not error.busy or time.monotonic() > deadline:
                    raise
                time.sleep(0.005)

    def close(self) -> None:
        if self._turns:
            self.suspend()  # The next in turn does that too, and cannot to a closed connection.
        elif self._open:
            self._open.close()

    def rows(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except _FAILURES as error:
            raise _translated(error) from None

    def value(self, sql: str, *values: object) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def run(self, sql: str, *values: object) -> None:
        self.rows(sql, *values)

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        try:
            self._connection.executemany(sql, rows)
        except _FAILURES as error:
            raise _translated(error) from None

    def meta(self, key: str) -> Any:
        return self.value("SELECT value FROM meta WHERE key = ?", key)

    def set_meta(self, key: str, value: object) -> None:
        self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)

    def begin(self) -> None:
        """Read from one moment's state, from the next statement until `release` or a write."""
        self.release()
        self.run("BEGIN")

    def release(self) -> None:
        self.transaction, self._was_reading = object(), False
        if self._open and self._open.in_transaction:
            self.run("ROLLBACK")

    def shrink(self) -> None:
        """Give free pages back to the file system, unless someone else is using them."""
        self.release()
        with suppress(Unavailable):
            self.run("VACUUM")
            self.run("PRAGMA busy_timeout = 0")
            self.run("PRAGMA wal_checkpoint(TRUNCATE)")
        self.run(f"PRAGMA busy_timeout = {_READ_PATIENCE_MS}")

    def write(self, change: Callable[[], T], patience: float) -> T:
        """Make a change whole or not at all, waiting so many seconds for another writer."""
        self.release()
        self.run(f"PRAGMA busy_timeout = {int(patience * 1000)}")
        self.run(f"PRAGMA journal_size_limit = {_LOG_BYTES_KEPT}")
        try:
            self.run("BEGIN IMMEDIATE")
            result = change()
            self.run("COMMIT")
            return result
        finally:
            self.begin()
            self.run(f"PRAGMA busy_timeout = {_READ_PATIENCE_MS}")


def _read_only_uri(path: str) -> str:
    """Without a log to read, SQLite would try to create one unless told that nothing changes."""
    plain = os.fsencode(path.replace(os.sep, "/"))
    quoted = "".join(chr(byte) if 46 <= byte < 58 else f"%{byte:02x}" for byte in plain)
    has_log = os.path.exists(path + "-wal") and os.path.exists(path + "-shm")
    return f"file:{quoted}?{'mode=ro' if has_log else 'immutable=1'}"
