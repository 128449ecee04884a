"""Sorting schemas, migrations and models into databases, and asking one for a table or a column."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from graft.formats.sql.records import CLICKHOUSE
from graft.frameworks.core.base import Targets
from graft.frameworks.core.tree import Fact, Table
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.frameworks.sql.schema import Relation, Schema
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern

_ENGINES = {
    **{name: name for name in ("mysql", "oracle", "h2", "hsqldb", "duckdb", "db2", CLICKHOUSE)},
    **dict.fromkeys(("postgres", "postgresql", "pg", "pgsql", "psql", "pgx"), "postgres"),
    **dict.fromkeys(("sqlite", "sqlite3"), "sqlite"),
    **dict.fromkeys(("mssql", "sqlserver"), "mssql"),
    "mariadb": "mysql",
}
_MIGRATING = lazy_pattern(r"(?i)(?<![a-z])(?:migrat|alembic|evolutions|changelogs?/|upgrades?/)")
_VERSION = lazy_pattern(r"(?:[VvUuMm]|[a-z]+[_-])?(\d+(?:[._-]\d+)*)")
_UNDOING = lazy_pattern(r"(?:^|[/._-])(?:down|undo|rollback)\.sql$|/U\d[\d_.]*__|/revert/")
_SEEDING = lazy_pattern(r"(?:^|/)(?:seeds?|fixtures?|queries)/")
_LATEST = lazy_pattern(r"(?i)latest|structure|current|dump|snapshot|full")


def engine_named(text: str) -> str:
    """The last one that a path or a function's name has."""
    spaced = re.sub(
        r"(?i)(my|click|ms|postgre|pg)(?:sql|house)|sqlite", lambda m: f" {m[0].lower()} ", text
    )
    words = re.findall(r"[A-Z]?[a-z\d]+", spaced)
    return next((_ENGINES[w.lower()] for w in reversed(words) if w.lower() in _ENGINES), "")


def is_migration(path: str) -> bool:
    """Whether a file is a numbered step, or code such as `migrations.go` with all of them."""
    if migrating := _MIGRATING.search(path):
        parts = path[migrating.start() :].split("/")
        return any(map(_VERSION.match, parts)) or (len(parts) == 1 and not path.endswith(".sql"))
    name = path.rpartition("/")[2]
    is_numbered = name.endswith(".sql") and re.match(r"\d|V\d", name)
    return bool(is_numbered) and not _SEEDING.search(path)


def is_undoing(path: str) -> bool:
    return bool(_UNDOING.search(path))


def speaks_of_the_past(path: str) -> bool:
    """Whether a file's queries are written for the schema as it was at some time."""
    is_schema = path.endswith(".sql") and _LATEST.search(path.rpartition("/")[2])
    return is_migration(path) or (bool(_MIGRATING.search(path)) and not is_schema)


def _in_order(path: str) -> list[tuple[bool, list[int], str]]:
    versions = ((part, _VERSION.match(part)) for part in path.split("/"))
    return [
        (
            not version,
            [int(n[:30]) for n in re.findall(r"\d+", version[1] if version else "")],
            part,
        )
        for part, version in versions
    ]


class Database:
    """Up to three accounts of one schema: models, files that state it, and migrations.

    A query has to fit each account that claims to be current, so any of them can refuse a name.
    """

    def __init__(self, root: str, engine: str) -> None:
        self.root, self.engine = root, engine
        self.files: dict[str, Sequence[Fact]] = {}
        self.models: list[Table] = []

    @cached_property
    def _accounts(self) -> tuple[Schema, Schema, Schema]:
        models, stated, migrated = Schema(), Schema(), Schema()
        for model in self.models:
            models.add(model)
        steps = sorted(filter(is_migration, self.files), key=_in_order)
        others = sorted(self.files.keys() - set(steps))
        for path in others:
            stated.apply(self.files[path], is_migration=False)
        for path in steps:
            migrated.apply(self.files[path], is_migration=True)
        if any(map(_LATEST.search, others)) or _includes(stated, migrated):
            return models, stated, migrated
        # The stated schema is where the migrations start.
        for path in steps:
            stated.apply(self.files[path], is_migration=True)
        return models, Schema(), stated

    def relations(self) -> Iterator[tuple[str, Relation]]:
        return (each for account in self._accounts for each in account.tables.items())

    def table(self, name: str) -> Targets | None:
        """None if it was never heard of here."""
        _, stated, migrated = self._accounts
        found = [account.tables[name] for account in self._accounts if name in account.tables]
        if name in migrated.dropped:
            return MISSING
        if found and stated.tables and name not in stated.tables and self._is_stated_whole:
            return MISSING
        return ([node for table in found for node in table.nodes] or UNKNOWN) if found else None

    @cached_property
    def _is_stated_whole(self) -> bool:
        """Whether the stated schema is of the whole database, and not of some of its tables."""
        models, stated, migrated = self._accounts
        others = {*models.tables, *migrated.tables}
        return 2 * len(others.intersection(stated.tables)) > len(others)

    def column(self, table: str, name: str) -> Targets:
        found = [account.tables[table] for account in self._accounts if table in account.tables]
        nodes = [node for each in found for node in each.columns.get(name, ())]
        migrated = self._accounts[-1].tables.get(table)
        # Migrations that are not SQL may have added it, so theirs is the weakest word.
        judges = [each for each in found if each is not migrated or not nodes]
        if any(each.is_whole and name not in each.columns for each in judges):
            return MISSING
        return MISSING if migrated and name in migrated.dropped else nodes or UNKNOWN

    @cached_property
    def column_names(self) -> set[str]:
        """Those that any table has."""
        return {
            name
            for key, table in self.relations()
            for name in table.columns
            if self.column(key, name) is not MISSING
        }

    @cached_property
    def names(self) -> dict[Node, list[tuple[str, str]]]:
        """The table and the column that each symbol stands for, unless a migration undid it."""
        found: dict[Node, list[tuple[str, str]]] = {}
        migrated = self._accounts[-1]
        for key, table in self.relations():
            dropped = migrated.tables[key].dropped if key in migrated.tables else ()
            for name, nodes in (("", table.nodes), *table.columns.items()):
                for node in () if key in migrated.dropped or name in dropped else nodes:
                    found.setdefault(node, []).append((table.new_name or key, name))
        return found


def _includes(stated: Schema, migrated: Schema) -> bool:
    """Whether a schema already has most of what some migrations leave."""
    has = [
        key in stated.tables and name in stated.tables[key].columns
        for key, table in migrated.tables.items()
        for name in table.columns
    ]
    return 2 * sum(has) > len(has)
