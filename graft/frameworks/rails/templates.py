"""Finding templates as Action View does, and the actions that routes and tests run."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Definition, Instance
from graft.frameworks.rails import supplied
from graft.frameworks.rails.project import found_in
from graft.frameworks.rails.records import Records
from graft.frameworks.rails.renders import (
    IMPLICIT_LAYOUT,
    IMPLICIT_VIEW,
    LAYOUT,
    PARTIAL,
    RECORD_PARTIAL,
    TEMPLATE,
    TESTED_ACTION,
)
from graft.frameworks.rails.route_calls import ACTION, CONTROLLER, ROUTED_VIEW
from graft.frameworks.rails.routes import Routes
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, KEY_USE, NOTE, uses_key, words_of

_VIEW = lazy_pattern(
    r"(?:^|/)app/views/((?:[^/]+/)*[^/.]+)\.(?:(?:[^/.]+\.)*?([^/.+]+)[^/.]*\.)?\w+$"
)
_HANDLERS = (".erb", ".haml", ".slim", ".jbuilder", ".builder")
_MOST_MATCHES = 40


def view_name(path: str) -> str:
    """`hens/_perch` for `app/views/hens/_perch.html.erb`. Empty for a file that is no view."""
    found = _VIEW.search(path) if "app/views/" in path and not path.endswith(".rb") else None
    return found[1] if found else ""


def _format(path: str) -> str:
    found = _VIEW.search(path)
    return (found and found[2]) or ""


def is_template(path: str) -> bool:
    return path.endswith(_HANDLERS) and "/app/" in f"/{path}"


def is_helper(path: str) -> bool:
    return "/app/helpers/" in f"/{path}"


class Templates(Records, Routes):
    @cached_property
    def _views(self) -> Mapping[str, Sequence[Node]]:
        found: dict[str, list[Node]] = {}
        for path in self.tree.view.files:
            if name := view_name(path):
                found.setdefault(name, []).append(Node(path, FILE))
        return found

    def _first(self, path: str, names: Sequence[str]) -> list[Node]:
        """The files of the first name that has any, in the format of the file that asks."""
        for name in names:
            if found := self.nearest(path, self._views.get(name, ())):
                return [node for node in found if _format(node.path) == _format(path)] or found
        return []

    # --- Folders ---

    def folders(self, owner: Node) -> list[str]:
        """Where a controller or a mailer looks: its own folder, then those of its superclasses."""
        names = map(self.underscored, self.superclasses(owner))
        return [name.removesuffix("_controller") for name in names]

    def owner_of_folder(self, path: str) -> Node | None:
        """The controller or mailer that a view's folder is named after."""
        folder, _, name = view_name(path).rpartition("/")
        folder = name.lstrip("_") if folder == "layouts" else folder
        if found := self.controller(path, folder):
            return found
        mailer = self.constant(path, self.camelize(folder)) if folder else None
        return mailer if mailer and supplied.MAILER in self.roles(mailer) else None

    def rendering_class(self, use: Fact) -> Node | None:
        owner = self.class_around(use.node)
        is_one = owner and self.roles(owner) & {supplied.CONTROLLER, supplied.MAILER}
        return owner if is_one else None

    # --- Uses ---

    def template_targets(self, use: Fact) -> Targets:
        form, path = use.text("form"), use.path
        if not (use.text("form") or "/app/" in f"/{path}" or self.rendering_class(use)):
            return ()
        in_view = is_template(path) or is_helper(path) or "/components/" in path
        folder, _, name = use.key.lstrip("/").rpartition("/")
        name = name.partition(".")[0]
        if form == PARTIAL or (in_view and form != TEMPLATE):
            name = "_" + name
        elif form == LAYOUT and not f"{folder}/".startswith("layouts/"):
            folder = f"layouts/{folder}".rstrip("/")
        owner = self.rendering_class(use) or self.owner_of_folder(path)
        inherited = self.folders(owner) if owner else []
        folders = [folder] if folder else [view_name(path).rpartition("/")[0], *inherited]
        if folder and not in_view and form in ("", TEMPLATE):
            folders += [f"{each}/{folder}" for each in inherited[:1]]
        names = [f"{each}/{name}" for each in (*folders, *["application"] * (not folder)) if each]
        if HOLE in use.key:
            return self._matching(path, names) or UNKNOWN
        if found := self._first(path, [*names, *[name] * (not folder)]):
            return found
        if not folder:
            # Whichever controller is running supplies the folder.
            others = list(self._by_file_name.get(name, ()))
            if below := self._below(use, others):
                return below
            if others and not owner:
                return UNKNOWN
        is_open = not self._views or "/app/" not in f"/{path}" or self.is_gems(path, use.key)
        return UNKNOWN if is_open else MISSING

    def _below(self, use: Fact, names: list[str]) -> list[Node]:
        """The templates of the controllers that inherit a use."""
        owner = self.class_around(use.node) or self.owner_of_folder(use.path)
        nodes = [node for name in names for node in self.nearest(use.path, self._views[name])]
        heirs = [(node, self.owner_of_folder(node.path)) for node in nodes] if owner else []
        return [node for node, heir in heirs if heir and owner in self.lineage(heir)]

    def _matching(self, path: str, names: list[str]) -> list[Node]:
        for name in names:
            start, *_, end = name.split(HOLE) if HOLE in name else (name, "\0")
            fitting = [
                each for each in self._views if each.startswith(start) and each.endswith(end)
            ]
            if "/" in start and 0 < len(fitting) <= _MOST_MATCHES:
                return [node for each in fitting for node in self._first(path, [each])]
        return []

    def record_partial_targets(self, use: Fact) -> Targets:
        """`render @hens` uses `hens/_hen`, first in the namespace of the view."""
        if not (is_template(use.path) or is_helper(use.path) or self.rendering_class(use)):
            return ()
        values = self.tree.values(use.path, use.expr("record"))
        models = self.models_in(values) or self.models_in(self.tree.each(use.path, values))
        if not models or any(self._has(each, "to_partial_path") for each in models):
            return UNKNOWN if models or UNKNOWN in values else ()
        namespace = view_name(use.path).rpartition("/")[0].rpartition("/")[0]
        names = [self.partial_of(model) for model in models]
        found = [n for name in names for n in self._first(use.path, [f"{namespace}/{name}", name])]
        return found or (UNKNOWN if any(map(self.tree.subtypes, models)) else MISSING)

    def partial_of(self, model: Node) -> str:
        name = self.underscored(model)
        return f"{self.pluralize(name)}/_{name.rpartition('/')[2]}"

    def _has(self, owner: Node, name: str) -> list[Node]:
        found = self.tree.member(owner.path, Instance(owner), name)
        nodes = [each.node for each in found_in(found) if type(each) is Definition]
        return [node for node in nodes if self.tree.symbol(node).kind == "method"]

    def _view_of(self, owner: Node, action: str) -> list[Node]:
        return self._first(owner.path, [f"{folder}/{action}" for folder in self.folders(owner)])

    def implicit_view_targets(self, use: Fact) -> Targets:
        action = use.key.partition("#")[2]
        if not action:
            stem = use.path.removesuffix(".rb")
            beside = self.tree.view.under(use.path.rpartition("/")[0])
            inner = f"{stem}/{stem.rpartition('/')[2]}."
            return [
                Node(p, FILE)
                for p in beside
                if p.startswith((stem + ".", inner)) and is_template(p)
            ]
        if not (owner := self.rendering_class(use)):
            return ()
        names = list(self._by_file_name.get(action, ()))
        found = dict.fromkeys([*self._view_of(owner, action), *self._below(use, names)])
        if found or use.text("responds"):
            return list(found)
        is_run = supplied.MAILER in self.roles(owner) or self._is_requested(owner, action)
        return MISSING if is_run else ()

    @cached_property
    def _by_file_name(self) -> Mapping[str, Sequence[str]]:
        found: dict[str, list[str]] = {}
        for name in self._views:
            found.setdefault(name.rpartition("/")[2], []).append(name)
        return found

    def _is_requested(self, controller: Node, action: str) -> bool:
        """Without a template, any request but a GET is answered with no content."""
        return "GET" in self.actions.get((self.folders(controller)[0], action), ())

    def layout_targets(self, use: Fact) -> Targets:
        """A class's own layout, by its name. Those of its superclasses are reached through them."""
        owner = self.rendering_class(use)
        if owner is None or any(e.node == owner for e in self.inherited(owner, NOTE, LAYOUT)):
            return ()
        return self._first(use.path, [f"layouts/{self.folders(owner)[0]}"])

    # --- Actions ---

    def route_targets(self, use: Fact) -> Targets:
        """A concern's route may have several controllers."""
        answers: list[Targets] = []
        for route in self.mapped.get(use.node, ()):
            if controller := self.controller(use.path, route.controller):
                answers.append(self._handlers(use.kind, controller, route.action))
            elif route.controller and use.kind == ACTION:
                is_open = HOLE in route.controller or self.is_gems(use.path, route.controller)
                answers.append(UNKNOWN if is_open else MISSING)
        found = [node for each in answers if isinstance(each, list) for node in each]
        absent = (each for each in (UNKNOWN, MISSING) if each in answers)
        return list(dict.fromkeys(found)) or next(absent, ())

    def tested_action_targets(self, use: Fact) -> Targets:
        """`get :show` in a controller's test."""
        found = self.tree.definitions(use.path, use.expr("controller"))
        if not found and (test := self.class_around(use.node)):
            named = self.constant(use.path, self.tree.symbol(test).name.removesuffix("Test"))
            found = [named] if named else []
        for controller in found[:1]:
            if supplied.CONTROLLER in self.roles(controller):
                handlers = self._handlers(ACTION, controller, use.key)
                return handlers or self._handlers(ROUTED_VIEW, controller, use.key)
        return ()

    def _handlers(self, kind: str, controller: Node, action: str) -> Targets:
        if kind == CONTROLLER:
            return [controller]
        methods = self._has(controller, action)
        if kind == ROUTED_VIEW:
            return [] if methods else self._view_of(controller, action)
        if methods:
            return methods
        views = self._view_of(controller, action)
        if views and not any(self._needs_action(controller, view) for view in views):
            return ()
        answer = self.tree.member(controller.path, Instance(controller), action)
        is_absent = answer == (MISSING,) or supplied.OPEN not in self.roles(controller)
        is_open = HOLE in action or UNKNOWN in answer or self._has(controller, "action_missing")
        return MISSING if is_absent and not is_open else UNKNOWN

    def _needs_action(self, controller: Node, view: Node) -> bool:
        """Whether a template reads a variable that only other actions of its controller set."""
        links = self.tree.view.links
        read = {e[1] for e in links(view.path).exprs if e[f.OP] == f.NAME and e[1].startswith("@")}
        by_actions: set[str] = set()
        otherwise: set[str] = set()
        for path in {each.path for each in self.lineage(controller)}:
            (exprs, _, refs), symbols = links(path), self.tree.view.outline(path)
            facts = self.tree.facts(path, KEY_USE, self.name)
            actions = {fact.record.owner for fact in facts if fact.kind == IMPLICIT_VIEW}
            used = {
                n for expr in f.ref_column(refs, "expr") for n in f.spelled(exprs, symbols, expr)
            }
            for ref in f.refs_where(refs, "args", {f.WRITTEN}):
                is_own = ref.owner in actions and symbols[ref.owner].short not in used
                (by_actions if is_own else otherwise).update(f.spelled(exprs, symbols, ref.expr))
        return not read.isdisjoint(by_actions - otherwise)

    # --- The reverse ---

    def template_keys(self, path: str) -> Iterator[tuple[str, str]]:
        if name := view_name(path).rpartition("/")[2]:
            yield from ((kind, name) for kind in (TEMPLATE, ROUTED_VIEW, TESTED_ACTION))
            yield from ((IMPLICIT_VIEW, name), (RECORD_PARTIAL, name))
            yield from [(IMPLICIT_LAYOUT, "")] * ("/layouts/" in path)
        elif is_template(path):
            yield IMPLICIT_VIEW, path.rpartition("/")[2].partition(".")[0]

    @remembered(())
    def renderers(self, path: str) -> Sequence[Fact]:
        """The uses that name a template."""
        words = words_of(view_name(path).rpartition("/")[2])
        return [
            fact
            for other in (self.tree.view.having(uses_key(TEMPLATE, min(words))) if words else ())
            for fact in self.tree.facts(other, KEY_USE, self.name)
            if fact.kind == TEMPLATE and min(words) in fact.record.words()
            if isinstance(found := self.template_targets(fact), list) and Node(path, FILE) in found
        ]
