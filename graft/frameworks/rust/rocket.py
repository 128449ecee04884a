"""Rocket's routes: attributes, the lists that `routes!` makes of them, and their mounts."""

import re

from graft.frameworks.core.handed_routers import HandedRouters
from graft.frameworks.core.tree import Fact
from graft.frameworks.rust.attributes import declare_attribute, named_in
from graft.frameworks.rust.chains import VERBS
from graft.languages.arguments import joined
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import DECORATOR, Argument, Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import Text

_LISTS_ROUTES = lazy_pattern(rb"->\s*+(?:\w+<\s*+)?Vec<\s*+(?:rocket::)?Route\s*+>")
_HANDLER = lazy_pattern(rb"(?:\w++::)*+\w++")
_COMMENT = lazy_pattern(rb"//.*")


class Rocket(HandedRouters):
    packages = ("rocket", "rocket_okapi")
    results = "routes!|openapi_get_routes!"
    calls = f"{results}|mount"
    decorators = f"{VERBS}|route"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form == DECORATOR:
            declare_attribute(call, file)
        elif call.name != "mount":
            _list(call, file)
        elif len(call.args) == 2:
            given = call.args[1]
            function = given.call.callee if given.call else None
            file.mount(None, given.source, _base(call.args[0]), {"function": function})

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        """A function that returns routes has those of each function that it calls."""
        for symbol in file.symbols if file.holds(b"Route>") else ():
            if _lists_routes(file, symbol.index):
                file.code.owner, holder = symbol.index, file.code.definition(symbol)
                for called in named_in(file, file.span_of(symbol), symbol.index, f.CALLS):
                    file.mount(None, None, "", {"holder": holder, "function": called}, symbol.line)
        file.code.owner = f.FILE

    def confirms(self, fact: Fact) -> bool:
        """Its macros are often in scope through `#[macro_use]`, so they resolve to nothing."""
        origins = self.tree.origins(fact.path, fact.record.evidence) if fact.kind == "route" else ()
        is_other = any(each.startswith(("actix", "ntex", "poem", "salvo")) for each in origins)
        return not is_other and self.is_used(fact.path)

    def entry(self, node: Node) -> str:
        if node.index == f.FILE or not self.tree.symbol(node).flags & f.WRAPPED:
            return ""
        symbol = self.tree.symbol(node)
        attributes = self.tree.view.source(node.path)[symbol.start : symbol.signature[0]]
        is_launched = re.search(rb"#\[(?:rocket::)?launch\]", attributes)
        return "Rocket launches it" if is_launched else ""


def _lists_routes(file: Recorder, owner: int) -> bool:
    return owner != f.FILE and bool(_LISTS_ROUTES.search(file.text, *file.symbols[owner].signature))


def _list(call: Call, file: Recorder) -> None:
    code = file.code
    is_returned = _lists_routes(file, call.owner)
    holder = code.definition(file.symbols[call.owner]) if is_returned else None
    listed = _COMMENT.sub(b"", file.text[call.name_end : call.span.end])
    for path in _HANDLER.findall(listed):
        details = {"holder": holder, "function": code.named(path.decode().replace("::", "."))}
        file.mount(None if is_returned else call.result, None, "", details)


def _base(given: Argument) -> Text:
    """A string, or `[base, "/api"].concat()`."""
    call = given.call
    if call and call.name == "concat" and call.receiver and call.receiver.items:
        return joined(*(each.text for each in call.receiver.items))
    return given.text


FRAMEWORK = Rocket
