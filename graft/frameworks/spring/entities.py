"""JPA's entities: the fields that queries, relations and criteria name."""

import re
from collections.abc import Iterable, Mapping, Sequence

from graft.frameworks.core.annotations import at, listed, stated
from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Definition, Typed
from graft.frameworks.spring import jpql
from graft.frameworks.spring.project import BY_ACCESSORS, Spring, spring, types_in
from graft.languages.recorder import Details, Recorder
from graft.model.calls import CALL, Argument, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import NOTE

PROPERTY = "entity property"
_ENTITY, _CONSTRUCTED = "entity name", "constructed class"
_MAPPED, _CALLBACK = "mapped", "callback"
_TYPES = ("Entity", "MappedSuperclass", "Embeddable", "Document")
_RELATIONS = "(?:One|Many)ToMany|OneToOne"
_CALLBACKS = "(?:Pre|Post)(?:Persist|Update|Remove|Load)"
_CRITERIA = ("Root", "Path", "Join", "From", "Fetch")


class Entities(Spring):
    packages = ("javax.persistence", "jakarta.persistence", "org.hibernate", *spring("data"))
    distributions = (*packages, *Spring.distributions)
    decorators = "|".join(
        [*_TYPES, _RELATIONS, _CALLBACKS, "(?:Embedded)?Id|OrderBy|(?:Named)?Query|EntityGraph"]
    )
    calls = "create(?:Selection|Mutation)?Query|get|join|fetch"

    # --- For each blob ---

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        for call in file.calls:
            at(file, call)
            if call.form == CALL:
                _call(call, file)
            elif call.name in ("Query", "NamedQuery"):
                if (flag := call.argument(None, "nativeQuery")) is None or flag.spelling != "true":
                    _query(call.argument(0, "value", "query"), file)
            elif call.name == "EntityGraph":
                holder = file.code.definition(file.symbols[file.symbols[call.subject].parent])
                for given in listed(call.argument(None, "attributePaths")):
                    _steps(given.string or "", given.line, {"repository": holder}, file)
            elif not call.assigned:
                _mapping(call, file)

    # --- Uses ---

    def targets(self, use: Fact) -> Targets:
        if use.kind == _CONSTRUCTED:
            named = self.tree.dotted(use.path, use.key)
            return [each.node for each in named if type(each) is Definition] or UNKNOWN
        if use.kind == _ENTITY:
            return self._named(use.path, use.key) or MISSING
        holders = self._start(use)
        for step in use.text("through").split():
            holders = [t for h in holders for e in self.field(h, step) for t in self.related(e)]
        found = [field for holder in holders for field in self.field(holder, use.key)]
        if found or not holders:
            return found
        # Hibernate lets `id` stand for any identifier.
        return MISSING if all(map(self.is_whole, holders)) and use.key != "id" else UNKNOWN

    def _start(self, use: Fact) -> list[Node]:
        if name := use.text("entity"):
            return self._named(use.path, name)
        if repository := use.expr("repository"):
            return [t for r in self.tree.definitions(use.path, repository) for t in self.stored(r)]
        held = self.tree.values(use.path, use.expr("of"))
        if use.text("is_criteria"):
            paths = (e for e in held if type(e) is Typed and e.name in _CRITERIA and e.args)
            held = tuple(value for each in paths for value in each.args[-1])
        return types_in(held)[-1:]

    def _named(self, path: str, name: str) -> list[Node]:
        return [note.node for note in self.nearest(path, self._by_name().get(name, ()))]

    @remembered({})
    def _by_name(self) -> Mapping[str, Sequence[Fact]]:
        found: dict[str, list[Fact]] = {}
        for note in self.find(NOTE, _MAPPED):
            for name in {note.key, f"{self.tree.symbol(note.node).namespace}.{note.key}"}:
                found.setdefault(name, []).append(note)
        return found

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.index != FILE and self.is_jvm(node.path):
            name = self.tree.symbol(node).short
            if self.is_type(node):
                yield from ((_ENTITY, note.key) for note in self.notes_on(node, _MAPPED))
                yield _CONSTRUCTED, name
            else:
                yield from ((PROPERTY, each) for each in (name, name.removeprefix("get")))

    # --- Entries ---

    def _is_mapped(self, node: Node) -> bool:
        return any(map(self.confirms, self.notes_on(node, _MAPPED)))

    def entry(self, node: Node) -> str:
        if node.index == FILE or not self.is_jvm(node.path):
            return ""
        if self._is_mapped(node):
            return "a JPA entity"
        if any(map(self.confirms, self.notes_on(node, _CALLBACK))):
            return "a JPA lifecycle callback"
        symbol = self.tree.symbol(node)
        if self.is_accessor(node) and self.notes_on(self.parent(node), BY_ACCESSORS):
            return "JPA reads and writes a property with it"
        is_default = symbol.kind == "constructor" and not symbol.params
        return "JPA makes entities with it" * (is_default and self._is_mapped(self.parent(node)))


def _mapping(call: Call, file: Recorder) -> None:
    symbol, inverse = file.symbols[call.subject], call.argument(None, "mappedBy")
    if call.name in _TYPES:
        file.note(_MAPPED, call.argument(None, "name") or symbol.short)
    elif call.name in ("Id", "EmbeddedId") and symbol.kind == "method":
        at(file, call, symbol.parent)
        file.note(BY_ACCESSORS, "")
    elif re.fullmatch(_CALLBACKS, call.name):
        file.note(_CALLBACK, "")
    if inverse:
        _steps(inverse.string or "", inverse.line, {"of": symbol.value}, file)
    for given in stated(call) if call.name == "OrderBy" else ():
        for order in (given.string or "").split(","):
            if not re.fullmatch(r"(?i)\s*(asc|desc)?\s*", order):
                _steps(order.split()[0], given.line, {"of": symbol.value}, file)


def _call(call: Call, file: Recorder) -> None:
    first = call.argument(0)
    if call.name.startswith("create"):
        _query(first, file)
    elif first and first.string and call.receiver and file.holds(b".criteria."):
        earlier = list(call.earlier())
        names = [each.string(0) for each in earlier if each.name in ("get", "join", "fetch")]
        root = earlier[len(names) - 1].receiver if names else call.receiver
        if root and root.expr and all(names):
            through = " ".join(filter(None, reversed(names)))
            details: Details = {"of": root.expr, "is_criteria": "yes", "through": through}
            file.call = None
            file.use_key(PROPERTY, first, details=details)


def _steps(path: str, line: int, start: Details, file: Recorder) -> None:
    steps = path.split(".")[: jpql.MOST_STEPS]
    for position, step in enumerate(steps if all(map(str.isidentifier, steps)) else ()):
        details = {**start, "through": " ".join(steps[:position])}
        file.use_key(PROPERTY, step, line=line, details=details)


def _query(given: Argument | None, file: Recorder) -> None:
    if given is None or not given.is_text:
        return
    for name in jpql.names(file.text[given.span.start : given.span.end].decode("latin-1")):
        line = file.line_at(given.span.start + name.offset)
        if name.entity:
            details = {"entity": name.entity, "through": " ".join(name.through)}
            file.use_key(PROPERTY, name.word, line=line, details=details)
        else:
            file.use_key(_CONSTRUCTED if name.is_class else _ENTITY, name.word, line=line)


FRAMEWORK = Entities
