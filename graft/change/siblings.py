"""Methods and types that share a contract with a changed method, and were left as they were."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graft.change.compare import ADDED, BODY, SIGNATURE, Difference, place
from graft.change.hierarchy import implements, is_method, owner_of, rules_for, supertypes
from graft.change.uses import Uses
from graft.model import facts as f
from graft.model.command import Row
from graft.model.graph import Node
from graft.model.roles import GENERATED, TEST, says_it_is_generated

if TYPE_CHECKING:
    from graft.index.view import View

LARGEST_FAMILY = 8
"""A method with more overrides is a hook, and a fix to the body of one seldom concerns the rest."""


def siblings(difference: Difference, uses: Uses) -> Iterator[Row]:
    """A row that only an edited body speaks for has that body's path as `parallel_to`."""
    before, after = difference.before, difference.after
    changed = {change.new for change in difference.changes if change.listed}
    families: dict[tuple[View, Node], dict[Node, None]] = {}
    for change in sorted(difference.changes, key=lambda each: each.change == BODY):
        if change.old and change.listed and before.graph.is_field(change.old):
            yield from _left_behind(difference, change.old, change.change)
        view, node = (after, change.new) if change.new else (before, change.old)
        if node is None or not change.listed or not is_method(view, node) or uses.is_late():
            continue
        symbol = view.graph.symbol(node)
        if change.change == ADDED and symbol.flags & f.ABSTRACT:
            yield from _incomplete(difference, node)
        if change.change == ADDED:
            continue
        if change.old and change.change != BODY:
            yield from _unimplemented(difference, change.old)
            view, node = before, change.old
        name = view.graph.symbol(node).name
        verb = (
            f"whose {change.change} changed"
            if change.change in (BODY, SIGNATURE)
            else f"which was {change.change}"
        )
        related = dict.fromkeys(view.graph.overriders(node), f"overrides {name}, {verb}")
        for base in view.graph.overrides(node) if change.new else ():
            contract = view.graph.symbol(base)
            if change.change != BODY:
                related.setdefault(base, f"is overridden by {name}, {verb}")
            if (view, base) not in families:
                overriders = view.graph.overriders(base)
                families[view, base] = dict.fromkeys(
                    n for n in overriders if view.role(n.path) != TEST
                )
            family = families[view, base]
            if node in family and (change.change != BODY or len(family) <= LARGEST_FAMILY):
                for other in family:
                    related.setdefault(other, f"overrides {contract.name}, as does {name}, {verb}")
                # Each of them has a row now, and the other changed overrides would add none.
                families[view, base] = {}
        for other, reason in related.items():
            now = difference.later(other) if view is before else other
            if now is not None and now not in changed:
                parallel = {"parallel_to": node.path} if change.change == BODY else {}
                yield {**place(after, now), "reason": reason, **parallel}


def _left_behind(difference: Difference, field: Node, change: str) -> Iterator[Row]:
    """The fields of other types that still have the name which this one gave up."""
    graph, after = difference.before.graph, difference.after
    related = dict.fromkeys(graph.overriders(field), "overrides")
    related |= dict.fromkeys(
        graph.overrides(field) if difference.later(field) else (), "was set by"
    )
    for other, verb in related.items():
        now = difference.later(other)
        if now and after.graph.symbol(now).short == graph.symbol(field).short:
            yield {**place(after, now), "reason": f"{verb} {graph.name(field)}, which was {change}"}


def _incomplete(difference: Difference, method: Node) -> Iterator[Row]:
    """The types that a new abstract method leaves without an implementation."""
    after = difference.after
    owner = owner_of(after, method)
    if owner is None or (was := difference.earlier(owner)) is None:
        return
    for subtype in difference.before.graph.subtypes(was):
        now = difference.later(subtype)
        if now is None or after.graph.symbol(now).kind in ("interface", "trait"):
            continue
        if _lacks(after, now, method):
            reason = f"does not implement the new {after.graph.symbol(method).name}"
            yield {**place(after, now), "reason": reason}


def _unimplemented(difference: Difference, old: Node) -> Iterator[Row]:
    """A type that has lost its implementation of an abstract method."""
    before, after = difference.before, difference.after
    was = owner_of(before, old)
    owner = difference.later(was) if was else None
    for base in before.graph.overrides(old) if owner else ():
        successor = difference.later(base)
        if (
            owner
            and successor
            and after.graph.symbol(successor).flags & f.ABSTRACT
            and _lacks(after, owner, successor)
        ):
            reason = f"no longer implements {after.graph.name(successor)}"
            yield {**place(after, owner), "reason": reason}


def is_generated(view: "View", path: str) -> bool:
    """Whether a tool writes a file, by its name, its attributes or the notice at its top."""
    return view.role(path) == GENERATED or says_it_is_generated(view.read(path) or b"")


def _lacks(view: "View", owner: Node, method: Node) -> bool:
    if rules_for(view, owner.path).structural and (interface := owner_of(view, method)):
        return method in view.graph.lacking(owner, interface)
    return not any(implements(view, each, method) for each in (owner, *supertypes(view, owner)))
