"""Binding the uses of keys, also those that reach a framework through a project's own wrapper."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from graft.frameworks.core.base import URL
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, Absent
from graft.model.facts import REFERENCES, foreign_name
from graft.model.graph import EXACT, INFERRED, Edge, Node, OpenUse, Site
from graft.model.records import (
    HOLE,
    KEY_USE,
    OPEN_KEY,
    OPTION,
    PASSED,
    Record,
    expressions_in,
    uses_key,
    words_of,
    wrappers_key,
)
from graft.model.tuples import NamedTuple
from graft.resolve.origins import passed_for
from graft.resolve.unit import Entity, Unit

if TYPE_CHECKING:
    from graft.resolve.resolver import Resolver
    from graft.resolve.tree import ResolvedTree

_DEEPEST_WRAPPER = 4
_MOST_WRAPPED = 16
_Uses = tuple[dict[Node, list[Edge]], list[OpenUse]]
"""Edges by their target, and the uses that are open."""


class KeyUse(NamedTuple):
    """A use of a key, on the line that spells it."""

    site: Site
    """Its name is the key."""
    kind: str
    targets: tuple[Node, ...]
    confidence: str
    unresolved: bool
    missing: bool
    is_request: bool = False
    """It is sent to a URL, unlike a link or a route's name."""

    def edges(self) -> list[Edge]:
        source, line, kind, _ = self.site
        return [Edge(source, target, kind, line, self.confidence) for target in self.targets]


class KeyUses:
    def __init__(self, resolver: "Resolver", tree: "ResolvedTree") -> None:
        self._resolver, self._tree, self._tracer = resolver, tree, tree.tracer
        self._bound: dict[Unit, dict[Record, list[KeyUse]]] = resolver.memo.by_unit({})
        self._by_keys: dict[frozenset[tuple[str, str]], _Uses] = {}
        self._forwarding: dict[Unit, dict[Entity, list[Record]]] = {}
        self._through_wrappers: dict[str, list[tuple[Unit, Record]]] = {}
        self._by_word: dict[Unit, dict[tuple[str, str], list[Record]]] = resolver.memo.by_unit({})

    def of(self, unit: Unit, records: Iterable[Record]) -> list[KeyUse]:
        return [use for record in records for use in self._bind(unit, record)]

    def having(self, keys: frozenset[tuple[str, str]]) -> _Uses:
        """What the uses that may have one of these kinds and keys come to."""
        if keys not in self._by_keys:
            by_target: dict[Node, list[Edge]] = {}
            open_uses: list[OpenUse] = []
            for use in self._candidates(keys):
                open_uses += [(use.site, False)] * use.unresolved
                for edge in use.edges():
                    by_target.setdefault(edge.target, []).append(edge)
            self._by_keys[keys] = by_target, open_uses
        return self._by_keys[keys]

    def _candidates(self, keys: frozenset[tuple[str, str]]) -> list[KeyUse]:
        having, found = self._resolver.view.having, {}
        for kind, key in sorted(keys):
            counts = [(len(having(uses_key(kind, word))), word) for word in words_of(key)]
            _, rarest = min(counts, default=(0, ""))
            for word in {rarest, rarest and OPEN_KEY}:
                for unit in map(self._resolver.unit, having(uses_key(kind, word))):
                    found.update(dict.fromkeys((unit, r) for r in self._holding(unit, kind, word)))
            found.update(dict.fromkeys(self._wrapped_calls(kind)))
        ordered = sorted(found, key=lambda each: (each[0].path, each[1].line))
        return [use for unit, record in ordered for use in self._bind(unit, record)]

    def _holding(self, unit: Unit, kind: str, word: str) -> list[Record]:
        if unit not in self._by_word:
            table = self._by_word[unit] = {}
            for record in unit.records:
                for each in record.words() if record.role == KEY_USE else ():
                    table.setdefault((record.kind, each), []).append(record)
        return self._by_word[unit].get((kind, word), [])

    def _bind(self, unit: Unit, record: Record) -> list[KeyUse]:
        known = self._bound.setdefault(unit, {})
        if record not in known:
            if record.role == KEY_USE:
                facts = [Fact(self._tree, unit.path, record)]
            else:
                facts = list(self._forwarded(unit, record, {}, unit.path, 0))[:_MOST_WRAPPED]
            found = (self._judge(unit, record, fact) for fact in facts)
            known[record] = list(dict.fromkeys(filter(None, found)))
        return known[record]

    def _judge(self, unit: Unit, record: Record, fact: Fact) -> KeyUse | None:
        framework, key = self._tree.framework(fact.record.framework), fact.key
        if (key and not key.strip(HOLE)) or not framework.confirms(fact):
            return None
        found = framework.targets(fact)
        targets = () if isinstance(found, Absent) else tuple(found)
        is_sure = len(targets) == 1 and record.role == KEY_USE and HOLE not in key
        site = Site(unit.visible(record.owner), record.line, REFERENCES, key)
        confidence, is_open = EXACT if is_sure else INFERRED, isinstance(found, Absent)
        is_request = fact.kind == URL and not fact.text("link")
        return KeyUse(site, fact.kind, targets, confidence, is_open, found is MISSING, is_request)

    # --- Wrappers: functions that hand a parameter on as a key, or as part of one ---

    def _forwarded(
        self,
        unit: Unit,
        call: Record,
        known: dict[int, str],
        site: str,
        depth: int,
        outer: Mapping[str, str] | None = None,
    ) -> Iterator[Fact]:
        """The uses of keys inside the function that is called, with its arguments filled in.

        `outer` has the options of the call around this one, which this one may hand on.
        """
        functions = self._tracer.called(unit, call.evidence) if depth < _DEEPEST_WRAPPER else ()
        for function in functions:
            home = function.unit
            for record in self._forwarders(home).get(function, ()):
                options = self._options(unit, call, known, outer)
                for given in self._arguments(unit, call, known, function, record):
                    if record.role == PASSED:
                        yield from self._forwarded(home, record, given, site, depth + 1, options)
                    elif any(given.get(p, HOLE).strip(HOLE) for p in record.key if type(p) is int):
                        for expr in expressions_in(record):
                            if (name := foreign_name(home.exprs[expr]) or "").startswith(OPTION):
                                given[expr] = options.get(name, "")
                        yield Fact(self._tree, home.path, record, given, site)

    def _arguments(
        self, unit: Unit, call: Record, known: dict[int, str], function: Entity, inner: Record
    ) -> Iterator[dict[int, str]]:
        """What the parameters in a function's record are, for each string that a call may pass."""
        passed = {
            expr: texts
            for expr in expressions_in(inner)
            if (parameter := self._tracer.parameter(function.unit, expr))
            and parameter[0] is function
            and (texts := passed_for(call, *parameter))
        }
        for choice in range(max(map(len, passed.values()), default=0)):
            yield {
                expr: self._tracer.fill(unit, texts[min(choice, len(texts) - 1)], known)
                for expr, texts in passed.items()
            }

    def _options(
        self, unit: Unit, call: Record, known: dict[int, str], outer: Mapping[str, str] | None
    ) -> dict[str, str]:
        stated = ((n, self._tracer.fill(unit, t, known)) for n, t in call.details if OPTION in n)
        return {n: outer.get(n, "") if t == HOLE and outer is not None else t for n, t in stated}

    def _forwarders(self, unit: Unit) -> dict[Entity, list[Record]]:
        """Each function's uses of keys, and calls, that take one of its parameters."""
        if unit not in self._forwarding:
            table = self._forwarding[unit] = {}
            for record in unit.records:
                for function in self._forwarded_from(unit, record):
                    table.setdefault(function, []).append(record)
        return self._forwarding[unit]

    def _forwarded_from(self, unit: Unit, record: Record) -> set[Entity]:
        texts = [text for _, text in record.details] if record.role == PASSED else [record.key]
        exprs = (part for text in texts for part in text if isinstance(part, int))
        parameters = (self._tracer.parameter(unit, expr) for expr in exprs)
        is_use = record.role in (KEY_USE, PASSED)
        return {parameter[0] for parameter in parameters if parameter} if is_use else set()

    def _wrapped_calls(self, kind: str) -> list[tuple[Unit, Record]]:
        """Every call of a wrapper for keys of a kind, at any remove."""
        if kind not in self._through_wrappers:
            level = {
                function: None
                for unit in map(self._resolver.unit, self._resolver.view.having(wrappers_key(kind)))
                for function, records in self._forwarders(unit).items()
                if any(record.kind == kind for record in records)
            }
            found = self._through_wrappers[kind] = []
            seen = set(level)
            for _ in range(_DEEPEST_WRAPPER):
                calls = [call for function in level for call in self._tracer.calls_of(function)]
                found += calls
                outer = (each for call in calls for each in self._forwarded_from(*call))
                level = {function: None for function in outer if function not in seen}
                seen.update(level)
        return self._through_wrappers[kind]
