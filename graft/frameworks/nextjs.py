"""Next.js: the app and pages routers, rewrites and redirects, and its conventional exports."""

import re
from collections.abc import Iterable, Mapping, Sequence

from graft.frameworks.core.file_routes import (
    HANDLER,
    PAGE,
    SCRIPT,
    FileRouting,
    Place,
    declare_export,
    declare_exported_verbs,
    without_groups,
)
from graft.frameworks.core.routing import ANY, VERBS
from graft.frameworks.core.tree import Route
from graft.frameworks.core.urls import RouteTable
from graft.languages.recorder import Recorder
from graft.languages.rules import folder_of
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE

_APP = lazy_pattern(rf"(?:src/)?app/((?:.*/)?)([\w-]+){SCRIPT}")
_PAGES = lazy_pattern(rf"(?:src/)?pages/(.*?)(?:\.page)?(?<!\.d)(?<!\.test)(?<!\.spec){SCRIPT}")
_TOP = lazy_pattern(
    rf"(?:src/)?(middleware|proxy|instrumentation|mdx-components)(?:-client)?{SCRIPT}"
)
_ROLES = {
    **dict.fromkeys(("layout", "template"), "layout"),
    **dict.fromkeys(("loading", "error", "global-error", "default"), "fallback"),
    **dict.fromkeys(("not-found", "global-not-found", "forbidden", "unauthorized"), "fallback"),
    **dict.fromkeys(("sitemap", "robots", "manifest", "icon", "apple-icon"), "metadata file"),
    **dict.fromkeys(("opengraph-image", "twitter-image"), "metadata file"),
}
_HANDLES_REQUESTS = lazy_pattern(rb"NextApi|\(_?req(?:uest)?, _?res")
_REWRITE = lazy_pattern(r"""\bsource: *["'](/[^"']*)["'],\s*+destination: *["'](/[^"'?]*)""")
_REST = lazy_pattern(r"/:\w+\*$")


class NextJs(FileRouting):
    packages = distributions = ("next",)
    title, configuration, base_option = "Next.js", "next.config", "basePath"
    conventions = "|".join(sorted(VERBS)) + (
        r"|generate(?:Metadata|Viewport|StaticParams|Sitemaps|ImageMetadata)|metadata|viewport"
        r"|get(?:ServerSideProps|StaticProps|StaticPaths|InitialProps)|reportWebVitals|config"
        r"|dynamic|dynamicParams|revalidate|fetchCache|runtime|preferredRegion|maxDuration"
        r"|alt|size|contentType|middleware|proxy|register|onRequestError|useMDXComponents"
    )

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        declare_exported_verbs(file)
        for name, expr in file.code.exports() if _HANDLES_REQUESTS.search(file.text) else ():
            if name == "default":
                declare_export(file, name, ANY, expr)

    def place_in(self, root: str, relative: str) -> Place | None:
        if found := _APP.fullmatch(relative):
            folders, name = without_groups(found[1]), found[2]
            if any(each.startswith("_") for each in folders):
                return None
            # A slot or an intercepting route is shown inside another page.
            if name == "page" and any(each.startswith(("@", "(.")) for each in folders):
                return Place("page in a slot")
            path = "/" + "/".join(folders).replace("%5F", "_")
            role = {"page": PAGE, "route": HANDLER, **_ROLES}.get(name)
            return Place(role, path) if role else None
        if found := _PAGES.fullmatch(relative):
            path = re.sub(r"/index$", "", "/" + found[1]) or "/"
            if re.match(r"/api(?:/|$)", path):
                return Place(HANDLER, path, ANY)
            return Place("layout" if path in ("/_app", "/_document", "/_error") else PAGE, path)
        found = _TOP.fullmatch(relative)
        return Place(found[1].replace("mdx-components", "component map")) if found else None

    def routes(self) -> Iterable[Route]:
        routes = list(super().routes())
        for root, text in self.roots.items():
            own = [each for each in routes if self.root_of(each.node.path) == root]
            routes += _rewritten(own, _REWRITE.findall(text))
        return routes

    def assumed_callers(self, path: str) -> Mapping[int, Sequence[Node]]:
        """A request for a page runs its data functions, and the layouts above it."""
        place = self.place(path)
        if place is None or place.role not in (PAGE, "layout"):
            return {}
        paths = [path] if place.role == PAGE else self.tree.view.under(folder_of(path))
        pages = {
            route.node: None
            for each in paths
            if (other := self.place(each)) and other.role == PAGE
            for route in self.routes_in(each)
        }
        names = ("default", "generateMetadata", "getServerSideProps", "getStaticProps")
        run = (node for name in names for node in self.export(path, name))
        return {n.index: list(pages) for n in run if n.path == path and n not in pages and pages}


def _rewritten(routes: list[Route], rules: list[tuple[str, str]]) -> Iterable[Route]:
    """The other paths under which `rewrites` and `redirects` lead to routes."""
    table = RouteTable(routes if rules else ())
    for source, destination in rules:
        if _REST.search(source) and _REST.search(destination):
            old, new = _REST.sub("", destination), _REST.sub("", source)
            for route in routes:
                if route.pattern.startswith(old + "/"):
                    yield route._replace(pattern=new + route.pattern.removeprefix(old))
        else:
            for route in table.match("", re.sub(r":\w+", HOLE, destination)):
                yield route._replace(pattern=source)


FRAMEWORK = NextJs
