"""Links and forms in markup, as requests. Code of any template syntax in them is a hole.

Any dialect with markup may list this among its formats.
"""

import re
from bisect import bisect_left

from graft.languages.recorder import Details, Recorder
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, Text

FRAMEWORK = "fetch"

_BRACKETS = {
    b"<!--": b"-->",
    b"{{--": b"--}}",
    b"{{!--": b"--}}",
    b"{#": b"#}",
    b"<%#": b"%>",
    b"{{{": b"}}}",
    b"{{": b"}}",
    b"{%": b"%}",
    b"{!!": b"!!}",
    b"<%": b"%>",
    b"<?": b"?>",
    b"${": b"}",
}
_CODE = b"\1"
_OPENING = lazy_pattern(b"|".join(map(re.escape, _BRACKETS)))
_MAY_LINK = lazy_pattern(rb"(?i)(?:href|action|to|hx-[a-z]{3,6})\s{0,9}=")
_TAG = lazy_pattern(rb"""<([A-Za-z][\w.-]*+)((?:"[^"<]*+"|'[^'<]*+'|\{[^{}<]*+\}|[^<>])*+)>""")
_ATTRIBUTE = lazy_pattern(
    rb"""([\w:.@-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\{(?:[^{}]|\{[^{}]*+\})*+\}|\S++)))?"""
)
_FORM_END = lazy_pattern(rb"(?i)</?form\b")
_OVERRIDE = lazy_pattern(
    rb"""(?i)(?:@method\(|method_field\(|name=["']_method["'][^<>]{0,60}?value=)["'](\w+)"""
    rb"""|value=["'](\w+)["'][^<>]{0,60}?name=["']_method"""
)
_BASE = lazy_pattern(
    rb"(?i)[^(]*(?:root|base|prefix|host|origin|site|context"
    rb"|(?:sub|app|external|public|server)_?ur[li])"
)
_STRING = lazy_pattern(r"""'([^']*)'|"([^"]*)"|`([^`]*)`|(\+)|[^'"`+\s]+""")
_RAZOR = lazy_pattern(r"@(?=[\w(])(?:\w|[?!]?\.\w|\((?:[^()]|\([^()]*+\))*+\)?)*+")
_ASSET = lazy_pattern(r"(?i)\.(?:css|m?js|map|png|jpe?g|gif|svg|ico|webp|woff2?|ttf|mp[34])$")
_NO_LINKS = frozenset({"link", "base", "use", "image"})
_VERBS = ("get", "post", "put", "patch", "delete")


def read(file: Recorder) -> None:
    if not _MAY_LINK.search(file.text):
        return
    markup = _masked(file.text)
    form_ends = [match.start() for match in _FORM_END.finditer(markup)]
    for tag in _TAG.finditer(markup):
        if not _MAY_LINK.search(tag[2]):
            continue
        attributes = {
            re.sub(r"^(?:v-bind)?:|^data-", "", each[1].decode().lower()): each
            for each in _ATTRIBUTE.finditer(markup, *tag.span(2))
            if each.lastindex != 1
        }
        values = {name: _value(each, file) for name, each in attributes.items()}
        name = tag[1].decode().lower()
        requests = {f"hx-{verb}": verb for verb in _VERBS}
        requests["formaction"] = values.get("formmethod", HOLE)
        if name == "form":
            following = bisect_left(form_ends, tag.end())
            end = form_ends[following] if following < len(form_ends) else len(markup)
            stated = _OVERRIDE.search(file.text, tag.end(), end)
            method = (stated[1] or stated[2]).decode() if stated else values.get("method")
            requests["action"] = method or "get"
        elif "to" in values and file.dialect == "vue":
            requests["to"] = "get"
        elif name not in _NO_LINKS:
            requests["href"] = values.get("turbo-method") or values.get("method") or "get"
        for key, method in requests.items():
            # Thymeleaf replaces an attribute that is only there for a static preview.
            if key in values and f"th:{key}" not in values and _is_path(values[key]):
                details: Details = {"method": _text(method.upper()), "page": "yes" * (key == "to")}
                line = file.line_at(attributes[key].start())
                file.use_key(
                    "url", _text(values[key]), line=line, details={**details, "link": "yes"}
                )


def _masked(text: bytes) -> bytes:
    """With comments and template code filled in, so that their quotes and brackets do not count."""
    masked, at = bytearray(text), 0
    unclosed: set[bytes] = set()
    while opening := _OPENING.search(text, at):
        closer, at = _BRACKETS[opening[0]], opening.end()
        end = -1 if closer in unclosed else text.find(closer, at)
        if end < 0:
            unclosed.add(closer)
        else:
            at = end + len(closer)
            masked[opening.start() : at] = _CODE * (at - opening.start())
    return bytes(masked)


def _value(attribute: re.Match[bytes], file: Recorder) -> str:
    """An attribute's text, with a `HOLE` for each piece of code."""
    group = attribute.lastindex or 0
    masked, source = attribute[group], file.text[slice(*attribute.span(group))]
    text = re.sub(_CODE + b"+", HOLE.encode(), masked).decode(errors="replace").strip()
    if attribute[1].startswith((b":", b"v-bind:")):
        text = _expression(text)
    elif file.dialect == "svelte":
        whole = re.fullmatch(r"\{([^{}]*)\}", text)
        text = _expression(whole[1]) if whole else re.sub(r"\{[^{}]*\}", HOLE, text)
    elif file.dialect in ("razor", "blazor"):
        text = _RAZOR.sub(HOLE, text)
    # Only a site's own root may come first. After the URL of some page, the path is not known.
    is_unknown = text.startswith(HOLE) and not _BASE.match(source.partition(b"/")[0])
    return HOLE if is_unknown else text.removeprefix("~")


def _expression(code: str) -> str:
    """What a sum of strings and values in JavaScript spells."""
    pieces = [match for match in _STRING.finditer(code) if not match[4]]
    if any(match.lastindex is None and "?" in match[0].replace("?.", "") for match in pieces):
        return HOLE
    text = "".join(match[match.lastindex] if match.lastindex else HOLE for match in pieces)
    return re.sub(HOLE + "+", HOLE, text)


def _is_path(url: str) -> bool:
    path = re.split(r"[?#]", url, maxsplit=1)[0].removeprefix(HOLE)
    return path.startswith("/") and not path.startswith("//") and not _ASSET.search(path)


def _text(value: str) -> Text:
    return tuple(0 if part == HOLE else part for part in re.split(f"({HOLE})", value) if part)
