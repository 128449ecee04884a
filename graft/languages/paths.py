"""Finding an imported file when the search path is set outside the code."""

from collections.abc import Iterable
from functools import cached_property

from graft.languages.rules import Rules, closeness


class SearchedRules(Rules):
    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        table: dict[str, list[str]] = {}
        for path in self.view.files:
            table.setdefault(path[path.rfind("/") + 1 :], []).append(path)
        return table

    def ending_in(self, ending: str) -> list[str]:
        """The files whose path ends in these folders and this name."""
        named = self._by_name.get(ending.rpartition("/")[2], ())
        return [path for path in named if path == ending or path.endswith("/" + ending)]

    def nearest(self, path: str, others: Iterable[str]) -> str:
        """The one other file that is closest to a path, and then least deep. Empty for a tie."""
        ranked = sorted((-closeness(path, p), p.count("/"), p) for p in set(others) - {path})
        is_tie = len(ranked) > 1 and ranked[0][:2] == ranked[1][:2]
        return "" if is_tie or not ranked else ranked[0][2]
