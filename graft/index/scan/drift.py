"""How a work tree differs from its stored view."""

from graft.index.files.table import Table
from graft.model.tuples import NamedTuple


class Drift(NamedTuple):
    built: bool
    files: int
    """The sources in the stored view."""
    added: list[str]
    changed: list[str]
    removed: list[str]
    reason: str = ""
    """Why the stored view will not do, besides those files."""

    @property
    def fresh(self) -> bool:
        return not (self.reason or self.added or self.changed or self.removed)


def drift_between(old: Table, new: Table) -> Drift:
    before, after = ({}, {}) if new is old else (_identities(old), _identities(new))
    return Drift(
        True,
        old.count(),
        [path for path in after if path not in before],
        [path for path, what in after.items() if before.get(path, what) != what],
        [path for path in before if path not in after],
    )


def _identities(table: Table) -> dict[str, tuple[str, ...]]:
    manifests = set(table.manifests)
    rows = zip(table.paths, table.oids, table.dialects, table.numbers, strict=True)
    return {
        path: (oid, dialect, table.roles.get(path, ""))
        for path, oid, dialect, number in rows
        if number or path in manifests
    }
