"""The files whose edges some edits may have changed.

A definition that was edited taints its name in the files that could use it, and whatever is made
from a tainted name is tainted in turn. That covers what the resolver looks up. If the snapshot's
pass read a tainted thing in any other way, its effects are not known, and there is no patch.
"""

from collections.abc import Callable, Collection, Iterable, Mapping

from graft.index.patching.parts import BINDING, RECORD, SYMBOL, Part, Parts
from graft.index.sources import Sources
from graft.languages import rules_of
from graft.languages.rules import ancestors, enclosing
from graft.model import facts as f
from graft.model import impls
from graft.model import records as r
from graft.model.facts import FILE
from graft.resolve import reads
from graft.resolve.origins import dotted
from graft.resolve.reads import LISTED

MOST_FILES = 80
"""Resolving more costs as much as the callers of a hub do afresh."""
_SPELLING = (f.USES, f.DEFINES, f.FIELDS, f.ALIASES, f.SUBTYPES, f.EXTENSIONS)
"""The keys of the files that spell a name."""
_DECLARING = (r.DECLARATION, r.MOUNT, r.NOTE)


class BeyondPatching(Exception):
    """Its text says why."""


class Affected:
    def __init__(
        self,
        sources: Sources,
        ways_read: Callable[[str], Collection[str]],
        users: Callable[[str, str], Iterable[str]],
    ) -> None:
        """`users` gives the files that the snapshot has using a path's symbols of a short name."""
        self.sources, self.users = sources, users
        self._ways_read = ways_read
        self.files: dict[str, _File] = {}
        self._pending: dict[_File, None] = {}

    def was_read(self, subject: str, way: str) -> bool:
        return way in self._ways_read(subject)

    def refuse_if_read(self, subjects: Iterable[str], *ways: str) -> None:
        for subject in subjects:
            if read := [way for way in ways if self.was_read(subject, way)]:
                raise BeyondPatching(f"{read[0]}: {subject}")

    def find(self, edited: Mapping[str, tuple[Parts, Parts]], names: Collection[str]) -> list[str]:
        """From the old and the new version of each edited file, and the names of the new ones."""
        self.files = {path: _File(self, path, new) for path, (_, new) in edited.items()}
        for path, (old, _) in edited.items():
            self.files[path].compare(old)
            self._pending[self.files[path]] = None
        self.refuse_if_read(names, reads.NAMED)
        self.taint_everywhere(names)
        while self._pending:
            self._pending.popitem()[0].settle()
        return sorted(self.files)

    def taint(self, paths: Iterable[str], names: Collection[str]) -> None:
        paths = set(paths)
        if len(paths | self.files.keys()) > MOST_FILES:
            raise BeyondPatching(f"too many files: {min(names, default='')}")
        for path in sorted(paths):
            if path not in self.files:
                self.files[path] = _File(self, path, Parts(self.sources.facts(path), {}))
            if not self.files[path].seeds.issuperset(names):
                self.files[path].seeds.update(names)
                self._pending[self.files[path]] = None

    def taint_everywhere(self, names: Collection[str]) -> None:
        having = self.sources.having
        self.taint((p for key in _SPELLING for name in names for p in having(key + name)), names)


class _File:
    def __init__(self, affected: Affected, path: str, parts: Parts) -> None:
        self._affected, self._path, self._parts = affected, path, parts
        self._rules = rules_of(parts.facts.language)(affected.sources, parts.facts.language)
        self._refuse_if_read = affected.refuse_if_read
        self.seeds: set[str | int] = set()
        """The tainted names, and the tainted expressions that have none."""
        self._marked: set[Part] = set()
        self._whole: set[int] = set()
        """The identities of the symbols that were added or removed."""

    def compare(self, old: Parts) -> None:
        """Taint what only one of two versions has."""
        new, path = self._parts, [self._path]
        self._refuse_if_read(path, reads.TEXT)
        if _declarations(old) != _declarations(new):
            raise BeyondPatching(f"declarations: {self._path}")
        if _imports(old) != _imports(new):
            packages = _packages(old) ^ _packages(new)
            self._refuse_if_read(path, reads.IMPORTS, *(reads.IMPORTS_FROM + e for e in packages))
        self._whole = set(old.identities).symmetric_difference(new.identities)
        for ours, theirs in ((old, new), (new, old)):
            forms = set(map(theirs.form, theirs.all))
            shapes = set(map(theirs.shape, range(len(theirs.symbols))))
            for part in ours.all:
                if ours.form(part) not in forms:
                    is_kept = part.sort == SYMBOL and ours.shape(part.position) in shapes
                    self._mark(ours, part, rebinds=not is_kept)

    def settle(self) -> None:
        count = 0
        while count < len(self.seeds):
            count = len(self.seeds)
            for part in set(self._parts.depending(self.seeds)) - self._marked:
                self._marked.add(part)
                self._mark(self._parts, part, rebinds=False)

    def _mark(self, parts: Parts, part: Part, rebinds: bool) -> None:
        """`rebinds`: uses of its name may now be bound to something else."""
        self._refuse_if_read([self._path], reads.LINKS)
        if part.sort == SYMBOL:
            self._mark_symbol(parts, part.position, rebinds)
        elif part.sort == BINDING:
            self._mark_binding(parts, *parts.bindings[part.position], rebinds)
        elif part.sort == RECORD:
            self._mark_record(parts, parts.records[part.position])
        else:
            self._refuse_if_listed(f.USES, parts, part.roots[0])

    def _refuse_if_listed(self, key: str, parts: Parts, expr: int, way: str = LISTED) -> None:
        names = f.spelled(parts.exprs, parts.symbols, f.type_named(parts.exprs, expr))
        self._refuse_if_read((key + name for name in names), way)

    # --- Definitions ---

    def _mark_symbol(self, parts: Parts, index: int, rebinds: bool) -> None:
        symbol = parts.symbols[index]
        if symbol.kind == f.EXTENSION:
            self._mark_extension(parts, index)
            return
        self.seeds.update(self._spellings(symbol.short))
        if any(
            each.role in _DECLARING and _is_in(parts, each.owner, index) for each in parts.records
        ):
            raise BeyondPatching(f"declarations: {self._path}")
        if symbol.kind in f.VALUE_KINDS or symbol.kind == "type":
            self._refuse_if_listed(f.ALIASES, parts, symbol.value)
        for owner, name, base in parts.bindings if symbol.kind not in f.VALUE_KINDS else ():
            if owner == index and name == f.BASE:
                self._refuse_if_listed(f.SUBTYPES, parts, base)
        if self._rules.structural and self._is_structure(symbol):
            raise BeyondPatching(f"structural: {symbol.name}")
        holder = "" if symbol.parent == FILE else parts.symbols[symbol.parent].name
        inside = (reads.CHILD + symbol.short, f"{reads.CHILDREN}{symbol.kind} {holder}")
        self._refuse_if_read([self._path], *inside)
        if symbol.flags & f.LOCAL:
            return
        self._refuse_if_read([self._path], reads.OUTLINE)
        self._refuse_if_read(
            (key + symbol.short for key in (f.DEFINES, f.FIELDS, f.TOP_LEVEL)), LISTED
        )
        is_overloaded = self._rules.overloading and symbol.kind in f.CALLABLE_KINDS
        # Otherwise the uses that it has are those that it had, and each of them is an edge.
        rebinds |= is_overloaded or self._rules.infers_types or not f.is_addressable(symbol)
        if symbol.parent == FILE or symbol.flags & f.GLOBAL:
            self._mark_top_level(symbol.short, is_private=bool(symbol.flags & f.PRIVATE))
        if symbol.parent != FILE:
            is_implicit = symbol.kind == "constructor"
            self._mark_member(parts, symbol.parent, symbol.short, rebinds, is_implicit)

    def _is_structure(self, symbol: f.Symbol) -> bool:
        """Whether it may decide which types implement which interfaces."""
        namesakes = (
            each
            for path in self._affected.sources.having(f.DEFINES + symbol.short)
            for each in self._affected.sources.outline(path)
            if each.short == symbol.short and each.flags & f.ABSTRACT
        )
        return symbol.kind == "interface" or (symbol.kind == "method" and any(namesakes))

    def _mark_extension(self, parts: Parts, index: int) -> None:
        is_bound = any(owner == index for owner, _, _ in parts.bindings)
        if is_bound or parts.symbols[index].flags & f.WRAPPED:
            raise BeyondPatching(f"extension: {parts.symbols[index].name}")
        for inner, symbol in enumerate(parts.symbols):
            if symbol.parent == index:
                self._mark_symbol(parts, inner, rebinds=True)

    def _mark_binding(
        self, parts: Parts, owner: int, name: str, expr: int, is_edited: bool
    ) -> None:
        if name == impls.public(published := name.partition(" ")[2][:-1]):
            self._taint_everywhere(published)
            return
        if name.startswith(("<", f.STAR)):
            if owner < 0:
                raise BeyondPatching(f"{name}: {self._path}")
            self._refuse_if_listed(f.SUBTYPES, parts, expr)
            self._mark_symbol(parts, owner, rebinds=True)
            return
        self.seeds.update(self._spellings(name))
        is_renaming = f.spelled(parts.exprs, parts.symbols, expr) != [name]
        is_import = f.imported_member(parts.exprs, expr) or f.specifier_of(parts.exprs[expr])
        if is_renaming:
            self._refuse_if_listed(f.ALIASES, parts, expr)
        elif is_import and not is_edited:
            return  # The files that get the name through this one were tainted with it.
        if owner == f.EXPORTS:
            keys = self._rules.import_keys(self._path) if name == "default" else [name]
            self._taint_everywhere(*keys)
        elif owner == FILE:
            self._mark_top_level(name, is_private=self._rules.explicit_exports)
        elif not (is_import and parts.symbols[owner].kind in f.CALLABLE_KINDS):
            self._mark_member(parts, owner, name, rebinds=True)

    def _mark_top_level(self, name: str, is_private: bool) -> None:
        if name in self._rules.catch_all:
            raise BeyondPatching(f"{name}: {self._path}")
        self._refuse_if_read([self._path], reads.CHILD + name)
        is_shared = self._rules.namespaces and not is_private
        if is_shared or any(
            self._affected.was_read(self._path, reads.EXPORT + e) for e in ("", name)
        ):
            self._taint_everywhere(name)

    def _mark_member(
        self, parts: Parts, owner: int, name: str, rebinds: bool, is_implicit: bool = False
    ) -> None:
        rules, holder = self._rules, parts.symbols[owner]
        is_apart = holder.kind == f.EXTENSION
        if parts.identities[owner] in self._whole and not is_apart:
            return  # Whatever leads to it starts from its owner's name.
        is_implicit |= name in rules.catch_all or any(name in e for e in rules.protocols.values())
        # An interface with one method is the type of a function.
        if is_implicit or (holder.kind == "interface" and rebinds):
            if is_apart:
                raise BeyondPatching(f"extension: {holder.name}")
            self._mark_symbol(parts, owner, rebinds=True)
        elif rebinds:
            self._taint_everywhere(name)
        else:
            self._refuse_if_read([name], reads.NAMED)
            self._affected.taint(self._affected.users(self._path, name), self._spellings(name))

    def _taint_everywhere(self, *names: str) -> None:
        self._refuse_if_read(names, reads.NAMED)
        self._affected.taint_everywhere({each for name in names for each in self._spellings(name)})

    def _spellings(self, name: str) -> set[str]:
        if self._rules.ignores_case:
            return {name, f.folded(name)}
        stem = name.lstrip("@").rstrip("=?")
        return {name, stem, f"{stem}=", f"{stem}?"} if self._rules.infers_types else {name}

    # --- Records ---

    def _mark_record(self, parts: Parts, record: r.Record) -> None:
        if record.role in _DECLARING:
            raise BeyondPatching(f"declarations: {self._path}")
        self._refuse_if_read([self._path], reads.RECORDS)
        self._refuse_if_read([r.records_key(record.framework, record.role, record.kind)], LISTED)
        if record.role == r.RESULT:
            self.seeds.update(parts.results(record) if parts is self._parts else ())
        elif record.role == r.CONSTANT:
            variable = record.kind.partition(".")[0]
            for index, symbol in enumerate(parts.symbols):
                is_returned = record.kind == r.RETURNED and index == record.owner
                if is_returned or symbol.short.lstrip("$") == variable:
                    self._mark_symbol(parts, index, rebinds=False)
        elif record.role == r.KEY_USE:
            self._refuse_if_read((r.uses_key(record.kind, w) for w in record.words()), LISTED)
        else:
            self._refuse_if_listed(f.USES, parts, record.evidence, reads.ARGUMENTS)
        for expr in r.expressions_in(record) if record.role in (r.KEY_USE, r.PASSED) else ():
            op, *fields = parts.exprs[expr]
            if op == f.PARAMETER and parts.exprs[fields[0]][f.OP] == f.DEF:
                # The function is a wrapper, so its calls are uses of keys.
                self._refuse_if_read([r.wrappers_key(record.kind)] * bool(record.kind), LISTED)
                self._mark_symbol(parts, parts.exprs[fields[0]][-1], rebinds=False)


def refuse_new_file(affected: Affected, path: str, is_test: bool) -> None:
    """Unless nothing but an import by its name could lead to it."""
    affected.refuse_if_read([path], reads.ABSENT)
    folders = () if is_test else (f"{folder}/" for folder in ancestors(path))
    affected.refuse_if_read(folders, reads.FOLDER)


def _is_in(parts: Parts, inner: int, outer: int) -> bool:
    while inner > FILE and inner != outer:
        inner = parts.symbols[inner].parent
    return inner == outer


def _declarations(parts: Parts) -> list[object]:
    records = (part for part in parts.all if part.sort == RECORD)
    return [parts.form(part) for part in records if parts.records[part.position].role in _DECLARING]


def _imports(parts: Parts) -> set[str]:
    return set(filter(None, map(f.specifier_of, parts.exprs)))


def _packages(parts: Parts) -> set[str]:
    outside = (each for each in _imports(parts) if not each.startswith("."))
    return {package for each in outside for package in enclosing(dotted(each))}
