"""A project's own template tags and filters, by the libraries that a template loads."""

from collections.abc import Iterable, Mapping, Sequence
from typing import cast

from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Definition, Instance
from graft.frameworks.django import project
from graft.frameworks.django.project import Part, nodes_in
from graft.frameworks.django.templates import Templates
from graft.languages.plain import django as language
from graft.languages.plain.django import FILTER, LIBRARY, TAG
from graft.languages.recorder import Recorder
from graft.languages.rules import closeness
from graft.model.calls import DECORATOR, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import KEY_USE, NOTE

_FOLDER = "/templatetags/"


class Tags(Part):
    decorators = "filter|tag|simple_tag|simple_block_tag|inclusion_tag"
    calls = decorators

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if not call.receiver or not call.receiver.spelling.endswith("register"):
            return
        is_simple = call.name.endswith("_tag")
        name = call.string(None if is_simple else 0, "name")
        if call.form == DECORATOR:
            function = file.symbols[call.subject]
            registered, short = file.code.definition(function), function.short
            file.code.owner = call.subject
        elif call.args and not call.args[-1].is_text:
            registered, short = call.args[-1].expr, call.args[-1].spelling.rpartition(".")[2]
        else:
            return
        kind = FILTER if call.name == "filter" else TAG
        file.note(kind, name or short, details={"function": registered})

    def confirms(self, fact: Fact) -> bool:
        if fact.record.role == KEY_USE:
            return cast(Templates, self.tree.framework(language.TEMPLATES)).owns(fact.path)
        return super().confirms(fact)

    @remembered({})
    def _registered(self, path: str) -> Mapping[tuple[str, str], Sequence[Node]]:
        """What a library has, by kind and name."""
        return {
            (fact.kind, fact.key): self._run_by(fact)
            for fact in self.tree.facts(path, NOTE, self.name)
            if self.confirms(fact)
        }

    def _run_by(self, registration: Fact) -> list[Node]:
        """Its function, and the `render` of the node that a plain tag's function makes."""
        path = registration.path
        functions = self.tree.definitions(path, registration.expr("function"))
        made = self.tree.call(path, tuple(map(Definition, functions)))
        nodes = [each.node for each in made if type(each) is Instance and registration.kind == TAG]
        renders = (
            self.declared_in(node, "render") for node in nodes if "Node" in self.base_names(node)
        )
        return [*functions, *filter(None, renders)]

    @remembered({})
    def _libraries(self) -> Mapping[str, Sequence[str]]:
        found: dict[str, list[str]] = {}
        for path in self.tree.view.files:
            if _FOLDER in f"/{path}" and path.endswith(".py"):
                module = f"/{path}".rpartition(_FOLDER)[2].removesuffix(".py")
                name = module.removesuffix("/__init__").replace("/", ".")
                found.setdefault(name, []).append(path)
        return found

    def _library(self, template: str, name: str) -> str:
        for fact in self.configured(template, project.LIBRARY):
            if fact.key == name:
                modules = nodes_in(self.tree.dotted(fact.path, fact.text("module")))
                return modules[0].path if modules else ""
        home = self.project_around(template)
        paths = self._libraries().get(name, ())
        paths = [each for each in paths if not home or self.project_around(each) in (home, None)]
        return max(paths, key=lambda path: closeness(template, path), default="")

    def _in_reach(self, use: Fact) -> tuple[list[str], set[str]]:
        """The files of the libraries, the winning one first, and the names of those outside."""
        loaded = {name: self._library(use.path, name) for name in use.text("loaded").split()[::-1]}
        for fact in self.configured(use.path, project.BUILTIN):
            modules = nodes_in(self.tree.dotted(fact.path, fact.key))
            loaded[fact.key.rpartition(".")[2]] = modules[0].path if modules else ""
        return list(filter(None, loaded.values())), {name for name in loaded if not loaded[name]}

    def targets(self, use: Fact) -> Targets:
        name = use.key
        if use.kind == LIBRARY:
            if path := self._library(use.path, name):
                return [Node(path, FILE)]
            is_open = not self.projects or self.outside_apps(use.path) or "admin" in name
            return () if name in language.LIBRARIES else UNKNOWN if is_open else MISSING
        paths, outside = self._in_reach(use)
        for path in paths:
            if (found := self._registered(path).get((use.kind, name))) is not None:
                return found
        known = (language.LIBRARIES.get(each, ()) for each in outside)
        if name in (*language.FILTER_NAMES, "querystring") or any(name in each for each in known):
            return ()
        return UNKNOWN if self._may_be_outside(use.kind).get(name) else MISSING

    @remembered({})
    def _may_be_outside(self, kind: str) -> Mapping[str, set[str]]:
        """For each name, the unknown libraries that are loaded wherever it is used."""
        found: dict[str, set[str]] = {}
        for use in self.find(KEY_USE, kind):
            outside = self._in_reach(use)[1] - language.LIBRARIES.keys()
            found[use.key] = found.get(use.key, outside) & outside
        return found

    @remembered({})
    def _keys(self) -> Mapping[Node, Sequence[tuple[str, str]]]:
        found: dict[Node, list[tuple[str, str]]] = {}
        notes = (fact for kind in (FILTER, TAG) for fact in self.tree.find(self.name, NOTE, kind))
        for path in dict.fromkeys(fact.path for fact in notes):
            for key, functions in self._registered(path).items():
                for function in functions:
                    found.setdefault(function, []).append(key)
        return found

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        is_module = node.index == FILE and node.path.endswith(".py")
        return [(LIBRARY, "")] if is_module else self._keys().get(node, ())


FRAMEWORK = Tags
