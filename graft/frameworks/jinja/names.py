"""What a Jinja template can call: macros, and the project's filters, tests and globals."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import cast

from graft.frameworks.contexts import CONTEXTS, Contexts
from graft.frameworks.core.applications import Applications
from graft.frameworks.core.base import Framework, Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Absent
from graft.frameworks.jinja.templates import Templates
from graft.languages.plain import jinja as language
from graft.languages.plain.django import VALUE
from graft.languages.plain.jinja import FILTER, GLOBAL, IMPORT, MACRO, TEST
from graft.languages.recorder import Detail, Recorder
from graft.model import facts as f
from graft.model.calls import DECORATOR, STRING, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, KEY_USE, NOTE, Label

_KINDS = {"filter": FILTER, "test": TEST, "global": GLOBAL}
_PROCESSOR = "context processor"
_TABLE = lazy_pattern(rb"([\w.]{1,80})\.(filter|test|global)s\[$")
_ASSIGNED = lazy_pattern(rb"\] *= *\(?\s*([\w.]+)")


class Names(Framework):
    packages = (*Templates.packages, "fastapi", "starlette")
    decorators = r"(app_)?(template_(filter|global|test)|context_processor)"
    calls = rf"(add_)?{decorators}|Jinja2Templates"
    arguments = r"(?<=\.filters\.update)|(?<=\.globals\.update)|(?<=\.tests\.update)"
    strings = r"""["'](?:(?<=\.filters\[.)|(?<=\.globals\[.)|(?<=\.tests\[.))\w"""

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form == STRING:
            _subscript(call, file)
        elif call.name == "update" and call.receiver:
            kind = _KINDS.get(call.receiver.spelling.rpartition(".")[2][:-1], GLOBAL)
            pairs = [*call.pairs, *(pair for each in call.args for pair in each.pairs)]
            for key, value in pairs:
                _register(kind, key, 0 if value.is_function else value.expr, file)
            if not pairs:
                _register(kind, (0,), 0, file)
        elif call.name == "Jinja2Templates":
            listed = call.argument(None, "context_processors")
            for each in listed.items if listed else ():
                _register(_PROCESSOR, "", each.expr, file)
        else:
            kind = _KINDS.get(call.name.rpartition("_")[2], _PROCESSOR)
            if call.form == DECORATOR:
                subject = file.symbols[call.subject]
                name = call.argument(0, "name") or subject.short
                _register(kind, name, file.code.definition(subject), file)
            elif (given := call.argument(0, "f")) and not given.is_text:
                name = call.argument(1, "name") or given.spelling.rpartition(".")[2]
                _register(kind, name, given.expr, file)

    # --- For each tree ---

    @property
    def _templates(self) -> Templates:
        return cast(Templates, self.tree.framework(language.TEMPLATES))

    @property
    def _contexts(self) -> Contexts:
        return cast(Contexts, self.tree.framework(CONTEXTS))

    def confirms(self, fact: Fact) -> bool:
        is_code = fact.path.endswith(".py")
        return super().confirms(fact) if is_code else self._templates.owns(fact.path)

    def is_used(self, path: str) -> bool:
        return self._templates.is_used(path)

    def label(self, declaration: Fact) -> Label | None:
        return Label(declaration.key, MACRO)

    # --- What code registers ---

    @remembered({})
    def _registered(self) -> Mapping[tuple[str, str], Sequence[tuple[str, int, Node]]]:
        """For each kind and name: a file, its expression, and the symbol that registers it."""
        found: dict[tuple[str, str], list[tuple[str, int, Node]]] = {}
        for kind in _KINDS.values():
            for note in self.find(NOTE, kind):
                found.setdefault((kind, note.key), []).append(
                    (note.path, note.expr("of"), note.node)
                )
        for note in self.find(NOTE, _PROCESSOR):
            for function in self.tree.definitions(note.path, note.expr("of")):
                entries = self._contexts.entries(function)
                for name, expr in entries.items() or [(HOLE, 0)]:
                    found.setdefault((GLOBAL, name), []).append((function.path, expr, function))
        return found

    def registered(self, template: str, kind: str, name: str) -> list[tuple[str, int, Node]]:
        found = self._registered().get((kind, name), ())
        kept = Applications(self.tree.view).nearest(template, {path for path, _, _ in found})
        return [each for each in found if each[0] in kept]

    def _run_by(self, path: str, expr: int, owner: Node) -> list[Node]:
        """A lambda or an outside function has no symbol, so the one around it stands in."""
        return [each for each in self.tree.definitions(path, expr) if each.index != FILE] or [owner]

    @remembered({})
    def _keys(self) -> Mapping[Node, Sequence[tuple[str, str]]]:
        found: dict[Node, list[tuple[str, str]]] = {}
        for key, places in self._registered().items():
            for node in (node for place in places for node in self._run_by(*place)):
                found.setdefault(node, []).append(key)
        return found

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        yield from self._keys().get(node, ())
        for declaration in self.declarations_of(node):
            yield from ((MACRO, declaration.key), (GLOBAL, ""))

    # --- Uses ---

    def targets(self, use: Fact) -> Targets:
        kind, name = use.kind, use.key
        if kind == MACRO:
            if not (module := use.text("module")):
                return self._macro(use.path, use.text("from"), name)
            imports = (n for n in self.imports(use.path, module) if not n.text("name"))
            return next((self._macro(n.path, n.text("from"), name) for n in imports), ())
        if kind == GLOBAL and (macro := self._macro_in_reach(use.path, name)) is not None:
            return macro
        if places := self.registered(use.path, kind, name):
            return list(dict.fromkeys(node for place in places for node in self._run_by(*place)))
        is_open = self.registered(use.path, kind, HOLE) or (
            kind == GLOBAL and name in self._passed()
        )
        return UNKNOWN if is_open else MISSING

    @remembered(frozenset())
    def _passed(self) -> frozenset[str]:
        """The names that any view gives any template."""
        notes = (n for kind in Contexts.KINDS for n in self.tree.find(CONTEXTS, NOTE, kind))
        return frozenset(name for note in notes for name in note.exprs(VALUE))

    def _declared(self, path: str, name: str) -> list[Node]:
        return [e.node for e in self.tree.facts(path, DECLARATION, self.name) if e.key == name][-1:]

    def _macro(self, asker: str, template: str, name: str) -> Targets:
        loaded = self._templates.load(asker, template)
        if isinstance(loaded, Absent) or not loaded:
            return UNKNOWN if loaded is MISSING else ()
        path = loaded[0].path
        if found := self._declared(path, name):
            return found
        # A template also exports the variables that it sets.
        is_set = re.search(
            rb"set\s+" + re.escape(name.encode()) + rb"\b", self.tree.view.source(path)
        )
        return () if is_set else MISSING

    def _macro_in_reach(self, path: str, name: str) -> Targets | None:
        for each in self._around(path):
            if found := self._declared(each, name):
                return found
        imports = (n for n in self.imports(path, name) if n.text("name"))
        return next((self._macro(n.path, n.text("from"), n.text("name")) for n in imports), None)

    def imports(self, path: str, name: str) -> Iterator[Fact]:
        for each in self._around(path):
            notes = self.tree.facts(each, NOTE, self.name)
            yield from (note for note in notes if note.kind == IMPORT and note.key == name)

    @remembered(())
    def _around(self, path: str) -> Sequence[str]:
        """The templates whose top-level names one sees: itself, its parents and its includers."""
        found = [path]
        for each in found:
            users = (user.path for user, _ in self.tree.users(Node(each, FILE)))
            includers = [u for u in users if not u.endswith(".py") and self._includes(u, each)]
            others = dict.fromkeys((*self._templates.above(each)[0], *includers))
            found += [other for other in others if other not in found]
        return found

    def _includes(self, user: str, path: str) -> bool:
        uses = self.tree.facts(user, KEY_USE, language.TEMPLATES)
        included = (self._templates.targets(use) for use in uses if use.text("tag") == "include")
        return [Node(path, FILE)] in included


def _register(kind: str, name: Detail, expr: int, file: Recorder) -> None:
    file.note(kind, name, details={"of": expr})


def _subscript(call: Call, file: Recorder) -> None:
    """`env.filters["name"] = function`, whose value is the one that its line uses."""
    start, end = call.span[:2]
    table = _TABLE.search(file.text, max(start - 100, 0), start)
    if table and (given := _ASSIGNED.match(file.text, end)):
        code, line = file.code, file.line_at(given.start(1))
        name = given[1].decode().rpartition(".")[2]
        used = (expr for _, _, _, expr, _ in file.uses_on(line, line))
        outline = cast(list[f.Symbol], file.symbols)
        named = (expr for expr in used if name in f.spelled(code.exprs, outline, expr))
        call.callee = code.named(table[1].decode())
        _register(_KINDS[table[2].decode()], call.args[0], next(named, 0), file)


FRAMEWORK = Names
