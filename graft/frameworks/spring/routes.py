"""The routes of Spring MVC and WebFlux: annotated handlers, router functions, view controllers."""

from collections.abc import Sequence
from itertools import product

from graft.frameworks.core.annotations import Annotations, at, listed, stated
from graft.frameworks.core.base import remembered
from graft.frameworks.core.routing import ANY, VERBS, Routing, declare_route, join_paths
from graft.frameworks.core.tree import Fact, Route
from graft.frameworks.spring.project import Spring, spring
from graft.languages.arguments import joined
from graft.languages.recorder import Details, Recorder
from graft.model.calls import CALL, Argument, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, Text

MAPPINGS = {
    **{f"{verb.title()}{end}": verb for verb in VERBS for end in ("Mapping", "Exchange")},
    "RequestMapping": ANY,
    "HttpExchange": ANY,
}
CLIENTS = ("FeignClient", "ReactiveFeignClient")
_MAPPING, _CONTROLLER = "mapping", "controller"
_CONTEXT_PATHS = (
    "server.servlet.context-path",
    "server.context-path",
    "spring.webflux.base-path",
    "spring.mvc.servlet.path",
)
_NOT_COMPOSED = lazy_pattern(
    r"Override|Deprecated|SuppressWarnings|Response\w+|CrossOrigin|ModelAttribute|InitBinder"
    r"|ExceptionHandler|Autowired|Transactional|Valid\w*|(Pre|Post)[A-Z]\w+|Secured|Cache\w+|Api\w*"
    r"|Operation|Tag|Slf4j|\w+Constructor|Component|Service|Configuration|Bean|Test"
)
_DEEPEST_COMPOSED = 4


class Routes(Spring, Routing):
    packages = spring("web", "stereotype")
    decorators = r"[A-Z]\w*"
    calls = (
        "|".join(sorted(VERBS)) + "|route|andRoute|nest|andNest|path|add(Redirect)?ViewController"
    )

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        first = call.argument(0)
        if call.form != CALL or first is None:
            return
        if call.name.endswith("ViewController"):
            declare_route(file, "GET", first, [], details={"is_function": "yes"})
        elif call.name in VERBS and first.texts:
            outer = call.parent if call.parent and "oute" in call.parent.name else None
            handler = call.block or (call.args[-1] if len(call.args) > 1 else None)
            handler = handler or (outer.args[-1] if outer and len(outer.args) > 1 else None)
            if handler:
                details: Details = {"is_function": "yes", "prefix": _nesting(call)}
                declare_route(file, call.name, first, [handler], details=details)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        annotations = Annotations(file)
        for index, calls in annotations.by_symbol.items():
            symbol = file.symbols[index]
            if symbol.kind in ("class", "interface", "object"):
                _describe(calls, file)
            elif symbol.kind == "method" and not is_client(annotations, file, symbol.parent):
                outer = annotations.by_symbol.get(symbol.parent, ())
                may_compose = any(each.name.endswith("Controller") for each in outer)
                is_plain = any(each.name in MAPPINGS for each in calls)
                for call in calls:
                    is_telling = may_compose or call.name.endswith("Mapping")
                    if call.name in MAPPINGS or (
                        is_telling and not is_plain and not _NOT_COMPOSED.fullmatch(call.name)
                    ):
                        at(file, call, symbol.parent)
                        for method, path in product(methods_of(call), paths_of(call)):
                            declare_route(file, method, path, [file.code.definition(symbol)])

    # --- For each tree ---

    def confirms(self, fact: Fact) -> bool:
        if fact.text("is_function"):
            return self._is_imported(fact.path) and not self.is_own(fact)
        return bool(self._meanings(fact, 0))

    def _meanings(self, fact: Fact, depth: int) -> list[tuple[str, str]]:
        """The methods and paths of a mapping. A project's annotation has those that it carries."""
        method, composed = (
            fact.text("method"),
            self.tree.definitions(fact.path, fact.record.evidence),
        )
        if not composed:
            names = {name.rpartition(".")[2] for name in self._origins(fact)}
            is_mapping = not names.isdisjoint(MAPPINGS) and super().confirms(fact)
            return [(method, fact.key)] * is_mapping
        notes = self.notes_on(composed[0], _MAPPING) if depth < _DEEPEST_COMPOSED else ()
        return [
            (inner if method == ANY else method, fact.key or path)
            for note in notes
            for inner, path in self._meanings(note, depth + 1)
        ]

    def _origins(self, fact: Fact) -> set[str]:
        return {name.lstrip("?") for name in self.tree.origins(fact.path, fact.record.evidence)}

    def routes_of(self, declaration: Fact) -> list[Route]:
        node, found = declaration.node, []
        if declaration.text("is_function"):
            own = [(declaration.text("method"), declaration.key)]
            places = [(node.path, ANY, declaration.text("prefix"))]
        else:
            own, places = self._meanings(declaration, 0), list(self._places(self.parent(node)))
        for (home, outer, prefix), (method, path) in product(places, own):
            inner = self.expanded(home, join_paths(prefix, path, False))
            method = outer if method == ANY else method
            # Links, redirects and MockMvc leave the context path out.
            whole = join_paths(self._context_path(home), inner, False)
            found += [Route(node, method, whole), Route(node, method, whole, pattern=inner)]
        return found

    @remembered(())
    def _places(self, holder: Node) -> Sequence[tuple[str, str, str]]:
        """The file, method and prefix of each controller that has or inherits a type's handlers."""
        family = self.family(holder)
        controllers = [each for each in family if self.notes_on(each, _CONTROLLER)]
        if not controllers and any(self.notes_on(each, "client") for each in family):
            return ()
        found: list[tuple[str, str, str]] = []
        for controller in controllers or [holder]:
            mappings = (
                [
                    each
                    for note in self.notes_on(above, _MAPPING)
                    for each in self._meanings(note, 0)
                ]
                for above in self.lineage(controller)
            )
            found += [
                (controller.path, *each) for each in next(filter(None, mappings), [(ANY, "")])
            ]
        return found

    def _context_path(self, path: str) -> str:
        parts = (self.configured(path, key).strip("/") for key in _CONTEXT_PATHS)
        return "/".join(part for part in parts if part and HOLE not in part)


def methods_of(call: Call) -> list[str]:
    given = listed(call.argument(None, "method"))
    names = [each.string or each.spelling.rpartition(".")[2] for each in given]
    return [name for name in names if name in VERBS] or [MAPPINGS.get(call.name, ANY)]


def paths_of(call: Call) -> Sequence[Argument | str]:
    return stated(call, "path", "url") or [""]


def is_client(annotations: Annotations, file: Recorder, holder: int) -> bool:
    """Whether a type's mappings describe requests to make."""
    if holder == FILE or annotations.on(holder, *CLIENTS):
        return holder != FILE
    return file.symbols[holder].kind == "interface" and file.holds(b"web.service.annotation")


def _describe(calls: list[Call], file: Recorder) -> None:
    """What a type's annotations say of its handlers, or of those that it annotates itself."""
    is_controller = any(call.name.endswith("Controller") for call in calls)
    is_plain = any(call.name in MAPPINGS for call in calls)
    for call in calls:
        at(file, call)
        if call.name in CLIENTS:
            file.note("client", "")
        elif call.name.endswith("Controller"):
            file.note(_CONTROLLER, "")
        is_stereotype = call.name in ("Controller", "RestController")
        is_composed = (is_controller or call.name.endswith("Mapping")) and not is_plain
        if call.name in MAPPINGS or (
            is_composed and not is_stereotype and not _NOT_COMPOSED.fullmatch(call.name)
        ):
            for method, path in product(methods_of(call), paths_of(call)):
                file.note(_MAPPING, path, details={"method": method})


def _nesting(call: Call) -> Text:
    """What `path("/a", ...)`, `nest(path("/a"), ...)` and `"/a".nest { ... }` put before it."""
    prefix: Text = ("",)
    for outer in call.around():
        if outer.name in ("path", "nest", "andNest"):
            given = outer.args[0] if outer.args else outer.receiver
            if given and given.call and given.call.name == "path":
                given = given.call.argument(0)
            if given and given.texts:
                prefix = joined(given.text, prefix)
    return prefix


FRAMEWORK = Routes
