"""What Django passes to views, admin classes, serializers and receivers that declare no types."""

from typing import cast

from graft.frameworks.core.base import remembered
from graft.frameworks.core.routing import ROUTE
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import UNKNOWN, Instance, Values
from graft.frameworks.django.queries import Queries
from graft.frameworks.django.schema import REQUEST, Schema
from graft.frameworks.django.signals import Signals
from graft.frameworks.django.urls import Urls
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION

_REQUEST, _OBJECTS = "request", ("obj", "instance")
_SERVING = lazy_pattern(
    r"django\.(views|utils\.deprecation|contrib\.(admin|auth\.(admin|mixins|views)))\."
    r"|rest_framework\.(views|viewsets|generics|mixins|permissions|filters)\."
)
"""The bases whose methods are given the request."""
_SERIALIZING = lazy_pattern(r"get_\w+|to_representation|update")


class Parameters(Schema):
    injected = "|".join((_REQUEST, *_OBJECTS))

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        file.call = None
        for symbol in file.symbols:
            for name, _, held in (symbol.params or ()) if not symbol.flags & f.TEST else ():
                if name in (_REQUEST, *_OBJECTS) and file.code.is_marked(held):
                    file.code.owner = symbol.index
                    file.supply(held, "parameter", name, symbol.line)

    def value(self, result: Fact) -> Values:
        if self.has_source:
            return ()
        if result.key == _REQUEST:
            return (REQUEST,) * self._serves(result.node)
        models = self._handled_by(result.node)
        return () if UNKNOWN in models else models

    def _serves(self, function: Node) -> bool:
        if not self.is_class(owner := self.parent(function)):
            return function in self._routed()
        users = (owner, *self.descendants(owner)) if not self.giving_bases(owner) else (owner,)
        return any(_SERVING.match(base) for each in users for base in self.tree.bases(each))

    @remembered(frozenset())
    def _routed(self) -> frozenset[Node]:
        routes = cast(Urls, self.tree.framework("django.urls")).find(DECLARATION, ROUTE)
        return frozenset(n for e in routes for n in self.tree.definitions(e.path, e.expr("view")))

    def _handled_by(self, function: Node) -> Values:
        """The models whose objects a function is called with."""
        if not self.is_class(owner := self.parent(function)):
            senders = cast(Signals, self.tree.framework("django.signals")).senders_to(function)
            return tuple(Instance(each) if self.is_model(each) else UNKNOWN for each in senders)
        if not any(base.endswith("ModelSerializer") for base in self.base_names(owner)):
            return cast(Queries, self.tree.framework("django.queries")).administered_by(owner)
        options = self.declared_in(owner, "Meta")
        is_hook = _SERIALIZING.fullmatch(self.tree.symbol(function).short)
        return self.models_in(self.attribute(options, "model")) if options and is_hook else ()

    def extends(self, node: Node) -> bool:
        return False


FRAMEWORK = Parameters
