"""FastAPI and Starlette: routes and their names, routers, mounts, dependencies and hooks."""

import re
from collections.abc import Iterator

from graft.frameworks.core.base import Targets
from graft.frameworks.core.routing import Chain
from graft.frameworks.core.tree import Fact, Invocation
from graft.frameworks.core.values import Definition, Instance, Typed, Value, Values
from graft.frameworks.python_routing import (
    PythonRouting,
    declare_handler,
    declare_view,
    hooked,
    methods_of,
    note_hook,
)
from graft.languages.plain.django import words
from graft.languages.plain.jinja import ENDPOINT
from graft.languages.recorder import GROUP, MOUNTED, Detail, Recorder
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, DECORATOR, Argument, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import DECLARATION, MOUNT

_ROUTERS = r"\w*FastAPI|Starlette|\w*Router|Mount|Host"
_ROUTES = "(API)?(WebSocket)?Route"
_ADDING = r"add_(api_)?(websocket_)?route"
_DEPENDING = "Depends|Security"
_LIST = r"(?i:\w*routes)"
_HOOKS = {
    "middleware": "a middleware of the application",
    "exception_handler": "the application's exception handler",
    "on_event": "runs when the application starts or stops",
}
_OVERRIDDEN = words(
    """dispatch __call__ get post put patch delete head options on_connect on_receive on_disconnect
    get_route_handler render authenticate get_response file_response lookup_path openapi convert
    to_string"""
)
_AWAITED = words("Awaitable Coroutine")
_YIELDED = words("Iterator AsyncIterator Generator AsyncGenerator")


class FastApi(PythonRouting):
    packages = ("fastapi", "starlette", "fastapi_utils", "fastapi_restful")
    results = f"{_ROUTERS}|{_ROUTES}|{_DEPENDING}"
    supplied = _DEPENDING
    calls = f"{results}|{_ADDING}|include_router|mount|add_middleware|url_for|url_path_for"
    decorators = "|".join(
        ("(api_|websocket_)?route|get|post|put|patch|delete|head|options|trace|websocket", *_HOOKS)
    )
    assignments = _LIST
    parameters = "app|application|router"
    dispatchers = ("dispatch", "on_connect", "on_receive", "on_disconnect")

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        name, router = call.name, call.receiver.source if call.receiver else None
        if call.form == ASSIGNMENT:
            if call.owner == FILE and not call.receiver:
                _mount_items(call.args[0], file.code.named(name), file)
        elif name in ("url_for", "url_path_for"):
            if call.receiver and (given := call.argument(0, "name")):
                file.use_key(ENDPOINT, given)
        elif re.fullmatch(_DEPENDING, name):
            if dependency := call.argument(0, "dependency"):
                file.result("dependency", details={"function": dependency.expr})
        elif name in _HOOKS or name == "add_middleware":
            is_around = name.endswith("middleware")
            why = _HOOKS["middleware" if is_around else name]
            note_hook(file, hooked(call, file, 0), why, router if is_around else None)
        elif name == "include_router":
            if child := call.argument(0, "router"):
                file.mount(router, child.source, call.argument(None, "prefix"))
                _dependencies(call, child.source, file)
        elif name == "mount":
            if child := call.argument(1, "app"):
                details = {"name": call.argument(2, "name")}
                file.mount(router, child.source, call.argument(0, "path"), details)
        elif re.fullmatch(_ROUTERS, name):
            _router(call, file)
        elif re.fullmatch(_ROUTES, name):
            _route(call, file, call.result)
        elif router is not None:
            _route(call, file, router)

    # --- For each tree ---

    def path_and_name(self, chain: Chain, declaration: Fact) -> tuple[str, str]:
        """Prefixes are joined as they are written. A mount's name comes before a colon."""
        path = "".join([*(fact.key.rstrip("/") for fact in chain), declaration.key])
        names = (fact.text("name") for fact in (*chain, declaration))
        return "/" + path.removeprefix("/"), ":".join(filter(None, names))

    def named(self, path: str, name: str) -> Targets:
        """A mount has a name too, as that of static files does."""
        mounts = (*self.find(MOUNT, MOUNTED), *self.find(MOUNT, GROUP))
        return () if any(m.text("name") == name for m in mounts) else super().named(path, name)

    def value(self, result: Fact) -> Values:
        """What a dependency gives the parameter that has it as its default."""
        functions = self.tree.values(result.path, result.expr("function"))
        if not any(type(each) in (Definition, Instance) for each in functions):
            return ()
        return tuple(
            held for each in self.tree.call(result.path, functions) for held in _delivered(each)
        )

    def invocations(self, path: str) -> Iterator[Invocation]:
        """A handler takes its path's parameters by name, unless a dependency does."""
        for fact in self.tree.facts(path, DECLARATION, self.name):
            args = f.Args(0, True, tuple(re.findall(r"\{(\w+)", fact.key)), ())
            for handler in self.tree.definitions(path, fact.expr("handler")):
                if handler.index != FILE and self.confirms(fact):
                    yield Invocation(fact.node, fact.line, handler, args, is_sure=False)

    def entry(self, node: Node) -> str:
        owner = self.parent(node)
        is_hook = self.is_class(owner) and self.tree.symbol(node).short in _OVERRIDDEN
        return "Starlette calls it" if is_hook and self.extends(owner) else super().entry(node)

    def run_by_hook(self, function: Node) -> list[Node]:
        if not self.is_class(function):
            return [function]
        methods = (self.declared_in(function, name) for name in ("dispatch", "__call__"))
        return [function, *filter(None, methods)]


def _delivered(value: Value) -> Values:
    is_wrapped = type(value) is Typed and value.args and value.name in _AWAITED | _YIELDED
    return value.args[0] if type(value) is Typed and is_wrapped else (value,)


def _router(call: Call, file: Recorder) -> None:
    is_mount = call.name in ("Mount", "Host")
    prefix = call.argument(0, "path") if call.name == "Mount" else call.argument(None, "prefix")
    file.group(None, prefix, {"name": call.argument(3, "name") if is_mount else None})
    _dependencies(call, call.result, file)
    if is_mount and (child := call.argument(1, "app")):
        file.mount(call.result, child.source, None)
    position = {"Router": 0, "Starlette": 1, "Mount": 2}.get(call.name)
    if routes := call.argument(position, "routes"):
        named = file.code.exprs[routes.expr][f.OP] in (f.NAME, f.MEMBER)
        if named and re.fullmatch(_LIST, routes.spelling.rpartition(".")[2]):
            file.mount(call.result, routes.expr, None)
        else:
            _mount_items(routes, call.result, file)


def _mount_items(listed: Argument, parent: int, file: Recorder) -> None:
    """A list of routes is a router without a prefix, and each route in it is one too."""
    for item in listed.items:
        if item.call and re.fullmatch(f"{_ROUTERS}|{_ROUTES}", item.call.name):
            file.mount(parent, item.call.result, None)


def _dependencies(call: Call, router: int, file: Recorder) -> None:
    for dependency in _listed_dependencies(call):
        note_hook(file, dependency.expr, "a dependency of a router's routes", router)


def _listed_dependencies(call: Call) -> Iterator[Argument]:
    listed = call.argument(None, "dependencies")
    for item in listed.items if listed else ():
        if item.call and (dependency := item.call.argument(0, "dependency")):
            yield dependency


def _route(call: Call, file: Recorder, router: int) -> None:
    path, handler = call.argument(0, "path"), call.argument(1, "endpoint", "route")
    if path is None or not path.texts:
        return None
    if "websocket" in call.name.lower():
        methods = ["WEBSOCKET"]
    else:
        methods = methods_of(call) if call.name.lower().endswith("route") else [call.name.upper()]
    details: dict[str, Detail] = {"router": router}
    if call.form == DECORATOR:
        details["name"] = call.argument(None, "name") or file.symbols[call.subject].short
    elif handler:
        short = handler.spelling.rpartition(".")[2]
        own: Detail = short if short.isidentifier() else (0,)
        details |= {"name": call.argument(None, "name") or own, "is_call": "yes"}
        if short[:1].isupper():
            return declare_view(file, path, methods, handler.expr, details)
    return declare_handler(call, file, path, methods, handler, details)


FRAMEWORK = FastApi
