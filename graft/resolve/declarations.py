"""Where the lineage of a type declares a member."""

from collections import defaultdict
from typing import TYPE_CHECKING

from graft.model import facts as f
from graft.resolve.lineage import Lineages
from graft.resolve.memo import Table
from graft.resolve.unit import CONSTRUCTOR, Entity, new
from graft.resolve.values import (
    AS_CALLEE,
    AS_STATIC,
    AS_TYPE,
    Declaration,
    Field,
    Instance,
    entity_of,
)
from graft.resolve.wants import wanted

if TYPE_CHECKING:
    from graft.resolve.evaluator import Evaluator


class Declarations(Lineages):
    def __init__(self, resolver: "Evaluator") -> None:
        super().__init__(resolver)
        by_entity = resolver.memo.by_entity
        self._names: dict[Entity, set[str]] = by_entity({})
        self._declarations: dict[Entity, Table[tuple[str, int, bool], Declaration]]
        self._declarations = by_entity(defaultdict(dict))

    def declared(
        self, entity: Entity, name: str, want: int, bases_only: bool = False
    ) -> tuple[Declaration, ...]:
        """The definitions and fields of a name in a type and its supertypes."""
        if want == AS_CALLEE and entity.unit.rules.ignores_case and name != CONSTRUCTOR:
            name = f.folded(name)
        if entity in self._resolving:
            return self._declared(entity, name, want, bases_only)
        table, key = self._declarations[entity], (name, want, bases_only)
        known = table.get(key)
        if type(known) is tuple:
            return known
        if known is None and (names := self.names(entity)) is not None and name not in names:
            return ()
        return self._remember(table, key, self._declared, entity, *key)

    def names(self, entity: Entity) -> set[str] | None:
        """All that a type and its supertypes declare. None unless that is settled and at hand."""
        names = self._names.get(entity)
        if names is None and not entity.unit.rules.extensions:
            lineage = self.lineage(entity)
            if self._lineages.get(entity) is lineage:
                names = self._names[entity] = set()
                for ancestor in lineage:
                    if type(ancestor) is Instance:
                        names |= ancestor.entity.unit.members[ancestor.entity.index]
        return names

    def _declared(
        self, entity: Entity, name: str, want: int, bases_only: bool
    ) -> tuple[Declaration, ...]:
        rules = entity.unit.rules
        found: list[Declaration] = []
        reserve: list[Declaration] = []
        # A prepended mixin comes before the methods of instances alone.
        is_plain_order = want == AS_STATIC or not rules.prepends
        order = self.lineage(entity) if is_plain_order else self.lookup_order(entity)
        if bases_only:
            order = order[1 if is_plain_order else order.index(self.lineage(entity)[0]) + 1 :]
        for ancestor in order:
            if type(ancestor) is not Instance:
                continue
            holder = ancestor.entity
            is_plain = not rules.extensions and (name != CONSTRUCTOR or rules.inherits_constructors)
            if is_plain and name not in holder.unit.members[holder.index]:
                continue
            symbols: list[tuple[Entity, Entity]] = []
            fields: list[tuple[Field, Entity]] = []
            for part in self.parts_with(holder, name):
                owner = part.unit
                for each in wanted(owner.defined(part.index, name), want, rules):
                    if each.flags & f.TENTATIVE and not self._resolver.frameworks.label(each):
                        continue
                    if rules.inherits_statics or holder is entity or not each.flags & f.STATIC:
                        symbols.append((each, part))
                for expr in owner.bindings.get((part.index, name), ()) if want != AS_TYPE else ():
                    fields.append((Field(owner, expr), part))
            if fields and want == AS_CALLEE and rules.ignores_case:
                symbols, fields = symbols or self._renamed(fields), []
            if not (symbols or fields) and (name != CONSTRUCTOR or rules.inherits_constructors):
                continue
            here = [new(Declaration, (*pair, ancestor)) for pair in (*symbols, *fields)]
            calls = [each for each in here if _is_one_of(each, f.CALLABLE_KINDS)]
            if rules.separate_calls and want != AS_TYPE:
                reserve += here
                usable = calls if want == AS_CALLEE else [*filter(_holds_value, here)]
                here = usable or [each for each in here if _is_one_of(each, f.TYPE_KINDS)]
            found += here
            # A field that says nothing of its type may be declared further up.
            is_telling = any(field.expr > f.NOTHING for field, _ in fields) or any(
                each.symbol.value > f.NOTHING or not _is_plain_field(each) for each, _ in symbols
            )
            if name == CONSTRUCTOR:
                if here or not rules.inherits_constructors:
                    break
            elif here and not (rules.overloading and len(calls) == len(here)) and is_telling:
                break
        return tuple(found or (reserve if rules.callable_values or want != AS_CALLEE else ()))

    def _renamed(self, bindings: list[tuple[Field, Entity]]) -> list[tuple[Entity, Entity]]:
        """The methods that a type takes from its traits under a name of its choosing."""
        slots = (self._resolver.slots(each.unit, each.expr, AS_CALLEE) for each, _ in bindings)
        methods = (entity_of(slot) for found in slots for slot in found)
        return [(each, each.parent) for each in methods if each and each.parent]


def _is_one_of(declaration: Declaration, kinds: frozenset[str]) -> bool:
    return type(declaration.member) is Entity and declaration.member.kind in kinds


def _holds_value(declaration: Declaration) -> bool:
    """Whether a member is read, in a language where a field and a method may share a name."""
    member = declaration.member
    if type(member) is Field:
        return True
    return member.kind not in f.CALLABLE_KINDS or bool(member.flags & f.PROPERTY)


def _is_plain_field(entity: Entity) -> bool:
    return entity.kind in f.VALUE_KINDS and bool(entity.flags & f.HIDDEN)
