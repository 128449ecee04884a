"""Source bytes as graft reads them: UTF-8 with LF line ends, whatever the editor saved."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
CHARACTERS_PER_TOKEN = 4


def normalise(data: bytes) -> bytes:
    """The text that is parsed and shown. Every byte offset in the facts points into it."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            data = data.decode(encoding, "replace").encode()
            break
    else:
        data = data.removeprefix(codecs.BOM_UTF8)
        if not data.isascii():
            try:
                data.decode()
            except UnicodeDecodeError:
                data = data.decode("latin-1").encode()
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n") if b"\n" in data else data.replace(b"\r", b"\n")
    return data


def is_binary(text: bytes) -> bool:
    """Git's own test, applied after `normalise` so that UTF-16 counts as text."""
    return b"\0" in text[:8000]


def fence(text: str, language: str = "") -> str:
    """A Markdown block of code, which nothing in the text can close."""
    ticks = "`" * (1 + max([2, *map(len, re.findall("`+", text))]))
    return f"{ticks}{language}\n{text}\n{ticks}"


def tokens(text: str) -> int:
    return -(-len(text) // CHARACTERS_PER_TOKEN)
