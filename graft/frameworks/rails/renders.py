"""Reading what controllers, mailers and templates render, and what tests and links request."""

import re

from graft.frameworks.core.base import URL
from graft.frameworks.rails.route_calls import VERBS
from graft.languages.builder import Draft
from graft.languages.recorder import Detail, Recorder
from graft.model import facts as f
from graft.model.calls import Argument, Call
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE

TEMPLATE, PARTIAL, LAYOUT = "template", "partial", "layout"
RECORD_PARTIAL, IMPLICIT_VIEW, IMPLICIT_LAYOUT = "record partial", "view", "implicit layout"
REQUEST, TESTED_ACTION, LOCAL = "request", "tested action", "local:"

_RENDERING = ("render", "render_to_string", "partial!")
RENDER_CALLS = r"render|render_to_string|partial!|array!|replace|append|prepend|broadcast_\w+|mail"
PARTIAL_OPTION = r"""["'](?:(?<=partial: .)|(?<=:partial => .))\w"""
_FORMS = ("button_to", "form_with", "form_tag", "form_for")
_LINKS = (*_FORMS, "link_to", "visit", "redirect_to")
_GROUPS = ("describe", "feature", "shared_examples", "shared_context", "shared_examples_for")
REQUEST_CALLS = "|".join((*VERBS, *_LINKS, *_GROUPS))

_VIEWED = ("Controller", "Mailer", "Notifier")
_COMPONENT = lazy_pattern(rb"class [\w:]*(?:Component\b| *< *[\w:]*Component)")
_PRIVATE = lazy_pattern(rb"(?m)^[ \t]*(?:private|protected)[ \t]*$")
_RESPONSE = lazy_pattern(
    rb"(?m)^(?![ \t]*#)(?!.*\breturn\b).*?(?:render|redirect|respond_|\bhead\b|\bsend_[dfs]"
    rb"|template_|\bbody\b).*(?!\n\s*return\b)$"
)
"""A line that may answer a request in place of the template, and is no early return."""
_LONGEST_LINE = 400


def read_render(call: Call, file: Recorder) -> None:
    options, first = call.keywords, call.argument(0)
    if call.name == "mail":
        _mail(call, file)
        return
    if call.name not in _RENDERING:
        if PARTIAL in options:
            listed = first if call.name == "array!" else None
            _use(file, options[PARTIAL], PARTIAL, _given(call, None, listed))
        return
    if call.receiver and not re.search(
        r"(?i)json|controller|render|view|helper", call.receiver.spelling
    ):
        return
    if first and (first.is_text or _is_parameter(first, file)):
        _use(file, first, PARTIAL if call.name == "partial!" else "", _given(call, options, None))
    if first and not first.is_text and first.expr > f.NOTHING:
        file.use_key(RECORD_PARTIAL, f"{HOLE}/{HOLE}", details={"record": first.expr})
    for option in (PARTIAL, TEMPLATE, "action", LAYOUT, "spacer_template"):
        if (given := options.get(option)) and given.texts:
            form = {"action": TEMPLATE, "spacer_template": PARTIAL}.get(option, option)
            _use(file, given, form, _given(call, None, None))


def read_partial_option(call: Call, file: Recorder) -> None:
    """A hash of options that is rendered elsewhere."""
    is_read = call.parent and PARTIAL in call.parent.keywords
    if not (is_read and call.parent and re.fullmatch(RENDER_CALLS, call.parent.name)):
        _use(file, call.args[0], PARTIAL, {})


def _is_parameter(given: Argument, file: Recorder) -> bool:
    return bool(file.code.exprs[given.origin][f.OP] == f.PARAMETER)


def _use(file: Recorder, name: Argument, form: str, given: dict[str, Detail]) -> None:
    """Without a form, the name is a template's in a controller, and elsewhere a partial's."""
    file.use_key(TEMPLATE, name, details={"form": form, **given})


def _given(
    call: Call, bare: dict[str, Argument] | None, listed: Argument | None
) -> dict[str, Detail]:
    """The template's local variables. `bare` are those of the short form, without `locals:`."""
    options = call.keywords
    named = {**(bare or {}), **(options["locals"].entries if "locals" in options else {})}
    given: dict[str, Detail] = {LOCAL + name: each.expr or "?" for name, each in named.items()}
    for option, value in (("collection", listed), ("object", None)):
        if value := value or options.get(option):
            given.update({option: value.expr or "?", "as": call.string(None, "as")})
    return given


def _mail(call: Call, file: Recorder) -> None:
    name, folder = call.keywords.get("template_name"), call.string(None, "template_path")
    if call.receiver is None and call.owner != f.FILE and (name or folder):
        action = (name.string or HOLE) if name else file.symbols[call.owner].short
        key, line = f"{folder}/{action}" if folder else action, name.line if name else 0
        file.use_key(TEMPLATE, key, line=line, details={"form": TEMPLATE})


def read_layout(call: Call, file: Recorder) -> None:
    """`layout "admin"`, or `layout :chosen_by_this_method`."""
    for given in call.args[:1]:
        if not call.keywords:
            file.note(LAYOUT, "stated")
        if given.spelling.startswith(":") and given.string:
            own = file.code.this(file.code.definition(file.symbols[call.subject]))
            file.code.read_member(own, given.string, given.line)
        elif given.is_text:
            _use(file, given, LAYOUT, {})


def read_implicit_views(file: Recorder) -> None:
    """Each public method of a controller or a mailer renders the template of its name."""
    public: dict[int, int] = {}
    for symbol in file.symbols:
        file.code.owner = symbol.index
        if symbol.kind == "class" and symbol.short.endswith(_VIEWED):
            private = _PRIVATE.search(file.text, symbol.start, symbol.end)
            public[symbol.index] = private.start() if private else symbol.end
            file.use_key(IMPLICIT_LAYOUT, f"{symbol.short}#", line=symbol.line)
        elif symbol.kind == "class" and _COMPONENT.match(file.text, symbol.start):
            file.use_key(IMPLICIT_VIEW, f"{symbol.short}#", line=symbol.line)
        elif _is_action(symbol) and symbol.start < public.get(symbol.parent, 0):
            lines = file.text[symbol.signature[1] : symbol.end].split(b"\n")
            responds = _RESPONSE.search(b"\n".join(line[:_LONGEST_LINE] for line in lines))
            key = f"{file.symbols[symbol.parent].short}#{symbol.short}"
            details = {"responds": "yes" * bool(responds)}
            file.use_key(IMPLICIT_VIEW, key, line=symbol.line, details=details)
    file.code.owner = f.FILE


def _is_action(symbol: Draft) -> bool:
    is_plain = not symbol.flags & (f.STATIC | f.HIDDEN) and symbol.short.isidentifier()
    return symbol.kind == "method" and is_plain


# --- Requests ---


def _is_in_test(call: Call, file: Recorder) -> bool:
    return call.name != "head" or call.owner == f.FILE or file.holds(b"Test <")


def read_request(call: Call, file: Recorder) -> None:
    if call.name in _GROUPS or call.receiver or (call.name in VERBS and call.block):
        return
    method, target = call.name.upper(), call.argument(0)
    if call.name in _LINKS:
        method = (call.string(None, "method") or ("POST" if call.name in _FORMS else "GET")).upper()
        if call.name in ("link_to", "button_to") and not call.block:
            target = call.argument(1)
        elif call.name in ("form_with", "form_for"):
            target = call.keywords.get("url")
            if "method" not in call.keywords and call.argument(0, "model"):
                return  # The record decides the method.
    elif call.owner == f.FILE and not any(each.name in _GROUPS for each in call.around()):
        return  # A route.
    if target is None:
        return
    details = {"method": method, "link": "yes" * (call.name in _LINKS and call.name != "visit")}
    helper = target.call.name if target.call else target.spelling
    if re.fullmatch(r"\w+_(path|url)", helper) and not target.is_text:
        if method != "GET":
            file.use_key(REQUEST, helper, line=target.line, details=details)
    elif target.spelling.startswith(":") and call.name in VERBS and _is_in_test(call, file):
        groups = [each.args[0] for each in call.around() if each.name in _GROUPS and each.args]
        described = next((each.expr for each in groups if not each.is_text), 0)
        file.use_key(TESTED_ACTION, target, details={"controller": described})
    elif isinstance(start := target.text[0], str) and start.startswith("/"):
        file.use_key(URL, target, details=details)
