"""The tables and columns that JPA's entities are stored in."""

import re
from collections.abc import Iterable, Iterator, Sequence

from graft.frameworks.core.annotations import Annotations, at
from graft.frameworks.core.base import Targets
from graft.frameworks.core.tree import Fact, Table
from graft.frameworks.core.values import MISSING, UNKNOWN, Absent
from graft.frameworks.spring.project import Spring, module_of
from graft.frameworks.sql import RawSql
from graft.languages.builder import Draft
from graft.languages.recorder import Recorder
from graft.languages.rules import folder_of
from graft.model import facts as f
from graft.model.calls import Argument
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import DECLARATION, HOLE, KEY_USE, NOTE, records_key

_TABLE, _COLUMN, _JOIN_TABLE = "mapped table", "mapped column", "join table"
_ENTITY = "entity"
_NO_COLUMN = (
    *("OneToMany", "ManyToMany", "ElementCollection", "Transient", "Formula"),
    *("Embedded", "EmbeddedId", "JoinTable", "JoinColumns", "MapsId"),
)
_TO_ONE = ("ManyToOne", "OneToOne")
_NAMING = "Entity|(?:Collection)?Table|(?:Join)?Column"
_TOOLS = {"flyway": ("db/migration",), "liquibase": ("db/changelog", "config/liquibase")}


class Tables(Spring):
    packages = ("javax.persistence", "jakarta.persistence")
    distributions = (*packages, *Spring.distributions)
    decorators = "|".join([*_NO_COLUMN, *_TO_ONE, _NAMING, "MappedSuperclass|Inheritance"])

    # --- For each blob ---

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        annotations = Annotations(file)
        for symbol in file.symbols:
            if symbol.kind == "class":
                _describe(symbol, annotations, file)
            elif symbol.kind == f.FIELD and not symbol.flags & f.STATIC:
                for call in annotations.on(symbol.parent, "Entity", "MappedSuperclass"):
                    at(file, call, symbol.index)
                    _store(symbol, annotations, file)

    # --- Models ---

    def _entity(self, node: Node) -> Fact | None:
        return next(filter(self.confirms, self.notes_on(node, _ENTITY)), None)

    def _table_of(self, entity: Node) -> str:
        """By default, a whole hierarchy is in the table of its root."""
        notes = list(filter(None, map(self._entity, self.lineage(entity))))
        return notes[0 if notes[-1].text("is_split") else -1].key if notes else ""

    def _tables_with(self, holder: Node) -> list[str]:
        """A mapped superclass's fields are in the tables of the first entities below it."""
        if self._entity(holder):
            return [self._table_of(holder)]
        roots = (e for e in self.family(holder) if not any(map(self._entity, self.lineage(e)[1:])))
        return list(dict.fromkeys(filter(None, map(self._table_of, roots))))

    def _columns(self, holder: Node) -> list[Fact]:
        uses = self.tree.facts(holder.path, KEY_USE, self.name)
        return [use for use in uses if use.kind == _COLUMN and self.parent(use.node) == holder]

    def tables(self) -> Iterator[Table]:
        for note in self.find(NOTE, _ENTITY):
            uses = (use for each in self.lineage(note.node) for use in self._columns(each))
            columns = {_spellings(use.key)[0]: use.node for use in uses if HOLE not in use.key}
            # Discriminators, embedded values and the other side's keys are not worked out.
            yield Table(note.node, _spellings(self._table_of(note.node))[0], columns, False)

    # --- Schemas ---

    @property
    def _sql(self) -> RawSql:
        sql = self.tree.framework("sql")
        assert isinstance(sql, RawSql)
        return sql

    def _in_schemas(self, verdicts: Iterable[Targets | None]) -> list[Node]:
        """Without the entities, which raw SQL knows under the same names."""
        nodes = (node for each in verdicts if not isinstance(each, Absent) for node in each or ())
        return [node for node in dict.fromkeys(nodes) if not self.is_jvm(node.path)]

    def _schema_tables(self, path: str, name: str) -> list[Node]:
        return self._in_schemas(self._sql.table(path, each) for each in _spellings(name))

    def targets(self, use: Fact) -> Targets:
        if use.kind != _COLUMN:
            is_own = use.kind == _JOIN_TABLE or self._table_of(use.node) == use.key
            if not is_own:
                return ()
            return self._schema_tables(use.path, use.key) or (
                MISSING if self._has_schema(use.path) else UNKNOWN
            )
        tables = [
            e for e in self._tables_with(self.parent(use.node)) if self._schema_tables(use.path, e)
        ]
        columns = self._in_schemas(
            self._sql.column(use.path, spelled, name)
            for table in tables
            for spelled in _spellings(table)
            for name in _spellings(use.key)
        )
        return columns or (MISSING if tables else ())

    def _has_schema(self, path: str) -> bool:
        """Without one in SQL, Hibernate or a changelog in XML makes the tables."""
        having = self.tree.view.having(records_key("sql", DECLARATION, "table"))
        return any(self.sees(path, each) for each in having)

    def keys(self, node: Node) -> Iterator[tuple[str, str]]:
        if node.index != FILE and self.tree.symbol(node).kind in ("table", "column"):
            for _, name in self._sql.keys(node):
                yield from ((kind, name) for kind in (_TABLE, _JOIN_TABLE, _COLUMN))

    def migration_folders(self, node: Node) -> Sequence[str]:
        holder = self.parent(node)
        if node.index == FILE or not any(
            use.node == node and self.confirms(use) for use in self._columns(holder)
        ):
            return ()
        resources = f"{module_of(node.path)}/src/main/resources".lstrip("/")
        found = [
            f"{resources}/{folder}"
            for tool, folders in _TOOLS.items()
            if self.tree.depends(node.path, (f"org.{tool}", f"org.{tool}db", f"{tool}-core"))
            for folder in folders
        ]
        for name in self._tables_with(holder):
            found += [folder_of(each.path) for each in self._schema_tables(node.path, name)]
        return list(dict.fromkeys(filter(None, found)))


def _spellings(name: str) -> list[str]:
    """By Spring Boot's naming strategy, and by JPA's own."""
    name = name.strip('`"[]')
    snake = re.sub(r"(?<=[a-z\d])(?=[A-Z][a-z\d])", "_", name)
    return list(dict.fromkeys((snake.lower(), name.lower())))


def _named(annotations: Annotations, symbol: Draft, *names: str) -> Argument | None:
    given = (call.argument(None, "name") for call in annotations.on(symbol.index, *names))
    return next(filter(None, given), None)


def _describe(symbol: Draft, annotations: Annotations, file: Recorder) -> None:
    for call in annotations.on(symbol.index, "Entity"):
        at(file, call)
        name = _named(annotations, symbol, "Table") or _named(annotations, symbol, "Entity")
        ways = (
            each.argument(None, "strategy") for each in annotations.on(symbol.index, "Inheritance")
        )
        is_split = any(each and "SINGLE" not in each.spelling for each in ways)
        file.note(_ENTITY, name or symbol.short, details={"is_split": "yes" * is_split})
        file.use_key(_TABLE, name or symbol.short, line=name.line if name else symbol.line)


def _store(field: Draft, annotations: Annotations, file: Recorder) -> None:
    if table := _named(annotations, field, "JoinTable", "CollectionTable"):
        file.use_key(_JOIN_TABLE, table, line=table.line)
    relations = annotations.on(field.index, *_TO_ONE)
    if annotations.on(field.index, *_NO_COLUMN) or any("mappedBy" in c.keywords for c in relations):
        return
    name = _named(annotations, field, "Column", "JoinColumn")
    usual = field.short + "_id" * bool(relations)
    file.use_key(_COLUMN, name or usual, line=name.line if name else field.line)


FRAMEWORK = Tables
