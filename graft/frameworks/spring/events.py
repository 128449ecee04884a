"""Events and messages, from where one is sent to the listeners of its type or destination."""

from collections.abc import Iterable

from graft.frameworks.core.annotations import Annotations, at, listed, stated
from graft.frameworks.core.base import Targets
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import UNKNOWN, Instance
from graft.frameworks.spring.project import Spring, spring, types_in
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import CALL, Call
from graft.model.graph import Node
from graft.model.records import HOLE, NOTE

_EVENT, _LISTENER = "spring event", "listener"
_DESTINATION = "destination"
_BROKERS = {"KafkaListener": "kafka", "RabbitListener": "amqp", "JmsListener": "jms"}
_PUBLISHING = ("publishEvent", "registerEvent", "multicastEvent", "andEvent")
_SENDING = ("send", "convertAndSend", "convertSendAndReceive")
_ANNOTATIONS = ("EventListener", "TransactionalEventListener", "ApplicationModuleListener")


class Events(Spring):
    packages = spring("context", "transaction", "modulith", "data.domain", "web.context")
    packages += spring(*_BROKERS.values())
    calls = "|".join([*_PUBLISHING, *_SENDING])
    decorators = "|".join([*_ANNOTATIONS, *_BROKERS])

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.name in _BROKERS:
            at(file, call)
            for topic in listed(call.argument(None, "topics", "queues", "destination")):
                file.note(_DESTINATION, topic, details={"broker": _BROKERS[call.name]})
        elif call.name in _SENDING:
            # RabbitMQ takes an exchange first, whose bindings are not read.
            if call.args[1:] and not (call.args[2:] and file.holds(b".amqp.")):
                file.use_key(_DESTINATION, call.args[0])
        elif call.form == CALL and call.args and (event := call.args[0]).expr:
            name = event.call.name if event.call else event.spelling
            file.use_key(_EVENT, name, line=call.line, details={"event": event.expr})

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        annotations = Annotations(file)
        for symbol in file.symbols:
            if symbol.kind != "method":
                continue
            taken = [declared for _, _, declared in symbol.params or ()][:1]
            for call in annotations.on(symbol.index, *_ANNOTATIONS):
                at(file, call)
                for expr in [each.expr for each in stated(call, "classes")] or taken:
                    file.note(_LISTENER, "", details={"event": expr})
            if symbol.short == "onApplicationEvent" and taken and not symbol.flags & f.ABSTRACT:
                file.call, file.code.owner = None, symbol.index
                file.note(_LISTENER, "", line=symbol.line, details={"event": taken[0]})

    def targets(self, use: Fact) -> Targets:
        if use.kind == _DESTINATION:
            return self._receivers(use)
        published = self.tree.values(use.path, use.expr("event"))
        types = {t for e in published if type(e) is Instance for t in self.lineage(e.node)}
        if not types:
            return UNKNOWN if UNKNOWN in published else ()
        return [
            note.node
            for note in self.find(NOTE, _LISTENER)
            if self.sees(use.path, note.path)
            and not types.isdisjoint(types_in(self.tree.values(note.path, note.expr("event"))))
        ]

    def _receivers(self, use: Fact) -> Targets:
        """Another program may listen, so none is ever missing."""
        origins = self.tree.origins(use.path, use.record.evidence)
        found = [
            note.node
            for note in self.find(NOTE, _DESTINATION)
            if note.key == use.key and any(f".{note.text('broker')}." in each for each in origins)
        ]
        return found if found and HOLE not in use.key else UNKNOWN

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        kinds = {_EVENT: _LISTENER, _DESTINATION: _DESTINATION}
        return [(used, "") for used, noted in kinds.items() if self.notes_on(node, noted)]


FRAMEWORK = Events
