"""Ruby's definitions: classes, modules, methods, constants and what class macros declare."""

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.ruby.expressions import Expressions
from graft.languages.walker import line_of
from graft.model import facts as f
from graft.model.facts import FILE, Parameter

_ATTRIBUTES = {"attr_reader": [""], "attr_writer": ["="], "attr_accessor": ["", "="]}
_VISIBILITY = frozenset(
    {"private", "protected", "public", "private_class_method", "private_constant"}
)
_CALLBACKS = ("before_", "after_", "around_", "validate", "helper_method", "rescue_from")
_PARAMETERS = {
    "optional_parameter": f.OPTIONAL | f.POSITIONAL_ONLY,
    "splat_parameter": f.VARIADIC,
    "keyword_parameter": f.KEYWORD_ONLY,
    "hash_splat_parameter": f.KEYWORDS,
}


class Ruby(Expressions):
    def walk(self, root: Node) -> None:
        super().walk(root)
        self._in_singleton = False
        self._bases: list[tuple[int, int, int]] = []
        with self.scope():
            self.children(root)
        for (owner, name), values in self.fields.items():
            self.bind(name, self.union(values), owner)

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
        if not symbol.doc[1] and node.prev_sibling is None and node.parent:
            symbol.doc = self.comments_before(node.parent)
        self._body(symbol, next(iter(self.parts(above)), None), node.child_by_field_name("body"))
        return 0

    on_module = on_class

    def _body(self, symbol: Draft, above: Node | None, body: Node | None) -> None:
        # Whatever includes a module may supply the methods that it calls.
        symbol.flags |= f.PARTIAL | f.WRAPPED * (symbol.kind == "module")
        saved = self.receivers, self.method, self._in_singleton, self._bases, self.blocks_deep
        namespace, scopes = self.namespace, self.scopes[:]
        self.scopes.clear()
        with symbol:
            self._bases = (
                [(self.instance(self.visit(above)), line_of(above), f.EXTENDS)] if above else []
            )
            self.nesting.append(symbol)
            self.receivers, self.method = [self.definition(symbol)], None
            self.namespace, self._in_singleton, self.blocks_deep = symbol.name, False, 0
            self.visit(body)
            if symbol.short == "ClassMethods" and len(self.nesting) > 1:
                # By convention, what includes the module around this one is extended with it.
                self.bind(f.BASE, self.instance(self.definition(symbol)), self.nesting[-2].index)
            for base in reversed(self._bases):
                self.base(*base)
            self.nesting.pop()
        self.receivers, self.method, self._in_singleton, self._bases, self.blocks_deep = saved
        self.namespace, self.scopes[:] = namespace, scopes

    def on_singleton_class(self, node: Node) -> int:
        outer, self._in_singleton = self._in_singleton, True
        self.field(node, "body")
        self._in_singleton = outer
        return 0

    def on_assignment(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None or left.type not in ("constant", "scope_resolution"):
            return super().on_assignment(node)
        maker = f"{self.spell_field(right, 'receiver')}.{self.spell_field(right, 'method')}"
        if maker in ("Struct.new", "Class.new", "Data.define"):
            block = right.child_by_field_name("block")
            symbol = self._named(node, left, "class", block)
            symbol.flags |= f.WRAPPED
            given = self.parts(right.child_by_field_name("arguments"))
            above = given[0] if given and maker == "Class.new" else None
            self._body(symbol, above, block.child_by_field_name("body") if block else None)
            return 0
        with self._named(node, left, "constant", None) as symbol:
            symbol.value = self.visit(right)
        return symbol.value

    # --- Methods ---

    def _method(self, node: Node, name: Node | str | None, is_static: bool = False) -> Draft:
        is_static = is_static or self._in_singleton
        symbol = self.define(node, name, "method" if self.nesting else "function")
        if not symbol.doc[1] and node.prev_sibling is None and node.parent:
            symbol.doc = self.comments_before(node.parent)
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
        symbol = self._method(node, name, holder is not None)
        symbol.signature = (node.start_byte, (listed or name or node).end_byte)
        saved, scopes = (self.receivers, self.method), self.scopes[:]
        if is_foreign:
            symbol.kind, symbol.flags = "method", f.STATIC
            self.receivers = [self.symbols[self.owner].value]
        elif self.nesting:
            named = self.definition(self.nesting[-1])
            self.receivers = [named if symbol.flags & f.STATIC else self.this(named)]
        self.method = symbol
        self.scopes.clear()
        with symbol:
            symbol.params = self._parameters(listed)
            self.returns(self.field(node, "body"))
        self.scopes[:], self.owner = scopes, outer
        self.receivers, self.method = saved
        return 0

    on_singleton_method = on_method

    def _parameters(self, listed: Node | None) -> list[Parameter] | None:
        params: list[Parameter] = []
        parts = self.parts(listed)
        for param in parts:
            self.declare(param)
            flags = _PARAMETERS.get(param.type, f.POSITIONAL_ONLY)
            flags |= f.OPTIONAL * (param.child_by_field_name("value") is not None)
            if param.type not in ("block_parameter", "hash_splat_nil"):
                name = param if param.type == "identifier" else param.child_by_field_name("name")
                params.append((self.spell(name), flags, 0))
        if any(param.type == "forward_parameter" for param in parts):
            return None
        if params and not any(flags & (f.KEYWORDS | f.KEYWORD_ONLY) for _, flags, _ in params):
            params.append(("", f.KEYWORDS, 0))  # Keywords arrive as a hash.
        # Arguments go to the required parameters first, wherever those stand.
        return sorted(params, key=lambda param: param[1] != f.POSITIONAL_ONLY)

    def on_alias(self, node: Node) -> int:
        self._alias(node, *(self.spell(each).lstrip(":") for each in self.parts(node)[:2]))
        return 0

    def _alias(self, node: Node, name: str, original: str) -> None:
        if self.nesting and self.method is None and name and original:
            with self._method(node, name) as symbol:
                named = self.definition(self.nesting[-1])
                holder = named if symbol.flags & f.STATIC else self.this(named)
                symbol.value = self.call(self.member(holder, original), 0, line_of(node))

    # --- Calls that declare ---

    def on_identifier(self, node: Node) -> int:
        if self.method is None and self.spell(node) in (*_VISIBILITY, "module_function"):
            return 0
        return super().on_identifier(node)

    def declaration(self, node: Node, name: str, given: list[Node]) -> bool:
        names = [self.symbol_name(each) for each in given]
        if name in ("require", "require_relative", "load", "autoload") and names and names[-1]:
            prefix = "./" if name == "require_relative" else "/"
            self.imports(line_of(node), self.expr(f.MODULE, prefix + names[-1]))
            return True
        if self.method is not None or not self.nesting or self.owner != self.nesting[-1].index:
            return False
        owner = self.nesting[-1]
        if name in ("include", "prepend", "extend"):
            for each in reversed([each for each in given if each.type != "self"]):
                self._bases.append((self.instance(self.visit(each)), line_of(each), f.IMPLEMENTS))
        elif name in _ATTRIBUTES:
            for each, attribute in zip(given, names, strict=True):
                self._attribute(node, each, attribute, _ATTRIBUTES[name])
        elif name == "alias_method" and len(names) == 2:
            self._alias(node, *names)
        elif name in ("define_method", "scope") and names and names[0]:
            self._defined_by_block(node, names[0], given[1:], name == "scope")
        elif name in _VISIBILITY or name == "module_function":
            for each in given:
                self.visit(each)
        else:
            owner.flags |= f.WRAPPED
            for each, callback in zip(given, names, strict=True):
                if each.type == "simple_symbol" and name.startswith(_CALLBACKS):
                    named = self.member(self.this(self.definition(owner)), callback)
                    self.use(f.REFERENCES, named, line_of(each))
            return False
        return True

    def _attribute(self, node: Node, place: Node, name: str, endings: list[str]) -> None:
        owner = self.nesting[-1]
        owner.flags |= 0 if name else f.WRAPPED
        for ending in endings if name else ():
            symbol = self._method(node, name + ending)
            symbol.line, symbol.params = line_of(place), [("", 0, 0)] * len(ending)
            symbol.value = self.member(self.this(self.definition(owner)), "@" + name)
            if ending:
                self.fields.setdefault((owner.index, "@" + name), []).append(0)

    def _defined_by_block(self, node: Node, name: str, rest: list[Node], is_static: bool) -> None:
        block, saved = node.child_by_field_name("block"), self.receivers
        with self._method(node, name, is_static) as symbol:
            symbol.signature = (node.start_byte, block.start_byte if block else node.end_byte)
            named = self.definition(self.nesting[-1])
            self.method, self.receivers = symbol, [named if is_static else self.this(named)]
            for each in rest:
                self.visit(each)
            self.closure(block)
        self.method, self.receivers = None, saved


WALKER = Ruby
