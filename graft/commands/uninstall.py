"""graft uninstall"""

import os
from typing import Any

from graft.commands.init import DRY_RUN, repository
from graft.index.context import Context
from graft.install.summary import describe
from graft.install.wiring import Wiring
from graft.model.command import Command, Options, Param
from graft.share import automatic


def run(context: Context, yes: bool, dry_run: bool, user_level: bool) -> dict[str, Any]:
    repo = repository(context, optional=user_level)
    wiring = Wiring(repo)
    wiring.uninstall(user_level, dry_run)
    if repo and not dry_run:
        automatic.tidy(repo)
    plan = wiring.plan
    if not plan.rows and not plan.notes:
        plan.notes.append("Nothing of graft's is wired here.")
    for suffix, what in (("", "The cache stays"), ("-deep", "Summaries and notes stay")):
        if repo and os.path.isdir(repo.graft_dir + suffix):
            plan.notes.append(f"{what} in {plan.shown(repo.graft_dir + suffix)}.")
    return {"files": plan.rows, "notes": plan.notes, "dry_run": dry_run}


def render(result: dict[str, Any], options: Options) -> str:
    return "\n".join(describe(result))


COMMAND = Command(
    run,
    render,
    (
        DRY_RUN,
        Param("user_level", bool, "Also unwire your home folder.", False, flags=("--global",)),
        Param("yes", bool, "Accepted as for init; nothing is asked.", False, flags=("--yes", "-y")),
    ),
    description=(
        "A file that you have not changed since gets its very bytes back. In any other, only "
        "graft's entries go. The cache stays."
    ),
    examples=("graft uninstall --dry-run", "graft uninstall --global"),
)
