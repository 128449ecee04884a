"""What a call means where traits give types their methods: which `impl` of those with the name."""

from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from graft.languages.rules import Module
from graft.model import facts as f
from graft.model import impls as i
from graft.model.tuples import NamedTuple
from graft.resolve import library
from graft.resolve.arguments import misfit
from graft.resolve.expansion import Expansion
from graft.resolve.generics import substitute
from graft.resolve.impls import Impls, joined
from graft.resolve.matching import CLASH, GENERIC, SAME, fit, is_same
from graft.resolve.memo import Table
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import (
    AS_CALLEE,
    UNKNOWN,
    UNSURE,
    Bound,
    External,
    Foreign,
    Instance,
    Method,
    Signature,
    TypeVar,
    Value,
    Values,
    class_instances,
    definitions,
    entity_of,
    merged,
)

if TYPE_CHECKING:
    from graft.resolve.evaluator import Evaluator

_MARKS = (*i.BORROWS, i.MAY_BORROW, i.WITHIN, i.ON_SELF, i.QUALIFIED)
_TIED = Foreign("<tied>")
"""Among candidates: the call means one of them, and nothing says which."""
_CONSTRUCTORS = frozenset({"new", "with_capacity", "default", "from"})


class _Call(NamedTuple):
    unit: Unit
    name: str
    args: int
    borrow: str = ""
    trait: Value | None = None
    """The trait that the call names."""
    around: Value | None = None
    """The trait that the code around it implements, which is in scope there."""


class Dispatch:
    def __init__(self, resolver: "Evaluator") -> None:
        self._resolver, self._impls = resolver, Impls(resolver)
        self._called: dict[Unit, Table[tuple[int, int], Value]]
        self._called = resolver.memo.by_unit(defaultdict(dict))

    def called(self, unit: Unit, callee: int, args: int) -> Values:
        """The slots that a call names."""
        slots = self._candidates(unit, callee, args)
        return UNKNOWN if _TIED in slots else slots

    def _candidates(self, unit: Unit, callee: int, args: int) -> Values:
        resolver, key = self._resolver, (callee, args)
        if unit.exprs[callee][f.OP] == f.MEMBER:
            slots = resolver.memo.remember(self._called[unit], key, self._member, unit, *key)
        else:
            slots = resolver.slots(unit, callee, AS_CALLEE)
            if any(map(_is_test, slots)) and (not args or _arguments(unit, args)):
                return UNKNOWN  # A macro's own syntax, which a test may be named after.
        return tuple(slot for slot in slots if type(slot) is not Module) or UNKNOWN

    def _member(self, unit: Unit, callee: int, args: int) -> Values:
        _, receiver, name = unit.exprs[callee]
        call = _Call(unit, name, args)
        return joined([self._on(call, each) for each in self._resolver.values(unit, receiver)])

    def callees(self, unit: Unit, callee: int, args: int) -> Values:
        """What a call runs, for its result and the types of its parameters."""
        resolver = self._resolver
        if unit.exprs[callee][f.OP] not in (f.NAME, f.MEMBER, f.DEF):
            return merged([self._unboxed(unit, each) for each in resolver.values(unit, callee)])
        slots = self._candidates(unit, callee, args)
        if slots == UNKNOWN and unit.exprs[callee][f.OP] == f.MEMBER:
            # What `map` gives may be guessed whatever it is called on, but stays in doubt.
            usual = Method(Foreign(f.ANYTHING), unit.exprs[callee][-1])
            return (usual, UNSURE) if library.lists(unit.rules, usual) else UNKNOWN
        if _TIED in slots:
            results = resolver.calls.result(unit, tuple(definitions(slots)), args)
            return (Signature(None, None, results, {}),) if len(results) == 1 else UNKNOWN
        found = resolver.contents(unit, tuple(e for e in slots if e is not UNSURE) or UNKNOWN)
        if len(found) != 1:
            return found
        only, made = found[0], UNKNOWN
        if type(only) is Entity and only.kind == "macro":
            made = self._expanded(only, [resolver.values(unit, e) for e in _arguments(unit, args)])
        elif type(only) is External and not library.function(unit.rules, only.name):
            owner, _, name = only.name.rpartition(".")
            if name not in _CONSTRUCTORS or not _is_type(owner, unit):
                return found
            made = resolver.instance(External(owner))
        elif type(only) is Entity and only.kind == "struct" and not args:
            made = (Instance(only),)
        elif type(only) is Instance:
            made = found  # A variant that was imported.
        else:
            return found
        return (Signature(None, None, made, {}),)

    def _expanded(self, macro: Entity, arguments: list[Values]) -> Values:
        def methods(receiver: Value, name: str, args: int) -> Values:
            return self._on(_Call(macro.unit, name, args), receiver)

        rules = macro.unit.bindings.get((macro.index, i.rule(len(arguments))), ())
        expansion = Expansion(self._resolver, macro.unit, arguments, methods)
        return expansion.values(rules[0]) if len(rules) == 1 else UNKNOWN

    def _unboxed(self, unit: Unit, value: Value) -> Values:
        inner = library.member(unit.rules, value, "<deref>") if type(value) is Foreign else None
        return inner.result() if inner else (value,)

    def with_defaults(self, named: Entity, args: tuple[Values, ...]) -> tuple[Values, ...]:
        """A type's arguments, with the default for each that is left out."""
        names = named.symbol.type_params
        if args == (UNKNOWN,) or not names:
            return ()  # Where they are all left to inference, the walker gives one that is unknown.
        env = dict(zip(names, args, strict=False))
        for name in names[len(args) :]:
            default = substitute(self._impls.stated(named, i.default_of(name)), env)
            env[name] = default or self._impls.projected(named.unit, name, env)
        return tuple(env.values())

    # --- Candidates ---

    def _on(self, call: _Call, receiver: Value) -> Values:
        resolver, unit = self._resolver, call.unit
        if type(receiver) is Foreign and receiver.name in _MARKS:
            return joined([self._marked(call, receiver, each) for each in receiver.args[0]])
        types = class_instances(receiver)
        is_outside_type = type(receiver) is External and _is_type(receiver.name, unit)
        if is_outside_type or (type(receiver) is Entity and receiver.kind in f.TYPE_KINDS):
            types = resolver.instance(receiver)
        if types is None:
            found = self._impls.method(unit, receiver, call.name)
        else:
            found = joined([self._on_type(call, each) for each in types])
        if found:
            return self._chosen(call, found)
        # What is left is outside, a framework's, or missing.
        left = resolver.members.of(unit, receiver, call.name, AS_CALLEE)
        kinds = {each.entity.kind for each in left if type(each) is Bound}
        if kinds == {f.FIELD} and call.name not in unit.rules.builtins:
            # A field is never what `value.name()` calls, so ask as if there were none.
            left = resolver.members.of(unit, receiver, call.name + "()", AS_CALLEE)
        elif kinds & {"method", f.FIELD}:
            is_outside = type(receiver) is Foreign and types is None and not receiver.args
            return (Method(Foreign(""), call.name),) if is_outside else UNKNOWN
        if type(receiver) is Foreign and len(left) == 1 and type(left[0]) is Method:
            extended = receiver._replace(name=receiver.name + "+")
            if library.member(unit.rules, extended, call.name):
                return (Method(extended, call.name),)
        return left

    def _marked(self, call: _Call, mark: Foreign, receiver: Value) -> Values:
        if mark.name in i.BORROWS or mark.name == i.MAY_BORROW:
            return self._on(call._replace(borrow=mark.name), receiver)
        trait = mark.args[1][0] if mark.args[1] else None
        if mark.name == i.ON_SELF and type(receiver) is Foreign:
            return (Method(Foreign(""), call.name),)  # The outside type's own, or it would loop.
        if mark.name != i.QUALIFIED:
            return self._on(call._replace(around=trait), receiver)
        if type(trait) is Instance and trait.entity.kind != "trait":
            return self._on(call, trait.entity)
        found = self._on(call._replace(trait=trait), Foreign("type", ((receiver,),)))
        if type(trait) is Instance and not any(map(entity_of, found)):
            return self._on(call, trait.entity)
        return found

    def _on_type(self, call: _Call, owner: Value) -> Values:
        """The candidates of `Owner::name`. If the owner is a trait, the first argument has them."""
        unit, impls = call.unit, self._impls
        if type(owner) is Foreign or (type(owner) is Instance and owner.entity.kind == "trait"):
            first = _arguments(unit, call.args)[:1]
            implemented = tuple(
                slot
                for value in (self._resolver.values(unit, first[0]) if first else ())
                for slot in impls.on(unit, value, call.name, Foreign("type", ((value,),)))
                if type(slot) is Bound and slot.entity.flags & f.TAKES_SELF
                if (trait := impls.trait_of(slot.entity)) and is_same(trait, owner)
            )
            if implemented:
                return implemented
        found = impls.on(unit, owner, call.name, Foreign("type", ((owner,),)))
        if type(owner) is not Foreign:
            return found
        # An outside type has conversions of its own, and a framework may know its functions.
        is_shared = call.name in unit.rules.builtins
        return tuple(
            each
            for each in found
            if type(each) is Bound and not (is_shared and self._fit(call, each) != SAME)
        )

    # --- Choosing ---

    def _chosen(self, call: _Call, found: Values) -> Values:
        """One of several candidates, or its twins for other platforms. Or else a tie."""
        left = [each for each in found if type(each) is Bound]
        if len(left) < max(len(found), 2) or any(e.receiver != left[0].receiver for e in left):
            return found
        impls = self._impls

        def is_of(method: Bound, trait: Value | None) -> bool:
            own = impls.trait_of(method.entity)
            return own is not None and trait is not None and is_same(own, trait)

        holders = filter(None, (each.entity.parent for each in left))
        slices = any(Foreign("[]") in impls.stated(holder, i.TAKES) for holder in holders)

        def is_held_so(method: Bound) -> bool:
            return self._takes(method) == call.borrow

        preferences: list[Callable[[Bound], int]] = [
            lambda e: is_of(e, call.trait),
            lambda e: _is_visible(e.entity, call.unit),
            lambda e: (
                not misfit(self._resolver.calls.signature(e).params, call.unit.args(call.args))
            ),
            lambda e: impls.trait_of(e.entity) is None,
            lambda e: self._fit(call, e) != CLASH,
            lambda e: is_of(e, call.around),
            self._is_own,
            lambda e: impls.is_in_scope(call.unit, impls.trait_of(e.entity)),
            # A slice and a `Vec` are one type here, so only the reference tells them apart.
            lambda e: min(self._fit(call, e), SAME if is_held_so(e) or not slices else GENERIC),
            is_held_so,
            lambda e: e.entity.unit is call.unit and self._are_twins(left),
        ]
        for preference in preferences:
            scores = [preference(each) for each in left]
            best = max(scores)
            left = [each for each, score in zip(left, scores, strict=True) if score == best]
            if len(left) == 1:
                # What is not plainly a reference may still be one.
                is_likely = preference is is_held_so and not call.borrow
                return (*left, UNSURE) if is_likely else tuple(left)
        return tuple(left) if self._are_twins(left) else (_TIED, *left)

    def _is_own(self, method: Bound) -> int:
        """A block for the type wins over a blanket one, and that over the trait's default."""
        holder = method.entity.parent
        if holder is None or holder.kind != f.EXTENSION:
            return 0
        return 1 if any(type(e) is TypeVar for e in self._impls.stated(holder, i.FOR)) else 2

    def _takes(self, method: Bound) -> str:
        holder = method.entity.parent
        marks = self._impls.stated(holder, i.TAKES) if holder else ()
        return next((e.name for e in marks if type(e) is Foreign and e.name in i.BORROWS), "")

    def _are_twins(self, found: list[Bound]) -> bool:
        """Only `cfg` lets two blocks give one type the same method."""
        shapes = [
            [self._impls.stated(holder, each) for each in (i.FOR, i.TRAIT, i.TAKES)]
            if (holder := method.entity.parent) and holder.kind == f.EXTENSION
            else holder
            for method in found
        ]
        return all(shape == shapes[0] for shape in shapes)

    def _fit(self, call: _Call, method: Bound) -> int:
        """How surely a call's arguments fit."""
        resolver, entity = self._resolver, method.entity
        params, given = entity.symbol.params, _arguments(call.unit, call.args)
        if params is None or not call.args:
            return SAME
        if entity.flags & f.TAKES_SELF:
            params, given = params[1:], given[class_instances(method.receiver) is not None :]
        if len(params) != len(given):
            return CLASH
        fits = [
            fit(resolver.values(entity.unit, declared), resolver.values(call.unit, expr), {})
            for (_, _, declared), expr in zip(params, given, strict=True)
        ]
        return min(fits, default=SAME)


def _is_visible(method: Entity, unit: Unit) -> bool:
    is_private = (method.index, i.PRIVATE) in method.unit.bindings
    return not is_private or unit.rules.is_inside(unit.path, Module((method.unit.path,)))


def _is_test(slot: Value) -> bool:
    return type(slot) is Entity and bool(slot.flags & f.TEST) and not slot.symbol.params


def _arguments(unit: Unit, args: int) -> tuple[int, ...]:
    shape = unit.args(args)
    return shape.values if shape else ()


def _is_type(dotted: str, unit: Unit) -> bool:
    name = dotted.rpartition(".")[2]
    return name[:1].isupper() or (name == dotted and name in unit.rules.builtins)
