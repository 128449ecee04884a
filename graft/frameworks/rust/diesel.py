"""Diesel: the modules that `table!` makes, and the columns that derived traits give to fields."""

import re
from collections.abc import Iterator, Sequence
from typing import ClassVar, cast

from graft.frameworks.core.base import Framework, Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import Definition, Instance, Outside, Value, Values
from graft.frameworks.sql import RawSql
from graft.frameworks.sql.databases import engine_named
from graft.languages.builder import Draft
from graft.languages.recorder import Recorder
from graft.languages.rules import ancestors, join
from graft.model import facts as f
from graft.model.calls import ON_OTHER, BlockRole, Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern

_TABLE, _COLUMN, _STORED = "table", "column", "diesel name"
_COMMENT = lazy_pattern(rb"//.*")
_HEAD = lazy_pattern(rb"(?:\w++\.)?(\w++)\s*+(?:\([^(){}]*+\)\s*+)?\{(?=[^{}]*?->)")
_ENTRY = lazy_pattern(rb"\b((?:r#)?\w++)\s*+->[^,{}]*+")
_SQL_NAME = lazy_pattern(rb'#\[sql_name\s*+=\s*+"([^"]++)"')
_MODULES = ("columns", "dsl")
_ITSELF = ("table", *_MODULES)
_SUPPLIED = ("all_columns", "star", "AllColumns", "SqlType", "BoxedQuery")
_BY_NAME = lazy_pattern(rb"\b(?:Selectable|Insertable|AsChangeset)\b")
_TABLE_NAME = lazy_pattern(rb'\btable_name\s*+=\s*+"?([\w:]++)')
_COLUMN_NAME = lazy_pattern(rb'\bcolumn_name\s*+=\s*+"?((?:r#)?\w++)')
_NO_COLUMN = lazy_pattern(rb"\b(?:embed|select_expression|skip_insertion|skip_update|sql_type)\b")
_JOIN = lazy_pattern(rb"(\w++)\s*+->\s*+(\w++)\s*+\(\s*+(\w++)")


class Diesel(Framework):
    packages = ("diesel",)
    calls = "table!|view!|joinable!"
    blocks: ClassVar = {
        **dict.fromkeys(calls.split("|"), BlockRole(runs_on=ON_OTHER)),
        "allow_tables_to_appear_in_same_query!": BlockRole(),
    }

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        start = file.text.find(b"!", call.name_end) + 2
        body = _COMMENT.sub(lambda each: b" " * len(each[0]), file.text[start : call.span.end - 1])
        if call.name != "joinable!":
            for head in _HEAD.finditer(body):
                _declare_table(file, body, head, start)
        elif joined := _JOIN.search(body):
            child, parent, column = (each.decode() for each in joined.groups())
            for path in (child, parent, f"{child}.{column}"):
                file.code.use(f.REFERENCES, file.code.named(path), call.line)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        fields: dict[int, list[Draft]] = {}
        for symbol in file.symbols:
            if symbol.kind == f.FIELD:
                fields.setdefault(symbol.parent, []).append(symbol)
        for symbol in file.symbols:
            if symbol.kind == "struct" and symbol.start < symbol.signature[0]:
                _read_derives(file, symbol, fields.get(symbol.index, ()))
        file.code.owner = f.FILE

    def confirms(self, fact: Fact) -> bool:
        return True

    def targets(self, use: Fact) -> Targets:
        """What the migrations leave in the database."""
        sql, engine = cast(RawSql, self.tree.framework("sql")), engine_named(use.path)
        if table := use.text("table"):
            return sql.column(use.path, table, use.key, engine) or ()
        return sql.table(use.path, use.key, engine)

    def keys(self, node: Node) -> Iterator[tuple[str, str]]:
        if node.path.endswith(".sql"):
            sql = cast(RawSql, self.tree.framework("sql"))
            yield from ((_STORED, name) for _, name in sql.keys(node))

    def extends(self, node: Node) -> bool:
        return any(each.kind == _TABLE for each in self.declarations_of(node))

    def member(self, owner: Value, name: str) -> Values:
        """`users::name`, `users::columns::name` and `users::dsl::name` are one column."""
        if type(owner) is Instance and name in (*_ITSELF, self.tree.symbol(owner.node).short):
            return (Definition(owner.node, (owner,) if name in _MODULES else None),)
        return (Outside(name),) * (name in _SUPPLIED)

    def names(self, node: Node) -> Iterator[str]:
        return iter(_ITSELF * self.extends(node))

    def migration_folders(self, node: Node) -> Sequence[str]:
        return self._migrations(node.path) if self.declarations_of(node) else ()

    @remembered(())
    def _migrations(self, path: str) -> Sequence[str]:
        folders = (join(each, "migrations") for each in ancestors(path))
        return [folder for folder in folders if self.tree.view.under(folder)][:1]


def _declare_table(file: Recorder, body: bytes, head: re.Match[bytes], offset: int) -> None:
    name = head[1].decode()
    end = body.find(b"}", head.end()) + 1 or len(body)
    stored = _stored_name(body, body.rfind(b"}", 0, head.start()) + 1, head)
    span = file.span(offset + head.start(), offset + end)
    with file.declare(_TABLE, name, span=span, is_member=True, is_sure=True) as table:
        file.use_key(_STORED, stored, line=table.line)
        done = head.end()
        for entry in _ENTRY.finditer(body, head.end(), end):
            span = file.span(
                offset + entry.start(), offset + entry.start() + len(entry[0].rstrip())
            )
            with file.declare(
                _COLUMN, entry[1].decode(), span=span, is_member=True, is_sure=True
            ) as column:
                key = _stored_name(body, done, entry)
                file.use_key(_STORED, key, line=column.line, details={"table": stored})
            done = entry.end()


def _stored_name(body: bytes, start: int, named: re.Match[bytes]) -> str:
    stated = _SQL_NAME.search(body, start, named.start())
    return (stated or named)[1].decode(errors="replace").removeprefix("r#")


def _read_derives(file: Recorder, struct: Draft, fields: Sequence[Draft]) -> None:
    code, text = file.code, file.text
    stated = _TABLE_NAME.search(text, struct.start, struct.signature[0])
    by_name = _BY_NAME.search(text, struct.start, struct.signature[0])
    if not (found := stated or by_name):
        return
    usual = re.sub(r"(?<!^)(?=[A-Z])", "_", struct.short).lower() + "s"
    code.owner = struct.parent
    table = code.named(stated[1].decode().replace("::", ".") if stated else usual)
    code.use_from(struct.index, f.REFERENCES, table, file.line_at(found.start()))
    done = struct.signature[1]
    for field in fields if by_name else ():
        attributes = _COMMENT.sub(b"", text[done : field.end])
        if not _NO_COLUMN.search(attributes):
            renamed = _COLUMN_NAME.search(attributes)
            column = code.member(table, renamed[1].decode() if renamed else field.short)
            code.use_from(struct.index, f.REFERENCES, column, field.line)
        done = field.end


FRAMEWORK = Diesel
