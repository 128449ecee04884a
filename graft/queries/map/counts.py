"""The counts of uses that a map goes by: stored, made now, or sampled."""

from graft.index.context import Context
from graft.index.derived.hubs import Tally, Usage, stored
from graft.model.facts import IMPORTS, OVERRIDES

_COUNTED_AFRESH, _SAMPLE, _SAMPLE_IN_A_HOOK = 300, 300, 25
"""Numbers of production files."""


def usage_of(context: Context, production: list[str]) -> tuple[Usage, str]:
    """The edges to go by, and whether they are `exact`, `stale` or a `sample`."""
    view = context.view
    usage, is_hook = stored(view.cache), context.face == "hook"
    if usage and usage.fingerprint == view.fingerprint:
        return usage, "exact"
    if len(production) > (_SAMPLE_IN_A_HOOK if is_hook else _COUNTED_AFRESH):
        if usage and context.rev is None:
            return usage, "stale"
        if not is_hook and context.rev is None:
            from graft.index.full_pass import run as full_pass
            from graft.index.full_pass.worker import MOST_FILES

            if len(view.files) <= MOST_FILES:
                full_pass.make(view)
                if usage := stored(view.cache):
                    return usage, "exact"
    wanted = _SAMPLE_IN_A_HOOK if is_hook else _SAMPLE
    step = 1 if len(view.files) <= 10 * wanted and not is_hook else -(-len(production) // wanted)
    tally = Tally(view.sources)
    for path in production[:: step or 1]:
        edges = view.graph.edges(path, fields=False)
        used = {edge.target for edge in edges if edge.kind not in (IMPORTS, OVERRIDES)}
        tally.add(path, {(n.path, view.graph.name(n) if n.index >= 0 else "") for n in used})
    return tally.usage(), "sample" if step > 1 else "exact"
