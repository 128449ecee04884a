"""Keys that code writes in one place and reads in another, with no definition between them.

A change that takes away the last writer of such a key leaves its readers behind, and one that
respells the last reader leaves the writers.
"""

from collections.abc import Iterable, Iterator
from functools import partial

from graft.change.compare import Difference
from graft.change.data.roles import LOOKUP, OTHER, READ, READS, WRITE, WRITES, role_of
from graft.change.data.sites import AUTHORED, CLIENTS, MOST_FILES, Search, Site, Sites
from graft.change.mention_ranks import is_compound
from graft.change.siblings import is_generated
from graft.model.command import Row
from graft.model.patterns import lazy_pattern
from graft.model.tuples import NamedTuple

_KEY = lazy_pattern(r"(?<![\w$@-])(?=[\w-]{3})[A-Za-z_]\w{0,60}+(?:-\w{1,30}+){0,6}+")
_LONGEST_LINE = 400
_Rest = tuple[str, str]
"""A line's text before and after a key."""


class _Lost(NamedTuple):
    key: str
    role: int
    path: str
    line: int
    """In the older text."""
    successor: str
    """What stands in its place on an otherwise equal line."""

    @property
    def reason(self) -> str:
        if self.role == LOOKUP:
            return f"sets {self.key}, but {self.path} now reads {self.successor}"
        if self.successor:
            return f"reads {self.key}, but {self.path} now sets {self.successor}"
        return f"reads {self.key}, which {self.path} no longer sets"


class Keys:
    def __init__(self, difference: Difference, sites: Sites) -> None:
        self._difference, self._view = difference, difference.after
        self._earlier, self._sites = Sites(difference.before), sites

    def searches(self) -> Iterator[Search]:
        difference, view = self._difference, self._view
        edited = (p for p in difference.old if p in difference.new and view.role(p) in AUTHORED)
        for path in (p for p in edited if self._sites.side(p) and not is_generated(view, p)):
            lost = _lost(path, difference.before.lines(path), view.lines(path))
            yield from (partial(self._rows, each) for each in lost)

    def _rows(self, lost: _Lost) -> Iterable[Row]:
        sites = self._sites
        if not 0 < len(paths := sites.holding(lost.key)) <= MOST_FILES:
            return ()
        if not any(each.line == lost.line for each in self._earlier.of(lost.path, lost.key)):
            return ()  # It was in a comment, or was bound to a definition.
        left = [site for path in paths for site in sites.of(path, lost.key)]
        judge = self._writers if lost.role == LOOKUP else self._readers
        return sites.rows(judge(lost, left), lost.reason)

    def _readers(self, lost: _Lost, left: list[Site]) -> list[Site]:
        view, side = self._view, self._sites.side
        if not is_compound(lost.key) and not self._is_new(lost.successor):
            return []
        # A style whose last element is gone does no harm.
        readers = [s for s in left if s.role in READS and (lost.successor or side(s.path))]
        writers = [s for s in left if s.role not in READS and view.role(s.path) in AUTHORED]
        defined = [*view.outlines.named(lost.key), *view.outlines.fields_named(lost.key)]
        if not writers and not defined:
            return readers
        # A server's own field of that name does not reach its clients.
        is_renamed = lost.role == WRITE and lost.successor and is_compound(lost.key)
        home = side(lost.path)
        if not is_renamed or home in CLIENTS:
            return []
        if any(site.role == WRITE and side(site.path) == home for site in writers):
            return []
        typed = [Site(node.path, view.graph.symbol(node).line, READ) for node in defined]
        return [site for site in (*typed, *readers) if side(site.path) in CLIENTS]

    def _writers(self, lost: _Lost, left: list[Site]) -> list[Site]:
        readers = (site for site in left if site.role in (LOOKUP, OTHER))
        is_read = any(self._view.role(site.path) in AUTHORED for site in readers)
        is_left = not is_read and self._is_new(lost.successor)
        return [site for site in left if site.role == WRITE and is_left]

    def _is_new(self, key: str) -> bool:
        """A key that is swapped for one which other code has already was not renamed."""
        others = [p for p in self._sites.holding(key) if p not in self._difference.differing]
        return len(others) <= MOST_FILES and not any(self._sites.of(path, key) for path in others)


def _lost(path: str, old: list[str], new: list[str]) -> Iterable[_Lost]:
    """By the text alone: what the lines that only the older file has write or look up."""
    old_lines, new_lines = set(old), set(new)
    removed = [
        (key, role, number, rest)
        for number, line in enumerate(old, 1)
        for key, rest in (_words(line) if line not in new_lines else ())
        if (role := role_of(*rest, is_code=False)) in (*WRITES, LOOKUP)
    ]
    keys, kept = {key for key, *_ in removed}, set()
    successors: dict[_Rest, set[str]] = {rest: set() for *_, rest in removed}
    for line in new_lines - old_lines if removed else ():
        for key, rest in _words(line):
            if key in keys:
                kept.add((key, role_of(*rest, is_code=False)))
            elif rest in successors:
                successors[rest].add(key)
    found: dict[tuple[str, int], _Lost] = {}
    for key, role, number, rest in removed:
        successor = "".join(successors[rest]) if len(successors[rest]) == 1 else ""
        if (key, role) not in kept and (successor or (role != LOOKUP and is_compound(key))):
            found.setdefault((key, role), _Lost(key, role, path, number, successor))
    return found.values()


def _words(line: str) -> Iterator[tuple[str, _Rest]]:
    for match in _KEY.finditer(line) if len(line) <= _LONGEST_LINE else ():
        yield match[0], (line[: match.start()], line[match.end() :])
