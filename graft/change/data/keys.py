"""The readers of a key that has no definition, once a change has taken away its last writer."""

from collections.abc import Iterable, Iterator
from functools import partial

from graft.change.compare import Difference
from graft.change.data.lines import WORD, names_on, replacements
from graft.change.data.roles import ARGUMENT, READ, READS, WRITE, WRITES, role_of
from graft.change.data.sites import AUTHORED, CLIENTS, MOST_FILES, Search, Site, Sites
from graft.change.data.standards import is_standard
from graft.change.mention_ranks import is_compound, is_wordy
from graft.change.siblings import is_generated
from graft.model.command import Row
from graft.model.tuples import NamedTuple

_ID = (' id="', " id='")
_BY_ID = ('ById("', "ById('", '("#', "('#")


class _Lost(NamedTuple):
    key: str
    role: int
    path: str
    line: int
    successor: str
    is_an_id: bool

    @property
    def reason(self) -> str:
        if self.successor:
            return f"reads {self.key}, but {self.path} now sets {self.successor}"
        return f"reads {self.key}, which {self.path} no longer sets"


class Keys:
    def __init__(self, difference: Difference, earlier: Sites, sites: Sites) -> None:
        self._difference, self._view = difference, difference.after
        self._earlier, self._sites = earlier, sites

    def searches(self) -> Iterator[Search]:
        difference, view = self._difference, self._view
        edited = (path for path in difference.edited if view.role(path) in AUTHORED)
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
        readers = self._readers(lost, left)
        if lost.role == ARGUMENT:
            readers = [site for site in readers if not self._is_a_librarys(lost.key, site)]
        is_safe = readers and is_wordy(lost.successor) and sites.may_quote(lost.key)
        return sites.rows(readers, lost.reason) if is_safe else ()

    def _is_a_librarys(self, key: str, site: Site) -> bool:
        return site.role == READ and site.line in self._view.graph.bound_elsewhere(site.path, key)

    def _readers(self, lost: _Lost, left: list[Site]) -> list[Site]:
        view, side = self._view, self._sites.side
        if not is_compound(lost.key) and not (lost.successor and self._is_new(lost.successor)):
            has_element = any(site.before.endswith(_ID) for site in left)
            selectors = [site for site in left if site.before.endswith(_BY_ID) and side(site.path)]
            return selectors if lost.is_an_id and not has_element else []
        # Only code: a style whose last element is gone does no harm.
        readers = [site for site in left if site.role in READS and side(site.path)]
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

    def _is_new(self, key: str) -> bool:
        """A key that is swapped for one which other code has already was not renamed."""
        others = [p for p in self._sites.holding(key) if p not in self._difference.differing]
        return len(others) <= MOST_FILES and not any(self._sites.of(path, key) for path in others)


def _lost(path: str, old: list[str], new: list[str]) -> Iterable[_Lost]:
    """By the text alone: what the lines that only the older file has write."""
    found: dict[tuple[str, int], _Lost] = {}
    for key, line, rest, successor in replacements(old, new, WORD):
        is_an_id = rest[0].endswith(_ID)
        is_telling = (successor or is_an_id or is_compound(key)) and not is_standard(key)
        if is_telling and (role := role_of(*rest, is_code=False)) in WRITES:
            found.setdefault((key, role), _Lost(key, role, path, line, successor, is_an_id))
    keys = {key for key, _ in found}
    for text in set(new).difference(old) if keys else ():
        for key, rest in names_on(text, WORD):
            if key in keys:
                found.pop((key, role_of(*rest, is_code=False)), None)
    return found.values()
