"""A place that a change may have broken, as every check reports it."""

from graft.change.compare import MOVED, RENAMED, Change, Difference, place
from graft.model.command import Row
from graft.model.graph import Node
from graft.model.tuples import NamedTuple

TEXT_WIDTH = 200


class Verdict(NamedTuple):
    cause: Node
    """What changed, in the older view."""
    target: str
    reason: str
    is_sure: bool = True

    def doubted(self, why: str = ", and graft cannot see what this means now") -> "Verdict":
        return self._replace(reason=self.reason + why, is_sure=False)


class Finding(NamedTuple):
    row: Row
    is_sure: bool


def finding(
    difference: Difference, source: Node, line: int, kind: str, verdict: Verdict
) -> Finding:
    """`source` is the symbol around the line, in the newer view."""
    row = {
        **place(difference.after, source),
        "line": line,
        "text": "".join(difference.after.lines(source.path)[line - 1 : line]).strip()[:TEXT_WIDTH],
        "kind": kind,
        "target": verdict.target,
        "reason": verdict.reason,
        "cause": place(difference.before, verdict.cause),
    }
    return Finding(row, verdict.is_sure)


def disappearance(difference: Difference, change: Change | None) -> Verdict | None:
    """None if the symbol is still where it was, under its name."""
    if change is None or change.old is None:
        return None
    name = difference.before.graph.name(change.old)
    if change.new is None:
        return Verdict(change.old, name, f"{name} was removed")
    if change.change not in (RENAMED, MOVED):
        return None
    is_far = change.change == MOVED and change.old.path != change.new.path
    now = change.new.path if is_far else difference.after.graph.name(change.new)
    return Verdict(change.old, name, f"{name} was {change.change} to {now}")
