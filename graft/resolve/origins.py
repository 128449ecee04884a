"""Where a value comes from: the outside names behind it, and the call or variable that made it."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from graft.frameworks.core.tree import Source
from graft.languages.rules import Module
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.records import APPLIED, APPLY, HOLE, NEXT_ARGUMENT, PASSED, RETURNED, Record, Text
from graft.resolve.aliases import Aliases
from graft.resolve.memo import Table
from graft.resolve.reads import ARGUMENTS
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import AS_CALLEE, External, Field, Instance, Value, entity_of

if TYPE_CHECKING:
    from graft.resolve.resolver import Resolver

_MOST_ORIGINS, _LONGEST_ORIGIN, _LONGEST_TEXT = 48, 200, 2000
_DEEPEST_BUILDER, _MOST_RESULTS = 3, 6
_PASSED_THROUGH = frozenset({f.UNION, f.ALIAS, f.FIRST, f.TYPEVAR, f.NARROWED})
_SAME_VALUE = (f.AWAIT, f.ENTER)


class Origins:
    def __init__(self, resolver: "Resolver", aliases: Aliases) -> None:
        self._aliases = aliases
        self._resolver, self._remember = resolver, resolver.memo.remember
        self._names: Table[tuple[Unit, int], str] = {}
        self._bases: Table[Entity, str] = resolver.memo.by_entity({})
        self._sources: Table[tuple[Unit, int], Source] = {}
        self._texts: Table[tuple[Unit, int], str] = {}
        self._calls: Table[Entity, tuple[Unit, Record]] = {}

    # --- Outside names ---

    def names(self, unit: Unit, expr: int) -> tuple[str, ...]:
        """A name that starts with `?` is what stands after something that is not known."""
        return self._remember(self._names, (unit, expr), self._trace, unit, expr)

    def _trace(self, unit: Unit, number: int) -> tuple[str, ...]:
        found = (name for name in self._steps(unit, number) if len(name) <= _LONGEST_ORIGIN)
        return tuple(dict.fromkeys(found))[:_MOST_ORIGINS]

    def _steps(self, unit: Unit, number: int) -> Iterator[str]:
        expr = unit.exprs[number]
        op = expr[f.OP]
        if op == f.MODULE:
            _, specifier = expr
            if not specifier.startswith("."):
                yield dotted(specifier)
        elif op == f.FOREIGN:
            yield (f.foreign_name(expr) or "builtin") + "()"
        elif op in _PASSED_THROUGH or op == f.MARKED or (op == f.PART and expr[-1] in _SAME_VALUE):
            for part in f.operands(expr):
                yield from self.names(unit, part)
        elif op in (f.CALL, f.INSTANCE):
            yield from self._made_by(unit, f.operands(expr)[0])
        elif op in (f.NAME, f.MEMBER, f.DEF):
            yield from self._named(unit, number)
        elif op == f.SCOPED:
            yield from self.names(unit, f.unscoped(unit.exprs, number))
        elif op == f.SUPER:
            yield from (base + "()" for base in self.bases(unit.entity(expr[-1])))
        else:
            yield "?"

    def _made_by(self, unit: Unit, callee: int) -> Iterator[str]:
        for entity in filter(None, map(entity_of, self._resolver.slots(unit, callee, AS_CALLEE))):
            if entity.kind in f.CALLABLE_KINDS or entity.kind == "type":
                yield from self.names(entity.unit, entity.symbol.value)
        for name in self.names(unit, callee):
            yield name + "()"

    def _named(self, unit: Unit, number: int) -> Iterator[str]:
        op, *fields = unit.exprs[number]
        slots = self._resolver.slots(unit, number)
        if not any(map(entity_of, slots)):
            slots = (*slots, *self._resolver.slots(unit, number, AS_CALLEE))
        is_own = any(entity_of(slot) or type(slot) in (Field, Module) for slot in slots)
        for slot in slots:
            yield from self._held_by(slot)
        if op == f.MEMBER:
            receiver, name = fields
            # An import is evidence even where the framework's own source is in the repository.
            if not is_own or self._is_import(unit, receiver):
                for origin in self.names(unit, receiver):
                    yield origin if name == "default" else f"{origin}.{name}".removeprefix(".")
        elif op == f.NAME:
            name = fields[0]
            for bound in (imports := unit.bindings.get((FILE, name), ())):
                yield from self.names(unit, bound)
            if not imports and not is_own:
                yield "?" + name
                stars = [(unit, star) for star in unit.bindings.get((FILE, f.STAR), ())]
                stars += [
                    (self._resolver.unit(p), e) for p, e in unit.rules.shared_stars(unit.path)
                ]
                for importer, star in stars:
                    yield from (f"{origin}.{name}" for origin in self.names(importer, star))

    def _is_import(self, unit: Unit, number: int) -> bool:
        op, *fields = unit.exprs[number]
        if op == f.NAME:
            return (FILE, fields[0]) in unit.bindings
        return bool(op == f.MODULE or (op == f.MEMBER and self._is_import(unit, fields[0])))

    def _held_by(self, slot: Value) -> Iterable[str]:
        if type(slot) is Field:
            return self.names(slot.unit, slot.expr)
        if type(slot) is External:
            return [dotted(slot.name).replace(".default", "")] if "." in slot.name else []
        entity = entity_of(slot)
        if entity and (entity.kind in f.VALUE_KINDS or entity.flags & f.PROPERTY):
            return self.names(entity.unit, entity.symbol.value)
        return self.bases(entity) if entity and entity.kind in f.TYPE_KINDS else ()

    def bases(self, entity: Entity) -> tuple[str, ...]:
        return self._remember(self._bases, entity, self._find_bases, entity)

    def _find_bases(self, entity: Entity) -> tuple[str, ...]:
        members = self._resolver.members
        found: list[str] = []
        for part in members.parts(entity):
            for base in part.unit.bindings.get((part.index, f.BASE), ()):
                if part.unit.exprs[base][f.OP] != f.FOREIGN:
                    found += self.names(part.unit, f.type_named(part.unit.exprs, base))
        for above in members.bases(entity):
            found += self.bases(above.entity) if type(above) is Instance else ()
        return tuple(dict.fromkeys(found))

    # --- Sources ---

    def sources(self, unit: Unit, expr: int) -> tuple[Source, ...]:
        if expr <= f.NOTHING:
            return ()
        return self._remember(self._sources, (unit, expr), self._find_sources, unit, expr)

    def _find_sources(self, unit: Unit, number: int) -> tuple[Source, ...]:
        resolver, expr = self._resolver, unit.exprs[number]
        op = expr[f.OP]
        if op == f.MARKED:
            return (Source(unit.path, number, FILE),)
        found: list[Source] = []
        flows: list[tuple[Unit, int]] = []
        if op in (f.UNION, f.ALIAS) or (op == f.PART and expr[-1] in _SAME_VALUE):
            flows = [(unit, part) for part in f.operands(expr)]
        elif op == f.PARAMETER:
            flows = [(caller, part) for caller, text in self.given(unit, number) for part in text
                     if isinstance(part, int)]  # fmt: skip
        elif op == f.CALL:
            callee = f.operands(expr)[0]
            slots = resolver.names.as_value(resolver.slots(unit, callee, AS_CALLEE))
            functions = [each for each in map(entity_of, slots) if each]
            flows = [(e.unit, part) for e in functions for part in self._held(e, RETURNED)]
            named = unit.exprs[f.unscoped(unit.exprs, callee)]
            if not functions and named[f.OP] == f.MEMBER:
                flows = [(unit, f.operands(named)[0])]
        elif op in f.NAMING:
            for slot in resolver.names.as_value(resolver.slots(unit, number)):
                if type(slot) is Field:
                    flows.append((slot.unit, slot.expr))
                elif entity := entity_of(slot):
                    name = RETURNED if entity.kind in f.CALLABLE_KINDS else entity.symbol.short
                    made = [
                        s for e in self._held(entity, name) for s in self.sources(entity.unit, e)
                    ]
                    found += made or [Source(entity.unit.path, 0, entity.index)]
        found += [source for flow in flows for source in self.sources(*flow)]
        return tuple(dict.fromkeys(found))

    def _held(self, entity: Entity, name: str) -> list[int]:
        texts = _constants(entity, name)
        held = [text[0] for text in texts if len(text) == 1 and isinstance(text[0], int)]
        return held or [entity.symbol.value]

    # --- Parameters ---

    def parameter(self, unit: Unit, expr: int) -> tuple[Entity, int] | None:
        """The function and the position, if an expression is one of its parameters."""
        op, *fields = unit.exprs[expr]
        if op != f.PARAMETER or unit.exprs[fields[0]][f.OP] != f.DEF:
            return None
        return unit.entity(unit.exprs[fields[0]][-1]), fields[1]

    def given(self, unit: Unit, expr: int) -> list[tuple[Unit, Text]]:
        """What the callers of a function pass for one of its parameters."""
        if (parameter := self.parameter(unit, expr)) is None:
            return []
        function, position = parameter
        return [
            (caller, text)
            for caller, record in self.calls_of(function)
            for text in passed_for(record, function, position)
        ]

    def calls_of(self, function: Entity) -> tuple[tuple[Unit, Record], ...]:
        """The `PASSED` records of a function's calls."""
        return self._remember(self._calls, function, self._find_calls, function)

    def _find_calls(self, function: Entity) -> tuple[tuple[Unit, Record], ...]:
        resolver, owner = self._resolver, function.parent
        named = [function, owner] if owner and function.kind == "constructor" else [function]
        names = self._aliases.names(named)
        keys = [f.USES + name for name in names]
        resolver.reads.update((key, ARGUMENTS) for key in keys)
        paths = sorted({path for key in keys for path in resolver.unwatched.having(key)})
        return tuple(
            (unit, record)
            for unit in map(resolver.unit, paths)
            for record in unit.records
            if record.role == PASSED
            and not names.isdisjoint(f.spelled(unit.exprs, unit.symbols, record.evidence))
            and function in self.called(unit, record.evidence)
        )

    def called(self, unit: Unit, callee: int) -> list[Entity]:
        """The functions and constructors that a callee may be."""
        resolver, found = self._resolver, []
        for value in resolver.names.as_value(resolver.callees(unit, callee)):
            entity = entity_of(value)
            if entity and entity.kind in f.TYPE_KINDS:
                found += [each.entity for each in resolver.calls.constructors(entity)]
            elif entity:
                found.append(entity)
        return found

    # --- Constants ---

    def fill(self, unit: Unit, text: Text, given: dict[int, str] | None = None) -> str:
        return self._fill(unit, text, given or {}, 0)

    def _fill(self, unit: Unit, text: Text, given: dict[int, str], depth: int) -> str:
        # The text so far, and above it the arguments of each builder that is open.
        callees, stack = list[int](), [[""]]
        for part in text:
            expr = unit.exprs[part] if isinstance(part, int) else ()
            mark = f.foreign_name(expr) if expr else ""
            if mark == APPLY:
                callees += f.operands(expr)[:1]
                stack.append([""])
            elif mark == NEXT_ARGUMENT:
                stack[-1].append("")
            elif mark == APPLIED and callees:
                built = self._built(unit, callees.pop(), stack.pop(), depth)
                stack[-1][-1] += built
            elif isinstance(part, str):
                stack[-1][-1] += part
            else:
                stack[-1][-1] += given[part] if part in given else self._constant(unit, part)
        return filled if len(filled := stack[0][0]) <= _LONGEST_TEXT else HOLE

    def _built(self, unit: Unit, callee: int, arguments: list[str], depth: int) -> str:
        """What a function returns, if one of its results holds all the others."""
        found = []
        for function in self.called(unit, callee)[:2] if depth < _DEEPEST_BUILDER else ():
            home = function.unit
            for text in _constants(function, RETURNED)[:_MOST_RESULTS]:
                given = {
                    part: arguments[parameter[1]]
                    for part in text
                    if isinstance(part, int) and (parameter := self.parameter(home, part))
                    if parameter[0] is function and parameter[1] < len(arguments)
                }
                found.append(self._fill(home, text, given, depth + 1))
        longest = max(found, key=len, default=HOLE)
        if not all(each.strip(HOLE) in longest for each in found):
            return HOLE
        # A result that is not known at all may be any base.
        return HOLE if HOLE in found and not longest.lstrip(HOLE).startswith("/") else longest

    def _constant(self, unit: Unit, expr: int) -> str:
        if unit.exprs[expr][f.OP] not in f.NAMING:
            return HOLE
        texts = self._remember(self._texts, (unit, expr), self._find_texts, unit, expr)
        return texts[0] if len(texts) == 1 else HOLE

    def _find_texts(self, unit: Unit, expr: int) -> tuple[str, ...]:
        found: list[str] = []
        if unit.exprs[expr][f.OP] == f.MEMBER:
            _, receiver, name = unit.exprs[expr]
            is_named = unit.exprs[receiver][f.OP] in f.NAMING
            slots = self._resolver.slots(unit, receiver) if is_named else ()
            for table in filter(None, map(entity_of, slots)):
                entries = _constants(table, f"{table.symbol.short}.{name}")
                found += [self.fill(table.unit, text) for text in entries]
        for slot in () if found else self._resolver.slots(unit, expr):
            if type(slot) is External and slot.name in unit.rules.constants:
                return (unit.rules.constants[slot.name],)
            if (entity := entity_of(slot)) is None:
                return ()
            texts = _constants(entity, entity.symbol.short) or [(entity.symbol.value,)]
            found += [self.fill(entity.unit, text) for text in texts]
        return tuple(dict.fromkeys(found))


def dotted(specifier: str) -> str:
    return specifier.replace("::", ".").replace("\\", ".").replace("/", ".").strip(".")


def passed_for(record: Record, function: Entity, position: int) -> list[Text]:
    params = (function.symbol.params or ())[bool(function.flags & f.TAKES_SELF) :]
    slots = {str(position), *[name.lstrip("$") for name, _, _ in params[position : position + 1]]}
    return [text for slot, text in record.details if slot in slots]


def _constants(entity: Entity, name: str) -> list[Text]:
    """What is assigned to a variable or a field, or returned from a function."""
    symbols, parent = entity.unit.symbols, entity.symbol.parent
    found = []
    for record in entity.unit.constants.get(name.lstrip("$"), ()):
        owner = record.owner
        is_beside = owner == parent or (owner != FILE != parent and symbols[owner].parent == parent)
        if owner == entity.index or (is_beside and name != RETURNED):
            found.append(record.key)
    return found
