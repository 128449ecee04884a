#!/usr/bin/env python3
"""An application beside ten of itself in one repository: what a build and the queries cost.

Each copy has a folder of its own, and its files end in one more newline than the last one's, so no
two copies share a blob. Every name is then defined ten times, which is harder than real growth.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from processes import measure, typical


def copies(clone, root, count):
    listed = subprocess.check_output(["git", "-C", clone, "ls-files", "-z"], text=True)
    for path in (each for each in listed.split("\0") if (clone / each).is_file()):
        data = (clone / path).read_bytes()
        for number in range(count):
            copy = root / f"app{number}" / path
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data + b"\n" * number * (b"\0" not in data))
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    for step in (["init"], ["add", "-f", "."], [*identity, "commit", "-m", "Copies"]):
        measure(root, "git", *step)
    time.sleep(2)  # Files as young as a view are distrusted.


def costs(root, path, name, question):
    build = measure(root, "graft", "build", "--json", watch_memory=True)
    found = {"files": json.loads(build.output)["files"], "build, CPU s": build.cpu}
    found["build, peak MB"] = build.peak_mb

    def warm(*command):
        return typical(lambda: measure(root, "graft", *command), 5).cpu * 1000

    found["ask, CPU ms"] = warm("ask", question)
    found["callers, CPU ms"] = warm("callers", f"app0/{path}:{name}")
    edited = root / "app0" / path
    edited.write_bytes(edited.read_bytes().replace(name.encode(), name.encode() + b"X", 1))
    found["blast, CPU ms"] = warm("blast")
    return found


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clone", type=Path)
    parser.add_argument("symbol", help="PATH:NAME; it is asked about, then renamed for blast")
    parser.add_argument("--question", default="where is a user's password checked")
    parser.add_argument("--copies", type=int, default=10)
    args = parser.parse_args()
    results = []
    for count in (1, args.copies):
        root = Path(tempfile.mkdtemp())
        try:
            copies(args.clone, root, count)
            results.append(costs(root, *args.symbol.split(":"), args.question))
        finally:
            shutil.rmtree(root)
    for step, one in results[0].items():
        print(f"{step:18}{one:10,.1f}{results[1][step]:10,.1f}{results[1][step] / one:7.1f}x")


if __name__ == "__main__":
    main()
