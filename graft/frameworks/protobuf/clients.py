"""A client that is made from a generated stub has its service's rpcs as members."""

import re
from collections.abc import Iterator

from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import (
    MISSING,
    UNKNOWN,
    Absent,
    Definition,
    Instance,
    Returns,
    Typed,
    Value,
    Values,
)
from graft.frameworks.protobuf.schema import last_of
from graft.frameworks.protobuf.stubs import StubUser, is_stub
from graft.languages.plain import proto as p
from graft.languages.recorder import Recorder
from graft.model.calls import Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern

_CLIENT = "protobuf.clients:Client"
_FACTORIES = r"create(?:Promise|Callback)?Client|useClient"
_CONSTRUCTORS = r"([A-Z]\w*?)(?:Stub|(?:Promise)?Client(?:Impl|Sync)?)"
_JAVA = r"new(?:Blocking(?:V2)?|Future)?Stub"
_OWN_MEMBERS = lazy_pattern(r"close|waitForReady|getChannel|getCallOptions|then|[_$]\w*")
_SUFFIXES = ("", "Async")


class Clients(StubUser):
    calls = f"{_FACTORIES}|{_CONSTRUCTORS}|{_JAVA}"
    results = supplied = calls + "|create"
    arguments = r"(?<=\.create)\(\s*+\w+Definition,"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        stub, name = call.callee, ""
        if re.fullmatch(_JAVA, call.name):
            name = call.receiver.spelling.removesuffix("Grpc") if call.receiver else ""
        elif named := re.fullmatch(_CONSTRUCTORS, call.name):
            name = named[1]
        elif call.args and call.args[0].expr:
            stub, name = call.args[0].expr, call.args[0].spelling.removesuffix("Definition")
        if re.fullmatch(r"[\w.]+", name) and not is_stub(file):
            name = file.code.renamed.get(name, name)
            file.result("client", last_of(name), {"stub": stub})

    def value(self, result: Fact) -> Values:
        services = tuple(Instance(each.declaration.node) for each in self.services(result))
        return (Typed(_CLIENT, (services,)),) if services else ()

    def member(self, owner: Value, name: str) -> Values:
        if type(owner) is not Typed:
            return ()
        services = [self.schema.service_at(e.node) for e in owner.args[0] if type(e) is Instance]
        for suffix in _SUFFIXES:
            found = self.schema.rpcs(services, name.removesuffix(suffix))
            if found and not isinstance(found, Absent):
                return tuple(map(Definition, found))
        if re.match("[Ww]ith[A-Z]", name):
            return (Returns((owner,)),)
        return (MISSING if found is MISSING and not _OWN_MEMBERS.fullmatch(name) else UNKNOWN,)

    def names(self, node: Node) -> Iterator[str]:
        for each in self.schema.declarations_of(node):
            name = last_of(each.key) if each.kind == p.RPC else ""
            camel = re.sub(r"_(\w)", lambda letter: letter[1].upper(), name)
            for spelled in (camel[:1].lower() + camel[1:], camel[:1].upper() + camel[1:]):
                yield from (spelled + suffix for suffix in _SUFFIXES if name)


FRAMEWORK = Clients
