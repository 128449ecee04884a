"""Minimal APIs: `MapGet` and its kin, under groups that may be handed from file to file."""

from collections.abc import Hashable, Iterable, Mapping

from graft.frameworks.aspnet.project import AspNet
from graft.frameworks.core.base import remembered
from graft.frameworks.core.routing import ANY, ROUTE, VERBS, Routing, declare_route
from graft.frameworks.core.tree import Fact
from graft.languages.recorder import GROUP, MOUNTED, Details, Recorder
from graft.model import facts as f
from graft.model.calls import Argument, Call
from graft.model.graph import Node
from graft.model.records import DECLARATION, MOUNT

_METHODS = {
    **{f"Map{verb.title()}": verb for verb in VERBS},
    **dict.fromkeys(("MapMethods", "MapHub", "MapHealthChecks"), ANY),
}


class Endpoints(AspNet, Routing):
    calls = r"Map\w*|With(?:Name|Group)|\w+(?:Endpoints?|Routes|Apis?)"
    results = "MapGroup"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        first = call.argument(0)
        if call.name == "MapGroup" and call.receiver and first:
            file.group(call.receiver.source, first, _within(call.receiver, file))
        elif call.name in _METHODS and call.receiver and first and first.texts:
            names = [each.argument(0) for each in call.later() if each.name == "WithName"]
            details = {**_within(call.receiver, file), "name": names[0] if names else None}
            stated = call.args[1].each if call.name == "MapMethods" and call.args[2:] else []
            verbs = [(e.string or e.spelling.rpartition(".")[2]).upper() for e in stated]
            for method in [verb for verb in verbs if verb in VERBS] or [_METHODS[call.name]]:
                router = call.receiver.source
                declare_route(file, method, first, call.args[1:][-1:], router, details)
        elif not call.name.startswith("With"):
            for given in filter(None, (call.receiver, first)):
                within = _within(given, file)
                if file.code.is_marked(given.source) or (within and file.holds(b"Builder")):
                    details = {**within, "to": call.name}
                    file.mount(given.source, call.callee, "", details)

    def confirms(self, fact: Fact) -> bool:
        return bool(fact.text("to")) or super().confirms(fact)

    def routers(self, fact: Fact) -> Iterable[Hashable]:
        """A function stands for whichever group it is given."""
        return self._functions(fact, "within") or super().routers(fact)

    def mounted(self, mount: Fact) -> Iterable[Hashable]:
        if not (name := mount.text("to")):
            return super().mounted(mount)
        # The types of a chain of the framework's calls are not known, so neither is its extension.
        return self._functions(mount, "child") or self._extensions().get(name, ())

    @remembered({})
    def _extensions(self) -> Mapping[str, Iterable[Node]]:
        """The extension methods that map something on their receiver, by name."""
        found: dict[str, dict[Node, None]] = {}
        for role, kind in ((DECLARATION, ROUTE), (MOUNT, GROUP), (MOUNT, MOUNTED)):
            for fact in self.tree.find(self.name, role, kind):
                for node in self._functions(fact, "within"):
                    if (symbol := self.tree.symbol(node)).flags & f.TAKES_SELF:
                        found.setdefault(symbol.short, {})[node] = None
        return found

    def _functions(self, fact: Fact, detail: str) -> list[Node]:
        return self.tree.definitions(fact.path, fact.expr(detail)) if fact.expr(detail) else []


def _within(router: Argument, file: Recorder) -> Details:
    """The function, if a router is one of its parameters, or a chain of calls on one."""
    while router.call and router.call.receiver and router.call.name != "MapGroup":
        router = router.call.receiver
    op, *operands = file.code.exprs[router.origin]
    return {"within": operands[0]} if op == f.PARAMETER else {}


FRAMEWORK = Endpoints
