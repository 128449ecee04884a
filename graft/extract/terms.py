"""A blob's search terms, in a form that string methods can search without decoding it.

The form is `(vocabulary, weights, stream, ends)`:

- `vocabulary`: the distinct terms and then the keys of `word_keys`, joined by spaces.
- `weights`: a byte for each term: twice its count, plus one if it is part of a symbol's name.
- `stream`: the blob's text with one character for each term, `chr(its place in the vocabulary)`.
  Order is kept, so a phrase is a substring.
- `ends`: where each owner's stretch of the stream ends. The first stretch is the text outside
  every symbol; symbol `n` has stretch `n + 1`, which leaves out the text of its children.
"""

from collections import Counter
from collections.abc import Container
from itertools import accumulate, chain, pairwise
from typing import Any

from graft.extract.word_keys import ANY_WORD, HAS_CREDENTIALS, hashed_key, masked_key, words_of
from graft.extract.words import BLANK_PUNCTUATION, terms_in, terms_of_word
from graft.model.facts import FILE, HIDDEN, Symbol

VERSION = 3
"""Raise it whenever the same text would give other terms, or `credentials` would mask more."""

Terms = tuple[str, bytes, str, list[int]]

_LARGEST_VOCABULARY = 20_000
"""Only data files have more; they keep their most frequent terms."""
_HIGHEST_COUNT = 127
_ONCE = b"\2"


def search_terms(
    text: bytes, symbols: list[Symbol], searchable: bytes | None = None, mask_as: str = ""
) -> Terms:
    """`searchable` is the text with parts blanked that search should not rank.

    Credentials give no terms. `mask_as` is a file name that tells which values are credentials.
    """
    from graft.model.credentials import mask

    masked = mask(text, mask_as)
    ranked = masked if searchable is None or searchable == text else mask(searchable, mask_as)
    terms: list[str] = []
    ends = []
    for pieces in _own_text(ranked.translate(BLANK_PUNCTUATION), symbols):
        terms += chain.from_iterable(map(terms_of_word, b" ".join(pieces).split()))
        ends.append(len(terms))
    counts = Counter(terms)
    keys = _keys_for_other_words(text, masked, ranked, counts)
    if len(counts) + len(keys) > _LARGEST_VOCABULARY:
        keys = [ANY_WORD, *[HAS_CREDENTIALS] * (masked != text)]
    room = _LARGEST_VOCABULARY - len(keys)
    vocabulary = sorted(counts, key=counts.__getitem__, reverse=True)[:room]
    codes = dict(zip(vocabulary, map(chr, range(len(vocabulary))), strict=True))
    if len(counts) > len(codes):
        kept = [0, *accumulate(map(codes.__contains__, terms))]
        terms, ends = [term for term in terms if term in codes], [kept[end] for end in ends]
    named = set(terms_in(" ".join({s.short for s in symbols if not s.flags & HIDDEN})))
    weights = bytes(
        [
            (2 * n if (n := counts[term]) < _HIGHEST_COUNT else 2 * _HIGHEST_COUNT)
            + (term in named)
            for term in vocabulary
        ]
    )
    stream = "".join(map(codes.__getitem__, terms))
    return " ".join(vocabulary + keys), weights + _ONCE * len(keys), stream, ends


def word_keys_only(text: bytes) -> Terms:
    """For a file that search never ranks: far quicker and smaller than its terms."""
    keys = sorted(set(map(hashed_key, words_of(text))))
    keys = keys if len(keys) <= _LARGEST_VOCABULARY else [ANY_WORD]
    return " ".join(keys), _ONCE * len(keys), "", [0]


def _keys_for_other_words(
    text: bytes, masked: bytes, ranked: bytes, terms: Container[str]
) -> list[str]:
    """For the words of a text that its terms would not find."""
    keys: set[str] = set()
    if masked != text:
        keys.add(HAS_CREDENTIALS)
        keys.update(map(masked_key, words_of(text) - words_of(masked)))
    # Terms take a character beyond ASCII for part of the word beside it.
    if ranked is not masked or not masked.isascii():
        for word in words_of(masked):
            if not all(map(terms.__contains__, terms_of_word(word))):
                keys.add(hashed_key(word))
    return sorted(keys)


def _own_text(text: bytes, symbols: list[Symbol]) -> list[list[bytes]]:
    """Deal the text out to the innermost visible symbol around it. A doc comment goes with it."""
    spans = sorted(
        (min(s.start, s.doc[0]) if s.doc[1] > s.doc[0] else s.start, -s.end, index)
        for index, s in enumerate(symbols)
        if not s.flags & HIDDEN
    )
    pieces: list[list[bytes]] = [[] for _ in range(len(symbols) + 1)]
    around, at = [(len(text) + 1, FILE)], 0
    for start, negated_end, index in [*spans, (len(text), 0, FILE)]:
        while len(around) > 1 and around[-1][0] <= start:
            end, owner = around.pop()
            if end > at:
                pieces[owner + 1].append(text[at:end])
                at = end
        if start > at:
            pieces[around[-1][1] + 1].append(text[at:start])
            at = start
        around.append((-negated_end, index))
    return pieces


def postings(terms: Terms | None) -> tuple[list[str], bytes]:
    """The terms of the blob, and the weight of each."""
    return (terms[0].split(), terms[1]) if terms else ([], b"")


def length(terms: Terms | None) -> int:
    return len(terms[2]) if terms else 0


def valid(terms: Any, symbol_count: int) -> bool:
    """Whether terms that came from elsewhere have the form that search relies on."""
    if not isinstance(terms, tuple | list) or list(map(type, terms)) != [str, bytes, str, list]:
        return False
    vocabulary, weights, stream, ends = terms
    words = vocabulary.split()
    return (
        " ".join(words) == vocabulary
        and ":" not in vocabulary
        and "\0" not in vocabulary
        and len(set(words)) == len(words) == len(weights) <= _LARGEST_VOCABULARY
        and min(weights, default=2) >= 2
        and (not stream or ord(max(stream)) < len(words))
        and len(ends) == symbol_count + 1
        and all(type(end) is int for end in ends)
        and all(a <= b for a, b in pairwise([0, *ends]))
        and ends[-1] == len(stream)
    )
