"""The second stage: score the symbols of one file."""

from bisect import bisect_right
from math import log

from graft.extract.words import spelling, terms_in
from graft.model.facts import CALLABLE_KINDS, FILE, HIDDEN, VALUE_KINDS, Symbol
from graft.model.roles import PRODUCTION
from graft.model.tuples import NamedTuple
from graft.rank import weights as w
from graft.rank.files import Evidence

_MOST_PER_FILE = 30
_FULL_RARITY = 3.0


class Scored(NamedTuple):
    phrases: float
    """What the question's phrases add to the file's own score."""
    symbols: dict[int, float]


class SymbolScorer:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._question, self._view = evidence, evidence.question, evidence.view
        self._terms = terms = {t: weight / evidence.unit for t, weight in evidence.terms.items()}
        self._total = sum(terms.values()) or 1.0
        self._pairs = [
            (a, b, min(terms[a], terms[b]))
            for a, b in sorted(self._question.pairs)
            if a != b and a in terms and b in terms
        ]
        self._identifiers = {
            name: max(sum(self._view.role(path) == PRODUCTION for path in paths[:30]), 1) ** -0.5
            for name, paths in evidence.definers.items()
        }
        self._names: dict[str, tuple[dict[str, float], float]] = {}
        self._spellings: list[str] = []

    def score(self, path: str) -> Scored:
        outline = self._view.outline(path)
        vocabulary, weights, stream, ends = self._evidence.corpus.terms(path)
        codes = _codes(vocabulary, self._terms)
        self._spellings = [spelling(term) for term, code in codes.items() if weights[ord(code)] & 1]
        text, phrases = self._text_scores(codes, stream, ends)
        kept = sorted(text, key=text.__getitem__, reverse=True)[:_MOST_PER_FILE]
        pointed = self._pointed_at(path, outline)
        scores = {}
        for index in dict.fromkeys([*kept, *pointed]) or [FILE]:
            size = ends[index + 1] - (0 if index == FILE else ends[index])
            score = text.get(index, 0) + pointed.get(index, 0) + w.SIZE * log(1 + size)
            if index == FILE:
                scores[index] = score - w.NOT_A_FUNCTION["file"]
            else:
                scores[index] = score + self._naming(outline[index])
        return Scored(phrases, scores)

    def _text_scores(
        self, codes: dict[str, str], stream: str, ends: list[int]
    ) -> tuple[dict[int, float], float]:
        scores: dict[int, float] = {}
        floor = w.SYMBOL_SATURATION * (1 - w.LENGTH_EFFECT)
        slope = w.SYMBOL_SATURATION * w.LENGTH_EFFECT / w.USUAL_SYMBOL
        find, count = stream.find, stream.count
        for term, code in codes.items():
            weight, at = w.BODY * self._terms[term], find(code)
            while at >= 0:
                index = bisect_right(ends, at) - 1
                end = ends[index + 1]
                times, size = count(code, at, end), end - ends[index] if index >= 0 else end
                scores[index] = scores.get(index, 0) + weight * times / (
                    times + floor + slope * size
                )
                at = find(code, end)
        phrases = 0.0
        for first, second, weight in self._pairs:
            if first in codes and second in codes:
                pair = codes[first] + codes[second]
                at = find(pair)
                phrases += w.FILE_PHRASES * weight * (at >= 0)
                while at >= 0:
                    index = bisect_right(ends, at) - 1
                    scores[index] += w.PHRASES * weight
                    at = find(pair, ends[index + 1])
        return scores, phrases

    def _naming(self, symbol: Symbol) -> float:
        """What a symbol's name, owner, kind and make-up add."""
        name, whole = self._name_match(symbol.short)
        owner, _ = self._name_match(_owner(symbol))
        score = w.NAME * sum(name.values()) + w.WHOLE_NAME * whole
        if owner:
            score += w.OWNER * sum(weight for term, weight in owner.items() if term not in name)
        if (doc := symbol.doc[1] - symbol.doc[0]) > 0:
            score -= w.ONLY_DOC * doc / max(symbol.end - min(symbol.start, symbol.doc[0]), doc)
        if symbol.kind in CALLABLE_KINDS or symbol.kind == "route":
            return score
        return (
            score
            - (1 - whole) * w.NOT_A_FUNCTION["value" if symbol.kind in VALUE_KINDS else "type"]
        )

    def _name_match(self, name: str) -> tuple[dict[str, float], float]:
        """The terms that match in a name, and how nearly it is the whole question."""
        if name not in self._names:
            lowered = name.lower()
            if not any(map(lowered.__contains__, self._spellings)):
                return {}, 0.0
            terms = dict.fromkeys(terms_in(name))
            matched = {term: self._terms[term] for term in terms if term in self._terms}
            # The last term of a name with several parts is those parts joined.
            share = min(len(matched) / max(len(terms) - 1, 1), 1)
            self._names[name] = (matched, (share * sum(matched.values()) / self._total) ** 3)
        return self._names[name]

    def _pointed_at(self, path: str, outline: list[Symbol]) -> dict[int, float]:
        """What the identifiers and stack frames in the question add to the symbols they name."""
        question, known = self._question, self._identifiers
        found: dict[int, float] = {}
        for index, symbol in enumerate(outline if known else ()):
            owner = _owner(symbol) if symbol.name != symbol.short else ""
            if (symbol.short in known or owner in known) and not symbol.flags & HIDDEN:
                score = w.IDENTIFIER * known.get(symbol.short, 0)
                if owner in known:
                    score += w.OWNER_IDENTIFIER * known[owner] * self._distinctness(owner)
                score += w.MEMBER * ((owner.lower(), symbol.short) in question.members)
                if question.name and question.name[-1] == symbol.short:
                    is_exact = symbol.name.split(".")[-len(question.name) :] == [*question.name]
                    score += w.DECISIVE * (1 if is_exact else 0.5)
                found[index] = score
        framed: dict[int, float] = {}
        for place, strength in self._evidence.frames.get(path, ()):
            index = _framed(outline, place.line, place.words)
            framed[index] = max(framed.get(index, 0), strength)
        for index, strength in framed.items():
            weight = 3 * w.DECISIVE * strength if question.is_trace else w.FRAME * strength**0.5
            found[index] = found.get(index, 0) + weight
        return found

    def _distinctness(self, name: str) -> float:
        """Near 0 for a class whose name is an everyday word of this repository."""
        whole = terms_in(name)[-1:]
        return self._evidence.rarity.get(whole[0], 0) / _FULL_RARITY if whole else 1


def _owner(symbol: Symbol) -> str:
    return symbol.name.removesuffix(symbol.short)[:-1].rpartition(".")[2]


def _codes(vocabulary: str, terms: dict[str, float]) -> dict[str, str]:
    """The character that stands for each of the terms that a file holds."""
    padded = f" {vocabulary} "
    places = ((term, padded.find(f" {term} ")) for term in terms)
    return {term: chr(padded.count(" ", 0, at)) for term, at in places if at >= 0}


def _framed(outline: list[Symbol], line: int, words: frozenset[str]) -> int:
    """The symbol of a frame. Its name counts for more than its line, which moves with edits."""
    shown = [(index, symbol) for index, symbol in enumerate(outline) if not symbol.flags & HIDDEN]
    named = [(i, s) for i, s in shown if s.short in words and s.kind in CALLABLE_KINDS]
    around = [(i, s) for i, s in named or shown if s.start_line <= line <= s.end_line]
    if around:
        return max(around, key=lambda pair: pair[1].start)[0]
    if named:
        return min(named, key=lambda p: (_owner(p[1]) not in words, abs(p[1].line - line)))[0]
    return FILE
