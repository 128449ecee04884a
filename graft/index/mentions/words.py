"""Finding a name as a whole word, as `git grep -w` does, in every file of a view."""

from collections.abc import Iterator

from graft.extract.word_keys import WORD_BYTES, fallback_keys, words_of
from graft.extract.words import LONGEST_TERM, terms_of_word
from graft.index.files.disk import LFS_POINTER, MAX_FILE_BYTES
from graft.index.files.table import PENDING
from graft.index.sources import Sources
from graft.index.view import View
from graft.model.text import is_binary, normalise
from graft.model.tuples import NamedTuple

_LARGE_FILE_BYTES = 64 << 20
"""What one search reads of all the files that are too large to index."""
_TOO_LARGE = "is too large to search with every query; graft grep reads it"


class Hit(NamedTuple):
    line: int
    offsets: list[int]
    """Of each occurrence on the line."""
    text: bytes
    """What the offsets point into: the file, or a run of its lines."""


def encoded(name: str) -> bytes:
    return name.encode(errors="surrogatepass")


def files_with(view: View, name: str) -> set[str]:
    """Every file that may hold a name as a whole word, and few others. It reads none."""
    every = (view.sources, view.texts)
    found = (_blobs_with(view.sources, word) for word in words_of(encoded(name)))
    known = [numbers for numbers in found if numbers is not None]
    if not known:
        return {path for files in every for path in files.files}
    # A blob that is pending or has failed has no words in the index.
    numbers = set.intersection(*known) | {PENDING}
    return {path for files in every for path in (*files.paths_of(numbers), *files.failed)}


def _blobs_with(files: Sources, word: bytes) -> set[int] | None:
    """In the whole store. None for a word too short or too common to be a search term."""
    terms = terms_of_word(word)
    if not terms:
        return None
    # A word's last term is its parts joined, unless that would be too long.
    telling = terms[-1:] if len(word) <= LONGEST_TERM else terms
    numbers = set.intersection(*map(files.numbers_with, telling))
    return numbers.union(*map(files.numbers_with, fallback_keys(word)))


class WordReader:
    """It notes the files that it could not search."""

    def __init__(self, view: View) -> None:
        self._view, self._allowance = view, _LARGE_FILE_BYTES
        self.bytes_read = 0
        self.unsearched: dict[str, str] = {}

    def hits(self, path: str, name: str) -> Iterator[Hit]:
        """The lines of a file that hold a name as a whole word."""
        first_line, needle = 1, encoded(name)
        for text, is_last in self._runs(path):
            self.bytes_read += len(text)
            yield from _hits(text, needle, first_line)
            first_line += 0 if is_last else text.count(b"\n")

    def _runs(self, path: str) -> Iterator[tuple[bytes, bool]]:
        view = self._view
        is_parsed = path in view.files and path not in view.sources.failed
        if is_parsed and (text := view.source(path)):
            yield text, True  # The answer may quote it too.
            return
        files = view.sources if path in view.files else view.texts
        data = files.raw(path)
        if data is None:
            self.unsearched[path] = "cannot be read"
        elif path in view.files and (data.startswith(LFS_POINTER) or is_binary(data)):
            self.unsearched[path] = view.failure(path)
            yield data, True
        elif len(data) <= MAX_FILE_BYTES or path in files.replaced:
            yield b"" if is_binary(data) else normalise(data), True
        elif not is_binary(data):
            oid = files.oid(path) if files.is_in_git(path) else ""
            for run in files.contents.stream(files.table, path, oid):
                self._allowance -= len(run)
                if self._allowance < 0:
                    self.unsearched[path] = _TOO_LARGE
                    return
                yield normalise(run), False


def _hits(text: bytes, needle: bytes, line: int) -> Iterator[Hit]:
    # A name such as `valid?` or `$count` is its own boundary on that side.
    open_start, open_end = needle[0] in WORD_BYTES, needle[-1] in WORD_BYTES
    hit, counted, at = None, 0, text.find(needle)
    while at >= 0:
        end = at + len(needle)
        if not (open_start and at and text[at - 1] in WORD_BYTES) and not (
            open_end and end < len(text) and text[end] in WORD_BYTES
        ):
            line, counted = line + text.count(b"\n", counted, at), at
            if hit and hit.line == line:
                hit.offsets.append(at)
            else:
                if hit:
                    yield hit
                hit = Hit(line, [at], text)
        at = text.find(needle, at + 1)
    if hit:
        yield hit
