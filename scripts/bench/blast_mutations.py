#!/usr/bin/env python3
"""Break functions that a compiler says are called, and count how many `graft blast` reports.

The functions are drawn from a truth file, not from graft's edges. Each is removed, renamed or
given a required first parameter, in turn. A mutation counts as reported when a broken row is on
a line where the truth has a call of that function, or is an import or an override of it.

Constructors, and methods that override another, are only given a parameter: without them a
default or an inherited one takes over, and nothing is broken.
"""

import argparse
import random
import re
import shutil
from collections import Counter, defaultdict
from itertools import cycle
from pathlib import Path

from edge_corpora import load_truth, materialise

from graft.api.execute import execute

PARAMETERS = {".py": "added", ".go": "added int", ".java": "int added", ".ts": "added: number"}
PARAMETERS[".rs"] = "added: u8"


def remove(lines: list[str], definition: dict, suffix: str) -> None:
    start, end = definition["start"] - 1, definition["end"]
    indent = re.match(r"\s*", lines[start])[0]
    lines[start:end] = [indent + "pass" if suffix == ".py" else "", *[""] * (end - start - 1)]


def rename(lines: list[str], definition: dict, suffix: str) -> None:
    at, name = definition["line"] - 1, short_name(definition)
    lines[at] = re.sub(
        rf"(?<!\w){re.escape(name)}(?=\s*[(<\[=:?])", name + "Anew", lines[at], count=1
    )


def add_parameter(lines: list[str], definition: dict, suffix: str) -> None:
    start, end = definition["line"] - 1, definition["end"]
    text = "\n".join(lines[start:end])
    name = re.escape(short_name(definition))
    found = re.search(
        rf"(?s)(?<!\w)({name}|constructor)(?=\s*[(<\[=:?])(<.*?>(?=\())?[^(]*\(", text
    )
    if found:
        receiver = re.compile(r"\s*(&?(?:'\w+ )?(?:mut )?self|cls|this)\b[^,)]*,?").match(
            text, found.end()
        )
        at = (receiver or found).end()
        comma = ", " if receiver and not receiver[0].endswith(",") else ""
        is_last = text[at:].lstrip().startswith(")")
        added = comma + PARAMETERS[suffix] + ("" if is_last else ", ")
        lines[start:end] = (text[:at] + added + text[at:]).split("\n")


def short_name(definition: dict) -> str:
    return definition["name"].rpartition(".")[2]


def called_functions(truth: dict) -> dict[int, set[tuple[str, int]]]:
    """The places of the calls of each function, other than its own. Overloads count as one."""
    definitions, calls = truth["definitions"], defaultdict(set)
    for call in truth["calls"]:
        first = definitions[call["to"]].get("same", call["to"])
        source = call.get("from")
        is_own = source is not None and definitions[source].get("same", source) == first
        if definitions[first]["kind"] == "function" and not is_own:
            calls[first].add((call["path"], call["line"]))
    return calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truth", type=Path, help="a truth file of the edge benchmark")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/graft-edges")
    parser.add_argument("--mirror", type=Path, help="a folder of clones, for git: corpora")
    parser.add_argument("--mutations", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    truth = load_truth(args.truth)
    definitions, calls = truth["definitions"], called_functions(truth)
    drawn = random.Random(args.seed).sample(sorted(calls), len(calls))
    args.cache.mkdir(parents=True, exist_ok=True)
    clone = materialise(truth, args.cache.resolve(), args.mirror)
    execute("build", str(clone), {}, face="api")
    tried: Counter[str] = Counter()
    reported: Counter[str] = Counter()
    for number, mutate in zip(drawn, cycle((remove, rename, add_parameter))):
        if tried.total() == args.mutations:
            break
        definition = definitions[number]
        overloads = [each for n, each in enumerate(definitions) if each.get("same", n) == number]
        if any(each.get("overrides") or "constructs" in each for each in overloads):
            mutate = add_parameter
        file = clone / definition["path"]
        original = file.read_bytes()
        lines = original.decode().split("\n")
        for each in overloads:
            mutate(lines, each, file.suffix)
        if "\n".join(lines).encode() == original:
            continue
        try:
            file.write_bytes("\n".join(lines).encode())
            broken = execute("blast", str(clone), {}, face="api").result["broken"]
        finally:
            file.write_bytes(original)
        is_reported = any(
            (row["path"], row["line"]) in calls[number] or row["kind"] in ("imports", "overrides")
            for row in broken
        )
        tried[mutate.__name__] += 1
        reported[mutate.__name__] += is_reported
        if not is_reported:
            where = "{path}:{line} {name}".format(**definition)
            print(
                f"missed {mutate.__name__}: {where}, called at", "{}:{}".format(*min(calls[number]))
            )
    shutil.rmtree(clone)
    kinds = ", ".join(f"{kind} {reported[kind]}/{total}" for kind, total in tried.items())
    print(f"{truth['corpus']}: {reported.total()} of {tried.total()} reported ({kinds})")


if __name__ == "__main__":
    main()
