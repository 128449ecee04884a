"""Reading the calls of a routes file. They are kept as an outline, which `route_map` follows."""

import re

from graft.frameworks.core.routing import ANY, ROUTE
from graft.frameworks.rails.supplied import words
from graft.languages.recorder import Recorder
from graft.model.calls import Argument, Call
from graft.model.facts import FILE
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, written

ROUTING, ACTION, CONTROLLER, ROUTED_VIEW = "routing", "action", "controller", "routed view"
VERBS = ("get", "post", "put", "patch", "delete", "options", "head")
RESOURCE_ACTIONS = {
    "index": ("GET", "collection"),
    "create": ("POST", "collection"),
    "new": ("GET", "new"),
    "edit": ("GET", "member"),
    "show": ("GET", "member"),
    "update": ("PATCH", "member"),
    "destroy": ("DELETE", "member"),
}
NIL = "<nil>"
"""An option that is `nil` or `false`."""

_ENDPOINTS = frozenset({*VERBS, "match", "root", "mount"})
_RESOURCES = ("resources", "resource")
_SCOPES = frozenset(
    words("""namespace scope controller member collection new nested shallow concern concerns draw
    direct with_options defaults constraints devise_for use_doorkeeper""")
)
_SETS = ("draw", "append", "prepend")
_DSL = _ENDPOINTS | _SCOPES | {*_RESOURCES}
ROUTE_CALLS = "|".join(sorted({*_DSL, *_SETS}))
_OPTIONS = frozenset(
    words("""to as via only except path module controller action param on shallow shallow_path
    shallow_prefix concerns at""")
)
_SHORTHAND = lazy_pattern(r"/?([-\w]+(?:/[-\w]+)*)/([-\w]+)(?:\(\.:format\))?")


def read_routes(file: Recorder) -> None:
    calls = [call for call in file.calls if call.owner == FILE and _is_routing(call)]
    if not any(_is_set(call) or call.name in (*_ENDPOINTS, *_RESOURCES) for call in calls):
        return
    for call in calls:
        file.call, file.code.owner = call, FILE
        above = [each for each in call.around() if _is_set(each) or each.name in _DSL]
        options = _options(call, above)
        if call.receiver:
            _note(file, len(above), "set", call.receiver.spelling, {})
        elif call.name in _RESOURCES:
            _resources(call, file, above, options)
        elif call.name in _ENDPOINTS:
            _endpoint(call, file, above, options)
        else:
            _note(file, len(above), call.name, _listed(call.args), options)
    file.call = None


def _is_set(call: Call) -> bool:
    receiver = call.receiver
    return call.name in _SETS and bool(receiver and receiver.spelling.endswith("routes"))


def _is_routing(call: Call) -> bool:
    """In a route set, or else at the top of a file that one may draw."""
    if _is_set(call):
        return True
    if call.receiver or call.name not in _DSL or (call.name in _ENDPOINTS and call.block):
        return False
    return any(map(_is_set, call.around())) or all(each.name in _DSL for each in call.around())


def _said(given: Argument) -> str:
    if given.spelling in ("nil", "false"):
        return NIL
    if given.items or re.fullmatch(r"(%[iw])?(\[\]|\(\))", given.spelling):
        return _listed(given.items)
    return written(given.text) if given.is_text else "true" if given.spelling == "true" else HOLE


def _listed(arguments: list[Argument]) -> str:
    return " ".join(map(_said, arguments))


def _options(call: Call, above: list[Call]) -> dict[str, str]:
    given: dict[str, Argument] = {}
    for each in (*[e for e in reversed(above) if e.name == "with_options"], call):
        given.update(each.keywords)
    options = {key: _said(value) for key, value in given.items() if key in _OPTIONS}
    for action, path in given["path_names"].entries.items() if "path_names" in given else ():
        options[f"{action} path"] = _said(path)
    return options


def _note(file: Recorder, depth: int, verb: str, key: str, options: dict[str, str]) -> None:
    """An option's value follows an equals sign, so that an empty one is kept."""
    details = {name: "=" + value for name, value in options.items()}
    file.note(ROUTING, key, details={"verb": verb, "depth": str(depth), **details})


def _inherited(above: list[Call], *names: str) -> dict[str, str]:
    """Options of the nearest `scope` or `namespace` that has any of them."""
    for each in above:
        if each.name in ("scope", "namespace") and each.keywords.keys() & set(names):
            return {name: _said(each.keywords[name]) for name in names if name in each.keywords}
    return {}


def _resources(call: Call, file: Recorder, above: list[Call], options: dict[str, str]) -> None:
    chosen = options if options.keys() & {"only", "except"} else _inherited(above, "only", "except")
    actions = [name for name in RESOURCE_ACTIONS if name != "index" or call.name == "resources"]
    if HOLE not in chosen.get("only", HOLE):
        actions = [name for name in RESOURCE_ACTIONS if name in chosen["only"].split()]
    names = _listed(call.args)
    _note(file, len(above), call.name, names, options)
    listed = (
        {e.string: e.line for e in call.keywords["only"].each} if "only" in call.keywords else {}
    )
    for name in names.split():
        for action in [each for each in actions if each not in chosen.get("except", "").split()]:
            method = RESOURCE_ACTIONS[action][0]
            place = " ".join([name, *map(options.get, ("module", "controller"), ("", ""))])
            with file.declare(ROUTE, f"{method} {name}".replace(HOLE, "")) as symbol:
                symbol.end, symbol.end_line = _head(call, file)
                _note(file, len(above) + 1, "action", name, {"action": action})
                _handled_by(file, above, place, action, listed.get(action, call.line))


def _head(call: Call, file: Recorder) -> tuple[int, int]:
    end = call.block.span.start if call.block else call.span.end
    return end, file.line_at(end - 1)


def _endpoint(call: Call, file: Recorder, above: list[Call], options: dict[str, str]) -> None:
    paths, handler = call.args, call.keywords.get("to") or call.keywords.get("action")
    arrows = [(k, v) for k, v in call.pairs if k.spelling[:1] in "'\"" or not k.is_text]
    if call.name == "mount":
        engine = [*paths, *(key for key, _ in arrows)][:1]
        options["engine"] = "".join(each.spelling for each in engine)
        paths = [call.keywords["at"]] if "at" in call.keywords else [v for _, v in arrows[:1]]
    elif call.name == "root":
        handler, paths = handler or call.argument(0), []
        options = {"as": "root", **options, **({"to": _said(call.args[0])} if call.args else {})}
    elif not paths and arrows:
        paths, handler = [arrows[0][0]], arrows[0][1]
        said = _said(handler)
        is_named = "#" not in said and handler.is_text
        options[
            ("action" if handler.spelling[:1] == ":" else "controller") if is_named else "to"
        ] = said
    options = {**_inherited(above, "to"), **_inherited(above, "action"), **options}
    via = options.get("via", "all") if call.name == "match" else call.name
    methods = [m.upper() if m in VERBS else ANY for m in via.replace("root", "get").split()]
    for path in (None,) if call.name == "root" else paths:
        key = "/" if path is None else _said(path)
        own = {**options, "symbol": "yes" if path and path.spelling[:1] == ":" else ""}
        if call.name != "mount":
            own.update(_destination(key, own))
        for method in dict.fromkeys(methods):
            with file.declare(ROUTE, f"{method} {key}".replace(HOLE, "")):
                _note(file, len(above), call.name, key, {**own, "method": method})
                if action := own.get("action"):
                    line = (handler or path or call).line
                    _handled_by(file, above, own.get("controller", ""), action, line)


def _destination(path: str, options: dict[str, str]) -> dict[str, str]:
    """The action, and the controller if the call names one. A redirect or an app has neither."""
    if "to" in options:
        controller, found, action = options["to"].partition("#")
        return {"controller": controller, "action": action} if found else {"action": ""}
    if "action" in options:
        return {}
    if not options["symbol"] and (shorthand := _SHORTHAND.fullmatch(path)):
        controller, action = (each.replace("-", "_") for each in shorthand.groups())
        return {"controller": controller, "action": action}
    return {"action": path.replace("-", "_") if re.fullmatch(r"[-\w]+", path) else ""}


def _handled_by(file: Recorder, above: list[Call], place: str, action: str, line: int) -> None:
    """The key only tells uses apart. Which controller is meant follows from the whole outline."""
    around = [name for each in reversed(above) for name in (each.string(0, "module") or "",)]
    key = "/".join(" ".join([*around, place]).split()) + f"#{action}"
    for kind in (ACTION, CONTROLLER, ROUTED_VIEW):
        file.use_key(kind, key, line=line)
