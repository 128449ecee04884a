"""For a query that is worth a patch. It imports the resolver only to make one."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graft.index.view import View


def ensure_edges(view: "View") -> bool:
    """Whether a view has stored edges, its own or patched ones, which are made now if need be."""
    snapshot = view.snapshot
    can_store = view.sources.is_stored and not view.table.members
    if not snapshot.has_edges and can_store and snapshot.may_be_patched:
        from graft.index.patching.update import update

        update(view)
    return snapshot.has_edges
