"""What PHP's variables hold at each point of a function."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tree_sitter import Node

from graft.languages.php.doc_types import DocTypes
from graft.model import facts as f

State = dict[str, int]
"""Values by variable. A property or a getter that was tested has an entry too."""
_LONGEST_PLACE = 120


class Branch:
    """Code that may not run, and what it leaves in the variables that it changes."""

    def __init__(self, assumed: State) -> None:
        self.assumed = assumed
        self.earlier: dict[str, int | None] = {}
        self.state: State = {}
        self.leaves = False
        """It never reaches the code after it."""


class Frame:
    """The variables of one function, closure or file."""

    def __init__(self, variables: State) -> None:
        self.variables = variables
        self.branches = [Branch({})]
        self.assigned: list[tuple[str, int]] = []
        self.stated: State = {}
        """The types that `@var` comments have given."""
        self.conditions: dict[str, dict[str, tuple[int | None, int]]] = {}
        """For a variable that holds a test: the tested values then, and as they are if it holds."""
        self.carried: State | None = None
        """Inside a loop: for a variable that is still null, what an earlier pass left in it."""
        self.has_places = self.is_closure = False
        self.announced: State = {}
        """What the `@var` comments since the last statement say."""
        self.returned: list[int] = []
        self.yielded: list[int] = []


class Variables(DocTypes):
    frame: Frame

    def walk(self, root: Node) -> None:
        super().walk(root)
        self.frame = Frame({})
        self.about: State = {}
        """What the `@var` comments just before the current statement say."""

    @contextmanager
    def function(self) -> Iterator[Frame]:
        outer = self.scopes[:], self.frame, self.about
        self.scopes.clear()
        try:
            with self.scope() as variables:
                self.frame, self.about = Frame(variables), {}
                yield self.frame
        finally:
            self.scopes[:], self.frame, self.about = outer

    # --- Variables ---

    def hold(self, name: str, value: int) -> None:
        frame = self.frame
        frame.branches[-1].earlier.setdefault(name, frame.variables.get(name))
        frame.variables[name] = value

    def set_variable(self, name: str, value: int) -> None:
        if stated := self.about.pop(name, 0) or self.about.pop("var", 0):
            value = stated
        elif name in self.frame.stated:
            value = self.narrower(self.frame.stated[name], value)
        self.add_to_variable(name, value)

    def add_to_variable(self, name: str, value: int) -> None:
        self.hold(name, value)
        self.frame.conditions.pop(name, None)
        self.frame.assigned.append((name, value))

    def variable(self, name: str) -> int:
        value, carried = self.frame.variables.get(name, 0), self.frame.carried
        if value != f.NOTHING or carried is None:
            return value
        if name not in carried:
            carried[name] = len(self.exprs)
            self.exprs.append((f.ALIAS, 0))
        return carried[name]

    def place(self, node: Node | None, value: int) -> str:
        """The key in a `State` for some code. Its value is there so that the key goes stale."""
        if node is None or node.end_byte - node.start_byte > _LONGEST_PLACE:
            return ""
        if node.type == "variable_name":
            return self.spell(node)
        if node.type == "parenthesized_expression":
            return self.place(next(iter(self.parts(node)), None), value)
        if node.type == "assignment_expression":
            return self.place(node.child_by_field_name("left"), value)
        while self.exprs[value][f.OP] == f.NARROWED:
            value = self.exprs[value][1]
        return f"{value} {self.spell(node).replace('?->', '->')}"

    def tested(self, node: Node, value: int) -> int:
        """The value of a property, an element or a call, after the tests that it has passed."""
        if not self.frame.has_places:
            return value
        return self.frame.variables.get(self.place(node, value), value)

    def proving(self, node: Node | None, value: int, instance: int) -> State:
        """What is known once some code's value has been found to be of a type."""
        if not (place := self.place(node, value)):
            return {}
        self.frame.has_places |= not place.startswith("$")
        return {place: self.narrower(value, instance)}

    def assume(self, state: State) -> None:
        for name, value in state.items():
            self.hold(name, value)

    def on_comment(self, node: Node) -> int:
        is_in_class = self.owner != f.FILE and self.symbols[self.owner].kind in f.TYPE_KINDS
        if not is_in_class and self.text.find(b"var ", node.start_byte, node.end_byte) > 0:
            documented = self.documented(self.spell(node)).items()
            stated = {name: value for name, value in documented if not self.is_vague(value)}
            self.frame.announced |= stated
            variables = {name: value for name, value in stated.items() if name.startswith("$")}
            self.frame.stated |= variables
            self.assume(variables)
        return 0

    # --- Branches ---

    @contextmanager
    def branch(self, assumed: State) -> Iterator[Branch]:
        """Afterwards the variables are as before, until `join`."""
        frame, branch = self.frame, Branch(assumed)
        frame.branches.append(branch)
        try:
            self.assume(assumed)
            yield branch
        finally:
            frame.branches.pop()
            for name, earlier in branch.earlier.items():
                branch.state[name] = frame.variables.pop(name)
                if earlier is not None:
                    frame.variables[name] = earlier

    def join(self, branches: list[Branch]) -> None:
        """Go on after one of some branches has run."""
        live = [each for each in branches if not each.leaves]
        if len(live) == 1:
            self.assume(live[0].state)
        elif not live:
            self.leave()
        else:
            self.assume(self._merged(live))

    def _merged(self, branches: list[Branch]) -> State:
        held: dict[str, list[int]] = {}
        assigned: dict[str, None] = {}
        for branch in branches:
            for name, value in branch.state.items():
                held.setdefault(name, []).append(value)
                if value != branch.assumed.get(name) and not self._only_tests(name, value):
                    assigned[name] = None
        for name in assigned:
            if len(held[name]) < len(branches):
                unset = f.NOTHING if name.startswith("$") else 0
                held[name].insert(0, self.frame.variables.get(name, unset))
        return {name: self.union(held[name]) for name in assigned}

    def _only_tests(self, name: str, value: int) -> bool:
        """Whether a value is what a variable holds now, after some tests of its type."""
        held = self.frame.variables.get(name)
        while value != held and self.exprs[value][f.OP] in (f.NARROWED, f.WITHOUT):
            value = self.exprs[value][1]
        return value == held

    def leave(self) -> None:
        self.frame.branches[-1].leaves = True

    def statements(self, nodes: Iterable[Node]) -> int:
        for node in nodes:
            if node.type != "comment":
                self.about, self.frame.announced = self.frame.announced, {}
            self.visit(node)
        self.about = {}
        return 0

    def on_compound_statement(self, node: Node) -> int:
        return self.statements(node.named_children)

    on_colon_block = on_compound_statement
