"""The table of a state that exists nowhere: another one, with some files replaced."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from graft.git.objects import blob_id
from graft.index import disk, parsing
from graft.index.selection import Selection
from graft.index.table import Table
from graft.languages import is_manifest
from graft.store.codec import BlobKey

if TYPE_CHECKING:
    from graft.index.index import Index


def replaced_table(index: "Index", base: Table, changes: Mapping[str, bytes | None]) -> Table:
    table, selection = base.copy(), Selection(base.settings)
    columns: list[list[Any]] = [
        table.paths,
        table.oids,
        table.dialects,
        table.numbers,
        table.lengths,
    ]
    if not table.origin:
        columns.append(table.signatures)
    manifests = set(table.manifests) - changes.keys()
    keys: dict[str, BlobKey] = {}
    for path, data in changes.items():
        row = table.row(path)
        dialect = selection.dialect(path) if row is None else table.dialects[row]
        table.left_out.pop(path, None)
        if row is not None:
            for column in columns:
                del column[row]
        if data is None or not (dialect or is_manifest(path)):
            continue
        oid, row = blob_id(index.repo.object_format, data), bisect_left(table.paths, path)
        for column, value in zip(columns, (path, oid, dialect, 0, 0, disk.UNSURE), strict=False):
            column.insert(row, value)
        if is_manifest(path):
            manifests.add(path)
        if dialect:
            keys[path] = (oid, dialect)

    found = index.store.find(set(keys.values()))
    jobs = {key: changes[path] or b"" for path, key in keys.items() if key not in found}
    records = {key: r for key, data in jobs.items() if (r := parsing.refusal(key[1], data))}
    rest = [job for job in jobs.items() if job[0] not in records]
    records.update(parsing.parse(rest, index.store.folder))
    if records:
        found |= index.store.hold(records)
    for path, key in keys.items():
        row = bisect_left(table.paths, path)
        table.numbers[row], table.lengths[row] = found[key]
    table.manifests = sorted(manifests)
    table.finish()
    return table
