"""Actix Web's routes: attributes, resources and scopes, and the functions that configure them."""

import re
from collections.abc import Hashable, Iterable

from graft.frameworks.core.handed_routers import HandedRouters
from graft.frameworks.core.routing import ANY, declare_route
from graft.frameworks.core.tree import Fact
from graft.frameworks.rust.attributes import declare_attribute, named_in
from graft.frameworks.rust.chains import VERBS, is_method, own_span, root_of, steps_of, verb_in
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import DECORATOR, Argument, Call


class Actix(HandedRouters):
    packages = ("actix_web", "actix_web_codegen", "ntex")
    distributions = ("actix-web", "ntex")
    results = "scope|resource"
    calls = f"{results}|service|configure|route|to"
    arguments = r"(?:(?<=\)\.get)|(?<=\)\.put)|(?<=\)\.post)|(?<=\)\.patch)|(?<=\)\.delete))\(\w"
    decorators = f"{VERBS}|route|scope"
    parameters = "cfg|config|scope"
    keeps_slash = True

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        first = call.argument(0)
        if first is None:
            return
        if call.form == DECORATOR:
            (_scope_module if call.name == "scope" else declare_attribute)(call, file)
        elif call.name in ("scope", "resource"):
            if first.each[0].texts:
                file.group(None, first.each[0])
        elif not is_method(call, file):
            return
        elif call.name == "service":
            for each in first.each:
                child = root_of(each, file)
                file.mount(_router(call, file), child.source, "", {"function": child.expr})
        elif call.name == "configure":
            called = named_in(file, first.span, call.owner, f.CALLS) if first.is_function else []
            for function in called or [first.call.callee if first.call else first.expr]:
                file.mount(_router(call, file), None, "", {"function": function})
        elif call.name == "route" and len(call.args) == 2:
            _declare(call, first, call.args[1].call, file)
        elif _is_on_resource(call, file):
            _declare(call, "", first.call if call.name == "route" else call, file)

    def mounted(self, mount: Fact) -> Iterable[Hashable]:
        """A function's own value is no router, unlike the scope that it returns."""
        return [each for each in super().mounted(mount) if getattr(each, "expr", True)]


def _router(call: Call, file: Recorder) -> int:
    """Inside the closure that `configure` takes, it is what that is called on."""
    assert call.receiver
    root = root_of(call.receiver, file)
    if not file.code.is_marked(root.source):
        for outer in call.around():
            if outer.name == "configure" and outer.receiver and outer.args[0].is_function:
                return _router(outer, file)
    return root.source


def _is_on_resource(call: Call, file: Recorder) -> bool:
    return steps_of(call, file)[0].name == "resource"


def _declare(call: Call, path: str | Argument, route: Call | None, file: Recorder) -> None:
    """`route` ends `web::get().to(show)`, or is a resource's own `to` or `get`."""
    steps = steps_of(route, file) if route else []
    giving = [each for each in steps if each.name in ("to", "service") and each.args]
    handler = call if route is call else giving[-1] if giving else None
    stated = [call] if route is call and call.name != "to" else steps
    if handler:
        method = next(filter(None, map(_method, stated)), ANY)
        declare_route(file, method, path, handler.args, _router(call, file), span=own_span(call))


def _method(step: Call) -> str:
    if step.name == "method" and step.args:
        return verb_in(step.args[0])
    name = (
        step.args[0].call.name if step.name == "guard" and step.args and step.args[0].call else ""
    )
    return (name or step.name).upper() if re.fullmatch(VERBS, (name or step.name).lower()) else ""


def _scope_module(call: Call, file: Recorder) -> None:
    """`#[scope("/api")] mod api { ... }`."""
    call.result = file.code.marked(0)
    file.group(None, call.args[0])
    for symbol in file.symbols:
        if symbol.parent == call.subject and symbol.kind == "function":
            file.mount(call.result, None, "", {"function": file.code.definition(symbol)})


FRAMEWORK = Actix
