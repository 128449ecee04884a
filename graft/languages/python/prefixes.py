"""The prefixes that a file gives its own routes, in Flask, FastAPI and Django."""

import re
from typing import TYPE_CHECKING

from tree_sitter import Node

from graft.languages.routes import Routers
from graft.model.facts import FILE

if TYPE_CHECKING:
    from graft.languages.python.calls import Calls

_ROUTER_CALL = rb"\b(?:APIRouter|Blueprint|FastAPI|Flask|include_router|register_blueprint)\("
_ROUTER_OF = rb"([\w.]+)\.\w+\s*\("


def add_prefixes(walker: "Calls", root: Node) -> None:
    routes = [(each.start, each) for each in walker.symbols if each.kind == "route"]
    if not routes:
        return
    routers = Routers()
    calls = [(each.end() - 1, None) for each in re.finditer(_ROUTER_CALL, walker.text)]
    for start, route in sorted([*calls, *routes], key=lambda each: each[0]):
        if route is None:
            _read_call(walker, routers, root.named_descendant_for_byte_range(start, start + 1))
        elif receiver := re.match(_ROUTER_OF, walker.text[start : route.end]):
            routers.add(receiver[1].decode(), route)
        elif route.parent != FILE and (outer := walker.symbols[route.parent]).kind == "route":
            path = outer.name.partition(" ")[2].removesuffix("/") + "/"
            route.name = route.short = route.name.replace(" /", " " + path, 1)
    routers.settle(keeps_slash=True)


def _read_call(walker: "Calls", routers: Routers, arguments: Node | None) -> None:
    call = arguments.parent if arguments and arguments.type == "argument_list" else None
    if call is None or call.parent is None:
        return
    holder, _, name = walker.spell_field(call, "function").rpartition(".")
    given = walker.parts(arguments)
    prefix = walker.string(walker.keyword(given, "prefix") or walker.keyword(given, "url_prefix"))
    if name[0].isupper():
        routers.declare(walker.spell_field(call.parent, "left"), prefix or "")
    elif given:
        replaces = name == "register_blueprint" and prefix is not None
        routers.mount(holder, prefix or "", walker.spell(given[0]), replaces)
