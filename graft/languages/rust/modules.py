"""Rust's lists of items, with their attributes, and its modules, imports and macro definitions."""

import re
from itertools import pairwise

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.rust.expressions import Expressions
from graft.languages.rust.library import CLOSED_DERIVES
from graft.languages.rust.rules import MACRO_USE, macro_reach
from graft.languages.rust.types import is_type_name
from graft.languages.walker import child_of, line_of
from graft.model import facts as f
from graft.model import impls as i
from graft.model.facts import FILE

_ATTRIBUTE = re.compile(r'#\[\s*(?:\w+::)*(\w+)\s*(?:[(=]\s*"([^"\n]*)")?')
_TESTS = frozenset({"test", "bench", "rstest", "test_case", "quickcheck", "wasm_bindgen_test"})
_HARMLESS = """
    allow async_trait cfg cfg_attr cold deny deprecated derive doc expect ignore inline instrument
    macro_export must_use no_mangle non_exhaustive repr serde should_panic track_caller warn
"""
_HARMLESS_ATTRIBUTES = frozenset(_HARMLESS.split())
_HELPERS = frozenset({"clap", "command", "group", "structopt", "strum", "error", "schemars"})
_HELPERS |= {"diesel", "table_name", "primary_key", "belongs_to", "changeset_options", "sqlx"}
"""Attributes that only speak to a derive macro."""
_GENERATED = re.compile(
    r"proc_macro_derive\(\s*(?P<macro>\w+)|strum_discriminants\([^\]]{0,200}?name\((?P<name>\w+)"
    r"|\b(?:Enum|Typed)?(?P<suffix>Builder|Discriminants)\s*[,)]"
)
_DERIVE = re.compile(r"\bderive\s*\(([^()]*)\)")
_TRANSPARENT = frozenset({"lazy_static", "thread_local", "compile_error"})
_MOST_NAMED = 32


class Modules(Expressions):
    def walk(self, root: Node) -> None:
        super().walk(root)
        self._attributes: list[Node] = []
        self._import: Node | None = None
        self._alternatives: dict[bool, list[int]] = {}
        """The sources of the star imports under `cfg`, by whether they are public."""
        self._sharing = {FILE}
        """The modules whose macros go on into the file's own scope."""
        if self.text_holds(b"#![macro_use]"):
            self.bind(MACRO_USE, self.expr(f.MODULE, "self"))

    def items(self, node: Node | None, may_define: bool = False) -> int:
        """Visit items or statements, each with the attributes above it, and give the last value."""
        value, attributes, children = f.NOTHING, [], node.named_children if node else []
        for child in children:
            kind = child.type
            if kind == "mod_item" and child.child_by_field_name("body") is None:
                self._attributes = []
                name = self.spell_field(child, "name")
                self.submodules[self.module, name] = self._module_file(child, name)
            elif kind == "use_declaration" or (kind[-5:] == "_item" and kind != "attribute_item"):
                self.holders.add(self.owner if node and node.type == "block" else FILE)
        expected, outer, self._alternatives = self.hint(node), self._alternatives, {}
        last = self.parts(node)[-1:] if expected else []
        for child in children:
            kind = child.type
            if kind == "attribute_item":
                attributes.append(child)
            elif not child.is_extra or child.is_error:
                self._attributes, attributes = attributes, []
                value = self.expecting(expected, child) if child in last else self.visit(child)
                is_macro = kind in ("macro_invocation", "expression_statement")
                if may_define and is_macro and not self._is_known(child):
                    self._open_ended()
                    if self.owner == self.module:
                        self._may_extend(child)
        for is_public, sources in self._alternatives.items():
            self._star(self.union(sources), is_public)
        self._alternatives = outer
        return value

    def _is_known(self, node: Node) -> bool:
        """Whether a macro among items surely defines nothing unseen."""
        name = self.spell_field(child_of(node, "macro_invocation") or node, "macro")
        return name.rpartition(":")[2] in _TRANSPARENT or self.role_of(node) is not None

    def _open_ended(self) -> None:
        """A macro may have defined any name here."""
        if self.owner == self.module:
            self._star(0, is_public=True)
        else:
            self.symbols[self.owner].flags |= f.WRAPPED

    def expansion(self, code: Node) -> int:
        """Where items are expected, a macro around items is taken to keep them."""
        if code.type == "block" and (self.owner == self.module or self.is_associated()):
            return self.items(code)
        return self.loosely(self.visit, code) if self.is_associated() else self.visit(code)

    def on_block(self, node: Node) -> int:
        with self.scope():
            return self.items(node)

    def opened(self, node: Node, kind: str, body: Node | None = None) -> Draft:
        attributes, self._attributes = self._attributes, []
        name = node.child_by_field_name("name")
        symbol = self.define(node, name, kind, 0, body, attributes[0] if attributes else None)
        for attribute in attributes:
            match = _ATTRIBUTE.match(self.spell(attribute))
            word = match[1] if match else ""
            self._generated(symbol, self.spell(attribute))
            if word in ("derive", "cfg_attr"):
                self._derives(symbol, self.spell(attribute))
            elif word in _TESTS:
                symbol.flags |= f.TEST
            elif word not in _HARMLESS_ATTRIBUTES:
                symbol.flags |= 0 if word in _HELPERS and kind in f.TYPE_KINDS else f.WRAPPED
                self.sites.decorated(symbol, child_of(attribute, "attribute") or attribute)
        self._publish(symbol.short, node)
        return symbol

    def _publish(self, name: str, item: Node | None) -> None:
        if self.owner == FILE and self.is_public(item):
            self.bind(i.public(name), f.OPAQUE)

    def is_public(self, item: Node | None) -> bool:
        first = item.child(0) if item else None
        return first is not None and first.type == "visibility_modifier"

    def _star(self, source: int, is_public: bool) -> None:
        self.bind(f.STAR, source)
        if is_public and self.owner == FILE:
            self.bind(i.PUBLIC_STAR, source)

    def _derives(self, symbol: Draft, attribute: str) -> None:
        for listed in _DERIVE.findall(attribute):
            for name in re.findall(r"\b(\w+)\s*(?:,|$)", listed.strip()):
                self.bind(i.DERIVES, self.foreign(name), symbol.index)
                symbol.flags |= 0 if name in CLOSED_DERIVES else f.WRAPPED

    def _generated(self, symbol: Draft, attribute: str) -> None:
        """Bind the names that an attribute puts beside its item."""
        for found in _GENERATED.finditer(attribute):
            name = found["macro"] or found["name"] or symbol.short + found["suffix"]
            self.bind(name, self.definition(symbol) if found["macro"] else 0)
            if self.owner == FILE:
                self.bind(i.public(name), f.OPAQUE)

    def _has_attribute(self, name: str) -> bool:
        return any(name in self.spell(each) for each in self._attributes)

    def is_associated(self) -> bool:
        return self.owner != FILE and self.symbols[self.owner].kind in ("trait", f.EXTENSION)

    # --- Modules and imports ---

    def _module_file(self, node: Node, name: str) -> int:
        inline = [each.short for each in self.around() if each.kind == "namespace"]
        specifier = "/".join([".", *reversed(inline), name.removeprefix("r#")])
        above = node.prev_named_sibling
        while above is not None and above.type == "attribute_item":
            match = _ATTRIBUTE.match(self.spell(above))
            if match and match[1] == "path" and match[2]:
                specifier = "=/" + match[2]
            above = above.prev_named_sibling
        return self.expr(f.MODULE, specifier)

    def on_mod_item(self, node: Node) -> int:
        name, body = self.spell_field(node, "name"), node.child_by_field_name("body")
        shares = self._has_attribute("macro_use") and self.owner in self._sharing
        if body is None:
            self._publish(name, node)
            self.imports(line_of(node), self._module_file(node, name), name)
            if shares:
                self.bind(MACRO_USE, self._module_file(node, name), FILE)
            return 0
        with self.opened(node, "namespace", body) as symbol:
            self._sharing.update([symbol.index] * shares)
            self.submodules[self.module, name] = self.definition(symbol)
            outer, self.module = self.module, symbol.index
            self.items(body, may_define=True)
            self.module = outer
        return 0

    def on_foreign_mod_item(self, node: Node) -> int:
        return self.items(node.child_by_field_name("body"))

    def on_extern_crate_declaration(self, node: Node) -> int:
        name = self.spell_field(node, "name")
        crate = self.expr(f.MODULE, "crate" if name == "self" else name)
        self._publish(alias := self.spell_field(node, "alias") or name, node)
        self.imports(line_of(node), crate, alias)
        return 0

    def on_use_declaration(self, node: Node) -> int:
        argument = node.child_by_field_name("argument")
        origin = re.split(r"\W", self.spell(argument).lstrip(":"), maxsplit=1)[0]
        self._import = node
        self._use(argument, 0, "", origin)
        return 0

    def _use(self, node: Node | None, prefix: int, last: str, origin: str) -> None:
        if node is None:
            return
        kind = node.type
        if kind == "use_list":
            for part in self.parts(node):
                self._use(part, prefix, last, origin)
            return
        is_path = kind not in ("scoped_use_list", "use_wildcard", "use_as_clause")
        path: Node | None = node
        if not is_path:
            path = node.child_by_field_name("path") or next(iter(self.parts(node)), None)
        if path is not None and path.type == "use_list":
            path = None
        words = self.spell(path).split("::")
        name = last if words[-1] == "self" else words[-1].strip()
        named = self._imported_path(path, words, prefix, node)
        if kind == "scoped_use_list":
            self._use(node.child_by_field_name("list"), named, name, origin)
        elif kind == "use_wildcard":
            if self._has_attribute("cfg("):
                self._alternatives.setdefault(self.is_public(self._import), []).append(named)
            else:
                self._star(named, self.is_public(self._import))
            if self.exprs[named] != (f.MODULE, "self"):
                self.imports(line_of(node), named)
        else:
            alias = self.spell_field(node, "alias") or name
            self.origins[alias] = origin
            is_bare = not prefix and len(words) == 1
            if is_macro := is_bare and bool(self.local("macro " + name) or name in self.macros):
                self.bind(macro_reach(name, True), f.OPAQUE, FILE)
            elif alias != name and is_type_name(name):
                self.bind(i.in_scope(name), named)
                self._publish(i.in_scope(name), self._import)
            self._publish(alias, self._import)
            self.imports(line_of(node), named, "" if alias == "_" or is_macro else alias)

    def _imported_path(self, path: Node | None, words: list[str], prefix: int, node: Node) -> int:
        """In `use log::log`, the first name is a crate and not the name that is being bound."""
        head = words[0]
        is_crate = head.islower() and head not in ("self", "super", "crate")
        if prefix or not is_crate or (self.module, head) in self.submodules:
            return self.path(path, prefix)
        if node.type == "identifier" or head in re.findall(
            r"\b(\w++)\s*+(?:[,}]|$)", self.spell(node)
        ):
            named = self.expr(f.MODULE, head)
            for word in words[1:]:
                named = self.member(named, word)
            return named
        return self.path(path)

    # --- Macros ---

    def on_macro_definition(self, node: Node) -> int:
        is_exported, is_shared = self._has_attribute("macro_export"), self.owner in self._sharing
        with self.opened(node, "macro", child_of(node, "{", "(")) as symbol:
            symbol.flags |= f.GLOBAL
            self.scopes[-2]["macro " + symbol.short] = self.definition(symbol)
            for rule in self.parts(node):
                if rule.type == "macro_rule":
                    self.rule(rule)
        for has_path in [True] * is_exported + [False] * is_shared:
            self.macros[symbol.short] = self.definition(symbol)
            self.bind(macro_reach(symbol.short, has_path), f.OPAQUE, FILE)
        return f.NOTHING

    def unparsed(self, tokens: Node) -> int:
        """Where items are expected, `struct Name` among a macro's arguments defines that type."""
        for keyword, name in pairwise(tokens.children if self.owner == self.module else []):
            if keyword.type in ("struct", "enum") and name.type == "identifier":
                self.define(name, name, keyword.type, f.WRAPPED, outer=keyword)
                self.bind(i.public(self.spell(name)), f.OPAQUE)
        return super().unparsed(tokens)

    def _may_extend(self, node: Node) -> None:
        """A macro that is given a type, as in `forward!(Cart)`, may give it any method."""
        tokens = child_of(child_of(node, "macro_invocation") or node, "token_tree")
        words = re.split(r"[,;]|=>", self.spell(tokens)[1:-1], maxsplit=_MOST_NAMED)
        for word in dict.fromkeys(each.partition("<")[0].strip("(&) \n") for each in words):
            if word.isidentifier() and is_type_name(word):
                self.extension(node, word, self.outer(word)).flags |= f.WRAPPED
