"""SQL in the strings of any language."""

import re
from collections.abc import Iterator

from graft.languages.recorder import Recorder
from graft.model.calls import Call, Piece
from graft.model.facts import CALLABLE_KINDS, FILE
from graft.model.patterns import lazy_pattern

_OPENINGS = (
    r"SELECT\s|INSERT\s+(?:INTO|OR|IGNORE)\s|(?:REPLACE|MERGE)\s+INTO\s|UPDATE\s+\S+\s+(?:\S+\s+){0,2}?"
    r"(?:SET|JOIN)\s|DELETE\s+(?:\w+\s+)?FROM\s|WITH\s+(?:RECURSIVE\s|\w+(?:\s+AS)?\s*\()"
    r"|(?:CREATE|ALTER|DROP|RENAME|TRUNCATE)\s+(?:\w+\s+){0,3}?(?:TABLE|VIEW|INDEX)\s"
)
_OPENING = "(?=[SIRMUDWCATsirmudwcat])(?:{}|{})".format(
    _OPENINGS, re.sub(r"(?<!\\)[A-Z]", lambda letter: letter[0].lower(), _OPENINGS)
)
"""All in one case, unlike a sentence that starts with "Select"."""
TRIGGER = rf"""["'`\n][ \t(]*+{_OPENING}(?<=[\s(])"""

_STATEMENT = lazy_pattern(
    rf"(?:\A|;[ \t]*+\n)(?:[\s(\0]|--[^\n]*+|/\*[^*]*+\*/|BEGIN\b;?|PRAGMA[^;]*+;)*+{_OPENING}"
)
_FROM = lazy_pattern(r"(?i)\bfrom\b")
_ENTITY = lazy_pattern(r"(?i:from|update)\s+[A-Z]\w*[a-z]")
"""JPA's query language names classes."""
_JVM = ("java", "kotlin", "scala")
_LITERAL = lazy_pattern(rb"""//.*|"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)'|`([^`\n]*+)`""")
_LISTED = lazy_pattern(rb"(?:[{\[,]|(?:append|push|add)\(|<<)\s*$", re.IGNORECASE)
_LARGEST_FUNCTION = 40_000


def read(file: Recorder) -> None:
    by_owner: dict[int, list[Call]] = {}
    for call in file.calls:
        by_owner.setdefault(call.owner, []).append(call)
    for owner, calls in by_owner.items():
        file.code.owner = owner
        _read_function(file, owner, calls)
    file.code.owner = FILE


def _is_statement(text: str, dialect: str) -> bool:
    if not (start := _STATEMENT.search(text)) or (dialect in _JVM and _ENTITY.search(text)):
        return False
    return not start[0].lower().rstrip().endswith("select") or bool(_FROM.search(text))


def _read_function(file: Recorder, owner: int, calls: list[Call]) -> None:
    from graft.formats.sql import fragments, read_statements
    from graft.formats.sql.records import Writer
    from graft.formats.sql.text import Sql

    def writer_of(pieces: list[Piece]) -> Writer:
        return Writer(file, Sql(file.text, pieces, has_escapes=True))

    found = [(call, writer_of(call.pieces)) for call in calls]
    found = [(call, each) for call, each in found if _is_statement(each.sql.text, file.dialect)]
    for _, writer in found:
        read_statements(writer)
    aliases = {alias: table for _, writer in found for alias, table in writer.aliases.items()}
    if not aliases or owner == FILE or file.symbols[owner].kind not in CALLABLE_KINDS:
        return
    has_holes = any(writer.sql.holes or "%s" in writer.sql.text for _, writer in found)
    parts = []
    for piece, is_listed in _other_strings(file, owner, [call for call, _ in found]):
        writer = writer_of([piece])
        text, writer.engine = writer.sql.text, found[-1][1].engine
        if fragments.is_clause(text):
            fragments.read_sources(writer, text)
            aliases.update(writer.aliases)
            parts.append(writer)
        elif has_holes and (is_listed or not text.isidentifier()):
            parts.append(writer)
    for writer in parts:
        fragments.read_columns(writer, writer.sql.text, aliases)


def _other_strings(file: Recorder, owner: int, calls: list[Call]) -> Iterator[tuple[Piece, bool]]:
    """Those of a function, each with whether it is an item of a list."""
    text, function = file.text, file.symbols[owner]
    start = function.start
    end = function.end if function.end - start <= _LARGEST_FUNCTION else start
    for low, high in [*(call.span[:2] for call in calls), (end, end)]:
        for string in _LITERAL.finditer(text, start, min(low, end)):
            if group := string.lastindex:
                is_key = text[string.end() : string.end() + 1] in (b":", b"]")
                before = _LISTED.search(text, max(string.start() - 80, 0), string.start())
                yield Piece(*string.span(group), None), bool(before) and not is_key
        start = high
