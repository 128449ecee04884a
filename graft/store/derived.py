"""Results that can be computed again, each under a kind and a key."""

import os
import time
from collections.abc import Iterable

from graft.store.blobs import Blobs
from graft.store.codec import expand, squeeze, trimmed
from graft.store.store import Store

_KEPT_PER_KIND, _KEPT_IN_MEMORY = 64, 320


class DerivedCache:
    """What the store cannot take, because it is busy or read-only, stays in memory."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._unwritten: dict[tuple[str, str], bytes] = {}

    def get(self, kind: str, key: str) -> bytes | None:
        store = self._store
        if not store.is_reading:
            store.begin(create=False)
        frame = self._unwritten.get((kind, key))
        if frame is None and store.disk:
            sql = "SELECT data FROM cache WHERE kind = ? AND key = ?"
            frame = store.disk.database.value(sql, kind, os.fsencode(key))
        return None if frame is None else expand(frame)

    def keys(self, kind: str) -> list[str]:
        """Those on disk, newest first."""
        disk, sql = self._store.disk, "SELECT key FROM cache WHERE kind = ? ORDER BY rowid DESC"
        return [os.fsdecode(key) for (key,) in disk.database.rows(sql, kind)] if disk else []

    def put(self, kind: str, key: str, data: bytes, keep: int = _KEPT_PER_KIND) -> None:
        """Of each kind, the `keep` newest entries stay."""
        self.put_all([(kind, data)], key, keep)

    def put_all(self, by_kind: Iterable[tuple[str, bytes]], key: str, keep: int) -> None:
        """Entries of several kinds in one transaction, so that they come and go together."""
        frames = {kind: trimmed(squeeze(data, 1)) for kind, data in by_kind}

        def change(disk: Blobs) -> bool:
            now = int(time.time())
            for kind, frame in frames.items():
                row = (kind, os.fsencode(key), now, frame)
                disk.database.run("INSERT OR REPLACE INTO cache VALUES (?, ?, ?, ?)", *row)
                disk.database.run(
                    "DELETE FROM cache WHERE rowid IN (SELECT rowid FROM cache"
                    " WHERE kind = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                    *(kind, keep),
                )
            return True

        if not self._store.is_reading:
            self._store.begin()
        for kind in frames:
            self._unwritten.pop((kind, key), None)
        if not self._store.write(change):
            while len(self._unwritten) >= _KEPT_IN_MEMORY:
                del self._unwritten[next(iter(self._unwritten))]
            self._unwritten.update(((kind, key), frame) for kind, frame in frames.items())

    def close(self) -> None:
        self._unwritten.clear()


def drop_all(disk: Blobs) -> None:
    """Within a write."""
    disk.database.run("DELETE FROM cache")


def drop_older(disk: Blobs, cutoff: int) -> None:
    """Within a write. The newest entry of each kind stays, however old it is."""
    newest = "SELECT max(rowid) FROM cache GROUP BY kind"
    disk.database.run(f"DELETE FROM cache WHERE used <= ? AND rowid NOT IN ({newest})", cutoff)
