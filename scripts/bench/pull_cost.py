#!/usr/bin/env python3
"""What a teammate saves: a fresh clone's `graft pull` and first answer, beside a cold build.

REPOSITORY is only cloned. CPU time covers every process, git's side of the transfer included.
"""

import argparse
import json
import tempfile
from pathlib import Path

from processes import measure


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--question", default="where is the CSRF token checked")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        origin, first, second = (Path(scratch, name) for name in ("origin.git", "first", "second"))
        measure(scratch, "git", "clone", "-q", "--bare", args.repository.resolve().as_uri(), origin)
        for clone in (first, second):
            measure(scratch, "git", "clone", "-q", origin.as_uri(), clone)

        def remote_bytes():
            return sum(path.stat().st_size for path in origin.rglob("*"))

        before = remote_bytes()
        costs = {
            "cold build": measure(first, "graft", "build"),
            "push": measure(first, "graft", "push"),
            "pull": measure(second, "graft", "pull"),
            "first answer": measure(second, "graft", "ask", args.question),
        }
        totals = json.loads(measure(second, "graft", "status", "--json").output)["cache"]["totals"]
        for step, cost in costs.items():
            print(f"{step:14}{cost.cpu:7.2f} s CPU{cost.wall:7.2f} s wall")
        share = (costs["pull"].cpu + costs["first answer"].cpu) / costs["cold build"].cpu
        print(f"pull and first answer: {share:.0%} of the cold build's CPU time")
        shared_mb = (remote_bytes() - before) / 1e6
        print(f"{totals['imported']:,} blobs imported, {shared_mb:.1f} MB shared")
        print(f"{totals['parsed']:,} parsed, since their shared facts failed a check")


if __name__ == "__main__":
    main()
