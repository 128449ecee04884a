"""One piece of paid text, in the form in which it is stored and shared: format 1."""

import json
from typing import Any

from graft.model.tuples import NamedTuple

FORMAT = 1
FILE_TEXT, SYMBOL_TEXT, CONCEPT, NOTE = "file", "symbol", "concept", "note"
LINK_TYPES = ("depends_on", "part_of", "uses", "implements", "produces", "configures", "validates")
NAME_ONLY = ""
"""In place of a blob id: the prompt held the file's path, and none of its content."""


class Record(NamedTuple):
    kind: str
    key: str
    """What it describes: a blob id, or the digest of a symbol's content or a concept's files."""
    author: str
    """The model, or for a note the person."""
    created: float
    sources: dict[str, str]
    """The blob id of every file that went into the prompt, by path."""
    body: dict[str, Any]
    """The fields that `graft.summaries.exchange` lists for this kind."""

    def encode(self) -> str:
        return json.dumps(self._asdict(), sort_keys=True, separators=(",", ":"))

    @property
    def id(self) -> str:
        return digest(self.encode())

    @property
    def place(self) -> tuple[str, str]:
        """The path and symbol name that a summary was written for. A file has no name."""
        return next(iter(self.sources)), self.body.get("name", "")


def decode(data: str) -> Record:
    fields = json.loads(data)
    return Record(*(fields[name] for name in Record._fields))


def digest(*parts: str | bytes) -> str:
    from hashlib import sha256

    encoded = (p if isinstance(p, bytes) else p.encode(errors="surrogatepass") for p in parts)
    return sha256(b"\0".join(encoded)).hexdigest()[:40]
