"""Code that expects a use to fail: an optional import, or a test of the error."""

import re
from typing import TYPE_CHECKING

from graft.change.source import Source
from graft.model import facts as f
from graft.model.graph import Outcome, Site

if TYPE_CHECKING:
    from tree_sitter import Node

_IMPORT_ERRORS = (b"ImportError", b"ModuleNotFoundError", b"LoadError")
_LOOKUP_ERRORS = (b"AttributeError", b"NameError", b"NoMethodError", b"TypeError", *_IMPORT_ERRORS)
_ARGUMENT_ERRORS = (b"TypeError", b"ArgumentError")
_PROBES = (b"hasattr", b"respond_to?", b"method_exists", b"function_exists", b"defined?")
_SILENCERS = (b"@ts-expect-error", b"@ts-ignore")
_EXPECTS = rb"(raises|assert_?[rR]aises?\w*|suppress)\W+(\w+\W+)*?(%s)"
_CATCHES_ALL = rb"except\s*(:|Exception)"
_HANDLERS = ("except_clause", "rescue")


def is_guarded(source: Source, outcome: Outcome) -> bool:
    """The file is parsed only if the function around the use has the words of a guard."""
    site, text = outcome.site, source.text
    lines = text.split(b"\n", site.line)
    if site.line > len(lines):
        return False
    line, name = lines[site.line - 1], site.name.encode(errors="replace")
    if site.line > 1 and _has(lines[site.line - 2], _SILENCERS):
        return True
    if any(_probes(earlier, name) for earlier in lines[: site.line] if name in earlier):
        return True
    is_import = site.kind == f.IMPORTS
    errors: tuple[bytes, ...] = _IMPORT_ERRORS if is_import else _LOOKUP_ERRORS
    errors = _ARGUMENT_ERRORS if outcome.targets else errors
    low, high = _function_around(source, site)
    if not _has(text[low:high], (*errors, b"try") if is_import else errors):
        return False
    start = sum(map(len, lines[: site.line - 1])) + site.line - 1 + len(line) - len(line.lstrip())
    inner: Node | None = source.root.descendant_for_byte_range(start, start + 1)
    while inner is not None and (outer := inner.parent) is not None and outer.start_byte >= low:
        heading = text[outer.start_byte : inner.start_byte]
        is_scope = outer.type in ("with_statement", "call")
        if is_scope and re.search(_EXPECTS % b"|".join(errors), heading):
            return True
        for handler in _handlers(outer, inner):
            caught = text[handler.start_byte : handler.end_byte].partition(b"\n")[0]
            if handler.type in _HANDLERS and _has(caught, errors):
                return True
            if is_import and (handler.type == "catch_clause" or re.match(_CATCHES_ALL, caught)):
                return True
        inner = outer
    return False


def _function_around(source: Source, site: Site) -> tuple[int, int]:
    """A guard outside it has ended by the time that the function runs."""
    index = site.source.index
    while index > f.FILE:
        symbol = source.symbols[index]
        if symbol.kind in f.CALLABLE_KINDS and symbol.start_line <= site.line <= symbol.end_line:
            return symbol.start, symbol.end
        index = symbol.parent
    return 0, len(source.text)


def _has(text: bytes, words: tuple[bytes, ...]) -> bool:
    return any(word in text for word in words)


def _probes(line: bytes, name: bytes) -> bool:
    """Whether a line asks if the name exists."""
    probes = (*_PROBES, b"typeof") if _has(line, (b"==", b"!=")) else _PROBES
    rests = (line.partition(probe)[2] for probe in probes)
    return any(rest and re.search(rb"\b%s\b" % re.escape(name), rest) for rest in rests)


def _handlers(outer: "Node", inner: "Node") -> "list[Node]":
    """The parts of a statement that tries `inner`, among which are its handlers."""
    is_tried = not inner.type.endswith(("clause", "rescue"))
    return outer.named_children if is_tried and outer.type in ("try_statement", "begin") else []
