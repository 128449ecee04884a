#!/usr/bin/env python3
"""Run `graft demo` in some clones and print the table of docs/benchmarks.md."""

import argparse
import json
import subprocess
from pathlib import Path

from graft.savings.bench import WAYS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path, help="repositories with their history")
    parser.add_argument("-n", "--count", default="50", help="tasks in each (default: 50)")
    arguments = parser.parse_args()
    print("| Repository | Commit | Tasks | `pack` | Grep and read | Grep, cut to `pack`'s size |")
    print("|---|---|---|---|---|---|")
    for clone in arguments.clones:
        argv = ["graft", "-C", str(clone), "demo", "--json", "--count", arguments.count]
        bench = json.loads(subprocess.check_output(argv))["bench"]
        tasks, totals = len(bench["tasks"]), [bench["totals"][way] for way in WAYS]
        cells = [f"{t['answered']} at {round(t['tokens'] / tasks):,} tokens" for t in totals]
        row = [clone.resolve().name, bench["head"][:8], str(tasks), *cells]
        print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
