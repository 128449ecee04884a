"""Go's calls of rpcs. A client is often a field, so each call is judged by what it resolves to."""

from collections.abc import Iterator

from graft.frameworks.core.base import Targets
from graft.frameworks.core.tree import Fact
from graft.frameworks.protobuf.schema import last_of
from graft.frameworks.protobuf.stubs import StubUser, is_stub
from graft.languages.plain import proto as p
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern

_CALL = "rpc call"
_WITH_CONTEXT = lazy_pattern(
    rb"\.\s*+([A-Z]\w++)\(\s*+(?:\w*[cC]tx\b|context\.|\w+\.Context\(\)|c,)"
)
_CLIENT = lazy_pattern(r"(?:^|\.)(?:New)?(\w+?)(?:Protobuf|JSON)?Client(?:\(\))?\.\w+$")


class GoCalls(StubUser):
    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        names = (
            set() if is_stub(file) else {each.decode() for each in _WITH_CONTEXT.findall(file.text)}
        )
        code = file.code
        for line, owner, kind, named, _ in code.uses() if names else ():
            if kind == f.CALLS and code.exprs[named][f.OP] == f.MEMBER:
                _, receiver, name = code.exprs[named]
                if name in names and code.exprs[receiver][f.OP] != f.MODULE:
                    code.owner = owner
                    file.use_key(_CALL, name, line=line, details={"stub": named})
        code.owner = f.FILE

    def targets(self, use: Fact) -> Targets:
        callee = use.expr("stub")
        if (home := self.home(use.path, callee)) is None:
            return ()
        named = [self.tree.symbol(each).name for each in self.tree.definitions(use.path, callee)]
        for spelled in named or home.split():
            if client := _CLIENT.search(spelled):
                return self.schema.rpcs(self.schema.services(client[1], home, use.path), use.key)
        return ()

    def keys(self, node: Node) -> Iterator[tuple[str, str]]:
        for each in self.schema.declarations_of(node):
            if each.kind == p.RPC:
                yield _CALL, last_of(each.key)


FRAMEWORK = GoCalls
