"""What fetched facts must satisfy, so that no query fails on them or shows text they made up."""

import re
from functools import lru_cache
from typing import Any

from graft.frameworks import FRAMEWORKS
from graft.model import facts as f
from graft.model.facts import Links, Symbol
from graft.model.records import CONSTANT, HOLE, PASSED, Record, expressions_in, written

# After the operator: e an expression, s a symbol, o a symbol or the file, t a text, i a number,
# b a flag, k keyword names, x a text or a number. A star repeats the field before it.
_SHAPES = {
    f.UNKNOWN: "",
    f.FOREIGN: "te*",
    f.DEF: "s",
    f.NAME: "tob*",
    f.MODULE: "t",
    f.MEMBER: "et",
    f.CALL: "eee*",
    f.ARGS: "ibke*",
    f.INSTANCE: "ee*",
    f.TYPEVAR: "te",
    f.UNION: "e*",
    f.FUNCTION: "ee*",
    f.ARGUMENT: "eex",
    f.PARAMETER: "ei",
    f.PART: "ex",
    f.SUPER: "s",
    f.ALIAS: "e",
    f.WITHOUT: "ee",
    f.FIRST: "e*",
    f.GUARDED: "ee",
    f.INITIALISER: "et",
    f.MARKED: "ei",
    f.SCOPED: "eeee",
    f.IMPLICIT: "tee*",
    f.GIVEN: "sx",
    f.NARROWED: "ee",
    f.KEYED: "et",
}
_FIRST_EXPRS = [[f.UNKNOWN], [f.FOREIGN, ""], [f.UNION]]
_LONGEST_TEXT, _LARGEST_NUMBER = 2000, 1 << 16
_SUPPLIED_WORDS = frozenset(
    b"all any anonymous call companion constructor default deinit delete get head index init"
    b" initialize invoke item main new operator options patch post put self subscript this"
    b" values valueof copy array dictionary from tryfrom cases".split()
)
"""Words that a walker puts in a name without finding them in the source."""
_ACCESSOR = rb"^(get|set|is|with)_?"
_WORDS = bytes(b if chr(b).isalnum() or b > 127 or b == 95 else 32 for b in range(256)).lower()


class Unsound(Exception):
    """Fetched facts cannot be used. The message says why."""


def check_records(records: list[Record], symbols: int, exprs: int, text: bytes) -> None:
    lines = text.count(b"\n") + 1
    for record in records:
        if not (
            (record.framework in FRAMEWORKS or record.role in (CONSTANT, PASSED))
            and 1 <= record.line <= lines
            and f.FILE <= record.owner < symbols
            and all(expr < exprs for expr in expressions_in(record))
        ):
            raise Unsound("a record does not fit the file")
    # A constant can become part of a route's name.
    constants = (written(each.key) for each in records if each.role == CONSTANT)
    _check_words(" ".join(constants).replace(HOLE, " "), text)


def check_symbols(symbols: list[Symbol], expr_count: int, text: bytes) -> None:
    lines, size = text.count(b"\n") + 1, len(text)
    names: set[str] = set()
    for index, s in enumerate(symbols):
        if not (
            s.kind in f.KINDS
            and f.FILE <= s.parent < index
            and min(s.line, s.start_line) >= 1
            and max(s.line, s.start_line, s.end_line) <= lines
            and max(s.start, s.end, *s.signature, *s.doc) <= size
            and s.value < expr_count
        ):
            raise Unsound("a symbol does not fit the file")
        names.update((s.name, s.short, s.namespace))
        for name, _, expr in s.params or ():
            names.add(name)
            if expr >= expr_count:
                raise Unsound("a parameter has no type")
    joined = " ".join(names)
    if not joined.isprintable() and not all(
        name.encode() in text for name in names if not name.isprintable()
    ):
        raise Unsound("a name is not the file's own")
    _check_words(joined, text)


def _check_words(names: str, text: bytes) -> None:
    """Names are shown to people and to agents, so they may hold only the blob's own words."""
    plain = text.translate(_WORDS)
    words = set(names.encode().translate(_WORDS).split()) - _SUPPLIED_WORDS
    if len(words) > 8:
        words.difference_update(plain.split())
    for word in words:
        if not (
            word in plain or word.isdigit() or re.sub(_ACCESSOR, b"", word).strip(b"_") in plain
        ):
            raise Unsound("a name is not the file's own")


@lru_cache(maxsize=256)
def _fields(op: int, count: int) -> str:
    shape = _SHAPES.get(op, "?")
    if shape.endswith("*") and count >= len(shape) - 2:
        shape = shape[:-2] + shape[-2] * (count - len(shape) + 2)
    if len(shape) != count or shape == "?" or shape.endswith("*"):
        raise Unsound("an expression is malformed")
    return "." + shape


def _is_text(value: object) -> bool:
    return type(value) is str and len(value) <= _LONGEST_TEXT


def _is_number(value: object) -> bool:
    return type(value) is int and abs(value) < _LARGEST_NUMBER


def check_links(links: Links, symbol_count: int, lines: int) -> Links:
    """Takes expressions as JSON gives them, and returns them as tuples."""
    raw: list[Any] = links.exprs
    if raw[:3] != _FIRST_EXPRS:
        raise Unsound("the fixed expressions are missing")
    unused = (f.UNKNOWN,)
    exprs: list[f.Expr] = []
    for number, expr in enumerate(raw):
        if not expr or type(op := expr[0]) is not int:
            raise Unsound("an expression is malformed")
        if op == f.UNKNOWN and len(expr) == 1:
            exprs.append(unused)
            continue
        # Only an alias may point ahead, so it is the only way round in a circle.
        limit = len(raw) if op == f.ALIAS else number
        for field, value in zip(_fields(op, len(expr) - 1), expr, strict=True):
            if field == "e":
                sound = type(value) is int and 0 <= value < limit
            elif field == ".":
                continue
            elif field == "t":
                sound = type(value) is str and len(value) <= _LONGEST_TEXT
            elif field in "so":
                least = 0 if field == "s" else f.EXPORTS
                sound = type(value) is int and least <= value < symbol_count
            elif field == "k":
                sound = type(value) is list and all(map(_is_text, value))
            else:
                sound = (
                    type(value) is bool
                    if field == "b"
                    else _is_number(value) or (field == "x" and _is_text(value))
                )
            if not sound:
                raise Unsound("an expression is malformed")
        if op == f.ARGS:
            expr[3] = tuple(expr[3])
            if expr[1] < 0 or len(expr) not in (4, 4 + expr[1] + len(expr[3])):
                raise Unsound("a call's arguments are miscounted")
        elif op in (f.CALL, f.ARGUMENT):
            _check_arguments(exprs, [expr[2]])
        elif op in (f.SCOPED, f.IMPLICIT):
            _check_context(exprs, expr)
        exprs.append(tuple(expr))
    if any(owner >= symbol_count or e >= len(exprs) for owner, _, e in links.bindings):
        raise Unsound("a binding leads nowhere")
    _check_refs(links.refs, exprs, symbol_count, lines)
    return Links(exprs, links.bindings, links.refs)


def _check_context(exprs: list[f.Expr], expr: list[Any]) -> None:
    if expr[0] == f.IMPLICIT:
        sound = expr[1] == "reference" or len(expr) > 3
    else:
        use = exprs[expr[1]]
        ops = [exprs[each][0] for each in use[1:]] if use[0] == f.FIRST else [use[0]]
        sound = bool(ops) and ops[0] in (f.NAME, f.MEMBER) and set(ops[1:]) <= {f.MEMBER}
    if not sound:
        raise Unsound("an expression is malformed")


def _check_arguments(exprs: list[f.Expr], numbers: list[int]) -> None:
    if any(number > f.NOTHING and exprs[number][0] != f.ARGS for number in numbers):
        raise Unsound("a call's arguments are malformed")


def _check_refs(refs: list[int], exprs: list[f.Expr], symbol_count: int, lines: int) -> None:
    everything = range(len(exprs))
    ranges = (range(1, lines + 1), range(f.FILE, symbol_count), range(len(f.EDGE_KINDS)))
    for field, allowed in enumerate((*ranges, everything, everything)):
        values = refs[field::5]
        if len(refs) % 5 or (values and not (min(values) in allowed and max(values) in allowed)):
            raise Unsound("a use does not fit the file")
    _check_arguments(exprs, list(set(refs[4::5]) - {f.OPAQUE, f.NOTHING}))
