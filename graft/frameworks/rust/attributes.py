"""Routes that an attribute declares, as in Actix and Rocket. The function stands for a router."""

import re

from graft.frameworks.core.routing import declare_route
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import Call, Span


def declare_attribute(call: Call, file: Recorder) -> None:
    given = call.keywords.get("uri") or call.keywords.get("path") or call.argument(0)
    if given is None or (path := given.string) is None:
        return
    methods = [call.name]
    if call.name == "route":
        stated = [value for key, value in call.pairs if key.string == "method"]
        methods = [each.string or each.spelling for each in stated or call.args[:1]]
    function = file.code.definition(file.symbols[call.subject])
    for method in filter(str.isalpha, methods):
        # What follows Rocket's `?` names the query's parameters.
        whole = re.sub(r"\?(?:<.*|[\w&=]+(?:&<.*)?)$", "", path)
        declare_route(file, method.upper(), whole, [function], None, {"holder": function})


def named_in(file: Recorder, span: Span, owner: int, kind: int) -> list[int]:
    """The expressions that a symbol calls or reads on some lines. A method is none of them."""
    return [
        named
        for _, user, used_as, named, _ in file.uses_on(span.line, span.end_line)
        if (user, used_as) == (owner, kind) and _is_path(file, named)
    ]


def _is_path(file: Recorder, number: int) -> bool:
    exprs = file.code.exprs
    while exprs[number][f.OP] == f.MEMBER:
        number = f.operands(exprs[number])[0]
    return exprs[number][f.OP] in (f.NAME, f.MODULE, f.DEF)
