"""Values that two things are known of: a second type, or the key that an element has."""

from typing import TYPE_CHECKING

from graft.model import facts as f
from graft.resolve.unit import Unit
from graft.resolve.values import (
    UNKNOWN,
    UNSURE,
    External,
    Foreign,
    Instance,
    TypeVar,
    Value,
    Values,
    merged,
)

if TYPE_CHECKING:
    from graft.resolve.evaluator import Evaluator, MemberLookup


def narrowed(members: "MemberLookup", held: Values, tested: Values) -> Values:
    """Those of some values that are of one of some types, each as the more specific of the two."""
    types = [each for each in tested if _says_something(each)]
    if not types:
        return held
    found = merged([_both(members, value, each) for value in held for each in types])
    is_open = UNSURE in tested and (UNSURE in held or not found)
    return merged([found or tuple(types), UNKNOWN if is_open else ()])


def _says_something(value: Value) -> bool:
    if type(value) is Foreign:
        return bool(value.origin) or any(each != UNKNOWN for each in value.args)
    return value is not UNSURE and type(value) is not External


def _both(members: "MemberLookup", value: Value, tested: Value) -> Values:
    if not _says_something(value):
        return (tested,)
    if _is_a(members, tested, value) and not _has_more_detail(value, tested):
        return (tested,)
    if _is_a(members, value, tested):
        return (value,)
    kinds = value.bound if type(value) is TypeVar else (value,)
    others = [each for each in kinds if _is_object(each) and not _is_a(members, tested, each)]
    if _is_class(tested) and any(map(_is_class, others)):
        return ()
    return (TypeVar("", (*others, tested)),) if others else (tested,)


def _is_a(members: "MemberLookup", value: Value, other: Value) -> bool:
    if type(other) is TypeVar:
        bounds = [each for each in other.bound if each is not UNSURE]
        return all(_is_a(members, value, each) for each in bounds)
    if type(value) is TypeVar:
        return any(_is_a(members, each, other) for each in value.bound)
    if type(other) is Instance:
        return type(value) is Instance and members.derives(value.entity, other.entity)
    kinds = members.lineage(value.entity) if type(value) is Instance else (value,)
    return type(other) is Foreign and any(
        type(each) is Foreign and each.name == other.name for each in kinds
    )


def _has_more_detail(value: Value, tested: Value) -> bool:
    """Of two values of one type: whether the first has what the second lacks."""
    if type(value) is TypeVar and value.name == f.SELF:
        return type(tested) is Instance and any(
            type(each) is Instance and each.entity is tested.entity for each in value.bound
        )
    if type(value) is Instance and type(tested) is Instance:
        return value.entity is tested.entity and not tested.args
    if type(value) is Foreign and type(tested) is Foreign:
        return any(e != UNKNOWN for e in value.args) and UNSURE in (tested.args or (UNKNOWN,))[-1]
    return False


def _is_object(value: Value) -> bool:
    return type(value) is Instance or (type(value) is Foreign and bool(value.origin))


def _is_class(value: Value) -> bool:
    return type(value) is Instance and value.entity.kind in ("class", "enum")


def keyed(resolver: "Evaluator", unit: Unit, wholes: Values, key: str) -> Values:
    return merged(
        [_entry(whole, key) or resolver.selectors.part(unit, whole, f.ITEM) for whole in wholes]
    )


def _entry(whole: Value, key: str) -> Values:
    entries = whole.args[1:] if type(whole) is Foreign and whole.name == f.SHAPED else ()
    named = (each for entry in entries for each in entry if type(each) is Foreign)
    return next((each.args[0] for each in named if each.name == f.entry_name(key)), ())
