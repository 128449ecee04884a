"""Reading a syntax node as an `Argument`: its strings, its elements, or the value that it has."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from graft.languages.builder import Builder
from graft.languages.literals import Given, Syntax, code_in
from graft.model import facts as f
from graft.model.calls import Argument, Call, Span
from graft.model.records import APPLIED, APPLY, NEXT_ARGUMENT, Text

_LONGEST_SPELLING = 120
_DEEPEST = 24
_MOST_TEXTS = 6
_PLACEHOLDER = r"%(?:\(\w+\))?[-+#0 ]?\d{0,3}(?:\.\d{1,3})?[sdvrfxq]|\{[\w.:!?]{0,40}\}"
_PLAIN = re.compile(r"""'[^'\\$#]*+'|\"[^"\\$#]*+\"""")
"""A string that says what it spells in every language."""
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "'": "'", "`": "`", "\\": "\\", "\n": ""}
_NAMING = f.NAMING | {f.PARAMETER}

Assignment = tuple[Node, Node | None, Node]
"""A statement, the key if it sets one entry, and the value."""


def span_of(node: Node) -> Span:
    fields = (node.start_byte, node.end_byte, node.start_point[0] + 1, node.end_point[0] + 1)
    return tuple.__new__(Span, fields)


def joined(*texts: Text) -> Text:
    parts: list[str | int] = []
    for part in (part for text in texts for part in text):
        if isinstance(part, str) and parts and isinstance(parts[-1], str):
            parts[-1] += part
        elif part != "" or not parts:
            parts.append(part)
    return tuple(part for part in parts if part != "") or ("",)


def _segment(given: Argument) -> Text:
    words = [text[0] for text, _ in given.texts if len(text) == 1 and isinstance(text[0], str)]
    if len(words) == len(given.texts) > 1:
        return (f"({'|'.join(words)})",)
    return given.text if len(given.texts) == 1 else (0,)


class Arguments:
    def __init__(
        self,
        builder: Builder,
        syntax: Syntax,
        spell: Callable[[Node | None], str],
        value: Callable[[Node], int],
        call: Callable[[Node], Call | None],
    ) -> None:
        """`value` gives the expression of a node that was visited, and `call` presents one."""
        self._builder, self._syntax = builder, syntax
        self._spell, self.value, self._call = spell, value, call
        self._string_functions = (
            syntax.formatters | syntax.conversions | syntax.trimmers | syntax.path_joiners
        )
        self.assignments: dict[tuple[int, str], list[Assignment]] = {}
        """What each local of each symbol has been given so far."""
        self._depth = 0
        self._read: dict[int, Argument] = {}

    def read(self, node: Node) -> Argument:
        if known := self._read.get(node.id):
            return known
        syntax, span = self._syntax, span_of(node)
        is_short = span.end - span.start <= _LONGEST_SPELLING
        argument = Argument(span, self._spell(node) if is_short else "")
        if self._depth > _DEEPEST:
            return argument
        self._read[node.id] = argument
        self._depth += 1
        try:
            kind = node.type
            if kind in syntax.strings:
                is_plain = _PLAIN.fullmatch(argument.spelling)
                text = (argument.spelling[1:-1],) if is_plain else self._string(node)
                argument.texts = [(text, span.line)]
            elif kind in syntax.words:
                argument.texts = [((self._spell(node).strip(':"'),), span.line)]
            elif kind in syntax.lists:
                self.add_elements(argument.items, argument.pairs, syntax.elements(node))
            elif kind in syntax.functions:
                argument.is_function = True
            elif kind in syntax.wrappers and (inner := code_in(node)):
                self._take(argument, self.read(inner[0]))
                argument.expr = self.value(node) if argument.expr else 0
            elif kind in syntax.choices:
                for branch in syntax.branches(node):
                    self._take(argument, self.read(branch))
                argument.expr = argument.origin = self.value(node)
            elif not (kind in syntax.sums and self._sum(argument, node)):
                self._code(argument, node)
        finally:
            self._depth -= 1
        return argument

    def key(self, node: Node) -> Argument:
        """A keyword, or a dictionary's key."""
        if not self._syntax.is_bare(node):
            return self.read(node)
        argument = Argument(span_of(node), self._spell(node))
        argument.texts = [((argument.spelling,), argument.line)]
        return argument

    def add_elements(
        self, items: list[Argument], pairs: list[tuple[Argument, Argument]], elements: list[Given]
    ) -> None:
        for key, node in elements:
            if key is not None:
                pairs.append((self.key(key), self.read(node)))
            elif node.type not in self._syntax.spreads:
                items.append(self.read(node))
            else:
                for spread in map(self.read, code_in(node)):
                    items += spread.items
                    pairs += spread.pairs

    def may_give_text(self, call: Node) -> bool:
        """False if `read` would find no string in a call's result."""
        syntax = self._syntax
        receiver, last = syntax.callee(call)
        name = syntax.title(call, self._spell(last))
        name = self._builder.renamed.get(name, name) if receiver is None else name
        return name in self._string_functions or bool(syntax.builders.search(name))

    def _take(self, argument: Argument, other: Argument) -> None:
        argument.expr = argument.expr or other.expr
        argument.origin = argument.origin or other.source
        argument.texts = [*argument.texts, *other.texts][:_MOST_TEXTS]
        argument.items += other.items
        argument.pairs += other.pairs
        argument.call = argument.call or other.call
        argument.is_function |= other.is_function

    # --- Strings ---

    def _string(self, node: Node) -> Text:
        syntax = self._syntax
        parts: list[Text] = []
        opening = self._spell(node.child(0)) if node.child_count else ""
        is_raw = "raw" in node.type or opening.lower().startswith(("r", "@"))
        for piece in node.named_children:
            kind = piece.type
            if kind in syntax.contents:
                text = self._spell(piece)
                parts.append((text if is_raw or "\\" not in text else _unescaped(text),))
            elif kind in syntax.strings:
                parts.append(self._string(piece))
            elif kind not in syntax.quotes and not piece.is_extra:
                inner = [each for each in code_in(piece) if each.type not in syntax.quotes]
                is_wrapped = inner and ("interpol" in kind or "substitution" in kind)
                parts.append(self._piece(inner[0] if is_wrapped else piece))
        return joined(*parts)

    def _piece(self, node: Node) -> Text:
        argument = self.read(node)
        return argument.text if len(argument.texts) == 1 else (0,)

    def _sum(self, argument: Argument, node: Node) -> bool:
        """Strings or lists that are joined, or a pattern that `%` fills."""
        operands: list[Node] = []
        while node.type in self._syntax.sums and node.child_count == 3:
            left, operator, right = node.children
            if operator.type == "%" and not operands:
                values = self.read(right)
                return self._fill(argument, self.read(left), values.each)
            if operator.type != self._syntax.joiner:
                break
            operands.append(right)
            node = left
        if not operands:
            return False
        parts = [self.read(each) for each in (node, *reversed(operands))]
        argument.items = [item for part in parts for item in part.items]
        if any(part.texts for part in parts) and not argument.items:
            pieces = [part.text if len(part.texts) == 1 else (0,) for part in parts]
            argument.texts = [(joined(*pieces), argument.line)]
        return True

    def _fill(self, argument: Argument, pattern: Argument, values: list[Argument]) -> bool:
        if pattern.string is None:
            return False
        first, *rest = re.split(_PLACEHOLDER, pattern.string)
        texts: list[Text] = [(first,)]
        for position, piece in enumerate(rest):
            is_known = len(values) == len(rest) and len(values[position].texts) == 1
            texts += [values[position].text if is_known else (0,), (piece,)]
        argument.texts = [(joined(*texts), pattern.texts[0][1])]
        return True

    # --- Code ---

    def _code(self, argument: Argument, node: Node) -> None:
        syntax, kind = self._syntax, node.type
        argument.expr = self.value(node)
        if kind in syntax.calls:
            argument.call = call = self._call(node)
            if call and call.name in syntax.formatters:
                given = [call.receiver] if call.receiver and call.receiver.is_text else []
                given += call.args
                if given:
                    self._fill(argument, given[0], given[1:])
            elif call and call.name in syntax.conversions:
                same = call.argument(0) or call.receiver
                argument.texts = same.texts if same else []
            elif call and call.receiver and call.name in syntax.trimmers:
                is_code = not call.receiver.is_text
                argument.texts = call.receiver.texts if is_code else []
            elif call and call.name in syntax.path_joiners and call.string(0) == "/":
                parts = [p for each in call.args[-1].items for p in (("/",), _segment(each))]
                argument.texts = [(joined(*parts[1:]), argument.line)] if parts else []
            elif call and syntax.builders.search(call.name):
                argument.texts = self._applied(call)
        elif kind in syntax.names and self._local(argument, node):
            return
        elif self._builder.exprs[argument.expr][0] in _NAMING and argument.expr > f.NOTHING:
            argument.texts = [((argument.expr,), argument.line)]

    def _applied(self, call: Call) -> list[tuple[Text, int]]:
        """A builder's call, with its arguments in place for whoever knows what it returns."""
        foreign = self._builder.foreign
        start, end = foreign(APPLY, call.callee), foreign(APPLIED)
        rest = [
            piece
            for given in call.args[1:2]
            for piece in (foreign(NEXT_ARGUMENT), *(given.text if len(given.texts) == 1 else (0,)))
        ]
        firsts = call.args[0].texts if call.args else [(("",), call.line)]
        return [((start, *text, *rest, end), line) for text, line in firsts or [((0,), call.line)]]

    def _local(self, argument: Argument, node: Node) -> bool:
        name, builder = self._spell(node), self._builder
        for owner in (*builder.around(), None):
            index = owner.index if owner else f.FILE
            if index != builder.owner and not owner and builder.local(name) is not None:
                break
            given = list(self._reaching(self.assignments.get((index, name), []), node))
            for key, value in reversed(given):
                if key is None:
                    self._take(argument, self.read(value))
                else:
                    argument.pairs.append((self.read(key), self.read(value)))
            if any(key is None for key, _ in given):
                return True
            if owner and owner.params:
                params = owner.params[bool(owner.flags & f.TAKES_SELF) :]
                names = [param[0].lstrip("$") for param in params]
                if name.lstrip("$") in names:
                    position = names.index(name.lstrip("$"))
                    function = builder.definition(owner)
                    argument.origin = builder.expr(f.PARAMETER, function, position)
                    argument.texts = [((argument.origin,), argument.line)]
                    return True
        return False

    def _reaching(
        self, assignments: list[Assignment], use: Node
    ) -> Iterator[tuple[Node | None, Node]]:
        """Those whose values a use may see, the last first."""
        syntax, at = self._syntax, use.start_byte
        for statement, key, value in reversed(assignments[-4 * _DEEPEST :]):
            if statement.end_byte > at:
                continue
            is_sure, above = True, statement.parent
            while above and not above.start_byte <= at < above.end_byte:
                if above.type in syntax.functions:
                    break
                is_sure &= above.type not in syntax.blocks
                above = above.parent
            else:
                yield key, value
                if is_sure and key is None:
                    return


def _unescaped(text: str) -> str:
    return re.sub(r"(?s)\\(.)", lambda match: _ESCAPES.get(match[1], match[0]), text)
