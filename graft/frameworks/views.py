"""The templates that a Node.js server renders, with Handlebars' partials, layouts and helpers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain

from graft.frameworks.core.applications import closest
from graft.frameworks.core.base import Framework, Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Definition
from graft.frameworks.express import Express
from graft.languages.recorder import Recorder
from graft.languages.rules import folder_of, join
from graft.model import facts as f
from graft.model.calls import DECORATOR, Argument, Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, NOTE

_EXTENSIONS = (".hbs", ".handlebars", ".ejs", ".pug", ".jade", ".njk", ".twig", ".html")
_RESPONSE = lazy_pattern(r"(?:^|\.)(?:res|resp|response|reply|ctx|app|h)$")
_FOLDERS = {"view": "views", "partial": "partials", "layout": "layouts"}
"""Where each kind of template is, unless the application says otherwise."""
_OPTIONS = {"partialsDir": "partial", "layoutsDir": "layout", "viewPath": "view"}
_LAST_FOLDER = lazy_pattern(r"""([\w-]+)/?["'`]\s*\)*$""")


class Views(Framework):
    packages = (
        *Express.packages,
        *("handlebars", "express-handlebars", "express-hbs", "hbs", "@nestjs", "@fastify.view"),
    )
    calls = "render|view|setBaseViewsDir|engine|exphbs|register(?:Helper|Partials?)"
    arguments = r"""(?<=\.set)\(["']views|(?:(?<=hbs\.create)|(?<=bars\.create))\("""
    decorators = "Render"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        name, first = call.name, call.argument(0)
        if first is None:
            return
        if name in ("render", "view", "Render"):
            _render(call, first, file)
        elif name == "registerHelper":
            named = [(first, each) for each in call.args[1:2]]
            _declare_helpers(named or first.pairs, None if named else first, file)
        elif name == "registerPartial":
            file.note("registered", first)
        elif name in ("registerPartials", "setBaseViewsDir"):
            _note_folder("partial" if "Partials" in name else "view", first, file)
        elif name == "set":
            if first.string == "views" and len(call.args) > 1:
                _note_folder("view", call.args[1], file)
        else:
            _configure(first.entries, file)

    def targets(self, use: Fact) -> Targets:
        kind, key = use.kind, use.key
        if kind == "helper":
            found = self._helpers().get(key)
            return closest(use.path, found) if found else MISSING if use.text("sure") else UNKNOWN
        if kind not in (*_FOLDERS, "include"):
            return super().targets(use)
        if HOLE in key:
            return UNKNOWN
        if kind == "include" and not key.startswith("/"):
            beside = join(folder_of(use.path), key)
            paths = (beside, beside + use.path[use.path.rfind(".") :])
            if found := [Node(p, f.FILE) for p in paths if p in self.tree.view.files][:1]:
                return found
        if found := self._templates("view" if kind == "include" else kind, key):
            return closest(use.site, found)
        if kind == "partial" and any(
            e.key == key or HOLE in e.key for e in self.find(NOTE, "registered")
        ):
            # Its text is read by code, most often from a file of its name.
            return closest(use.path, self._named(key)) or UNKNOWN
        is_indexed = "." not in key.rpartition("/")[2] or key.endswith(_EXTENSIONS)
        return MISSING if is_indexed else ()

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.index != f.FILE:
            return [("helper", name) for name, nodes in self._helpers().items() if node in nodes]
        if not node.path.endswith(_EXTENSIONS):
            return ()
        stem = _stem(node.path)
        return [(kind, "" if stem == "index" else stem) for kind in (*_FOLDERS, "include")]

    def entry(self, node: Node) -> str:
        is_main = node.index == f.FILE and re.search(
            r"views/(?:layouts/main|layout)\.h\w+s$", node.path
        )
        return "the default Handlebars layout" if is_main else ""

    @cached_property
    def _by_stem(self) -> Mapping[str, Sequence[str]]:
        found: dict[str, list[str]] = {}
        for path in self.tree.view.files:
            if path.endswith(_EXTENSIONS):
                found.setdefault(_stem(path), []).append(path)
        return found

    def _named(self, key: str, folder: str = "") -> list[Node]:
        """The templates whose paths end with a folder and a name, or with that name's index."""
        name = "/" + join(folder, key.lstrip("/"))
        name = name.rpartition(".")[0] if name.endswith(_EXTENSIONS) else name
        for ending in (name, name + "/index"):
            paths = self._by_stem.get(ending.rpartition("/")[2], ())
            if found := [p for p in paths if f"/{p}".rpartition(".")[0].endswith(ending)]:
                return [Node(path, f.FILE) for path in found]
        return []

    def _templates(self, kind: str, key: str) -> list[Node]:
        stated = [each.key for each in self.find(NOTE, kind + " folder")]
        folders = [*stated, _FOLDERS[kind]]
        if kind == "layout":
            folders += [*(each.key for each in self.find(NOTE, "view folder")), "views"]
        return next(filter(None, (self._named(key, folder) for folder in folders)), [])

    @remembered({})
    def _helpers(self) -> Mapping[str, Sequence[Node]]:
        found: dict[str, list[Node]] = {}
        for fact in self.find(DECLARATION, "function"):
            found.setdefault(fact.key, []).append(fact.node)
        for fact in self.find(NOTE, "helpers"):
            for name, node in self._members(fact):
                found.setdefault(name, []).append(node)
        return found

    def _members(self, table: Fact) -> Iterable[tuple[str, Node]]:
        """The functions of an object or a module that is registered whole."""
        view = self.tree.view
        for holder in self.tree.values(table.path, table.expr("table")):
            if type(holder) is Definition:
                path, index = holder.node
                owner = f.EXPORTS if index == f.FILE else index
                names = chain(
                    (name for at, name, _ in view.links(path).bindings if at == owner),
                    (each.short for each in view.outline(path) if each.parent == index != f.FILE),
                )
                for name in dict.fromkeys(names):
                    members = self.tree.member(path, holder, name)
                    yield from ((name, each.node) for each in members if type(each) is Definition)


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def _render(call: Call, name: Argument, file: Recorder) -> None:
    last = [call, *call.earlier()][-1].receiver
    is_response = last is not None and bool(_RESPONSE.search(last.spelling))
    if call.form == DECORATOR:
        file.code.owner = call.subject
    if is_response or call.form == DECORATOR:
        file.use_key("view", name)
        if layout := call.args[-1].entries.get("layout"):
            file.use_key("layout", layout)


def _configure(options: Mapping[str, Argument], file: Recorder) -> None:
    """The options of a Handlebars engine."""
    for option, kind in _OPTIONS.items():
        for folder in options[option].each if option in options else ():
            _note_folder(kind, folder, file)
    if (layout := options.get("defaultLayout")) and layout.string:
        file.use_key("layout", layout)
    if helpers := options.get("helpers"):
        _declare_helpers([], helpers, file)


def _note_folder(kind: str, folder: Argument, file: Recorder) -> None:
    if last := _LAST_FOLDER.search(folder.spelling):
        file.note(kind + " folder", last[1])


def _declare_helpers(
    named: Sequence[tuple[Argument, Argument]], table: Argument | None, file: Recorder
) -> None:
    if table is not None and table.expr:
        file.note("helpers", "", details={"table": table.expr})
        return
    for name, function in named:
        if name.string:
            file.declare("function", name.string, uses=[function])


FRAMEWORK = Views
