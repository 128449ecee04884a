"""Axum's routes, with the routers that are nested in or merged into others."""

from collections.abc import Iterator

from graft.frameworks.core.handed_routers import HandedRouters
from graft.frameworks.core.routing import ANY, declare_route
from graft.frameworks.rust.chains import VERBS, own_span, root_of, steps_of, verb_in
from graft.languages.recorder import Recorder
from graft.model.calls import Argument, Call
from graft.model.patterns import lazy_pattern

_METHOD_ROUTER = lazy_pattern(rf"({VERBS}|any|on)(?:_service|_with)?")


class Axum(HandedRouters):
    packages = ("axum", "axum_extra", "aide", "utoipa_axum")
    results = "new"
    calls = "route|route_service|api_route|nest|nest_service|nest_api_service|merge"
    arguments = r"(?:(?<=Router::new)|(?<=>::new))\(\)"
    parameters = "router|app"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.receiver is None or not call.args:
            return
        router, first, last = root_of(call.receiver, file).source, call.args[0], call.args[-1]
        if call.name == "merge":
            file.mount(router, root_of(first, file).source, "")
        elif len(call.args) != 2 or not first.texts:
            return
        elif call.name.startswith("nest"):
            file.mount(router, root_of(last, file).source, first)
        elif call.name == "route_service":
            declare_route(file, ANY, first, [last], router, span=own_span(call))
        else:
            for method, handler in _handlers(last, file):
                declare_route(file, method, first, [handler], router, span=own_span(call))


def _handlers(given: Argument, file: Recorder) -> Iterator[tuple[str, Argument]]:
    """Of `get(show).post(save).layer(auth)`."""
    for step in steps_of(given.call, file) if given.call else ():
        if step.name == "merge" and step.args:
            yield from _handlers(step.args[0], file)
        elif (verb := _METHOD_ROUTER.fullmatch(step.name)) and step.args:
            if verb[1] == "on":
                yield verb_in(step.args[0]) or ANY, step.args[-1]
            else:
                yield verb[1].upper(), step.args[0]


FRAMEWORK = Axum
