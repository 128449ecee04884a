"""A second try at the uses that a language without declared types leaves unresolved.

A parameter holds what its callers pass, and an object may have the members of its subtypes. Neither
is ever the whole truth, so a use that is bound here is inferred and stays unresolved as well.

Finding a method's callers needs the types of other parameters in turn. Each level asks only the
one below it, down to the plain resolver, so no answer depends on the order of questions.
"""

from collections.abc import Iterable, Iterator

from graft.model import facts as f
from graft.model.graph import INFERRED
from graft.resolve import library
from graft.resolve.arguments import given
from graft.resolve.call_sites import CallSites
from graft.resolve.fields import inherited
from graft.resolve.hierarchy import Hierarchy
from graft.resolve.outside import POSSIBLE
from graft.resolve.resolver import Resolver
from graft.resolve.unit import Entity, Unit
from graft.resolve.uses import Use, bind
from graft.resolve.values import (
    AS_CALLEE,
    AS_TYPE,
    UNSURE,
    Bound,
    External,
    Foreign,
    Instance,
    Method,
    TypeVar,
    Value,
    Values,
    class_instances,
    definitions,
    entity_in,
    is_missing,
    merged,
)
from graft.resolve.wants import wanted

LEVELS = 4
"""Through how many calls a value is followed."""
_MOST_TYPES = 6
_MOST_TARGETS = 3
"""Where more methods fit a call on another object, most of them never run there."""
_YIELDS_ELEMENTS = "each"
_SETTLED = (Instance, Entity, External)


class Inference(Resolver):
    def __init__(self, plain: Resolver, hierarchy: Hierarchy, level: int = LEVELS) -> None:
        """Files, names, members and frameworks are the plain resolver's. Values are its own."""
        vars(self).update(vars(plain))
        self.start_evaluating()
        self._plain, self._hierarchy = plain, hierarchy
        self._below = Inference(plain, hierarchy, level - 1) if level > 1 else plain
        self._sites = CallSites(self._below, hierarchy)
        self._given: dict[tuple[Entity, int | str], Values] = {}

    def shed(self, unit: Unit) -> None:
        self.memo.forget(unit)
        self._below.shed(unit)

    def improve(self, unit: Unit, kind: int, expr: int, args: int, use: Use) -> Use:
        """What the plain resolver made of a use, with the targets that are found here."""
        is_operator = args == f.IF_FUNCTION and kind == f.CALLS
        if use.targets and not use.is_open() and self._may_be_replaced(unit, expr):
            use = use._replace(doubt=POSSIBLE)
        if not (use.is_open() or is_operator) or not self._is_own_member(unit, expr):
            return use
        known = {target.node for target in use.targets}
        targets = bind(self, unit, kind, expr, args).targets
        fresh = [each._replace(confidence=INFERRED) for each in targets if each.node not in known]
        if is_operator and (fresh or UNSURE in self._plain.slots(unit, expr)):
            use = use._replace(doubt=POSSIBLE)
        is_on_self = unit.exprs[_receiver(unit, expr)][f.OP] in (f.UNKNOWN, f.TYPEVAR, f.SUPER)
        if not is_on_self and (
            len(fresh) > _MOST_TARGETS or not unit.rules.universal.isdisjoint(unit.spelled(expr))
        ):
            return use
        return use._replace(targets=(*use.targets, *fresh)) if fresh else use

    def _may_be_replaced(self, unit: Unit, expr: int) -> bool:
        """Whether a subtype may give a bound use another receiver, or a method for its field."""
        return bool(self._overriding(unit, _receiver(unit, expr))) or any(
            not other.flags & f.HIDDEN
            for each in map(entity_in, definitions(self._plain.slots(unit, expr)))
            if each.flags & f.ACCESSOR and each.parent
            for subtype in self._sites.subtypes(each.parent)
            for other in subtype.unit.defined(subtype.index, each.symbol.short)
        )

    def lacking(self, unit: Unit, name: str, line: int) -> set[str]:
        """The inferred receivers on a line that lack a member, spelled alike in every view."""
        exprs = (unit.exprs[ref.expr] for ref in unit.refs_named([name]) if ref.line == line)
        return {
            repr(value)
            for op, *fields in exprs
            if op == f.MEMBER
            for value in self.values(unit, fields[0])
            if any(map(is_missing, self.members.of(unit, value, name, AS_CALLEE)))
        }

    def _is_own_member(self, unit: Unit, expr: int) -> bool:
        """Whether the repository has a method or a field that a use could mean."""
        name, having = next(iter(unit.spelled(expr)), "A"), self.view.having
        if name[0].isupper() or name == unit.rules.constructs:
            return False  # The users of a class are found by its name.
        stem = name.rstrip("=?")
        keys = (f.DEFINES + name, f.DEFINES + stem, f.FIELDS + stem)
        return any(map(having, keys))

    # --- Parameters ---

    def _values(self, unit: Unit, number: int) -> Values:
        if unit.exprs[number][f.OP] == f.GIVEN:
            _, function, slot = unit.exprs[number]
            return self._passed(unit.entity(function), slot)
        if unit.exprs[number][f.OP] == f.ARGUMENT:
            # One callee that is not known says nothing against what the others give a block.
            _, callee, args, slot = unit.exprs[number]
            callees = self.callees(unit, callee, args)
            return merged([self.calls.expected(unit, (each,), args, slot) for each in callees])
        plain = self._plain.values(unit, number)
        others = self._overriding(unit, number)
        if _is_settled(plain) and not others:
            return plain
        if unit.exprs[number][f.OP] == f.MEMBER:
            others = list(self._set_elsewhere(unit, number))
        found = super()._values(unit, number)
        held = [self.values(each.unit, each.symbol.value) for each in others]
        return merged([found, *held]) if held else found

    def _overriding(self, unit: Unit, call: int) -> list[Entity]:
        """The methods that may run instead of the one that a call names, and return otherwise."""
        if unit.exprs[call][f.OP] != f.CALL:
            return []
        slots = self._plain.slots(unit, unit.exprs[call][1])
        return [
            other
            for slot in slots
            if type(slot) is Bound and type(slot.receiver) is TypeVar
            for other in self._hierarchy.overriders(slot.entity)
        ]

    def _part(self, unit: Unit, wholes: Values, selector: str | int) -> Values:
        if selector != f.LENT:
            return super()._part(unit, wholes, selector)
        return tuple(_concrete(super()._part(unit, wholes, f.THIS)))

    def _set_elsewhere(self, unit: Unit, member: int) -> Iterator[Entity]:
        """The same field, where supertypes and subtypes assign to it."""
        for field in map(entity_in, definitions(self._plain.slots(unit, member))):
            if field.flags & f.ASSIGNED and field.parent:
                below = self._sites.subtypes(field.parent)
                others = [e for t in below for e in t.unit.defined(t.index, field.symbol.short)]
                yield from (e for e in (*inherited(self, field), *others) if e.flags & f.ASSIGNED)

    def _passed(self, function: Entity, slot: int | str) -> Values:
        if (function, slot) not in self._given:
            found = [
                value
                for unit, args in self._sites.of(function)
                for place, expr in given(unit.args(args))
                for value in _concrete(self._reaching(slot, unit, place, expr))
            ]
            self._given[function, slot] = (*self._few(found), UNSURE)
        return self._given[function, slot]

    def _reaching(self, slot: int | str, unit: Unit, place: int | str, expr: int) -> Values:
        """What one argument gives a parameter."""
        below, start, wanted_from = self._below, _rest_from(place), _rest_from(slot)
        if start is None and place != f.REST * 2:
            is_gathered = wanted_from is not None and type(place) is int and place >= wanted_from
            return below.values(unit, expr) if place == slot or is_gathered else ()
        if (source := _gathered_by(unit, expr)) and type(below) is Inference:
            # A function hands on its own arguments, which keep their keywords and their order.
            function, own_start = unit.entity(source[0]), _rest_from(source[1]) or 0
            if type(slot) is str and wanted_from is None:
                return below._passed(function, slot)
            if start is not None and type(slot) is int and slot >= start:
                return below._passed(function, slot - start + own_start)
        if start is not None and (wanted_from is not None or (type(slot) is int and slot >= start)):
            return self._part(unit, below.values(unit, expr), f.EACH)
        return ()

    def _few(self, values: list[Value]) -> list[Value]:
        """Many types are summed up by their furthest base classes."""
        found = sorted(_distinct(values), key=lambda each: type(each) is Foreign)
        if sum(type(each) is Instance for each in found) > _MOST_TYPES:
            found = _distinct(map(self._widened, found))
        return found[:_MOST_TYPES]

    def _widened(self, value: Value) -> Value:
        lineage = self.members.lineage(value.entity) if type(value) is Instance else ()
        classes = [e for e in lineage if type(e) is Instance and e.entity.kind == "class"]
        return classes[-1] if classes else value

    # --- Members ---

    def _slots(self, unit: Unit, number: int, want: int) -> Values:
        if unit.exprs[number][f.OP] != f.MEMBER or unit.exprs[number][-1][:1].isupper():
            return super()._slots(unit, number, want)
        _, receiver, name = unit.exprs[number]
        found: list[Value] = []
        for value in self.values(unit, receiver):
            slots = self.members.of(unit, value, name, want)
            found += slots if definitions(slots) else (*self._unseen(unit, value, name), *slots)
        return tuple(_distinct(found))

    def _unseen(self, unit: Unit, value: Value, name: str) -> Iterable[Value]:
        """A member that a value's own type is not seen to have."""
        if name == unit.rules.constructs and (type(value) is Entity or class_instances(value)):
            return (value,)
        bounds = value.bound if type(value) is TypeVar else (value,)
        instances = [each for each in bounds if type(each) is Instance and each.declared]
        found = [slot for each in instances for slot in self._of_subtypes(unit, each, name)]
        is_self = type(value) is TypeVar or (type(value) is Instance and value.bases_only)
        if len(found) > 1 and not is_self:
            return ()  # Nothing says which of the subtypes this object is.
        found = found or list(self._of_reopened(unit, bounds, name))
        return found or self._of_collection(unit, bounds, name)

    def _of_collection(self, unit: Unit, values: Values, name: str) -> Iterator[Value]:
        """What comes with a method that yields elements, or is much the same on any value."""
        for value in values:
            whole = Foreign(f.ANYTHING)
            if type(value) is Instance:
                lineage = self.members.lineage(value.entity)
                outside = [each for each in lineage if type(each) is Foreign]
                if not (listed := [e for e in outside if library.member(unit.rules, e, name)]):
                    continue
                each = self.members.on(value, _YIELDS_ELEMENTS, AS_CALLEE, value)
                block = self.calls.expected(unit, each, 0, f.TRAILING)
                whole = listed[0]._replace(args=(self.calls.received(unit, block, 0),))
            elif type(value) is Foreign and library.knows(unit.rules, value.name):
                continue
            if library.member(unit.rules, whole, name):
                yield Method(whole, name)

    def _of_subtypes(self, unit: Unit, instance: Instance, name: str) -> list[Value]:
        """For a mixin these are its hosts."""
        found: dict[Entity, Value] = {}
        for subtype in self._sites.subtypes(instance.entity):
            own = Instance(subtype)
            if instance.bases_only:
                slots = self._after(instance.entity, subtype, name)
            else:
                slots = self.members.on(own, name, AS_CALLEE, own)
            for slot in definitions(slots):
                found.setdefault(entity_in(slot), slot)
        return list(found.values())

    def _after(self, mixin: Entity, host: Entity, name: str) -> Values:
        """What `super` in a mixin means on one of its hosts."""
        twins, is_past = self.members.parts(mixin), False
        for each in self.members.lookup_order(host):
            if type(each) is Instance:
                parts = self.members.parts(each.entity) if is_past else ()
                if found := [e for part in parts for e in part.unit.defined(part.index, name)]:
                    return tuple(wanted(found, AS_CALLEE, host.unit.rules))
                is_past = is_past or each.entity in twins
        return ()

    def _of_reopened(self, unit: Unit, values: Values, name: str) -> Values:
        """What the repository adds to outside types that the values derive from, as to `Object`."""
        names: list[str] = []
        for value in values:
            for each in self.members.lineage(value.entity) if type(value) is Instance else (value,):
                if type(each) is Instance:
                    names.append(each.entity.symbol.name)
                elif type(each) is Foreign:
                    names.append(each.origin or each.name)
                elif type(each) is Entity:
                    names.append(f.TYPE)
        supertypes = [above for each in names for above in library.supertypes(unit.rules, each)]
        for dotted in supertypes:
            supertypes += [e for e in library.supertypes(unit.rules, dotted) if e not in supertypes]
        # Any type may replace what every object has, so that needs to be the repository's own.
        if name not in unit.rules.builtins:
            supertypes += library.supertypes(unit.rules, f.ANYTHING)
        for dotted in dict.fromkeys(supertypes):
            namespace, _, short = dotted.rpartition(".")
            types = definitions(self.names.in_namespace(unit, namespace, short, AS_TYPE))
            holder = Instance(entity_in(types[0])) if types else Foreign(short)
            if found := definitions(self.members.of(unit, holder, name, AS_CALLEE)):
                return tuple(found)
        return ()


def _receiver(unit: Unit, expr: int) -> int:
    op, *fields = unit.exprs[expr]
    return int(fields[0]) if op == f.MEMBER else 0


def _rest_from(slot: int | str) -> int | None:
    """The position from which a splat gathers or spreads arguments."""
    is_rest = type(slot) is str and slot.startswith(f.REST) and slot[1:].isdecimal()
    return int(str(slot)[1:]) if is_rest else None


def _gathered_by(unit: Unit, number: int) -> tuple[int, int | str] | None:
    """The function and the parameter, if an expression is one that gathers arguments."""
    if unit.exprs[number][f.OP] == f.INSTANCE:
        number = unit.exprs[number][-1]
    op, *fields = unit.exprs[number]
    is_rest = op == f.GIVEN and str(fields[1]).startswith(f.REST)
    return (fields[0], fields[1]) if is_rest else None


def _is_settled(values: Values) -> bool:
    """Whether no level can know more."""
    return bool(values) and all(
        all(map(_is_settled, each.args))
        if type(each) is Foreign
        else type(each) in _SETTLED and not is_missing(each)
        for each in values
    )


def _concrete(values: Values) -> Iterator[Value]:
    """The repository's objects and classes, and collections of them, as a callee sees them."""
    for value in values:
        if type(value) is TypeVar:
            yield from _concrete(value.bound)
        elif type(value) is Instance or (
            type(value) is Entity and value.kind not in f.CALLABLE_KINDS
        ):
            yield value
        elif type(value) is Foreign:
            args = tuple((*_concrete(each), UNSURE) for each in value.args)
            if any(len(each) > 1 for each in args):
                yield value._replace(args=args)


def _distinct(values: Iterable[Value]) -> list[Value]:
    """Values may hold dictionaries, so they cannot be hashed."""
    found: list[Value] = []
    for value in values:
        if value not in found:
            found.append(value)
    return found
