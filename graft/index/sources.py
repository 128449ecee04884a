"""The files of one state of a repository: their paths, text and facts."""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Any

from graft.extract.word_keys import HAS_CREDENTIALS
from graft.git.repo import Repo
from graft.index.files.contents import Contents
from graft.index.files.disk import MISSING
from graft.index.files.package_roots import PackageRoots
from graft.index.files.table import PENDING, STAGED, Table
from graft.languages import package_name
from graft.model.credentials import mask, masks_by_name
from graft.model.facts import Facts, Links, Symbol
from graft.model.records import Record
from graft.model.roles import role_of
from graft.model.text import normalise
from graft.store.blobs import About
from graft.store.codec import LINKS, OUTLINE, RECORDS, TERMS
from graft.store.store import Store

_FILES_KEPT = 4096
_TEXTS_KEPT = 256


class _Recent(dict[Any, Any]):
    """Forgets its older half when it is full, so that a pass over everything stays small."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity

    def keep(self, key: object, value: Any) -> Any:
        if len(self) >= self._capacity:
            for old in list(self)[: self._capacity // 2]:
                del self[old]
        self[key] = value
        return value


def _checksum(data: bytes | None) -> int:
    from zlib import crc32

    return -1 if data is None else crc32(data)


class Sources:
    """What it returns is shared between callers, who must not change it."""

    def __init__(
        self,
        table: Table,
        store: Store,
        contents: Contents,
        replaced: Mapping[str, bytes | None] | None = None,
    ) -> None:
        self.table, self.store, self.contents, self.repo = table, store, contents, contents.repo
        self.replaced = replaced or {}
        self.files: dict[str, int] = dict(
            compress(zip(table.paths, table.numbers, strict=True), table.numbers)
        )
        """The number of each source file's blob, in path order."""
        self.tree = "" if table.origin == STAGED else table.origin
        self.fingerprint, self.manifests = table.fingerprint, table.manifests
        self._outlines, self._terms = _Recent(_FILES_KEPT), _Recent(_FILES_KEPT)
        self._links, self._having = _Recent(_TEXTS_KEPT), _Recent(_FILES_KEPT)
        self._sources, self._lines = _Recent(_TEXTS_KEPT), _Recent(_TEXTS_KEPT)
        self._shown = _Recent(_TEXTS_KEPT)
        self.decoded = 0
        """A measure of the memory that decoding facts has taken so far, in symbols."""
        self.consulted: dict[str, int] = {}
        self._roles: dict[str, str] = {}
        self._about: dict[str, About] = {}
        self._packages: dict[str, tuple[str, str]] = {}

    def adopt(self, table: Table) -> bool:
        """Take a newer table if it has the same blobs, so that what was decoded stays."""
        old = self.table
        is_same = old is table or (
            old.fingerprint == table.fingerprint
            and (old.paths, old.numbers) == (table.paths, table.numbers)
        )
        if not (is_same and self.agrees(self.consulted)):
            return False
        self.table = table
        return True

    def replacing(self, changes: Mapping[str, bytes | None]) -> "Sources":
        """These files with other contents for some paths; None removes one. Nothing is stored."""
        from graft.index.load.overlay import replaced_table

        changes = {
            path: data for path, data in changes.items() if not self.contents.withholds(path)
        }
        table = replaced_table(self.repo, self.store, self.table, changes)
        return Sources(table, self.store, self.contents, {**self.replaced, **changes})

    @property
    def is_stored(self) -> bool:
        """Whether another process would find all of its facts and text."""
        return not (self.replaced or self.store.obstacle or self.table.restricted)

    # --- Paths

    def oid(self, path: str) -> str:
        """Empty for a path that is neither source nor a manifest."""
        row = self.table.row(path)
        return "" if row is None else self.table.oids[row]

    def dialect(self, path: str) -> str:
        """What a file is read as, by its name or else by settings and attributes."""
        row = self.table.row(path)
        return "" if row is None else self.table.dialects[row]

    def under(self, folder: str) -> list[str]:
        """The sources in a folder, at any depth."""
        folder, table = folder.rstrip("/"), self.table
        if not folder:
            return list(self.files)
        rows = slice(bisect_left(table.paths, folder + "/"), bisect_left(table.paths, folder + "0"))
        return list(compress(table.paths[rows], table.numbers[rows]))

    def repositories(self) -> list[tuple[str, Repo, str]]:
        """Where its files come from: each repository's path prefix, itself, and its origin."""
        return self.contents.repositories(self.table)

    def role(self, path: str) -> str:
        role = self._roles.get(path)
        if role is None:
            role = self._roles[path] = self.table.roles.get(path) or role_of(path)
        return role

    def package(self, path: str) -> str:
        """The name that the nearest manifest above a file declares. Empty without one."""
        return self._package_of(path.rpartition("/")[0])[0]

    @cached_property
    def packages(self) -> dict[str, str]:
        """The name of the package in each folder that declares one."""
        found = map(self._package_of, [*self._manifests_in, *self.table.members])
        return {folder: name for name, folder in found if name}

    @cached_property
    def package_roots(self) -> PackageRoots:
        return PackageRoots(self.table, self.role)

    @cached_property
    def _manifests_in(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {}
        for path in self.manifests:
            folders.setdefault(path.rpartition("/")[0], []).append(path)
        return folders

    def _package_of(self, folder: str) -> tuple[str, str]:
        if folder not in self._packages:
            manifests = self._manifests_in.get(folder, ())
            names = (package_name(path, self.source(path)) for path in manifests)
            # A repository in a plain folder is a package even without a manifest.
            if name := next(filter(None, names), folder * (folder in self.table.members)):
                self._packages[folder] = (name, folder)
            else:
                above = self._package_of(folder.rpartition("/")[0]) if folder else ("", "")
                self._packages[folder] = above
        return self._packages[folder]

    # --- Text

    def read(self, path: str) -> bytes | None:
        """Any file's normalised text, cut at the size limit. None if there is no such file."""
        data = self.raw(path)
        return None if data is None else normalise(data)

    def raw(self, path: str) -> bytes | None:
        """The same as it is stored. Of a file over the limit, one byte more than the limit."""
        if path in self.replaced:
            return self.replaced[path]
        return self.contents.read(self.table, path)

    def is_in_git(self, path: str) -> bool:
        """Whether a file is to be read from git's objects, since the work tree may lack it."""
        row = self.table.row(path)
        return bool(self.table.origin) or (
            row is not None and self.table.signatures[row] == MISSING
        )

    def consult(self, path: str) -> bytes | None:
        """Read a file for resolution. One that is no manifest by its name is noted."""
        data = self.read(path)
        if self.table.row(path) is None:
            self.consulted[path] = _checksum(data)
        return data

    def agrees(self, consulted: Mapping[str, int]) -> bool:
        """Whether files that no table watches, such as what a tsconfig extends, are as noted."""
        return all(_checksum(self.read(path)) == checksum for path, checksum in consulted.items())

    def source(self, path: str) -> bytes:
        """The text that a source file's facts point into."""
        text: bytes | None = self._sources.get(path)
        return text if text is not None else bytes(self._sources.keep(path, self.read(path) or b""))

    def forget_other_files(self) -> None:
        """Drop the text of what is not source, which can change while these files stay."""
        for kept in (self._sources, self._shown, self._lines):
            for path in kept.keys() - self.files.keys():
                del kept[path]

    def shown(self, path: str) -> bytes:
        """`source` with its credentials masked. Whatever is quoted comes from here."""
        text: bytes | None = self._shown.get(path)
        if text is None:
            text = self.source(path)
            text = mask(text, path) if self.needs_masking(path) else text
            self._shown.keep(path, text)
        return text

    def needs_masking(self, path: str) -> bool:
        """False if indexing the file found no credential, which spares a query the search."""
        if self.table.of_texts or path not in self.files or masks_by_name(path):
            return True
        return self.files[path] in self._with_credentials or bool(self.failure(path))

    @cached_property
    def _with_credentials(self) -> set[int]:
        return self.numbers_with(HAS_CREDENTIALS) | {PENDING}

    def lines(self, path: str) -> list[str]:
        """Of `shown`. Line 1 is at index 0. Only a newline ends a line."""
        lines: list[str] | None = self._lines.get(path)
        if lines is None:
            lines = self.shown(path).decode(errors="replace").removesuffix("\n").split("\n")
            self._lines.keep(path, lines)
        return lines

    # --- Facts

    def forget_facts(self) -> None:
        """Free those that were decoded."""
        self._outlines.clear()
        self._links.clear()

    def outline(self, path: str) -> list[Symbol]:
        symbols: list[Symbol] | None = self._outlines.get(path)
        if symbols is None:
            new = tuple.__new__
            symbols = [new(Symbol, row) for row in self.store.section(self.files[path], OUTLINE)]
            self._outlines.keep(path, symbols)
            self.decoded += len(symbols)
        return symbols

    def links(self, path: str) -> Links:
        links: Links | None = self._links.get(path)
        if links is None:
            links = Links(*self.store.section(self.files[path], LINKS))
            self._links.keep(path, links)
            self.decoded += len(links.exprs) // 4
        return links

    def records(self, path: str) -> list[Record]:
        return [tuple.__new__(Record, row) for row in self.store.section(self.files[path], RECORDS)]

    def facts(self, path: str) -> Facts:
        return self.store.facts(self.files[path])

    def terms(self, path: str) -> Any:
        if path in self._terms:
            return self._terms[path]
        return self._terms.keep(path, self.store.section(self.files[path], TERMS))

    def _described(self, path: str) -> About:
        if path not in self._about:
            self._about[path] = self.store.about(self.files[path])
        return self._about[path]

    def language(self, path: str) -> str:
        """Empty for a path that is not source."""
        return self._described(path).language if path in self.files else ""

    def failure(self, path: str) -> str:
        """Why a file has no facts. Empty if it has them."""
        if path in self.files:
            return self._described(path).failure
        return self.table.left_out.get(path, "")

    def has_errors(self, path: str) -> bool:
        return path in self.files and self._described(path).has_errors

    def skipped(self) -> dict[str, str]:
        """Why each file or submodule that gave no facts was skipped, in path order."""
        return dict(sorted({**self.table.left_out, **self.failed}.items()))

    @cached_property
    def failed(self) -> dict[str, str]:
        """Why each file whose blob was read gave no facts."""
        failures = self.store.failures()
        return {path: failures[self.files[path]] for path in self.paths_of(failures)}

    def invalid_manifests(self) -> dict[str, str]:
        """As `skipped`, for manifests. It reads them all."""
        from graft.languages.manifests import is_unreadable

        return {
            path: "is not valid JSON, so the imports that it would resolve are not"
            for path in self.manifests
            if is_unreadable(path, self.source(path).decode(errors="replace"))
        }

    # --- Search

    @cached_property
    def lengths(self) -> dict[str, int]:
        """The number of search terms in each source file."""
        table = self.table
        return dict(compress(zip(table.paths, table.lengths, strict=True), table.numbers))

    def length(self, path: str) -> int:
        return self.lengths[path]

    @cached_property
    def _paths(self) -> tuple[dict[int, str], dict[int, list[str]]]:
        """A path for each blob, and the other paths of those that have several."""
        one = dict(zip(self.files.values(), self.files, strict=True))
        others: dict[int, list[str]] = {}
        if len(one) < len(self.files):
            for path, number in self.files.items():
                if one[number] is not path:
                    others.setdefault(number, []).append(path)
        return one, others

    def postings(self, term: str) -> list[tuple[str, int]]:
        """Each file that holds a term, with the term's weight there, in path order."""
        return self.placed(self.store.postings(term))

    def placed(self, packed: Sequence[int]) -> list[tuple[str, int]]:
        """Those of the store's postings that are of these files."""
        one, others = self._paths
        found = [(path, p & 255) for p in packed if (path := one.get(p >> 8))]
        if others:
            found += [
                (path, p & 255) for p in packed if p >> 8 in others for path in others[p >> 8]
            ]
        found.sort()
        return found

    def numbers_with(self, term: str) -> set[int]:
        """The blobs that hold a term, in any view."""
        return {packed >> 8 for packed in self.store.postings(term)}

    def paths_of(self, numbers: Collection[int]) -> list[str]:
        table = self.table
        return list(compress(table.paths, map(numbers.__contains__, table.numbers)))

    def having(self, key: str) -> list[str]:
        paths: list[str] | None = self._having.get(key)
        if paths is None:
            paths = [path for path, _ in self.postings(key)]
            self._having.keep(key, paths)
        return paths

    def keys(self, prefix: str) -> list[str]:
        """The terms and keys of this view that start so, whole and sorted."""
        one = self._paths[0]
        starting = self.store.starting(prefix)
        return sorted({term for term, packed in starting if any(p >> 8 in one for p in packed)})
