"""Rust's paths, types and generics. References stand for what they refer to."""

from tree_sitter import Node

from graft.languages.brackets import split_outside_brackets
from graft.languages.builder import Draft
from graft.languages.walker import Walker, child_of, line_of
from graft.model import facts as f
from graft.model import impls as i
from graft.model.facts import FILE

_SCOPED = frozenset({"scoped_identifier", "scoped_type_identifier"})
_GENERIC = frozenset({"generic_type", "generic_type_with_turbofish", "generic_function"})
_MARKERS = frozenset({"Send", "Sync", "Sized", "Unpin", "Copy", "Clone", "Debug"})
_MAP_ITERATORS = frozenset({"Iter", "IterMut", "IntoIter", "Drain"})
"""With a key's and a value's type as arguments, these give pairs."""
_ADAPTERS = frozenset({"Peekable", "Rev", "Fuse", "Skip", "Take", "Cloned", "Copied"})
_STANDARD = frozenset({"std", "core", "alloc", "indexmap", "hashbrown", "btree_map", "hash_map"})


class Types(Walker):
    def walk(self, root: Node) -> None:
        self.module = FILE
        """The inline module around the code, or the file."""
        self.submodules: dict[tuple[int, str], int] = {}
        """The modules that each module declares, which a function of the same name cannot hide."""
        self.holders: set[int] = set()
        """The symbols whose bodies have items or imports."""
        self.own_type = 0
        """The value of `Self`."""
        self.origins: dict[str, str] = {}
        """The first part of the path that each imported name came from."""
        self.projections: dict[str, int] = {}
        """Each associated type of a type parameter that the current item has named."""
        self.holes: set[int] = set()
        """The types that were left to inference, and are not known yet."""

    def hole(self) -> int:
        self.holes.add(len(self.exprs))
        self.exprs.append((f.ALIAS, 0))
        return len(self.exprs) - 1

    def made(self, named: int) -> int:
        """A value that an expression builds. Its type's arguments are inferred, not defaults."""
        expr = self.exprs[named]
        return expr[2] if expr[:2] == (f.FOREIGN, "type") else self.instance(named, 0)

    def outer(self, name: str) -> int:
        """Symbols that hold no items share the lookups of the one around them."""
        owner = self.owner
        while owner not in (FILE, self.module) and owner not in self.holders:
            owner = self.symbols[owner].parent
        return self.expr(f.NAME, name, owner)

    # --- Paths ---

    def module_expr(self, index: int) -> int:
        return self.expr(f.MODULE, "self") if index == FILE else self.expr(f.DEF, index)

    def above(self, named: int) -> int:
        """The parent of a module."""
        expr = self.exprs[named]
        if expr[0] == f.DEF:
            return self.module_expr(self.symbols[expr[1]].parent)
        if expr[0] != f.MODULE:
            return 0
        return self.expr(f.MODULE, "super" if expr[1] == "self" else expr[1] + "/super")

    def as_path(self, instance: int) -> int:
        """A type, as the owner of associated items."""
        expr = self.exprs[instance]
        named: int = expr[1] if expr[0] == f.INSTANCE else self.foreign("type", instance)
        return named

    def path(self, node: Node | None, prefix: int = 0) -> int:
        """What a path names. Inside a `use` list, it goes on from a prefix."""
        if node is None:
            return prefix
        kind = node.type
        if kind in _SCOPED:
            owner, last = node.child_by_field_name("path"), node.child_by_field_name("name")
            if owner is None and not prefix:
                return self.expr(f.MODULE, self.spell(last))
            if owner is not None and owner.type in _GENERIC and not prefix:
                return self.path(last, self.foreign("type", self.on_generic_type(owner)))
            prefix = self.path(owner, prefix)
            if owner is not None and self.spell(owner).rpartition(":")[2][:1].isupper():
                self.read_type(prefix, line_of(owner))
            return self.path(last, prefix) if prefix else self.member(0, self.spell(last))
        if kind in _GENERIC:
            self.field(node, "type_arguments")
            return self.path(node.named_child(0), prefix)
        if kind == "bracketed_type":
            inner = node.named_child(0)
            if inner is not None and inner.type == "qualified_type":
                trait = self.field(inner, "alias")
                return self.foreign(i.QUALIFIED, self.field(inner, "type"), trait)
            return self.as_path(self.visit(inner))
        name = self.spell(node)
        if kind == "super":
            return self.above(prefix or self.module_expr(self.module))
        if kind == "self":
            return prefix or self.module_expr(self.module)
        if prefix:
            return self.member(prefix, name)
        if kind == "crate" or name == "$crate":
            return self.expr(f.MODULE, "crate")
        return self.head(name)

    def named(self, dotted: str) -> int:
        first, *rest = dotted.split(".")
        own = self.module_expr(self.module)
        value = {"crate": self.expr(f.MODULE, "crate"), "self": own}.get(first)
        if value is None:
            value = self.above(own) if first == "super" else self.head(first)
        for name in rest:
            value = self.above(value) if name == "super" else self.member(value, name)
        return value

    def head(self, name: str) -> int:
        """The first part of a path."""
        if name == "Self":
            return self.as_path(self.own_type) if self.own_type else 0
        if variable := self.local("type " + name):
            return self.foreign("type", variable)
        return self.submodules.get((self.module, name)) or self.outer(name)

    # --- Types ---

    def on_type_identifier(self, node: Node, *arguments: int) -> int:
        name = self.spell(node)
        if name in ("Self", "_"):
            return self.own_type if name == "Self" else self.hole()
        if name.isupper() and not (arguments or self.local("type " + name)):
            # A type's argument may be a constant.
            return 0 if self.local(name) else self.instance(self.read(name, line_of(node)))
        return self.local("type " + name) or self.read_type(
            self.outer(name), line_of(node), *arguments
        )

    def on_scoped_type_identifier(self, node: Node, *arguments: int) -> int:
        spelling = self.spell(node)
        head = spelling.partition(":")[0]
        if head == "Self" or self.local("type " + head):
            value = self.local("type " + spelling) or self._projected(*spelling.split("::"))
            if head == "Self" or spelling.count("::") != 1:
                return value
            self.projections[spelling] = self.expr(f.TYPEVAR, spelling, value)
            return self.projections[spelling]
        return self.read_type(self.path(node), node.end_point[0] + 1, *arguments)

    def _projected(self, head: str, *names: str) -> int:
        """An associated type, as in `T::Output`."""
        value = self.own_type if head == "Self" else self.local("type " + head) or 0
        for name in names if value else ():
            own = self.instance(self.member(self.foreign("type", value), name))
            is_element = name == "Item" and head != "Self"
            value = self.union([own, self.part(value, f.EACH)]) if is_element else own
        return value

    def on_generic_type(self, node: Node) -> int:
        given = self.parts(node.child_by_field_name("type_arguments"))
        arguments = [self.visit(each) for each in given if each.type != "lifetime"]
        named = node.child_by_field_name("type")
        if len(arguments) == 2 and self._is_standard(self.spell(named), _MAP_ITERATORS):
            arguments = [self.foreign("tuple", *arguments)]
        elif len(arguments) == 1 and self._is_standard(self.spell(named), _ADAPTERS):
            return self.foreign("Iterator", self.part(arguments[0], f.EACH))
        if named is not None and named.type in ("type_identifier", "identifier"):
            return self.on_type_identifier(named, *arguments)
        return self.on_scoped_type_identifier(named, *arguments) if named else 0

    def _is_standard(self, spelling: str, names: frozenset[str]) -> bool:
        head, name = spelling.partition(":")[0], spelling.rpartition(":")[2]
        return name in names and self.origins.get(head, head) in _STANDARD

    on_generic_type_with_turbofish = on_generic_type

    def on_reference_type(self, node: Node) -> int:
        return self.field(node, "type")

    on_pointer_type = on_type_binding = on_higher_ranked_trait_bound = on_reference_type

    def on_dynamic_type(self, node: Node) -> int:
        return self.field(node, "trait")

    on_abstract_type = on_dynamic_type

    def on_primitive_type(self, node: Node) -> int:
        return self.foreign(self.spell(node))

    def on_array_type(self, node: Node) -> int:
        self.field(node, "length")
        return self.foreign("Vec", self.field(node, "element"))

    def on_tuple_type(self, node: Node) -> int:
        return self.foreign("tuple", *map(self.visit, self.parts(node)))

    def on_function_type(self, node: Node) -> int:
        params = map(self.visit, self.parts(node.child_by_field_name("parameters")))
        return self.expr(f.FUNCTION, self.field(node, "return_type"), *params)

    def bounds(self, node: Node | None) -> list[int]:
        """The traits in `A + B` that give a value methods."""
        found = []
        for part in self.parts(node):
            if part.type == "bounded_type":
                found += self.bounds(part)
            elif (
                part.type not in ("lifetime", "removed_trait_bound")
                and self.spell(part) not in _MARKERS
            ):
                found.append(self.visit(part))
        return [each for each in found if each]

    def on_bounded_type(self, node: Node) -> int:
        bounds = self.bounds(node)
        return bounds[0] if len(bounds) == 1 else self.expr(f.TYPEVAR, "", self.union(bounds))

    def generics(self, node: Node, symbol: Draft | None = None) -> None:
        """Bind an item's type parameters in the current scope."""
        limits: dict[str, list[Node | None]] = {}
        for param in self.parts(node.child_by_field_name("type_parameters")):
            name = self.spell_field(param, "name")
            if param.type == "type_parameter":
                limits[name] = [param.child_by_field_name("bounds")]
                self.let("type " + name, self.expr(f.TYPEVAR, name, 0))
                if symbol and (default := self.field(param, "default_type")):
                    self.bind(i.default_of(name), default, symbol.index)
            elif param.type == "const_parameter":
                self.let(name, f.OPAQUE)
        own = list(limits)
        if symbol:
            symbol.type_params = own
        for predicate in self.parts(child_of(node, "where_clause")):
            name = self.spell_field(predicate, "left")
            limits.setdefault(name, []).append(predicate.child_by_field_name("bounds"))
        bounded = {name: self.local("type " + name) or 0 for name in limits if any(limits[name])}
        is_function = symbol is not None and symbol.kind in f.CALLABLE_KINDS
        # A bound may name a parameter whose own bounds come later.
        for name in (*list(bounded)[:0:-1], *bounded):
            bounds = [bound for each in limits[name] for bound in self.bounds(each)]
            known = self.exprs[bounded[name]]
            if bounds and known[0] == f.TYPEVAR:
                bounds += filter(None, known[2:])
                calls = [each for each in bounds if self.exprs[each][0] == f.FUNCTION] * is_function
                variable = self.expr(f.TYPEVAR, name, self.union(bounds))
                self.let("type " + name, calls[0] if calls else variable)
                if is_function and name not in own:
                    self.own_type = self._replaced(self.own_type, bounded[name], variable)

    def _replaced(self, value: int, old: int, new: int) -> int:
        """`Self`, in a method whose `where` clause bounds a parameter of its `impl`."""
        expr = self.exprs[value]
        if expr[0] != f.INSTANCE:
            return value
        is_old = [self.exprs[each][:2] == self.exprs[old][:2] for each in expr[2:]]
        return self.instance(
            expr[1], *(new if is_it else e for e, is_it in zip(expr[2:], is_old, strict=True))
        )


def segments(path: str) -> list[str]:
    """The names in a path, without its type arguments."""
    if "::<" not in path:
        return path.split("::")
    parts = split_outside_brackets(path, ":")
    return [part for part in parts if part and not part.startswith("<")] or [""]


def is_type_name(name: str) -> bool:
    return name[:1].isupper() and (not name.isupper() or len(name) == 1)
