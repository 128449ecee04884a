"""Values as this machine stores them: marshal, inside a zstd frame with a checksum.

marshal is unsafe on hostile input, so nothing that was fetched is ever decoded here.
"""

import marshal
from _thread import _local
from typing import Any

from graft.model.errors import DamagedCache
from graft.model.facts import Facts
from graft.model.tuples import NamedTuple
from graft.store.native import zstandard

OUTLINE, LINKS, TERMS, RECORDS = range(4)
_MARSHAL_VERSION = 4
_SMALL, _MAX_SIZE = 1 << 20, 1 << 30
_contexts = _local()
"""Making a zstd context costs more than a small frame does, and one serves only one thread."""

BlobKey = tuple[str, str]
"""A blob's id and the dialect that it is read as."""


class Record(NamedTuple):
    """One blob's facts, ready to be written."""

    language: str
    failure: str
    has_errors: bool
    length: int
    sections: tuple[bytes, ...]
    terms: bytes
    """What the blob is found by, joined with NUL."""
    weights: bytes


def squeeze(data: bytes, level: int = 3) -> bytes:
    if len(data) > _SMALL:
        return zstandard.ZstdCompressor(level=level, write_checksum=True).compress(data)
    kept = vars(_contexts)
    if (name := f"level {level}") not in kept:
        kept[name] = zstandard.ZstdCompressor(level=level, write_checksum=True)
    frame: bytes = kept[name].compress(data)
    return frame


def trimmed(frame: bytes) -> bytes:
    """A copy to keep. zstandard leaves a frame all the memory that its input had."""
    return memoryview(frame).tobytes()


def expand(frame: object) -> bytes:
    try:
        if isinstance(frame, bytes) and 0 <= zstandard.frame_content_size(frame) < _MAX_SIZE:
            if not hasattr(_contexts, "reader"):
                _contexts.reader = zstandard.ZstdDecompressor()
            data: bytes = _contexts.reader.decompress(frame)
            return data
    except zstandard.ZstdError:
        pass
    raise DamagedCache("the cache has an entry that is missing or fails its checksum")


def seal(value: Any, level: int = 3) -> bytes:
    return squeeze(marshal.dumps(value, _MARSHAL_VERSION), level)


def unseal(frame: object) -> Any:
    try:
        return marshal.loads(expand(frame))
    except (ValueError, EOFError, TypeError):
        raise DamagedCache("the cache has an entry that cannot be decoded") from None


def record(facts: Facts, terms: list[str], weights: bytes, length: int) -> Record:
    """No term may hold a NUL."""
    symbols, records = ([row[:] for row in rows] for rows in (facts.symbols, facts.records))
    sections = (symbols, tuple(facts.links), facts.terms, records)
    return Record(
        facts.language,
        facts.failure,
        facts.has_errors,
        length,
        tuple([seal(section, 1) for section in sections]),
        "\0".join(terms).encode(errors="surrogatepass"),
        weights,
    )
