"""What git lists in a work tree, from which both its sources and its text files are taken."""

import os
import stat
from collections.abc import Mapping

from graft import system
from graft.git.attributes import is_reencoded
from graft.git.listing import (
    Listing,
    control_files,
    list_untracked,
    modified,
    parents,
    parse_index,
    read_index,
)
from graft.git.repo import Repo
from graft.index.files import disk
from graft.index.files.table import Table
from graft.index.scan.incremental import checksum
from graft.index.scan.selection import (
    CONTROL_NAMES,
    NOT_CHECKED_OUT,
    NOT_FOLLOWED,
    SETTINGS_FILE,
    Selection,
    marks_of,
)

_LINKED = f"{disk.LINK} to a folder"
_NESTED = "is a repository of its own; graft build --follow-submodules reads it"


class WorkTreeListing:
    """It includes the repositories inside the work tree that are followed."""

    def __init__(self, repo: Repo, table: Table, started: int, unmoved: Mapping[str, int]) -> None:
        """`table` has only its settings, which were read after the time `started`.

        It gets everything but rows. `unmoved` has the signatures of folders known to be unchanged.
        """
        self.table, self.started = table, started
        self.files: dict[str, str] = {}
        """The blob that the index has for each, if any."""
        self.sparse: set[str] = set()
        self.marks: dict[str, dict[str, str]] = {}
        self.unmodified: set[str] = set()
        """Among the files that git converts: these need not be, one process at a time."""
        self.plain_links: list[str] = []
        """As is usual on Windows, each is checked out as a plain file that holds its target."""
        self.gone: set[str] = set()
        """Those that are no folders now. A link in the place of one is never followed."""
        self._excludes = Selection(table.settings).excludes
        self._controls = {f"{repo.root}/{SETTINGS_FILE}"}
        self._folders = {"."}
        self._add(repo)
        table.controls = sorted(self._controls)
        table.control_signatures = disk.control_signatures(table.controls, started)
        self._watch_folders(repo.root, unmoved)

    def _add(self, repo: Repo, prefix: str = "") -> None:
        tracked: list[Listing] = []
        untracked = list_untracked(repo, lambda: tracked.append(self._tracked(repo, prefix)))
        (listing,) = tracked
        links = listing.symlinks
        if links and repo.config.get("core.symlinks") == "false":
            self.plain_links += [prefix + link for link in links]
            links = []
        others = [*untracked.files, *links]
        files = dict.fromkeys(others, "") | listing.files
        paths = list(files)
        self.files |= {prefix + path: oid for path, oid in files.items()} if prefix else files
        self.sparse.update(prefix + path for path in listing.sparse)
        self._folders.update(prefix + each for each in parents(others).union(untracked.folders))
        self._controls.update(
            f"{repo.root}/{path}" for path in paths if path.endswith(CONTROL_NAMES)
        )
        marks = marks_of(repo, paths, "", lambda path: disk.read_inside(repo.root, path))
        self.marks.update((prefix + path, dict(mark)) for path, mark in marks.items())
        if reencoded := [path for path, mark in marks.items() if is_reencoded(mark)]:
            self.table.reencoded.update((prefix + path, prefix) for path in reencoded)
            clean = listing.files.keys() - modified(repo)
            self.unmodified.update(prefix + path for path in reencoded if path in clean)
        # Git lists a link to a folder as a file.
        for path in others:
            if os.path.isdir(f"{repo.root}/{path}") and not self._excludes(prefix + path):
                self.table.left_out[prefix + path] = _LINKED
        for path in [*listing.submodules, *untracked.repositories]:
            if not self._excludes(prefix + path):
                self._add_nested(repo, prefix, path, path in listing.submodules)

    def _tracked(self, repo: Repo, prefix: str) -> Listing:
        staged = read_index(repo)
        if not prefix:
            self.table.staged_checksum = checksum(staged)
        listing = parse_index(staged)
        folders = parents([*listing.files, *listing.submodules])
        self._folders.update((prefix + each for each in folders) if prefix else folders)
        self._controls.update(control_files(repo))
        return listing

    def _add_nested(self, repo: Repo, prefix: str, path: str, is_submodule: bool) -> None:
        self._controls.add(f"{repo.root}/{path}/.git")
        if not is_submodule and _is_worktree_of(repo, path):
            return  # Another state of the same code, which has a view of its own.
        if not self.table.settings.get("submodules"):
            self._controls.add(f"{repo.root}/{path}/.git/HEAD")
            self.table.left_out[prefix + path] = NOT_FOLLOWED if is_submodule else _NESTED
            return
        self._folders.add(prefix + path)
        if inner := repo.nested(path):
            self.table.submodules[prefix + path] = ""
            self._add(inner, f"{prefix}{path}/")
        else:
            self.table.left_out[prefix + path] = NOT_CHECKED_OUT

    def _watch_folders(self, root: str, unmoved: Mapping[str, int]) -> None:
        table, gone = self.table, self.gone
        for folder in sorted(self._folders):
            mark = None
            if not (gone and folder.rpartition("/")[0] in gone):
                mark = unmoved.get(folder) or _folder_signature(f"{root}/{folder}", self.started)
            if mark is None:
                gone.add(folder)
            else:
                table.folders.append(folder)
                table.folder_signatures.append(mark)


def _folder_signature(path: str, started: int) -> int | None:
    try:
        status = os.lstat(system.any_length(path))
    except OSError:
        return None
    return disk.settled_signature(status, started) if stat.S_ISDIR(status.st_mode) else None


def _is_worktree_of(repo: Repo, path: str) -> bool:
    inner = repo.nested(path) if os.path.isfile(f"{repo.root}/{path}/.git") else None
    return inner is not None and os.path.samefile(inner.common_dir, repo.common_dir)
