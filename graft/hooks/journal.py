"""Which files a session's agent has changed in this turn, and what they held before.

The journal lists the work tree's blobs as a hook last saw them. What differs at the next look is
the agent's work, unless git or another session wrote it. An edit is known by the blob that it left,
so it still counts after a commit, or after a stash has been popped.
"""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import islice

from graft.git import moves
from graft.hooks.memory import digest
from graft.hooks.turn import Turn
from graft.model.errors import DamagedCache
from graft.model.tuples import NamedTuple
from graft.store.codec import seal, unseal
from graft.store.files import publish

_COPIES_AT_ONCE = 300
_LARGEST_COPY = 1 << 20


class _State(NamedTuple):
    blobs: dict[str, str]
    dirty: list[str]
    """The paths whose blob git's index does not have."""
    head: str
    operations: list[int]
    origins: dict[tuple[str, str], str]
    """For a path and a blob that the agent left there, the blob before its first edit.

    An empty id stands for no file.
    """
    is_closed: bool = False
    """The agent has been told what this turn left broken."""


class Journal:
    def __init__(self, turn: Turn) -> None:
        self._turn, self._repo = turn, turn.context.repo
        self._works = turn.session.works
        self._name = f"journal-{digest(self._repo.git_dir)}"
        self._path = os.path.join(turn.session.folder, self._name)
        self._copies = f"{self._path}-blobs"
        self._state = _load(self._path) if self._works else None

    @property
    def exists(self) -> bool:
        return self._state is not None

    @property
    def is_open(self) -> bool:
        return self._state is not None and not self._state.is_closed

    def discard(self) -> None:
        self._state = None
        with suppress(OSError):
            os.unlink(self._path)

    def begin(self) -> None:
        """Nothing that has happened so far is this turn's work."""
        if not self._works:
            return
        state = self._look({})
        needed = {state.blobs.get(path) for path in state.dirty}
        with suppress(OSError):
            for oid in set(os.listdir(self._copies)) - needed:
                os.unlink(os.path.join(self._copies, oid))
        self._save(state)

    def advance(self, named: Collection[str] = (), restores: bool = False) -> dict[str, str]:
        """Note what the agent has changed since the last look, and return each earlier blob.

        It surely edited the `named` files. If it `restores`, it had git write files that git has.
        """
        old = self._state
        if old is None:
            self.begin()
            return {}
        new = self._look(dict(old.origins))._replace(is_closed=old.is_closed)
        if new == old:
            return {}
        changed = {path: old.blobs.get(path, "") for path in self._differing(old, new)}
        edits = self._without_gits(old, new, changed, restores) if changed else {}
        for theirs in self._other_sessions() if edits else ():
            edits = {p: was for p, was in edits.items() if (p, new.blobs.get(p, "")) not in theirs}
        edits |= {path: changed[path] for path in named if path in changed}
        for path, was in edits.items():
            new.origins[path, new.blobs.get(path, "")] = old.origins.get((path, was), was)
        self._save(new)
        return edits

    def standing(self) -> dict[str, str]:
        """The first blob of each file that is still as the agent left it."""
        if self._state is None:
            return {}
        blobs, edits = self._state.blobs, self._state.origins.items()
        return {path: was for (path, oid), was in edits if blobs.get(path, "") == oid != was}

    def last_seen(self, path: str) -> dict[str, bytes | None]:
        """As `contents`, for one file at the last look."""
        return self.contents({path: self._state.blobs.get(path, "")}) if self._state else {}

    def close(self) -> bool:
        """False if that could not be recorded."""
        return self._state is not None and self._save(self._state._replace(is_closed=True))

    def contents(self, blobs: Mapping[str, str]) -> dict[str, bytes | None]:
        """The text of some paths' earlier blobs, as far as a comparison needs it and we have it."""
        view, found = self._turn.context.view, dict[str, bytes | None]()
        for path, oid in blobs.items():
            if view.withholds(path):
                continue
            is_gone = not (self._state and path in self._state.blobs)
            if not oid:
                found[path] = None
            elif (is_gone or self._is_compared(path)) and (data := self._read(path, oid)):
                found[path] = data
            elif is_gone or oid == _empty_blob(self._repo.object_format):
                found[path] = b""
        return found

    def _read(self, path: str, oid: str) -> bytes | None:
        try:
            with open(os.path.join(self._copies, oid), "rb") as file:
                return bytes(unseal(file.read()))
        except (OSError, DamagedCache):
            sources = self._turn.context.view.sources
            return sources.contents.blob(sources.table, path, oid)

    def _look(self, origins: dict[tuple[str, str], str]) -> _State:
        view = self._turn.context.view
        blobs: dict[str, str] = {}
        dirty: list[str] = []
        for table in (view.texts.table, view.table):
            blobs.update(zip(table.paths, table.oids, strict=True))
            dirty += table.dirty
        return _State(blobs, dirty, self._repo.head, moves.operations(self._repo), origins)

    def _differing(self, old: _State, new: _State) -> Iterator[str]:
        """A file that is there but has no blob is ignored, withheld or unreadable, not gone."""
        for path in sorted({path for path, _ in old.blobs.items() ^ new.blobs.items()}):
            was, now = old.blobs.get(path), new.blobs.get(path)
            if was != "" and (now or not self._is_there(path)):
                yield path

    def _is_there(self, path: str) -> bool:
        """Where the file system ignores case, a file that was renamed so opens by its old name."""
        folder, name = os.path.split(os.path.join(self._repo.root, path))
        return os.path.isfile(os.path.join(folder, name)) and name in os.listdir(folder)

    def _without_gits(
        self, old: _State, new: _State, changed: dict[str, str], restores: bool
    ) -> dict[str, str]:
        if new.operations != old.operations:
            return {}
        now = {path: new.blobs.get(path, "") for path in changed}
        restored = {"", *moves.stored(self._repo, set(now.values()) - {""})} if restores else ()
        written, stashed = moves.checked_out_since(self._repo, old.head), moves.stashed(self._repo)
        # Git merges what it writes to a dirty file with the changes that were there.
        merged = written.keys() & old.dirty
        return {
            path: written.get(path, was)
            for path, was in changed.items()
            if now[path] not in (written.get(path), stashed.get(path))
            if now[path] not in restored and path not in merged
        }

    def _other_sessions(self) -> Iterator[dict[tuple[str, str], str]]:
        """The edits of those that have worked in this work tree since our last look."""
        with suppress(OSError):
            since = os.stat(self._path).st_mtime_ns
            for entry in list(os.scandir(os.path.dirname(self._turn.session.folder))):
                path = os.path.join(entry.path, self._name)
                is_other = path != self._path and os.path.isfile(path)
                if is_other and os.stat(path).st_mtime_ns >= since and (state := _load(path)):
                    yield state.origins

    def _is_compared(self, path: str) -> bool:
        from graft.change.lost_keys import may_hold_keys

        return self._turn.context.view.table.row(path) is not None or may_hold_keys(path)

    def _save(self, state: _State) -> bool:
        self._state = state
        try:
            for path, oid in islice(self._uncopied(state), _COPIES_AT_ONCE):
                self._copy(path, oid)
            publish(self._path, seal(tuple(state), 1))
        except OSError:
            self.discard()
        return self.exists

    def _uncopied(self, state: _State) -> Iterator[tuple[str, str]]:
        """The blobs that only the work tree has, and that the next edit would destroy."""
        copied = {"", *(os.listdir(self._copies) if os.path.isdir(self._copies) else ())}
        for path in reversed(state.dirty):
            if (oid := state.blobs.get(path, "")) not in copied and self._is_compared(path):
                yield path, oid

    def _copy(self, path: str, oid: str) -> None:
        """Of a settings file only the keys matter, and its values may be secret."""
        view = self._turn.context.view
        data = view.sources.raw(path) if view.table.row(path) is not None else None
        data = view.texts.shown(path) if data is None else data
        publish(
            os.path.join(self._copies, oid), seal(data if len(data) <= _LARGEST_COPY else b"", 1)
        )


def _load(path: str) -> _State | None:
    try:
        with open(path, "rb") as file:
            return _State(*unseal(file.read()))
    except (OSError, DamagedCache, TypeError):
        return None


def _empty_blob(object_format: str) -> str:
    from graft.git.objects import blob_id

    return blob_id(object_format, b"")
