"""Where in its likely files a task will probably be done.

A file is cut into passages of a few lines, each inside one symbol. Its chance of being edited is
divided among them.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush, nlargest
from itertools import accumulate, islice, pairwise, repeat
from math import exp, log, sqrt
from operator import add

from graft.extract.words import spelling
from graft.index.history.added_lines import checksums
from graft.model.facts import FILE, HIDDEN, Symbol
from graft.model.graph import Node
from graft.model.tuples import NamedTuple
from graft.rank import weights as w
from graft.rank.files import path_terms
from graft.rank.lines import rows_with
from graft.rank.past import Past

_LINES = 5
_MOST_TERMS = 12
_NAMING_FILES, _NAMES_OF_A_FILE, _SHORTEST_NAME = 6, 2, 5
_GAP, _OPENING = 25, 80
"""The characters that showing a passage costs besides its text, and its symbol besides its path."""
_MOST_PASSAGES = 80
_WIDEST, _NUMBER = 160, 6
_IMPORTS = (b"import ", b"from ", b"use ", b"using ", b"require", b"package ", b"#include")


Parts = Sequence[tuple[int, range]]
"""The symbol and the lines of each passage of a file, in order."""


class Passage(NamedTuple):
    edits: float
    """How many to expect in it, up to a factor that all passages share."""
    size: int
    node: Node
    lines: range


class CutFile:
    def __init__(self, past: Past, path: str) -> None:
        evidence = past.evidence
        self.path, self._evidence, self._past = path, evidence, past
        self._source, self._outline = evidence.view.source(path), evidence.view.outline(path)
        self._lines = self._source.removesuffix(b"\n").split(b"\n")
        self.parts: Parts = [
            (owner, lines)
            for owner, stretch in _stretches(self._outline, len(self._lines))
            for lines in _divided(self._trimmed(stretch))
        ]
        self._imports = [0, *accumulate(map(bytes.startswith, self._lines, repeat(_IMPORTS)))]
        """How many of the first so many lines are imports."""
        self._starts = [lines.start - 1 for _, lines in self.parts]

    def _trimmed(self, lines: range) -> range:
        first, stop = lines.start, lines.stop
        while first < stop and not self._lines[first - 1].strip():
            first += 1
        while first < stop and not self._lines[stop - 2].strip():
            stop -= 1
        return range(first, stop)

    def signals(
        self, symbols: Mapping[int, float], names: Mapping[str, float]
    ) -> dict[str, list[float]]:
        """A value for each passage, under the names of `weights.FOR_A_PASSAGE`.

        `symbols` has the scores of the file's own, and `names` the shares of other files' best.
        """
        terms = dict(islice(self._evidence.terms.items(), _MOST_TERMS))
        total, folded = sum(terms.values()), self._source.lower()
        # A word of the file's own path is all over it.
        in_path = frozenset.union(*path_terms(self.path))
        shares = [(term in in_path, spelling(term), q / total) for term, q in terms.items()]
        words = self._holding(folded, ((word, q) for is_own, word, q in shares if not is_own))
        own = self._holding(folded, ((word, q) for is_own, word, q in shares if is_own))
        around = _with_neighbours([*map(add, words, own)])
        most, best = max(around) or 1, max(symbols.values())
        owners = [owner for owner, _ in self.parts]
        return {
            "lines": [log(len(lines)) for _, lines in self.parts],
            "words": [*map(sqrt, words)],
            "words around": [value / most for value in around],
            "best symbol": [symbols.get(owner) == best for owner in owners],
            "names a hit": [*map(sqrt, self._holding(self._source, names.items()))],
            "edited": [*map(sqrt, _with_neighbours(self._edited()))],
            "imports": [self._share_of_imports(lines) for _, lines in self.parts],
            "ends a symbol": [this != following for this, following in pairwise([*owners, None])],
        }

    def _holding(self, folded: bytes, weights: Iterable[tuple[str, float]]) -> list[float]:
        """The weight of the words in each passage. A word counts less, the more lines have it."""
        sums, size = [0.0] * len(self.parts), len(self._lines)
        for word, weight in weights:
            if rows := rows_with(self._source, folded, word.encode()):
                rarity = log(1 + size / len(rows)) / log(1 + size)
                for at in {bisect_right(self._starts, row) - 1 for row in rows}:
                    sums[at] += weight * rarity
        return sums

    def _edited(self) -> list[float]:
        """How much the commits that wrote each passage bear on the task."""
        values = [0.0] * len(self.parts)
        edits = list(self._past.edits(self.path))
        rows = {code: row for row, code in enumerate(checksums(self._lines))} if edits else {}
        for added, bearing in edits:
            touched = {bisect_right(self._starts, rows[code]) - 1 for code in added & rows.keys()}
            # A commit that wrote the whole file points at no part of it.
            value = bearing * (1 - len(touched) / len(self.parts))
            for at in touched:
                values[at] = max(values[at], value)
        return values

    def _share_of_imports(self, lines: range) -> float:
        return (self._imports[lines.stop - 1] - self._imports[lines.start - 1]) / len(lines)

    def sizes(self) -> list[int]:
        """In characters, with line numbers."""
        ends = [0, *accumulate(map(min, map(len, self._lines), repeat(_WIDEST)))]
        return [ends[n.stop - 1] - ends[n.start - 1] + _NUMBER * len(n) for _, n in self.parts]


def best_passages(
    past: Past, files: Mapping[str, float], symbols: Mapping[str, Mapping[int, float]]
) -> Iterator[Passage]:
    """Of files with their scores, the most worth reading first."""
    found = []
    for cut, odds, signals in cut_files(past, files, symbols):
        weighted = ([weight * v for v in signals[name]] for name, weight in w.FOR_A_PASSAGE.items())
        scores = map(sum, zip(*weighted, strict=True))
        found += shared_out(cut.path, odds, cut.parts, cut.sizes(), scores)
    return in_order(found)


def shared_out(
    path: str, odds: float, parts: Parts, sizes: Sequence[int], scores: Iterable[float]
) -> list[Passage]:
    """The best passages of a file, each with its share of the file's odds."""
    shares = list(map(exp, scores))
    unit = odds * parts[-1][1].stop ** w.EDITS_BY_LENGTH / sum(shares)
    best = nlargest(_MOST_PASSAGES, range(len(parts)), key=lambda n: shares[n] / (sizes[n] + _GAP))
    return [Passage(unit * shares[n], sizes[n], Node(path, parts[n][0]), parts[n][1]) for n in best]


def in_order(passages: list[Passage]) -> Iterator[Passage]:
    """By edits for each character. A passage costs less once its symbol's heading is shown."""
    unopened: dict[Node, list[int]] = {}
    heap = []
    for n, each in enumerate(passages):
        unopened.setdefault(each.node, []).append(n)
        heap.append((-each.edits / (each.size + _GAP + _OPENING + len(each.node.path)), n))
    heapify(heap)
    given = set()
    while heap:
        _, n = heappop(heap)
        if n not in given:
            given.add(n)
            yield passages[n]
            for other in unopened.pop(passages[n].node, ()):
                heappush(heap, (-passages[other].edits / (passages[other].size + _GAP), other))


def cut_files(
    past: Past, files: Mapping[str, float], symbols: Mapping[str, Mapping[int, float]]
) -> Iterator[tuple[CutFile, float, dict[str, list[float]]]]:
    """Each file with its odds of being edited, against the best one's, and its signals."""
    best = max(files.values(), default=0.0)
    odds = {path: exp(w.FILE_FOCUS * (score - best)) for path, score in files.items()}
    total = sum(odds.values())
    names = [
        (path, name, odds[path] / total * share)
        for path in list(files)[:_NAMING_FILES]
        for name, share in _best_names(past.evidence.view.outline(path), symbols[path])
    ]
    for path in files:
        if (cut := CutFile(past, path)).parts:
            elsewhere = {name: share for home, name, share in reversed(names) if home != path}
            yield cut, odds[path], cut.signals(symbols[path], elsewhere)


def _best_names(outline: list[Symbol], scores: Mapping[int, float]) -> list[tuple[str, float]]:
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_NAMES_OF_A_FILE]
    return [
        (outline[index].short, exp(w.FILE_FOCUS * (scores[index] - scores[best[0]])))
        for index in best
        if index != FILE and len(outline[index].short) >= _SHORTEST_NAME
    ]


def _with_neighbours(values: list[float]) -> list[float]:
    return [*map(sum, zip([0.0, *values], values, [*values[1:], 0.0], strict=False))]


def _stretches(outline: list[Symbol], size: int) -> Iterable[tuple[int, range]]:
    """Each run of lines that have the same innermost symbol."""
    owners = [FILE] * (size + 1)
    cuts = {1, size + 1}
    shown = [(index, symbol) for index, symbol in enumerate(outline) if not symbol.flags & HIDDEN]
    for index, symbol in sorted(shown, key=lambda pair: pair[1].start - pair[1].end):
        first, stop = min(max(symbol.start_line, 1), size + 1), min(symbol.end_line, size) + 1
        owners[first:stop] = [index] * (stop - first)
        cuts.update((first, stop))
    return ((owners[first], range(first, stop)) for first, stop in pairwise(sorted(cuts)))


def _divided(lines: range) -> list[range]:
    """In parts of about the same length."""
    size, parts = len(lines), round(len(lines) / _LINES)
    if parts < 2:
        return [lines] if lines else []
    ends = [lines.start + size * n // parts for n in range(parts + 1)]
    return list(map(range, ends, ends[1:]))
