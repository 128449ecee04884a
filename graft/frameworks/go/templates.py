"""Go's templates: which files and blocks a name means, and the functions that they may call."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from graft.frameworks.core.applications import closest
from graft.frameworks.core.base import Framework, Targets, is_within
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.frameworks.go import template_calls
from graft.frameworks.go.template_calls import ALIAS, ENDING, FUNCTION_MAPS, PARSERS, RENDERERS
from graft.languages.plain.gotemplate import BLOCK, EXTENSIONS, FUNCTION, TEMPLATE
from graft.languages.recorder import Recorder
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import DECLARATION, HOLE, KEY_USE, NOTE, records_key

_STANDARD = ("html.template", "text.template")
_SUPPLYING = (
    "github.com/Masterminds/sprig",
    "github.com/go-sprout",
    "github.com/go-task/slim-sprig",
)
"""They add functions of their own."""
NAMING_ONE = rf'\((?:[\w.&]++,\s*+){{0,4}}"[\w./-]{{1,200}}{ENDING}"'
"""The arguments of a call that is given a template's name."""


class GoTemplates(Framework):
    packages = (
        *(*_STANDARD, "github.com.gin-gonic.gin", "github.com.gin-contrib.multitemplate"),
        *("github.com.labstack.echo", "github.com.gofiber", "github.com.unrolled.render"),
        "github.com.google.safehtml.template",
    )
    calls = "|".join([*PARSERS, RENDERERS, FUNCTION_MAPS, "Execute"])
    arguments = NAMING_ONE
    strings = rf'{ENDING}"'

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        template_calls.read(file)

    def confirms(self, fact: Fact) -> bool:
        """A template that comes out of a map has no origin, but its methods' names are telling."""
        if not fact.path.endswith(".go"):
            return self._has_go
        if not (evidence := fact.record.evidence):
            return True
        origins = self.tree.origins(fact.path, evidence)
        if any(is_within(each, self.packages) for each in origins):
            return True
        is_telling = fact.text("call") not in ("HTML", "Render", "Lookup")
        is_unknown = all(each.startswith("?") for each in origins)
        return is_telling and is_unknown and not self.tree.definitions(fact.path, evidence)

    @cached_property
    def _has_go(self) -> bool:
        paths = self.tree.view.having(records_key(self.name))
        return any(each.endswith(".go") for each in paths)

    def targets(self, use: Fact) -> Targets:
        if use.kind == FUNCTION:
            found = self.declared("function").get(use.key)
            return closest(use.path, found) if found else self._no_function(use.path)
        key = use.key
        if not use.text("file") and (found := self._by_name(use.site, key)):
            return found
        found = self._files(use.site, key)
        if use.text("call") == "ExecuteTemplate" or not use.path.endswith(".go"):
            # A file that is named after its block does not stand in for it.
            found = [n for n in found if "." in key or not self.tree.view.outline(n.path)]
        if found:
            return found
        name = key.rpartition("/")[2]
        is_read = "." not in name or name.endswith(EXTENSIONS) or not use.path.endswith(".go")
        if HOLE in name or use.text("maybe"):
            return UNKNOWN
        return MISSING if is_read else ()

    def _no_function(self, path: str) -> Targets:
        """A library's function of the same name may take the place of one that is gone."""
        is_supplied = self.tree.depends(path, [each.replace("/", ".") for each in _SUPPLYING])
        return UNKNOWN if is_supplied else MISSING

    def _by_name(self, path: str, name: str) -> list[Node]:
        """A block that many files define is a slot, which stands for none of those files."""
        sets = [each for each in self.find(NOTE, ALIAS) if each.key == name]
        if sets and path.endswith(".go"):
            return [node for each in sets for node in self._files(each.path, each.text("file"))]
        blocks = list(self.declared(BLOCK).get(name, ()))
        is_whole_file = len(blocks) == 1 and blocks[0].path != path
        return [*blocks, Node(blocks[0].path, FILE)] if is_whole_file else blocks

    def _files(self, path: str, key: str) -> list[Node]:
        """Those whose paths end so, with or without their extensions."""
        ending = "/" + re.sub(rf"^(?:.*{HOLE}[^/]*/|(?:\.{{0,2}}/)+)", "", key)
        name = ending.rpartition("/")[2]
        paths = self._by_stem.get(name.partition(".")[0], ())
        found = [each for each in paths if f"/{each}".endswith(ending)]
        found = found or [
            each for each in paths if re.search(re.escape(ending) + r"\.[^/]+$", f"/{each}")
        ]
        return closest(path, [Node(each, FILE) for each in found])

    @cached_property
    def _by_stem(self) -> Mapping[str, Sequence[str]]:
        found: dict[str, list[str]] = {}
        for path in filter(self._is_template, self.tree.view.files):
            found.setdefault(_stem(path), []).append(path)
        return found

    def _is_template(self, path: str) -> bool:
        is_text = path.endswith((".txt", ".xml", ".svg")) and "templates/" in path
        return is_text or path.endswith(EXTENSIONS)

    def keys(self, node: Node) -> Iterator[tuple[str, str]]:
        for each in self.declarations_of(node):
            yield TEMPLATE if each.kind == BLOCK else FUNCTION, each.key
        if node.index == FILE and self._is_template(node.path) and self._has_go:
            yield TEMPLATE, _stem(node.path)
            for each in self.tree.facts(node.path, DECLARATION, self.name):
                yield TEMPLATE, each.key
            for each in self.find(NOTE, ALIAS):
                if _stem(each.text("file")) == _stem(node.path):
                    yield TEMPLATE, each.key

    def includes(self, path: str) -> list[Fact]:
        """A template's uses of others."""
        return [e for e in self.tree.facts(path, KEY_USE, self.name) if e.kind == TEMPLATE]


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


FRAMEWORK = GoTemplates
