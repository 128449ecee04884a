"""Finding members: in a type's lineage, a module, a container or a foreign type."""

from typing import TYPE_CHECKING

from graft.languages.rules import Module
from graft.model import facts as f
from graft.resolve import library
from graft.resolve.declarations import Declarations
from graft.resolve.extensions import Extensions
from graft.resolve.generics import env_of, substitute
from graft.resolve.memo import Table
from graft.resolve.unit import Entity, Unit, new
from graft.resolve.values import (
    AS_CALLEE,
    AS_STATIC,
    AS_TYPE,
    AS_VALUE,
    UNKNOWN,
    UNSURE,
    Bound,
    Declaration,
    Env,
    External,
    Field,
    Foreign,
    Instance,
    Method,
    TypeVar,
    Value,
    Values,
    class_instances,
    entity_of,
    is_missing,
    merged,
)

if TYPE_CHECKING:
    from graft.resolve.evaluator import Evaluator


class Members(Declarations):
    def __init__(self, resolver: "Evaluator") -> None:
        super().__init__(resolver)
        self._added = Extensions(resolver)
        self._imports: Table[tuple[Entity, str, int], Value] = {}
        self._dereferenced: Table[tuple[Entity, str, int, str], Value] = {}

    def of(
        self, unit: Unit, value: Value, name: str, want: int, receiver: Value | None = None
    ) -> Values:
        if type(value) is Instance:
            found = self.on(value, name, want, receiver or value)
            if found and unit.rules.imported_extensions:
                found = tuple(each for each in found if self._added.in_sight(unit, each))
            if want == AS_VALUE and value.entity.unit.rules.computed_fields:
                receiver = receiver or value
                if class_instances(receiver) is None:
                    found = (
                        self._resolver.frameworks.read_field(value, name, found, receiver) or found
                    )
            return found or self._otherwise(unit, value, name, want, receiver)
        if type(value) is TypeVar:
            receiver, bounds = receiver or value, value.bound
            if len(bounds) == 1:
                found = self.of(unit, bounds[0], name, want, receiver)
            else:
                found = self._of_any(unit, bounds, name, want, receiver)
            if value.name == f.SELF:
                return found
            # A bound from outside says nothing of which type, ours perhaps, stands for it.
            for each in found:
                if type(each) is not Method or library.lists(unit.rules, each):
                    return found
            return UNKNOWN
        if type(value) is Module:
            return self._resolver.names.in_module(unit, value, name, want)
        if type(value) is Entity:
            return self._static(unit, value, name, want)
        if type(value) is External:
            return self._external(unit, value, name, want)
        if type(value) is Foreign:
            return self._foreign(unit, value, name, want)
        if type(value) is Method and unit.rules.foreign_results:
            # A field of an outside generic type may hold one of its type arguments.
            is_generic = any(_may_hold_ours(held) for held in value.receiver.args)
            return UNKNOWN if is_generic else self._foreign(unit, Foreign(""), name, want)
        return UNKNOWN

    def _of_any(self, unit: Unit, bounds: Values, name: str, want: int, receiver: Value) -> Values:
        """A type parameter has the members of all its bounds, so one that lacks it is no matter."""
        groups = [self.of(unit, each, name, want, receiver) for each in bounds]
        telling = [g for g in groups if any(entity_of(s) or type(s) is Field for s in g)]
        return merged(telling or groups) if groups else UNKNOWN

    def _external(self, unit: Unit, outer: External, name: str, want: int) -> Values:
        """A member of a namespace, or of a type or a value that outside code names."""
        if supplied := self._resolver.frameworks.member(unit, outer, name):
            return supplied
        found = self._resolver.names.in_external(unit, outer, name, want)
        if not unit.rules.extensions or type(found[0]) is not External or want == AS_TYPE:
            return found
        short = outer.name.rpartition(".")[2]
        if outer.missing and outer.name == short and short[:1].islower():
            return UNKNOWN  # A variable or a field that was never declared.
        if unit.rules.imported_extensions and (own := self._added.declared_in(unit, outer, name)):
            # Where the receiver is implicit and unknown, one of its members may win.
            return (*own, UNSURE)
        if outer.name.islower() and outer.name != short:
            return found
        added = self._added.added_to(unit, Foreign(short), name)
        if added == UNKNOWN:
            return added
        if name in unit.rules.builtins or not short[:1].isupper():
            return found
        if unit.rules.open_extensions:
            on_type = f.STATIC | f.TAKES_SELF
            added = tuple(e for e in added if type(e) is Bound and e.entity.flags & on_type)
        return added or found

    def _static(self, unit: Unit, entity: Entity, name: str, want: int) -> Values:
        if entity.kind == "type" and entity.symbol.value:
            held = self._resolver.values(entity.unit, entity.symbol.value)
            # `type x = typeof x` may find itself, when the variable shares its name.
            held = tuple(each for each in held if type(each) is not Entity or each.kind != "type")
            return self._foreign(unit, Foreign("type", (held,)), name, want)
        instance = new(Instance, (entity, (), True, False))
        is_object = entity.kind not in f.TYPE_KINDS and not entity.unit.rules.separate_statics
        receiver = instance if is_object else new(Foreign, ("type", ((instance,),), ""))
        found = self.on(instance, name, want, receiver)
        if not found and is_object and entity.kind in f.CONTAINER_KINDS:
            key = (entity, name, want)
            found = self._remember(self._imports, key, self._imported, *key)
        if found or entity.kind in f.CALLABLE_KINDS:
            return found or UNKNOWN
        return self._otherwise(unit, instance, name, want, receiver)

    def _imported(self, entity: Entity, name: str, want: int) -> Values:
        """What a module or an object brings in. Two of them may bring in each other."""
        found, fallback = self._resolver.names.within(entity.unit, entity.index, name, want)
        return found or fallback

    def _foreign(self, unit: Unit, value: Foreign, name: str, want: int) -> Values:
        if (instances := class_instances(value)) is not None:
            if unit.rules.impls:
                instances = tuple(map(_as_path, instances))
            return merged([self.of(unit, each, name, want, value) for each in instances])
        is_unlisted = library.is_supplied(value.name) and not library.member(
            unit.rules, value, name
        )
        if is_unlisted and (supplied := self._resolver.frameworks.member(unit, value, name)):
            return supplied
        if unit.rules.extensions and (added := self._added.added_to(unit, value, name)):
            return added
        if not library.knows(unit.rules, value.name) or library.member(unit.rules, value, name):
            return (new(Method, (value, name, False, False)),)
        if deref := library.member(unit.rules, value, "<deref>"):
            found = self._through(unit, deref.result(), name, want)
            return tuple(UNSURE if is_missing(each) else each for each in found)
        if library.member(unit.rules, value, f.ANY_MEMBER):
            name = f.ANY_MEMBER
        return (Method(value, name),)

    def on(self, instance: Instance, name: str, want: int, receiver: Value) -> Values:
        entity = instance.entity
        if type(receiver) is Foreign and entity.unit.rules.separate_statics and want != AS_TYPE:
            want = AS_STATIC
        found = self.declared(entity, name, want, instance.bases_only)
        if not found:
            return ()
        if len(found) == 2 and not entity.unit.rules.overloading:
            found = _on_one_side(found, type(receiver) is Foreign)
        this: Values = (receiver,)
        if type(receiver) is Foreign:
            this = receiver.args[0]
        elif instance.bases_only:
            this = (TypeVar(f.SELF, (instance._replace(bases_only=False),)),)
        names = entity.symbol.type_params
        slots: list[Value] = []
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
            if type(member) is Field:
                slots.append(new(Field, (member.unit, member.expr, env)))
            else:
                slots.append(new(Bound, (member, receiver, env)))
        return tuple(slots)

    def _otherwise(
        self, unit: Unit, instance: Instance, name: str, want: int, receiver: Value | None = None
    ) -> Values:
        """What a name may be when no part of a type's lineage here defines it."""
        entity = instance.entity
        rules, ancestry = entity.unit.rules, self.ancestry(instance)
        for method in rules.protocols.get("<deref>", ()):
            if name != method and (found := self.on(instance, method, AS_CALLEE, instance)):
                inner = self._resolver.calls.result(unit, found, 0)
                table, key = self._dereferenced, (entity, name, want, str(inner))
                return self._remember(table, key, self._through, unit, inner, name, want)
        if f.ANY_MEMBER in rules.protocols and (
            any_ := self.on(instance, f.ANY_MEMBER, want, instance)
        ):
            return any_
        if rules.open_extensions and (added := self._added.added_to(unit, instance, name)):
            return added
        is_class = receiver is not None and class_instances(receiver) is not None
        owner = Foreign("type", ((instance,),)) if is_class else instance
        # A framework would remember that a type inherits nothing while its bases are looked up.
        is_settled = entity not in self._resolving
        supplied = self._resolver.frameworks.member(unit, owner, name) if is_settled else ()
        if supplied and not is_missing(supplied[0]):
            return supplied
        may_be_documented = rules.ignores_case and want == AS_CALLEE and not supplied
        if may_be_documented and (told := self._documented(instance, name)):
            return (*told, UNSURE)
        if UNSURE in ancestry:
            return UNKNOWN
        for method in rules.catch_all:
            if self.declared(entity, method, AS_VALUE):
                return UNKNOWN
        if supplied:
            is_whole = all(a.entity.unit.complete for a in ancestry if type(a) is Instance)
            return supplied if is_whole else UNKNOWN
        outside = [each for each in ancestry if type(each) is Foreign]
        if len(outside) > 1:
            outside.sort(key=lambda each: not library.member(unit.rules, each, name))
        if outside:
            found = self._foreign(unit, outside[0], name, want)
            if not rules.open_members:
                return found
            is_final = not is_class and not self._may_have_subtypes(entity)
            return tuple(
                Method(each.receiver, each.name, True, is_final) if type(each) is Method else each
                for each in found
            )
        is_imported = rules.open_extensions and (f.FILE, name) in unit.bindings
        if name in rules.builtins or is_imported:
            return (Method(Foreign(""), name),)
        if any(type(each) is Instance and self.may_hide(each.entity) for each in ancestry):
            return UNKNOWN
        return (External(name, missing=True),)

    def _documented(self, instance: Instance, name: str) -> Values:
        """A method that only a doc comment declares, or that is handed on to a mixin."""
        if found := self.on(instance, f.documented(name), AS_VALUE, instance):
            return found
        unit, stated = instance.entity.unit, self.on(instance, f.MIXIN, AS_VALUE, instance)
        mixins = [each for each in self._resolver.contents(unit, stated) if type(each) is Instance]
        return merged([self.on(each, name, AS_CALLEE, each) for each in mixins])

    def _may_have_subtypes(self, entity: Entity) -> bool:
        having, name = self._resolver.unwatched.having, entity.symbol.short
        return bool(having(f.SUBTYPES + name) or having(f.ALIASES + name))

    def _through(self, unit: Unit, inner: Values, name: str, want: int) -> Values:
        return merged([self.of(unit, each, name, want) for each in inner])

    def implicit(self, entity: Entity, name: str, want: int) -> tuple[Values, Values]:
        """A bare name as a member of the type around it, or else what it may still be there."""
        unit = entity.unit
        if entity.kind == f.EXTENSION and not self.own(unit, entity.index):
            return self._added.inside(entity, name, want), (External(name),)
        for instance in self.own(unit, entity.index):
            if found := self.on(instance, name, want, TypeVar(f.SELF, (instance,))):
                return found, ()
            found, fallback = self._resolver.names.within(unit, entity.index, name, want)
            if want == AS_CALLEE and not unit.rules.callable_values:
                found = ()
            elif want == AS_TYPE:
                found = tuple(each for each in found if type(each) is not Field)
            if found or fallback or instance.entity in self._resolving:
                return found, fallback
            if want == AS_TYPE:
                # A base from outside may have nested types.
                is_open = any(type(each) is not Instance for each in self.lineage(instance.entity))
                return (), (External(name),) if is_open else ()
            fallback = self._otherwise(unit, instance, name, want)
            first = fallback[0] if fallback else None
            if entity_of(first) or (type(first) is Method and library.lists(unit.rules, first)):
                return fallback, ()
            return (), () if all(map(is_missing, fallback)) else fallback
        return (), ()


def _as_path(value: Value) -> Value:
    """An outside type by its dotted name, as if code had spelled it without arguments."""
    return External(value.origin) if type(value) is Foreign and value.origin else value


def _may_hold_ours(values: Values) -> bool:
    return any(type(each) is not Foreign or any(map(_may_hold_ours, each.args)) for each in values)


def _on_one_side(found: tuple[Declaration, ...], on_type: bool) -> tuple[Declaration, ...]:
    """A static method and an instance's may share a name."""
    fitting = []
    for each in found:
        if type(each.member) is not Entity or each.member.kind != "method":
            return found
        if bool(each.member.flags & f.STATIC) == on_type:
            fitting.append(each)
    return tuple(fitting) or found
