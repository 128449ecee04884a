"""Following the outline of a route set, to the path, name and action of each route."""

import re
from collections.abc import Callable, Sequence

from graft.frameworks.core.tree import Fact
from graft.frameworks.rails.project import Project
from graft.frameworks.rails.route_calls import NIL, RESOURCE_ACTIONS
from graft.model.graph import Node
from graft.model.records import HOLE
from graft.model.tuples import NamedTuple

_MOST_STEPS, _DEEPEST = 100_000, 40
_CANONICAL = frozenset(RESOURCE_ACTIONS) - {"edit"}
_ON = ("member", "collection", "new")
_SCOPING = ("path", "as", "module", "controller", "shallow_path", "shallow_prefix", "shallow")
_GEM_NAMES = {
    "devise_for": r"\w*(session|password|registration|confirmation|unlock|invitation|omniauth)\w*",
    "use_doorkeeper": r"\w*oauth\w*",
}


class Step(NamedTuple):
    """One call of a routes file."""

    verb: str
    key: str
    options: dict[str, str]
    node: Node
    inside: "list[Step]"


class Mapped(NamedTuple):
    node: Node
    method: str
    path: str
    name: str
    controller: str
    action: str
    mounts: str = ""
    """The application that takes every request below the path."""


class _Resource(NamedTuple):
    path: str
    member: str
    collection: str
    param: str
    """Empty for a singular resource."""
    is_shallow: bool


class _Scope(NamedTuple):
    path: str = ""
    prefix: str = ""
    module: str = ""
    controller: str = ""
    shallow_path: str = ""
    shallow_prefix: str = ""
    is_shallow: bool = False
    level: str = ""
    resources: tuple[_Resource, ...] = ()
    segments: tuple[tuple[str, str], ...] = ()
    """What `path_names` has in place of `new` and `edit`."""


def outline(notes: Sequence[Fact]) -> list[Step]:
    levels: list[list[Step]] = [[]]
    for note in notes:
        texts = {name: note.text(name) for name, _ in note.record.details}
        options = {name: text[1:] for name, text in texts.items() if text.startswith("=")}
        step = Step(note.text("verb"), note.key, options, note.node, [])
        depth = note.text("depth")
        del levels[int(depth) + 1 if depth.isdecimal() else 1 :]
        levels[-1].append(step)
        levels.append(step.inside)
    return levels[0]


def _joined(separator: str, *parts: str) -> str:
    return separator.join(part for part in parts if part and part != NIL)


def _path(*parts: str) -> str:
    path = re.sub("/+", "/", "/" + _joined("/", *parts)).rstrip("/")
    path = re.sub(r"/(\(+)/?", r"\1/", path)
    # A path that is all optional keeps its first slash.
    return re.sub(r"^\(/([^()]*\))$", r"/(\1", path) or "/"


class RouteMap:
    def __init__(self, project: Project, drawn: Callable[[str], list[Step]], is_api: bool) -> None:
        """`drawn` gives the outline of a file that `draw` names."""
        self._project, self._drawn, self._is_api = project, drawn, is_api
        self.routes: list[Mapped] = []
        self.other_names: list[str] = []
        """Patterns for the names of routes that a gem or computed code adds."""
        self._names: set[str] = set()
        self._concerns: dict[str, list[Step]] = {}
        self._steps = self._depth = 0

    def add(self, steps: list[Step], path: str = "", module: str = "") -> None:
        self._follow(steps, _Scope(path=path, shallow_path=path, module=module))

    def _follow(self, steps: list[Step], scope: _Scope) -> None:
        self._depth += 1
        for step in steps:
            self._steps += 1
            if self._steps > _MOST_STEPS or self._depth > _DEEPEST:
                self.other_names = [".*"]
                break
            self._take(step, scope)
        self._depth -= 1

    def _take(self, step: Step, scope: _Scope) -> None:
        verb, key, options, _, inside = step
        if "method" in options:
            self._endpoint(step, scope)
        elif verb in ("resources", "resource"):
            for name in key.split():
                self._resource(step, name, scope)
        elif verb == "concern":
            self._concerns[key] = inside
        elif verb == "concerns":
            self._use_concerns(key, scope)
        elif verb == "draw":
            self._follow(self._drawn(key), scope)
        elif verb in (*_GEM_NAMES, "direct"):
            self.other_names.append(_GEM_NAMES.get(verb) or _pattern(key))
        elif verb != "action":
            self._follow(inside, self._entered(step, scope))

    def _use_concerns(self, names: str, scope: _Scope) -> None:
        for name in names.split():
            self._follow(self._concerns.get(name, []), scope)

    # --- Scopes ---

    def _entered(self, step: Step, scope: _Scope) -> _Scope:
        verb, key, options, *_ = step
        if verb in (*_ON, "nested") and scope.resources:
            return self._at(verb, scope)
        if verb == "namespace":
            scope = self._at("nested", scope) if scope.level.startswith("resource") else scope
            path, name = options.get("path", key), options.get("as", key)
            usual = {"module": key, "shallow_path": path, "shallow_prefix": name}
            return _scoped(scope, {"path": path, "as": name, **usual, **options})
        if verb == "scope":
            return _scoped(scope, {**options, **({"path": key.replace(" ", "/")} if key else {})})
        if verb == "controller":
            return scope._replace(controller=key)
        return scope._replace(is_shallow=True) if verb == "shallow" else scope

    def _at(self, level: str, scope: _Scope) -> _Scope:
        """On the collection, a member or a new one of the innermost resource, or below it."""
        resource = scope.resources[-1]
        is_shallow = bool(resource.param) and scope.is_shallow
        is_lifted = level == "nested" and any(each.is_shallow for each in scope.resources)
        if is_shallow and (level == "member" or is_lifted):
            scope = scope._replace(path=scope.shallow_path, prefix=scope.shallow_prefix)
        tail = dict(scope.segments).get("new", "new") if level == "new" else ""
        if resource.param and level in ("member", "nested"):
            tail = ":" + _joined("_", resource.member * (level == "nested"), resource.param)
        prefix = _joined("_", scope.prefix, resource.member * (level == "nested"))
        return scope._replace(
            path=_path(scope.path, resource.path, tail), prefix=prefix, level=level
        )

    def _resource(self, step: Step, name: str, scope: _Scope) -> None:
        options, project, is_plural = step.options, self._project, step.verb == "resources"
        if options.get("shallow", NIL) != NIL:
            scope = scope._replace(is_shallow=True)
        if scope.level.startswith("resource"):
            scope = self._at("nested", scope)
        own = ("path", "as", "controller")
        scope = _scoped(scope, {key: value for key, value in options.items() if key not in own})
        called = _joined("", options.get("as", "")) or name
        member = project.singularize(called) if is_plural else called
        collection = called + "_index" * (is_plural and member == called)
        param = options.get("param", "id") * is_plural
        resource = _Resource(options.get("path", name), member, collection, param, scope.is_shallow)
        scope = scope._replace(
            controller=options.get("controller")
            or (name if is_plural else project.pluralize(name)),
            level=step.verb,
            resources=(*scope.resources, resource),
        )
        self._follow(step.inside, scope)
        self._use_concerns(options.get("concerns", ""), scope)
        actions = [each for each in step.inside if (each.verb, each.key) == ("action", name)]
        for each in sorted(
            actions, key=lambda e: not is_plural and e.options["action"] == "create"
        ):
            action = each.options["action"]
            if self._is_api and action in ("new", "edit") and "only" not in options:
                continue
            method, level = RESOURCE_ACTIONS[action]
            for verb in [method, *["PUT"] * (method == "PATCH")]:
                given = {"action": action, "method": verb, "symbol": "yes", "on": level}
                self._endpoint(each._replace(key=action, options=given), scope)

    # --- Routes ---

    def _endpoint(self, step: Step, scope: _Scope) -> None:
        verb, key, options, node, _ = step
        if scope.resources and options.get("on") in _ON:
            scope = self._at(options["on"], scope)
        elif verb == "root" and scope.level == "resources":
            scope = self._at("root", scope)
        elif scope.level.startswith("resource"):
            scope = self._at("nested" if scope.level == "resources" else "member", scope)
        is_canonical = scope.level in _ON and key in _CANONICAL
        tail = key
        if options.get("symbol"):
            tail = options.get("path", "" if is_canonical else dict(scope.segments).get(key, key))
        word = key if re.fullmatch(rf"[-\w/{HOLE}]+", key) and verb != "mount" else None
        name = self._name(scope, options.get("as"), "" if is_canonical else word)
        controller = options.get("controller") or scope.controller
        if controller and not controller.startswith("/"):
            controller = _joined("/", scope.module, controller)
        handler = (controller.lstrip("/"), options.get("action", ""))
        path, engine = _path(scope.path, tail), options.get("engine", "")
        self.routes.append(Mapped(node, options["method"], path, name, *handler, engine))

    def _name(self, scope: _Scope, stated: str | None, word: str | None) -> str:
        if stated == NIL or (scope.resources and stated is None and word is None):
            return ""
        own = re.sub("[-/]+", "_", (stated or word or "").strip("/"))
        member, collection = scope.resources[-1][1:3] if scope.resources else ("", "")
        parts = {
            "nested": (scope.prefix, own),
            "collection": (own, scope.prefix, collection),
            "new": (own, "new", scope.prefix, member),
            "member": (own, scope.prefix, member),
            "root": (scope.prefix, collection, own),
        }
        name = _joined("_", *parts.get(scope.level, (scope.prefix, member, own)))
        if HOLE in name:
            self.other_names.append(_pattern(name))
            return ""
        if name in self._names or not re.match(r"[A-Za-z_]", name):
            return ""
        self._names.add(name)
        return name


def _pattern(name: str) -> str:
    """Only its ends count, which keeps matching linear."""
    first, *rest = map(re.escape, name.split(HOLE))
    return ".*".join([first, *rest[-1:]])


def _scoped(scope: _Scope, options: dict[str, str]) -> _Scope:
    path, name, module, controller, shallow_path, shallow_prefix, shallow = map(
        options.get, _SCOPING
    )
    if scope.level != "nested":
        shallow_path, shallow_prefix = shallow_path or path, shallow_prefix or name
    segments = [(key[:-5], value) for key, value in options.items() if key.endswith(" path")]
    return scope._replace(
        path=_path(scope.path, path) if path else scope.path,
        prefix=_joined("_", scope.prefix, name or ""),
        module=_joined("/", scope.module, module or ""),
        controller=controller or scope.controller,
        shallow_path=_path(scope.shallow_path, shallow_path or ""),
        shallow_prefix=_joined("_", scope.shallow_prefix, shallow_prefix or ""),
        is_shallow=scope.is_shallow if shallow is None else shallow != NIL,
        segments=(*scope.segments, *segments),
    )
