"""R's expressions: calls, pipes, members and closures."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.walker import Walker, line_of
from graft.model import facts as f
from graft.model.facts import Parameter

Argument = tuple[str, Node]
"""A keyword, which may be empty, and its value."""

LEFT, RIGHT = ("<-", "<<-", "="), ("->", "->>")
_PIPES = frozenset({"|>", "%>%", "%<>%", "%T>%", "%!>%"})
_BY_NAME = frozenset({"do.call", "match.fun", "exec", "new"})
"""Their first argument names what they call."""


class Expressions(Walker):
    contextual = False
    literals: ClassVar = {
        "null": "null",
        **dict.fromkeys(("string", "float", "integer", "complex", "comment", "na", "nan"), ""),
        **dict.fromkeys(("true", "false", "inf"), ""),
    }
    transparent = frozenset({"braced_expression", "parenthesized_expression"})
    members_of: int
    """The object whose members a bare name may mean, in a method of a Reference class."""
    branches: int
    """How many conditions and loops of this function are around the current node."""

    def assignment(self, node: Node, target: Node, source: Node, operator: str) -> int:
        raise NotImplementedError

    def special_call(self, node: Node, name: str) -> int | None:
        raise NotImplementedError

    # --- Reading nodes ---

    def word(self, node: Node | None) -> str:
        """An identifier or a string, without its quotes."""
        is_word = node is not None and node.type in ("identifier", "string")
        return self.spell(node).strip("`\"'") if is_word else ""

    def called(self, node: Node | None) -> str:
        """The name that a call spells, without its package."""
        function = node.child_by_field_name("function") if node and node.type == "call" else None
        if function is not None and function.type == "namespace_operator":
            function = function.child_by_field_name("rhs")
        return self.word(function)

    def given(self, call: Node | None) -> list[Argument]:
        arguments = call.child_by_field_name("arguments") if call else None
        return [
            (self.word(each.child_by_field_name("name")), value)
            for each in (arguments.children_by_field_name("argument") if arguments else ())
            if (value := each.child_by_field_name("value")) is not None
        ]

    def matched(self, call: Node, names: Sequence[str]) -> dict[str, Node]:
        """A call's arguments by their parameters' names."""
        arguments = self.given(call)
        found = {keyword: value for keyword, value in arguments if keyword}
        positional = [value for keyword, value in arguments if not keyword]
        return found | dict(zip([n for n in names if n not in found], positional, strict=False))

    def strings(self, node: Node | None) -> Iterator[Node]:
        """A string, or those in a `c(...)` or a call like it."""
        if node is not None and node.type == "string":
            yield node
        elif node is not None and node.type == "call":
            for _, value in self.given(node):
                yield from self.strings(value)

    # --- Names ---

    def outer(self, name: str) -> int:
        named = super().outer(name)
        if self.members_of:
            return self.expr(f.FIRST, self.member(self.members_of, name), named)
        return named

    def on_identifier(self, node: Node) -> int:
        return self.read(self.spell(node).strip("`"), line_of(node))

    def function_named(self, name: str) -> int:
        """A call passes over the locals that are no functions."""
        local = self.local(name)
        if local is None or local in (f.OPAQUE, f.NOTHING):
            return self.outer(name)
        held = self.exprs[local]
        if held[0] == f.CALL and self.exprs[held[1]][:2] == (f.NAME, name):
            return self.outer(name)
        return local

    def _path(self, node: Node) -> tuple[int, str]:
        """The owner and name in `a$b`, `a@b` or `a::b`."""
        left, name = node.child_by_field_name("lhs"), self.word(node.child_by_field_name("rhs"))
        if node.type == "namespace_operator":
            return self.expr(f.MODULE, self.word(left)), name
        return self.visit(left), name

    def on_extract_operator(self, node: Node) -> int:
        return self.read_member(*self._path(node), node.end_point[0] + 1)

    on_namespace_operator = on_extract_operator

    # --- Calls ---

    def on_call(self, node: Node, piped: int = 0) -> int:
        function = node.child_by_field_name("function")
        if function is None:
            return self.children(node)
        line, name = function.end_point[0] + 1, self.called(node)
        if function.type == "return":
            self.returns(self.union(self.visit(value) for _, value in self.given(node)))
            return f.NOTHING
        if not piped and (value := self.special_call(node, name)) is not None:
            return value
        if function.type in ("extract_operator", "namespace_operator"):
            owner, member = self._path(function)
            callee = self.member(owner, member)
            is_named = self.exprs[owner][0] in (f.NAME, f.MEMBER, f.DEF, f.FIRST)
            if member == "new" and is_named:
                self.forget(owner, line)
                callee = owner
        else:
            callee = self.function_named(name) if name else self.visit(function)
        if name in _BY_NAME and not piped:
            return self._call_by_name(node, callee, line)
        return self.call(callee, self.passed(node, piped), line)

    def _call_by_name(self, node: Node, callee: int, line: int) -> int:
        self.use(f.CALLS, callee, line)
        first = next((value for _, value in self.given(node)), None)
        self.passed(node)
        if not (name := self.word(first)) or first is None:
            return 0
        named = self.outer(name) if first.type == "string" else self.name(name)
        self.forget(named, line_of(first))
        return self.call(named, 0, line)

    def passed(self, call: Node, piped: int = 0) -> int:
        """Visit a call's arguments. A pipe adds one, unless a placeholder stands for it."""
        count, keywords, splat = 0, [], False
        for keyword, value in self.given(call):
            if value.type == "dots" or self.text.startswith(b"!!!", value.start_byte):
                splat = True
            elif keyword:
                keywords.append(keyword)
            else:
                count += 1
            if piped and self.spell(value) in (".", "_"):
                piped = 0
            elif value.type == "braced_expression" and not self.scopes:
                with self.scope():
                    self.statements(value)
            else:
                self.visit(value)
        return self.args([0] * (count + piped + len(keywords)), splat, keywords)

    def on_binary_operator(self, node: Node) -> int:
        left, right = node.child_by_field_name("lhs"), node.child_by_field_name("rhs")
        operator = self.spell_field(node, "operator")
        if left is None or right is None:
            return self.children(node)
        if operator in LEFT:
            return self.assignment(node, left, right, operator)
        if operator in RIGHT:
            return self.assignment(node, right, left, "<<-" if operator == "->>" else "<-")
        first = self.visit(left)
        if operator in _PIPES and right.type == "call":
            return self.on_call(right, piped=1)
        second = self.visit(right)
        if operator in _PIPES and right.type != "parenthesized_expression":
            self.forget(second, line_of(right))
            return self.call(second, self.args([0]), line_of(right))
        if operator.startswith("%"):
            self.call(self.name(operator), self.args([0, 0]), line_of(right))
        return self.union((first, second)) if operator == "%||%" else 0

    # --- Functions and flow ---

    def parameters(self, function: Node) -> list[Parameter]:
        # An argument that is left out fails only if it is evaluated, so none is surely needed.
        params: list[Parameter] = []
        flags = f.OPTIONAL | f.ABBREVIATED
        heading = function.child_by_field_name("parameters")
        nodes = heading.children_by_field_name("parameter") if heading else []
        for node in nodes:
            name = self.spell_field(node, "name").strip("`")
            self.let(name, 0)
            params.append((name, f.VARIADIC | f.KEYWORDS if name == "..." else flags, 0))
            flags |= f.KEYWORD_ONLY if name == "..." else 0
        for node, param in zip(nodes, params, strict=True):
            default = self.field(node, "default")
            if self.exprs[default][0] == f.CALL:
                self.let(param[0], self.union((0, default)))
        return params

    def statements(self, body: Node | None) -> int:
        """Visit a body, in which functions may call those that are assigned further down."""
        if body is None or body.type != "braced_expression":
            return self.visit(body)
        statements, value = self.parts(body), 0
        for statement in statements:
            source = statement.child_by_field_name("rhs")
            if source is not None and source.type == "function_definition":
                self.hoist(self.word(statement.child_by_field_name("lhs")))
        for statement in statements:
            value = self.visit(statement)
        return value

    def body_of(self, function: Node) -> int:
        outer, self.branches = self.branches, 0
        value = self.statements(function.child_by_field_name("body"))
        self.branches = outer
        return value

    def read_function(self, symbol: Draft, function: Node) -> None:
        with symbol:
            params = self.parameters(function)
            heading = function.child_by_field_name("parameters")
            symbol.params = params if heading and not heading.has_error else None
            self.returns(self.body_of(function))

    def on_function_definition(self, node: Node) -> int:
        results = self.symbols[self.owner].results if self.owner != f.FILE else []
        mark = len(results)
        with self.scope():
            self.parameters(node)
            value = self.union([self.body_of(node), *results[mark:]])
        del results[mark:]
        return self.expr(f.FUNCTION, value)

    def on_if_statement(self, node: Node) -> int:
        self.field(node, "condition")
        self.branches += 1
        values = (self.field(node, "consequence"), self.field(node, "alternative"))
        self.branches -= 1
        return self.union(values)

    def on_for_statement(self, node: Node) -> int:
        self.field(node, "sequence")
        name = self.word(node.child_by_field_name("variable"))
        self.branches += 1
        if self.scopes:
            self.let(name, 0)
        self.field(node, "body")
        self.branches -= 1
        return f.NOTHING
