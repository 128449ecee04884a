"""What SQLAlchemy's queries give, and the attributes that their keywords name."""

from typing import cast

from graft.frameworks.core.base import Framework, Targets
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Instance, Typed, Values
from graft.frameworks.sql.databases import speaks_of_the_past
from graft.frameworks.sqlalchemy.declarations import ATTRIBUTE_USE, MODELS, QUERY
from graft.frameworks.sqlalchemy.models import PAGE, RESULT, Models
from graft.languages.plain.django import words
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import Call
from graft.model.graph import Node

_SELECTING = words("query select")
_WRITING = words("update delete insert")
_FETCHING = words("get get_one get_or_404 merge aliased scalar first_or_404 one_or_404")
_RUNNING = {
    **dict.fromkeys(("execute", "stream"), RESULT),
    **dict.fromkeys(("scalars", "exec", "stream_scalars"), QUERY),
    "paginate": PAGE,
}
_MOST_ENTITIES = 4


class Queries(Framework):
    results = supplied = "|".join(sorted({*_SELECTING, *_WRITING, *_FETCHING, *_RUNNING}))
    calls = "|".join(sorted({*_SELECTING, *_FETCHING, *_RUNNING} - {"get"}))
    keyword_calls = "filter_by"
    # These names are too common to watch alone.
    arguments = (
        r"(?:(?<=\bget)|(?<=\b(?:update|delete|insert)))\(\s*+(?:\w+\.)?[A-Z][a-z]\w*+[,)]"
        r"""|(?<=\.values)\(\s*+\w+=|(?<=\)\.update)\(\s*+\{\s*+["']"""
    )

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        first = call.argument(0)
        if call.name in ("filter_by", "values") or (first and first.pairs):
            on = {"on": call.receiver and call.receiver.expr}
            for key, _ in (*call.pairs, *(first.pairs if first else ())) if on["on"] else ():
                if key.string and key.string != "synchronize_session":
                    file.use_key(ATTRIBUTE_USE, key, details=on)
        elif first and first.expr > f.NOTHING:
            entities = call.args[:_MOST_ENTITIES] if call.name in _SELECTING else [first]
            details = {
                f"of{position}": each.expr or f.OPAQUE for position, each in enumerate(entities)
            }
            held = file.code.exprs[first.expr]
            owner = f.operands(held)[0] if held[f.OP] == f.MEMBER else 0
            file.result(call.name, details={**details, "owner": owner})

    @property
    def _models(self) -> Models:
        return cast(Models, self.tree.framework(MODELS))

    def confirms(self, fact: Fact) -> bool:
        """A session is seldom typed, so the model that a call is given says whose it is."""
        return not self.tree.definitions(fact.path, fact.record.evidence)

    def _items(self, values: Values) -> Values:
        """The objects that a model or a statement stands for."""
        found: Values = ()
        for value in values:
            if type(value) is Typed and value.name == QUERY:
                found += value.args[0]
            elif type(value) is not Typed:
                found += tuple(map(Instance, self._models.models_in((value,))))
        return found

    def value(self, result: Fact) -> Values:
        name, path = result.kind, result.path
        items = [self._items(self.tree.values(path, e)) for e in result.exprs("of").values()]
        first = items[0]
        if name in _SELECTING:
            # In `select(Hen.name)`, keywords are still those of `Hen`.
            owners = self._items(self.tree.values(path, result.expr("owner")))
            subject, first = owners or first, () if owners else first
            row = (Typed("tuple", tuple(each or (UNKNOWN,) for each in (first, *items[1:]))),)
            item = row if len(items) > 1 else first or (UNKNOWN,)
            return (Typed(QUERY, (item, subject)),) if subject else ()
        if not first:
            return ()
        if name in _WRITING:
            return (Typed(QUERY, (first, first)),)
        rows = [each for each in first if type(each) is Typed and each.name == "tuple"]
        if rows and name in ("execute", "stream"):
            return (Typed(RESULT, (rows[0].args[0], first)),)
        first = rows[0].args[0] if rows and name != "exec" else first
        second = (Typed("tuple", (first,)),) if _RUNNING.get(name) == RESULT else first
        return first if name in _FETCHING else (Typed(_RUNNING[name], (first, second)),)

    def targets(self, use: Fact) -> Targets:
        held = self.tree.values(use.path, use.expr("on"))
        queries = [each for each in held if type(each) is Typed and each.name == QUERY]
        if speaks_of_the_past(use.path) or not (queries or UNKNOWN in held):
            return ()
        subjects = [each for query in queries for each in query.args[-1]]
        models = self._models.models_in(tuple(subjects))
        found = self._models.attributes(models, use.key)
        return UNKNOWN if found is MISSING and UNKNOWN in (*held, *subjects) else found

    def extends(self, node: Node) -> bool:
        return False


FRAMEWORK = Queries
