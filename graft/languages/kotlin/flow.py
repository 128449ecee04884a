"""Kotlin's lambdas and control flow, and the smart casts that conditions prove."""

from tree_sitter import Node

from graft.languages.kotlin.names import Casts, Names, Receiver
from graft.languages.kotlin.repairs import is_guard
from graft.languages.walker import child_of, line_of
from graft.model import facts as f

_UNPROVEN: tuple[Casts, Casts] = ({}, {})
_CHAINS = ("parenthesized_expression", "navigation_expression", "call_expression")


class Flow(Names):
    def walk(self, root: Node) -> None:
        self.proofs: dict[int, tuple[Casts, Casts]] = {}
        """What each visited condition proves if it holds, and if it fails."""
        self._safe_casts: dict[int, Casts] = {}
        self.label = ""
        """The name of the function whose arguments are being visited."""
        super().walk(root)

    def operate(self, receiver: int, name: str, values: list[int], line: int) -> int:
        """Syntax that stands for a method, which is a call where the repository defines it."""
        if receiver <= f.NOTHING:
            return 0
        args = self.args(values)
        method = self.scoped(self.member(receiver, name), args)
        self.use(f.CALLS, method, line, f.IF_FUNCTION)
        return self.expr(f.CALL, method, args)

    # --- Lambdas ---

    def on_lambda_literal(self, node: Node) -> int:
        receiver = self.part(self.expected, f.THIS)
        return self.lambda_of(node, Receiver(receiver, self.label, is_sure=False), True)

    def lambda_of(self, node: Node, receiver: Receiver | None, may_have_it: bool) -> int:
        heading, expected = self.parts(child_of(node, "lambda_parameters")), self.expected
        params = [
            (self.word(child_of(each, "simple_identifier")), self.declared(each))
            for each in heading
        ]

        def body() -> int:
            if may_have_it and not heading:
                outer = self.local("it")
                own = self.received(expected, 0)
                self.let("it", self.expr(f.IMPLICIT, "it", expected, outer) if outer else own)
            for position, each in enumerate(heading):
                if each.type == "multi_variable_declaration":
                    self.declare(each, self.received(expected, position))
            return self.visit(child_of(node, "statements"))

        if receiver is None or not (receiver.value or receiver.is_sure):
            return self.closure(params, body)
        if (label := node.prev_named_sibling) and label.type == "label":
            receiver = receiver._replace(label=self.spell(label).rstrip("@"))
        with self.receiving([*self.implicit, receiver]):
            return self.closure(params, body)

    def declare(self, node: Node | None, value: int) -> None:
        if node is not None and node.type == "multi_variable_declaration":
            for position, each in enumerate(self.parts(node)):
                self.declare(each, self.part(value, position))
        elif node is not None:
            self.let(self.word(child_of(node, "simple_identifier")), self.declared(node) or value)

    # --- Conditions ---

    def proven(self, node: Node | None) -> tuple[Casts, Casts]:
        while node is not None and node.type in ("parenthesized_expression", "value_argument"):
            node = next(iter(self.parts(node)), None)
        return self.proofs.get(node.id, _UNPROVEN) if node else _UNPROVEN

    def _tested(self, keys: list[str], test: Node, tested: int) -> tuple[Casts, Casts]:
        casts = dict.fromkeys(filter(None, keys), tested) if tested else {}
        return ({}, casts) if child_of(test, "!is") else (casts, {})

    def on_check_expression(self, node: Node) -> int:
        left, right = self.parts(node)
        subject, value = self.visit(left), self.visit(right)
        if child_of(node, "is", "!is"):
            self.proofs[node.id] = self._tested([self.cast_key(left)], node, value)
        else:
            self.operate(value, "contains", [subject], line_of(node.children[1]))
        return self.foreign("Boolean")

    def on_as_expression(self, node: Node) -> int:
        value = self.last(node)
        casts, _ = self._tested([self.cast_key(node.named_children[0])], node, value)
        if child_of(node, "as"):
            self.assume(casts)
        self._safe_casts[node.id] = casts
        return value

    def if_not_null(self, node: Node) -> Casts:
        """What it proves that a chain which starts with `x as? T` is not null."""
        while self._safe_casts and node.type in _CHAINS and node.named_child_count:
            node = node.named_children[0]
        return self._safe_casts.get(node.id, {})

    def on_equality_expression(self, node: Node) -> int:
        self.children(node)
        left, right = node.named_children[0], node.named_children[-1]
        if right.type in ("null_literal", "boolean_literal") and (casts := self.if_not_null(left)):
            holds = bool(child_of(node, "!=", "!==")) == (right.type == "null_literal")
            self.proofs[node.id] = (casts, {}) if holds else ({}, casts)
        return self.foreign("Boolean")

    def on_conjunction_expression(self, node: Node) -> int:
        """The right side of `&&` runs if the left holds, and that of `||` if it fails."""
        side, casts = node.type == "disjunction_expression", Casts()
        with self.scope():
            for part in self.parts(node):
                self.visit(part)
                self.assume(self.proven(part)[side])
                casts |= self.proven(part)[side]
        self.proofs[node.id] = ({}, casts) if side else (casts, {})
        return self.foreign("Boolean")

    on_disjunction_expression = on_conjunction_expression

    def _assuming(self, casts: Casts, body: Node | None) -> int:
        with self.scope():
            self.assume(casts)
            return self.visit(body)

    def on_control_structure_body(self, node: Node) -> int:
        with self.scope():
            return self.last(node)

    def on_if_expression(self, node: Node) -> int:
        self.visit(condition := node.child_by_field_name("condition"))
        holds, fails = self.proven(condition)
        first = self._assuming(holds, node.child_by_field_name("consequence"))
        second = self._assuming(fails, node.child_by_field_name("alternative"))
        self.assume(fails if first == f.NOTHING else holds if second == f.NOTHING else {})
        return self.union((first, second))

    def on_while_statement(self, node: Node) -> int:
        condition, *body = self.parts(node)
        self.visit(condition)
        for each in body:
            self._assuming(self.proven(condition)[0], each)
        return 0

    def on_do_while_statement(self, node: Node) -> int:
        """The condition sees the body's variables."""
        with self.scope():
            for part in self.parts(node):
                self.last(part) if part.type == "control_structure_body" else self.visit(part)
        return 0

    def on_when_expression(self, node: Node) -> int:
        results, subject, keys = [], 0, list[str]()
        with self.scope():
            for part in self.parts(node):
                if part.type != "when_subject":
                    results.append(self._when_entry(part, subject, keys))
                elif inner := self.parts(part):
                    variable = child_of(part, "variable_declaration")
                    self.declare(variable, subject := self.visit(inner[-1]))
                    named = (child_of(variable, "simple_identifier"), inner[-1])
                    keys = [key for each in named if each and (key := self.cast_key(each))]
        return self.union(results)

    def _when_entry(self, entry: Node, subject: int, keys: list[str]) -> int:
        conditions = [each for each in self.parts(entry) if each.type == "when_condition"]
        guards = [each for each in conditions[1:] if is_guard(self.text, each.start_byte)]
        proofs = [self._when_test(each, subject, keys) for each in conditions if each not in guards]
        with self.scope():
            self.assume(proofs[0][0] if len(proofs) == 1 else {})
            for guard in guards:
                self.assume(self._when_test(guard, 0, [])[0])
            values = [self.visit(each) for each in self.parts(entry) if each not in conditions]
        for _, fails in () if guards else proofs:
            self.assume(fails)
        return values[-1] if values else 0

    def _when_test(self, condition: Node, subject: int, keys: list[str]) -> tuple[Casts, Casts]:
        test = self.parts(condition)[0]
        value = self.last(test) if test.type in ("type_test", "range_test") else self.visit(test)
        if test.type == "range_test":
            self.operate(value, "contains", [subject], line_of(test))
        return self._tested(keys, test, value) if test.type == "type_test" else self.proven(test)

    # --- Loops and jumps ---

    def on_for_statement(self, node: Node) -> int:
        variable = child_of(node, "variable_declaration", "multi_variable_declaration")
        rest = [part for part in self.parts(node) if part != variable]
        with self.scope():
            whole = self.visit(rest[0])
            self.operate(whole, "iterator", [], line_of(rest[0]))
            self.declare(variable, self.part(whole, f.EACH))
            for part in rest[1:]:
                self.visit(part)
        return 0

    def on_catch_block(self, node: Node) -> int:
        with self.scope():
            self.declare(node, 0)
            return self.visit(child_of(node, "statements"))

    def on_try_expression(self, node: Node) -> int:
        with self.scope():
            values = [self.visit(part) for part in self.parts(node)]
        return values[0] if values else 0

    def on_jump_expression(self, node: Node) -> int:
        parts = [part for part in self.parts(node) if part.type != "label"]
        if parts and self.text.startswith(b"return@", node.start_byte):
            value = self.visit(parts[0])
            return self.gave(value) if self._in_lambda() else f.NOTHING
        is_return = self.text.startswith(b"return", node.start_byte) and self.owner != f.FILE
        for part in parts:
            self.expecting(self.symbols[self.owner].value if is_return else 0, part)
        return f.NOTHING
