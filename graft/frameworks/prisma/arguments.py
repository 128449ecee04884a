"""The fields that a query's arguments name, by the shape that the client gives each clause."""

from collections.abc import Iterator

from graft.model.calls import Argument
from graft.model.patterns import lazy_pattern

ARGUMENTS, FILTER, SELECTION, ORDER, DATA = "arguments", "where", "select", "orderBy", "data"
"""What an object may be."""
CLAUSES = {
    **dict.fromkeys(("where", "cursor", "having"), FILTER),
    **dict.fromkeys(("select", "include", "omit"), SELECTION),
    **dict.fromkeys(("_count", "_sum", "_avg", "_min", "_max"), SELECTION),
    **dict.fromkeys(("data", "create", "update"), DATA),
    "orderBy": ORDER,
}
_LISTS = ("by", "distinct")
_CONNECTIVES = ("AND", "OR", "NOT")
_QUANTIFIERS = ("some", "every", "none", "is", "isNot")
_COMPARISONS = lazy_pattern(
    r"equals|in|not(?:In)?|[lg]te?|contains|(?:starts|ends)With|has(?:Some|Every)?"
)
_WRITES = {
    **dict.fromkeys(("connect", "disconnect", "set", "delete", "deleteMany"), FILTER),
    **dict.fromkeys(("createMany", "connectOrCreate", "upsert", "updateMany"), ARGUMENTS),
    **dict.fromkeys(("create", "update"), DATA),
}
_DEEPEST = 16

Named = tuple[tuple[str, ...], str, int]
"""The relations that lead to a field, its name, and the line."""


def fields_in(
    given: Argument, shape: str, path: tuple[str, ...] = (), depth: int = 0
) -> Iterator[Named]:
    if depth > _DEEPEST:
        return
    for each in given.items:
        yield from fields_in(each, shape, path, depth + 1)
    for key, value in given.pairs:
        if not (name := key.string):
            continue
        if shape == ARGUMENTS and name in _LISTS:
            yield from ((path, each.string, each.line) for each in value.each if each.string)
        elif inner := _operator(name, shape, bool(path)):
            yield from fields_in(value, inner, path, depth + 1)
        elif shape != ARGUMENTS and not (path and shape == FILTER and _COMPARISONS.fullmatch(name)):
            yield path, name, key.line
            yield from _below(value, shape, (*path, name), depth + 1)


def _operator(name: str, shape: str, is_nested: bool) -> str:
    """The shape of what a key holds, if the key is no field."""
    if shape == ARGUMENTS:
        return CLAUSES.get(name, "")
    if name.startswith("_"):
        return ARGUMENTS if shape == SELECTION else shape
    is_logic = name in _CONNECTIVES or (is_nested and name in _QUANTIFIERS)
    return FILTER if shape == FILTER and is_logic else ""


def _below(value: Argument, shape: str, path: tuple[str, ...], depth: int) -> Iterator[Named]:
    """What is given for a field, should that be a relation."""
    if shape != DATA:
        yield from fields_in(value, ARGUMENTS if shape == SELECTION else shape, path, depth)
        return
    for name, written in value.entries.items():
        for each in written.each if name in _WRITES else ():
            is_wrapped = name == "update" and "data" in each.entries
            yield from fields_in(each, ARGUMENTS if is_wrapped else _WRITES[name], path, depth)
