"""Locks that the system lets go of when their process ends, however it ends."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Self

_POLL_SECONDS = 0.02


class Lock:
    """It only spares duplicate work, so where its file cannot be made it counts as taken."""

    def __init__(self, folder: str, name: str) -> None:
        # The file stays, and a name that ends in .lock would pass for one that git left behind.
        self._path = os.path.join(folder, name + ".mutex")
        self._file: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._file is not None:
            os.close(self._file)
            self._file = None

    def take(self) -> bool:
        """False if another process holds it."""
        try:
            if self._file is None:
                self._file = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
        except OSError:
            return True
        return _take(self._file)

    def wait(self, patience: float, pulse: Callable[[], object] = lambda: None) -> bool:
        """Take it, unless `pulse` stays the same for so many seconds, as the holder is stuck."""
        seen, since = pulse(), time.monotonic()
        while not self.take():
            time.sleep(_POLL_SECONDS)
            if (now := pulse()) != seen:
                seen, since = now, time.monotonic()
            elif time.monotonic() - since > patience:
                return False
        return True


def _take(file: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        # Any other error means that the file system has no locks.
        return not isinstance(error, BlockingIOError | PermissionError)
    return True


def hold(file: int, exclusive: bool) -> None:
    """Wait for an open file's lock, which lasts until it is closed. Windows goes without."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)


@contextmanager
def exclusively(path: str) -> Iterator[None]:
    """Lock a file or a folder itself, so that nothing is created and no right to write needed."""
    if sys.platform == "win32":  # It can neither open a folder nor rename an open file.
        yield
        return
    file = os.open(path, os.O_RDONLY)
    try:
        hold(file, exclusive=True)
        yield
    finally:
        os.close(file)
