"""Tables of the files in a work tree, git's index or a tree. It parses nothing."""

import marshal
import os
import time
from collections.abc import Callable
from functools import partial
from itertools import compress
from typing import TYPE_CHECKING
from zlib import crc32

from graft.git.repo import Repo
from graft.index.files import disk
from graft.index.files.contents import Contents
from graft.index.files.table import Sweep, Table
from graft.index.stat.sweep import TEXTS, signatures
from graft.index.stat.sweep import sweep as sweep_paths
from graft.model.errors import GraftError
from graft.model.progress import Reporter
from graft.model.text_files import TEXT
from graft.store.derived import DerivedCache

if TYPE_CHECKING:
    from graft.index.scan.listing import WorkTreeListing

_CONTROL_VARIABLES = (
    "GIT_CONFIG",
    "GIT_INDEX_FILE",
    "GRAFT_EXTENSIONS",
    "GRAFT_FOLLOW_SUBMODULES",
)


class Scanner:
    def __init__(
        self, repo: Repo, contents: Contents, cache: DerivedCache, reporter: Reporter
    ) -> None:
        self._repo, self._contents, self._cache, self._reporter = repo, contents, cache, reporter
        self._listing: WorkTreeListing | None = None
        """That of the last scan of the sources, until the text files have used it too."""

    def work_tree(
        self,
        old: Table | None,
        check_first: Callable[[Table], None] = lambda listed: None,
        other: Callable[[], Table | None] = lambda: None,
    ) -> Table:
        """The files as they are now: `old` itself if none has changed. New blobs are `PENDING`.

        Without an old table, that of some `other` work tree knows most of the blobs.
        """
        self._listing = None
        sweep = self._sweep(old) if old else None
        if old and sweep and (table := self._without_listing(old, sweep)):
            return table
        self._listing = self._list(old, sweep)
        return self._relist(self._listing, False, old or other(), sweep, check_first)

    def work_tree_texts(
        self, old: Table | None, sources: Table, other: Callable[[], Table | None]
    ) -> Table:
        """The same for the other text files. `sources` is fresh, so its folders need no look."""
        listing, self._listing, sweep = self._listing, None, None
        if old:
            files = signatures(self._repo.root, self._repo.git_dir, old.paths, TEXTS)
            sweep = Sweep(files, [], self.controls(old))
            # A listing that the sources have just needed is quicker than asking git anything.
            if not listing or (old.folders, old.control_signatures) == (
                sources.folders,
                sweep.controls,
            ):
                sweep = sweep._replace(folders=self._text_folders(old, sources))
                if table := self._without_listing(old, sweep):
                    return table
        listing = listing or self._list(old, sweep)
        return self._relist(listing, True, old or other(), sweep, lambda listed: None)

    def has_fresh_terms(self, texts: Table, sources: Table) -> bool:
        """Whether a table lists the right text files, and those with search terms are unchanged."""
        if self.controls(texts) != texts.control_signatures:
            return False
        if self._text_folders(texts, sources) != texts.folder_signatures:
            return False
        has_terms = [dialect == TEXT for dialect in texts.dialects]
        found = sweep_paths(self._repo.root, list(compress(texts.paths, has_terms)))
        return found == list(compress(texts.signatures, has_terms))

    def _text_folders(self, texts: Table, sources: Table) -> list[int]:
        if texts.folders != sources.folders:
            return sweep_paths(self._repo.root, texts.folders)
        # Two signatures that are both unsure must not count as equal.
        return [mark or disk.MISSING for mark in sources.folder_signatures]

    def _without_listing(self, old: Table, sweep: Sweep) -> Table | None:
        if sweep == (old.signatures, old.folder_signatures, old.control_signatures):
            return old
        from graft.index.scan.incremental import with_edits

        return with_edits(self._repo, old, sweep) if sweep.controls else None

    def _list(self, old: Table | None, sweep: Sweep | None) -> "WorkTreeListing":
        from graft.index.scan.full import unmoved_folders
        from graft.index.scan.listing import WorkTreeListing
        from graft.index.scan.selection import SETTINGS_FILE

        repo, table, started = self._repo, Table(), time.time_ns()
        table.environment = self._environment()
        self._configure(table, disk.read(f"{repo.root}/{SETTINGS_FILE}").data)
        table.switches = repo.switches
        unmoved = unmoved_folders(old, sweep) if old and sweep else {}
        return WorkTreeListing(repo, table, started, unmoved)

    def _relist(
        self,
        listing: "WorkTreeListing",
        of_texts: bool,
        old: Table | None,
        sweep: Sweep | None,
        check_first: Callable[[Table], None],
    ) -> Table:
        from graft.index.scan.full import relist

        progress = self._reporter.progress
        return relist(self._repo, listing, of_texts, old, sweep, progress, check_first)

    def revision(self, origin: str, of_texts: bool = False) -> Table:
        """The files of a tree, or of git's index. Every blob is `PENDING`."""
        from graft.index.scan.revision import scan

        table = Table(origin, of_texts)
        return scan(self._repo, self._contents, table, partial(self._configure_revision, table))

    def _sweep(self, table: Table) -> Sweep:
        controls, count = self.controls(table), len(table.paths)
        found = signatures(self._repo.root, self._repo.git_dir, table.paths + table.folders)
        return Sweep(found[:count], found[count:], controls)

    def controls(self, table: Table) -> list[int]:
        """The signatures of the files that decided a table's listing, as in `Sweep`."""
        is_same = table.environment == self._environment()
        return disk.control_signatures(table.controls) if is_same else []

    def _environment(self) -> str:
        """What decides the listing without being a file that could be watched."""
        names = sorted(name for name in os.environ if name.startswith(_CONTROL_VARIABLES))
        names += [name for name in ("HOME", "XDG_CONFIG_HOME") if name in os.environ]
        # A checksum, because configuration in the environment can hold a token.
        values = os.fsencode("\0".join(f"{name}={os.environ[name]}" for name in names))
        return f"{self._repo.root} {crc32(values)}"

    def _configure(self, table: Table, data: bytes | None) -> None:
        """Set a table's settings from the bytes of `.graft.toml`, and from the user's own."""
        from graft.git.objects import blob_id
        from graft.index.scan.selection import personal_settings

        if data:
            key = blob_id("sha1", table.stamp.encode() + data)
            known = self._cache.get("settings", key)
            if known is None:
                from graft.index.scan.settings import parse_settings

                known = marshal.dumps(parse_settings(data))
                self._cache.put("settings", key, known)
                for note in marshal.loads(known)[1]:
                    self._reporter.warn(f"warning: {note}")
            table.settings, table.notes = marshal.loads(known)
        self._repo.forget_config()
        table.settings |= personal_settings(self._repo)

    def _configure_revision(self, table: Table, data: bytes | None) -> None:
        try:
            self._configure(table, data)
        except GraftError as error:
            if type(error) is not GraftError:
                raise
            # Nobody can mend a file in a commit.
            if not table.of_texts:
                cause = str(error).partition(";")[0]
                self._reporter.warn(f"warning: ignoring that revision's {cause}")
            self._configure(table, None)
