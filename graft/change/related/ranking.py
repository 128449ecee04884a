"""Turning the signals into rows: warnings for the surest files, and suggestions for the next."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, partial
from math import exp
from typing import TYPE_CHECKING

from graft.change.related import weights as w
from graft.change.related.calibration import Calibration, changes_alone
from graft.change.related.candidates import Reason, Signal
from graft.change.related.evidence import Evidence, scores
from graft.change.related.past import companions, explain_cochange
from graft.change.siblings import is_generated
from graft.model.command import Row, file_row
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.change.review import Review
    from graft.index.history.history import History
    from graft.index.view import View

MOST_RELATED = 5
_REASONS = 2
_TELLING, _STRONG = 0.25, 0.7
"""A reason is given if its signal adds so much to the score, is so strong, or adds the most."""


class Forgotten(NamedTuple):
    warnings: list[Row]
    related: list[Row]


def forgotten_files(
    review: "Review",
    history: "History",
    changed: Collection[str],
    task: str,
    wanted: Callable[[str], bool],
) -> Forgotten:
    """Call it before `review.report`, since history may turn some siblings into suggestions."""
    withdrawn = review.withdraw_parallels(cache(partial(changes_alone, history)))
    listed = review.warned_files()
    evidence = Evidence(review.difference, review.uses, history, changed)
    warnings, related = _ranked(evidence, task, listed, wanted)
    named = {*listed, *evidence.candidates.touched, *(r["path"] for r in warnings + related[:-1])}
    others = (row for row in withdrawn if row["path"] not in named and wanted(row["path"]))
    if parallel := next(others, None):
        related = [*related[: MOST_RELATED - 1], parallel]
    return Forgotten(warnings, list({row["path"]: row for row in related}.values()))


def _ranked(
    evidence: Evidence, task: str, listed: Collection[str], wanted: Callable[[str], bool]
) -> Forgotten:
    """`listed` are the files that the report warns of already."""
    view, history = evidence.candidates.view, evidence.history
    calibration = cache(lambda: Calibration(history))
    paths, signals = evidence.signals(task)
    score = scores(signals, w.WEIGHTS)
    sure = _sure(signals, paths, w.WEIGHTS)
    if sure:
        usual_miss = calibration().usual_miss(w.USUAL_RATE, evidence.candidates.is_production)
        sure &= _sure(signals, paths, calibrated(w.WEIGHTS, usual_miss))
    found = Forgotten([], [])
    for path in sorted(paths, key=lambda path: (-score[path], path)):
        if score[path] < w.WORTH_A_LOOK or len(found.related) == MOST_RELATED:
            break
        is_open = path not in listed and wanted(path) and not is_generated(view, path)
        if is_open and (row := _row(view, path, signals)):
            (found.warnings if path in sure else found.related).append(row)
    named = {*listed, *(row["path"] for rows in found for row in rows)}
    for row in _constant_companions(evidence, history, calibration):
        if row["path"] not in named and wanted(row["path"]):
            found.warnings.append(row)
    return found


def _sure(
    signals: Mapping[str, Signal], paths: list[str], weights: Mapping[str, float]
) -> set[str]:
    """A file competes with the others, and with the chance that nothing is missing."""
    score = scores(signals, weights)
    total = 1 + sum(exp(score[path]) for path in paths)
    return {path for path in paths if exp(score[path]) / total > w.WARNING}


def calibrated(weights: Mapping[str, float], usual_miss: float) -> dict[str, float]:
    """History counts for less where commits often leave out a file that usually goes with them."""
    trust = w.USUAL_MISS / max(usual_miss, w.USUAL_MISS)
    return {**weights, **{name: weights[name] * trust for name in w.FROM_HISTORY}}


def _constant_companions(
    evidence: Evidence, history: "History", calibration: Callable[[], Calibration]
) -> Iterator[Row]:
    """Files that are no candidates, such as a changelog, and that history alone speaks for."""
    candidates = evidence.candidates

    def counts(path: str) -> bool:
        return not candidates.is_production(path)

    shares = companions(history, evidence.paths)
    for path in sorted(shares, key=lambda path: (-shares[path], path)):
        if shares[path] < w.CONSTANT_COMPANION:
            break
        is_open = counts(path) and path not in candidates.touched
        if is_open and shares[path] > calibration().usual_miss(w.RARE_RATE, counts):
            yield file_row(path, reason=explain_cochange(history, evidence.paths, path).text)


def _row(view: "View", path: str, signals: Mapping[str, Signal]) -> Row | None:
    """With its most telling reasons. None if no signal that has one speaks for it."""
    parts = {
        name: (weight * signal.values[path], signal.explain)
        for name, weight in w.WEIGHTS.items()
        if (signal := signals[name]).explain and weight * signal.values.get(path, 0) > 0
    }
    least = min(_TELLING, max((part for part, _ in parts.values()), default=0))
    reasons: list[Reason] = []
    for name, (part, explain) in parts.items():
        is_telling = part >= least or signals[name].values[path] >= _STRONG
        reason = explain(path) if is_telling and len(reasons) < _REASONS else None
        # Several signals may say the same thing, in slightly different words.
        if reason and all(reason.text.split()[:2] != each.text.split()[:2] for each in reasons):
            reasons.append(reason)
    if not reasons:
        return None
    text = "; ".join(reason.text for reason in reasons)
    line = next((reason.line for reason in reasons if reason.line), 0)
    if not line:
        return file_row(path, reason=text)
    name = view.name_at(path, line)
    return {"path": path, "name": name, "line": line, "reason": text}
