"""Confining a syntax error to its own construct, in any language.

A parser that meets unknown syntax may misread the rest of the file. So each construct is parsed
alone, inside the frames of those around it, and from one that fails the least is blanked that lets
it parse. Offsets and lines stay as they are. The work is limited in bytes parsed, not in seconds,
so that every machine gives the same facts.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice, pairwise

from tree_sitter import Node

from graft.extract.layout import Lines, bodies, constructs, lines_of
from graft.extract.parse import accepts, grammar, parse_after
from graft.languages.repairs import BLANK
from graft.model.facts import CALLS, FILE, NOTHING, Links, Ref, Symbol
from graft.model.patterns import lazy_pattern

Span = tuple[int, int]

_ISOLATING_PASSES, _CUTTING_PASSES = 40, 10
"""How many times over the file may be parsed, to find bad constructs and to find small cuts."""
_SPARE_BYTES = 300_000
_BYTES_PER_PARSE = 30
_DEEPEST = 24
_JOINS = ((0, 0), (0, 1), (1, 0), (0, 3), (0, 8))
"""How many constructs above and below to try with one, since a decorator does not parse alone."""
_NEAREST_TOKENS, _LONGEST_CUT, _MOST_CUTS = 24, 40, 300
_SHORT_CONSTRUCT = 12
_TOKEN = lazy_pattern(rb"""[\w\x80-\xff]+|"(?:[^"\\\n]|\\.){0,200}"|'[^'\n]{0,80}'|\S""")
_DIRECTIVE = rb"(?m)^[ \t]*#[ \t]*(?:if|ifdef|ifndef|elif|else|endif)\b.*"
_NESTING = {b"(": 1, b"[": 1, b"{": 1, b")": -1, b"]": -1, b"}": -1}


def cuts(text: bytes, name: str, root: Node) -> list[Span]:
    """What to blank in a text whose tree has errors. Nothing if none of them spreads."""
    errors = list(_errors(text, root))
    if all(_is_confined(text, *error) for error in errors):
        return []
    # The two ends of a conditional need not lie in one construct.
    plain = re.sub(_DIRECTIVE, lambda match: match[0].translate(BLANK), text)
    lines = lines_of(plain, root if plain == text else parse_after(plain, name).root_node)
    if not lines:
        return []
    search = _Search(plain, name, [(node.start_byte - 1, node.end_byte + 1) for node, _ in errors])
    # The first line may say how the rest is read, as `<?php` does.
    opening = plain[: lines[0].end]
    if len(opening) < 2_000 and len(constructs(lines)[0]) == 1 and search.parses(opening):
        return sorted(search.block(lines[1:], opening, b"", 0)) if lines[1:] else []
    return sorted(search.block(lines, b"", b"", 0))


def blanked(text: bytes, spans: list[Span], offset: int = 0) -> bytes:
    result = bytearray(text)
    for start, end in spans:
        where = slice(start - offset, end - offset)
        result[where] = text[where].translate(BLANK)
    return bytes(result)


def _overlaps(spans: list[Span], start: int, end: int) -> bool:
    """The spans are in order."""
    index = bisect_right(spans, start, key=lambda span: span[1])
    return index < len(spans) and spans[index][0] < end


def without_signatures(
    symbols: list[Symbol], links: Links, text: bytes, spans: list[Span]
) -> tuple[list[Symbol], Links]:
    """Forget the parameters and arguments that a cut may have shortened, so that any call fits."""
    is_cut = partial(_overlaps, spans)
    damaged = {index for index, symbol in enumerate(symbols) if is_cut(symbol.start, symbol.end)}
    # Outside every symbol, a call's arguments end before the next symbol starts.
    line_starts = [0, *(match.end() for match in re.finditer(rb"\n", text))]
    stops = [*sorted(symbol.start for symbol in symbols if symbol.parent == FILE), len(text)]
    refs: list[int] = []
    for at in range(0, len(links.refs), len(Ref._fields)):
        ref = Ref(*links.refs[at : at + len(Ref._fields)])
        start = line_starts[ref.line - 1]
        stop = stops[min(bisect_right(stops, start), len(stops) - 1)]
        is_unsure = is_cut(start, stop) if ref.owner == FILE else ref.owner in damaged
        refs += (
            ref._replace(args=0) if is_unsure and ref.kind == CALLS and ref.args > NOTHING else ref
        )
    kept = [each._replace(params=None) if is_cut(*each.signature) else each for each in symbols]
    return kept, links._replace(refs=refs)


def _errors(text: bytes, root: Node) -> Iterator[tuple[Node, Node]]:
    """Each error in order, with the innermost node around it that starts an indented line."""
    pending = [(root, root)]
    while pending:
        node, statement = pending.pop()
        inner = [] if node.is_error else [each for each in node.children if each.has_error]
        if not inner:
            yield node, statement
        elif (column := node.start_point[1]) < 200:
            is_first = text[node.start_byte - column : node.start_byte].isspace()
            statement = node if is_first else statement
        pending += [(child, statement) for child in reversed(inner)]


def _is_confined(text: bytes, error: Node, statement: Node) -> bool:
    """Whether an error is inside a statement of one line that has no body."""
    row, column = statement.start_point
    if not column or statement.end_point[0] != row or error.is_missing:
        return False
    after = re.compile(rb"[;, \t]*\n(?:[ \t]*\n)*([ \t]*)").match(text, statement.end_byte)
    return after is not None and len(after[1]) <= column


def _pieces(construct: Lines, inside: list[Lines]) -> list[Span]:
    """A construct's text, in which pieces of the frame alternate with the bodies."""
    edges = (edge for body in inside for edge in (body[0].start, body[-1].end))
    return list(pairwise([construct[0].start, *edges, construct[-1].end]))


@cache
def _is_indented(name: str) -> bool:
    """Whether blanking the start of a line would move the rest to another block."""
    language = grammar(name)
    return "_indent" in map(language.node_kind_for_id, range(language.node_kind_count))


class _Search:
    """`before` and `after` are the frames of the constructs around the lines in question."""

    def __init__(self, text: bytes, name: str, errors: list[Span]) -> None:
        self._text, self._name, self._errors = text, name, errors
        self._to_isolate = _ISOLATING_PASSES * len(text) + _SPARE_BYTES
        self._to_cut = _CUTTING_PASSES * len(text) + _SPARE_BYTES

    def parses(self, code: bytes) -> bool:
        """Once the budget is spent, everything is taken to be sound and is left as it is."""
        self._to_isolate -= len(code) + _BYTES_PER_PARSE
        return self._to_isolate < 0 or accepts(code, self._name)

    def _code(self, lines: Lines) -> bytes:
        return self._text[lines[0].start : lines[-1].end]

    def block(self, lines: Lines, before: bytes, after: bytes, depth: int) -> list[Span]:
        parts, found = constructs(lines), []
        for index, part in enumerate(parts):
            # A parser may notice an error only in the first line of what follows it.
            end = parts[index + 1][0].end if index + 1 < len(parts) else part[-1].end + 1
            if _overlaps(self._errors, part[0].start, end) and not self._is_sound(
                parts, index, before, after
            ):
                found += self._construct(part, before, after, depth)
        return found

    def _is_sound(self, parts: list[Lines], index: int, before: bytes, after: bytes) -> bool:
        """Whether a construct parses, alone or with some of its neighbours."""
        joins = _JOINS if len(parts[index]) <= _SHORT_CONSTRUCT else _JOINS[:3]
        ranges = ((max(index - up, 0), min(index + down, len(parts) - 1)) for up, down in joins)
        return any(
            self.parses(before + self._text[parts[first][0].start : parts[last][-1].end] + after)
            for first, last in dict.fromkeys(ranges)
        )

    def _construct(self, lines: Lines, before: bytes, after: bytes, depth: int) -> list[Span]:
        whole = (lines[0].start, lines[-1].end)
        inside = bodies(self._text, lines) if depth < _DEEPEST else []
        found = self._inside(lines, inside, before, after, depth) if inside else None
        tried = found
        if found == []:
            # The parser noticed the error far from its cause, so every line is a suspect.
            errors, self._errors = self._errors, [whole]
            tried = self._inside(lines, inside, before, after, depth)
            self._errors = errors
        if tried and self.parses(before + blanked(self._code(lines), tried, whole[0]) + after):
            return tried
        # The lines of one expression may be sound apart, and not together.
        parts = _pieces(lines, inside)
        if cut := self._cut(parts, before, after, parts if found is None else parts[1::2]):
            return [cut]
        return [whole] if found is None else found

    def _inside(
        self, lines: Lines, inside: list[Lines], before: bytes, after: bytes, depth: int
    ) -> list[Span] | None:
        """The cuts in a construct's frame and bodies. None if no cut mends the frame."""
        frame = _pieces(lines, inside)[::2]
        # Some bodies may not be empty, so the frame is also tried with its shortest members.
        members = sorted(constructs(inside[-1]), key=lambda each: each[-1].end - each[0].start)
        trials = [sorted([*frame, (each[0].start, each[-1].end)]) for each in members[:2]]
        found: list[Span] = []
        if not any(self.parses(before + self._joined(each) + after) for each in (frame, *trials)):
            options = (self._cut(each, before, after, frame) for each in (trials[0], frame))
            if (cut := next(filter(None, options), None)) is None:
                return None
            found.append(cut)
        code = blanked(self._code(lines), found, lines[0].start)
        pieces = [code[start - lines[0].start : end - lines[0].start] for start, end in frame]
        for position, body in enumerate(inside, 1):
            if self._to_isolate > 0 and _overlaps(self._errors, body[0].start, body[-1].end + 1):
                above, below = b"".join(pieces[:position]), b"".join(pieces[position:])
                found += self.block(body, before + above, below + after, depth + 1)
        return found

    def _joined(self, spans: list[Span]) -> bytes:
        return b"".join(self._text[start:end] for start, end in spans)

    def _cut(
        self, spans: list[Span], before: bytes, after: bytes, among: list[Span]
    ) -> Span | None:
        """The shortest run of tokens, in one of the spans `among`, without which they parse."""
        code = before + self._joined(spans) + after
        if not self._affords(code):
            return None
        error = next(_errors(code, parse_after(code, self._name).root_node))[0]
        options, at, allowed = [], len(before), set(among)
        for start, end in spans:
            if (start, end) in allowed:
                tokens = list(_TOKEN.finditer(code, at, at + end - start))
                options += [
                    (rank, cut, start - at) for rank, cut in self._runs(code, tokens, error)
                ]
            at += end - start
        for _, cut, shift in islice(sorted(options), _MOST_CUTS):
            if not self._affords(code):
                break
            if accepts(blanked(code, [cut]), self._name):
                return cut[0] + shift, cut[1] + shift
        return None

    def _affords(self, code: bytes) -> bool:
        self._to_cut -= len(code) + _BYTES_PER_PARSE
        return self._to_cut > 0

    def _runs(
        self, code: bytes, tokens: list[re.Match[bytes]], error: Node
    ) -> Iterator[tuple[tuple[int, int], Span]]:
        """Runs near an error whose brackets pair up, ranked by the words lost, then by distance."""

        def distance(index: int) -> int:
            return abs(tokens[index].start() - error.start_byte)

        for first in sorted(range(len(tokens)), key=distance)[:_NEAREST_TOKENS]:
            # The first word is likely to say what the construct is.
            start, depth, cost = tokens[first].start(), 0, 0 if first else 8
            is_leading = not first or b"\n" in code[tokens[first - 1].end() : start]
            for token in tokens[first : first + _LONGEST_CUT]:
                depth += _NESTING.get(token[0], 0)
                if depth < 0:
                    break
                is_word, following = token[0][:1].isalpha(), code[token.end() : token.end() + 1]
                # A word before a bracket is likely to be the name that is defined or called.
                cost += 1 + 2 * is_word + 6 * (is_word and following in b"([<")
                if not depth and not (
                    is_leading and following != b"\n" and _is_indented(self._name)
                ):
                    yield (cost, distance(first)), (start, token.end())
