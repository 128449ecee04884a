"""The routes of Razor Pages and of Blazor's components, and the handlers that a page runs."""

from collections.abc import Iterable

from graft.formats.razor import RUN
from graft.frameworks.aspnet.project import AspNet
from graft.frameworks.core.base import Targets
from graft.frameworks.core.routing import Routing, join_paths
from graft.frameworks.core.tree import Fact, Route
from graft.frameworks.core.values import Instance
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import KEY_USE

HANDLER_NAME = lazy_pattern(r"On(?:Get|Post|Put|Delete|Patch|Head)((?:[A-Z]\w*?)??)(?:Async)?")


class Pages(AspNet, Routing):
    def routes_of(self, declaration: Fact) -> list[Route]:
        node, method, template = declaration.node, declaration.text("method"), declaration.key
        if template.startswith(("/", "~/")):
            return [Route(node, method, template.lstrip("~"))]
        if (page := self.page_of(node.path)) is None:
            return []
        whole = join_paths(*page)
        paths = dict.fromkeys((whole.removesuffix("/Index"), whole))
        return [Route(node, method, join_paths(each, template)) for each in paths]

    def handlers(self, page: str) -> list[Node]:
        """Those of its model, and of its own `@functions`."""
        uses = self.tree.facts(page, KEY_USE, self.name)
        held = (each for use in uses[:1] for each in self.tree.values(page, use.expr("model")))
        models = [above for e in held if type(e) is Instance for above in self.lineage(e.node)]
        return [
            Node(path, index)
            for path, owner in (*models, *self.code_blocks(page))
            for index, symbol in enumerate(self.tree.view.outline(path))
            if symbol.parent == owner and HANDLER_NAME.fullmatch(symbol.short)
        ]

    def targets(self, use: Fact) -> Targets:
        return [Node(use.path, FILE), *self.handlers(use.path)]

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        yield from super().keys(node)
        is_file = node.index == FILE
        if (
            self.is_razor(node.path)
            if is_file
            else HANDLER_NAME.match(self.tree.symbol(node).short)
        ):
            yield RUN, ""


FRAMEWORK = Pages
