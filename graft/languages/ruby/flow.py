"""Ruby's assignments and control flow."""

from tree_sitter import Node

from graft.languages.ruby.calls import Calls
from graft.languages.ruby.names import CONSTANTS
from graft.languages.walker import line_of
from graft.model import facts as f

_UNARY = {"-": "-@", "+": "+@", "~": "~"}
_TESTS = ("is_a?", "kind_of?", "instance_of?")


class Flow(Calls):
    # --- Assignments ---

    def on_assignment(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        operator, name = self.spell_field(node, "operator"), self.spell(left)
        is_local = left is not None and left.type == "identifier"
        replaces = is_local and not operator and node == self.statement
        if is_local and self.local(name) is None:
            self.let(name, f.NOTHING)
        if pairs := self._paired(left, right):
            for target, value in [(target, self.visit(source)) for target, source in pairs]:
                self.store(target, value)
            return 0
        value = self.visit(right)
        if operator and left is not None:
            return self._update(left, operator.removesuffix("="), value)
        if replaces:
            self.set_local(name, value, is_statement=True)
        else:
            self.store(left, value)
        return value

    def _update(self, target: Node, operator: str, operand: int) -> int:
        """`a += b` and `a ||= b` read their target first."""
        is_computed = target.type in ("call", "element_reference")
        if operator in ("||", "&&") and not is_computed:
            self.store(target, operand)
            return self.union((operand, self.local(self.spell(target)) or f.NOTHING))
        if is_computed:
            earlier = self._assign_through(target, operand if operator == "||" else 0, reads=True)
        else:
            earlier = self.visit(target)
        if operator in ("||", "&&"):
            return self.union((operand, earlier))
        if operator in ("+", "|"):
            self.fill(target, self.part(operand, f.EACH))
        self.operate(earlier, operator, target, [operand])
        if not is_computed:
            self.store(target, 0)
        return 0

    on_operator_assignment = on_assignment

    def _paired(self, left: Node | None, right: Node | None) -> list[tuple[Node, Node]]:
        """Each target of `a, b = c, d` with its source."""
        if not (left and right and left.type.endswith("_list") and right.type.endswith("_list")):
            return []
        targets, sources = self.parts(left), self.parts(right)
        is_spread = any(e.type in ("rest_assignment", "splat_argument") for e in targets + sources)
        is_even = not is_spread and len(targets) == len(sources)
        return [*zip(targets, sources, strict=True)] if is_even else []

    def store(self, target: Node | None, value: int) -> None:
        if target is None:
            return
        kind, name = target.type, self.spell(target)
        if kind == "identifier":
            self.set_local(name, value)
        elif kind in ("instance_variable", "class_variable"):
            self.keep(target, value)
        elif kind in ("call", "element_reference"):
            self._assign_through(target, value)
        elif kind.endswith(("assignment_list", "left_assignment")):
            for position, part in enumerate(self.parts(target)):
                value *= part.type != "rest_assignment"
                self.store(part, self.unpacked(value, position))
        elif kind in ("rest_assignment", "exception_variable"):
            for part in self.parts(target):
                self.store(part, value)
        else:
            self.visit(target)

    def _assign_through(self, target: Node, value: int, reads: bool = False) -> int:
        """Call `name=` or `[]=`. If the target is read as well, give what it held."""
        if target.type == "element_reference":
            whole, *keys = map(self.visit, self.parts(target))
            self.operate(whole, "[]=", target, [*keys, value])
            self.fill(target.named_children[0], value)
            return self.operate(whole, "[]", target, keys) if reads else 0
        receiver, name = target.child_by_field_name("receiver"), self.spell_field(target, "method")
        holder, line = self.visit(receiver), line_of(target)
        writer = self.member(holder, name + "=")
        self.call(writer, self.expr(f.ARGS, 1, True, ()), line)
        self.hand_over(writer, [value], {})
        if self.spell(receiver) == "self" and self.nesting:
            self.fields.get((self.nesting[-1].index, "@" + name), []).append(value)
        return self.call(self.member(holder, name), self.args([]), line) if reads else 0

    # --- Statements ---

    def on_then(self, node: Node) -> int:
        return self.statements(self.parts(node))

    on_else = on_do = on_block_body = on_ensure = on_then

    def on_body_statement(self, node: Node) -> int:
        parts = self.parts(node)
        clauses = [each for each in parts if each.type in ("rescue", "else", "ensure")]
        main = parts[: len(parts) - len(clauses)]
        values = [self.statements(main) if main else f.NOTHING]
        for clause in parts[len(main) :]:
            value = self.visit(clause)
            values += [value] * (clause.type != "ensure")
        return self.union(values)

    on_begin = on_body_statement

    def on_rescue(self, node: Node) -> int:
        caught = [
            self.instance(self.visit(e)) for e in self.parts(node.child_by_field_name("exceptions"))
        ]
        self.store(node.child_by_field_name("variable"), self.union(caught or [0]))
        return self.field(node, "body")

    def proven(self, condition: Node | None) -> dict[str, int]:
        if condition is None:
            return {}
        part = condition.child_by_field_name
        if condition.type == "binary" and self.spell(part("operator")) in ("&&", "and"):
            return self.proven(part("left")) | self.proven(part("right"))
        if condition.type == "binary" and self.spell(part("operator")) == "===":
            return self._one_of(part("right"), condition.named_children[:1])
        if condition.type == "call" and self.spell(part("method")) in _TESTS:
            return self._one_of(part("receiver"), self.parts(part("arguments")))
        is_bracketed = condition.type == "parenthesized_statements"
        return (
            self.proven(condition.named_children[-1])
            if is_bracketed and condition.named_child_count
            else {}
        )

    def _refuted(self, condition: Node | None) -> dict[str, int]:
        """What a local may still be once a test for its class has failed."""
        proven = self.proven(condition) if condition and condition.type == "call" else {}
        return {n: self.expr(f.WITHOUT, self.local(n), ruled) for n, ruled in proven.items()}

    def _one_of(self, tested: Node | None, classes: list[Node]) -> dict[str, int]:
        name = self.spell(tested)
        if self.local(name) is None or not classes:
            return {}
        if self.spell(classes[0]) == "self.class" and self.nesting:
            return {name: self.this(self.definition(self.nesting[-1]))}
        if any(each.type not in CONSTANTS for each in classes):
            return {}
        return {name: self.union(self.instance(self.constant(each)) for each in classes)}

    def on_if(self, node: Node) -> int:
        part = node.child_by_field_name
        condition, is_negated = part("condition"), node.type.startswith("unless")
        self.visit(condition)
        if condition and condition.type == "unary" and condition.children[0].type in ("!", "not"):
            condition, is_negated = condition.child_by_field_name("operand"), not is_negated
        proven = self.proven(condition)
        holds, fails = part("consequence") or part("body"), part("alternative")
        if is_negated:
            holds, fails = fails, holds
        values = [self.assuming(proven, holds)] if holds else []
        values += [self.assuming(self._refuted(condition), fails)] if fails else []
        if proven and self.spell(fails).lstrip().startswith(("return", "next", "raise")):
            for name, value in proven.items():
                self.set_local(name, value, is_statement=True)
        return self.union(values)

    on_unless = on_elsif = on_conditional = on_if_modifier = on_unless_modifier = on_if

    def on_case(self, node: Node) -> int:
        tested, values = node.child_by_field_name("value"), []
        for part in self.parts(node):
            if part.type != "when":
                value = self.visit(part)
                values += [value] * (part.type == "else")
                continue
            patterns = [
                each.named_children[0]
                for each in part.children_by_field_name("pattern")
                if each.is_named
            ]
            for each in patterns:
                self.visit(each)
            if body := part.child_by_field_name("body"):
                values.append(self.assuming(self._one_of(tested, patterns), body))
        return self.union(values)

    def on_binary(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        value, operator = self.visit(left), self.spell_field(node, "operator")
        if operator in ("&&", "and"):
            return self.assuming(self.proven(left), right)
        other = self.visit(right)
        if operator in ("||", "or"):
            return self.union((value, other))
        if operator == "<<":
            self.fill(left, other)
        return self.operate(value, operator, node, [other])

    def on_unary(self, node: Node) -> int:
        operator = self.spell_field(node, "operator")
        value = 0 if operator == "defined?" else self.field(node, "operand")
        if value and operator in _UNARY:
            return self.operate(value, _UNARY[operator], node)
        return 0

    def on_return(self, node: Node) -> int:
        values = list(
            map(self.visit, self.parts(node.named_child(0) if node.child_count > 1 else None))
        )
        if values and self.method is not None:
            self.returns(values[0] if len(values) == 1 else self.collection("Array", values))
        return f.NOTHING

    def on_for(self, node: Node) -> int:
        whole = self.last(node.child_by_field_name("value") or node)
        self.store(node.child_by_field_name("pattern"), self.part(whole, f.EACH))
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
