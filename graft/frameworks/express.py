"""Express, and the routers that are like it: Koa's, Fastify, Hono, hapi and restify."""

import re
from collections.abc import Hashable, Iterable

from graft.frameworks.core.base import is_within
from graft.frameworks.core.routing import ANY, ROUTE, Chain, Routing, declare_route, join_paths
from graft.frameworks.core.tree import Fact
from graft.languages.recorder import MOUNTED, Recorder
from graft.languages.rules import folder_of, join
from graft.model.calls import Argument, Call, Span
from graft.model.facts import FILE, NOTHING
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, MOUNT, Label, written

_VERBS = "get|post|put|patch|delete|del|head|options|all|ws"
_METHODS = {"all": ANY, "*": ANY, "del": "DELETE", "ws": "GET"}
_MAKERS = "express|(?:Koa|Promise|Express)?Router|(?:OpenAPI)?Hono|[Ff]astify|Koa|Elysia|polka"
_ROUTER = lazy_pattern(r"(?i)(?:app|router|routes?|server|fastify|hono|instance|\br)$")
_TAKES_REQUEST = lazy_pattern(rb"[^=]{0,40}?\b_?(?:req|request|ctx)\b")
_FOLDER = lazy_pattern(r"""dirname\b[^'"`]*['"`]([^'"`]+)['"`]\)*$""")


class Express(Routing):
    packages = (
        *("express", "express-promise-router", "express-serve-static-core", "koa", "koa-router"),
        *("@koa.router", "fastify", "hono", "@hono", "@hapi.hapi", "restify", "polka", "elysia"),
    )
    results = _MAKERS + "|basePath"
    calls = f"{results}|{_VERBS}|use|route|register|prefix|group"
    parameters = "app|router|server|fastify"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        name, first = call.name, call.argument(0)
        if re.fullmatch(_MAKERS, name):
            if prefix := first and first.entries.get("prefix"):
                file.group(None, prefix)
        elif call.receiver is None or first is None:
            return
        elif name == "basePath":
            file.group(call.receiver.source, first)
        elif name == "prefix":
            if first.is_text:
                file.group(None, first)
        elif name in ("register", "group"):
            _register(call, file)
        elif name == "route" and len(call.args) == 1:
            for options in first.each:
                _declare_options(call, options, file)
        elif name in ("use", "route"):
            _mount(call, file)
        else:
            _declare_verb(call, file)

    def confirms(self, fact: Fact) -> bool:
        """A client's calls look the same, so an object of unknown origin needs a router's name."""
        if fact.kind != ROUTE:
            return super().confirms(fact)
        evidence = fact.record.evidence
        origins = self.tree.origins(fact.path, evidence)
        if any(is_within(origin, self.packages) for origin in origins):
            return True
        is_unknown = not origins or any(origin.startswith("?") for origin in origins)
        is_likely = is_unknown and bool(fact.text("likely"))
        return is_likely and not self.tree.definitions(fact.path, evidence)

    def label(self, declaration: Fact) -> Label | None:
        return super().label(declaration) if declaration.key.strip(HOLE) else None

    # --- A plug-in has no router of its own, so its function or its file stands for one ---

    def routers(self, fact: Fact) -> Iterable[Hashable]:
        if found := list(super().routers(fact)):
            return found
        owner = fact.record.owner
        owner = self.tree.symbol(fact.node).parent if fact.kind == ROUTE else owner
        plugins = (Node(fact.path, owner), Node(fact.path, FILE))
        return [each for each in plugins if each in self._mounts(MOUNTED)][:1]

    def mounted(self, mount: Fact) -> Iterable[Hashable]:
        if not mount.text("plugin"):
            return super().mounted(mount)
        named = self.tree.definitions(mount.path, mount.expr("child"))
        return [*super().mounted(mount), *named]

    def path_and_name(self, chain: Chain, declaration: Fact) -> tuple[str, str]:
        path, name = super().path_and_name(chain, declaration)
        return join_paths(self._autoloaded((*chain, declaration)[0].path), path, False), name

    def _autoloaded(self, path: str) -> str:
        """The prefix that `@fastify/autoload` makes of a file's folders."""
        for mount in self.find(MOUNT, MOUNTED):
            folder = mount.text("folder") and join(folder_of(mount.path), mount.text("folder"))
            if folder and path.startswith(folder + "/"):
                below = folder_of(path).removeprefix(folder).replace("/_", "/:")
                return join_paths(mount.key, below)
        return ""


def _router(call: Call) -> int:
    """The object that a call is made on, which may be the parameter of a plug-in around it."""
    assert call.receiver
    for outer in call.around():
        for given in outer.args if outer.name in ("register", "group") else ():
            if given.is_function and given.span.holds(call.span):
                return given.origin
    return call.receiver.source


def _mount(call: Call, file: Recorder) -> None:
    first, *rest = call.args
    has_prefix = bool(rest) and (first.is_text or bool(first.items) or call.name == "route")
    # A name before a router is a middleware, unless it is spelled like a constant or a path.
    has_prefix |= bool(rest) and bool(
        re.search(r"^[A-Z_]+$|(?i:path|prefix|url|base)", first.spelling)
    )
    for child in call.args[-1].each:
        if child.source and not child.is_function and not child.is_text:
            for prefix in first.each if has_prefix else [None]:
                file.mount(_router(call), child.source, prefix)


def _register(call: Call, file: Recorder) -> None:
    plugin, options = call.args[0], call.args[-1].entries
    prefix = options.get("prefix")
    if call.name == "group":
        prefix, plugin = plugin, call.args[-1]
        if not (prefix.is_text and plugin.is_function):
            return
    if folder := "dir" in options and _FOLDER.search(options["dir"].spelling):
        prefix = options["options"].entries.get("prefix") if "options" in options else None
        file.mount(_router(call), None, prefix, {"folder": folder[1].lstrip("/")})
    elif plugin.is_function:
        plugin.origin = file.code.marked(0)
        file.mount(_router(call), plugin.origin, prefix)
    elif plugin.expr and not plugin.is_text:
        file.mount(_router(call), plugin.expr, prefix, {"plugin": "yes"})


def _declare_options(call: Call, options: Argument, file: Recorder) -> None:
    """`route({method, url, handler})`."""
    entries = options.entries
    path, methods = entries.get("url") or entries.get("path"), entries.get("method")
    if path and methods:
        for method in methods.strings:
            method = _METHODS.get(method, method.upper())
            details = {"likely": "yes"}
            declare_route(file, method, path, [options], _router(call), details, options.span)


def _declare_verb(call: Call, file: Recorder) -> None:
    assert call.receiver
    chain = [call, *call.earlier()]
    start = next((each for each in chain if each.name == "route" and len(each.args) == 1), None)
    paths, handlers = (start.args[0], call.args) if start else (call.args[0], call.args[1:])
    # Koa lets a route's name come first.
    if len(handlers) > 1 and handlers[0].is_text and not start:
        paths, *handlers = handlers
    if not handlers or not _is_handler(handlers[-1]):
        return
    holder = chain[-1].receiver.spelling if chain[-1].receiver else chain[-1].name
    last = handlers[-1]
    is_likely = bool(_ROUTER.search(holder)) or (
        last.is_function and bool(_TAKES_REQUEST.match(file.text, last.span.start))
    )
    is_likely |= _router(call) != call.receiver.source
    # In a chain, each route starts at its own verb.
    offset = call.span.start
    if call.receiver.call and call.receiver.span.line < call.line:
        offset = file.text.find(call.name.encode(), call.receiver.span.end)
    span = Span(offset, call.span.end, call.line, call.span.end_line)
    method, details = _METHODS.get(call.name, call.name.upper()), {"likely": "yes" * is_likely}
    for path in paths.each:
        is_written = written(path.text).lstrip(HOLE).startswith(("/", "*"))
        if is_written or (path.texts and not path.is_text and is_likely):
            declare_route(file, method, path, handlers, _router(start or call), details, span)


def _is_handler(given: Argument) -> bool:
    if given.pairs:
        return "handler" in given.entries
    return (
        given.is_function or bool(given.items) or bool(given.expr > NOTHING and not given.is_text)
    )


FRAMEWORK = Express
