"""Which classes are SQLAlchemy's models, the tables that they have, and how relations join them."""

import re
from collections.abc import Iterator, Mapping, Sequence

from graft.frameworks.core.applications import Applications
from graft.frameworks.core.base import is_within, remembered
from graft.frameworks.core.classes import Classes
from graft.frameworks.core.tree import Fact, Table
from graft.frameworks.core.values import UNKNOWN, Definition, Instance, Typed, Values
from graft.frameworks.sql.databases import speaks_of_the_past
from graft.frameworks.sqlalchemy import declarations as d
from graft.frameworks.sqlalchemy.declarations import MODELS, QUERY
from graft.languages.rules import closeness
from graft.model import facts as f
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, NOTE

_DECLARATIVE = lazy_pattern(
    r"sqlalchemy\..*(?:DeclarativeBase(?:NoMeta)?|(?:declarative|generate)_base\(\))$"
    r"|flask_sqlalchemy\.(?:.*\.)?Model$|sqlmodel\.(?:main\.)?SQLModel$"
)


class Schema(Classes):
    packages = ("sqlalchemy", "flask_sqlalchemy", "sqlmodel")
    distributions = ("sqlalchemy", "flask-sqlalchemy", "sqlmodel")

    @remembered({})
    def notes_in(self, path: str) -> Mapping[tuple[str, int], Fact]:
        """By their kind and symbol."""
        return {(n.kind, n.record.owner): n for n in self.tree.facts(path, NOTE, MODELS)}

    def note(self, kind: str, node: Node) -> Fact | None:
        return self.notes_in(node.path).get((kind, node.index))

    @remembered(False)
    def is_model(self, node: Node) -> bool:
        """A base or an abstract class is one too."""
        if not self.is_class(node):
            return False
        if any(map(_DECLARATIVE.match, self.tree.bases(node))):
            return True
        notes = (self.note(d.BASE, each) for each in self.tree.supertypes(node))
        return any(each and each.text("is_subject") for each in notes)

    def derives_from(self, model: Node, package: str) -> bool:
        return any(is_within(base, (package,)) for base in self.tree.bases(model))

    @remembered(())
    def models(self) -> Sequence[Node]:
        classes = (note.node for note in self.tree.find(MODELS, NOTE, d.CLASS))
        return [
            each for each in classes if not speaks_of_the_past(each.path) and self.is_model(each)
        ]

    def models_in(self, values: Values) -> list[Node]:
        """Those that some classes, objects or collections are of."""
        found: list[Node] = []
        for value in values:
            if type(value) is Typed and value.args:
                found += self.models_in(value.args[-1 if "ict" in value.name else 0])
            elif (type(value) is Instance or type(value) is Definition) and self.is_model(
                value.node
            ):
                found.append(value.node)
        return list(dict.fromkeys(found))

    def named(self, path: str, spelled: str) -> list[Node]:
        """The model that a name means in a registry. Modules may come before it."""
        name = spelled.rpartition(".")[2]
        paths = Applications(self.tree.view).nearest(path, self.tree.view.having(f.DEFINES + name))
        places = (self.tree.child(Node(each, f.FILE), name) for each in paths)
        found = [node for node in places if node and self.is_model(node)]
        return sorted(
            found, key=lambda n: (not self.table_of(n), n.path != path, -closeness(path, n.path))
        )[:1]

    # --- Tables ---

    @remembered("")
    def table_of(self, model: Node) -> str:
        """Empty if it has none, and with a `HOLE` if a function computes it."""
        if self.tree.child(model, "__abstract__"):
            return ""
        short = self.tree.symbol(model).short
        if self.derives_from(model, "sqlmodel"):
            heading = self.note(d.CLASS, model)
            if not (heading and heading.text("is_table")):
                return ""
        if stated := self.note(d.TABLE_NAME, model):
            return stated.key
        if self._is_abstract(model):
            return ""
        if self.declared_in(model, "__tablename__") or self.declared_in(model, "__table__"):
            return HOLE
        if self.derives_from(model, "sqlmodel"):
            return short.lower()
        parents = filter(self.is_model, self.tree.supertypes(model)[1:])
        inherited = next(filter(None, map(self.table_of, parents)), "")
        if inherited or not self.derives_from(model, "flask_sqlalchemy"):
            return inherited
        return re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", "_", short).lower()

    def _is_abstract(self, model: Node) -> bool:
        symbol = self.tree.symbol(model)
        source = self.tree.view.source(model.path)[symbol.start : symbol.end]
        return bool(re.search(rb"__abstract__\W*= ?True|\(.*\bDeclarativeBase\b.*\):", source))

    def column_name(self, field: Node) -> str:
        """Empty if it is no column. SQLModel stores every attribute that has a type."""
        if noted := self.note(d.COLUMN, field):
            return noted.key
        symbol, owner = self.tree.symbol(field), self.parent(field)
        if symbol.kind not in f.VALUE_KINDS or symbol.flags & f.ASSIGNED or symbol.short[0] == "_":
            return ""
        if self.note(d.RELATION, field) or not self.is_class(owner):
            return ""
        source = self.tree.view.source(field.path)[symbol.start : symbol.end]
        is_typed = re.match(rb"\w+ ?:(?! ?ClassVar)", source) and self.derives_from(
            owner, "sqlmodel"
        )
        return symbol.short if is_typed else ""

    @remembered({})
    def columns_of(self, model: Node) -> Mapping[str, Node]:
        fields = (
            field
            for owner in reversed(self.tree.supertypes(model))
            for field in self.tree.children(owner, f.VALUE_KINDS).values()
        )
        return {name: each for each in fields if (name := self.column_name(each))}

    def is_closed(self, model: Node) -> bool:
        """Whether all of a model's bases are known."""
        known = (*self.packages, "flask_login", "pydantic", "abc", "typing")
        return all(is_within(base, known) for base in self.outside_bases(model))

    @remembered(())
    def all_tables(self) -> Sequence[Table]:
        found: dict[tuple[str, str], Table] = {}
        applications = Applications(self.tree.view)
        for model in self.models():
            if name := self.table_of(model):
                is_whole = self.is_closed(model) and not self._may_have_more(model)
                table = Table(model, name, self.columns_of(model), is_whole)
                key = (applications.of(model.path), name if HOLE not in name else str(model))
                # Subclasses without a table of their own add columns to their parent's.
                first = found.setdefault(key, table)
                columns = {**table.columns, **first.columns}
                found[key] = first._replace(columns=columns, is_whole=first.is_whole and is_whole)
        return [*found.values(), *self._core_tables()]

    def _may_have_more(self, model: Node) -> bool:
        """A function may declare a column, or the database may be asked for them."""
        notes = (n for c in self.tree.supertypes(model) for n in self.notes_in(c.path).values())
        lineage = set(self.tree.supertypes(model))
        return not self.columns_of(model) or any(
            n.kind == d.HOOK and n.key == "declared_attr" and self.parent(n.node) in lineage
            and not self.tree.symbol(n.node).short.startswith("__")
            for n in notes
        )  # fmt: skip

    def _core_tables(self) -> Iterator[Table]:
        for table in self.tree.find(MODELS, DECLARATION, d.TABLE):
            if self.confirms(table) and not speaks_of_the_past(table.path):
                columns = self.core_columns(table.node)
                yield Table(
                    table.node, table.key, columns, bool(columns and not table.text("is_open"))
                )

    def core_columns(self, table: Node) -> dict[str, Node]:
        declared = self.tree.facts(table.path, DECLARATION, MODELS)
        return {each.key: each.node for each in declared if self.parent(each.node) == table}

    def tables_named(self, path: str, name: str) -> list[Table]:
        """One whose name is computed is taken to be called after its class."""
        found = [
            each
            for each in self.all_tables()
            if each.name == name
            or (HOLE in each.name and _stem(self.tree.symbol(each.node).short) == _stem(name))
        ]
        kept = Applications(self.tree.view).nearest(path, {each.node.path for each in found})
        return [each for each in found if each.node.path in kept]

    # --- Relations ---

    @remembered(())
    def related(self, field: Node) -> Sequence[Node]:
        if (relation := self.note(d.RELATION, field)) is None:
            return ()
        stated = self.tree.values(field.path, relation.expr("to"))
        return self.models_in(stated) or (
            self.named(field.path, relation.key) if relation.key else []
        )

    def is_many(self, field: Node) -> bool:
        """Unless it is said, the side that has the foreign key holds one object."""
        relation = self.note(d.RELATION, field)
        if relation and (shape := relation.text("shape")):
            return shape != "one"
        owner = self.parent(field)
        notes = (self.note(d.COLUMN, each) for each in self.columns_of(owner).values())
        referred = {
            _stem(n.text("refers").rpartition(".")[0].rpartition(".")[2]) for n in notes if n
        }
        far = [each for each in self.related(field) if each != owner]
        names = {
            name for each in far for name in (self.table_of(each), self.tree.symbol(each).short)
        }
        return referred.isdisjoint(map(_stem, filter(None, names)))

    @remembered({})
    def backrefs(self) -> Mapping[str, Sequence[Fact]]:
        found: dict[str, list[Fact]] = {}
        for relation in self.tree.find(MODELS, NOTE, d.RELATION):
            if name := relation.text("backref"):
                found.setdefault(name, []).append(relation)
        return found

    def reverse(self, model: Node, name: str) -> Definition | None:
        """The relation that gives a model a member, with what that holds."""
        lineage = set(self.tree.supertypes(model))
        for relation in self.backrefs().get(name, ()):
            if not lineage.isdisjoint(self.related(relation.node)):
                is_many = relation.text("is_shared") or not self.is_many(relation.node)
                is_many = is_many and not relation.text("is_single")
                return Definition(
                    relation.node, holding([self.parent(relation.node)], bool(is_many))
                )
        return None


def holding(models: Sequence[Node], is_many: bool) -> Values:
    held: Values = tuple(map(Instance, models)) or (UNKNOWN,)
    return (Typed(QUERY, (held, held)),) if is_many else held


def _stem(name: str) -> str:
    return name.replace("_", "").lower().removesuffix("s")
