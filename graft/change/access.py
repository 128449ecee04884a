"""Uses of a definition that has become private to other code."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graft.change.compare import BODY, Difference
from graft.change.findings import Finding, Verdict, finding
from graft.change.guards import Guards
from graft.change.hierarchy import owner_of, rules_for, subtypes, supertypes
from graft.change.overrides import arity, is_marked
from graft.change.source import Source
from graft.change.uses import Uses
from graft.languages.change_rules import Access, change_rules_of
from graft.model import facts as f
from graft.model.facts import FILE, Symbol
from graft.model.graph import Node, Outcome, Site
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.view import View

_WORDS = {
    Access.PACKAGE: "private to its package",
    Access.SUBTYPES: "protected",
    Access.PROJECT: "private to its project",
}
_OWNER_KINDS = f.TYPE_KINDS | {"object", "module"}


class Narrowing(NamedTuple):
    cause: Node
    """In the older view."""
    was: Access
    now: Access
    is_sure: bool
    """False if a use that is denied may mean something else, or be let through."""


def broken_access(difference: Difference, uses: Uses) -> Iterator[Finding]:
    after, narrowed = difference.after, _narrowed(difference)
    for path, names in uses.files_using(narrowed).items():
        source = difference.source(path)
        guards = Guards(source)
        for outcome in after.graph.outcomes(path, names):
            site = outcome.site
            verdict = _verdict(difference, narrowed, outcome)
            if verdict and not guards.covers_access(site):
                yield finding(difference, site.source, site.line, f.EDGE_KINDS[site.kind], verdict)
        source.release()
    for node, narrowing in narrowed.items():
        yield from _overrides(difference, node, narrowing)


def _narrowed(difference: Difference) -> dict[Node, Narrowing]:
    """The definitions of the newer view that fewer places may name than before."""
    after, found = difference.after, {}
    for old, new in _candidates(difference):
        was = difference.old[old.path].access(old.index)
        now = difference.new[new.path].access(new.index)
        if now >= was or after.has_errors(new.path):
            continue
        symbol = after.graph.symbol(new)
        # A prototype states the access of a definition that is elsewhere.
        nodes = [new]
        if not f.is_addressable(symbol):
            nodes = [n for n in after.graph.named(symbol.short) if _is_defined_by(after, n, symbol)]
        pattern = difference.new[new.path].rules.access_exemption
        is_exempt = bool(pattern and re.search(pattern, after.source(new.path)))
        for node in nodes:
            found[node] = Narrowing(old, was, now, not is_exempt and not _has_fallback(after, node))
    return found


def _is_defined_by(view: "View", node: Node, prototype: Symbol) -> bool:
    symbol = view.graph.symbol(node)
    return (symbol.name, symbol.namespace) == (prototype.name, prototype.namespace)


def _candidates(difference: Difference) -> Iterator[tuple[Node, Node]]:
    """Both versions of each definition whose access may have changed."""
    for change in difference.changes:
        old, new = change.old, change.new
        if old and new and new.index != FILE and change.change != BODY:
            rules = difference.new[new.path].rules
            if rules.access_keywords and rules is difference.old[old.path].rules:
                yield old, new
    for path in difference.old.keys() & difference.new.keys():
        sides = difference.old[path], difference.new[path]
        if sides[1].rules.access_keywords:
            olds, news = map(_members, sides)
            for key in olds.keys() & news.keys():
                yield Node(path, olds[key]), Node(path, news[key])


def _members(source: Source) -> dict[object, int]:
    """Those whose access can change without a change to their own row. Overloads are left out."""
    found: dict[object, list[int]] = {}
    for index, symbol in enumerate(source.symbols):
        is_sectioned = source.rules.access_sections and symbol.kind in f.CALLABLE_KINDS
        if symbol.parent != FILE and (is_sectioned or symbol.kind == f.FIELD):
            key = (symbol.name, symbol.namespace, symbol.kind, symbol.flags & f.STATIC)
            found.setdefault(key, []).append(index)
    return {key: indexes[0] for key, indexes in found.items() if len(indexes) == 1}


def _has_fallback(view: "View", node: Node) -> bool:
    """Whether a denied use may go to an overload, an extension or a catch-all method instead."""
    graph, rules = view.graph, rules_for(view, node.path)
    symbol, owner = graph.symbol(node), _owner(view, node)
    family: set[Node | None] = {owner, *supertypes(view, owner)} if owner else {None}
    if owner and rules.duck_typed:
        family.update(subtypes(view, owner))
    if owner and rules.catch_all and graph.outside_bases(owner) != []:
        return True
    least, most = arity(symbol)
    for other in graph.named(symbol.short):
        namesake = graph.symbol(other)
        if other == node or view.language(other.path) != view.language(node.path):
            continue
        low, high = arity(namesake)
        if None not in (symbol.params, namesake.params) and (low > most or high < least):
            continue
        if rules.separate_calls and (namesake.kind == f.FIELD) != (symbol.kind == f.FIELD):
            continue
        is_near = owner is not None or other.path == node.path
        if is_near and _owner(view, other) in family:
            return True
    return False


def _verdict(
    difference: Difference, narrowed: dict[Node, Narrowing], outcome: Outcome
) -> Verdict | None:
    after, site = difference.after, outcome.site
    denied = [
        node
        for node in outcome.targets
        if node in narrowed
        and not _allows(after, narrowed[node].now, node, site)
        and _allows(after, narrowed[node].was, node, site)
    ]
    if not denied:
        return None
    node, narrowing = denied[0], narrowed[denied[0]]
    symbol, language = after.graph.symbol(node), after.language(node.path)
    others = [each for each in outcome.targets if each not in denied]
    rules, text = change_rules_of(language), after.source(site.source.path)
    is_sure = (
        narrowing.is_sure
        and not rules.bypasses_access(_line(after, site), site.name, text)
        and after.language(site.source.path) == language
        and all(symbol.kind == "constructor" != after.graph.symbol(n).kind for n in others)
        and not (narrowing.now == Access.PROJECT and rules.friend_projects)
    )
    reason = f"{symbol.name} is now {_WORDS.get(narrowing.now, 'private')}"
    return Verdict(narrowing.cause, symbol.name, reason, is_sure)


def _overrides(difference: Difference, node: Node, narrowing: Narrowing) -> Iterator[Finding]:
    after, rules = difference.after, difference.source(node.path).rules
    symbol = after.graph.symbol(node)
    if symbol.kind != "method" or symbol.flags & f.STATIC or not rules.overrides_keep_access:
        return
    word = _WORDS.get(narrowing.now, "private")
    for base in after.graph.overrides(node):
        if narrowing.now < difference.source(base.path).access(base.index) <= narrowing.was:
            reason = f"is now {word}, but overrides {after.graph.name(base)}, which is not"
            verdict = Verdict(narrowing.cause, symbol.name, reason)
            yield finding(difference, node, symbol.line, "overrides", verdict)
    for override in after.graph.overriders(node) if narrowing.now == Access.TYPE else ():
        if is_marked(after, override) and after.graph.overridden(override) == [node]:
            verdict = Verdict(narrowing.cause, symbol.name, f"overrides {symbol.name}, now {word}")
            yield finding(
                difference, override, after.graph.symbol(override).line, "overrides", verdict
            )


def _allows(view: "View", access: Access, member: Node, site: Site) -> bool:
    """Whether a use may have that access to a definition. True when in doubt."""
    path, rules = site.source.path, change_rules_of(view.language(member.path))
    if access == Access.SELF:
        return not rules.has_receiver(_line(view, site), site.name)
    if access == Access.FILE:
        return path == member.path
    if access == Access.MODULE:
        return rules.is_in_module(path, member.path)
    if access == Access.PROJECT:
        ours, theirs = view.package(path), view.package(member.path)
        return ours == theirs or not ours or not theirs
    if access == Access.PUBLIC or _is_inside(view, member, site):
        return True
    if access == Access.PACKAGE or (access == Access.SUBTYPES and rules.protected_includes_package):
        namespaces = {symbol.namespace for symbol in view.outline(path)}
        if not namespaces or view.graph.symbol(member).namespace in namespaces:
            return True
    return access == Access.SUBTYPES and _is_in_family(view, member, site)


def _is_inside(view: "View", member: Node, site: Site) -> bool:
    """Whether a use is in the outermost type around a definition, or in another part of that."""
    symbols = view.outline(member.path)
    symbol = symbols[member.index]
    outermost = symbol.name.partition(".")[0]
    part = symbols[symbol.parent] if symbol.flags & f.PRIVATE and symbol.parent != FILE else None
    is_top_extension = part and (part.kind, part.parent) == (f.EXTENSION, FILE)
    if symbol.name == symbol.short or is_top_extension:
        return site.source.path == member.path
    if site.source.index != FILE and view.graph.name(site.source).partition(".")[0] == outermost:
        return True
    while symbol.parent != FILE and symbols[symbol.parent].kind != "namespace":
        symbol = symbols[symbol.parent]
    return site.source.path == member.path and _spans(symbol, site.line)


def _is_in_family(view: "View", member: Node, site: Site) -> bool:
    """Whether a use is in a type that has a supertype in common with a member's."""
    owner, path = _owner(view, member), site.source.path
    if owner is None:
        return True
    family = {owner, *supertypes(view, owner)}
    around = [
        Node(path, index)
        for index, symbol in enumerate(view.outline(path))
        if symbol.kind in _OWNER_KINDS and _spans(symbol, site.line)
    ]
    if site.source.index != FILE and (declared_apart := _owner(view, site.source)):
        around.append(declared_apart)
    return any(
        # A mixin's methods run in types that graft cannot list, and a base may be out of sight.
        view.graph.symbol(each).kind in ("trait", "module")
        or view.graph.inherits_unseen(each)
        or not family.isdisjoint((each, *supertypes(view, each)))
        for each in around
    )


def _owner(view: "View", node: Node) -> Node | None:
    symbol = view.graph.symbol(node)
    return None if symbol.name == symbol.short else owner_of(view, node)


def _spans(symbol: Symbol, line: int) -> bool:
    return symbol.start_line <= line <= symbol.end_line


def _line(view: "View", site: Site) -> str:
    return "".join(view.lines(site.source.path)[site.line - 1 : site.line])
