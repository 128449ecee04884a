"""Tables and columns, from running the `up` of each migration in order."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from inflection import singularize

from graft.frameworks.core import tree
from graft.frameworks.core.base import remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.laravel.project import Part, snake, studly
from graft.frameworks.php.base import first_of, holder, is_class
from graft.languages.recorder import Details, Recorder
from graft.languages.rules import join
from graft.model.calls import Argument, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import DECLARATION, HOLE, NOTE, Label, records_key
from graft.model.roles import TEST, role_of

TABLE, COLUMN = "table", "column"
_DROPPED = "dropped"
_MOST_TABLES = 60
_TYPES = (
    r"(?:unsigned)?(?:[Bb]ig|[Mm]edium|[Ss]mall|[Tt]iny|long)?(?:[Ii]nteger|[Ii]ncrements|[Tt]ext)"
    r"|integerIncrements|binary|boolean|char|computed|date|(?:date[Tt]ime|time|timestamp)(?:Tz)?"
    r"|(?:unsigned)?(?:[Dd]ecimal|[Dd]ouble|[Ff]loat)|enum|set|string|jsonb?|year|vector|tsvector"
    r"|foreign(?:Id|Ulid|Uuid)(?:For)?|geography|geometry|point|polygon|rawColumn"
)
_DEFAULT_NAMES = {"id": "id", "uuid": "uuid", "ulid": "ulid", "rememberToken": "remember_token"}
_DEFAULT_NAMES |= {"ipAddress": "ip_address", "macAddress": "mac_address"}
_GROUPS = (
    r"(?:nullableT|dropT|t)imestamps(?:Tz)?|datetimes|(?:dropS|s)oftDeletes\w*|\w*[Mm]orphs"
    r"|dropRememberToken|dropColumn|removeColumn|dropConstrainedForeignId(?:For)?|dropForeignIdFor"
)
_OF_SCHEMA = ("create", "table", "rename", "drop", "dropIfExists", "dropColumns")
_OF_BLUEPRINT = "|".join((_TYPES, _GROUPS, *_DEFAULT_NAMES, "addColumn|renameColumn"))


class Table:
    def __init__(self, node: Node | None) -> None:
        self.node = node
        """None for one that is made where graft cannot see, so that it may have any column."""
        self.columns: dict[str, Node] = {}
        self.dropped: set[str] = set()
        self.is_whole = node is not None

    def lacks(self, column: str) -> bool:
        return column not in self.columns and (self.is_whole or column in self.dropped)


class Schema(Part):
    calls = "|".join((*_OF_SCHEMA, _OF_BLUEPRINT, "change"))

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.owner != FILE and file.symbols[call.owner].short == "down":
            return
        if _is_on_schema(call):
            _change_table(call, file)
        elif call.name == "rename" and call.args:
            for outer in [each for each in call.around() if _is_on_schema(each) and each.args][:1]:
                _rename(call, file, outer.args[0], call.args[0])
        elif re.fullmatch(r"\$(?!this)\w+", holder(call)) and re.fullmatch(
            _OF_BLUEPRINT, call.name
        ):
            table = next(filter(_is_on_schema, call.around()), None)
            if table and table.args:
                _change_columns(call, table, file)

    def confirms(self, fact: Fact) -> bool:
        """A call on the blueprint is inside one on `Schema`, whatever type it is declared with."""
        return self.is_used(fact.path) and role_of(fact.path) != TEST

    def tables_near(self, path: str) -> Mapping[str, Table]:
        return self._tables(self.root(path))

    @remembered({})
    def _tables(self, root: str | None) -> Mapping[str, Table]:
        tables = self._dumped(root or "")
        for step in self._steps(root):
            _apply(step, tables)
        return tables

    def _dumped(self, root: str) -> dict[str, Table]:
        """What `schema:dump` wrote, after which older migrations may have been deleted."""
        tables: dict[str, Table] = {}
        for path in self.tree.view.under(join(root, "database/schema"))[:1]:
            for fact in self.tree.facts(path, DECLARATION, "sql"):
                if fact.kind == TABLE:
                    tables[fact.key] = Table(fact.node)
                elif fact.kind == COLUMN and fact.text(TABLE) in tables:
                    tables[fact.text(TABLE)].columns[fact.key] = fact.node
        return tables

    def own_name(self, node: Node) -> str:
        """Of a table, or of a column without its table. Empty for any other node."""
        if self.kind_of(node) not in (TABLE, COLUMN):
            return ""
        return next(iter(self._names(self.root(node.path)).get(node, ())), "").rpartition(".")[2]

    def _steps(self, root: str | None) -> Iterator[Fact]:
        paths = (p for p in self.tree.view.having(records_key(self.name)) if self.root(p) == root)
        for path in sorted(paths, key=lambda each: (each.rpartition("/")[2], each)):
            roles = (NOTE, DECLARATION)
            steps = [each for role in roles for each in self.tree.facts(path, role, self.name)]
            yield from filter(self.confirms, sorted(steps, key=lambda each: int(each.text("at"))))

    @remembered({})
    def _names(self, root: str | None) -> Mapping[Node, Sequence[str]]:
        found: dict[Node, list[str]] = {}
        for name, table in self._tables(root).items():
            found |= {table.node: [name]} if table.node else {}
            model = studly(singularize(name))
            for column, node in table.columns.items():
                found.setdefault(node, []).extend((f"{name}.{column}", f"{model}.{column}"))
        return found

    def label(self, declaration: Fact) -> Label | None:
        """What a later migration has dropped or renamed is no symbol."""
        names = self._names(self.root(declaration.path)).get(declaration.node)
        return Label(names[0], declaration.kind, tuple(names[1:])) if names else None

    def tables(self) -> Iterable[tree.Table]:
        for root in dict.fromkeys(self.root(each.path) for each in self.find(DECLARATION, TABLE)):
            for name, table in self._tables(root).items():
                if table.node and table.node.path.endswith(".php"):
                    yield tree.Table(table.node, name, table.columns, table.is_whole)

    def model_tables(self) -> Iterable[tree.Table]:
        """`Attributes` has them."""
        return ()

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        """Its symbols are used through `Queries`."""
        return ()

    def folder(self, path: str) -> str:
        return join(self.root(path) or "", "database/migrations")


def _apply(step: Fact, tables: dict[str, Table]) -> None:
    name, within = step.key, step.text(TABLE)
    if HOLE in within:
        for each in step.text("among").split():
            if each in tables:
                _alter(step, tables[each])
    elif within:
        _alter(step, tables.setdefault(within, Table(None)))
    elif step.kind == TABLE and HOLE not in name:
        earlier = step.text("from")
        tables[name] = tables.pop(earlier, Table(None)) if earlier else Table(step.node)
        tables[name].node = step.node
    elif name in tables:
        del tables[name]


def _alter(step: Fact, table: Table) -> None:
    name = step.key
    if HOLE in name:
        table.is_whole = False
    elif step.kind == _DROPPED:
        table.columns.pop(name, None)
        table.dropped.add(name)
    elif not (step.text("changes") and name in table.columns):
        table.columns[name] = step.node


def _is_on_schema(call: Call) -> bool:
    start = holder(first_of(call)).rpartition(">")[2]
    return call.name in _OF_SCHEMA and start.lstrip("$").lower() == "schema"


def _change_table(call: Call, file: Recorder) -> None:
    first, second, at = call.argument(0), call.argument(1), str(call.name_end)
    if first is None or call.name == "table":
        return
    if call.name == "create":
        file.declare(TABLE, first.string or call.name, key=first, details={"at": at})
    elif call.name == "rename" and second:
        _rename(call, file, first, second)
    elif call.name == "dropColumns":
        for column in second.each if second else ():
            file.note(_DROPPED, column, details={"at": at, TABLE: first})
    else:
        file.note(_DROPPED, first, details={"at": at})


def _rename(call: Call, file: Recorder, old: Argument, new: Argument) -> None:
    details: Details = {"at": str(call.name_end), "from": old}
    file.declare(TABLE, new.string or call.name, key=new, details=details)
    file.note(_DROPPED, old, details={"at": str(call.span.end)})


def _is_written(column: str, call: Call, file: Recorder) -> bool:
    """Most are in the call itself, which spares a search of the file."""
    return column.encode() in file.text[call.span.start : call.span.end] or file.holds(
        column.encode()
    )


def _quoted_words(file: Recorder) -> str:
    words = dict.fromkeys(re.findall(rb"""['"](\w+)['"](?=\s*(?:[,\]]|=>))""", file.text))
    return b" ".join(list(words)[:_MOST_TABLES]).decode()


def _change_columns(call: Call, table: Call, file: Recorder) -> None:
    is_change = any(each.name == "change" for each in call.later())
    details: Details = {"at": str(call.name_end), TABLE: table.args[0]}
    if table.args[0].string is None:
        # In a loop over several tables, they are among the strings of the migration.
        details = {**details, "among": file.once(_quoted_words)}
    if call.name == "renameColumn" and call.args:
        file.note(_DROPPED, call.args[0], details=details)
    for column in _columns(call):
        if call.name.startswith(("drop", "remove")):
            file.note(_DROPPED, column, details=details)
        else:
            # A symbol's name holds only words of its file. Its label is the column's.
            name = column if _is_written(column, call, file) else call.name
            file.declare(
                COLUMN, name, key=column, details={**details, "changes": "yes" * is_change}
            )


def _columns(call: Call) -> list[str]:
    name, first = call.name.lower(), call.argument(int(call.name in ("addColumn", "renameColumn")))
    given = first and (first.string or HOLE)
    if "timestamps" in name or name == "datetimes":
        return ["created_at", "updated_at"]
    if name.endswith("morphs"):
        return [f"{given}_type", f"{given}_id"]
    if name.endswith("for") and first:
        model = first.spelling.removesuffix("::class").rpartition("\\")[2]
        return [call.string(1) or (snake(model) + "_id" if is_class(first) else HOLE)]
    if name in ("dropcolumn", "removecolumn"):
        return [each.string or HOLE for listed in call.args for each in listed.each]
    default = "deleted_at" if "softdeletes" in name else _DEFAULT_NAMES.get(call.name)
    return [each for each in [given or default or "remember_token" * ("token" in name)] if each]


FRAMEWORK = Schema
