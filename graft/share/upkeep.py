"""What a background refresh does. `python -m graft.share.upkeep ROOT` runs one."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from graft import system
from graft.git.repo import Repo
from graft.index.index import Index
from graft.index.load.refresh import queue_lock
from graft.model.errors import DamagedCache, GraftError
from graft.store.lock import Lock

_WAIT_SECONDS = 3600.0
_WRITE_PATIENCE_SECONDS = 10.0


def refresh_now(repo: Repo, started: Callable[[], None] = lambda: None) -> None:
    """One runs at a time, and one more for each work tree waits; any other returns at once."""
    with suppress(OSError):
        os.mkdir(repo.graft_dir)
    with Lock(repo.graft_dir, "refresh") as running:
        with queue_lock(repo) as waiting:
            ours = waiting.take() and running.wait(_WAIT_SECONDS)
        started()
        if not ours or repo.bare or not os.path.isdir(repo.git_dir):
            return
        index = Index(repo)
        try:
            try:
                _refresh(index)
            except DamagedCache as error:
                index.discard(error)
                _refresh(index)
        finally:
            index.close()


def _refresh(index: Index) -> None:
    from graft.application import summary
    from graft.index.full_pass import run as full_pass
    from graft.index.history.history import history_of
    from graft.index.load import views
    from graft.index.patching.ensure import ensure_edges
    from graft.share import automatic, collect

    index.store.patience = _WRITE_PATIENCE_SECONDS
    index.store.begin()
    due = index.store.disk and views.collection_due(index.store.disk)
    if due:
        # Noted first: while it is due, every refresh starts another like this one.
        index.store.write(lambda disk: disk.database.set_meta("collected", int(time.time())))
    automatic.import_fetched(index)
    view = index.work_tree()
    index.prepare_head()
    view.index_texts()
    # The pass over a very large view takes minutes, so it is made only when no patch will do.
    if not full_pass.ensure(view, summary.ensure) and not ensure_edges(view):
        full_pass.ensure(view, summary.ensure, may_wait=True)
    index.repo.follow_head()
    history_of(view, [index])
    if due:
        collect.collect(index)


if __name__ == "__main__":
    with suppress(GraftError, OSError):
        system.lower_priority(os.getpid())
        refresh_now(Repo(sys.argv[1]))
