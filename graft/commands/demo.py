"""`graft demo`: build, bench and report."""

from typing import Any

from graft.commands import bench, build, report
from graft.commands.viz import OPEN
from graft.index.context import Context
from graft.model.command import Command, Options
from graft.model.errors import GraftError


def run(context: Context, count: int, seed: int, export: str | None, open: bool) -> dict[str, Any]:
    built = build.run(context, **{param.name: param.default for param in build.COMMAND.params})
    try:
        benched = bench.run(context, None, count, seed, bench.BUDGET.default)
    except GraftError as error:
        context.warn(f"warning: no benchmark: {error}")
        benched = None
    return {"build": built, "bench": benched, **report.run(context, export, None, None, open)}


def render(result: dict[str, Any], options: Options) -> str:
    parts = [build.render(result["build"], options)]
    if result["bench"]:
        parts.append(bench.render(result["bench"], options))
    return "\n\n".join([*parts, f"The report and the graph: {result['page']}"])


COMMAND = Command(
    run,
    render,
    (bench.COUNT, bench.SEED, report.EXPORT, OPEN),
    description=(
        "Needs no setup and writes nothing in the work tree. A repository with no usable history "
        "is asked about its own documentation instead."
    ),
    examples=("graft demo --open",),
)
