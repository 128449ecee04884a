"""Evaluating the expressions of the facts, across files and in any language."""

import sys

from graft.languages import rules_of
from graft.languages.rules import Files, Module, Rules
from graft.model import facts as f
from graft.resolve import library
from graft.resolve.calls import Calls
from graft.resolve.generics import env_of, substitute
from graft.resolve.members import Members
from graft.resolve.memo import DEEPEST, Memo
from graft.resolve.names import Names
from graft.resolve.selectors import Selectors
from graft.resolve.unit import Unit
from graft.resolve.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    OPAQUE_VALUE,
    UNKNOWN,
    UNSURE,
    Bound,
    Entity,
    External,
    Field,
    Foreign,
    Instance,
    Method,
    Signature,
    TypeVar,
    Value,
    Values,
    entity_of,
    is_missing,
    is_setter,
    merged,
    new,
)

_FRAMES_PER_QUESTION = 16


class Resolver:
    def __init__(self, view: Files) -> None:
        self.view = view
        self.remember = Memo().remember
        self.names, self.members, self.calls = Names(self), Members(self), Calls(self)
        self.selectors = Selectors(self)
        self.added: dict[tuple[str, str], Values] = {}
        self._units: dict[str, Unit] = {}
        self._rules: dict[str, Rules] = {}
        sys.setrecursionlimit(max(sys.getrecursionlimit(), DEEPEST * _FRAMES_PER_QUESTION + 1000))

    def unit(self, path: str) -> Unit:
        unit = self._units.get(path)
        if unit is None:
            unit = self._units[path] = Unit(self.view, path, self.rules(self.view.language(path)))
        return unit

    def rules(self, language: str) -> Rules:
        if language not in self._rules:
            kind = rules_of(language) if language else Rules
            self._rules[language] = kind(self.view, language)
        return self._rules[language]

    # --- What an expression names ---

    def slots(self, unit: Unit, expr: int, want: int = AS_VALUE) -> Values:
        """The definitions and bindings that an expression names, through imports and exports."""
        if want == AS_CALLEE and not unit.rules.separate_calls:
            want = AS_VALUE
        key = expr * 4 + want
        known: Values | None = unit.memo.get(key)
        if type(known) is tuple:
            return known
        held = unit.exprs[expr]
        if held[0] == f.MEMBER:
            if not held[1] or unit.memo.get(held[1] * 4 + 3) == UNKNOWN:
                return UNKNOWN
        elif held[0] == f.DEF:
            return (unit.entity(held[1]),)
        elif held[0] == f.MODULE:
            return (self.names.module(unit, held[1]),)
        return self.remember(unit.memo, key, self._slots, unit, expr, want)

    def _slots(self, unit: Unit, number: int, want: int) -> Values:
        expr = unit.exprs[number]
        op = expr[0]
        if op == f.MEMBER:
            receivers = self.values(unit, expr[1])
            if len(receivers) == 1:
                return self.members.of(unit, receivers[0], expr[2], want)
            return merged([self.members.of(unit, each, expr[2], want) for each in receivers])
        if op == f.NAME:
            found = self.names.lookup(unit, expr[1], expr[2], AS_TYPE if len(expr) > 3 else want)
            if len(expr) > 4:
                generic = (s for s in found if not (e := entity_of(s)) or e.symbol.type_params)
                return tuple(generic) or (External(expr[1]),)
            return found
        if op in (f.UNION, f.ALIAS):
            return merged([self.slots(unit, part, want) for part in expr[1:]])
        if op == f.FIRST:
            return self._first(unit, expr[1:], want)
        return (Field(unit, number),) if number else UNKNOWN

    def _first(self, unit: Unit, choices: tuple[int, ...], want: int) -> Values:
        outside = []
        for choice in choices:
            slots = self.slots(unit, choice, want)
            if any(entity_of(slot) or type(slot) in (Field, Module) for slot in slots):
                return slots
            if not all(map(is_missing, slots)):
                outside.append(slots)
        for each in outside:
            if type(each[0]) is Method and library.member(unit.rules, *each[0]):
                return each
        # A name that needs no definition is surer than a member of an unknown owner.
        is_open = UNKNOWN in outside and (not slots or outside[-1] is not slots)
        return UNKNOWN if is_open else outside[-1] if outside else slots

    # --- What an expression holds ---

    def values(self, unit: Unit, expr: int) -> Values:
        if expr <= f.NOTHING:
            return (UNKNOWN, OPAQUE_VALUE, ())[expr]
        key = expr * 4 + 3
        known: Values | None = unit.memo.get(key)
        if type(known) is tuple:
            return known
        if (held := unit.exprs[expr])[0] == f.MODULE:
            return (self.names.module(unit, held[1]),)
        return self.remember(unit.memo, key, self._values, unit, expr)

    def _values(self, unit: Unit, number: int) -> Values:
        expr = unit.exprs[number]
        op = expr[0]
        if op == f.UNION or op == f.ALIAS:
            return merged([self.values(unit, part) for part in expr[1:]])
        if op in f.NAMING:
            slots = self.slots(unit, number)
            return self._content(unit, slots[0]) if len(slots) == 1 else self.contents(unit, slots)
        if op == f.CALL:
            callees = self.callees(unit, expr[1], expr[2])
            if callees == UNKNOWN:
                return UNKNOWN
            result = self.calls.result(unit, callees, expr[2])
            return self._with_types(unit, result, callees, expr[3:]) if len(expr) > 3 else result
        if op == f.INSTANCE:
            args = tuple([self.values(unit, arg) for arg in expr[2:]]) if len(expr) > 2 else ()
            return self._instances(unit, expr[1], args)
        if op == f.FOREIGN:
            return (Foreign(expr[1], tuple([self.values(unit, arg) for arg in expr[2:]])),)
        if op == f.TYPEVAR:
            return (TypeVar(expr[1], self.values(unit, expr[2]) if expr[2] else ()),)
        if op == f.PART:
            wholes = self.values(unit, expr[1])
            if expr[2] == f.THIS:
                given = [w.args[0] for w in wholes if type(w) is Foreign and w.name == f.THIS]
                return merged(given) or (UNKNOWN if UNSURE in wholes else ())
            return merged([self.selectors.part(unit, whole, expr[2]) for whole in wholes])
        if op == f.FUNCTION:
            return (Signature(unit, tuple(("", 0, param) for param in expr[2:]), expr[1], {}),)
        if op == f.ARGUMENT:
            return self.calls.expected(unit, self.callees(unit, expr[1], expr[2]), expr[2], expr[3])
        if op == f.PARAMETER:
            return self.calls.received(unit, self.values(unit, expr[1]), expr[2])
        if op == f.WITHOUT:
            ruled_out = [
                each.entity for each in self.values(unit, expr[2]) if type(each) is Instance
            ]
            return (
                tuple(
                    each
                    for each in self.values(unit, expr[1])
                    if type(each) is not Instance
                    or not any(self.members.derives(each.entity, other) for other in ruled_out)
                )
                or UNKNOWN
            )
        if op == f.GUARDED:
            tested = self.calls.result(unit, self.callees(unit, expr[2]), 0)
            proven = [
                each.args[0] for each in tested if type(each) is Foreign and each.name == f.GUARD
            ]
            return (
                merged(proven)
                if len(proven) == len(tested) > 0 and UNKNOWN not in proven
                else self.values(unit, expr[1])
            )
        if op == f.SUPER:
            return tuple(each._replace(bases_only=True) for each in self.members.own(unit, expr[1]))
        return UNKNOWN

    def _with_types(self, unit: Unit, result: Values, callees: Values, types: f.Expr) -> Values:
        """A call's result, with the type arguments that the call spells out."""
        args = [self.values(unit, each) for each in types]
        if result == OPAQUE_VALUE and any(type(each) is Instance for held in args for each in held):
            return UNKNOWN  # Outside code may hand back a type that it was told of.
        for entity in filter(None, map(entity_of, callees)):
            result = substitute(result, dict(zip(entity.symbol.type_params, args, strict=False)))
        return result

    def called(self, unit: Unit, number: int, args: int) -> Values:
        """What a call names, which may depend on its arguments."""
        slots, expr = self.slots(unit, number, AS_CALLEE), unit.exprs[number]
        if not unit.rules.falls_through or self.calls.may_fit(unit, slots, args):
            return slots
        bare = unit.exprs[expr[-1]] if expr[0] == f.FIRST else expr
        if bare[0] == f.NAME:
            nearest = self.names.lookup(unit, bare[1], bare[2], AS_CALLEE)
            for found in (nearest, *self.names.beyond(unit, bare[1], bare[2], AS_CALLEE)):
                is_gone = len(found) == 1 and is_missing(found[0])
                if found and not is_gone and self.calls.may_fit(unit, found, args):
                    return found
        return slots

    def callees(self, unit: Unit, expr: int, args: int = 0) -> Values:
        if unit.rules.falls_through and unit.exprs[expr][0] in (f.NAME, f.FIRST):
            return self.contents(unit, self.called(unit, expr, args))
        if unit.rules.separate_calls and unit.exprs[expr][0] in (f.NAME, f.MEMBER, f.FIRST):
            return self.contents(unit, self.slots(unit, expr, AS_CALLEE))
        return self.values(unit, expr)

    def contents(self, unit: Unit, slots: Values) -> Values:
        """What reading each of some slots gives."""
        if len(slots) == 1:
            return self._content(unit, slots[0])
        return merged([self._content(unit, slot) for slot in runtime_slots(slots)])

    def _content(self, unit: Unit, slot: Value) -> Values:
        kind = type(slot)
        if kind is Field:
            return substitute(self.values(slot.unit, slot.expr), slot.env)
        if kind is Entity or kind is Bound:
            entity = slot if kind is Entity else slot.entity
            if entity.kind in f.VALUE_KINDS or entity.flags & f.PROPERTY:
                symbol = entity.symbol
                if is_setter(entity):
                    return ()
                held = self.values(entity.unit, symbol.value)
                return held if kind is Entity else substitute(held, slot.env)
            if entity.kind not in f.CALLABLE_KINDS:
                return (entity,)
        elif kind is Method:
            found = library.member(unit.rules, slot.receiver, slot.name)
            if found and found[1]:
                return substitute(found[0].result, found[0].env)
        return (slot,)

    def _instances(self, unit: Unit, named: int, args: tuple[Values, ...]) -> Values:
        slots = self.slots(unit, named, AS_TYPE)
        if len(slots) == 1 and type(slots[0]) is Entity and slots[0].kind == "class":
            return (new(Instance, (slots[0], args, True, False)),)
        types = [each for each in map(entity_of, slots) if each and each.kind in f.TYPE_KINDS]
        # `Result` and `Result<T>` may be two types.
        types = [each for each in types if len(each.symbol.type_params) == len(args)] or types
        return merged([self.instance(each, args) for each in types or self.contents(unit, slots)])

    def instance(self, named: Value, args: tuple[Values, ...] = ()) -> Values:
        """A value of a type."""
        kind = type(named)
        if kind is Entity:
            if named.kind == "type" and named.symbol.value:
                meaning = self.values(named.unit, named.symbol.value)
                return substitute(meaning, env_of(named.symbol.type_params, args))
            return (Instance(named, args),)
        if kind is External:
            return (Foreign(named.name.replace("/", ".").rpartition(".")[2], args),)
        if kind is Foreign and named.name == "type" and named.args:
            held: Values = named.args[0]
            return held
        if kind is Module and named.paths:
            # A module is a type when it exports one value that is, or when a file is a struct.
            whole = self.contents(self.unit(named.paths[0]), self.names.as_value((named,)))
            return tuple(Instance(each) if type(each) is Entity else named for each in whole)
        return (named,) if kind is TypeVar else UNKNOWN


def runtime_slots(slots: Values) -> Values:
    """Drop the interfaces and aliases that share their name with a value."""
    kept = tuple(
        slot for slot in slots if type(slot) is not Entity or slot.kind not in ("interface", "type")
    )
    return kept or slots
