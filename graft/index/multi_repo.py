"""One view across a folder of repositories. Each keeps its own cache."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from graft import system
from graft.git.folder import MOST_MEMBERS, Folder, member_names, open_folder, subfolders
from graft.git.repo import Repo
from graft.index.files.contents import Contents
from graft.index.files.table import Table, facts_version
from graft.index.index import Index
from graft.index.scan.drift import Drift
from graft.index.sources import Sources
from graft.index.view import View
from graft.model.errors import DamagedCache
from graft.model.progress import Reporter
from graft.store.blobs import About
from graft.store.database import Turns
from graft.store.derived import DerivedCache
from graft.store.store import NUMBERS, Store

T = TypeVar("T")
_OPEN_FILES_PER_MEMBER = 8
"""Three for its cache and two for a `git cat-file`, and a share of those that the rest needs."""


class _JoinedStore(Store):
    """Each member's numbers, moved into a range of their own."""

    def __init__(self, folder: Folder, members: Iterable[Index]) -> None:
        super().__init__(folder.graft_dir, facts_version)
        self.members = dict(enumerate(members, 1))
        self.suspects: list[Index] = []

    def guarded(self, member: Index, read: Callable[[Index], T]) -> T:
        try:
            return read(member)
        except DamagedCache:
            self.suspects.append(member)
            raise

    def _each(self, read: Callable[[Store], T]) -> Iterator[tuple[int, T]]:
        for place, member in self.members.items():
            yield place * NUMBERS, self.guarded(member, lambda index: read(index.store))

    def about(self, number: int) -> About:
        place, own = divmod(number, NUMBERS)
        if not place:
            return super().about(own)
        return self.guarded(self.members[place], lambda index: index.store.about(own))

    def section(self, number: int, section: int) -> Any:
        place, own = divmod(number, NUMBERS)
        if not place:
            return super().section(own, section)
        return self.guarded(self.members[place], lambda index: index.store.section(own, section))

    def failures(self) -> dict[int, str]:
        found = self._each(Store.failures)
        return super().failures() | {
            base + n: why for base, part in found for n, why in part.items()
        }

    def postings(self, term: str) -> Sequence[int]:
        found = self._each(lambda store: store.postings(term))
        return [*super().postings(term), *(p + (base << 8) for base, part in found for p in part)]

    def starting(self, prefix: str) -> Iterator[tuple[str, Iterable[int]]]:
        yield from super().starting(prefix)
        for base, terms in self._each(lambda store: list(store.starting(prefix))):
            for term, packed in terms:
                yield term, [p + (base << 8) for p in packed]


class _JoinedContents(Contents):
    def __init__(self, folder: Folder, parts: dict[str, Sources]) -> None:
        super().__init__(folder)
        self._parts = parts

    def _member(self, path: str) -> tuple[Sources | None, str]:
        """The member that holds a path, and the path inside it."""
        name = next((name for name in self._parts if path.startswith(name + "/")), "")
        return self._parts.get(name), path[len(name) + 1 :]

    def blob(self, table: Table, path: str, oid: str) -> bytes | None:
        part, inner = self._member(path)
        return part.contents.blob(part.table, inner, oid) if part else None

    def row(self, table: Table, row: int) -> bytes | None:
        return self.other(table, table.paths[row])

    def other(self, table: Table, path: str) -> bytes | None:
        part, inner = self._member(path)
        return part.contents.read(part.table, inner) if part else None

    def stream(self, table: Table, path: str, oid: str) -> Iterator[bytes]:
        part, inner = self._member(path)
        return part.contents.stream(part.table, inner, oid) if part else iter(())

    def repositories(self, table: Table) -> list[tuple[str, Repo, str]]:
        return [
            (f"{name}/{prefix}", repo, origin)
            for name, part in self._parts.items()
            for prefix, repo, origin in part.repositories()
        ]


class _FirstMemberCache(DerivedCache):
    """The folder has no cache, so what is made from all of its members stays with the first."""

    def __init__(self, store: _JoinedStore) -> None:
        super().__init__(store)
        self._guarded, self._first = store.guarded, store.members[1]

    def get(self, kind: str, key: str) -> bytes | None:
        return self._guarded(self._first, lambda index: index.cache.get(f"folder {kind}", key))

    def put_all(self, by_kind: Iterable[tuple[str, bytes]], key: str, keep: int) -> None:
        renamed = [(f"folder {kind}", data) for kind, data in by_kind]
        self._guarded(self._first, lambda index: index.cache.put_all(renamed, key, keep))


class MultiRepo:
    """A `Workspace` whose paths start with the name of a member."""

    def __init__(self, folder: Folder, reporter: Reporter, parse_limit: int | None) -> None:
        self.reporter, self._parse_limit = reporter, parse_limit
        self._open(folder)

    def _open(self, folder: Folder) -> None:
        self.repo = folder
        self._views: dict[str, View] = {}
        self._view: View | None = None
        self._texts: tuple[dict[str, Sources], Sources] | None = None
        # In the order that their paths will have.
        self.members = {
            name: Index(folder.members[name], self.reporter, self._parse_limit)
            for name in sorted(folder.members, key=lambda name: name + "/")
        }
        allowed = system.allow_open_files(_OPEN_FILES_PER_MEMBER * MOST_MEMBERS)
        turns = Turns()
        for member in self.parts()[max(1, allowed // _OPEN_FILES_PER_MEMBER) :]:
            member.store.turns = turns
        self.store = _JoinedStore(folder, self.members.values())
        self.cache = _FirstMemberCache(self.store)

    def parts(self) -> list[Index]:
        return list(self.members.values())

    def _ask_each(self, ask: Callable[[Index], T]) -> dict[str, T]:
        known = sorted([*self.members, *self.repo.refused])
        has_changed = not self.repo.is_chosen and member_names(self.repo.root) != known
        if has_changed and (folder := open_folder(self.repo.root)):
            self.close()
            self._open(folder)
        return {name: self.store.guarded(member, ask) for name, member in self.members.items()}

    def work_tree(self, refresh: bool = True) -> View:
        return self._joined(self._ask_each(lambda member: member.work_tree(refresh)))

    def stored_view(self) -> View | None:
        views = {name: view for name, view in self._ask_each(Index.stored_view).items() if view}
        return self._joined(views) if views else None

    def _joined(self, views: dict[str, View]) -> View:
        if self._view and views == self._views:
            return self._view
        sources = self._join({name: view.sources for name, view in views.items()})
        self._views = views
        self._view = View(sources, partial(self._joined_texts, views), self.cache, self.reporter)
        return self._view

    def _joined_texts(self, views: dict[str, View]) -> Sources:
        parts = {
            name: self.store.guarded(self.members[name], partial(_texts_of, view))
            for name, view in views.items()
        }
        if self._texts is None or parts != self._texts[0]:
            self._texts = (parts, self._join(parts))
        return self._texts[1]

    def _join(self, parts: dict[str, Sources]) -> Sources:
        table = Table(of_texts=any(part.table.of_texts for part in parts.values()))
        for place, name in enumerate(self.members, 1):
            if name in parts:
                _extend(table, parts[name].table, name + "/", place * NUMBERS)
        for name, reason in self.repo.refused.items():
            table.left_out[name] = f"was refused by git: {reason.splitlines()[0]}"
        holding = {name.partition("/")[0] for name in (*self.members, *self.repo.refused)}
        for name in () if self.repo.is_chosen else set(subfolders(self.repo.root)) - holding:
            table.left_out[name] = "is no git repository, and holds none within two levels"
        table.finish()
        return Sources(table, self.store, _JoinedContents(self.repo, parts))

    def drift(self) -> Drift:
        drifts = self._ask_each(Index.drift)
        added, changed, removed = (
            [f"{name}/{path}" for name, drift in drifts.items() for path in getattr(drift, kind)]
            for kind in ("added", "changed", "removed")
        )
        reasons = (f"{name}: {drift.reason}" for name, drift in drifts.items() if drift.reason)
        built, files = all(d.built for d in drifts.values()), sum(d.files for d in drifts.values())
        return Drift(built, files, added, changed, removed, next(reasons, ""))

    def describe(self) -> dict[str, Any]:
        parts = list(self._ask_each(Index.describe).values())
        return {
            "path": f"{self.repo.root}/*/.git/graft",
            **{key: sum(part[key] for part in parts) for key in ("bytes", "blobs", "pulled")},
            "obstacle": max(part["obstacle"] for part in parts),
            "totals": {key: sum(p["totals"][key] for p in parts) for key in parts[0]["totals"]},
        }

    def revision(self, rev: str) -> View:
        self.repo.refuse()

    def staged(self) -> View:
        self.repo.refuse()

    def release(self) -> None:
        for member in self.members.values():
            member.release()

    def close(self) -> None:
        for member in self.members.values():
            member.close()
        self.store.close()
        self._view = self._texts = None

    def discard(self, error: DamagedCache) -> bool:
        if not error.busy:
            while self.store.suspects:
                self.store.suspects.pop().store.discard()
            self.close()
        return not error.busy


def _texts_of(view: View, member: Index) -> Sources:
    return view.texts


def _extend(table: Table, part: Table, prefix: str, base: int) -> None:
    table.paths += [prefix + path for path in part.paths]
    table.oids += part.oids
    table.dialects += part.dialects
    table.numbers += [base + number if number > 0 else number for number in part.numbers]
    table.lengths += part.lengths
    table.signatures += part.signatures
    table.controls += part.controls
    table.manifests += [prefix + path for path in part.manifests]
    table.notes += [prefix + note for note in part.notes]
    for joined, own in ((table.roles, part.roles), (table.left_out, part.left_out)):
        joined.update((prefix + path, value) for path, value in own.items())
    table.members.append(prefix[:-1])
