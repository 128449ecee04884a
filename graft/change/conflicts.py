"""Uses that fit on their own branch and break when it is merged with another."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from graft.change.bindings import rebindings
from graft.change.broken import breakage
from graft.change.compare import ADDED, Difference, place
from graft.change.data import Stranded
from graft.change.findings import TEXT_WIDTH
from graft.change.hierarchy import rules_for
from graft.change.mentions import Mentions
from graft.change.unread import unread_users
from graft.change.uses import Uses
from graft.model import facts as f
from graft.model.command import Row
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.view import View


class Conflicts(NamedTuple):
    broken: list[Row]
    siblings: list[Row]
    """Lines that one side wrote, and that name what the other side removed, renamed or moved."""
    unread: dict[str, str]


Side = tuple[str, "View", list[str]]
"""A branch's name and view, and the files that the merge changes for it."""


def conflicts(
    base: "View", sides: list[Side], merged: "View", unmerged: Collection[str]
) -> Conflicts:
    """To each side, the merge is a change that the other side made."""
    found: dict[tuple[str, int, str], Row] = {}
    siblings: dict[tuple[str, int], Row] = {}
    unread: dict[str, str] = {}
    for (name, view, touched), (other, other_view, _) in (sides, sides[::-1]):
        # Conflict markers are not code, so those files stay as this side has them.
        after = (
            merged.replacing({path: view.read(path) for path in unmerged}) if unmerged else merged
        )
        others = [path for path in touched if path not in view.files and path not in after.files]
        difference = Difference(view, after, others=others.copy)
        uses = Uses(difference)
        rows, doubtful = breakage(difference, rebindings(difference), uses)
        listed = {(row["path"], row["line"]) for row in (*rows, *doubtful)}
        written = _WrittenSince(base, view, after)
        mentions = Mentions(difference, uses, listed, written.has).rows
        for row in (*Stranded(difference, uses).rows, *doubtful, *mentions):
            if row["path"] not in unmerged and written.has(row["path"], row["line"]):
                kept = {key: row[key] for key in ("path", "name", "line", "reason")}
                siblings[row["path"], row["line"]] = {**kept, "side": name, "broken_by": other}
        unread |= unread_users(difference)
        if rows:
            known = {_identity(row) for row in _broken(Difference(base, other_view))}
            rows = [row for row in rows if _identity(row) not in known]
        for row in (*rows, *_defined_twice(difference, other_view)):
            if row["path"] not in unmerged and row["cause"]["path"] not in unmerged:
                key = (row["path"], row["line"], row["kind"])
                is_own = row["path"] in view.files and row["text"] in "".join(
                    view.lines(row["path"])
                )
                if is_own or key not in found:
                    found[key] = {
                        **row,
                        "side": name if is_own else other,
                        "broken_by": other if is_own else name,
                    }
    broken = [found[key] for key in sorted(found)]
    listed = {(row["path"], row["line"]) for row in broken}
    return Conflicts(broken, [row for key, row in siblings.items() if key not in listed], unread)


class _WrittenSince:
    """The lines of a merge that one side wrote, which the other side could not have updated."""

    def __init__(self, base: "View", side: "View", merged: "View") -> None:
        self._views = base, side, merged
        self._lines: dict[str, set[int]] = {}

    def has(self, path: str, line: int) -> bool:
        if path not in self._lines:
            base, side, merged = ((view.read(path) or b"").split(b"\n") for view in self._views)
            new = Counter(side) - Counter(base)
            self._lines[path] = {number for number, text in enumerate(merged, 1) if text in new}
        return line in self._lines[path]


def _broken(difference: Difference) -> list[Row]:
    return breakage(difference, rebindings(difference), Uses(difference)).broken


def _identity(row: Row) -> tuple[str, ...]:
    """A use, wherever the merge put it."""
    return row["path"].rpartition("/")[2], row["text"], row["target"]


def _defined_twice(difference: Difference, other: "View") -> Iterator[Row]:
    """Both sides added the same definition to one file, at places that git could merge."""
    for change in difference.changes:
        node = change.node
        if change.change != ADDED or node.index == FILE or node.path not in other.files:
            continue
        if node.path not in difference.old:
            continue
        key = _definition(difference.after, node)
        counts = [
            _definitions(v, node.path)[key] for v in (difference.before, other, difference.after)
        ]
        if key and counts == [1, 1, 2]:
            twins = difference.after.graph.nodes(node.path)
            first, second = (
                place(difference.after, n) for n in twins if _definition(difference.after, n) == key
            )
            text = difference.after.lines(node.path)[second["line"] - 1].strip()[:TEXT_WIDTH]
            reason = f"both sides define {first['name']}; it is also on line {first['line']}"
            yield {
                **second,
                "text": text,
                "kind": "defines",
                "target": first["name"],
                "reason": reason,
                "cause": first,
            }


def _definition(view: "View", node: Node) -> tuple[object, ...]:
    """Equal for definitions that collide. Empty for one that may be repeated."""
    symbol, rules = view.graph.symbol(node), rules_for(view, node.path)
    if symbol.name in rules.repeatable or symbol.short == "_":
        return ()
    if symbol.flags & (f.PROPERTY | f.PARTIAL | f.LOCAL):
        return ()
    if symbol.kind in ("namespace", "module", "interface"):
        return ()
    return symbol.name, symbol.namespace, view.graph.signature(node) if rules.overloading else ""


def _definitions(view: "View", path: str) -> Counter[tuple[object, ...]]:
    return Counter(_definition(view, node) for node in view.graph.nodes(path))
