"""What is recorded of SQL. Names in keys are in lower case, as most engines compare them."""

import re

from graft.formats.sql.text import HOLE_SIZE, Sql
from graft.languages.builder import Draft
from graft.languages.recorder import Details, Recorder
from graft.model.patterns import lazy_pattern
from graft.model.records import Text
from graft.model.tuples import NamedTuple

TABLE, COLUMN = "table", "column"
TABLE_USE, COLUMN_USE = "sql table", "sql column"
DROP_TABLE, DROP_COLUMN, RENAME_TABLE, UNREAD = "drop table", "drop column", "rename", "unread"
"""Notes. The last is of a table that was changed in a way that is not understood."""
FOREIGN_KEY = "foreign key"
"""A note, for one that no SQL inside its table's definition shows."""
SURE, OPEN, MAYBE = "", "open", "maybe"
"""A name is a column of the tables listed; or of one that is not; or perhaps no column at all."""
CLICKHOUSE = "clickhouse"

_CLICKHOUSE = lazy_pattern(
    r"\{\w+: ?[A-Z]\w*[}(]|MergeTree"
    r"|\b(?:uniq|uniqExact|countIf|sumIf|argM(?:in|ax)|toStartOf\w+)\("
)


class Name(NamedTuple):
    """An identifier, without its quotes, by its range in an `Sql`."""

    start: int
    end: int
    key: str
    """Empty if a hole is part of it."""


class Writer:
    def __init__(self, file: Recorder, sql: Sql) -> None:
        self._file, self.sql = file, sql
        self.engine = CLICKHOUSE if _CLICKHOUSE.search(sql.text) else ""
        self.aliases: dict[str, Text] = {}
        """Each name by which a table was called so far."""

    def name(self, start: int, end: int, is_known: bool = True) -> Name:
        return Name(start, end, self.sql.spelling(start, end).lower() if is_known else "")

    def table_key(self, name: Name) -> Text:
        """A table's name may be a constant of the code around. Empty if it is not known."""
        if name.key:
            return (name.key,)
        code = self.sql.holes.get(name.end - HOLE_SIZE, ())
        is_name = len(code) == 1 and code[0] and re.fullmatch(r"\w+", str(code[0]))
        return code if is_name and name.end - name.start <= HOLE_SIZE else ()

    def _line(self, name: Name) -> int:
        return self._file.line_at(self.sql.origin(name.start))

    def use_table(self, name: Name, alias: str = "") -> None:
        if key := self.table_key(name):
            self.aliases[alias or name.key] = key
            details = {"engine": self.engine}
            self._file.use_key(TABLE_USE, key, line=self._line(name), details=details)

    def use_column(self, name: Name, scopes: list[list[Text]], certainty: str = SURE) -> None:
        """`scopes` are the tables of each query around the name, innermost first."""
        parts = [p for scope in scopes for table in (*scope, ("|",)) for p in (*table, ",")]
        if name.key and any(scopes):
            is_plain = all(type(part) is str for part in parts)
            tables = "".join(map(str, parts)) if is_plain else tuple(parts)
            details = {"tables": tables, "certainty": certainty, "engine": self.engine}
            self._file.use_key(COLUMN_USE, name.key, line=self._line(name), details=details)

    def note(self, kind: str, name: Name, details: Details | None = None) -> None:
        self._file.note(kind, name.key, line=self._line(name), details=details)

    def declare_table(self, name: Name, start: int, end: int, details: Details) -> Draft:
        return self._declare(TABLE, name, start, end, {**details, "engine": self.engine})

    def declare_column(self, table: Name, name: Name, end: int, is_listed: bool = False) -> None:
        """`is_listed`: by the statement that creates its table."""
        details = {"table": table.key, "listed": "yes" * is_listed}
        symbol = self._declare(COLUMN, name, name.start, end, details)
        symbol.name = f"{self.sql.spelling(table.start, table.end)}.{symbol.short}"

    def _declare(self, kind: str, name: Name, start: int, end: int, details: Details) -> Draft:
        file, sql = self._file, self.sql
        low, high = sql.origin(start), sql.origin(end - 1) + 1
        low -= file.text[low - 1 : low] in (b'"', b"`", b"[") and kind == COLUMN
        return file.declare(
            kind,
            sql.spelling(name.start, name.end),
            key=name.key,
            span=file.span(low, max(low + 1, high)),
            line=self._line(name),
            details=details,
        )
