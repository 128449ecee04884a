"""Ruby's definitions: classes, modules, methods and constants."""

import re

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.ruby.expressions import BLOCK
from graft.languages.ruby.macros import Macros
from graft.languages.ruby.names import CONSTANTS, RESULT
from graft.languages.walker import line_of, spaces_for
from graft.model import facts as f
from graft.model.facts import Parameter

_CORE = {"String": "", "Symbol": "", "Integer": "", "Array": "T", "Hash": "K V"}
"""The built-in classes that are often reopened, with their type parameters."""
_TYPE_MAKERS = {"Class.new": "class", "Module.new": "module"}
_RECORDS = {"Struct.new": ["", "="], "Data.define": [""]}
"""What makes a class of fields, with the endings of their accessors."""
_PARAMETERS = {
    "optional_parameter": f.OPTIONAL | f.POSITIONAL_ONLY,
    "splat_parameter": f.VARIADIC,
    "keyword_parameter": f.KEYWORD_ONLY,
    "hash_splat_parameter": f.KEYWORDS,
}
_BLOCK_HANDED_ON = re.compile(rb"(?m),\s{0,200}+&(?=[ \t]*+(?:#.*)?\r?$)")
"""The grammar takes the next line for the operand of an anonymous `&`."""


class Ruby(Macros):
    @classmethod
    def prepare(cls, text: bytes, grammar: str) -> tuple[bytes, str]:
        return _BLOCK_HANDED_ON.sub(lambda match: spaces_for(match[0]), text), grammar

    def walk(self, root: Node) -> None:
        super().walk(root)
        with self.scope():
            self.statements(self.parts(root))
        self.define_fields()

    # --- Classes, modules and constants ---

    def _named(self, node: Node, name: Node | None, kind: str, body: Node | None) -> Draft:
        """A constant's symbol. Its namespace is the name of its owner."""
        *owners, short = self.spell(name).split("::")
        outer = [] if owners[:1] == [""] else [each.name for each in self.nesting[-1:]]
        symbol = self.define(node, short, kind, f.GLOBAL, body)
        symbol.namespace = ".".join(filter(None, [*outer, *owners]))
        symbol.name = ".".join(filter(None, [symbol.namespace, short]))
        return symbol

    def on_class(self, node: Node) -> int:
        name, above = node.child_by_field_name("name"), node.child_by_field_name("superclass")
        symbol = self._named(node, name, node.type, None)
        symbol.signature = (node.start_byte, (above or name or node).end_byte)
        base = next(iter(self.parts(above)), None)
        if base is not None:
            self._record_fields(symbol, base)
        self._body(symbol, base, node.child_by_field_name("body"))
        return 0

    on_module = on_class

    def _body(self, symbol: Draft, above: Node | None, body: Node | None) -> None:
        symbol.flags |= f.PARTIAL
        namespace, scopes = self.namespace, self.scopes[:]
        self.scopes.clear()
        with symbol:
            bases = (
                [(self.supertype(above, inherits=True), line_of(above), f.EXTENDS)] if above else []
            )
            self.namespace = symbol.name
            self._members(symbol, bases, body)
        self.namespace, self.scopes[:] = namespace, scopes

    def anonymous_type(self, node: Node, given: list[Node], values: list[int]) -> int:
        kind, block = _TYPE_MAKERS.get(self._maker(node)), node.child_by_field_name("block")
        if kind is None or block is None:
            return 0
        # Constants are still those of the code around it, and so are the locals.
        around = self.nesting[-1].name if self.nesting else ""
        with self.define(node, "", kind, f.HIDDEN | f.LOCAL | f.WRAPPED, block) as symbol:
            symbol.name = around
            bases = [(self.instance(each), line_of(given[0]), f.EXTENDS) for each in values[:1]]
            self._members(symbol, bases, block.child_by_field_name("body"))
        return self.definition(symbol)

    def _members(self, symbol: Draft, bases: list[tuple[int, int, int]], body: Node | None) -> None:
        saved = self.receivers, self.method, self.in_singleton, self.bases, self.blocks_deep
        self.nesting.append(symbol)
        self.receivers, self.method = [self.definition(symbol)], None
        self.bases, self.in_singleton, self.blocks_deep = bases, False, 0
        self.visit(body)
        if symbol.short == "ClassMethods" and len(self.nesting) > 1:
            # By convention, what includes the module around this one is extended with it.
            self.bind(f.BASE, self.instance(self.definition(symbol)), self.nesting[-2].index)
        for base in reversed(self.bases):
            self.base(*base)
        self._reopen_built_in(symbol)
        self.nesting.pop()
        self.receivers, self.method, self.in_singleton, self.bases, self.blocks_deep = saved

    def _reopen_built_in(self, symbol: Draft) -> None:
        if symbol.name in _CORE:
            symbol.type_params = _CORE[symbol.name].split()
            variables = [self.expr(f.TYPEVAR, name, 0) for name in symbol.type_params]
            self.bind(f.BASE, self.foreign(symbol.name, *variables))

    def on_singleton_class(self, node: Node) -> int:
        outer, self.in_singleton = self.in_singleton, True
        self.field(node, "body")
        self.in_singleton = outer
        return 0

    def on_assignment(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None or left.type not in CONSTANTS:
            return super().on_assignment(node)
        maker = self._maker(right)
        if maker in ("Class.new", *_RECORDS):
            block = right.child_by_field_name("block")
            symbol = self._named(node, left, "class", block)
            symbol.flags |= f.WRAPPED
            given = self.parts(right.child_by_field_name("arguments"))
            self._record_fields(symbol, right)
            above = given[0] if given and maker == "Class.new" else None
            self._body(symbol, above, block.child_by_field_name("body") if block else None)
            return 0
        with self._named(node, left, "constant", None) as symbol:
            symbol.value = self.visit(right)
        return symbol.value

    def _maker(self, call: Node) -> str:
        return f"{self.spell_field(call, 'receiver')}.{self.spell_field(call, 'method')}"

    def _record_fields(self, symbol: Draft, call: Node) -> None:
        """The fields of `Struct.new(:a, :b)`, which hold what the class is built with."""
        if (endings := _RECORDS.get(self._maker(call))) is None:
            return
        self.nesting.append(symbol)
        given = self.parts(call.child_by_field_name("arguments"))
        for position, each in enumerate(e for e in given if e.type == "simple_symbol"):
            name = self.symbol_name(each)
            self.attribute(each, each, name, endings)
            passed = (self.expr(f.GIVEN, symbol.index, slot) for slot in (position, name))
            self.fields[symbol.index, "@" + name] += passed
        self.nesting.pop()

    # --- Methods ---

    def on_method(self, node: Node) -> int:
        name, listed = node.child_by_field_name("name"), node.child_by_field_name("parameters")
        holder, outer = node.child_by_field_name("object"), self.owner
        is_foreign = holder is not None and self.spell(holder) not in (
            "self",
            *(each.short for each in self.nesting[-1:]),
        )
        if is_foreign:
            named = self.constant(holder) if holder and holder.type == "constant" else 0
            self.owner = self.extension(node, self.spell(holder), named).index
        symbol = self.define_method(node, name, holder is not None)
        symbol.signature = (node.start_byte, (listed or name or node).end_byte)
        saved, scopes = (self.receivers, self.method, self.parameters), self.scopes[:]
        if is_foreign:
            symbol.kind, symbol.flags = "method", f.STATIC
            self.receivers = [self.symbols[self.owner].value]
        elif self.nesting:
            named = self.definition(self.nesting[-1])
            self.receivers = [named if symbol.flags & f.STATIC else self.this(named)]
        self.method, self.parameters = symbol, {}
        # Outside a class, a method shares the instance variables of the blocks around it.
        shared = {k: v for scope in scopes for k, v in scope.items() if k.startswith("@")}
        self.scopes.clear()
        stated, self.signature = self.signature or self.documented(symbol), {}
        of_block = self.yielded, self.runs_block_on, self.borrowers
        self.yielded, self.runs_block_on, self.borrowers = [], [], []
        with symbol:
            self.scopes[-1].update(shared)
            symbol.params, symbol.value = self._parameters(listed, stated), stated.get(RESULT, 0)
            self.returns(self.field(node, "body"))
        if symbol.params is not None and (block := self.block_type()):
            symbol.params = [*symbol.params, (BLOCK, f.OPTIONAL | f.KEYWORD_ONLY, block)]
        self.yielded, self.runs_block_on, self.borrowers = of_block
        self.scopes[:], self.owner = scopes, outer
        self.receivers, self.method, self.parameters = saved
        return 0

    on_singleton_method = on_method

    def _parameters(self, listed: Node | None, stated: dict[str, int]) -> list[Parameter] | None:
        params: list[Parameter] = []
        parts = self.parts(listed)
        for param in parts:
            name = self.spell(
                param if param.type == "identifier" else param.child_by_field_name("name")
            )
            flags = _PARAMETERS.get(param.type, f.POSITIONAL_ONLY)
            slot = name if flags & f.KEYWORD_ONLY else len(params)
            # After an optional parameter, the place of a required one depends on the call.
            is_placed = flags != f.POSITIONAL_ONLY or all(e == flags for _, e, _ in params)
            is_single = param.type in ("identifier", "optional_parameter", "keyword_parameter")
            passed = self.expr(f.GIVEN, self.owner, slot) if is_single and is_placed else 0
            if passed or param.type == "block_parameter":
                self.parameters[slot if passed else BLOCK] = name
            if param.type in ("splat_parameter", "forward_parameter"):
                rest = f"{f.REST}{len(params)}"
                self.parameters[rest] = name or f.REST
                self.let(name or f.REST, self.core("Array", self.expr(f.GIVEN, self.owner, rest)))
            elif param.type == "hash_splat_parameter":
                self.let(name, self.expr(f.GIVEN, self.owner, f.REST * 2))
            else:
                self.declare(param, stated.get(name) or passed)
            flags |= f.OPTIONAL * (param.child_by_field_name("value") is not None)
            if param.type not in ("block_parameter", "hash_splat_nil"):
                params.append((name, flags, 0))
        if any(param.type == "forward_parameter" for param in parts):
            return None
        if params and not any(flags & (f.KEYWORDS | f.KEYWORD_ONLY) for _, flags, _ in params):
            params.append(("", f.KEYWORDS, 0))  # Keywords arrive as a hash.
        # Arguments go to the required parameters first, wherever those stand.
        return sorted(params, key=lambda param: param[1] != f.POSITIONAL_ONLY)


WALKER = Ruby
