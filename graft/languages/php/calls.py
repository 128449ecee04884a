"""PHP's calls, and what the well-known ones say about types."""

from tree_sitter import Node

from graft.languages.php.expressions import Expressions
from graft.languages.php.names import NAMES
from graft.languages.php.variables import State
from graft.languages.walker import line_of
from graft.model import facts as f

_DOUBLES = """
    createMock createStub createPartialMock createConfiguredMock createConfiguredStub
    createTestProxy getMock getMockForAbstractClass getMockForTrait mock spy partialMock
"""
_LOCATORS = frozenset({"make", "get", *_DOUBLES.split()})
"""Given `A::class`, these return an A by convention."""
_BUILDERS = {"getMockBuilder": "MockBuilder", "prophesize": "ObjectProphecy"}
"""Given `A::class`, these return a type of `PhpRules.library` that builds an A."""
_TAKE_CALLABLES = {
    **dict.fromkeys(("array_map", "call_user_func", "call_user_func_array", "fromCallable"), 0),
    **dict.fromkeys(
        ("register_shutdown_function", "set_error_handler", "spl_autoload_register"), 0
    ),
    **dict.fromkeys(("array_filter", "array_reduce", "array_walk", "usort", "uasort", "uksort"), 1),
    **dict.fromkeys(("preg_replace_callback", "add_action", "add_filter", "add_shortcode"), 1),
}
"""The position at which each takes a function's name as a string, or an object and a method's."""
_ASSERTIONS = {"assertInstanceOf": (1, 0), "isInstanceOf": (0, 1)}
"""These throw unless a value is of a class. The positions are the value's and the class's."""
_MERGING = frozenset({"array_merge", "array_replace"})
_END_A_TEST = frozenset({"markTestSkipped", "markTestIncomplete"})
_GUARDS = frozenset({"is_a", "is_subclass_of"})


class Calls(Expressions):
    def _invoke(self, callee: int, node: Node, line: int, name: str = "") -> int:
        positional: list[Node] = []
        named: dict[str, Node] = {}
        for each in self.listed(node):
            if each.type == "variadic_placeholder":
                self.use(f.REFERENCES, callee, line)
                return callee
            value = (self.parts(each) or [each])[-1]
            if keyword := self.spell_field(each, "name"):
                named[keyword] = value
            else:
                positional.append(value)
        spread = [each for each in positional if each.type == "variadic_unpacking"]
        for each in spread:
            self.visit(each)
            positional.remove(each)
        args = self.arguments(callee, [*positional, *named.values()], bool(spread), list(named))
        result = self.call(callee, args, line)
        return self._by_convention(name, positional, result) if name and positional else result

    def _by_convention(self, name: str, given: list[Node], result: int) -> int:
        if name in _LOCATORS or name in _BUILDERS:
            if not (instance := self._instance_named(given[0], name not in ("make", "get"))):
                return result
            is_builder = name in _BUILDERS
            return self.union(
                (result, self.foreign(_BUILDERS[name], instance) if is_builder else instance)
            )
        if name == "compact":
            values = [self.frame.variables.get("$" + self.quoted(each), 0) for each in given]
            return self.foreign("tuple", *values)
        if name in _MERGING:
            elements = [self.part(each, f.EACH) for each in self._values_of(result)]
            return self.foreign("array", self.union(elements or [0]))
        if _TAKE_CALLABLES.get(name, len(given)) < len(given):
            self._quoted_callable(given[_TAKE_CALLABLES[name]])
        elif name in ("array_push", "array_unshift") and given[0].type == "variable_name":
            self.add_elements(given[0], self.union(self._values_of(result)[1:] or [0]))
        elif name == "assertTrue" and self.spell_field(given[0], "operator") == "instanceof":
            tested, named = self.parts(given[0])
            instance = self.instance(self.named(self.spell(named))) if named.type in NAMES else 0
            self.assume(self.proving(tested, self._again(tested), instance))
        elif name in _ASSERTIONS and len(given) > 1:
            self.assume(self._proven(*(given[position] for position in _ASSERTIONS[name])))
        return result

    def _values_of(self, result: int) -> list[int]:
        """The arguments of a call, if any is known."""
        call = self.exprs[result]
        args = f.args_of(self.exprs[f.operands(call)[1]]) if call[f.OP] == f.CALL else None
        return [*args.values, *[0] * args.has_splat] if args else []

    def _instance_named(self, node: Node, may_be_quoted: bool) -> int:
        """An instance of `A::class`, or of `'App\\A'`."""
        parts = self.parts(node)
        if node.type == "class_constant_access_expression" and self.spell(parts[-1]) == "class":
            return self.instance(self.named(self.spell(parts[0]))) if parts[0].type in NAMES else 0
        if not may_be_quoted or node.type not in ("string", "encapsed_string"):
            return 0
        words = self.spell(node)[1:-1].replace("\\\\", "\\").lstrip("\\").split("\\")
        is_class = all(map(str.isidentifier, words)) and words[-1][0].isupper()
        return self.instance(self.qualified(words)) if is_class else 0

    def _again(self, node: Node) -> int:
        """The value of some short code that was just visited."""
        if not self.place(node, 0) or self.text.count(b"(", node.start_byte, node.end_byte) > 3:
            return 0
        return self.discarding(self.visit, node)

    def _proven(self, tested: Node, named: Node) -> State:
        instance = self._instance_named(named, may_be_quoted=True)
        return self.proving(tested, self._again(tested), instance) if instance else {}

    def same_class(self, left: Node, right: Node) -> State:
        for asked, named in ((left, right), (right, left)):
            if self.spell_field(asked, "function").lstrip("\\") == "get_class":
                tested = [part for each in self.listed(asked) for part in self.parts(each)]
            else:
                is_asked = self.spell(asked)[:1] == "$" and self.spell(asked).endswith("::class")
                tested = self.parts(asked)[:1] if is_asked else []
            if tested:
                return self._proven(tested[0], named)
        return {}

    def guard(self, node: Node) -> State:
        is_call = node.type == "function_call_expression"
        if not is_call or self.spell_field(node, "function").lstrip("\\") not in _GUARDS:
            return {}
        given = [part for each in self.listed(node) for part in self.parts(each)]
        return self._proven(*given) if len(given) == 2 else {}

    def _quoted_callable(self, node: Node) -> None:
        if name := self.quoted(node):
            self.use(f.REFERENCES, self.named("\\" + name), line_of(node))
        elif node.type == "array_creation_expression" and len(pair := self.parts(node)) == 2:
            holder = self.parts(pair[0])
            if len(holder) == 1 and (name := self.quoted(pair[1])):
                receiver = self._instance_named(holder[0], True) or self._again(holder[0])
                self.read_member(receiver, name, line_of(pair[1]))

    def on_function_call_expression(self, node: Node) -> int:
        function, line = node.child_by_field_name("function"), line_of(node)
        if function is not None and function.type in NAMES:
            name = self.spell(function)
            short = name.lstrip("\\")
            if short == "assert" and (given := self.listed(node)):
                return self._assert(given)
            if short in ("die", "exit"):
                self.leave()
            return self._invoke(self.named(name, "function"), node, line, short)
        if (held := self.visit(function)) > f.NOTHING:
            self.use(f.CALLS, self.member(held, "__invoke"), line, f.IF_FUNCTION)
        self._invoke(0, node, line)
        return self.expr(f.CALL, held, 0) if held else 0

    def _assert(self, given: list[Node]) -> int:
        holds, _ = self.test(next(reversed(self.parts(given[0])), None))
        for message in given[1:]:
            self.visit(message)
        self.assume(holds)
        return 0

    def on_member_call_expression(self, node: Node) -> int:
        scope, name = node.child_by_field_name("scope"), node.child_by_field_name("name")
        receiver = self.before_colons(scope) if scope else self.field(node, "object")
        callee = self.member_named(receiver, name)
        if self.spell(name) in _END_A_TEST:
            self.leave()
        return self.tested(
            node, self._invoke(callee, node, line_of(name or node), self.spell(name))
        )

    on_nullsafe_member_call_expression = on_scoped_call_expression = on_member_call_expression

    def on_object_creation_expression(self, node: Node) -> int:
        made = next(iter(self.parts(node)), None)
        if made is not None and made.type in NAMES:
            named = self.named(self.spell(made))
            built = self._invoke(named, node, line_of(made))
            for each in self.listed(node):
                if keyword := self.spell_field(each, "name"):
                    self.initialise(named, keyword, line_of(each))
            return self.this(named) if self.spell(made) == "static" else built
        value = self.visit(made)
        self._invoke(0, node, line_of(node))
        if made is not None and made.type == "anonymous_class":
            return value
        # The name may be that of a subclass, or a default that a caller replaces.
        return self.union((self.expr(f.CALL, value, 0), 0)) if value > f.NOTHING else 0

    def on_attribute(self, node: Node) -> int:
        named = self.named(self.spell(node.named_child(0)))
        self._invoke(0, node, line_of(node))
        self.read_type(named, line_of(node))
        return self.expr(f.CALL, named, 0)

    def on_require_expression(self, node: Node) -> int:
        """The path is the last string, as in `__DIR__ . '/lib/a.php'`."""
        self.children(node)
        text = self.spell(node).rstrip(") ")
        path = text[:-1].rpartition(text[-1])[2]
        if text[-1] in "'\"" and path.endswith(".php") and "$" not in path:
            self.imports(line_of(node), self.expr(f.MODULE, "./" + path.lstrip("/")))
        return 0

    on_require_once_expression = on_require_expression
    on_include_expression = on_include_once_expression = on_require_expression
