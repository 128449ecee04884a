"""Views: which template a name means, its sections, components, directives and variables."""

import re
from collections.abc import Iterable, Iterator, Sequence

from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import (
    MISSING,
    UNKNOWN,
    Definition,
    Expression,
    Instance,
    Outside,
    Value,
    Values,
)
from graft.frameworks.laravel import view_calls as calls
from graft.frameworks.laravel.project import Part, studly
from graft.frameworks.laravel.view_calls import (
    ALIAS,
    BLOCK,
    BOUND,
    COMPONENT,
    DIRECTIVE,
    FOLDER,
    LIVEWIRE,
    MACRO,
    PAGE,
    SHARED,
    VIEW,
)
from graft.languages.recorder import Recorder
from graft.languages.rules import join
from graft.model import facts as f
from graft.model.calls import Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, KEY_USE, NOTE, RESULT

_BLADE = ".blade.php"
_ENDINGS = (_BLADE, ".php")
_PAGES = [
    (f"resources/{language}/{folder}/", ending)
    for language in ("js", "ts")
    for folder in ("Pages", "pages")
    for ending in (".vue", ".tsx", ".jsx", ".svelte", ".js")
]
_CLASSES = {COMPONENT: ".View.Components", LIVEWIRE: ".Livewire"}
_BY_CONVENTION = lazy_pattern(r"(?:^|/)views/(?:errors/\w{3}|vendor/.+)\.blade\.php$")
_ICON = lazy_pattern(r"(?:\w*icon\w*|si|bi|ri|fa[bsr]?|lucide|phosphor|tabler|mdi|gmdi|carbon)-")
_MOST_RENDERERS = 64


class Views(Part):
    calls = calls.WATCHED
    arguments = '="'

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        calls.record(call, file)

    # --- Names ---

    def targets(self, use: Fact) -> Targets:
        path, key, kind = use.path, use.key, use.kind
        if HOLE in key:
            return UNKNOWN
        if kind == DIRECTIVE:
            return self._directive(use)
        if kind == BLOCK:
            return self._blocks(use)
        found = self._template(path, key) if kind == VIEW else self._component(path, kind, key)
        if found or ("::" in key and not self._folders(path, key.partition("::")[0])[1:]):
            return found
        if kind == COMPONENT and _ICON.match(key) and "icons" in self.manifest(path):
            return ()
        is_sure = self.is_whole(path) and not use.text("optional")
        return MISSING if is_sure and not self._may_be_elsewhere(path, kind, key) else UNKNOWN

    def _folders(self, path: str, namespace: str) -> list[str]:
        own = join(self.root(path) or "", "resources/views")
        added = [self.file_at(n.path, n.text("path")) for n in self.named(path, FOLDER, namespace)]
        return [f"{own}/vendor/{namespace}" if namespace else own, *added]

    def _template(self, path: str, name: str) -> list[Node]:
        namespace, _, name = name.rpartition("::")
        for folder in self._folders(path, namespace):
            for ending in _ENDINGS:
                if (found := join(folder, name.replace(".", "/") + ending)) in self.tree.view.files:
                    return [Node(found, FILE)]
        return []

    def _may_be_elsewhere(self, path: str, kind: str, name: str) -> bool:
        """Whether a folder that is added at run time, such as a theme's, may have it."""
        if kind == PAGE:
            root = self.root(path) or ""
            return not any(self.tree.view.under(join(root, each[:-1])) for each, _ in _PAGES)
        ending = f"/{name.rpartition('::')[2].replace('.', '/')}{_BLADE}"
        return any(each.endswith(ending) for each in self._outside(self.root(path) or ""))

    @remembered(())
    def _outside(self, root: str) -> Sequence[str]:
        own = join(root, "resources/views") + "/"
        paths = self.tree.view.under(root)
        return [each for each in paths if each.endswith(_BLADE) and not each.startswith(own)]

    def _component(self, path: str, kind: str, name: str) -> list[Node]:
        """A registered class, a class by convention, or else a template of its own."""
        if kind == PAGE:
            files = (join(self.root(path) or "", folder + name + end) for folder, end in _PAGES)
            return [Node(each, FILE) for each in files if each in self.tree.view.files][:1]
        aliases = self.named(path, ALIAS, name)
        found = [each for alias in aliases for each in self.classes(alias)]
        namespace, colons, plain = name.rpartition("::")
        parts = [studly(each) for each in plain.split(".")]
        for *spaces, short in (parts, [*parts, parts[-1]], [*parts, "Index"]):
            ending = ".".join((_CLASSES[kind], *spaces))
            found = found or ([] if namespace else self.classes_called(path, short, ending))
        if found:
            built = [
                c
                for each in found
                for c in self.declared_member(each, "__construct", "constructor")
            ]
            return list(dict.fromkeys([*found, *built, *self.first_method(found, "render")]))
        stem = f"{namespace}{colons}{'livewire' if kind == LIVEWIRE else 'components'}.{plain}"
        names = [alias.text("view") for alias in aliases]
        names += [
            stem,
            f"{stem}.index",
            f"{stem}.{plain.rpartition('.')[2]}",
            *[name] * bool(colons),
        ]
        return next(filter(None, (self._template(path, each) for each in names)), [])

    def _directive(self, use: Fact) -> Targets:
        """Blade leaves one that it does not know as text, so it may be a script's."""
        plain = re.sub("^unless", "", use.key)
        found = [each.node for each in self.named(use.path, MACRO, plain, DECLARATION)]
        return found or (MISSING if use.text("called") and self.is_whole(use.path) else ())

    def _blocks(self, use: Fact) -> Targets:
        """Those in its layouts. A partial fills the blocks of whichever page has it."""
        yields = [each.node for each in self.named(use.path, BLOCK, use.key, DECLARATION)]
        yields = [each for each in yields if each.path != use.path] or yields
        drawn, is_whole = self._drawn_with(use.path)
        if found := [each for each in yields if each.path in drawn] or yields:
            return found
        return MISSING if is_whole and self.is_whole(use.path) else UNKNOWN

    @remembered((frozenset[str](), False))
    def _drawn_with(self, path: str) -> tuple[frozenset[str], bool]:
        """The templates that one extends or includes at any remove, and whether none is foreign."""
        found, is_whole = [path], True
        for each in found:
            for use in self.tree.facts(each, KEY_USE, self.name):
                if use.kind == VIEW:
                    nodes = self._template(each, use.key)
                    is_whole &= bool(nodes) or not use.text("layout")
                    found += [node.path for node in nodes if node.path not in found]
        return frozenset(found), is_whole

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.index == FILE:
            *folders, name = node.path.split("/")
            stem = name.partition(".")[0]
            if name.endswith(".php"):
                yield VIEW, stem
                last = folders[-1] if stem == "index" and folders else stem
                yield from ((kind, each) for kind in _CLASSES for each in (stem, last))
                yield from ((COMPONENT, each.key) for each in self.find(NOTE, ALIAS))
            elif "pages" in node.path.lower():
                yield PAGE, stem
            return
        for each in self.declarations_of(node):
            yield from ((BLOCK, each.key), (DIRECTIVE, each.key), (DIRECTIVE, "unless" + each.key))
        symbol = self.tree.symbol(node)
        is_part = symbol.kind == "class" or symbol.short in ("render", "__construct")
        if is_part and node.path.endswith(".php"):
            is_conventional = any(each in f".{symbol.namespace}" for each in _CLASSES.values())
            aliases = [""] if is_conventional else [each.key for each in self.find(NOTE, ALIAS)]
            yield from ((kind, key) for kind in _CLASSES for key in aliases)

    def entry(self, node: Node) -> str:
        is_found = node.index == FILE and _BY_CONVENTION.search(node.path)
        return "a view that Laravel finds by its name" if is_found else ""

    # --- Variables ---

    def lookup(self, path: str, name: str) -> Values:
        if not name.startswith("$"):
            return ()
        return tuple(dict.fromkeys(self._variable(path, name))) or (UNKNOWN,)

    @remembered(())
    def _variable(self, path: str, name: str) -> Values:
        shared = [
            Expression(note.path, note.expr("value"))
            for note in self.named(path, SHARED, name)
            if note.path == path or not note.path.endswith(_BLADE)
        ]
        uses = self._renderers(path)
        if len(uses) > _MOST_RENDERERS:
            return (UNKNOWN,)
        given = (value for use in uses for value in self._given(use, name))
        return tuple(dict.fromkeys([*shared, *given]))

    @remembered(())
    def _renderers(self, path: str) -> Sequence[Fact]:
        node = Node(path, FILE)
        places = sorted({(source.path, line) for source, line in self.tree.users(node)})
        return [
            use
            for other, line in places
            for use in self.tree.facts(other, KEY_USE, self.name)
            if use.line == line and use.kind in (VIEW, COMPONENT)
            if isinstance(found := self.targets(use), list) and node in found
        ]

    def _given(self, use: Fact, name: str) -> Iterator[Value]:
        """What one use of a template gives it under a name."""
        if use.kind == COMPONENT:
            lines = range(use.line, int(use.text("last line")) + 1)
            notes = self.tree.facts(use.path, RESULT, self.name)
            bound = (each for each in notes if each.kind == BOUND and each.line in lines)
            yield from (Expression(use.path, b.expr("value")) for b in bound if b.key == name)
        elif any(detail == name for detail, _ in use.record.details):
            yield Expression(use.path, use.expr(name))
        elif use.text("inherits"):
            local = self.tree.top_level(use.path, f.selected(name))
            yield from (each for each in local if each is not MISSING and type(each) is not Outside)
            yield from self._variable(use.path, name)
        elif owner := self.owner_of(use.node):
            yield from self._of_component(use, owner, name[1:])

    def _of_component(self, use: Fact, owner: Node, name: str) -> Iterator[Value]:
        """A component or a mail gives its view its public properties."""
        if any(base.endswith((".Component", ".Mailable")) for base in self.tree.bases(owner)):
            if name == "this":
                yield Instance(owner)
            yield from map(Definition, self.declared_member(owner, name, f.FIELD))

    def names(self, node: Node) -> Iterable[str]:
        is_field = self.kind_of(node) == f.FIELD and node.path.endswith(".php")
        return ["$" + self.tree.symbol(node).short] if is_field else []


FRAMEWORK = Views
