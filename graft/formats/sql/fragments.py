"""Pieces of SQL that no parser can take: those that code collects for a statement's holes."""

from graft.formats.sql.records import MAYBE, OPEN, Writer
from graft.formats.sql.text import KEYWORDS
from graft.model.patterns import lazy_pattern
from graft.model.records import Text

_NAME = r"""["`]?([A-Za-z_]\w*+)["`]?"""
_SOURCE = lazy_pattern(
    rf"(?i)\b(?:from|join|into|^update)\s++(?:\w++\.)?{_NAME}(?![.(])(?:(?=\s++(?:as\s++)?{_NAME}))?"
)
_QUALIFIED = lazy_pattern(rf"(?<![\w.]){_NAME}\.{_NAME}(?![.(])")
_COMPARED = lazy_pattern(
    rf"(?i)(?:^|[(,]|\b(?:and|or|where|by|set|not)\s)\s*+{_NAME}\s*+"
    r"(?:(?:[=<>]|[!<>]=|<>)\s*+(?:$|[?$:%@(\0\d']|true|false)|\b(?:asc|desc|is (?:not )?null)\b"
    r"|\b(?:not )?(?:in ?\(|i?like [?$:%@\0']))"
)
_CTE = lazy_pattern(r"(?i)\b(\w++)\s++as\s*+\(")
_ALONE = lazy_pattern(rf"\s*+{_NAME}\s*+")
_CLAUSE = lazy_pattern(r"\s*+(?:AND|OR|WHERE|ORDER BY|GROUP BY|HAVING|SET|(?:\w+ ){0,2}JOIN)\s")


def read_sources(writer: Writer, text: str, offset: int = 0) -> None:
    no_tables = KEYWORDS | {name.lower() for name in _CTE.findall(text)}
    for source in _SOURCE.finditer(text):
        alias = (source[2] or "").lower()
        if source[1].lower() not in no_tables and source[1].strip("_"):
            name = writer.name(offset + source.start(1), offset + source.end(1))
            writer.use_table(name, "" if alias in KEYWORDS else alias)


def is_clause(text: str) -> bool:
    """Whether a string goes on from a statement that is whole without it."""
    return bool(_CLAUSE.match(text.upper() if text[:1].isspace() else text))


def read_columns(writer: Writer, text: str, aliases: dict[str, Text], offset: int = 0) -> None:
    """`aliases` are those of the statements that the text may become part of."""
    tables = [list(dict.fromkeys(aliases.values()))]
    for found in _QUALIFIED.finditer(text):
        if table := aliases.get(found[1].lower()):
            writer.use_column(
                writer.name(offset + found.start(2), offset + found.end(2)), [[table]]
            )
    alone = _ALONE.fullmatch(text)
    for found in [alone] if alone else _COMPARED.finditer(text):
        if found[1].lower() not in KEYWORDS:
            name = writer.name(offset + found.start(1), offset + found.end(1))
            writer.use_column(name, tables, MAYBE if alone and "`" not in text else OPEN)
