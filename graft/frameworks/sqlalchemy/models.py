"""What SQLAlchemy gives a model, the names in its declaration, and its migrations."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar

from graft.frameworks.core.applications import Applications
from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact, Table
from graft.frameworks.core.values import (
    MISSING,
    UNKNOWN,
    Definition,
    Instance,
    Outside,
    Typed,
    Value,
    Values,
)
from graft.frameworks.flask.extensions import USER_MEMBERS
from graft.frameworks.sql.databases import speaks_of_the_past
from graft.frameworks.sqlalchemy import declarations as d
from graft.frameworks.sqlalchemy.declarations import MODELS, QUERY
from graft.frameworks.sqlalchemy.schema import Schema, holding
from graft.languages.plain.django import words
from graft.languages.python.standard import surely_lacks
from graft.languages.recorder import Recorder
from graft.languages.rules import folder_of, join
from graft.model import facts as f
from graft.model.calls import Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import HOLE, NOTE, Label

RESULT, PAGE, _TABLE, _COLUMNS = (f"{MODELS}:{e}" for e in ("Result", "Page", "Table", "Columns"))
_DATABASE = Outside("flask_sqlalchemy.db")
_SUPPLIED = words(
    """metadata registry query query_class awaitable_attrs type_annotation_map sqlmodel_update
    has any of_type is_ is_not isnot in_ not_in notin_ contains and_ property expression label"""
)
"""A model's own members, and those of a relation that is read on its class."""
_CHAINING = """filter filter_by where order_by group_by having limit offset distinct options params
    with_for_update execution_options populate_existing yield_per slice union union_all except_
    intersect reset_joinpoint enable_eagerloads autoflush unique select scalars values returning
    copy with_parent correlate ordered_values from_statement fetch"""
_ONE = """<each> <item> first one one_or_none scalar get get_or_404 first_or_404 one_or_404 pop
    fetchone scalar_one scalar_one_or_none"""
_OTHERS = """count exists delete update append extend remove add add_all discard clear insert index
    sort reverse subquery cte label as_scalar scalar_subquery compile statement session mappings
    add_columns add_entity alias c columns selected_columns whereclause column_descriptions"""


class Models(Schema):
    results = supplied = "|".join((*d.BASES, "Table"))
    calls = "|".join(
        (results, *d.COLUMNS, *d.RELATIONS, *d.CONSTRAINTS, "ForeignKey|association_proxy")
    )
    arguments = r"(?<=\bField)\([^()]{0,200}?\bforeign_key="
    decorators = (
        "validates|listens_for|declared_attr|directive|reconstructor|as_declarative|compiles"
        "|expression|comparator|update_expression"
    )
    assignments = "__tablename__"
    library: ClassVar = {
        QUERY: (
            "T S",
            {
                _ONE: "T",
                _CHAINING: "Self",
                _OTHERS: "U",
                "all fetchall fetchmany": "list[T]",
                "join outerjoin select_from": f"(type[U]) -> {QUERY}[T, U]",
                "with_entities with_only_columns": f"{QUERY}[U, S]",
                "paginate": f"{PAGE}[T]",
            },
        ),
        RESULT: (
            "T R",
            {
                "<each> first one one_or_none fetchone": "R",
                "all fetchall fetchmany": "list[R]",
                "scalar scalar_one scalar_one_or_none": "T",
                "scalars": f"{QUERY}[T, T]",
                "unique tuples yield_per": "Self",
            },
        ),
        PAGE: ("T", {"<each>": "T", "items": "=list[T]", "next prev": "Self"}),
        _TABLE: ("T", {"c columns": f"={_COLUMNS}[T]"}),
        _COLUMNS: ("T", {}),
    }

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if not file.holds(b"django.db"):
            d.read_call(call, file)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        if not file.holds(b"django") or file.holds(b"sqlalchemy"):
            d.read_classes(file)

    # --- Values ---

    def label(self, declaration: Fact) -> Label | None:
        return None if speaks_of_the_past(declaration.path) else super().label(declaration)

    def value(self, result: Fact) -> Values:
        if result.kind == d.RELATION:
            related = self.related(result.node)
            return holding(related, self.is_many(result.node)) if related else ()
        if result.kind == d.TABLE:
            tables = self.tree.definitions(result.path, result.expr("table"))
            return (Typed(_TABLE, (tuple(map(Instance, tables)),)),)
        if self.tree.definitions(result.path, result.record.evidence):
            return ()  # The project's own subclass.
        is_database = result.kind == "SQLAlchemy"
        return (_DATABASE if is_database else Outside("sqlalchemy.orm.DeclarativeBase"),)

    def extends(self, node: Node) -> bool:
        return self.is_model(node) or self.derives_from(node, "flask_sqlalchemy")

    def member(self, owner: Value, name: str) -> Values:
        if type(owner) is Typed:
            return self._typed_member(owner, name)
        if type(owner) is not Instance and type(owner) is not Definition:
            return ()
        if not self.is_model(owner.node):
            return (Outside(f"{_DATABASE.name}.{name}"),) * (name == "Model")
        if name == "query":
            return holding([owner.node], is_many=True)
        found = self.attribute_of(owner.node, name)
        return () if found is None else (found,)

    def attribute_of(self, model: Node, name: str) -> Value | None:
        """A member of a model, which may be `MISSING` or `UNKNOWN`. None if a library has it."""
        for each in (model, *self._mixins()):
            if own := self.declared_in(each, name):
                return Definition(own)
        if reverse := self.reverse(model, name):
            return reverse
        is_supplied = name in _SUPPLIED or name.startswith(("__", "_sa_"))
        is_supplied |= name in USER_MEMBERS and self.derives_from(model, "flask_login")
        if self.derives_from(model, "sqlmodel") or self.derives_from(model, "pydantic"):
            is_supplied |= not surely_lacks("pydantic.BaseModel", name)
        if is_supplied:
            return None
        loose = (each for each in self.backrefs().get(name, ()) if not self.related(each.node))
        is_open = any((*loose, HOLE in self.backrefs(), self.declared_in(model, "__table__")))
        is_open |= any(self.declared_in(e, name) for e in self.descendants(model))
        return MISSING if self.is_closed(model) and not is_open else UNKNOWN

    @remembered(())
    def _mixins(self) -> Sequence[Node]:
        """The project's classes that a base is made from."""
        return [each for note in self.find(NOTE, d.BASE) for each in self.classes(note, "class")]

    def _typed_member(self, owner: Typed, name: str) -> Values:
        held = [each.node for each in (owner.args or [()])[0] if type(each) is Instance]
        if owner.name == _COLUMNS and held:
            columns = self.core_columns(held[0])
            if name in columns:
                return (Definition(columns[name], (UNKNOWN,)),)
            is_whole = any(each.node == held[0] and each.is_whole for each in self.all_tables())
            return (MISSING,) * (is_whole and name not in ("keys", "values", "items", "get"))
        if owner.name != QUERY:
            return ()
        for model in held:
            for own in self.attribute(model, "query_class"):
                if type(own) is Definition and (method := self.declared_in(own.node, name)):
                    return (Definition(method),)
        return (UNKNOWN,)

    def names(self, node: Node) -> Iterable[str]:
        relation = self.note(d.RELATION, node)
        return [name] if relation and (name := relation.text("backref")) else []

    # --- Names in strings ---

    def confirms(self, fact: Fact) -> bool:
        is_own = fact.record.evidence or fact.kind in (d.RELATION, d.COLUMN)
        return super().confirms(fact) if is_own else self.is_model_or_mixin(self.parent(fact.node))

    def is_model_or_mixin(self, node: Node) -> bool:
        return self.is_class(node) and any(map(self.is_model, (node, *self.descendants(node))))

    def targets(self, use: Fact) -> Targets:
        if speaks_of_the_past(use.path) or HOLE in use.key:
            return ()
        if use.kind == d.MODEL_USE:
            return self.named(use.path, use.key) or MISSING
        if use.kind == d.ATTRIBUTE_USE:
            return self.attributes(self._meant_by(use), use.key)
        if use.expr("on"):
            names = {self.table_of(each) for each in self._meant_by(use)}
            models = set(self._meant_by(use))
            tables = [t for t in self.all_tables() if t.node in models or t.name in names - {HOLE}]
        else:
            tables = self.tables_named(use.path, use.text("table") or use.key)
        if use.kind == d.TABLE_USE:
            is_open = any(HOLE in each.name for each in self.all_tables())
            return [each.node for each in tables] or (UNKNOWN if is_open else MISSING)
        found = [each.columns[use.key] for each in tables if use.key in each.columns]
        return found or (MISSING if tables and all(each.is_whole for each in tables) else UNKNOWN)

    def _meant_by(self, use: Fact) -> Sequence[Node]:
        if use.text("is_far"):
            return self.related(use.node)
        if use.text("model"):
            return self.named(use.path, use.text("model"))
        classes = self.classes(use, "on")
        return [each for c in classes for each in (c, *self.descendants(c)) if self.is_model(each)]

    def attributes(self, models: Sequence[Node], name: str) -> Targets:
        answers = [self.attribute_of(model, name) for model in models]
        if found := [each.node for each in answers if type(each) is Definition]:
            # What only a method assigns is no attribute of the class.
            mapped = [each for each in found if not self.tree.symbol(each).flags & f.ASSIGNED]
            return list(dict.fromkeys(mapped)) or UNKNOWN
        return MISSING if set(answers) == {MISSING} else () if None in answers else UNKNOWN

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.index == FILE or not node.path.endswith(".py"):
            return
        symbol = self.tree.symbol(node)
        if symbol.kind == d.TABLE or self.is_model(node):
            yield from ((d.MODEL_USE, symbol.short), (d.TABLE_USE, ""))
        elif symbol.parent != FILE:
            yield from ((d.ATTRIBUTE_USE, name) for name in (symbol.short, *self.names(node)))
            if symbol.kind in (*f.VALUE_KINDS, d.COLUMN):
                yield d.COLUMN_USE, self.column_name(node) or symbol.short

    # --- Conventions ---

    def tables(self) -> Iterable[Table]:
        return (each for each in self.all_tables() if HOLE not in each.name)

    def entry(self, node: Node) -> str:
        if (hook := self.note(d.HOOK, node)) and self.confirms(hook):
            return "SQLAlchemy calls it"
        has_table = self.is_model(node) and self.table_of(node)
        return "a SQLAlchemy model, which has a table" if has_table else ""

    def migration_folders(self, node: Node) -> Sequence[str]:
        if node.index == FILE or not self._revisions or speaks_of_the_past(node.path):
            return ()
        kind = self.tree.symbol(node).kind
        if kind in (d.TABLE, d.COLUMN):
            is_stored = any(map(self.confirms, self.declarations_of(node)))
        elif kind == "class":
            is_stored = self.is_model(node) and bool(self.table_of(node))
        else:
            owner = self.parent(node)
            classes = (owner, *self.descendants(owner)) if self.column_name(node) else ()
            is_stored = any(self.is_model(each) and self.table_of(each) for each in classes)
        nearest = Applications(self.tree.view).nearest(node.path, self._revisions)
        return [folder_of(each) for each in nearest] if is_stored else ()

    @cached_property
    def _revisions(self) -> list[str]:
        """A path in each folder of Alembic's."""
        view = self.tree.view
        folders = (folder_of(path) for path in view.files if path.endswith("/env.py"))
        versions = (join(folder, "versions") for folder in folders)
        return [join(each, "_") for each in versions if view.under(each)]


FRAMEWORK = Models
