"""Code that expects a use to fail: an optional import, or a test of the error."""

import re
from typing import TYPE_CHECKING

from graft.change.source import Source

if TYPE_CHECKING:
    from tree_sitter import Node

_ERRORS = (
    rb"(ImportError|ModuleNotFoundError|AttributeError|NameError|TypeError"
    rb"|LoadError|NoMethodError|ArgumentError)"
)
_EXPECTS = rb"(raises|assert_?[rR]aises\w*|suppress)\W+(\w+\W+)*?" + _ERRORS
_PROBES = rb"(hasattr|respond_to\?|method_exists|function_exists|defined\?|typeof)\b[^\n]*\b%s\b"
_SILENCED = rb"@ts-(expect-error|ignore)"
_HANDLERS = ("except_clause", "rescue")


def is_guarded(source: Source, line: int, name: str, is_import: bool) -> bool:
    text = source.text
    lines = text.split(b"\n")
    if line > len(lines):
        return False
    if line > 1 and re.search(_SILENCED, lines[line - 2]):
        return True
    probe = _PROBES % re.escape(name.encode(errors="replace"))
    may_catch = is_import and b"try" in text
    if not may_catch and not re.search(_ERRORS + b"|" + probe, text):
        return False
    if re.search(probe, lines[line - 1]):
        return True
    start = sum(map(len, lines[: line - 1])) + line - 1
    start += len(lines[line - 1]) - len(lines[line - 1].lstrip())
    inner: Node | None = source.root.descendant_for_byte_range(start, start + 1)
    while inner is not None and (outer := inner.parent) is not None:
        if outer.type in ("function_definition", "method"):
            break
        heading = text[outer.start_byte : inner.start_byte]
        if outer.type in ("with_statement", "call") and re.search(_EXPECTS, heading):
            return True
        if outer.type.startswith("if") and re.search(probe, heading.partition(b"\n")[0]):
            return True
        if _catches(outer, inner, text, is_import):
            return True
        inner = outer
    return False


def _catches(outer: "Node", inner: "Node", text: bytes, is_import: bool) -> bool:
    """Whether `inner` is tried, with a handler for the error that this use would raise."""
    if outer.type not in ("try_statement", "begin") or inner.type.endswith(("clause", "rescue")):
        return False
    for child in outer.named_children:
        heading = text[child.start_byte : child.end_byte].partition(b"\n")[0]
        if child.type == "catch_clause" and is_import:
            return True
        if child.type in _HANDLERS and (
            re.search(_ERRORS, heading)
            if not is_import
            else re.search(
                rb"ImportError|ModuleNotFoundError|LoadError|except\s*(:|Exception)", heading
            )
        ):
            return True
    return False
