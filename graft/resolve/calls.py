"""Calls: choosing among overloads, inferring type arguments, and what comes back."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from graft.languages.rules import Module
from graft.model import facts as f
from graft.resolve import library
from graft.resolve.arguments import given, has_flag, misfit, parameter_for
from graft.resolve.generics import has_variables, substitute
from graft.resolve.suitability import Suitability
from graft.resolve.unit import CONSTRUCTOR, Entity, Unit
from graft.resolve.values import (
    AS_CALLEE,
    OPAQUE_VALUE,
    UNKNOWN,
    UNSURE,
    Bound,
    Definition,
    Env,
    External,
    Foreign,
    Instance,
    Method,
    Signature,
    TypeRef,
    TypeVar,
    Unsure,
    Value,
    Values,
    class_instances,
    entity_in,
    merged,
)

if TYPE_CHECKING:
    from graft.resolve.evaluator import Evaluator

_DEEPEST = 4


class Calls:
    def __init__(self, resolver: "Evaluator") -> None:
        self._resolver = resolver

    # --- Signatures ---

    def signature(self, function: Definition) -> Signature:
        """A function's parameters as its caller sees them."""
        env: Env
        entity, env = (
            (function, {}) if type(function) is Entity else (function.entity, function.env)
        )
        symbol = entity.symbol
        params = symbol.params
        if params and symbol.flags & f.TAKES_SELF:
            _, first_flags, _ = params[0]
            if first_flags & f.VARIADIC:
                pass
            elif type(function) is Entity:
                params = params if entity.unit.rules.overloading else None
            elif symbol.flags & f.STATIC or class_instances(function.receiver) is None:
                params = params[1:]
        if symbol.type_params and env:
            env = {name: held for name, held in env.items() if name not in symbol.type_params}
        return Signature(entity.unit, params, symbol.value, env, bool(symbol.flags & f.ASYNC))

    def constructors(self, entity: Entity) -> list[Bound]:
        instance = Instance(entity)
        found = self._resolver.members.declared(entity, CONSTRUCTOR, AS_CALLEE)
        return [Bound(member, instance, {}) for member, _, _ in found if type(member) is Entity]

    def signatures(
        self, unit: Unit, callees: Values, args: int, depth: int = 0
    ) -> list[Signature | Unsure]:
        """A `Signature` for each thing that a call may run, or `UNSURE`."""
        resolver = self._resolver
        found: list[Signature | Unsure] = []
        functions: list[Definition] = []
        for value in callees:
            if type(value) is Entity or type(value) is Bound:
                entity = value if type(value) is Entity else value.entity
                if entity.kind in f.CALLABLE_KINDS:
                    functions.append(value)
                    continue
                if entity.kind in f.TYPE_KINDS:
                    found.append(self._construction(unit, entity, args))
                    continue
            if type(value) is Signature:
                found.append(value)
            elif type(value) is External or type(value) is Method:
                found.append(self._outside(unit, value, args))
            elif (instances := class_instances(value)) is not None:
                found.append(Signature(None, None, instances, {}))
            elif depth < _DEEPEST and (inner := self._when_called(unit, value)):
                found += self.signatures(unit, resolver.contents(unit, inner), args, depth + 1)
            else:
                found.append(UNSURE)
        if functions:
            found += map(self.signature, self.choose(unit, functions, args, for_types=True))
        return found

    def _when_called(self, unit: Unit, value: Value) -> Values:
        """The members that run when a value which is no function is called."""
        members = self._resolver.members
        if type(value) is Module:
            whole = self._resolver.names.as_value((value,))
            return () if whole == (value,) else whole
        if type(value) is TypeVar:
            return value.bound
        if type(value) is Foreign:
            return (Method(value, "<call>"),)
        if type(value) is Entity:
            value = Instance(value)
        elif type(value) is not Instance:
            return ()
        for name in ("<call>", *value.entity.unit.rules.protocols.get("<call>", ())):
            if members.declared(value.entity, name, AS_CALLEE):
                return members.of(unit, value, name, AS_CALLEE)
        ancestry = members.ancestry(value)
        if value.entity.kind in ("interface", "trait"):
            # A lambda implements an interface's one abstract method.
            for ancestor in (each.entity for each in ancestry if type(each) is Instance):
                inside = map(ancestor.unit.entity, ancestor.unit.inside.get(ancestor.index, ()))
                own = {each.symbol.short for each in inside if each.flags & f.ABSTRACT}
                if own:
                    return members.of(unit, value, min(own), AS_CALLEE) if len(own) == 1 else ()
        # A named function type has its underlying type as a base.
        bindings = value.entity.unit.bindings.get((value.entity.index, f.BASE), ())
        return merged([self._resolver.values(value.entity.unit, base) for base in bindings[:1]])

    def _construction(self, unit: Unit, entity: Entity, args: int) -> Signature:
        names = entity.symbol.type_params
        result: Values = (Instance(entity, tuple((TypeVar(name, ()),) for name in names), False),)
        if entity.kind == "type" and entity.symbol.value:
            result = self._resolver.instance(entity)
        chosen = self.choose(unit, self.constructors(entity), args, for_types=True)
        if not chosen:
            # Calling an interface makes one from a lambda.
            params = (("", 0, result),) if entity.kind == "interface" else None
            return Signature(None, params, result, {})
        return self.signature(chosen[0])._replace(result=result, is_async=False)

    def _outside(self, unit: Unit, value: External | Method, args: int) -> Signature | Unsure:
        rules, name = unit.rules, value.name.rpartition(".")[2]
        if isinstance(value, Method):
            found = library.member(rules, value.receiver, value.name)
            known = found.signature if found else None
        else:
            known = library.function(rules, value.name)
            if known is None and rules.namespaces:
                known = library.function(rules, ".".join(value.name.split(".")[-2:]))
                known = known or (library.function(rules, name) if rules.generic_results else None)
        if known:
            return known
        if rules.foreign_results and not (rules.generic_results and self._lends(unit, value, args)):
            return Signature(None, None, OPAQUE_VALUE, {})
        is_type = name[:1].isupper() and not rules.capitalised_functions
        if isinstance(value, External) and is_type and not value.missing:
            return Signature(None, None, (Foreign(name, (), value.name),), {})
        return UNSURE

    def _lends(self, unit: Unit, callee: External | Method, args: int) -> bool:
        """Whether a call may give outside code one of the repository's types."""
        if callee.missing if isinstance(callee, External) else callee.receiver.args:
            return True
        if type(callee) is Method and not unit.rules.generic_methods:
            return False
        if type(callee) is External and unit.rules.is_standard(callee.name):
            return False  # The language's `library` lists the generic ones.
        values = (self._resolver.values(unit, expr) for _, expr in given(unit.args(args)))
        return any(type(each) is not Foreign or each.args for held in values for each in held)

    # --- Overloads ---

    def choose(
        self, unit: Unit, found: Sequence[Definition], args: int, for_types: bool = False
    ) -> Sequence[Definition]:
        """The functions of one name that a call means. Hidden signatures only give types."""
        if len(found) < 2:
            return found
        hidden = [each for each in found if entity_in(each).flags & f.HIDDEN]
        shown = [each for each in found if not entity_in(each).flags & f.HIDDEN]
        if unit.rules.overloading and not any(entity_in(h).flags & f.ABSTRACT for h in hidden):
            # What the compiler writes competes as an equal, unless the source has the same.
            shown, hidden = shown + hidden, []
        if for_types and hidden and not (shown and entity_in(hidden[0]).flags & f.ABSTRACT):
            return self._fittest(unit, hidden, args)[:1]
        if len(shown) < 2 or not entity_in(shown[0]).unit.rules.overloading:
            return shown or hidden[:1]
        chosen: list[Definition] = []
        for _, group in groupby(shown, _receiver):
            best = self._fittest(unit, list(group), args)
            # The first is in the most derived type, and overrides equals further up.
            owner = entity_in(best[0]).symbol.name.rpartition(".")[0]
            best = [
                each for each in best if entity_in(each).symbol.name.rpartition(".")[0] == owner
            ]
            if len(best) > 1 and unit.rules.extensions:
                best = self._without_shadowed(best)
            chosen += [each for each in best if not entity_in(each).flags & f.HIDDEN] or best[:1]
        return chosen

    def _without_shadowed(self, found: list[Definition]) -> list[Definition]:
        """A type's own method wins over one that an extension or a trait adds in the same shape."""

        def is_added(function: Entity) -> bool:
            part, unit = function.parent, function.unit
            if part is None or part.kind != f.EXTENSION:
                return False
            return unit.rules.open_extensions or (part.index, f.BASE) in unit.bindings

        def shape(function: Definition) -> list[Values]:
            signature = self.signature(function)
            return [self._typed(signature, declared) for _, _, declared in signature.params or ()]

        own = [shape(each) for each in found if not is_added(entity_in(each))]
        return [each for each in found if not (is_added(entity_in(each)) and shape(each) in own)]

    def may_fit(self, unit: Unit, slots: Values, args: int) -> bool:
        """False if every slot is a function or a constructor that the arguments do not fit."""
        for slot in slots:
            if type(slot) is not Entity and type(slot) is not Bound:
                return True
            entity = entity_in(slot)
            options: Sequence[Definition] = [slot]
            if entity.kind in f.TYPE_KINDS:
                options = self.constructors(entity)
            elif entity.kind not in f.CALLABLE_KINDS or entity.flags & f.PROPERTY:
                return True
            shape = unit.args(args)
            if not options or not all(misfit(self.signature(o).params, shape) for o in options):
                return True
        return not slots

    def _fittest(self, unit: Unit, found: list[Definition], args: int) -> list[Definition]:
        shape = unit.args(args)
        fitting = [
            each for each in found if not misfit(self.signature(each).params, shape)
        ] or found
        if len(fitting) < 2:
            return fitting
        values = [(slot, self._resolver.values(unit, expr)) for slot, expr in given(shape)]
        scores, suits = [], Suitability(self._resolver.members, unit.rules).of
        for each in fitting:
            signature = self.signature(each)
            params = signature.params or ()
            total = sum(
                suits(self._typed(signature, parameter_for(params, slot)), held)
                for slot, held in values
            )
            is_fixed = not has_flag(params, f.VARIADIC)
            scores.append((total, is_fixed, -len(params) if unit.rules.overloading else 0))
        best = max(scores)
        return [each for each, score in zip(fitting, scores, strict=True) if score == best]

    # --- Types ---

    def _typed(self, signature: Signature, declared: TypeRef | None) -> Values:
        if not isinstance(declared, int):
            return UNKNOWN if declared is None else declared
        return self._resolver.values(signature.unit, declared) if signature.unit else UNKNOWN

    def result(self, unit: Unit, callees: Values, args: int) -> Values:
        groups = [self._apply(unit, each, args) for each in self.signatures(unit, callees, args)]
        return groups[0] if len(groups) == 1 else merged(groups)

    def _apply(self, unit: Unit, signature: Signature | Unsure, args: int) -> Values:
        if signature is UNSURE:
            return UNKNOWN
        result = self._typed(signature, signature.result)
        if has_variables(result):
            result = substitute(result, self._inferred(unit, signature, args))
        return (Foreign("Awaitable", (result,)),) if signature.is_async else result

    def _inferred(self, unit: Unit, signature: Signature, args: int) -> Env:
        """A signature's type arguments: those of its receiver, and what the arguments show."""
        found: Env = {}
        for slot, expr in given(unit.args(args)) if signature.params else ():
            declared = self._typed(signature, parameter_for(signature.params or (), slot))
            if expr and has_variables(declared):
                self._unify(unit, declared, self._resolver.values(unit, expr), found, 0)
        known = {name: held for name, held in signature.env.items() if held != UNKNOWN}
        return {**signature.env, **found, **known} if found else signature.env

    def _unify(self, unit: Unit, declared: Values, held: Values, env: Env, depth: int) -> None:
        if depth > _DEEPEST or not held or held == UNKNOWN:
            return
        for formal in sorted(declared, key=lambda each: type(each) is TypeVar):
            if type(formal) is TypeVar:
                if formal.name not in (f.SELF, ""):
                    env.setdefault(formal.name, held)
            elif type(formal) is Signature:
                if has_variables(wanted := self._typed(formal, formal.result)):
                    self._unify(unit, wanted, self.result(unit, held, 0), env, depth + 1)
            elif type(formal) is not Instance and type(formal) is not Foreign:
                continue
            elif type(held[0]) is Signature:
                # A lambda, given for a callable type.
                for each in self.signatures(unit, (formal,), 0):
                    if each is UNSURE or not has_variables(
                        wanted := self._typed(each, each.result)
                    ):
                        continue
                    wanted = substitute(wanted, each.env)
                    self._unify(unit, wanted, self.result(unit, held, 0), env, depth + 1)
            elif len(held) > 1 and type(formal) is Foreign and formal.name == f.SHAPED:
                elements = merged([self._resolver.selectors.part(unit, e, f.EACH) for e in held])
                self._unify(unit, merged(formal.args[:1]), elements, env, depth + 1)
            elif formal.args:
                for actual in held:
                    for one, other in zip(
                        formal.args, self._as(unit, formal, actual), strict=False
                    ):
                        self._unify(unit, one, other, env, depth + 1)

    def _as(self, unit: Unit, formal: Instance | Foreign, actual: Value) -> tuple[Values, ...]:
        """The type arguments that a value has as an instance of a generic type."""
        members = self._resolver.members
        if type(actual) is TypeVar and actual.bound:
            actual = actual.bound[0]
        if isinstance(formal, Instance):
            for each in members.ancestry(actual) if type(actual) is Instance else ():
                if type(each) is Instance and each.entity is formal.entity:
                    return each.args
            return ()
        if class_instances(formal) is not None and type(actual) in (Entity, External):
            return (self._resolver.instance(actual),)
        if (
            type(actual) is Foreign
            and len(actual.args) == len(formal.args)
            and (
                actual.name == formal.name
                or not library.knows(unit.rules, actual.name)
                or formal.name in library.supertypes(unit.rules, actual.name)
            )
        ):
            return actual.args
        if len(formal.args) == 1 and type(actual) in (Foreign, Instance):
            awaits = library.member(unit.rules, formal, f.AWAIT)
            return (self._resolver.selectors.part(unit, actual, f.AWAIT if awaits else f.EACH),)
        return ()

    def expected(self, unit: Unit, callees: Values, args: int, slot: int | str) -> Values:
        groups = []
        for signature in self.signatures(unit, callees, args):
            if signature is UNSURE or not signature.params:
                return UNKNOWN
            shape, place = unit.args(args), slot
            is_label = shape and slot in shape.keywords and slot != f.TRAILING
            if shape and is_label and not any(name for name, _, _ in signature.params):
                # A function type's parameters have no names, so labels keep their places.
                place = shape.positional + shape.keywords.index(slot)
            declared = self._typed(signature, parameter_for(signature.params, place))
            groups.append(substitute(declared, self._inferred(unit, signature, args)))
        return merged(groups)

    def received(self, unit: Unit, functions: Values, position: int) -> Values:
        groups = []
        for signature in self.signatures(unit, functions, 0):
            if signature is not UNSURE and signature.params:
                declared = self._typed(signature, parameter_for(signature.params, position))
                groups.append(substitute(declared, signature.env))
        return merged(groups) or UNKNOWN


def _receiver(function: Definition) -> Value | None:
    return function.receiver if type(function) is Bound else None
