"""Why code outside the repository runs a symbol or a file."""

import re
from functools import cache, cached_property
from typing import TYPE_CHECKING

from graft.application import conventions
from graft.application.headings import decorators, is_marked_override, is_public
from graft.application.libraries import Libraries
from graft.application.programs import declared_entries, is_main
from graft.frameworks import frameworks_of
from graft.frameworks.core.base import Framework
from graft.frameworks.core.routing import Routing
from graft.frameworks.core.values import MISSING, UNKNOWN, Definition, Instance
from graft.languages import rules_of
from graft.model import facts as f
from graft.model.facts import FILE, Symbol
from graft.model.graph import Node
from graft.model.roles import TEST

if TYPE_CHECKING:
    from graft.index.view import View

_RUNNABLE = f.CALLABLE_KINDS | f.TYPE_KINDS | {"object"}
_ONLY_TYPES = frozenset({"interface", "type"})
_ALWAYS_MARKED = ("kotlin", "go")
"""An override there has a mark, or else no base."""
_SCRIPT = rb"""\A#!|(?m:^if __name__ *== *["']__main__)"""
_EXTENDS = rb"\(\s*+this +[A-Za-z]|\bextension *[(<]"
_AMBIENT = r"""\s*declare (module ["']|global\b)"""
_TEST_HOOKS = r"(?i)(set|tear)_?(up|down)\w*|pytest_\w+|TestMain"


def entries_of(view: "View") -> "Entries":
    if "entries" not in view.memo:
        view.memo["entries"] = Entries(view)
    found: Entries = view.memo["entries"]
    return found


def is_test(view: "View", node: Node) -> bool:
    """In production code, a name such as `test_connection` makes no test."""
    if node.index == FILE or not view.outline(node.path)[node.index].flags & f.TEST:
        return False
    return view.role(node.path) == TEST or rules_of(view.language(node.path)).tests_beside_code


class Entries:
    def __init__(self, view: "View") -> None:
        self._view, self._graph = view, view.graph
        self.libraries = Libraries(view)
        self._interfaces = cache(self._outside_interfaces)
        self._frameworks = cache(self._frameworks_behind)

    def of(self, node: Node) -> str:
        """Empty if nothing outside is known to."""
        if reason := self._graph.entry(node) or self._routed.get(node) or self._declared.get(node):
            return reason
        if node.index == FILE:
            return self._of_file(node.path)
        symbol = self._graph.symbol(node)
        if node.path.endswith(conventions.TYPESCRIPT_DECLARATIONS):
            return "declares the type of what is defined elsewhere"
        if symbol.kind == f.FIELD or symbol.kind in f.KEY_KINDS:
            return ""
        reason = self._by_name(node, symbol)
        if not reason and symbol.kind in _RUNNABLE:
            reason = self._by_decorator(node, symbol) or self._by_base(node, symbol)
        if not reason and self._holds_extensions(node, symbol):
            reason = "the compiler finds its extension methods"
        if not reason and self.libraries.offers(node):
            package = self._view.package(node.path)
            reason = f"public in the package {package}" if package else "public in a library"
        return reason or self._by_default(node, symbol)

    @cached_property
    def _declared(self) -> dict[Node, str]:
        return declared_entries(self._view)

    @cached_property
    def _routed(self) -> dict[Node, str]:
        tree = self._graph.tree
        # A router's routes are symbols of their own, and working them all out is slow.
        others = [
            each for each in map(tree.framework, tree.active) if not isinstance(each, Routing)
        ]
        routes = (route for framework in others for route in framework.routes())
        return {route.node: "answers requests" for route in routes if self._is_page(route.node)}

    def _is_page(self, route: Node) -> bool:
        """Whether a route is a file or a function, rather than a symbol of its own."""
        return route.index == FILE or self._graph.symbol(route).kind != "route"

    def _of_file(self, path: str) -> str:
        if conventions.is_migration(path):
            return "a migration"
        is_script = path.endswith("__main__.py") or re.search(_SCRIPT, self._view.source(path))
        return conventions.reader_of(path) or ("a script" if is_script else "")

    def _by_name(self, node: Node, symbol: Symbol) -> str:
        view, path = self._view, node.path
        outline = view.sources.outline(path)
        owner = outline[symbol.parent] if symbol.parent != FILE else None
        is_callable = symbol.kind in f.CALLABLE_KINDS
        in_tests, language = view.role(path) == TEST, view.language(path)
        if path.endswith(conventions.PYTHON_STUB) and symbol.kind in _RUNNABLE - _ONLY_TYPES:
            return "declares code that is elsewhere"
        if owner and re.match(_AMBIENT, "".join(view.lines(path)[owner.line - 1 : owner.line])):
            return "adds to the types of another module"
        if is_test(view, node):
            return "a test"
        if in_tests and is_callable and re.fullmatch(_TEST_HOOKS, symbol.short):
            return "the test runner calls it"
        if is_main(view, node):
            return "a program starts here"
        if symbol.kind == "method" or (is_callable and owner is None):
            is_special = conventions.is_special(language, symbol.short, symbol.kind == "method")
            if is_special:
                return "the language or its standard library calls it"
        if is_callable and re.fullmatch("on[A-Za-z]+", symbol.short):
            heading = view.source(path)[max(symbol.start - 1, 0) : symbol.end]
            if re.match(rb"[^={\n]*\.%b *=[^=]" % symbol.short.encode(), heading):
                return "handles an event"
        if symbol.kind == "method" and conventions.GORM_METHODS.fullmatch(symbol.short):
            return "GORM calls it" * self._graph.tree.depends(path, ["gorm.io.gorm"])
        if conventions.is_migration(path):
            is_step = is_callable and conventions.MIGRATION_STEPS.fullmatch(symbol.short)
            return "a migration" if is_step or (symbol.kind == "class" and not owner) else ""
        is_top = owner is None or (owner.kind == "object" and owner.parent == FILE)
        return conventions.reader_of(path) if is_top and not symbol.flags & f.PRIVATE else ""

    def _holds_extensions(self, node: Node, symbol: Symbol) -> bool:
        if symbol.kind != "class" or not node.path.endswith(".cs"):
            return False
        return bool(re.search(_EXTENDS, self._view.source(node.path)[symbol.start : symbol.end]))

    def _by_decorator(self, node: Node, symbol: Symbol) -> str:
        for name in decorators(self._view, node):
            uses = self._graph.outcomes(node.path, [name.rpartition(".")[2]])
            lines = range(symbol.start_line, symbol.line + 1)
            if not any(use.targets for use in uses if use.site.line in lines):
                return f"a library's decorator or annotation has it: {name}"
        return ""

    # --- Overrides ---

    def _by_base(self, node: Node, symbol: Symbol) -> str:
        if symbol.kind != "method" or self._graph.overrides(node):
            return ""
        view, owner = self._view, self._graph.owner(node)
        if view.language(node.path) == "rust":
            block = view.outline(node.path)[symbol.parent]
            stated = view.source(node.path)[block.start : symbol.start].partition(b"{")[0]
            is_of_trait = block.kind == f.EXTENSION and re.search(rb"\sfor\s", stated)
            return "implements a library's trait" if is_of_trait else ""
        if is_marked_override(view, node) or (
            owner and self._graph.inherits_unseen(owner) and self._calls_super(node, symbol)
        ):
            return f"overrides a method of {self._base_names(owner)}"
        return ""

    def _calls_super(self, node: Node, symbol: Symbol) -> bool:
        body = self._view.source(node.path)[symbol.start : symbol.end]
        name = re.escape(symbol.short).encode(errors="replace")
        if self._view.language(node.path) == "ruby":
            return bool(re.search(rb"(?m)^[^#\n]*?(?<![\w.])super\b", body))
        return bool(re.search(rb"\b(super(\([^()]*\))?\.|parent::|base\.)%b\b" % name, body))

    def _by_default(self, node: Node, symbol: Symbol) -> str:
        """Where overrides have no mark, one is told by its having no caller."""
        if symbol.kind != "method" or self.base_has(node) is not True:
            return ""
        edges = self._view.snapshot.callers(node, unresolved=False).edges
        if any(edge.source != node and self._view.role(edge.source.path) != TEST for edge in edges):
            return ""
        return f"may override a method of {self._base_names(self._graph.owner(node))}"

    def base_has(self, method: Node, owner: Node | None = None) -> bool | None:
        """Whether a library's base of its type, or of another `owner`, may have a method's name.

        None if a framework knows the base, and cannot tell.
        """
        graph, symbol = self._graph, self._graph.symbol(method)
        language, owner = self._view.language(method.path), owner or graph.owner(method)
        if not owner or language in _ALWAYS_MARKED or symbol.flags & f.ABSTRACT:
            return False
        rules = rules_of(language)
        if rules.overloading and (symbol.flags & f.STATIC or not is_public(self._view, method)):
            return False
        if not all(rules.surely_lacks(each, symbol.short) for each in self._interfaces(owner)):
            return is_public(self._view, method)
        if not graph.inherits_unseen(owner):
            return False
        bases = graph.outside_bases(owner)
        if bases and all(rules.surely_lacks(base, symbol.short) for base in bases):
            return False
        value = Definition(owner) if symbol.flags & f.STATIC else Instance(owner)
        answers = [e.member_from(method.path, value, symbol.short) for e in self._frameworks(owner)]
        if (MISSING,) in answers:
            return False
        return None if (UNKNOWN,) in answers else True

    def _outside_interfaces(self, owner: Node) -> list[str]:
        """They give a type no member, so neither its lineage nor a framework tells of them."""
        tree, found = self._graph.tree, list[str]()
        for each in tree.supertypes(owner):
            exprs, _, refs = self._view.links(each.path)
            stated = re.findall(r"\w+", self._graph.signature(each).partition(" implements ")[2])
            for ref in f.refs_where(refs, "owner", (each.index,)):
                names = f.spelled(exprs, self._view.outline(each.path), ref.expr)
                is_stated = ref.kind == f.EXTENDS and not set(names).isdisjoint(stated)
                is_interface = ref.kind == f.IMPLEMENTS or is_stated
                if is_interface and not tree.definitions(each.path, ref.expr):
                    found += sorted(tree.origins(each.path, ref.expr))[:1] or ["?"]
        return found

    def _frameworks_behind(self, owner: Node) -> list[Framework]:
        tree = self._graph.tree
        serving = frameworks_of(self._view.language(owner.path))
        active = (tree.framework(name) for name in tree.active if name in serving)
        return [framework for framework in active if framework.extends(owner)]

    def _base_names(self, owner: Node | None) -> str:
        bases = (*self._graph.tree.bases(owner), *self._interfaces(owner)) if owner else ()
        names = sorted({re.split(r"[.?]", base)[-1] for base in bases} - {""})
        return " or ".join(names[:3]) or "a library's type"
