"""The `graft` and `git-graft` programs."""

import gc
import os
import sys

from graft.process import bytecode

_IN_A_HURRY = ("ask", "pack", "symbol", "skeleton", "callers", "path", "map", "blast", "hook")
_READING_TEXTS = ("symbol", "callers", "blast", "hook")


def main() -> None:
    # Facts are millions of small tuples without cycles; looking for cycles among them is waste.
    gc.set_threshold(200_000, 50, 100)
    bytecode.install()
    from graft import system
    from graft.index.stat import sweep

    _open_closed_streams()
    system.prepare_streams()
    argv = sys.argv[1:]
    cwd, words = (argv[1], argv[2:]) if len(argv) > 2 and argv[0] == "-C" else (".", argv)
    if words and words[0] in _IN_A_HURRY:
        sweep.start_early(cwd, with_texts=words[0] in _READING_TEXTS)
    from graft.cli import run

    status = run(argv)
    sweep.abandon()
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except OSError:
        # The interpreter would flush again as it exits, complain, and change the status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    threading = sys.modules.get("threading")
    if "atexit" not in sys.modules and not (threading and threading.active_count() > 1):
        # Nothing is left to run, and freeing every object would take longer than some answers.
        os._exit(status)
    sys.exit(status)


def _open_closed_streams() -> None:
    """Python gives None for a stream that was closed, as by `2>&-`."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


if __name__ == "__main__":
    main()
