"""Where a name stands in a view's files, and as what: a use, text, a comment or code."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from graft.change.source import Source
from graft.index.mentions.lines import PROSE, usage
from graft.index.mentions.words import Hit, WordReader, encoded
from graft.model import facts as f
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.view import View

USE, TEXT, COMMENT, UNPARSED, CODE = range(5)
"""An unresolved use; a string, or a line of a file that is not source; a comment or a sentence;
code that the parser could not read; other code, such as a local's name."""
_CONTEXT = 400
_MOST_LINES = 200
"""Of one file, for one name."""
_SOURCES_KEPT = 64


class Occurrence(NamedTuple):
    path: str
    line: int
    role: int
    text: str
    """The part of the line around it. It is not masked, so it is never shown."""
    column: int

    @property
    def place(self) -> tuple[str, int]:
        return self.path, self.line

    @property
    def before(self) -> str:
        return self.text[: self.column]


class Occurrences:
    def __init__(self, view: "View") -> None:
        self._view, self._reader = view, WordReader(view)
        self._sources: dict[str, Source] = {}

    def holds(self, path: str, name: str) -> bool:
        return any(True for _ in self._reader.hits(path, name))

    def may_hold(self, path: str, name: str) -> bool:
        """True also for a file that could not be searched to its end."""
        return self.holds(path, name) or path in self._reader.unsearched

    def of(
        self, path: str, name: str, is_a_file: bool = False, with_bound: bool = False
    ) -> Iterator[Occurrence]:
        """Unless `with_bound`, those that are not a definition or bound to something else."""
        view = self._view
        hits = list(islice(self._reader.hits(path, name), _MOST_LINES))
        if is_a_file:
            hits += [
                hit._replace(offsets=[at + 1 for at in hit.offsets])
                for hit in islice(self._reader.hits(path, "_" + name), _MOST_LINES)
            ]
        is_source = bool(hits) and path in view.files and not view.failure(path)
        bound: Counter[int] = Counter()
        used: set[int] = set()
        if is_source and not with_bound:
            bound.update(s.line for s in view.outline(path) if s.short == name)
            if path in view.having(f.USES + name):
                elsewhere = view.graph.bound_elsewhere(path, name)
                used = {
                    each.site.line for each in view.graph.outcomes(path, {name}) if not each.targets
                }
                used -= elsewhere.keys()
                bound += elsewhere
        for hit in hits:
            for at in hit.offsets[:8] if len(hit.offsets) > bound[hit.line] else ():
                role = self._syntactic_role(path, at) if is_source else TEXT
                if role in (CODE, UNPARSED) and hit.line in used:
                    role = USE
                elif role == TEXT and usage(hit.text, at, len(encoded(name))) == PROSE:
                    role = COMMENT
                yield Occurrence(path, hit.line, role, *_around(hit, at))

    def _syntactic_role(self, path: str, at: int) -> int:
        if len(self._sources) > _SOURCES_KEPT:
            self._sources.clear()
        source = self._sources.setdefault(path, Source(self._view, path))
        node = source.root.descendant_for_byte_range(at, at + 1)
        # No token covers what was blanked out before parsing, such as a component's markup.
        if node is None or ((node.child_count or node.parent is None) and not node.is_error):
            return COMMENT if node and source.rules.is_comment(node.type) else TEXT
        around = [each for each in (node, node.parent) if each]
        if any(source.rules.is_comment(each.type) for each in around):
            return COMMENT
        if any(source.rules.is_literal(each.type) for each in around):
            return TEXT
        while node is not None and not node.is_error:
            node = node.parent
        return CODE if node is None else UNPARSED


def _around(hit: Hit, at: int) -> tuple[str, int]:
    """Some of a line, and where an offset is in that."""
    before = hit.text[max(at - _CONTEXT, 0) : at].rpartition(b"\n")[2].decode(errors="replace")
    after = hit.text[at : at + _CONTEXT].partition(b"\n")[0].decode(errors="replace")
    return before + after, len(before)
