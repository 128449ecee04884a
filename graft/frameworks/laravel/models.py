"""The methods of Eloquent's models and queries: scopes, builders, factories and its own."""

import re
from collections.abc import Sequence

from graft.frameworks.core.base import remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import (
    MISSING,
    UNKNOWN,
    Definition,
    Instance,
    Member,
    Returns,
    Typed,
    Value,
    Values,
)
from graft.frameworks.laravel import model_types
from graft.frameworks.laravel.attributes import SCOPE, Attributes
from graft.frameworks.laravel.model_types import FACTORY, ITEMS, QUERIES, QUERY
from graft.frameworks.laravel.project import snake
from graft.frameworks.php import supplied
from graft.model.graph import Node
from graft.model.records import RESULT


class Models(Attributes):
    library = model_types.LIBRARY
    types = model_types.OUTSIDE

    def member(self, owner: Value, name: str) -> Values:
        if type(owner) is Typed:
            return self._of_typed(owner, name)
        if type(owner) is not Instance and type(owner) is not Definition:
            return ()
        model, one = owner.node, (Instance(owner.node),)
        if name in model_types.RELATIONS:
            return (Member(Typed(model_types.RELATING), name),)
        if name == "factory":
            return (Returns((Typed(FACTORY, (one,)),)),)
        if name in model_types.SAME_MODEL:
            return (Returns(one),)
        is_own = any(supplied.has(base, name) for base in self.tree.bases(model))
        # A scope may share its name with one of a model's own properties, such as `$visible`.
        if name in model_types.QUERYING or not is_own or self.scope(model, name):
            return self._of_query(Typed(QUERY, (one,)), model, name)
        return ()

    def _of_typed(self, owner: Typed, name: str) -> Values:
        held = owner.args[0] if owner.args else ()
        models = [each.node for each in held if type(each) is Instance and self.extends(each.node)]
        if owner.name == FACTORY:
            return self._of_factory(owner, models, name)
        if owner.name not in QUERIES:
            return (UNKNOWN,) if owner.name == ITEMS else ()
        found = [each for model in models for each in self._of_query(owner, model, name)]
        if models and len(models) == len(held):
            return tuple(dict.fromkeys(found))
        return (Returns((owner,)),) if model_types.CHAINED.fullmatch(name) else (UNKNOWN,)

    def _of_query(self, query: Typed, model: Node, name: str) -> Values:
        same = (Returns((query,)),)
        if scopes := self.scope(model, name):
            return tuple(Definition(each, same) for each in scopes)
        for builder in self._builders(model):
            if found := self.declared_member(builder, name):
                is_chained = model_types.returns_query(
                    self.tree.call(found[0].path, (Definition(found[0]),)), builder
                )
                return (Definition(found[0], same if is_chained else None),)
        if name in model_types.LISTED:
            return (Member(query, name),)
        if model_types.is_supplied(query.name, name):
            return same if model_types.CHAINED.fullmatch(name) else (Returns((UNKNOWN,)),)
        if dynamic := re.fullmatch(r"(?:orW|w)here([A-Z]\w*)", name):
            columns = self.columns(model, snake(dynamic[1]))
            return tuple(Definition(each, same) for each in columns) or same
        is_absent = all(self.lacks(each, name) for each in (model, *self._builders(model)))
        is_below = any(self.scope(each, name) for each in self.tree.subtypes(model))
        return (MISSING if is_absent and not is_below else UNKNOWN,)

    def scope(self, model: Node, name: str) -> list[Node]:
        marked = (
            each
            for each in self.declared_member(model, name)
            if any(
                r.kind == SCOPE and r.node == each
                for r in self.tree.facts(each.path, RESULT, self.name)
            )
        )
        return self.declared_member(model, f"scope{name[:1].upper()}{name[1:]}") or list(marked)

    @remembered(())
    def _builders(self, model: Node) -> Sequence[Node]:
        """The application's own classes for its queries."""
        makers = self.declared_member(model, "newEloquentBuilder")
        made = self.types_in(self.tree.call(model.path, tuple(map(Definition, makers))))
        symbol = self.tree.symbol(model)
        head = self.tree.view.source(model.path)[symbol.start : symbol.signature[0]]
        stated = re.findall(rb"UseEloquentBuilder\(\s*[\w\\]*?(\w+)::class", head)
        return [
            *made,
            *(c for each in stated for c in self.classes_called(model.path, each.decode())),
        ]

    def _of_factory(self, factory: Typed, models: list[Node], name: str) -> Values:
        if name in ("create", "make", "createQuietly"):
            return (Returns((*map(Instance, models), UNKNOWN)),)
        names = (self.tree.symbol(each).short + "Factory" for each in models)
        classes = (c for each in names for c in self.classes_called(models[0].path, each))
        states = [state for each in classes for state in self.declared_member(each, name)]
        same = (Returns((factory,)),)
        return tuple(Definition(each, same) for each in states) or (Returns((factory, UNKNOWN)),)

    def value(self, result: Fact) -> Values:
        """What a function returns, where its declared type leaves out the model."""
        found = self.tree.values(result.path, result.expr("returned"))
        is_telling = all(
            type(each) is Typed and each.name in (*QUERIES, ITEMS) and each.args for each in found
        )
        return found if is_telling else ()


FRAMEWORK = Models
