"""Message keys: i18next, FormatJS, next-intl, vue-i18n, svelte-i18n and a project's own `t`."""

from collections.abc import Iterator, Mapping, Sequence

from graft.formats.catalogue import MESSAGE
from graft.frameworks.core.base import Framework, Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Absent
from graft.frameworks.messages import uses
from graft.frameworks.messages.catalogues import catalogues_of, spellings
from graft.frameworks.messages.uses import ENTRY, LITERAL
from graft.languages.recorder import Recorder
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import DECLARATION, KEY_USE, records_key, uses_key, words_of


class Messages(Framework):
    calls = "|".join((uses.SCOPING, uses.TRANSLATING, uses.DESCRIBING, uses.VARIANTS))
    strings = r"""["'][A-Za-z][\w-]++(?:[.:][\w-]++)++(?=["'])"""
    without_strings = ("python", "rust")
    """There a dotted string is mostly a module's name."""

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        uses.Reader(file).read()

    def confirms(self, fact: Fact) -> bool:
        """Any library's function will do, or the project's own: the evidence is the catalogue."""
        return bool(self.tree.view.having(records_key(self.name, DECLARATION, MESSAGE)))

    def targets(self, use: Fact) -> Targets:
        if use.kind == ENTRY:
            tables = self._tables(use.path, use.expr("table"))
            literals = (
                each for t in tables for each in self._entries(t.path).get((t, use.key), ())
            )
            found = (self._find(each) for each in literals)
            return [node for each in found if not isinstance(each, Absent) for node in each]
        if use.kind == LITERAL:
            return self._literal(use)
        if self._is_rewritten(use):
            return ()
        meant = self._find(use)
        return UNKNOWN if meant is MISSING and use.text("optional") else meant

    def _find(self, use: Fact) -> Targets:
        catalogues, key = catalogues_of(self.tree), use.key
        namespaces = use.text("namespaces").split()
        namespace, colon, rest = key.partition(":")
        if colon and catalogues.has_namespace(use.site, namespace):
            namespaces, key = [namespace], rest
        return catalogues.find(use.site, key, namespaces=namespaces)

    def _literal(self, use: Fact) -> Targets:
        """A key for sure if it is an entry of something whose entries are translated."""
        found, entry = self._find(use), use.text("entry")
        is_listed = entry and (self._is_table(use.node) or self._is_key_property(entry))
        if use.text("translated") or is_listed:
            return found
        return () if isinstance(found, Absent) or not found else UNKNOWN

    def _is_rewritten(self, use: Fact) -> bool:
        """Whether a call is of the project's own function, which makes another key of it."""
        return any(
            fact.node == function and len(fact.record.key) > 1 and fact.record is not use.record
            for function in self.tree.definitions(use.path, use.record.evidence)
            for fact in self.tree.facts(function.path, KEY_USE, self.name)
            if fact.kind == MESSAGE
        )

    # --- Tables of keys, such as `labels = { save: "label.save" }` ---

    @remembered({})
    def _entries(self, path: str) -> Mapping[tuple[Node, str], Sequence[Fact]]:
        found: dict[tuple[Node, str], list[Fact]] = {}
        for fact in self.tree.facts(path, KEY_USE, self.name):
            if fact.kind == LITERAL and (name := fact.text("entry")):
                found.setdefault((self._holder(fact.node), name), []).append(fact)
        return found

    def _holder(self, node: Node) -> Node:
        """An entry may be a symbol of its own."""
        is_entry = node.index != FILE and self.tree.symbol(node).kind == "field"
        return Node(node.path, self.tree.symbol(node).parent) if is_entry else node

    @remembered(())
    def _tables(self, path: str, expr: int) -> Sequence[Node]:
        sources = sorted(self.tree.sources(path, expr))
        return [Node(each.path, each.symbol) for each in sources if each.symbol != FILE]

    @remembered(False)
    def _is_table(self, node: Node) -> bool:
        """Whether any file translates one of a variable's entries."""
        table = self._holder(node)
        names = {name for owner, name in self._entries(node.path) if owner == table}
        words = sorted({word for name in names for word in words_of(name)})
        return any(
            fact.kind == ENTRY
            and fact.key in names
            and table in self._tables(path, fact.expr("table"))
            for word in words
            for path in self.tree.view.having(uses_key(ENTRY, word))
            for fact in self.tree.facts(path, KEY_USE, self.name)
        )

    @remembered(False)
    def _is_key_property(self, name: str) -> bool:
        """Whether a name such as `labelKey` says that it holds a key, and some file agrees."""
        return name.endswith("Key") and any(
            fact.kind == ENTRY and fact.key == name
            for path in self.tree.view.having(uses_key(ENTRY, min(words_of(name))))
            for fact in self.tree.facts(path, KEY_USE, self.name)
        )

    def keys(self, node: Node) -> Iterator[tuple[str, str]]:
        for declaration in self.declarations_of(node):
            for key in spellings(declaration.key):
                yield from ((MESSAGE, key), (LITERAL, key))
                yield from ((ENTRY, name) for name in self._names_of(key))

    def _names_of(self, key: str) -> set[str]:
        """Of the entries that may hold a key."""
        found = (self.tree.view.having(uses_key(LITERAL, word)) for word in words_of(key))
        return {
            name
            for path in min(found, key=len, default=())
            for (_, name), facts in self._entries(path).items()
            if any(fact.key.endswith(key) for fact in facts)
        }


FRAMEWORK = Messages
