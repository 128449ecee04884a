"""The calls that register routes with net/http, gin, echo, chi, gorilla/mux and fiber."""

import re
from collections.abc import Iterator, Sequence

from graft.frameworks.core.routing import ANY, VERBS, declare_route
from graft.languages.arguments import joined
from graft.languages.recorder import Detail, Recorder
from graft.model import facts as f
from graft.model.calls import Argument, Call, Span
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, Text, written

MAKERS = "NewRouter|NewMux|NewServeMux"
ENGINES = "New|Default"
"""Makers too, but only after a router's package."""
GROUPS = "Group|Route|Party|PartyFunc|NewGroup|With|Subrouter"
HANDLES = "Handle|HandleFunc|Handler|HandlerFunc|Method|MethodFunc"
MADE, ROUTE_NAME = "router", "route name"

_METHODS = VERBS | {"CONNECT", "TRACE"}
_PATTERN = lazy_pattern(r"([A-Z]{3,12})[ \t]+")
_HOST = lazy_pattern(r"[\w-]+(?:\.[\w-]+)+(?=/)")
_MATCHERS = ("Path", "PathPrefix", "Methods", "Host", "Schemes", "Headers", "Queries", "Name")
"""The steps by which gorilla/mux describes one route."""
_DEEPEST_MIDDLEWARE = 6


def read(call: Call, file: Recorder) -> None:
    name, first = call.name, call.argument(0)
    if re.fullmatch(f"{MAKERS}|{ENGINES}", name):
        file.note(MADE, "", details={"made": call.result})
    elif call.receiver is None:
        return
    elif name == "Subrouter":
        steps = _steps(call)
        file.group(_router(steps[0]), _matched_path(steps), {"methods": _matched_methods(steps)})
    elif re.fullmatch(GROUPS, name):
        _group(call, file)
    elif first is None or name in _MATCHERS:
        return
    elif name in ("Mount", "Use"):
        if len(call.args) > 1 and (name == "Mount" or first.is_text):
            _mount(call, first.text, call.args[-1], file)
    elif len(call.args) == 1 and name in ("Handler", "HandlerFunc"):
        steps = _steps(call)
        if any(each.name in ("Path", "PathPrefix") for each in steps):
            _declare(call, steps, [ANY], _matched_path(steps), call.args, file)
    elif name == "Reverse" or (name == "Get" and len(call.args) == 1):
        file.use_key(ROUTE_NAME, first)
    else:
        _register(call, file)


def verb_in(given: Argument) -> str:
    """The method that `"GET"` or `http.MethodGet` spells."""
    word = given.string or given.spelling.partition(".Method")[2]
    return word.upper() if word.upper() in _METHODS or (given.string or "").isupper() else ""


def _router(call: Call) -> int:
    """A group whose function takes nothing gives its prefix to the calls inside it."""
    assert call.receiver
    for outer in call.around():
        if outer.name == "Group" and outer.receiver and outer.args[-1].is_function:
            is_same = outer.receiver.source == call.receiver.source
            return outer.result if is_same else call.receiver.source
    return call.receiver.source


def _group(call: Call, file: Recorder) -> None:
    first, last = call.argument(0), call.argument(-1)
    takes_function = call.name in ("Route", "PartyFunc") or (first is last and call.name == "Group")
    is_prefix = call.name != "With" and first and first.texts
    file.group(_router(call), first if is_prefix else None, {"or function": first and first.expr})
    if last is None or last.is_text:
        return
    if not last.is_function:
        if takes_function:
            file.mount(call.result, None, "", {"function": last.expr})
    elif (function := file.code.exprs[last.expr])[f.OP] == f.FUNCTION:
        for parameter in f.operands(function)[1:2]:
            file.mount(call.result, parameter, "")


# --- gorilla/mux ---


def _steps(call: Call) -> list[Call]:
    """A call with the matchers before and after it, in order."""
    steps = [call]
    for each in call.earlier():
        if each.name not in (*_MATCHERS, "NewRoute") or each.receiver is None:
            break
        steps.insert(0, each)
    return steps if call.name == "Subrouter" else [*steps, *call.later()]


def _matched_path(steps: Sequence[Call]) -> Text:
    return joined(*(e.args[0].text for e in steps if e.name in ("Path", "PathPrefix") and e.args))


def _matched_methods(steps: Sequence[Call]) -> str:
    stated = (v for each in steps if each.name == "Methods" for a in each.args for v in a.each)
    return "|".join(dict.fromkeys(filter(None, map(verb_in, stated))))


# --- Routes ---


def _register(call: Call, file: Recorder) -> None:
    name, args = call.name, call.args
    methods = [name.upper() if name.upper() in _METHODS else ANY]
    if name in ("Add", "Match") or re.fullmatch(HANDLES, name):
        stated = [verb_in(each) for each in args[0].each]
        if len(args) > 2 and all(stated):
            methods, args = stated, args[1:]
        elif name in ("Add", "Match", "Method", "MethodFunc"):
            return
    if len(args) < 2 or args[-1].is_text or not (args[-1].is_function or args[-1].expr > f.NOTHING):
        return
    for path, _ in args[0].texts:
        verbs = methods
        if isinstance(path[0], str) and (pattern := _PATTERN.match(path[0])):
            verbs, path = [pattern[1]], joined((path[0][pattern.end() :],), path[1:])
        if isinstance(path[0], str) and name.startswith("Handle") and (at := _HOST.match(path[0])):
            path = (path[0][at.end() :], *path[1:])
        _declare(call, _steps(call), verbs, path, args[1:], file)


def _declare(
    call: Call,
    steps: Sequence[Call],
    methods: Sequence[str],
    path: Text,
    handlers: Sequence[Argument],
    file: Recorder,
) -> None:
    spelled, stated = written(path), _matched_methods(steps)
    is_prefix = any(each.name == "PathPrefix" for each in steps)
    details: dict[str, Detail] = {
        "name": next((each.args[0] for each in steps if each.name == "Name" and each.args), None),
        "prefix": "yes" * is_prefix,
        "call": call.name,
        "likely": "yes" * _looks_like_handler(call, handlers[-1]),
        "handler": handlers[-1].expr,
    }
    if is_prefix or (spelled.rstrip(HOLE).endswith(("/", "*")) and methods == [ANY]):
        _mount(steps[0], ("",), handlers[0], file)
        details["mounts"] = str(call.line)
    # In a chain of routes, each starts at its own name.
    start = call.span.start
    if steps[0] is call and call.receiver and call.receiver.span.line < call.line:
        start = call.name_end - len(call.name)
    span = Span(start, call.span.end, file.line_at(start), call.span.end_line)
    given = Argument(span)
    given.texts = [(path, call.line)]
    for method in stated.split("|") if stated else methods:
        declare_route(file, method, given, handlers, _router(steps[0]), details, span)


def _looks_like_handler(call: Call, last: Argument) -> bool:
    """A client's `Post` may be given a call's result too."""
    is_telling = call.name.startswith("Handle") or "andle" in last.spelling
    return last.is_function or (is_telling and bool(last.call))


def _mount(call: Call, prefix: Text, handler: Argument, file: Recorder) -> None:
    """Mount whichever routers a handler is made of."""
    for stripped, child in _wrapped(handler, ("",), 0):
        # chi matches the rest of the path, whatever is stripped from the URL.
        whole = prefix if written(prefix) else stripped
        maker = child.call.callee if child.call else None
        file.mount(_router(call), child.source, whole, {"maker": maker})


def _wrapped(given: Argument, stripped: Text, depth: int) -> Iterator[tuple[Text, Argument]]:
    """A handler, and those that middleware wraps in it, each with what its URL has lost."""
    call = given.call
    if call and call.name == "StripPrefix" and len(call.args) == 2:
        stripped = joined(stripped, call.args[0].text)
    elif given.source > f.NOTHING and not given.is_text:
        yield stripped, given
    for inner in call.args[-2:] if call and depth < _DEEPEST_MIDDLEWARE else ():
        yield from _wrapped(inner, stripped, depth + 1)
