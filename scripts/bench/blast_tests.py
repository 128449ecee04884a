#!/usr/bin/env python3
"""Break random functions of a Python project, and compare its failing tests with `blast`'s.

Each function gets a `raise` as its first statement, and the whole suite is run with pytest.
Tests that fail without any change are ignored. The cases of a parametrised test count as one.
"""

import argparse
import ast
import os
import random
import re
import subprocess
import sys
from pathlib import Path
from statistics import mean

from graft.api.execute import execute

SUITE_SECONDS = 600


def functions(package: Path) -> list[tuple[Path, ast.stmt, str]]:
    """Each function whose body starts on a line of its own, with its first statement."""
    return [
        (file, node.body[0], node.name)
        for file in sorted(package.rglob("*.py"))
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        and node.body[0].col_offset == node.col_offset + 4
    ]


def run_suite(clone: Path, package: Path, python: str) -> tuple[set[str], set[str]]:
    """The tests that passed, and those that failed."""
    env = {**os.environ, "PYTHONPATH": str(package.parent), "PYTHONDONTWRITEBYTECODE": "1"}
    options = [
        "-q",
        "-rpfE",
        "--tb=no",
        "-p",
        "no:cacheprovider",
        "--continue-on-collection-errors",
    ]
    output = subprocess.run(
        [python, "-m", "pytest", *options], cwd=clone, env=env, stdin=subprocess.DEVNULL,
        capture_output=True, text=True, errors="replace", timeout=SUITE_SECONDS,
    ).stdout  # fmt: skip
    results = re.findall(r"(?m)^(PASSED|FAILED|ERROR) ([\w./:-]+)", output)
    failed = {test for verdict, test in results if verdict != "PASSED"}
    return {test for _, test in results} - failed, failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="a clean clone")
    parser.add_argument("package", help="the folder of its code, such as src/click")
    parser.add_argument("--python", default=sys.executable, help="one that can run its tests")
    parser.add_argument("--functions", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    clone = args.clone.resolve()
    package = clone / args.package
    suite, _ = run_suite(clone, package, args.python)
    if not suite:
        raise SystemExit(f"no test of {clone} passes with {args.python}")
    execute("build", str(clone), {}, face="api")
    results = []
    for file, first, name in random.Random(args.seed).sample(functions(package), args.functions):
        original = file.read_bytes()
        lines = original.split(b"\n")
        start = min(node.lineno for node in (first, *getattr(first, "decorator_list", ())))
        lines.insert(start - 1, b" " * first.col_offset + b"raise RuntimeError('broken')")
        try:
            file.write_bytes(b"\n".join(lines))
            rows = execute("blast", str(clone), {"limit": 10**6}, face="api").result["tests"]
            passed, _ = run_suite(clone, package, args.python)
        finally:
            file.write_bytes(original)
        named = suite & {f"{row['path']}::{row['name'].replace('.', '::')}" for row in rows}
        failing = suite - passed
        results.append((len(failing), len(failing & named), len(named)))
        print(
            f"{file.relative_to(clone)}:{start} {name}:",
            "{} failed, {} of them named, {} selected".format(*results[-1]),
            flush=True,
        )
    felt = [(failed, caught) for failed, caught, _ in results if failed]
    failed, caught = map(sum, zip(*felt, strict=True))
    print(f"{len(suite)} tests; {len(felt)} of {len(results)} breaks failed at least one")
    print(f"failing tests named: {caught} of {failed} ({caught / failed:.0%})")
    print(f"  mean over breaks: {mean(caught / failed for failed, caught in felt):.0%}")
    print(f"  breaks that a named test catches: {sum(c > 0 for _, c in felt)} of {len(felt)}")
    print(f"share of the suite selected: {mean(row[2] for row in results) / len(suite):.0%}")


if __name__ == "__main__":
    main()
