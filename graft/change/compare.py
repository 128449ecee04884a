"""Comparing the symbols of two views."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from graft import __version__
from graft.change.fields import pair_fields
from graft.change.renames import Matcher
from graft.change.source import Source, Statement
from graft.change.unindexed import Unindexed, left_the_view
from graft.languages import version
from graft.model.command import Row, file_row
from graft.model.facts import FILE, module_key
from graft.model.graph import Node
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.view import View

ADDED, REMOVED, RENAMED, MOVED = "added", "removed", "renamed", "moved"
SIGNATURE, BODY = "signature", "body"
_CACHE, _CACHED_BYTES, _CACHED_FILES = "edits", 16_000, 64


class Change(NamedTuple):
    change: str
    old: Node | None
    new: Node | None
    listed: bool = True
    """False when another row covers it, as for the methods of a renamed class."""
    statements: tuple[Statement, ...] = ()
    """For a file's own change: the module-level code that only one side has, new code first."""

    @property
    def node(self) -> Node:
        """In the newer view, unless it was removed."""
        node = self.new or self.old
        assert node is not None
        return node


class Difference:
    def __init__(
        self,
        before: "View",
        after: "View",
        paths: Iterable[str] | None = None,
        others: Callable[[], list[str]] = list,
    ) -> None:
        """`paths` are the only sources that can differ. `others` gives the other files that do."""
        self.paths = _differing(before, after, paths)
        manifests = before.manifests if paths is None else ()
        left = left_the_view(before, after, [*filter(before.files.get, self.paths), *manifests])
        if left:
            # With those files on neither side, their uses resolve alike on both.
            before = before.replacing(dict.fromkeys(left))
            self.paths = [path for path in self.paths if path not in left]
        self.before, self.after, self.others = before, after, others
        self.unindexed = Unindexed(before, after, self.paths, others)
        self.changes: list[Change] = []
        self.successors: dict[Node, Node] = {}
        """What became of each symbol of the files that differ, unless it was removed."""
        self.skipped: dict[str, str] = left
        """Why a file was not compared, or only in part."""
        self.old: dict[str, Source] = {}
        self.new: dict[str, Source] = {}
        self._removed: list[Node] = []
        self._added: list[Node] = []
        for path in self.paths:
            self._compare_file(path)
        self._match_leftovers()
        self._match_files()
        self._match_fields()
        self._unlist_owners()
        self.changes.sort(key=lambda change: change.node)
        self.predecessors = {new: old for old, new in self.successors.items()}
        self.differing = set(self.paths)

    @cached_property
    def edited(self) -> list[str]:
        """The sources that both sides have."""
        return [path for path in self.old if path in self.new]

    def later(self, old: Node) -> Node | None:
        return self.successors.get(old) if old.path in self.differing else old

    def earlier(self, new: Node) -> Node | None:
        return self.predecessors.get(new) if new.path in self.differing else new

    def source(self, path: str) -> Source:
        """Any file of the newer view."""
        return self.new.get(path) or Source(self.after, path)

    def change_of(self, old: Node) -> Change | None:
        return self._by_old.get(old)

    @cached_property
    def _by_old(self) -> dict[Node, Change]:
        return {change.old: change for change in self.changes if change.old}

    def row(self, change: Change) -> Row:
        view = self.after if change.new else self.before
        row: Row = {**view.graph.row(change.node), "change": change.change}
        if change.statements and change.change == BODY:
            row["line"] = min(change.statements[0].line, row["end_line"])
        if change.old and change.change in (RENAMED, MOVED):
            row["was"] = place(self.before, change.old)
        return row

    def rows(self) -> list[Row]:
        return [self.row(change) for change in self.changes if change.listed]

    def _compare_file(self, path: str) -> None:
        sides = [(self.before, self.old), (self.after, self.new)]
        sides = [side for side in sides if path in side[0].files]
        if failure := next(filter(None, (view.failure(path) for view, _ in sides)), ""):
            self.skipped[path] = failure
            return
        other_side = None
        for view, sources in reversed(sides):
            sources[path] = other_side = Source(view, path, other_side)
        old, new = self.old.get(path), self.new.get(path)
        pairs = _pair_by_name(old, new) if old and new else {}
        if old and new:
            self._edited(Node(path, FILE), Node(path, FILE))
            self._compare_pairs(path, pairs)
        kept = set(pairs.values())
        removed = [index for index in old.visible if index not in pairs] if old else []
        if old and new and self.after.has_errors(path) and not self.before.has_errors(path):
            # The parser may have lost definitions that are still there.
            self.skipped[path] = "has a new syntax error, so it was read only in part"
            removed = [n for n in removed if old.symbols[n].short.encode() not in new.text]
        self._removed += [Node(path, index) for index in removed]
        self._added += [Node(path, n) for n in new.visible if n not in kept] if new else []
        for _, sources in sides:
            sources[path].release()

    def _compare_pairs(self, path: str, pairs: dict[int, int]) -> None:
        """Most files of a change stay as they are between two runs, so large ones are cached."""
        cache, start = self.after.cache, len(self.changes)
        dialect = self.after.dialect(path)
        blobs = (self.before.oid(path), self.after.oid(path))
        key = " ".join([__version__, dialect, str(version(dialect)), *blobs])
        is_large = len(self.new[path].text) > _CACHED_BYTES
        if is_large and (known := cache.get(_CACHE, key)):
            self.successors.update((Node(path, was), Node(path, now)) for was, now in pairs.items())
            for edit, was, now in json.loads(known):
                self.changes.append(Change(edit, Node(path, was), Node(path, now)))
            return
        for was, now in pairs.items():
            self._edited(Node(path, was), Node(path, now))
        if is_large and len(self.paths) <= _CACHED_FILES:
            edits = [(c.change, c.old.index, c.node.index) for c in self.changes[start:] if c.old]
            cache.put(_CACHE, key, json.dumps(edits).encode(), _CACHED_FILES)

    def _edited(self, was: Node, now: Node, unless_edited: str = "") -> None:
        """Record a symbol that both sides have."""
        self.successors[was] = now
        old, new = self.old[was.path], self.new[now.path]
        edit = ""
        statements: tuple[Statement, ...] = ()
        if was.index == FILE:
            if old.raw(FILE) != new.raw(FILE) and (statements := _new_and_lost(old, new)):
                edit = BODY
        elif old.symbols[was.index].flags != new.symbols[now.index].flags or (
            old.raw(was.index) != new.raw(now.index)
        ):
            ours, theirs = old.code(was.index), new.code(now.index)
            if ours.shape != theirs.shape:
                edit = BODY if ours.head == theirs.head else SIGNATURE
        if edit or unless_edited:
            self.changes.append(Change(edit or unless_edited, was, now, bool(edit), statements))

    def _match_leftovers(self) -> None:
        matcher = Matcher(self.old, self.new, self._removed, self._added)
        matcher.match()
        for was, now in matcher.pairs.items():
            old, new = self.before.graph.symbol(was), self.after.graph.symbol(now)
            if was in matcher.carried:
                self._edited(was, now, unless_edited=MOVED)
            else:
                self.successors[was] = now
                self.changes.append(Change(MOVED if old.short == new.short else RENAMED, was, now))
        found = set(matcher.pairs.values())
        self.changes += [Change(REMOVED, n, None) for n in self._removed if n not in matcher.pairs]
        self.changes += [Change(ADDED, None, n) for n in self._added if n not in found]

    def _match_fields(self) -> None:
        """Its owner's change says that a field was edited or added, but not that one is gone."""
        pairs = list(pair_fields(self.before, self.old, self.new, self.successors))
        for was, now, is_edited in pairs:
            if was is None or now is None:
                if was is None or was.path not in self.skipped:
                    self.changes.append(Change(REMOVED if was else ADDED, was, now, bool(was)))
                continue
            self.successors[was] = now
            if self.before.graph.symbol(was).short != self.after.graph.symbol(now).short:
                self.changes.append(Change(RENAMED, was, now))
            elif is_edited:
                self.changes.append(Change(BODY, was, now, listed=False))

    def _unlist_owners(self) -> None:
        """A type that only lost or renamed fields has their rows, and needs none of its own."""
        olds: dict[Node, list[int]] = {}
        news: dict[Node, list[int]] = {}
        for change in self.changes:
            if change.listed and change.old and self.before.outlines.is_field(change.old):
                owner = Node(change.old.path, self.before.outlines.symbol(change.old).parent)
                olds.setdefault(owner, []).append(change.old.index)
                news.setdefault(owner, []).extend([change.new.index] if change.new else [])
        for position, change in enumerate(self.changes):
            was, now = change.old, change.new
            if change.change == BODY and was in olds and was and now and was.index != FILE:
                rest = self.old[was.path].words_without(was.index, olds[was])
                if rest == self.new[now.path].words_without(now.index, news[was]):
                    self.changes[position] = change._replace(listed=False)

    def _match_files(self) -> None:
        """A file that only one side has: it was moved if its bytes or most of its symbols were."""
        fresh = {path for path in self.new if path not in self.old}
        by_blob = {self.after.oid(path): path for path in sorted(fresh, reverse=True)}
        for path, old in self.old.items():
            if path in self.new:
                continue
            successors = [self.successors.get(Node(path, index)) for index in old.visible]
            homes = Counter(successor.path for successor in successors if successor)
            home = next(
                (p for p, share in homes.most_common(1) if 2 * share > len(successors)), None
            )
            home = home or by_blob.get(self.before.oid(path))
            was = Node(path, FILE)
            if home is not None and home in fresh:
                fresh.remove(home)
                self.successors[was] = Node(home, FILE)
                self.changes.append(
                    Change(MOVED, was, Node(home, FILE), _has_own_row(self.new[home]))
                )
            else:
                self.changes.append(Change(REMOVED, was, None, _has_own_row(old)))
        for path in fresh:
            self.changes.append(Change(ADDED, None, Node(path, FILE), _has_own_row(self.new[path])))


def place(view: "View", node: Node) -> Row:
    """The fields that every row has."""
    if node.index == FILE:
        return file_row(node.path)
    symbol = view.graph.symbol(node)
    return {"path": node.path, "name": symbol.name, "line": symbol.line}


def short_name(view: "View", node: Node) -> str:
    """The name under which its uses are indexed."""
    return module_key(node.path) if node.index == FILE else view.graph.symbol(node).short


def _differing(before: "View", after: "View", paths: Iterable[str] | None) -> list[str]:
    old, new = before.files, after.files
    suspects = [
        p for p in (old.keys() | new.keys() if paths is None else paths) if old.get(p) != new.get(p)
    ]
    return sorted(
        path
        for path in set(suspects)
        if path not in old or path not in new or before.oid(path) != after.oid(path)
    )


def _pair_by_name(old: Source, new: Source) -> dict[int, int]:
    """Overloads pair up with their equals, then with those of the same signature, then in order."""
    groups: dict[tuple[str, str], tuple[list[int], list[int]]] = {}
    for side, source in enumerate((old, new)):
        for index in source.visible:
            symbol = source.symbols[index]
            family = "namespace" if symbol.kind == "namespace" else ""
            groups.setdefault((symbol.name, family), ([], []))[side].append(index)
    pairs: dict[int, int] = {}
    for olds, news in groups.values():
        for key in (Source.raw, lambda source, index: source.code(index).head):
            if not olds or not news or len(olds) == len(news) == 1:
                break
            waiting: dict[str, list[int]] = {}
            for index in reversed(news):
                waiting.setdefault(repr(key(new, index)), []).append(index)
            for index in olds:
                if equals := waiting.get(repr(key(old, index))):
                    pairs[index] = equals.pop()
            olds = [index for index in olds if index not in pairs]
            news = sorted(index for equals in waiting.values() for index in equals)
        pairs.update(zip(olds, news, strict=False))
    return pairs


def _new_and_lost(old: Source, new: Source) -> tuple[Statement, ...]:
    olds, news = old.statements(), new.statements()
    old_shapes, new_shapes = (Counter(each.shape for each in side) for side in (olds, news))
    differing = [
        *(each for each in news if new_shapes[each.shape] > old_shapes[each.shape]),
        *(each for each in olds if old_shapes[each.shape] > new_shapes[each.shape]),
    ]
    reordered = [now for was, now in zip(olds, news, strict=False) if was.shape != now.shape]
    return tuple(differing or reordered)


def _has_own_row(source: Source) -> bool:
    has_own_row = not source.visible or bool(source.raw(FILE) and source.statements())
    source.release()
    return has_own_row
