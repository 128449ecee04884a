"""One state of a repository: its `Sources`, and the graph and snapshot derived from them."""

from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from graft.index.files.package_roots import PackageRoots
from graft.index.files.table import Table
from graft.index.sources import Sources
from graft.model.facts import Symbol
from graft.model.progress import Reporter
from graft.model.records import has_tentative, labelled
from graft.store.derived import DerivedCache

if TYPE_CHECKING:
    from graft.index.derived.labels import StoredLabels
    from graft.index.derived.lsp_edges import LspEdges
    from graft.index.derived.snapshot import Snapshot
    from graft.resolve.describe import Descriptions
    from graft.resolve.graph import Graph


class View:
    """What it returns is shared between callers, who must not change it."""

    def __init__(
        self,
        sources: Sources,
        texts: Callable[[], Sources],
        cache: DerivedCache,
        reporter: Reporter,
        searched_texts: Callable[[], Sources] | None = None,
    ) -> None:
        self._texts, self._searched_texts = texts, searched_texts or texts
        self._last_searched: Sources | None = None
        self.sources, self.cache, self._reporter = sources, cache, reporter
        self.memo: dict[str, Any] = {}
        """For what a higher layer computes once for each view, under a name of its own."""
        self._labelled: dict[str, list[Symbol]] = {}
        self._checked: set[str] = set()

        # What `Sources` documents. They are bound here because queries call them in tight loops.
        s = sources
        self.repo, self.tree, self.fingerprint = s.repo, s.tree, s.fingerprint
        self.files, self.manifests, self.repositories = s.files, s.manifests, s.repositories
        self.oid, self.dialect, self.under = s.oid, s.dialect, s.under
        self.role, self.package, self.language = s.role, s.package, s.language
        self.read, self.consult, self.source, self.lines = s.read, s.consult, s.source, s.lines
        self.shown, self.withholds = s.shown, s.contents.withholds
        self.links, self.terms, self.length, self.records = s.links, s.terms, s.length, s.records
        self.failure, self.has_errors, self.skipped = s.failure, s.has_errors, s.skipped
        self.postings, self.having, self.keys = s.postings, s.having, s.keys

    @property
    def table(self) -> Table:
        return self.sources.table

    @property
    def texts(self) -> Sources:
        """The text files that are not source, with words and search terms but no symbols.

        The first use checks them for changes. A script without an ending is in both.
        """
        return self._texts()

    def searched_texts(self) -> Sources:
        """Quicker than `texts`: every path is right, but only files with search terms are fresh.

        After it, `source` and `lines` serve those files too.
        """
        texts = self._searched_texts()
        if texts is not self._last_searched:
            self._last_searched = texts
            self.sources.forget_other_files()
        return texts

    def index_texts(self) -> None:
        """Do now what the first use of `texts` would have to."""
        self._texts()

    @property
    def packages(self) -> dict[str, str]:
        return self.sources.packages

    @property
    def package_roots(self) -> PackageRoots:
        return self.sources.package_roots

    @property
    def lengths(self) -> dict[str, int]:
        return self.sources.lengths

    def outline(self, path: str) -> list[Symbol]:
        """As answers show it: with the labels that frameworks give their symbols in this view."""
        if path not in self.files:
            return []
        symbols = self._labelled.get(path) or self.sources.outline(path)
        if path not in self._checked:
            self._checked.add(path)
            if has_tentative(symbols):
                symbols = self._labelled[path] = labelled(symbols, self.labels.of(path))
        return symbols

    def replacing(self, changes: Mapping[str, bytes | None]) -> "View":
        """This view with other contents for some paths; None removes one. Nothing is stored."""
        texts = cache(lambda: self.texts.replacing(changes))
        return self.over(self.sources.replacing(changes), texts)

    def over(self, sources: Sources, texts: Callable[[], Sources]) -> "View":
        return View(sources, texts, self.cache, self._reporter)

    def progress(self, label: str, done: int, total: int) -> None:
        self._reporter.progress(label, done, total)

    def warn(self, message: str) -> None:
        self._reporter.warn(message)

    # --- What is derived

    @cached_property
    def graph(self) -> "Graph":
        return self.new_graph()

    def new_graph(self) -> "Graph":
        """A graph that has resolved nothing yet."""
        from graft.resolve.graph import Graph

        return Graph(self.sources, self.lsp_edges.of)

    @cached_property
    def outlines(self) -> "Descriptions":
        """The part of the graph that needs no resolver, which takes long to import."""
        from graft.resolve.describe import Descriptions

        return Descriptions(self, self.sources)

    def name_at(self, path: str, line: int) -> str:
        """For a row: that of the innermost symbol around a line of any file, or else the path."""
        return self.outlines.name(self.outlines.at(path, line)) if path in self.files else path

    @cached_property
    def lsp_edges(self) -> "LspEdges":
        from graft.index.derived.lsp_edges import LspEdges

        return LspEdges(self.sources, self.cache)

    @cached_property
    def labels(self) -> "StoredLabels":
        from graft.index.derived.labels import StoredLabels
        from graft.index.derived.snapshot import VERSION

        return StoredLabels(self.sources, self.cache, VERSION, lambda: self.graph, self.new_graph)

    @cached_property
    def snapshot(self) -> "Snapshot":
        from graft.index.derived.snapshot import Snapshot

        return Snapshot(self.sources, self.cache, self.lsp_edges, lambda: self.graph)

    def reset(self) -> None:
        """Forget the graph and the snapshot, after a change to what they rest on."""
        for name in ("graph", "snapshot"):
            if name in self.__dict__:
                delattr(self, name)
