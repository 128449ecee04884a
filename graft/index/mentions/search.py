"""Mentions: every line that holds a name and that no other list accounts for, best first."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from graft.frameworks import RESPELLED_METHODS
from graft.index.files.disk import LINK, MINIFIED, leads_inside
from graft.index.mentions.bound import BoundLines, stem_of
from graft.index.mentions.lines import PROSE, QUOTED, excerpt, usage
from graft.index.mentions.words import Hit, WordReader, encoded, files_with
from graft.index.sources import Sources
from graft.index.view import View
from graft.model.facts import FIELD, FILE
from graft.model.graph import Node
from graft.model.roles import GENERATED, PRODUCTION, VENDORED
from graft.model.text_files import MIGRATION, background_kind
from graft.model.tuples import NamedTuple

MOST_ROWS = 20
_FILES_READ, _BYTES_READ = 60, 2 << 20
"""With enough rows in hand, a search ends after so much."""
_ROWS_FROM_ONE_FILE = 3
"""Its further rows come after those of all other files."""
_SHORTEST_STEM = 3
EXCLUDED, IMPORT = "excluded", "import"


class Mention(NamedTuple):
    path: str
    name: str
    """Of the symbol around it, or else the path."""
    line: int
    text: str
    """Short, and safe to show."""
    background: str
    """As `background_of`, or `IMPORT`."""

    def row(self) -> dict[str, Any]:
        return {"path": self.path, "name": self.name, "line": self.line, "text": self.text}


class Mentions(NamedTuple):
    rows: list[Mention]
    omitted: int
    """How many more were found, those in the background included."""
    background: dict[str, int]
    """How many of the omitted are in each kind of background file."""
    unread: int
    """The files that may hold still more, which a search for a common word did not open."""
    unsearched: dict[str, str]
    """Why each file, folder or submodule whose text could not be searched was not."""


class _Found(NamedTuple):
    rank: tuple[int, ...]
    path: str
    line: int
    background: str
    hit: Hit


def find_mentions(
    view: View,
    names: Sequence[str],
    own: Collection[Node] = (),
    listed: Collection[tuple[str, int]] = (),
    most: int = MOST_ROWS,
    with_background: bool = False,
    wanted: Callable[[str], bool] = lambda path: True,
) -> Mentions:
    """The lines that hold any of some names, less those that are bound to something else.

    `names` come most telling first, and need no definition in the view. `own` are the definitions
    in question, if it has any, and `listed` is the path and line of each use that the answer shows
    elsewhere. Background files are only counted, unless `with_background`.
    """
    if not names:
        return Mentions([], 0, {}, 0, {})
    search = _Search(view, [name for name in dict.fromkeys(names) if name], own, listed)
    queue = [entry for entry in search.candidates() if wanted(entry[0])]
    found: list[_Found] = []
    counted: Counter[str] = Counter()
    done = total = 0
    for path, background in queue:
        has_read_enough = done >= _FILES_READ or search.reader.bytes_read >= _BYTES_READ
        if has_read_enough and (total if background else total - counted.total()) >= most:
            break
        done += 1
        for each in search.lines(path, background):
            if each.background == IMPORT and not with_background:
                continue
            total += 1
            if each.background:
                counted[each.background] += 1
            if with_background or not each.background:
                found.append(each)
            if len(found) > 2 * most + 1000:
                found = sorted(found)[:most]
    rows = [_shown(view, each) for each in sorted(found)[:most]]
    counted.subtract(row.background for row in rows)
    gaps = {**without_text(view.texts), **without_text(view.sources), **search.reader.unsearched}
    unsearched = {path: why for path, why in sorted(gaps.items()) if wanted(path)}
    return Mentions(rows, total - len(rows), dict(+counted), len(queue) - done, unsearched)


def respellings(view: View, node: Node) -> list[str]:
    """What a framework makes of a symbol's name: `heavy` of `scopeHeavy`, `hen_id` of `hen`."""
    symbol = view.outline(node.path)[node.index]
    is_method = symbol.kind == "method" and re.fullmatch(RESPELLED_METHODS, symbol.short)
    if not (is_method or symbol.kind in (FIELD, "column")):
        return []
    own = _letters(symbol.short)
    others = sorted(filter(str.isidentifier, view.graph.names(node) - {symbol.short}))
    return [name for name in others if own in _letters(name) or _letters(name) in own]


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def names_of_file(path: str) -> list[str]:
    """How code may spell a file, for `find_mentions`: `a/b/c.html`, `b/c`, `b.c`, `c.html`, `c`."""
    *folders, name = path.split("/")
    stem = stem_of(path)
    if not name.startswith(stem):
        folders.pop()
    bare = stem.removeprefix("_") or stem  # Rails renders `_row.html.erb` as `row`.
    inside = [f"{folder}{joint}" for folder in folders[-1:] for joint in "/.\\"]
    spellings = [path, *(folder + each for folder in inside for each in (stem, bare))]
    spellings += [*[name] * name.startswith(stem), stem, bare]
    return [each for each in dict.fromkeys(spellings) if len(each) >= _SHORTEST_STEM]


def background_of(view: View, path: str) -> str:
    """The kind of a file whose mentions are only counted. Empty for code and configuration."""
    kind = background_kind(path)
    if kind == MIGRATION and (path in view.table.dirty or path in view.texts.table.dirty):
        return ""  # It is being written.
    files = view.sources if path in view.files else view.texts
    if not kind and (files.role(path) == VENDORED or view.sources.failed.get(path) == MINIFIED):
        return VENDORED
    if not kind and path not in view.files and view.table.settings.get("exclude"):
        if EXCLUDED not in view.memo:
            from graft.index.scan.selection import Selection

            view.memo[EXCLUDED] = Selection(view.table.settings).excludes
        return EXCLUDED if view.memo[EXCLUDED](path) else ""
    return kind


class _Search:
    def __init__(
        self,
        view: View,
        names: list[str],
        own: Collection[Node],
        listed: Collection[tuple[str, int]],
    ) -> None:
        self._view, self._names, self.reader = view, names, WordReader(view)
        self._files = [files_with(view, name) for name in names]
        self._bound = [BoundLines(view, name, set(own)) for name in names]
        self._listed_files = {path for path, _ in listed}
        self._listed = {*listed}
        self._listed.update(
            (n.path, view.outline(n.path)[n.index].line) for n in own if n.index != FILE
        )

    def candidates(self) -> list[tuple[str, str]]:
        """Each file that may hold a name, with its background, in the order to read them."""
        first = {path: at for at, paths in reversed([*enumerate(self._files)]) for path in paths}
        entries = [(path, background_of(self._view, path)) for path in first]
        return sorted(
            entries,
            key=lambda e: (
                bool(e[1]),
                first[e[0]],
                self._role_rank(e[0]),
                e[0] in self._view.files,
                e[0],
            ),
        )

    def _role_rank(self, path: str) -> int:
        view = self._view
        role = (view.sources if path in view.files else view.texts).role(path)
        return 0 if role == PRODUCTION else 2 if role == GENERATED else 1

    def lines(self, path: str, background: str) -> Iterator[_Found]:
        seen: set[int] = set()
        for position, name in enumerate(self._names):
            if path not in self._files[position]:
                continue
            for hit, is_import in self._unaccounted(path, position):
                if hit.line in seen:
                    continue
                seen.add(hit.line)
                kind = IMPORT if is_import else background
                look, at = min(
                    (usage(hit.text, at, len(encoded(name))), at) for at in hit.offsets[:8]
                )
                if path not in self._view.files and look != PROSE:
                    look = QUOTED  # In a template or a setting, no use needs quotes.
                is_extra = len(seen) > _ROWS_FROM_ONE_FILE
                rank = (bool(kind), position, look == PROSE, is_extra, self._role_rank(path), look)
                yield _Found(rank, path, hit.line, kind, hit._replace(offsets=[at]))

    def _unaccounted(self, path: str, position: int) -> Iterator[tuple[Hit, bool]]:
        """Also whether each is only the import of a use that is listed."""
        bound = self._bound[position]
        known: tuple[Counter[int], set[int]] | None = None
        for hit in self.reader.hits(path, self._names[position]):
            if (path, hit.line) in self._listed:
                continue
            if known is None:
                is_source = path in self._view.files
                known = (
                    (bound.elsewhere(path), bound.imports(path))
                    if is_source
                    else (Counter(), set())
                )
            elsewhere, imports = known
            if hit.line in imports:
                yield hit, path in self._listed_files
            elif len(hit.offsets) > elsewhere[hit.line]:
                yield hit, False


def _shown(view: View, found: _Found) -> Mention:
    path, line = found.path, found.line
    name = view.name_at(path, line)
    text = excerpt(path, found.hit.text, found.hit.offsets[0], view.sources.needs_masking(path))
    return Mention(path, name, line, text, found.background)


def without_text(files: Sources) -> dict[str, str]:
    """Why each file or folder that was not read was not. A link to one that was hides nothing."""
    return {
        path: why
        for path, why in files.table.left_out.items()
        if not (why.startswith(LINK) and leads_inside(files.repo.root, path))
    }
