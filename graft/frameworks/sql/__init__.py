"""Tables and columns, from schemas, migrations and models to the SQL that names them."""

from collections.abc import Iterator, Sequence

from graft.formats.sql import records as r
from graft.frameworks.core.applications import Applications
from graft.frameworks.core.base import Framework, Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Absent
from graft.frameworks.sql import strings
from graft.frameworks.sql.databases import Database, engine_named, is_undoing, speaks_of_the_past
from graft.languages.recorder import Recorder
from graft.languages.rules import ancestors
from graft.model.facts import CALLABLE_KINDS, FILE
from graft.model.graph import Node
from graft.model.records import DECLARATION, HOLE, LABELLING, NOTE, Label, records_key
from graft.model.roles import PRODUCTION, role_of

_SYSTEM_TABLES = ("sqlite_", "pg_", "dual")


class RawSql(Framework):
    strings = strings.TRIGGER

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        strings.read(file)

    # --- Databases ---

    @remembered(())
    def _databases(self) -> Sequence[Database]:
        view, applications = self.tree.view, Applications(self.tree.view)
        found: dict[tuple[str, str], Database] = {}

        def database(root: str, engine: str) -> Database:
            return found.setdefault((root, engine), Database(root, engine))

        for path in sorted({*view.having(records_key(self.name))} & {*view.having(LABELLING)}):
            facts = [
                Fact(self.tree, path, record)
                for record in view.records(path)
                if record.framework == self.name and record.role in (DECLARATION, NOTE)
            ]
            if facts and not is_undoing(path):
                engine = engine_named(path) or max(fact.text("engine") for fact in facts)
                database(self._root(path, applications), engine).files[path] = facts
        for model in self.tree.tables():
            database(applications.of(model.node.path), "").models.append(model)
        return list(found.values())

    @staticmethod
    def _root(path: str, applications: Applications) -> str:
        """What a test or an example creates is no part of the application's schema."""
        if role_of(path) == PRODUCTION:
            return applications.of(path)
        return path.rpartition("/")[0] if path.endswith(".sql") else path

    @remembered(())
    def _around(self, path: str, engine: str) -> Sequence[Sequence[Database]]:
        """Those that a query may run on, the likeliest first."""
        roots = [path, *ancestors(path)]
        databases = self._databases()
        levels = [[each for each in databases if each.root == root] for root in roots]
        if not any(levels[1:]):
            levels.append([each for each in databases if role_of(each.root + "/x") == PRODUCTION])
        found: list[list[Database]] = []
        for level in levels:
            named = [each for each in level if engine and each.engine == engine]
            general = [each for each in level if each.engine != r.CLICKHOUSE]
            if named:
                found += [named, [each for each in level if not each.engine]]
            else:
                found += [general, [each for each in level if each not in general]]
        return list(filter(None, found))

    def _having(self, path: str, engine: str, table: str) -> list[Database]:
        levels = (
            [d for d in each if d.table(table) is not None] for each in self._around(path, engine)
        )
        return next(filter(None, levels), [])

    # --- For other frameworks too ---

    def table(self, path: str, name: str, engine: str = "") -> Targets:
        """What a table's name means in a file. Nothing, in a project without a schema."""
        name = name.lower()
        if having := self._having(path, engine, name):
            return _combined([each.table(name) or UNKNOWN for each in having])
        if name.startswith(_SYSTEM_TABLES) or not self._around(path, engine):
            return ()
        return UNKNOWN if HOLE in name else MISSING

    def column(self, path: str, table: str, name: str, engine: str = "") -> Targets | None:
        """None if the table is not known, or is gone."""
        table = table.lower()
        having = [d for d in self._having(path, engine, table) if d.table(table) is not MISSING]
        return _combined([each.column(table, name.lower()) for each in having]) if having else None

    def added_foreign_keys(self) -> Iterator[tuple[Node, Node, Node]]:
        """Each as its table, its column, and the table that it leads to."""
        for note in self.find(NOTE, r.FOREIGN_KEY):
            path, table = note.path, note.text("table")
            column = self.column(path, table, note.text("column"))
            ends = (self.table(path, table), column, self.table(path, note.key))
            nodes = [each[0] for each in ends if each and not isinstance(each, Absent)]
            if len(nodes) == len(ends) and not is_undoing(path):
                yield nodes[0], nodes[1], nodes[2]

    # --- Hooks ---

    def targets(self, use: Fact) -> Targets:
        if speaks_of_the_past(use.site):
            return ()
        owner = "" if use.record.owner == FILE else self.tree.symbol(use.node).name
        engine = use.text("engine") or engine_named(f"{use.path}/{owner}")
        if use.kind == r.TABLE_USE:
            return self.table(use.site, use.key, engine)
        verdicts, tables = list[Targets | None](), list[str]()
        for scope in use.text("tables").split("|"):
            tables += (named := [name.lower() for name in scope.split(",") if name])
            verdicts += (found := [self.column(use.site, t, use.key, engine) for t in named])
            if nodes := [
                n for each in found if each and not isinstance(each, Absent) for n in each
            ]:
                return nodes
        certainty = use.text("certainty")
        if certainty == r.MAYBE or not any(verdicts):
            return ()
        # A table that a hole brings in could have the column, if any table has.
        having = (d for table in tables for d in self._having(use.site, engine, table))
        is_open = certainty == r.OPEN and any(use.key in each.column_names for each in having)
        return UNKNOWN if is_open or any(each is not MISSING for each in verdicts) else MISSING

    def _names(self, node: Node) -> list[tuple[str, str]]:
        return [name for each in self._databases() for name in each.names.get(node, ())]

    def label(self, declaration: Fact) -> Label | None:
        """What a later migration dropped is no symbol, and what it renamed has its new name."""
        name = self.tree.symbol(declaration.node).name
        for table, column in self._names(declaration.node)[:1]:
            spelled, dot, rest = name.partition(".") if column else (name, "", "")
            owner = spelled if spelled.lower() == table.lower() else table
            return Label(owner + dot + (declaration.text("name") or rest), declaration.kind)
        return None

    def keys(self, node: Node) -> Iterator[tuple[str, str]]:
        if node.index != FILE and self.tree.symbol(node).kind not in CALLABLE_KINDS:
            for table, column in self._names(node):
                yield (r.COLUMN_USE, column) if column else (r.TABLE_USE, table)


def _combined(verdicts: list[Targets]) -> Targets:
    """A query that may run on several databases is broken only if it fits none."""
    nodes = [node for each in verdicts if not isinstance(each, Absent) for node in each]
    return nodes or (UNKNOWN if UNKNOWN in verdicts else MISSING)


FRAMEWORK = RawSql
