"""Collecting, during the one walk, the calls that frameworks watch for.

A walker knows no framework. It is given `Triggers`, and reports its calls, decorators, assignments
and returns here; those whose names match become `Call` objects.
"""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from graft.languages.arguments import Arguments, span_of
from graft.languages.builder import Builder, Draft
from graft.languages.literals import Given, Syntax, code_in
from graft.languages.nesting import Nesting
from graft.languages.passed import LARGEST_NAME, Passed, never_wraps
from graft.languages.pieces import pieces_of
from graft.languages.triggers import NO_TRIGGERS, Triggers
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, CALL, DECORATOR, RETURN, STRING, Argument, Call, by_name
from graft.model.records import CONSTANT, PASSED, RETURNED, Record

_LARGEST_REVISITED = 300
"""In nodes. A larger argument has no known value, which keeps nested calls linear."""
_LARGEST_TABLE = 500
_TABLE_NAME = re.compile(r"(?i)(?:url|path|route|endpoint|event|topic|api|queue|job)_?(?:name)?s?$")
"""Of a dictionary whose entries are constants."""
_ANYTHING = re.compile("")


class Sites:
    def __init__(
        self,
        builder: Builder,
        syntax: Syntax,
        characters: str,
        spell: Callable[[Node | None], str],
        visit: Callable[[Node], int],
    ) -> None:
        self._builder, self._syntax = builder, syntax
        self._characters, self._spell, self._visit = characters, spell, visit
        self._arguments = Arguments(builder, syntax, spell, self._value, self._call)
        self.records: list[Record] = []
        self._values: dict[int, int] = {}
        self._calls: dict[int, Call] = {}
        self._found: dict[int, Call] = {}
        self._is_revisiting = self._has_routers = False
        self.watch(NO_TRIGGERS)

    def watch(self, triggers: Triggers) -> None:
        """Before the walk: collect the calls that these describe."""
        self._triggers, self._watched = triggers, triggers.calls
        self.blocks, self.injected = triggers.blocks, triggers.injected
        self._has_watched_arguments = triggers.arguments.match
        self._may_pass = triggers.passing.match
        self._lowered = "" if triggers is NO_TRIGGERS else self._characters.lower()
        self._passed = Passed(
            self._builder, self._syntax, self._spell, self._arguments, self._values, triggers
        )

    # --- What a walker reports ---

    def visited_call(self, node: Node, value: int) -> int:
        """Returns the call's value, which is marked if a framework wants to tell it apart."""
        if self._triggers is NO_TRIGGERS or (name := self._syntax.callee(node)[1]) is None:
            return value
        value = self._values.setdefault(node.id, value)
        title = self._syntax.title(node, self._spell(name))
        return self.called(node, title, value) if self.wants(title, name.end_byte) else value

    def is_watched(self, name: str) -> bool:
        return bool(self._watched[self._builder.renamed.get(name, name)])

    def wants(self, name: str, name_end: int) -> object:
        """Whether a call is watched, or may pass a key or a router to a wrapper."""
        return (
            self._watched[self._builder.renamed.get(name, name)]
            or self._has_watched_arguments(self._characters, name_end)
            or (not never_wraps[name] and self._may_pass(self._lowered, name_end))
        )

    def called(self, node: Node, name: str, value: int) -> int:
        """For a call that it `wants`."""
        if self._is_revisiting:
            return self._values.get(node.id, value)
        self._values[node.id] = value
        call, title = None, self._builder.renamed.get(name, name)
        receiver, last = self._syntax.callee(node)
        given = self._syntax.arguments(node)
        if last is None:
            pass
        elif self._triggers.read_whole[title] or self._has_watched_arguments(
            self._characters, last.end_byte
        ):
            call = self._calls.get(node.id) or self._whole_call(node, receiver, last, given)
        elif self._watched[title] and self._builder.exprs[value][f.OP] == f.CALL:
            call = Call(CALL, title, span_of(node), last.start_point[0] + 1, self._builder.owner)
            call.result, call.callee = value, self._callee(node, value)
            self._add_keywords(call, receiver, given)
        if call:
            self._found[node.id] = call
            if self._triggers.results[call.name] and call.result == value:
                value = call.result = self._values[node.id] = self._builder.marked(value)
                if not self._triggers.supplied[call.name]:
                    self._may_pass, self._has_routers = _ANYTHING.match, True
        if given and not never_wraps[name] and (details := self._passed.details(given)):
            line = (last or node).start_point[0] + 1
            place = (line, self._builder.owner, self._callee(node, value))
            self.records.append(Record(PASSED, "", "", (), *place, details))
        return value

    def decorated(self, symbol: Draft, node: Node, parameter: str = "") -> None:
        """Once a decorator, an annotation or an attribute has been visited."""
        name = self._spell(self._syntax.callee(node)[1])
        name = self._builder.renamed.get(name, name)
        self._found.pop(node.id, None)
        if self._triggers.decorators[name] and (call := self._call(node)):
            call.form, call.subject, call.owner = DECORATOR, symbol.index, symbol.parent
            call.assigned = parameter
            self._found[node.id] = call

    def assigned(self, statement: Node, result: int) -> int:
        if self._triggers is NO_TRIGGERS or self._is_revisiting:
            return result
        syntax, owner = self._syntax, self._builder.owner
        for target, value in syntax.assigned(statement):
            key, is_plain = None, target.type in syntax.names
            if not is_plain and (parts := syntax.subscript(target)):
                target, key = parts
                is_plain = target.type in syntax.names
            receiver, last = (None, target) if is_plain else syntax.callee(target)
            name = self._spell(last)
            if statement.type in syntax.additions:
                if key is None and last is not None and self._triggers.assignments[name]:
                    self._named_value(statement, receiver, last, name, value)
                continue
            if is_plain:
                held = self._arguments.assignments.setdefault((owner, name), [])
                held.append((statement, key, value))
            if key is None and last is not None:
                self._named_value(statement, receiver, last, name.lstrip("$"), value)
        return result

    def _named_value(
        self, statement: Node, receiver: Node | None, target: Node, name: str, value: Node
    ) -> None:
        builder, syntax = self._builder, self._syntax
        if call := self._calls.get(value.id):
            call.assigned = name
        if self._triggers.assignments[name]:
            line = target.start_point[0] + 1
            call = Call(ASSIGNMENT, name, span_of(statement), line, builder.owner)
            call.receiver = receiver and self._arguments.read(receiver)
            call.args = [self._arguments.read(value)]
            self._found[target.id] = call
        if self._has_routers or (kind := value.type) in syntax.strings or kind in syntax.sums:
            owner = builder.symbols[builder.owner] if builder.owner > f.FILE else None
            is_local = owner and owner.kind in f.CALLABLE_KINDS and receiver is None
            if statement.type not in syntax.additions and (not is_local or name.startswith("@")):
                self.constant(name, value)
        if builder.owner == f.FILE and _TABLE_NAME.search(name):
            self._table(name, value)

    def _table(self, name: str, value: Node) -> None:
        syntax = self._syntax
        while value.type in syntax.wrappers and (inner := code_in(value)):
            value = inner[0]
        if value.type in syntax.lists:
            for key, entry in syntax.elements(value)[:_LARGEST_TABLE]:
                if key and syntax.is_bare(key) and entry.type in syntax.strings:
                    self.constant(f"{name}.{self._spell(key)}", entry)

    def constant(self, name: str, value: Node) -> None:
        """Keep a string that could be a key, or a router, whatever type is declared for it."""
        for text in self._passed.keys_or_routers(value)[:1]:
            line, owner = value.start_point[0] + 1, self._builder.owner
            self.records.append(Record(CONSTANT, "", name, text, line, owner, 0, ()))

    def gives(self, value: Node) -> None:
        """Keep the strings that a builder of URLs returns."""
        builder = self._builder
        name = builder.symbols[builder.owner].short if builder.owner > f.FILE else ""
        if self._is_revisiting or not self._syntax.builders.search(name):
            return
        is_small = value.descendant_count <= _LARGEST_REVISITED
        for text, line in (is_small and self._arguments.read(value).texts) or [((0,), 1)]:
            self.records.append(Record(CONSTANT, "", RETURNED, text, line, builder.owner, 0, ()))

    def returned(self, statement: Node, result: int) -> int:
        wanted = _ANYTHING if self._triggers.returns else self._triggers.returned
        if self._is_revisiting or not (wanted or self._has_routers):
            return result
        for value in code_in(statement)[:1]:
            if self._has_routers:
                self.constant(RETURNED, value)
            is_wanted = wanted and wanted.match(self._characters, value.start_byte)
            if (
                is_wanted
                and value.type not in self._syntax.calls
                and self._syntax.leaves(statement)
            ):
                span = span_of(statement)
                call = self._found[statement.id] = Call(
                    RETURN, RETURN, span, span.line, self._builder.owner
                )
                call.args = [self._arguments.read(value)]
        return result

    # --- Presenting a call ---

    def _value(self, node: Node) -> int:
        """A walker keeps no value of what it has visited, so the node is visited again."""
        if node.id in self._values:
            return self._values[node.id]
        if node.descendant_count > _LARGEST_REVISITED:
            return 0
        outer, self._is_revisiting = self._is_revisiting, True
        try:
            return self._builder.discarding(self._visit, node)
        finally:
            self._is_revisiting = outer

    def _call(self, node: Node) -> Call | None:
        if known := self._calls.get(node.id):
            return known
        receiver, name = self._syntax.callee(node)
        return name and self._whole_call(node, receiver, name, self._syntax.arguments(node))

    def _whole_call(
        self, node: Node, receiver: Node | None, name: Node, given: list[Given]
    ) -> Call:
        builder, syntax, arguments = self._builder, self._syntax, self._arguments
        title = syntax.title(node, self._spell(name))
        title = builder.renamed.get(title, title) if receiver is None else title
        call = Call(CALL, title, span_of(node), name.start_point[0] + 1, builder.owner)
        self._calls[node.id], call.name_end = call, name.end_byte
        if receiver is not None:
            call.receiver = arguments.read(receiver)
            if receiver.id in self._calls:
                self._calls[receiver.id].chained = call
        call.result = self._value(node) if node.type in syntax.calls else 0
        call.callee = self._callee(node, call.result)
        arguments.add_elements(call.args, call.pairs, given)
        if call.pairs:
            call.keywords = by_name(call.pairs)
        self._take_values(call)
        if block := syntax.block(node):
            call.block = arguments.read(block)
        return call

    def _add_keywords(self, call: Call, receiver: Node | None, listed: list[Given]) -> None:
        """No argument is visited again, which is most of what a whole `Call` costs."""
        builder, syntax, arguments = self._builder, self._syntax, self._arguments
        callee = builder.exprs[f.unscoped(builder.exprs, call.callee)]
        if receiver is not None and callee[f.OP] == f.MEMBER:
            call.receiver = Argument(span_of(receiver), "", f.operands(callee)[0])
        for key, given in listed:
            if key is None:
                is_read = given.type in syntax.strings or given.type in syntax.lists
                short = self._spell(given) if given.descendant_count <= LARGEST_NAME else ""
                call.args.append(arguments.read(given) if is_read else Argument(call.span, short))
            else:
                keyword = arguments.key(key)
                held = arguments.read(given) if given.type in syntax.lists else Argument(call.span)
                call.pairs.append((keyword, held))
                call.keywords[keyword.spelling] = held

    def _take_values(self, call: Call) -> None:
        """Functions and objects are not visited again, but the walker may know their values."""
        exprs = self._builder.exprs
        is_call = exprs[call.result][f.OP] == f.CALL
        args = f.args_of(exprs[f.operands(exprs[call.result])[1]]) if is_call else None
        if args and args.positional == len(call.args):
            for given, value in zip(call.args, args.values, strict=False):
                if not given.expr and (given.is_function or given.pairs) and value > f.NOTHING:
                    given.expr = value

    def _callee(self, node: Node, value: int) -> int:
        builder = self._builder
        op, *operands = builder.exprs[value]
        if op == f.MARKED:
            op, *operands = builder.exprs[operands[0]]
        if op == f.CALL:
            return int(operands[0])
        receiver, name = self._syntax.callee(node)
        if receiver is None:
            return builder.named(self._spell(name))
        return builder.member(self._value(receiver), self._spell(name))

    # --- After the walk ---

    def finish(self, root: Node, text: bytes) -> list[Call]:
        """The watched calls in source order, each with its parent."""
        self._find_strings(root, text)
        calls = sorted(self._found.values(), key=lambda call: (call.span.start, -call.span.end))
        around: list[Call] = []
        for call in calls:
            while around and not around[-1].span.holds(call.span):
                around.pop()
            outer = around[-1] if around else None
            is_receiver = outer and outer.receiver and outer.receiver.span.holds(call.span)
            call.parent = outer.parent if outer and is_receiver else outer
            around.append(call)
        return calls

    def release(self) -> None:
        """Break the cycles, which the collector would take long to find."""
        for call in (*self._calls.values(), *self._found.values()):
            call.parent = call.chained = None
        del self._arguments, self._passed

    def _watched_strings(self, root: Node, text: bytes) -> Iterator[Node]:
        """Each with all that it is joined to."""
        syntax, seen = self._syntax, set()
        wholes = syntax.strings | syntax.sums | syntax.words
        for end in [m.end() for pattern in self._triggers.strings for m in pattern.finditer(text)]:
            node = root.descendant_for_byte_range(end - 1, end)
            if node is None or (node.type not in syntax.contents and node.type not in wholes):
                continue
            while node.id not in seen:
                seen.add(node.id)
                if (above := node.parent) and above.type in wholes:
                    node = above
                else:
                    yield node

    def _find_strings(self, root: Node, text: bytes) -> None:
        syntax, builder, nesting = self._syntax, self._builder, Nesting(self._builder.symbols)
        for node in self._watched_strings(root, text):
            span = span_of(node)
            builder.owner = nesting.innermost(span.start)
            call = self._found[-node.id] = Call(STRING, STRING, span, span.line, builder.owner)
            call.args = [self._arguments.read(node)]
            call.pieces = list(pieces_of(node, text, syntax, self._arguments.read))
        builder.owner = f.FILE
