"""Views in the store, and dropping the blobs that edits leave behind."""

import os
import time
from collections.abc import Collection, Iterable, Mapping

from graft.git.repo import Repo
from graft.index.files.table import REVISION, TEXTS, Table, stamp
from graft.model.tuples import NamedTuple
from graft.store import derived
from graft.store.blobs import Blobs
from graft.store.codec import seal, unseal
from graft.store.store import COMMAND_PATIENCE_SECONDS, FIRST_IN_MEMORY, Store

_COLLECT_EVERY_SECONDS = 7 * 86_400
_REVISIONS_KEPT = 6
_SUPERSEDED_KEPT = 32
"""Undo and `git stash pop` bring back what was just replaced."""


class Stored(NamedTuple):
    """What the store has under a key."""

    key: str
    data: bytes | None = None
    table: Table | None = None

    @property
    def usable(self) -> Table | None:
        """The table, unless another version of graft made it."""
        return self.table if self.table and self.table.stamp == stamp() else None


class ViewStore:
    def __init__(self, repo: Repo, store: Store) -> None:
        self._repo, self._store = repo, store
        self._decoded: dict[str, Stored] = {}

    def load(self, key: str) -> Stored:
        """A work tree's table is the same object for as long as its bytes are the same."""
        data = self._store.disk.views.get(key) if self._store.disk else None
        if data is None:
            return Stored(key)
        known = self._decoded.get(key)
        return known if known and known.data == data else self._keep(key, data, Table.decode(data))

    def _keep(self, key: str, data: bytes, table: Table) -> Stored:
        stored = Stored(key, data, table)
        if not table.origin:
            self._decoded[key] = stored
        return stored

    def newest(self, prefix: str) -> Table | None:
        data = self._store.disk.views.newest(prefix) if self._store.disk else None
        return Stored(prefix, data, Table.decode(data)).usable if data else None

    def save(self, table: Table, replaced: Stored, counts: Mapping[str, int]) -> bool:
        """Replace a stored view, unless another process has. `counts` join the store's totals."""
        store, key = self._store, replaced.key
        if store.obstacle or max(table.numbers, default=0) >= FIRST_IN_MEMORY:
            return False
        data, old = table.encode(), None if table.origin else replaced.table

        def change(disk: Blobs) -> bool:
            if store.current_epoch() != store.epoch or disk.views.get(key) != replaced.data:
                return False
            disk.views.put(key, data)
            if table.origin:
                disk.views.keep_newest(TEXTS * table.of_texts + REVISION, _REVISIONS_KEPT)
            if old and old.numbers != table.numbers:
                _drop_superseded(disk, old, set(table.numbers))
            add_to_totals(disk, **counts)
            return True

        if not store.write(change):
            return False
        self._keep(key, data, table)
        if old and store.disk and collection_due(store.disk):
            from graft.index.load.refresh import refresh_later

            refresh_later(self._repo)
        return True

    def close(self) -> None:
        self._decoded.clear()


def collection_due(disk: Blobs) -> bool:
    last = disk.database.meta("collected")
    return not isinstance(last, int) or abs(time.time() - last) > _COLLECT_EVERY_SECONDS


def _drop_superseded(disk: Blobs, old: Table, current: set[int]) -> None:
    """Queue the blobs of uncommitted edits that were replaced, and drop the oldest of them."""
    disk.touch(set(old.numbers) - current)
    stored = disk.database.meta("superseded")
    edits = [old.numbers[row] for row in map(old.row, old.dirty) if row is not None]
    queue = [n for n in [*(unseal(stored) if stored else ()), *edits] if n and n not in current]
    if len(queue) >= 2 * _SUPERSEDED_KEPT:
        needed = {n for _, table in stored_tables(disk) for n in table.numbers}
        drop(disk, set(queue[:-_SUPERSEDED_KEPT]) - needed)
        queue = queue[-_SUPERSEDED_KEPT:]
    disk.database.set_meta("superseded", seal(queue))


def stored_tables(disk: Blobs) -> Iterable[tuple[str, Table]]:
    for key in disk.views.written():
        yield key, Table.decode(disk.views.get(key) or b"")


def drop(disk: Blobs, numbers: Collection[int]) -> None:
    """Within a write: drop blobs, and tell every process that holds their numbers."""
    if numbers:
        disk.drop(numbers)
        disk.database.set_meta("epoch", os.urandom(8))


def forget(disk: Blobs, numbers: set[int]) -> None:
    """Within a write: drop blobs that are in use, with everything that was made from them."""
    for key, table in stored_tables(disk):
        if not numbers.isdisjoint(table.numbers):
            disk.views.delete(key)
    derived.drop_all(disk)
    drop(disk, numbers)


def forget_pulled(store: Store, numbers: set[int]) -> bool:
    """Drop those of some blobs whose facts came from a remote. False if there are none."""
    pulled = numbers.intersection(store.disk.pulled() if store.disk else ())
    if pulled:
        store.patience = COMMAND_PATIENCE_SECONDS
        store.write(lambda disk: forget(disk, pulled))
        store.require_disk()
    return bool(pulled)


def totals(disk: Blobs | None) -> dict[str, int]:
    """How many blobs this store has ever parsed, reused and imported."""
    stored = disk.database.meta("totals") if disk else None
    return {"parsed": 0, "reused": 0, "imported": 0} | (unseal(stored) if stored else {})


def add_to_totals(disk: Blobs, **counts: int) -> None:
    if any(counts.values()):
        summed = {name: count + counts.get(name, 0) for name, count in totals(disk).items()}
        disk.database.set_meta("totals", seal(summed))
