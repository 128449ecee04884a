"""The Go code that parses and executes templates, and gives them functions."""

import re
from collections.abc import Iterator, Mapping

from graft.languages.arguments import joined
from graft.languages.plain.gotemplate import EXTENSIONS, TEMPLATE
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import STRING, Argument, Call
from graft.model.patterns import lazy_pattern
from graft.model.records import Text, written

ALIAS = "template set"
"""The note of a file that is parsed into a set which a map keeps under another name."""
ENDING = "(?:{})".format("|".join(map(re.escape, EXTENSIONS)))
PARSERS = {"ParseFiles": 0, "LoadHTMLFiles": 0, "ParseFS": 1, "AddFromFiles": 1, "AddFromFS": 2}
"""With the position of the first file."""
RENDERERS = "ExecuteTemplate|Lookup|HTML|Render"
FUNCTION_MAPS = r"FuncMap\{\}|Funcs|SetFuncMap|AddFuncMap|AddFunc"

_KEPT_AS = lazy_pattern(rb'(?:\[\s*"([^"\n]+)"\s*\]\s*(?:,\s*\w+\s*)?=|"([^"\n]+)":)[\w\s.(]*$')
_ENTRY = lazy_pattern(rb'\w\[(?:"([^"\n]+)"|(?:\w+\.)?([A-Z]\w*))\]\.Execute\w*$')
_LOOK_BACK = 200


def read(file: Recorder) -> None:
    seen: set[int] = set()
    """Where the strings and keys start that a call has accounted for."""
    uses = file.code.uses() if file.holds(b"].Execute") else ()
    named = {(line, _last_name(file.code.exprs[e])): e for line, _, _, e, _ in uses}
    for call in sorted(file.calls, key=lambda each: each.form == STRING):
        file.call, file.code.owner = call, call.owner
        if call.form == STRING:
            if call.line not in seen and file.holds(b'/template"') and call.args[0].string:
                file.use_key(TEMPLATE, call.args[0], details={"maybe": "yes"})
        elif call.name in PARSERS:
            _parse(call, file)
        elif re.fullmatch(FUNCTION_MAPS, call.name):
            _declare_functions(call, file, seen)
        elif re.fullmatch(RENDERERS, call.name):
            for given in _names(call):
                for text in _paths(given):
                    file.use_key(TEMPLATE, text[0], line=text[1], details={"call": call.name})
        if call.name.startswith("Execute"):
            _looked_up(call, file)
            _picked(call, file, named)
        if call.form != STRING:
            seen.update(line for given in call.args for e in given.each for _, line in _paths(e))
    file.call, file.code.owner = None, f.FILE


def _names(call: Call) -> list[Argument]:
    """The arguments that name templates. A status or a writer may come first."""
    args = call.args
    if call.name == "Lookup" or call.receiver is None:
        return args[:1] if call.receiver else []
    if call.name == "ExecuteTemplate":
        return args[1:2]
    if len(args) > 1 and not args[0].is_text:
        return args[-2:-1] if len(args) > 2 else args[:1]
    return [*args[:1], *args[2:3]] if call.name == "Render" else []


def _paths(given: Argument) -> list[tuple[Text, int]]:
    """Its strings, also where `filepath.Join` makes one."""
    if given.call is None or given.call.name != "Join" or not given.call.args:
        return given.texts
    parts = [part for each in given.call.args for part in (("/",), each.text)]
    return [(joined(*parts[1:]), given.call.args[-1].line)]


def _parse(call: Call, file: Recorder) -> None:
    start = call.span.start
    kept = _KEPT_AS.search(file.text, max(0, start - _LOOK_BACK), start)
    alias = (kept[1] or kept[2]).decode(errors="replace") if kept else ""
    alias = (call.name.startswith("Add") and call.string(0)) or alias
    for given in call.args[PARSERS[call.name] :]:
        for text, line in (path for each in given.each for path in _paths(each)):
            if "*" not in written(text):
                file.use_key(TEMPLATE, text, line=line, details={"file": "yes"})
                if alias:
                    file.note(ALIAS, alias, details={"file": text})


def _last_name(expr: f.Expr) -> str:
    return next((part for part in expr if isinstance(part, str)), "")


def _picked(call: Call, file: Recorder, named: Mapping[tuple[int, str], int]) -> None:
    """`pages["a.html"].Execute`, or the same with a constant. `named` is by line and name."""
    if entry := _ENTRY.search(file.text, call.span.start, call.name_end):
        literal, constant = (each.decode(errors="replace") for each in entry.groups(b""))
        line = file.line_at(entry.start())
        file.use_key(TEMPLATE, literal or named.get((line, constant), 0), line=line)


def _looked_up(call: Call, file: Recorder) -> None:
    """A function that executes `cache[page]` takes a template's name as `page`."""
    if call.owner == f.FILE:
        return
    code, function = file.code, file.symbols[call.owner]
    params = (function.params or ())[bool(function.flags & f.TAKES_SELF) :]
    for position, (name, _, held) in enumerate(params):
        if name and f.foreign_name(code.exprs[held]) == "string":
            pattern = re.compile(rb'\w\[%s(?:\s*\+\s*"([\w.]+)")?\]' % name.encode())
            if found := pattern.search(file.text, function.start, call.span.end):
                given = code.expr(f.PARAMETER, code.definition(function), position)
                key = joined((given,), ((found[1] or b"").decode(),))
                file.use_key(TEMPLATE, key, line=file.line_at(found.start()))


def _declare_functions(call: Call, file: Recorder, seen: set[int]) -> None:
    for name, function in _functions(call):
        if name.string and -name.span.start not in seen:
            seen.add(-name.span.start)
            span = file.span(name.span.start, max(name.span.end, function.span.end))
            symbol = file.declare("function", name.string, span=span, uses=[function])
            if function.expr > f.NOTHING:
                symbol.value = file.code.expr(f.CALL, function.expr, 0)


def _functions(call: Call) -> Iterator[tuple[Argument, Argument]]:
    if call.name == "AddFunc" and len(call.args) == 2:
        yield call.args[0], call.args[1]
    yield from call.pairs
    for given in call.args:
        yield from given.pairs
