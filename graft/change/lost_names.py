"""The names of the symbols, keys and files that a change removes, renames or moves."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graft.change.compare import MOVED, REMOVED, RENAMED, Change, Difference
from graft.change.findings import disappearance
from graft.change.keys import relabelled, with_new_notes
from graft.change.lost_keys import LostKey, is_schema, lost_bare_keys, lost_keys, may_hold_keys
from graft.change.path_mentions import FileName, file_names
from graft.index.mentions.bound import stem_of
from graft.index.mentions.search import respellings
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import LABELLING
from graft.model.roles import PRODUCTION
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.view import View

SYMBOL, FIELD, KEY, PATH = "symbol", "field", "key", "path"
_MOST_PAIRED = 200
"""Among more new files than this, a moved one is not looked for."""


class LostName(NamedTuple):
    name: str
    """As other text spells it."""
    kind: str
    home: str
    """The file that had it."""
    reason: str
    """What became of it, as a sentence."""
    qualifiers: tuple[str, ...] = ()
    """The words that stand before it where it is spelled in full: its owner, section or file."""
    needs_qualifier: bool = False
    file: FileName | None = None
    key: LostKey | None = None
    node: Node | None = None
    """In the older view."""


def lost_names(difference: Difference) -> list[LostName]:
    found = [each for change in difference.changes for each in _of_change(difference, change)]
    found += [*_of_other_files(difference), *_of_routes(difference), *_of_migrations(difference)]
    symbols = {each.name for each in found}
    found += [each for each in _of_keys(difference) if each.name not in symbols]
    # Generated clients spell a schema's `ListMemos` as `listMemos`.
    found += [
        each._replace(name=each.name[0].lower() + each.name[1:], node=None)
        for each in found
        if is_schema(each.home) and not each.file
    ]
    # The translations of one message are one name.
    unique: dict[object, LostName] = {}
    for each in found:
        unique.setdefault((each.name, each.qualifiers, each.file), each)
    return list(unique.values())


def _of_change(difference: Difference, change: Change) -> Iterator[LostName]:
    old, new, before = change.old, change.new, difference.before
    verdict = disappearance(difference, change)
    if old is None or verdict is None or old.path in difference.skipped:
        return
    if old.index == FILE:
        yield from _of_file(old.path, verdict.reason)
        return
    symbol = before.graph.symbol(old)
    if not change.listed or not _is_named_from_outside(before, old):
        return
    owner = symbol.name.removesuffix(symbol.short).removesuffix(".").rpartition(".")[2]
    has_same_name = new is not None and difference.after.graph.name(new) == symbol.name
    if new and has_same_name and (owner or stem_of(new.path) == stem_of(old.path)):
        return  # Text spells it as before.
    # A route's name starts with its method.
    name = symbol.short.rpartition(" ")[2]
    kind = KEY if symbol.kind in f.KEY_KINDS else FIELD if symbol.kind == f.FIELD else SYMBOL
    qualifiers = _spellings(owner) if owner else (stem_of(old.path),)
    needs_qualifier = change.change == MOVED or bool(symbol.flags & f.PRIVATE)
    if re.search(r"[^\W\d_]", name):
        yield LostName(name, kind, old.path, verdict.reason, qualifiers, needs_qualifier, node=old)
    for name in respellings(before, old) if symbol.kind == "method" else ():
        yield LostName(name, kind, old.path, verdict.reason, qualifiers, needs_qualifier)


def _is_named_from_outside(view: "View", node: Node) -> bool:
    symbols = view.outline(node.path)
    symbol = symbols[node.index]
    heading = view.lines(node.path)[symbol.line - 1]
    if symbol.flags & f.LOCAL and re.search(rf"\.{re.escape(symbol.short)} ?=[^=]", heading):
        return True  # It is assigned to a member of some object.
    is_local = symbol.parent != FILE and symbols[symbol.parent].kind in f.CALLABLE_KINDS
    is_special = symbol.kind in ("constructor", "namespace") or symbol.short[:2] == "__"
    is_key = symbol.kind in f.KEY_KINDS or (symbol.kind == f.FIELD and symbol.flags & f.TENTATIVE)
    return bool(is_key) or not (is_local or is_special or symbol.flags & f.LOCAL)


def _spellings(owner: str) -> tuple[str, ...]:
    """`OrderLinesController` is also `order_lines_controller`, `order_lines` and `order_line`."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\WA-Z_]+", owner)
    found = (owner, "_".join(words).lower(), "_".join(words[:-1]).lower())
    singular = (each.removesuffix("s") for each in found)
    return tuple(dict.fromkeys(filter(None, (*found, *singular))))


def _of_file(path: str, reason: str) -> Iterator[LostName]:
    for each in file_names(path):
        yield LostName(each.stem, PATH, path, reason, file=each)


def _of_other_files(difference: Difference) -> Iterator[LostName]:
    before, after = difference.before, difference.after
    others = difference.others()
    gone = [p for p in others if after.read(p) is None and before.read(p) is not None]
    new = [p for p in others if before.read(p) is None] if gone else []
    by_text = {hash(after.read(path)): path for path in new[:_MOST_PAIRED]}
    for path in gone:
        successor = by_text.get(hash(before.read(path)))
        yield from _of_file(
            path, f"{path} was " + (f"moved to {successor}" if successor else REMOVED)
        )


def _of_routes(difference: Difference) -> Iterator[LostName]:
    """A name such as `shop:cart`, which no line of the route spells whole."""
    before, after = difference.before, difference.after
    if before.graph.has_frameworks and not difference.differing.isdisjoint(
        before.having(LABELLING)
    ):
        kept = {route.name for route in after.graph.tree.routes()}
        for node, _, _, name, _ in before.graph.tree.routes():
            if name not in kept and re.fullmatch(r"[\w-]+([.:][\w-]+)+", name):
                yield LostName(name, KEY, node.path, f"no route is named {name} any more")


def _of_migrations(difference: Difference) -> Iterator[LostName]:
    """A new migration takes a table or a column away without touching its definition."""
    before, after = difference.before, difference.after
    frameworks = with_new_notes(difference) if before.graph.has_frameworks else set()
    for node in relabelled(difference, frameworks) if frameworks else ():
        symbol = before.graph.symbol(node)
        if symbol.kind in ("table", "column") and node.path not in difference.differing:
            label = after.labels.of(node.path).get(node.index)
            if label is None or label.name.rpartition(".")[2] != symbol.short:
                qualifiers = _spellings(symbol.name.partition(".")[0])
                reason = f"a migration takes {symbol.name} away"
                yield LostName(symbol.short, KEY, node.path, reason, qualifiers, node=node)


def _of_keys(difference: Difference) -> Iterator[LostName]:
    before, after = difference.before, difference.after
    others = [p for p in difference.others() if may_hold_keys(p) or _is_only_language(before, p)]
    others = [path for path in others if None not in (before.read(path), after.read(path))]
    for path in (*difference.edited, *others):
        if before.role(path) != PRODUCTION:
            continue
        old, new = before.shown(path), after.shown(path)  # Reasons quote them.
        is_source = path in before.files and not may_hold_keys(path)
        bodies = _function_bodies(before, path) if is_source else set()
        bare = lost_bare_keys(old, new, bodies | _field_lines(before, path)) if is_source else []
        for key in (*lost_keys(old, new, is_source, bodies), *bare):
            reason = f"{RENAMED} to {key.successor}" if key.successor else REMOVED
            stem = posixpath.basename(path).partition(".")[0]
            section = key.section or (_holder(before, path, key.line) if key.is_bare else "")
            qualifiers = tuple(filter(None, [section or stem]))
            reason = f"{key.name} was {reason} in {path}"
            yield LostName(key.name, KEY, path, reason, qualifiers, key.has_namesake, key=key)


def _holder(view: "View", path: str, line: int) -> str:
    node = view.outlines.at(path, line)
    return "" if node.index == FILE else view.graph.symbol(node).short


def _is_only_language(view: "View", path: str) -> bool:
    """Whether a catalogue has none in English beside it, whose keys would be symbols."""
    if path.endswith(".resx"):
        return not any(each.endswith(".resx") for each in view.under(posixpath.dirname(path)))
    folder, found, _ = path.rpartition("lang/")
    return bool(found) and path.endswith(".php") and not view.under(folder + "lang")


def _field_lines(view: "View", path: str) -> set[int]:
    """A type's field looks like a literal's key, but is followed as a symbol when it moves."""
    symbols = view.outline(path)
    fields = (each for each in symbols if each.kind == f.FIELD and each.parent != FILE)
    return {each.line for each in fields if symbols[each.parent].kind == "class"}


def _function_bodies(view: "View", path: str) -> set[int]:
    """Their lines. A string there is a use of a key, or a value."""
    return {
        line
        for symbol in view.outline(path)
        if symbol.kind in f.CALLABLE_KINDS
        for line in range(symbol.line, symbol.end_line + 1)
    }
