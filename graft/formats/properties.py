"""Java's `.properties` files, and Spring Boot's settings in YAML."""

import re
from collections.abc import Iterator

from graft.formats.entries import Entry, entries
from graft.languages.plain import spring as words
from graft.languages.recorder import Recorder
from graft.model.calls import Span
from graft.model.patterns import lazy_pattern

FRAMEWORK = words.SETTINGS

_LINE = lazy_pattern(
    rb"(?m)^[ \t\f]*+(?:[#!].*|((?:[^\s=:\\]|\\.)++)[ \t]*+[=:]?((?:\\[\s\S]|.)*+))"
)
_PROFILES = ("spring.config.activate.onprofile", "spring.profiles")
_KEPT = lazy_pattern(r"(?i).*(?:path|prefix|basename|url|uri|base|root|version)")
_PATH = lazy_pattern(r"(?:classpath\*?:|/|\$\{)[\w./${}:*-]*")
_DEEPEST = 24

_Row = tuple[str, Span, bytes]
"""A key, its place, and its value."""


def read(file: Recorder) -> None:
    if file.dialect == "bundle":
        file.framework = words.MESSAGES
        for key, span, _ in _lines(file, 0, len(file.text)):
            file.declare(words.MESSAGE, key, span=span, is_sure=True)
    elif file.dialect == "properties":
        cuts = [match.start() for match in re.finditer(rb"(?m)^[#!]---$", file.text)]
        for start, end in zip([0, *cuts], [*cuts, len(file.text)], strict=True):
            _declare(file, list(_lines(file, start, end)))
    else:
        for document in file.parse("yaml").named_children:
            _declare(file, list(_leaves(file, entries(document, file.text), "", 0)))


def _lines(file: Recorder, start: int, end: int) -> Iterator[_Row]:
    for match in _LINE.finditer(file.text, start, end):
        if match[1]:
            key = re.sub(rb"\\([ =:])", rb"\1", match[1]).decode(errors="replace")
            yield key, file.span(match.start(1), match.end()), match[2]


def _leaves(file: Recorder, group: list[Entry], prefix: str, depth: int) -> Iterator[_Row]:
    for entry in group:
        if inner := entries(entry.value, file.text) if depth < _DEEPEST else []:
            yield from _leaves(file, inner, f"{prefix}{entry.spelling}.", depth + 1)
        elif entry.key != "<<":
            value = file.text[entry.value.start_byte : entry.end] if entry.value else b""
            yield prefix + entry.spelling, file.span(entry.start, entry.end), value


def _declare(file: Recorder, document: list[_Row]) -> None:
    has_profile = any(words.canonical(key) in _PROFILES for key, _, _ in document)
    for key, span, source in document:
        value = source.decode(errors="replace").strip().strip("\"'")
        # Records are shared, so only what finds a route or a file is kept.
        is_kept = key.endswith("basename") or (_KEPT.fullmatch(key) and _PATH.fullmatch(value))
        details = {"value": value if is_kept else "", "profile": "yes" * has_profile}
        symbol = file.declare(words.SETTING, key, span=span, details=details, is_sure=True)
        outer, file.code.owner = file.code.owner, symbol.index
        file.use_key(words.BOUND, key, line=span.line)
        for name, has_default in words.placeholders(value):
            optional = {"is_optional": "yes" * has_default}
            file.use_key(words.PROPERTY, name, line=span.line, details=optional)
        file.code.owner = outer
