"""The names under which the store finds a blob when edges are resolved lazily."""

from collections.abc import Iterator

from graft.languages import CASELESS_LANGUAGES
from graft.model import facts as f
from graft.model import records as r
from graft.model.facts import Facts, spelled

_CASELESS = (f.USES, f.DEFINES, f.SUBTYPES, f.TOP_LEVEL)


def index_keys(facts: Facts) -> set[str]:
    symbols, (exprs, bindings, refs) = facts.symbols, facts.links
    used = {name for number in set(refs[3::5]) for name in spelled(exprs, symbols, number)}
    # A patch to the snapshot must find even the names that are only steps, as in `import a.B.C`.
    used.update([expr[-1] for expr in exprs if expr[f.OP] == f.MEMBER and expr[-1] != "default"])
    keys = {f.USES + name for name in used}

    def add(prefix: str, expr: int, unless: str = "") -> None:
        for name in spelled(exprs, symbols, expr):
            if name != unless:
                keys.add(prefix + name)

    for _, name, value in bindings:
        if name == f.BASE:
            add(f.SUBTYPES, f.type_named(exprs, value))
        elif name != f.STAR:
            # A default export is imported by its file's name, so passing one on renames it.
            add(f.ALIASES, value, unless="" if name == "default" else name)
    for symbol in symbols:
        if symbol.kind == f.EXTENSION:
            add(f.EXTENSIONS, f.type_named(exprs, symbol.value))
            continue
        if symbol.kind in f.VALUE_KINDS:
            add(f.ALIASES, symbol.value, unless=symbol.short)
        elif symbol.kind == "type":
            add(f.ALIASES, f.type_named(exprs, symbol.value), unless=symbol.short)
        if not symbol.flags & f.HIDDEN:
            keys.add(f.DEFINES + symbol.short)
        elif symbol.kind == f.FIELD:
            keys.update((f.FIELDS + symbol.short, f.FIELDS + symbol.short.lstrip("@")))
        is_top = symbol.parent == f.FILE or symbol.flags & f.GLOBAL
        if is_top and not symbol.flags & (f.PRIVATE | f.LOCAL):
            keys.add(f.TOP_LEVEL + symbol.short)
    if facts.language in CASELESS_LANGUAGES:
        keys.update([key[:2] + f.folded(key[2:]) for key in keys if key[:2] in _CASELESS])
    keys.update(_record_keys(facts))
    for namespace in {symbol.namespace for symbol in symbols}:
        while namespace:
            keys.add(f.NAMESPACES + namespace)
            namespace = namespace.rpartition(".")[0]
    return keys


def _record_keys(facts: Facts) -> Iterator[str]:
    exprs = facts.links.exprs
    # A file repeats a few kinds and keys many times.
    for role, framework, kind in {(each.role, each.framework, each.kind) for each in facts.records}:
        if framework:
            yield r.records_key(framework)
            yield r.records_key(framework, role, kind)
        if role in (r.DECLARATION, r.MOUNT, r.NOTE):
            yield r.LABELLING
    uses = {(each.kind, each.key): each for each in facts.records if each.role == r.KEY_USE}
    for record in uses.values():
        yield from [r.uses_key(record.kind, word) for word in record.words()]
        for part in record.key:
            if type(part) is int and exprs[part][f.OP] == f.PARAMETER:
                yield from (r.wrappers_key(), r.wrappers_key(record.kind))
