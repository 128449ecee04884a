"""Which of one level's candidates a use means, and how well they take its arguments."""

from collections.abc import Iterable
from functools import cached_property

from graft.model import facts as f
from graft.model.tuples import NamedTuple
from graft.resolve.arguments import given, has_flag, misfit, parameter_for
from graft.resolve.scoped.levels import Level, Levels, is_function
from graft.resolve.scoped.sight import Place
from graft.resolve.scoped.subtyping import POSSIBLE, UNLIKELY, Subtyping, faces
from graft.resolve.unit import Entity
from graft.resolve.values import (
    HOLDS,
    UNKNOWN,
    UNSURE,
    Bound,
    Definition,
    Foreign,
    Instance,
    Signature,
    Value,
    Values,
    entity_in,
    entity_of,
)

NONE, MISFIT, WRONG_TYPES, GUESSED, DOUBTFUL, FITS = range(6)
"""The grades. GUESSED is an extension of an outside type, which the receiver may be of."""


class Verdict(NamedTuple):
    grade: int
    slots: Values
    is_proven: bool = False
    """The arguments, or the receiver of an extension, show that it is meant."""
    is_certain: bool = True
    """The type of every argument is known."""


class _Score(NamedTuple):
    grade: int
    closeness: tuple[int, ...] = ()
    is_proven: bool = False
    is_certain: bool = True


class Candidates:
    """For one use of a name."""

    def __init__(self, place: Place) -> None:
        self._place, self._resolver, self._unit = place, place.resolver, place.unit
        self._subtyping = Subtyping(place.resolver.members, place.unit.rules)
        self.shape = place.shape

    @cached_property
    def given(self) -> list[tuple[int | str, Values]]:
        values = self._resolver.values
        return [(slot, values(self._unit, expr)) for slot, expr in given(self.shape)]

    def judge(self, level: Level) -> Verdict:
        scored: list[tuple[_Score, Value]] = []
        for at, slot in enumerate(level.slots):
            score, meant = self._score(slot, level.slots)
            if level.fits:
                grade = score.grade if level.fits[at] > POSSIBLE else min(score.grade, GUESSED)
                if level.fits[at] <= POSSIBLE and score.grade < FITS:
                    grade = NONE
                is_proven = score.is_proven or all(each > POSSIBLE for each in self._fits(slot))
                score = _Score(
                    grade, (level.fits[at], *score.closeness), is_proven, score.is_certain
                )
            scored.append((score, meant))
        best = max(score for score, _ in scored)
        if best.grade == MISFIT:
            return Verdict(MISFIT, tuple(slot for score, slot in scored if score.grade == MISFIT))
        chosen = [slot for score, slot in scored if score == best and best.grade]
        if best.grade == GUESSED:
            # Nothing says which of several outside types the receiver is of.
            rivals = {
                e.symbol.name for s, m in scored if s.grade == GUESSED and (e := entity_of(m))
            }
            if len(rivals) > 1:
                return Verdict(NONE, ())
        nearest = self._nearest(chosen)
        if best.grade == FITS and len(scored) > 1:
            others = [slot for score, slot in scored if score.grade >= DOUBTFUL]
            is_generic = bool(level.fits) and any(map(_extends_a_generic_type, nearest))
            if (is_generic or not best.is_certain) and are_rivals(nearest, others):
                nearest = (*nearest, UNSURE)
        return Verdict(best.grade, nearest, best.is_proven, best.is_certain)

    def _nearest(self, slots: list[Value]) -> Values:
        """Of equals, the one in the most derived type, or in the nearest file."""
        if len(slots) < 2:
            return tuple(slots)
        entities = [entity_of(each) for each in slots]
        if type(first := slots[0]) is Bound and not first.entity.flags & f.STATIC:
            owners = [each and each.parent for each in entities]
            return tuple(s for s, owner in zip(slots, owners, strict=True) if owner is owners[0])
        path, nearness = self._unit.path, self._unit.rules.nearness
        ranks = [nearness(path, each.unit.path if each else path) for each in entities]
        return tuple(slot for slot, rank in zip(slots, ranks, strict=True) if rank == max(ranks))

    def _score(self, slot: Value, rivals: Values) -> tuple[_Score, Value]:
        entity = entity_of(slot)
        is_hidden = bool(entity and entity.flags & f.PRIVATE and entity.unit is not self._unit)
        if self.shape is None or (type(slot) is Bound and HOLDS in slot.env):
            score = _Score(FITS)
        elif entity and entity.kind in f.TYPE_KINDS | f.CONTAINER_KINDS:
            score, slot = self._construction(slot, entity)
        elif is_function(slot) and (type(slot) is Entity or type(slot) is Bound):
            score = _Score(MISFIT) if self._base_refuses(slot, rivals) else self._call(slot)
        else:
            score = self._invocation(self._resolver.contents(self._unit, (slot,)))
        return score._replace(grade=min(score.grade, DOUBTFUL)) if is_hidden else score, slot

    def _fits(self, function: Value) -> list[int]:
        if not is_function(function) or not (type(function) is Entity or type(function) is Bound):
            return []
        signature = self._resolver.calls.signature(function)
        home, fits = entity_in(function).unit, []
        for slot, held in self.given:
            declared = parameter_for(signature.params or (), slot)
            wanted = self._resolver.values(home, declared) if isinstance(declared, int) else UNKNOWN
            fits.append(self._subtyping.fit(wanted, held))
        return fits

    def _call(self, function: Definition) -> _Score:
        params = self._resolver.calls.signature(function).params
        if misfit(params, self.shape):
            return _Score(MISFIT)
        fits = self._fits(function)
        least = min(fits, default=POSSIBLE)
        is_ours = any(type(e) is Instance for _, held in self.given for v in held for e in faces(v))
        is_certain = all(
            fit > POSSIBLE or not held for fit, (_, held) in zip(fits, self.given, strict=True)
        )
        is_fixed = not has_flag(params or (), f.VARIADIC)
        is_plain = not entity_in(function).symbol.type_params
        closeness = (sum(fits), is_fixed, -len(params or ()), is_plain)
        return _Score(_grade(least), closeness, least > POSSIBLE and is_ours, is_certain)

    def _base_refuses(self, function: Definition, rivals: Values) -> bool:
        """An override has the defaults of the method that it replaces, and no others."""
        params = entity_in(function).symbol.params
        if len(rivals) < 2 or not params or not all(flags & f.OPTIONAL for _, flags, _ in params):
            return False
        names, owner = [name for name, _, _ in params], entity_in(function).parent
        return any(
            [name for name, _, _ in base.symbol.params or ()] == names
            and misfit(base.symbol.params, self.shape)
            for base in map(entity_of, rivals)
            if base and base.parent is not owner and base.kind == "method"
        )

    def _construction(self, slot: Value, entity: Entity) -> tuple[_Score, Value]:
        """A type's constructors, or the `invoke` of an object or a companion."""
        resolver, built = self._resolver, entity
        if entity.kind == "type":
            meant = next(iter(resolver.instance(entity)), None)
            if type(meant) is not Instance:
                return _Score(FITS), Bound(entity, Foreign(""), {HOLDS: (entity,)})
            built = meant.entity
        scores = [self._constructor(each) for each in resolver.calls.constructors(built)]
        count = len(self.given)
        if built.kind == "interface":
            scores = [_Score(FITS if count == 1 and self._is_lambda() else NONE, (POSSIBLE,))]
        elif built.kind != "object" and not scores:
            scores = [_Score(DOUBTFUL if count else FITS, (POSSIBLE,))]
        best = max(scores, default=_Score(NONE))
        if best.grade < FITS and (invoked := self._invoked(built)).grade >= max(
            best.grade, DOUBTFUL
        ):
            return _Score(invoked.grade), Bound(entity, Foreign(""), {HOLDS: invoked.slots})
        return best, slot

    def _is_lambda(self) -> bool:
        return not any(type(each) in (Instance, Foreign) for each in self.given[0][1])

    def _constructor(self, constructor: Bound) -> _Score:
        score, owner = self._call(constructor), constructor.entity.parent
        if constructor.entity.flags & f.PRIVATE and owner:
            around = self._place.receivers
            if not any(owner in self._resolver.values(self._unit, each) for each in around):
                return score._replace(grade=min(score.grade, DOUBTFUL))
        return score

    def _invoked(self, value: Value) -> Verdict:
        if not self._resolver.view.having(f.DEFINES + "invoke"):
            return Verdict(NONE, ())
        levels = Levels(self._place, "invoke")
        found = (each for each in levels.of_member(value) if any(map(is_function, each.slots)))
        return max(map(self.judge, found), key=lambda each: each.grade, default=Verdict(NONE, ()))

    def _as_function(self, function: Value) -> int:
        """A function type with a receiver may also take that as its first argument."""
        has_receiver = type(function) is Foreign
        inner = function.args[1][0] if type(function) is Foreign else function
        if type(inner) is not Signature or inner.params is None or inner.unit is None:
            return FITS
        extra = len(self.given) - len(inner.params)
        # A lambda does not declare its `it`.
        if extra not in (0, has_receiver or not inner.params):
            return NONE
        if any(isinstance(slot, str) and slot != f.TRAILING for slot, _ in self.given):
            return NONE
        fits = [
            self._subtyping.fit(self._resolver.values(inner.unit, declared), held)
            for (_, _, declared), (_, held) in zip(inner.params, self.given[extra:], strict=True)
            if isinstance(declared, int)
        ]
        return _grade(min(fits, default=POSSIBLE))

    def _invocation(self, values: Values) -> _Score:
        """A variable or a property hides the functions further out only if it can be called."""
        grades = [NONE]
        for face in (face for value in values for face in faces(value)):
            if type(face) is Instance:
                is_open = any(
                    type(a) is not Instance for a in self._resolver.members.ancestry(face)
                )
                grades += [self._invoked(face).grade, WRONG_TYPES if is_open else NONE]
            elif type(face) is Foreign and face.name != f.THIS:
                is_closed = face.name in self._unit.rules.closed_types
                grades += [self._invoked(face).grade, NONE if is_closed else WRONG_TYPES]
            else:
                grades.append(DOUBTFUL if face in UNKNOWN else self._as_function(face))
        return _Score(max(grades) if values else DOUBTFUL, (UNLIKELY,))


def are_rivals(chosen: Iterable[Value], others: Iterable[Value]) -> bool:
    """Whether some other candidate is no overload of a chosen one, and not what it overrides."""
    meant = [each for each in map(entity_of, chosen) if each]
    return any(
        all(
            other.symbol.name != each.symbol.name and not _may_override(each, other)
            for each in meant
        )
        for other in map(entity_of, others)
        if other
    )


def _may_override(method: Entity, base: Entity) -> bool:
    names = [[name for name, _, _ in each.symbol.params or ()] for each in (method, base)]
    return names[0] == names[1] and not (method.flags | base.flags) & f.STATIC


def _extends_a_generic_type(slot: Value) -> bool:
    """The compiler solves for type arguments, which are only compared here."""
    part = entity.parent if (entity := entity_of(slot)) else None
    return bool(part and any(part.symbol.type_params))


def _grade(fit: int) -> int:
    return FITS if fit >= POSSIBLE else DOUBTFUL if fit >= 2 * UNLIKELY else WRONG_TYPES
