"""The `graft` and `git-graft` programs."""

import gc
import os
import sys


def main() -> None:
    # Facts are millions of small tuples without cycles; looking for cycles among them is waste.
    gc.set_threshold(200_000, 50, 100)
    from graft.cli import run

    status = run(sys.argv[1:])
    if not {"atexit", "threading"} & sys.modules.keys():
        # Nothing is left to run, and freeing every object would take longer than some answers.
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        except (OSError, AttributeError):
            sys.exit(status)
        os._exit(status)
    sys.exit(status)


if __name__ == "__main__":
    main()
