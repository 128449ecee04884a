"""Haml and Slim templates, which are read as the Ruby code on their lines.

Indentation ends their blocks. Conditions are read as plain statements, and each `do` gets its `end`
in the next stretch of markup that has room for one.
"""

from graft.formats.erb import without_comment
from graft.languages.recorder import Recorder
from graft.languages.walker import spaces_for
from graft.model.patterns import lazy_pattern

FRAMEWORK = "rails"

_END = b";end;"
_CLOSERS = {ord("("): ord(")"), ord("["): ord("]"), ord("{"): ord("}")}
_BRACKET = lazy_pattern(rb"""[][(){}]|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'""")
_LONGEST_BRACKETED = 4000
_SCRIPT = lazy_pattern(rb"-|[&!]?=[=<>']*|~")
_CONTROL = lazy_pattern(rb"\s*(?:if|unless|elsif|else|case|while|until|begin|ensure|end)\b")
_CLAUSE = lazy_pattern(rb"\s*(?:when|in|rescue|for)\b")
_OPENS = lazy_pattern(rb"\bdo\s*(?:\|[^|]*\|\s*)?$")
_FILTER = lazy_pattern(rb":(\w+)\s*$|(\w+):\s*$")
_TAG = lazy_pattern(rb"[%.#]?\w[\w-]*(?:[.#:][\w-]+)*")
_ATTRIBUTE = lazy_pattern(rb"\s*[\w:@.-]+==?")
_VALUE = lazy_pattern(rb"""[^\s()[\]{}"']+|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*'""")


class Markup:
    """One pass over a template's lines."""

    has_bare_tags = False
    """As in Slim: a line starts with a tag, whose attributes need no brackets."""

    def __init__(self, text: bytes) -> None:
        self._text, self._kept = text, bytearray(spaces_for(text))
        self._blocks: list[int] = []
        """The indentation of each open block."""
        self._owed = self._free = 0
        """How many blocks lack their `end`, and where the markup after the last code starts."""

    def code(self) -> bytes:
        text, at = self._text, 0
        verbatim, kind = -1, b""
        while at < len(text):
            end = self._line_end(at)
            start = end - len(text[at:end].lstrip())
            indent = start - at
            if start == end:
                pass
            elif 0 <= verbatim < indent:
                if kind == b"ruby":
                    self._keep(start, end)
                elif kind:
                    self._interpolations(start, end)
            else:
                while self._blocks and self._blocks[-1] >= indent:
                    self._blocks.pop()
                    self._owed += 1
                kind, verbatim = self._verbatim(start, end), indent
                if kind == b"-":
                    verbatim, end = -1, self._line(start, end, indent)
                elif kind:
                    self._interpolations(start, end)
            at = end + 1
        return bytes(self._kept) + _END * (self._owed + len(self._blocks))

    def _line_end(self, at: int) -> int:
        end = self._text.find(b"\n", at)
        return len(self._text) if end < 0 else end

    def _verbatim(self, start: int, end: int) -> bytes:
        """What the lines below one are: a filter's, a comment's (empty), or `-` for more markup."""
        text = self._text
        if text.startswith(b"/" if self.has_bare_tags else b"-#", start):
            return b""
        if self.has_bare_tags and text.startswith((b"|", b"'"), start):
            return b"text"
        named = _FILTER.match(text, start, end)
        return (named and named[2 if self.has_bare_tags else 1]) or b"-"

    def _line(self, at: int, end: int, indent: int) -> int:
        text = self._text
        while (self.has_bare_tags or text[at] in b"%.#") and (tag := _TAG.match(text, at, end)):
            at = self._attributes(tag.end())
            end = self._line_end(at)
            if not (self.has_bare_tags and text.startswith(b": ", at)):
                break
            at += 2
        while text[at : at + 1] in (b"<", b">") or (
            self.has_bare_tags and text[at : at + 1] == b" "
        ):
            at += 1
        if not (script := _SCRIPT.match(text, at, end)):
            self._interpolations(at, end)
            return end
        line = at = script.end()
        while text[line:end].rstrip().endswith(b",") and end < len(text):
            line, end = end, self._line_end(end + 1)
        if not _CLAUSE.match(text, at, end):
            control = _CONTROL.match(text, at, end)
            at = control.end() if control else at
            body = without_comment(text[at:end])
            self._keep(at, at + len(body))
            self._blocks += [indent] * bool(_OPENS.search(body[-200:]))
        return end

    def _attributes(self, at: int) -> int:
        text = self._text
        while True:
            if text[at : at + 1] in (b"{", b"(", b"[") and (end := self._closed(at)):
                if text[at] == ord("{") and not self.has_bare_tags:
                    self._keep(at, end)
                else:
                    self._values(at + 1)
                at = end
            elif self.has_bare_tags and (end := self._values(at)) > at:
                at = end
            else:
                return at

    def _values(self, at: int) -> int:
        """`href=story_path(story) class="a"`."""
        text = self._text
        while (name := _ATTRIBUTE.match(text, at)) and not name[0].startswith(b"\n"):
            start = at = name.end()
            while True:
                piece = _VALUE.match(text, at)
                if not (end := piece.end() if piece else self._closed(at)):
                    break
                at = end
            self._keep(start, at)
        return at

    def _closed(self, start: int) -> int:
        """The position after the bracket that closes the one at `start`, or 0."""
        text, depth = self._text, 0
        if start >= len(text) or text[start] not in _CLOSERS:
            return 0
        for token in _BRACKET.finditer(text, start, start + _LONGEST_BRACKETED):
            depth += (token[0] in b"([{") - (token[0] in b")]}")
            if not depth:
                return token.end()
        return 0

    def _interpolations(self, at: int, end: int) -> None:
        text = self._text
        while (at := text.find(b"#{", at, end)) >= 0 and (closed := self._closed(at + 1)):
            if text[at - 1 : at] != b"\\":
                self._keep(at + 2, closed - 1)
            at = closed

    def _keep(self, start: int, end: int) -> None:
        if start < self._free:
            return
        kept, at = self._kept, self._free
        while self._owed and (at := kept.find(b" " * len(_END), at, start)) >= 0:
            kept[at : at + len(_END)] = _END
            self._owed -= 1
        kept[start:end] = self._text[start:end]
        if kept[end : end + 1] == b" " and b"#" not in self._text[end : end + 1]:
            kept[end] = ord(";")
        self._free = end


def code(text: bytes) -> bytes:
    return Markup(text).code()


def read(file: Recorder) -> None:
    """The walker has found all that there is."""
