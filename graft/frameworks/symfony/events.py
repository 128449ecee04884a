"""From a dispatched event or message to the methods that listen for it."""

import re
from collections.abc import Iterable, Mapping, Sequence

from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.php.base import class_around, is_class
from graft.frameworks.symfony.project import Part
from graft.languages.recorder import Details, Recorder
from graft.model import facts as f
from graft.model.calls import DECORATOR, RETURN, Argument, Call
from graft.model.graph import Node
from graft.model.records import HOLE, NOTE

_LISTENER, _SENT = "Symfony listener", "Symfony event"


class Events(Part):
    calls = "dispatch"
    decorators = "AsEventListener|AsMessageHandler"
    returned = r"(?:\[|array\()\s*+(?://.*+\s*+)*+[\w\\:.'\"]++\s*+=>"

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form == DECORATOR:
            _attribute(call, file)
        elif call.form == RETURN:
            owner = class_around(file, call.owner)
            if owner and file.symbols[call.owner].short == "getSubscribedEvents":
                for event, methods in call.args[0].pairs:
                    for name in _method_names(methods):
                        _listen(file, file.code.definition(owner), name, event, 0)
        elif call.receiver and call.args:
            details: Details = {"class": call.args[0].expr, "name": call.argument(1, "eventName")}
            file.use_key(_SENT, "dispatch", details=details)

    # --- For each tree ---

    def confirms(self, fact: Fact) -> bool:
        return self.is_used(fact.path)

    @remembered({})
    def _listeners(self) -> Mapping[Node | str, Sequence[Node]]:
        """By an event's class or its name."""
        found: dict[Node | str, list[Node]] = {}
        for note in self.find(NOTE, _LISTENER):
            methods = [m for c in self.classes(note) for m in self.declared_member(c, note.key)]
            events: list[Node | str] = [*self.classes(note, "event")]
            for event in events or [note.text("name")]:
                found.setdefault(event, []).extend(methods)
        return found

    def targets(self, use: Fact) -> Targets:
        """Nothing fails for want of a listener."""
        if use.kind == _LISTENER:
            return self.methods_of(self.classes(use), use.key)
        name = use.text("name")
        events: Sequence[Node | str] = [name] * (HOLE not in name) if name else self.classes(use)
        return list(dict.fromkeys(m for each in events for m in self._listeners().get(each, ())))

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.path.endswith(".php") and self.kind_of(node) == "method":
            name = self.tree.symbol(node).short
            if any(note.key == name for note in self.find(NOTE, _LISTENER)):
                yield from ((_LISTENER, name), (_SENT, ""))


def _method_names(given: Argument) -> list[Argument]:
    """Of `'on'`, `['on', 10]` or a list of those."""
    parts = [each.each[0] for each in given.each] if given.each[0].items else given.each[:1]
    return [each for each in parts if each.string]


def _attribute(call: Call, file: Recorder) -> None:
    subject = file.symbols[call.subject]
    owner = class_around(file, call.subject)
    if owner is None:
        return
    is_listener = call.name == "AsEventListener"
    event = call.argument(0 if is_listener else None, "event", "handles")
    named = call.argument(1 if is_listener else None, "method")
    own = {each.short: each for each in file.children(owner.index)}
    by_event = "on" + re.sub(r"[\W_]", "", ((event and event.string) or "").title())
    default = subject.short if subject is not owner else by_event if by_event in own else "__invoke"
    method = own.get((named and named.string) or default)
    first = method.params[0][2] if method and method.params else 0
    file.code.owner = owner.index
    _listen(file, file.code.definition(owner), named or default, event, first)


def _listen(
    file: Recorder, owner: int, method: Argument | str, event: Argument | None, typed: int
) -> None:
    """`typed` is the type of the method's parameter, which counts unless an event is stated."""
    stated = event.expr if event and is_class(event) else f.NOTHING
    file.note(
        _LISTENER,
        method,
        details={"class": owner, "event": stated if event else typed, "name": event},
    )
    if isinstance(method, Argument):
        file.use_key(_LISTENER, method, details={"class": owner})


FRAMEWORK = Events
