"""The yardstick: what finding code costs with nothing but grep and a file reader.

Where there is a choice it goes against graft: only source files are searched, output and files are
cut short as agents' tools cut them, and rare words count most when files are ranked.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from graft.extract.words import terms_in
from graft.index.view import View
from graft.model.text import CHARACTERS_PER_TOKEN, tokens

FILES_FOR_A_QUESTION, FILES_FOR_CALLERS = 8, 10
MOST_KEYWORDS = 6
MOST_GREP_LINES, GREP_WIDTH = 100, 200
LONGEST_READ = 20_000
"""The most tokens that reading one file is taken to cost."""
_REMEMBERED_BYTES = 200 << 20


class Reading(NamedTuple):
    path: str
    tokens: int
    lines: int
    """How many of its first lines were read."""


class Search(NamedTuple):
    grep_tokens: int
    readings: list[Reading]
    """Best match first."""

    @property
    def tokens(self) -> int:
        return self.grep_tokens + sum(reading.tokens for reading in self.readings)


def keywords(question: str) -> list[str]:
    """What a person would grep for: words that look like code, then the longest of the others."""
    words = [word for word in re.findall(r"\w{3,}", question) if terms_in(word)]
    words.sort(key=lambda word: (not re.search(r"_|[a-z][A-Z]", word), -len(word)))
    return list(dict.fromkeys(word.lower() for word in words))[:MOST_KEYWORDS]


def read(view: View, path: str, most_tokens: int = LONGEST_READ) -> Reading:
    whole = view.source(path).decode(errors="replace")
    text = whole[: most_tokens * CHARACTERS_PER_TOKEN]
    return Reading(path, tokens(text), text.count("\n") + (text == whole))


class Grep:
    """Remembers text by blob id, so that searching many commits reads each blob once."""

    def __init__(self) -> None:
        self._lowered: dict[str, bytes] = {}
        self._room = _REMEMBERED_BYTES

    def question(self, view: View, paths: Sequence[str], words: list[str]) -> Search:
        """`grep -i` for any of the words, then read the files that hold the most and rarest."""
        needles = [word.encode().lower() for word in words]
        counts: dict[str, dict[bytes, int]] = {}
        for path in paths:
            text = self._text(view, path)
            if found := {needle: times for needle in needles if (times := text.count(needle))}:
                counts[path] = found
        spread = Counter(needle for found in counts.values() for needle in found)
        scores = {
            path: sum(
                math.log(1 + len(paths) / spread[needle]) * (1 + math.log10(times))
                for needle, times in found.items()
            )
            for path, found in counts.items()
        }
        pattern = re.compile(b"|".join(map(re.escape, needles)), re.IGNORECASE)
        return _search(view, scores, pattern, FILES_FOR_A_QUESTION)

    def name(self, view: View, paths: Sequence[str], name: str) -> Search:
        """`grep -w` for a name, then read the files that hold it most often."""
        needle = name.encode(errors="replace")
        pattern = re.compile(rb"(?<!\w)%b(?!\w)" % re.escape(needle))
        likely = (path for path in paths if needle.lower() in self._text(view, path))
        scores = {path: float(len(pattern.findall(view.source(path)))) for path in likely}
        found = {path: score for path, score in scores.items() if score}
        return _search(view, found, pattern, FILES_FOR_CALLERS)

    def _text(self, view: View, path: str) -> bytes:
        oid = view.oid(path)
        text = self._lowered.get(oid)
        if text is None:
            text = view.source(path).lower()
            if self._room > 0:
                self._lowered[oid] = text
                self._room -= len(text)
        return text


def _search(view: View, scores: dict[str, float], pattern: re.Pattern[bytes], files: int) -> Search:
    def output() -> Iterator[str]:
        for path in scores:
            for number, line in enumerate(view.source(path).split(b"\n"), 1):
                if pattern.search(line):
                    yield f"{path}:{number}:{line.decode(errors='replace')[:GREP_WIDTH]}\n"

    best = sorted(scores, key=lambda path: (-scores[path], path))[:files]
    printed = "".join(islice(output(), MOST_GREP_LINES))
    return Search(tokens(printed), [read(view, path) for path in best])
