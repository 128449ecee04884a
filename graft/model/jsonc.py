"""Reading JSON that may have comments and trailing commas, with the position of each value."""

import json
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from graft.model.tuples import NamedTuple

Path = Sequence[str | int]

_GAP = re.compile(r"(?:[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)*", re.DOTALL)
_DECODER = json.JSONDecoder()


class Item(NamedTuple):
    key: str | int
    start: int
    node: "Node"
    comma: int | None
    """Where the comma after it is."""


class Node(NamedTuple):
    value: Any
    start: int
    end: int
    items: list[Item]


def loads(text: str) -> Any:
    """The value of a document. Raises ValueError, naming the line and column."""
    return parse(text).value


def get(text: str, path: Path) -> Any:
    """The value at a path, or None if there is none."""
    node = find(parse(text), path)
    return node.value if node else None


def is_blank(text: str) -> bool:
    """Whether a document holds nothing but white space and comments."""
    return _skip(text, 0) == len(text)


def find(node: Node, path: Path) -> Node | None:
    for key in path:
        # Of two members with one name, readers take the last.
        item = next((item for item in reversed(node.items) if item.key == key), None)
        if item is None:
            return None
        node = item.node
    return node


def parse(text: str) -> Node:
    try:
        root = _value(text, _skip(text, 0))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if (end := _skip(text, root.end)) < len(text):
        _fail("Extra data", text, end)
    return root


def _value(text: str, start: int) -> Node:
    closer = {"{": "}", "[": "]"}.get(text[start : start + 1])
    if closer is None:
        value, end = _DECODER.raw_decode(text, start)
        return Node(value, start, end, [])
    items: list[Item] = []
    at = _skip(text, start + 1)
    while not text.startswith(closer, at):
        if items and items[-1].comma is None:
            _fail(f"Expecting ',' or '{closer}'", text, at)
        begin = at
        key: str | int = len(items)
        if closer == "}":
            if not text.startswith('"', at):
                _fail("Expecting a name in double quotes", text, at)
            key, at = _DECODER.raw_decode(text, at)
            if not text.startswith(":", at := _skip(text, at)):
                _fail("Expecting ':'", text, at)
            at = _skip(text, at + 1)
        node = _value(text, at)
        at = _skip(text, node.end)
        comma = at if text.startswith(",", at) else None
        items.append(Item(key, begin, node, comma))
        at = at if comma is None else _skip(text, at + 1)
    members = {item.key: item.node.value for item in items}
    return Node(members if closer == "}" else list(members.values()), start, at + 1, items)


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _fail(problem: str, text: str, at: int) -> NoReturn:
    raise json.JSONDecodeError(problem, text, at)
