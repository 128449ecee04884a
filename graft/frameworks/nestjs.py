"""NestJS: controllers under their prefixes, and the classes and methods that its container runs."""

import re
from collections.abc import Mapping, Sequence

from graft.frameworks.core.base import remembered
from graft.frameworks.core.routing import ANY, Routing, declare_route, join_paths
from graft.frameworks.core.tree import Fact, Route
from graft.frameworks.core.urls import RouteTable
from graft.languages.recorder import Recorder
from graft.languages.rules import ancestors, closeness, folder_of
from graft.model.calls import DECORATOR, Argument, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import NOTE

_VERBS = {
    **{verb: verb.upper() for verb in ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")},
    "All": ANY,
    "Sse": "GET",
    "Search": "SEARCH",
}
_RUN = {
    "Module": "module",
    "Controller": "controller",
    "Injectable": "provider",
    "Catch": "exception filter",
    **dict.fromkeys(("Resolver", "Query", "Mutation", "Subscription", "ResolveField"), "resolver"),
    **dict.fromkeys(("WebSocketGateway", "SubscribeMessage"), "gateway"),
    **dict.fromkeys(("MessagePattern", "EventPattern", "GrpcMethod", "OnEvent"), "listener"),
    **dict.fromkeys(("CommandHandler", "QueryHandler", "EventsHandler"), "handler"),
    **dict.fromkeys(("Cron", "Interval", "Timeout"), "scheduled task"),
    **dict.fromkeys(("Processor", "Process", "OnWorkerEvent"), "queue consumer"),
}
"""What each decorator makes of a class or a method."""
_LIFECYCLE = lazy_pattern(r"constructor|onModule(Init|Destroy)|(on|before)Application[A-Z]\w+")
_CALLBACKS = {
    "module": "configure",
    "provider": "canActivate intercept transform use validate handleRequest",
    "exception filter": "catch",
    "gateway": "afterInit handleConnection handleDisconnect",
    "handler": "execute handle",
    "queue consumer": "process",
}
"""The methods that Nest calls on each kind of class."""


class NestJs(Routing):
    packages = ("@nestjs",)
    distributions = ("@nestjs.common", "@nestjs.core")
    decorators = "|".join([*_VERBS, *_RUN, "Version"])
    calls = "setGlobalPrefix|enableVersioning|register"
    arguments = r"(?<=NestFactory\.create)"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        first = call.argument(0)
        if call.form == DECORATOR:
            if call.name in _VERBS:
                _declare(call, file)
            elif call.name in _RUN:
                file.code.owner = call.subject
                imports = first.entries.get("controllers") if first else None
                listed = enumerate(imports.items if imports else ())
                file.note("run", _RUN[call.name], details={f"has{n}": c.expr for n, c in listed})
        elif call.name == "setGlobalPrefix" and first:
            excluded = call.args[-1].entries.get("exclude")
            paths = [
                each.entries.get("path", each) for each in (excluded.items if excluded else ())
            ]
            file.note("prefix", first, details={"except": " ".join(p.string or "" for p in paths)})
        elif call.name == "enableVersioning":
            options = first.entries if first else {}
            if "type" not in options or options["type"].spelling.endswith("URI"):
                details = {"default": options.get("defaultVersion")}
                mark = options["prefix"].string or "" if "prefix" in options else "v"
                file.note("versions", mark, details=details)
        elif call.receiver and call.receiver.spelling == "NestFactory":
            file.note("application", "")
        elif first and call.receiver and call.receiver.spelling == "RouterModule":
            _note_modules(first.items, "", file)

    def routes_of(self, declaration: Fact) -> list[Route]:
        controller = Node(declaration.path, self.tree.symbol(declaration.node).parent)
        path = join_paths(declaration.text("controller"), declaration.key, False)
        path = join_paths(self._module_paths().get(controller, ""), path, False)
        route = Route(declaration.node, declaration.text("method"), path)
        for versions in self._nearest("versions", declaration.path):
            version = declaration.text("version") or versions.text("default")
            if re.fullmatch(r"[\w.]+", version):
                route = route._replace(path=join_paths(versions.key + version, path, False))
        for prefix in self._nearest("prefix", declaration.path):
            excluded = [route._replace(path=each) for each in prefix.text("except").split()]
            if not RouteTable(excluded).match("", path):
                route = route._replace(path=join_paths(prefix.key, route.path, False))
        return [route]

    def _nearest(self, kind: str, path: str) -> Sequence[Fact]:
        """The setting of the application that a file belongs to, if it has one."""
        home = self._application(path)
        found = [
            each
            for each in self.find(NOTE, kind)
            if home is None or self._application(each.path) in (home, None)
        ]
        return sorted(found, key=lambda each: -closeness(path, each.path))[:1]

    def _application(self, path: str) -> str | None:
        """The nearest folder around a file in which an application is created."""
        homes = {folder_of(each.path) for each in self.find(NOTE, "application")}
        return next((folder for folder in ancestors(path) if folder in homes), None)

    @remembered({})
    def _module_paths(self) -> Mapping[Node, str]:
        """For each controller, the prefix that `RouterModule` gives its module."""
        paths = {
            module: note.key
            for note in self.find(NOTE, "module path")
            for module in self.tree.definitions(note.path, note.expr("module"))
        }
        return {
            controller: paths[module.node]
            for module in (self.find(NOTE, "run") if paths else ())
            if module.node in paths
            for expr in module.exprs("has").values()
            for controller in self.tree.definitions(module.path, expr)
        }

    def entry(self, node: Node) -> str:
        if node.index == FILE or not (roles := self._roles(node.path)):
            return ""
        symbol = self.tree.symbol(node)
        if role := roles.get(node.index):
            return f"a NestJS {role}"
        role = roles.get(symbol.parent, "")
        is_called = (
            _LIFECYCLE.fullmatch(symbol.short) or symbol.short in _CALLBACKS.get(role, "").split()
        )
        return f"called by NestJS on a {role}" if role and is_called else ""

    @remembered({})
    def _roles(self, path: str) -> Mapping[int, str]:
        notes = self.tree.facts(path, NOTE, self.name)
        return {n.record.owner: n.key for n in notes if n.kind == "run" and self.confirms(n)}


def _declare(call: Call, file: Recorder) -> None:
    method = file.symbols[call.subject]
    controller = _decorator(file, method.parent, "Controller")
    if controller is None:
        return
    given = controller.argument(0)
    options = given.entries if given else {}
    own_version = _decorator(file, call.subject, "Version")
    version = own_version.argument(0) if own_version else options.get("version")
    for prefix in _each(options.get("path") if options else given):
        for path in _each(call.argument(0)):
            for each in _each(version):
                details = {"controller": prefix, "version": each}
                handlers = [file.code.definition(method)]
                declare_route(file, _VERBS[call.name], path, handlers, details=details)


def _decorator(file: Recorder, subject: int, name: str) -> Call | None:
    return file.once(_by_subject).get((subject, name))


def _by_subject(file: Recorder) -> dict[tuple[int, str], Call]:
    return {(call.subject, call.name): call for call in reversed(file.calls)}


def _each(given: Argument | None) -> Sequence[Argument | str]:
    return given.each if given else [""]


def _note_modules(routes: list[Argument], prefix: str, file: Recorder) -> None:
    for route in routes:
        entries = route.entries
        path = join_paths(prefix, entries["path"].string or "") if "path" in entries else prefix
        if module := (entries.get("module") if entries else route):
            file.note("module path", path, details={"module": module.expr})
        _note_modules(entries["children"].items if "children" in entries else [], path, file)


FRAMEWORK = NestJs
