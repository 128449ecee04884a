"""Putting each task to `pack` and to grep-and-read, and judging both by one rule."""

import os
import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import Any

from graft.index.context import Context
from graft.index.view import View
from graft.model.graph import Node
from graft.model.text import tokens
from graft.queries import pack
from graft.savings import grep, ledger, stored, tasks
from graft.savings.tasks import Task

ENOUGH_LINES = 30
WAYS = ("pack", "grep", "grep_cut")
_JUDGING = (
    "A task is answered when the output holds the source of an expected symbol: its name's line "
    f"and half of its lines, or {ENOUGH_LINES} of them. Grep searches for the "
    f"{grep.MOST_KEYWORDS} most telling words and reads the top {grep.FILES_FOR_A_QUESTION} files."
)


def run_bench(
    context: Context, tasks_file: str | None, count: int, seed: int, budget: int
) -> dict[str, Any]:
    searcher = grep.Grep()

    def attempted(chosen: Iterable[Task], total: int) -> list[dict[str, Any]]:
        results: list[dict[str, Any]] = []
        for task in chosen:
            context.progress("Running tasks", len(results), max(total, len(results) + 1))
            results.append(_attempt(task, searcher, budget))
        context.progress("Running tasks", total, total)
        return results

    if tasks_file is not None:
        source, rule = "file", f"The tasks are those of {os.path.basename(tasks_file)}."
        results = attempted(tasks.from_file(context, tasks_file), count)
    else:
        source, rule = "history", tasks.history_rule(seed)
        results = attempted(islice(tasks.from_history(context, seed), count), count)
        if not results:
            source, rule = "descriptions", tasks.description_rule(seed)
            results = attempted(tasks.from_descriptions(context, seed, count), count)
    return {
        "date": time.strftime("%Y-%m-%d"),
        "head": context.repo.head,
        "source": source,
        "seed": seed,
        "budget": budget,
        "rule": f"{rule} {_JUDGING}",
        "totals": {
            way: {
                key: sum(result[way][key] for result in results) for key in ("answered", "tokens")
            }
            for way in WAYS
        },
        "tasks": results,
    }


def _attempt(task: Task, searcher: grep.Grep, budget: int) -> dict[str, Any]:
    view = task.context.view
    options = {param.name: param.default for param in pack.COMMAND.all_params}
    options.update(text=task.question, budget=budget)
    given = {param.name: options[param.name] for param in pack.COMMAND.params}
    text = pack.render(pack.run(task.context, **given), options)
    search = searcher.question(view, list(view.files), grep.keywords(task.question))
    cut: list[grep.Reading] = []
    for reading in search.readings:
        if (room := tokens(text) - sum(each.tokens for each in cut)) > 0:
            cut.append(grep.read(view, reading.path, room))

    def outcome(is_shown: Callable[[str, int], bool], cost: int) -> dict[str, Any]:
        found = sum(holds_source(view, node, is_shown) for node in task.expected)
        return {"answered": found > 0, "found": found, "tokens": cost}

    return {
        "question": task.question,
        "commit": task.commit,
        "rev": task.context.rev,
        "expected": [view.graph.row(node) for node in task.expected],
        "pack": outcome(printed_in(view, text), tokens(text)),
        "grep": outcome(_read_in(search.readings), search.tokens),
        "grep_cut": outcome(_read_in(cut), sum(reading.tokens for reading in cut)),
    }


def holds_source(view: View, node: Node, is_shown: Callable[[str, int], bool]) -> bool:
    row: dict[str, Any] = view.graph.row(node)
    lines = view.lines(node.path)
    span = range(row["line"], min(row["end_line"], len(lines)) + 1)
    written = [number for number in span if lines[number - 1].strip()]
    shown = sum(is_shown(node.path, number) for number in written)
    return is_shown(node.path, row["line"]) and shown >= min(len(written) / 2, ENOUGH_LINES)


def printed_in(view: View, text: str) -> Callable[[str, int], bool]:
    """Judged from the text that a reader gets, not from what `pack` says that it holds."""
    numbered: dict[int, list[str]] = {}
    for number, rest in re.findall(r"(?m)^ *(\d+)(.*)", text):
        numbered.setdefault(int(number), []).append(rest)

    def is_shown(path: str, number: int) -> bool:
        # Its start only, because a long line is clipped.
        start = view.lines(path)[number - 1].strip()[:60]
        return path in text and any(start in rest for rest in numbered.get(number, ()))

    return is_shown


def _read_in(readings: list[grep.Reading]) -> Callable[[str, int], bool]:
    lines = {reading.path: reading.lines for reading in readings}
    return lambda path, number: number <= lines.get(path, 0)


def latest(context: Context) -> dict[str, Any] | None:
    return stored.load(_path(context), {"totals": dict, "tasks": [dict]})


def keep(context: Context, result: dict[str, Any]) -> None:
    with suppress(stored.Damaged):
        latest(context)  # Refuses to replace a newer format.
    stored.save(_path(context), result)


def _path(context: Context) -> str:
    return os.path.join(ledger.folder(context.repo), "bench.json")
