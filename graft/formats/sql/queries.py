"""The tables that a statement names, and for each column the tables that it may be of."""

from collections.abc import Iterator

from sqlglot import exp

from graft.formats.sql.parse import name_of
from graft.formats.sql.records import MAYBE, OPEN, SURE, Name, Writer
from graft.formats.sql.text import Statement
from graft.model.records import Text
from graft.model.tuples import NamedTuple

_SCOPES = (exp.Select, exp.Update, exp.Delete, exp.Insert, exp.Merge, exp.Create)
_SYSTEM_SCHEMAS = frozenset({"information_schema", "pg_catalog", "sys", "system", "mysql"})
_DEEPEST_STAR = 8


class _Source(NamedTuple):
    """Something to select from."""

    tables: tuple[Text, ...] = ()
    """Those whose columns it has under their own names."""
    outputs: frozenset[str] = frozenset()
    """The other names that it has."""
    is_open: bool = False


class Uses:
    def __init__(self, statement: Statement, writer: Writer) -> None:
        self._statement, self._writer = statement, writer
        self._sources: dict[int, dict[str, _Source]] = {}
        self._results: dict[int, _Source] = {}
        self._named: dict[int, dict[str, exp.Expr]] = {}

    def record(self, root: exp.Expr) -> None:
        for node in root.walk(bfs=False):
            if isinstance(node, exp.Table):
                self._table(node)
            elif isinstance(node, exp.Column):
                self._column(node)
            elif isinstance(node, exp.Identifier):
                self._listed(node)

    def _name(self, node: object) -> Name:
        return name_of(node, self._statement, self._writer)

    def _table(self, table: exp.Table) -> None:
        is_alias = isinstance(table.parent, exp.Delete) and table.arg_key == "tables"
        is_made = isinstance(table.parent, exp.Into | exp.Lock) or _is_created(table)
        if not (is_alias or is_made) and self._cte(table) is None and self._source(table).tables:
            self._writer.use_table(self._name(table), table.alias.lower())

    def _listed(self, node: exp.Identifier) -> None:
        """A column that stands in a list of an INSERT, a key or a USING."""
        holder = node.parent
        if isinstance(holder, exp.Schema) and isinstance(holder.this, exp.Table):
            if not _is_created(holder.this):
                self._writer.use_column(self._name(node), [[*self._source(holder.this).tables]])
        elif isinstance(holder, exp.Join) and node.arg_key == "using":
            self._writer.use_column(self._name(node), [[*self._source(holder.this).tables]])
            self._unqualified(node)
        elif isinstance(holder, exp.Schema | exp.ForeignKey | exp.PrimaryKey) or (
            isinstance(holder, exp.Anonymous) and holder.name.lower() == "values"
        ):
            self._unqualified(node)

    def _column(self, column: exp.Column) -> None:
        is_collation = isinstance(column.parent, exp.Collate) and column.arg_key == "expression"
        if is_collation or column.find_ancestor(exp.SettingsProperty, exp.CollateColumnConstraint):
            return
        qualifier = column.table.lower()
        if not qualifier:
            self._unqualified(column)
            return
        name = self._name(column)
        for scope in _scopes(column):
            if source := self._sources_of(scope).get(qualifier):
                if name.key not in source.outputs:
                    self._writer.use_column(name, [[*source.tables]], OPEN * source.is_open)
                return
        # A table that a hole joins. A name that is no table's comes to nothing.
        if (table := self._name(column.args["table"]).key) and self._statement.extensible:
            self._writer.use_column(name, [[(table,)]])

    def _unqualified(self, node: exp.Expr) -> None:
        name, certainty = self._name(node), SURE
        scopes: list[list[Text]] = []
        for scope in _scopes(node):
            sources = list(self._sources_of(scope).values())
            if isinstance(scope, exp.Update) and _is_assigned(node):
                sources = sources if scope.this.args.get("joins") else sources[:1]
            elif not scopes and _is_output(name.key, node, scope):
                if node.find_ancestor(exp.Order, exp.Group, exp.Having, exp.Select) is not scope:
                    return
                certainty = MAYBE
            if any(name.key in source.outputs for source in sources):
                break
            scopes.append(list(dict.fromkeys(t for source in sources for t in source.tables)))
            certainty = certainty or OPEN * any(source.is_open for source in sources)
        self._writer.use_column(name, scopes, certainty)

    # --- Sources ---

    def _sources_of(self, scope: exp.Expr) -> dict[str, _Source]:
        if id(scope) not in self._sources:
            found = self._sources[id(scope)] = {}
            for node in _source_nodes(scope):
                source = self._source(node)
                found[node.alias_or_name.lower() or str(len(found))] = source
                named = (self._name(each).start for each in (node, node.args.get("alias")))
                offsets = {at - self._statement.start - quote for at in named for quote in (0, 1)}
                if not offsets.isdisjoint(self._statement.extensible):
                    found[""] = _Source(is_open=True)
                if isinstance(scope, exp.Insert):
                    found["excluded"] = source
        return self._sources[id(scope)]

    def _source(self, node: exp.Expr) -> _Source:
        if listed := node.alias_column_names:
            is_target = isinstance(node.parent, exp.Insert)
            if not is_target:
                return _Source(outputs=frozenset(name.lower() for name in listed))
        if isinstance(node, exp.Subquery | exp.CTE):
            return self._result(node.this)
        if not isinstance(node, exp.Table) or node.db.lower() in _SYSTEM_SCHEMAS:
            return _Source(outputs=frozenset({node.alias.lower()}), is_open=True)
        if (cte := self._cte(node)) is not None:
            return self._source(cte)
        key = self._writer.table_key(self._name(node))
        return _Source((key,)) if key else _Source(is_open=True)

    def _result(self, query: exp.Expr) -> _Source:
        while isinstance(query, exp.SetOperation | exp.Subquery):
            query = query.this
        if not isinstance(query, exp.Select):
            return _Source(is_open=True)
        if id(query) not in self._results:
            self._results[id(query)] = _Source(is_open=True)  # A recursive CTE names itself.
            sources = self._sources_of(query)
            stars = [each.text("table").lower() for each in query.expressions if each.is_star]
            passed = [s for alias, s in sources.items() if "" in stars or alias in stars]
            outputs = {each.alias_or_name.lower() for each in query.expressions}
            self._results[id(query)] = _Source(
                tuple(dict.fromkeys(t for each in passed for t in each.tables))[:_DEEPEST_STAR],
                frozenset(outputs.union(*(each.outputs for each in passed))),
                any(each.is_open for each in passed) or any(not n.strip("_") for n in outputs),
            )
        return self._results[id(query)]

    def _cte(self, table: exp.Table) -> exp.Expr | None:
        node: exp.Expr | None = None if table.db else table
        own = table.find_ancestor(exp.CTE)
        while node is not None:
            if clause := node.args.get("with_"):
                if id(clause) not in self._named:
                    self._named[id(clause)] = {c.alias.lower(): c for c in clause.expressions}
                cte = self._named[id(clause)].get(table.name.lower())
                if cte is not None and (cte is not own or clause.args.get("recursive")):
                    return cte
            node = node.parent
        return None


def _scopes(node: exp.Expr) -> Iterator[exp.Expr]:
    """The queries whose tables a name can see, innermost first."""
    is_shut_out = False
    while (parent := node.parent) is not None:
        if isinstance(parent, _SCOPES):
            is_body = isinstance(parent, exp.Insert | exp.Create) and node.arg_key == "expression"
            if not (is_shut_out or is_body):
                yield parent
            is_shut_out = False
        elif isinstance(node, exp.Subquery | exp.CTE):
            is_shut_out |= isinstance(parent, exp.From | exp.Join | exp.With)
        node = parent


def _source_nodes(scope: exp.Expr) -> Iterator[exp.Expr]:
    target = scope.args.get("this")
    target = target.args.get("table") if isinstance(target, exp.Index) else target
    origin, used = scope.args.get("from_"), scope.args.get("using") or []
    pending = [target, origin and origin.this, *(used if isinstance(used, list) else [used])]
    pending += [each.this for each in scope.args.get("joins") or ()]
    for node in pending:
        node = node.this if isinstance(node, exp.Schema | exp.Final) else node
        if isinstance(node, exp.Subquery) and isinstance(node.this, exp.Table):
            node = node.this
        if isinstance(node, exp.Expr):
            pending += [each.this for each in node.args.get("joins") or ()]
            yield node


def _is_created(table: exp.Expr) -> bool:
    holder = table.parent if isinstance(table.parent, exp.Schema) else table
    return holder is not None and isinstance(holder.parent, exp.Create) and holder.arg_key == "this"


def _is_assigned(node: exp.Expr) -> bool:
    pair = node.parent
    return isinstance(pair, exp.EQ) and isinstance(pair.parent, exp.Update) and pair.this is node


def _is_output(key: str, node: exp.Expr, scope: exp.Expr) -> bool:
    """Whether a name is an alias of the select list, other than the one that it is inside."""
    own = node.find_ancestor(exp.Alias)
    listed = scope.expressions if isinstance(scope, exp.Select) else ()
    return any(isinstance(e, exp.Alias) and e is not own and e.alias.lower() == key for e in listed)
