"""A Prisma schema: its models with their fields, and its enums. Each field has a line to itself."""

import re
from collections.abc import Iterator

from graft.formats import env
from graft.languages.builder import Draft
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.patterns import lazy_pattern

FRAMEWORK = "prisma"
MODEL, ENUM, VALUE = "class", "enum", "constant"
"""The kinds of its symbols, besides fields."""
TYPE_USE, FIELD_USE, COMPOUND = "prisma type", "prisma field", "prisma compound"
"""The last is a note of a key of several fields, which a query names as one."""

ROWS = "prisma rows"
"""The kind of a value that is one row of a model, or many."""

_COMMENT = lazy_pattern(rb'"(?:[^"\\\n]|\\.)*+"|(//.*|/\*(?:[^*]|\*(?!/))*+(?:\*/)?)')
_BLOCK = lazy_pattern(
    rb"(?m)^[ \t]*+(model|view|type|enum|datasource|generator)[ \t]++(\w+)[ \t]*+\{"
)
_END = lazy_pattern(rb"(?m)^[ \t]*+\}|\A[ \t]*+\}")
_LINE = lazy_pattern(rb"(?m)^[ \t]*+(?:(@@\w+)|(\w+)(?:[ \t]++(\w+)(\[\])?)?)(.*)")
_MAPPED = lazy_pattern(rb'(?:^|@map)\(\s*(?:name:\s*)?"([^"]+)"')
_LIST = lazy_pattern(rb"(?:(\w+):\s*|^\(\s*)\[([^][]*)\]")
_ITEM = lazy_pattern(rb"(\w+)(?:\([^()]*\))?")
_NAMED = lazy_pattern(rb'\bname:\s*"(\w+)"')
_VARIABLE = lazy_pattern(rb'\benv\("(\w+)"\)')
_SCALARS = frozenset(
    b"String Boolean Int BigInt Float Decimal DateTime Json Bytes Unsupported".split()
)


def read(file: Recorder) -> None:
    text = _COMMENT.sub(lambda m: re.sub(rb"[^\n]", b" ", m[0]) if m[1] else m[0], file.text)
    heads = list(_BLOCK.finditer(text))
    for head, limit in zip(heads, [*(each.start() for each in heads[1:]), len(text)], strict=False):
        closing = _END.search(text[head.end() : limit])
        end = head.end() + closing.end() if closing else limit
        if head[1] not in (b"datasource", b"generator"):
            _read_block(file, head, list(_LINE.finditer(text, head.end(), end)), end, bool(closing))
    file.framework = env.FRAMEWORK
    for found in _VARIABLE.finditer(text):
        file.use_key(env.VARIABLE, found[1].decode(), line=file.line_at(found.start()))


def _read_block(
    file: Recorder, head: re.Match[bytes], lines: list[re.Match[bytes]], end: int, is_closed: bool
) -> None:
    name, is_enum = head[2].decode(), head[1] == b"enum"
    mapped = (_mapped(line[5]) for line in lines if line[1] == b"@@map")
    details = {
        "table": (next(mapped, "") or name) * (head[1] in (b"model", b"view")),
        "open": "yes" * (not is_closed),
    }
    span = file.span(head.start(1), end)
    block = file.declare(ENUM if is_enum else MODEL, name, span=span, details=details, is_sure=True)
    _document(file, block)
    with block:
        for line in lines:
            if line[1]:
                _read_attribute(file, name, line)
            elif is_enum or line[3]:
                _read_member(file, name, line, is_enum)


def _read_member(file: Recorder, model: str, line: re.Match[bytes], is_enum: bool) -> None:
    name, held = line[2].decode(), "" if line[3] in _SCALARS else (line[3] or b"").decode()
    symbol = file.declare(
        VALUE if is_enum else f.FIELD,
        name,
        span=file.span(line.start(2), line.start() + len(line[0].rstrip())),
        details={"column": _mapped(line[5]) or name, "type": held},
        is_member=True,
        is_sure=True,
    )
    symbol.flags |= f.STATIC * is_enum
    _document(file, symbol)
    if held:
        file.use_key(TYPE_USE, held, line=symbol.line)
        many = {"many": "yes" * bool(line[4])}
        symbol.value = file.computed(ROWS, held, line=symbol.line, details=many)
    for keyword, listed in _lists(line[5]):
        for each in listed if keyword in (b"fields", b"references") else ():
            owner = model if keyword == b"fields" else held
            file.use_key(FIELD_USE, each, line=symbol.line, details={"model": owner})


def _read_attribute(file: Recorder, model: str, line: re.Match[bytes]) -> None:
    number = file.line_at(line.start(1))
    for _, listed in _lists(line[5]):
        for each in listed:
            file.use_key(FIELD_USE, each, line=number, details={"model": model})
        if line[1] in (b"@@id", b"@@unique") and len(listed) > 1:
            named = _NAMED.search(line[5])
            key = named[1].decode() if named else "_".join(listed)
            file.note(COMPOUND, key, line=number, details={"fields": " ".join(listed)})


def _lists(attributes: bytes) -> Iterator[tuple[bytes, list[str]]]:
    for found in _LIST.finditer(attributes):
        yield found[1], [each.decode() for each in _ITEM.findall(found[2])]


def _mapped(attributes: bytes) -> str:
    found = _MAPPED.search(attributes)
    return found[1].decode(errors="replace") if found else ""


def _document(file: Recorder, symbol: Draft) -> None:
    """The `///` lines above it."""
    text = file.text
    start = end = text.rfind(b"\n", 0, symbol.start) + 1
    while (
        start
        and text[(above := text.rfind(b"\n", 0, start - 1) + 1) : start].lstrip()[:3] == b"///"
    ):
        start = above
    symbol.doc = (start, end - 1) if start < end else (0, 0)
