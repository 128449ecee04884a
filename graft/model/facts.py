"""The vocabulary into which every language turns one blob.

Facts know nothing of paths or of other files. They have four sections, stored apart so that a
query decodes only what it reads: the outline, the links, the search terms and the records.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import compress, count
from typing import Any, NamedTuple

# --- Expressions -------------------------------------------------------------------------------
# What a piece of code stands for, as far as one file can tell. An expression is a tuple that
# starts with one of these operators. Below, `e` is an index into the blob's table of expressions.
# A type annotation is written as a value of that type, so `x: Cart` binds x to INSTANCE(Cart).

Expr = tuple[Any, ...]
"""Stored as a plain tuple. Unpack it into named locals, or use the accessors at the end."""
OP = 0
"""The position of an expression's operator."""

UNKNOWN = 0
"""(): could be anything. It is also expression number 0."""
FOREIGN = 1
"""(name, *e): a value of a built-in type, with type arguments. Number 1 is the nameless one."""
DEF = 2
"""(symbol): a definition in this blob."""
NAME = 3
"""(name, symbol): a name that is not local, as seen from inside that symbol.

With a third field, True, it can only be a type's name; with a fourth, a generic type's."""
MODULE = 4
"""(specifier): what an import names, for the language's rules to find."""
MEMBER = 5
"""(e, name): an attribute, field, method or export."""
CALL = 6
"""(e callee, e ARGS, *e type arguments): the result of a call."""
ARGS = 7
"""(positional count, has a splat, keyword names, *e): the values are optional."""
INSTANCE = 8
"""(e type, *e type arguments): a value of a type."""
TYPEVAR = 9
"""(name, e bound): a value of a type parameter."""
UNION = 10
"""(*e): any of these. Number 2 is the empty one, which is what null stands for."""
FUNCTION = 11
"""(e result, *e parameters): a lambda, or a value of a function type."""
ARGUMENT = 12
"""(e callee, e ARGS, position or keyword): a value of the type that a callee expects there."""
PARAMETER = 13
"""(e function, position): what a function receives there."""
PART = 14
"""(e, selector): one of the selectors below, or a position in a tuple."""
SUPER = 15
"""(symbol): an instance of that class, whose members are looked up in its bases alone."""
ALIAS = 16
"""(e): the same as an expression that was not known yet when this one was needed."""
WITHOUT = 17
"""(e, e instance): a value that has been found not to be of a type."""
FIRST = 18
"""(*e): the first of these that names something, for a name with several possible owners."""
GUARDED = 19
"""(e, e function): a value that a function accepted, which may be a guard for a narrower type."""
GUARD = "<guard>"
"""The FOREIGN type of a guard's result. Its argument is the type that it proves."""
INITIALISER = 20
"""(e, name): the field that a key or a keyword sets.

For a literal, `e` is a value of the type that it should have. For a call, it is the callee."""
MARKED = 21
"""(e, number): the value of one watched call, told apart from those of calls that are like it."""
GIVEN = 22
"""(symbol, position or keyword): a parameter with no type, which holds what callers pass."""
REST = "*"
"""With a position after it, the keyword for all the arguments from there on."""
NARROWED = 30
"""(e, e instance): a value that is known to be of a second type too. The more specific one wins."""
KEYED = 31
"""(e, key): the element that a literal key selects. It is any ITEM, unless the value is SHAPED."""
SHAPED = "array"
"""A FOREIGN type. Its first argument is any element, and each other one an `entry_name` type."""
SCOPED = 40
"""(e use, e ARGS or 0, e local, e FIRST): a name or a member, among implicit receivers.

The use is a NAME or a MEMBER, or the FIRST of one and the accessor that it may stand for. Then come
the arguments of its call, the local of its name, and the receivers, innermost first."""
IMPLICIT = 41
"""(what, *e): `this` of the first receiver that exists; `it` of a function type, or else the outer
one; a `reference` to a function or a property; or a type, `typed` by a callee's type arguments."""

NAMING = frozenset({SCOPED, NAME, MEMBER, DEF, MODULE, UNION, ALIAS, FIRST, INITIALISER})
"""The operators that name something, rather than compute a value."""

OPAQUE, NOTHING = 1, 2
"""The numbers of the nameless built-in value and of null, the same in every blob."""

EACH, ITEM, AWAIT, ENTER, TYPE = "<each>", "<item>", "<await>", "<enter>", "<type>"
"""Selectors: by iteration, by subscript, once awaited, as a managed resource, and its class."""

THIS = "<this>"
"""The selector for the receiver that a function type gives its lambda, if it gives one."""
HOST = "<host>"
"""The selector for what takes a mixin in. It is known only if a framework has it as a member."""
LEAF = "<leaf>"
"""The selector for the elements of nested collections, or for a value that is no collection."""
LENT = "<lent>"
"""As THIS, for a function that is only seen to run its block on an object. Inference knows it."""
ANYTHING = "<any>"
"""The built-in type that an extension of every type extends."""
CONTAINER = "<container>"
"""A built-in type of which only the elements are known."""
TRAILING = "<trailing>"
"""The keyword of a lambda that follows a call's parentheses, and goes to its last parameter."""
SELF = "Self"
"""The type parameter that stands for a method's receiver."""

# --- Symbols -----------------------------------------------------------------------------------

FILE = -1
"""The owner of what is outside every symbol."""
EXPORTS = -2
"""The owner of the bindings that other files see, in a language with explicit exports."""

TYPE_KINDS = frozenset({"class", "interface", "struct", "enum", "trait", "type"})
CALLABLE_KINDS = frozenset({"function", "method", "constructor", "macro"})
CASELESS_KINDS = TYPE_KINDS | CALLABLE_KINDS
"""Those that have a `folded` name, in a language that ignores case."""
FIELD = "field"
VALUE_KINDS = frozenset({"variable", "constant", FIELD})
CONTAINER_KINDS = frozenset({"module", "namespace", "object"})
"""Their members are reached through their name. A namespace is no part of a member's name."""
EXTENSION = "extension"
"""A hidden symbol that adds its children and bases to the type that is its `value`."""
KEY_KINDS = frozenset({"route", "table", "column", "setting", "message", "event", "block"})
"""What frameworks and formats declare, and code names in strings."""
KINDS = TYPE_KINDS | CALLABLE_KINDS | VALUE_KINDS | CONTAINER_KINDS | KEY_KINDS | {EXTENSION}

HIDDEN = 1
"""Outlines and search leave it out, and its text and its uses are those of the symbol around it.

A hidden field can still be asked about. Any other hidden symbol serves resolution only: an
extension, an anonymous class, an overload signature."""
PRIVATE = 2
"""Other files cannot name it."""
STATIC = 4
ABSTRACT = 8
"""Has no body: an interface's method, or with HIDDEN a prototype."""
PROPERTY = 16
"""Reading it calls it."""
WRAPPED = 32
"""A decorator or macro may have changed its signature or its members."""
TEST = 64
"""A test runner calls it."""
PARTIAL = 128
"""Types of this qualified name in this namespace, in any file, are one type."""
TAKES_SELF = 256
"""Its first parameter is the receiver."""
ASYNC = 512
"""Its `value` is what awaiting its result gives."""
LOCAL = 1024
"""Its name was bound in a local scope, or not at all; no lookup by name finds it."""
GLOBAL = 2048
"""Though it is inside another symbol, it is a top-level name of its namespace."""
ASSIGNED = 4096
"""A field that is only assigned to, so it is the same field as any that its class inherits."""
ACCESSOR = 8192
"""A generated method that gets or sets a field. It follows that field in the outline."""
TENTATIVE = 1 << 20
"""A framework declared it, and says for each tree whether it is so and what it is called."""

OPTIONAL, VARIADIC, KEYWORDS, KEYWORD_ONLY, POSITIONAL_ONLY = 1, 2, 4, 8, 16
ABBREVIATED = 32
"""Keywords are matched before positions, and the start of its name is enough."""
Parameter = tuple[str, int, int]
"""A name, the flags above, and the expression for its declared type."""


class Symbol(NamedTuple):
    name: str
    """Qualified by its owners: `Cart.total`."""
    short: str
    """The name that code uses for it."""
    kind: str
    line: int
    """The line of its name. Lines count from 1."""
    start_line: int
    end_line: int
    start: int
    """Byte offsets into the normalised text. They include decorators."""
    end: int
    parent: int
    flags: int
    signature: tuple[int, int]
    doc: tuple[int, int]
    params: tuple[Parameter, ...] | None
    """None when they are not known, so that any call fits."""
    value: int
    """The expression for what a function returns, a variable holds or a type alias means."""
    type_params: tuple[str, ...]
    namespace: str
    """The declared package or namespace, joined with dots."""


def is_addressable(symbol: Symbol) -> bool:
    """Whether an edge may end at a symbol, and a user may ask about it."""
    return not symbol.flags & HIDDEN or symbol.kind == FIELD


# --- Links -------------------------------------------------------------------------------------

Binding = tuple[int, str, int]
"""An owner, a name and an expression: an import, an export or a member with no symbol."""
STAR = "*"
"""A binding's name when every member of the expression comes into scope."""
BASE = "<base>"
"""A binding's name when the expression is an instance of a supertype. Order matters."""
PREPENDED = "<prepended>"
"""A binding's name when the expression is also a BASE, whose members win over the type's own."""
ANY_MEMBER = "<member>"
"""A binding's name when every member that is not declared has this type."""
MIXIN = "<mixin>"
"""A binding's name when a type's `catch_all` method hands calls on to this instance."""
INDIRECTIONS = "<indirections>"
"""A method's binding, where types must match exactly. Expressions leave pointers out, so the name
of this FOREIGN has the marks (`*`, `[]`) of each parameter and result, joined with commas."""
WHOLE = "<whole>"
"""An export's name when the module itself is that value."""

CALLS, REFERENCES, IMPORTS, EXTENDS, IMPLEMENTS, OVERRIDES = range(6)
EDGE_KINDS = ("calls", "references", "imports", "extends", "implements", "overrides")
INHERITANCE = frozenset({EXTENDS, IMPLEMENTS, OVERRIDES})


class Ref(NamedTuple):
    """A use of a name."""

    line: int
    owner: int
    kind: int
    expr: int
    args: int
    """An ARGS expression, or 0 when the arguments are not known."""


RawRef = tuple[int, int, int, int, int]
"""A `Ref` as a plain tuple, which is quicker to make."""

WRITTEN = OPAQUE
"""As `Ref.args`: the member is assigned to, which means a property's setter."""
AS_A_TYPE = NOTHING
"""As a reference's `args`: the name can only mean a type."""
IF_FUNCTION = NOTHING
"""As `Ref.args`: the use is a call only if it names a function."""


class Links(NamedTuple):
    exprs: list[Expr]
    bindings: list[Binding]
    refs: list[int]
    """The fields of every `Ref`, one after another: a tuple each would double the load time."""


class Facts(NamedTuple):
    language: str
    """Empty for a blob that turned out not to be source."""
    symbols: list[Symbol]
    links: Links
    terms: Any
    """The search terms of each symbol; `graft.extract.terms` owns their form."""
    failure: str = ""
    """Why the blob was skipped, if it was."""
    has_errors: bool = False
    """The parser had to recover, so some definitions may be missing."""
    records: Sequence[Any] = ()
    """Each is a `graft.model.records.Record`."""


# --- Index keys --------------------------------------------------------------------------------
# Besides search terms, the store maps these prefixed names to the blobs that hold them.

USES, DEFINES, ALIASES, SUBTYPES, EXTENSIONS, NAMESPACES = "u:", "d:", "a:", "x:", "e:", "n:"
TOP_LEVEL, FIELDS = "t:", "f:"


def raw_refs(refs: list[int]) -> Iterator[RawRef]:
    fields = iter(refs)
    return zip(fields, fields, fields, fields, fields, strict=True)


def ref_column(refs: list[int], field: str) -> list[int]:
    """One field of every use."""
    return refs[Ref._fields.index(field) :: len(Ref._fields)]


def refs_at(refs: list[int], positions: Iterable[int]) -> list[Ref]:
    width = len(Ref._fields)
    return [Ref(*refs[at * width : (at + 1) * width]) for at in positions]


def refs_where(refs: list[int], field: str, values: Container[int]) -> list[Ref]:
    """The uses whose field has one of some values, without making a record of each other one."""
    return refs_at(refs, compress(count(), map(values.__contains__, ref_column(refs, field))))


def selected(selector: str | int) -> str:
    """A binding's name when it is what a position gives on an instance, or a selector on a type."""
    return f"<[{selector}]>"


def entry_name(key: str) -> str:
    """The FOREIGN type whose one argument is what a SHAPED value holds under a key."""
    return f"[{key}]"


def folded(name: str) -> str:
    """Where case is ignored: the second name of a function or a type, which every spelling shares.

    A type's binding of such a name is a method that it has under that name."""
    return name if name.endswith("()") else name.lower() + "()"


def documented(name: str) -> str:
    """A binding's name when it is the function that a `catch_all` method stands for."""
    return f"<method {name.lower()}>"


def module_key(specifier: str) -> str:
    """The name under which uses of a whole module, or of its default export, are indexed."""
    return "@" + specifier.rstrip("/").rpartition("/")[2].partition(".")[0]


OPERANDS: dict[int, slice | None] = {
    **dict.fromkeys((UNKNOWN, DEF, NAME, MODULE, SUPER, GIVEN)),
    **dict.fromkeys((MEMBER, INITIALISER, PARAMETER, PART, MARKED, KEYED), slice(1, 2)),
    **dict.fromkeys((CALL, INSTANCE, UNION, FUNCTION), slice(1, None)),
    **dict.fromkeys((ALIAS, WITHOUT, FIRST, GUARDED, NARROWED), slice(1, None)),
    **dict.fromkeys((FOREIGN, TYPEVAR), slice(2, None)),
    ARGS: slice(4, None),
    ARGUMENT: slice(1, 3),
    SCOPED: slice(1, None),
    IMPLICIT: slice(2, None),
}
"""Where each operator has the expressions that it is made of."""


def operands(expr: Expr) -> tuple[int, ...]:
    return expr[where] if (where := OPERANDS[expr[OP]]) else ()


class Name(NamedTuple):
    """The fields of a NAME expression."""

    op: int
    name: str
    scope: int
    is_type: bool = False
    is_generic: bool = False


class Args(NamedTuple):
    """The fields of an ARGS expression."""

    positional: int
    has_splat: bool
    keywords: tuple[str, ...]
    values: tuple[int, ...]
    """The positional arguments, then one for each keyword. Empty if they were not kept."""


def args_of(expr: Expr) -> Args | None:
    """None if the arguments are not known."""
    return tuple.__new__(Args, (*expr[1:4], expr[4:])) if expr[OP] == ARGS else None


def specifier_of(expr: Expr) -> str | None:
    """What a MODULE expression imports. None for any other."""
    return expr[1] if expr[OP] == MODULE else None


def foreign_name(expr: Expr) -> str | None:
    """The type that a FOREIGN expression names. None for any other."""
    return expr[1] if expr[OP] == FOREIGN else None


def imported_member(exprs: list[Expr], index: int) -> tuple[str, str] | None:
    """The specifier and the name, if an expression is a member of a module."""
    if exprs[index][OP] != MEMBER:
        return None
    _, receiver, name = exprs[index]
    specifier = specifier_of(exprs[receiver])
    return None if specifier is None else (specifier, name)


def dotted_name(exprs: list[Expr], index: int) -> str:
    """What an import spells: a module, and the members that follow it. Empty for any other."""
    names: list[str] = []
    while exprs[index][OP] == MEMBER:
        _, index, name = exprs[index]
        names.append(name)
    module = specifier_of(exprs[index])
    return "" if module is None else ".".join([module, *reversed(names)]).lstrip(".")


def unscoped(exprs: list[Expr], index: int) -> int:
    """The NAME or MEMBER of a SCOPED expression. Any other stands for itself."""
    if exprs[index][OP] != SCOPED:
        return index
    use: int = exprs[index][1]
    return operands(exprs[use])[0] if exprs[use][OP] == FIRST else use


def type_named(exprs: list[Expr], index: int) -> int:
    """The expression that names the type of an INSTANCE. Any other stands for itself."""
    named: int = exprs[index][1] if exprs[index][OP] == INSTANCE else index
    return named


def spelled(exprs: list[Expr], symbols: list[Symbol], index: int, depth: int = 0) -> list[str]:
    """The names by which an expression refers to a definition; none if it computes a value."""
    expr = exprs[index]
    op = expr[OP]
    if op == NAME:
        return [expr[1]]
    if op == MEMBER:
        _, receiver, name = expr
        specifier = specifier_of(exprs[receiver]) if name == "default" else None
        return [name if specifier is None else module_key(specifier)]
    if op == INITIALISER:
        _, _, name = expr
        return [name]
    if op == DEF:
        _, symbol = expr
        return [symbols[symbol].short]
    if op == MODULE:
        _, imported = expr
        return [module_key(imported)]
    if op in (UNION, ALIAS, FIRST) and depth < 4:
        parts = operands(expr)
        return [name for part in parts for name in spelled(exprs, symbols, part, depth + 1)]
    return spelled(exprs, symbols, expr[1], depth) if op == SCOPED else []
