"""The `graft` and `git-graft` programs."""

import gc
import sys


def main() -> None:
    # Facts are millions of small tuples without cycles; looking for cycles among them is waste.
    gc.set_threshold(200_000, 50, 100)
    from graft.cli import run

    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
