"""Whether a value is of a declared type, for choosing among the candidates of a scope."""

from typing import TYPE_CHECKING

from graft.languages.rules import Rules
from graft.model import facts as f
from graft.resolve import library
from graft.resolve.unit import CONSTRUCTOR, Entity
from graft.resolve.values import (
    AS_CALLEE,
    OPAQUE_VALUE,
    UNKNOWN,
    UNSURE,
    Env,
    External,
    Foreign,
    Instance,
    Method,
    Signature,
    TypeVar,
    Value,
    Values,
    class_instances,
    entity_of,
)

if TYPE_CHECKING:
    from graft.resolve.evaluator import MemberLookup

SAME, _SUBTYPE, _GENERIC, _TOP, POSSIBLE, UNLIKELY, WRONG = 60, 40, 10, 8, 0, -10, -1000
"""How surely and how closely a value fits. A supertype loses a point for each step up."""
_FARTHEST, _DEEPEST = 20, 4
_TOP_TYPES = ("Any", "Object")


def faces(value: Value, depth: int = 0) -> Values:
    """Every type that one value has: those of a smart cast, or a type parameter's bounds."""
    if type(value) is TypeVar:
        bounds = value.bound if depth < _DEEPEST else ()
        found = tuple(face for each in bounds for face in faces(each, depth + 1))
        return tuple(face for face in found if face is not UNSURE) or UNKNOWN
    if type(value) is Method:
        # A field of an outside generic type may hold one of its type arguments.
        return UNKNOWN if value.receiver.args else OPAQUE_VALUE
    if type(value) is External:
        short = value.name.rpartition(".")[2]
        if value.missing or value.is_open:
            return UNKNOWN
        is_type = short[:1].isupper() and not short.isupper()
        return (Foreign("type", ((Foreign(short),),)),) if is_type else OPAQUE_VALUE
    entity = entity_of(value)
    if entity is None:
        return (value,)
    if entity.kind in f.TYPE_KINDS:
        return (Foreign("type", ((Instance(entity),),)),)
    if entity.kind in f.CALLABLE_KINDS:
        return (Signature(None, entity.symbol.params, UNKNOWN, {}),)
    return (Instance(entity),)


def is_unnamed(face: Value) -> bool:
    """Whether all that is known of a value is that outside code made it."""
    return type(face) is Foreign and face.name in ("", f.CONTAINER)


class Subtyping:
    def __init__(self, members: "MemberLookup", rules: Rules) -> None:
        self._members, self._rules = members, rules

    def fit(self, declared: Values, held: Values, depth: int = 0) -> int:
        if depth > _DEEPEST:
            return POSSIBLE
        scores = (
            self._one(wanted, face, depth)
            for wanted in declared
            for value in held
            for face in self._narrowest(faces(value))
        )
        return max(scores, default=POSSIBLE)

    def _narrowest(self, types: Values) -> Values:
        """Without those that a smart cast has made needless."""
        if len(types) < 2:
            return types
        own = [each.entity for each in types if type(each) is Instance]
        return tuple(
            each
            for each in types
            if type(each) is not Instance
            or not any(e is not each.entity and self._members.derives(e, each.entity) for e in own)
        )

    def _one(self, declared: Value, held: Value, depth: int) -> int:
        if type(declared) is TypeVar:
            bounds = [self.fit((bound,), (held,), depth + 1) for bound in declared.bound]
            least = min(bounds, default=_GENERIC)
            return _GENERIC if least == _TOP else least - (least > POSSIBLE)
        if type(declared) is Foreign and declared.name == f.ANYTHING:
            return self.fit(declared.args[0], (held,), depth)
        if type(declared) is Foreign and declared.name in _TOP_TYPES:
            return _TOP
        if held is UNSURE:
            return POSSIBLE
        if _is_function(declared) or _is_function(held):
            return self._function(declared, held)
        if type(held) is Foreign and held.name == "type":
            if type(declared) is Foreign and declared.name == "type":
                return self.fit(declared.args[0], held.args[0], depth + 1)
            # Its companion may have any supertype, and an outside name may be an object's.
            is_final = type(declared) is Foreign and declared.name in self._rules.final_types
            return WRONG if is_final else UNLIKELY if type(declared) is Foreign else POSSIBLE
        if type(declared) is Instance:
            return self._own(declared, held, depth)
        if type(declared) is not Foreign:
            return POSSIBLE
        ancestry = self._members.ancestry(held) if type(held) is Instance else (held,)
        scores = [self._outside(declared, a, depth) for a in ancestry if type(a) is Foreign]
        best = max(scores, default=POSSIBLE if UNSURE in ancestry else WRONG)
        return min(best, _SUBTYPE - _FARTHEST) if type(held) is Instance else best

    def _own(self, declared: Instance, held: Value, depth: int) -> int:
        if type(held) is not Instance:
            # Outside code may infer the type that it returns from where the value goes.
            return UNLIKELY if is_unnamed(held) else WRONG
        members, ancestry = self._members, self._members.ancestry(held)
        if not members.derives(held.entity, declared.entity):
            return POSSIBLE if UNSURE in ancestry else WRONG
        steps = len(ancestry) - len(members.lineage(declared.entity))
        inner = self._arguments(declared.args, self._as_own(declared.entity, held), depth)
        return inner + (_SUBTYPE - min(steps, _FARTHEST) if steps else SAME)

    def _as_own(self, entity: Entity, held: Instance) -> tuple[Values, ...]:
        ancestry = self._members.ancestry(held)
        return next((a.args for a in ancestry if type(a) is Instance and a.entity is entity), ())

    def _outside(self, declared: Foreign, held: Foreign, depth: int) -> int:
        rules, wider = self._rules, library.supertypes(self._rules, held.name)
        if declared.name == held.name:
            if "." in declared.origin and "." in held.origin and declared.origin != held.origin:
                return UNLIKELY
            score = SAME
        elif declared.name in wider:
            if declared.name in rules.conversions and held.name not in rules.conversions:
                return POSSIBLE
            score = _SUBTYPE - min(wider.index(declared.name), _FARTHEST)
        elif held.name == f.CONTAINER and len(declared.args) == 1:
            return min(self._arguments(declared.args, held.args, depth), POSSIBLE)
        elif is_unnamed(held):
            return UNLIKELY if held.name and not declared.args else POSSIBLE
        elif held.name in library.supertypes(rules, declared.name):
            return UNLIKELY  # The table may give an interface for what is a class.
        else:
            is_settled = declared.name in rules.final_types or held.name in rules.closed_types
            return WRONG if is_settled or declared.name == "type" else POSSIBLE
        return score + self._arguments(declared.args, held.args, depth)

    def _arguments(self, declared: tuple[Values, ...], held: tuple[Values, ...], depth: int) -> int:
        """Variance is not known, so only unrelated type arguments rule a value out."""
        total = 0
        for one, other in zip(declared, held, strict=False):
            score = self.fit(one, other, depth + 1)
            if score < UNLIKELY:
                is_plain = all(type(each) is not TypeVar for each in other)
                if is_plain and self.fit(other, one, depth + 1) < UNLIKELY:
                    return WRONG
                score = UNLIKELY
            total += score // _GENERIC
        return total

    def _function(self, declared: Value, held: Value) -> int:
        if _is_function(declared) and _is_function(held):
            takes = declared.params if type(declared) is Signature else None
            if type(held) is not Signature or takes is None or held.params is None:
                return _SUBTYPE
            if len(held.params) == len(takes):
                return SAME
            # A lambda may have an `it`, and a reference defaults or an unbound receiver.
            return UNLIKELY if held.params and held.unit else _SUBTYPE
        if type(declared) is Signature and (built := class_instances(held)):
            # A reference to a constructor.
            entity = built[0].entity if type(built[0]) is Instance else None
            found = self._members.declared(entity, CONSTRUCTOR, AS_CALLEE) if entity else ()
            counts = {len(each.symbol.params or ()) for each, _, _ in found if type(each) is Entity}
            return _SUBTYPE if len(declared.params or ()) in (counts or {0}) else POSSIBLE
        other = held if _is_function(declared) else declared
        if type(other) is Instance:
            # An interface may take a lambda, and a class may implement a function type.
            if other is declared:
                return _GENERIC if other.entity.kind == "interface" else WRONG
            return POSSIBLE if UNSURE in self._members.lineage(other.entity) else UNLIKELY
        return (
            WRONG if type(other) is Foreign and other.name in self._rules.closed_types else POSSIBLE
        )

    def unify(self, declared: Values, held: Values, env: Env, depth: int = 0) -> None:
        """Give the type parameters in a declared type what a value has in their places."""
        for formal in declared if held and held != UNKNOWN and depth < _DEEPEST else ():
            if type(formal) is TypeVar:
                if env.setdefault(formal.name, held) is held:
                    self.unify(formal.bound, held, env, depth + 1)
            elif type(formal) is Foreign and formal.name == f.ANYTHING:
                self.unify(formal.args[0], held, env, depth)
            elif (type(formal) is Instance or type(formal) is Foreign) and formal.args:
                for face in (face for value in held for face in faces(value)):
                    for one, other in zip(formal.args, self._as(formal, face), strict=False):
                        self.unify(one, other, env, depth + 1)

    def _as(self, formal: Instance | Foreign, face: Value) -> tuple[Values, ...]:
        if type(face) is not Instance:
            return face.args if type(face) is Foreign else ()
        if isinstance(formal, Instance):
            return self._as_own(formal.entity, face)
        outside = [each for each in self._members.ancestry(face) if type(each) is Foreign]
        return next((a.args for a in outside if self._outside(formal, a, 0) > POSSIBLE), ())

    def common(self, values: Values) -> Values:
        """Alternatives of the repository's types, as the nearest supertype that they share."""
        instances = [each for each in values if type(each) is Instance]
        if len(instances) < 2:
            return values
        for ancestor in self._members.ancestry(instances[0]):
            if type(ancestor) is Instance and all(
                self._members.derives(each.entity, ancestor.entity) for each in instances[1:]
            ):
                return (ancestor, *[each for each in values if type(each) is not Instance])
        return values


def _is_function(value: Value) -> bool:
    return type(value) is Signature or (type(value) is Foreign and value.name == f.THIS)
