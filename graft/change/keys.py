"""Uses of templates, routes, columns and other keys that a change leaves without a target."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graft.change.compare import BODY, MOVED, RENAMED, SIGNATURE, Change, Difference
from graft.change.findings import Finding, Verdict, disappearance, finding
from graft.change.hierarchy import subtypes
from graft.change.refs import names_with
from graft.change.uses import Uses, unseen_uses
from graft.index.derived.edges import Use
from graft.model.facts import EDGE_KINDS, FILE, IMPORTS, KEY_KINDS, VALUE_KINDS
from graft.model.graph import Node, Site
from graft.model.records import (
    CONSTANT,
    DECLARATION,
    HOLE,
    LABELLING,
    MOUNT,
    NOTE,
    PASSED,
    Record,
    records_key,
    uses_key,
    words_of,
    written,
)
from graft.model.roles import TEST

if TYPE_CHECKING:
    from graft.index.view import View
    from graft.resolve.key_uses import KeyUse

_Key = tuple[str, str]
_PARAMETER = r"<(?:\w+:)?(\w+)>|\{\*?(\w+)[^}/]*\}|(?<=/):(\w+)"
_LINES_OF_A_CALL = 3


def broken_keys(difference: Difference, uses: Uses) -> Iterator[Finding]:
    before, after = difference.before, difference.after
    if not before.graph.has_frameworks:
        return
    gone = {c.old for c in difference.changes if c.old and c.change not in (BODY, SIGNATURE)}
    redeclared = _redeclared(difference)
    lines: dict[str, set[int]] = {path: set() for path in difference.old}
    seen: dict[int, list[Use]] = {}
    for node in sorted(gone | redeclared):
        for (path, _), kind, line in unseen_uses(uses.former(node), seen):
            lines.setdefault(path, set()).update([line] * (kind != IMPORTS))
    for path, numbers in sorted(lines.items()):
        now = difference.later(Node(path, FILE))
        if now and now.path in after.files and not uses.is_late():
            yield from _lost_keys(difference, path, now.path, numbers)
            yield from _partly_renamed(difference, path, now.path, numbers)
            yield from _diverted_requests(difference, path, now.path, numbers)
            yield from _other_parameters(difference, path, now.path, numbers)
            yield from _lost_names(difference, path, now.path, numbers, redeclared, gone)
    for path in sorted(difference.new) if gone or redeclared else ():
        if not uses.is_late():
            yield from _new_uses(difference, path)


def _declarations(view: "View", path: str) -> set[tuple[object, ...]]:
    """What a file tells frameworks, wherever in it that stands."""
    records = view.records(path) if path in view.files else ()
    return {
        (*record[:3], written(record.key), *[(n, written(text)) for n, text in record.details])
        for record in records
        if record.role in (DECLARATION, MOUNT, NOTE, CONSTANT)
    }


def _redeclared(difference: Difference) -> set[Node]:
    """The symbols and files whose keys may have changed although they are still there."""
    before, after = difference.before, difference.after
    found: set[Node] = set()
    frameworks, may_reroute = set(), False
    for change in difference.changes:
        # A class view has a route for each of its methods that is named after one of HTTP's.
        name = before.graph.name(change.old) if change.old else ""
        may_reroute |= name.endswith((".get", ".post", ".put", ".patch", ".delete"))
    for path in difference.old:
        lost = _declarations(before, path) - _declarations(after, path)
        lost_roles = {role for role, *_ in lost}
        may_reroute |= bool(lost) or path in before.having(LABELLING)
        for record in before.records(path) if lost_roles - {CONSTANT} else ():
            if record.role in (DECLARATION, NOTE):
                found.add(Node(path, record.owner))
            if record.role == NOTE:
                found.update(_named_through(before, record))
            # A mount or a note can give a prefix to what other files declare.
            if record.role in (MOUNT, NOTE) and record.role in lost_roles:
                frameworks.add(record.framework)
    found.update(relabelled(difference, frameworks | with_new_notes(difference)))
    if may_reroute:
        kept = {route[1:] for route in after.graph.tree.routes()}
        found.update(route.node for route in before.graph.tree.routes() if route[1:] not in kept)
    return found


def with_new_notes(difference: Difference) -> set[str]:
    """Frameworks. A new note, such as a migration's, can take back what other files declare."""
    before, after = difference.before, difference.after
    gained = (_declarations(after, path) - _declarations(before, path) for path in difference.new)
    return {str(name) for each in gained for role, name, *_ in each if role == NOTE}


def relabelled(difference: Difference, frameworks: set[str]) -> Iterator[Node]:
    """What some frameworks call by another name now, or no longer have."""
    before, after = difference.before, difference.after
    paths = {path for name in frameworks for path in before.having(records_key(name))}
    for path in sorted(paths.intersection(before.having(LABELLING))):
        old, new = before.labels.of(path), after.labels.of(path) if path in after.files else {}
        yield from (Node(path, index) for index, label in old.items() if new.get(index) != label)


def _named_through(view: "View", note: Record) -> Iterator[Node]:
    """A note may define a key for a symbol elsewhere, as an alias does, if it has a use's kind."""
    for word in sorted(words_of(written(note.key)), key=len)[-1:]:
        for path in view.having(uses_key(note.kind, word)):
            for use in view.graph.key_uses(path):
                yield from use.targets if use.kind == note.kind else ()


def _lost_keys(difference: Difference, old: str, new: str, lines: set[int]) -> Iterator[Finding]:
    is_edited = old in difference.differing
    now = difference.after.graph.key_uses(new, None if is_edited else lines)
    unbound = [use for use in now if use.unresolved]
    bound: dict[_Key, list[KeyUse]] = {}
    were_open: set[tuple[str, str, Node]] = set()
    places = _lines_that_may_spell(difference.before, old, unbound) if is_edited else lines
    for use in difference.before.graph.key_uses(old, places) if unbound else ():
        if use.unresolved:
            were_open.add((use.kind, use.site.name, use.site.source))
        if use.targets and (is_edited or use.site.line in lines):
            bound.setdefault((use.kind, use.site.name), []).append(use)
    for use in unbound:
        earlier = bound.get((use.kind, use.site.name), [])
        if is_edited:
            owner = difference.earlier(use.site.source)
            earlier = [each for each in earlier if each.site.source == owner or use.missing]
            if (use.kind, use.site.name, owner) in were_open:
                continue
        else:
            earlier = [each for each in earlier if each.site.line == use.site.line]
        if earlier:
            yield _finding(difference, use.site, earlier[0].targets[0], use.missing, use.kind)


def _lines_that_may_spell(view: "View", path: str, uses: "list[KeyUse]") -> set[int]:
    keys, kinds = {(use.kind, use.site.name) for use in uses}, {use.kind for use in uses}

    def may_spell(record: Record) -> bool:
        key = written(record.key)
        return (record.kind, key) in keys or (HOLE in key and record.kind in kinds)

    records = view.records(path) if uses else ()
    return {each.line for each in records if each.role == PASSED or may_spell(each)}


def _partly_renamed(
    difference: Difference, old: str, new: str, lines: set[int]
) -> Iterator[Finding]:
    """Uses of a key that one profile, bundle or schema renamed, and that another still has."""
    graph, renamed = difference.before.graph, dict[_Key, Change]()
    for use in graph.key_uses(old, lines) if lines else ():
        for target in use.targets if len(use.targets) > 1 else ():
            change = difference.change_of(target)
            if (
                change
                and _is_a_key(difference.before, target)
                and (
                    change.change == RENAMED
                    or (
                        change.new is None
                        and _is_overridden(difference.before, target, use.targets)
                    )
                )
            ):
                renamed[use.kind, use.site.name] = change
    for use in difference.after.graph.key_uses(new) if renamed else ():
        change = renamed.get((use.kind, use.site.name))
        verdict = disappearance(difference, change)
        if change and verdict and use.targets and change.new not in use.targets:
            verdict = verdict.doubted(f", but not in {use.targets[0].path}")
            site = use.site
            yield finding(difference, site.source, site.line, EDGE_KINDS[site.kind], verdict)


def _is_a_key(view: "View", node: Node) -> bool:
    """A variable is one if a framework reads it, as it does a setting."""
    kind = view.graph.symbol(node).kind
    return kind in KEY_KINDS or (kind in VALUE_KINDS and bool(view.graph.entry(node)))


def _is_overridden(view: "View", key: Node, others: tuple[Node, ...]) -> bool:
    """Whether a class has it, and only that class's subclasses have the others."""
    owner = view.graph.owner(key)
    holders = {view.graph.owner(each) for each in others if each != key}
    return owner is not None and holders <= set(subtypes(view, owner))


def _diverted_requests(
    difference: Difference, old: str, new: str, lines: set[int]
) -> Iterator[Finding]:
    """Requests whose route is gone, and that now fall to a wider one which was already there.

    That may be meant, unless the route lives on under another path.
    """
    before, after = difference.before.graph, difference.after.graph
    is_edited = old in difference.differing
    meant: dict[tuple[str, int], list[Node]] = {}
    places = None if is_edited else lines
    for use in before.key_uses(old, places) if lines else ():
        if use.kind == "url":
            place = (use.site.name, 0 if is_edited else use.site.line)
            meant.setdefault(place, []).extend(use.targets)
    for use in after.key_uses(new, places) if meant else ():
        earlier = meant.get((use.site.name, 0 if is_edited else use.site.line))
        if use.kind == "url" and use.targets and earlier:
            known = {route[:3] for route in before.tree.routes()}
            was = {each[1:] for each in known if each[0] in earlier}
            now = {route[1:3] for route in after.tree.routes() if route.node in use.targets}
            if was.isdisjoint(now) and now <= {each[1:] for each in known}:
                change = difference.change_of(earlier[0])
                is_renamed = change is not None and change.change in (RENAMED, MOVED)
                yield _finding(difference, use.site, earlier[0], is_renamed, use.kind)


def _other_parameters(
    difference: Difference, old: str, new: str, lines: set[int]
) -> Iterator[Finding]:
    """Uses of a route by its name that the change left alone, though its parameters differ."""
    before, after = difference.before, difference.after
    earlier = {
        (use.kind, use.site.name, before.lines(old)[use.site.line - 1]): use.targets[0]
        for use in (before.graph.key_uses(old, lines) if lines else ())
        if use.kind != "url" and _is_a_route(before, use.targets)
    }
    for use in after.graph.key_uses(new) if earlier else ():
        site = use.site
        call = after.lines(new)[site.line - 1 : site.line - 1 + _LINES_OF_A_CALL]
        route = earlier.get((use.kind, site.name, call[0]))
        if route and _is_a_route(after, use.targets):
            name, now = before.graph.name(route), [after.graph.name(each) for each in use.targets]
            if not any(_may_fit(name, each, " ".join(call)) for each in now):
                verdict = Verdict(route, name, f"{site.name} was {name}, and is {now[0]}", False)
                yield finding(difference, site.source, site.line, EDGE_KINDS[site.kind], verdict)


def _is_a_route(view: "View", targets: tuple[Node, ...]) -> bool:
    first = targets[0] if targets else None
    return first is not None and first.index != FILE and view.graph.symbol(first).kind == "route"


def _may_fit(old_path: str, new_path: str, call: str) -> bool:
    """Whether arguments that were written for one route's parameters may do for another's."""
    old, new = (set(map("".join, re.findall(_PARAMETER, each))) for each in (old_path, new_path))
    is_by_keyword = any(re.search(rf"""\b{name}["']? ?[=:]""", call) for name in old - new)
    return len(old) == len(new) and not is_by_keyword


def _lost_names(
    difference: Difference,
    old: str,
    new: str,
    lines: set[int],
    redeclared: set[Node],
    gone: set[Node],
) -> Iterator[Finding]:
    """Names that a framework derived from a symbol, such as a route's helper.

    If the symbol is gone, the uses that are surely missing are `UseChecker`'s to report.
    """
    before, after = difference.before, difference.after
    names = names_with(before, old, "line", lines) if redeclared else set()
    earlier = list(before.graph.outcomes(old, names)) if names else []
    meant = {
        site.name: target
        for site, targets, _, _ in earlier
        for target in targets[:1]
        if target in redeclared and (target not in gone or _is_derived(before, site, target))
    }
    unbound = [e for e in (after.graph.outcomes(new, meant) if meant else ()) if not e.targets]
    # A namesake that was never bound has lost nothing.
    lost = Counter((e.site.name, e.missing) for e in unbound)
    lost.subtract((e.site.name, e.missing) for e in earlier if not e.targets)
    for outcome in unbound:
        is_lost = lost[outcome.site.name, outcome.missing] > 0
        if is_lost and (old in difference.differing or outcome.site.line in lines):
            cause = meant[outcome.site.name]
            if not (cause in gone and outcome.missing):
                yield _finding(difference, outcome.site, cause, outcome.missing, "name")


def _is_derived(view: "View", site: Site, target: Node) -> bool:
    return target.index != FILE and view.graph.symbol(target).short != site.name


def _new_uses(difference: Difference, path: str) -> Iterator[Finding]:
    """Those that would have had a target, had no other file changed."""
    before, after = difference.before, difference.after
    missing = [use for use in after.graph.key_uses(path) if use.missing]
    old = before.graph.key_uses(path) if missing and path in before.files else []
    known = {(use.kind, use.site.name) for use in old}
    missing = [use for use in missing if (use.kind, use.site.name) not in known]
    if missing:
        alone = before.replacing({path: after.source(path)}).graph.key_uses(path)
        meant = {(use.kind, use.site): use.targets for use in alone}
        for use in missing:
            for target in meant.get((use.kind, use.site), ())[:1]:
                if target.path != path:
                    yield _finding(difference, use.site, target, True, use.kind)


def _finding(difference: Difference, site: Site, cause: Node, is_sure: bool, kind: str) -> Finding:
    name, key = difference.before.graph.name(cause), site.name.replace(HOLE, "{…}")
    verdict = disappearance(difference, difference.change_of(cause))
    verdict = verdict or Verdict(cause, name, f"the {kind} {key} no longer leads to {name}")
    # Tests set up applications of their own, and another file's may not be the one that is asked.
    is_foreign = cause.path != site.source.path and difference.before.role(cause.path) == TEST
    verdict = verdict if is_sure and not (kind == "url" and is_foreign) else verdict.doubted()
    return finding(difference, site.source, site.line, EDGE_KINDS[site.kind], verdict)
