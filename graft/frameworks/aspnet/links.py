"""Links and redirects that name an action, a page, a page's handler or a route."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence

from graft.formats.razor import ACTION, HANDLER, NAMED_ROUTE, PAGE, PAGES
from graft.frameworks.aspnet.controllers import Controllers
from graft.frameworks.aspnet.pages import HANDLER_NAME, Pages
from graft.frameworks.aspnet.project import AREA, CONTROLLERS, AspNet, text_of
from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.languages.recorder import Details, Recorder
from graft.model.calls import Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import DECLARATION, HOLE, NOTE, written

_CALLS = {
    ACTION: "RedirectToAction RedirectToActionPermanent CreatedAtAction AcceptedAtAction Action "
    "ActionLink BeginForm RenderAction",
    PAGE: "RedirectToPage RedirectToPagePermanent Page PageLink",
    NAMED_ROUTE: "RedirectToRoute CreatedAtRoute AcceptedAtRoute RouteUrl Link",
}
_KINDS = {name: kind for kind, names in _CALLS.items() for name in names.split()}


class Links(AspNet):
    calls = "|".join(_KINDS)

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        kind, helper = _KINDS[call.name], call.receiver.spelling if call.receiver else ""
        is_helpers = not call.name.startswith(("Redirect", "Created", "Accepted"))
        if is_helpers and not any(word in helper.lower() for word in ("url", "html")):
            return
        first = int(call.name == "ActionLink" and "Html" in helper)
        given = call.argument(first, "actionName", "action", "pageName", "routeName")
        if not (key := text_of(given)):
            return
        second = call.argument(first + 1, "controllerName", "controller", "pageHandler")
        second = second if second and (second.is_text or "nameof" in second.spelling) else None
        values = {
            n.lower(): v
            for e in (*call.args, *call.keywords.values())
            for n, v in e.entries.items()
        }
        area = values.get(AREA)
        details: Details = {AREA: area and ("/" if area.string == "" else area)}
        if kind == ACTION:
            controller = second or values.get("controller")
            details = {**details, "controller": controller and controller.text}
        file.use_key(kind, key, details=details)
        if kind == PAGE and second and written(key):
            file.use_key(HANDLER, second, details={**details, "page": key})

    def confirms(self, fact: Fact) -> bool:
        return not self.is_own(fact) and self.is_used(fact.path)

    def targets(self, use: Fact) -> Targets:
        if HOLE in use.key + use.text("controller") + use.text(AREA) + use.text("page"):
            return UNKNOWN
        if use.kind == ACTION:
            return self._actions(use)
        if use.kind == NAMED_ROUTE:
            routes = (e for e in self.tree.routes() if e.name.lower() == use.key.lower())
            return list(dict.fromkeys(route.node for route in routes)) or MISSING
        pages = self._pages(use, use.key if use.kind == PAGE else use.text("page"))
        if use.kind == PAGE or not pages:
            # Identity's pages may come from its package.
            is_packaged = self._area(use) == "Identity"
            return [Node(page, FILE) for page in pages] or (UNKNOWN if is_packaged else MISSING)
        framework = self.tree.framework(PAGES)
        assert isinstance(framework, Pages)
        handlers = (each for page in pages for each in framework.handlers(page))
        return [e for e in handlers if self._handler_name(e) == use.key.lower()] or MISSING

    def _handler_name(self, node: Node) -> str:
        name = HANDLER_NAME.fullmatch(self.tree.symbol(node).short)
        return name[1].lower() if name else ""

    def _area(self, use: Fact) -> str:
        return (use.text(AREA) or self.context_of(use.site, use.node)[0]).strip("/")

    # --- Actions ---

    @remembered({})
    def _by_name(self) -> Mapping[tuple[str, str], Sequence[tuple[str, Node]]]:
        """The area and the method of each controller's actions."""
        framework, found = (
            self.tree.framework(CONTROLLERS),
            dict[tuple[str, str], list[tuple[str, Node]]](),
        )
        assert isinstance(framework, Controllers)
        for note in self.tree.find(CONTROLLERS, NOTE, ACTION):
            for controller in framework.controllers(self.parent(note.node)):
                area, name = self.names_of(controller)
                found.setdefault((name.lower(), note.key.lower()), []).append((area, note.node))
        return found

    def _actions(self, use: Fact) -> Targets:
        area, own = self._area(use), self.context_of(use.site, use.node)[1]
        if not (controller := use.text("controller") or own):
            return UNKNOWN
        found = self._by_name().get((controller.lower(), use.key.lower()), ())
        nodes = [node for each, node in found if each.lower() == area.lower()]
        if not nodes and not use.text(AREA):
            # A shared view or a helper serves every area.
            nodes = [node for _, node in found]
        return self.own_first(use.site, nodes) or MISSING

    # --- Pages ---

    @remembered({})
    def _by_place(self) -> Mapping[tuple[str, str], Sequence[Node]]:
        found: dict[tuple[str, str], list[Node]] = {}
        for fact in self.tree.find(PAGES, DECLARATION, "route"):
            if page := self.page_of(fact.path):
                found.setdefault((page[0].lower(), page[1].lower()), []).append(fact.node)
        return found

    def _pages(self, use: Fact, name: str) -> list[str]:
        _, own = self.page_of(use.site.removesuffix(".cs")) or ("", "/")
        name = posixpath.normpath(posixpath.join(posixpath.dirname(own), name)) if name else own
        found = self._by_place().get((self._area(use).lower(), name.lower()), ())
        return [node.path for node in self.own_first(use.site, found)]

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.index == FILE:
            page = self.page_of(node.path)
            return [(PAGE, posixpath.basename(page[1]))] if page else ()
        if self.tree.symbol(node).kind == "route":
            return [(NAMED_ROUTE, "")]
        if name := self._handler_name(node):
            return [(HANDLER, name)]
        notes = self.tree.facts(node.path, NOTE, CONTROLLERS)
        return [(ACTION, each.key) for each in notes if each.node == node and each.kind == ACTION]


FRAMEWORK = Links
