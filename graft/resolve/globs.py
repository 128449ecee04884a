"""Star imports, where a module keeps its private names and imports for the modules inside it."""

from typing import TYPE_CHECKING

from graft.languages.rules import Module
from graft.model import facts as f
from graft.model import impls as i
from graft.resolve.unit import Unit
from graft.resolve.values import UNKNOWN, External, Method, Value, Values, is_missing, merged

if TYPE_CHECKING:
    from graft.resolve.evaluator import Evaluator

_FROM_OUTSIDE = (f.STAR,)


def as_seen_from(unit: Unit, module: Module) -> Module:
    """A module, marked if its private star imports serve no name to a file."""
    is_inside = unit.rules.is_inside(unit.path, module)
    return module if is_inside else module._replace(hidden=_FROM_OUTSIDE)


def is_outside(module: Module) -> bool:
    return module.hidden == _FROM_OUTSIDE


def starred(
    resolver: "Evaluator", unit: Unit, owner: int, name: str, want: int, stars: str = f.STAR
) -> tuple[Values, Values]:
    """What an owner's star imports bring, and failing that what they may hide."""
    fallback: Values = ()
    for expr in reversed(unit.bindings.get((owner, stars), ())):
        groups = []  # Several, if `cfg` chooses among the sources.
        for source in resolver.values(unit, expr):
            holder = _holder(resolver, source, name)
            if holder and _is_private(holder, name) and not _is_around(holder, unit):
                continue
            found = resolver.members.of(unit, source, name, want)
            only = found[0] if len(found) == 1 else None
            if found == UNKNOWN:
                fallback = UNKNOWN
            elif (only and is_missing(only)) or (type(only) is Module and only.folder == i.MACROS):
                continue
            elif type(only) is Method or (type(only) is External and not holder):
                fallback = fallback or found
            elif found:
                groups.append(found)
        if groups:
            return merged(groups), ()
    return (), fallback


def _holder(resolver: "Evaluator", source: Value, name: str) -> Unit | None:
    """The file of a module that itself defines or imports a name."""
    if type(source) is not Module or len(source.paths) != 1:
        return None
    unit = resolver.unit(source.paths[0])
    return unit if name in unit.members[f.FILE] else None


def _is_around(holder: Unit, unit: Unit) -> bool:
    return unit.rules.is_inside(unit.path, Module((holder.path,)))


def _is_private(holder: Unit, name: str) -> bool:
    """What a framework declares for a macro has no modifier to go by."""
    is_declared = any(each.index in holder.declarers for each in holder.defined(f.FILE, name))
    return not is_declared and (f.FILE, i.public(name)) not in holder.bindings
