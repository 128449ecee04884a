"""Uses that fitted before a change and surely do not after it."""

from typing import TYPE_CHECKING

from graft.change.access import broken_access
from graft.change.bindings import Rebinding
from graft.change.compare import BODY, SIGNATURE, Change, Difference, short_name
from graft.change.findings import TEXT_WIDTH, Finding
from graft.change.interfaces import broken_conversions
from graft.change.invocations import broken_invocations
from graft.change.keys import broken_keys
from graft.change.overrides import broken_overrides
from graft.change.refs import names_with
from graft.change.results import broken_results
from graft.change.use_checker import UseChecker
from graft.change.uses import Uses, unseen_uses
from graft.index.derived.edges import Use
from graft.model import facts as f
from graft.model.command import Row
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.roles import PRODUCTION
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.view import View


class Breakage(NamedTuple):
    broken: list[Row]
    doubtful: list[Row]
    """Uses that were left as they were, and may no longer mean what they did."""


def breakage(difference: Difference, rebound: list[Rebinding], uses: Uses) -> Breakage:
    """Only the names that a change could have affected are resolved, and only where they occur."""
    result = Breakage([], [])
    if any(map(difference.after.has_errors, difference.new)):
        from graft.change.syntax_errors import syntax_errors

        result.broken.extend(map(_clipped, syntax_errors(difference)))
    if not difference.changes:
        return result
    checker = UseChecker(difference, rebound)
    found: list[Finding] = []
    for path, names in _suspects(difference, rebound, uses).items():
        is_readable = path in difference.after.files and path not in difference.skipped
        if names and is_readable and not uses.is_late():
            found += checker.rows(path, names)
    for check in (
        *(broken_keys, broken_invocations, broken_overrides),
        *(broken_access, broken_results, broken_conversions),
    ):
        found += check(difference, uses)

    def is_secondary(path: str) -> bool:
        """A bound on the rows must cut tests and examples before production code."""
        return difference.after.role(path) != PRODUCTION

    unique = {
        (row["path"], row["line"], row["target"], is_sure): row
        for row, is_sure in reversed(found)
        if row["cause"]["path"] not in difference.skipped
    }
    sure = {key[:2] for key in unique if key[-1]}
    for key, row in sorted(unique.items(), key=lambda each: (is_secondary(each[0][0]), each[0])):
        if key[-1]:
            result.broken.append(row)
        elif key[:2] not in sure:
            result.doubtful.append(row)
    return result


def _clipped(row: Row) -> Row:
    return {**row, "text": row["text"][:TEXT_WIDTH]}


def _suspects(difference: Difference, rebound: list[Rebinding], uses: Uses) -> dict[str, set[str]]:
    """The names to resolve in each file of the newer view."""
    before, after = difference.before, difference.after
    touched = {each.name for each in rebound}
    edited: dict[str, set[int]] = {path: set() for path in difference.new}
    lines: dict[tuple[View, str], set[int]] = {}
    seen: dict[int, list[Use]] = {}
    for change in difference.changes:
        old, new = change.old, change.new
        if new:
            edited[new.path].add(new.index)
        if change.change == BODY and not _is_type(after, change.node):
            continue
        # An added method may take over the calls of an inherited one.
        if old is None and after.graph.row(change.node)["kind"] not in ("constructor", "method"):
            continue
        touched.add(short_name(before, old) if old else short_name(after, change.node))
        view, found = (
            (before, uses.former(old))
            if old and not _is_found_as_before(difference, change)
            else (after, uses.callers(change.node))
        )
        for (path, _), _, line in unseen_uses(found, seen):
            lines.setdefault((before if line < 0 else view, path), set()).add(abs(line))
    suspects = {path: touched | names_with(after, path, "owner", edited[path]) for path in edited}
    for (view, path), numbers in lines.items():
        successor = difference.later(Node(path, FILE)) if view is before else None
        names = names_with(view, path, "line", numbers)
        suspects.setdefault(successor.path if successor else path, set()).update(names)
    for name in {each.name for each in rebound if _may_be_used_elsewhere(before, each)}:
        for path in after.having(f.USES + name):
            suspects.setdefault(path, set()).add(name)
    return suspects


def _is_found_as_before(difference: Difference, change: Change) -> bool:
    """Whether a symbol has the same callers in both views, so that one search is enough."""
    if change.old is None or change.new is None or change.change not in (BODY, SIGNATURE):
        return False
    old, new = difference.before.graph.symbol(change.old), difference.after.graph.symbol(change.new)
    return (old.kind, old.flags) == (new.kind, new.flags)


def _is_type(view: "View", node: Node) -> bool:
    """A type's fields may be its constructor's parameters."""
    return node.index != FILE and view.graph.symbol(node).kind in f.TYPE_KINDS


def _may_be_used_elsewhere(before: "View", rebinding: Rebinding) -> bool:
    """False for an import of a library, which other files do not import from this one."""
    if rebinding.owner.index != FILE:
        return True
    outcomes = before.graph.outcomes(rebinding.owner.path, {rebinding.name})
    imports = [each for each in outcomes if each.site.kind == f.IMPORTS]
    return not imports or any(each.targets for each in imports)
