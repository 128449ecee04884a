"""What is kept of a command's output. Each kind of line has its own room, so that a flood of one
kind never pushes out another, and memory stays bounded."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from graft.render.text import count

_CONTEXT_LINES = 3
_LAST_LINES = 15
_LAST_LINES_AFTER_FAILURE = 5
_LONGEST_RUN = 4


class Line(NamedTuple):
    number: int
    text: str


class Window:
    """The first and last lines of a stream, each end holding so many characters."""

    def __init__(self, head: int, tail: int, noun: str = "line") -> None:
        self._head_room, self._tail_room, self._noun = head, tail, noun
        self._head: list[Line] = []
        self._tail: deque[Line] = deque()
        self._cut = self._first_cut = 0

    def add(self, line: Line) -> None:
        size = len(line.text) + 1
        if self._head_room > 0:
            self._head_room -= size
            self._head.append(line)
            return
        self._tail.append(line)
        self._tail_room -= size
        while self._tail_room < 0 and len(self._tail) > 1:
            oldest = self._tail.popleft()
            self._tail_room += len(oldest.text) + 1
            self._first_cut = self._first_cut or oldest.number
            self._cut += 1

    def __iter__(self) -> Iterator[Line]:
        yield from self._head
        if self._cut:
            yield Line(self._first_cut, f"… {count(self._cut, 'more ' + self._noun)} in the log")
        yield from self._tail


class Digest:
    def __init__(self) -> None:
        self.failed = False
        """A tool that we know has reported a failure."""
        self.passes = 0
        self._failures = Window(150_000, 20_000, "failure")
        self._alarms = Window(30_000, 10_000, "error line")
        self._causes = Window(12_000, 2_000, "message line")
        self._details = Window(8_000, 1_500, "detail line")
        self._warnings = Window(500, 500, "warning line")
        self._summaries = Window(1_500, 2_500, "summary line")
        self._recent: deque[Line] = deque(maxlen=_CONTEXT_LINES)
        self._last: deque[Line] = deque(maxlen=_LAST_LINES)
        self._last_alarm = ""
        self.withdraw_hints()
        self._open_block()

    def failure(self, line: Line) -> None:
        """The line that names a failure. The causes and details that follow belong to it."""
        self.failed = True
        self._close_block()
        self._failures.add(line)

    def alarm(self, line: Line) -> None:
        """A line of an unknown tool that looks like trouble."""
        if line.text != self._last_alarm:
            self._last_alarm = line.text
            self._close_block()
            self.take_context()
            self._alarms.add(line)

    def cause(self, line: Line) -> None:
        """A failure's message or place."""
        self._block_causes.add(line)

    def detail(self, line: Line) -> None:
        """Source, stack or output that explains a failure."""
        self._block_details.add(line)

    def hint(self, line: Line) -> None:
        """Early news of a failure, needed only if the tool dies before its report."""
        self._hints.add(line)

    def withdraw_hints(self) -> None:
        self._hints = Window(150_000, 20_000, "failure")

    def warning(self, line: Line) -> None:
        self._warnings.add(line)

    def summary(self, line: Line) -> None:
        self._summaries.add(line)

    def other(self, line: Line) -> None:
        """A line that nothing explains. It is shown if it precedes trouble or is among the last."""
        self._recent.append(line)
        self._last.append(line)

    def take_context(self) -> None:
        """Make the unexplained lines just seen a part of the current failure."""
        while self._recent:
            self.detail(self._recent.popleft())

    def forget_others(self) -> None:
        """The unexplained lines so far turned out to be the chatter of passing tests."""
        self.passes += 1
        self._recent.clear()
        self._last.clear()

    def lines(self) -> dict[int, str]:
        self._close_block()
        last = list(self._last)[-_LAST_LINES_AFTER_FAILURE:] if self.failed else self._last
        kinds = (last, self._details, self._causes, self._warnings, self._summaries)
        shown = (*kinds, self._hints, self._alarms, self._failures)
        return {line.number: line.text for kind in shown for line in kind}

    def _open_block(self) -> None:
        self._block_causes = Window(1_500, 700, "message line")
        self._block_details = Window(900, 500)

    def _close_block(self) -> None:
        for line in self._block_causes:
            self._causes.add(line)
        for line in _folded(self._block_details):
            self._details.add(line)
        self._open_block()


def _folded(lines: Iterable[Line]) -> Iterator[Line]:
    """Of a run of lines that differ only in their numbers, the first and the last."""
    for _, group in groupby(lines, lambda line: re.sub(r"\d+", "0", line.text)):
        run = list(group)
        if len(run) > _LONGEST_RUN:
            run[1:-1] = [Line(run[1].number, f"… {len(run) - 2} similar lines")]
        yield from run
