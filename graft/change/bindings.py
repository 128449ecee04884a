"""Names that a file imports, exports, holds as fields or inherits, and how they changed."""

from typing import TYPE_CHECKING

from graft.change.compare import Difference
from graft.change.hierarchy import supertypes
from graft.model import facts as f
from graft.model.facts import EXPORTS, FILE, Expr, Symbol
from graft.model.graph import Node
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.view import View


class Rebinding(NamedTuple):
    """A name that meant something before, and now means something else or nothing."""

    name: str
    owner: Node
    """In the older view: the file, or the type that had the member."""
    is_lost: bool


def rebindings(difference: Difference) -> list[Rebinding]:
    before, after = difference.before, difference.after
    found: dict[Rebinding, None] = {}
    for path in difference.old:
        if path in difference.skipped:
            continue
        new = _meanings(after, path) if path in difference.new else {}
        for (owner, name), meanings in _meanings(before, path).items():
            node = Node(path, max(owner, FILE))
            successor = difference.later(node)
            if owner > FILE and (successor is None or successor.path != path):
                continue
            now = new.get((successor.index if successor and owner > FILE else owner, name), set())
            if meanings <= now or (owner > FILE and now and name not in (f.BASE, f.STAR)):
                continue
            if name == f.BASE and successor:
                names = _inherited(before, node) - _inherited(after, successor)
            elif name == f.STAR:
                names = _starred(before, path) - (
                    _starred(after, successor.path) if successor else set()
                )
            else:
                names = {f.module_key(path) if name in ("default", f.WHOLE) else name}
            is_lost = not now or name in (f.BASE, f.STAR)
            found.update(dict.fromkeys(Rebinding(each, node, is_lost) for each in sorted(names)))
    return list(found)


def _meanings(view: "View", path: str) -> dict[tuple[int, str], set[object]]:
    symbols, links = view.outline(path), view.links(path)
    meanings: dict[tuple[int, str], set[object]] = {}
    for owner, name, value in links.bindings:
        meanings.setdefault((owner, name), set()).add(_describe(links.exprs, symbols, value))
    return meanings


def _describe(exprs: list[Expr], symbols: list[Symbol], index: int, depth: int = 0) -> object:
    """What an expression names, in terms that do not depend on its blob."""
    op, *rest = exprs[index]
    if op in (f.NAME, f.MODULE):
        return (op, rest[0])
    if op == f.DEF:
        return symbols[rest[0]].name
    if op in (f.MEMBER, f.INSTANCE) and depth < 8:
        return (_describe(exprs, symbols, rest[0], depth + 1), rest[1] if op == f.MEMBER else "")
    return op


def _members(view: "View", owner: Node) -> set[str]:
    owners = (FILE, EXPORTS) if owner.index == FILE else (owner.index,)
    return {
        *(symbol.short for symbol in view.outline(owner.path) if symbol.parent == owner.index),
        *(name for holder, name, _ in view.links(owner.path).bindings if holder in owners),
    } - {f.STAR, f.BASE, f.WHOLE}


def _inherited(view: "View", node: Node) -> set[str]:
    return {name for base in supertypes(view, node) for name in _members(view, base)}


def _starred(view: "View", path: str) -> set[str]:
    """A superset of what the file's star imports bring."""
    names: set[str] = set()
    seen, pending = {path}, [path]
    while pending:
        current = pending.pop()
        if any(name == f.STAR for _, name, _ in view.links(current).bindings):
            for edge in view.graph.edges(current):
                target = edge.target
                if edge.kind == f.IMPORTS and target.index == FILE and target.path not in seen:
                    seen.add(target.path)
                    pending.append(target.path)
                    names |= _members(view, target)
    return names
