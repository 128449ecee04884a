"""A project's own functions, filters, tests and components."""

from collections.abc import Iterable, Mapping, Sequence

from graft.formats.twig import vocabulary as v
from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Definition, Values
from graft.frameworks.php.base import PhpFramework
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import DECORATOR, Argument, Call
from graft.model.graph import Node
from graft.model.records import DECLARATION, HOLE, NOTE, Label

_KINDS = {"Function": v.FUNCTION, "Filter": v.FILTER, "Test": v.TEST}
_CALLBACK = "Twig callback"
_NAMESPACE = ".Twig.Components"


class Extensions(PhpFramework):
    packages = ("Twig", "Symfony.UX", "Twig_SimpleFunction", "Twig_SimpleFilter", "Twig_SimpleTest")
    calls = "Twig(?:_Simple)?(?:Function|Filter|Test)"
    decorators = "AsTwig(?:Function|Filter|Test|Component)|AsLiveComponent"

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        name, code = call.string(0, "name"), file.code
        if call.name.endswith("Component"):
            code.owner = call.subject
            owner = file.symbols[call.subject]
            below = f"{owner.namespace}.{owner.short}".partition(f"{_NAMESPACE}.")[2]
            name = name or below.replace(".", ":") or owner.short
            file.note(v.COMPONENT, name, details={"template": call.argument(1, "template")})
        elif name:
            kind = next(kind for ending, kind in _KINDS.items() if call.name.endswith(ending))
            given = call.argument(1, "callable") if call.form != DECORATOR else None
            runs = (
                code.expr(f.DEF, call.subject) if call.form == DECORATOR else _callee(file, given)
            )
            uses = [runs] if call.form == DECORATOR else [given] if given else []
            symbol = file.declare("function", name, details={"of": kind, "runs": runs}, uses=uses)
            if given and len(given.items) == 2 and (method := given.items[1].string):
                code.owner = symbol.index
                file.use_key(_CALLBACK, method, details={"class": given.items[0].expr})

    # --- For each tree ---

    def label(self, declaration: Fact) -> Label | None:
        return Label(declaration.key, "function")

    @remembered({})
    def _by_name(self) -> Mapping[tuple[str, str], Sequence[Fact]]:
        found: dict[tuple[str, str], list[Fact]] = {}
        for fact in self.find(DECLARATION, "function"):
            found.setdefault((fact.text("of"), fact.key), []).append(fact)
        return found

    def _defining(self, kind: str, name: str) -> Sequence[Fact]:
        """A star in a declared name stands for any text."""
        return self._by_name().get((kind, name)) or [
            fact
            for fact in self._starred()
            if fact.text("of") == kind
            and name.startswith(fact.key.partition("*")[0])
            and name.endswith(fact.key.rpartition("*")[2])
        ]

    @remembered(())
    def _starred(self) -> Sequence[Fact]:
        return [fact for fact in self.find(DECLARATION, "function") if "*" in fact.key]

    def functions(self, kind: str, name: str) -> Values:
        """What a function or a filter runs."""
        facts = self._defining(kind, name)
        found = (self.tree.definitions(each.path, each.expr("runs")) for each in facts)
        return tuple(Definition(node) for nodes in found for node in nodes)

    def targets(self, use: Fact) -> Targets:
        if use.kind == _CALLBACK:
            return self.methods_of(
                self.classes(use), use.key, ("Twig.Extension.AbstractExtension",)
            )
        if use.kind == v.COMPONENT:
            return self._component(use)
        found = [each.node for each in self._defining(use.kind, use.key)]
        return found or (() if use.key in v.OWN_NAMES[use.kind] else MISSING)

    def _component(self, use: Fact) -> Targets:
        """Its class if it has one, and its template."""
        notes = [each for each in self.find(NOTE, v.COMPONENT) if each.key == use.key]
        ending = f"/templates/{_template(notes[0]) if notes else _default_template(use.key)}"
        paths = self._templates().get(ending.rpartition("/")[2], ())
        found = [each.node for each in notes]
        found += [Node(path, f.FILE) for path in paths if f"/{path}".endswith(ending)][:1]
        if found or use.key == "block" or use.key.lower().startswith(("ux:", "turbo:")):
            return found
        return UNKNOWN if HOLE in use.key else MISSING

    @remembered({})
    def _templates(self) -> Mapping[str, Sequence[str]]:
        found: dict[str, list[str]] = {}
        for path in self.tree.view.files:
            if path.endswith(".twig"):
                found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    def components_of(self, template: str) -> list[Node]:
        notes = self.find(NOTE, v.COMPONENT)
        return [each.node for each in notes if template.endswith("/" + _template(each))]

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        for each in self.declarations_of(node):
            yield each.text("of"), "" if "*" in each.key else each.key
        if node.path.endswith(".twig") and node.index == f.FILE:
            yield v.COMPONENT, ""
        elif node.path.endswith(".php") and self.kind_of(node) == "method":
            yield _CALLBACK, self.tree.symbol(node).short
        for note in self.tree.facts(node.path, NOTE, self.name):
            if note.node == node:
                yield v.COMPONENT, note.key


def _callee(file: Recorder, given: Argument | None) -> int:
    if given and len(given.items) == 2 and (method := given.items[1].string):
        return file.code.member(given.items[0].expr, method)
    return given.expr if given else 0


def _default_template(component: str) -> str:
    return f"components/{component.replace(':', '/')}.html.twig"


def _template(component: Fact) -> str:
    return component.text("template") or _default_template(component.key)


FRAMEWORK = Extensions
