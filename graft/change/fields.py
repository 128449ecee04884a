"""Which field of the older view is which of the newer. A field's text is also its owner's."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from graft.change.source import Source
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.view import View


class FieldPair(NamedTuple):
    old: Node | None
    new: Node | None
    is_edited: bool = False


_Fields = dict[tuple[str, int], int]
"""An owner's fields in source order, by name within it and the count of earlier namesakes."""


def is_stored(view: "View", field: Node) -> bool:
    """Whether it is a model's column or relation, which no assignment can stand in for."""
    symbol = view.outlines.symbol(field)
    if symbol.flags & f.ASSIGNED or not view.graph.has_frameworks:
        return False
    is_supplied = view.links(field.path).exprs[symbol.value][f.OP] == f.MARKED
    return any(
        field in table.columns.values()
        or (is_supplied and table.node == (field.path, symbol.parent))
        for table in view.graph.tree.tables()
    )


def pair_fields(
    before: "View",
    old: Mapping[str, Source],
    new: Mapping[str, Source],
    successors: Mapping[Node, Node],
) -> Iterator[FieldPair]:
    """The fields of the owners that both sides have. The others came or went with their owner."""
    later = {path: _by_owner(source) for path, source in new.items()}
    for path, source in old.items():
        earlier = _by_owner(source)
        for owner in (FILE, *source.visible):
            if heir := successors.get(Node(path, owner)):
                was, now = earlier.get(owner, {}), later[heir.path].get(heir.index, {})
                unstored = {
                    key
                    for key in was.keys() & now.keys()
                    if new[heir.path].symbols[now[key]].flags & f.ASSIGNED
                    and is_stored(before, Node(path, was[key]))
                }
                now = {key: index for key, index in now.items() if key not in unstored}
                yield from _pairs(source, was, new[heir.path], now)


def _by_owner(source: Source) -> dict[int, _Fields]:
    symbols = source.symbols
    owners: dict[int, _Fields] = {}
    counts: dict[tuple[int, str], int] = {}
    hidden = [n for n, s in enumerate(symbols) if s.kind == f.FIELD and s.flags & f.HIDDEN]
    for index in sorted(hidden, key=lambda n: symbols[n].start):
        owner = index
        while owner != FILE and symbols[owner].flags & f.HIDDEN:
            owner = symbols[owner].parent
        name = symbols[index].name.removeprefix("" if owner == FILE else symbols[owner].name)
        count = counts[owner, name] = counts.get((owner, name), -1) + 1
        owners.setdefault(owner, {})[name, count] = index
    return owners


def _pairs(old: Source, was: _Fields, new: Source, now: _Fields) -> Iterator[FieldPair]:
    for key in was.keys() & now.keys():
        is_edited = _text(old, was[key]).split() != _text(new, now[key]).split()
        yield FieldPair(Node(old.path, was[key]), Node(new.path, now[key]), is_edited)
    added: dict[object, list[int]] = {}
    for place, index in reversed(list(_unpaired(new, now, was))):
        added.setdefault(place, []).append(index)
    for place, index in _unpaired(old, was, now):
        renamed = Node(new.path, added[place].pop()) if added.get(place) else None
        yield FieldPair(Node(old.path, index), renamed)
    yield from (FieldPair(None, Node(new.path, n)) for rest in added.values() for n in rest)


def _unpaired(source: Source, own: _Fields, other: _Fields) -> Iterator[tuple[object, int]]:
    """The fields of one side alone, with what a rename keeps: its place and its other words."""
    previous = None
    for key, index in own.items():
        if key in other:
            previous = key
            continue
        name = _folded(source.symbols[index].short.encode())
        words = map(_folded, re.findall(rb"[\w\x80-\xff]+", _text(source, index)))
        yield (previous, *(word for word in words if word != name)), index


def _folded(word: bytes) -> bytes:
    """A tag or a parameter may spell the name in another style."""
    return word.lower().translate(None, b"_#$@")


def _text(source: Source, index: int) -> bytes:
    return source.text[source.symbols[index].start : source.symbols[index].end]
