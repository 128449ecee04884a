"""Binding a SCOPED name: the first level of candidates with one that takes the arguments wins."""

from collections.abc import Iterator

from graft.model import facts as f
from graft.model.facts import FILE
from graft.resolve import library
from graft.resolve.generics import substitute
from graft.resolve.scoped.candidates import (
    DOUBTFUL,
    FITS,
    GUESSED,
    MISFIT,
    WRONG_TYPES,
    Candidates,
    are_rivals,
)
from graft.resolve.scoped.levels import Level, Levels, is_function
from graft.resolve.scoped.sight import Parts, Place, Sight, is_extension
from graft.resolve.scoped.subtyping import Subtyping, faces
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import (
    AS_CALLEE,
    AS_VALUE,
    UNKNOWN,
    UNSURE,
    Bound,
    External,
    Field,
    Foreign,
    Instance,
    Method,
    Signature,
    Value,
    Values,
    entity_of,
    is_missing,
    merged,
)

_WIDENING = ("plus", "minus", "times", "div", "rem", "rangeTo", "until")


class Scopes:
    def __init__(self, resolver: Parts) -> None:
        self._resolver, self._sight = resolver, Sight(resolver)

    def slots(self, unit: Unit, number: int) -> Values:
        resolver, exprs = self._resolver, unit.exprs
        _, use, args, local, around = exprs[number]
        named, *others = f.operands(exprs[use]) if exprs[use][f.OP] == f.FIRST else (use,)
        is_bare = exprs[named][f.OP] == f.NAME
        name = exprs[named][1 if is_bare else 2]
        place = Place(resolver, self._sight, unit, unit.args(args), f.operands(exprs[around]))
        levels = Levels(place, name, local, exprs[others[0]][2] if others else "")
        candidates = Candidates(place)
        if is_bare:
            return self._bare(unit, named, levels, candidates)
        receivers = resolver.values(unit, exprs[named][1])
        held = exprs[exprs[named][1]]
        if name == "invoke" and held[f.OP] == f.SCOPED and held[2]:
            # The call of a name, which may be that of a value with this operator.
            if any(is_function(each) for each in receivers):
                return tuple(r for r in receivers if (e := entity_of(r)) and e.symbol.short == name)
            receivers = tuple(r for r in receivers if type(r) is not Entity or r.kind == "object")
        found = [
            self._member(unit, each, name, levels, candidates)
            for each in Subtyping(resolver.members, unit.rules).common(receivers)
        ]
        return merged(found) or UNKNOWN

    def _first(
        self, levels: Iterator[Level], candidates: Candidates
    ) -> tuple[Values, dict[int, Values]]:
        """What a use surely means, or else the nearest candidates of each lesser grade."""
        outside: Values = ()
        lesser: dict[int, Values] = {}
        for level in levels:
            if not level.slots:
                continue
            if not any(entity_of(each) or type(each) is Field for each in level.slots):
                outside = outside or level.slots
                continue
            verdict = candidates.judge(level)
            # The signatures of outside code are not known, so only a sure fit wins over one.
            if verdict.grade == FITS and (not outside or verdict.is_proven):
                later = () if verdict.is_certain else levels
                others = (
                    candidates.judge(each) for each in later if any(map(entity_of, each.slots))
                )
                if any(o.grade == FITS and are_rivals(verdict.slots, o.slots) for o in others):
                    return merged([verdict.slots, UNKNOWN]), lesser
                return verdict.slots, lesser
            lesser.setdefault(verdict.grade, verdict.slots)
        return (*outside, UNSURE) if outside and FITS in lesser else outside, lesser

    def _bare(self, unit: Unit, named: int, levels: Levels, candidates: Candidates) -> Values:
        resolver, name = self._resolver, unit.exprs[named][1]
        found, lesser = self._first(levels.of_name(), candidates)
        if found:
            return self._refined(unit, found, candidates)
        want = AS_CALLEE if candidates.shape else AS_VALUE
        is_imported = (FILE, name) in unit.bindings
        is_builtin = name in unit.rules.builtins and (WRONG_TYPES in lesser or not is_imported)
        if is_builtin and DOUBTFUL not in lesser:
            return self._refined(unit, (External(name),), candidates)
        if DOUBTFUL in lesser or GUESSED in lesser:
            return lesser.get(DOUBTFUL) or (*lesser[GUESSED], UNSURE)
        if nearest := lesser.get(WRONG_TYPES) or lesser.get(MISFIT):
            # An outside receiver may have a member of that name, which does take the arguments.
            is_member = type(nearest[0]) is Bound or WRONG_TYPES in lesser
            others = (face for each in levels.receivers() for face in faces(each))
            is_rivalled = any(type(face) is Foreign and face.name != "type" for face in others)
            return UNKNOWN if is_member and is_rivalled else nearest
        found = resolver.slots(unit, named, want)
        if not found or (type(found[0]) is External and found[0].is_module):
            return found or UNKNOWN
        # No level had them, so they are out of reach.
        is_unfit = any(is_extension(each) or is_function(each) for each in found)
        if is_unfit or (type(found[0]) is External and not is_imported):
            for receiver in levels.receivers():
                other = resolver.members.of(unit, receiver, name, want)
                if other and type(other[0]) is Method and name[:1].islower():
                    return levels.as_container(receiver) or self._unless_ours(other, name)
                is_unfit = is_unfit or (is_missing(found[0]) and not all(map(is_missing, other)))
        return UNKNOWN if is_unfit else self._refined(unit, found, candidates)

    def _member(
        self, unit: Unit, receiver: Value, name: str, levels: Levels, candidates: Candidates
    ) -> Values:
        resolver, rules = self._resolver, unit.rules
        want = AS_CALLEE if candidates.shape else AS_VALUE
        if type(receiver) is External and not receiver.name.rpartition(".")[2][:1].isupper():
            # A package, or a variable from outside.
            found = resolver.names.in_external(unit, receiver, name, want)
            if any(map(entity_of, found)):
                return candidates.judge(Level(found)).slots or found
        found, lesser = self._first(levels.of_member(receiver), candidates)
        if found and type(found[0]) is not Method:
            return found
        if not found and DOUBTFUL in lesser:
            return lesser[DOUBTFUL]
        other = resolver.members.of(unit, receiver, name, want)
        methods = [each for each in other if type(each) is Method]
        is_supplied = Signature in map(type, other) or any(
            library.is_supplied(each.receiver.name) for each in methods
        )
        if is_supplied or (not lesser and any(entity_of(e) and not is_extension(e) for e in other)):
            return other
        is_unknown = faces(receiver) == UNKNOWN
        if found:
            found = self._unless_ours(found, name) if is_unknown else found
            return self._refined(unit, found, candidates)
        if GUESSED in lesser and not is_unknown and not library.has_member(rules, name):
            return (*lesser[GUESSED], UNSURE)
        for grade in (WRONG_TYPES, MISFIT):
            if grade in lesser and not any(map(is_extension, lesser[grade])):
                return lesser[grade]
        if not lesser and (listed := levels.as_container(receiver)):
            return listed
        if all(type(each) is Instance for each in faces(receiver)):
            nearest = lesser.get(WRONG_TYPES) or lesser.get(MISFIT)
            return nearest or self._denied(unit, receiver, name, other) or _outside(other)
        if lesser or any(self._sight.extensions(unit, name)):
            return lesser.get(MISFIT) or merged([_outside(other), UNKNOWN])
        return _outside(other)

    def _denied(self, unit: Unit, receiver: Value, name: str, found: Values) -> Values:
        """Another file's private extension, where the name can mean nothing else."""
        own = [face for face in faces(receiver) if type(face) is Instance]
        ancestors = [each for face in own for each in self._resolver.members.ancestry(face)]
        if name in unit.rules.builtins or any(type(each) is not Instance for each in ancestors):
            return ()
        entities = [entity_of(each) for each in found]
        is_private = all(e and e.flags & f.PRIVATE and e.unit is not unit for e in entities)
        return found if is_private and (FILE, name) not in unit.bindings else ()

    def _unless_ours(self, outside: Values, name: str) -> Values:
        """An outside member, which a receiver of no known type may have a namesake of."""
        having = self._resolver.view.having
        is_ours = having(f.DEFINES + name) or having(f.FIELDS + name)
        return merged([outside, UNKNOWN]) if is_ours else outside

    def _refined(self, unit: Unit, found: Values, candidates: Candidates) -> Values:
        """An outside callee, with the signature that its arguments choose."""
        only, shape, rules = found[0], candidates.shape, unit.rules
        if shape is None or len(found) > 1:
            return found
        if type(only) is Method and only.receiver.name in rules.numbers and only.name in _WIDENING:
            others = [e for _, held in candidates.given for e in held if type(e) is Foreign]
            numbers = [each for each in (only.receiver, *others) if each.name in rules.numbers]
            widest = max(numbers, key=lambda each: rules.numbers.index(each.name))
            return (only._replace(receiver=widest),)
        if type(only) is not External or only.missing or only.is_open:
            return found
        short = only.name.rpartition(".")[2]
        if known := library.function(rules, f"{short}/{shape.positional + len(shape.keywords)}"):
            return (known,)
        if not short[:1].isupper() or library.function(rules, short):
            return found
        # A constructor may keep what it is given.
        held = [each for _, values in candidates.given for each in values]
        lends = any(type(each) is not Foreign or each.args for each in held)
        built = self._resolver.instance(only, (UNKNOWN,) if lends else ())
        return (Signature(None, None, built, {}),)

    # --- What only the context says ---

    def implicit(self, unit: Unit, what: str, parts: list[int]) -> Values:
        resolver = self._resolver
        if what == "this":
            doubt: Values = ()
            for part in parts:
                if (values := resolver.values(unit, part)) == UNKNOWN:
                    doubt = UNKNOWN
                elif values:
                    return merged([values, doubt])
            return UNKNOWN
        if what == "reference":
            held, slots = resolver.values(unit, parts[0]), resolver.slots(unit, parts[0])
            entities = [each for each in map(entity_of, slots) if each]
            is_named = any(is_function(e) or e.kind in f.TYPE_KINDS for e in entities)
            return held if is_named else (Signature(None, None, held if entities else UNKNOWN, {}),)
        expected = resolver.values(unit, parts[0])
        if what == "it":
            signatures = resolver.calls.signatures(unit, expected, 0)
            if signatures and all(each is not UNSURE and each.params == () for each in signatures):
                return resolver.values(unit, parts[1])
            return resolver.calls.received(unit, expected, 0)
        callees = resolver.values(unit, parts[1])
        return self.typed(expected, callees, [resolver.values(unit, each) for each in parts[2:]])

    def typed(self, values: Values, callees: Values, types: list[Values]) -> Values:
        """Values with the type arguments that their call spells out."""
        entity = next(filter(None, map(entity_of, callees)), None)
        first = values[0] if len(values) == 1 else None
        if type(first) is Foreign and first.origin and not entity:
            return (first._replace(args=tuple(types)),)
        if entity:
            return substitute(values, dict(zip(entity.symbol.type_params, types, strict=False)))
        # The library calls a single type parameter T or R, and a pair of them K and V.
        given = types * 2 if len(types) == 1 else types
        return substitute(values, dict(zip("TR" if len(types) == 1 else "KV", given, strict=False)))


def _outside(slots: Values) -> Values:
    return UNKNOWN if any(type(each) is Bound or type(each) is Entity for each in slots) else slots
