"""The work tree's files: whether they have changed, and what they hold."""

import os
import stat
import time
from collections.abc import Iterable
from typing import BinaryIO

from graft import system
from graft.index.stat.sweep import MISSING as MISSING
from graft.model.tuples import NamedTuple

MAX_FILE_BYTES = 10_000_000
LFS_POINTER = b"version https://git-lfs.github.com/spec/"
LINK, MINIFIED = "is a symbolic link", "is minified"
UNSURE = 0
"""The signature of a file that changed too recently for its times to be trusted."""

_TICK_NS, _COARSE_TICK_NS = 20_000_000, 2_020_000_000
_OPEN_FLAGS = os.O_RDONLY | system.BINARY | system.NO_LINK_OR_WAIT


def settled_signature(status: os.stat_result, since_ns: int) -> int:
    """A second change within one tick of the file system's clock would leave no trace."""
    changed = system.changed_ns(status)
    tick = _TICK_NS if changed % 10_000_000 else _COARSE_TICK_NS
    return system.signature(status) if changed < since_ns - tick else UNSURE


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
            found.append(
                settled_signature(status, since_ns) if since_ns else system.signature(status)
            )
    return found


class Reading(NamedTuple):
    data: bytes | None
    """Of a file over the limit, one byte more than the limit."""
    signature: int
    problem: str = ""


def open_file(path: str) -> BinaryIO:
    """Never through a link in the last part of its path."""
    return open(os.open(system.any_length(path), _OPEN_FLAGS), "rb")


def read(path: str, limit: int = MAX_FILE_BYTES) -> Reading:
    """A regular file, never through a link in the last part of its path."""
    started = time.time_ns()
    try:
        status = os.lstat(system.any_length(path))
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return Reading(None, MISSING)
    except OSError as error:
        return Reading(None, MISSING, f"cannot be read ({error.strerror})")
    mark = settled_signature(status, started)
    if stat.S_ISLNK(status.st_mode):
        return Reading(None, mark, LINK)
    if not stat.S_ISREG(status.st_mode):
        return Reading(None, mark)
    try:
        file = os.open(system.any_length(path), _OPEN_FLAGS)
        try:
            data = os.read(file, min(status.st_size, limit) + 1)
            while len(data) != status.st_size and (more := os.read(file, limit + 1 - len(data))):
                data += more
            unchanged = system.signature(os.fstat(file)) == system.signature(status)
        finally:
            os.close(file)
        return Reading(data, mark if unchanged else UNSURE)
    except OSError as error:
        return Reading(None, mark, f"cannot be read ({error.strerror})")


def read_inside(root: str, path: str) -> bytes | None:
    """Any path that a user or a manifest names, if it is a file of this work tree."""
    folder = os.path.normpath(os.path.join(root, os.path.dirname(path)))
    parts = path.lower().replace(os.sep, "/").split("/")
    is_rooted = not parts[0] or os.path.splitdrive(path)[0]
    if "\0" in path or is_rooted or ".." in parts or ".git" in parts:
        return None
    file = os.path.join(root, path)
    # Most of the paths that are tried do not exist, and following links is slow.
    is_there = os.path.lexists(system.any_length(file)) and os.path.realpath(folder) == folder
    return read(file).data if is_there else None


def leads_inside(root: str, link: str) -> bool:
    return os.path.realpath(os.path.join(root, link)).startswith(os.path.join(root, ""))


def identify(object_format: str, data: bytes, expected: str) -> tuple[str, bytes]:
    """The blob that bytes from a work tree stand for, and that blob's own bytes."""
    from graft.git.objects import blob_id

    oid = blob_id(object_format, data)
    if oid != expected and expected and b"\r\n" in data:
        converted = data.replace(b"\r\n", b"\n")
        if blob_id(object_format, converted) == expected:
            return expected, converted
    return oid, data
