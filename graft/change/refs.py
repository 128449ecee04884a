"""Picking a few of a file's uses, without making a record of each."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from graft.model.facts import Ref, refs_where, spelled

if TYPE_CHECKING:
    from graft.index.view import View


def refs_with(
    view: "View", path: str, field: str, values: Collection[int]
) -> Iterator[tuple[Ref, list[str]]]:
    """Those whose field has one of these values, each with the names that it spells."""
    exprs, _, refs = view.links(path)
    for ref in refs_where(refs, field, values):
        yield ref, spelled(exprs, view.outline(path), ref.expr)


def names_with(view: "View", path: str, field: str, values: set[int]) -> set[str]:
    return {name for _, names in refs_with(view, path, field, values) for name in names}
