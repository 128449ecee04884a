"""Statements that create, alter, rename or drop a table."""

import re
from collections.abc import Iterator

from sqlglot import exp

from graft.formats.sql import records as r
from graft.formats.sql.parse import name_of, parsed
from graft.formats.sql.queries import Uses
from graft.formats.sql.records import Name, Writer
from graft.formats.sql.text import Statement
from graft.model.patterns import lazy_pattern

_NAME = r"""(?:[\w"`\[\]]+\.){0,2}["`\[]?(\w+)["`\]]?"""
_HEAD = lazy_pattern(
    r"(?i)(create|alter)\s+(?:\w+\s+){0,3}?(?:table|view)\s+(?:if\s+(?:not\s+)?exists\s+)?"
    rf"(?:only\s+)?{_NAME}(?:\s+on\s+cluster\s+\S+)?\s*"
)
_TEMPORARY = lazy_pattern(r"(?i)create\s+(?:global\s+|local\s+)?temp")
_RENAMED = lazy_pattern(rf"(?i){_NAME}\s+to\s+{_NAME}")
_CONSTRAINT = lazy_pattern(
    r"(?i)(?:constraint|primary|foreign|unique|check|exclude|fulltext|spatial|projection|period)\b"
    r"|(?:key|index)\b\s*(?:[^\s(]+\s*(?:\(\D|\S+\s+type\b)|\()"
)
_COLUMN = lazy_pattern(r"""(?i)"([^"]+)"|`([^`]+)`|\[([^]]+)\]|(?!like\b)(\w+)""")
_ADD = lazy_pattern(r"(?i)add\s+(?:column\s+)?(?:if\s+not\s+exists\s+)?")
_HARMLESS = lazy_pattern(
    r"(?i)(?:add|drop|rename)\s+(?:constraint|primary|foreign|unique|check|index|key|partition)\b"
    r"|(?:alter|modify|owner|enable|disable|set|reset|convert|engine|attach|detach|validate|force"
    r"|materialize|comment|replica|auto_increment|default|character|with|update|delete)\b"
)
_FOREIGN_KEY = lazy_pattern(
    r"(?is)add\s+(?:(?:constraint\s+\S+\s+)?foreign\s+key\s*(?:[^\s(]+\s*)?\(\s*"
    rf"|(?:column\s+)?(?:if\s+not\s+exists\s+)?){_NAME}.{{0,400}}?\breferences\s+{_NAME}"
)
_MARK = lazy_pattern(r"""'[^']*+'|"[^"]*+"|[(),]""")


class Definitions:
    def __init__(self, statement: Statement, writer: Writer) -> None:
        self._statement, self._writer, self._text = statement, writer, statement.text

    def record(self) -> None:
        text = self._text
        if head := _HEAD.match(text):
            table = self._at(*head.span(2))
            if table.key and head[1].lower() == "alter":
                self._alter(table, head.end())
            elif table.key and not _TEMPORARY.match(text):
                self._create(table, head.end())
        elif text[:6].lower() == "rename":
            for pair in _RENAMED.finditer(text):
                self._rename(self._at(*pair.span(1)), self._at(*pair.span(2)))
        elif re.match(r"(?i)drop\s+(?:materialized\s+)?(?:table|view)", text):
            tree = parsed(text, self._writer.engine)
            for dropped in tree.find_all(exp.Table) if tree else ():
                self._writer.note(r.DROP_TABLE, self._name(dropped))
        elif re.match(r"(?i)create\s+(?:\w+\s+)?index", text):
            self._uses(parsed(text, self._writer.engine))

    def _at(self, start: int, end: int) -> Name:
        offset, holes = self._statement.start, self._statement.holes
        return self._writer.name(offset + start, offset + end, holes.isdisjoint(range(start, end)))

    def _name(self, node: object) -> Name:
        return name_of(node, self._statement, self._writer)

    def _uses(self, tree: exp.Expr | None) -> None:
        if tree is not None:
            Uses(self._statement, self._writer).record(tree)

    def _elements(self, start: int) -> Iterator[tuple[int, int]]:
        """The ranges between the commas of a list, up to the parenthesis that closes it."""
        text, depth = self._text, 0
        for mark in _MARK.finditer(text + ")", start):
            depth += (mark[0] == "(") - (mark[0] == ")")
            if depth < 0 or (mark[0] == "," and not depth):
                part = text[start : mark.start()]
                if part.strip():
                    yield start + len(part) - len(part.lstrip()), start + len(part.rstrip())
                start = mark.end()
            if depth < 0:
                return

    def _defined(self, start: int, end: int) -> Name | None:
        """The column that an element defines. Engines' types are too many for any one parser."""
        named = _COLUMN.match(self._text, start, end)
        if _CONSTRAINT.match(self._text, start, end):
            return None
        return self._at(*named.span(named.lastindex or 0)) if named else self._at(start, start)

    def _create(self, table: Name, rest: int) -> None:
        text, offset = self._text, self._statement.start
        tree = parsed(text, self._writer.engine)
        query = tree.expression if isinstance(tree, exp.Create) else None
        columns: list[tuple[Name, int]] = []
        if listed := re.compile(r"(?i)(?:using\s+fts\d\s*)?\((?!\s*select\b)").match(text, rest):
            for start, end in self._elements(listed.end()):
                if name := self._defined(start, end):
                    columns.append((name, offset + end))
        elif isinstance(query, exp.Query):
            for each in query.selects:
                name = self._name(each.args.get("alias") or each)
                columns.append((name, name.end))
        is_open = not columns or not all(name.key for name, _ in columns)
        is_open |= bool(re.search(r"(?i)\)\s*(?:inherits\b|(?:as\s+)?select\b)|\busing fts", text))
        details = {
            "open": "yes" * (is_open or "\0" in self._writer.sql.text[offset : offset + len(text)]),
            "if absent": "yes" * bool(re.search(r"(?i)\bnot\s+exists\b", text[:rest])),
        }
        with self._writer.declare_table(table, offset, offset + len(text), details):
            for name, end in columns:
                if name.key:
                    self._writer.declare_column(table, name, end, is_listed=True)
            self._uses(tree)

    def _alter(self, table: Name, rest: int) -> None:
        """Each action is parsed alone and in its place, so that an odd one costs only itself."""
        text, offset = self._text, self._statement.start
        for start, end in self._elements(rest):
            if key := _FOREIGN_KEY.match(text, start, end):
                details = {"table": table.key, "column": self._at(*key.span(1)).key}
                self._writer.note(r.FOREIGN_KEY, self._at(*key.span(2)), details)
            if _HARMLESS.match(text, start, end):
                continue
            if added := _ADD.match(text, start, end):
                is_list = text.startswith("(", added.end())
                for low, high in (
                    self._elements(added.end() + 1) if is_list else [(added.end(), end)]
                ):
                    if name := self._defined(low, high):
                        self._add(table, name, offset + high)
                continue
            shift = start - len(prefix := "alter table t ")
            tree = parsed(prefix + text[start:end], self._writer.engine)
            moved = frozenset(at - shift for at in self._statement.holes if start <= at < end)
            part = Statement(offset + shift, prefix + text[start:end], moved, frozenset())
            actions = tree.args.get("actions") if tree else None
            self._act(table, actions[0] if actions else None, part, offset + end)

    def _act(self, table: Name, action: exp.Expr | None, part: Statement, end: int) -> None:
        def name(node: object) -> Name:
            return name_of(node, part, self._writer)

        if isinstance(action, exp.AlterRename):
            self._rename(table, name(action.this))
        elif isinstance(action, exp.RenameColumn | exp.ModifyColumn):
            old = name(action.args.get("rename_from") or action.this)
            new = name(action.args.get("to") or action.this)
            if old.key != new.key:
                self._writer.note(r.DROP_COLUMN, old, {"table": table.key})
                self._add(table, new, end)
        elif isinstance(action, exp.Drop) and action.args.get("kind") == "COLUMN":
            for column in action.find_all(exp.Column):
                self._writer.note(r.DROP_COLUMN, name(column), {"table": table.key})
        else:
            self._writer.note(r.UNREAD, table)

    def _add(self, table: Name, column: Name, end: int) -> None:
        if column.key:
            self._writer.declare_column(table, column, end)
        else:
            self._writer.note(r.UNREAD, table)

    def _rename(self, old: Name, new: Name) -> None:
        if old.key and new.key:
            spelling = self._writer.sql.spelling(new.start, new.end)
            self._writer.note(r.RENAME_TABLE, old, {"to": spelling})
