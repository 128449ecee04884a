"""Bringing a work tree's table up to date, asking git only what the file system cannot say."""

import os
import stat
import time
from typing import TYPE_CHECKING

from graft.git.listing import (
    control_files,
    ignored,
    list_untracked,
    parents,
    parse_index,
    read_index,
)
from graft.git.objects import blob_id, hasher
from graft.git.repo import Repo
from graft.index import disk
from graft.index.selection import ATTRIBUTES_FILE, SETTINGS_FILE, Selection, marks_of
from graft.index.table import PENDING, Table
from graft.languages import SCRIPT, dialect_of, is_manifest
from graft.model.errors import NotReady
from graft.model.text import normalise

if TYPE_CHECKING:
    from graft.index.index import Index, Sweep

NOT_FOLLOWED = "is a submodule; graft build --follow-submodules reads it"
NOT_CHECKED_OUT = "is a submodule that is not checked out; run git submodule update --init"
_NESTED = "is a repository of its own; graft build --follow-submodules reads it"
_STEERING = (".gitignore", ATTRIBUTES_FILE, SETTINGS_FILE)
_HASHED_WHOLE = 1 << 28
_FEW_EDITS = 20
"""More changed files beside a changed index are taken for a checkout."""


def scan(index: "Index", old: Table | None, sweep: "Sweep | None") -> Table:
    """The files as they are now. The blobs that `old` lacks are `PENDING`."""
    if old and sweep and sweep.controls and (table := _amended(index.repo, old, sweep)):
        return table
    return _listed(index, old, sweep)


def examine(repo: Repo, table: Table, row: int) -> bytes | None:
    """Read a row's file anew, and return its blob's bytes."""
    path = table.paths[row]
    staged = table.dirty.pop(path, table.oids[row])
    data, table.signatures[row], problem = disk.read(f"{repo.root}/{path}")
    table.left_out.pop(path, None)
    if data is None:
        table.leave_out(row, problem)
        if not problem:
            table.left_out.pop(path, None)
    else:
        is_source = table.dialects[row] and (table.dialects[row] != SCRIPT or _has_shebang(data))
        oid, data = disk.identify(repo.object_format, data, staged)
        if len(data) > disk.MAX_FILE_BYTES and is_source:
            oid = _whole_id(repo, path) or oid
        table.oids[row], table.numbers[row] = oid, PENDING if is_source else 0
        table.lengths[row] = 0
    if table.oids[row] != staged:
        table.dirty[path] = staged
    return data


def _has_shebang(data: bytes) -> bool:
    return normalise(data[:16]).startswith(b"#!")


def _whole_id(repo: Repo, path: str) -> str:
    """Git's id for a file that is too large to parse, so that it does not seem to have changed."""
    try:
        with open(f"{repo.root}/{path}", "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > _HASHED_WHOLE:
                return ""
            digest = hasher(repo.object_format, size)
            while chunk := file.read(1 << 20):
                digest.update(chunk)
            return str(digest.hexdigest())
    except OSError:
        return ""


def _amended(repo: Repo, old: Table, sweep: "Sweep") -> Table | None:
    """The table, if the same files are there and only their contents have changed."""
    table = old.copy()
    changed = [row for row, mark in enumerate(old.signatures) if mark != sweep.files[row]]
    if sweep.controls != old.control_signatures and (
        len(changed) > _FEW_EDITS or not _stages_the_same(repo, table, sweep)
    ):
        return None
    moved = [n for n, mark in enumerate(old.folder_signatures) if mark != sweep.folders[n]]
    if moved and not _hold_nothing_new(repo, table, moved):
        return None
    for row in changed:
        if sweep.files[row] == disk.MISSING:
            return None
        examine(repo, table, row)
        if bool(table.oids[row]) != bool(old.oids[row]):
            return None
        if table.oids[row] == old.oids[row]:
            table.numbers[row], table.lengths[row] = old.numbers[row], old.lengths[row]
    return table


def _stages_the_same(repo: Repo, table: Table, sweep: "Sweep") -> bool:
    """`git status` and `git commit` rewrite the index without changing what it lists."""
    marks = zip(table.controls, table.control_signatures, sweep.controls, strict=True)
    index_file = os.path.join(repo.root, repo.index_file)
    if [path for path, before, now in marks if before != now] != [index_file]:
        return False
    (mark,) = disk.control_signatures([index_file], time.time_ns())
    table.control_signatures[table.controls.index(index_file)] = mark
    return _checksum(read_index(repo)) == table.staged_checksum


def _checksum(data: bytes) -> str:
    return blob_id("sha1", data)


def _hold_nothing_new(repo: Repo, table: Table, moved: list[int]) -> bool:
    """Editors save by renaming and programs leave caches: a folder often changes to no effect."""
    started = time.time_ns()
    known = {*table.folders, *table.left_out, ".git", *(f"{s}/.git" for s in table.submodules)}
    unknown = []
    for position in moved:
        folder = table.folders[position]
        try:
            status = os.lstat(f"{repo.root}/{folder}")
            if not stat.S_ISDIR(status.st_mode):
                return False
            with os.scandir(f"{repo.root}/{folder}") as found:
                entries = [(entry.name, entry.is_dir(follow_symlinks=False)) for entry in found]
        except OSError:
            return False
        table.folder_signatures[position] = disk.settled_signature(status, started)
        for name, is_folder in entries:
            path = name if folder == "." else f"{folder}/{name}"
            if path in known or (not is_folder and table.row(path) is not None):
                continue
            if name == ".git" or name in _STEERING:
                if f"{repo.root}/{path}" not in table.controls:
                    return False
            elif is_folder or table.any_name or dialect_of(path) or is_manifest(path):
                unknown.append(path)
    return len(ignored(repo, unknown)) == len(unknown)


class _Survey:
    """What git lists in a work tree, and in the repositories inside it that are followed."""

    def __init__(self, table: Table, selection: Selection) -> None:
        self.table, self.selection = table, selection
        self.files: dict[str, str] = {}
        """The blob that the index has for each, if any."""
        self.sparse: set[str] = set()
        self.folders = {"."}
        self.controls: set[str] = set()
        self.marks: dict[str, dict[str, str]] = {}

    def add(self, repo: Repo, prefix: str = "") -> None:
        staged = read_index(repo)
        if not prefix:
            self.table.staged_checksum = _checksum(staged)
        listing, untracked = parse_index(staged), list_untracked(repo)
        files = dict.fromkeys([*untracked.files, *listing.symlinks], "") | listing.files
        paths = list(files)
        self.files |= {prefix + path: oid for path, oid in files.items()} if prefix else files
        self.sparse.update(prefix + path for path in listing.sparse)
        folders = parents([*paths, *listing.submodules]).union(untracked.folders)
        self.folders.update(prefix + folder for folder in folders)
        self.controls.update(control_files(repo))
        self.controls.update(f"{repo.root}/{path}" for path in paths if path.endswith(_STEERING))
        marks = marks_of(repo, paths, "", lambda path: disk.read_inside(repo.root, path))
        self.marks.update((prefix + path, dict(mark)) for path, mark in marks.items())
        for path in [*listing.submodules, *untracked.repositories]:
            if not self.selection.excludes(prefix + path):
                self._add_nested(repo, prefix, path, path in listing.submodules)

    def _add_nested(self, repo: Repo, prefix: str, path: str, is_submodule: bool) -> None:
        self.controls.add(f"{repo.root}/{path}/.git")
        if not self.table.settings.get("submodules"):
            self.controls.add(f"{repo.root}/{path}/.git/HEAD")
            self.table.left_out[prefix + path] = NOT_FOLLOWED if is_submodule else _NESTED
            return
        self.folders.add(prefix + path)
        if inner := repo.nested(path):
            self.table.submodules[prefix + path] = ""
            self.add(inner, f"{prefix}{path}/")
        else:
            self.table.left_out[prefix + path] = NOT_CHECKED_OUT


def _listed(index: "Index", old: Table | None, sweep: "Sweep | None") -> Table:
    repo, started = index.repo, time.time_ns()
    table = Table()
    table.environment = index.environment()
    index.configure(table, disk.read(f"{repo.root}/{SETTINGS_FILE}").data)
    selection = Selection(table.settings)
    survey = _Survey(table, selection)
    survey.add(repo)
    table.controls = sorted({*survey.controls, f"{repo.root}/{SETTINGS_FILE}"})
    table.control_signatures = disk.control_signatures(table.controls, started)
    gone = _watch_folders(repo.root, table, sorted(survey.folders), started)

    listed = Table()
    selection.fill(listed, survey.files, survey.marks)
    table.any_name = listed.any_name
    if old is None:
        _refuse_hopeless(index, listed)
    before = {path: row for row, path in enumerate(old.paths)} if old else {}
    for path, staged, dialect in zip(listed.paths, listed.oids, listed.dialects, strict=True):
        table.append(path, staged, dialect)
        table.signatures.append(disk.MISSING)
        row = before.get(path)
        if gone and path.rpartition("/")[0] in gone:
            pass
        elif old and sweep and row is not None and _is_as_it_was(old, sweep, row, staged, dialect):
            _take_over(table, old, row, staged)
        else:
            examine(repo, table, len(table.paths) - 1)
        if table.signatures[-1] == disk.MISSING and path not in table.left_out:
            table.dirty.pop(path, None)
            for column in (table.paths, table.oids, table.dialects, table.numbers, table.lengths):
                column.pop()
            if path in survey.sparse:
                table.append(path, staged, dialect)
            else:
                table.signatures.pop()
        index.progress("Reading", len(table.paths), len(listed.paths) + 1)
    index.progress("Reading", 1, 1)
    table.manifests = [
        p for p in listed.manifests if (r := table.row(p)) is not None and table.oids[r]
    ]
    table.roles = {path: role for path, role in listed.roles.items() if table.row(path) is not None}
    if old:
        table.inherit(old)
    return table


def _refuse_hopeless(index: "Index", listed: Table) -> None:
    """A caller in a hurry need not wait for every file to be hashed to learn that it cannot."""
    if index.parse_limit is not None:
        rows = zip(listed.paths, listed.oids, listed.dialects, strict=True)
        blobs = {oid or path for path, oid, dialect in rows if dialect not in ("", SCRIPT)}
        lacking = len(blobs) - index.store.count()
        if lacking > index.parse_limit:
            raise NotReady(f"{lacking:,} files have yet to be parsed; run graft build")


def _watch_folders(root: str, table: Table, folders: list[str], started: int) -> set[str]:
    """Returns those that are no folders now. A link in the place of one is never followed."""
    gone = set()
    for folder in folders:
        try:
            status = None if folder.rpartition("/")[0] in gone else os.lstat(f"{root}/{folder}")
        except OSError:
            status = None
        if status and stat.S_ISDIR(status.st_mode):
            table.folders.append(folder)
            table.folder_signatures.append(disk.settled_signature(status, started))
        else:
            gone.add(folder)
    return gone


def _is_as_it_was(old: Table, sweep: "Sweep", row: int, staged: str, dialect: str) -> bool:
    return (
        old.signatures[row] == sweep.files[row] != disk.MISSING
        and old.dialects[row] == dialect
        and old.oids[row] != ""
        and old.dirty.get(old.paths[row], old.oids[row]) == staged
    )


def _take_over(table: Table, old: Table, row: int, staged: str) -> None:
    table.oids[-1], table.signatures[-1] = old.oids[row], old.signatures[row]
    table.numbers[-1], table.lengths[-1] = old.numbers[row], old.lengths[row]
    if old.oids[row] != staged:
        table.dirty[old.paths[row]] = staged
