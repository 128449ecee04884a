"""Routes: their groups, the files that hold them, their handlers, names and middleware."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence

from graft.frameworks.core.base import URL, Targets, remembered
from graft.frameworks.core.routing import ROUTE, Chain, Routing
from graft.frameworks.core.tree import Fact, Route
from graft.frameworks.core.urls import path_of
from graft.frameworks.core.values import MISSING, UNKNOWN, Definition
from graft.frameworks.laravel import route_calls as calls
from graft.frameworks.laravel.project import Part
from graft.frameworks.laravel.route_calls import ACTION, MIDDLEWARE, NAME
from graft.languages.recorder import Recorder
from graft.model.calls import Call
from graft.model.facts import USES
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, NOTE
from graft.model.roles import TEST, role_of

_CONTROLLERS = "App\\Http\\Controllers"
_OWN_MIDDLEWARE = lazy_pattern(
    r"web|api|auth(\.basic|\.session)?|cache\.headers|can|guest|password\.confirm|precognitive"
    r"|signed|subscribed|throttle|verified|bindings"
)
_PANEL_PATH = lazy_pattern(rb"""->path\(['"]([\w/-]*)['"]""")
_SIGN_IN_NAMES = lazy_pattern(r"login|logout|register|(password|verification|two-factor)\..*")
_SIGN_IN_PACKAGES = lazy_pattern(r'"laravel/(fortify|jetstream)"')


class Routes(Part, Routing):
    calls = calls.WATCHED
    assignments = "middlewareAliases|routeMiddleware|middlewareGroups"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        calls.record(call, file)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        calls.record_loaded_files(file)

    # --- Whole paths. A file stands for the router that its routes are registered on. ---

    def routers(self, fact: Fact) -> Iterable[Hashable]:
        return [fact.path]

    def mounted(self, mount: Fact) -> Iterable[Hashable]:
        return [self.file_at(mount.path, mount.text("file"))]

    def path_and_name(self, chain: Chain, declaration: Fact) -> tuple[str, str]:
        path, name = super().path_and_name(chain, declaration)
        name = name and "".join(mount.text("name") for mount in chain) + name
        return path.rstrip("/") or "/", name

    def routes_of(self, declaration: Fact) -> list[Route]:
        """A parameter takes the rest of the path if its constraint lets it."""
        routes, rest = super().routes_of(declaration), declaration.text("rest")
        wide = rf"\{{{re.escape(rest)}\??\}}"
        return [r._replace(pattern=re.sub(wide, "**", r.path)) if rest else r for r in routes]

    @remembered({})
    def _by_name(self, root: str | None) -> Mapping[str, Sequence[Node]]:
        found: dict[str, list[Node]] = {}
        for fact in self.find(DECLARATION, ROUTE):
            if fact.text("name") and self.root(fact.path) == root:
                for route in self.routes_of(fact):
                    found.setdefault(route.name, []).append(route.node)
        return found

    # --- Uses ---

    def confirms(self, fact: Fact) -> bool:
        """A test's base class may wrap the client's methods under the same names."""
        if fact.text("client"):
            return role_of(fact.site) == TEST and self.is_used(fact.path)
        return super().confirms(fact)

    def targets(self, use: Fact) -> Targets:
        if use.kind == URL:
            return self._requested(use)
        if use.kind == NAME:
            return self._named(use)
        return self._action(use) if use.kind == ACTION else self._middleware(use)

    def _requested(self, use: Fact) -> Targets:
        # A test's helper may have trimmed one of the slashes.
        url = re.sub("^//+", "/", use.key) if use.text("client") else use.key
        if (path := path_of(url)) is None:
            return ()
        choice = re.search(r"\(([\w-]+(?:\|[\w-]+)+)\)", path)
        paths = (
            [path.replace(choice[0], each) for each in choice[1].split("|")] if choice else [path]
        )
        routes = [
            r for each in paths for r in self.tree.request(use.site, use.text("method"), each)
        ]
        if routes or "." in path.rpartition("/")[2]:
            return list(dict.fromkeys(route.node for route in routes))
        is_open = path.startswith(HOLE) or f"{path.strip('/')}/".startswith(self._panels())
        return MISSING if self.is_whole(use.path) and not is_open else UNKNOWN

    @remembered(())
    def _panels(self) -> tuple[str, ...]:
        """The paths below which Filament makes routes of its own."""
        view = self.tree.view
        sources = map(view.source, view.having(USES + "PanelProvider"))
        paths = (each.decode() for text in sources for each in _PANEL_PATH.findall(text))
        return tuple(f"{each.strip('/')}/".lstrip("/") for each in paths)

    def _named(self, use: Fact) -> Targets:
        names, key = self._by_name(self.root(use.path)), use.key
        if found := names.get(key):
            return list(dict.fromkeys(found))
        if use.text("optional") or HOLE in key or not self.is_whole(use.path):
            return UNKNOWN
        if _SIGN_IN_NAMES.fullmatch(key) and self._has_sign_in_routes(use.path):
            return ()
        if f'/{key.partition(".")[0]}"' in self.manifest(use.path):
            return UNKNOWN  # A package of that name may register it.
        computed = (name.split(HOLE) for name in names if HOLE in name)
        is_open = any(key.startswith(each[0]) and key.endswith(each[-1]) for each in computed)
        return UNKNOWN if is_open else MISSING

    def _has_sign_in_routes(self, path: str) -> bool:
        """Fortify registers its own. Those of `laravel/ui` have to be asked for."""
        view = self.tree.view
        callers = (
            each
            for name in ("routes", "auth")
            for each in view.having(USES + name)
            if self.root(each) == self.root(path)
        )
        return bool(_SIGN_IN_PACKAGES.search(self.manifest(path))) or any(
            re.search(rb"\b(?:Auth::routes|Route::auth)\(", view.source(each)) for each in callers
        )

    def _action(self, use: Fact) -> Targets:
        """`Admin\\HenController@index`, in the namespace of the groups around it."""
        written, _, method = use.key.partition("@")
        if HOLE in use.key:
            return UNKNOWN
        *spaces, short = written.strip("\\").split("\\")
        for chain in self.chains([use.path]):
            given = [fact.text("namespace") for fact in (*chain, use)]
            space = "\\".join(filter(None, given)).replace(HOLE, _CONTROLLERS)
            for name in (f"{space}\\{written}", f"{_CONTROLLERS}\\{space}\\{written}", written):
                name = re.sub(r"\\+", r"\\", name)
                if owners := self.types_in(self.tree.dotted(use.path, name)):
                    found = self.tree.member(use.path, Definition(owners[0]), method or "__invoke")
                    nodes = [each.node for each in found if type(each) is Definition]
                    return nodes or (MISSING if found == (MISSING,) else UNKNOWN)
        is_elsewhere = self.classes_called(use.path, short) or written.startswith("\\")
        return UNKNOWN if is_elsewhere or len(spaces) > 2 else MISSING

    def _middleware(self, use: Fact) -> Targets:
        name = use.key.partition(":")[0]
        if aliases := self.named(use.path, MIDDLEWARE, name):
            return self.first_method([c for each in aliases for c in self.classes(each)], "handle")
        if _OWN_MIDDLEWARE.fullmatch(name):
            return ()
        return MISSING if HOLE not in name and self.is_whole(use.path) else UNKNOWN

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        for declaration in self.declarations_of(node):
            yield URL, ""
            yield from ((NAME, route.name) for route in self.routes_of(declaration) if route.name)
        kind = self.kind_of(node)
        if kind in ("method", "class") and node.path.endswith(".php"):
            short = self.tree.symbol(node).short
            if kind == "method":
                yield ACTION, "" if short == "__invoke" else short
            if kind == "class" or short == "handle":
                for alias in self.find(NOTE, MIDDLEWARE):
                    if node in self.first_method(self.classes(alias), "handle"):
                        yield MIDDLEWARE, alias.key


FRAMEWORK = Routes
