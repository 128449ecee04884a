"""The methods that serve rpcs: those of a type that extends a generated base, or is registered."""

import re
from collections.abc import Iterator, Mapping, Sequence

from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Definition, Instance
from graft.frameworks.protobuf.schema import Service, last_of, plain
from graft.frameworks.protobuf.stubs import StubUser, is_stub
from graft.languages.builder import Draft
from graft.languages.plain import proto as p
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import Argument, Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import KEY_USE, NOTE
from graft.model.roles import TEST, role_of

_SERVES, _SERVED = "rpc server", "served rpc"
_BASES = {
    "go": r"Unimplemented(\w+)(?:Server|Handler)",
    "python": r"(\w+)Servicer",
    "java": r"(\w+)ImplBase",
    "kotlin": r"(\w+?)(?:Coroutine)?ImplBase",
    "csharp": r"(\w+)Base",
}
_REGISTERS = r"Register(\w+?)(?:Handler)?Server|New(\w+)Handler|add_(\w+)Servicer_to_server"
_GO_HANDLER = lazy_pattern(
    rb"\(\s*+(?:\w+ )?(?:context\.Context,\s*+(?:\w+ )?\*(?:\w+\.|\w+Req)"
    rb"|(?:\*[\w.]+,\s*+(?:\w+ )?)?[\w.]+Server[\[)])"
)
"""How its parameters start: with a context and a message, or with a stream."""
_DEFINITION = lazy_pattern(r"(\w+?)(?:\.service|Definition)?$")


class Handlers(StubUser):
    calls = r"Register\w+Server|New\w+Handler|add_\w+Servicer_to_server|addService"
    arguments = r"(?<=outer\.service)\(|(?<=erver\.add)\(\w+Definition,"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if is_stub(file) or not call.args:
            return
        if named := re.fullmatch(_REGISTERS, call.name):
            server = _value_of(call, -1 if call.name.startswith("Register") else 0, file)
            details = {"stub": call.callee, "type": server}
            file.note(_SERVES, next(filter(None, named.groups())), details=details)
        elif call.name in ("addService", "service", "add") and len(call.args) > 1:
            _register_object(call.args[0], call.args[1], file)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        if file.dialect not in _BASES or is_stub(file):
            return
        code, servers = file.code, set()
        for line, owner, kind, named, _ in code.uses():
            base = code.exprs[named] if kind == f.EXTENDS else (f.UNKNOWN,)
            name = base[1] if base[f.OP] == f.NAME else base[-1] if base[f.OP] == f.MEMBER else ""
            if owner != f.FILE and (service := re.fullmatch(_BASES[file.dialect], name)):
                code.owner = owner
                details = {"stub": named, "type": _instance_of(file, file.symbols[owner])}
                file.note(_SERVES, service[1], line=line, details=details)
                servers.add(owner)
        for symbol in file.symbols:
            is_go = file.dialect == "go" and symbol.kind == "method" and _may_serve(symbol, file)
            if is_go or (symbol.kind == "method" and symbol.parent in servers):
                code.owner, held = symbol.index, _instance_of(file, file.symbols[symbol.parent])
                file.use_key(_SERVED, symbol.short, line=symbol.line, details={"type": held})
        code.owner = f.FILE

    # --- For each tree ---

    def _types(self, fact: Fact) -> list[Node]:
        held = self.tree.values(fact.path, fact.expr("type"))
        found = [each.node for each in held if isinstance(each, Instance | Definition)]
        return [each for each in found if each.path not in self.stubs()]

    @remembered({})
    def _served(self) -> Mapping[Node, Sequence[Service]]:
        """The services of each type."""
        found: dict[Node, dict[Node, Service]] = {}
        for note in self.find(NOTE, _SERVES):
            for service in self.services(note):
                for each in self._types(note):
                    found.setdefault(each, {})[service.declaration.node] = service
        return {each: list(services.values()) for each, services in found.items()}

    @remembered(())
    def _servers(self, service: str, path: str) -> Sequence[Node]:
        """Of any copy of a service, without those that stand in for the real one in tests."""
        return [
            each
            for each, services in self._served().items()
            if any(one.declaration.key == service for one in services)
            and (role_of(each.path) != TEST or role_of(path) == TEST)
        ]

    def _methods(self, server: Node, rpc: str) -> list[Node]:
        owner = Definition(server) if server.index == f.FILE else Instance(server)
        for name in dict.fromkeys((rpc, rpc[:1].upper() + rpc[1:], rpc[:1].lower() + rpc[1:])):
            members = self.tree.member(server.path, owner, name)
            found = [each.node for each in members if type(each) is Definition]
            if found := [each for each in found if each.path not in self.stubs()]:
                return found
        return []

    def _serving(self, service: Node, rpc: str) -> Targets:
        """The methods that a call of an rpc runs."""
        full = self.schema.service_at(service).declaration.key
        servers = self._servers(full, service.path)
        found = [each for server in servers for each in self._methods(server, rpc)]
        listed = [
            note
            for note in self.find(NOTE, _SERVED)
            if plain(note.key) == plain(rpc)
            and any(each.declaration.key == full for each in self.services(note))
        ]
        found += [n for note in listed for n in self.tree.definitions(note.path, note.expr("by"))]
        return list(dict.fromkeys(found)) or (MISSING if servers and not listed else ())

    def targets(self, use: Fact) -> Targets:
        if use.kind == p.HANDLER:
            return self._serving(self.schema.parent(use.node), use.key)
        if use.text("service"):
            return self.schema.rpcs(self.services(use), use.key)
        types = self._types(use)
        services = [each for server in types for each in self._served().get(server, ())]
        found = self.schema.rpcs(services, use.key)
        if found is not MISSING:
            return found
        # A method may outlive its rpc. It is broken if an rpc with its request is left unserved.
        start, end = self.tree.symbol(use.node).signature
        words = set(
            re.findall(r"\w+", self.tree.view.source(use.path)[start:end].decode("latin-1"))
        )
        unserved = (
            rpc.text("request")
            for service in services
            for rpc in service.rpcs.values()
            if not self._methods(types[0], last_of(rpc.key))
        )
        is_untyped = use.path.endswith(".py")
        return MISSING if any(is_untyped or each in words for each in unserved) else UNKNOWN

    def keys(self, node: Node) -> Iterator[tuple[str, str]]:
        if node.index != f.FILE and self.tree.symbol(node).kind in f.CALLABLE_KINDS:
            # JavaScript may list a function under another name.
            is_listed = any(each.path == node.path for each in self.find(NOTE, _SERVED))
            yield p.HANDLER, "" if is_listed else self.tree.symbol(node).short
        for each in self.schema.declarations_of(node):
            if each.kind == p.RPC:
                yield _SERVED, last_of(each.key)

    def entry(self, node: Node) -> str:
        uses = (e for e in self.tree.facts(node.path, KEY_USE, self.name) if e.node == node)
        if any(each in self._outside_servers() for use in uses for each in self._types(use)):
            return "may serve an rpc that is declared outside the repository"
        return "serves rpcs" if node in self._served() else ""

    @remembered(frozenset())
    def _outside_servers(self) -> frozenset[Node]:
        notes = self.tree.find(self.name, NOTE, _SERVES)
        outside = (e for e in notes if self.home(e.path, e.expr("stub")) and not self.services(e))
        return frozenset(each for note in outside for each in self._types(note))


def _value_of(call: Call, position: int, file: Recorder) -> int:
    """An argument's value. An `Argument` has none for a literal such as `&server{}`."""
    exprs = file.code.exprs
    is_call = exprs[call.result][f.OP] == f.CALL
    args = f.args_of(exprs[f.operands(exprs[call.result])[1]]) if is_call else None
    return args.values[position] if args and args.values else call.args[position].expr


def _instance_of(file: Recorder, symbol: Draft) -> int:
    code = file.code
    return code.instance(symbol.value if symbol.kind == f.EXTENSION else code.definition(symbol))


def _may_serve(method: Draft, file: Recorder) -> bool:
    if method.flags & f.ABSTRACT or not method.short[:1].isupper():
        return False
    name = f" {method.short}(".encode()
    at = file.text.find(name, *method.signature)
    return at >= 0 and bool(_GO_HANDLER.match(file.text, at + len(name) - 1))


def _register_object(service: Argument, server: Argument, file: Recorder) -> None:
    """JavaScript's `addService(Shop.service, {getHen})`, and its kin."""
    if not (named := _DEFINITION.search(service.spelling)):
        return
    details = {"stub": service.expr, "service": named[1]}
    file.note(_SERVES, named[1], details={**details, "type": server.expr})
    for key, handler in server.pairs:
        if key.string:
            file.use_key(_SERVED, key, details=details)
            file.note(_SERVED, key, details={**details, "by": handler.expr})


FRAMEWORK = Handlers
