"""Razor's views, partials, layouts, sections and components, and the names that they inherit."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from graft.formats.razor import COMPONENT, PARTIAL, RAZOR, SECTION, VIEW_COMPONENT
from graft.frameworks.aspnet.project import AspNet, text_of
from graft.frameworks.core.annotations import Annotations, at
from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import (
    MISSING,
    UNKNOWN,
    Definition,
    Instance,
    Outside,
    Typed,
    Values,
)
from graft.languages.builder import Draft
from graft.languages.csharp.razor_scopes import imports_above, razor_namespace
from graft.languages.razor.walk import MODEL
from graft.languages.recorder import Recorder
from graft.languages.rules import ancestors, enclosing, folder_of
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, STRING, Argument, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, KEY_USE, NOTE, Text

_VIEW, _IMPLIED, _LAYOUT, _LOCATION = "razor view", "implied view", "layout", "location"
_LOCATIONS = (
    *("Areas/{2}/Views/{1}/{0}", "Areas/{2}/Views/Shared/{0}", "Areas/{2}/Pages/Shared/{0}"),
    *("Views/{1}/{0}", "Views/Shared/{0}", "Pages/Shared/{0}"),
)
_PARTIALS = "(?:Render)?Partial(?:Async)?"
_HELPERS = {"Html": "IHtmlHelper", "Url": "IUrlHelper", "ViewData": "ViewDataDictionary"}
"""The types of those that projects extend."""
_INHERITED = """Json Component Context HttpContext User Layout ViewBag TempData ViewContext Request
RenderBody RenderSection RenderSectionAsync IsSectionDefined StateHasChanged InvokeAsync Body"""
_USED_UNNAMED = lazy_pattern(r"(?:^|/)(?:_View(?:Start|Imports)|_Imports|\w+Templates/\w+)\.\w+$")


class Views(AspNet):
    calls = rf"(?:Partial)?View|{_PARTIALS}|RenderSection(?:Async)?|InvokeAsync|ViewComponent"
    decorators = "ActionName|ViewComponent"
    assignments = "Layout|ViewName"
    strings = r"\{0\}\.cshtml"

    # --- For each blob ---

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        annotations = Annotations(file)
        for call in file.calls:
            at(file, call)
            if call.form == STRING:
                file.note(_LOCATION, call.args[0])
            elif call.name in ("View", "PartialView"):
                _view(call, annotations, file)
            elif (key := text_of(call.argument(0))) and call.subject == FILE:
                _named(call, key, file)
        file.call = None
        for symbol in file.symbols:
            if name := _component_name(symbol, annotations, file):
                file.code.owner = symbol.index
                file.note(VIEW_COMPONENT, name, line=symbol.line)

    def confirms(self, fact: Fact) -> bool:
        return self.is_razor(fact.path) or (not self.is_own(fact) and self.is_used(fact.path))

    # --- Finding a view ---

    @remembered({})
    def _by_name(self) -> Mapping[str, Sequence[str]]:
        """Each file, by its name in lower case."""
        found: dict[str, list[str]] = {}
        for note in self.tree.find(self.name, NOTE, RAZOR):
            found.setdefault(posixpath.basename(note.path).lower(), []).append(note.path)
        return found

    @remembered(())
    def _locations(self) -> Sequence[str]:
        added = (note.key.strip("~/") for note in self.tree.find(self.name, NOTE, _LOCATION))
        return [*_LOCATIONS, *(each.removesuffix(".cshtml") for each in added)]

    def _places(self, use: Fact, name: str) -> Iterator[str]:
        """Patterns for the view's path in its project, in the order in which they are tried."""
        own = self.within_project(use.site)
        if name.startswith(("/", "~/")):
            yield re.escape(name.lstrip("~/"))
            return
        if self.is_razor(use.site) or own.endswith(".cshtml.cs"):
            # A page also looks in the folders above it.
            above = [each for each in ancestors(own) if "Pages" in each.split("/")]
            for folder in above or [folder_of(own)]:
                yield re.escape(posixpath.normpath(posixpath.join(folder, name)))
        area, controller = self.context_of(use.site, use.node)
        values = {"1": re.escape(controller) or "[^/]+", "2": re.escape(area)}
        for location in self._locations():
            path = posixpath.normpath(location.replace("{0}", name))
            if controller or "{1}" not in path:
                yield _pattern(path, values)
        if not controller:
            # What a shared view or a component names, any controller's folder may have.
            values["2"] = values["2"] or "[^/]+"
            yield "|".join(
                _pattern(each.replace("{0}", name), values) for each in self._locations()
            )

    def _load(self, use: Fact, name: str) -> list[Node]:
        name = name.removesuffix(".cshtml")
        paths = self._by_name().get(posixpath.basename(name).lower() + ".cshtml", ())
        home = self.project_of(use.site)
        # A library's views are served too, after the project's own, unless it is an application.
        own = [each for each in paths if self.project_of(each) == home]
        groups = (own, [each for each in paths if self.may_serve(use.site, each)])
        for place in self._places(use, name) if paths else ():
            pattern = re.compile(rf"(?i)(?:{place})\.cshtml")
            for group in groups:
                if found := [p for p in group if pattern.fullmatch(self.within_project(p))]:
                    return [Node(path, FILE) for path in found]
        return []

    def targets(self, use: Fact) -> Targets:
        if use.kind == COMPONENT:
            return self._component(use)
        if use.kind == SECTION:
            return self._sections(use)
        if use.kind == VIEW_COMPONENT:
            notes = self.find(NOTE, VIEW_COMPONENT)
            types = self.own_first(
                use.site, [e.node for e in notes if e.key.lower() == use.key.lower()]
            )
            run = (
                m
                for t in types
                for n in ("Invoke", "InvokeAsync")
                for m in self.members_named(t, n)
            )
            return [*types, *run] or (UNKNOWN if HOLE in use.key else MISSING)
        name = use.text("name") or use.key
        if (component := use.text("component")) and not name.startswith(("/", "~/")):
            name = f"Components/{component}/{name}"
        is_open = HOLE in name or use.kind == _IMPLIED or use.text("is_optional")
        return self._load(use, name) or (UNKNOWN if is_open else MISSING)

    # --- Layouts ---

    def _layouts(self, path: str) -> list[Node]:
        """Those that a view names, or else the nearest `_ViewStart`."""
        starts = (posixpath.join(folder, "_ViewStart.cshtml") for folder in ancestors(path))
        for each in (path, *(start for start in starts if start in self.tree.view.files)):
            if uses := [u for u in self.tree.facts(each, KEY_USE, self.name) if u.kind == _LAYOUT]:
                site = (Fact(self.tree, each, use.record, site=path) for use in uses)
                return [node for use in site for node in self._load(use, use.key)]
        return []

    def _sections(self, use: Fact) -> Targets:
        layouts = self._layouts(use.path)
        declared = (e for n in layouts for e in self.tree.facts(n.path, DECLARATION, self.name))
        found = [each.node for each in declared if each.key.lower() == use.key.lower()]
        return found or (MISSING if layouts else UNKNOWN)

    # --- Blazor ---

    def _components(self, path: str, name: str) -> list[Node]:
        """Those whose namespaces a file sees."""
        qualifier, _, last = name.rpartition(".")
        seen = [qualifier] if qualifier else self._namespaces_seen(path)
        return [
            Node(each, FILE)
            for each in self._by_name().get(last.lower() + ".razor", ())
            if posixpath.basename(each) == f"{last}.razor"
            and razor_namespace(self.tree.view, each) in seen
        ]

    @remembered(frozenset())
    def _namespaces_seen(self, path: str) -> frozenset[str]:
        view = self.tree.view
        used = (name for e in (path, *imports_above(view, path)) for name in self.tree.imports(e))
        return frozenset((*enclosing(razor_namespace(view, path)), *used))

    def _component(self, use: Fact) -> Targets:
        name = use.text("of") or use.key
        found = self._components(use.path, name)
        if not found:
            named = self.tree.top_level(use.path, name)
            found = [e.node for e in named if type(e) is Definition and self.is_type(e.node)]
        if not use.text("of"):
            return found or MISSING
        holders = [
            t for e in found for t in (self._parts(e.path) if e.index == FILE else self.lineage(e))
        ]
        members = [member for each in holders for member in self.members_named(each, use.key)]
        # A component may take the attributes that it does not declare.
        return members or (UNKNOWN if found else ())

    @remembered(())
    def _parts(self, path: str) -> Sequence[Node]:
        """The classes whose members a file has: its blocks, its code-behind and their bases."""
        found, behind = self.code_blocks(path), path + ".cs"
        if path.endswith(".razor") and behind in self.tree.view.files:
            name = posixpath.basename(path).removesuffix(".razor")
            found += self.members_named(Node(behind, FILE), name)
        bases = (
            v
            for each in (path, *imports_above(self.tree.view, path))
            for v in self._bound(each, "<inherits>")
        )
        found += [each.node for each in bases if type(each) is Instance][:1]
        return [above for each in found for above in self.lineage(each) or [each]]

    def _bound(self, path: str, name: str) -> Values:
        bindings = self.tree.view.links(path).bindings
        held = (expr for owner, key, expr in bindings if (owner, key) == (FILE, name))
        return tuple(value for expr in held for value in self.tree.values(path, expr))

    def lookup(self, path: str, name: str) -> Values:
        page = path.removesuffix(".cs") if path.endswith(".razor.cs") else path
        if not self.is_razor(page) or page not in self.tree.view.files:
            return ()
        for holder in self._parts(page):
            if members := self.members_named(holder, name):
                return tuple(map(Definition, members))
        for each in (page, *imports_above(self.tree.view, page)):
            if injected := self._bound(each, name):
                return injected
        if name in _HELPERS:
            return (Typed(_HELPERS[name]),)
        if name in _INHERITED.split():
            return (Outside(f"Microsoft.AspNetCore.{name}"),)
        if name in (MODEL, "context"):
            return (UNKNOWN,)
        blocks = (block for e in self._components(page, name) for block in self.code_blocks(e.path))
        return tuple(map(Definition, blocks))[:1]

    def names(self, node: Node) -> Iterator[str]:
        if node.index == FILE and node.path.endswith(".razor"):
            yield posixpath.basename(node.path).removesuffix(".razor")

    def keys(self, node: Node) -> Iterator[tuple[str, str]]:
        stem = posixpath.basename(node.path).partition(".")[0]
        if node.index == FILE:
            kinds = (_VIEW, PARTIAL, _LAYOUT, COMPONENT) if self.is_razor(node.path) else ()
            yield from ((kind, stem) for kind in kinds)
        elif node.path.endswith((".cs", ".razor", ".cshtml")):
            yield from ((SECTION, each.key) for each in self.declarations_of(node))
            for each in (node, self.parent(node)):
                yield from ((VIEW_COMPONENT, n.key) for n in self.notes_on(each, VIEW_COMPONENT))
            yield COMPONENT, self.tree.symbol(node).short

    def entry(self, node: Node) -> str:
        is_found = (
            node.index == FILE and self.is_razor(node.path) and _USED_UNNAMED.search(node.path)
        )
        return "a file that Razor finds by its name" * bool(is_found)


def _pattern(location: str, values: Mapping[str, str]) -> str:
    first, *rest = re.split(r"\{(\d)\}|" + HOLE, location)
    pairs = zip(rest[::2], rest[1::2], strict=True)
    return re.escape(first) + "".join(values.get(n, ".+") + re.escape(text) for n, text in pairs)


def _component_name(symbol: Draft, annotations: Annotations, file: Recorder) -> str:
    if symbol.kind != "class":
        return ""
    marked = annotations.on(symbol.index, "ViewComponent")
    if not marked and b"ViewComponent" not in file.text[slice(*symbol.signature)]:
        return ""
    stated = marked[0].string(None, "Name") if marked else None
    return stated or symbol.short.removesuffix("ViewComponent")


def _view(call: Call, annotations: Annotations, file: Recorder) -> None:
    """`View(x)` names a view only if `x` is a string. Otherwise the action's name does."""
    if call.owner == FILE or (call.receiver and call.receiver.spelling not in ("this", "base")):
        return
    method, given = file.symbols[call.owner], call.argument(0, "viewName")
    holder = file.symbols[method.parent]
    details = {"component": _component_name(holder, annotations, file)}
    if given and (call.args[1:] or "viewName" in call.keywords or _is_string(given, file)):
        if given.call and (key := text_of(given)):
            file.use_key(_VIEW, key, details=details)
        elif given.spelling != "null":
            file.use_key(_VIEW, given, details=details)
    elif details["component"]:
        file.use_key(_VIEW, "Default", details=details)
    elif b"public" in file.text[slice(*method.signature)].split():
        renamed = [each.string(0) for each in annotations.on(method.index, "ActionName")]
        name = next(filter(None, renamed), method.short.removesuffix("Async"))
        file.use_key(_VIEW, name)
        # Renaming the action changes that key, and leaves this one.
        file.use_key(_IMPLIED, "View()", details={"name": name})


def _is_string(given: Argument, file: Recorder) -> bool:
    is_named = re.fullmatch(
        r"(?i:\w*view(?:name|path)?)|(?:[A-Z]\w*\.)*\w*Views?(?:Names)?\.\w+", given.spelling
    )
    return bool(
        given.is_text or is_named or file.code.exprs[given.expr][:2] == (f.FOREIGN, "string")
    )


def _named(call: Call, key: Text, file: Recorder) -> None:
    helper = call.receiver.spelling if call.receiver else ""
    if call.form == ASSIGNMENT:
        if call.name == "ViewName" or file.dialect == "razor":
            file.use_key(_LAYOUT if call.name == "Layout" else _VIEW, call.args[0])
    elif call.name.startswith("RenderSection"):
        if name := call.string(0):
            file.declare("block", name, is_sure=True)
    elif "Partial" in call.name:
        file.use_key(PARTIAL, call.args[0])
    elif call.name == "ViewComponent" or helper == "Component":
        file.use_key(VIEW_COMPONENT, key)


FRAMEWORK = Views
