"""Ruby's constants, and the types that YARD comments and Sorbet signatures give."""

import re

from tree_sitter import Node

from graft.languages.brackets import split_outside_brackets
from graft.languages.builder import Draft
from graft.languages.sequential import Sequential
from graft.languages.walker import line_of
from graft.model import facts as f
from graft.model.facts import FILE

CONSTANTS = ("constant", "scope_resolution")
RESULT = "<result>"
_TAG = r"@(param|return)(?: +(\w+))? +\[(.{1,200}?)\](?: +(\w+))?"
_LIST = r"(?:T::)?(?:Array|Set|Enumerable)[<\[](.*)[>\]]"
_HASH = r"(?:T::)?Hash[{<\[][^,=]*(?:,|=>)(.*)[}>\]]"
_EITHER = r"T\.(?:nilable|any)\((.*)\)"
_PATH = r"(?:::)?[A-Z]\w*(?:::[A-Z]\w*)*"


class Names(Sequential):
    def walk(self, root: Node) -> None:
        self.nesting: list[Draft] = []
        """The classes and modules around the code, outermost first."""

    def this(self, named: int, *arguments: int) -> int:
        """A module's methods run on whatever includes it."""
        op, *fields = self.exprs[named]
        if op != f.DEF or self.symbols[fields[0]].kind != "module":
            return super().this(named, *arguments)
        own = self.instance(named)
        return self.expr(f.TYPEVAR, f.SELF, self.union((own, self.part(own, f.HOST))))

    def constant(self, node: Node | None) -> int:
        if node is None or node.type not in CONSTANTS:
            return self.visit(node)
        if node.type == "constant" or re.fullmatch(_PATH, self.spell(node)):
            return self.constant_named(self.spell(node))
        return self.member(self.field(node, "scope"), self.spell_field(node, "name"))

    def constant_named(self, path: str, inherits: bool = True) -> int:
        """What a constant names: lexically, then by inheritance, then at the top level."""
        scope, colons, name = path.rpartition("::")
        owners = list(filter(None, scope.split("::")))
        homes = [] if path.startswith("::") else [each.name for each in reversed(self.nesting)]
        homes = [".".join([home, *owners]) for home in homes] + [".".join(owners)] * bool(owners)
        choices = [self.member(self.expr(f.MODULE, home), name) for home in homes]
        if owners:
            return self.first([*choices, self.member(self.constant_named(scope, inherits), name)])
        if inherits and self.nesting and not colons:
            choices.append(self.member(self.definition(self.nesting[-1]), name))
        return self.first([*choices, self.expr(f.NAME, name, FILE)])

    def on_constant(self, node: Node) -> int:
        named = self.constant(node)
        self.use(f.REFERENCES, named, line_of(node))
        return named

    on_scope_resolution = on_constant

    def supertype(self, node: Node, inherits: bool = False) -> int:
        """An instance of a mixin, or of a superclass, whose name the outer class may inherit."""
        if not re.fullmatch(_PATH, self.spell(node)):
            return self.instance(self.visit(node))
        return self.instance(self.constant_named(self.spell(node), inherits))

    def core(self, name: str, *arguments: int) -> int:
        """An instance of a built-in class, which the repository may have reopened."""
        return self.instance(self.expr(f.NAME, name, FILE), *arguments)

    def symbol_name(self, node: Node | None) -> str:
        """The text of a plain symbol or string."""
        if node is not None and node.type == "simple_symbol":
            return self.spell(node)[1:]
        parts = self.parts(node) if node is not None and node.type == "string" else []
        return self.spell(parts[0]) if [p.type for p in parts] == ["string_content"] else ""

    def options(self, given: list[Node]) -> dict[str, Node | None]:
        """The keyword arguments of a call."""
        return {
            self.spell_field(each, "key").strip(":"): each.child_by_field_name("value")
            for each in given
            if each.type == "pair"
        }

    # --- Stated types ---

    def documented(self, symbol: Draft) -> dict[str, int]:
        """The types in a method's comment, by parameter, and under RESULT."""
        comment = self.text[symbol.doc[0] : symbol.doc[1]].decode(errors="replace")
        return {
            before or after if tag == "param" else RESULT: self._stated(text)
            for tag, before, text, after in (re.findall(_TAG, comment) if "@" in comment else ())
        }

    def signed(self, block: Node | None) -> dict[str, int]:
        """The same for the block of `sig { params(a: A).returns(B) }`."""
        found = {}
        call = next(iter(self.parts(block and block.child_by_field_name("body"))), None)
        while call is not None:
            given = self.parts(call.child_by_field_name("arguments"))
            if self.spell_field(call, "method") == "returns" and given:
                found[RESULT] = self._stated(self.spell(given[0]))
            for name, value in self.options(given).items():
                found[name] = self._stated(self.spell(value))
            call = call.child_by_field_name("receiver")
        return found

    def _stated(self, text: str) -> int:
        text = text.strip()
        if len(choices := split_outside_brackets(text, ",")) > 1:
            return self.union(map(self._stated, choices))
        if match := re.fullmatch(_LIST, text):
            return self.core("Array", self._stated(match[1]))
        if match := re.fullmatch(_HASH, text):
            return self.core("Hash", 0, self._stated(match[1]))
        if match := re.fullmatch(_EITHER, text):
            return self._stated(match[1])
        if text in ("nil", "NilClass"):
            return f.NOTHING
        is_class = re.fullmatch(_PATH, text) and not text.endswith("Object")
        return self.instance(self.constant_named(text)) if is_class else 0
