"""Ruby's calls and blocks."""

from tree_sitter import Node

from graft.languages.ruby.expressions import BLOCK, Expressions
from graft.languages.ruby.library import ENUMERABLE, RETURNING_ERRORS
from graft.languages.ruby.names import CONSTANTS
from graft.languages.walker import line_of
from graft.model import facts as f

_SENDING = frozenset({"send", "public_send", "__send__", "try", "method"})
_KEEPING = frozenset({"dup", "clone", "freeze", "tap", "itself", "presence"})
_CONVERTING = frozenset({"to_s", "to_str", "inspect"})
_ADDING = frozenset({"push", "unshift", "append", "prepend", "add", "insert", "store"})
_ITERATING = frozenset(" ".join(ENUMERABLE).split())
_UNPACKING = frozenset({"each", "map", "collect", "flat_map", "select", "reject", "sort_by"})
"""They yield one value, which a block with several parameters takes apart."""
_FILTERING = frozenset({"select", "filter", "find_all", "grep"})
_CASTS = frozenset({"Array", "Hash", "String", "Integer", "Float"})
"""Kernel's methods of these names, which are not the classes."""
_HANDED_ON = 2
"""How many parameters of a block that a method hands on are followed."""


class Calls(Expressions):
    def walk(self, root: Node) -> None:
        super().walk(root)
        self.parameters: dict[int | str, str] = {}
        """The names of the method's parameters, by position, keyword or BLOCK."""
        self.yielded: list[list[int]] = []
        """What each `yield` of the current method gives."""
        self.runs_block_on: list[int] = []
        """What the current method makes the `self` of its block."""
        self.blocks_deep = 0
        self.block_receivers: list[int] = []
        """What a framework runs the blocks of the current call on."""
        self._lent = 0
        """How many blocks around the code may be run with another `self`."""

    def on_identifier(self, node: Node) -> int:
        name = self.spell(node)
        value = self.local(name)
        if value is None:
            args = 0 if self._lent else self.args([])
            callee = self._callee(None, name)[1]
            result = self._own_new(callee, self.call(callee, args, node.start_point[0] + 1))
            return self.on_self(node) if name in _KEEPING else result
        return value

    def on_pair(self, node: Node) -> int:
        key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
        if value is None and key is not None:
            return self.on_identifier(key)
        self.visit(key)
        return self.visit(value)

    def _callee(self, receiver: Node | None, name: str) -> tuple[int, int]:
        """The value of a call's receiver, and what the call names."""
        own = self.receivers[0] if self.receivers else 0
        is_constant = receiver is not None and receiver.type in CONSTANTS
        if name == "new" and is_constant:
            return 0, self.constant(receiver)
        value = own if receiver is None else self.visit(receiver)
        if name == "new" and self.exprs[value][0] in (f.DEF, f.FIRST, f.NAME):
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
        if receiver is None and name in _CASTS:
            held = [self.visit(each) for each in given]
            return self._flattened(held[0]) if name == "Array" and held else 0
        value, callee = (0, self._super()) if name == "super" else self._callee(receiver, name)
        values = [
            self.last(e) if e.type.endswith("splat_argument") else self.visit(e) for e in given
        ]
        if name in _SENDING and given and (sent := self.symbol_name(given[0])):
            named = self.member(value, sent) if receiver else self.implicit(sent)
            self.use(f.REFERENCES if name == "method" else f.CALLS, named, line)
            self._pass(named, given[1:], values[1:])
        if receiver is None and name in ("raise", "fail") and given and given[0].type in CONSTANTS:
            self.call(values[0], 0, line)
            self._pass(values[0], given[1:2], values[1:2])
        for each in given if name == "new" else ():
            key = each.child_by_field_name("key")
            if key is not None and key.type == "hash_key_symbol":
                self.initialise(callee, "@" + self.spell(key), line_of(key))
        if values and name in _ADDING:
            self.fill(receiver, values[-1])
        elif values and name in ("concat", "replace"):
            self.fill(receiver, self.part(values[0], f.EACH))
        if name in ("call", "yield") and self._is_own_block(receiver):
            self.yielded.append(values)
        args = self._pass(callee, given, values)
        result = self.call(callee, 0 if self._lent and receiver is None else args, line)
        if name == "new" and (made := self.anonymous_type(node, given, values)):
            return made
        if block := self._block(node, name, value, callee):
            passed = self.expr(f.ARGS, len(values), True, (f.TRAILING,), *values, block)
            result = result and self.expr(f.CALL, callee, passed)
        if name == "new":
            return self._constructed(self.spell(receiver), callee, values, block) or result
        if name == "extend" and receiver is not None:
            extended = self.union([value, *map(self.instance, values), 0])
            self.assign(self.spell(receiver), extended)
            return extended
        if name == "call" and self._is_own_block(receiver):
            return self._block_result()
        if kind := self._sought(node, name, given, values):
            found = self.union((kind, 0))
            return self.collection("Array", [found]) if name in _FILTERING else found
        return self._result(name, value, given, result)

    def _sought(self, call: Node, name: str, given: list[Node], values: list[int]) -> int:
        """An instance of the class that a search or an assertion asks for."""
        block = call.child_by_field_name("block")
        if name in RETURNING_ERRORS or (name == "grep" and block is None):
            is_class = given and given[0].type in CONSTANTS and not self.spell(given[0]).isupper()
            return self.instance(values[0]) if is_class else 0
        if block is None or name not in (*_FILTERING, "find", "detect"):
            return 0
        params = self.parts(block.child_by_field_name("parameters"))
        body = self.parts(block.child_by_field_name("body"))
        if len(params) != 1 or len(body) != 1:
            return 0
        with self.scope():
            self.let(element := self.spell(params[0]), 0)
            return self.proven(body[0]).get(element, 0)

    def proven(self, condition: Node | None) -> dict[str, int]:
        """The locals whose class is known when a condition holds."""
        raise NotImplementedError

    def _result(self, name: str, value: int, given: list[Node], result: int) -> int:
        """What a call gives, where its name says more than the library's types do."""
        if name in _CONVERTING:
            return self.core("String")
        if name == "class" and not given:
            return self.part(value, f.TYPE)
        if name in ("first", "last") and given:
            return self.sliced(value)
        if name == "flatten":
            return self.union((result, self._flattened(value)))
        if name in ("fetch", "delete"):
            return self.option(value, given, result)
        return f.NOTHING if name == "raise" else value if name in _KEEPING else result

    def _flattened(self, value: int) -> int:
        return self.collection("Array", [self.union((self.part(value, f.LEAF), 0))])

    def _own_new(self, callee: int, result: int) -> int:
        """A class's own `new` makes an instance of whichever subclass is running it."""
        return self.this(callee) if self.exprs[callee][f.OP] == f.DEF else result

    def _constructed(self, maker: str, callee: int, values: list[int], block: int) -> int:
        """A collection, or a class without a name, of which only the base is known."""
        if maker in ("", "self", "self.class"):
            return self._own_new(callee, 0)
        if maker == "Class" and values:
            return self.union([values[0], 0])
        if maker not in ("Array", "Set", "Hash") or (values and not block):
            return 0
        made = [self.exprs[block][1]] if block else []
        return self.collection("Hash" if maker == "Hash" else "Array", made)

    def declaration(self, node: Node, name: str, given: list[Node]) -> bool:
        """Whether a call without a receiver declares something, and has been dealt with."""
        raise NotImplementedError

    def anonymous_type(self, node: Node, given: list[Node], values: list[int]) -> int:
        """What `Class.new` or `Module.new` makes of a block, if a call is one of those."""
        raise NotImplementedError

    # --- Arguments ---

    def _pass(self, callee: int, given: list[Node], values: list[int]) -> int:
        """Hand a call's values over, and give its arguments.

        Keywords may fill a positional parameter as a hash, so they count as a splat too.
        """
        positional, splat = list[int](), False
        keywords: dict[str, int] = {}
        spread: dict[str, int] = {}
        for each, value in zip(given, values, strict=True):
            kind = each.type
            if kind == "pair":
                splat = True
                if (key := each.children[0]).type.endswith("_symbol"):
                    keywords[self.spell(key).lstrip(":")] = value
            elif kind.endswith(("splat_argument", "forward_argument")):
                if kind == "hash_splat_argument":
                    spread[f.REST * 2] = value
                elif not splat:
                    held = value if each.named_child_count else self.local(f.REST) or 0
                    spread[f"{f.REST}{len(positional)}"] = held
                splat = True
            elif kind != "block_argument":
                positional.append(0 if splat else value)
        self.hand_over(callee, positional, keywords | spread)
        return self.passing(positional, splat, keywords)

    def _super(self) -> int:
        if self.method is None or not self.nesting:
            return self.member(0, self.method.short) if self.method else 0
        above = self.expr(f.SUPER, self.nesting[-1].index)
        is_static = self.method.flags & f.STATIC
        return self.member(self.foreign("type", above) if is_static else above, self.method.short)

    def on_super(self, node: Node) -> int:
        """Without arguments, it passes on those of the method."""
        held = {
            slot: self.local(name) or 0 for slot, name in self.parameters.items() if slot != BLOCK
        }
        positional = [value for slot, value in held.items() if isinstance(slot, int)]
        keywords = {slot: value for slot, value in held.items() if isinstance(slot, str)}
        self.hand_over(self._super(), positional, keywords)
        return self.call(self._super(), self.expr(f.ARGS, len(positional), True, ()), line_of(node))

    # --- Blocks ---

    def _block(self, call: Node, name: str, value: int, callee: int) -> int:
        """Visit a call's block, or its `&:name`, and give it as a function."""
        receiver, block = call.child_by_field_name("receiver"), call.child_by_field_name("block")
        given = self.parts(call.child_by_field_name("arguments"))
        is_passed = bool(given) and given[-1].type == "block_argument"
        if block is None and not is_passed:
            return 0
        is_evaluated = name in ("instance_eval", "instance_exec")
        if is_evaluated or name in ("tap", "then"):
            expected = self.expr(f.FUNCTION, 0, value)
        else:
            expected = self.expr(f.ARGUMENT, callee, 0, f.TRAILING) if callee else 0
        borrower = value if is_evaluated else self.part(expected, f.LENT)
        if is_passed:
            return self._passed_block(given[-1], expected, borrower)
        outer = self.receivers, self.borrowers, self._lent
        may_lend = name not in self.sites.blocks and name not in _ITERATING
        if is_evaluated and receiver is not None:
            self.receivers = [value]
        elif borrower and may_lend and (receiver is not None or self.borrowers):
            # A builder's block is given to an object, and goes on in calls of its own words.
            self.borrowers = [borrower, *self.borrowers[:1]]
        self._lent += receiver is None or name == "new" or name.endswith(("_eval", "_exec"))
        function = self.closure(block, expected, unpacks=name in _UNPACKING)
        self.receivers, self.borrowers, self._lent = outer
        return function

    def _passed_block(self, argument: Node, expected: int, borrower: int) -> int:
        passed = next(iter(self.parts(argument)), None)
        if passed is None or self._is_own_block(passed):
            self.runs_block_on += [borrower] * bool(borrower)
            self.yielded.append([self.received(expected, at) for at in range(_HANDED_ON)])
        name = self.symbol_name(passed)
        method = self.member(self.received(expected, 0), name) if name else 0
        return self.expr(f.FUNCTION, self.call(method, 0, line_of(argument)))

    def _is_own_block(self, node: Node | None) -> bool:
        return node is not None and self.spell(node) == self.parameters.get(BLOCK)

    def on_yield(self, node: Node) -> int:
        self.yielded.append(
            [self.visit(each) for part in self.parts(node) for each in self.parts(part)]
        )
        return self._block_result()

    def _block_result(self) -> int:
        return self.expr(f.TYPEVAR, f"<block of {self.method.short}>", 0) if self.method else 0

    def block_type(self) -> int:
        """What the current method expects of its block. Nothing if it never runs one."""
        if not self.yielded:
            return 0
        given = [self.union(each) for each in zip(*filter(None, self.yielded), strict=False)]
        receivers = [self.foreign(f.THIS, each) for each in self.runs_block_on]
        return self.union([self.expr(f.FUNCTION, self._block_result(), *given), *receivers])

    def closure(self, node: Node | None, expected: int = 0, unpacks: bool = False) -> int:
        if node is None:
            return 0
        outer = self.receivers
        if self.method is None and self.nesting:
            # A block in a class's body is usually run later, on an instance.
            named = self.definition(self.nesting[-1])
            self.receivers = self.block_receivers or [self.this(named), named]
        self.blocks_deep += 1
        with self.scope():
            params = self.parts(node.child_by_field_name("parameters"))
            for position, param in enumerate(params):
                value = self.received(expected, position)
                if unpacks and len(params) > 1:
                    value = self.union((value, self.unpacked(self.received(expected, 0), position)))
                self.declare(param, value)
            for name in () if params else ("it", "_1"):
                self.let(name, self.received(expected, 0))
            result = self.field(node, "body")
        self.receivers, self.blocks_deep = outer, self.blocks_deep - 1
        return self.expr(f.FUNCTION, result)

    def on_lambda(self, node: Node) -> int:
        self.closure(node)
        return 0

    def declare(self, node: Node, value: int = 0) -> None:
        """Bind the names in a parameter or a pattern."""
        kind = node.type
        if kind == "identifier":
            self.let(self.spell(node), value)
        elif kind == "keyword_pattern" and node.child_by_field_name("value") is None:
            self.let(self.spell_field(node, "key"), 0)
        elif kind in ("optional_parameter", "keyword_parameter"):
            default = self.field(node, "value")
            is_stated = value and self.exprs[value][f.OP] != f.GIVEN
            self.let(
                self.spell_field(node, "name"), value if is_stated else self.union([value, default])
            )
        elif kind == "as_pattern":
            tested = node.child_by_field_name("value")
            is_class = tested is not None and tested.type in CONSTANTS
            if tested is not None:
                self.declare(tested)
            held = self.instance(self.constant(tested)) if is_class else 0
            self.let(self.spell_field(node, "name"), held)
        elif kind == "destructured_parameter":
            for position, part in enumerate(self.parts(node)):
                self.declare(part, self.unpacked(value, position))
        elif kind.endswith(("_parameter", "_pattern")) and "reference" not in kind:
            for part in self.parts(node):
                self.declare(part)
        else:
            self.visit(node)
