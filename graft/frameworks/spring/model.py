"""What the variables of a Thymeleaf template hold, and the bean properties that it reads."""

import re
from collections.abc import Iterable, Iterator

from graft.frameworks.core.annotations import Annotations, at, stated
from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Absent, Instance, Typed, Value, Values
from graft.frameworks.spring.project import OBJECT_METHODS, Spring, capitalised, decapitalised
from graft.frameworks.spring.routes import MAPPINGS
from graft.languages.plain import spring as words
from graft.languages.plain.spring import ACCESS, VALUE
from graft.languages.recorder import Detail, Recorder
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, CALL, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import DECLARATION, KEY_USE, NOTE

_ADDED, _SHARED, _ADVICE = "added", "shared", "advice"
"""An attribute of one method's model, one that every handler of a class has, and such a class."""
_MOST_VALUES = 8
_TAKEN_FROM_REQUEST = ("RequestParam", "PathVariable", "RequestBody", "AuthenticationPrincipal")


class Model(Spring):
    calls = "addAttribute|addFlashAttribute|addObject|modelAttribute|setVariable|put|ModelAndView"
    decorators = "|".join(
        [*MAPPINGS, *_TAKEN_FROM_REQUEST, "ModelAttribute", "Controller(Advice)?"]
    )
    assignments = r'(?i:model\w*)\["\w+"\]'

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if not file.holds(b"springframework") and not file.holds(b"thymeleaf"):
            return
        given = call.args[call.name == "ModelAndView" :]
        if call.form == ASSIGNMENT:
            _note(_ADDED, call.name.split('"')[1], given[0].expr, file)
        elif call.form == CALL and len(given) in (1, 2):
            is_map = call.name == "put"
            if not is_map or (call.receiver and "model" in call.receiver.spelling.lower()):
                _note(_ADDED, given[0] if given[1:] else "", given[-1].expr, file)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        annotations = Annotations(file)
        marked = {(c.subject, c.assigned): c for c in file.calls if c.form != CALL and c.assigned}
        for index, calls in annotations.by_symbol.items():
            symbol = file.symbols[index]
            for call in calls:
                at(file, call)
                if call.name == "ControllerAdvice":
                    file.note(_ADVICE, "")
                elif call.name == "ModelAttribute":
                    value = file.code.expr(f.CALL, file.code.definition(symbol), 0)
                    _note(_SHARED, _name(call), symbol.value or value, file)
                elif call.name in MAPPINGS and annotations.on(symbol.parent, "Controller"):
                    for name, _, declared in symbol.params or ():
                        own = marked.get((index, name))
                        if own is None or own.name == "ModelAttribute":
                            _note(_ADDED, _name(own) if own else "", declared, file)

    # --- Values ---

    def confirms(self, fact: Fact) -> bool:
        return True

    def extends(self, node: Node) -> bool:
        return False

    def value(self, result: Fact) -> Values:
        if result.kind == words.VARIABLE:
            return _known(self._variable(result.path, result.key))
        if result.kind == words.PARAMETER:
            return _known(self._parameter(result))
        wholes = self.tree.values(result.path, result.expr("of"))
        if result.kind == words.EACH:
            return _known(each for whole in wholes for each in self._elements(whole))
        if result.kind == words.ITEM:
            return _known(e for w in wholes if type(w) is Typed and w.args for e in w.args[-1])
        is_call = result.kind == words.CALLED
        return _known(each for whole in wholes for each in self._read(whole, result.key, is_call))

    @remembered("")
    def _code(self) -> str:
        """A file in whose language values from outside are looked into."""
        return next(filter(self.is_jvm, self.tree.view.files), "")

    def _elements(self, whole: Value) -> Values:
        if type(whole) is Typed and whole.name.endswith("Map") and len(whole.args) == 2:
            return (Typed("Entry", whole.args),)
        return self.tree.each(self._code(), (whole,)) if self._code() else ()

    def _read(self, whole: Value, name: str, is_call: bool) -> Values:
        if isinstance(whole, Absent) or not (code := self._code()):
            return ()
        if type(whole) is Instance:
            found = self._members_for(whole.node, name, is_call)
            if not found:
                return ()
            symbol, code = self.tree.symbol(found[0]), found[0].path
            name, is_call = symbol.short, symbol.kind == "method" and not symbol.flags & f.PROPERTY
        elif type(whole) is Typed and whole.name == "Entry" and len(whole.args) == 2:
            return whole.args["alue" in name]
        elif not is_call:
            name, is_call = "get" + capitalised(name), True
        member = self.tree.member(code, whole, name)
        return self.tree.call(code, member) if is_call else self.tree.read(code, member)

    @remembered(())
    def _variable(self, template: str, name: str) -> Values:
        found: list[Value] = []
        for user, line in self.tree.users(Node(template, FILE)):
            if self.is_jvm(user.path):
                found += self._from_handler(user, name)
            else:
                passed = self._passed(user.path, line, words.VIEW, name)
                found += passed or self._variable(user.path, name)
        return tuple(dict.fromkeys(found))

    def _passed(self, path: str, line: int, kind: str, *names: str) -> Values:
        uses = (u for u in self._uses(path).get(line, ()) if u.kind == kind)
        given = (expr for use in uses for name in names if (expr := use.expr(VALUE + name)))
        return tuple(value for expr in given for value in self.tree.values(path, expr))

    @remembered({})
    def _uses(self, path: str) -> dict[int, list[Fact]]:
        found: dict[int, list[Fact]] = {}
        for use in self.tree.facts(path, KEY_USE, words.VIEWS):
            found.setdefault(use.line, []).append(use)
        return found

    def _parameter(self, result: Fact) -> Iterator[Value]:
        names = (result.key, result.text("position"))
        for fragment in self.tree.facts(result.path, DECLARATION, words.VIEWS):
            if fragment.key == result.text("fragment"):
                for user, line in self.tree.users(fragment.node):
                    yield from self._passed(user.path, line, words.FRAGMENT, *names)

    @remembered(())
    def _from_handler(self, handler: Node, name: str) -> Values:
        """Its own attributes, then its class's and the advice's, then a neighbour's."""
        holder = self.parent(handler)
        advice = [note.node for note in self.tree.find(self.name, NOTE, _ADVICE)]
        holders = [*self.lineage(holder), *(a for a in advice if self.sees(handler.path, a.path))]
        around = [
            note
            for each in holders
            for note in self.tree.facts(each.path, NOTE, self.name)
            if self.parent(note.node) == each
        ]
        shared = {note.node for note in around if note.kind == _SHARED}
        groups = (self.notes_on(handler, _ADDED), [n for n in around if n.node in shared], around)
        found = (tuple(v for note in notes for v in self._under(note, name)) for notes in groups)
        return next(filter(None, found), ())

    def _under(self, note: Fact, name: str) -> Values:
        """Without a name, an attribute is called after its type: `owner`, `ownerList`."""
        if note.key not in ("", name) or not note.expr("value"):
            return ()
        values = self.tree.values(note.path, note.expr("value"))
        return values if note.key else tuple(v for v in values if self._usual_name(v) == name)

    def _usual_name(self, value: Value) -> str:
        if type(value) is Instance:
            return decapitalised(self.tree.symbol(value.node).short)
        inner = value.args[0] if type(value) is Typed and len(value.args) == 1 else ()
        is_list = inner and type(value) is Typed and re.search("List|Set|Coll|array", value.name)
        return self._usual_name(inner[0]) + "List" if is_list else ""

    # --- Properties ---

    def _members_for(self, holder: Node, name: str, is_call: bool) -> list[Node]:
        """What SpEL tries for `a.name`: a getter, then a field, then a record's accessor."""
        names = [name] if is_call else ["get" + capitalised(name), "is" + capitalised(name), name]
        if is_call and (getter := re.fullmatch(r"get([A-Z])(\w*)", name)):
            names.append(getter[1].lower() + getter[2])  # Kotlin's property.
        for wanted in names:
            for each in self.lineage(holder):
                found = self.members_named(each, wanted)
                if found := [e for e in found if self._is_readable(e, wanted != names[0])]:
                    return list(found)
        return []

    def _is_readable(self, node: Node, is_late: bool) -> bool:
        symbol = self.tree.symbol(node)
        if symbol.kind == f.FIELD and is_late:
            return (
                b"private"
                not in self.tree.view.source(node.path)[symbol.start : symbol.end].split()
            )
        return symbol.kind not in f.TYPE_KINDS

    def targets(self, use: Fact) -> Targets:
        name, is_call = use.key, bool(use.text("is_call"))
        wholes = self.tree.values(use.path, use.expr("of"))
        holders = [each.node for each in wholes if type(each) is Instance]
        if not holders:
            return UNKNOWN if UNKNOWN in wholes else ()
        found = [node for each in holders for node in self._members_for(each, name, is_call)]
        below = () if found else [e for each in holders for e in self.family(each)[1:]]
        found += [node for each in below for node in self._members_for(each, name, is_call)]
        if found and use.text("is_written"):
            setter = "set" + capitalised(name)
            found += [node for each in holders for node in self._members_for(each, setter, True)]
        if found:
            return list(dict.fromkeys(map(self.shown, found)))
        if name in OBJECT_METHODS or name == "class":
            return ()
        is_whole = len(holders) == len(wholes) and all(map(self.is_whole, holders))
        return MISSING if is_whole else UNKNOWN

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.index == FILE or not self.is_jvm(node.path):
            return ()
        name = self.tree.symbol(node).short
        names = (name, re.sub("^(?:get|set|is)(?=[A-Z])", "", name), "get" + name, "is" + name)
        return [(ACCESS, each) for each in names]


def _name(call: Call) -> Detail:
    return next(iter(stated(call, "name")), "")


def _note(kind: str, name: Detail, value: int, file: Recorder) -> None:
    if value > f.NOTHING and file.code.exprs[value][:2] != (f.FOREIGN, "String"):
        file.note(kind, name, details={"value": value})


def _known(values: Iterable[Value]) -> Values:
    """One handler that surely passes a type makes its members uses, whatever the others pass."""
    known = [each for each in dict.fromkeys(values) if not isinstance(each, Absent)]
    return tuple(known[:_MOST_VALUES]) or (UNKNOWN,)


FRAMEWORK = Model
