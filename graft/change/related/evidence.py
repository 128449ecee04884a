"""Every signal about a change, for a shortlist of the files that it left alone."""

from collections.abc import Collection, Mapping
from heapq import nlargest
from typing import TYPE_CHECKING

from graft.change.compare import MOVED, Difference
from graft.change.related import copies, edges, past, task, twins, words
from graft.change.related.candidates import Candidates, Signal
from graft.change.related.edits import Edit, lines_of
from graft.change.related.weights import WEIGHTS
from graft.change.uses import Uses

if TYPE_CHECKING:
    from graft.index.history.history import History

MOST_FILES = 30
"""Of a larger change, only so many are read."""
SHORTLIST = 40


class Evidence:
    def __init__(
        self, difference: Difference, uses: Uses, history: "History", changed: Collection[str]
    ) -> None:
        """`changed` are the files in which more than comments and layout differ."""
        before, after = difference.before, difference.after
        self.history = history
        self.candidates = candidates = Candidates(after, {*difference.paths, *difference.others()})
        readable = [path for path in sorted(changed) if not after.withholds(path)]
        # Tests and documents speak only when they are all there is.
        paths = [*filter(candidates.is_production, readable)] or readable
        self.paths = paths = paths[:MOST_FILES]
        moved = _moved_lines(difference)
        self._edits = edits = [Edit(before, after, path, moved) for path in paths]
        self._signals = {
            **words.word_signals(candidates, edits),
            **edges.uses_signals(candidates, before, edits),
            **edges.user_signals(candidates, difference, uses),
            **past.past_signals(candidates, history, paths),
            "same_name": twins.namesakes(candidates, paths),
        }

    def signals(self, text: str) -> tuple[list[str], dict[str, Signal]]:
        """The shortlist, and the signals by the names of `WEIGHTS`. `text` is the task, if any."""
        candidates, terms = self.candidates, task.task_terms(text)
        signals = self._signals | task.task_signals(candidates, self.history, terms)
        rough = scores(signals, WEIGHTS)
        paths = nlargest(SHORTLIST, sorted(rough), key=rough.__getitem__) if self.paths else []
        signals |= copies.copy_signals(candidates.view, self._edits, paths)
        signals["like_name"] = twins.likeness(self.paths, paths)
        signals["task_name"] = task.named_by(candidates, terms, paths)
        # These are the same for every file. They tell how likely the change is to lack any.
        signals["base"] = Signal(dict.fromkeys(paths, 1))
        signals["has_task"] = Signal(dict.fromkeys(paths, bool(terms)))
        return paths, signals


def scores(signals: Mapping[str, Signal], weights: Mapping[str, float]) -> dict[str, float]:
    sums: dict[str, float] = {}
    for name, signal in signals.items():
        for path, value in signal.values.items():
            sums[path] = sums.get(path, 0) + weights[name] * value
    return sums


def _moved_lines(difference: Difference) -> set[bytes]:
    moves = ((c.old, c.new) for c in difference.changes if c.change == MOVED)
    paths = sorted({new.path for old, new in moves if old and new and old.path != new.path})
    return {line for path in paths[:MOST_FILES] for line in lines_of(difference.after, path)}
