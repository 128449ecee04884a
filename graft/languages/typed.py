"""What the class-based languages with declared types share: Java, Kotlin, C# and their kin."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import ClassVar

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.walker import Walker, line_of
from graft.model import facts as f
from graft.model.facts import FILE, Parameter

Annotations = Mapping[str, Node]
"""A declaration's annotations, by their unqualified names."""

_HOLDERS = f.TYPE_KINDS | f.CONTAINER_KINDS | {f.EXTENSION}


class TypedWalker(Walker):
    typed_arguments = True
    test_annotations: ClassVar[frozenset[str]] = frozenset()

    def walk(self, root: Node) -> None:
        self._holders = {FILE: FILE}
        self._returned: list[tuple[int, list[int]]] = []
        self.supers: dict[int, int] = {}
        """The expression that names each class's superclass."""
        self.program(root)

    def program(self, root: Node) -> None:
        self.children(root)

    # --- Names ---

    def holder(self, index: int) -> int:
        """The type, object or extension at or around a symbol."""
        holder = self._holders.get(index)
        if holder is None:
            symbol = self.symbols[index]
            holder = index if symbol.kind in _HOLDERS else self.holder(symbol.parent)
            self._holders[index] = holder
        return holder

    def outer(self, name: str) -> int:
        # A type's methods see the same names, so they share one expression and one lookup.
        return self.expr(f.NAME, name, self.holder(self.owner))

    def callee(self, name: str) -> int:
        """A bare name before arguments, where a variable hides a function only if it is one."""
        local = self.local(name)
        if local is None:
            return self.outer(name)
        if self.exprs[local][0] in (f.DEF, f.FUNCTION, f.ALIAS):
            return local
        return self.expr(f.FIRST, self.outer(name), self.expr(f.TYPEVAR, "", local))

    def narrow(self, name: str, value: int) -> None:
        """In the innermost scope, a variable also has the members of a type it was tested for."""
        if self.scopes and name.isidentifier() and value:
            self.let(name, self.expr(f.TYPEVAR, "", self.union((value, self.name(name)))))

    @contextmanager
    def heading(self, symbol: Draft) -> Iterator[None]:
        """While a type's bases are read, its members are not in scope."""
        self._holders[symbol.index] = self.holder(symbol.parent)
        yield
        del self._holders[symbol.index]

    def is_member(self) -> bool:
        """Whether a declaration here belongs to a type, not to a function or the file."""
        return self.owner != FILE and self.symbols[self.owner].kind in _HOLDERS

    def nesting(self) -> int:
        """LOCAL for a declaration inside a function."""
        return 0 if self.owner == FILE or self.is_member() else f.LOCAL

    def qualified(self, dotted: str, is_namespace: bool = False) -> int:
        """What a fully qualified name means. By convention, types start at the first capital."""
        words = [word.strip(" \t\n`") for word in dotted.split(".")]
        last = len(words) - (not is_namespace)
        split = next((i for i, word in enumerate(words[:last]) if word[:1].isupper()), last)
        value = self.expr(f.MODULE, ".".join(words[:split]))
        for word in words[split:]:
            value = self.member(value, word)
        return value

    def word(self, node: Node | None) -> str:
        """A name, without the backticks that let it be a keyword or hold spaces."""
        return self.spell(node).strip("`")

    def on_identifier(self, node: Node) -> int:
        return self.read(self.spell(node), line_of(node))

    # --- Types ---

    def type_name(self, name: str, line: int, is_generic: bool = False) -> int:
        """A bare name in a type, where variables hide nothing."""
        local = self.local(name)
        if local and self.exprs[local][:2] in ((f.TYPEVAR, name), (f.TYPEVAR, f.SELF)):
            return local
        named = self.expr(f.NAME, name, self.holder(self.owner), True, *[True] * is_generic)
        if local and (self.exprs[local][0] == f.DEF or local in self._imported):
            named = local
        self.use(f.REFERENCES, named, line)
        return named

    def generic(self, symbol: Draft, variables: Sequence[tuple[str, Sequence[Node]]]) -> None:
        """Declare a symbol's type parameters, each with its bounds."""
        if variables and symbol.parent != FILE and self.symbols[symbol.parent].kind == f.EXTENSION:
            # Those in the receiver's type are the extension's.
            taken = self.symbols[symbol.parent].type_params
            variables = [each for each in variables if each[0] not in taken]
        symbol.type_params = [name for name, _ in variables]
        self.declare_variables(variables)

    def declare_variables(self, variables: Sequence[tuple[str, Sequence[Node]]]) -> None:
        for name, _ in variables:
            self.let(name, self.expr(f.TYPEVAR, name, 0))
        for name, bounds in variables:
            if bounds:
                self.let(name, self.expr(f.TYPEVAR, name, self.union(map(self.bound, bounds))))

    def bound(self, node: Node) -> int:
        return self.visit(node)

    def supertype(self, value: int, node: Node, kind: int = f.EXTENDS) -> None:
        """Give the current type a base. An anonymous type has no edge to show for it."""
        symbol = self.symbols[self.owner]
        if symbol.flags & f.HIDDEN and symbol.kind != f.EXTENSION:
            self.bind(f.BASE, value)
        else:
            self.base(value, line_of(node), kind)
        if kind == f.EXTENDS:
            self.supers.setdefault(self.owner, f.type_named(self.exprs, value))

    def enclosing(self, label: str = "") -> Draft | None:
        """The innermost type or extension, or the one of that name."""
        holders = (each for each in self.around() if each.kind in _HOLDERS)
        return next((each for each in holders if not label or each.short == label), None)

    def own_instance(self, symbol: Draft) -> int:
        variables = [self.expr(f.TYPEVAR, name, 0) for name in symbol.type_params]
        return self.instance(self.definition(symbol), *variables)

    def receiver(self, label: str = "") -> int:
        symbol = self.enclosing(label)
        if symbol is None:
            return 0
        if symbol.kind != f.EXTENSION:
            return self.expr(f.TYPEVAR, f.SELF, self.own_instance(symbol))
        expr = self.exprs[symbol.value]
        return expr[2] if expr[:2] == (f.FOREIGN, f.ANYTHING) else symbol.value

    def extend(self, node: Node, name: str, value: int, line: int) -> Draft:
        """An extension of the type of a value. A type parameter's is one of its bound."""
        expr = self.exprs[value]
        # The extension's members say for themselves which types they use.
        for inner in (value, *f.operands(expr)):
            self.forget(f.type_named(self.exprs, inner), line)
        variables = [self.exprs[argument] for argument in expr[2:] if expr[0] != f.TYPEVAR]
        if expr[0] == f.TYPEVAR and expr[2] and self.exprs[expr[2]][0] == f.INSTANCE:
            variables, value = [expr], expr[2]
            self.let(expr[1], self.expr(f.TYPEVAR, f.SELF, value))
        elif expr[0] == f.TYPEVAR or name in ("Any", "Object", "object"):
            variables, value = [expr], self.foreign(f.ANYTHING, value)
        symbol = self.extension(node, name, value)
        symbol.name = name
        symbol.type_params = [each[1] if each[0] == f.TYPEVAR else "" for each in variables]
        return symbol

    def inherited(self, label: str = "") -> int:
        symbol = self.enclosing(label)
        return self.expr(f.SUPER, symbol.index) if symbol else 0

    def delegate(self, to_base: bool, nodes: Callable[[int], int], line: int) -> None:
        """`super(...)` or `this(...)`. `nodes` visits the arguments for a callee."""
        symbol = self.enclosing()
        callee = 0
        if symbol:
            callee = self.supers.get(symbol.index, 0) if to_base else self.definition(symbol)
        self.call(callee, nodes(callee), line)

    def construct(self, value: int, args: int, line: int) -> int:
        """Record `new T(...)` for a type that was just visited, and give the new object."""
        named = f.type_named(self.exprs, value)
        if named == value:
            return value
        self.forget(named, line)
        self.call(named, args, line)
        return value

    # --- Members ---

    def opened(self, symbol: Draft, name: Node | None, annotations: Annotations) -> Draft:
        """Finish the heading of a symbol that was just defined."""
        symbol.flags |= self.nesting()
        if name is not None:
            symbol.line = line_of(name)
        self.sign_from(symbol, annotations)
        if self.nesting():
            self.let(symbol.short, self.definition(symbol))
        with symbol:
            self.annotate(symbol, annotations)
        return symbol

    def implied(
        self, node: Node, name: str, kind: str, value: int, params: Sequence[Parameter] | None = ()
    ) -> None:
        """A method or constructor that the compiler writes."""
        symbol = self.define(node, name, kind, f.HIDDEN)
        symbol.value, symbol.params = value, params

    def prefer_fields(self, symbol: Draft) -> None:
        """In a type's body, the name of a parameter that declared a field means that field."""
        for name in [name for name in self.scopes[-1] if self.has_field(symbol.index, name)]:
            del self.scopes[-1][name]

    def call_if_defined(self, value: int, method: str, line: int) -> None:
        """Syntax that stands for a method, which is a call where the value's type defines it."""
        if value > f.NOTHING:
            self.use(f.CALLS, self.member(value, method), line, f.IF_FUNCTION)

    def accessor(self, node: Node, name: str, value: int, params: Sequence[Parameter] = ()) -> None:
        """A generated getter or setter of the field that was just declared."""
        self.implied(node, name, "method", value, params)
        self.symbols[-1].flags |= f.ACCESSOR

    def signed(self, symbol: Draft, params: list[Parameter], heading: Node | None) -> None:
        """Give a function its parameters, unless the parser had to guess at them."""
        symbol.params = None if heading is not None and heading.has_error else params

    def annotate(self, symbol: Draft, annotations: Annotations) -> None:
        """Inside a symbol, record what its annotations use, and whether they make it a test."""
        for node in annotations.values():
            self.visit(node)
        self.report(symbol, annotations)
        if symbol.kind in f.CALLABLE_KINDS and not self.test_annotations.isdisjoint(annotations):
            symbol.flags |= f.TEST

    def report(self, symbol: Draft, annotations: Annotations, parameter: str = "") -> None:
        """Show frameworks the annotations, once visited, of a symbol or of a parameter of it."""
        for node in annotations.values():
            self.sites.decorated(symbol, node, parameter)

    def sign_from(self, symbol: Draft, annotations: Annotations) -> None:
        """Leave the annotations that come first out of a signature."""
        start, end = symbol.signature
        for node in sorted(annotations.values(), key=lambda each: each.start_byte):
            if not self.text[start : node.start_byte].strip(b" \t\n[],"):
                start = node.end_byte + self.text.startswith(b"]", node.end_byte)
        symbol.signature = (min(start, end), end)

    # --- Lambdas ---

    def closure(self, params: Sequence[tuple[str, int]], body: Callable[[], int]) -> int:
        """A lambda with these names and declared types. `body` gives its last value, or NOTHING."""
        expected, self.expected = self.expected, 0
        results: list[int] = []
        self._returned.append((self.owner, results))
        with self.scope():
            for position, (name, declared) in enumerate(params):
                self.let(name, declared or self.received(expected, position))
            results.append(body())
        self._returned.pop()
        return self.expr(f.FUNCTION, self.union(results), *[declared for _, declared in params])

    def body_result(self, body: Node | None, is_expression: bool) -> None:
        """Visit a function's body, which may be the expression that it returns."""
        if is_expression:
            self.give(body)
        else:
            self.visit(body)

    def give(self, node: Node | None) -> int:
        """Visit what a `return` gives."""
        is_own = self.owner != FILE and not self._in_lambda()
        return self.gave(self.expecting(self.symbols[self.owner].value if is_own else 0, node))

    def gave(self, value: int) -> int:
        if self._in_lambda():
            self._returned[-1][1].append(value)
        else:
            self.returns(value)
        return f.NOTHING

    def _in_lambda(self) -> bool:
        return bool(self._returned) and self._returned[-1][0] == self.owner
