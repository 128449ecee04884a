"""Finding the methods that `impl` blocks give a type, one dereference after another."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graft.model import facts as f
from graft.model import impls as i
from graft.resolve import library
from graft.resolve.generics import env_of, substitute
from graft.resolve.matching import CLASH, fit, is_same
from graft.resolve.memo import Table
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import (
    AS_CALLEE,
    AS_TYPE,
    UNKNOWN,
    UNSURE,
    Bound,
    Env,
    External,
    Foreign,
    Instance,
    Method,
    TypeVar,
    Value,
    Values,
    class_instances,
    entity_of,
    merged,
)

if TYPE_CHECKING:
    from graft.resolve.evaluator import Evaluator

_DEEPEST = 6


class Impls:
    def __init__(self, resolver: "Evaluator") -> None:
        self._resolver = resolver
        self._remember = resolver.memo.remember
        self._blocks: Table[str, Entity] = {}
        self._aliases: Table[str, str] = {}
        self._offers: Table[tuple[str, str], tuple[Entity, list[Entity]]] = {}
        self._seen: dict[Unit, Table[str, Value]] = resolver.memo.by_unit(defaultdict(dict))

    # --- What a block says ---

    def stated(self, holder: Entity, binding: str) -> Values:
        unit = holder.unit
        exprs = unit.bindings.get((holder.index, binding), ())
        return tuple(each for expr in exprs for each in self._resolver.values(unit, expr))

    def trait_of(self, method: Entity) -> Value | None:
        """A value of the trait that a method is declared in or implements."""
        holder = method.parent
        if holder is None or holder.kind == "trait":
            return holder and Instance(holder)
        return next(iter(self.stated(holder, i.TRAIT)), None)

    def is_in_scope(self, unit: Unit, trait: Value | None) -> bool:
        """Whether any part of a file sees a trait, as it must to call the trait's methods."""
        if type(trait) is Instance:
            name, wanted = trait.entity.symbol.short, trait.entity
            if wanted.unit is unit or name in unit.derived:
                return True
        elif type(trait) is not Foreign or trait.name in unit.rules.builtins:
            return True
        else:
            name, wanted = trait.name, None
        seen = self._remember(self._seen[unit], name, self._find_seen, unit, name)
        return any(each is wanted or (wanted is None and type(each) is External) for each in seen)

    def _find_seen(self, unit: Unit, name: str) -> Values:
        """What a name means in any scope of a file that has imports."""
        within = self._resolver.names.within
        return tuple(
            slot
            for spelled in (name, i.in_scope(name))
            for owner in unit.owners
            if (owner, spelled) in unit.bindings or (owner, f.STAR) in unit.bindings
            for slot in within(unit, owner, spelled, AS_TYPE)[0]
        )

    # --- Lookup ---

    def method(self, unit: Unit, value: Value, name: str, depth: int = 0) -> Values:
        """The candidates on the first type that has any, as a value is dereferenced."""
        found = self.on(unit, value, name, value)
        if found or depth > _DEEPEST:
            return found
        inner = self._dereferenced(unit, value)
        return joined([self.method(unit, each, name, depth + 1) for each in inner])

    def _dereferenced(self, unit: Unit, value: Value) -> Values:
        resolver = self._resolver
        if type(value) is TypeVar:
            return merged([self._dereferenced(unit, each) for each in value.bound])
        if type(value) is Instance:
            found = resolver.members.on(value, "deref", AS_CALLEE, value)
            if found or value.entity.kind != "trait":
                return resolver.calls.result(unit, found, 0) if found else ()
            bases = (each for each in resolver.members.ancestry(value) if type(each) is Foreign)
            return merged([self._dereferenced(unit, each) for each in bases])
        listed = library.member(unit.rules, value, "<deref>") if type(value) is Foreign else None
        return listed.result() if listed else ()

    def on(self, unit: Unit, value: Value, name: str, receiver: Value) -> Values:
        """The candidates on one type. `receiver` is the value, or the type for a path."""
        found: Values = ()
        if type(value) is TypeVar and value is receiver and "::" in value.name and value.bound:
            # The receiver that an edge records is what the associated type's own bounds say.
            return joined(
                [self.on(unit, each, name, each) for each in value.bound if each is not UNSURE]
            )
        if type(value) is TypeVar:
            groups = [self.on(unit, bound, name, receiver) for bound in value.bound]
            own = [group for group in groups if any(map(entity_of, group))]
            found = merged(own or [group for group in groups if group != UNKNOWN])
        elif type(value) is Instance:
            found = self._declared(value, name, receiver)
            found = found or self._added(unit, value, value.entity.symbol.short, name, receiver)
            found = found or self._derived(unit, value, name)
        elif type(value) is Foreign:
            if library.member(unit.rules, value, name):
                return (Method(value, name),)
            found = self._added(unit, value, value.name, name, receiver)
        else:
            return ()
        return found or self._from_blankets(unit, value, name, receiver)

    def _declared(self, value: Instance, name: str, receiver: Value) -> Values:
        is_path = class_instances(receiver) is not None
        found: list[Value] = []
        unfit: list[Value] = []
        for slot in self._resolver.members.on(value, name, AS_CALLEE, receiver):
            if type(slot) is not Bound or slot.entity.kind == f.FIELD:
                continue
            if not (is_path or slot.entity.flags & f.TAKES_SELF or slot.entity.flags & f.HIDDEN):
                continue
            env: Env = {}
            holder = slot.entity.parent
            clashes = holder and fit(self.stated(holder, i.FOR), (value,), env) == CLASH
            if holder and holder.kind == "trait":
                env = self._associated(holder, value)
            for each in self.stated(holder, i.PROJECTS) if holder else ():
                if type(each) is TypeVar:
                    env[each.name] = self.projected(slot.entity.unit, each.name, env)
            (unfit if clashes else found).append(slot._replace(env={**slot.env, **env}))
        # A type's arguments are less sure than its name.
        return tuple(found or unfit)

    def _associated(self, trait: Entity, value: Value) -> Env:
        """What a type gives for the associated types of a trait."""
        if type(value) is not Instance or value.entity.kind == "trait":
            return {}
        inside = (trait.unit.symbols[index] for index in trait.unit.inside.get(trait.index, ()))
        names = (f"{f.SELF}::{symbol.short}" for symbol in inside if symbol.kind == "type")
        return {name: self.projected(trait.unit, name, {f.SELF: (value,)}) for name in names}

    def projected(self, unit: Unit, spelling: str, env: Env) -> Values:
        """The type `T::Output`, once `T` is known."""
        parameter, _, name = spelling.partition("::")
        owners = env.get(parameter, ()) if name else ()
        if len(owners) != 1 or type(owner := owners[0]) not in (Instance, Foreign):
            return UNKNOWN
        found = (
            self._resolver.members.on(owner, name, AS_TYPE, owner)
            if type(owner) is Instance
            else ()
        )
        given = [each for each in found if type(each) is Bound]
        given = [each for each in given if self._is_impl(each)] or given
        if len(given) == 1:
            return substitute(self._resolver.instance(given[0].entity), given[0].env)
        return self._resolver.selectors.part(unit, owner, f.EACH) if name == "Item" else UNKNOWN

    def _is_impl(self, member: Bound) -> bool:
        holder = member.entity.parent
        return holder is not None and holder.kind == f.EXTENSION

    def _derived(self, unit: Unit, value: Instance, name: str) -> Values:
        for trait in self.stated(value.entity, i.DERIVES):
            derived = (
                Foreign(f"derive_{trait.name}", ((value,),)) if type(trait) is Foreign else None
            )
            if derived and library.member(unit.rules, derived, name):
                return (Method(derived, name),)
        return ()

    # --- Blocks that are no part of a type here ---

    def _named(self, unit: Unit, name: str) -> tuple[Entity, ...]:
        """The blocks that spell the type which they serve with a name."""
        return self._remember(self._blocks, name, self._find_named, unit, name)

    def _find_named(self, asking: Unit, name: str) -> tuple[Entity, ...]:
        units = self._units(asking, f.EXTENSIONS + name)
        return tuple(unit.entity(at) for unit in units for at in unit.extensions.get(name, ()))

    def _units(self, asking: Unit, key: str) -> list[Unit]:
        units = map(self._resolver.unit, self._resolver.view.having(key))
        return [unit for unit in units if unit.family == asking.family]

    def _find_aliases(self, asking: Unit, name: str) -> tuple[str, ...]:
        """The names that `type` items and imports give a type."""
        found: dict[str, None] = {}
        for unit in self._units(asking, f.ALIASES + name):
            renames = [(s.short, s.value) for s in unit.symbols if s.kind == "type"]
            renames += [(alias, expr) for _, alias, expr in unit.links.bindings]
            for alias, expr in renames:
                if alias != name and name in unit.spelled(f.type_named(unit.exprs, expr)):
                    found[alias] = None
        return tuple(found)

    def _added(self, unit: Unit, value: Value, title: str, name: str, receiver: Value) -> Values:
        """The members from blocks for an outside type, or for an alias of any type."""
        if not title or not self._resolver.view.having(f.DEFINES + name):
            return ()
        titles = self._remember(self._aliases, title, self._find_aliases, unit, title)
        found: list[Value] = []
        for spelled in (title, *titles) if type(value) is Foreign else titles:
            for block, members in self._callable(unit, spelled, name, receiver):
                env: Env = {}
                served = self.stated(block, i.FOR)
                is_served = any(is_same(each, value) for each in served)
                if is_served and fit(served, (value,), env) != CLASH:
                    found += self._bound(block, members, value, receiver, env)
        return joined([tuple(found)])

    def _callable(
        self, unit: Unit, title: str, name: str, receiver: Value
    ) -> Iterator[tuple[Entity, list[Entity]]]:
        """Each block for a type with its members of a name, if a file can call them."""
        key = (title, name)
        for block, members in self._remember(self._offers, key, self._find_offers, unit, *key):
            fits = class_instances(receiver) is not None or members[0].flags & f.TAKES_SELF
            if fits and self.is_in_scope(unit, next(iter(self.stated(block, i.TRAIT)), None)):
                yield block, members

    def _find_offers(
        self, unit: Unit, title: str, name: str
    ) -> tuple[tuple[Entity, list[Entity]], ...]:
        offers = []
        for block in self._named(unit, title):
            traits = [each.entity for each in self.stated(block, i.TRAIT) if type(each) is Instance]
            found = (holder.unit.defined(holder.index, name) for holder in (block, *traits))
            if members := next(filter(None, found), None):
                offers.append((block, members))
        return tuple(offers)

    def _bound(
        self, block: Entity, members: list[Entity], value: Value, receiver: Value, env: Env
    ) -> Iterator[Bound]:
        for trait in self.stated(block, i.TRAIT):
            if type(trait) is Instance and members[0].parent is trait.entity:
                args = tuple(substitute(arg, env) for arg in trait.args)
                env = env_of(trait.entity.symbol.type_params, args)
        return (Bound(member, receiver, {**env, f.SELF: (value,)}) for member in members)

    def _from_blankets(self, unit: Unit, value: Value, name: str, receiver: Value) -> Values:
        """The members from `impl<T: Bound> Trait for T`. Unknown if a bound may or may not hold."""
        if not self._resolver.view.having(f.DEFINES + name):
            return ()
        found: list[Value] = []
        may_apply = False
        for block, members in self._callable(unit, f.ANYTHING, name, receiver):
            for variable in self.stated(block, i.FOR):
                if type(variable) is not TypeVar:
                    continue
                env: Env = {variable.name: (value,)}
                if all(self._has(unit, value, bound, env) for bound in variable.bound):
                    found += self._bound(block, members, value, receiver, env)
                elif type(value) is not Foreign or not library.member(unit.rules, value, "<deref>"):
                    may_apply = may_apply or not self._dereferenced(unit, value)
        return joined([tuple(found)]) or (UNKNOWN if may_apply else ())

    def _has(self, unit: Unit, value: Value, trait: Value, env: Env, depth: int = 0) -> bool:
        """Whether a type surely implements a trait."""
        if is_same(value, trait):
            return fit((trait,), (value,), env) != CLASH
        if depth > _DEEPEST:
            return False
        if type(value) is TypeVar:
            return any(self._has(unit, each, trait, env, depth + 1) for each in value.bound)
        if type(value) is Instance:
            members = self._resolver.members
            traits = [*members.ancestry(value)[1:], *self.stated(value.entity, i.DERIVES)]
            traits += [
                t for part in members.parts(value.entity) for t in self.stated(part, i.TRAIT)
            ]
        elif type(value) is Foreign:
            traits = [*map(Foreign, library.supertypes(unit.rules, value.name))]
            for block in self._named(unit, value.name):
                if any(is_same(each, value) for each in self.stated(block, i.FOR)):
                    traits += self.stated(block, i.TRAIT)
        else:
            return False
        return any(is_same(each, trait) and fit((trait,), (each,), env) != CLASH for each in traits)


def joined(groups: list[Values]) -> Values:
    """As `merged`, but of any width, since a type may have many conversions."""
    found: dict[object, Value] = {}
    for slot in (slot for group in groups for slot in group):
        found.setdefault(entity_of(slot) or repr(slot), slot)
    return tuple(found.values())
