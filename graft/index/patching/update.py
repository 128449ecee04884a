"""Giving an edited view the edges of a snapshot, with the affected files resolved again."""

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from graft.extract.keys import index_keys
from graft.index.derived.edges import READS, StoredEdges, ways_read
from graft.index.derived.patch import GONE, Patch
from graft.index.full_pass.rows import Numbering, Rows
from graft.index.patching.affected import MOST_FILES, Affected, BeyondPatching, refuse_new_file
from graft.index.patching.parts import Parts
from graft.index.sources import Sources
from graft.languages import rules_of
from graft.languages.rules import folder_of
from graft.model import facts as f
from graft.model.facts import Facts, Links
from graft.model.graph import Node
from graft.model.records import LABELLING, records_key
from graft.model.roles import TEST, role_of
from graft.store.codec import BlobKey
from graft.store.shelf import Shelf

if TYPE_CHECKING:
    from graft.index.view import View

_ROOTS = frozenset({"__init__", "index", "init", "lib", "main", "manage", "mod", "setup"})
"""A file of such a name changes how others in its folder are found."""
_IF_ANY = (f.SUBTYPES, f.ALIASES)
"""Resolution asks of a type's name whether any file has these keys."""
_IF_ANY_AT_ALL = (f.NAMESPACES, f.EXTENSIONS, records_key(""), LABELLING)

Edits = dict[str, BlobKey | None]
"""Each file that differs from a snapshot's, and the blob that it was."""


def update(view: "View") -> None:
    """Store a patch for a view that has no edges, or the finding that there can be none."""
    with suppress(BeyondPatching, RecursionError):
        base, patch = make(view)
        view.snapshot.save_patch(base, tuple(patch))
        return
    view.snapshot.save_no_patch()


def make(view: "View") -> tuple[str, Patch]:
    """With the key of the snapshot that it is over."""
    now = view.table.blobs()
    options = [(key, _edits(blobs, now)) for key, blobs in view.snapshot.bases()]
    for key, edits in sorted(options, key=lambda option: len(option[1] or ())):
        if edits and len(edits) <= MOST_FILES and (tables := view.snapshot.tables(key)):
            return key, _patch(view, tables, edits)
    raise BeyondPatching("no snapshot is near")


def _edits(before: list[list[str]], now: list[list[str]]) -> Edits | None:
    """None if a file was removed, or anything but sources differs."""
    old, new = (dict(zip(e[0], zip(*e[1:3], strict=True), strict=True)) for e in (before, now))
    if before[3:] != now[3:] or old.keys() - new.keys():
        return None
    return {path: old.get(path) for path, blob in new.items() if old.get(path) != blob}


def _patch(view: "View", tables: list[Shelf], edits: Edits) -> Patch:
    sources = view.sources
    versions = {path: _versions(sources, path, blob) for path, blob in edits.items()}
    _refuse_first_or_last(sources, versions)
    added = [path for path, blob in edits.items() if blob is None]
    moves = {path: _moves(*pair) for path, pair in versions.items() if path not in added}
    patch = Patch(added, moves, [], {}, {}, {})
    paths = patch.paths(view.files)
    stored = StoredEdges(paths, [table.get for table in tables])

    def users(path: str, name: str) -> set[str]:
        symbols = versions[path][0].symbols if path in versions else sources.outline(path)
        named = (index for index, symbol in enumerate(symbols) if symbol.short == name)
        return {user for index in named for (user, _), _, _ in stored.direct_uses(path, index)}

    affected = Affected(
        sources, cache(lambda subject: ways_read(tables[READS].get(subject))), users
    )
    names = {name for path in added for name in _names_of_new(affected, path, edits)}
    found = affected.find(versions, names)
    return _resolved(view, tables, patch._replace(affected=found), Numbering(paths))


def _versions(sources: Sources, path: str, blob: BlobKey | None) -> tuple[Parts, Parts]:
    new = sources.facts(path)
    old = Facts(new.language, [], Links([], [], []), None)
    if blob is not None:
        if not (number := sources.store.find([blob]).get(blob, (0, 0))[0]):
            raise BeyondPatching(f"the old facts are gone: {path}")
        old = sources.store.facts(number)
        if {each.namespace for each in old.symbols} != {each.namespace for each in new.symbols}:
            raise BeyondPatching(f"namespaces: {path}")
        if _has_exports(old) != _has_exports(new):
            raise BeyondPatching(f"exports: {path}")
    if new.failure or (old.language, old.failure, old.has_errors) != (
        new.language,
        "",
        new.has_errors,
    ):
        raise BeyondPatching(f"syntax: {path}")
    forms: dict[Hashable, int] = {}
    return Parts(old, forms), Parts(new, forms)


def _has_exports(facts: Facts) -> bool:
    return any(owner == f.EXPORTS for owner, _, _ in facts.links.bindings)


def _moves(old: Parts, new: Parts) -> list[int]:
    positions = {identity: index for index, identity in enumerate(new.identities)}
    return [positions.get(identity, GONE) for identity in old.identities]


def _refuse_first_or_last(sources: Sources, versions: Mapping[str, tuple[Parts, Parts]]) -> None:
    """The first file to have a key, or the last, may decide something for all the others."""
    old, new = (set().union(*[index_keys(e[n].facts) for e in versions.values()]) for n in (0, 1))
    for key in old ^ new:
        is_of_type = key.startswith(_IF_ANY) and _is_type(sources, key[2:], versions)
        is_asked = is_of_type or key.startswith(_IF_ANY_AT_ALL)
        if is_asked and set(sources.having(key)) <= versions.keys():
            raise BeyondPatching(f"first or last: {key}")


def _is_type(sources: Sources, name: str, versions: Mapping[str, tuple[Parts, Parts]]) -> bool:
    """Whether the snapshot has a type of that name."""
    paths = {*sources.having(f.DEFINES + name), *versions}
    outlines = (versions[p][0].symbols if p in versions else sources.outline(p) for p in paths)
    return any(s.short == name and s.kind in f.TYPE_KINDS for each in outlines for s in each)


def _names_of_new(affected: Affected, path: str, edits: Edits) -> Iterable[str]:
    """The names by which a new file may be imported."""
    sources, folder, name = affected.sources, folder_of(path), path.rpartition("/")[2]
    beside = (each for each in sources.under(folder) if folder_of(each) == folder)
    is_usual = any(e not in edits and sources.dialect(e) == sources.dialect(path) for e in beside)
    if not is_usual or name.partition(".")[0] in _ROOTS:
        raise BeyondPatching(f"a new kind of file: {path}")
    refuse_new_file(affected, path, is_test=role_of(name) == TEST)
    language = sources.language(path)
    return rules_of(language)(sources, language).import_keys(path)


def _resolved(view: "View", tables: list[Shelf], patch: Patch, numbering: Numbering) -> Patch:
    graph, paths = view.graph, numbering.paths
    rows, affected = Rows(graph, numbering), list(patch.affected)
    for path in affected:
        rows.add(path)
    # A call on a type that is new to it may run an override in a file that is not affected.
    before = patch.over(tables, view.files)
    for (file, index), receiver in sorted(rows.receivers):
        if receiver not in before.receivers(paths[file], index):
            for path in {each.path for each in graph.overriders(Node(paths[file], index))}:
                if path not in affected:
                    affected.append(path)
                    rows.add(path)
    patch = patch._replace(affected=affected, edges=rows.edges(), sites=rows.sites())
    after = patch.over(tables, view.files)
    for path, methods in rows.unlisted.items():
        rows.dispatch[path] = numbering.dispatch(
            graph, path, methods, lambda base: after.receivers(paths[base[0]], base[1])
        )
    return patch._replace(dispatch=rows.dispatch)
