#!/usr/bin/env python3
"""Time `graft blast` on five-file changes to Django, as a multiple of a warm `graft ask`.

One change is to five of Django's most used functions, and reaches most of the suite. The others
add a statement to a random function in each of five random files.
"""

import argparse
import ast
import random
import subprocess
from pathlib import Path

from processes import measure, typical

HUBS = {
    "django/db/models/query.py": ("        limit = None\n", "        limit = 0\n"),
    "django/forms/fields.py": (
        "self.help_text = help_text\n",
        "self.help_text = help_text or ''\n",
    ),
    "django/http/response.py": ("self._charset = charset\n", "self._charset = charset or None\n"),
    "django/middleware/csrf.py": ("def _get_new_csrf_string(", "def _new_csrf_string("),
    "django/utils/text.py": ("def get_text_list(list_,", "def get_text_list(list_, separator,"),
}
QUESTION = "where is the CSRF token checked"


def timed(clone: Path, runs: int, *words: str) -> tuple[float, float, str]:
    """Median wall and CPU milliseconds, and the first line printed."""
    cost = typical(lambda: measure(clone, "graft", *words), runs)
    return 1000 * cost.wall, 1000 * cost.cpu, cost.output.partition("\n")[0]


def random_change(clone: Path, seed: int) -> dict[str, str]:
    chooser, files = random.Random(seed), sorted((clone / "django").rglob("*.py"))
    change: dict[str, str] = {}
    while len(change) < len(HUBS):
        file = chooser.choice(files)
        text = file.read_text()
        functions = [n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.FunctionDef)]
        if functions:
            last, lines = chooser.choice(functions).body[-1], text.split("\n")
            lines.insert(last.end_lineno, " " * last.col_offset + "print()")
            change[str(file.relative_to(clone))] = "\n".join(lines)
    return change


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="Django 5.2.7, committed to git and clean")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--changes", type=int, default=5, help="how many random ones")
    args = parser.parse_args()
    clone = args.clone
    subprocess.run(["graft", "build"], cwd=clone, check=True)
    changes = {f"random {seed}": random_change(clone, seed) for seed in range(args.changes)}
    changes["hubs"] = {path: (clone / path).read_text().replace(*HUBS[path], 1) for path in HUBS}
    for name, change in changes.items():
        originals = {path: (clone / path).read_bytes() for path in change}
        try:
            for path, text in change.items():
                (clone / path).write_text(text)
            wall, cpu, summary = timed(clone, args.runs, "blast")
            ask_wall, ask_cpu, _ = timed(clone, args.runs, "ask", QUESTION)
        finally:
            for path, data in originals.items():
                (clone / path).write_bytes(data)
        print(
            f"{name}: {wall:.0f} ms, {wall / ask_wall:.1f}x ask; "
            f"CPU {cpu:.0f} ms, {cpu / ask_cpu:.1f}x ask;{summary.rpartition(':')[2]}"
        )


if __name__ == "__main__":
    main()
