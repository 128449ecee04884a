"""Messages in XLIFF 1.2 and 2. A unit is known by its name, or else by its source text."""

import html

from graft.formats import catalogue
from graft.languages.recorder import Recorder
from graft.model.patterns import lazy_pattern

FRAMEWORK = catalogue.FRAMEWORK

_UNIT = lazy_pattern(rb"<(?:trans-)?unit\b[^<>]*+>")
_NAME = lazy_pattern(rb'\s(?:res)?name="([^"]++)"')
_SOURCE = lazy_pattern(rb"<source\b[^<>]*+>(?:<!\[CDATA\[([^\]]*+)|([^<]*+))")


def read(file: Recorder) -> None:
    text, units = file.text, list(_UNIT.finditer(file.text))
    for unit, limit in zip(units, [*(each.start() for each in units[1:]), len(text)], strict=False):
        named = _NAME.search(text, *unit.span()) or _SOURCE.search(text, unit.end(), limit)
        if named and (spelling := named[named.lastindex or 0].decode(errors="replace")):
            end = max(text.find(b"unit>", unit.end(), limit) + len(b"unit>"), named.end())
            span, line = file.span(unit.start(), end), file.line_at(named.start())
            key = html.unescape(spelling)
            file.declare(catalogue.MESSAGE, spelling, key=key, span=span, line=line, is_sure=True)
