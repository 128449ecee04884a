"""What the parts of Spring share: the modules of a build, and each application's settings."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from graft.frameworks.core.annotations import Annotated
from graft.frameworks.core.base import remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import Definition, Instance, Typed, Values
from graft.languages.plain import spring as words
from graft.languages.rules import closeness, folder_of
from graft.model import facts as f
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, NOTE

ENTITIES, BY_ACCESSORS = "spring.entities", "by accessors"
_PLACEHOLDER = lazy_pattern(r"\$\{([^${}:]*)(?::([^${}]*))?\}")
_DEEPEST_PLACEHOLDER = _DEEPEST_TYPE = 4
_GENERATING = lazy_pattern(rb"lombok\.(?:experimental|With|Builder\.|Delegate)")
_INHERITED = "clone equals finalize getClass hashCode notify notifyAll toString wait"
OBJECT_METHODS = frozenset(_INHERITED.split())
_BOOT_SETTINGS = lazy_pattern(r"/(?:application|bootstrap)[^/]*$")
_MAIN_SETTINGS = lazy_pattern(r"(?:^|/)(?:application|bootstrap)\.\w+$")


def spring(*packages: str) -> tuple[str, ...]:
    return tuple(f"org.springframework.{each}" for each in packages)


def module_of(path: str) -> str:
    """The folder that holds a file's `src`, as Maven and Gradle lay projects out."""
    head, found, _ = f"/{path}".partition("/src/")
    return head[1:] if found else ""


def is_in_tests(path: str) -> bool:
    return bool(re.search(r"(?:^|/)src/\w*(?:[tT]est|it)\w*/", path))


class Spring(Annotated):
    distributions: ClassVar[tuple[str, ...]] = (
        "org.springframework",
        "org.springframework.boot",
        "spring-boot-starter-parent",
    )

    @remembered(frozenset())
    def _applications(self) -> frozenset[str]:
        notes = self.tree.find(words.BEANS, NOTE, words.APPLICATION)
        return frozenset(module_of(note.path) for note in notes if not is_in_tests(note.path))

    def sees(self, path: str, other: str) -> bool:
        """Whether one file's application may have another on its class path."""
        if is_in_tests(other) and not is_in_tests(path):
            return False
        modules = {module_of(path), module_of(other)}
        return len(modules) == 1 or not modules <= self._applications()

    def nearest(self, path: str, facts: Sequence[Fact]) -> list[Fact]:
        """Those of a file's own module, or else all that it may see."""
        seen = [fact for fact in facts if self.sees(path, fact.path)]
        return [fact for fact in seen if module_of(fact.path) == module_of(path)] or seen

    def all_settings(self) -> list[Fact]:
        """Those in Spring Boot's own files, and in the files that an annotation names."""
        named = self.tree.find(words.SETTINGS, NOTE, words.SOURCE)
        ends = tuple("/" + note.key.rpartition(":")[2].lstrip("/") for note in named)
        return [
            fact
            for fact in self.tree.find(words.SETTINGS, DECLARATION, words.SETTING)
            if _BOOT_SETTINGS.search(fact.path) or fact.path.endswith(ends)
        ]

    def _settings(self) -> Mapping[str, Sequence[Fact]]:
        def gather() -> Mapping[str, Sequence[Fact]]:
            found: dict[str, list[Fact]] = {}
            for fact in self.all_settings():
                found.setdefault(words.canonical(fact.key), []).append(fact)
            return found

        return self.tree.remember("spring settings", gather, {})

    def declarations_of_setting(self, path: str, key: str) -> list[Fact]:
        return self.nearest(path, self._settings().get(words.canonical(key), ()))

    def setting(self, path: str, key: str) -> str | None:
        """Its value without any profile. Only paths and names of bundles are known."""
        found = [
            fact
            for fact in self.declarations_of_setting(path, key)
            if _MAIN_SETTINGS.search(fact.path) and not fact.text("profile")
        ]
        best = max(found, key=lambda fact: closeness(path, fact.path), default=None)
        return None if best is None else best.text("value") or HOLE

    @remembered("")
    def folder_setting(self, folder: str, key: str) -> str:
        return self.expanded(f"{folder}/_", self.setting(f"{folder}/_", key) or "")

    def configured(self, path: str, key: str) -> str:
        return self.folder_setting(folder_of(path), key)

    def expanded(self, path: str, text: str) -> str:
        """With each `${key:default}` filled in."""

        def value(match: re.Match[str]) -> str:
            found = self.setting(path, match[1])
            return found if found is not None else HOLE if match[2] is None else match[2]

        for _ in range(_DEEPEST_PLACEHOLDER):
            text = _PLACEHOLDER.sub(value, text[:2000])
        return _PLACEHOLDER.sub(HOLE, text)

    # --- Beans ---

    def is_jvm(self, path: str) -> bool:
        return path.endswith((".java", ".kt", ".scala"))

    def may_generate(self, node: Node) -> bool:
        """Whether a type may have members that its facts lack, from Lombok or behind an error."""
        view = self.tree.view
        paths = {each.path for each in self.lineage(node)}
        return any(view.has_errors(p) or _GENERATING.search(view.source(p)) for p in paths)

    @remembered(False)
    def is_whole(self, node: Node) -> bool:
        """Whether all of a type's properties are known."""
        is_plain = self.outside_bases(node) <= {"Serializable", "Cloneable", "Comparable"}
        return is_plain and not self.may_generate(node)

    def is_accessor(self, node: Node) -> bool:
        symbol = self.tree.symbol(node)
        is_named = symbol.kind == "method" and re.match(r"(?:get|set|is)[A-Z]", symbol.short)
        return bool(is_named) and len(symbol.params or ()) == symbol.short.startswith("set")

    def shown(self, node: Node) -> Node:
        """A generated accessor stands for its field."""
        while self.tree.symbol(node).flags & f.ACCESSOR:
            node = Node(node.path, node.index - 1)
        return node

    @remembered(())
    def fields_of(self, holder: Node) -> Sequence[Node]:
        """With those that it inherits."""
        return [
            Node(path, index)
            for path, owner in self.lineage(holder)
            for index, symbol in enumerate(self.tree.view.outline(path))
            if symbol.parent == owner and symbol.kind == f.FIELD
        ]

    def field(self, holder: Node, name: str) -> list[Node]:
        """A persistent property: a field, or else a subclass's. Where `@Id` is on one, a getter."""
        entities = self.tree.framework(ENTITIES)
        assert isinstance(entities, Spring)
        has_getters = any(entities.notes_on(each, BY_ACCESSORS) for each in self.lineage(holder))
        for holders in (self.lineage(holder), None):
            for wanted in (name, "get" + capitalised(name))[: 1 + has_getters]:
                for each in self.family(holder)[1:] if holders is None else holders:
                    for node in self.members_named(each, wanted):
                        if (self.tree.symbol(node).kind == f.FIELD) == (wanted == name):
                            return [self.shown(node)]
        return []

    def held_by(self, node: Node) -> Values:
        """What a field holds, or a method returns."""
        return self.tree.values(node.path, self.tree.symbol(node).value)

    def related(self, field: Node) -> list[Node]:
        """The repository's type that a field holds, alone or in a collection."""
        return types_in(self.held_by(field))[-1:]

    def with_parts(self, types: Iterable[Node]) -> frozenset[Node]:
        """Some types, their supertypes, and the types of their fields at any remove."""
        found, pending = set[Node](), list(types)
        while pending:
            if (node := pending.pop()) not in found and self.is_type(node):
                found.add(node)
                pending += self.lineage(node)
                pending += [t for e in self.fields_of(node) for t in types_in(self.held_by(e))]
        return frozenset(found)

    @remembered(())
    def stored(self, repository: Node) -> Sequence[Node]:
        """The entity that is the first type argument of a repository's base."""
        for path, index in self.lineage(repository):
            for owner, name, expr in self.tree.view.links(path).bindings:
                for base in (
                    self.tree.values(path, expr) if (owner, name) == (index, f.BASE) else ()
                ):
                    held = base.args[0] if isinstance(base, Typed | Instance) and base.args else ()
                    if found := [each.node for each in held if type(each) is Instance]:
                        return found
        return ()


def types_in(values: Values, depth: int = 0) -> list[Node]:
    """The repository's types among some values and their type arguments."""
    found = []
    for value in values if depth < _DEEPEST_TYPE else ():
        if isinstance(value, Instance | Definition):
            found.append(value.node)
        for argument in value.args if isinstance(value, Instance | Typed) else ():
            found += types_in(argument, depth + 1)
    return found


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def decapitalised(name: str) -> str:
    """As JavaBeans does it, which leaves `URLParser` alone."""
    return name if name[:2].isupper() else name[:1].lower() + name[1:]


def spread(table: Mapping[str, str]) -> dict[str, str]:
    """A table whose keys hold several names, with one entry for each."""
    return {name: value for names, value in table.items() for name in names.split()}
