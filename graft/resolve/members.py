"""Finding members: through a type's parts and supertypes, and the protocols behind selectors."""

from typing import TYPE_CHECKING, Any

from graft.languages.rules import Module
from graft.model import facts as f
from graft.resolve import library
from graft.resolve.extensions import added_to
from graft.resolve.generics import env_of, substitute
from graft.resolve.unit import Unit
from graft.resolve.values import (
    AS_CALLEE,
    AS_STATIC,
    AS_TYPE,
    CONSTRUCTOR,
    UNKNOWN,
    UNSURE,
    Bound,
    Entity,
    Env,
    External,
    Field,
    Foreign,
    Instance,
    Method,
    TypeVar,
    Value,
    Values,
    entity_of,
    merged,
)
from graft.resolve.wants import wanted

if TYPE_CHECKING:
    from graft.resolve.resolver import Resolver

_LONGEST_LINEAGE = 64
_DEEPEST_DEREF = 4


class Members:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._memo: dict[Any, Any] = {}
        self._heading: set[Entity] = set()

    # --- The shape of a type ---

    def parts(self, entity: Entity) -> tuple[Entity, ...]:
        """A type, and every other place that gives it members."""
        if not entity.unit.rules.extensions or entity in self._heading:
            return (entity,)
        return self._resolver.remember(self._memo, ("parts", entity), self._parts, entity) or (
            entity,
        )

    def _parts(self, entity: Entity) -> tuple[Entity, ...]:
        symbol, parts = entity.symbol, [entity]
        self._heading.add(entity)
        try:
            for unit in self._near(entity.unit, f.DEFINES + symbol.short, entity.flags & f.PARTIAL):
                home = unit.rules.namespace(unit.path, symbol.namespace)
                if home == entity.unit.rules.namespace(entity.unit.path, symbol.namespace):
                    parts += [
                        unit.entity(index)
                        for index, other in enumerate(unit.symbols)
                        if other.flags & f.PARTIAL
                        and (other.name, other.namespace) == (symbol.name, symbol.namespace)
                        and unit.entity(index) is not entity
                    ]
            twins = set(parts)
            is_local = entity.kind == "object" and bool(entity.flags & f.PRIVATE)
            for extension in self._extensions(entity.unit, symbol.short, is_local):
                if any(type(v) is Instance and v.entity in twins for v in self.extended(extension)):
                    parts.append(extension)
        finally:
            self._heading.discard(entity)
        return tuple(parts)

    def _near(self, unit: Unit, key: str, needed: int = 1) -> list[Unit]:
        paths = self._resolver.view.having(key) if needed else ()
        units = (self._resolver.unit(path) for path in paths if unit.rules.reaches(unit.path, path))
        return [other for other in units if other.family == unit.family]

    def _extensions(self, unit: Unit, name: str, is_local: bool = False) -> list[Entity]:
        return [
            other.entity(index)
            for other in ([unit] if is_local else self._near(unit, f.EXTENSIONS + name))
            for index, symbol in enumerate(other.symbols)
            if symbol.kind == f.EXTENSION
            and name
            in f.spelled(other.exprs, other.symbols, f.type_named(other.exprs, symbol.value))
        ]

    def extended(self, extension: Entity) -> Values:
        """An instance of the type that an extension adds to."""
        resolver, unit = self._resolver, extension.unit
        named = resolver.slots(unit, f.type_named(unit.exprs, extension.symbol.value), AS_TYPE)
        return merged([resolver.instance(each) for each in resolver.contents(unit, named)])

    def own(self, unit: Unit, index: int) -> tuple[Instance, ...]:
        """An instance of a type, or of what an extension extends, as its own methods see it."""
        entity = unit.entity(index)
        if entity.kind == f.EXTENSION:
            return tuple(each for each in self.extended(entity) if type(each) is Instance)
        return (Instance(entity, _own_args(entity)),)

    def bases(self, entity: Entity) -> Values:
        return self._resolver.remember(self._memo, ("bases", entity), self._bases, entity)

    def _bases(self, entity: Entity) -> Values:
        parts = self.parts(entity)
        # While its bases are looked up by name, a type inherits nothing.
        entered = entity not in self._heading
        self._heading.add(entity)
        try:
            return tuple(
                base if type(base) in (Instance, Foreign) else UNSURE
                for part in parts
                for expr in part.unit.bindings.get((part.index, f.BASE), ())
                for base in self._resolver.values(part.unit, expr) or UNKNOWN
            )
        finally:
            if entered:
                self._heading.discard(entity)

    def lineage(self, entity: Entity) -> Values:
        """An instance of a type and of each supertype, in lookup order, in its own parameters."""
        own = (Instance(entity, _own_args(entity)),)
        if entity in self._heading:
            return own
        return self._resolver.remember(self._memo, entity, self._lineage, own[0]) or own

    def _lineage(self, own: Instance) -> Values:
        found: dict[Any, Value] = {}
        for base in self.bases(own.entity):
            for ancestor in self.ancestry(base) if type(base) is Instance else (base,):
                key = ancestor.entity if type(ancestor) is Instance else ancestor[0]
                # A shared ancestor comes after all that derive from it.
                found.pop(key, None)
                found[key] = ancestor
        found.pop(own.entity, None)
        return (own, *found.values())[:_LONGEST_LINEAGE]

    def ancestry(self, instance: Instance) -> Values:
        """The lineage of an instance's type, with the instance's own type arguments."""
        lineage, names = self.lineage(instance.entity), instance.entity.symbol.type_params
        if not names:
            return lineage
        env = env_of(names, instance.args)
        return tuple(substitute((ancestor,), env)[0] for ancestor in lineage)

    def derives(self, entity: Entity, base: Entity) -> bool:
        twins = self.parts(base) if base.flags & f.PARTIAL else (base,)
        return any(type(a) is Instance and a.entity in twins for a in self.lineage(entity))

    # --- Members ---

    def of(self, unit: Unit, value: Value, name: str, want: int, receiver: Value = None) -> Values:
        kind = type(value)
        if kind is Instance:
            found = self._on(value, name, want, receiver or value)
            return found or self._otherwise(unit, value, name, want)
        if kind is TypeVar:
            bounds = [self.of(unit, each, name, want, receiver or value) for each in value.bound]
            return _best(bounds) if bounds else UNKNOWN
        if kind is Module:
            return self._resolver.names.in_module(unit, value, name, want)
        if kind is Entity:
            return self._static(unit, value, name, want)
        if kind is External:
            return self._resolver.names.in_external(unit, value, name, want)
        if kind is Foreign:
            return self._foreign(unit, value, name, want)
        if kind is Method and unit.rules.foreign_results:
            return (Method(Foreign(""), name),)
        return UNKNOWN

    def _static(self, unit: Unit, entity: Entity, name: str, want: int) -> Values:
        if entity.kind == "type" and entity.symbol.value:
            held = self._resolver.values(entity.unit, entity.symbol.value)
            # `type x = typeof x` may find itself, when the variable shares its name.
            held = tuple(each for each in held if type(each) is not Entity or each.kind != "type")
            return self._foreign(unit, Foreign("type", (held,)), name, want)
        instance = Instance(entity)
        is_object = entity.kind in f.CONTAINER_KINDS and not entity.unit.rules.separate_statics
        found = self._on(
            instance, name, want, instance if is_object else Foreign("type", ((instance,),))
        )
        if not found and is_object:
            found, fallback = self._resolver.names.within(entity.unit, entity.index, name, want)
            found = found or fallback
        if found or entity.kind in f.CALLABLE_KINDS:
            return found or UNKNOWN
        return self._otherwise(unit, instance, name, want)

    def _foreign(self, unit: Unit, value: Foreign, name: str, want: int) -> Values:
        if value.name == "type" and value.args:
            return merged([self.of(unit, each, name, want, value) for each in value.args[0]])
        if unit.rules.extensions and (added := added_to(self._resolver, unit, value, name)):
            return added
        if not library.member(unit.rules, value, name) and (
            deref := library.member(unit.rules, value, "<deref>")
        ):
            inner = substitute(deref[0].result, deref[0].env)
            found = merged([self.of(unit, each, name, want) for each in inner])
            return tuple(UNSURE if _is_missing(each) else each for each in found)
        return (Method(value, name),)

    def declared(self, entity: Entity, name: str, want: int, bases_only: bool = False) -> Values:
        """A name's definitions and fields, each with its part and the ancestor that has it."""
        if entity in self._heading:
            return self._declared(entity, name, want, bases_only)
        key = (entity, name, want, bases_only)
        return self._resolver.remember(self._memo, key, self._declared, *key)

    def _declared(self, entity: Entity, name: str, want: int, bases_only: bool) -> Values:
        rules = entity.unit.rules
        found: list[tuple[Value, Entity, Instance]] = []
        reserve = []
        for ancestor in self.lineage(entity)[bases_only:]:
            if type(ancestor) is not Instance:
                continue
            symbols, fields = [], []
            for part in self.parts(ancestor.entity):
                owner = part.unit
                for each in wanted(owner.defined(part.index, name), want, rules):
                    symbols.append((each, part, ancestor))
                for expr in owner.bindings.get((part.index, name), ()) if want != AS_TYPE else ():
                    fields.append((Field(owner, expr), part, ancestor))
            calls = [each for each in symbols if each[0].kind in f.CALLABLE_KINDS]
            here = symbols + fields
            if rules.separate_calls and want != AS_TYPE:
                reserve += here
                held = [each for each in here if each not in calls or each[0].flags & f.PROPERTY]
                here = calls if want == AS_CALLEE else held
                here = here or [each for each in symbols if each[0].kind in f.TYPE_KINDS]
            found += here
            if name == CONSTRUCTOR:
                if here or not rules.inherits_constructors:
                    break
            elif here and not (rules.overloading and len(calls) == len(here)):
                # A field that says nothing of its type may be declared further up.
                if symbols or any(each[0].expr > f.NOTHING for each in fields):
                    break
        return tuple(found or reserve)

    def _on(self, instance: Instance, name: str, want: int, receiver: Value) -> Values:
        entity = instance.entity
        if type(receiver) is Foreign and entity.unit.rules.separate_statics and want != AS_TYPE:
            want = AS_STATIC
        found = self.declared(entity, name, want, instance.bases_only)
        if not found:
            return ()
        this: Values = (receiver,)
        if type(receiver) is Foreign:
            this = receiver.args[0]
        elif instance.bases_only:
            this = (TypeVar(f.SELF, (instance._replace(bases_only=False),)),)
        names = entity.symbol.type_params
        slots = []
        for member, part, ancestor in found:
            env: Env = {f.SELF: this}
            if ancestor.args or part.symbol.type_params:
                args = ancestor.args
                if names and (instance.args or type(receiver) is not TypeVar):
                    outer = env_of(names, instance.args)
                    args = tuple(substitute(arg, outer) for arg in args)
                own = part.symbol.type_params or ancestor.entity.symbol.type_params
                if type(receiver) is not Foreign or instance.args:
                    env.update(env_of(own, args))
            is_field = type(member) is Field
            slots.append(Field(*member[:2], env) if is_field else Bound(member, receiver, env))
        return tuple(slots)

    def _otherwise(self, unit: Unit, instance: Instance, name: str, want: int) -> Values:
        """What a name may be when no part of a type's lineage here defines it."""
        entity = instance.entity
        rules, ancestry = entity.unit.rules, self.ancestry(instance)
        for method in rules.protocols.get("<deref>", ()):
            if name != method and (found := self._on(instance, method, AS_CALLEE, instance)):
                inner = self._resolver.calls.result(unit, found, 0)
                key = ("deref", entity, name, want, str(inner))
                return self._resolver.remember(
                    self._memo, key, self._through, unit, inner, name, want
                )
        if rules.open_extensions and (added := added_to(self._resolver, unit, instance, name)):
            return added
        if UNSURE in ancestry or any(self.declared(entity, each, 0) for each in rules.catch_all):
            return UNKNOWN
        outside = [each for each in ancestry if type(each) is Foreign]
        if outside:
            known = (each for each in outside if library.member(unit.rules, each, name))
            return self._foreign(unit, next(known, outside[0]), name, want)
        if name in rules.builtins:
            return (Method(Foreign(""), name),)
        parts = [part for each in ancestry for part in self.parts(each.entity)]
        if any(part.flags & f.WRAPPED or not part.unit.complete for part in parts):
            return UNKNOWN
        return (External(name, missing=True),)

    def _through(self, unit: Unit, inner: Values, name: str, want: int) -> Values:
        return merged([self.of(unit, each, name, want) for each in inner])

    def implicit(self, entity: Entity, name: str, want: int) -> tuple[Values, Values]:
        """A bare name as a member of the type around it, or else what it may still be there."""
        unit = entity.unit
        if entity.kind == f.EXTENSION and not self.own(unit, entity.index):
            return tuple(unit.defined(entity.index, name)), (External(name),)
        for instance in self.own(unit, entity.index):
            if found := self._on(instance, name, want, TypeVar(f.SELF, (instance,))):
                return found, ()
            found, fallback = self._resolver.names.within(unit, entity.index, name, want)
            if found or fallback or want == AS_TYPE or instance.entity in self._heading:
                return found, fallback
            fallback = self._otherwise(unit, instance, name, want)
            first = fallback[0] if fallback else None
            if entity_of(first) or (type(first) is Method and library.member(unit.rules, *first)):
                return fallback, ()
            return (), () if all(map(_is_missing, fallback)) else fallback
        return (), ()

    # --- Selectors ---

    def part(self, unit: Unit, whole: Value, selector: str | int, depth: int = 0) -> Values:
        kind = type(whole)
        if selector == f.TYPE:
            return (Foreign("type", ((whole,),)),)
        if depth > _DEEPEST_DEREF:
            return UNKNOWN
        if kind is Foreign:
            return self._foreign_part(unit, whole, selector, depth)
        if kind is Entity and whole.kind in f.TYPE_KINDS and selector == f.ITEM:
            return (whole,)
        instances = whole.bound if kind is TypeVar else (whole,)
        if len(instances) != 1 or type(instances[0]) is not Instance:
            if kind is TypeVar and instances:
                return merged([self.part(unit, each, selector, depth + 1) for each in instances])
            return (whole,) if selector == f.AWAIT else UNKNOWN
        instance = instances[0]
        protocols = instance.entity.unit.rules.protocols
        for protocol in (selector,) if isinstance(selector, str) else (f.ITEM, f.EACH):
            steps = ("<next>", f.EACH) if depth and protocol == f.EACH else (protocol,)
            for step, name in ((s, n) for s in steps for n in protocols.get(s, ())):
                if found := self._on(instance, name, AS_CALLEE, whole):
                    result = self._resolver.calls.result(unit, found, 0)
                    follow = f.EACH if step == f.EACH else f.AWAIT
                    if step == f.ITEM:
                        return result
                    return merged([self.part(unit, each, follow, depth + 1) for each in result])
        for base in self.ancestry(instance):
            if type(base) is Foreign and (base.args or library.knows(unit.rules, base.name)):
                return self._foreign_part(unit, base, selector, depth)
        return (whole,) if selector in (f.AWAIT, f.ENTER) else UNKNOWN

    def _foreign_part(self, unit: Unit, whole: Foreign, selector: str | int, depth: int) -> Values:
        if whole.name == "tuple" and selector not in (f.AWAIT, f.ENTER):
            if isinstance(selector, int):
                return whole.args[selector] if selector < len(whole.args) else UNKNOWN
            return merged(whole.args)
        name = selector if isinstance(selector, str) else f.ITEM
        if found := library.member(unit.rules, whole, name):
            return substitute(found[0].result, found[0].env)
        if found := library.member(unit.rules, whole, "<deref>"):
            inner = substitute(found[0].result, found[0].env)
            return merged([self.part(unit, each, selector, depth + 1) for each in inner])
        if name == f.AWAIT and whole.name == "Awaitable" and whole.args:
            return merged([self.part(unit, each, name, depth + 1) for each in whole.args[0]])
        if name in (f.AWAIT, f.ENTER):
            return (whole,)
        if len(whole.args) == 1:
            return whole.args[0]
        return (Foreign(""),) if unit.rules.foreign_results and not whole.args else UNKNOWN


def _own_args(entity: Entity) -> tuple[Values, ...]:
    return tuple((TypeVar(name, ()),) for name in entity.symbol.type_params)


def _is_missing(slot: Value) -> bool:
    return type(slot) is External and slot.missing


def _best(groups: list[Values]) -> Values:
    """A type parameter has the members of all its bounds, so one that lacks a name is no matter."""
    if len(groups) == 1:
        return groups[0]
    return merged([g for g in groups if any(entity_of(s) or type(s) is Field for s in g)] or groups)
