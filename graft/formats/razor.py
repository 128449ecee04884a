"""Razor's markup: pages, sections, components, and the attributes of tag helpers."""

import re

from graft.languages.razor.scanner import Scanner
from graft.languages.razor.walk import MODEL
from graft.languages.recorder import Details, Recorder
from graft.languages.walker import spaces_for
from graft.model.patterns import lazy_pattern

FRAMEWORK = "aspnet.views"
PAGES, LINKS = "aspnet.pages", "aspnet.links"
PARTIAL, SECTION, COMPONENT, VIEW_COMPONENT = "partial", "section", "component", "view component"
ACTION, PAGE, HANDLER, NAMED_ROUTE = "action", "page", "page handler", "named route"
RUN, RAZOR = "page's code", "razor"

_COMMENT = lazy_pattern(rb"(?s)@\*.*?(?:\*@|\Z)")
_SECTION = lazy_pattern(rb"@section\s++(\w++)")
_TAG = lazy_pattern(rb"""(?<![\w.])<([A-Za-z][\w:.-]*+)((?:"[^"<]*+"|'[^'<]*+'|=>|[^<>])*+)""")
_ATTRIBUTE = lazy_pattern(rb"""([\w@:.-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'))?""")
_MEMBERS = ("asp-for", "asp-validation-for", "asp-items")
_CODE = "@"
"""The value of an attribute that is computed."""


def read(file: Recorder) -> None:
    file.note(RAZOR, "", line=1)  # Any record makes the framework answer for its names.
    _declare_pages(file)
    text = _COMMENT.sub(lambda comment: spaces_for(comment[0]), file.text)
    file.framework = FRAMEWORK
    for section in _SECTION.finditer(text):
        file.use_key(SECTION, section[1].decode(), line=file.line_at(section.start()))
    for tag in _TAG.finditer(text):
        name = tag[1].decode()
        if file.dialect == "blazor" and name[0].isupper():
            _component(file, tag)
        elif name == "partial" or name.startswith("vc:") or b"asp-" in tag[2]:
            _helpers(file, name, _attributes(file, tag))


def _attributes(file: Recorder, tag: re.Match[bytes]) -> dict[str, tuple[str, int]]:
    """Each one's value and line. The tag's own line is under the empty name."""
    found = {"": ("", file.line_at(tag.start()))}
    for each in _ATTRIBUTE.finditer(tag.string, *tag.span(2)):
        if each.lastindex != 1:
            value = each[each.lastindex or 0].decode(errors="replace")
            found[each[1].decode()] = _CODE if _CODE in value else value, file.line_at(each.start())
    return found


def _declare_pages(file: Recorder) -> None:
    file.framework, owner = PAGES, file.code.owner
    for name, value, start, end in Scanner(file.text).directives:
        if name == "page":
            method, template = "GET" if file.dialect == "blazor" else "ANY", value.strip('"')
            span, details = file.span(start, end), {"method": method}
            route = file.declare("route", method, key=template, span=span, details=details)
            file.code.owner = route.index
            model = file.code.named(MODEL) if file.dialect == "razor" else None
            file.use_key(RUN, "@page", line=span.line, details={"model": model})
            file.code.owner = owner


def _component(file: Recorder, tag: re.Match[bytes]) -> None:
    file.framework, name = FRAMEWORK, tag[1].decode()
    attributes = _attributes(file, tag)
    file.use_key(COMPONENT, name, line=attributes[""][1])
    for key, (value, line) in attributes.items():
        if parameter := re.fullmatch(r"(?:@bind-)?([A-Z]\w*)", key):
            file.use_key(COMPONENT, parameter[1], line=line, details={"of": name})
            # Only a parameter that is no string takes code without an `@`.
            if re.fullmatch(r"On[A-Z]\w*|\w+Changed", key) and value.isidentifier():
                file.code.read(value, line)


def _helpers(file: Recorder, tag: str, attributes: dict[str, tuple[str, int]]) -> None:
    values = {name: value for name, (value, _) in attributes.items()}

    def use(to: str, kind: str, name: str, details: Details | None = None) -> None:
        if values.get(name, _CODE) not in (_CODE, ""):
            file.framework = to
            file.use_key(kind, values[name], line=attributes[name][1], details=details)

    if tag == "partial":
        use(FRAMEWORK, PARTIAL, "name", {"is_optional": values.get("optional")})
    elif tag.startswith("vc:"):
        file.framework = FRAMEWORK
        file.use_key(VIEW_COMPONENT, tag[3:].title().replace("-", ""), line=attributes[""][1])
    area = {"area": values["asp-area"] or "/"} if "asp-area" in values else {}
    if _CODE not in (values.get("asp-controller"), values.get("asp-area"), values.get("asp-page")):
        use(LINKS, ACTION, "asp-action", {**area, "controller": values.get("asp-controller")})
        use(LINKS, PAGE, "asp-page", area)
        use(LINKS, HANDLER, "asp-page-handler", {**area, "page": values.get("asp-page")})
    use(LINKS, NAMED_ROUTE, "asp-route")
    for name in (*_MEMBERS, *["for"] * (tag == "partial")):
        if re.fullmatch(r"[A-Za-z_]\w*(?:\.\w+){0,8}", path := values.get(name, "")):
            first, *steps = (path if name == "asp-items" else f"{MODEL}.{path}").split(".")
            value = file.code.named(first)
            for step in steps:
                value = file.code.read_member(value, step, attributes[name][1])
