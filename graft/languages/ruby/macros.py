"""The calls that declare something in Ruby: `include`, `attr_reader`, `define_method`."""

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.ruby.fields import Fields
from graft.languages.ruby.names import CONSTANTS
from graft.languages.shared_imports import share_import
from graft.languages.walker import line_of
from graft.model import facts as f
from graft.model.calls import ON_TYPE, BlockRole
from graft.model.facts import FILE

_ATTRIBUTES = {"attr_reader": [""], "attr_writer": ["="], "attr_accessor": ["", "="]}
_MIXING = ("include", "prepend", "extend")
_HOOKS = ("included", "prepended", "extended")
_VISIBILITY = frozenset(
    {"private", "protected", "public", "private_class_method", "private_constant"}
)


class Macros(Fields):
    def walk(self, root: Node) -> None:
        super().walk(root)
        self.bases: list[tuple[int, int, int]] = []
        self._unknown: set[int] = set()
        """The calls in a class's body that may declare something which only a framework knows."""

    def comments_before(self, node: Node) -> tuple[int, int]:
        # The grammar leaves the comment of a body's first statement outside the body.
        found = super().comments_before(node)
        is_first = not found[1] and node.prev_sibling is None
        return super().comments_before(node.parent) if is_first and node.parent else found

    def define_method(self, node: Node, name: Node | str | None, is_static: bool = False) -> Draft:
        is_static = is_static or self.in_singleton
        symbol = self.define(node, name, "method" if self.nesting else "function")
        if self.nesting and self.owner == self.nesting[-1].index:
            symbol.flags |= f.STATIC * is_static
            if symbol.short == "initialize" and not is_static:
                symbol.kind = "constructor"
        elif self.owner != FILE:
            symbol.flags |= f.LOCAL
        elif self.blocks_deep or is_static or self.text.startswith(b"#!"):
            symbol.flags |= f.PRIVATE
        symbol.flags |= f.TEST * symbol.short.startswith("test_")
        return symbol

    def on_alias(self, node: Node) -> int:
        self._alias(node, *(self.spell(each).lstrip(":") for each in self.parts(node)[:2]))
        return 0

    def _alias(self, node: Node, name: str, original: str) -> None:
        if self.nesting and self.method is None and name and original:
            with self.define_method(node, name) as symbol:
                named = self.definition(self.nesting[-1])
                holder = named if symbol.flags & f.STATIC else self.this(named)
                self._forward(symbol, self.member(holder, original), line_of(node))

    def _forward(self, symbol: Draft, callee: int, line: int) -> None:
        """Make a method one that hands all its arguments to another."""
        symbol.value, rest = self.call(callee, 0, line), f.REST + "0"
        self.hand_over(
            callee, [], {rest: self.core("Array", self.expr(f.GIVEN, symbol.index, rest))}
        )

    def on_identifier(self, node: Node) -> int:
        if self.method is not None:
            return super().on_identifier(node)
        name = self.spell(node)
        if name in (*_VISIBILITY, "module_function"):
            return 0
        value = super().on_identifier(node)
        is_statement = node == self.statement and self.local(name) is None
        if is_statement and self.nesting and self.owner == self.nesting[-1].index:
            self.sites.decorated(self.nesting[-1], node)
        return value

    def declaration(self, node: Node, name: str, given: list[Node]) -> bool:
        names = [self.symbol_name(each) for each in given]
        if name in ("require", "require_relative", "load", "autoload") and names and names[-1]:
            prefix = "./" if name == "require_relative" else "/"
            self.imports(line_of(node), self.expr(f.MODULE, prefix + names[-1]))
            return True
        if name == "include" and self.owner == FILE and not self.blocks_deep:
            for each in given:
                share_import(self, self.visit(each))
            return True
        role = self.sites.blocks.get(name)
        if role and role.is_named and self.blocks_deep and node.child_by_field_name("block"):
            self._name_result(node, [*names[:1], role.result])
            return True
        if self.method is not None or not self.nesting or self.owner != self.nesting[-1].index:
            return False
        owner = self.nesting[-1]
        # `include Searchable[:title]` makes a module on the spot, as any macro might.
        is_made = any(
            each.type == "element_reference" or each.child_by_field_name("arguments")
            for each in given
        )
        if name in _MIXING and not is_made:
            for each in reversed([each for each in given if each.type != "self"]):
                self.bases.append((self.supertype(each), line_of(each), f.IMPLEMENTS))
                if name == "prepend":
                    self.bind(f.PREPENDED, self.bases[-1][0])
                if self.spell(each).removeprefix("::") == "Singleton":
                    self.bind("instance", self.expr(f.FUNCTION, self.this(self.definition(owner))))
        elif name in _ATTRIBUTES:
            for each, attribute in zip(given, names, strict=True):
                self.attribute(node, each, attribute, _ATTRIBUTES[name])
            self._unknown.update([node.id] * (not all(names)))
        elif name == "alias_method" and len(names) == 2:
            self._alias(node, *names)
        elif name == "define_method" and names and names[0]:
            self._defined_by_block(node, names[0], given[1:])
        elif name == "sig":
            self.signature = self.signed(node.child_by_field_name("block"))
            return False
        elif name in ("def_delegator", "def_delegators") and len(names) > 1 and all(names[1:]):
            self._delegation(node, name, given)
        elif name in _VISIBILITY or name == "module_function":
            for each in given:
                self.visit(each)
        else:
            owner.flags |= f.WRAPPED
            self._unknown.add(node.id)
            return False
        return True

    def _mix_in(self, node: Node, name: str) -> None:
        """`Cart.include(Taxed)`, or `base.extend(Taxed)` in a module's hook, also by `send`."""
        receiver = node.child_by_field_name("receiver")
        given = self.parts(node.child_by_field_name("arguments"))
        if name == "send" and given:
            name, given = self.symbol_name(given[0]), given[1:]
        if receiver is None or name not in _MIXING or any(e.type not in CONSTANTS for e in given):
            return
        is_hook = self.method is not None and self.method.short in _HOOKS and self.nesting
        if is_hook and self.spell(receiver) == self.parameters.get(0):
            owner = self.nesting[-1].index
        elif receiver.type in CONSTANTS:
            owner = self.extension(receiver, self.spell(receiver), self.constant(receiver)).index
        else:
            return
        for mixin in map(self.supertype, given):
            self.bind(f.BASE, mixin, owner)
            if name == "prepend" and not is_hook:
                self.bind(f.PREPENDED, mixin, owner)

    def _delegation(self, node: Node, macro: str, given: list[Node]) -> None:
        own = self.definition(self.nesting[-1])
        own = own if self.in_singleton else self.this(own)
        to, *names = map(self.symbol_name, given)
        target = self.member(own, to) if to else self.visit(given[0])
        pairs = (
            [(names[-1], names[0])] if macro == "def_delegator" else zip(names, names, strict=True)
        )
        for name, original in pairs:
            with self.define_method(node, name) as symbol:
                value = self.call(target, 0, symbol.line) if to.isidentifier() else target
                self._forward(symbol, self.member(value, original), symbol.line)

    def _defined_by_block(self, node: Node, name: str, rest: list[Node]) -> None:
        block, saved = node.child_by_field_name("block"), self.receivers
        with self.define_method(node, name) as symbol:
            symbol.signature = (node.start_byte, block.start_byte if block else node.end_byte)
            self.method, self.receivers = symbol, [self.this(self.definition(self.nesting[-1]))]
            for each in rest:
                self.visit(each)
            self.closure(block)
        self.method, self.receivers = None, saved

    # --- Calls that frameworks know ---

    def on_call(self, node: Node) -> int:
        name = self.spell_field(node, "method")
        if name in _MIXING or name == "send":
            self._mix_in(node, name)
        role = self.sites.blocks.get(name)
        value = self._call_with(role, node) if role else super().on_call(node)
        value = self.sites.visited_call(node, value)
        if node.id in self._unknown:
            self._unknown.remove(node.id)
            self.sites.decorated(self.nesting[-1], node)
        return value

    def _call_with(self, role: BlockRole, node: Node) -> int:
        given = self.parts(node.child_by_field_name("arguments"))
        block = node.child_by_field_name("block")
        if role.runs_on and self.nesting and self.method is None:
            saved = self.block_receivers, self.in_singleton
            is_static = role.runs_on == ON_TYPE
            self.block_receivers = [self.definition(self.nesting[-1]) if is_static else 0]
            self.in_singleton |= is_static
            value = super().on_call(node)
            self.block_receivers, self.in_singleton = saved
            return value
        if block is None or not (role.type or role.instance):
            return super().on_call(node)
        with self.scope():
            if given and given[0].type in CONSTANTS:
                self.let(role.type, self.constant(given[0]))
                self.let(role.instance, self.instance(self.constant(given[0])))
            # A named result serves the code above it too.
            for each in self.parts(block.child_by_field_name("body")):
                inner = self.sites.blocks.get(self.spell_field(each, "method"))
                words = self.parts(each.child_by_field_name("arguments"))
                if inner and inner.is_named and words:
                    self.hoist(self.symbol_name(words[0]))
            return super().on_call(node)

    def _name_result(self, node: Node, names: list[str]) -> None:
        value = self.exprs[self.closure(node.child_by_field_name("block"))][1]
        inner = self.scopes.pop()
        for name in filter(None, names):
            self.let(name, value)
        self.scopes.append(inner)
