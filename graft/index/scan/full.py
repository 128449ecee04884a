"""A work tree's table from git's listing. Only the files that have changed are read."""

from collections.abc import Callable
from itertools import compress
from operator import eq

from graft.git.repo import Repo
from graft.index.files import disk
from graft.index.files.table import Sweep, Table
from graft.index.scan.incremental import reread_row
from graft.index.scan.listing import WorkTreeListing
from graft.index.scan.selection import selection_for
from graft.languages import SCRIPT
from graft.model.progress import Progress

_FILES_PER_PROCESS = 200
"""Fewer are read in less time than it takes to fork."""
_FILES_PER_STEP = 8000
"""Of the progress that is shown."""


def unmoved_folders(old: Table, sweep: Sweep) -> dict[str, int]:
    is_same = map(eq, old.folder_signatures, sweep.folders)
    return dict(compress(zip(old.folders, sweep.folders, strict=True), is_same))


def relist(
    repo: Repo,
    found: WorkTreeListing,
    of_texts: bool,
    old: Table | None,
    sweep: Sweep | None,
    progress: Progress,
    check_first: Callable[[Table], None],
) -> Table:
    """`old` is an earlier table of this work tree, with its `sweep`, or else one of another.

    Without a sweep, `check_first` sees what git lists before any file is read.
    """
    table, listed = found.table.copy(), Table()
    table.of_texts = of_texts
    selection = selection_for(table)
    for path in found.plain_links:
        if selection.dialect(path) and not selection.excludes(path):
            table.left_out[path] = disk.LINK
    selection.fill(listed, found.files, found.marks, old)
    table.any_name = listed.any_name
    if sweep is None:
        check_first(listed)
    rows = list(zip(listed.paths, listed.oids, listed.dialects, strict=True))
    absent = {path for path in listed.paths if found.gone and path.rpartition("/")[0] in found.gone}
    kept = _unchanged_rows(old, sweep, rows) if old and sweep else {}
    unsure = {
        path: staged
        for path, staged, dialect in rows
        if path not in kept and staged and dialect != SCRIPT
        if path not in absent and path not in table.reencoded
    }
    as_staged = _as_staged(repo, unsure, progress)
    for path, staged, dialect in rows:
        if path not in absent:
            table.append(path, staged, dialect)
            if old and path in kept:
                _copy_row(table, old, kept[path], staged)
            elif path in as_staged:
                table.signatures[-1] = as_staged[path]
            elif path in found.unmodified and dialect != SCRIPT:
                place = [f"{repo.root}/{path}"]
                (table.signatures[-1],) = disk.control_signatures(place, found.started)
            else:
                progress("Reading", len(table.paths), len(rows))
                reread_row(repo, table, len(table.paths) - 1)
            if table.signatures[-1] != disk.MISSING or path in table.left_out:
                continue
            table.remove(path)
        if path in found.sparse:
            table.append(path, staged, dialect)
    progress("Reading", 1, 1)
    # Reading a link gives a vaguer reason than the listing has.
    table.left_out |= found.table.left_out
    table.manifests = [
        p for p in listed.manifests if (r := table.row(p)) is not None and table.oids[r]
    ]
    table.roles = {path: role for path, role in listed.roles.items() if table.row(path) is not None}
    if old:
        table.inherit(old)
    return table


def _unchanged_rows(old: Table, sweep: Sweep, rows: list[tuple[str, str, str]]) -> dict[str, int]:
    """Where `old` has each file that neither the work tree nor git's index has changed."""
    before = dict(zip(old.paths, range(len(old.paths)), strict=True))
    return {
        path: row
        for path, staged, dialect in rows
        if (row := before.get(path)) is not None
        and old.signatures[row] == sweep.files[row] != disk.MISSING
        and old.dialects[row] == dialect
        and old.oids[row] != ""
        and old.dirty.get(path, old.oids[row]) == staged
    }


def _as_staged(repo: Repo, staged: dict[str, str], progress: Progress) -> dict[str, int]:
    """The signatures of the files that hash to the blobs that git's index has, as most do."""

    def signature(path: str) -> int:
        data, mark, _ = disk.read(f"{repo.root}/{path}")
        if data is None or disk.identify(repo.object_format, data, staged[path])[0] != staged[path]:
            return disk.MISSING
        return mark

    def signatures(paths: list[str]) -> list[int]:
        return list(map(signature, paths))

    paths, marks = list(staged), list[int]()
    if len(paths) < 2 * _FILES_PER_PROCESS:
        marks = signatures(paths)
    while part := paths[len(marks) : len(marks) + _FILES_PER_STEP]:
        from graft.index.stat.parallel import fan_out

        progress("Reading", len(marks), len(paths))
        marks += fan_out(signatures, part, min(_FILES_PER_PROCESS, len(part)))
    return {path: mark for path, mark in zip(paths, marks, strict=True) if mark != disk.MISSING}


def _copy_row(table: Table, old: Table, row: int, staged: str) -> None:
    table.oids[-1], table.signatures[-1] = old.oids[row], old.signatures[row]
    table.numbers[-1], table.lengths[-1] = old.numbers[row], old.lengths[row]
    if old.oids[row] != staged:
        table.dirty[old.paths[row]] = staged
