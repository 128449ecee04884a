"""Schemas, migrations and queries. The parser is imported only once there is a statement."""

import re

from graft.formats.sql import fragments
from graft.formats.sql.records import Writer
from graft.formats.sql.text import Sql, statement
from graft.languages.recorder import Recorder
from graft.model.calls import Piece
from graft.model.patterns import lazy_pattern

FRAMEWORK = "sql"

_UNDOING = lazy_pattern(
    rb"(?im)^(?:-- ?(?:\+goose |\+migrate |migrate:)down|(?:--|# ---) !downs|-- ?//@undo"
    rb"|---- create above / drop below ----)"
)
"""What goose, sql-migrate, dbmate, Play, MyBatis and tern put before a migration's reverse."""
_DEFINING = lazy_pattern(r"(?i)create|alter|drop|rename")
_IGNORED = lazy_pattern(r"(?i)grant|revoke|comment")
_ROWS = lazy_pattern(r"(?i)(?:insert|replace)\b[^;']{0,4000}?\bvalues\b")
_MORE_THAN_ROWS = lazy_pattern(r"(?i)\b(?:on conflict|on duplicate|returning|select)\b")
_LONGEST_ROWS, _LONGEST = 4000, 200_000


def read(file: Recorder) -> None:
    undoing = _UNDOING.search(file.text)
    whole = Piece(0, undoing.start() if undoing else len(file.text), None)
    read_statements(Writer(file, Sql(file.text, [whole], has_escapes=False)))


def read_statements(writer: Writer) -> None:
    sql, filled = writer.sql, set[str]()
    for start, end in sql.statements():
        rows = _ROWS.match(sql.text, start, end)
        if rows and (
            end - start > _LONGEST_ROWS or not _MORE_THAN_ROWS.search(sql.text, start, end)
        ):
            # A dump has thousands of these, and its rows name nothing.
            if rows[0] not in filled:
                filled.add(rows[0])
                _read_statement(writer, start, rows.end(), " (1)")
        elif end - start <= _LONGEST and not _IGNORED.match(sql.text, start):
            _read_statement(writer, start, end)


def _read_statement(writer: Writer, start: int, end: int, ending: str = "") -> None:
    from graft.formats.sql.definitions import Definitions
    from graft.formats.sql.parse import parsed
    from graft.formats.sql.queries import Uses

    found = statement(writer.sql, start, end)
    if _DEFINING.match(found.text):
        Definitions(found, writer).record()
    elif tree := parsed(found.text + ending, writer.engine):
        Uses(found, writer).record(tree)
    else:
        text = re.sub(r"'[^']*'", lambda string: "'" * len(string[0]), found.text)
        fragments.read_sources(writer, text, start)
        fragments.read_columns(writer, text, writer.aliases, start)
