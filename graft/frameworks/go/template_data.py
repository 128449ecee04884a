"""What the dot of a Go template holds: the values that code and other templates pass to it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import cast

from graft.frameworks.core.base import Framework, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import (
    UNKNOWN,
    Definition,
    Expression,
    Instance,
    Returns,
    Typed,
    Value,
    Values,
)
from graft.frameworks.go.templates import NAMING_ONE, GoTemplates
from graft.languages.plain import gotemplate as language
from graft.languages.plain.gotemplate import BLOCK, VALUE
from graft.languages.recorder import Detail, Recorder
from graft.model import facts as f
from graft.model.calls import Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import NOTE, RESULT, records_key

_PASSED = "template data"
_ENTRIES = f"{language.DATA}:Entries"
"""A map. Its argument is the `result` of the record that has its entries."""
_MOST_VALUES = 12


class TemplateData(Framework):
    calls = r"Execute\w*|HTML|\w*[Rr]ender\w*|\w+Template"
    arguments = NAMING_ONE + r'|(?<=\.Set)\("\w+",'

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        """What a function sets on a view before it renders counts as passed."""
        assigned: dict[int, dict[str, Detail]] = {}
        for call in file.calls:
            file.call, file.code.owner = call, call.owner
            if call.name != "Set":
                _note_data(call, file, assigned.get(call.owner, {}))
            elif len(call.args) == 2 and call.args[1].expr > f.NOTHING:
                assigned.setdefault(call.owner, {})[f"{VALUE}{call.string(0)}"] = call.args[1].expr
        file.call, file.code.owner = None, FILE

    def confirms(self, fact: Fact) -> bool:
        return True

    def extends(self, node: Node) -> bool:
        return False

    @cached_property
    def _templates(self) -> GoTemplates:
        return cast(GoTemplates, self.tree.framework(language.TEMPLATES))

    @cached_property
    def _go(self) -> str:
        """A file in whose language values are looked into."""
        paths = self.tree.view.having(records_key(language.TEMPLATES))
        return next((each for each in paths if each.endswith(".go")), "")

    def value(self, result: Fact) -> Values:
        if not self._go:
            return ()
        if result.kind == language.DOT:
            return _known(self._dot(result.path, result.key))
        if result.kind == language.ENTRIES:
            return (_entries_of(result),)
        if result.kind == language.RESULT:
            functions = self._templates.declared("function").get(result.key, ())
            return _known(self._results(tuple(map(Definition, functions))))
        wholes = self.tree.values(result.path, result.expr("of"))
        if result.kind == language.ITEM:
            return _known(item for whole in wholes for item in self._items(whole))
        return _known(held for whole in wholes for held in self._attribute(whole, result.key))

    # --- Parts of values ---

    def _results(self, functions: Values) -> Iterator[Value]:
        """Without the error that may come second."""
        for each in self.tree.call(self._go, functions):
            yield from each.args[0] if type(each) is Typed and each.name == "tuple" else (each,)

    def _items(self, whole: Value) -> Values:
        if type(whole) is Typed and whole.name != _ENTRIES:
            return whole.args[-1] if whole.args else ()
        if type(whole) is not Instance:
            return ()
        path, index = whole.node
        bindings = self.tree.view.links(path).bindings
        bases = [expr for owner, name, expr in bindings if (owner, name) == (index, f.BASE)]
        held = [each for expr in bases for each in self.tree.values(path, expr)]
        return tuple(item for each in held if type(each) is Typed for item in self._items(each))

    def _attribute(self, whole: Value, name: str) -> Iterator[Value]:
        if type(whole) is Typed and whole.name == _ENTRIES:
            for path, result in (each for each in whole.args[0] if type(each) is Expression):
                yield from self.tree.values(path, self._maps(path)[result].expr(VALUE + name))
        elif type(whole) is Typed and whole.name == "map":
            yield from self._items(whole)
        elif type(whole) is Instance:
            for held in self.tree.read(self._go, self.tree.member(self._go, whole, name)):
                yield from (
                    self._results((held,)) if type(held) in (Definition, Returns) else (held,)
                )

    @remembered({})
    def _maps(self, path: str) -> Mapping[int, Fact]:
        facts = [each for role in (NOTE, RESULT) for each in self.tree.facts(path, role, self.name)]
        return {each.expr("result"): each for each in facts}

    # --- The dot ---

    @remembered(())
    def _dot(self, path: str, block: str) -> Values:
        """A page's own data is nearer the truth than all that its layout is ever given."""
        named = self._templates.declared(BLOCK).get(block, ())
        blocks, is_slot = [each for each in named if each.path == path], len(named) > 1
        own, found = self._rendered(path), list[Value]()
        for user, line in self.tree.users(blocks[0] if blocks else Node(path, FILE)):
            if user.path.endswith(".go"):
                found += self._passed(user, line)
            for use in self._templates.includes(user.path):
                is_meant = use.line == line and (use.key == block or not block)
                if is_meant and not user.path.endswith(".go"):
                    given = self.tree.values(user.path, use.expr("data"))
                    if use.text("dot") and user.path != path:
                        # What a layout has for other pages says nothing of this one.
                        given = own or (() if is_slot and len(given) > 1 else given)
                    found += given
        known = _known(found)
        return known if known != (UNKNOWN,) else own or self._from_pages(path)

    @remembered(())
    def _rendered(self, path: str) -> Values:
        """What code passes when it names a file."""
        users = self.tree.users(Node(path, FILE))
        known = _known(
            v for u, line in users if u.path.endswith(".go") for v in self._passed(u, line)
        )
        return () if known == (UNKNOWN,) else known

    def _from_pages(self, layout: str) -> Values:
        """A layout is given what the pages are that fill its slots."""
        blocks = self._templates.declared(BLOCK)
        slots = (blocks.get(use.key, ()) for use in self._templates.includes(layout))
        pages = {node.path for nodes in slots if len(nodes) > 1 for node in nodes}
        return tuple(value for page in sorted(pages) for value in self._rendered(page))

    def _passed(self, user: Node, line: int) -> Iterator[Value]:
        """By the call that names a template, or else by one that executes what was parsed."""
        notes = self.tree.facts(user.path, NOTE, self.name)
        chosen = [each for each in notes if str(line) in each.text("lines").split()]
        if not chosen and user.index != FILE:
            symbol = self.tree.symbol(user)
            inside = [e for e in notes if line <= e.line <= symbol.end_line and e.expr("template")]
            chosen = inside[:1] or list(self._executing().get(user, ()))
        for note in chosen:
            yield from self.tree.values(note.path, note.expr("data"))
            if note.exprs(VALUE):
                yield _entries_of(note)

    @remembered({})
    def _executing(self) -> Mapping[Node, Sequence[Fact]]:
        """For each variable that holds a template, the calls that execute it."""
        found: dict[Node, list[Fact]] = {}
        for note in self.tree.find(self.name, NOTE, _PASSED):
            for holder in self.tree.definitions(note.path, note.expr("template")):
                found.setdefault(holder, []).append(note)
        return found


def _note_data(call: Call, file: Recorder, assigned: Mapping[str, Detail]) -> None:
    """The data follows a template's name, or is the last argument."""
    named = next((at for at, each in enumerate(call.args) if each.is_text), None)
    data = call.argument(-1 if named is None else named + 1)
    entries = {VALUE + name: each.expr for name, each in data.entries.items()} if data else {}
    details = {name: e for name, e in {**assigned, **entries}.items() if e not in (0, f.OPAQUE)}
    if details or (data and data.expr > f.NOTHING):
        lines = {line for each in call.args for _, line in each.texts if each.is_text}
        details |= {"data": data and data.expr, "result": file.code.marked(0)}
        details["lines"] = " ".join(map(str, sorted({call.line, *lines})))
        if call.receiver and re.match("Execute", call.name):
            details["template"] = call.receiver.expr or f.OPAQUE
        file.note(_PASSED, "", details=details)


def _entries_of(fact: Fact) -> Typed:
    return Typed(_ENTRIES, ((Expression(fact.path, fact.expr("result")),),))


def _known(values: Iterable[Value]) -> Values:
    """One caller that surely passes a type makes its members uses, whatever the others pass."""
    return tuple(filter(_is_telling, dict.fromkeys(values)))[:_MOST_VALUES] or (UNKNOWN,)


def _is_telling(value: Value) -> bool:
    if type(value) is Typed:
        return any(_is_telling(each) for arg in value.args for each in arg)
    return type(value) in (Instance, Expression)


FRAMEWORK = TemplateData
