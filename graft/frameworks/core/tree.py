"""What a framework may ask about one tree of files."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import Protocol, TypeVar

from graft.frameworks.core.values import Value, Values
from graft.languages.rules import Files
from graft.model.facts import Args, Symbol
from graft.model.graph import Node
from graft.model.records import Record, Text
from graft.model.tuples import NamedTuple

T = TypeVar("T")


class Route(NamedTuple):
    node: Node
    """Its symbol, or the file that is the page."""
    method: str
    """`ANY`, or the methods joined with `|`."""
    path: str
    """Whole, with parameters as the framework spells them."""
    name: str = ""
    pattern: str = ""
    """What requests are matched against, if not `path`: `/static/*`, `/hens(.:format)`."""


class Table(NamedTuple):
    """A model, as raw SQL names it."""

    node: Node
    name: str
    columns: Mapping[str, Node]
    is_whole: bool = True
    """The table has no other column."""


class Invocation(NamedTuple):
    """A call that a framework makes on a line's behalf, as of a view with its path's parameters."""

    source: Node
    line: int
    function: Node
    args: Args
    """Without the receiver."""
    is_sure: bool = True
    """False if something on the way may change the arguments."""


class Source(NamedTuple):
    """Where a value was made: a call in `Framework.results`, or failing that a variable."""

    path: str
    expr: int
    symbol: int


class Tree(Protocol):
    @property
    def view(self) -> Files: ...

    def symbol(self, node: Node) -> Symbol:
        """As its file has it, without a label."""

    def child(self, owner: Node, name: str) -> Node | None:
        """The last symbol of a name that code defines directly in a symbol or a file."""

    def children(self, owner: Node, kinds: Collection[str]) -> Mapping[str, Node]:
        """The same for every name that has a symbol of some kinds.

        Prefer these two to an outline: an edit to a file whose outline was read cannot be patched.
        """

    def facts(self, path: str, role: int, framework: str) -> "Sequence[Fact]":
        """One framework's records of one role in a file."""

    def find(self, framework: str, role: int, kind: str) -> "Sequence[Fact]":
        """The same for one kind in the whole tree, in path order."""

    def users(self, node: Node) -> Sequence[tuple[Node, int]]:
        """Each symbol or file, and line, with a key that is bound to a node, even by a wrapper.

        No `targets` that could lead to the node may depend on it.
        """

    def fill(self, path: str, text: Text, given: Mapping[int, str] | None = None) -> str:
        """A text with its constants written out, and a `HOLE` for each piece that is not known."""

    def origins(self, path: str, expr: int) -> frozenset[str]:
        """The full outside names that an expression comes from, such as `flask.Flask().route`.

        They are followed through imports, variables, results and base classes. A name that is
        neither defined nor imported stands bare, beside what each star import would make of it.
        """

    def definitions(self, path: str, expr: int) -> list[Node]:
        """The symbols and files that an expression names."""

    def sources(self, path: str, expr: int) -> frozenset[Source]:
        """Followed through variables, parameters, results, and outside methods that are chained."""

    def takers(self, path: str, expr: int) -> list[Node]:
        """The function whose parameter an expression is, and those that hand it their own."""

    def values(self, path: str, expr: int) -> Values: ...

    def member(self, path: str, owner: Value, name: str) -> Values:
        """What `owner.name` names in a file of this path's language."""

    def read(self, path: str, named: Values) -> Values:
        """What reading some members or definitions gives."""

    def call(self, path: str, functions: Values) -> Values: ...

    def each(self, path: str, collections: Values) -> Values:
        """What iterating gives."""

    def top_level(self, path: str, name: str) -> Values:
        """What a bare name means at the top of a file."""

    def dotted(self, path: str, name: str) -> Values:
        """What a fully qualified name such as `shop.models.Order` names, from a file's place."""

    def bases(self, node: Node) -> frozenset[str]:
        """The `origins` of a type's outside supertypes at any remove. `?` for one not known."""

    def supertypes(self, node: Node) -> list[Node]:
        """The type itself, then those of the repository that it derives from, in lookup order."""

    def subtypes(self, node: Node) -> list[Node]:
        """The direct ones."""

    def imports(self, path: str) -> frozenset[str]:
        """The dotted names of what a file imports."""

    def imports_from(self, path: str, packages: Collection[str]) -> bool:
        """Whether any of those is in one of some packages."""

    def depends(self, path: str, packages: Iterable[str]) -> bool:
        """Whether a manifest above a file names one of some packages."""

    def framework(self, name: str) -> object:
        """Another framework's instance for this tree."""

    def routes(self) -> Sequence[Route]:
        """Those of every framework."""

    def tables(self) -> Sequence[Table]:
        """Those of every framework."""

    def request(self, path: str, method: str, url: str) -> list[Route]:
        """The routes that a request from a file may reach. The empty method is any."""

    def remember(self, key: Hashable, work: Callable[[], T], meanwhile: T) -> T:
        """A result that is worked out once. A question inside its own answer gets `meanwhile`."""


class Fact:
    """A record in a tree."""

    __slots__ = ("_given", "_tree", "path", "record", "site")

    def __init__(
        self,
        tree: Tree,
        path: str,
        record: Record,
        given: Mapping[int, str] | None = None,
        site: str = "",
    ) -> None:
        self._tree, self._given = tree, given
        self.path, self.record = path, record
        self.site = site or path
        """The file that spells the key, which is another if `path` has a wrapper."""

    @property
    def kind(self) -> str:
        return self.record.kind

    @property
    def line(self) -> int:
        return self.record.line

    @property
    def node(self) -> Node:
        """The symbol around it, or the one that it declares."""
        return Node(self.path, self.record.owner)

    @property
    def key(self) -> str:
        return self._tree.fill(self.path, self.record.key, self._given)

    def text(self, name: str) -> str:
        """A detail as a string. Empty if there is none."""
        for each, text in self.record.details:
            if each == name:
                return self._tree.fill(self.path, text, self._given)
        return ""

    def expr(self, name: str) -> int:
        """A detail as an expression of `path`. 0 if there is none."""
        return self.exprs(name).get("", 0)

    def exprs(self, prefix: str) -> dict[str, int]:
        """The details that are expressions and whose names start so, by the rest of the name."""
        return {
            name.removeprefix(prefix): text[0]
            for name, text in self.record.details
            if name.startswith(prefix) and len(text) == 1 and isinstance(text[0], int)
        }

    def __repr__(self) -> str:
        return f"<{self.path}:{self.line} {self.kind} {self.record.key}>"
