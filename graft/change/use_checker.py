"""Resolving a use on both sides of a change, to tell whether the change broke it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graft.change import dynamic, namesakes, parameter_order, removals
from graft.change.bindings import Rebinding
from graft.change.compare import ADDED, BODY, Change, Difference, short_name
from graft.change.dynamic_fields import DynamicFields
from graft.change.findings import Finding, Verdict, disappearance, finding
from graft.change.guards import Guards
from graft.change.hierarchy import is_method, rules_for
from graft.change.refs import names_with
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.graph import Node, Outcome, Site

if TYPE_CHECKING:
    from graft.index.view import View


class UseChecker:
    def __init__(self, difference: Difference, rebound: list[Rebinding]) -> None:
        self._difference = difference
        self._before, self._after = difference.before, difference.after
        self._changes = {change.old: change for change in difference.changes if change.old}
        self._rebound = {each.name: each for each in rebound}
        self._rebound_in = {(each.owner.path, each.name): each for each in rebound}
        self._redirected = {each.name for each in rebound if not each.is_lost}
        self._alone: dict[str, View] = {}
        self._replaced: dict[tuple[str, str], bool] = {}
        self._by_name: dict[str, Change] = {}
        for old, change in self._changes.items():
            if change.change not in (ADDED, BODY):
                self._by_name.setdefault(short_name(self._before, old), change)
        self._fields = DynamicFields(difference)
        self._shifts = parameter_order.shifted_parameters(difference)

    def rows(self, path: str, names: set[str]) -> Iterator[Finding]:
        """Each use of these names that no longer fits, and whether that is sure."""
        symbols, (exprs, bindings, _) = self._after.outline(path), self._after.links(path)
        aliases = {
            name
            for owner, name, value in bindings
            if owner == FILE and not names.isdisjoint(f.spelled(exprs, symbols, value))
        }
        outcomes = list(filter(self._is_suspect, self._after.graph.outcomes(path, names | aliases)))
        source = self._difference.source(path)
        guards = Guards(source)
        found = [
            (outcome, verdict)
            for outcome, verdict in self._verdicts(path, outcomes)
            if verdict and not guards.covers(outcome.site, bool(outcome.targets))
        ]
        # A member of a missing receiver is missing too, which alone proves nothing.
        is_proved = any(
            verdict.is_sure and not dynamic.lacks_receiver(self._after, outcome)
            for outcome, verdict in found
            if not (source.rules.inert_imports and _imports_a_name(outcome.site))
        )
        for outcome, verdict in found:
            verdict = verdict if is_proved or not verdict.is_sure else verdict.doubted()
            site = outcome.site
            yield finding(
                self._difference, site.source, site.line, f.EDGE_KINDS[site.kind], verdict
            )
        source.release()

    def _verdicts(
        self, path: str, outcomes: list[Outcome]
    ) -> Iterator[tuple[Outcome, Verdict | None]]:
        if path not in self._difference.differing:
            # A call that was not touched and still fits needs no look at the older side.
            yield from ((each, self._shifted(each)) for each in outcomes if self._fits(each))
            outcomes = [each for each in outcomes if not self._fits(each)]
        old_file = self._difference.earlier(Node(path, FILE)) if outcomes else None
        if old_file and dynamic.is_rewritten(self._difference, old_file.path, path):
            old_file = None
        wanted = {outcome.site.name for outcome in outcomes}
        is_edited = path in self._difference.new
        # The older uses of each name in each symbol: all of them, and those of each line.
        alike: dict[object, dict[object, Outcome]] = {}
        for other in self._before.graph.outcomes(old_file.path, wanted) if old_file else ():
            source, line, kind, name = other.site
            where = _text(self._before, other) if is_edited else line
            for key in ((source, kind, name), (source, kind, name, where)):
                alike.setdefault(key, {}).setdefault(other[1:], other)
        for outcome in outcomes:
            source, line, kind, name = outcome.site
            use = (self._difference.earlier(source), kind, name)
            was = alike.get((*use, _text(self._after, outcome) if is_edited else line))
            if was is None and is_edited:
                was = alike.get(use)
            yield outcome, self._verdict(outcome, list(was.values()) if was else [])

    def _is_suspect(self, outcome: Outcome) -> bool:
        if not outcome.targets and outcome.site.name in self._by_name:
            return True
        if _is_faulty(outcome) or self._finds_only_a_method(outcome) or self._is_left(outcome):
            return True
        return outcome.site.kind == f.CALLS and not self._shifts.keys().isdisjoint(outcome.targets)

    def _fits(self, outcome: Outcome) -> bool:
        is_bound = bool(outcome.targets) and not self._finds_only_a_method(outcome)
        return is_bound and not _is_faulty(outcome) and not self._is_left(outcome)

    def _is_left(self, outcome: Outcome) -> bool:
        change = self._by_name.get(outcome.site.name)
        return change is not None and namesakes.may_be_left(self._difference, change, outcome)

    def _finds_only_a_method(self, outcome: Outcome) -> bool:
        """Whether a read is left with the method of a lost field's name, which it cannot mean."""
        site, graph = outcome.site, self._after.graph
        if site.kind != f.REFERENCES or site.name not in self._by_name or not outcome.targets:
            return False
        rules = rules_for(self._after, site.source.path)
        return (
            rules.separate_calls
            and not rules.callable_values
            and all(is_method(self._after, node) for node in outcome.targets)
            and not any(graph.symbol(node).flags & f.PROPERTY for node in outcome.targets)
            and f"::{site.name}" not in _text(self._after, outcome)
        )

    def _verdict(self, outcome: Outcome, was: list[Outcome]) -> Verdict | None:
        """None if the use was broken already, or nothing in the change explains it."""
        if any(map(_is_faulty, was)):
            return None
        if outcome.misfit:
            return self._misfit(outcome, was)
        if outcome.missing:
            verdict = self._missing(outcome, was)
            if verdict and removals.subtype_has_it(self._difference, was):
                return verdict.doubted("; only subtypes have it now")
            return verdict and self._doubted_if_replaceable(verdict, outcome.site)
        if self._finds_only_a_method(outcome):
            return self._lost_field(outcome, was)
        if self._is_left(outcome):
            return namesakes.verdict(self._difference, outcome, was)
        # The remaining checks need the same line to have been resolved in the older view.
        text = _text(self._after, outcome)
        if not was or not all(o.targets and _text(self._before, o) == text for o in was):
            return None
        return self._shifted(outcome) if outcome.targets else self._lost(outcome, was)

    def _lost_field(self, outcome: Outcome, was: list[Outcome]) -> Verdict | None:
        meant = [node for other in was for node in other.targets]
        if not meant or not all(map(self._before.graph.is_field, meant)):
            return None
        verdict = self._disappearance(self._changes.get(meant[0]))
        owner = self._difference.later(self._before.graph.owner(meant[0]) or meant[0])
        if verdict and (owner is None or self._after.graph.outside_bases(owner) != []):
            return verdict.doubted()
        return verdict and self._doubted_if_replaceable(verdict, outcome.site)

    def _misfit(self, outcome: Outcome, was: list[Outcome]) -> Verdict | None:
        meant = [target for other in was for target in other.targets]
        callees = [self._difference.earlier(target) for target in outcome.targets]
        changes = [self._changes[node] for node in (*callees, *meant) if node in self._changes]
        change = min(changes, key=lambda each: each.change == BODY, default=None)
        if not meant and (change is None or change.change == BODY):
            return None
        cause = change.old if change and change.old else meant[0]
        name = self._before.graph.name(cause)
        return Verdict(cause, name, f"{name} {outcome.misfit}")

    def _missing(self, outcome: Outcome, was: list[Outcome]) -> Verdict | None:
        name, path, name_of = outcome.site.name, outcome.site.source.path, self._before.graph.name
        meant = [target for other in was for target in other.targets]
        meant = meant if was else self._would_have_meant(outcome.site)
        changes = [self._changes.get(node) for node in meant]
        # An unexplained new use may refer to a symbol that was removed from its own file.
        home = self._difference.earlier(Node(path, FILE))
        namesake = None if was or meant else self._by_name.get(name)
        if namesake and namesake.old and home and namesake.old.path == home.path:
            changes = [namesake]
        if verdict := next(filter(None, map(self._disappearance, changes)), None):
            return verdict
        own = self._rebound_in.get((home.path, name)) if home else None
        if own and not meant and own.owner.path != path and removals.binds(self._after, path, name):
            # The file only moved, and imports what it did.
            return None
        rebinding, target = own or self._rebound.get(name), name_of(meant[0]) if meant else name
        if rebinding and (was or (rebinding.is_lost and (meant or own))):
            reason = f"{name_of(rebinding.owner)} no longer has {name}"
            verdict = Verdict(rebinding.owner, target, reason)
            is_field = rebinding.owner.index != FILE and not meant
            if is_field and dynamic.is_set_from_outside(self._after, outcome.site):
                return verdict.doubted("; other code may set it")
            return verdict
        return (
            Verdict(meant[0], target, f"{target} is no longer found from here") if meant else None
        )

    def _would_have_meant(self, site: Site) -> list[Node]:
        """What a new use would be bound to, had no other file changed."""
        path = site.source.path
        if site.name not in self._by_name and site.name not in self._rebound:
            return []
        if path not in self._alone:
            self._alone[path] = self._before.replacing({path: self._after.source(path)})
        outcomes = self._alone[path].graph.outcomes(path, {site.name})
        return [node for o in outcomes if o.site == site for node in o.targets if node.path != path]

    def _lost(self, outcome: Outcome, was: list[Outcome]) -> Verdict | None:
        """The use has lost its target, and the resolver cannot rule out that there is another."""
        verdicts = [
            self._disappearance(self._changes.get(node)) for other in was for node in other.targets
        ]
        verdict = verdicts[0]
        if verdict is None or None in verdicts:
            return None
        # A field or an import from a library may have replaced the definition.
        name = outcome.site.name
        is_bound = removals.binds(self._after, verdict.cause.path, name)
        if name in self._redirected or (
            is_bound and removals.may_mean_a_field(self._after, outcome.site)
        ):
            return None
        # The line's receiver may come from another import now.
        path, line = was[0].site.source.path, was[0].site.line
        beside = names_with(self._before, path, "line", {line}) - {name}
        if any((path, each) in self._rebound_in for each in beside):
            return None
        if (
            removals.is_surely_gone(self._difference, verdict.cause, was)
            or removals.is_renamed_beside_mixins(self._difference, verdict.cause, was)
            or removals.fails_as_inferred(self._difference, outcome.site, was)
        ):
            return self._doubted_if_replaceable(verdict, outcome.site)
        return verdict.doubted()

    def _doubted_if_replaceable(self, verdict: Verdict, site: Site) -> Verdict:
        if self._before.graph.is_field(verdict.cause):
            why = self._fields.doubt(verdict.cause, site)
            if why or not rules_for(self._before, verdict.cause.path).duck_typed:
                return verdict.doubted(why) if why else verdict
        if dynamic.may_be_ambient(self._difference, site, verdict.cause.path):
            return verdict.doubted()
        key = (verdict.cause.path, site.name)
        if key not in self._replaced:
            is_dynamic = dynamic.may_be_defined_dynamically(self._difference, *key)
            unindexed = self._difference.unindexed
            self._replaced[key] = is_dynamic or unindexed.may_define(site.name, verdict.cause.path)
        return verdict.doubted() if self._replaced[key] else verdict

    def _shifted(self, outcome: Outcome) -> Verdict | None:
        for target in outcome.targets:
            if shift := self._shifts.get(target):
                cause, position, reason = shift
                if parameter_order.most_arguments(self._after, outcome.site) > position:
                    return Verdict(cause, self._before.graph.name(cause), reason, is_sure=False)
        return None

    def _disappearance(self, change: Change | None) -> Verdict | None:
        return disappearance(self._difference, change)


def _imports_a_name(site: Site) -> bool:
    return site.kind == f.IMPORTS and site.name.isidentifier()


def _is_faulty(outcome: Outcome) -> bool:
    return outcome.missing or bool(outcome.misfit)


def _text(view: "View", outcome: Outcome) -> str:
    site = outcome.site
    return "".join(view.lines(site.source.path)[site.line - 1 : site.line]).strip()
