"""The variables that Python code passes to templates, whichever engine renders them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Protocol

from graft.frameworks.core.base import Framework, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import UNKNOWN, Absent, Typed, Value, Values
from graft.languages.plain.django import VALUE, words
from graft.languages.recorder import Detail, Recorder
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, CALL, RETURN, Argument, Call
from graft.model.graph import Node
from graft.model.records import HOLE, NOTE

CONTEXTS = "contexts"
_PASSED, _RETURNED = "context", "returned context"
_RENDERING = words(
    """render TemplateResponse SimpleTemplateResponse render_to_string render_to_response
    get_template select_template get_or_select_template inclusion_tag render_template
    stream_template render_async _TemplateResponse"""
)
_ADDING = ("update", "get_context_data", "dict")
_ENDINGS = (".html", ".txt", ".j2", ".jinja", ".jinja2")
_MOST_VALUES = 8


class Engine(Protocol):
    def owns(self, path: str) -> bool:
        """Whether a file is a template that it renders."""


class Contexts(Framework):
    KINDS = (_PASSED, _RETURNED)
    calls = "|".join(sorted(_RENDERING))
    arguments = (
        r"""\(\s*+(?:[\w."'/-]++,\s*+){0,3}"""
        r"""(?:["'][\w/.-]{1,200}\.(?:html|txt|j2|jinja2?)["'],|c(?:tx|ontext)\b)"""
        r"|\(\s*+request,\s*+\{"
        r"|(?<=(?:ntext|..ctx|wargs)\.update)|(?<=get_context_data)\(\w|(?<=return dict)"
    )
    assignments = "extra_context"
    returned = r"""\{\s*+["'*]|(?:\w*c(?:tx|ontext)|data|kwargs)\b"""

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        is_django = file.holds(b"django")
        may_have_views = is_django or file.holds(b"(request") or file.holds(b"context")
        for call in file.calls:
            file.call, file.code.owner = call, call.owner
            if call.form in (RETURN, ASSIGNMENT) or call.name in _ADDING:
                details = _variables(call, file) if may_have_views else {}
                if file.holds(b"context_processor"):
                    pairs = (*call.pairs, *(pair for each in call.args for pair in each.pairs))
                    details["names"] = " ".join(key.string or HOLE for key, _ in pairs)
                if any(details.values()):
                    file.note(_RETURNED, "", details=details)
            elif call.form == CALL:
                lines = _lines_naming(call)
                is_filled = any(each.pairs and _is_context(each) for each in call.args)
                is_telling = is_django or lines or is_filled or call.name == "render"
                if is_telling and (details := _variables(call, file)):
                    spelled = " ".join(map(str, sorted({call.line, *lines})))
                    details |= {"lines": spelled, "is_own": "yes" * _renders_own_template(call)}
                    file.note(_PASSED, "", details=details)

    @cached_property
    def python(self) -> str:
        """A file in whose language values are looked into."""
        return next((path for path in self.tree.view.files if path.endswith(".py")), "")

    def passed(self, user: Node, line: int, name: str) -> Values:
        """What the call that names a template on a line gives a variable."""
        notes = self._notes(user.path).get((_PASSED, user.index), ())
        notes = [note for note in notes if str(line) in note.text("lines").split()]
        called = (e for n in notes for e in self.tree.definitions(n.path, n.record.evidence))
        return self._in(notes, name) or tuple(v for e in called for v in self._added_by(e, name))

    @remembered(())
    def _added_by(self, wrapper: Node, name: str) -> Values:
        return self._in(self._notes(wrapper.path).get((_PASSED, wrapper.index), ()), name)

    def passed_by_view(self, view: Node, name: str) -> Values:
        """What a class's methods give a variable when they render the class's own template."""
        notes = (note for each in self._notes(view.path).values() for note in each)
        own = (note for note in notes if note.text("is_own"))
        return self._in((n for n in own if self.tree.symbol(n.node).parent == view.index), name)

    def entries(self, function: Node) -> dict[str, int]:
        """The keys of the dictionary that a function returns, each with its expression or 0."""
        found: dict[str, int] = {}
        for note in self._notes(function.path).get((_RETURNED, function.index), ()):
            found |= dict.fromkeys(note.text("names").split(), 0) | note.exprs(VALUE)
        return found

    @remembered({})
    def _notes(self, path: str) -> Mapping[tuple[str, int], Sequence[Fact]]:
        found: dict[tuple[str, int], list[Fact]] = {}
        for fact in self.tree.facts(path, NOTE, self.name):
            found.setdefault((fact.kind, fact.record.owner), []).append(fact)
        return found

    def _in(self, notes: Iterable[Fact], name: str) -> Values:
        return tuple(value for note in notes for value in self._entry(note, name))

    def _entry(self, note: Fact, name: str) -> Values:
        if given := note.expr(VALUE + name):
            return self.tree.values(note.path, given)
        # What `update` adds is noted as if its function returned it.
        is_filled = note.kind == _PASSED and note.text("is_variable")
        found = self.returned_by(note.node, name) if is_filled else ()
        for function in self.tree.definitions(note.path, note.expr("made_by")):
            found += self.returned_by(function, name)
        return found or (self.given_to(note.node, name) if note.text("is_handed_on") else ())

    @remembered(())
    def returned_by(self, function: Node, name: str) -> Values:
        return self._in(self._notes(function.path).get((_RETURNED, function.index), ()), name)

    @remembered(())
    def given_to(self, function: Node, name: str) -> Values:
        return self._in(self._calls().get(function, ()), name)

    @remembered({})
    def _calls(self) -> Mapping[Node, Sequence[Fact]]:
        found: dict[Node, list[Fact]] = {}
        for note in self.tree.find(self.name, NOTE, _PASSED):
            for expr in (note.record.evidence, note.expr("template")):
                for called in self.tree.definitions(note.path, expr):
                    found.setdefault(called, []).append(note)
        return found


NOT_OURS: Values = (Typed(""),)
"""What a variable holds where another engine renders the file, so its members are no uses."""


def known_values(values: Iterable[Value]) -> Values:
    """One view that surely passes a type makes its members uses, whatever the others pass."""
    known = [each for each in dict.fromkeys(values) if not isinstance(each, Absent)]
    ours = [each for each in known if type(each) is not Typed or each.args or ":" in each.name]
    return tuple(ours[:_MOST_VALUES]) or (UNKNOWN,)


def _lines_naming(call: Call) -> list[int]:
    """The lines that spell the template which a call renders."""
    loader = call.receiver and call.receiver.call
    if call.name.startswith("render") and loader and loader.name in _RENDERING:
        call = loader
    keywords = ("template_name", "template", "filename", "name", "template_name_or_list")
    named = [*call.args[:4], call.argument(None, *keywords)]
    texts = [text for given in filter(None, named) for each in given.each for text in each.texts]
    is_telling = call.name in _RENDERING or any(str(t[-1]).endswith(_ENDINGS) for t, _ in texts)
    return [line for _, line in texts] if is_telling else []


def _renders_own_template(call: Call) -> bool:
    if not call.receiver or call.receiver.spelling != "self":
        return any(each.spelling == "self.template_name" for each in call.args)
    return call.name == "render_to_response"


def _is_context(given: Argument) -> bool:
    return given.spelling.endswith(("ctx", "context"))


def _variables(call: Call, file: Recorder) -> dict[str, Detail]:
    """The entries of a call's dictionaries and its keywords, and where more may come from."""
    details: dict[str, Detail] = {}
    given: list[Argument] = [*call.args, *call.keywords.values()]
    entries = {name: value for each in given for name, value in each.entries.items()}
    for each in given:
        is_context = _is_context(each) or each is given[-1]
        if each.call and each.call.name == "dict":
            entries |= each.call.keywords
        elif each.call and is_context:
            details["made_by"] = each.call.callee
        if _is_context(each):
            details["is_variable"] = "yes"
            details["is_handed_on"] = "yes" * (each.texts != [] and not each.is_text)
    entries |= call.keywords
    if call.args and call.args[0].spelling == "request":
        entries.setdefault("request", call.args[0])
    if call.name == "render" and call.receiver and entries:
        details["template"] = call.receiver.expr
    held = {VALUE + name: _value(each, file) for name, each in entries.items()}
    return details | {name: expr for name, expr in held.items() if expr > f.NOTHING}


def _value(given: Argument, file: Recorder) -> int:
    """A list that is written out has no expression of its own."""
    items = [each.expr for each in given.items if each.expr > f.NOTHING]
    return given.expr or (file.code.foreign("list", file.code.union(items)) if items else 0)


FRAMEWORK = Contexts
