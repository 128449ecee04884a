"""Uses that fitted before a change and surely do not after it."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from graft.change.bindings import Rebinding
from graft.change.compare import (
    ADDED,
    BODY,
    MOVED,
    RENAMED,
    SIGNATURE,
    Change,
    Difference,
    Row,
    place,
)
from graft.change.guards import is_guarded
from graft.change.overrides import broken_overrides
from graft.change.source import Source
from graft.change.types import owner_of, supertypes
from graft.change.uses import Uses
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.graph import Node, Outcome

if TYPE_CHECKING:
    from graft.index.view import View

TEXT_WIDTH = 200
_DUCK_TYPED = frozenset({"python", "javascript", "ruby", "php", "lua", "r"})


def broken(difference: Difference, rebound: list[Rebinding], uses: Uses) -> list[Row]:
    """Only the names that a change could have affected are resolved, and only where they occur."""
    judge = _Judge(difference, rebound)
    rows: list[Row] = []
    for path, names in _suspects(difference, rebound, uses).items():
        if path in difference.after.files and path not in difference.skipped and not uses.is_late():
            rows += judge.rows(path, names)
    rows += broken_overrides(difference, uses)
    rows = [row for row in rows if row["cause"]["path"] not in difference.skipped]
    unique = {(row["path"], row["line"], row["target"]): row for row in reversed(rows)}
    return [{**unique[key], "text": unique[key]["text"][:TEXT_WIDTH]} for key in sorted(unique)]


def _suspects(difference: Difference, rebound: list[Rebinding], uses: Uses) -> dict[str, set[str]]:
    """The names to resolve in each file of the newer view."""
    before, after = difference.before, difference.after
    touched = {each.name for each in rebound}
    edited: dict[str, set[int]] = {path: set() for path in difference.new}
    lines: dict[tuple[View, str], set[int]] = {}
    for change in difference.changes:
        old, new = change.old, change.new
        if new:
            edited[new.path].add(new.index)
        if change.change == BODY and not _is_type(after, change.node):
            continue
        # What is added may take over the calls of what was inherited.
        if old is None and after.graph.row(change.node)["kind"] not in ("constructor", "method"):
            continue
        touched.add(_short(before, old) if old else _short(after, change.node))
        view, found = (
            (before, uses.former(old))
            if old and not _is_found_as_before(difference, change)
            else (after, uses.callers(change.node))
        )
        for (path, _), _, line in found:
            lines.setdefault((before if line < 0 else view, path), set()).add(abs(line))
    suspects = {path: touched | _names(after, path, owners=edited[path]) for path in edited}
    for (view, path), numbers in lines.items():
        heir = difference.later(Node(path, FILE)) if view is before else None
        suspects.setdefault(heir.path if heir else path, set()).update(_names(view, path, numbers))
    for name in {each.name for each in rebound if _may_be_used_elsewhere(before, each)}:
        for path in after.having(f.USES + name):
            suspects.setdefault(path, set()).add(name)
    return suspects


def _is_found_as_before(difference: Difference, change: Change) -> bool:
    """Then its callers in the newer view, which are needed anyway, are all that it had."""
    if change.old is None or change.new is None or change.change not in (BODY, SIGNATURE):
        return False
    old, new = difference.before.graph.symbol(change.old), difference.after.graph.symbol(change.new)
    return (old.kind, old.flags) == (new.kind, new.flags)


def _short(view: "View", node: Node) -> str:
    return f.module_key(node.path) if node.index == FILE else view.graph.symbol(node).short


def _is_type(view: "View", node: Node) -> bool:
    """A type's fields may be its constructor's parameters."""
    return node.index != FILE and view.graph.symbol(node).kind in f.TYPE_KINDS


def _may_be_used_elsewhere(before: "View", rebinding: Rebinding) -> bool:
    """Nobody imports `os` from a module that happens to import it."""
    if rebinding.owner.index != FILE:
        return True
    outcomes = before.graph.outcomes(rebinding.owner.path, {rebinding.name})
    imports = [each for each in outcomes if each.site.kind == f.IMPORTS]
    return not imports or any(each.targets for each in imports)


def _names(
    view: "View", path: str, lines: Iterable[int] = (), owners: Iterable[int] = ()
) -> set[str]:
    """The names that are used on these lines, or in these symbols."""
    symbols, (exprs, _, refs) = view.outline(path), view.links(path)
    on_lines, in_owners = set(lines), set(owners)
    return {
        name
        for line, owner, expr in zip(refs[::5], refs[1::5], refs[3::5], strict=True)
        if line in on_lines or owner in in_owners
        for name in f.spelled(exprs, symbols, expr)
    }


class _Judge:
    def __init__(self, difference: Difference, rebound: list[Rebinding]) -> None:
        self._difference, self._before, self._after = (
            difference,
            difference.before,
            difference.after,
        )
        self._changes = {c.old: c for c in difference.changes if c.old}
        self._by_name: dict[str, Change] = {}
        for change in difference.changes:
            if change.old and change.change not in (ADDED, BODY):
                self._by_name.setdefault(_short(self._before, change.old), change)
        self._rebound = {each.name: each for each in rebound}

    def rows(self, path: str, names: set[str]) -> Iterator[Row]:
        faulty = (
            [o for o in self._after.graph.outcomes(path, names) if _is_faulty(o)] if names else []
        )
        if not faulty:
            return
        old_file = self._difference.earlier(Node(path, FILE))
        wanted = {outcome.site.name for outcome in faulty}
        earlier = self._before.graph.outcomes(old_file.path, wanted) if old_file else []
        source = self._difference.new.get(path) or Source(self._after, path)
        for outcome in faulty:
            site = outcome.site
            was = self._counterparts(outcome, earlier)
            if any(map(_is_faulty, was)) or (outcome.missing and self._subtype_has_it(was)):
                continue
            culprit = self._culprit(outcome, was)
            if culprit and not is_guarded(source, site.line, site.name, site.kind == f.IMPORTS):
                cause, target, reason = culprit
                row = {**place(self._after, site.source), "line": site.line}
                row.update(text=_text(self._after, outcome), kind=f.EDGE_KINDS[site.kind])
                yield {**row, "target": target, "reason": reason, "cause": cause}
        source.release()

    def _counterparts(self, outcome: Outcome, earlier: list[Outcome]) -> list[Outcome]:
        """The same use in the older view. If its line was edited, those like it in its symbol."""
        site = outcome.site
        alike = [o for o in earlier if (o.site.name, o.site.kind) == (site.name, site.kind)]
        if site.source.path not in self._difference.new:
            return [other for other in alike if other.site == site]
        owner = self._difference.earlier(site.source)
        alike = [other for other in alike if other.site.source == owner]
        text = _text(self._after, outcome)
        return [other for other in alike if _text(self._before, other) == text] or alike

    def _subtype_has_it(self, was: list[Outcome]) -> bool:
        """Where no compiler minds, a method that only subtypes define may be enough."""
        for site, targets, _, _ in was:
            if not targets or self._before.language(site.source.path) not in _DUCK_TYPED:
                continue
            receivers = {
                self._difference.later(edge.receiver)
                for edge in self._before.graph.callees(site.source)
                if edge.receiver and edge.line == site.line and edge.target in targets
            }
            for method in self._after.graph.named(site.name) if receivers else ():
                owner = owner_of(self._after, method)
                if owner and not receivers.isdisjoint(supertypes(self._after, owner)):
                    return True
        return False

    def _culprit(self, outcome: Outcome, was: list[Outcome]) -> tuple[Row, str, str] | None:
        """What changed, the name that the use meant, and why. None if nothing explains it."""
        before, name = self._before, outcome.site.name
        meant = [target for other in was for target in other.targets]
        change = next((self._changes[node] for node in meant if node in self._changes), None)
        if outcome.misfit:
            callees = [self._difference.earlier(target) for target in outcome.targets]
            change = next(
                (self._changes[node] for node in callees if node in self._changes), change
            )
            if not meant and (change is None or change.change == BODY):
                return None
            node = change.old if change and change.old else meant[0]
            cause = place(before, node)
            return cause, cause["name"], f"{cause['name']} {outcome.misfit}"
        if not was:
            change = self._by_name.get(name)
        if change and change.old and (reason := self._fate(change)):
            cause = place(before, change.old)
            return cause, cause["name"], f"{cause['name']} {reason}"
        rebinding = self._rebound.get(name)
        target = place(before, meant[0])["name"] if meant else name
        if rebinding and (was or rebinding.is_lost):
            cause = place(before, rebinding.owner)
            return cause, target, f"{cause['name']} no longer has {name}"
        if meant:
            return place(before, meant[0]), target, f"{target} is no longer found from here"
        return None

    def _fate(self, change: Change) -> str:
        if change.new is None:
            return "was removed"
        now = place(self._after, change.new)
        if change.change == RENAMED:
            return f"was renamed to {now['name']}"
        if change.change == MOVED and change.old:
            stayed = change.old.path == change.new.path
            return f"was moved to {now['name'] if stayed else now['path']}"
        return ""


def _is_faulty(outcome: Outcome) -> bool:
    return outcome.missing or bool(outcome.misfit)


def _text(view: "View", outcome: Outcome) -> str:
    site = outcome.site
    return "".join(view.lines(site.source.path)[site.line - 1 : site.line]).strip()
