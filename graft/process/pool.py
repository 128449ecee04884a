"""Worker processes, for speed and so that a grammar's crash or hang costs one file.

A worker has one chunk of jobs at a time, so neither side can block the other's write. It ends when
its input does, which is also what happens when the parent is killed.
"""

import marshal
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any, BinaryIO

from graft import system
from graft.model.errors import GraftError

Job = tuple[Any, bytes]
"""A marshal-able label, and the bytes to work on."""
Work = Callable[[Any, bytes], Any]
"""A module-level function of a job, with a marshal-able result other than None."""

MAX_WORKERS = 8
_CHUNK_BYTES, _CHUNK_JOBS = 192 << 10, 48
_BYTES_IN_FLIGHT = 6 << 20
"""A syntax tree takes some fifty times its source, so large files are not parsed side by side."""
_RETIRE_AFTER_BYTES = 2 << 20
"""The allocator keeps what a large tree took, so its worker is replaced."""
_LIFETIME_BYTES = 24 << 20
"""A worker's heap also creeps up with all that it has parsed."""
HANG_SECONDS = 180.0


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_WORKERS)


def can_fork() -> bool:
    """Elsewhere, or beside another thread, a forked child may inherit a lock that is held."""
    threading = sys.modules.get("threading")
    return sys.platform == "linux" and not (threading and threading.active_count() > 1)


def run(
    work: Work, jobs: Iterable[Job], workers: int, fresh: bool = False
) -> Iterator[tuple[Any, Any]]:
    """Each job's label and result, in any order. The result is None if the job kills workers.

    Work that opens the store needs `fresh` processes, since SQLite does not survive a fork.
    Its jobs are handed out one at a time.
    """
    chunks = ([job] for job in jobs) if fresh else _chunks(jobs)
    retries: deque[list[Job]] = deque()
    crew: list[Worker] = []
    waiting = next(chunks, None)
    finished: list[tuple[Any, Any]] = []
    try:
        while True:
            while chunk := retries[0] if retries else waiting:
                busy = [worker for worker in crew if worker.chunk]
                load = sum(worker.load for worker in busy) + _load(chunk)
                if len(busy) >= workers or (busy and load > _BYTES_IN_FLIGHT):
                    break
                if len(busy) == len(crew):
                    crew.append(Worker(work, fresh))
                next(w for w in crew if not w.chunk).give(chunk, is_retry=bool(retries))
                if retries:
                    retries.popleft()
                else:
                    waiting = next(chunks, None)
            # Handed over only now, so that the workers are busy while the caller is.
            yield from finished
            if not (busy := [worker for worker in crew if worker.chunk]):
                return
            worker = _first_to_finish(busy)
            chunk, results = worker.take()
            if results is None and not worker.is_retry:
                retries.extend([job] for job in chunk)
                finished = []
            else:
                finished = list(zip([job[0] for job in chunk], results or [None], strict=True))
            if results is None or worker.is_spent:
                worker.stop()
                crew.remove(worker)
    finally:
        for worker in crew:
            worker.stop()


def _load(chunk: list[Job]) -> int:
    return sum(len(data) for _, data in chunk)


def _chunks(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    chunk: list[Job] = []
    size = 0
    for job in jobs:
        chunk.append(job)
        size += len(job[1])
        if size >= _CHUNK_BYTES or len(chunk) >= _CHUNK_JOBS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _first_to_finish(busy: "list[Worker]") -> "Worker":
    oldest = min(busy, key=lambda worker: worker.since)
    patience = max(0.0, oldest.since + HANG_SECONDS - time.monotonic())
    pipes = system.readable([worker.fileno() for worker in busy], patience)
    ready = [worker for worker in busy if worker.fileno() in pipes]
    if not ready:
        oldest.kill()
    return min(ready, key=lambda worker: worker.since, default=oldest)


class Worker:
    def __init__(self, work: Work, fresh: bool) -> None:
        self.chunk: list[Job] = []
        self.load, self.since, self.is_retry = 0, 0.0, False
        self._lifetime = 0
        if can_fork() and not fresh:
            self._fork(work)
        else:
            self._spawn(work)

    def _fork(self, work: Work) -> None:
        (requests, to_worker), (from_worker, replies) = os.pipe(), os.pipe()
        pid = os.fork()
        if pid == 0:
            try:
                # Anything else left open would keep a lock held or a sibling's input from ending.
                low, high = sorted((requests, replies))
                os.closerange(0, min(low, 2))
                os.closerange(3, low)
                os.closerange(low + 1, high)
                os.closerange(high + 1, os.sysconf("SC_OPEN_MAX"))
                # Kept until the exit: closing a pipe whose reader has gone would print a complaint.
                pipes = os.fdopen(requests, "rb"), os.fdopen(replies, "wb")
                _serve(work, *pipes)
            finally:
                os._exit(0)
        os.close(requests)
        os.close(replies)
        self._input: Any = os.fdopen(to_worker, "wb")
        self._output: Any = os.fdopen(from_worker, "rb")
        self.kill: Callable[[], None] = lambda: os.kill(pid, signal.SIGKILL)
        self._reap: Callable[[], object] = lambda: os.waitpid(pid, 0)

    def _spawn(self, work: Work) -> None:
        import subprocess

        # -P, or the repository that is being read could supply the modules.
        argv = [sys.executable, "-P", "-m", __name__, work.__module__, work.__name__]
        env = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path))}
        child = subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env)
        self._input, self._output = child.stdin, child.stdout
        self.kill, self._reap = child.kill, child.wait

    @property
    def is_spent(self) -> bool:
        return self.load > _RETIRE_AFTER_BYTES or self._lifetime > _LIFETIME_BYTES

    def fileno(self) -> int:
        return int(self._output.fileno())

    def give(self, chunk: list[Job], is_retry: bool) -> None:
        self.chunk, self.load, self.is_retry = chunk, _load(chunk), is_retry
        self._lifetime += self.load
        self.since = time.monotonic()
        with suppress(OSError):  # `take` finds that it died.
            _send(self._input, chunk)

    def take(self) -> tuple[list[Job], list[Any] | None]:
        chunk, self.chunk = self.chunk, []
        results = _receive(self._output)
        if isinstance(results, str):
            raise GraftError(f"a worker failed; please report this:\n{results}")
        return chunk, results

    def stop(self) -> None:
        for step in (self.kill, self._input.close, self._output.close, self._reap):
            with suppress(OSError):
                step()


def _send(stream: BinaryIO, value: Any) -> None:
    data = marshal.dumps(value)
    stream.write(len(data).to_bytes(8, "little"))
    stream.write(data)
    stream.flush()


def _receive(stream: BinaryIO) -> Any:
    size = int.from_bytes(stream.read(8), "little")
    data = stream.read(size)
    return marshal.loads(data) if 0 < size == len(data) else None


def _serve(work: Work, requests: BinaryIO, replies: BinaryIO) -> None:
    import gc

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The parent's objects stay shared, and none of them is finalised here.
    gc.freeze()
    gc.disable()
    while chunk := _receive(requests):
        try:
            _send(replies, [work(label, data) for label, data in chunk])
            # Between chunks little is alive, and what is gets looked at only this once.
            gc.collect(0)
        except Exception as error:
            if isinstance(error, MemoryError) or system.is_broken_pipe(error):
                return
            import traceback

            _send(replies, traceback.format_exc())


if __name__ == "__main__":
    _serve(getattr(import_module(sys.argv[1]), sys.argv[2]), sys.stdin.buffer, sys.stdout.buffer)
    os._exit(0)
