"""The fields that results are promised to have. They are those of `--json`, and may have more."""

from typing import TypedDict


class Row(TypedDict):
    path: str
    name: str
    line: int


class Definition(Row):
    kind: str
    end_line: int


class Outlined(Definition):
    signature: str


class Line(Row):
    text: str


class Use(Line):
    kind: str
    confidence: str
    depth: int


class Change(Row):
    change: str


class Breakage(Line):
    target: str


class Impact(Row):
    depth: int


class Sibling(Row):
    reason: str


class Vertex(Definition):
    id: str


class Edge(TypedDict):
    source: str
    target: str
    kind: str
    line: int
    confidence: str


class Skipped(TypedDict):
    path: str
    reason: str


class Build(TypedDict):
    files: int
    parsed: int
    reused: int
    skipped: list[Skipped]


class Hits(TypedDict):
    hits: list[Row]


class Matches(TypedDict):
    hits: list[Line]
    omitted: int


class Skeleton(TypedDict):
    symbols: list[Outlined]


class Callers(TypedDict):
    callers: list[Use]
    unresolved: list[Line]
    omitted: int


class Callees(TypedDict):
    callees: list[Use]
    unresolved: list[Line]
    omitted: int


class Blast(TypedDict):
    changed: list[Change]
    broken: list[Breakage]
    impacted: list[Impact]
    tests: list[Row]
    siblings: list[Sibling]


class Export(TypedDict):
    symbols: list[Vertex]
    edges: list[Edge]
