"""Finding what a name means: in the symbols around it, its file, namespaces and modules."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graft.languages.rules import Module
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.impls import PUBLIC_STAR
from graft.resolve import globs
from graft.resolve.memo import Table
from graft.resolve.outside import SURE, doubt_of
from graft.resolve.reads import EXPORT
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    UNKNOWN,
    UNSURE,
    External,
    Method,
    Value,
    Values,
    entity_of,
    merged,
)
from graft.resolve.wants import wanted

if TYPE_CHECKING:
    from graft.resolve.evaluator import Evaluator

_FEW_HOLDERS = 4
_MOST_RIVALS = 4
"""A name with more equally near definitions than this, in different files, is left unresolved."""


class Names:
    def __init__(self, resolver: "Evaluator") -> None:
        self._resolver = resolver
        self._modules: dict[tuple[str, str], Module | External] = {}
        self._remember = resolver.memo.remember
        self._in_modules: Table[tuple[Module, str, int], Value] = {}
        self._in_files: dict[Unit, Table[tuple[str, str, int], Value]]
        self._in_files = resolver.memo.by_unit(defaultdict(dict))

    def lookup(self, unit: Unit, name: str, scope: int, want: int) -> Values:
        resolver, rules = self._resolver, unit.rules
        declared = ""
        if rules.namespaces and unit.symbols:
            declared = unit.symbols[max(scope, 0)].namespace
        elif scope == FILE and not rules.namespaces:
            return self._in_file(unit, name, "", want)
        otherwise: Values = ()
        while scope != FILE:
            entity = unit.entity(scope)
            is_type = entity.kind in f.TYPE_KINDS or entity.kind == f.EXTENSION
            if rules.implicit_self and (is_type or entity.kind in ("object", "module")):
                found, fallback = resolver.members.implicit(entity, name, want)
            else:
                found, fallback = ((), ()) if is_type else self.within(unit, scope, name, want)
            if found:
                return found
            otherwise, scope = otherwise or fallback, entity.symbol.parent
            if rules.closed_modules and entity.kind == "namespace":
                return self._supplied(unit, name, otherwise)
        table, key = self._in_files[unit], (name, declared, want)
        found = self._remember(table, key, self._in_file, unit, name, declared, want)
        if otherwise and found == (External(name, missing=True),):
            return UNKNOWN if otherwise == UNKNOWN else _taken_from(unit, otherwise, name)
        return found

    def _in_file(self, unit: Unit, name: str, declared: str, want: int) -> Values:
        rules = unit.rules
        visible = rules.visible(unit.path, declared) if rules.namespaces else ()
        if own := unit.defined(FILE, name):
            own = wanted(own, want, rules)
            own = [each for each in own if not each.flags & f.GLOBAL or not each.symbol.namespace]
        unseen: Values = ()
        if own and visible and (len(own) > 1 or own[0].symbol.namespace != declared):
            namespaces = [rules.namespace(unit.path, each.symbol.namespace) for each in own]
            nearest = next((namespace for namespace in visible if namespace in namespaces), None)
            unseen = tuple(own) if nearest is None else ()
            own = [each for each, held in zip(own, namespaces, strict=True) if held == nearest]
        found = self._with_bindings(unit, FILE, name, want, own)
        if found and not (rules.namespaces and self._needs_more(unit, found)):
            return found
        for namespace in visible:
            if shared := self.in_namespace(unit, namespace, name, want):
                return merged([found, _not_hidden_by(found, shared)])
        starred, fallback = self._starred(unit, FILE, name, want)
        if found or starred or unseen:
            # The file's other namespaces may be in reach by rules that no fact shows.
            return merged([found, _not_hidden_by(found, starred)]) or unseen
        for namespace in (*visible, "") if visible else ():
            inner = f"{namespace}.{name}" if namespace else name
            is_global = rules.namespace(unit.path, inner) == inner
            if is_global and self._resolver.view.having(f.NAMESPACES + inner):
                return (External(inner, is_module=True),)
        return self._supplied(unit, name, fallback)

    def _supplied(self, unit: Unit, name: str, fallback: Values) -> Values:
        """A name that no scope defines or imports."""
        rules = unit.rules
        if supplied := self._resolver.frameworks.lookup(unit, name):
            return supplied
        if ambient := rules.ambient(unit.path, name):
            return (ambient,)
        if rules.provides(unit.path, name):
            return (External(name),)
        if fallback == UNKNOWN or not unit.complete:
            return UNKNOWN
        return _taken_from(unit, fallback, name) if fallback else (External(name, missing=True),)

    def beyond(self, unit: Unit, name: str, scope: int, want: int) -> Iterator[Values]:
        """What a name means in each scope, innermost first, were the nearer ones not there."""
        declared = unit.symbols[max(scope, 0)].namespace if unit.symbols else ""
        while scope != FILE:
            scope = unit.symbols[scope].parent
            yield self.lookup(unit, name, scope, want)
        for namespace in unit.rules.visible(unit.path, declared):
            yield self.in_namespace(unit, namespace, name, want)
        yield self._starred(unit, FILE, name, want)[0]

    def _needs_more(self, unit: Unit, found: Values) -> bool:
        """Whether prototypes await their definition, or overloads may go on in other files."""
        return all(
            type(each) is Entity
            and each.kind in f.CALLABLE_KINDS
            and (each.flags & f.HIDDEN or unit.rules.overloading)
            for each in found
        )

    def within(self, unit: Unit, owner: int, name: str, want: int) -> tuple[Values, Values]:
        """What an owner defines or imports, and failing that what its star imports may hide."""
        own = wanted(unit.defined(owner, name), want, unit.rules)
        found = self._with_bindings(unit, owner, name, want, own)
        return (found, ()) if found else self._starred(unit, owner, name, want)

    def _with_bindings(
        self, unit: Unit, owner: int, name: str, want: int, own: list[Entity]
    ) -> Values:
        bound = unit.bindings.get((owner, name))
        if not bound:
            return tuple(own)
        groups: list[Values] = [tuple(own)] if own else []
        for expr in bound:
            if owner > FILE or not self._imports_own_submodule(unit, expr, name):
                groups.append(self._resolver.slots(unit, expr, want))
        return merged(groups)

    def _imports_own_submodule(self, unit: Unit, number: int, name: str) -> bool:
        """`from . import name` in a package's own file, which would otherwise find itself."""
        imported = f.imported_member(unit.exprs, number)
        if imported is None:
            return False
        specifier, member = imported
        module = self.module(unit, specifier) if member == name else None
        if type(module) is not Module or module.paths != (unit.path,):
            return False
        inner = unit.rules.submodule(module, name)
        if inner:
            self._resolver.settle(unit, number, (inner,))
        return inner is None

    def _starred(self, unit: Unit, owner: int, name: str, want: int) -> tuple[Values, Values]:
        resolver = self._resolver
        if unit.rules.closed_modules:
            return globs.starred(resolver, unit, owner, name, want)
        fallback: Values = ()
        stars = [(unit, expr) for expr in reversed(unit.bindings.get((owner, f.STAR), ()))]
        if owner == FILE:
            stars += [(resolver.unit(path), e) for path, e in unit.rules.shared_stars(unit.path)]
        for importer, expr in stars:
            for source in resolver.values(importer, expr):
                if type(source) is Module and not self._passes_star(source, name):
                    continue
                found = resolver.members.of(unit, source, name, want)
                first = found[0] if len(found) == 1 else None
                if first is UNSURE:
                    fallback = UNKNOWN
                elif type(first) is Method:
                    fallback = fallback or found
                elif type(first) is not External or self._is_explicit(source, first, name):
                    if found:
                        return found, ()
                elif not first.missing:
                    fallback = fallback or found
        return (), fallback

    def _is_explicit(self, source: Value, found: External, name: str) -> bool:
        """Whether a module imports this outside name itself, and so surely passes it on."""
        if type(source) is not Module or found.missing:
            return False
        units = map(self._resolver.unit, source.paths)
        return any((FILE, name) in u.bindings or (f.EXPORTS, name) in u.bindings for u in units)

    def _passes_star(self, module: Module, name: str) -> bool:
        if name in module.hidden or len(module.paths) != 1:
            return name not in module.hidden
        unit = self._resolver.unit(module.paths[0])
        if unit.rules.explicit_exports:
            return name != "default"
        return f.EXPORTS not in unit.owners or (f.EXPORTS, name) in unit.bindings

    # --- Namespaces ---

    def in_namespace(self, unit: Unit, namespace: str, name: str, want: int) -> Values:
        if not name:
            return UNKNOWN  # The parser made it up, and every anonymous type has it too.
        rules, holders = unit.rules, self._resolver.view.having(f.TOP_LEVEL + name)
        paths = [e for e in dict.fromkeys([*holders, unit.path]) if rules.reaches(unit.path, e)]
        if len(paths) > _FEW_HOLDERS and not (rules.overloading or rules.separate_generics):
            paths = self._nearest_holders(unit, paths, namespace, name, want)
        found = [each for path in paths for each in self._held(unit, path, namespace, name)]
        if not found and unit.rules.ignores_case:
            found = self._in_other_case(unit, namespace, name, want)
            if found and found[0].kind in f.TYPE_KINDS:
                # An autoloader finds it only where the file system ignores case too.
                return merged([self._nearest(unit, found), UNKNOWN])
        return self._nearest(unit, wanted(found, want, unit.rules))

    def _held(self, unit: Unit, path: str, namespace: str, name: str) -> list[Entity]:
        other = self._resolver.unit(path)
        return [
            each
            for each in (other.defined(FILE, name) if other.family == unit.family else ())
            if (other is unit or not each.flags & f.PRIVATE)
            and other.rules.namespace(path, each.symbol.namespace) == namespace
        ]

    def _nearest_holders(
        self, unit: Unit, paths: list[str], namespace: str, name: str, want: int
    ) -> list[str]:
        """Those that can decide a name. The rest stay unread, and may be huge generated files."""
        nearness = {path: unit.rules.nearness(unit.path, path) for path in paths}
        read: list[str] = []
        rivals: list[str] = []
        for path in sorted(paths, key=nearness.__getitem__, reverse=True):
            if rivals and (nearness[path] < nearness[rivals[0]] or len(rivals) > _MOST_RIVALS):
                break
            read.append(path)
            if any(
                _is_wanted(each, want, unit) for each in self._held(unit, path, namespace, name)
            ):
                rivals.append(path)
        return sorted(read)

    def _in_other_case(self, unit: Unit, namespace: str, name: str, want: int) -> list[Entity]:
        """A use does not say if it means `route()`, `Route` or `ROUTE`, so those stay apart."""
        if name.isupper() and want != AS_TYPE:
            return []
        others = map(self._resolver.unit, self._resolver.view.having(f.TOP_LEVEL + f.folded(name)))
        return [
            each
            for other in others
            for each in other.defined(FILE, f.folded(name))
            if each.symbol.namespace.lower() == namespace.lower()
            if each.symbol.short[0] == name[0] or (want == AS_TYPE and each.kind in f.TYPE_KINDS)
        ]

    def _nearest(self, unit: Unit, found: list[Entity]) -> Values:
        """Of rival definitions in several files, those closest to the use."""
        generic = [each for each in found if each.symbol.type_params]
        if unit.rules.separate_generics and 0 < len(generic) < len(found):
            plain = [each for each in found if each not in generic]
            return (*self._nearest(unit, plain), *self._nearest(unit, generic))
        defined = [each for each in found if not each.flags & f.HIDDEN]
        paths = {each.unit.path for each in defined}
        overloads = unit.rules.overloading and len({_parameter_names(each) for each in defined}) > 1
        if len(paths) > 1 and not overloads:
            nearness = {path: unit.rules.nearness(unit.path, path) for path in paths}
            best = max(nearness.values())
            paths = {path for path in paths if nearness[path] == best}
            if all(each.flags & f.PARTIAL for each in defined):
                paths = {min(paths)}
            if len(paths) > _MOST_RIVALS:
                return UNKNOWN
            defined = [each for each in defined if each.unit.path in paths]
        return (*defined, *[each for each in found if each.flags & f.HIDDEN][:_MOST_RIVALS])

    def in_external(self, unit: Unit, outer: External, name: str, want: int) -> Values:
        dotted = f"{outer.name}.{name}" if outer.name else name
        rules = unit.rules
        is_open = outer.is_open or (
            rules.open_members and not outer.is_module and not rules.has_fixed_members(outer.name)
        )
        if not rules.namespaces:
            is_nameless = outer.missing and not outer.name
            return UNKNOWN if is_nameless else (External(dotted, outer.missing, is_open),)
        found = self.in_namespace(unit, outer.name, name, want)
        if found:
            return found
        having = self._resolver.view.having
        is_global = unit.rules.namespace(unit.path, outer.name) == outer.name
        is_ours = is_global and bool(having(f.NAMESPACES + outer.name))
        missing = is_ours and unit.rules.is_own(dotted) and not having(f.NAMESPACES + dotted)
        return (External(dotted, missing, is_open),)

    # --- Modules ---

    def module(self, unit: Unit, specifier: str) -> Module | External:
        key = (unit.path, specifier)
        if key not in self._modules:
            found = unit.rules.find_module(unit.path, specifier)
            if found is None or (not found.paths and found.folder is None):
                name, is_gone = specifier.replace("/", "."), found is not None
                is_open = not is_gone and unit.rules.may_be_own(unit.path, specifier)
                self._modules[key] = External(name, is_gone, is_open, is_module=True)
            else:
                self._modules[key] = found
        return self._modules[key]

    def in_module(self, unit: Unit, module: Module, name: str, want: int) -> Values:
        if unit.rules.closed_modules:
            module = globs.as_seen_from(unit, module)
        key = (module, name, want)
        known = self._in_modules.get(key)
        if type(known) is tuple:
            return known
        return self._remember(self._in_modules, key, self._in_module, unit, module, name, want)

    def _in_module(self, asking: Unit, module: Module, name: str, want: int) -> Values:
        resolver, paths = self._resolver, module.paths
        if len(paths) > 1:
            holders = set(resolver.view.having(f.TOP_LEVEL + name)).intersection(paths)
            own = [e for path in sorted(holders) for e in resolver.unit(path).defined(FILE, name)]
            if fitting := wanted(own, want, asking.rules):
                return tuple(fitting)
        units = [resolver.unit(path) for path in paths]
        asked = EXPORT if asking.rules.namespaces else EXPORT + name
        resolver.reads.update([(path, asked) for path in paths])
        fallback: Values = ()
        for unit in units if len(units) == 1 else ():
            if module.hidden and globs.is_outside(module) and name not in unit.members[FILE]:
                found, fallback = globs.starred(resolver, unit, FILE, name, want, PUBLIC_STAR)
            else:
                found, fallback = self._exported(unit, name, want)
            if found:
                return found
        if inner := asking.rules.submodule(module, name):
            return (inner,)
        if fallback:
            return fallback
        for unit in units:
            catches = any((FILE, each) in unit.children for each in unit.rules.catch_all)
            if catches or not unit.complete or unit.rules.provides(unit.path, name):
                return UNKNOWN
        return (External(name, missing=bool(paths)),)

    def _exported(self, unit: Unit, name: str, want: int) -> tuple[Values, Values]:
        if not unit.rules.explicit_exports:
            return self.within(unit, FILE, name, want)
        found, fallback = self.within(unit, f.EXPORTS, name, want)
        if found or (f.EXPORTS, f.WHOLE) not in unit.bindings:
            return found, fallback if f.EXPORTS in unit.owners else UNKNOWN
        whole = self.whole(unit)
        if name == "default":
            return whole, ()
        resolver = self._resolver
        holders = [each for each in resolver.contents(unit, whole) if each != Module((unit.path,))]
        if not holders:
            return (), fallback
        return merged([resolver.members.of(unit, each, name, want) for each in holders]), UNKNOWN

    def whole(self, unit: Unit) -> Values:
        """What a module is, when it replaced its exports with one value."""
        return self._with_bindings(unit, f.EXPORTS, f.WHOLE, AS_VALUE, [])

    def as_value(self, slots: Values, depth: int = 0) -> Values:
        """Slots with each module that is one value replaced by it, for a call or a base."""
        if not any(type(slot) is Module for slot in slots):
            return slots
        groups = []
        for slot in slots:
            paths = slot.paths if type(slot) is Module else ()
            whole = self.whole(self._resolver.unit(paths[0])) if len(paths) == 1 else ()
            is_other = whole and slot not in whole and depth < _MOST_RIVALS
            groups.append(self.as_value(whole, depth + 1) if is_other else whole or (slot,))
        return merged(groups)


def _taken_from(unit: Unit, sources: Values, name: str) -> Values:
    """A bare name that is taken to come from an outside base, or from a star import."""
    return (External(name, is_open=any(doubt_of(unit.rules, each) != SURE for each in sources)),)


def _not_hidden_by(own: Values, shared: Values) -> Values:
    """A function that is private to a file hides the others that take as many arguments."""
    hiding = [
        e for e in map(entity_of, own) if e and e.flags & f.PRIVATE and not e.flags & f.HIDDEN
    ]
    counts = {len(_parameter_names(each) or ()) for each in hiding}
    return tuple(each for each in shared if len(_parameter_names(each) or ()) not in counts)


def _is_wanted(entity: Entity, want: int, asking: Unit) -> bool:
    """Whether it is a definition that no other in a farther file could be preferred to."""
    is_type, is_called = entity.kind in f.TYPE_KINDS, entity.kind in f.CALLABLE_KINDS
    is_best = is_type if want == AS_TYPE else not is_type and is_called == (want == AS_CALLEE)
    return is_best and not entity.flags & f.HIDDEN and bool(wanted([entity], want, asking.rules))


def _parameter_names(slot: Value) -> tuple[str, ...] | None:
    entity = entity_of(slot)
    params = entity.symbol.params if entity else None
    return None if params is None else tuple(name for name, _, _ in params)
