"""The overview as plain rows, which are stored so that a hook's map needs no framework."""

import marshal
from typing import TYPE_CHECKING

from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.view import View

_KIND, _VERSION = "application", "2"

Located = tuple[str, str, int]
"""A path, a name and a line."""


class Summary(NamedTuple):
    fingerprint: str
    """Of the view that it describes."""
    routes: list[tuple[str, str, str, Located]]
    """The method and path of each, the file that declares it, and its handler."""
    models: list[Located]
    jobs: list[tuple[Located, str]]


def stored(view: "View") -> Summary | None:
    """The newest, whichever view it describes."""
    data = view.cache.get(_KIND, _VERSION)
    return Summary(*marshal.loads(data)) if data else None


def ensure(view: "View", keep: bool = True) -> Summary:
    if (summary := stored(view)) and summary.fingerprint == view.fingerprint:
        return summary
    from graft.application.overview import Overview

    def located(node: Node) -> Located:
        line = 1 if node.index == FILE else view.graph.symbol(node).line
        return node.path, view.graph.name(node), line

    overview = Overview(view)
    summary = Summary(
        view.fingerprint,
        [(r.method, r.path, r.node.path, located(run[-1])) for r, _, run in overview.endpoints],
        list(map(located, overview.models)),
        [(located(node), reason) for node, reason in overview.jobs.items()],
    )
    if keep and view.sources.is_stored:
        view.cache.put(_KIND, _VERSION, marshal.dumps(tuple(summary)), 1)
    return summary
