"""A progress bar on stderr, for work that turns out to take a while."""

import atexit
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE_SECONDS = 0.3
_FRAME_SECONDS = 0.1


class Bar:
    def __init__(self) -> None:
        self._next_frame = time.monotonic() + _PATIENCE_SECONDS
        self._display: Progress | None = None

    def __call__(self, label: str, done: int, total: int) -> None:
        if done >= total:
            self._stop()
        elif time.monotonic() >= self._next_frame:
            self._next_frame = time.monotonic() + _FRAME_SECONDS
            display = self._display or self._start(label, done, total)
            task = display.task_ids[0]
            display.update(task, description=label, completed=done, total=total, refresh=True)

    def _start(self, label: str, done: int, total: int) -> "Progress":
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

        # No refresh thread: the parser pool forks.
        self._display = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
        )
        self._display.add_task(label, completed=done, total=total)
        self._display.start()
        atexit.register(self._stop)
        return self._display

    def _stop(self) -> None:
        if self._display:
            self._display.stop()
            self._display = None
