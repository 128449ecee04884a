"""From markup to the global functions and the Stimulus controllers that it names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from graft.formats.handlers import ACTION, CONTROLLER, GLOBAL
from graft.frameworks.core.applications import closest
from graft.frameworks.core.base import Framework, Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Definition, Instance
from graft.model import facts as f
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern

_CONTROLLER = lazy_pattern(r"(?:^|/)controllers/(.+)[_-]controller\.[jt]s$")
_STIMULUS = ("@hotwired.stimulus.Controller", "stimulus.Controller")
_SUPPLIED = ("initialize", "connect", "disconnect", "dispatch")


class Handlers(Framework):
    def targets(self, use: Fact) -> Targets:
        """A page's own script or a library may define what no file does."""
        if use.kind == GLOBAL:
            return closest(use.path, self._globals(use.key))
        name, _, method = use.key.partition("#")
        if not (files := closest(use.path, self._controllers.get(name, ()))):
            return UNKNOWN if self._controllers else ()
        classes = [each for file in files for each in self._exported(file.path)]
        if use.kind == CONTROLLER:
            return [*files, *classes]
        members = (e for own in classes for e in self.tree.member(own.path, Instance(own), method))
        found = [each.node for each in members if type(each) is Definition]
        is_sure = classes and method not in _SUPPLIED and all(map(self._is_closed, classes))
        return found or (MISSING if is_sure else UNKNOWN)

    def keys(self, node: Node) -> Iterator[tuple[str, str]]:
        if not node.path.endswith((".js", ".ts")):
            return
        if name := _identifier(node.path):
            yield CONTROLLER, name
        if node.index != f.FILE:
            short = self.tree.symbol(node).short
            yield from ((GLOBAL, short), (ACTION, short))

    @remembered(())
    def _globals(self, name: str) -> Sequence[Node]:
        """What a script that is no module declares at its top, and what `window` is given."""
        view = self.tree.view
        return [
            Node(path, index)
            for path in view.having(f.DEFINES + name)
            if path.endswith((".js", ".ts"))
            for index, symbol in enumerate(view.outline(path))
            if symbol.short == name and symbol.kind in f.CALLABLE_KINDS
            if symbol.name == f"window.{name}" or (symbol.parent == f.FILE and self._is_plain(path))
        ]

    def _is_plain(self, path: str) -> bool:
        exprs, bindings, _ = self.tree.view.links(path)
        is_exporting = any(owner == f.EXPORTS for owner, _, _ in bindings)
        return not is_exporting and not any(map(f.specifier_of, exprs))

    @cached_property
    def _controllers(self) -> Mapping[str, Sequence[Node]]:
        found: dict[str, list[Node]] = {}
        for path in self.tree.view.files:
            if name := _identifier(path):
                found.setdefault(name, []).append(Node(path, f.FILE))
        return found

    def _exported(self, path: str) -> list[Node]:
        bindings = self.tree.view.links(path).bindings
        default = (
            expr for owner, name, expr in bindings if (owner, name) == (f.EXPORTS, "default")
        )
        nodes = (node for expr in default for node in self.tree.definitions(path, expr))
        return [n for n in nodes if n.index != f.FILE and self.tree.symbol(n).kind == "class"]

    def _is_closed(self, controller: Node) -> bool:
        """`stimulus-use` and other mixins add methods to a controller that they are given."""
        sources = (self.tree.view.source(each.path) for each in self.tree.supertypes(controller))
        is_mixed = any(re.search(rb"\b(?:use[A-Z]\w*|assign)\(this\b", each) for each in sources)
        return not is_mixed and self.tree.bases(controller).issubset(_STIMULUS)


def _identifier(path: str) -> str:
    """`admin/date_picker_controller.js` is `admin--date-picker`."""
    found = _CONTROLLER.search(path) if "controller." in path else None
    return found[1].replace("/", "--").replace("_", "-") if found else ""


FRAMEWORK = Handlers
