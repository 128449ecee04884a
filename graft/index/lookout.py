"""A child that sweeps the work tree while a process that lives on is already answering."""

import os
from functools import lru_cache

from graft.extract.pool import Worker, worker_count
from graft.index.sweep import sweep

LEAST_PATHS = 1500
"""Fewer are swept so soon that there is little to gain."""


class Lookout:
    def __init__(self) -> None:
        self._worker: Worker | None = None
        self._paths: list[str] | None = None

    def start(self, root: str, paths: list[str]) -> bool:
        """False if it is not worth it, or no process is to be had."""
        if self._paths is not None:
            self.close()
        if len(paths) < LEAST_PATHS or worker_count() < 2:
            return False
        try:
            self._worker = self._worker or Worker(work, fresh=False)
        except OSError:
            return False
        self._worker.give([(root, os.fsencode("\0".join(paths)))], is_retry=False)
        self._paths = paths
        return True

    def signatures(self, paths: list[str]) -> list[int] | None:
        """What the sweep found, once, and only if it was of these very paths."""
        swept, self._paths = self._paths, None
        if self._worker is None or swept is None:
            return None
        results = self._worker.take()[1]
        if results is None:
            self.close()
        return results[0] if results and swept == paths else None

    def close(self) -> None:
        if self._worker:
            self._worker.stop()
        self._worker = self._paths = None


def work(root: str, listed: bytes) -> list[int]:
    try:
        return sweep(root, _split(listed))
    except OSError:
        return []


@lru_cache(maxsize=1)
def _split(listed: bytes) -> list[str]:
    return os.fsdecode(listed).split("\0")
