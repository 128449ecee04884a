"""Binding one use of a name to its targets."""

from collections.abc import Iterable, Sequence

from graft.languages.rules import Module
from graft.model import facts as f
from graft.model.facts import CALLS, FILE, REFERENCES
from graft.model.graph import EXACT, INFERRED, Node
from graft.model.tuples import NamedTuple
from graft.resolve.arguments import misfit
from graft.resolve.fields import accessed, inherited
from graft.resolve.outside import POSSIBLE, SURE, UNLIKELY, doubt_of
from graft.resolve.resolver import Resolver, runtime_slots
from graft.resolve.unit import Entity, Unit, new
from graft.resolve.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    HOLDS,
    UNKNOWN,
    UNSURE,
    Bound,
    Definition,
    External,
    Field,
    Foreign,
    Instance,
    Method,
    TypeVar,
    Value,
    Values,
    class_instances,
    definitions,
    entity_in,
    entity_of,
    is_setter,
)

_LONGEST_ALIAS_CHAIN = 6
_NO_ARGUMENTS = f.Args(0, False, (), ())
_CALLED_THROUGH = f.TYPE_KINDS | {"object"}
"""A call of one of these that holds something else, such as an `invoke`, only refers to it."""
_PLAINLY_CALLED = f.CALLABLE_KINDS | {"class"}


class Target(NamedTuple):
    node: Node
    kind: int
    confidence: str
    receiver: Node | None = None


class Use(NamedTuple):
    targets: tuple[Target, ...]
    unresolved: bool
    """It may mean something other than the targets, and nothing says what."""
    missing: bool = False
    doubt: int = SURE
    """If it leads to outside code: whether that may hand it on to a definition here."""

    def is_open(self) -> bool:
        """Whether to list it as unresolved, for a definition of its name."""
        return self.unresolved or self.doubt == POSSIBLE


ELSEWHERE, _UNRESOLVED, _MISSING = Use((), False), Use((), True), Use((), True, True)
_OUTSIDE = {SURE: ELSEWHERE} | {each: Use((), False, False, each) for each in (UNLIKELY, POSSIBLE)}


def bind(resolver: Resolver, unit: Unit, kind: int, expr: int, args: int) -> Use:
    if kind != CALLS:
        is_type = kind in f.INHERITANCE or (args == f.AS_A_TYPE and kind == REFERENCES)
        slots = resolver.slots(unit, expr, AS_TYPE if is_type else AS_VALUE)
    elif unit.rules.falls_through or unit.rules.impls:
        slots = resolver.called(unit, expr, args)
    else:
        slots = resolver.slots(unit, expr, AS_CALLEE)
    if args == f.IF_FUNCTION and kind == CALLS:
        functions, _ = _split(_followed(resolver, resolver.names.as_value(slots), []))
        # `Cart(...)` does not run the method that calling a cart would.
        functions = [each for each in functions if not _needs_instance(each)]
        found_targets = (_target(each, CALLS, len(functions) == 1) for each in functions)
        # An operator may be ours where nothing is known of its receiver. Any call may be `invoke`.
        is_open = slots == UNKNOWN and unit.exprs[expr][f.OP] == f.SCOPED
        is_open = is_open and "invoke" not in unit.spelled(expr)
        return Use(tuple(filter(None, found_targets)), False, False, POSSIBLE if is_open else SURE)
    if slots == UNKNOWN or not slots:
        return _UNRESOLVED
    if len(slots) == 1 and (plain := _plainly(resolver, unit, slots[0], kind)) is not None:
        return plain
    if kind == CALLS:
        targets = _called(resolver, unit, slots, args)
    elif kind in f.INHERITANCE:
        found = _followed(resolver, resolver.names.as_value(slots), [])
        types = [each for each in map(entity_of, found) if each and each.kind in f.TYPE_KINDS]
        targets = [_target(each, kind, True) for each in types or definitions(found)]
    else:
        written = args == f.WRITTEN or unit.exprs[expr][f.OP] == f.INITIALISER
        targets = _read(resolver, slots, kind, written)
    gone = [slot.missing for slot in slots if type(slot) is External]
    return Use(
        tuple(target for target in targets if target),
        UNSURE in slots or any(gone),
        len(gone) == len(slots) and all(gone),
        max(doubt_of(unit.rules, slot) for slot in slots),
    )


def _needs_instance(function: Definition) -> bool:
    """Whether an instance's method was found on its class."""
    if type(function) is not Bound or class_instances(function.receiver) is None:
        return False
    return function.entity.unit.rules.implicit_self and not function.entity.flags & f.STATIC


def _plainly(resolver: Resolver, unit: Unit, only: Value, kind: int) -> Use | None:
    """Most uses name one thing that needs no choosing and no following."""
    if type(only) is Bound or type(only) is Entity:
        entity = only if type(only) is Entity else only.entity
        constructors = []
        if kind == CALLS:
            is_plain = not entity.unit.rules.overloading and entity.kind in _PLAINLY_CALLED
            if is_plain and entity.kind == "class":
                constructors = resolver.calls.constructors(entity)
                is_plain = len(constructors) < 2 and not unit.rules.overloading
        elif kind not in f.INHERITANCE:
            is_plain = not entity.flags & (f.PROPERTY | f.ASSIGNED)
        else:
            is_plain = entity.kind == "class"
        if not is_plain or (target := _target(only, kind, True)) is None:
            return None
        if not constructors:
            return new(Use, ((target,), False, False, SURE))
        built = _target(constructors[0].entity, kind, True)
        return built and new(Use, ((target, built), False, False, SURE))
    if type(only) is External and only.missing:
        return _MISSING
    if type(only) is External or type(only) is Method:
        return _OUTSIDE[doubt_of(unit.rules, only)]
    return ELSEWHERE if kind == REFERENCES else None


def _read(resolver: Resolver, slots: Values, kind: int, written: bool) -> list[Target | None]:
    targets: list[Target | None] = []
    named = {each.symbol.name for each in map(entity_of, slots) if each}
    sure = len(named) == 1 and UNSURE not in slots
    if len(slots) > 1:
        slots = tuple(slot for slot in slots if is_setter(entity_of(slot)) == written) or slots
    for slot in slots:
        if type(slot) is Entity or type(slot) is Bound:
            runs = entity_in(slot).flags & f.PROPERTY and kind == REFERENCES and not written
            targets.append(_target(slot, CALLS if runs else kind, sure))
            targets += _same_fields(resolver, slot, sure)
        elif type(slot) is Module and kind == f.IMPORTS:
            targets += [Target(Node(path, FILE), kind, EXACT) for path in slot.paths]
    return targets


def _same_fields(resolver: Resolver, slot: Definition, sure: bool) -> list[Target | None]:
    """A use of a field that a class only assigns to is one of the field that it inherits, too."""
    if type(slot) is not Bound or not slot.entity.flags & f.ASSIGNED:
        return []
    fields = inherited(resolver, slot.entity)
    return [_target(slot._replace(entity=each), REFERENCES, sure) for each in fields]


def _called(resolver: Resolver, unit: Unit, slots: Values, args: int) -> list[Target | None]:
    passed: list[Definition] = []
    found = _followed(resolver, runtime_slots(resolver.names.as_value(slots)), passed)
    functions, others = _split(found)
    shape = unit.args(args)
    if others and shape == _NO_ARGUMENTS:
        # C++ cannot tell `Colour c;` from `Cart c;`, which runs a constructor.
        others = [each for each in others if entity_in(each).kind != "enum"]
    functions = [
        each
        for each in resolver.calls.choose(unit, functions, args)
        if not _may_be_overloaded_outside(resolver, each)
        or not misfit(resolver.calls.signature(each).params, shape)
    ]
    sure = (
        len(functions) + len(others) == 1 and UNSURE not in slots and Field not in map(type, slots)
    )
    # A field may be given another function later.
    sure = sure and not any(entity_in(each).flags & f.HIDDEN for each in passed)
    targets = [_target(each, CALLS, sure) for each in (*functions, *others)]
    for each in others:
        if (entity := entity_in(each)).kind in f.TYPE_KINDS:
            chosen = resolver.calls.choose(unit, resolver.calls.constructors(entity), args)
            targets += [
                _target(entity_in(one), CALLS, sure and len(chosen) == 1)
                for one in chosen
                if not (unit.rules.overloading and entity_in(one).flags & f.WRAPPED)
                or not misfit(resolver.calls.signature(one).params, shape)
            ]
    if not targets:
        # A component that is a whole file.
        files = [path for each in found if type(each) is Module for path in each.paths]
        targets = [Target(Node(path, FILE), CALLS, EXACT) for path in files[:1]]
    targets += [each for slot in (*others, *passed) for each in _same_fields(resolver, slot, True)]
    return targets + [_target(each, REFERENCES, True) for each in passed]


def _split(found: Iterable[Value]) -> tuple[list[Definition], list[Definition]]:
    """The functions among some slots, and the other definitions."""
    functions: list[Definition] = []
    others: list[Definition] = []
    for slot in definitions(found):
        (functions if entity_in(slot).kind in f.CALLABLE_KINDS else others).append(slot)
    if functions and others:
        # A namespace that shares a function's name is not what a call means.
        others = [slot for slot in others if entity_in(slot).kind not in f.CONTAINER_KINDS]
    return functions, others


def _followed(
    resolver: Resolver, slots: Values, passed: list[Definition], depth: int = 0
) -> list[Value]:
    """Slots with each variable or field that only renames a function or a type replaced by it."""
    found = []
    for slot in slots:
        unit, expr, entity = None, 0, entity_of(slot)
        if type(slot) is Field:
            unit, expr = slot.unit, slot.expr
        elif entity and entity.kind in f.VALUE_KINDS:
            unit, expr = entity.unit, entity.symbol.value
        elif type(slot) is Bound and HOLDS in slot.env and slot.entity.kind in _CALLED_THROUGH:
            passed.append(slot)
            continue
        elif entity and entity.kind == "type":
            unit, expr = entity.unit, f.type_named(entity.unit.exprs, entity.symbol.value)
        meant = []
        if unit and unit.exprs[expr][f.OP] in f.NAMING and depth < _LONGEST_ALIAS_CHAIN:
            inner = runtime_slots(resolver.names.as_value(resolver.slots(unit, expr)))
            meant = [
                each
                for each in _followed(resolver, inner, [], depth + 1)
                if (real := entity_of(each))
                and not real.flags & f.PROPERTY
                and (real.kind in f.CALLABLE_KINDS or real.kind in f.TYPE_KINDS)
            ]
        if meant:
            passed += definitions([slot])
        found += meant or [slot]
    return found


def _target(slot: Definition, kind: int, sure: bool) -> Target | None:
    receiver = None
    entity = slot if type(slot) is Entity else slot.entity
    if type(slot) is Bound:
        held = slot.receiver
        if type(held) is Foreign and (own := class_instances(held)) and type(own[0]) is TypeVar:
            held = own[0]  # A class method's receiver may be any subclass.
        if type(held) is TypeVar and held.bound:
            held = held.bound[0]
        if type(held) is Instance:
            sure = sure and held.declared
            if not held.bases_only:
                receiver = held.entity.node
    elif entity.flags & f.ABSTRACT and entity.unit.rules.generic_functions:
        receiver = entity.node
    if entity.flags & f.HIDDEN:
        if entity.flags & f.ACCESSOR:
            entity = accessed(entity)
        if entity.kind == f.FIELD:
            # Calling what a field holds only reads the field.
            kind = kind if kind == f.IMPORTS else REFERENCES
        elif entity.flags & f.HIDDEN:
            return None
    return new(Target, (entity.node, kind, EXACT if sure else INFERRED, receiver))


def misfit_of(resolver: Resolver, unit: Unit, expr: int, args: int) -> str:
    """Why a call's arguments surely fit nothing that it may run. Empty if they may fit."""
    if not args or not unit.rules.checks_arguments:
        return ""
    if unit.rules.falls_through and not unit.complete:
        # What the call means may be a definition that the parser lost.
        return ""
    reasons: list[tuple[int, str]] = []
    slots = runtime_slots(resolver.names.as_value(resolver.called(unit, expr, args)))
    for slot in slots:
        if type(slot) is not Entity and type(slot) is not Bound:
            return ""
        entity = entity_in(slot)
        if entity.flags & f.PROPERTY or (type(slot) is Bound and HOLDS in slot.env):
            return ""
        options: Sequence[Definition] = [slot]
        if entity.kind in f.TYPE_KINDS:
            options = resolver.calls.constructors(entity)
            if not options or not _builds_plainly(resolver, entity, entity_in(options[0])):
                return ""
        elif entity.kind not in f.CALLABLE_KINDS or _may_be_overloaded_outside(resolver, slot):
            return ""
        for option in options:
            function = entity_in(option)
            if function.flags & f.WRAPPED or not function.unit.rules.checks_arguments:
                return ""
            why = misfit(resolver.calls.signature(option).params, unit.args(args))
            reasons.append((function.flags, why))
    if not unit.rules.overloading:
        # Without overloads a prototype has no defaults either, and may only be out of date.
        prototype = f.HIDDEN | f.ABSTRACT
        reasons = [
            (flags, why) for flags, why in reasons if flags & prototype != prototype
        ] or reasons
    # Overload signatures hide the implementation's own; a prototype only adds defaults to it.
    overloads = [why for flags, why in reasons if flags & f.HIDDEN and not flags & f.ABSTRACT]
    are_all = overloads and not (unit.rules.catch_all or unit.rules.overloading)
    judged = overloads if are_all else [why for _, why in reasons]
    return judged[0] if judged and all(judged) else ""


def _builds_plainly(resolver: Resolver, built: Entity, constructor: Entity) -> bool:
    """Whether nothing unseen can come between a class and the constructor that was found."""
    for ancestor in resolver.members.lineage(built):
        if type(ancestor) is not Instance:
            return False
        if constructor.parent in resolver.members.parts(ancestor.entity):
            return True
        if ancestor.entity.flags & f.WRAPPED:
            return False
    return False


def _may_be_overloaded_outside(resolver: Resolver, slot: Value) -> bool:
    if type(slot) is not Bound or not slot.entity.unit.rules.overloading:
        return False
    held = slot.receiver
    if type(held) is TypeVar and held.bound:
        held = held.bound[0]
    if type(held) is Foreign and held.name != "type":
        return True
    lineage = resolver.members.lineage(held.entity) if type(held) is Instance else ()
    if slot.entity.unit.rules.impls and type(held) is Instance:
        lineage = ()  # A type's own method hides those of outside traits.
    is_builtin = slot.entity.symbol.short in slot.entity.unit.rules.builtins
    lacks, name = slot.entity.unit.rules.surely_lacks, slot.entity.symbol.short
    return is_builtin or not all(
        type(each) is Instance or (type(each) is Foreign and lacks(each.name, name))
        for each in lineage
    )
