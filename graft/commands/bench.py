"""`graft bench`: evidence from the user's own repository."""

import textwrap
from typing import Any

from graft.index.context import Context
from graft.model.command import Command, Options, Param
from graft.model.errors import GraftError
from graft.render.text import clip, count, omitted
from graft.savings.tables import table

_TASKS_SHOWN = 200
_WAYS = {"pack": "graft pack", "grep": "grep and read", "grep_cut": "grep, cut to pack's size"}
COUNT = Param(
    "count", int, "How many tasks to make.", 20, flags=("-n", "--count"), metavar="N", minimum=1
)
SEED = Param("seed", int, "The seed that shuffles the commits.", 1, metavar="N")
BUDGET = Param("budget", int, "The tokens that pack may use.", 4000, metavar="TOKENS", minimum=200)


def run(context: Context, tasks: str | None, count: int, seed: int, budget: int) -> dict[str, Any]:
    from graft.savings import bench

    result = bench.run_bench(context, tasks, count, seed, budget)
    if not result["tasks"]:
        raise GraftError("there is no function or type here to ask about; see graft status")
    try:
        bench.keep(context, result)
    except (OSError, GraftError) as error:
        context.warn(f"warning: graft report will not have this result: {error}")
    return result


def render(result: dict[str, Any], options: Options) -> str:
    tasks = result["tasks"]
    rows: list[list[str | int]] = [["commit", "pack", "tokens", "grep", "tokens", "question"]]
    for task in tasks[:_TASKS_SHOWN]:
        row: list[str | int] = [(task["commit"] or "-")[:8]]
        for way in ("pack", "grep"):
            row += ["found" if task[way]["answered"] else "missed", task[way]["tokens"]]
        rows.append([*row, clip(" ".join(task["question"].split()), 70)])
    lines = table(rows)
    if len(tasks) > _TASKS_SHOWN:
        lines.append(omitted(len(tasks) - _TASKS_SHOWN, "task", "--json lists all"))
    totals: list[list[str | int]] = [[count(len(tasks), "task"), "answered", "tokens per task"]]
    for way, label in _WAYS.items():
        total = result["totals"][way]
        totals.append([label, total["answered"], round(total["tokens"] / len(tasks))])
    return "\n".join([*lines, "", *table(totals), "", textwrap.fill(result["rule"], 96)])


COMMAND = Command(
    run,
    render,
    (
        Param("tasks", str, "Take every task from this file instead.", metavar="FILE"),
        COUNT,
        SEED,
        BUDGET,
    ),
    description=(
        "A commit's subject is the question, asked at its parent, and the symbols that it changed "
        "are the answer. Reports the tasks answered and the tokens used by pack and by grep plus "
        "reading files. A tasks file has one JSON object to a line: "
        '{"question": "...", "expected": ["path:name"], "rev": "v1.2"}, with rev optional.'
    ),
    examples=(
        "graft bench",
        "graft bench -n 100 --seed 7 --json",
        "graft bench --tasks tasks.jsonl",
    ),
)
