"""Kotlin's calls and operators."""

from typing import ClassVar

from tree_sitter import Node

from graft.languages.kotlin.flow import Flow
from graft.languages.kotlin.library import LITERAL
from graft.languages.kotlin.literals import KotlinSyntax
from graft.languages.kotlin.names import Receiver
from graft.languages.literals import kinds
from graft.languages.walker import child_of, line_of
from graft.model import facts as f

_GIVE_IT = {"let": False, "use": False, "also": True, "takeIf": True, "takeUnless": True}
_GIVE_THIS = {"run": False, "apply": True}
"""The scope functions that every value has, and whether each returns that value."""
_GIVE_THE_TYPE = kinds(
    "mock mockk spyk decodeFromString readValue receive body assertIs shouldBeInstanceOf "
    "assertFailsWith assertThrows shouldThrow viewModel hiltViewModel enumValueOf"
)
_GIVE_IT_LAZILY = kinds("inject viewModels activityViewModels navArgs notNull")
_SORTERS = kinds("sortedWith sortWith maxWith minWith maxWithOrNull minWithOrNull")
_COMPARATORS = kinds("compareBy compareByDescending thenBy thenByDescending Comparator")
_NEVER_RETURN = kinds("error TODO fail exitProcess")
_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_OPERATORS = _ARITHMETIC | {"..": "rangeTo", "..<": "rangeUntil"}
_UNARY = {"+": "unaryPlus", "-": "unaryMinus", "!": "not", "++": "inc", "--": "dec"}
_WITH_AN_OPERAND_LAST = kinds(
    "prefix_expression additive_expression multiplicative_expression range_expression "
    "infix_expression elvis_expression comparison_expression equality_expression "
    "conjunction_expression disjunction_expression check_expression spread_expression"
)


class Expressions(Flow):
    syntax = KotlinSyntax()
    comments = frozenset({"line_comment", "multiline_comment"})
    literals: ClassVar = {
        "null_literal": "null",
        **dict.fromkeys(("integer_literal", "hex_literal", "bin_literal"), LITERAL),
        "long_literal": "Long",
        "unsigned_literal": "",
        "boolean_literal": "Boolean",
        "character_literal": "Char",
        **dict.fromkeys(("line_comment", "multiline_comment", "label"), ""),
    }
    transparent = frozenset(
        {"parenthesized_expression", "parenthesized_type", "nullable_type", "type_projection"}
        | {"receiver_type", "annotated_lambda"}
    )
    lambdas = frozenset({"lambda_literal", "annotated_lambda"})
    compared = 0
    """What the comparator that is being built compares."""
    functions: frozenset[str]
    """Names that are known to be functions, and so no values with an `invoke`."""

    def on_string_literal(self, node: Node) -> int:
        if self.text.find(b"$", node.start_byte, node.end_byte) >= 0:
            self.children(node)
        return self.foreign("String")

    def on_real_literal(self, node: Node) -> int:
        return self.foreign("Float" if self.spell(node)[-1] in "fF" else "Double")

    def on_spread_expression(self, node: Node) -> int:
        return self.part(self.last(node), f.EACH)

    # --- Calls ---

    def on_call_expression(self, node: Node) -> int:
        parts = node.named_children
        function, suffixes = parts[0], self.parts(parts[-1])
        if function.type == "call_expression" and suffixes[0].type == "annotated_lambda":
            # In `f(x) { ... }` the lambda is one more argument.
            inner = function.named_children
            if child_of(inner[-1], "annotated_lambda") is None:
                function, suffixes = inner[0], self.parts(inner[-1]) + suffixes
        before: list[tuple[Node, int]] = []
        while function.type in _WITH_AN_OPERAND_LAST:
            # The grammar reads `a + f<T>(x)` as a call of `a + f`.
            first, *_, last = self.parts(function) * 2
            before.append((function, self.visit(first) if first != last else 0))
            function = last
        value = self._call(function, suffixes)
        for operation, left in reversed(before):
            if operation.type == "infix_expression":
                word = self.parts(operation)[1]
                self.call_of(self.member(left, self.word(word)), [value], line_of(word))
        return value

    def _call(self, function: Node, suffixes: list[Node]) -> int:
        line, receiver, name = function.end_point[0] + 1, None, ""
        if function.type == "navigation_expression":
            inner = function.named_children
            receiver = self.visit(inner[0])
            name = self.word(child_of(inner[-1], "simple_identifier"))
            use = self.member(receiver, name)
        elif function.type == "simple_identifier":
            name = self.word(function)
            use = self.outer(name)
        else:
            use = self.member(self.visit(function), "invoke")
        if (value := self._scope_function(use, name, receiver, suffixes, line)) is not None:
            return value
        types = [self.visit(each) for each in self.parts(_first_of(suffixes, "type_arguments"))]
        outer = self.label, self.compared
        self.label = name
        if name in _SORTERS and receiver:
            self.compared = self.part(receiver, f.EACH)
        elif name in _COMPARATORS and types:
            self.compared = types[0]
        callee, args = self.with_arguments(use, suffixes, self.local(name) or 0, types)
        self.label = outer[0]
        self.compared = outer[1] if name in _SORTERS else self.compared
        if not name:
            self.use(f.CALLS, callee, line, f.IF_FUNCTION)
            return self.expr(f.CALL, callee, args)
        if name not in self.functions:
            invoke = self.scoped(self.member(callee, "invoke"), self.exprs[callee][2])
            self.use(f.CALLS, invoke, line, f.IF_FUNCTION)
        if name == "copy" or name[0].isupper():
            self._initialise(
                (receiver or self.this_value()) if name == "copy" else callee, suffixes
            )
        if receiver is None and self.local(name) == 0:
            return 0
        self.call(callee, 0 if self._is_mixed(suffixes) else args, line)
        value = self.expr(f.CALL, callee, args, *types)
        return value if receiver is not None and not types else self._refined(name, value, suffixes)

    def _refined(self, name: str, value: int, suffixes: list[Node]) -> int:
        """What the standard library's functions give and prove, beyond their signatures."""
        types = self.exprs[value][3:]
        if name in ("require", "check") and suffixes[0].named_children:
            self.assume(self.proven(suffixes[0].named_children[0])[0])
        if name == "assertIs" and types and (tested := self._listed(suffixes)):
            self.assume({key: types[0] for key in [self.cast_key(tested[0][1])] if key})
        if name in _NEVER_RETURN and not types:
            return f.NOTHING
        if len(types) == 1 and (name in _GIVE_THE_TYPE or name in _GIVE_IT_LAZILY):
            given = types[0] if name in _GIVE_THE_TYPE else self.foreign("Lazy", types[0])
            return self.expr(f.TYPEVAR, "", self.union((given, value)))
        return value

    def _initialise(self, built: int, suffixes: list[Node]) -> None:
        """The named arguments of a constructor or of `copy` set the properties of those names."""
        for argument in self.parts(_first_of(suffixes, "value_arguments")):
            if child_of(argument, "=") and (name := child_of(argument, "simple_identifier")):
                self.initialise(built, self.word(name), line_of(name))

    def _scope_function(
        self, use: int, name: str, receiver: int | None, suffixes: list[Node], line: int
    ) -> int | None:
        body = suffixes[-1].named_children[-1] if suffixes[-1].type == "annotated_lambda" else None
        if body is None or body.type != "lambda_literal":
            return None
        label, values = name, []
        if name == "with" and receiver is None and len(suffixes) == 2:
            name, receiver = "run", self.last(next(iter(self.parts(suffixes[0])), suffixes[0]))
            values = [receiver]
        elif len(suffixes) > 1 or not (name in _GIVE_IT or name in _GIVE_THIS):
            return None
        subject = self.this_value() if receiver is None else receiver
        if name in _GIVE_IT:
            self.expected = self.expr(f.FUNCTION, 0, subject)
        has_this = name in _GIVE_THIS and receiver is not None
        function = self.lambda_of(
            body, Receiver(subject, label) if has_this else None, name in _GIVE_IT
        )
        args = self.args([*values, self.expr(f.FUNCTION, 0)], False, [f.TRAILING])
        self.call(self.scoped(use, args), 0, line)
        return subject if (_GIVE_IT | _GIVE_THIS)[name] else self.exprs[function][1]

    def _listed(self, suffixes: list[Node]) -> list[tuple[str, Node]]:
        """Each argument's keyword, if it has one, and its value."""
        found = []
        for suffix in suffixes:
            if suffix.type == "annotated_lambda":
                found.append((f.TRAILING, suffix.named_children[-1]))
            elif suffix.type == "value_arguments":
                for argument in self.parts(suffix):
                    *heads, value = self.parts(argument) or [argument]
                    is_named = heads and heads[-1].type == "simple_identifier"
                    found.append((self.word(heads[-1]) if is_named else "", value))
        return found

    def _is_mixed(self, suffixes: list[Node]) -> bool:
        """Whether the names of some arguments are lost, or the parser had to guess at them."""
        keywords = [keyword for keyword, _ in self._listed(suffixes)]
        is_broken = any(each.has_error for each in suffixes if each.type == "value_arguments")
        return is_broken or keywords != sorted(keywords, key=bool)

    def with_arguments(
        self, use: int, suffixes: list[Node], local: int = 0, types: list[int] | None = None
    ) -> tuple[int, int]:
        """The callee that some arguments choose, and those arguments. Lambdas are read last."""
        listed = self._listed(suffixes)
        # A named argument that comes before a positional one is in its own place.
        positional = max((at + 1 for at, (word, _) in enumerate(listed) if not word), default=0)
        keywords = [keyword for keyword, _ in listed[positional:]]
        splat = any(node.type == "spread_expression" for _, node in listed)
        late = {at: node for at, (_, node) in enumerate(listed) if node.type in self.lambdas}
        values = [
            self._shape(node) if at in late else self.visit(node)
            for at, (_, node) in enumerate(listed)
        ]
        callee = self.scoped(use, self.args(values, splat, keywords), local)
        for at, node in late.items():
            slot = at if at < positional else keywords[at - positional]
            expected = self.expr(f.ARGUMENT, callee, self.args(values, splat, keywords), slot)
            if self.compared and self.label in _COMPARATORS:
                expected = self.expr(f.FUNCTION, 0, self.compared, self.compared)
            elif types:
                expected = self.expr(f.IMPLICIT, "typed", expected, callee, *types)
            values[at] = self.expecting(expected, node)
        return callee, self.args(values, splat, keywords)

    def _shape(self, function: Node) -> int:
        """A lambda of which only the number of parameters is known."""
        count = len(self.parts(child_of(function, "lambda_parameters")))
        return self.expr(f.FUNCTION, 0, *[0] * count)

    def call_of(self, use: int, values: list[int], line: int) -> int:
        args = self.args(values)
        return self.call(self.scoped(use, args), args, line)

    def given(self, callee: int, suffixes: list[Node]) -> int:
        """Visit the arguments of a constructor or an annotation."""
        listed = sorted(self._listed(suffixes), key=lambda each: bool(each[0]))
        splat = any(node.type == "spread_expression" for _, node in listed)
        keywords = [keyword for keyword, _ in listed if keyword]
        args = self.arguments(callee, [node for _, node in listed], splat, keywords)
        return 0 if self._is_mixed(suffixes) else args

    # --- Operators ---

    def on_infix_expression(self, node: Node) -> int:
        parts = self.parts(node)
        if len(parts) != 3:
            return self.children(node)
        left, name = self.visit(parts[0]), self.word(parts[1])
        if name == "to":
            return self.foreign("Pair", left, self.visit(parts[2]))
        use, line = self.member(left, name), line_of(parts[1])
        if parts[2].type not in self.lambdas:
            return self.call_of(use, [self.visit(parts[2])], line)
        callee = self.scoped(use, self.args([self._shape(parts[2])]))
        return self.call(callee, self.arguments(callee, parts[2:]), line)

    def on_additive_expression(self, node: Node) -> int:
        left, *rest = [self.visit(part) for part in self.parts(node)]
        sign = next(child for child in node.children if not child.is_named)
        is_until = self.text.startswith(b"..<", sign.start_byte)
        name = _OPERATORS.get("..<" if is_until else sign.type, "compareTo")
        if name == "plus" and left == self.foreign("String"):
            return left
        value = self.operate(left, name, rest, line_of(sign))
        return self.foreign("Boolean") if name == "compareTo" else value

    on_multiplicative_expression = on_comparison_expression = on_additive_expression
    on_range_expression = on_additive_expression

    def on_prefix_expression(self, node: Node) -> int:
        value, sign = self.last(node), node.children[0 if node.type == "prefix_expression" else -1]
        if sign.type == "!":
            holds, fails = self.proven(self.parts(node)[-1])
            self.proofs[node.id] = (fails, holds)
        if sign.type not in _UNARY or self.exprs[value][:2] == (f.FOREIGN, LITERAL):
            return value
        return self.operate(value, _UNARY[sign.type], [], line_of(sign))

    on_postfix_expression = on_prefix_expression

    def _index(self, whole: int, suffix: Node, assigned: int | None = None) -> int:
        values = [self.visit(each) for each in self.parts(suffix)]
        if assigned is None:
            return self.operate(whole, "get", values, line_of(suffix))
        return self.operate(whole, "set", [*values, assigned], line_of(suffix))

    def on_indexing_expression(self, node: Node) -> int:
        parts = self.parts(node)
        return self._index(self.visit(parts[0]), parts[-1])

    def on_assignment(self, node: Node) -> int:
        target, source = self.parts(node)
        sign = next(child.type for child in node.children if not child.is_named)
        *leading, last = self.parts(target)
        held: int | None = None
        for part in leading:
            held = self._step(held, part)
        if last.type == "indexing_suffix":
            value = self.visit(source)
            self._index(held or 0, last, value)
            held = self._index(held or 0, last) if sign != "=" else 0
        else:
            held = self._step(held, last, is_written=sign == "=")
            value = self.expecting(held, source)
        if sign == "=":
            self.drop_cast(target)
        else:
            for name in (_ARITHMETIC[sign[0]] + "Assign", _ARITHMETIC[sign[0]]):
                self.operate(held, name, [value], line_of(last))
        return 0

    def _step(self, held: int | None, part: Node, is_written: bool = False) -> int:
        """The grammar gives the left side of an assignment as a flat list of suffixes."""
        if held is None and part.type == "simple_identifier" and is_written:
            return self.bare(self.word(part), line_of(part), is_written)
        if held is None or part.type == "type_arguments":
            return self.visit(part) if held is None else held
        if part.type == "navigation_suffix":
            return self.member_read(held, part, is_written)
        return self._index(held, part) if part.type == "indexing_suffix" else self.visit(part)

    def on_elvis_expression(self, node: Node) -> int:
        values = [self.visit(part) for part in self.parts(node)]
        if values[-1] == f.NOTHING and node.named_children[-1].type != "null_literal":
            self.assume(self.if_not_null(node.named_children[0]))
        return self.union(values)


def _first_of(nodes: list[Node], kind: str) -> Node | None:
    return next((node for node in nodes if node.type == kind), None)
