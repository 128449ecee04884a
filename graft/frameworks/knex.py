"""Knex's schema builder and query builder, recorded as the SQL that they stand for."""

import re

from graft.formats.sql import records as r
from graft.frameworks.core.base import Framework
from graft.languages.recorder import Details, Recorder
from graft.model.calls import Argument, Call
from graft.model.facts import FILE

_TYPES = (
    "(?:big)?[iI]ncrements|integer|bigInteger|(?:big|tiny|small|medium)int|text|string|float|double"
    "|decimal|boolean|date|date[tT]ime|time|timestamp|binary|enum?|jsonb?|uuid|geo(?:metr|graph)y"
    "|point|specificType"
)
_CREATES, _ALTERS = "createTable(?:IfNotExists)?", "alterTable|table"
_ON_SCHEMA = f"{_CREATES}|{_ALTERS}|dropTable(?:IfExists)?|renameTable"
_ON_TABLE = f"{_TYPES}|timestamps|dropColumns?|renameColumn|foreign"
_CONNECTIONS, _SOURCES = "knex|db|trx|tx", "from|into|table"
_JOINS = "join|(?:inner|left|right|cross|(?:left|right|full)Outer)Join"
_OF_ONE_COLUMN = (
    "(?:where|(?:and|or)Where)(?:Not)?(?:In|Null|Between|I?Like)?"
    "|insert|update|(?:in|de)crement|pluck|sum|avg|min|max"
)
_OF_RESULTS = "select|first|returning|distinct|groupBy|orderBy"
"""These may also name an alias."""
_IN_QUERIES = "|".join((_CONNECTIONS, _SOURCES, _JOINS, _OF_ONE_COLUMN, _OF_RESULTS))
_TABLE = r"(?:\w+\.)?(\w+)(?: as (\w+))?"
_COLUMN = r"(?:(\w+)\.)?(\w+)(?: as \w+)?"


class Knex(Framework):
    calls = f"{_ON_SCHEMA}|{_ON_TABLE}|references|inTable|alter|{_IN_QUERIES}"

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        file.framework = "sql"
        inside: dict[int, list[Call]] = {}
        for call in file.calls:
            if call.receiver and call.receiver.spelling.isidentifier():
                statement = next(filter(_is_on_schema, call.around()), None)
                inside.setdefault(id(statement), []).append(call)
        for call in file.calls:
            file.code.owner = call.owner
            if not _is_on_schema(call):
                _read_query(call, file)
            elif not _undoes(call, file):
                _read_statement(call, inside.get(id(call), []), file)


# --- Schemas ---


def _is_on_schema(call: Call) -> bool:
    if not re.fullmatch(_ON_SCHEMA, call.name):
        return False
    return call.name != "table" or (len(call.args) == 2 and call.args[1].is_function)


def _undoes(call: Call, file: Recorder) -> bool:
    owner = call.owner
    while owner != FILE and file.symbols[owner].short != "down":
        owner = file.symbols[owner].parent
    return owner != FILE


def _read_statement(call: Call, steps: list[Call], file: Recorder) -> None:
    name = call.string(0) or ""
    if not re.fullmatch(r"\w+", name):
        return
    if call.name.startswith("dropTable"):
        file.note(r.DROP_TABLE, name.lower(), line=call.line)
    elif call.name == "renameTable":
        if new := call.string(1):
            file.note(r.RENAME_TABLE, name.lower(), line=call.line, details={"to": new})
    elif re.fullmatch(_CREATES, call.name):
        details = {"if absent": "yes" * call.name.endswith("Exists")}
        span = file.span(call.args[0].span.start, call.span.end)
        with file.declare(r.TABLE, name, key=name.lower(), span=span, details=details):
            _read_steps(call, name, steps, file)
    else:
        _read_steps(call, name, steps, file)


def _read_steps(statement: Call, table: str, steps: list[Call], file: Recorder) -> None:
    is_understood = _is_all_in_view(statement, steps, file)
    details = {"table": table.lower(), "listed": "yes" * statement.name.startswith("create")}
    for step in steps:
        named = [text for each in step.args for text in each.strings]
        added: list[str] = []
        if step.name == "timestamps":
            is_camel = any(b"useCamelCase" in _text(each, file) for each in step.args)
            is_camel |= [each.spelling for each in step.args[2:]] == ["true"]
            added = ["createdAt", "updatedAt"] if is_camel else ["created_at", "updated_at"]
        elif re.fullmatch(_ON_TABLE, step.name) and step.args and not step.args[0].strings:
            is_understood = False
        elif step.name.startswith(("dropColumn", "renameColumn")):
            added = named[1:2] if step.name == "renameColumn" else []
            for column in named[:1] if added else named:
                file.note(r.DROP_COLUMN, column.lower(), line=step.line, details=details)
        elif re.fullmatch(_TYPES, step.name) and all(c.name != "alter" for c in step.later()):
            added = named[:1] or ["id"]
        for column in added:
            _declare_column(step, table, column, details, file)
        _read_foreign_key(step, table, named, file)
    if not is_understood:
        file.note(r.UNREAD, table.lower(), line=statement.line)


def _declare_column(step: Call, table: str, column: str, details: Details, file: Recorder) -> None:
    # A symbol's name holds only words of its file, so an implied column's is in its label.
    is_implied = not any(column in each.strings for each in step.args)
    name = step.name if is_implied else column
    details = {**details, "name": column * is_implied}
    symbol = file.declare(r.COLUMN, name, key=column.lower(), span=step.span, details=details)
    symbol.name = f"{table}.{name}"


def _is_all_in_view(statement: Call, steps: list[Call], file: Recorder) -> bool:
    """False if the builder is handed to a function, which may add any column."""
    body, builder = statement.argument(1), steps[0].receiver if steps else None
    if body is None or builder is None:
        return False
    bare = rb"(?<![\w$.\"'])%b(?![\w$\"']|\s*\.)" % re.escape(builder.spelling.encode())
    return len(re.findall(bare, _text(body, file))) == 1


def _text(given: Argument, file: Recorder) -> bytes:
    return file.text[given.span.start : given.span.end]


def _read_foreign_key(step: Call, table: str, columns: list[str], file: Recorder) -> None:
    """`.references("id").inTable("users")`, or `.references("users.id")`."""
    given = {each.name: each.string(0) or "" for each in step.later()}
    other = given.get("inTable") or given.get("references", "").rpartition(".")[0]
    if other and columns:
        details = {"table": table.lower(), "column": columns[0].lower()}
        file.note(r.FOREIGN_KEY, other.lower(), line=step.line, details=details)


# --- Queries ---


def _read_query(call: Call, file: Recorder) -> None:
    chain = [*reversed(list(call.earlier())), call, *call.later()]
    if table := _table_named_by(call, chain):
        file.use_key(r.TABLE_USE, table[1].lower(), line=call.args[0].line)
    if re.fullmatch(_JOINS, call.name) and table:
        given = call.args[1:]
    elif re.fullmatch(_OF_ONE_COLUMN, call.name) or call.name == "orderBy":
        given = call.args[:1]
    else:
        given = call.args if re.fullmatch(_OF_RESULTS, call.name) else []
    tables = {m[2] or m[1]: m[1] for each in chain if given and (m := _table_named_by(each, chain))}
    certainty = r.MAYBE if re.fullmatch(_OF_RESULTS, call.name) else r.SURE
    for argument in given:
        for item in argument.each:
            for name in [key for key, _ in item.pairs] or [item]:
                _use_column(name, tables, certainty, file)


def _table_named_by(call: Call, chain: list[Call]) -> re.Match[str] | None:
    if re.fullmatch(_JOINS, call.name):
        names_one = len(call.args) > 1
    elif re.fullmatch(_SOURCES, call.name):
        starts = (each.receiver.spelling if each.receiver else each.name for each in chain)
        names_one = any(re.fullmatch(_CONNECTIONS, each.rpartition(".")[2]) for each in starts)
    else:
        names_one = bool(re.fullmatch(_CONNECTIONS, call.name))
    return re.fullmatch(_TABLE, call.string(0) or "") if names_one else None


def _use_column(name: Argument, tables: dict[str, str], certainty: str, file: Recorder) -> None:
    """`tables` are those of its chain, each by its alias."""
    if match := re.fullmatch(_COLUMN, name.string or ""):
        among = [tables.get(match[1], match[1])] if match[1] else list(tables.values())
        details: Details = {"tables": ",".join(among), "certainty": "" if match[1] else certainty}
        if among:
            file.use_key(r.COLUMN_USE, match[2].lower(), line=name.line, details=details)


FRAMEWORK = Knex
