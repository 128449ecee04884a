"""Eloquent's models: their tables, and the columns, accessors and relations read on them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from inflection import pluralize, singularize

from graft.frameworks.core import tree
from graft.frameworks.core.base import remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import (
    MISSING,
    UNKNOWN,
    Definition,
    Expression,
    Instance,
    Typed,
    Value,
    Values,
)
from graft.frameworks.laravel import model_types
from graft.frameworks.laravel.model_types import ITEMS, JOINED, MANY, ONE
from graft.frameworks.laravel.project import Part, camel, snake, studly
from graft.frameworks.laravel.schema import Schema, Table
from graft.frameworks.php import supplied
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import DECORATOR, Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, RESULT, Label

_TABLE, _CAST, SCOPE, _NARROWED, _ALIAS = "table", "cast", "scope", "narrowed", "selected name"
MODEL = "Illuminate.Database.Eloquent.Model"
ACCESSOR = lazy_pattern(r"([gs]et)([A-Z]\w*)Attribute")
_AGGREGATE = lazy_pattern(r"(\w+?)_(?:count|exists|(?:sum|avg|min|max)_\w+)")
_DOCUMENTED = lazy_pattern(rb"@property(-read|-write)?[ \t]+(?:([^\n$]{1,200}?)[ \t]+)?\$(\w+)")
_CAST_TO = lazy_pattern(rb"""['"](\w+)['"]\s*=>\s*([\w\\]+)::class""")
_SELECTED = lazy_pattern(
    rb"""(?:\b(?:as|AS)\s+`?|(?:[Ss]elect\(\[\s*|set(?:Attribute|Relation)\()['"])(\w+)`?['",]"""
)
_SCALAR = lazy_pattern(rb"\??(?:int|string|bool|float|\S*Carbon)\b")


class Attributes(Part):
    assignments = "table"
    decorators = "Scope|Table"

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.name == "Scope":
            file.code.owner = call.subject
            file.computed(SCOPE)
        elif (name := call.argument(0, "name")) and name.is_text and not call.receiver:
            owner = call.subject if call.form == DECORATOR else call.owner
            if owner != f.FILE and file.symbols[owner].kind in f.TYPE_KINDS:
                file.code.owner = owner
                file.computed(_TABLE, name)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        if not re.search(rb"Illuminate|\\Models?\b", file.text):
            return
        for symbol in file.symbols[:]:
            file.code.owner = symbol.index
            if symbol.kind in f.TYPE_KINDS:
                _declare_documented(file, *symbol.doc)
            elif symbol.results and model_types.is_vague(file.code.exprs, symbol.value):
                details = {"returned": file.code.union(symbol.results)}
                symbol.value = file.computed(
                    _NARROWED, line=symbol.line, details=details, otherwise=symbol.value
                )
            if symbol.short == "casts":
                file.code.owner = symbol.parent
                for name, to in _CAST_TO.findall(file.text, symbol.start, symbol.end):
                    cast_to = {"to": to.decode().rpartition("\\")[2]}
                    file.computed(_CAST, name.decode(), line=symbol.line, details=cast_to)
        file.code.owner = f.FILE
        for name in dict.fromkeys(_SELECTED.findall(file.text)):
            file.computed(_ALIAS, name.decode(), line=1)
        if file.holds(b"Eloquent") or file.holds(b"Foundation\\Auth\\User"):
            file.computed(MODEL, line=1)

    # --- Models and their tables ---

    @property
    def schema(self) -> Schema:
        return cast(Schema, self.tree.framework("laravel.schema"))

    @remembered(False)
    def extends(self, node: Node) -> bool:
        return any(supplied.has(base, MODEL) or base == MODEL for base in self.tree.bases(node))

    def _own(self, node: Node, kind: str) -> list[Fact]:
        """Its records in a class and in those that it derives from, nearest first."""
        return [
            fact
            for each in self.tree.supertypes(node)
            for fact in self.tree.facts(each.path, RESULT, self.name)
            if fact.kind == kind and fact.node == each
        ]

    @remembered(())
    def tables_of(self, model: Node) -> Sequence[Table | None]:
        """One that has none of its own stands for its subclasses. None for one that is not seen."""
        tables = self.schema.tables_near(model.path)
        if stated := self._own(model, _TABLE):
            return [tables.get(stated[0].key)]
        name = snake(self.tree.symbol(model).short)
        is_pivot = any(base.endswith("Pivot") for base in self.tree.bases(model))
        names = [singularize(name)] if is_pivot else [pluralize(name), name + "s"]
        if own := next(filter(None, map(tables.get, names)), None):
            return [own]
        return [each for sub in self.tree.subtypes(model) for each in self.tables_of(sub)] or [None]

    def model_tables(self) -> Iterator[tree.Table]:
        paths = dict.fromkeys(fact.path for fact in self.tree.find(self.name, RESULT, MODEL))
        classes = [
            Node(path, index)
            for path in paths
            for index, symbol in enumerate(self.tree.view.outline(path))
            if symbol.kind == "class" and self.extends(Node(path, index))
        ]
        for model in classes:
            classes += [each for each in self.tree.subtypes(model) if each not in classes]
            table, *others = self.tables_of(model)
            if table and table.node and not others:
                yield tree.Table(model, self.tree.symbol(table.node).name, table.columns, False)

    def columns(self, model: Node, name: str) -> list[Node]:
        tables = filter(None, self.tables_of(model))
        return list(dict.fromkeys(each.columns[name] for each in tables if name in each.columns))

    def lacks_column(self, model: Node, name: str) -> bool:
        is_absent = all(each and each.lacks(name) for each in self.tables_of(model))
        return is_absent and not self.is_selected(model.path, name)

    def is_selected(self, path: str, name: str) -> bool:
        """Whether some query of the application may compute a value under a name."""
        return bool(self.named(path, _ALIAS, name, RESULT) or _AGGREGATE.fullmatch(name))

    def _is_dropped(self, model: Node, name: str) -> bool:
        tables = self.tables_of(model)
        return all(each and name in each.dropped and each.lacks(name) for each in tables)

    # --- Attributes ---

    def read_field(self, owner: Instance, name: str, declared: Values) -> Values:
        fields = [each for each in declared if type(each) is Definition and self._is_field(each)]
        if any(not self.tree.symbol(each.node).flags & f.ASSIGNED for each in fields):
            return declared
        stated = tuple(each for each in declared if type(each) is Expression)
        if found := tuple(self._attributes(owner, name, bool(stated))):
            return (*found, *stated)
        if fields and not self._is_dropped(owner.node, name):
            return declared
        if documented := [
            each for each in self._documented(owner.node, name) if self._is_real(each)
        ]:
            return (*declared, *[Definition(each, ()) for each in documented])
        if setters := self.declared_member(owner.node, f"set{studly(name)}Attribute"):
            return tuple(Definition(each, (UNKNOWN,)) for each in setters)
        if supplied.has(MODEL, name):
            return (Typed(""),)
        is_absent = name != "pivot" and self.lacks_column(owner.node, name)
        is_sure = self._is_dropped(owner.node, name) or self.lacks(owner.node, name)
        is_missing = is_absent and is_sure and not self._is_in_subclass(owner.node, name)
        return (MISSING,) if is_missing else (UNKNOWN, *stated)

    def _is_real(self, documented: Node) -> bool:
        """A doc comment outlives what it describes, so it counts only for what graft cannot see."""
        model, (fact, *_) = (
            self.owner_of(documented) or documented,
            self.declarations_of(documented),
        )
        is_column = fact.text("stored") and not self.lacks_column(model, fact.key)
        return bool(is_column) or self.is_selected(model.path, fact.key)

    def lacks(self, node: Node, name: str) -> bool:
        """Also as a scope or an accessor."""
        spellings = (name, camel(name), f"scope{studly(name)}", f"get{studly(name)}Attribute")
        return all(Part.lacks(self, node, each) for each in spellings)

    def _is_field(self, definition: Definition) -> bool:
        return self.kind_of(definition.node) in f.VALUE_KINDS

    def _is_in_subclass(self, model: Node, name: str) -> bool:
        """Whether a subclass has it, which is what the value may well be."""
        return any(
            any(self._attributes(Instance(sub), name, False)) or self._is_in_subclass(sub, name)
            for sub in self.tree.subtypes(model)
        )

    def _attributes(self, owner: Instance, name: str, is_typed: bool) -> Iterator[Definition]:
        model, path = owner.node, owner.node.path
        getters = self.declared_member(model, f"get{studly(name)}Attribute")
        for getter in getters:
            yield Definition(getter, self.tree.call(path, (Definition(getter),)))
        for method in self.declared_member(model, camel(name)):
            if self._is_accessor(method):
                yield Definition(method, () if is_typed else (UNKNOWN,))
        columns = self.columns(model, name)
        for column in columns:
            yield Definition(column, () if is_typed or getters else self._cast(model, name))
        counted = _AGGREGATE.fullmatch(name)
        if not (columns or getters):
            for method in self.relation(model, name):
                held = self.related(method)
                yield Definition(method, () if is_typed and UNKNOWN in held else held)
            for method in self.relation(model, camel(counted[1])) if counted else ():
                yield Definition(method, (Typed(""),))

    def _is_accessor(self, method: Node) -> bool:
        symbol = self.tree.symbol(method)
        return any(
            ".Casts.Attribute" in each for each in self.tree.origins(method.path, symbol.value)
        )

    def _cast(self, model: Node, name: str) -> Values:
        for fact in (each for each in self._own(model, _CAST) if each.key == name):
            enums = self.classes_called(fact.path, fact.text("to"), kind="enum")
            return (Instance(enums[0]),) if len(enums) == 1 else (UNKNOWN,)
        return (Typed(""),)

    def relation(self, model: Node, name: str) -> list[Node]:
        return [each for each in self.declared_member(model, name) if not self._is_accessor(each)]

    def related(self, method: Node) -> Values:
        """What reading a relation as a property gives."""
        found: list[Value] = []
        for each in self.tree.call(method.path, (Definition(method),)):
            if type(each) is Typed and each.name in (ONE, MANY, JOINED) and each.args:
                found += each.args[0] if each.name == ONE else [Typed(ITEMS, each.args)]
            else:
                found.append(UNKNOWN)
        return tuple(found) or (UNKNOWN,)

    def _documented(self, model: Node, name: str) -> list[Node]:
        return [
            fact.node
            for each in self.tree.supertypes(model)
            for fact in self.tree.facts(each.path, DECLARATION, self.name)
            if fact.key == name and self.owner_of(fact.node) == each and self.label(fact)
        ][:1]

    def label(self, declaration: Fact) -> Label | None:
        """A doc comment's property is a symbol only where nothing else defines the attribute."""
        model, name = self.owner_of(declaration.node), declaration.key
        if (
            not model
            or not self.extends(model)
            or any(self._attributes(Instance(model), name, True))
        ):
            return None
        label = Label(f"{self.tree.symbol(model).name}.{name}", f.FIELD)
        return None if self._is_dropped(model, name) else label

    def migration_folders(self, node: Node) -> Sequence[str]:
        model = self.owner_of(node)
        is_stored = any(each.text("stored") for each in self.declarations_of(node))
        has_table = model and is_stored and all(self.tables_of(model))
        return [self.schema.folder(node.path)] if has_table else []

    # --- The reverse ---

    def names(self, node: Node) -> Iterable[str]:
        if column := self.schema.own_name(node):
            yield from (column, "where" + studly(column), "orWhere" + studly(column))
        owner = self.owner_of(node) if node.path.endswith(".php") else None
        if owner and self.kind_of(node) == "method":
            name = self.tree.symbol(node).short
            if accessor := ACCESSOR.fullmatch(name):
                yield from (snake(accessor[2]), camel(accessor[2]))
            elif re.match("scope[A-Z]", name):
                yield camel(name[5:])
            elif self.extends(owner) or self.kind_of(owner) == "trait":
                yield from (snake(name), f"{snake(name)}_count", f"{snake(name)}_exists")

    def entry(self, node: Node) -> str:
        owner = self.owner_of(node) if self.kind_of(node) == "method" else None
        if not owner or not node.path.endswith(".php"):
            return ""
        is_named = ACCESSOR.fullmatch(self.tree.symbol(node).short)
        return "an attribute of an Eloquent model" if is_named or self._is_accessor(node) else ""


def _declare_documented(file: Recorder, start: int, end: int) -> None:
    for match in _DOCUMENTED.finditer(file.text, start, end):
        is_stored = not match[1] and bool(_SCALAR.match(match[2] or b""))
        span = file.span(*match.span())
        file.declare(f.FIELD, match[3].decode(), span=span, details={"stored": "yes" * is_stored})
