"""Evaluating the expressions of the facts, across files and in any language."""

import sys
from collections import defaultdict
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from graft.languages import rules_of
from graft.languages.rules import Files, Module, Rules
from graft.model import facts as f
from graft.resolve import library
from graft.resolve.calls import Calls
from graft.resolve.fields import initialised
from graft.resolve.generics import env_of, substitute
from graft.resolve.members import Members
from graft.resolve.memo import DEEPEST, Memo, Table
from graft.resolve.names import Names
from graft.resolve.narrowing import keyed, narrowed
from graft.resolve.reads import Reads, Watched
from graft.resolve.selectors import Selectors
from graft.resolve.unit import Entity, Unit, new
from graft.resolve.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    HOLDS,
    OPAQUE_VALUE,
    UNKNOWN,
    UNSURE,
    Bound,
    External,
    Field,
    Foreign,
    Instance,
    Method,
    Signature,
    TypeVar,
    Value,
    Values,
    class_instances,
    entity_of,
    is_missing,
    is_setter,
    merged,
)

if TYPE_CHECKING:
    from graft.resolve.dispatch import Dispatch
    from graft.resolve.evaluator import FrameworkHooks
    from graft.resolve.scoped.lookup import Scopes

_FRAMES_PER_QUESTION = 40
_ByExpression = dict[Unit, Table[int, Value]]


class Resolver:
    frameworks: "FrameworkHooks"
    """They ask the resolver in turn, so whoever makes it sets this."""

    def __init__(self, view: Files) -> None:
        self.reads: Reads = set()
        self.view: Files = Watched(view, self.reads)
        self.unwatched = view
        """For reading that is noted in another way, or only asks whether any file has a key."""
        self.start_evaluating()
        self.names, self.members = Names(self), Members(self)
        self._units: dict[str, Unit] = {}
        self._rules: dict[str, Rules] = {}
        sys.setrecursionlimit(max(sys.getrecursionlimit(), DEEPEST * _FRAMES_PER_QUESTION + 1000))

    def start_evaluating(self) -> None:
        """Make the parts that know what expressions hold."""
        self.memo = memo = Memo()
        self._remember = memo.remember
        self._known_values: _ByExpression = memo.by_unit(defaultdict(dict))
        self._known_slots: dict[int, _ByExpression] = {
            want: memo.by_unit(defaultdict(dict)) for want in (AS_VALUE, AS_CALLEE, AS_TYPE)
        }
        self.calls, self.selectors = Calls(self), Selectors(self)
        self._dispatch: Dispatch | None = None

    def dispatch(self) -> "Dispatch":
        if self._dispatch is None:
            from graft.resolve.dispatch import Dispatch

            self._dispatch = Dispatch(self)
        return self._dispatch

    @cached_property
    def scopes(self) -> "Scopes":
        from graft.resolve.scoped.lookup import Scopes

        return Scopes(self)

    def unit(self, path: str) -> Unit:
        unit = self._units.get(path)
        if unit is None:
            rules = self.rules(self.view.language(path))
            unit = self._units[path] = Unit(self.unwatched, path, rules, self.frameworks.label)
        return unit

    def visited(self) -> list[str]:
        return list(self._units)

    def rules(self, language: str) -> Rules:
        if language not in self._rules:
            kind = rules_of(language) if language else Rules
            self._rules[language] = kind(self.view, language)
        return self._rules[language]

    def definitions(self, asking: Unit, name: str) -> list[Entity]:
        """The symbols of a name, at any depth, in the files of one family of languages."""
        units = map(self.unit, self.view.having(f.DEFINES + name))
        return [each for unit in units if unit.family == asking.family for each in unit.named(name)]

    def shed(self, unit: Unit) -> None:
        """Free what can be loaded or worked out again for a file."""
        self.memo.forget(unit)
        unit.shed()

    # --- What an expression names ---

    def slots(self, unit: Unit, expr: int, want: int = AS_VALUE) -> Values:
        """The definitions and bindings that an expression names, through imports and exports."""
        if want == AS_CALLEE and not unit.rules.separate_calls:
            want = AS_VALUE
        table = self._known_slots[want][unit]
        known = table.get(expr)
        if type(known) is tuple:
            return known
        held = unit.exprs[expr]
        op = held[f.OP]
        if op == f.MEMBER:
            _, receiver, _ = held
            if not receiver or self._known_values[unit].get(receiver) == UNKNOWN:
                return UNKNOWN
        elif op == f.DEF:
            _, symbol = held
            return (unit.entity(symbol),)
        elif op == f.MODULE:
            _, specifier = held
            return (self.names.module(unit, specifier),)
        return self._remember(table, expr, self._slots, unit, expr, want)

    def settle(self, unit: Unit, expr: int, slots: Values) -> None:
        """Record what an expression names, where evaluating it would go round in a circle."""
        for want in (AS_VALUE, AS_TYPE):
            self._known_slots[want][unit][expr] = slots

    def _slots(self, unit: Unit, number: int, want: int) -> Values:
        expr = unit.exprs[number]
        op = expr[f.OP]
        if op == f.MEMBER:
            _, receiver, name = expr
            receivers = self.values(unit, receiver)
            if len(receivers) == 1:
                return self.members.of(unit, receivers[0], name, want)
            return merged([self.members.of(unit, each, name, want) for each in receivers])
        if op == f.NAME:
            _, name, scope, *is_type = expr
            found = self.names.lookup(unit, name, scope, AS_TYPE if is_type else want)
            is_generic = bool(is_type) and f.Name(*expr).is_generic
            if is_generic or (found and unit.rules.separate_generics):
                return self._by_arity(unit, f.Name(*expr), found, AS_TYPE if is_type else want)
            return found
        if op in (f.UNION, f.ALIAS):
            return merged([self.slots(unit, part, want) for part in f.operands(expr)])
        if op == f.FIRST:
            return self._first(unit, f.operands(expr), want)
        if op == f.INITIALISER:
            _, built, name = expr
            return initialised(self, unit, built, name)
        if op == f.SCOPED:
            return self.scopes.slots(unit, number)
        return (Field(unit, number),) if number else UNKNOWN

    def _by_arity(self, unit: Unit, name: f.Name, nearest: Values, want: int) -> Values:
        """A type that is generic where the name is not, or the reverse, hides nothing."""
        has_more = unit.rules.separate_generics
        others = self.names.beyond(unit, name.name, name.scope, want) if has_more else ()
        for found in chain([nearest], others):
            if fitting := tuple(slot for slot in found if _has_arity(slot, name)):
                return fitting
        return (External(name.name),)

    def _first(self, unit: Unit, choices: tuple[int, ...], want: int) -> Values:
        outside = []
        for choice in choices:
            slots = self.slots(unit, choice, want)
            if any(entity_of(slot) or type(slot) in (Field, Module) for slot in slots):
                return slots
            if unit.rules.namespaces and self._is_own_namespace(slots):
                return slots
            if not all(map(is_missing, slots)):
                outside.append(slots)
        for each in outside:
            if type(each[0]) is Method and library.lists(unit.rules, each[0]):
                return each
        # A name that needs no definition is surer than a member of an unknown owner.
        is_open = UNKNOWN in outside and (not slots or outside[-1] is not slots)
        return UNKNOWN if is_open else outside[-1] if outside else slots

    def _is_own_namespace(self, slots: Values) -> bool:
        only = slots[0] if len(slots) == 1 else None
        if type(only) is not External or only.missing or "." not in only.name:
            return False
        return bool(self.view.having(f.NAMESPACES + only.name))

    # --- What an expression holds ---

    def values(self, unit: Unit, expr: int) -> Values:
        if expr <= f.NOTHING:
            return (UNKNOWN, OPAQUE_VALUE, ())[expr]
        table = self._known_values[unit]
        known = table.get(expr)
        if type(known) is tuple:
            return known
        if (held := unit.exprs[expr])[f.OP] == f.MODULE:
            _, specifier = held
            return (self.names.module(unit, specifier),)
        return self._remember(table, expr, self._values, unit, expr)

    def _values(self, unit: Unit, number: int) -> Values:
        expr = unit.exprs[number]
        op = expr[f.OP]
        if op == f.UNION or op == f.ALIAS:
            return merged([self.values(unit, part) for part in f.operands(expr)])
        if op in f.NAMING:
            slots = self.slots(unit, number)
            return self._content(unit, slots[0]) if len(slots) == 1 else self.contents(unit, slots)
        if op == f.CALL:
            _, callee, args, *types = expr
            callees = self.callees(unit, callee, args)
            if callees == UNKNOWN:
                return UNKNOWN
            result = self.calls.result(unit, callees, args)
            return self._with_types(unit, result, callees, types, callee) if types else result
        if op == f.INSTANCE:
            _, named, *types = expr
            return self._instances(unit, named, self._each(unit, types) if types else ())
        if op == f.FOREIGN:
            _, name, *types = expr
            return (Foreign(name, self._each(unit, types) if types else ()),)
        if op == f.TYPEVAR:
            _, name, bound = expr
            return (TypeVar(name, self.values(unit, bound) if bound else ()),)
        if op == f.PART:
            _, whole, selector = expr
            return self._part(unit, self.values(unit, whole), selector)
        if op == f.FUNCTION:
            _, returned, *params = expr
            return (Signature(unit, tuple(("", 0, param) for param in params), returned, {}),)
        if op == f.ARGUMENT:
            _, callee, args, slot = expr
            return self.calls.expected(unit, self.callees(unit, callee, args), args, slot)
        if op == f.PARAMETER:
            _, function, position = expr
            return self.calls.received(unit, self.values(unit, function), position)
        if op == f.MARKED:
            return self.frameworks.value(unit, number) or self.values(unit, *f.operands(expr))
        if op == f.WITHOUT:
            return self._without(unit, *f.operands(expr))
        if op == f.GUARDED:
            return self._guarded(unit, *f.operands(expr))
        if op == f.SUPER:
            _, symbol = expr
            return tuple(each._replace(bases_only=True) for each in self.members.own(unit, symbol))
        if op == f.NARROWED:
            return narrowed(self.members, *self._each(unit, list(f.operands(expr))))
        if op == f.KEYED:
            _, whole, key = expr
            return keyed(self, unit, self.values(unit, whole), key)
        if op == f.IMPLICIT:
            _, what, *parts = expr
            return self.scopes.implicit(unit, what, parts)
        return UNKNOWN

    def _each(self, unit: Unit, exprs: list[int]) -> tuple[Values, ...]:
        return tuple([self.values(unit, expr) for expr in exprs])

    def _part(self, unit: Unit, wholes: Values, selector: str | int) -> Values:
        if selector == f.THIS:
            given = [w.args[0] for w in wholes if type(w) is Foreign and w.name == f.THIS]
            return merged(given) or (UNKNOWN if UNSURE in wholes else ())
        return merged([self.selectors.part(unit, whole, selector) for whole in wholes])

    def _without(self, unit: Unit, value: int, instance: int) -> Values:
        ruled_out = [each.entity for each in self.values(unit, instance) if type(each) is Instance]
        left = tuple(
            each
            for each in self.values(unit, value)
            if type(each) is not Instance
            or not any(self.members.derives(each.entity, other) for other in ruled_out)
        )
        return left or UNKNOWN

    def _guarded(self, unit: Unit, value: int, guard: int) -> Values:
        tested = self.calls.result(unit, self.callees(unit, guard), 0)
        proven = [each.args[0] for each in tested if type(each) is Foreign and each.name == f.GUARD]
        if len(proven) == len(tested) > 0 and UNKNOWN not in proven:
            return merged(proven)
        return self.values(unit, value)

    def _with_types(
        self, unit: Unit, result: Values, callees: Values, types: list[int], callee: int
    ) -> Values:
        """A call's result, with the type arguments that the call spells out."""
        args = self._each(unit, types)
        if result == OPAQUE_VALUE and any(type(each) is Instance for held in args for each in held):
            return UNKNOWN  # Outside code may hand back a type that it was told of.
        if unit.exprs[callee][f.OP] == f.SCOPED:
            return self.scopes.typed(result, callees, list(args))
        for entity in filter(None, map(entity_of, callees)):
            result = substitute(result, dict(zip(entity.symbol.type_params, args, strict=False)))
        return result

    def called(self, unit: Unit, number: int, args: int) -> Values:
        """What a call names, which may depend on its arguments."""
        if unit.rules.impls:
            return self.dispatch().called(unit, number, args)
        expr = unit.exprs[number]
        if expr[f.OP] == f.SCOPED:
            return self.slots(unit, number)
        slots = self.slots(unit, number, AS_CALLEE)
        if not unit.rules.falls_through or self.calls.may_fit(unit, slots, args):
            return slots
        last = unit.exprs[f.operands(expr)[-1]] if expr[f.OP] == f.FIRST else expr
        if last[f.OP] == f.NAME:
            bare = f.Name(*last)
            nearest = self.names.lookup(unit, bare.name, bare.scope, AS_CALLEE)
            for found in (nearest, *self.names.beyond(unit, bare.name, bare.scope, AS_CALLEE)):
                is_gone = len(found) == 1 and is_missing(found[0])
                if found and not is_gone and self.calls.may_fit(unit, found, args):
                    return found
        return slots

    def callees(self, unit: Unit, expr: int, args: int = 0) -> Values:
        if unit.rules.falls_through and unit.exprs[expr][f.OP] in (f.NAME, f.FIRST):
            return self.contents(unit, self.called(unit, expr, args))
        if unit.rules.impls:
            return self.dispatch().callees(unit, expr, args)
        if unit.rules.separate_calls and unit.exprs[expr][f.OP] in (f.NAME, f.MEMBER, f.FIRST):
            return self.contents(unit, self.slots(unit, expr, AS_CALLEE))
        return self.values(unit, expr)

    def contents(self, unit: Unit, slots: Values) -> Values:
        """What reading each of some slots gives."""
        if len(slots) == 1:
            return self._content(unit, slots[0])
        return merged([self._content(unit, slot) for slot in runtime_slots(slots)])

    def _content(self, unit: Unit, slot: Value) -> Values:
        if type(slot) is Field:
            return substitute(self.values(slot.unit, slot.expr), slot.env)
        if type(slot) is Entity or type(slot) is Bound:
            entity = slot if type(slot) is Entity else slot.entity
            if type(slot) is Bound and HOLDS in slot.env:
                return slot.env[HOLDS]
            if entity.kind in f.VALUE_KINDS or entity.flags & f.PROPERTY:
                if is_setter(entity):
                    return ()
                held = self.values(entity.unit, entity.symbol.value)
                return held if type(slot) is Entity else substitute(held, slot.env)
            if entity.kind not in f.CALLABLE_KINDS:
                return (entity,)
        elif type(slot) is Method:
            found = library.member(unit.rules, slot.receiver, slot.name)
            if found and found.is_field:
                return found.result()
        return (slot,)

    def _instances(self, unit: Unit, named: int, args: tuple[Values, ...]) -> Values:
        slots = self.slots(unit, named, AS_TYPE)
        if len(slots) == 1 and type(slots[0]) is Entity and slots[0].kind == "class":
            return (new(Instance, (slots[0], args, True, False)),)
        only = slots[0] if len(slots) == 1 else None
        if type(only) is External and (name := self.frameworks.type_name(unit, only.name)):
            return (Foreign(name, args),)
        types = [each for each in map(entity_of, slots) if each and each.kind in f.TYPE_KINDS]
        if unit.rules.impls and len(types) == 1:
            args = self.dispatch().with_defaults(types[0], args)
        # `Result` and `Result<T>` may be two types.
        types = [each for each in types if len(each.symbol.type_params) == len(args)] or types
        return merged([self.instance(each, args) for each in types or self.contents(unit, slots)])

    def instance(self, named: Value, args: tuple[Values, ...] = ()) -> Values:
        """A value of a type."""
        if type(named) is Entity:
            if named.kind == "type" and named.symbol.value:
                meaning = self.values(named.unit, named.symbol.value)
                return substitute(meaning, env_of(named.symbol.type_params, args))
            return (Instance(named, args),)
        if type(named) is External:
            dotted = named.name.replace("/", ".")
            return (Foreign(dotted.rpartition(".")[2], args, dotted),)
        if (held := class_instances(named)) is not None:
            return held
        if type(named) is Module and named.paths:
            # A module is a type when it exports one value that is, or when a file is a struct.
            whole = self.contents(self.unit(named.paths[0]), self.names.as_value((named,)))
            return tuple(Instance(each) if type(each) is Entity else named for each in whole)
        return (named,) if type(named) is TypeVar else UNKNOWN


def runtime_slots(slots: Values) -> Values:
    """Drop the interfaces and aliases that share their name with a value."""
    kept = tuple(
        slot for slot in slots if type(slot) is not Entity or slot.kind not in ("interface", "type")
    )
    return kept or slots


def _has_arity(slot: Value, name: f.Name) -> bool:
    if (entity := entity_of(slot)) is None:
        return True
    if name.is_generic:
        return bool(entity.symbol.type_params)
    # An alias may name a generic type without its arguments.
    is_named = entity.kind in f.TYPE_KINDS and entity.symbol.short == name.name
    return not (is_named and entity.symbol.type_params)
