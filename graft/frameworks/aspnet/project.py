"""What the parts of ASP.NET Core share: projects, and what counts as a controller."""

from collections.abc import Iterable
from functools import cached_property

from graft.frameworks.core.annotations import Annotated
from graft.frameworks.core.base import is_within
from graft.frameworks.core.tree import Fact
from graft.languages.razor.walk import MEMBERS
from graft.languages.rules import ancestors, folder_of
from graft.model.calls import Argument
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import NOTE, Text

CONTROLLERS, AREA = "aspnet.controllers", "area"
_PLACE = lazy_pattern(r"(?:Areas/([^/]+)/)?(?:Views/(?!Shared/)([^/]+)/|Pages(/.+)\.cshtml$)?")
_HOSTS = ("?WebApplication", "?IEndpointRouteBuilder", "?RouteGroupBuilder")
"""Types that the web SDK imports into every file."""


class AspNet(Annotated):
    packages = ("Microsoft.AspNetCore", "System.Web.Mvc", "System.Web.Http")
    distributions = (*packages, "Microsoft.NET.Sdk.Web", "Microsoft.NET.Sdk.Razor")

    def confirms(self, fact: Fact) -> bool:
        origins = self.tree.origins(fact.path, fact.record.evidence)
        return any(is_within(each, _HOSTS) for each in origins) or super().confirms(fact)

    @cached_property
    def _projects(self) -> set[str]:
        return {folder_of(path) for path in self.tree.view.manifests if path.endswith(".csproj")}

    def project_of(self, path: str) -> str:
        return next((folder for folder in ancestors(path) if folder in self._projects), "")

    def within_project(self, path: str) -> str:
        return path.removeprefix(self.project_of(path) + "/")

    def is_application(self, path: str) -> bool:
        return self.tree.depends(path, ("Microsoft.NET.Sdk.Web",))

    def may_serve(self, path: str, other: str) -> bool:
        """Whether two files may be in one running application."""
        is_same = self.project_of(path) == self.project_of(other)
        return is_same or not (self.is_application(path) and self.is_application(other))

    def own_first(self, path: str, nodes: Iterable[Node]) -> list[Node]:
        """Those of a file's own project, or else all that may run with it."""
        served = [node for node in dict.fromkeys(nodes) if self.may_serve(path, node.path)]
        home = self.project_of(path)
        return [node for node in served if self.project_of(node.path) == home] or served

    # --- Controllers, views and pages ---

    def is_razor(self, path: str) -> bool:
        return path.endswith((".cshtml", ".razor"))

    def code_blocks(self, path: str) -> list[Node]:
        return list(self.members_named(Node(path, FILE), MEMBERS))

    def names_of(self, controller: Node) -> tuple[str, str]:
        """Its area, and its name in a route."""
        areas = (
            note.key
            for above in self.lineage(controller)
            for note in self.tree.facts(above.path, NOTE, CONTROLLERS)
            if note.kind == AREA and note.node == above
        )
        return next(areas, ""), self.tree.symbol(controller).short.removesuffix("Controller")

    def _place(self, path: str) -> tuple[str, ...]:
        place = _PLACE.match(self.within_project(path))
        assert place
        return place.groups("")

    def page_of(self, path: str) -> tuple[str, str] | None:
        """The area and the name of a file under `Pages`."""
        area, _, name = self._place(path)
        return (area, name) if name else None

    def context_of(self, path: str, user: Node) -> tuple[str, str]:
        """The area and the controller that some code runs for, as far as its place tells."""
        while user.path == path and user.index != FILE:
            if self.is_type(user) and self.tree.symbol(user).short.endswith("Controller"):
                return self.names_of(user) if not self.tree.subtypes(user) else ("", "")
            user = self.parent(user)
        area, controller, _ = self._place(path)
        return area, controller


def text_of(given: Argument | None) -> Text | None:
    """The string that an argument is, also through `nameof`."""
    if given and given.call and given.call.name == "nameof" and given.call.args:
        return (given.call.args[0].spelling.rpartition(".")[2],)
    return given.text if given and given.texts else None
