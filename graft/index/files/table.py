"""A view as it is stored: one column for each thing known about its files."""

from array import array
from bisect import bisect_left, insort
from functools import cache
from typing import Any, Self
from zlib import crc32

from graft import __version__, languages
from graft.extract import terms
from graft.frameworks import FRAMEWORKS, frameworks_of
from graft.index.files.disk import MISSING, UNSURE
from graft.model.text import DETECTOR_VERSION
from graft.model.text_files import TEXT_DIALECTS
from graft.model.tuples import NamedTuple
from graft.store.codec import seal, unseal

PENDING = -1
"""The number of a blob that has not been looked up yet."""
STAGED = ":0"
WORK_TREE, REVISION = "work tree ", "revision "
"""How the keys of stored views start."""
TEXTS = "texts of "
"""What precedes either, for a view's table of text files."""
_LAYOUT = 4
_STRINGS = ("paths", "oids", "folders")
_INTEGERS = {"numbers": "i", "lengths": "i", "signatures": "q", "folder_signatures": "q"}
_TEXT_VERSION = 1
_SHARED_VERSIONS = f"{terms.VERSION}.{DETECTOR_VERSION}"


def facts_version(dialect: str) -> str:
    if dialect in TEXT_DIALECTS:
        return f"{_TEXT_VERSION}.{_SHARED_VERSIONS}"
    return f"{languages.version(dialect)}.{_SHARED_VERSIONS}{_frameworks_version(dialect)}"


@cache
def _frameworks_version(dialect: str) -> str:
    """A checksum, since the version is part of the name under which facts are shared."""
    if dialect == languages.SCRIPT:
        names = tuple(FRAMEWORKS)
    else:
        names = frameworks_of(languages.DIALECTS[dialect].language)
    listed = " ".join(f"{name}{FRAMEWORKS[name].version}" for name in names)
    return f".{crc32(listed.encode()) % 10**6}" if listed else ""


def stamp() -> str:
    """Changes when this graft would make another table from the same files."""
    dialects = (
        f"{name}{each.version}{each.extensions}{each.paths}"
        for name, each in languages.DIALECTS.items()
    )
    frameworks = (f"{name}{entry.version}" for name, entry in FRAMEWORKS.items())
    return " ".join([f"{_LAYOUT} {__version__} {_SHARED_VERSIONS}", *dialects, *frameworks])


class Sweep(NamedTuple):
    """The signatures, as they are now, of what a table watches."""

    files: list[int]
    folders: list[int]
    controls: list[int]
    """Empty if the environment has changed, so that other files may be in control."""


class Table:
    """A row for each source and manifest, or else for each other text file, in path order."""

    def __init__(self, origin: str = "", of_texts: bool = False) -> None:
        self.of_texts = of_texts
        self.origin = origin
        """What git reads a path from: a tree's id, `STAGED`, or nothing for the work tree."""
        self.stamp = stamp()
        self.fingerprint = ""
        self.paths: list[str] = []
        self.oids: list[str] = []
        """Empty for a file that could not be read."""
        self.dialects: list[str] = []
        self.numbers: list[int] = []
        """0 for what is not source."""
        self.lengths: list[int] = []
        self.manifests: list[str] = []
        self.roles: dict[str, str] = {}
        """What `.gitattributes` says, where it says anything."""
        self.left_out: dict[str, str] = {}
        """Why each file or nested repository that has no blob here was not read."""
        self.submodules: dict[str, str] = {}
        """The origin of each one that was followed."""
        self.members: list[str] = []
        """The repositories of a plain folder."""
        self.settings: dict[str, Any] = {}
        self.notes: list[str] = []
        self.incomplete = False
        """It lacks blobs that git may have later."""
        self.restricted = False
        """Some of its files are withheld. Such a table is never stored."""

        # The rest is for a work tree.
        self.environment = ""
        self.staged_checksum = ""
        """Of what git's index listed."""
        self.signatures: list[int] = []
        self.dirty: dict[str, str] = {}
        """For each file that differs from the index, the blob that the index has, if any."""
        self.reencoded: dict[str, str] = {}
        """The files that git converts to UTF-8, each with the folder of its repository."""
        self.folders: list[str] = []
        self.folder_signatures: list[int] = []
        self.controls: list[str] = []
        """The absolute paths of the files that decide which others are listed, and how."""
        self.control_signatures: list[int] = []
        self.switches: dict[str, bool] = {}
        """`Repo.switches`, which come from those files."""
        self.any_name = False
        """Settings or attributes may make source of a file whose name does not."""

    def encode(self) -> bytes:
        """Long columns are packed, since every query decodes them."""
        fields = dict(vars(self))
        fields["strings"] = {name: "\0".join([*fields.pop(name), ""]) for name in _STRINGS}
        fields["integers"] = {
            name: array(code, fields.pop(name)).tobytes() for name, code in _INTEGERS.items()
        }
        return seal(fields, 1)

    @classmethod
    def decode(cls, data: bytes) -> Self:
        table, fields = cls(), unseal(data)
        for name, joined in fields.pop("strings", {}).items():
            fields[name] = joined.split("\0")
            fields[name].pop()
        for name, packed in fields.pop("integers", {}).items():
            fields[name] = array(_INTEGERS[name], packed).tolist()
        vars(table).update(fields)
        return table

    def copy(self) -> Self:
        table = type(self)()
        for name, value in vars(self).items():
            setattr(table, name, value.copy() if isinstance(value, list | dict) else value)
        return table

    def count(self) -> int:
        """The rows that have facts."""
        return len(self.numbers) - self.numbers.count(0)

    def blobs(self) -> list[list[str]]:
        """The paths, ids and dialects of the sources, then all else that the fingerprint covers."""
        from itertools import compress

        columns = [list(compress(c, self.numbers)) for c in (self.paths, self.oids, self.dialects)]
        manifests = [self.oids[row] for row in map(self.row, self.manifests) if row is not None]
        return [
            *columns,
            [self.stamp],
            self.manifests,
            manifests,
            [*self.roles, *self.roles.values()],
        ]

    def row(self, path: str) -> int | None:
        row = bisect_left(self.paths, path)
        return row if self.paths[row : row + 1] == [path] else None

    def append(self, path: str, oid: str, dialect: str) -> None:
        self.paths.append(path)
        self.oids.append(oid)
        self.dialects.append(dialect)
        self.numbers.append(PENDING if oid and dialect else 0)
        self.lengths.append(0)
        if not self.origin:
            self.signatures.append(MISSING)

    def _columns(self) -> list[list[Any]]:
        columns: list[list[Any]] = [
            self.paths,
            self.oids,
            self.dialects,
            self.numbers,
            self.lengths,
        ]
        return columns if self.origin else [*columns, self.signatures]

    def put(self, path: str, oid: str, dialect: str) -> None:
        """Add or replace a row, whose blob is then `PENDING`."""
        row = bisect_left(self.paths, path)
        rows = slice(row, row + (self.row(path) is not None))
        values = (path, oid, dialect, PENDING if dialect else 0, 0, UNSURE)
        for column, value in zip(self._columns(), values, strict=False):
            column[rows] = [value]
        self.left_out.pop(path, None)
        if not self.of_texts and languages.is_manifest(path) and path not in self.manifests:
            insort(self.manifests, path)

    def remove(self, path: str) -> None:
        if (row := self.row(path)) is not None:
            for column in self._columns():
                del column[row]
        self.left_out.pop(path, None)
        self.roles.pop(path, None)
        self.dirty.pop(path, None)
        if path in self.manifests:
            self.manifests.remove(path)

    def leave_out(self, row: int, reason: str) -> None:
        self.oids[row], self.numbers[row], self.lengths[row] = "", 0, 0
        if self.dialects[row] not in ("", languages.SCRIPT):
            self.left_out[self.paths[row]] = reason

    def inherit(self, other: "Table") -> None:
        """Take the numbers of the blobs that a table of this store and epoch has too."""
        if other.stamp != self.stamp:
            return
        rows = dict(zip(other.oids, range(len(other.oids)), strict=True))
        for row, number in enumerate(self.numbers):
            if number == PENDING:
                known = rows.get(self.oids[row])
                if known is not None and other.dialects[known] == self.dialects[row]:
                    self.numbers[row] = other.numbers[known]
                    self.lengths[row] = other.lengths[known]

    def finish(self) -> None:
        """Take the fingerprint, once every blob has its number."""
        from hashlib import sha1

        digest = sha1(usedforsecurity=False)
        for column in self.blobs():
            digest.update("\0".join([*column, "\n"]).encode(errors="surrogatepass"))
        self.fingerprint = digest.hexdigest()
