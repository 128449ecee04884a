"""The entities, fields and classes that a query in JPQL or HQL names."""

import re
from collections.abc import Iterator

from graft.model.patterns import lazy_pattern
from graft.model.tuples import NamedTuple

MOST_STEPS = 8
_LONGEST_QUERY = 20_000
_NOT_QUERY = lazy_pattern(r"""'[^'\n]*'|\\[ntr]|[:?]#\{[^{}]*\}|#\{[^{}]*\}|:\w+|"\s*\+\s*"|\"""")
_CLAUSE = (
    "where|join|left|right|inner|outer|cross|on|with|order|group|having|set|fetch|union|select|from"
)
_RANGE = lazy_pattern(
    rf"(?ia)(\bfrom|\bupdate|\bjoin(?:\s++fetch)?|,)\s*+(?<!\w)([A-Za-z_][\w.]*+)(?!\s*+\()"
    rf"(?:\s++(?:as\s++)?(?!(?:{_CLAUSE}|asc|desc)\b)([A-Za-z_]\w*+))?"
)
_PATH = lazy_pattern(r"(?a)(?<![\w.])([A-Za-z_]\w*+)((?:\.[A-Za-z_]\w*+)++)")
_NEW = lazy_pattern(r"(?ia)\bnew\s++(\w++(?:\.\w++)++)")


class Name(NamedTuple):
    word: str
    offset: int
    entity: str = ""
    """For a field, the entity at which its path starts."""
    through: tuple[str, ...] = ()
    """The fields before it."""
    is_class: bool = False


def names(source: str) -> Iterator[Name]:
    """`source` is the code that spells the query, with its quotes and the signs that join them."""
    query = _NOT_QUERY.sub(lambda match: " " * len(match[0]), source[:_LONGEST_QUERY])
    if not re.match(r"(?i)\s*(?:select|from|update|delete)\b", query):
        return
    aliases: dict[str, tuple[str, ...] | None] = {}
    for match in _RANGE.finditer(query):
        first, *rest = match[2].split(".")
        meant = None
        if above := aliases.get(first.lower()):
            meant = (*above, *rest) if match[1] != "," else None
        elif match[2].rpartition(".")[2][:1].isupper() and (match[1] != "," or match[3]):
            meant = (match[2],)
            yield Name(match[2], match.start(2))
        if meant and match[3]:
            # Subqueries may give one alias two meanings.
            alias = match[3].lower()
            aliases[alias] = meant if aliases.get(alias, meant) == meant else None
    for match in _PATH.finditer(query):
        if start := aliases.get(match[1].lower()):
            steps = match[2].split(".")[1:MOST_STEPS]
            for position, step in enumerate(steps):
                yield Name(step, match.start(), start[0], (*start[1:], *steps[:position]))
    for match in _NEW.finditer(query):
        yield Name(match[1], match.start(1), is_class=True)
