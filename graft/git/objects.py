"""Reading blobs, and naming bytes as git would."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import IO, Any, Self

from graft import system
from graft.git.process import NO_FETCH, request
from graft.git.repo import Repo

_BULK_READS = 300
"""After so many, importing pygit2 costs less than more round trips to `git cat-file`."""
_CHUNK = 1 << 20
AS_STORED = {"GIT_NO_REPLACE_OBJECTS": "1", "GIT_GRAFT_FILE": os.path.join(os.devnull, "none")}
"""Replacements would let an id stand for other bytes, and a commit lead to private ones."""


def hasher(object_format: str, size: int) -> Any:
    """A hash that gives a blob's id once it has been fed `size` bytes."""
    return _algorithm(object_format)(b"blob %d\0" % size, usedforsecurity=False)


@cache
def _algorithm(object_format: str) -> Any:
    import hashlib

    return getattr(hashlib, object_format)


def blob_id(object_format: str, data: bytes) -> str:
    digest = hasher(object_format, len(data))
    digest.update(data)
    return str(digest.hexdigest())


class Objects:
    """One repository's objects, through a `git cat-file` that starts when it is first needed."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self._child: Any = None
        self._library: Any = None
        self._reads = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def read(self, name: str, limit: int) -> bytes | None:
        """A blob, by id or as `tree:path`. Of one over the limit, `limit + 1` bytes."""
        self._reads += 1
        if self._reads == _BULK_READS:
            self._library = _open_library(self.repo)
        if self._library is not None and ":" not in name:
            with suppress(Exception):  # Whatever libgit2 cannot do, git decides.
                kind, size = self._library.read_header(name)
                if size <= limit:
                    return bytes(self._library.read(name)[1]) if kind == 3 else None
        return self._ask_git(name, limit)

    @contextmanager
    def open(self, oid: str) -> Iterator[IO[bytes]]:
        """A blob that is too large to be held at once."""
        with self.repo.start("cat-file", "blob", oid, env=AS_STORED) as child:
            try:
                assert child.stdout
                yield child.stdout
            finally:
                child.kill()

    def _ask_git(self, name: str, limit: int) -> bytes | None:
        if "\n" in name or name.endswith("\r"):
            name = self.repo.find(name, "blob") or ""
        if not name or "\0" in name:
            return None
        if self._child is None:
            self._child = self.repo.start("cat-file", "--batch", env=AS_STORED)
        try:
            self._child.stdin.write(system.encode(name) + b"\n")
            self._child.stdin.flush()
        except OSError:
            header = []
        else:
            header = self._child.stdout.readline().split()
        if not header:  # Git gives up when a partial clone cannot fetch the object.
            self.close()
        if len(header) != 3 or not header[2].isdigit():
            return None
        size = int(header[2])
        data: bytes = self._child.stdout.read(min(size, limit + 1))
        if len(data) == size:
            self._child.stdout.read(1)
        else:
            self.close()
        return data if header[1] == b"blob" and len(data) == min(size, limit + 1) else None

    def close(self) -> None:
        if self._child is not None:
            child, self._child = self._child, None
            child.kill()
            for step in (child.stdin.close, child.stdout.close, child.wait):
                with suppress(OSError):
                    step()


def _open_library(repo: Repo) -> Any:
    """Git has vouched for the repository by now. libgit2 is given only its objects."""
    if repo.object_format != "sha1":
        return None
    import pygit2

    try:
        # Mapped packs count as our memory.
        pygit2.settings.mwindow_size = 8 << 20
        pygit2.settings.mwindow_mapped_limit = 64 << 20
        return pygit2.Odb(os.path.join(repo.common_dir, "objects"))
    except (pygit2.GitError, OSError, UnicodeError):
        return None


def promisor(repo: Repo) -> str | None:
    """The remote from which a partial clone gets the objects that it lacks."""
    for key, value in repo.config.items():
        if key.startswith("remote.") and key.endswith(".promisor") and value == "true":
            name = key[len("remote.") : -len(".promisor")]
            return next((r for r in repo.remotes() if r.lower() == name), name)
    return repo.config.get("extensions.partialclone")


def absent(repo: Repo, oids: Collection[str]) -> set[str]:
    """Those that are not on this machine. Asking for each would make a partial clone fetch it."""
    missing = set(oids)
    listing = ("--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
    with repo.start("cat-file", *listing, env=NO_FETCH) as child:
        while child.stdout and (lines := child.stdout.readlines(_CHUNK)):
            missing.difference_update(b"".join(lines).decode().split())
    return missing


def fetch_objects(repo: Repo, remote: str, oids: Collection[str]) -> bool:
    """Get a partial clone's missing blobs in one request, as `git checkout` does."""
    options = ("--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--no-auto-gc")
    done = repo.attempt(
        *("-c", "fetch.negotiationAlgorithm=noop", "fetch", *options, "--filter=blob:none"),
        *("--stdin", "--end-of-options", remote),
        stdin=request(oids),
    )
    return done.status == 0
