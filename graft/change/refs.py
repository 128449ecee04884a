"""Picking a few of a file's uses, without making a record of each."""

from collections.abc import Collection, Iterator
from itertools import compress, count
from typing import TYPE_CHECKING

from graft.model.facts import Ref, spelled

if TYPE_CHECKING:
    from graft.index.view import View

_WIDTH = len(Ref._fields)


def refs_with(
    view: "View", path: str, field: str, values: Collection[int]
) -> Iterator[tuple[Ref, list[str]]]:
    """Those whose field has one of these values, each with the names that it spells."""
    exprs, _, refs = view.links(path)
    column = refs[Ref._fields.index(field) :: _WIDTH]
    for at in compress(count(0, _WIDTH), map(values.__contains__, column)):
        ref = Ref(*refs[at : at + _WIDTH])
        yield ref, spelled(exprs, view.outline(path), ref.expr)


def names_with(view: "View", path: str, field: str, values: set[int]) -> set[str]:
    return {name for _, names in refs_with(view, path, field, values) for name in names}
