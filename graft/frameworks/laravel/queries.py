"""The columns, tables, relations and scopes that Eloquent's code names in strings."""

import re
from collections.abc import Iterable
from typing import cast

from graft.frameworks.core.base import Targets
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Definition, Instance, Typed, Value
from graft.frameworks.laravel.model_types import FACTORY, ITEMS, JOINED, QUERIES
from graft.frameworks.laravel.models import Models
from graft.frameworks.laravel.project import Part
from graft.frameworks.php.base import class_around, first_of, holder
from graft.languages.recorder import Detail, Recorder
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, DECORATOR, STRING, Argument, Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE

COLUMN, ATTRIBUTE, TABLE = "Eloquent column", "Eloquent attribute", "Eloquent table"
RELATION, SCOPE = "Eloquent relation", "Eloquent scope"

_FIRST = lazy_pattern(
    r"(?:orW|w)here(?:Not)?(?:In|Null|Between|Like|Date|Day|Month|Year|Time|Json\w+|Any|All)?"
    r"|firstWhere|orderBy(?:Desc)?|latest|oldest|value|min|max|sum|avg|(?:in|de)crement|sortBy\w*|keyBy"
)
_EVERY = lazy_pattern("select|addSelect|groupBy|pluck|whereColumn")
_WRITES = lazy_pattern(
    r"(?:force)?(?:[Cc]reate|[Ff]ill)|update|insert|(?:first|update)Or(?:Create|New)"
)
_RELATES = lazy_pattern(
    r"with(?:Count|Exists)?|load(?:Missing|Count)?|has|(?:orW|w|withW)here(?:Has|DoesntHave|Relation)"
    r"|doesntHave"
)
_NAMES_TABLE = lazy_pattern(
    r"table|from|(?:leftJ|rightJ|crossJ|j)oin|assert(?:Database\w+|SoftDeleted)"
)
_LISTS = {"fillable": ATTRIBUTE, "hidden": ATTRIBUTE, "casts": ATTRIBUTE, "appends": ATTRIBUTE}
_LISTS |= {"guarded": ATTRIBUTE, "visible": ATTRIBUTE}
_LISTS |= {"with": RELATION, "withCount": RELATION, "touches": RELATION}
_NO_QUERIES = lazy_pattern(
    r"view|View|redirect|Redirect|back|response|session|Session|Route|Str|Arr"
)
_NAME = lazy_pattern(r"(?:(\w+)\.)?(\w+)(?:->.*|(?i: as )\w+)?")
_MOCKS = ("shouldReceive", "shouldHaveReceived", "expects", "allows", "method")
_RULES = ("exists", "unique")
_ALIASED = "subquery"
"""Its alias may be the name of a table."""
_RULE = r"""['"|](?:exists|unique):\w"""


class Queries(Part):
    calls = "|".join(
        (
            *(each.pattern for each in (_FIRST, _EVERY, _WRITES, _RELATES, _NAMES_TABLE)),
            "scopes",
            *_RULES,
        )
    )
    assignments = "|".join(_LISTS)
    decorators = "Fillable|Hidden|Guarded|Visible|Appends|Touches"
    strings = _RULE

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if not call.args:
            return
        if call.form == STRING:
            for table, column in re.findall(
                r"(?:exists|unique):(\w+)(?![\w\\.])(?:,(\w+))?", call.string(0) or ""
            ):
                file.use_key(TABLE, table)
                if column not in ("", "NULL"):
                    file.use_key(COLUMN, f"{table}.{column}")
        elif call.form in (ASSIGNMENT, DECORATOR):
            owner = file.code.owner = call.subject if call.form == DECORATOR else call.owner
            if owner != f.FILE and file.symbols[owner].kind == "class":
                own = file.code.definition(file.symbols[owner])
                kind = _LISTS[call.name[0].lower() + call.name[1:]]
                names = [each for given in call.args for each in _named_by(given)]
                _use(file, kind, names, {"on": own, "listed": "yes"})
        elif call.name in _RULES:
            if holder(call) == "Rule" and call.args[0].string:
                _use(file, TABLE, call.args[:1], {})
                _use(file, COLUMN, call.args[1:2], {TABLE: call.args[0]})
        elif call.receiver and not _NO_QUERIES.fullmatch(
            holder(first_of(call)) or first_of(call).name
        ):
            _record(call, file)

    # --- For each tree ---

    @property
    def models(self) -> Models:
        return cast(Models, self.tree.framework("laravel.models"))

    def confirms(self, fact: Fact) -> bool:
        """`targets` tells by the receiver's type. A migration meets the schema of its own day."""
        is_current = "migrations/" not in fact.site
        return is_current and self.is_used(fact.path) and not self._is_own(fact)

    def _is_own(self, fact: Fact) -> bool:
        return bool(fact.record.evidence and self.tree.definitions(fact.path, fact.record.evidence))

    def targets(self, use: Fact) -> Targets:
        if HOLE in use.key:
            return ()
        if use.kind == TABLE:
            return self._table(use)
        match = _NAME.fullmatch(use.key)
        if use.kind in (COLUMN, ATTRIBUTE) and match is None:
            return ()
        if match and use.kind in (COLUMN, ATTRIBUTE) and (table := match[1] or use.text(TABLE)):
            return self._column(use, table, match[2])
        values = self.tree.values(use.path, use.expr("on"))
        held = [each for value in values for each in _held_by(value)]
        models = [each for each in self.types_in(tuple(held)) if self.models.extends(each)]
        if not models:
            return UNKNOWN if UNKNOWN in held else ()
        is_loaded = any(type(each) is Typed and each.name == ITEMS for each in values)
        kind = ATTRIBUTE if is_loaded and use.kind == COLUMN else use.kind
        is_joined = any(type(each) is Typed and each.name == JOINED for each in values)
        answers = [
            self._on_model(use, kind, each, match[2] if match else use.key) for each in models
        ]
        if found := [node for each in answers if isinstance(each, list) for node in each]:
            return list(dict.fromkeys(found))
        is_sure = len(models) == len(held) and all(each is MISSING for each in answers)
        is_sure = is_sure and not (is_joined and kind == COLUMN)
        return MISSING if is_sure else UNKNOWN

    def _table(self, use: Fact) -> Targets:
        tables = self.models.schema.tables_near(use.path)
        name = re.split("(?i) as ", use.key)[0]
        if table := tables.get(name):
            return [table.node] if table.node else ()
        if name == "migrations" or not name.isidentifier():
            return ()
        return MISSING if tables and self.is_whole(use.path) else UNKNOWN

    def _column(self, use: Fact, within: str, name: str) -> Targets:
        table = self.models.schema.tables_near(use.path).get(within)
        if table and name in table.columns:
            return [table.columns[name]]
        is_sure = ("." in use.key and use.text("joined") != _ALIASED) or not (
            use.text("joined") or self.models.is_selected(use.path, name)
        )
        return MISSING if table and table.lacks(name) and is_sure else UNKNOWN

    def _on_model(self, use: Fact, kind: str, model: Node, name: str) -> Targets:
        models = self.models
        if kind == RELATION:
            return self._relations(use, model)
        if kind == SCOPE:
            return models.scope(model, name) or self._absent(model, name)
        if kind == COLUMN:
            is_sure = models.lacks_column(model, name) and not use.text("joined")
            return models.columns(model, name) or (MISSING if is_sure else UNKNOWN)
        found = models.read_field(Instance(model), name, ())
        nodes = [each.node for each in found if type(each) is Definition]
        # A name that is left in `$fillable` or `$casts` does no harm.
        return nodes or (MISSING if found == (MISSING,) and not use.text("listed") else UNKNOWN)

    def _relations(self, use: Fact, model: Node) -> Targets:
        """Each step of `flock.farm:id,name`."""
        found: list[Node] = []
        for name in re.split("(?i):| as ", use.key)[0].split("."):
            if not (methods := self.models.relation(model, name)):
                absent = self._absent(model, name)
                return absent if absent is MISSING else found or absent
            found += methods
            related = [
                each for value in self.models.related(methods[0]) for each in _held_by(value)
            ]
            if len(next_models := self.types_in(tuple(related))) != 1:
                break
            model = next_models[0]
        return found

    def _absent(self, model: Node, name: str) -> Targets:
        return MISSING if self.lacks(model, name) and not self.tree.subtypes(model) else UNKNOWN

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if own := self.models.schema.own_name(node):
            yield from ((kind, own) for kind in (COLUMN, ATTRIBUTE, TABLE))
        if not node.path.endswith(".php"):
            return
        if (owner := self.owner_of(node)) and (
            self.models.extends(owner) or self.kind_of(owner) == "trait"
        ):
            for name in {self.tree.symbol(node).short, *self.models.names(node)}:
                yield from ((kind, name) for kind in (COLUMN, ATTRIBUTE, RELATION, SCOPE))


def _held_by(value: Value) -> Iterable[Value]:
    if type(value) is Typed and value.name in (*QUERIES, ITEMS, FACTORY):
        return value.args[0] if value.args else (UNKNOWN,)
    return (value,)


def _named_by(given: Argument) -> list[Argument]:
    """A list's items and a dictionary's keys, or else itself."""
    return [*given.items, *(key for key, _ in given.pairs)] or [given]


def _use(file: Recorder, kind: str, names: list[Argument], details: dict[str, Detail]) -> None:
    for name in names:
        if name.string and name.string != "*":
            file.use_key(kind, name, details=details)


def _record(call: Call, file: Recorder) -> None:
    name, first, chain = call.name, call.args[0], [*call.earlier(), *call.later()]
    if _NAMES_TABLE.fullmatch(name):
        if name.startswith("assert") or name.endswith("oin") or holder(first_of(call)) == "DB":
            _use(file, TABLE, [first], {})
            values = call.args[1].pairs if name.startswith("assert") and call.args[1:] else []
            _use(file, COLUMN, [key for key, _ in values] * bool(first.string), {TABLE: first})
            _use(file, COLUMN, [each for each in call.args[1:] if "." in (each.string or "")], {})
        return
    if any(each.name in _MOCKS for each in chain):
        return
    naming = ("table", "from", *_RULES * (holder(first_of(call)) == "Rule"))
    table = next((each.string(0) for each in chain if each.name in naming), None)
    is_joined = any(re.search("[Jj]oin|fromSub", each.name) for each in chain)
    details: dict[str, Detail] = {
        "on": _receiver(call, file),
        TABLE: table,
        "joined": _ALIASED if any(e.name.endswith("Sub") for e in chain) else "yes" * is_joined,
    }
    every = [each for given in call.args for each in _named_by(given)]
    if _RELATES.fullmatch(name):
        is_listing = name.startswith(("load", "with")) and "Where" not in name
        _use(file, RELATION, every if is_listing else [first], {"on": details["on"]})
    elif name == "scopes":
        _use(file, SCOPE, _named_by(first), {"on": details["on"]})
    elif _WRITES.fullmatch(name):
        _use(file, ATTRIBUTE, [key for each in call.args[:2] for key, _ in each.pairs], details)
    elif name == "whereColumn":
        _use(file, COLUMN, [first, call.args[-1]], details)
    else:
        _use(file, COLUMN, every if _EVERY.fullmatch(name) else _named_by(first), details)


def _receiver(call: Call, file: Recorder) -> int:
    """A scope's first parameter is a query of its class, whatever type is declared for it."""
    if model := class_around(file, call.owner):
        method = file.symbols[call.owner]
        is_scope = re.match("scope[A-Z]", method.short)
        is_first = method.params and holder(first_of(call)) == "$" + method.params[0][0]
        is_subquery = any(each.name not in ("where", "orWhere") for each in call.around())
        if is_scope and is_first and not is_subquery:
            return file.code.this(file.code.definition(model))
    return call.receiver.expr if call.receiver else 0


FRAMEWORK = Queries
