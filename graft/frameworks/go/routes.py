"""Go's routers, with whole paths across functions, fields and files."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import ClassVar

from graft.frameworks.core.base import Targets, is_within, remembered
from graft.frameworks.core.handed_routers import HandedRouters, without_base
from graft.frameworks.core.routing import ANY, ROUTE, join_paths
from graft.frameworks.core.tree import Fact, Route, Source
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.frameworks.go import route_calls
from graft.frameworks.go.route_calls import ENGINES, GROUPS, HANDLES, MADE, MAKERS, ROUTE_NAME
from graft.languages.recorder import Recorder
from graft.languages.rules import folder_of
from graft.model.calls import BlockRole, Call
from graft.model.facts import FIELD, FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import CONSTANT, DECLARATION, HOLE, MOUNT, NOTE, Label, records_key

_STANDARD = ("net.http",)
_WITHOUT_SLASH = ("github.com.go-chi.chi", "github.com.gofiber.fiber", "github.com.kataras.iris")
"""For them `/` in the group `/a` is `/a`."""
_WITH_SLASH = (
    *("github.com.gin-gonic.gin", "github.com.labstack.echo", "github.com.gorilla.mux"),
    "github.com.julienschmidt.httprouter",
)
_FIRST_OF_SEVERAL = r"""\(\s*+(?:"[^"\n]*+"|`[^`\n]*+`|[\w.]++)\s*+[,+]"""


class GoRoutes(HandedRouters):
    packages = (*_STANDARD, *_WITH_SLASH, *_WITHOUT_SLASH)
    results = f"{MAKERS}|{ENGINES}|{GROUPS}"
    calls = (
        f"{MAKERS}|{GROUPS}|{HANDLES}|GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|CONNECT|TRACE|Any|All"
        "|Mount|Methods|Reverse"
    )
    # These names are too common to watch alone.
    arguments = (
        r"(?:(?<=\bgin\.New)|(?<=\bgin\.Default)|(?<=\becho\.New)|(?<=\bfiber\.New)"
        r"|(?<=router\.New)|(?<=outer\.Get))\("
        r"|(?:(?<=\.Get)|(?<=\.Put)|(?<=\.Post)|(?<=\.Head)|(?<=\.Patch)|(?<=\.Delete)"
        rf"|(?<=\.Options)){_FIRST_OF_SEVERAL}"
        r'|(?:(?<=\.Add)|(?<=\.Match))\((?:"[A-Z]{3,9}",|\w+\.Method|\[\]string)'
        r'|(?<=\.Use)\("/|(?<=\)\.Name)\("'
    )
    parameters = r"router|mux|group|engine|(?<!w,\s)\b(?:r|rg|g|e|app|api|v\d)"
    blocks: ClassVar = dict.fromkeys(("Route", "Group", "PartyFunc"), BlockRole())

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if _NAMES.fullmatch(call.name):
            route_calls.read(call, file)

    def confirms(self, fact: Fact) -> bool:
        """Any other router, even the project's own, counts if it is given a path and a function."""
        if fact.kind == ROUTE_NAME:
            return self._is_from(fact, _WITH_SLASH)
        if fact.kind != ROUTE or self._is_from(fact, (*_WITH_SLASH, *_WITHOUT_SLASH)):
            return True
        name = fact.text("call")
        if name.startswith("Handle") and self._is_from(fact, _STANDARD):
            return True
        if self._is_from(fact, _STANDARD) and not self._is_own(fact):
            return False
        key = fact.key
        if not (key.startswith("/") or (not key and self._has_prefix(fact))):
            return False
        return bool(fact.text("likely") or self.functions(fact, "handler"))

    def _is_from(self, fact: Fact, packages: Iterable[str]) -> bool:
        origins = self.tree.origins(fact.path, fact.record.evidence)
        return any(is_within(origin, packages) for origin in origins)

    def _is_own(self, fact: Fact) -> bool:
        return bool(self.tree.definitions(fact.path, fact.record.evidence))

    def _has_prefix(self, fact: Fact) -> bool:
        return any(each.expr for each in self.tree.sources(fact.path, fact.expr("router")))

    def label(self, declaration: Fact) -> Label | None:
        is_computed = declaration.key and not declaration.key.strip(HOLE + "/ ")
        return None if is_computed and HOLE in declaration.key else super().label(declaration)

    # --- Paths ---

    def routes(self) -> Iterable[Route]:
        """One that only hands a prefix to another router takes no request itself."""
        declared = (each for each in self.find(DECLARATION, ROUTE) if self.label(each))
        return [r for each in declared if not self._hands_on(each) for r in self.routes_of(each)]

    def _hands_on(self, declaration: Fact) -> bool:
        line = declaration.text("mounts")
        mounts = self.tree.facts(declaration.path, MOUNT, self.name) if line else ()
        served = (
            each for mount in mounts if str(mount.line) == line for each in self.mounted(mount)
        )
        return any(type(each) is Source and each.expr for each in served)

    def routes_of(self, declaration: Fact) -> list[Route]:
        key, name, found = declaration.key, declaration.text("name"), []
        keeps_slash = self._is_from(declaration, (*_STANDARD, *_WITH_SLASH))
        is_subtree = key.endswith("/") and self._is_from(declaration, _STANDARD)
        for chain in self.chains(self.routers(declaration)):
            method, path = declaration.text("method"), ""
            for mount in chain:
                # chi's `Group` takes a function where gin's takes a prefix.
                prefix = "" if self.functions(mount, "or function") else mount.key
                path = join_paths(path, prefix, False)
                method = mount.text("methods") or method if method == ANY else method
            path = join_paths(path, key, keeps_slash)
            takes_rest = (is_subtree or declaration.text("prefix")) and path != "/"
            pattern = path.rstrip("/") + "/*" if takes_rest else ""
            found.append(Route(declaration.node, method, path, name, pattern))
        return without_base(found)

    # --- Routers ---

    def sources(self, path: str, expr: int) -> Iterable[Source]:
        found = self.tree.sources(path, expr)
        return {each for source in found for each in self._held_by(source) or [source]}

    @remembered(())
    def _held_by(self, source: Source) -> Sequence[Source]:
        """What the functions of a field's package put in it."""
        if source.symbol == FILE:
            return ()
        symbol = self.tree.symbol(Node(source.path, source.symbol))
        stored = self._stored(folder_of(source.path)).get(symbol.short, ())
        if symbol.kind != FIELD or len(stored) > 1:
            return ()
        return [each for path, expr in stored for each in self.sources(path, expr)]

    @remembered({})
    def _stored(self, folder: str) -> Mapping[str, Sequence[tuple[str, int]]]:
        view, found = self.tree.view, dict[str, list[tuple[str, int]]]()
        for path in view.having(records_key(self.name)):
            is_inside = folder_of(path) == folder and not path.endswith("_test.go")
            for record in view.records(path) if is_inside else ():
                if record.role == CONSTANT and isinstance(expr := record.key[0], int):
                    found.setdefault(record.kind, []).append((path, expr))
        return found

    def mounted(self, mount: Fact) -> Iterable[Hashable]:
        """A function that makes one router returns it, whatever middleware it puts around it."""
        found = list(super().mounted(mount))
        if any(type(each) is Source and each.expr for each in found):
            return found
        for maker in self.functions(mount, "maker"):
            notes = self.tree.facts(maker.path, NOTE, self.name)
            made = [each for each in notes if each.kind == MADE and each.node == maker]
            found += self.sources(maker.path, made[0].expr("made")) if len(made) == 1 else ()
        return found

    # --- Names ---

    def targets(self, use: Fact) -> Targets:
        named = [
            each.node for each in self.find(DECLARATION, ROUTE) if each.text("name") == use.key
        ]
        return named or (UNKNOWN if HOLE in use.key else MISSING)

    def keys(self, node: Node) -> Iterator[tuple[str, str]]:
        yield from super().keys(node)
        for declaration in self.declarations_of(node):
            if name := declaration.text("name"):
                yield ROUTE_NAME, name


_NAMES = lazy_pattern(
    f"{GoRoutes.calls}|{ENGINES}|Get|Put|Post|Head|Patch|Delete|Options|Add|Match|Use"
)
FRAMEWORK = GoRoutes
