"""A child that sweeps the work tree while a process that lives on is already answering."""

import os
from functools import lru_cache

from graft.extract.pool import Worker, worker_count
from graft.index.sweep import sweep

LEAST_PATHS = 1500
"""Fewer are swept so soon that there is little to gain."""
_MOST_LEFT_OVER, _PATHS_IN_A_SEARCH = 1200, 4000
"""A search takes as long as sweeping so many paths. Of the others, the parent takes up to half."""


class Lookout:
    def __init__(self) -> None:
        self._worker: Worker | None = None
        self._started: tuple[str, list[str], int] | None = None

    def start(self, root: str, paths: list[str]) -> bool:
        """False if it is not worth it, or no process is to be had."""
        if self._started:
            self.close()
        if len(paths) < LEAST_PATHS or worker_count() < 2:
            return False
        try:
            self._worker = self._worker or Worker(work, fresh=False)
        except OSError:
            return False
        kept = min(max(len(paths) - _PATHS_IN_A_SEARCH, 0) // 2, _MOST_LEFT_OVER)
        self._worker.give([(root, os.fsencode("\0".join(paths[kept:])))], is_retry=False)
        self._started = (root, paths, kept)
        return True

    def signatures(self, paths: list[str]) -> list[int] | None:
        """What the sweep found, once, and only if it was of these very paths."""
        if self._worker is None or self._started is None:
            return None
        root, swept, kept = self._started
        ours = sweep(root, swept[:kept]) if kept else []
        results, self._started = self._worker.take()[1], None
        if results is None:
            self.close()
        return ours + results[0] if results and results[0] and swept == paths else None

    def close(self) -> None:
        if self._worker:
            self._worker.stop()
        self._worker = self._started = None


def work(root: str, listed: bytes) -> list[int]:
    try:
        return sweep(root, _split(listed))
    except OSError:
        return []


@lru_cache(maxsize=1)
def _split(listed: bytes) -> list[str]:
    return os.fsdecode(listed).split("\0")
