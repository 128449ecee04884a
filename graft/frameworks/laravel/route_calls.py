"""Reading the calls that register routes, name them, or request them."""

import re
from collections.abc import Iterator

from inflection import singularize

from graft.frameworks.core.base import URL
from graft.frameworks.core.routing import ANY, ROUTE
from graft.frameworks.laravel.project import PLACE, is_directive, is_helper, place_in, place_of
from graft.frameworks.php.base import first_of, holder, is_class
from graft.languages.arguments import joined
from graft.languages.recorder import Details, Recorder
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, Argument, Call
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, Text, written
from graft.model.tuples import NamedTuple

NAME, ACTION, MIDDLEWARE = "route name", "action", "middleware"

_VERB = "get|post|put|patch|delete|options|head"
_WITHOUT_HANDLER = {"view": "GET", "redirect": ANY, "permanentRedirect": ANY, "inertia": "GET"}
_SINGLE = lazy_pattern(f"{_VERB}|any|match|livewire|{'|'.join(_WITHOUT_HANDLER)}")
_RESOURCE = lazy_pattern("(?:api)?(?:[Rr]esources?|[Ss]ingleton)")
_REQUEST = lazy_pattern(f"({_VERB})(?:Json)?|json|call|visit|assertRedirect|assertLocation")
_BY_NAME = "route|to_route|(?:temporaryS|s)ignedRoute|(?:assertR|r)edirect(?:To)?(?:Signed)?Route"
_ASKS = ("has", "routeIs", "is", "currentRouteNamed")
_URLS = ("redirect", "Redirect", "URL", "url")
WATCHED = "|".join(
    (
        *(_SINGLE.pattern, _RESOURCE.pattern, _REQUEST.pattern, _BY_NAME, *_ASKS),
        "group|name|as|names|only|except|parameters?|shallow|where|creatable|destroyable",
        "(?:without)?[Mm]iddleware|alias|aliasMiddleware|withRouting|loadRoutesFrom",
        "url|secure_url|to|intended",
    )
)
_ACTIONS = {
    "index": ("GET", ""),
    "create": ("GET", "/create"),
    "store": ("POST", ""),
    "show": ("GET", "/{}"),
    "edit": ("GET", "/{}/edit"),
    "update": ("PUT|PATCH", "/{}"),
    "destroy": ("DELETE", "/{}"),
}
_ROUTER = lazy_pattern(r"Route|Router|\$(?:this->|app->)?router")
_LOADED = lazy_pattern(rb"\b(?:require|include)(?:_once)?[\s(]*" + PLACE)


class Group(NamedTuple):
    """What the groups around a call, and the calls before it in its chain, have set."""

    prefix: Text = ("",)
    name: Text = ("",)
    namespace: str = ""
    controller: Argument | None = None

    def given(self, option: str, value: Argument) -> "Group":
        if option == "prefix":
            return self._replace(prefix=_below(self.prefix, value.text))
        if option in ("name", "as"):
            return self._replace(name=joined(self.name, value.text))
        if option == "namespace":
            inner = written(value.text)
            outer = "" if inner.startswith("\\") else self.namespace
            return self._replace(namespace=f"{outer}\\{inner}".strip("\\"))
        return self._replace(controller=value) if option == "controller" else self


def _below(prefix: Text, path: Text) -> Text:
    whole = joined(prefix, ("/",), path)
    return tuple(re.sub("//+", "/", part) if isinstance(part, str) else part for part in whole)


def _is_on_router(call: Call) -> bool:
    return bool(_ROUTER.fullmatch(holder(first_of(call))))


def _group_of(call: Call) -> Group:
    group = Group()
    for each in reversed([call, *(outer for outer in call.around() if outer.name == "group")]):
        for earlier in reversed(list(each.earlier())):
            group = group.given(earlier.name, earlier.args[0]) if earlier.args else group
        if each.name == "group" and len(each.args) > 1:
            for option, value in each.args[0].entries.items():
                group = group.given(option, value)
    return group


def record(call: Call, file: Recorder) -> None:
    if call.form == ASSIGNMENT or call.name in ("alias", "aliasMiddleware"):
        _aliases(call, file)
    elif is_directive(call, file) or not (call.args or call.keywords):
        return
    elif call.name in ("withRouting", "loadRoutesFrom"):
        _load(call, file)
    elif call.name.endswith("iddleware"):
        _use_middleware(call.args, file)
    elif not call.args:
        return
    elif not _is_on_router(call) or call.name in _ASKS:
        _use(call, file)
    elif _SINGLE.fullmatch(call.name):
        _single(call, file)
    elif _RESOURCE.fullmatch(call.name):
        listed = call.args[0].pairs if call.name.endswith("s") else []
        for name, controller in listed or zip(call.args[:1], call.args[1:2], strict=False):
            _resource(call, file, name, controller)
    elif call.name == "group":
        _use_middleware([v for k, v in call.args[0].entries.items() if k == "middleware"], file)
        if not call.args[-1].is_function:
            _mount(file, _group_of(call), place_in(file, call.args[-1]), call.line)


# --- Routes ---


def _single(call: Call, file: Recorder) -> None:
    args, group = call.args, _group_of(call)
    method = _WITHOUT_HANDLER.get(
        call.name, "GET" if call.name == "livewire" else call.name.upper()
    )
    if call.name == "match":
        method, args = "|".join(args[0].strings).upper() or ANY, args[1:]
    if not args:
        return
    handler = args[1] if len(args) > 1 and call.name not in _WITHOUT_HANDLER else None
    options = handler.entries if handler else {}
    names = [options["as"].text] if "as" in options else []
    details: dict[str, str | Text] = {}
    for later in call.later():
        if later.name == "name" and later.args:
            names.append(later.args[0].text)
        elif later.name == "where" and re.match(r"\^?\(?\.[*+]", later.string(1) or ""):
            details["rest"] = later.string(0) or ""
    if names or any(each.name in ("name", "as") for each in call.earlier()):
        details["name"] = joined(group.name, *names)
    _use_middleware([options["middleware"]] if "middleware" in options else [], file)
    path = _below(group.prefix, args[0].text)
    _declare(call, file, group, method, path, details, options.get("uses", handler))


def _declare(
    call: Call,
    file: Recorder,
    group: Group,
    method: str,
    path: Text,
    details: dict[str, str | Text],
    handler: Argument | None,
    action: str = "",
) -> None:
    """A resource's route has its controller for a handler, and an `action`."""
    code, last = file.code, [call, *call.later()][-1]
    is_written = handler is not None and not action and (handler.is_function or handler.items)
    symbol = file.declare(
        ROUTE,
        call.name if action else f"{method} {written(path)}",
        key=path,
        span=call.span._replace(end=last.span.end, end_line=last.span.end_line),
        line=handler.line if handler and call.name.endswith("s") and action else call.line,
        details={"method": method, **details},
        uses=[handler] if handler and is_written else [],
    )
    if call.name in _WITHOUT_HANDLER:
        file.give_lines(symbol, call.span)
    if handler is None or is_written:
        return
    line, text = handler.line, handler.string or ""
    if group.controller and text.isidentifier() and not action:
        handler, action = group.controller, text
    if is_class(handler):
        code.use_from(symbol.index, f.REFERENCES, handler.expr, line)
        code.use_from(
            symbol.index, f.REFERENCES, code.member(handler.expr, action or "__invoke"), line
        )
    elif handler.is_text:
        outer, code.owner = code.owner, symbol.index
        key = joined(handler.text, ("@" + action if action else "",))
        file.use_key(ACTION, key, line=line, details={"namespace": group.namespace})
        code.owner = outer


def _resource(call: Call, file: Recorder, resource: Argument, controller: Argument) -> None:
    group, kind = _group_of(call), call.name.lower()
    given = call.argument(1 if kind.endswith("s") else 2)
    options = {name: [value] for name, value in (given.entries if given else {}).items()}
    options |= {later.name: later.args for later in call.later() if later.name != "name"}
    renamed = {
        later.string(0): later.args[-1]
        for later in call.later()
        if later.name == "name" and later.args
    }
    names = next(iter(options.get("names", ())), None)
    renamed |= names.entries.items() if names else ()
    folder, _, dotted = written(resource.text).rpartition("/")
    *parents, last = dotted.split(".")
    parameters = {k: v.string for p in options.get("parameters", ()) for k, v in p.entries.items()}

    def wildcard(name: str) -> str:
        return "{" + (parameters.get(name) or singularize(name)).replace("-", "_") + "}"

    base = "/".join([folder, *(f"{each}/{wildcard(each)}" for each in parents), last])
    stem = (names and names.string) or dotted
    prefix = joined(
        group.name, *(each.text for each in options.get("as", ())), ("." * ("as" in options),)
    )
    for action in _actions(kind, options):
        method, rest = _ACTIONS[action]
        is_shallow = "shallow" in options and "{}" in rest
        rest = rest.replace("/{}", "" if "singleton" in kind else "/" + wildcard(last))
        path = _below(group.prefix, ((f"{folder}/{last}" if is_shallow else base) + rest,))
        own = (
            renamed[action].text
            if action in renamed
            else (f"{last if is_shallow else stem}.{action}",)
        )
        details: dict[str, str | Text] = {"name": joined(prefix, own)}
        _declare(call, file, group, method, path, details, controller, action)


def _actions(kind: str, options: dict[str, list[Argument]]) -> Iterator[str]:
    def listed(option: str) -> list[str]:
        return [name for each in options.get(option, ()) for name in each.strings]

    absent = listed("except") + ["create", "edit"] * kind.startswith("api")
    if "singleton" in kind:
        absent += ["index"] + ["create", "store"] * ("creatable" not in options)
        absent += ["destroy"] * options.keys().isdisjoint(("creatable", "destroyable"))
    wanted = listed("only") if "only" in options else _ACTIONS
    return (action for action in _ACTIONS if action in wanted and action not in absent)


# --- Files of routes ---


def _mount(file: Recorder, group: Group, place: str, line: int) -> None:
    if place.endswith(".php") and HOLE not in place:
        details: Details = {"file": place, "name": group.name, "namespace": group.namespace}
        file.mount(None, None, group.prefix, details, line)


def _load(call: Call, file: Recorder) -> None:
    prefix = call.argument(None, "apiPrefix")
    api = Group(prefix.text if prefix else ("api",))
    first = call.argument(0 if call.name == "loadRoutesFrom" else None, "web")
    for group, given in ((Group(), first), (api, call.argument(None, "api"))):
        for each in given.each if given else ():
            _mount(file, group, place_in(file, each), call.line)


def record_loaded_files(file: Recorder) -> None:
    """A file that is required has the groups around that statement."""
    if not file.holds(b"Route::") and not file.holds(b"$router->"):
        return
    groups = [call for call in file.calls if call.name == "group" and call.args]
    for match in _LOADED.finditer(file.text):
        around = [c for c in groups if c.args[-1].span.start <= match.start() < c.span.end]
        place = place_of(match)
        place = place if match[1] or match[2] else "./" + place
        _mount(
            file, _group_of(around[-1]) if around else Group(), place, file.line_at(match.start())
        )


# --- Middleware ---


def _aliases(call: Call, file: Recorder) -> None:
    pairs = call.args[0].pairs if call.args else []
    if call.name == "aliasMiddleware" and len(call.args) > 1:
        pairs = [(call.args[0], call.args[1])]
    for name, value in pairs:
        for each in filter(is_class, value.each):
            file.note(MIDDLEWARE, name, line=each.line, details={"class": each.expr})


def _use_middleware(given: list[Argument], file: Recorder) -> None:
    for name in (each for listed in given for each in listed.each):
        if name.is_text:
            file.use_key(MIDDLEWARE, name)


# --- Uses ---


def _use(call: Call, file: Recorder) -> None:
    name, first, on = call.name, call.args[0], holder(call)
    is_global = is_helper(call, file)
    if re.fullmatch(_BY_NAME, name):
        if name != "route" or is_global or on in _URLS:
            file.use_key(NAME, first)
    elif name in _ASKS:
        for each in first.each if name == "routeIs" or on == "Route" else ():
            if each.string and "*" not in each.string:
                file.use_key(NAME, each, details={"optional": "yes"})
    elif name in ("url", "secure_url", "redirect", "to", "intended"):
        if (is_global and name != "to") or (on in _URLS and name in ("to", "intended")):
            is_visited = "redirect" in (name, on.lower())
            file.use_key(URL, first, details={"method": "GET" * is_visited, "link": "yes"})
    elif (request := _REQUEST.fullmatch(name)) and _is_on_client(call, file):
        method, url = (request[1] or "get").upper(), call.argument(0)
        if name in ("json", "call"):
            method, url = (first.string or "").upper(), call.argument(1)
        if url and (method.isalpha() or not first.is_text):
            file.use_key(URL, url, details={"method": method, "client": "yes"})


def _is_on_client(call: Call, file: Recorder) -> bool:
    """Whether a chain starts at a test case, or at one of Pest's functions for it."""
    if call.name.startswith("assert"):
        return True
    start = first_of(call)
    is_setup = re.compile(r"as[A-Z]\w*|acting\w+|with\w+|from|be|follow\w+|login\w*|signIn\w*|test")
    is_rooted = start.receiver is None or holder(start) in ("$this", "$browser")
    is_test = any(map(file.holds, (b"Test", b"test", b"it(")))
    return is_rooted and is_test and all(is_setup.fullmatch(each.name) for each in call.earlier())
