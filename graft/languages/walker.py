"""Walking a syntax tree. A language subclasses `Walker` with one `on_<node type>` per construct.

A handler records what its node defines and uses, and returns the expression for its value, or 0.
A node without a handler has its children visited, and has no known value.
"""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from tree_sitter import Language, Node

from graft.languages.builder import Draft
from graft.languages.fields import Fields
from graft.languages.literals import Syntax
from graft.languages.sites import Sites
from graft.model import facts as f

Handler = Callable[[Any, Node], int]

MALFORMED = (AttributeError, LookupError, TypeError, ValueError, AssertionError, StopIteration)
"""What a handler raises on a tree that it did not expect."""
_LONGEST_NAME = 200
_BLANKS = bytes(byte if byte == 10 else 32 for byte in range(256))
_ERROR_KINDS = (0xFFFE, 0xFFFF)
_tables: dict[tuple[type, str], dict[int, Handler]] = {}


class Walker(Fields):
    literals: ClassVar[dict[str, str]] = {}
    """Node types that hold no code, and the built-in type of each. "null" means no value."""
    transparent: ClassVar[frozenset[str]] = frozenset()
    """Node types whose value is that of their last child, such as parentheses."""
    blocks: ClassVar[frozenset[str]] = frozenset()
    """Node types that only open a local scope."""
    lambdas: ClassVar[frozenset[str]] = frozenset()
    """Node types whose parameters take their types from `expected`."""
    comments: ClassVar[frozenset[str]] = frozenset({"comment"})
    syntax: ClassVar[Syntax] = Syntax()
    """How frameworks read its calls. Those that are dispatched reach `sites` by themselves."""

    __slots__ = ("_words", "characters", "dialect", "expected", "handlers", "sites", "text")

    def __init__(self, text: bytes, dialect: str, grammar: str, language: Language) -> None:
        super().__init__()
        self.text, self.dialect = text, dialect
        self._words: dict[bytes, bool] = {}
        self.expected = 0
        """While a lambda is visited as an argument, the function type that its callee expects."""
        self.characters = text.decode("latin-1")
        """The text with its offsets. A slice that `isascii` is what `spell` gives, and quicker."""
        key = (type(self), grammar)
        if key not in _tables:
            _tables[key] = self._table(language)
        self.handlers = _tables[key]
        """For every `kind_id`. The busiest loops dispatch through it themselves."""
        self.sites = Sites(self, self.syntax, self.characters, self.spell, self.visit)

    @classmethod
    def refine(cls, text: bytes, dialect: str) -> str:
        """The dialect of a blob whose file name serves several."""
        return dialect

    @classmethod
    def is_minified(cls, text: bytes) -> bool:
        """Whether a text of very long lines has lost the names that an answer could use."""
        return False

    @classmethod
    def prepare(cls, text: bytes, grammar: str) -> tuple[bytes, str]:
        """The text to parse, with every offset and line unchanged, and the grammar to use."""
        return text, grammar

    @classmethod
    def embedded(cls, code: Callable[[bytes], bytes]) -> "type[Walker]":
        """This walker, for the code inside a template. `code` blanks out the rest."""

        def prepare(text: bytes, grammar: str) -> tuple[bytes, str]:
            return cls.prepare(code(text), grammar)

        return type(cls.__name__, (cls,), {"prepare": staticmethod(prepare)})

    def walk(self, root: Node) -> None:
        self.children(root)

    def finish(self) -> tuple[list[f.Symbol], f.Links]:
        self.sites.release()
        del self.sites
        return super().finish()

    def searchable(self) -> bytes:
        """The text that search sees, with every offset unchanged."""
        return self.text

    # --- Dispatch ---

    @classmethod
    def _table(cls, language: Language) -> dict[int, Handler]:
        numbers = range(language.node_kind_count)
        table: dict[int, Handler] = dict.fromkeys([*numbers, *_ERROR_KINDS], cls.children)
        for number in numbers:
            kind = language.node_kind_for_id(number) or ""
            if not language.node_kind_is_named(number):
                continue
            if handler := getattr(cls, "on_" + kind, None):
                table[number] = handler
            elif kind in cls.literals:
                table[number] = _literal(cls.literals[kind])
            elif kind in cls.transparent:
                table[number] = cls.last
            elif kind in cls.blocks:
                table[number] = cls.block
            table[number] = cls._reporting(kind, table[number])
        return table

    @classmethod
    def _reporting(cls, kind: str, handler: Handler) -> Handler:
        """A handler that also tells `sites` of its node, if frameworks may care for it."""
        if kind in cls.syntax.calls and not cls.syntax.reports_calls:
            return lambda walker, node: walker.sites.visited_call(node, handler(walker, node))
        if kind in cls.syntax.assignments:
            return lambda walker, node: walker.sites.assigned(node, handler(walker, node))
        if kind in cls.syntax.returns:
            return lambda walker, node: walker.sites.returned(node, handler(walker, node))
        return handler

    def visit(self, node: Node | None) -> int:
        if node is None:
            return 0
        try:
            return self.handlers[node.kind_id](self, node)
        except MALFORMED:
            return self._recover(node)

    def _recover(self, node: Node) -> int:
        """A handler may expect parts that half-typed code lacks. That costs only its own node."""
        if not node.has_error:
            raise
        return self.children(node)

    def field(self, node: Node, name: str) -> int:
        return self.visit(node.child_by_field_name(name))

    def children(self, node: Node) -> int:
        return self.dispatch(node, self.handlers)

    def dispatch(self, parent: Node, handlers: dict[int, Handler]) -> int:
        for child in parent.named_children:
            try:
                handlers[child.kind_id](self, child)
            except MALFORMED:
                self._recover(child)
        return 0

    def last(self, node: Node) -> int:
        value = 0
        for child in self.parts(node):
            value = self.visit(child)
        return value

    def block(self, node: Node) -> int:
        with self.scope():
            return self.children(node)

    # --- Reading nodes ---

    def text_holds(self, word: bytes) -> bool:
        """Searched for once, so that a walker may ask at every definition of a large file."""
        if word not in self._words:
            self._words[word] = word in self.text
        return self._words[word]

    def spell(self, node: Node | None) -> str:
        if node is None:
            return ""
        text = self.characters[node.start_byte : node.end_byte]
        return text if text.isascii() else text.encode("latin-1").decode(errors="replace")

    def spell_field(self, node: Node, name: str) -> str:
        return self.spell(node.child_by_field_name(name))

    def parts(self, node: Node | None) -> list[Node]:
        """The named children that are not comments."""
        if node is None:
            return []
        return [child for child in node.named_children if not child.is_extra or child.is_error]

    def comments_before(self, node: Node) -> tuple[int, int]:
        """The run of whole-line comments that ends right above a node."""
        start = end = 0
        row, column = node.start_point
        # Finding a sibling is slow, and a blank line above settles most cases.
        if self.text.endswith(b"\n\n", 0, node.start_byte - column):
            return 0, 0
        previous = node.prev_sibling
        while previous and previous.type in self.comments and previous.end_point[0] >= row - 1:
            row, column = previous.start_point
            if self.text[previous.start_byte - column : previous.start_byte].strip():
                break
            start, end = previous.start_byte, end or previous.end_byte
            previous = previous.prev_sibling
        return start, end

    # --- Recording ---

    def define(
        self,
        node: Node,
        name: Node | str | None,
        kind: str,
        flags: int = 0,
        body: Node | None = None,
        outer: Node | None = None,
    ) -> Draft:
        """A symbol whose signature runs up to `body`. `outer` adds decorators or an `export`."""
        short = name if isinstance(name, str) else self.spell(name)
        symbol = self.draft(short[:_LONGEST_NAME], kind, flags if short else flags | f.HIDDEN)
        whole = outer or node
        last = whole if whole.end_byte >= node.end_byte else node
        symbol.start, symbol.end = whole.start_byte, last.end_byte
        symbol.start_line, symbol.end_line = whole.start_point[0] + 1, last_line_of(last)
        symbol.line = (name if isinstance(name, Node) else node).start_point[0] + 1
        symbol.signature = (node.start_byte, body.start_byte if body else node.end_byte)
        if not symbol.flags & f.HIDDEN or symbol.flags & f.ABSTRACT:
            symbol.doc = self.comments_before(whole)
        return symbol

    def extension(self, node: Node, name: str, named: int) -> Draft:
        """A place that adds members to the type that `named` names; they are called `name.*`."""
        symbol = self.define(node, name, f.EXTENSION, f.HIDDEN | f.LOCAL)
        symbol.value = named
        return symbol

    def arguments(
        self, callee: int, nodes: Sequence[Node], splat: bool = False, keywords: Sequence[str] = ()
    ) -> int:
        """Visit a call's arguments, lambdas last. The last nodes are the keywords' values."""
        lambdas, values, late = self.lambdas, [], {}
        for position, node in enumerate(nodes):
            if node.type in lambdas:
                late[position] = node
                values.append(0)
            else:
                values.append(self.visit(node))
        return self.with_lambdas(callee, values, late, splat, keywords)

    def with_lambdas(
        self,
        callee: int,
        values: list[int],
        late: dict[int, Node],
        splat: bool,
        keywords: Sequence[str],
    ) -> int:
        """Arguments whose other values are known, once the lambdas at some positions are read."""
        first_keyword = len(values) - len(keywords)
        for position, node in late.items():
            slot = position if position < first_keyword else keywords[position - first_keyword]
            known = self.args(values, splat, keywords)
            expected = self.expr(f.ARGUMENT, callee, known, slot) if callee else 0
            values[position] = self.expecting(expected, node)
        return self.args(values, splat, keywords)

    def expecting(self, expected: int, node: Node | None) -> int:
        """Visit a node whose type is declared elsewhere, so that a lambda can take it."""
        self.expected = expected if node is not None and node.type in self.lambdas else 0
        value = self.visit(node)
        self.expected = 0
        return value

    def received(self, expected: int, position: int) -> int:
        """What a lambda of the expected type receives. Read `self.expected` before its body."""
        return self.expr(f.PARAMETER, expected, position) if expected else 0


def spaces_for(text: bytes) -> bytes:
    """Spaces, with the line ends where they were."""
    return text.translate(_BLANKS)


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def last_line_of(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column or node.start_byte == node.end_byte else row


def child_of(node: Node | None, *types: str) -> Node | None:
    """The first child, named or not, of one of these types."""
    if node is None:
        return None
    return next((child for child in node.children if child.type in types), None)


def _literal(name: str) -> Handler:
    if name == "null":
        return lambda walker, node: f.NOTHING
    if not name:
        return lambda walker, node: f.OPAQUE

    def typed(walker: Walker, node: Node) -> int:
        return walker.expr(f.FOREIGN, name)

    return typed
