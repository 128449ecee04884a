"""Django's signals: sending one runs its receivers, and so does saving or deleting a model."""

from collections.abc import Hashable, Iterable, Mapping, Sequence

from graft.frameworks.core.base import Targets, is_within, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.django.project import Part
from graft.languages.recorder import Recorder
from graft.model.calls import DECORATOR, Call
from graft.model.graph import Node
from graft.model.records import NOTE

_SIGNAL = "django signal"


class Signals(Part):
    calls = "connect|a?send(_robust)?"
    decorators = "receiver"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        sender = call.argument(0 if "send" in call.name else 1, "sender")
        if call.form == DECORATOR and (signals := call.argument(0, "signal")):
            function = file.code.definition(file.symbols[call.subject])
            for signal in signals.each:
                details = {"signal": signal.expr, "function": function, "sender": sender}
                file.note(_SIGNAL, "", details=details)
        elif not call.receiver:
            return
        elif call.name != "connect":
            if sender:
                file.use_key(_SIGNAL, "", details={"signal": call.receiver.expr, "sender": sender})
        elif (given := call.argument(0, "receiver")) and given.expr:
            details = {"signal": call.receiver.expr, "function": given.expr, "sender": sender}
            file.note(_SIGNAL, "", details=details)

    def _signals(self, fact: Fact) -> set[Hashable]:
        """A project's own is its variable, and one of Django's is its last name."""
        own = self.tree.definitions(fact.path, fact.expr("signal"))
        origins = self.tree.origins(fact.path, fact.expr("signal"))
        names = {each.rpartition(".")[2] for each in origins if is_within(each, self.packages)}
        return {*own} or {*names}

    def _functions(self, receiver: Fact) -> list[Node]:
        return self.tree.definitions(receiver.path, receiver.expr("function"))

    @remembered({})
    def _receivers(self) -> Mapping[Hashable, Sequence[Fact]]:
        """By their signals, and by their functions."""
        found: dict[Hashable, list[Fact]] = {}
        for fact in self.find(NOTE, _SIGNAL):
            for key in (*self._signals(fact), *(("function", n) for n in self._functions(fact))):
                found.setdefault(key, []).append(fact)
        return found

    def senders_to(self, function: Node) -> list[Node]:
        """The classes that a receiver listens to. Nothing if it may hear others too."""
        receivers = self._receivers().get(("function", function), ())
        senders = [self.classes(each, "sender") for each in receivers]
        return [node for each in senders for node in each] if all(senders) else []

    def targets(self, use: Fact) -> Targets:
        senders = set(self.classes(use, "sender"))
        return [
            function
            for signal in self._signals(use)
            for receiver in self._receivers().get(signal, ())
            if not (senders and (wanted := self.classes(receiver, "sender"))) or senders & {*wanted}
            for function in self._functions(receiver)
        ]

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        return [(_SIGNAL, "")] * (("function", node) in self._receivers())

    def entry(self, node: Node) -> str:
        return "receives a Django signal" if ("function", node) in self._receivers() else ""

    def assumed_callers(self, path: str) -> Mapping[int, Sequence[Node]]:
        return self._senders().get(path, {})

    @remembered({})
    def _senders(self) -> Mapping[str, Mapping[int, Sequence[Node]]]:
        """Whatever uses a model may save it, and so run its receivers."""
        found: dict[str, dict[int, list[Node]]] = {}
        for receiver in self.find(NOTE, _SIGNAL):
            senders = self.classes(receiver, "sender")
            for path, index in self._functions(receiver) if senders else ():
                found.setdefault(path, {}).setdefault(index, []).extend([*senders, receiver.node])
        return found


FRAMEWORK = Signals
