"""The half of the graph that goes from a file to what it uses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING

from graft.frameworks import FRAMEWORKS
from graft.languages.rules import Files
from graft.model import facts as f
from graft.model.facts import FILE, RawRef, Symbol
from graft.model.graph import EXACT, INFERRED, Edge, Node, OpenUse, Outcome, Site
from graft.model.records import (
    KEY_USE,
    PASSED,
    Labels,
    has_tentative,
    labelled,
    wrappers_key,
)
from graft.resolve.aliases import Aliases
from graft.resolve.describe import Descriptions
from graft.resolve.hierarchy import Hierarchy
from graft.resolve.hooks import Hooks
from graft.resolve.outside import SURE
from graft.resolve.reads import Reads
from graft.resolve.resolver import Resolver
from graft.resolve.unit import Entity, Unit, new
from graft.resolve.uses import ELSEWHERE, Target, Use, bind, misfit_of

if TYPE_CHECKING:
    from graft.resolve.inference import Inference
    from graft.resolve.key_uses import KeyUse
    from graft.resolve.tree import ResolvedTree

FileAnswers = Mapping[tuple[int, str], tuple[Node, ...]]
Answers = Callable[[str], FileAnswers]


class Outward(Descriptions):
    def __init__(self, view: Files, answers: Answers | None = None) -> None:
        """`answers` gives a file's calls that a language server has settled."""
        super().__init__(view)
        self._answers = answers
        self._resolver = Resolver(view)
        self._aliases = Aliases(self._resolver)
        self._hierarchy = Hierarchy(self._resolver, self._aliases)
        self._hooks = Hooks(self._resolver, self._hierarchy, self._aliases)
        self._resolver.frameworks = self._hooks
        self._inference: Inference | None = None
        self._outlines: dict[str, list[Symbol]] = {}
        by_unit = self._resolver.memo.by_unit
        self._uses: dict[Unit, dict[tuple[int, int, int], Use]] = by_unit(defaultdict(dict))
        self._keys_by_source: dict[Unit, dict[Node, list[KeyUse]]] = by_unit({})
        self._file_answers: dict[Unit, FileAnswers] = by_unit({})

    def _entity(self, node: Node) -> Entity:
        return self._resolver.unit(node.path).entity(node.index)

    # --- What frameworks say ---

    def outline(self, path: str) -> list[Symbol]:
        if path not in self._outlines:
            symbols = self._resolver.unit(path).symbols
            is_labelled = has_tentative(symbols)
            self._outlines[path] = labelled(symbols, self.labels(path)) if is_labelled else symbols
        return self._outlines[path]

    @property
    def has_frameworks(self) -> bool:
        return any(map(self._hooks.is_active, FRAMEWORKS))

    def is_auto_imported(self, path: str, name: str) -> bool:
        return self._hooks.imports_name(self._resolver.unit(path), name)

    def labels(self, path: str) -> Labels:
        return self._hooks.labels(self._resolver.unit(path))

    def visited(self) -> list[str]:
        """The files that it has read so far."""
        return self._resolver.visited()

    def take_reads(self) -> Reads:
        """What it has read since the last call, besides the definitions of names."""
        taken = set(self._resolver.reads)
        self._resolver.reads.clear()
        return taken

    def entry(self, node: Node) -> str:
        """Why a framework runs a symbol or a file, if one does."""
        return self._hooks.entry(node)

    def migration_folders(self, node: Node) -> list[str]:
        return self._hooks.migration_folders(node)

    def assumed_callers(self, path: str) -> dict[int, list[Node]]:
        return self._hooks.assumed_callers(self._resolver.unit(path))

    @property
    def tree(self) -> "ResolvedTree":
        """For questions about the application, such as its routes."""
        return self._hooks.tree

    def key_uses(self, path: str, lines: Collection[int] | None = None) -> "list[KeyUse]":
        """How each use of a template, a URL or another key fares, in a file or on some lines."""
        unit = self._resolver.unit(path)
        has_wrappers = bool(self.view.having(wrappers_key()))
        roles = (KEY_USE, PASSED) if has_wrappers else (KEY_USE,)
        records = [record for record in unit.records if record.role in roles]
        records = records if lines is None else [each for each in records if each.line in lines]
        return self._hooks.key_uses.of(unit, records) if records else []

    def _key_uses_from(self, unit: Unit) -> "dict[Node, list[KeyUse]]":
        if unit not in self._keys_by_source:
            table = self._keys_by_source[unit] = {}
            for use in self.key_uses(unit.path):
                table.setdefault(use.site.source, []).append(use)
        return self._keys_by_source[unit]

    # --- Outward ---

    def edges(self, path: str, fields: bool = True) -> list[Edge]:
        """Every edge that leaves a file or one of its symbols, or those that end at no field."""
        edges, _ = self.examine(path)
        return edges if fields else [edge for edge in edges if not self.is_field(edge.target)]

    def examine(self, path: str) -> tuple[list[Edge], list[OpenUse]]:
        """A file's edges, and its uses that may mean more than those say."""
        unit = self._resolver.unit(path)
        found, open_uses = self._bind(unit, f.raw_refs(unit.links.refs))
        for index, symbol in enumerate(unit.symbols):
            found += self._structure(unit, index, symbol)
        if uses := self.key_uses(path):
            found = list(dict.fromkeys(found + [edge for use in uses for edge in use.edges()]))
            open_uses += [(use.site, False) for use in uses if use.unresolved]
        return found, open_uses

    def shed(self, path: str) -> None:
        """Free what was worked out for a file that is unlikely to be asked about again."""
        if (unit := self._resolver.unit(path)).is_loaded:
            self._outlines.pop(path, None)
            (self._inference or self._resolver).shed(unit)

    def callees(self, node: Node) -> list[Edge]:
        """The edges that leave one symbol, not counting those of the symbols inside it."""
        unit = self._resolver.unit(node.path)
        found, _ = self._bind(unit, unit.refs_from(node))
        if keyed := [e for use in self._key_uses_from(unit).get(node, ()) for e in use.edges()]:
            found = list(dict.fromkeys(found + keyed))
        if node.index != FILE:
            found += self._structure(unit, node.index, unit.symbols[node.index])
        return found

    def unresolved(self, path: str) -> list[Site]:
        """The calls in a file that could not be bound to anything."""
        unit = self._resolver.unit(path)
        return [
            Site(unit.visible(ref.owner), ref.line, ref.kind, name)
            for ref in f.refs_where(unit.links.refs, "kind", (f.CALLS,))
            if not (use := self._use(unit, ref)).targets and use.is_open()
            for name in unit.spelled(ref.expr)[:1]
            if use.unresolved or self.view.having(f.DEFINES + name)
        ]

    def bound_elsewhere(self, path: str, name: str, meant: Collection[Node] = ()) -> Counter[int]:
        """For each line, how many uses of a name there surely mean something other than `meant`.

        A line that holds the name more often than that has it in a string, a comment or code that
        makes no use. A line with any use of the name that is not sure is left out.
        """
        unit = self._resolver.unit(path)
        sure: set[tuple[int, int]] = set()
        unsure: set[int] = set()
        for ref in unit.refs_named([name]):
            use = self._use(unit, ref)
            if use.unresolved or use.doubt != SURE or any(t.node in meant for t in use.targets):
                unsure.add(ref.line)
            elif use.targets or (ref.kind, ref.args) != (f.CALLS, f.IF_FUNCTION):
                sure.add((ref.line, ref.expr))
        return Counter(line for line, _ in sure if line not in unsure)

    def outcomes(self, path: str, names: Collection[str] | None = None) -> list[Outcome]:
        """How each use in a file fares, or each use of some names."""
        unit = self._resolver.unit(path)
        found = []
        for ref in f.raw_refs(unit.links.refs) if names is None else unit.refs_named(names):
            line, owner, kind, expr, args = ref
            use = self._use(unit, ref)
            if use is ELSEWHERE and unit.exprs[expr][f.OP] == f.INITIALISER:
                continue  # It names a parameter, and the call's own outcome says if that fits.
            name = next(iter(unit.spelled(expr)), "")
            unfit = misfit_of(self._resolver, unit, expr, args) if use.targets else ""
            targets = tuple(target.node for target in use.targets)
            found.append(
                Outcome(Site(unit.visible(owner), line, kind, name), targets, use.missing, unfit)
            )
        return found

    def _use(self, unit: Unit, ref: RawRef) -> Use:
        line, _, kind, expr, args = ref
        known = self._uses[unit]
        if (use := known.get(key := (kind, expr, args))) is None:
            use = known[key] = self._bound(unit, *key)
        is_open_call = use.is_open() and not use.targets and kind == f.CALLS
        if is_open_call and (answers := self._answers_for(unit)):
            for name in unit.spelled(expr)[:1]:
                if (nodes := answers.get((line, name))) is not None:
                    return Use(tuple(Target(node, f.CALLS, INFERRED) for node in nodes), False)
        return use

    def _bound(self, unit: Unit, kind: int, expr: int, args: int) -> Use:
        use = bind(self._resolver, unit, kind, expr, args)
        if use.unresolved and unit.rules.open_traits and not (use.targets or use.missing):
            from graft.resolve.hosts import on_hosts

            return on_hosts(self._resolver, self._hierarchy, unit, kind, expr)._replace(
                doubt=use.doubt
            )
        is_plain = not unit.rules.infers_types
        return use if is_plain else self._inferring().improve(unit, kind, expr, args, use)

    def _inferring(self) -> "Inference":
        if self._inference is None:
            from graft.resolve.inference import Inference

            self._inference = Inference(self._resolver, self._hierarchy)
        return self._inference

    def inferred_to_lack(self, site: Site) -> set[str]:
        unit = self._resolver.unit(site.source.path)
        is_plain = not unit.rules.infers_types
        return set() if is_plain else self._inferring().lacking(unit, site.name, site.line)

    def _answers_for(self, unit: Unit) -> FileAnswers:
        """What a language server said of a file's calls."""
        if unit not in self._file_answers:
            self._file_answers[unit] = self._answers(unit.path) if self._answers else {}
        return self._file_answers[unit]

    def _bind(self, unit: Unit, refs: Iterable[RawRef]) -> tuple[list[Edge], list[OpenUse]]:
        found: dict[tuple[Node, Node, int, int], Edge] = {}
        open_uses: list[OpenUse] = []
        known, exprs = self._uses[unit], unit.exprs
        has_answers = bool(self._answers_for(unit))
        last_owner, around = FILE, unit.node
        for line, owner, used_as, expr, args in refs:
            use: Use | None
            if has_answers:
                use = self._use(unit, (line, owner, used_as, expr, args))
            elif (use := known.get(key := (used_as, expr, args))) is None:
                use = known[key] = self._bound(unit, used_as, expr, args)
            if use is ELSEWHERE:
                continue
            if owner != last_owner:
                last_owner, around = owner, unit.visible(owner)
            for node, kind, confidence, receiver in use.targets:
                source = around
                if kind == f.REFERENCES:
                    # A call makes a reference on its line needless.
                    if (source, node, f.CALLS, line) in found:
                        continue
                elif kind == f.CALLS:
                    found.pop((source, node, f.REFERENCES, line), None)
                elif kind != f.IMPORTS:
                    source, kind = self._inheritance(unit, owner, node, kind)
                if (edge := (source, node, kind, line)) not in found:
                    found[edge] = new(Edge, (source, node, kind, line, confidence, None, receiver))
            if use.is_open() and used_as != f.IMPORTS:
                is_bare = exprs[f.unscoped(exprs, expr)][f.OP] == f.NAME
                for name in f.spelled(exprs, unit.symbols, expr):
                    open_uses.append((new(Site, (around, line, used_as, name)), is_bare))
        return list(found.values()), open_uses

    def _inheritance(self, unit: Unit, owner: int, base: Node, kind: int) -> tuple[Node, int]:
        """The source and kind of an edge to a supertype."""
        if owner == FILE:
            return unit.node, kind
        source = unit.visible(owner)
        derived = next((own.entity for own in self._resolver.members.own(unit, owner)), None)
        if derived and derived.unit is unit and not derived.flags & f.HIDDEN:
            source = derived.node
        if self._entity(base).kind in ("interface", "trait"):
            is_abstract = derived is not None and derived.kind in ("interface", "trait")
            kind = f.EXTENDS if is_abstract else f.IMPLEMENTS
        return source, kind

    def _structure(self, unit: Unit, index: int, symbol: Symbol) -> list[Edge]:
        """The edges that no line of code spells out."""
        is_generic = symbol.kind == "function" and unit.rules.generic_functions
        if symbol.kind in ("method", f.FIELD) or is_generic:
            kind, others = f.OVERRIDES, self._hierarchy.overrides(unit.entity(index))
        elif unit.rules.structural and not symbol.flags & f.HIDDEN:
            kind, others = f.IMPLEMENTS, self._hierarchy.implemented(unit.entity(index))
        else:
            return []
        confidence = INFERRED if unit.rules.structural else EXACT
        source = Node(unit.path, index)
        return [Edge(source, other.node, kind, symbol.line, confidence) for other in others]
