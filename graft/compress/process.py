"""Running the command so that it cannot tell graft from the shell, but for where output goes."""

import os
import select
import signal
import time
from collections.abc import Callable, Sequence

from graft.model.errors import GraftError

_FORWARDED = {
    signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGUSR1, signal.SIGUSR2,
}  # fmt: skip
_POLL_SECONDS = 0.05
_LINGER_SECONDS = 1.0
"""How long a command's background children may go on writing once it has ended."""


class CannotRun(GraftError):
    """With the statuses that shells use: 127 for a missing program, 126 for an unusable one."""

    def __init__(self, program: str, error: OSError) -> None:
        missing = isinstance(error, FileNotFoundError)
        advice = "; for a pipeline or a chain: graft run -- sh -c '...'" if " " in program else ""
        super().__init__(f"{program}: {'command not found' if missing else error.strerror}{advice}")
        self.status = 127 if missing else 126


def run(argv: Sequence[str], cwd: str, consume: Callable[[bytes], None]) -> int:
    """Feed stdout and stderr, in order, to `consume`. Death by signal N gives 128 + N.

    The command stays in our process group, where the terminal and a kill of the group reach it.
    """
    import subprocess

    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _FORWARDED)
    try:
        try:
            child = subprocess.Popen(
                argv,
                cwd=cwd,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                close_fds=False,
                preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_SETMASK, mask),
            )
        except OSError as error:
            raise CannotRun(argv[0], error) from None
        with child:
            assert child.stdout
            pipes, deadline = [child.stdout.fileno()], float("inf")
            while (pipes or child.returncode is None) and time.monotonic() < deadline:
                for pipe in select.select(pipes, [], [], _POLL_SECONDS if pipes else 0.005)[0]:
                    if chunk := os.read(pipe, 1 << 16):
                        consume(chunk)
                    else:
                        pipes.clear()
                for number in signal.sigpending() & _FORWARDED:
                    if not _take_from_keyboard(number):
                        child.send_signal(number)
                if child.poll() is not None:
                    deadline = min(deadline, time.monotonic() + _LINGER_SECONDS)
            if pipes and select.select(pipes, [], [], 0)[0]:
                consume(os.read(pipes[0], 1 << 20))
        return child.returncode if child.returncode >= 0 else 128 - child.returncode
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _take_from_keyboard(number: int) -> bool:
    """Accept a pending signal. True if the terminal sent it, and so the command has it already."""
    keyed = number in (signal.SIGINT, signal.SIGQUIT)
    if hasattr(signal, "sigwaitinfo"):
        return signal.sigwaitinfo([number]).si_code > 0 and keyed
    signal.sigwait([number])
    return keyed and os.isatty(0)
