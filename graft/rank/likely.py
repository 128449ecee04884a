"""The files that a task needs: those that match it, and those that go with the best of them."""

from collections.abc import Callable
from heapq import nlargest
from itertools import islice
from math import exp

from graft.model.tuples import NamedTuple
from graft.rank import weights as w
from graft.rank.files import Evidence
from graft.rank.past import Past

FILES_OF_A_TASK = 15
_SEEDS = 12
_PUT_FORWARD = 8
"""For each signal, so many files that match no word well are scored too."""
_LARGEST_FOLDER = 100

Signal = dict[str, float]
"""A value for each file that has one."""


class Tie(NamedTuple):
    """The seed that adds most to a file's signal."""

    value: float
    seed: str


class Signals:
    """What speaks for a file besides its text, under the names of `weights.FOR_A_TASK`."""

    def __init__(self, evidence: Evidence, past: Past) -> None:
        self.evidence, self.past = evidence, past
        self.values: dict[str, Signal] = {"subjects": past.subjects()}
        self.ties: dict[str, dict[str, Tie]] = {}

    def scores(self, matches: Signal, is_task: bool) -> Signal:
        """The whole scores of the matching files, and of those that a signal puts forward."""
        if is_task and not self.ties and (matches or self.values["subjects"]):
            self._follow(matches)
        return self._added(matches, w.FOR_A_TASK if is_task else w.FOR_A_QUESTION)

    def likely(self, matches: Signal) -> Signal:
        """Their scores, best first, without the kinds of file that the task is not about."""
        scores = self.scores(matches, is_task=True)
        ranked = sorted(scores, key=lambda path: (-scores[path], path))
        wanted = (path for path in ranked if self.evidence.demotion(path) < w.MENTIONED_SIDELINE)
        best = list(islice(wanted, FILES_OF_A_TASK))
        return {path: scores[path] for path in best if scores[path] >= scores[best[0]] - w.UNLIKELY}

    def _added(self, matches: Signal, weights: dict[str, float]) -> Signal:
        evidence, gains = self.evidence, dict[str, float]()
        for name in filter(weights.__contains__, self.values):
            weight = weights[name]
            for path, value in self.values[name].items():
                gains[path] = gains.get(path, 0) + weight * value
        scores = {path: score + gains.get(path, 0) for path, score in matches.items()}
        others = (path for path in gains if path not in scores and path in evidence.inside)
        most = _PUT_FORWARD * len(weights)
        for path in nlargest(most, others, key=gains.__getitem__):
            scores[path] = evidence.match(path) + gains[path]
        return scores

    def _follow(self, matches: Signal) -> None:
        """The best files so far are the seeds from which the other signals spread."""
        self.values["recent"] = self.past.recent()
        first = self._added(matches, w.FOR_A_TASK)
        best = nlargest(_SEEDS, first, key=first.__getitem__)
        odds = {path: exp(w.SEED_FOCUS * (first[path] - first[best[0]])) for path in best}
        seeds = {path: value / sum(odds.values()) for path, value in odds.items()}
        self._spread("cochange", seeds, self.past.companions)
        self._spread("links", seeds, self._linked)
        self._spread("folder", seeds, self._nearby)

    def _spread(self, name: str, seeds: Signal, around: Callable[[str], Signal]) -> None:
        sums: Signal = {}
        ties = self.ties[name] = {}
        for seed, share in seeds.items():
            for path, strength in around(seed).items():
                sums[path] = sums.get(path, 0) + share * strength
                if path not in ties or share * strength > ties[path].value:
                    ties[path] = Tie(share * strength, seed)
        self.values[name] = {path: value**0.5 for path, value in sums.items()}

    def _linked(self, seed: str) -> Signal:
        """An edge says less, the more edges either of its ends has."""
        links = self.evidence.view.snapshot.links
        others = (*links.users(seed), *links.used(seed))
        return {path: (len(others) * links.count(path)) ** -0.25 for path in others}

    def _nearby(self, seed: str) -> Signal:
        """The files of the folders around a seed. A smaller folder says more."""
        found: Signal = {}
        folder = seed
        while folder := folder.rpartition("/")[0]:
            paths = self.evidence.view.under(folder)
            if len(paths) > _LARGEST_FOLDER:
                break
            found = dict.fromkeys(paths, max(len(paths), 1) ** -0.5) | found
        found.pop(seed, None)
        return found
