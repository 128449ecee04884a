"""What resolution makes of the facts."""

from graft.model.tuples import NamedTuple

EXACT, INFERRED = "exact", "inferred"


class Node(NamedTuple):
    path: str
    index: int  # type: ignore[assignment]
    """A position in the file's outline, or `FILE`."""


Place = tuple[str, int]
"""A `Node` as a plain tuple, which is equal to it, can be stored, and is quicker to make."""


class Edge(NamedTuple):
    source: Node
    target: Node
    kind: int
    line: int
    confidence: str
    via: Node | None = None
    """The base or interface method that the call names, when it reaches `target` by dispatch."""
    receiver: Node | None = None
    """The type that a method was looked up on, when a subtype's override could run instead."""


class Site(NamedTuple):
    """A use of a name, whatever it turns out to mean."""

    source: Node
    line: int
    kind: int
    name: str


OpenUse = tuple[Site, bool]
"""A use that may mean more than its edges say, and whether it is of a bare name."""


class Outcome(NamedTuple):
    site: Site
    targets: tuple[Node, ...]
    missing: bool
    """Every place that could define the name was seen, and none does."""
    misfit: str
    """Why the arguments surely do not fit. Empty if they may."""


class Callers(NamedTuple):
    edges: list[Edge]
    unresolved: list[Site]
    """Uses of the same name that could be bound neither to the symbol nor to anything else."""
