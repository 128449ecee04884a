"""What resolution reads other than by following a name that the code spells.

After an edit, a snapshot stays true for the files that no changed name leads to. That reasoning
holds for the resolver's own look-ups. Whatever else is read is noted here, and an edit to any of
that needs a fresh resolution.
"""

from collections.abc import Iterator, Mapping, Sequence

from graft.languages.rules import Files
from graft.model import facts as f
from graft.model.records import Record

TEXT, OUTLINE, LINKS, RECORDS, IMPORTS = "text", "outline", "links", "records", "imports"
"""Of a path."""
IMPORTS_FROM = "imports from "
"""Of a path, with a package after it."""
ABSENT = "absent"
"""Of a path that a framework looked for in vain."""
EXPORT = "export "
"""Of a path, with a name after it: another file looked that up there.

In a language with namespaces the name is left out, since most are visible without an import."""
CHILD, CHILDREN = "child ", "children "
"""Of a path: with a name after it, or a kind and the name of the symbol that they are in."""
LISTED, ARGUMENTS = "listed", "arguments"
"""Of an index key: its files were searched, for anything or only for what their calls pass."""
NAMED = "named"
"""Of a name that a framework looked up."""
FOLDER = "folder"
"""Of a folder, with a final slash, whose files a framework listed."""

Reads = set[tuple[str, str]]
"""Each thing that was read, and in which way."""
_BY_NAME = (f.DEFINES, f.FIELDS, f.TOP_LEVEL, f.EXTENSIONS, f.NAMESPACES)


class Watched:
    """The files as the resolver and a language's rules see them.

    Of another file's links they may use the imports, and of its outline the namespaces and the
    definitions of a name that is being resolved.
    """

    def __init__(self, view: Files, reads: Reads) -> None:
        self._view, self._note = view, reads.add
        self.files, self.manifests = view.files, view.manifests
        self.language, self.has_errors, self.failure = view.language, view.has_errors, view.failure

    def consult(self, path: str) -> bytes | None:
        self._note((path, TEXT))
        return self._view.consult(path)

    def source(self, path: str) -> bytes:
        self._note((path, TEXT))
        return self._view.source(path)

    def shown(self, path: str) -> bytes:
        self._note((path, TEXT))
        return self._view.shown(path)

    def under(self, folder: str) -> Sequence[str]:
        return self._view.under(folder)

    def outline(self, path: str) -> list[f.Symbol]:
        return self._view.outline(path)

    def links(self, path: str) -> f.Links:
        self._note((path, IMPORTS))
        return self._view.links(path)

    def records(self, path: str) -> Sequence[Record]:
        self._note((path, RECORDS))
        return self._view.records(path)

    def having(self, key: str) -> Sequence[str]:
        if not key.startswith(_BY_NAME):
            self._note((key, LISTED))
        return self._view.having(key)


class _WatchedPaths(Mapping[str, int]):
    def __init__(self, files: Mapping[str, int], reads: Reads) -> None:
        self._files, self._note = files, reads.add

    def __getitem__(self, path: str) -> int:
        if path not in self._files:
            self._note((path, ABSENT))
        return self._files[path]

    def __iter__(self) -> Iterator[str]:
        self._note(("/", FOLDER))
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


class WatchedClosely(Watched):
    """The files as frameworks see them. They may use anything that they read."""

    def __init__(self, view: Files, reads: Reads) -> None:
        super().__init__(view, reads)
        self.files = _WatchedPaths(view.files, reads)

    def under(self, folder: str) -> Sequence[str]:
        self._note((folder.rstrip("/") + "/", FOLDER))
        return self._view.under(folder)

    def outline(self, path: str) -> list[f.Symbol]:
        self._note((path, OUTLINE))
        return self._view.outline(path)

    def links(self, path: str) -> f.Links:
        self._note((path, LINKS))
        return self._view.links(path)

    def having(self, key: str) -> Sequence[str]:
        self._note((key, LISTED))
        return self._view.having(key)
