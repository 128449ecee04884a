"""The cache of one repository: a file that every worktree shares, and memory when that fails."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from graft import system
from graft.model.errors import DamagedCache, GraftError
from graft.model.facts import Facts
from graft.store.blobs import About, Blobs, Found, Version
from graft.store.codec import BlobKey, Record
from graft.store.database import MEMORY, Database, TooNew, Turns, Unavailable
from graft.store.lock import Lock

FILE_NAME = "cache.sqlite"
NUMBERS = 1 << 24
FIRST_IN_MEMORY = NUMBERS - (1 << 21)
_SUFFIXES = ("", "-wal", "-shm")
COMMAND_PATIENCE_SECONDS = 30.0
"""How long a command whose very purpose is to write waits for another writer."""

T = TypeVar("T")

_unusable: set[tuple[object, ...]] = set()
"""Files that failed this process and that it could not delete, each as it was then."""


class Store:
    def __init__(self, folder: str, version: Version) -> None:
        self.folder, self.path = folder, os.path.join(folder, FILE_NAME)
        self.version = version
        self.patience = 0.0
        """The seconds that a write waits for another writer."""
        self.obstacle: Unavailable | None = None
        """Why writes go to memory, if they do."""
        self.epoch = b""
        """Changes when blobs are dropped. Numbers from another epoch may lead nowhere."""
        self.turns: Turns | None = None
        self.disk: Blobs | None = None
        self._memory: Blobs | None = None
        self._inode: int | None = None
        self.is_reading = False
        """Whether `begin` was called since the last `release` or `close`."""

    # --- Opening and closing

    def begin(self, create: bool = True) -> None:
        """Start reading from the newest state, and try the disk again if it failed before."""
        frozen = self.disk is not None and self.disk.database.read_only
        if self.disk is None or frozen or self._inode != self._current_inode():
            self._open(create)
        else:
            self.obstacle = None
        if self.disk:
            self.disk.database.begin()
        self.epoch, self.is_reading = self.current_epoch(), True

    def current_epoch(self) -> bytes:
        return self.disk.database.meta("epoch") if self.disk else b""

    def _open(self, create: bool) -> None:
        self._close_disk()
        self.obstacle = Unavailable("it cannot be read or made here")
        if create:
            # Not makedirs: a refresh that outlives its repository must not bring it back.
            with suppress(OSError):
                os.mkdir(self.folder)
        self._inode = self._current_inode()
        if (self._inode is None and not create) or (_unusable and self._state() in _unusable):
            return
        writable = os.access(self.folder, os.W_OK) and (
            self._inode is None or os.access(self.path, os.W_OK)
        )
        self.obstacle = None if writable else Unavailable("it is read-only")
        for read_only in (False, True) if writable else (True,):
            try:
                database = Database(self.path, read_only, turns=self.turns)
            except Unavailable as error:
                self.obstacle = error if isinstance(error, TooNew) else self.obstacle or error
            else:
                self.disk = Blobs(database, self.version, range(1, FIRST_IN_MEMORY))
                break
        self._inode = self._inode or self._current_inode()

    def _current_inode(self) -> int | None:
        try:
            return os.stat(self.path).st_ino
        except OSError:
            return None

    def _state(self) -> tuple[object, ...]:
        try:
            status = os.stat(self.path)
        except OSError:
            return (self.path,)
        return (self.path, status.st_ino, status.st_size, status.st_mtime_ns)

    def release(self) -> None:
        """Hold nothing until the next `begin`, so that others can tidy the log."""
        self.is_reading = False
        if self.disk:
            self.disk.database.release()
            if system.IS_WINDOWS:  # Else nobody could delete the cache while a server runs.
                self.disk.database.suspend()

    def _close_disk(self) -> None:
        if self.disk:
            self.disk.database.close()
            self.disk = None

    def close(self) -> None:
        self._close_disk()
        if self._memory:
            self._memory.database.close()
            self._memory = None
        self.is_reading = False

    def discard(self) -> None:
        """Delete the file that was opened, and nothing else in the folder."""
        if isinstance(self.obstacle, TooNew):
            self.close()
            return
        raced = False
        with suppress(DamagedCache):
            raced = bool(self.epoch) and self.current_epoch() not in (self.epoch, None)
        self.close()
        if raced:  # The entry was not lost: another process dropped it while we read.
            return
        with Lock(self.folder, "discard") as lock:
            lock.wait(patience=5)
            if self._inode not in (None, self._current_inode()):
                return
            try:
                for suffix in reversed(_SUFFIXES):
                    with suppress(FileNotFoundError):
                        os.unlink(self.path + suffix)
            except OSError:
                _unusable.add(self._state())

    def size(self) -> int:
        total = 0
        for suffix in _SUFFIXES[:2]:
            with suppress(OSError):
                total += os.path.getsize(self.path + suffix)
        return total

    def write(self, change: Callable[[Blobs], T]) -> T | None:
        """Change the file in one transaction. None if it is busy, full or read-only."""
        if self.disk is None or self.obstacle:
            return None
        disk = self.disk
        try:
            return disk.database.write(lambda: change(disk), self.patience)
        except Unavailable as error:
            self.obstacle = error
            return None

    def require_disk(self) -> Blobs:
        """For commands whose whole purpose is to change the file."""
        if self.disk is None or self.obstacle:
            reason = self.obstacle.reason if self.obstacle else "it is closed"
            raise GraftError(f"cannot write {self.path}: {reason}; queries still work, from memory")
        return self.disk

    # --- Blobs

    def _layers(self) -> list[Blobs]:
        return [layer for layer in (self.disk, self._memory) if layer]

    def _layer(self, number: int) -> Blobs:
        layer = self.disk if number < FIRST_IN_MEMORY else self._memory
        if layer is None:
            raise DamagedCache("the cache was closed while it was in use")
        return layer

    def find(self, keys: Collection[BlobKey]) -> dict[BlobKey, Found]:
        found = self.disk.find(keys) if self.disk else {}
        # Once the file can be written again, what is only in memory is better made anew.
        if self._memory and self.obstacle:
            found |= self._memory.find(key for key in keys if key not in found)
        return found

    def add(self, records: Mapping[BlobKey, Record], fetched: bool = False) -> dict[BlobKey, Found]:
        found = self.write(lambda disk: disk.add(records, fetched))
        return self.hold(records) if found is None else found

    def hold(self, records: Mapping[BlobKey, Record]) -> dict[BlobKey, Found]:
        """Add blobs for this process alone."""
        if self._memory is None:
            database = Database(MEMORY, first_number=FIRST_IN_MEMORY)
            self._memory = Blobs(database, self.version, range(FIRST_IN_MEMORY, NUMBERS))
        memory = self._memory
        return memory.database.write(lambda: memory.add(records, False), 0)

    def count(self) -> int:
        return sum(layer.count() for layer in self._layers())

    def about(self, number: int) -> About:
        return self._layer(number).about(number)

    def failures(self) -> dict[int, str]:
        """Why each blob that gave no facts did not."""
        return {n: why for layer in self._layers() for n, why in layer.failures().items()}

    def section(self, number: int, section: int) -> Any:
        return self._layer(number).section(number, section)

    def facts(self, number: int) -> Facts:
        return self._layer(number).facts(number)

    def postings(self, term: str) -> Sequence[int]:
        found = [layer.postings.find(term) for layer in self._layers()]
        return found[0] if len(found) == 1 else [posting for part in found for posting in part]

    def starting(self, prefix: str) -> Iterator[tuple[str, Iterable[int]]]:
        for layer in self._layers():
            yield from layer.postings.starting(prefix)
