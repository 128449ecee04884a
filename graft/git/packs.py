"""Writing a commit of named blobs as one pack, without a work tree or an index."""

import tempfile
import time
from collections.abc import Iterator, Mapping
from typing import IO, Any, Self

from graft.git.objects import blob_id
from graft.git.repo import Repo
from graft.model.errors import GraftError

_COMMIT, _TREE, _BLOB = 1, 2, 3
_KIND_NAMES = {_COMMIT: b"commit", _TREE: b"tree"}
_NOBODY = "graft <graft@localhost>"


class Pack:
    """Objects wait in a temporary file, because a pack starts with their count."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._spool: IO[bytes] = tempfile.SpooledTemporaryFile(8 << 20)  # noqa: SIM115
        self._objects: dict[str, tuple[int, int]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._spool.close()

    def _add(self, oid: str, kind: int, data: bytes) -> str:
        if oid not in self._objects:
            self._objects[oid] = (kind, len(data))
            self._spool.write(data)
        return oid

    def _id(self, kind: int, data: bytes) -> str:
        import hashlib

        raw = b"%b %d\0%b" % (_KIND_NAMES[kind], len(data), data)
        return hashlib.new(self._repo.object_format, raw, usedforsecurity=False).hexdigest()

    def blob(self, data: bytes) -> str:
        return self._add(blob_id(self._repo.object_format, data), _BLOB, data)

    def tree(self, blobs: Mapping[str, str], present: frozenset[str] = frozenset()) -> str:
        """The tree of some paths. Subtrees that are `present` already are not written again."""
        folders: dict[str, dict[str, str]] = {}
        entries: dict[str, tuple[str, str]] = {}
        for path, oid in blobs.items():
            name, slash, rest = path.partition("/")
            if slash:
                folders.setdefault(name, {})[rest] = oid
            else:
                entries[name] = ("100644", oid)
        for name, inner in folders.items():
            entries.pop(name, None)
            entries[name + "/"] = ("40000", self.tree(inner, present))
        data = b"".join(
            f"{mode} {name.removesuffix('/')}\0".encode() + bytes.fromhex(oid)
            for name, (mode, oid) in sorted(entries.items())
        )
        oid = self._id(_TREE, data)
        return oid if oid in present else self._add(oid, _TREE, data)

    def commit(self, tree: str, parent: str | None, message: str) -> str:
        # Some servers take only commits by the user who pushes.
        asked = self._repo.attempt("var", "GIT_COMMITTER_IDENT")
        who = asked.stdout.strip() or f"{_NOBODY} {int(time.time())} +0000".encode()
        head = f"tree {tree}\n" + (f"parent {parent}\n" if parent else "")
        data = b"%bauthor %b\ncommitter %b\n\n%b\n" % (head.encode(), who, who, message.encode())
        return self._add(self._id(_COMMIT, data), _COMMIT, data)

    def write(self) -> None:
        """Git checks and indexes the pack, and makes it appear whole or not at all."""
        from dulwich.object_format import get_object_format
        from dulwich.pack import UnpackedObject, write_pack_data

        def records() -> Iterator[Any]:
            self._spool.seek(0)
            for oid, (kind, size) in self._objects.items():
                chunks = [self._spool.read(size)]
                yield UnpackedObject(kind, decomp_chunks=chunks, sha=bytes.fromhex(oid))

        with self._repo.start("index-pack", "--stdin") as child:
            assert child.stdin
            try:
                write_pack_data(
                    child.stdin.write,
                    records(),
                    get_object_format(self._repo.object_format),
                    num_records=len(self._objects),
                    compression_level=1,
                )
            except BrokenPipeError:
                pass
            finally:
                child.communicate()
        if child.returncode:
            raise GraftError(
                f"git could not store a pack in {self._repo.common_dir}; is it read-only or full?"
            )
