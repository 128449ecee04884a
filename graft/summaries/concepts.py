"""Choosing, among every concept that was ever written, those that describe one view.

A *grouping* is one division of the repository. Each of its *groups* has a version for every state
of its files that was paid for, on any branch and by any teammate.
"""

from collections.abc import Callable, Iterable

from graft.model.tuples import NamedTuple
from graft.summaries.records import Record, digest

LEAST_FILES = 2


class Concept(NamedTuple):
    name: str
    record: Record
    changed: tuple[str, ...]
    """The members that were edited or removed since it was written."""

    @property
    def members(self) -> dict[str, str]:
        return members(self.record)

    @property
    def group(self) -> str:
        return str(self.record.body["group"])

    @property
    def title(self) -> str:
        return str(self.record.body["title"])


def members(record: Record) -> dict[str, str]:
    return {path: oid for path, oid in record.sources.items() if oid}


def concept_key(files: dict[str, str]) -> str:
    return digest(*(f"{path} {oid}" for path, oid in sorted(files.items())))


def slug(title: str) -> str:
    import re
    import unicodedata

    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", plain))[:60].strip("-") or "concept"


def choose(records: Iterable[Record], oid: Callable[[str], str]) -> list[Record]:
    """The best version of each group in the grouping that fits best, largest group first.

    `records` are oldest first, and the newer wins a tie. `oid` is empty for an absent path.
    """
    groupings: dict[str, dict[str, tuple[int, int, int, Record]]] = {}
    for age, record in enumerate(records):
        files = members(record)
        present = [oid(path) for path in files]
        same = sum(now == then for now, then in zip(present, files.values(), strict=True))
        if 2 * sum(map(bool, present)) < len(files):
            continue
        groups = groupings.setdefault(record.body["grouping"], {})
        fit = (same, same - len(files), age, record)
        groups[record.body["group"]] = max(fit, groups.get(record.body["group"], fit))
    best = max(
        (list(groups.values()) for groups in groupings.values()),
        key=lambda fits: (_covered(fits, oid), max(fit[2] for fit in fits)),
        default=[],
    )
    # Two branches may each have made a group of the same new files.
    chosen: list[Record] = []
    claimed: set[str] = set()
    for *_, record in sorted(best, reverse=True):
        files = members(record)
        free = [path for path in files if oid(path) and path not in claimed]
        if len(free) >= LEAST_FILES and 2 * len(claimed & files.keys()) <= len(files):
            chosen.append(record)
            claimed.update(files)
    return sorted(chosen, key=lambda record: (-len(members(record)), record.body["name"]))


def _covered(fits: list[tuple[int, int, int, Record]], oid: Callable[[str], str]) -> int:
    return len({p for *_, record in fits for p, then in members(record).items() if oid(p) == then})


def named(records: list[Record], oid: Callable[[str], str]) -> list[Concept]:
    """Each record with a name that no other has, and with what has changed under it."""
    concepts: dict[str, Concept] = {}
    for record in records:
        name = record.body["name"]
        name = f"{name}-{record.body['group'][:6]}" if name in concepts else name
        changed = tuple(path for path, then in members(record).items() if oid(path) != then)
        concepts[name] = Concept(name, record, changed)
    return list(concepts.values())
