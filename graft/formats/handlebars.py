"""Handlebars templates: their partials, layouts and helpers."""

from graft.languages.recorder import Recorder
from graft.model.patterns import lazy_pattern

FRAMEWORK = "views"

_MUSTACHE = lazy_pattern(rb"(?s)\{\{~?!--.*?(?:--~?\}\}|\Z)|(?<!\\)\{\{(.*?)(?:\}\}|\Z)")
_PARTIAL = lazy_pattern(rb"""[~\s]*+(?:#?>|(!<))\s*+["'\[]?([\w./-]+)""")
_INLINE = lazy_pattern(rb"""#\*inline\s++["']([^"']++)""")
_HEAD = lazy_pattern(rb"[{~\s]*+(#|else\s)?\s*+([A-Za-z_][\w-]*+)(?:(\s++[^\s}~])|[\s}~]*+$)")
_SUBEXPRESSION = lazy_pattern(rb""""[^"]*+"|'[^']*+'|\(\s*+([A-Za-z_][\w-]*+)(?=[\s)])""")
_BUILT_IN = frozenset({b"if", b"unless", b"each", b"with", b"lookup", b"log", b"else", b"this"})


def read(file: Recorder) -> None:
    inline = set(_INLINE.findall(file.text))
    for mustache in _MUSTACHE.finditer(file.text):
        code, start = mustache[1], mustache.start(1)
        if not code:
            continue
        line = file.line_at(start)
        if partial := _PARTIAL.match(code):
            if partial[2] not in inline:
                kind = "layout" if partial[1] else "partial"
                file.use_key(kind, partial[2].decode(), line=line)
        elif code.startswith(b"!"):
            continue
        elif (head := _HEAD.match(code)) and head[2] not in _BUILT_IN:
            # Without arguments, a name may as well be one of the context.
            file.use_key(
                "helper", head[2].decode(), line=line, details={"sure": "yes" * bool(head[3])}
            )
        for call in _SUBEXPRESSION.finditer(code):
            if call[1] and call[1] not in _BUILT_IN:
                line = file.line_at(start + call.start())
                file.use_key("helper", call[1].decode(), line=line, details={"sure": "yes"})
