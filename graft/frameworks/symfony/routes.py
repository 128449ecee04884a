"""Routes from attributes, annotations and YAML, their names, and the test client's requests."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from graft.formats.twig.vocabulary import ROUTE_NAME
from graft.frameworks.core.applications import Applications
from graft.frameworks.core.base import URL, Targets, remembered
from graft.frameworks.core.routing import ANY, ROUTE, Chain, Routing
from graft.frameworks.core.tree import Fact, Route
from graft.frameworks.core.urls import path_of
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.frameworks.php.base import holder
from graft.frameworks.symfony.project import Part
from graft.languages.arguments import joined
from graft.languages.builder import Draft
from graft.languages.recorder import Details, Recorder
from graft.languages.rules import folder_of, join
from graft.model import facts as f
from graft.model.calls import CALL, DECORATOR, Call, Span
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, Text, records_key, written
from graft.model.roles import TEST, role_of
from graft.model.tuples import NamedTuple

_VERBS = "Get|Post|Put|Patch|Delete"
_ANNOTATION = lazy_pattern(rf"""@(?:Rest\\)?(Route|{_VERBS})\(((?:"[^"]*+"|[^"()])*+)\)""".encode())
_PARAMETER = lazy_pattern(r"\{!?(\w+)(?::[\w.]+)?(?:<([^>]*)>)?(\?[^}]*)?\}")
_GENERATOR = lazy_pattern(r"(?i)router|url_?generator")


class _Stated(NamedTuple):
    span: Span
    path: Text = ("",)
    name: Text = ("",)
    methods: str = ""
    defaults: str = ""
    rest: str = ""
    """The parameters that may hold slashes."""
    call: Call | None = None


class Routes(Part, Routing):
    packages = (*Part.packages, "Sensio", "FOS.RestBundle")
    calls = "redirectToRoute|generateUrl|generate|request|jsonRequest|xmlHttpRequest"
    decorators = f"Route|{_VERBS}"
    keeps_slash = True

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form != CALL or not call.receiver or not call.args:
            return
        if not call.name.lower().endswith("request"):
            if call.name != "generate" or _GENERATOR.search(holder(call)):
                file.use_key(ROUTE_NAME, call.argument(0, "route", "name"))
        elif (url := call.argument(1, "uri")) and re.search("(?i)client|browser", holder(call)):
            file.use_key(URL, url, details={"method": call.args[0]})

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        stated: dict[int, list[_Stated]] = {}
        for call in file.calls:
            if call.form == DECORATOR:
                stated.setdefault(call.subject, []).append(_of_attribute(call))
        if re.search(rb"use (?:Symfony|Sensio|FOS)\\[\w\\]+(?:\\Route\b|Annotations)", file.text):
            for symbol in file.symbols:
                stated.setdefault(symbol.index, []).extend(_annotations(file, symbol))
        for method in [each for each in file.symbols if each.kind == "method"]:
            outer = stated.get(method.parent, [])
            if own := stated.get(method.index):
                for position, each in enumerate(own):
                    _declare(file, method, outer[0] if outer else None, each, position)
            elif method.short == "__invoke":
                for position, each in enumerate(outer):
                    _declare(file, method, None, each, position)

    # --- Whole paths. A file stands for the router that its routes are registered on. ---

    def confirms(self, fact: Fact) -> bool:
        if fact.kind == URL:
            return role_of(fact.site) == TEST and self.is_used(fact.path)
        if fact.kind == ROUTE and fact.record.evidence:
            return super().confirms(fact)
        return self.is_used(fact.path)

    @cached_property
    def _applications(self) -> Applications:
        return Applications(self.tree.view)

    def routers(self, fact: Fact) -> Iterable[Hashable]:
        return [fact.path]

    def mounted(self, mount: Fact) -> Iterable[Hashable]:
        resource, root = mount.text("file"), self._applications.of(mount.path)
        paths = self.tree.view.having(records_key(self.name))
        if resource in ("routing.controllers", "attributes"):
            return [p for p in paths if p.endswith(".php") and self._applications.of(p) == root]
        if resource.startswith("@"):
            ending = "/" + resource[1:].rstrip("/")
            return [p for p in paths if f"/{p}".endswith(ending) or f"{ending}/" in f"/{p}"]
        place = join(folder_of(mount.path), re.split(r"[*{]", resource)[0].rstrip("/"))
        return [
            p for p in paths if p == place or (p.startswith(place + "/") and p.endswith(".php"))
        ]

    def path_and_name(self, chain: Chain, declaration: Fact) -> tuple[str, str]:
        path = "/".join(each.key.strip("/") for each in chain if each.key.strip("/"))
        path = (
            f"/{path}/{declaration.key.lstrip('/')}" if path else "/" + declaration.key.lstrip("/")
        )
        return path, "".join(each.text("name") for each in (*chain, declaration))

    def routes_of(self, declaration: Fact) -> list[Route]:
        """A later import replaces the routes of the same names."""
        by_name = {route.name: route for route in super().routes_of(declaration)}
        defaults, rest = declaration.text("defaults").split(), declaration.text("rest").split()

        def plain(match: re.Match[str]) -> str:
            if match[1] in rest or match[2] in (".+", ".*"):
                return "**"
            is_last = match.end() == len(match.string)
            return f"{{{match[1]}{'?' * bool(is_last and (match[3] or match[1] in defaults))}}}"

        return [
            each._replace(pattern=_PARAMETER.sub(plain, each.path)) for each in by_name.values()
        ]

    @remembered({})
    def _by_name(self) -> Mapping[str, Sequence[Node]]:
        found: dict[str, list[Node]] = {}
        for fact in self.find(DECLARATION, ROUTE):
            for route in self.routes_of(fact):
                found.setdefault(route.name, []).append(route.node)
        return found

    # --- Uses ---

    def targets(self, use: Fact) -> Targets:
        if use.kind == URL:
            url = re.sub("^//+", "/", use.key)  # A helper has trimmed one of the slashes.
            routes = self.tree.request(use.site, use.text("method"), url)
            return list(dict.fromkeys(each.node for each in routes)) or (
                MISSING if path_of(url) else ()
            )
        named = self._by_name().get(use.key, ())
        homes = self._applications.nearest(use.site, (node.path for node in named))
        if found := [node for node in named if node.path in homes] or list(named):
            return found
        is_computed = HOLE in use.key or any(
            use.key.startswith(name.partition(HOLE)[0])
            and use.key.endswith(name.rpartition(HOLE)[2])
            for name in self._computed_names()
        )
        return UNKNOWN if is_computed else MISSING

    @remembered(())
    def _computed_names(self) -> Sequence[str]:
        return [name for name in self._by_name() if HOLE in name]

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        for declaration in self.declarations_of(node):
            yield URL, ""
            yield from ((ROUTE_NAME, route.name) for route in self.routes_of(declaration))


def _of_attribute(call: Call) -> _Stated:
    path, name = call.argument(0, "path"), call.argument(1, "name")
    path = next(iter(path.entries.values()), path) if path else None
    listed, defaults, rules = (
        call.argument(None, k) for k in ("methods", "defaults", "requirements")
    )
    spelled = [each.string or each.spelling for each in listed.each] if listed else []
    methods = [re.sub(r".*(?:METHOD_|::)", "", each).upper() for each in spelled]
    wide = (
        k for k, each in (rules.entries if rules else {}).items() if each.string in (".+", ".*")
    )
    return _Stated(
        call.span,
        path.text if path else ("",),
        name.text if name else ("",),
        "|".join(filter(str.isalpha, methods)) if call.name == "Route" else call.name.upper(),
        " ".join(defaults.entries if defaults else ()),
        " ".join(wide),
        call,
    )


def _annotations(file: Recorder, symbol: Draft) -> Iterator[_Stated]:
    for match in _ANNOTATION.finditer(file.text, *symbol.doc):
        verb, given = match[1].decode(), match[2].decode(errors="replace")
        path = re.search(r'(?:^[\s*]*|\bpath\s*=\s*)"([^"]*)"', given)
        name = re.search(r'\bname\s*=\s*"([^"]*)"', given)
        groups = dict(re.findall(r'\b(methods|defaults)\s*=\s*(\{[^{}]*\}|"\w+")', given))
        methods = "|".join(re.findall("[A-Z]+", groups.get("methods", "").upper()))
        yield _Stated(
            file.span(*match.span()),
            (path[1] if path else "",),
            (name[1] if name else "",),
            methods if verb == "Route" else verb.upper(),
            " ".join(re.findall(r'"(\w+)"\s*[=:]', groups.get("defaults", ""))),
        )


def _declare(
    file: Recorder, method: Draft, outer: _Stated | None, own: _Stated, position: int
) -> None:
    outer = outer or _Stated(own.span)
    name = own.name if written(own.name) else (_default_name(file, method, position),)
    optional = [each for each, flags, _ in method.params or () if flags & f.OPTIONAL]
    details: Details = {
        "method": own.methods or outer.methods or ANY,
        "name": joined(outer.name, name),
        "defaults": " ".join((outer.defaults, own.defaults, *optional)).strip(),
        "rest": own.rest,
    }
    file.call, file.code.owner = own.call, f.FILE
    path, handler = joined(outer.path, own.path), file.code.definition(method)
    file.declare(ROUTE, method.short, key=path, span=own.span, details=details, uses=[handler])


def _default_name(file: Recorder, method: Draft, position: int) -> str:
    """`app_hen_index` for `App\\Controller\\HenController::index`."""
    owner = file.symbols[method.parent]
    words = (*owner.namespace.split("."), owner.short, method.short, str(position or ""))
    name = re.sub("(?:bundle|controller)_", "_", "_".join(filter(None, words)).lower())
    return re.sub(r"action(_\d+)?$", r"\1", name).replace("__", "_")


FRAMEWORK = Routes
