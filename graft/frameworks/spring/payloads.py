"""The types that data is bound to or written from, whose accessors no code names."""

from collections.abc import Iterator

from graft.frameworks.core.base import remembered
from graft.frameworks.spring.project import Spring, types_in
from graft.languages.recorder import Recorder
from graft.model.calls import DECORATOR
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import NOTE

_PAYLOAD = "payload"


class Payloads(Spring):
    decorators = r"Json\w+|(?:Kafka|Rabbit|Jms)Listener|\w+(?:Mapping|Exchange)"
    calls = r"(?:get|post|patch)For(?:Object|Entity)|exchange|readValue|bodyTo\w+|toEntity|body"

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        for call in file.calls:
            file.code.owner = call.owner
            if call.form != DECORATOR:
                typed = [
                    each.expr for each in call.args if ".class" in each.spelling.replace("::", ".")
                ]
            elif call.name.startswith("Json"):
                symbol = file.symbols[call.subject]
                is_type = symbol.kind in ("class", "enum") or symbol.parent == FILE
                typed = [file.code.definition(symbol if is_type else file.symbols[symbol.parent])]
            else:
                symbol = file.symbols[call.subject]
                typed = [symbol.value, *(declared for _, _, declared in symbol.params or ())]
            for expr in filter(None, typed):
                file.note(_PAYLOAD, "", line=call.line, details={"type": expr})

    def _noted(self) -> Iterator[Node]:
        for note in self.tree.find(self.name, NOTE, _PAYLOAD):
            yield from types_in(self.tree.values(note.path, note.expr("type")))

    @remembered(frozenset())
    def _exchanged(self) -> frozenset[Node]:
        return self.with_parts(self._noted())

    def entry(self, node: Node) -> str:
        if node.index == FILE or not self.is_jvm(node.path):
            return ""
        is_called = self.is_accessor(node) or self.tree.symbol(node).kind == "constructor"
        is_bound = is_called and self.parent(node) in self._exchanged()
        return "data is bound or serialised through it" * is_bound


FRAMEWORK = Payloads
