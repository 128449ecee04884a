"""SvelteKit: pages, endpoints, and the `load` functions and form actions beside them."""

import re
from collections.abc import Iterable

from graft.frameworks.core.base import Targets
from graft.frameworks.core.file_routes import (
    HANDLER,
    SCRIPT,
    FileRouting,
    Place,
    declare_export,
    declare_exported_verbs,
    without_groups,
)
from graft.frameworks.core.routing import VERBS
from graft.frameworks.core.tree import Fact, Route
from graft.frameworks.core.values import MISSING, Definition
from graft.languages.recorder import Recorder
from graft.model.facts import FILE, REFERENCES
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE

_ROUTE = lazy_pattern(
    rf"src/routes/((?:.*/)?)\+(page|layout|server|error)(?:@[^./]*)?(\.server)?(\.svelte|{SCRIPT})"
)
_OTHER = lazy_pattern(rf"src/(?:(hooks)(?:\.server|\.client)?|(service-worker)|params/\w+){SCRIPT}")
_DATA = lazy_pattern(rb"\bexport let data\b|\bdata\b(?=[^=;]{0,300}= *\$props\()")
_ACTION = lazy_pattern(rb"""\b(?:form)?action=["']([^"'?\s]{0,200})\?/(\w+)""")


class SvelteKit(FileRouting):
    packages = ("@sveltejs.kit",)
    distributions = ("@sveltejs/kit",)
    title, configuration, base_option = "SvelteKit", "svelte.config", "base"
    conventions = "|".join(sorted(VERBS)) + (
        "|fallback|load|actions|entries|prerender|ssr|csr|trailingSlash|config|snapshot|match"
        "|handle|handleError|handleFetch|handleValidationError|init|reroute|transport"
    )

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        if file.dialect != "svelte":
            declare_exported_verbs(file)
            for name, expr in file.code.exports() if file.holds(b"export const actions") else ():
                if name == "actions":
                    _declare_actions(file, expr)
            return
        if data := _DATA.search(file.text):
            file.use_key("load", "load", line=file.line_at(data.start()))
        for form in _ACTION.finditer(file.text):
            page = re.sub(r"\{[^{}]*\}", HOLE, form[1].decode(errors="replace"))
            file.use_key(
                "action", form[2].decode(), line=file.line_at(form.start()), details={"page": page}
            )

    def place_in(self, root: str, relative: str) -> Place | None:
        if found := _ROUTE.fullmatch(relative):
            path, name, is_markup = (
                "/" + "/".join(without_groups(found[1])),
                found[2],
                found[4] == ".svelte",
            )
            if name == "server":
                return Place(HANDLER, path)
            if name == "page" and found[3]:
                return Place(HANDLER, path, "POST")
            return (
                Place(name if is_markup else "loader", path)
                if name != "error"
                else Place("fallback")
            )
        found = _OTHER.fullmatch(relative)
        return (
            Place("hook" if found[1] else "service worker" if found[2] else "matcher")
            if found
            else None
        )

    def routes_in(self, path: str) -> list[Route]:
        """A page's server file answers a POST only if it has actions."""
        is_loader = "+page.server" in path
        return [
            each for each in super().routes_in(path) if not (is_loader and each.node.index == FILE)
        ]

    def patterns(self, path: str) -> list[str]:
        """A rest parameter may be empty."""
        return [re.sub(r"\[\.\.\.\w+(?:=\w+)?\]", r"[\g<0>]", path)]

    def targets(self, use: Fact) -> Targets:
        stem = re.match(r"\+(?:page|layout)", use.path.rpartition("/")[2])
        if use.kind == "load":
            names = (stem[0], stem[0] + ".server") if stem else ()
            scripts = [path for name in names for path in self.beside(use.path, name)]
            return [node for path in scripts for node in self.export(path, "load")]
        if page := use.text("page"):
            scripts = [each.node.path for each in self.tree.request(use.path, "POST", page)]
        elif stem and stem[0] == "+page":
            scripts = self.beside(use.path, "+page.server")
        else:
            return ()
        return [
            action.node
            for path in scripts
            for actions in self.export(path, "actions")
            for action in self.tree.member(path, Definition(actions), use.key)
            if type(action) is Definition
        ] or MISSING

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        yield from super().keys(node)
        if node.index != FILE:
            # Either may be defined elsewhere and exported by a route's file.
            symbol = self.tree.symbol(node)
            yield from [("load", "load")] * (symbol.short == "load")
            yield from [("action", symbol.short)] * (symbol.parent != FILE)


def _declare_actions(file: Recorder, expr: int) -> None:
    declare_export(file, "actions", "actions", expr)
    route = file.symbols[-1]
    for symbol in file.symbols:
        if symbol.parent != FILE and file.symbols[symbol.parent].name == "actions":
            file.code.use_from(route.index, REFERENCES, file.code.definition(symbol), route.line)


FRAMEWORK = SvelteKit
