"""Generated types and fields, and procedures' names in strings, bound to their .proto file.

Code uses what was generated, so a change of a message reaches its users by way of these.
"""

from collections.abc import Iterator

from graft.frameworks.core.base import Targets
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import UNKNOWN
from graft.frameworks.protobuf.schema import last_of, plain
from graft.frameworks.protobuf.stubs import STUB, StubUser, is_stub
from graft.languages.builder import Draft
from graft.languages.plain import proto as p
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern

_COPY, _PROCEDURE = "generated from", "rpc procedure"
_SOURCE = lazy_pattern(rb"(?i)(?:source:|generated from (?:protobuf )?file) \"?([\w./-]+\.proto)")
_PATH = lazy_pattern(r"/?([\w.]+)/(\w+)")
_GO_FIELD = lazy_pattern(rb'`protobuf:"[^"`]*?\bname=(\w+)')
_KINDS = (p.MESSAGE, p.ENUM, f.FIELD)


class Generated(StubUser):
    strings = r"""["']/(?:[a-z]\w{0,40}\.){1,8}[A-Z]\w{0,80}/[A-Z]"""

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if (named := _PATH.fullmatch(call.args[0].string or "")) and not is_stub(file):
            file.use_key(_PROCEDURE, named[2], details={"service": named[1]})

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        if not is_stub(file):
            return
        file.note(STUB, "", line=1)
        if source := _SOURCE.search(file.text, 0, 4000):
            for symbol, names in _copies(file):
                file.code.owner, details = symbol.index, {"source": source[1].decode()}
                file.use_key(_COPY, names, line=symbol.line, details=details)
            file.code.owner = f.FILE

    def targets(self, use: Fact) -> Targets:
        """What is left over may be harmless, so none of it is surely broken."""
        if use.kind == _PROCEDURE:
            full = use.text("service")
            named = self.schema.services(last_of(full), "", use.path)
            found = self.schema.rpcs([e for e in named if e.declaration.key == full], use.key)
            return found if isinstance(found, list) else UNKNOWN
        source, wanted = "/" + use.text("source"), plain(use.key)
        return [
            each.node
            for kind in _KINDS
            for each in self.schema.by_last_name(kind).get(last_of(wanted), ())
            if f"/{each.path}".endswith(source)
            and plain(self.tree.symbol(each.node).name) == wanted
        ] or UNKNOWN

    def keys(self, node: Node) -> Iterator[tuple[str, str]]:
        for each in self.schema.declarations_of(node):
            yield _PROCEDURE if each.kind == p.RPC else _COPY, last_of(each.key)


def _copies(file: Recorder) -> Iterator[tuple[Draft, str]]:
    """The generated types and their fields, each with its name in the .proto file."""
    messages: dict[int, str] = {}
    for symbol in file.symbols:
        head = file.text[symbol.start : min(symbol.end, symbol.start + 400)]
        if symbol.kind in f.TYPE_KINDS and symbol.parent == f.FILE and _is_message(symbol, head):
            messages[symbol.index] = symbol.short.replace("_", ".")
            yield symbol, messages[symbol.index]
        elif symbol.kind == f.FIELD and symbol.parent in messages:
            if tag := _GO_FIELD.search(head):
                yield symbol, f"{messages[symbol.parent]}.{tag[1].decode()}"
            elif file.dialect != "go":
                yield symbol, f"{messages[symbol.parent]}.{symbol.short}"


def _is_message(symbol: Draft, head: bytes) -> bool:
    if symbol.kind in ("enum", "interface"):
        return symbol.kind == "enum" or (b"(" not in head and not symbol.short.startswith("is"))
    marks = (b"protoimpl.MessageState", b"Message<", symbol.short.encode() + b" int32")
    return any(mark in head for mark in marks)


FRAMEWORK = Generated
