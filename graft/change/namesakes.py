"""Uses that are still bound after a change, but only to a namesake of what they need.

A method's assignment keeps a column's name alive, and so does another profile a setting's.
"""

from graft.change.compare import RENAMED, Change, Difference
from graft.change.fields import is_stored
from graft.change.findings import Verdict, disappearance
from graft.change.removals import cannot_supply
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.graph import Node, Outcome


def may_be_left(difference: Difference, change: Change, outcome: Outcome) -> bool:
    """Told from the newer side alone. `change` is of a symbol with the use's name."""
    if change.old is None or not outcome.targets:
        return False
    if difference.before.graph.is_field(change.old):
        symbols = map(difference.after.graph.symbol, outcome.targets)
        return all(symbol.flags & f.ASSIGNED for symbol in symbols)
    may_be_lost = _is_setting(difference, change.old) or _is_in_other_case(difference, outcome)
    return may_be_lost and disappearance(difference, change) is not None


def _is_in_other_case(difference: Difference, outcome: Outcome) -> bool:
    """Whether a use reaches a type only because its language ignores case."""
    graph, name, target = difference.after.graph, outcome.site.name, outcome.targets[0]
    symbol = graph.symbol(target) if target.index != FILE else None
    if symbol is None or symbol.kind not in f.TYPE_KINDS or not graph.ignores_case(target):
        return False
    return symbol.short != name and symbol.short.lower() == name.lower()


def verdict(difference: Difference, outcome: Outcome, was: list[Outcome]) -> Verdict | None:
    for node in (target for other in was for target in other.targets):
        change = difference.change_of(node)
        if not (change and (gone := disappearance(difference, change))):
            continue
        is_renamed, kept = change.change == RENAMED, outcome.targets[0]
        if _is_in_other_case(difference, outcome):
            return gone.doubted("; an autoloader may not find it under the old spelling")
        if _is_setting(difference, node):
            is_lost = node.path in difference.new and (
                is_renamed or cannot_supply(difference, node.path, outcome.site.name)
            )
            return gone.doubted(f", but not in {kept.path}") if is_lost else None
        if is_stored(difference.before, node):
            # An attribute that is meant to outlive its column is new, or has no successor.
            is_sure = is_renamed and _was_assigned_before(difference, kept)
            return gone if is_sure else gone.doubted(", and the model no longer stores it")
    return None


def _is_setting(difference: Difference, old: Node) -> bool:
    graph = difference.before.graph
    if old.index == FILE or not graph.has_frameworks:
        return False
    symbol = graph.symbol(old)
    return symbol.parent == FILE and symbol.kind in f.VALUE_KINDS and bool(graph.entry(old))


def _was_assigned_before(difference: Difference, field: Node) -> bool:
    after, old = difference.after, difference.earlier(Node(field.path, FILE))
    line = after.lines(field.path)[after.graph.symbol(field).line - 1]
    return old is not None and line in difference.before.lines(old.path)
