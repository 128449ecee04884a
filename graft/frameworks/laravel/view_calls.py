"""Reading the calls and the Blade directives that name a view or a part of one."""

import re

from graft.frameworks.laravel.project import camel, is_directive, is_helper, place_in
from graft.frameworks.php.base import holder, is_class, variables_in
from graft.languages.recorder import Detail, Recorder
from graft.model import facts as f
from graft.model.calls import Argument, Call
from graft.model.patterns import lazy_pattern

VIEW, BLOCK, PAGE, MACRO = "view", "block", "Inertia page", "macro"
COMPONENT, LIVEWIRE, DIRECTIVE = "component", "livewire", "directive"
FOLDER, ALIAS, SHARED, BOUND = "view folder", COMPONENT, "shared variable", "attribute"

_INCLUDES = {"includeWhen": 1, "includeUnless": 1, "each": 0, "component": 0, "componentFirst": 0}
_INCLUDES |= dict.fromkeys(("include", "includeIf", "includeFirst", "includeIsolated"), 0)
_INCLUDES |= {"extends": 0, "extendsFirst": 0}
"""The position of the name. The variables follow it."""
_FILLS = {"section": 0, "push": 0, "prepend": 0, "pushOnce": 0, "prependOnce": 0, "pushIf": 1}
_ON_FACTORY = ("make", "first", "exists", "composer", "creator", "renderEach")
_OF_CONTENT = ("view", "text", "markdown", "html")
_RENDERS = "view|markdown|text|loadView|assertViewIs|links|layout|send|default(?:Simple)?View"
WATCHED = "|".join(
    (
        *(*_INCLUDES, *_FILLS, *_ON_FACTORY, _RENDERS),
        "yield|stack|inject|livewire|Content|with|share|render|inertia|directive|if",
        "loadViewsFrom|addNamespace|addLocation|anonymousComponentPath",
    )
)
_SECTION_END = lazy_pattern(rb"@(show|stop|endsection|append|overwrite|section)\b")


def record(call: Call, file: Recorder) -> None:
    if call.name == "Content":
        for name in _OF_CONTENT:
            _use(file, call.argument(0 if name == VIEW else None, name), call.keywords.get("with"))
    elif not call.args:
        return
    elif call.name.startswith(":"):
        file.computed(BOUND, "$" + camel(call.name[1:]), details={"value": call.args[0].expr})
    elif is_directive(call, file):
        _directive(call, file)
    elif holder(call) in ("Blade", "$blade", "Livewire"):
        _register(call, file)
    elif call.name in ("loadViewsFrom", "addNamespace", "addLocation"):
        is_named_first = call.name == "addNamespace"
        place = place_in(file, call.argument(int(is_named_first)))
        if place and "ang" not in holder(call) and "ranslat" not in holder(call):
            file.note(FOLDER, call.argument(int(not is_named_first)), details={"path": place})
    else:
        _render(call, file)


def _render(call: Call, file: Recorder) -> None:
    name, args, on = call.name, call.args, holder(call)
    is_factory = on in ("View", "view", "$this->view", "$factory")
    if name == "inertia" or (name == "render" and on in ("Inertia", "inertia")):
        for page in args[on == "Route" :][:1]:
            file.use_key(PAGE, page)
    elif name == "share" and is_factory:
        for variable, value in _variables(file, *args[:2]).items():
            file.note(SHARED, variable, details={"value": value})
    elif name in _ON_FACTORY and is_factory:
        is_drawn = name in ("make", "first")
        for each in args[0].each:
            if "*" not in (each.string or ""):
                _use(file, each, call.argument(1) if is_drawn else None, name != "make")
    elif name == VIEW and on == "Route":
        _use(file, call.argument(1), call.argument(2))
    elif name == VIEW or (re.fullmatch(_RENDERS, name) and _takes_view(call, file)):
        for each in [*args[0].entries.values(), *args[0].items] or args[:1]:
            _use(file, each, call.argument(1))


def _takes_view(call: Call, file: Recorder) -> bool:
    if is_helper(call, file):
        return False
    if call.name in ("markdown", "text"):
        return holder(call) != "Str" and (file.holds(b"Mailable") or file.holds(b"MailMessage"))
    if call.name == "layout":
        return any(each.name == VIEW for each in call.earlier())
    return call.name != "send" or (holder(call) == "Mail" and len(call.args) > 1)


def _use(
    file: Recorder,
    name: Argument | None,
    data: Argument | None,
    is_optional: bool = False,
    more: dict[str, Detail] | None = None,
) -> None:
    if name is None or file.call is None:
        return
    given = _variables(file, data) if data else {}
    for later in file.call.later():
        given |= _variables(file, *later.args[:2]) if later.name == "with" and later.args else {}
    file.use_key(VIEW, name, details={**given, "optional": "yes" * is_optional, **(more or {})})


def _variables(file: Recorder, data: Argument, value: Argument | None = None) -> dict[str, int]:
    return {f"${name}": expr for name, expr in variables_in(file, data, value).items()}


def _directive(call: Call, file: Recorder) -> None:
    name, first, code = call.name, call.args[0], file.code
    if name == "each":
        each = call.argument(1)
        item = {f"${call.string(2)}": each and code.part(each.expr, f.EACH)}
        _use(file, first, None, more={**item})
        if not (call.string(3) or "").startswith("raw|"):
            _use(file, call.argument(3), None)
    elif name == "component" and is_class(first):
        return
    elif name in _INCLUDES and (named := call.argument(_INCLUDES[name])):
        inherits = not name.startswith("component") and name != "includeIsolated"
        more: dict[str, Detail] = {"inherits": "yes" * inherits}
        more["layout"] = "yes" * name.startswith("extends")
        for each in named.each:
            data = call.argument(_INCLUDES[name] + 1)
            _use(file, each, data, name.endswith(("If", "First")), more)
    elif name == "livewire" and first.is_text:
        file.use_key(LIVEWIRE, first)
    elif name == "inject" and (service := call.argument(1)):
        *spaces, short = (service.string or "").strip("\\").split("\\")
        written = code.member(code.expr(f.MODULE, ".".join(spaces)), short) if spaces else 0
        value = code.read_type(service.expr if is_class(service) else written, service.line)
        file.note(SHARED, f"${first.string}", details={"value": value})
    elif name in ("yield", "stack") and first.string:
        file.declare(BLOCK, first.string, key=_block_key(name, first.string))
    elif name in _FILLS and (block := call.string(_FILLS[name])):
        end = _SECTION_END.search(file.text, call.span.end) if name == "section" else None
        if end and end[1] == b"show" and len(call.args) == 1:
            file.declare(BLOCK, block, span=file.span(call.span.start, end.end()))
        else:
            file.use_key(BLOCK, _block_key(name, block))


def _block_key(directive: str, name: str) -> str:
    """Stacks and sections have names of their own."""
    return name if directive in ("yield", "section") else f"stack {name}"


def _register(call: Call, file: Recorder) -> None:
    first, second = call.args[0], call.argument(1)
    if call.name in (DIRECTIVE, "if") and first.string:
        file.declare(MACRO, first.string, uses=call.args[1:])
    elif call.name == COMPONENT and second:
        alias, meant = (
            (second, first) if is_class(first) or "." in (first.string or "") else (first, second)
        )
        file.note(ALIAS, alias, details={"class": meant.expr, "view": meant.string})
    elif call.name == "anonymousComponentPath" and second:
        file.note(FOLDER, second, details={"path": place_in(file, first)})
