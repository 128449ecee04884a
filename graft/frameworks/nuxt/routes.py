"""Nuxt's pages and server routes, and the other folders whose files it runs."""

import re

from graft.frameworks.core.file_routes import (
    HANDLER,
    PAGE,
    SCRIPT,
    FileRouting,
    Place,
    without_groups,
)
from graft.frameworks.core.routing import ANY, ROUTE
from graft.languages.recorder import Recorder
from graft.languages.rules import join
from graft.model.calls import Call
from graft.model.facts import FILE
from graft.model.patterns import lazy_pattern

_SERVER = lazy_pattern(
    rf"server/(?:(api)|routes)/(.*?)(?:\.(get|post|put|patch|delete|head|options))?{SCRIPT}"
)
_PAGE = lazy_pattern(r"pages/(.*?)(?:\.client|\.server)?\.(?:vue|[jt]sx)")
_RUN = lazy_pattern(
    r"(?:server/)?(layout|plugin|middleware|module|task)s?/.*"
    r"|(?:(?:app|error)\.vue|app\.config\.\w+|router\.options\.\w+)"
)


class NuxtRoutes(FileRouting):
    packages = distributions = ("nuxt",)
    title, configuration, base_option = "Nuxt", "nuxt.config", r"app: *\{\s*baseURL"
    conventions = "default"
    calls = r"(?:define(?:Cached|Lazy|OAuth\w*)?E|(?:cachedE|e))ventHandler|defineWebSocketHandler"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        is_default = file.text.endswith(b"export default ", 0, call.span.start)
        if is_default and call.owner == FILE:
            file.declare(ROUTE, f"{ANY} /", key=ANY, uses=call.args)

    def source_folders(self, root: str) -> list[str]:
        """Where pages and components are: Nuxt 4 prefers `app`."""
        stated = self.option(root, "srcDir")
        return [join(root, stated)] if stated else [join(root, "app"), root]

    def place_in(self, root: str, relative: str) -> Place | None:
        path = join(root, relative)
        for folder in (*self.source_folders(root), root):
            if not path.startswith(folder + "/") and folder:
                continue
            inner = path.removeprefix(folder).lstrip("/")
            if found := _SERVER.fullmatch(inner):
                whole = _path(f"{found[1] or ''}/{found[2]}")
                return Place(HANDLER, whole, (found[3] or ANY).upper())
            if found := _PAGE.fullmatch(inner):
                return Place(PAGE, _path(found[1]))
            if found := _RUN.fullmatch(inner):
                return Place(found[1] or "root file")
        return None

    def patterns(self, path: str) -> list[str]:
        """A rest parameter may be empty, and Nuxt 2 marks a parameter with an underscore."""
        path = re.sub(r"\[\.\.\.\w*\]", r"[\g<0>]", path)
        return list(dict.fromkeys([path, re.sub(r"/_(?=[a-z])", "/:", path)]))


def _path(stem: str) -> str:
    return "/" + "/".join(each for each in without_groups(stem) if each != "index")
