"""The strings of a .NET resource file."""

import html

from graft.formats import catalogue
from graft.languages.recorder import Recorder
from graft.model.patterns import lazy_pattern

FRAMEWORK = catalogue.FRAMEWORK

_DATA = lazy_pattern(
    rb'(?s)<!--.*?(?:-->|\Z)|<data\s++name="([^"<]++)"([^<>]*+)>(?:\s*+<value>[^<]*+)?'
)


def read(file: Recorder) -> None:
    for data in _DATA.finditer(file.text):
        if data[1] and b"type=" not in data[2]:
            name, span = data[1].decode(errors="replace"), file.span(*data.span())
            file.declare(catalogue.MESSAGE, name, key=html.unescape(name), span=span, is_sure=True)
