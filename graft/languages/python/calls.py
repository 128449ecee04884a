"""Python's calls, and those that the language gives a meaning."""

from typing import ClassVar

from tree_sitter import Language, Node

from graft.languages.python.expressions import DOTTED, LONGEST_DOTTED, Expressions
from graft.languages.walker import Handler, line_of
from graft.model import facts as f

_SPECIAL_CALLS = frozenset({"super", "type", "cast", "TypeVar", "getattr"})
_COLLECTING = frozenset({"append", "add"})
_COPYING = frozenset({"replace", "evolve"})
"""They copy their argument with other values for some fields."""
_CONTAINERS = ("list", "tuple", "set", "dictionary", "pair", "expression_statement")
_UNUSUAL_ARGUMENTS = ("keyword_argument", "list_splat", "dictionary_splat", "comment", "lambda")


class Calls(Expressions):
    _unwanted: ClassVar[dict[int, Handler]] = {}
    """The handlers for nodes whose values nothing needs. Most calls are such, and cheaper so."""
    _unusual: ClassVar[dict[int, str]] = {}
    """The types of the arguments that are not just a value, by `kind_id`."""

    def __init__(self, text: bytes, dialect: str, grammar: str, language: Language) -> None:
        super().__init__(text, dialect, grammar, language)
        self._has_lambdas = b"lambda" in text
        if not self._unwanted:
            number = {
                kind: language.id_for_node_kind(kind, True) or 0
                for kind in ("call", *_CONTAINERS, *_UNUSUAL_ARGUMENTS)
            }
            self._unusual.update({number[kind]: kind for kind in _UNUSUAL_ARGUMENTS})
            containers = {number[kind]: Calls.on_block for kind in _CONTAINERS}
            self._unwanted.update(self.handlers | containers | {number["call"]: Calls._statement})

    def on_block(self, node: Node) -> int:
        return self.dispatch(node, self._unwanted)

    def _statement(self, node: Node) -> int:
        return self.on_call(node, False)

    def on_call(self, node: Node, wanted: bool = True) -> int:
        given = node.child_by_field_name("arguments")
        start, end = node.start_byte, given.start_byte if given else node.end_byte
        if given and end - start < LONGEST_DOTTED and (names := DOTTED[self.characters[start:end]]):
            (first, between, name), line = names, given.start_point[0] + 1
            if first:
                receiver = self.read(first, line)
                for each in between:
                    receiver = self.read_member(receiver, each, line)
                callee = self.expr(f.MEMBER, receiver, name)
            else:
                callee = self.name(name)
        else:
            callee, name, line = self._callee(node.child(0) or node)
        if name in _SPECIAL_CALLS and (special := self._special(node, name, callee, given)):
            return special
        if name in _COLLECTING:
            shape, args = self._arguments(callee, given, True)
            if len(self.exprs[args]) == 5 and (function := node.child(0)):
                filled = self.foreign("list", self.exprs[args][4])
                self.collect(function.child_by_field_name("object"), filled)
        else:
            shape, args = self._arguments(callee, given, wanted or name in _COPYING)
        held = self.exprs[callee]
        if shape and self.exprs[shape][3]:
            self._keywords(callee, name, given, args)
        if held[0] == f.FOREIGN and held[1] == "type":
            # It may build any subclass, with other arguments, so this class is only referred to.
            if named := self._class_named(held[2]):
                self.use(f.REFERENCES, named, line)
                self.read_member(named, "__init__", line)
            return int(held[2])
        self.use(f.CALLS, callee, line, shape)
        if self.sites.wants(name, end):
            value = self.expr(f.CALL, callee, args) if callee > f.NOTHING else 0
            return self.sites.called(node, name, value)
        return self.expr(f.CALL, callee, args) if wanted and callee > f.NOTHING else 0

    def _keywords(self, callee: int, name: str, given: Node | None, args: int) -> None:
        """Record the fields that a call's keywords may set. Classes have capitalised names."""
        held = self.exprs[callee]
        if name == "_replace" and held[0] == f.MEMBER:
            callee = held[1]
        elif name in _COPYING and self.exprs[args][1] == 1 and len(self.exprs[args]) > 4:
            callee = self.exprs[args][4]
        elif not name.lstrip("_")[:1].isupper() and held[:2] != (f.FOREIGN, "type"):
            return
        for part in self.parts(given):
            if part.type == "keyword_argument":
                self.initialise(callee, self.spell(part.child(0)), line_of(part))

    def _callee(self, function: Node) -> tuple[int, str, int]:
        """What is called, its name if it has one, and the line of that."""
        kind = function.type
        if kind == "attribute":
            receiver, name = self.visit(function.child(0)), self.spell_field(function, "attribute")
            callee = self.class_of(receiver) if name == "__class__" else self.member(receiver, name)
            return callee, name, function.end_point[0] + 1
        if kind == "identifier":
            return self.name(name := self.spell(function)), name, line_of(function)
        callee = self.visit(function)
        if kind == "subscript" and self.spell(function)[:1].isupper():
            generic = self.visit(function.child_by_field_name("value"))
            callee = generic if not self.spell_field(function, "value").isupper() else callee
        return callee, "", line_of(function)

    def _class_named(self, value: int) -> int:
        if self.exprs[value][:2] != (f.TYPEVAR, f.SELF):
            return 0
        value = self.exprs[value][2]
        return int(self.exprs[value][1]) if self.exprs[value][0] == f.INSTANCE else 0

    def _arguments(self, callee: int, given: Node | None, wanted: bool) -> tuple[int, int]:
        """Their shape, and the same with their values if those are wanted."""
        if given is None:
            return 0, 0
        if given.type != "argument_list":
            args = self.args([self.visit(given)])
            return self.shape(args), args
        if self._has_lambdas and not wanted:
            # A lambda takes its parameters' types from the other arguments.
            wanted = self.text.find(b"lambda", given.start_byte, given.end_byte) >= 0
        handlers, unusual = self.handlers if wanted else self._unwanted, self._unusual
        values: list[int] = []
        late, splat = {}, False
        keywords: tuple[str, ...] = ()
        for child in given.named_children:
            kind = child.kind_id
            if kind in unusual:
                if unusual[kind] == "keyword_argument":
                    keywords += (self.spell(child.child(0)),)
                    child = child.child_by_field_name("value") or child
                    kind = child.kind_id
                elif unusual[kind] != "lambda":
                    splat = splat or unusual[kind] != "comment"
                    self.children(child)
                    continue
                if unusual.get(kind) == "lambda":
                    late[len(values)] = child
                    values.append(0)
                    continue
            values.append(handlers[kind](self, child))
        count = len(values) - len(keywords)
        shape = self.expr(f.ARGS, count, splat, keywords)
        if late:
            return shape, self.with_lambdas(callee, values, late, splat, keywords)
        if wanted and values and max(values) > f.NOTHING:
            return shape, self.expr(f.ARGS, count, splat, keywords, *values)
        return shape, shape

    def _special(self, node: Node, name: str, callee: int, given: Node | None) -> int:
        """The value of a call that the language gives a meaning, or 0."""
        parts = self.parts(given)
        bare = self.exprs[callee][0] == f.NAME
        if name == "super" and bare:
            owner = next((symbol for symbol in self.around() if symbol.kind == "class"), None)
            return self.expr(f.SUPER, owner.index) if owner else 0
        if name == "type" and bare and len(parts) == 1:
            return self.foreign("type", self.visit(parts[0]))
        if name == "cast" and len(parts) == 2 and (bare or self.spell(node).startswith("t")):
            self.call(callee, self.args([0, self.visit(parts[1])]), line_of(node))
            return self.annotation(parts[0])
        text = self.string(parts[0]) if parts else None
        if name == "TypeVar" and text:
            bound = self.annotation(self.keyword(parts, "bound"))
            return self.expr(f.TYPEVAR, text, bound)
        if name == "getattr" and bare and len(parts) > 1:
            attribute = self.string(parts[1])
            if attribute and attribute.isidentifier():
                rest = [self.visit(part) for part in parts[2:]]
                # With a default, the attribute need not exist.
                receiver = self.union([self.visit(parts[0]), *[0] * len(rest)])
                return self.read_member(receiver, attribute, line_of(parts[1]))
        return 0

    def string(self, node: Node | None) -> str | None:
        """The text of a plain string literal."""
        if node is None or node.type != "string":
            return None
        inner = node.named_children[1:-1]
        if any(part.type != "string_content" for part in inner):
            return None
        return "".join(self.spell(part) for part in inner)

    def keyword(self, parts: list[Node], name: str) -> Node | None:
        for part in parts:
            if part.type == "keyword_argument" and self.spell_field(part, "name") == name:
                return part.child_by_field_name("value")
        return None
