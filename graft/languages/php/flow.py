"""PHP's control flow: branches, loops, and the conditions that prove a value's type."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain

from tree_sitter import Node

from graft.languages.php.names import NAMES
from graft.languages.php.variables import Branch, State, Variables
from graft.languages.walker import line_of
from graft.model import facts as f


class Flow(Variables):
    def on_throw_expression(self, node: Node) -> int:
        self.children(node)
        self.leave()
        return f.NOTHING

    on_break_statement = on_continue_statement = on_exit_statement = on_throw_expression

    def on_named_label_statement(self, node: Node) -> int:
        self.frame.branches[-1].leaves = False
        return 0

    def on_if_statement(self, node: Node) -> int:
        frame, branches = self.frame, []
        holds, fails = self.test(node.child_by_field_name("condition"))
        with self.branch(holds) as first:
            self.field(node, "body")
        with self.branch(fails) as rest:
            for clause in node.children_by_field_name("alternative"):
                if clause.type == "else_if_clause":
                    start = len(frame.assigned)
                    holds, fails = self.test(clause.child_by_field_name("condition"))
                    assigned = {name: frame.variables[name] for name, _ in self._kept(start)}
                    with self.branch(holds) as taken:
                        self.assume(assigned | holds)
                        self.field(clause, "body")
                    branches.append(taken)
                    rest.assumed |= fails
                    self.assume(fails)
                else:
                    self.field(clause, "body")
        self.join([first, *branches, rest])
        return 0

    def _kept(self, start: int) -> list[tuple[str, int]]:
        """The assignments since one, to variables that are still set."""
        return [each for each in self.frame.assigned[start:] if each[0] in self.frame.variables]

    def on_conditional_expression(self, node: Node) -> int:
        condition, body = node.child_by_field_name("condition"), node.child_by_field_name("body")
        if body is None:
            return self.or_else(self.visit(condition), node.child_by_field_name("alternative"))
        holds, fails = self.test(condition)
        with self.branch(holds) as one:
            first = self.visit(body)
        with self.branch(fails) as other:
            second = self.field(node, "alternative")
        self.join([one, other])
        return self.union((first, second))

    def or_else(self, value: int, fallback: Node | None) -> int:
        with self.branch({}) as branch:
            other = self.visit(fallback)
        self.join([Branch({}), branch])
        return self.union((value, other))

    def on_match_expression(self, node: Node) -> int:
        self.field(node, "condition")
        is_test, branches, values = self._is_on_true(node), [], []
        for arm in self.parts(node.child_by_field_name("body")):
            conditions = self.parts(arm.child_by_field_name("conditional_expressions"))
            states = [self.test(each)[0] for each in conditions]
            with self.branch(self._either(states) if is_test else {}) as branch:
                values.append(self.field(arm, "return_expression"))
            branches.append(branch)
        self.join(branches or [Branch({})])
        return self.union(values)

    def on_switch_statement(self, node: Node) -> int:
        self.field(node, "condition")
        is_test, cases = self._is_on_true(node), iter(self.parts(node.child_by_field_name("body")))
        with self._anywhere():
            for case in cases:
                with self.branch({}):
                    self._fall_through(chain([case], cases), is_test)
        return 0

    def _fall_through(self, cases: Iterable[Node], is_test: bool) -> None:
        """Visit cases until one leaves. Each may be entered from the one before, or directly."""
        proven: list[State] = []
        for case in cases:
            value = case.child_by_field_name("value")
            holds = self.test(value)[0]
            proven = [self._either([*proven, holds])] if is_test else [{}]
            with self.branch(proven[0]) as inner:
                self.statements(each for each in case.named_children if each != value)
            if inner.leaves:
                return
            self.join([Branch({}), inner])

    def _is_on_true(self, node: Node) -> bool:
        return self.spell_field(node, "condition").strip("( )").lower() == "true"

    def on_try_statement(self, node: Node) -> int:
        start, clauses = len(self.frame.assigned), self.parts(node)
        with self.branch({}) as tried:
            self.field(node, "body")
        catches, partway = [], self._since(start)
        with self.branch({}) as failed:
            self.assume(partway)
            for clause in (each for each in clauses if each.type == "catch_clause"):
                with self.branch({}) as caught:
                    self.hold(self.spell_field(clause, "name") or "$", self.field(clause, "type"))
                    self.field(clause, "body")
                catches.append(caught)
            self.join(catches)
        branches = [tried, failed]
        for clause in (each for each in clauses if each.type == "finally_clause"):
            with self.branch(self._since(start)) as last:
                self.field(clause, "body")
            changed = {name: v for name, v in last.state.items() if v != last.assumed.get(name)}
            for branch in branches:
                branch.state |= changed
        self.join(branches)
        return 0

    # --- Loops ---

    def _since(self, start: int) -> State:
        """What the variables may hold at any point of the code since one assignment."""
        held: dict[str, list[int]] = {}
        for name, value in self.frame.assigned[start:]:
            held.setdefault(name, [self.frame.variables.get(name, f.NOTHING)]).append(value)
        return {name: self.union(values) for name, values in held.items()}

    @contextmanager
    def _anywhere(self) -> Iterator[None]:
        """Code that may be left at any point."""
        start = len(self.frame.assigned)
        with self.branch({}):
            yield
        self.assume(self._since(start))

    @contextmanager
    def loop(self) -> Iterator[None]:
        frame, is_outermost = self.frame, self.frame.carried is None
        carried: State = {}
        frame.carried = carried if is_outermost else frame.carried
        try:
            with self._anywhere():
                yield
        finally:
            frame.carried = None if is_outermost else frame.carried
        for name, forward in carried.items():
            self.exprs[forward] = (f.ALIAS, frame.variables.get(name, 0))

    def on_while_statement(self, node: Node) -> int:
        self.field(node, "initialize")
        with self.loop():
            self.assume(self.test(node.child_by_field_name("condition"))[0])
            for body in (*node.children_by_field_name("body"), node.child_by_field_name("update")):
                self.visit(body)
        return 0

    on_for_statement = on_while_statement

    def on_do_statement(self, node: Node) -> int:
        with self.loop():
            return self.children(node)

    # --- Conditions ---

    def test(self, node: Node | None) -> tuple[State, State]:
        """Visit a condition. Gives what is known where it holds, and where it fails."""
        while node and node.type == "parenthesized_expression" and len(self.parts(node)) == 1:
            (node,) = self.parts(node)
        if node is None:
            return {}, {}
        if node.type == "unary_op_expression" and self.text.startswith(b"!", node.start_byte):
            holds, fails = self.test(node.child_by_field_name("argument"))
            return fails, holds
        if node.type == "variable_name" and self.spell(node) in self.frame.conditions:
            return self._named_condition(self.spell(node)), {}
        if node.type != "binary_expression":
            self.visit(node)
            return self.guard(node), {}
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        operator = self.spell_field(node, "operator").lower()
        if operator in ("&&", "and", "||", "or"):
            return self._both(left, right, operator in ("&&", "and"))
        if operator == "instanceof":
            return self._instance_of(left, right)
        if operator in ("===", "==", "!==", "!=") and left and right:
            return _negated_if(operator[0] == "!", self._equal(left, right))
        self.on_binary_expression(node)
        return {}, {}

    def _equal(self, left: Node, right: Node) -> tuple[State, State]:
        for truth, other in ((left, right), (right, left)):
            if truth.type == "boolean":
                return _negated_if(self.spell(truth).lower() == "false", self.test(other))
        self.visit(left)
        self.visit(right)
        return self.same_class(left, right), {}

    def same_class(self, left: Node, right: Node) -> State:
        """What it proves that two sides, just visited, are equal: `get_class($a) === A::class`."""
        raise NotImplementedError

    def name_condition(self, name: str, node: Node | None) -> None:
        """As in `$isCat = $pet instanceof Cat`."""
        holds, _ = self.test(node)
        self.set_variable(name, f.OPAQUE)
        variables = self.frame.variables
        self.frame.conditions[name] = {each: (variables.get(each), holds[each]) for each in holds}

    def _named_condition(self, name: str) -> State:
        variables, known = self.frame.variables, self.frame.conditions[name]
        return {each: value for each, (then, value) in known.items() if variables.get(each) == then}

    def guard(self, node: Node) -> State:
        """What a call that was just visited proves, if it gives true."""
        raise NotImplementedError

    def _both(self, left: Node | None, right: Node | None, is_and: bool) -> tuple[State, State]:
        goes_on, stops = _negated_if(not is_and, self.test(left))
        with self.branch(goes_on) as branch:
            passes, stops_later = _negated_if(not is_and, self.test(right))
        if branch.leaves:  # As in `$a instanceof A or throw`.
            self.assume(stops)
            return {}, {}
        either = self._either([stops, goes_on | stops_later])
        self.join([Branch({}), branch])
        return (branch.state | passes, either) if is_and else (either, branch.state | passes)

    def _either(self, states: list[State]) -> State:
        """What is known when one of some states is so."""
        shared = (name for state in states[:1] for name in state if all(name in s for s in states))
        return {name: self.union(state[name] for state in states) for name in shared}

    def _instance_of(self, left: Node | None, right: Node | None) -> tuple[State, State]:
        value = self.visit(left)
        if right is None or right.type not in NAMES:
            self.visit(right)
            return {}, {}
        instance = self.of_class(self.spell(right), line_of(right))
        holds, fails = self.proving(left, value, instance), {}
        if self.exprs[value][f.OP] in (f.UNION, f.WITHOUT):
            fails = dict.fromkeys(holds, self.expr(f.WITHOUT, value, instance))
        return holds, fails

    def on_binary_expression(self, node: Node) -> int:
        operator = self.spell_field(node, "operator").lower()
        if operator == "??":
            return self.or_else(self.field(node, "left"), node.child_by_field_name("right"))
        if operator in ("&&", "and", "||", "or", "instanceof"):
            self.test(node)
        else:
            self.children(node)
        return f.OPAQUE


def _negated_if(is_negated: bool, known: tuple[State, State]) -> tuple[State, State]:
    holds, fails = known
    return (fails, holds) if is_negated else known
