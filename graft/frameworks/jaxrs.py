"""JAX-RS: resources under their application's path, sub-resources, providers and typed clients."""

from collections.abc import Sequence

from graft.frameworks.core.annotations import Annotated, Annotations, at, stated
from graft.frameworks.core.base import URL, Targets, remembered
from graft.frameworks.core.routing import VERBS, Routing, declare_route, join_paths
from graft.frameworks.core.tree import Fact, Route
from graft.frameworks.core.values import UNKNOWN, Instance
from graft.frameworks.spring.project import module_of
from graft.languages.arguments import joined
from graft.languages.recorder import Recorder
from graft.model.calls import Call
from graft.model.graph import Node
from graft.model.records import NOTE, Text

_PATH, _LOCATOR, _ROOT, _RUN = "path", "locator", "root", "run"
_ROLES = {"Path": "resource", "Provider": "provider", "ApplicationPath": "application"}
_MOST_PREFIXES = 8


class JaxRs(Annotated, Routing):
    packages = ("javax.ws.rs", "jakarta.ws.rs")
    decorators = "|".join([*sorted(VERBS), *_ROLES, "RegisterRestClient"])

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        annotations = Annotations(file)
        for index, calls in annotations.by_symbol.items():
            symbol, path = file.symbols[index], _path(annotations.on(index, "Path"))
            if annotations.on(symbol.parent, "RegisterRestClient"):
                prefix = _path(annotations.on(symbol.parent, "Path"))
                for call in annotations.on(index, *VERBS):
                    at(file, call)
                    file.use_key(URL, joined(prefix, ("/",), path), details={"method": call.name})
                continue
            for call in calls:
                at(file, call)
                if call.name in VERBS:
                    at(file, call, symbol.parent)
                    given = [each for c in annotations.on(index, "Path") for each in stated(c)]
                    handlers = [file.code.definition(symbol)]
                    declare_route(file, call.name, given[0] if given else "", handlers)
                elif symbol.kind != "method" and call.name in _ROLES:
                    file.note(_RUN, _ROLES[call.name])
                    if call.name != "Provider":
                        file.note(_PATH if call.name == "Path" else _ROOT, _path([call]))
                elif call.name == "Path" and not annotations.on(index, *VERBS):
                    file.note(_LOCATOR, path, details={"gives": symbol.value})

    def routes_of(self, declaration: Fact) -> list[Route]:
        node, method = declaration.node, declaration.text("method")
        roots = [n.key for n in self.find(NOTE, _ROOT) if module_of(n.path) == module_of(node.path)]
        return [
            Route(node, method, join_paths(root, join_paths(prefix, declaration.key, False), False))
            for root in roots[:1] or [""]
            for prefix in self._prefixes(self.parent(node))
        ]

    @remembered(())
    def _prefixes(self, resource: Node) -> Sequence[str]:
        """A type without a path is reached through a subtype that has one, or through a locator."""
        family = self.family(resource)
        found = [note.key for each in family for note in self.notes_on(each, _PATH)]
        for locator in self.find(NOTE, _LOCATOR):
            given = self.tree.values(locator.path, locator.expr("gives"))
            holder = self.parent(locator.node)
            if holder != resource and any(type(e) is Instance and e.node in family for e in given):
                found += [join_paths(above, locator.key) for above in self._prefixes(holder)]
        return found[:_MOST_PREFIXES]

    def targets(self, use: Fact) -> Targets:
        """A client may be for another service."""
        found = super().targets(use)
        return found if isinstance(found, list) else UNKNOWN

    def entry(self, node: Node) -> str:
        if self.notes_on(node, _LOCATOR):
            return "a JAX-RS sub-resource locator"
        roles = (note.key for note in self.notes_on(node, _RUN) if self.confirms(note))
        return next((f"a JAX-RS {role}" for role in roles), "")


def _path(calls: list[Call]) -> Text:
    return next((each.text for call in calls for each in stated(call)), ("",))


FRAMEWORK = JaxRs
