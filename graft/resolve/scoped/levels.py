"""The candidates for a name among implicit receivers and extensions, in Kotlin's order.

With a receiver: its members, local extensions, the extensions that each implicit receiver declares,
and those that the file sees. Without one: locals, all of that for each implicit receiver from the
innermost outward, and the top level.
"""

from collections.abc import Iterator
from itertools import groupby

from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.tuples import NamedTuple
from graft.resolve import library
from graft.resolve.generics import env_of
from graft.resolve.scoped.sight import Place, is_extension
from graft.resolve.scoped.subtyping import POSSIBLE, Subtyping, faces, is_unnamed
from graft.resolve.unit import Entity
from graft.resolve.values import (
    AS_CALLEE,
    AS_VALUE,
    HOLDS,
    OPAQUE_VALUE,
    UNSURE,
    Bound,
    Env,
    Field,
    Foreign,
    Instance,
    Method,
    Signature,
    Value,
    Values,
    class_instances,
    entity_of,
)


class Level(NamedTuple):
    slots: Values
    fits: tuple[int, ...] = ()
    """For extensions, how well the receiver fits each."""


def is_function(slot: Value) -> bool:
    entity = entity_of(slot)
    return bool(entity and entity.kind in f.CALLABLE_KINDS and not entity.flags & f.PROPERTY)


class Levels:
    """For one use of a name."""

    def __init__(self, place: Place, name: str, local: int = 0, accessor: str = "") -> None:
        """`accessor` is the Java method that reading or writing the name may mean."""
        resolver, sight, unit, shape, around = place
        self._resolver, self._members = resolver, resolver.members
        self._unit, self._name, self._shape, self._around = unit, name, shape, around
        self._subtyping = Subtyping(resolver.members, unit.rules)
        self._local, self._accessor = local, accessor
        self._sight = sight

    def receivers(self) -> Iterator[Value]:
        for expr in self._around:
            yield from self._subtyping.common(self._resolver.values(self._unit, expr))

    def of_name(self) -> Iterator[Level]:
        if self._local and not any(map(is_extension, self._local_slots())):
            yield Level(self._local_slots())
        for receiver in self.receivers():
            yield from self._of_members(receiver, True)
            yield from self._of_extensions(receiver)
        unit, name, names = self._unit, self._name, self._resolver.names
        want = AS_CALLEE if self._shape else AS_VALUE
        for expr in unit.bindings.get((FILE, name), ()):
            yield Level(_plain(self._resolver.slots(unit, expr, want)))
        if self._imports_outside():
            return
        nearest = names.lookup(unit, name, FILE, want)
        for found in (nearest, *names.beyond(unit, name, FILE, want)):
            own = tuple(each for each in _plain(found) if entity_of(each))
            yield Level(tuple(each for each in own if self._shape or not is_function(each)))

    def of_member(self, receiver: Value) -> Iterator[Level]:
        yield from self._of_members(receiver, False)
        yield from self._of_extensions(receiver)
        if self._shape is None:
            return
        # A variable or a property whose function type has a receiver.
        held = [Level((Field(self._unit, self._local),))] if self._local else []
        for levels in (held, *[self._of_members(each, True) for each in self.receivers()]):
            for level in levels:
                values = self._resolver.contents(self._unit, level.slots[:1])
                if any(type(each) is Foreign and each.name == f.THIS for each in values):
                    yield level

    def _local_slots(self) -> Values:
        op, *parts = self._unit.exprs[self._local]
        are_symbols = op == f.DEF or (
            op == f.UNION and parts and all(self._unit.exprs[p][f.OP] == f.DEF for p in parts)
        )
        is_local = are_symbols and (slots := self._resolver.slots(self._unit, self._local))
        return slots if is_local else (Field(self._unit, self._local),)

    # --- Members ---

    def _of_members(self, receiver: Value, is_implicit: bool) -> Iterator[Level]:
        for face in self._narrowest_first(faces(receiver)):
            if type(face) is Instance:
                is_object = face.entity.kind in f.CONTAINER_KINDS
                held = face if type(receiver) is Entity else receiver
                yield from self._declared(face, held, None if is_object else False)
                outside = [a for a in self._members.ancestry(face) if type(a) is Foreign]
                yield from (level for each in outside for level in self._listed(each, face))
            elif (instances := class_instances(face)) is not None:
                for each in instances:
                    yield from self._of_class(each, face, is_implicit)
            elif type(face) is Foreign:
                yield from self._listed(face)
            elif type(face) is Signature and self._name == "invoke":
                yield Level((face,))
        is_value = not any(class_instances(face) for face in faces(receiver))
        if is_value and not (is_implicit and receiver is UNSURE):
            yield from self._listed(Foreign(f.ANYTHING, ((receiver,),)))

    def _narrowest_first(self, types: Values) -> list[Value]:
        def depth(face: Value) -> int:
            return -len(self._members.lineage(face.entity)) if type(face) is Instance else 0

        return sorted(types, key=depth) if len(types) > 1 else list(types)

    def _of_class(self, instance: Value, face: Value, is_implicit: bool) -> Iterator[Level]:
        if type(instance) is not Instance:
            return
        entity = instance.entity
        if entity.kind == "type":
            for meant in self._resolver.instance(entity):
                if type(meant) is Instance and meant.entity.kind != "type":
                    yield from self._of_class(meant, Foreign("type", ((meant,),)), False)
            return
        # Inside a class, the companions of its supertypes come after its own.
        for level in self._declared(instance, face, True):
            for holder, group in groupby(level.slots, _holder):
                is_foreign = holder is None or holder.unit.rules is not self._unit.rules
                if is_implicit or is_foreign or holder in self._members.parts(entity):
                    yield Level(tuple(group))
        for base in self._companion_bases(entity):
            yield from self._of_members(base, False)

    def _companion_bases(self, entity: Entity) -> Values:
        stars = entity.unit.bindings.get((entity.index, f.STAR), ())
        return tuple(each for star in stars for each in self._resolver.values(entity.unit, star))

    def _declared(self, face: Instance, receiver: Value, is_static: bool | None) -> Iterator[Level]:
        def named(name: str, want: int) -> list[Value]:
            found = self._members.on(face, name, want, receiver)
            return [slot for slot in found if self._is_member(slot, is_static)]

        if self._shape:
            yield Level(tuple(filter(is_function, named(self._name, AS_CALLEE))))
        held = [slot for slot in named(self._name, AS_VALUE) if not is_function(slot)]
        # A Java field that has an accessor is most likely private.
        is_java = any(e.unit.rules is not self._unit.rules for e in map(entity_of, held[:1]) if e)
        if not is_java:
            yield Level(tuple(held[:1]))
        for slot in named(self._accessor, AS_CALLEE)[:1] if self._accessor else ():
            if type(slot) is Bound and slot.entity.unit.rules is not self._unit.rules:
                result = self._resolver.calls.result(self._unit, (slot,), 0)
                yield Level((slot._replace(env={**slot.env, HOLDS: result}),))
        if is_java:
            yield Level(tuple(held[:1]))

    def _is_member(self, slot: Value, is_static: bool | None) -> bool:
        entity = entity_of(slot)
        if entity is None:
            return is_static is not False
        is_ours = entity.unit.rules is self._unit.rules
        if is_extension(slot) or (is_ours and entity.flags & f.ACCESSOR):
            return False
        is_held = entity.kind in f.TYPE_KINDS or entity.kind == "constant"
        on_type = bool(entity.flags & f.STATIC) or (is_held and not is_ours)
        return is_static is None or is_static == on_type

    def _listed(self, face: Foreign, heir: Instance | None = None) -> Iterator[Level]:
        """What the language's table of outside types has."""
        rules, shape = self._unit.rules, self._shape
        if library.is_supplied(face.name) or (heir and not library.knows(rules, face.name)):
            return
        count = [f"{self._name}/{shape.positional + len(shape.keywords)}"] if shape else []
        for name in (*count, self._name):
            found = library.member(rules, face, name)
            if found and found.is_field == (shape is None):
                yield Level((Method(face, name),))
                return
        if shape and (found := library.member(rules, Foreign("<patterns>"), self._name)):
            (*_, pattern), *params = found.signature.params or ()
            env: Env = {}
            if not isinstance(pattern, int) and self._subtyping.fit(pattern, (face,)) > POSSIBLE:
                self._subtyping.unify(pattern, (face,), env)
                yield Level((found.signature._replace(params=tuple(params), env=env),))
        if self._accessor and (found := library.member(rules, face, self._accessor)):
            yield Level(found.result())

    # --- Extensions ---

    def _of_extensions(self, receiver: Value) -> Iterator[Level]:
        if self._local and any(map(is_extension, own := self._local_slots())):
            yield self._applied(receiver, [(each, {}) for each in own if type(each) is Entity])
        extensions = [
            each
            for each in self._sight.extensions(self._unit, self._name, self._own_types(receiver))
            if self._shape or not is_function(each.member)
        ]
        if not extensions:
            return
        declared = [each for each in extensions if each.holder]
        for dispatcher in self.receivers() if declared else ():
            for holder, is_static, env in self._holders(dispatcher):
                found = [
                    (each.member, env)
                    for each in declared
                    if each.holder is holder and is_static in (None, each.is_static)
                ]
                if found:
                    yield self._applied(receiver, found)
        for rank in range(3):
            if rank and Instance not in map(type, faces(receiver)) and self._imports_outside():
                return
            if found := [(each.member, {}) for each in extensions if each.rank == rank]:
                yield self._applied(receiver, found)

    def _own_types(self, receiver: Value) -> list[Entity] | None:
        """Those of the repository that a receiver is of. None if it could be of any."""
        if receiver is UNSURE:
            return None
        bases = self._companion_bases(receiver) if type(receiver) is Entity else ()
        own = [each for each in (*faces(receiver), *bases) if type(each) is Instance]
        lineages = (a for each in own for a in self._members.lineage(each.entity))
        return list(dict.fromkeys(each.entity for each in lineages if type(each) is Instance))

    def _imports_outside(self) -> bool:
        imports = self._unit.bindings.get((FILE, self._name), ())
        slots = [slot for expr in imports for slot in self._resolver.slots(self._unit, expr)]
        return bool(slots) and not any(map(entity_of, slots))

    def _holders(self, dispatcher: Value) -> Iterator[tuple[Entity, bool | None, Env]]:
        """The types whose extensions an implicit receiver brings into scope."""
        for face in faces(dispatcher):
            instances = class_instances(face)
            for each in (face,) if instances is None else instances:
                if type(each) is not Instance:
                    continue
                is_static = None if each.entity.kind in f.CONTAINER_KINDS else instances is not None
                for ancestor in self._members.ancestry(each):
                    if type(ancestor) is Instance:
                        env = env_of(ancestor.entity.symbol.type_params, ancestor.args)
                        yield ancestor.entity, is_static, env
                for base in self._companion_bases(each.entity) if is_static else ():
                    yield from self._holders(base)

    def _applied(self, receiver: Value, found: list[tuple[Entity, Env]]) -> Level:
        slots, fits = [], []
        if type(receiver) is Entity and receiver.kind in f.CONTAINER_KINDS:
            receiver = Instance(receiver)
        for member, outer in found:
            part = member.unit.entity(member.symbol.parent)
            declared = self._resolver.values(part.unit, part.symbol.value)
            fit = self._subtyping.fit(declared, (receiver,))
            if fit <= POSSIBLE and type(receiver) is Entity:
                bases = self._companion_bases(receiver)
                fit = self._subtyping.fit(declared, bases) if bases else POSSIBLE - 1
            is_outside = all(type(each) is Foreign for each in declared)
            is_guess = fit == POSSIBLE and (is_outside or receiver is UNSURE)
            if fit > POSSIBLE or is_guess:
                env: Env = {}
                self._subtyping.unify(declared, (receiver,), env)
                env = {**outer, **env_of(part.symbol.type_params, ()), **env, f.SELF: (receiver,)}
                env.pop("", None)
                slots.append(Bound(member, receiver, env))
                fits.append(fit)
        return Level(tuple(slots), tuple(fits))

    def as_container(self, receiver: Value) -> Values:
        """The member that an outside value has, if it is one of the standard collections."""
        rules = self._unit.rules
        for face in faces(receiver) if self._shape else ():
            if type(face) is Instance:
                outside = [a for a in self._members.ancestry(face) if type(a) is Foreign and a.args]
                face = outside[0] if outside else face
            if type(face) is not Foreign or len(face.args) > 1 or face.name == "type":
                continue
            if is_unnamed(face) or not library.knows(rules, face.name):
                container = Foreign(f.CONTAINER, face.args or (OPAQUE_VALUE,))
                for level in self._listed(container):
                    return level.slots
        return ()


def _holder(slot: Value) -> Entity | None:
    entity = entity_of(slot)
    return entity and entity.parent


def _plain(slots: Values) -> Values:
    return tuple(each for each in slots if each is not UNSURE and not is_extension(each))
