"""SQL as a parser can take it: one statement at a time, with something in place of each hole."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from graft.model.calls import Piece
from graft.model.patterns import lazy_pattern
from graft.model.records import Text
from graft.model.tuples import NamedTuple

_GAP = "\0"
HOLE_SIZE = 10
"""Room for `select _`."""
_ASCII = bytes([*b" ", *range(1, 128), *b"x" * 128])
_ESCAPE = lazy_pattern(rb"(?s)\\(.)")
_COMMENT = r"--[^\n]*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?|(?<![^\n])\#[ #][^\n]*+"
_STRING = r"'(?:[^'\\]|\\'(?![ ,)\n])|\\\\?)*+'?"
_QUOTED = r'"[^"\n]*+"|`[^`\n]*+`'
_BOUNDARY = lazy_pattern(
    rf"{_COMMENT}|{_STRING}|{_QUOTED}|(?P<end>;|\$[A-Za-z_]*+\$|(?<![^\n])GO(?![^\n]))"
)
_START = lazy_pattern(
    rf"(?i){_COMMENT}|{_STRING}|{_QUOTED}|\b(?P<word>select|with|insert|replace(?= into)|merge"
    r"|update|delete|create|alter|drop|rename(?= table)|truncate|grant|revoke|comment)\b"
)
_ROUTINE = lazy_pattern(
    r"(?is)create\s+(?:\S+\s+){0,3}?(?:trigger|procedure|function)\b(?:.*?\bbegin\s+)?"
)
_HOLE = (
    r"\0++|\{\{[^{}]*+\}\}|[$#]?\{[^{}]*+\}|%(?:\(\w+\)|\[\d\])?[sdvq]\b|\?\d*+"
    r"|(?<![\w:\]])[:@$]\w++"
)
"""Code, or a parameter as any driver or formatter spells it."""
_TOKEN = lazy_pattern(rf"(?P<comment>{_COMMENT})|{_STRING}|(?P<hole>{_HOLE})|\w++|{_QUOTED}|\S")
_ALIAS = lazy_pattern(r" +\w++\s*+(?:,|\n|(?i:from)\b)")
_AS = lazy_pattern(r"(?i)\bas\s*+\(\s*+$")
_KEYWORDS = (
    "all and as asc between by case cross desc distinct else end exists false for from full group"
    " having ilike in inner interval into is join left like limit natural not null offset on or"
    " order outer returning right select set table then true union update using values when where"
    " with zone"
)
KEYWORDS = frozenset(_KEYWORDS.split())
_OPERANDS = frozenset({"asc", "desc", "end", "false", "null", "true", ")", "]", "*"})
_BEFORE_TABLE = frozenset({"from", "join", "into", "update", "table"})
_AFTER_SOURCES = frozenset(
    {"where", "group", "order", "having", "limit", "set", "union", "select", "returning"}
)


class Sql:
    """The text has one ASCII character for each byte of SQL, and NULs for each hole."""

    def __init__(self, source: bytes, pieces: Iterable[Piece], has_escapes: bool) -> None:
        self._source = source
        self._starts: list[int] = []
        self._origins: list[int] = []
        self.holes: dict[int, Text] = {}
        self._parts: list[str] = []
        self._size = 0
        for start, end, code in pieces:
            if code is not None:
                self.holes[self._size] = code
                self._append(start, _GAP * HOLE_SIZE)
                continue
            for escape in _ESCAPE.finditer(source, start, end) if has_escapes else ():
                self._copy(start, escape.start())
                is_space = escape[1] in b"nrt\n"
                self._append(escape.start(), "\n" * is_space)
                start = escape.end() - (not is_space)
            self._copy(start, end)
        self.text = "".join(self._parts)

    def _copy(self, start: int, end: int) -> None:
        self._append(start, self._source[start:end].translate(_ASCII).decode())

    def _append(self, origin: int, part: str) -> None:
        if part:
            self._starts.append(self._size)
            self._origins.append(origin)
            self._parts.append(part)
            self._size += len(part)

    def origin(self, at: int) -> int:
        """The offset in the file of a character."""
        part = bisect_right(self._starts, at) - 1
        return min(self._origins[part] + at - self._starts[part], len(self._source) - 1)

    def spelling(self, start: int, end: int) -> str:
        written = bytes(self._source[self.origin(at)] for at in range(start, end))
        return written.decode(errors="replace")

    def statements(self) -> Iterator[tuple[int, int]]:
        """The range of each. Those in the body of a trigger or a procedure count by themselves."""
        start = 0
        ends = (each.span() for each in _BOUNDARY.finditer(self.text) if each["end"])
        for end, after in (*ends, (len(self.text), 0)):
            words = (each for each in _START.finditer(self.text, start, end) if each["word"])
            if first := next(words, None):
                body = _ROUTINE.match(self.text, first.start(), end)
                if not body or (first := _START.match(self.text, body.end(), end)):
                    at = first.start()
                    yield at, at + len(self.text[at:end].rstrip())
            start = after


class Statement(NamedTuple):
    start: int
    """In the `Sql`. The other offsets count from here."""
    text: str
    """Without comments. A hole or a parameter is a name of underscores, or else blank."""
    holes: frozenset[int]
    """Every offset in such a name."""
    extensible: frozenset[int]
    """Where the words start of each FROM clause to which a hole could add a table."""


def statement(sql: Sql, start: int, end: int) -> Statement:
    source = sql.text[start:end]
    text, tokens = list(source), list(_TOKEN.finditer(source))
    holes: set[int] = set()
    extensible: set[int] = set()
    sources: list[list[int] | None] = [None]
    previous = ""
    for at, token in enumerate(tokens):
        low, high = token.span()
        word = token[0].lower()
        if token["comment"]:
            text[low:high] = " " * (high - low)
        elif token["hole"]:
            following = tokens[at + 1][0].lower() if at + 1 < len(tokens) else ""
            text[low:high] = filler = _filler(source, low, high, previous, following)
            if filler.strip():
                holes.update(range(low, high))
                previous = "_"
            elif words := sources[-1]:
                extensible.update(words)
                words.clear()
        else:
            previous = word
            if _GAP in word:
                holes.update(range(low, high))
                text[low:high] = token[0].replace(_GAP, "_")
            if word == "(":
                sources.append(None)
            elif word == ")" and len(sources) > 1:
                sources.pop()
            elif word in _AFTER_SOURCES:
                sources[-1] = None
            elif word in ("from", "update"):
                sources[-1] = []
            elif (words := sources[-1]) is not None:
                words.append(low)
    return Statement(start, "".join(text), frozenset(holes), frozenset(extensible))


def _filler(source: str, low: int, high: int, previous: str, following: str) -> str:
    """A name where the grammar needs one. Elsewhere a hole is a whole clause, or nothing."""
    size = high - low
    if source[low - 1 : low] in ("_", "."):
        return "_" * size
    is_operator = previous and not (previous[-1].isalnum() or previous[-1] in "_'\"`")
    is_needed = (is_operator or previous in KEYWORDS) and previous not in _OPERANDS
    is_supplied = following[:1].isalpha() and following not in KEYWORDS
    if previous in ("select", ",") and _ALIAS.match(source, high):
        is_supplied = False
    if previous == "(" and size >= HOLE_SIZE and _AS.search(source, max(low - 200, 0), low):
        return " select _".ljust(size)
    if previous == "*" and following not in ("from", ","):
        is_needed = True
    if not is_needed or (is_supplied and previous not in (*_BEFORE_TABLE, "interval")):
        return " " * size
    if previous == "values" and size > 2:
        return f"({'_' * (size - 2)})"
    return "_" * size if size == 1 else " " + "_" * (size - 1)
