"""The table of a state that exists nowhere: another one, with some files replaced."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from graft.git.objects import blob_id
from graft.index import parsing, supply
from graft.index.selection import Selection
from graft.index.table import Table

if TYPE_CHECKING:
    from graft.index.index import Index


def replaced_table(index: "Index", base: Table, changes: Mapping[str, bytes | None]) -> Table:
    table, selection = base.copy(), Selection(base.settings)
    for path, data in changes.items():
        selection.apply(
            table, path, None if data is None else blob_id(index.repo.object_format, data)
        )
    missing = supply.assign(table, index.store.find(supply.pending(table)))
    jobs = {key: changes[table.paths[rows[0]]] or b"" for key, rows in missing.items()}
    records = {key: r for key, data in jobs.items() if (r := parsing.refusal(key[1], data))}
    rest = [job for job in jobs.items() if job[0] not in records]
    records.update(parsing.parse(rest, index.store.folder))
    if records:
        supply.assign(table, index.store.hold(records))
    table.finish()
    return table
