"""ERB templates, which are read as the Ruby code in their tags."""

from graft.languages.recorder import Recorder
from graft.languages.walker import spaces_for
from graft.model.patterns import lazy_pattern

FRAMEWORK = "rails"

_OPENER = lazy_pattern(rb"<%(%|#|-?={0,2})")
_TOKEN = lazy_pattern(rb""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|(?<![^\s;)])#(?!\{)""")


def code(text: bytes) -> bytes:
    kept, at = bytearray(spaces_for(text)), 0
    while opener := _OPENER.search(text, at):
        start = at = opener.end()
        if opener[1] == b"%":
            continue
        if (end := text.find(b"%>", start)) < 0:
            break
        at = end + 2
        if opener[1] != b"#":
            body = without_comment(text[start:end].removesuffix(b"-"))
            kept[start : start + len(body)] = body
            kept[end] = ord(";")
    return bytes(kept)


def without_comment(body: bytes) -> bytes:
    """A comment on the last line ends with its tag, and must not hide the code after that."""
    if b"#" in body:
        for token in _TOKEN.finditer(body, body.rfind(b"\n") + 1):
            if token[0] == b"#":
                return body[: token.start()]
    return body


def read(file: Recorder) -> None:
    """The walker has found all that there is."""
