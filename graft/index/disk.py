"""The work tree's files: whether they have changed, and what they hold."""

import os
import stat
import sys
import time
from array import array
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

MAX_FILE_BYTES = 10_000_000
UNSURE, MISSING = 0, 1
"""The signatures of a file too young to be trusted, and of one that is not there."""

_TICK_NS, _COARSE_TICK_NS = 20_000_000, 2_020_000_000
_PATHS_FOR_A_PROCESS = 10_000
"""Fewer are swept sooner than a process is forked."""
_PATHS_PER_PROCESS, _MOST_SWEEPERS = 2000, 4
_OPEN_FLAGS = os.O_RDONLY
for _flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"):
    _OPEN_FLAGS |= getattr(os, _flag, 0)


def signature(status: os.stat_result) -> int:
    return hash((status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino))


def settled_signature(status: os.stat_result, since_ns: int) -> int:
    """A second change within one tick of the file system's clock would leave no trace."""
    changed = status.st_mtime_ns if os.name == "nt" else status.st_ctime_ns
    tick = _TICK_NS if changed % 10_000_000 else _COARSE_TICK_NS
    return signature(status) if changed < since_ns - tick else UNSURE


def sweep(root: str, paths: list[str]) -> list[int]:
    """The signatures of paths under a root. Every warm query spends most of its time here."""
    if len(paths) < 2 * _PATHS_FOR_A_PROCESS:
        return _sweep(root, paths)
    from graft.index.fanning import fan_out

    return fan_out(lambda part: _sweep(root, part), paths, _PATHS_FOR_A_PROCESS)


def _sweep(root: str, paths: list[str]) -> list[int]:
    lstat, found = os.lstat, []
    folder = None
    if os.stat in os.supports_dir_fd:
        folder = os.open(root, os.O_RDONLY)
    else:
        paths = [f"{root}/{path}" for path in paths]
    try:
        for path in paths:
            try:
                s = lstat(path, dir_fd=folder)
                found.append(hash((s.st_ctime_ns, s.st_mtime_ns, s.st_size, s.st_ino)))
            except OSError:
                found.append(MISSING)
    finally:
        if folder is not None:
            os.close(folder)
    return found


def sweep_quickly(root: str, paths: list[str]) -> list[int]:
    """As `sweep`, with a long list shared among forked children, much as git does with threads."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    shares = min(cores, len(paths) // _PATHS_PER_PROCESS, _MOST_SWEEPERS)
    if shares < 2 or "threading" in sys.modules:
        return sweep(root, paths)
    size = -(-len(paths) // shares)
    parts = [paths[start : start + size] for start in range(0, len(paths), size)]
    children = [_sweep_in_child(root, part) for part in parts[1:]]
    found = sweep(root, parts[0])
    for part, child in zip(parts[1:], children, strict=True):
        data = b""
        if child:
            with open(child[1], "rb") as pipe:
                data = pipe.read()
            with suppress(ChildProcessError):
                os.waitpid(child[0], 0)
        found += array("q", data) if len(data) == 8 * len(part) else sweep(root, part)
    return found


def _sweep_in_child(root: str, paths: list[str]) -> tuple[int, int] | None:
    """The child's id, and the pipe that its signatures come down."""
    reading, writing = os.pipe()
    try:
        pid = os.fork()
    except OSError:
        pid = -1
    if pid == 0:
        try:
            os.close(reading)
            with open(writing, "wb") as pipe:
                pipe.write(array("q", sweep(root, paths)))
        finally:
            os._exit(0)
    os.close(writing)
    if pid < 0:
        os.close(reading)
    return (pid, reading) if pid > 0 else None


def control_signatures(paths: Iterable[str], since_ns: int | None = None) -> list[int]:
    """Links are followed, as people keep their git configuration behind them."""
    found = []
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            found.append(MISSING)
            continue
        if not stat.S_ISREG(status.st_mode):  # Such as /dev/null, whose times keep moving.
            found.append(MISSING)
        else:
            found.append(settled_signature(status, since_ns) if since_ns else signature(status))
    return found


class Reading(NamedTuple):
    data: bytes | None
    """Of a file over the limit, one byte more than the limit."""
    signature: int
    problem: str = ""


def read(path: str, limit: int = MAX_FILE_BYTES) -> Reading:
    """A regular file, never through a link in the last part of its path."""
    started = time.time_ns()
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return Reading(None, MISSING)
    except OSError as error:
        return Reading(None, MISSING, f"cannot be read ({error.strerror})")
    mark = settled_signature(status, started)
    if stat.S_ISLNK(status.st_mode):
        return Reading(None, mark, "is a symbolic link")
    if not stat.S_ISREG(status.st_mode):
        return Reading(None, mark)
    try:
        with open(os.open(path, _OPEN_FLAGS), "rb") as file:
            data = file.read(min(status.st_size, limit) + 1)
            if status.st_size < len(data) <= limit:
                data += file.read(limit + 1 - len(data))
            unchanged = signature(os.fstat(file.fileno())) == signature(status)
            return Reading(data, mark if unchanged else UNSURE)
    except OSError as error:
        return Reading(None, mark, f"cannot be read ({error.strerror})")


def read_inside(root: str, path: str) -> bytes | None:
    """Any path that a user or a manifest names, if it is a file of this work tree."""
    folder = os.path.normpath(os.path.join(root, os.path.dirname(path)))
    parts = path.split("/")
    if "\0" in path or os.path.isabs(path) or ".." in parts or ".git" in parts:
        return None
    return read(os.path.join(root, path)).data if os.path.realpath(folder) == folder else None


def identify(object_format: str, data: bytes, expected: str) -> tuple[str, bytes]:
    """The blob that bytes from a work tree stand for, and that blob's own bytes."""
    from graft.git.objects import blob_id

    oid = blob_id(object_format, data)
    if oid != expected and expected and b"\r\n" in data:
        converted = data.replace(b"\r\n", b"\n")
        if blob_id(object_format, converted) == expected:
            return expected, converted
    return oid, data
