"""The files that a change left alone and might need, and the form of a signal about them."""

from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING

from graft.model.roles import PRODUCTION
from graft.model.text_files import TEXT, background_kind
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.view import View


class Reason(NamedTuple):
    text: str
    line: int = 0
    """In the file that it speaks for, if it concerns one."""


class Signal(NamedTuple):
    values: dict[str, float]
    """For each candidate that has one."""
    explain: Callable[[str], Reason | None] | None = None


class Candidates:
    """Production code, templates, styles and configuration. A withheld file is in no view."""

    def __init__(self, view: "View", touched: Collection[str]) -> None:
        self.view, self._texts, self.touched = view, view.texts, touched
        self._known = dict.fromkeys(touched, False)
        self._production: dict[str, bool] = {}
        self._holders: dict[str, list[tuple[str, int]]] = {}
        self.sizes = self._texts.lengths | view.lengths
        """The number of search terms in every file, candidate or not."""

    def __contains__(self, path: str) -> bool:
        if path not in self._known:
            is_searched = path in self.view.files or self._texts.dialect(path) == TEXT
            self._known[path] = is_searched and path in self.sizes and self.is_production(path)
        return self._known[path]

    def is_production(self, path: str) -> bool:
        if path not in self._production:
            files = self.view.sources if path in self.view.files else self._texts
            self._production[path] = files.role(path) == PRODUCTION and not background_kind(path)
        return self._production[path]

    def among(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if path in self]

    def holding(self, term: str, most: int) -> dict[str, int]:
        """How often each one holds a search term. Empty if more files do, of any kind."""
        postings = self.postings(term)
        return {} if len(postings) > most else {p: n >> 1 for p, n in postings if p in self}

    def postings(self, term: str) -> list[tuple[str, int]]:
        """Of every file, candidate or not."""
        if term not in self._holders:
            packed = self.view.sources.store.postings(term)
            self._holders[term] = self.view.sources.placed(packed) + self._texts.placed(packed)
        return self._holders[term]


def relative(values: dict[str, float]) -> dict[str, float]:
    """As shares of the largest."""
    most = max(values.values(), default=0) or 1
    return {path: value / most for path, value in values.items()}


def rooted(values: dict[str, float]) -> dict[str, float]:
    return {path: value**0.5 for path, value in values.items()}
