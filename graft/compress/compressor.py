"""From a stream of bytes to the short text that stands for it.

Tools are recognised by what they print, so `npm test`, `make check` and `tox` work too.
"""

import codecs
import re
from collections import deque

from graft.compress.compiled import Cargo, Go, Maven
from graft.compress.digest import Digest, Line
from graft.compress.general import ALARM, LIBRARY_FRAME, Reader
from graft.compress.javascript import Jest, Tsc
from graft.compress.pytest import Pytest

SHORT_OUTPUT = 800
"""Output of at most this many bytes is shown as it is."""
_WIDTH = 600
_LONGEST_LINE = 1 << 16
_LINES_BEFORE_DEATH = 25
_READERS = (Pytest, Jest, Tsc, Go, Cargo, Maven)
_SIGNATURE = re.compile("|".join(f"(?P<{r.__name__}>{r.signature})" for r in _READERS))
_ESCAPE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|\([A-Z]|[78=>])")


class Compressor:
    def __init__(self) -> None:
        self.characters = self.lines = 0
        self.whole: bytes | None = b""
        """All of the output, for as long as it is short."""
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unfinished = ""
        self._digest = Digest()
        self._reader = Reader(self._digest)
        self._last: deque[Line] = deque(maxlen=_LINES_BEFORE_DEATH)

    def feed(self, data: bytes) -> None:
        if self.whole is not None:
            self.whole = self.whole + data if len(self.whole + data) <= SHORT_OUTPUT else None
        text = self._decoder.decode(data)
        self.characters += len(text)
        *lines, self._unfinished = (self._unfinished + text).split("\n")
        if len(self._unfinished) > _LONGEST_LINE:
            lines.append(self._unfinished)
            self._unfinished = ""
        for line in lines:
            self._read(line)

    def finish(self, status: int) -> list[str]:
        """The lines to show for a command that ended with this exit status."""
        if self._unfinished:
            self._read(self._unfinished)
        self._reader.finish()
        kept = self._digest.lines()
        # A failure that no reader explained, or a death by signal, is most likely told at the end.
        if not kept or status > 128 or (status and not self._digest.failed):
            kept = dict(self._last) | kept
        return [kept[number] for number in sorted(kept)]

    def _read(self, raw: str) -> None:
        # A carriage return redraws a progress bar, but may also hide an error behind one.
        for text in (_ESCAPE.sub("", raw) if "\x1b" in raw else raw).rstrip().split("\r"):
            self.lines += 1
            line = Line(self.lines, _clipped(text.rstrip()))
            if line.text and not LIBRARY_FRAME.match(line.text):
                self._last.append(line)
            if not self._reader.in_failure and (found := _SIGNATURE.match(line.text)):
                self._switch(next(r for r in _READERS if found[r.__name__] is not None))
            passes = self._digest.passes
            self._reader.read(line)
            if self._digest.passes > passes:
                self._last.clear()

    def _switch(self, reader: type[Reader]) -> None:
        if not isinstance(self._reader, reader):
            self._reader.finish()
            self._reader = reader(self._digest)


def _clipped(text: str) -> str:
    """A long line's two ends, and the first sign of trouble between them."""
    if len(text) <= _WIDTH:
        return text
    head, middle, tail = text[:350], text[350:-150], text[-150:]
    if trouble := ALARM.search(middle):
        head += "…" + middle[max(0, trouble.start() - 30) : trouble.end() + 120]
    return f"{head}…{tail}"
