"""EJS and Pug templates: the files that they include or extend, and Pug's links."""

import re

from graft.languages.recorder import Recorder
from graft.model.patterns import lazy_pattern

FRAMEWORK = "views"

_INCLUDES = {
    "ejs": re.compile(
        rb"""<%[-=_]?\s*+(?:await\s++)?include(?:\s*+\(\s*+["']([^"'\n]++)["']\s*+[,)]|\s++([\w./-]++))"""
    ),
    "pug": re.compile(rb"(?m)^[ \t]*+(?:include|extends?)[ \t]++([\w./-]++)[ \t]*+$"),
}
_PUG_LINK = lazy_pattern(
    rb"""(?m)(?:^|[ \t])(a|form)(?:[.#][\w-]++)*+\(([^()\n]{0,400}?\b(?:href|action)=)"""
    rb"""(["'])(/(?!/)[^"'\n]*+)\3(?=[\s,)])(?!\s*\+)([^()\n]{0,400})"""
)
_METHOD = lazy_pattern(rb"""\bmethod=["'](\w+)""")


def read(file: Recorder) -> None:
    for found in _INCLUDES[file.dialect].finditer(file.text):
        name = found[found.lastindex or 0].decode(errors="replace")
        file.use_key("include", name, line=file.line_at(found.end()))
    for link in _PUG_LINK.finditer(file.text) if file.dialect == "pug" else ():
        stated = _METHOD.search(link[2] + link[5])
        details = {"method": stated[1].decode() if stated else "GET", "link": "yes"}
        url = link[4].decode(errors="replace")
        file.use_key("url", url, line=file.line_at(link.end()), details=details)
