"""Django REST framework's routers, which make routes out of viewsets and their actions."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import cast

from graft.frameworks.core.base import remembered
from graft.frameworks.core.routing import Chain, declare_route
from graft.frameworks.core.tree import Fact, Invocation, Route
from graft.frameworks.core.values import Instance, Typed
from graft.frameworks.django.urls import VIEW, Urls
from graft.languages.recorder import Details, Recorder
from graft.model.calls import DECORATOR, Call
from graft.model.graph import Node
from graft.model.records import HOLE, NOTE

_REGISTERED, _ROUTER, _LOOKUP = "viewset", "router", "lookup"
_ACTIONS = {
    "list": ("GET", "list", "ListModelMixin ReadOnlyModelViewSet"),
    "create": ("POST", "list", "CreateModelMixin"),
    "retrieve": ("GET", "detail", "RetrieveModelMixin ReadOnlyModelViewSet"),
    "update": ("PUT", "detail", "UpdateModelMixin"),
    "partial_update": ("PATCH", "detail", "UpdateModelMixin"),
    "destroy": ("DELETE", "detail", "DestroyModelMixin"),
}
"""Each one's method, how its name ends, and the bases besides `ModelViewSet` that have it."""


class Rest(Urls):
    packages = ("rest_framework", "rest_framework_nested", "rest_framework_extensions")
    calls = r"register|\w*Router\w*"
    decorators = "action"
    assignments = "lookup_field|lookup_url_kwarg"
    arguments = ""

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form == DECORATOR:
            _action(call, file)
        elif call.name == "register":
            _register(call, file)
        elif call.name.startswith("lookup_"):
            file.note(_LOOKUP, call.args[0], details={"option": call.name})
        elif call.assigned:
            slash, parent = call.argument(None, "trailing_slash"), call.string(1, "parent_prefix")
            lookup = call.string(None, "lookup") or "nested_1"
            above = parent and f"{parent}/{{{lookup}_pk}}/"
            is_bare = slash is not None and slash.spelling == "False"
            file.note(_ROUTER, call.assigned, details={"bare": "yes" * is_bare, "above": above})
            if not call.args and not re.search("Simple|Nested", call.name):
                declare_route(file, "GET", "", [], details={"root": call.assigned})

    def chains(self, routers: Iterable[Hashable], below: tuple[Hashable, ...] = ()) -> list[Chain]:
        return cast(Urls, self.tree.framework("django.urls")).chains(routers, below)

    def routes_of(self, declaration: Fact) -> list[Route]:
        method = declaration.text("method")
        return [
            Route(declaration.node, method, path, next(iter(names), ""))
            for path, names in self._places(declaration)
        ]

    def names_of(self, declaration: Fact) -> Iterator[str]:
        return (name for _, names in self._places(declaration) for name in names)

    def invocations(self, path: str) -> Iterator[Invocation]:
        return iter(())

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        return super().keys(node) if self.declarations_of(node) else ()

    def _places(self, route: Fact) -> Iterator[tuple[str, list[str]]]:
        """Each whole path of a route, with its names there."""
        urls = cast(Urls, self.tree.framework("django.urls"))
        if router_name := route.text("root"):
            origins = self.tree.origins(route.path, route.record.evidence)
            is_default = any(each.endswith(".DefaultRouter") for each in origins)
            for chain in self.chains([(route.path, router_name)]) if is_default else ():
                if chain and not chain[-1].text("is_registry"):
                    prefix = urls.path_and_name(chain[:-1], chain[-1])[0]
                    yield prefix, list(urls.qualified(chain, "api-root"))
            return
        for registration, viewset in self._registrations(route):
            named = self.tree.definitions(registration.path, registration.expr("router"))
            router = next(map(self.list_at, named), (registration.path, ""))
            options = [n for n in self.tree.facts(router[0], NOTE, self.name) if n.key == router[1]]
            steps = [registration.key, f"{{{self._lookup(viewset)}}}" * bool(route.text("detail"))]
            own = "/".join(filter(None, (*steps, route.text("suffix"))))
            own = "".join(each.text("above") for each in options[:1]) + own
            own += "/" * (bool(own) and not any(each.text("bare") for each in options))
            name = f"{registration.text('basename') or self._basename(viewset)}-{route.text('end')}"
            for chain in self.chains([router]):
                prefix = urls.path_and_name(chain[:-1], chain[-1])[0] if chain else "/"
                yield prefix + own, list(urls.qualified(chain, name))

    def _registrations(self, route: Fact) -> Iterator[tuple[Fact, Node]]:
        action = route.text("action")
        for registration, viewset in self._viewsets():
            if not action:
                if self.parent(route.node) in self.tree.supertypes(viewset):
                    yield registration, viewset
            elif (registration.path, registration.line) == (route.path, route.line):
                bases = {"ModelViewSet", *_ACTIONS[action][2].split()}
                if self.declared_in(viewset, action) or bases & self.base_names(viewset):
                    yield registration, viewset

    @remembered(())
    def _viewsets(self) -> Sequence[tuple[Fact, Node]]:
        registered = self.find(NOTE, _REGISTERED)
        return [(fact, viewset) for fact in registered for viewset in self.classes(fact, "class")]

    def _lookup(self, viewset: Node) -> str:
        options = {
            note.text("option"): note.key
            for each in reversed(self.tree.supertypes(viewset))
            for note in self.tree.facts(each.path, NOTE, self.name)
            if note.kind == _LOOKUP and note.node == each
        }
        return options.get("lookup_url_kwarg") or options.get("lookup_field") or "pk"

    def _basename(self, viewset: Node) -> str:
        """The name of the queryset's model."""
        for queryset in self.attribute(viewset, "queryset"):
            for model in queryset.args[0] if type(queryset) is Typed and queryset.args else ():
                if type(model) is Instance:
                    return self.tree.symbol(model.node).short.lower()
                if type(model) is Typed:
                    return model.name.rpartition(":")[2].lower()
        return HOLE

    def confirms(self, fact: Fact) -> bool:
        return fact.kind == VIEW or super().confirms(fact)


def _register(call: Call, file: Recorder) -> None:
    prefix, viewset = call.argument(0, "prefix"), call.argument(1, "viewset")
    if not (call.receiver and prefix and prefix.is_text and viewset and viewset.expr):
        return
    if "router" not in call.receiver.spelling.lower() and not file.holds(b"Router"):
        return
    basename = call.argument(2, "basename", "base_name")
    details: Details = {"router": call.receiver.expr, "class": viewset.expr, "basename": basename}
    file.note(_REGISTERED, prefix, details=details)
    for action, (method, end, _) in _ACTIONS.items():
        details = {"action": action, "end": end, "detail": "yes" * (end == "detail")}
        declare_route(file, method, prefix, [viewset.expr], details=details)
        file.code.owner = len(file.symbols) - 1
        file.use_key(VIEW, "", details={"class": viewset.expr, "actions": action})
        file.code.owner = call.owner


def _action(call: Call, file: Recorder) -> None:
    method, detail = file.symbols[call.subject], call.argument(None, "detail")
    if detail is None or method.kind != "method":
        return
    listed, suffix = call.argument(0, "methods"), call.string(None, "url_path") or method.short
    end = call.string(None, "url_name") or method.short.replace("_", "-")
    details = {"suffix": suffix, "end": end, "detail": "yes" * (detail.spelling == "True")}
    for verb in (listed and listed.strings) or ["get"]:
        declare_route(file, verb.upper(), suffix, [file.code.definition(method)], details=details)


FRAMEWORK = Rest
