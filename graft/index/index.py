"""A repository's views, each as fresh as it was asked to be."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any
from zlib import crc32

from graft.git.repo import Repo
from graft.index.files.contents import Contents
from graft.index.files.table import (
    PENDING,
    REVISION,
    STAGED,
    TEXTS,
    WORK_TREE,
    Table,
    facts_version,
)
from graft.index.load.views import Stored, ViewStore, totals
from graft.index.scan.scanner import Scanner
from graft.index.sources import Sources
from graft.index.view import View
from graft.languages import SCRIPT
from graft.model.errors import DamagedCache, GraftError, NotReady
from graft.model.progress import Reporter
from graft.store.derived import DerivedCache
from graft.store.store import Store

if TYPE_CHECKING:
    from graft.index.load.facts import FactLoader
    from graft.index.scan.drift import Drift


class Index:
    def __init__(
        self, repo: Repo, reporter: Reporter | None = None, parse_limit: int | None = None
    ) -> None:
        """With a `parse_limit`, a view that needs more blobs parsed raises `NotReady`."""
        self.repo, self.reporter, self.parse_limit = repo, reporter or Reporter(), parse_limit
        self.store = Store(repo.graft_dir, facts_version)
        self.cache, self.contents = DerivedCache(self.store), Contents(repo)
        self.scanner = Scanner(repo, self.contents, self.cache, self.reporter)
        self._views = ViewStore(repo, self.store)
        self._key = f"{WORK_TREE}{os.path.relpath(repo.git_dir, repo.common_dir)}"
        self._view: View | None = None
        self._view_epoch = b""
        self._texts: Sources | None = None
        self._unchecked: Table | None = None
        """The work tree's sources, until its text files have been looked at as well."""

    @cached_property
    def loader(self) -> "FactLoader":
        from graft.index.load.facts import FactLoader

        return FactLoader(self.repo, self.store, self.contents, self.reporter)

    def parts(self) -> "list[Index]":
        return [self]

    def view_of(self, table: Table, family: str = "") -> View:
        """`family` is as in `_committed`."""
        sources = self._sources(table)
        if not table.origin:
            return View(sources, self._work_texts, self.cache, self.reporter, self._searched_texts)
        texts = cache(lambda: self._sources(self._committed_texts(table.origin, family)))
        return View(sources, texts, self.cache, self.reporter)

    def _sources(self, table: Table) -> Sources:
        return Sources(table, self.store, self.contents)

    # --- The work tree

    def work_tree(self, refresh: bool = True) -> View:
        if self.repo.bare:
            raise GraftError("this repository has no work tree; name a commit, as in --rev HEAD")
        while True:
            self.store.begin()
            epoch = self.store.epoch
            table = self._work_table(refresh)
            if self.store.current_epoch() == epoch:
                break
        view, self._unchecked = self._view, table if refresh else None
        if epoch != self._view_epoch:
            self._texts = None
        if view and epoch == self._view_epoch and view.sources.adopt(table):
            return view
        self._view, self._view_epoch = self.view_of(table), epoch
        return self._view

    def _work_table(self, refresh: bool) -> Table:
        stored = self._views.load(self._key)
        old = stored.usable
        if old and not refresh:
            return old
        if self._view and self.store.obstacle and self._view_epoch == self.store.epoch:
            old = self._view.table
        table = self.scanner.work_tree(
            old, self._refuse_too_many, lambda: self._views.newest(WORK_TREE)
        )
        self.repo.switches = table.switches
        if table is not old:
            if not old:
                self.loader.reused += len(set(table.numbers) - {0, PENDING})
            self.loader.load(table, self.parse_limit)
            _warn_of_submodules(self.reporter.warn, table, old)
            self._save(table, stored)
        return table

    def _work_texts(self) -> Sources:
        """They are checked when they are first needed, as most queries do without them."""
        if self._texts and not self._unchecked:
            return self._texts
        stored = self._views.load(TEXTS + self._key)
        table = old = stored.usable
        if table is None or self._unchecked:
            if self._texts and self.store.obstacle and PENDING not in self._texts.table.numbers:
                old = self._texts.table
            table = self.scanner.work_tree_texts(
                old, self._unchecked or Table(), lambda: self._views.newest(TEXTS + WORK_TREE)
            )
            if table is not old and self._index_texts(table):
                self._views.save(table, stored, {})
        if not (self._texts and self._texts.adopt(table)):
            self._texts = self._sources(table)
        self._unchecked = None
        return self._texts

    def _searched_texts(self) -> Sources:
        """Most text files can be translations, which search has no need to look at."""
        table = self._views.load(TEXTS + self._key).usable if self._unchecked else None
        if not (table and self._unchecked and self.scanner.has_fresh_terms(table, self._unchecked)):
            return self._work_texts()
        if not (self._texts and self._texts.adopt(table)):
            self._texts = self._sources(table)
        return self._texts

    def _index_texts(self, table: Table) -> bool:
        """False if there are more than the parse limit. They stay `PENDING`, and are scanned."""
        try:
            self.loader.load(table, self.parse_limit)
        except NotReady:
            from graft.index.load.refresh import refresh_later

            refresh_later(self.repo)
            table.finish()
            return False
        return True

    def _refuse_too_many(self, listed: Table) -> None:
        """Raise `NotReady` before any file is hashed, if the parse limit is sure to be passed."""
        if self.parse_limit is not None:
            rows = zip(listed.paths, listed.oids, listed.dialects, strict=True)
            blobs = {oid or path for path, oid, dialect in rows if dialect not in ("", SCRIPT)}
            lacking = len(blobs) - self.store.count()
            if lacking > self.parse_limit:
                raise NotReady(f"{lacking:,} files have yet to be parsed; run graft build")

    def _save(self, table: Table, replaced: Stored) -> None:
        if self._views.save(table, replaced, self.loader.unrecorded()):
            self.loader.mark_recorded()

    def _stored(self) -> Stored:
        self.store.begin(create=False)
        return self._views.load(self._key)

    def stored_view(self) -> View | None:
        table = self._stored().usable
        return self.view_of(table) if table else None

    def scan(self) -> Table:
        """The work tree's files, without parsing any. Blobs that are new to it are `PENDING`."""
        self.store.begin()
        table = self.scanner.work_tree(self._views.load(self._key).usable).copy()
        table.finish()
        return table

    def drift(self) -> "Drift":
        from graft.index.scan.drift import Drift, drift_between

        if self.repo.bare:
            raise GraftError("this repository has no work tree; graft build --rev HEAD caches one")
        stored = self._stored()
        if (old := stored.table) is None:
            return Drift(False, 0, [], [], [], "nothing is cached for this work tree")
        if not stored.usable:
            return Drift(True, old.count(), [], [], [], "another version of graft made the view")
        return drift_between(old, self.scanner.work_tree(old))

    def recall_switches(self) -> None:
        """Take `Repo.switches` from the stored view, unless their files have changed."""
        table = self._stored().usable
        if table and self.scanner.controls(table) == table.control_signatures:
            self.repo.switches = table.switches

    # --- Commits, and git's index

    def revision(self, rev: str) -> View:
        return self._revision(rev, self.parse_limit)

    def _revision(self, rev: str, parse_limit: int | None) -> View:
        from graft.index.scan.selection import personal_attributes, personal_settings

        tree = self.repo.resolve(rev, "tree")
        self.repo.forget_config()
        personal = f"{personal_settings(self.repo)} {crc32(personal_attributes(self.repo))}"
        return self._committed(tree, f"{REVISION}{personal} ", parse_limit)

    def staged(self) -> View:
        if self.repo.bare:
            raise GraftError("this repository has no work tree, so nothing is staged")
        return self._committed(STAGED, "", self.parse_limit)

    def _committed(self, origin: str, family: str, parse_limit: int | None) -> View:
        """The keys of stored views that were made with the same settings start with `family`."""
        while True:
            self.store.begin()
            epoch = self.store.epoch
            stored = self._views.load(family + origin) if family else Stored("")
            if table := stored.usable:
                return self.view_of(table, family)
            table = self._scan_committed(origin, family, of_texts=False)
            self.loader.load(table, parse_limit)
            if family and _can_be_kept(table):
                self._save(table, stored)
            if self.store.current_epoch() == epoch:
                return self.view_of(table, family)

    def _committed_texts(self, origin: str, family: str) -> Table:
        family = family and TEXTS + family
        stored = self._views.load(family + origin) if family else Stored("")
        table = stored.usable
        if table is None:
            table = self._scan_committed(origin, family, of_texts=True)
            if self._index_texts(table) and family and _can_be_kept(table):
                self._views.save(table, stored, {})
        return table

    def _scan_committed(self, origin: str, family: str, of_texts: bool) -> Table:
        from graft.index.scan.revision import derive

        near = self._views.newest(family) if family else None
        table = derive(self.repo, near, origin) if near else None
        if table is None:
            table = self.scanner.revision(origin, of_texts)
            if near := self._views.load(TEXTS * of_texts + self._key).table:
                table.inherit(near)
        return table

    def prepare_head(self) -> None:
        """Store HEAD's view if that needs no parsing. Those of nearby commits derive from it."""
        if head := self.repo.find("HEAD"):
            with self.loader.uncounted(), suppress(NotReady):
                self._revision(head, parse_limit=0)

    # --- The store

    def describe(self) -> dict[str, Any]:
        store = self.store
        store.begin(create=False)
        blobs, pulled = store.disk.count_sources() if store.disk else (0, 0)
        return {
            "path": store.path,
            "bytes": store.size(),
            "blobs": blobs,
            "pulled": pulled,
            "obstacle": store.obstacle.reason if store.obstacle and store.size() else "",
            "totals": totals(store.disk),
        }

    def release(self) -> None:
        self.store.release()
        self.contents.close()

    def close(self) -> None:
        for part in (self.contents, self.cache, self._views, self.store):
            part.close()
        self._view = self._texts = None

    def discard(self, error: DamagedCache) -> bool:
        if not error.busy:
            self.store.discard()
            self.close()
        return not error.busy


def _can_be_kept(table: Table) -> bool:
    """Whether a tree's table will stay true: git may get missing blobs and submodules later."""
    return not table.incomplete and not table.settings.get("submodules")


def _warn_of_submodules(warn: Callable[[str], None], table: Table, old: Table | None) -> None:
    """Once, as an answer without their code would otherwise look complete."""
    from graft.index.scan.selection import NOT_FOLLOWED

    known = old.left_out if old else {}
    new = [p for p, why in table.left_out.items() if why == NOT_FOLLOWED and p not in known]
    if new:
        named = ", ".join(new[:3]) + (f" and {len(new) - 3} more" if len(new) > 3 else "")
        warn(f"note: submodules are left out ({named}); graft build --follow-submodules reads them")
