"""A file's constructs as its brackets and indentation show them, whatever the grammar thinks."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from graft.model.patterns import lazy_pattern
from graft.model.tuples import NamedTuple

_TEXT_NODES = ("string", "heredoc", "nowdoc", "comment", "regex", "char", "rune", "sigil")
_OPENERS, _CLOSERS = (b"(", b"[", b"{"), (b")", b"]", b"}")
_WORD = lazy_pattern(rb"\w+|[^\s\\]")
_CONTINUATION = lazy_pattern(
    rb"[)\]}{]|(?:end|fi|done|esac|else|elif|elsif|except|finally|catch|rescue|ensure|where|and)\b"
)
"""The start of a line that goes on with the construct before it."""
_LAST_CLOSERS = lazy_pattern(rb"[)\]};,]{1,80}\n")
"""Brackets that end a line and close outer constructs, which count as a line of their own."""


class Line(NamedTuple):
    """A line of code, with the lines after it that are blank, comments or the rest of a string."""

    start: int
    end: int
    level: tuple[int, int]
    """How many brackets are open around it, and its indentation."""
    continues: bool


Lines = Sequence[Line]


def lines_of(text: bytes, root: Node) -> list[Line]:
    """Brackets count only if they pair up, which they do not in half-typed code."""
    heads: list[tuple[int, int, int, bool]] = []
    opened: list[tuple[int, int]] = []  # For each open bracket, the level of its line.
    previous_end, is_paired = 0, True
    for start, end, is_text in _tokens(text, root):
        token, outer = b"" if is_text else text[start:end].strip(), None
        if token[:1] in _CLOSERS:
            is_paired &= bool(opened)
            outer = opened.pop() if opened else None
        newline = text.rfind(b"\n", max(previous_end - 1, 0), start)
        if not heads or (newline >= 0 and text[newline - 1 : newline] != b"\\"):
            # A line that starts by closing a bracket is as deep as the one that opened it.
            depth = outer[0] if outer else len(opened)
            continues = _CONTINUATION.match(text, start) is not None
            heads.append((newline + 1, depth, start - newline - 1, continues))
        elif outer and outer[0] < heads[-1][1] and _LAST_CLOSERS.match(text, start):
            heads.append((start, *outer, True))
        if token[-1:] in _OPENERS:
            opened.append(heads[-1][1:3])
        previous_end = end
    is_paired &= not opened
    ends = [*(head[0] for head in heads[1:]), len(text)]
    return [
        Line(start, end, (depth * is_paired, indent), continues)
        for (start, depth, indent, continues), end in zip(heads, ends, strict=False)
    ]


def _tokens(text: bytes, root: Node) -> Iterator[tuple[int, int, bool]]:
    """The span of each token but the comments, and whether it is text. A string is one token."""
    pending, covered = root.children[::-1], 0
    kinds: dict[str, bool] = {}
    while pending:
        node = pending.pop()
        kind = node.type
        if kind not in kinds:
            kinds[kind] = kind.endswith("text") or any(word in kind for word in _TEXT_NODES)
        is_text = kinds[kind] and not node.has_error
        if (node.child_count and not is_text) or node.is_error:
            pending += node.children[::-1]
            continue
        start, end = node.byte_range
        # What the parser skipped, and a hidden token, is in no node.
        if start - covered > 1 or text[covered:start].strip():
            yield from ((*word.span(), False) for word in _WORD.finditer(text, covered, start))
        covered = end
        if start < end and kind.strip() and "comment" not in kind:
            yield start, end, is_text
    yield from ((*word.span(), False) for word in _WORD.finditer(text, covered))


def constructs(lines: Lines) -> list[Lines]:
    """Each line that is inside no other, with what is inside it and what closes it."""
    starts = [0]
    for index, line in enumerate(lines[1:], 1):
        if line.level <= lines[starts[-1]].level and not line.continues:
            starts.append(index)
    return [lines[a:b] for a, b in zip(starts, [*starts[1:], len(lines)], strict=True)]


def bodies(text: bytes, construct: Lines) -> list[Lines]:
    """The runs of lines inside a construct. Its other lines are its frame."""
    runs: list[list[Line]] = [[]]
    for line in construct[1:]:
        if line.level > construct[0].level:
            runs[-1].append(line)
        else:
            runs.append([])
    found: list[Lines] = []
    runs = [run for run in runs if run]
    for run in runs:
        if run is not runs[-1] and text.endswith(b",\n", 0, run[0].start):
            continue
        # A heading's later lines follow a comma, or are indented further than the body.
        levels = [line.level for line in run]
        found.append(run[levels.index(min(levels)) :])
    return found
