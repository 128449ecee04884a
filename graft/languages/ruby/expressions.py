"""Ruby's names, calls and assignments."""

from typing import ClassVar

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.walker import Walker, line_of
from graft.model import facts as f
from graft.model.facts import FILE

_VARIABLES = frozenset({"instance_variable", "class_variable"})
_SENDING = frozenset({"send", "public_send", "__send__", "try", "method"})
_KEEPING = frozenset({"dup", "clone", "freeze", "tap", "itself"})
_INERT = "comment integer float simple_symbol hash_key_symbol true false global_variable"


class Expressions(Walker):
    literals: ClassVar[dict[str, str]] = {**dict.fromkeys(_INERT.split(), ""), "nil": "null"}
    transparent = frozenset({"parenthesized_statements", "then", "else", "block_body"})

    def walk(self, root: Node) -> None:
        self.nesting: list[Draft] = []
        """The classes and modules around the code, outermost first."""
        self.receivers: list[int] = []
        """What `self` may be, likeliest first."""
        self.method: Draft | None = None
        self.fields: dict[tuple[int, str], list[int]] = {}
        self._root = root
        self.blocks_deep = 0
        self._lent = 0
        """How many blocks around the code may be run with another `self`."""

    # --- Names ---

    def constant(self, node: Node | None) -> int:
        """What a constant names: lexically, then at the top level, then by inheritance."""
        if node is None or node.type not in ("constant", "scope_resolution"):
            return self.visit(node)
        *owners, name = self.spell(node).split("::")
        if not all(each.isidentifier() and each[0].isupper() for each in filter(None, owners)):
            return self.member(self.field(node, "scope"), name)
        homes = [] if owners[:1] == [""] else [each.name for each in reversed(self.nesting)]
        owners = list(filter(None, owners))
        homes = [".".join([home, *owners]) for home in homes] + [".".join(owners)] * bool(owners)
        choices = [self.member(self.expr(f.MODULE, home), name) for home in homes]
        if owners:
            choices.append(self.member(self.constant(node.child_by_field_name("scope")), name))
        else:
            choices.append(self.expr(f.NAME, name, FILE))
            choices += [self.member(self.definition(each), name) for each in self.nesting[-1:]]
        return self.first(choices)

    def on_constant(self, node: Node) -> int:
        named = self.constant(node)
        self.use(f.REFERENCES, named, line_of(node))
        return named

    on_scope_resolution = on_constant

    def on_self(self, node: Node) -> int:
        return self.receivers[0] if self.receivers else 0

    def implicit(self, name: str) -> int:
        """A method that is called without a receiver."""
        choices = [self.member(receiver, name) for receiver in self.receivers]
        return self.first([*choices, self.expr(f.NAME, name, FILE)])

    def on_identifier(self, node: Node) -> int:
        name = self.spell(node)
        value = self.local(name)
        if value is None:
            args = 0 if self._lent else self.args([])
            return self.call(self._callee(None, name)[1], args, node.start_point[0] + 1)
        return value

    def on_instance_variable(self, node: Node) -> int:
        return self.member(self.on_self(node), self.spell(node))

    on_class_variable = on_instance_variable

    def on_pair(self, node: Node) -> int:
        key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
        if value is None and key is not None:
            return self.on_identifier(key)
        self.visit(key)
        return self.visit(value)

    def on_string(self, node: Node) -> int:
        self.children(node)
        return f.OPAQUE

    on_array = on_hash = on_regex = on_string

    def on_heredoc_beginning(self, node: Node) -> int:
        """The text may hang anywhere in the tree, so it is found by its place."""
        start = self.text.find(b"\n", node.end_byte) + 1
        body = self._root.descendant_for_byte_range(start, start + 1)
        while body is not None and body.type != "heredoc_body":
            body = body.parent
        if body is not None and body.start_byte >= node.end_byte:
            self.children(body)
        return f.OPAQUE

    def on_element_reference(self, node: Node) -> int:
        whole, *_ = map(self.visit, self.parts(node))
        is_typed = self.exprs[whole][0] in (f.TYPEVAR, f.FIRST, f.DEF)
        return self.call(self.member(whole, "[]"), 0, line_of(node)) if is_typed else 0

    def symbol_name(self, node: Node | None) -> str:
        """The text of a plain symbol or string."""
        if node is not None and node.type == "simple_symbol":
            return self.spell(node)[1:]
        parts = self.parts(node) if node is not None and node.type == "string" else []
        return self.spell(parts[0]) if [p.type for p in parts] == ["string_content"] else ""

    # --- Calls ---

    def _callee(self, receiver: Node | None, name: str) -> tuple[int, int]:
        """The value of a call's receiver, and what the call names."""
        own = self.receivers[0] if self.receivers else 0
        is_constant = receiver is not None and receiver.type in ("constant", "scope_resolution")
        if name == "new" and is_constant:
            return 0, self.constant(receiver)
        value = own if receiver is None else self.visit(receiver)
        if name == "new" and self.nesting and value == self.definition(self.nesting[-1]):
            return value, value
        return value, self.implicit(name) if receiver is None else self.member(value, name)

    def on_call(self, node: Node) -> int:
        receiver, method = node.child_by_field_name("receiver"), node.child_by_field_name("method")
        name, line = self.spell(method) or "call", line_of(method or node)
        given = self.parts(node.child_by_field_name("arguments"))
        if receiver is None and self.declaration(node, name, given):
            return 0
        if name == "class" and self.spell(receiver) == "self" and self.nesting:
            return self.definition(self.nesting[-1])
        value, callee = (0, self._super()) if name == "super" else self._callee(receiver, name)
        if name in _SENDING and given and (sent := self.symbol_name(given[0])):
            named = self.member(value, sent) if receiver else self.implicit(sent)
            self.use(f.REFERENCES if name == "method" else f.CALLS, named, line)
        args = self._arguments(given)
        result = self.call(callee, 0 if self._lent and receiver is None else args, line)
        lends = receiver is None or name == "new" or name.endswith(("_eval", "_exec"))
        self._lent += lends
        self.closure(node.child_by_field_name("block"), value if name in ("tap", "then") else 0)
        self._lent -= lends
        return value if name in _KEEPING else result

    def declaration(self, node: Node, name: str, given: list[Node]) -> bool:
        """Whether a call without a receiver declares something, and has been dealt with."""
        raise NotImplementedError

    def _arguments(self, given: list[Node]) -> int:
        """Keywords may fill a positional parameter as a hash, so they count as a splat too."""
        count, splat, keywords = 0, False, []
        for each in given:
            kind = each.type
            self.visit(each)
            if kind == "block_argument":
                if name := self.symbol_name(each.named_child(0) if each.child_count > 1 else None):
                    self.use(f.CALLS, self.member(0, name), line_of(each))
            elif kind == "pair":
                splat = True
                keywords += [
                    self.spell(k) for k in each.children[:1] if k.type == "hash_key_symbol"
                ]
            elif kind.endswith(("splat_argument", "forward_argument")):
                splat = True
            else:
                count += 1
        return self.expr(f.ARGS, count, splat, tuple(keywords))

    def _super(self) -> int:
        if self.method is None or not self.nesting:
            return 0
        above = self.expr(f.SUPER, self.nesting[-1].index)
        is_static = self.method.flags & f.STATIC
        return self.member(self.foreign("type", above) if is_static else above, self.method.short)

    def on_super(self, node: Node) -> int:
        return self.call(self._super(), 0, line_of(node))

    def closure(self, node: Node | None, first: int = 0) -> int:
        if node is None:
            return 0
        outer = self.receivers
        if self.method is None and self.nesting:
            # A block in a class's body is usually run later, on an instance.
            named = self.definition(self.nesting[-1])
            self.receivers = [self.this(named), named]
        self.blocks_deep += 1
        with self.scope():
            for position, param in enumerate(self.parts(node.child_by_field_name("parameters"))):
                self.declare(param, 0 if position else first)
            self.field(node, "body")
        self.receivers, self.blocks_deep = outer, self.blocks_deep - 1
        return 0

    def on_lambda(self, node: Node) -> int:
        return self.closure(node)

    def declare(self, node: Node, value: int = 0) -> None:
        """Bind the names in a parameter or a pattern."""
        kind = node.type
        if kind == "identifier":
            self.let(self.spell(node), value)
        elif kind == "keyword_pattern" and node.child_by_field_name("value") is None:
            self.let(self.spell_field(node, "key"), 0)
        elif kind in ("optional_parameter", "keyword_parameter"):
            default = self.field(node, "value")
            self.let(self.spell_field(node, "name"), self.union([0, default]))
        elif kind.endswith(("_parameter", "_pattern")) and "reference" not in kind:
            for part in self.parts(node):
                self.declare(part)
        else:
            self.visit(node)

    # --- Assignments ---

    def on_assignment(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is not None and left.type == "identifier" and self.local(self.spell(left)) is None:
            self.let(self.spell(left), f.NOTHING)
        value = self.visit(right)
        if self.spell_field(node, "operator") not in ("", "||="):
            value = 0
        self.store(left, value)
        return value

    on_operator_assignment = on_assignment

    def store(self, target: Node | None, value: int) -> None:
        if target is None:
            return
        kind, name = target.type, self.spell(target)
        if kind == "identifier":
            if not self.assign(name, value):
                self.let(name, value)
        elif kind in _VARIABLES and self.nesting:
            self.fields.setdefault((self.nesting[-1].index, name), []).append(value)
        elif kind == "call":
            setter = self.member(
                self.field(target, "receiver"), self.spell_field(target, "method") + "="
            )
            self.call(setter, 0, line_of(target))
        elif kind.endswith(("assignment_list", "_assignment", "exception_variable")):
            for part in self.parts(target):
                self.store(part, value if kind == "exception_variable" else 0)
        else:
            self.visit(target)

    # --- Control flow ---

    def on_body_statement(self, node: Node) -> int:
        values = [f.NOTHING]
        for child in self.parts(node):
            value = self.visit(child)
            if child.type in ("rescue", "else"):
                values.append(value)
            elif child.type != "ensure":
                values[0] = value
        return self.union(values)

    on_begin = on_body_statement

    def on_rescue(self, node: Node) -> int:
        caught = [
            self.instance(self.visit(e)) for e in self.parts(node.child_by_field_name("exceptions"))
        ]
        self.store(node.child_by_field_name("variable"), self.union(caught or [0]))
        return self.field(node, "body")

    def on_if(self, node: Node) -> int:
        self.field(node, "condition")
        branches = map(node.child_by_field_name, ("consequence", "alternative"))
        return self.union([self.visit(branch) for branch in branches if branch])

    on_unless = on_elsif = on_conditional = on_if

    def on_binary(self, node: Node) -> int:
        values = [self.field(node, "left"), self.field(node, "right")]
        return self.union(values) if self.spell_field(node, "operator") in ("||", "or") else 0

    def on_unary(self, node: Node) -> int:
        is_probe = self.text.startswith(b"defined?", node.start_byte)
        return 0 if is_probe else self.children(node)

    def on_return(self, node: Node) -> int:
        values = list(
            map(self.visit, self.parts(node.named_child(0) if node.child_count > 1 else None))
        )
        if values and self.method is not None:
            self.returns(values[0] if len(values) == 1 else f.OPAQUE)
        return f.NOTHING

    def on_for(self, node: Node) -> int:
        self.field(node, "value")
        self.store(node.child_by_field_name("pattern"), 0)
        self.field(node, "body")
        return 0

    def on_in_clause(self, node: Node) -> int:
        pattern = node.child_by_field_name("pattern")
        for child in self.parts(node):
            if child == pattern:
                self.declare(child)
            else:
                self.visit(child)
        return 0

    on_match_pattern = on_test_pattern = on_in_clause
