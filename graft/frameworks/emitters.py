"""Events in JavaScript: socket.io, `EventEmitter` and its likes, and Bull's queues."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase

from graft.frameworks.core.base import Framework, Targets, is_within, remembered
from graft.frameworks.core.tree import Fact, Source
from graft.frameworks.core.values import MISSING, UNKNOWN, Instance
from graft.languages.builder import Draft
from graft.languages.recorder import Details, Recorder
from graft.model.calls import DECORATOR, Argument, Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, NOTE, Label

EVENT, JOB = "event", "job"
_EMITTER, _SOCKET, _QUEUE = "emitter", "socket", "queue"
_CLIENT, _SERVER = "socket.io-client", "socket.io"
_CHANNELS = {
    _EMITTER: (
        *("events", "node:events", "eventemitter2", "eventemitter3", "mitt", "emittery"),
        *("tiny-emitter", "nanoevents", "@nestjs.event-emitter"),
    ),
    _SOCKET: (_CLIENT, _SERVER, "@nestjs.websockets"),
    _QUEUE: ("bullmq", "bull", "@nestjs.bullmq", "@nestjs.bull"),
}
_SOCKET_NAME = lazy_pattern(r"(?i)(?:socket|\bio|\bnsp|namespace)(?:\(\))?$")
_BUILT_IN = lazy_pattern(
    r"error|close|data|end|finish|drain|open|message|exit|listening|click|change|submit|load"
    r"|(?:dis|re)?connect(?:ion|ing|_error|_attempt)?|(?:new|remove)Listener|SIG[A-Z]+"
)
"""Events that libraries emit, so that a listener needs no `emit` in the repository."""
_DECORATORS = {"OnEvent": _EMITTER, "SubscribeMessage": _SOCKET, "Processor": _QUEUE}


class Emitters(Framework):
    packages = tuple(name for names in _CHANNELS.values() for name in names)
    results = r"EventEmitter\d?|mitt|Emittery|Queue|Bull"
    calls = results + "|on|once|addListener|prependListener|emit|emitAsync|emitWithAck|Worker"
    calls += "|InjectQueue"
    arguments = r"(?<=ueue\.add)|(?<=ueue\.process)"
    decorators = "|".join(_DECORATORS)

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        name, key = call.name, call.argument(0)
        if key is None or re.fullmatch(r"EventEmitter\d?|mitt|Emittery", name):
            return
        if call.form == DECORATOR:
            _declare_decorated(call, key, file)
        elif name in ("Queue", "Bull"):
            file.note(_QUEUE, key, details={"queue": call.result})
        elif name == "InjectQueue":
            file.use_key(JOB, key)
        elif name == "Worker":
            if len(call.args) > 1 and not call.args[1].pairs:
                _declare(file, key, call.args[1:2], {})
        elif call.receiver is None:
            return
        elif name in ("add", "process"):
            _queue_call(call, call.receiver, file)
        elif key.texts and not _BUILT_IN.fullmatch(key.string or ""):
            root = [call, *call.earlier()][-1].receiver or call.receiver
            is_socket = any(_SOCKET_NAME.search(e.spelling) for e in (root, call.receiver))
            details: Details = {"on": call.receiver.source, "socket": "yes" * is_socket}
            if name.startswith("emit"):
                file.use_key(EVENT, key, details=details)
            elif len(call.args) > 1 and not call.args[1].is_text:
                _declare(file, key, call.args[1:2], details)

    def confirms(self, fact: Fact) -> bool:
        return bool(self._channel(fact))

    @remembered("")
    def _channel(self, fact: Fact) -> str:
        origins = self.tree.origins(fact.path, fact.record.evidence)
        for channel, packages in _CHANNELS.items():
            if any(is_within(origin, packages) for origin in origins):
                # A queue's own events, such as `completed`, come from the library.
                return "" if channel == _QUEUE and fact.expr("on") else channel
        if not fact.text("socket") or self.tree.definitions(fact.path, fact.record.evidence):
            return ""
        is_unknown = not origins or any(origin.startswith("?") for origin in origins)
        is_used = self.tree.depends(fact.path, _CHANNELS[_SOCKET]) or self._imports_socket(
            fact.path
        )
        return _SOCKET if is_unknown and is_used else ""

    def _imports_socket(self, path: str) -> bool:
        return not self.tree.imports(path).isdisjoint(_CHANNELS[_SOCKET])

    def label(self, declaration: Fact) -> Label | None:
        name = self._key(declaration)
        return Label(name.replace(HOLE, "{…}"), EVENT) if name.strip(HOLE) else None

    def _key(self, fact: Fact) -> str:
        """A call on a queue has the name that the queue was made with."""
        if not fact.expr("queue"):
            return fact.key
        made = self.tree.sources(fact.path, fact.expr("queue"))
        return next((self._queues()[each] for each in sorted(made) if each in self._queues()), HOLE)

    @remembered({})
    def _queues(self) -> Mapping[Source, str]:
        notes = self.find(NOTE, _QUEUE)
        return {
            s: each.key for each in notes for s in self.tree.sources(each.path, each.expr("queue"))
        }

    @remembered({})
    def _listeners(self) -> Mapping[str, Sequence[Fact]]:
        """By their names. Those with wildcards are under the empty one."""
        found: dict[str, list[Fact]] = {}
        for fact in self.find(DECLARATION, EVENT):
            name = self._key(fact)
            found.setdefault("" if "*" in name else name, []).append(fact)
        return found

    def targets(self, use: Fact) -> Targets:
        key, channel, listeners = self._key(use), self._channel(use), self._listeners()
        if HOLE in key or not key:
            return UNKNOWN
        wild = (each for each in listeners.get("", ()) if fnmatchcase(key, each.key))
        found = [
            each for each in (*listeners.get(key, ()), *wild) if self._channel(each) == channel
        ]
        if channel == _SOCKET:
            side = self._side(use)
            found = [each for each in found if not side or self._side(each) != side]
        elif channel == _EMITTER and (own := self._emitters(use)):
            found = [e for e in found if not (other := self._emitters(e)) or own & other]
        return [each.node for each in found] or MISSING

    def _side(self, fact: Fact) -> str:
        """Whether a socket is a client's or the server's. What one emits, the other hears."""
        origins = self.tree.origins(fact.path, fact.record.evidence)
        for names in (origins, self.tree.imports(fact.path)):
            is_client = any(is_within(name, (_CLIENT,)) for name in names)
            is_server = any(is_within(name, _CHANNELS[_SOCKET][1:]) for name in names)
            if is_client != is_server:
                return _CLIENT if is_client else _SERVER
        return _CLIENT if fact.path.endswith((".vue", ".svelte", ".jsx", ".tsx")) else ""

    def _emitters(self, fact: Fact) -> set[Hashable]:
        """What tells its emitter apart: the call that made it, or its class and those above."""
        path, expr = fact.path, fact.expr("on")
        found: set[Hashable] = {each for each in self.tree.sources(path, expr) if each.expr}
        for value in self.tree.values(path, expr) if expr else ():
            found.update(self.tree.supertypes(value.node) if type(value) is Instance else ())
        return found

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        for declaration in self.declarations_of(node):
            name = declaration.key
            yield EVENT, "" if "*" in name else name
            yield from [(JOB, "")] * (self._channel(declaration) == _QUEUE)


def _declare(
    file: Recorder, key: Argument | str, uses: Iterable[Argument | int], details: Details
) -> None:
    for each in key.each if isinstance(key, Argument) else [key]:
        name = each if isinstance(each, str) else each.string or each.spelling
        file.declare(EVENT, name or EVENT, key=each, uses=uses, details=details)


def _declare_decorated(call: Call, key: Argument, file: Recorder) -> None:
    subject = file.symbols[call.subject]
    run = [subject]
    if subject.kind == "class":
        members = file.children(subject.index)
        run = [each for each in members if each.kind == "method" and _processes(each, file)]
    handlers = [file.code.definition(each) for each in run]
    _declare(file, key.entries.get("name", key), handlers, {})


def _processes(method: Draft, file: Recorder) -> bool:
    return method.short == "process" or file.text.startswith(b"@Process(", method.start)


def _queue_call(call: Call, queue: Argument, file: Recorder) -> None:
    details = {"queue": queue.source}
    if call.name == "process":
        _declare(file, JOB, call.args[-1:], details)
    else:
        file.use_key(JOB, JOB, details=details)


FRAMEWORK = Emitters
