"""Routes that follow from where a JavaScript file is, as in Next.js, Nuxt and SvelteKit."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar

from graft.frameworks.core.base import URL, Framework, remembered
from graft.frameworks.core.routing import ROUTE, VERBS, join_paths
from graft.frameworks.core.tree import Fact, Route
from graft.frameworks.core.values import Definition
from graft.languages.recorder import Recorder
from graft.languages.rules import ancestors, folder_of, join
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, Label
from graft.model.tuples import NamedTuple

PAGE, HANDLER = "page", "handler"
SCRIPT = r"\.[cm]?[jt]sx?"
_EXTENSIONS = ("js", "ts", "mjs", "mts", "cjs")
_NAMES_VERB = lazy_pattern(rf"\b(?:{'|'.join(sorted(VERBS))})\b".encode())


class Place(NamedTuple):
    """What a file's path makes of it."""

    role: str
    """`PAGE`, `HANDLER`, or any other noun for what the framework runs."""
    path: str = ""
    method: str = ""
    """For a handler that does not say so itself."""


def declare_exported_verbs(file: Recorder) -> None:
    """`export function GET`. It is a route only if `label` finds the file in the right place."""
    for name, expr in file.code.exports() if _NAMES_VERB.search(file.text) else ():
        if name in VERBS:
            declare_export(file, name, name, expr)


def declare_export(file: Recorder, name: str, method: str, expr: int) -> None:
    pattern = rf"\bexport (?:[\w ]{{0,20}}|(?:const )?\{{[^{{}}]{{0,200}}?)\b{name}\b"
    if found := re.search(pattern.encode(), file.text):
        start = max(found.start(), file.text.rfind(b"\n", 0, found.end()) + 1)
        file.declare(
            ROUTE, f"{method} /", key=method, span=file.span(start, found.end()), uses=[expr]
        )


def without_groups(folders: str) -> list[str]:
    """A folder in parentheses only arranges files."""
    return [each for each in folders.split("/") if each and not re.fullmatch(r"\(.*\)", each)]


class FileRouting(Framework):
    configuration: ClassVar[str]
    """Its file's name, without the extension."""
    base_option: ClassVar[str]
    """A pattern for the option in that file which puts every route under a prefix."""
    title: ClassVar[str]
    conventions: ClassVar[str]
    """A pattern for the exports that it looks for in its files."""

    def place_in(self, root: str, relative: str) -> Place | None:
        raise NotImplementedError

    # --- Applications ---

    @cached_property
    def roots(self) -> dict[str, str]:
        """Each application's folder, with the text of its configuration."""
        view, found = self.tree.view, {}
        for manifest in view.manifests:
            if manifest.endswith("package.json"):
                named = re.escape(self.distributions[0]).encode()
                if re.search(rb'"%b"\s*:' % named, view.consult(manifest) or b""):
                    found[folder_of(manifest)] = ""
        names = tuple(f"/{self.configuration}.{each}" for each in _EXTENSIONS)
        for path in view.files:
            if f"/{path}".endswith(names):
                text = (view.consult(path) or b"").decode(errors="replace")
                found[folder_of(path)] = re.sub(r"(?m)^[ \t]*+//.*", "", text)
        return found

    def root_of(self, path: str) -> str | None:
        return next((folder for folder in ancestors(path) if folder in self.roots), None)

    @remembered(None)
    def place(self, path: str) -> Place | None:
        if (root := self.root_of(path)) is None:
            return None
        relative = path.removeprefix(root).lstrip("/")
        is_own = re.fullmatch(rf"{self.configuration}{SCRIPT}", relative)
        return Place("configuration") if is_own else self.place_in(root, relative)

    @remembered("")
    def option(self, root: str, pattern: str) -> str:
        """A string in the configuration, after a pattern for its key."""
        found = re.search(rf"""\b{pattern}\s*[:=]\s*["'`]([^"'`$]*)["'`]""", self.roots[root])
        return found[1] if found else ""

    def export(self, path: str, name: str) -> list[Node]:
        found = self.tree.member(path, Definition(Node(path, FILE)), name)
        return [each.node for each in found if type(each) is Definition]

    # --- Routes ---

    def routes(self) -> Iterable[Route]:
        paths = {path for root in self.roots for path in self.tree.view.under(root)}
        return [route for path in sorted(paths) for route in self.routes_in(path)]

    @remembered(())
    def routes_in(self, path: str) -> Sequence[Route]:
        place, root = self.place(path), self.root_of(path)
        if place is None or root is None or place.role not in (PAGE, HANDLER):
            return ()
        declared = self.tree.facts(path, DECLARATION, self.name)
        ends = [
            (each.node, place.method or each.key) for each in declared if self.fits(place, each)
        ]
        if place.role == PAGE or (place.method and not ends):
            own = [each for each in self.export(path, "default") if each.path == path]
            ends.append((own[0] if own else Node(path, FILE), place.method or "GET"))
        base = self.option(root, self.base_option)
        whole = join_paths(base, place.path, False)
        # The framework's own links and requests leave the base out.
        patterns = dict.fromkeys(self.patterns(whole) + self.patterns(place.path))
        return [
            Route(node, method, whole, pattern=pattern)
            for node, method in ends
            for pattern in patterns
        ]

    def patterns(self, path: str) -> list[str]:
        return [path]

    def fits(self, place: Place, declaration: Fact) -> bool:
        """Whether what a file declares is a route in such a place."""
        return place.role == HANDLER and (declaration.key in VERBS) != bool(place.method)

    def confirms(self, fact: Fact) -> bool:
        return self.root_of(fact.path) is not None

    def label(self, declaration: Fact) -> Label | None:
        own = (each for each in self.routes_in(declaration.path) if each.node == declaration.node)
        return next((Label(f"{each.method} {each.path}", ROUTE) for each in own), None)

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        routes = self.routes_in(node.path)
        return [(URL, "")] * any(node.index in (each.node.index, FILE) for each in routes)

    # --- Entries ---

    def entry(self, node: Node) -> str:
        place = self.place(node.path)
        if place is None:
            return ""
        if node.index != FILE:
            symbol = self.tree.symbol(node)
            top = node if symbol.parent == FILE else Node(node.path, symbol.parent)
            is_member = top != node and self.tree.symbol(top).kind == "object"
            is_named = re.fullmatch(self.conventions, self.tree.symbol(top).short)
            if not (top == node or is_member) or not (
                is_named or top in self.export(node.path, "default")
            ):
                return ""
        return f"a {self.title} {place.role}"

    def beside(self, path: str, stem: str) -> list[str]:
        """The scripts of a name in a file's folder."""
        paths = (join(folder_of(path), f"{stem}.{each}") for each in _EXTENSIONS)
        return [each for each in paths if each in self.tree.view.files]
