"""graft doctor"""

from typing import Any

from graft.index.context import Context
from graft.install.checkup import OK, PROBLEM, WARNING, agents, machine
from graft.model.command import Command, Options
from graft.render.text import count


def run(context: Context) -> dict[str, Any]:
    repo = context.repo
    findings = [*machine.programs(repo), *machine.grammars(), *machine.settings(repo)]
    # Read before the probes, which report their own faults.
    logged = list(machine.logged_faults(repo))
    if not repo.bare:
        cache, sample = machine.cache(context)
        findings += [*cache, *agents.git_hooks(repo), *agents.Examiner(repo, sample).findings()]
    return {"findings": [finding._asdict() for finding in findings + logged]}


def render(result: dict[str, Any], options: Options) -> str:
    lines = []
    for row in result["findings"]:
        lines.append(f"{row['status']:<8} {row['subject']}: {row['detail']}")
        if row["status"] != OK:
            lines.append(f"{'':<8} fix: {row['fix']}")
    problems, warnings = (_number(result, status) for status in (PROBLEM, WARNING))
    return "\n".join([*lines, "", f"{count(problems, 'problem')}, {count(warnings, 'warning')}"])


def _number(result: dict[str, Any], status: str) -> int:
    return sum(row["status"] == status for row in result["findings"])


COMMAND = Command(
    run,
    render,
    description=(
        "Refreshes the cache, loads each grammar, checks the git hooks, runs each wired agent hook "
        "and MCP server, and shows why hooks lately stayed silent. It exits 1 on a problem."
    ),
    examples=("graft doctor",),
    status=lambda result, options: 1 if _number(result, PROBLEM) else 0,
)
