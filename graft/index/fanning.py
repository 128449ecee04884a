"""Dividing a sweep among cores. Threads would gain nothing, as half of its time is Python's."""

import os
from array import array
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import BinaryIO

from graft.extract.pool import can_fork, worker_count

Sweep = Callable[[list[str]], list[int]]


def fan_out(sweep: Sweep, paths: list[str], least: int) -> list[int]:
    """What `sweep(paths)` gives. The part of a child that fails is done here."""
    count = min(worker_count(), len(paths) // least) if can_fork() else 1
    size = -(-len(paths) // count)
    first, *others = (paths[start : start + size] for start in range(0, len(paths), size))
    with ExitStack() as stack:
        replies = [_start(sweep, part, stack) for part in others]
        found = sweep(first)
        for part, reply in zip(others, replies, strict=True):
            data = reply.read()
            found += array("q", data) if len(data) == 8 * len(part) else sweep(part)
        return found


def _start(sweep: Sweep, paths: list[str], stack: ExitStack) -> BinaryIO:
    reading, writing = os.pipe()
    with suppress(OSError):
        pid = os.fork()
        if pid == 0:
            try:
                os.close(reading)
                with open(writing, "wb") as pipe:
                    pipe.write(array("q", sweep(paths)))
            finally:
                os._exit(0)
        stack.callback(_reap, pid)
    os.close(writing)
    return stack.enter_context(open(reading, "rb"))


def _reap(pid: int) -> None:
    with suppress(ChildProcessError):
        os.waitpid(pid, 0)
