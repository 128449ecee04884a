"""graft init"""

import sys
from typing import Any

from graft import system
from graft.git.repo import Repo
from graft.index.context import Context
from graft.install import picker
from graft.install.hosts import HOSTS
from graft.install.launcher import installed_program, is_temporary
from graft.install.summary import describe
from graft.install.wiring import Request, Wiring
from graft.model.command import Command, Options, Param
from graft.model.errors import GraftError, NotARepository
from graft.render.text import count


def repository(context: Context, optional: bool) -> Repo | None:
    try:
        return context.repo
    except NotARepository:
        if optional:
            return None
        raise


def run(context: Context, agents: str | None, **flags: bool) -> dict[str, Any]:
    repo = repository(context, optional=flags["user_level"] or flags["list_agents"])
    if flags["local"] and flags["user_level"]:
        raise GraftError("--local wires this repository and --global every one; choose one")
    root = repo.root if repo and not repo.bare else None
    hosts = picker.survey(root, flags["user_level"], flags["local"])
    result: dict[str, Any] = {"agents": [], "files": [], "notes": [], "dry_run": flags["dry_run"]}
    if flags["list_agents"]:
        return {**result, "hosts": hosts}
    chosen = [row["name"] for row in hosts if row["detected"]]
    notes = []
    must_ask = not (flags["yes"] or flags["dry_run"])
    if agents is not None:
        chosen = picker.parse(agents)
    elif (
        must_ask and context.face == "cli" and all(map(system.is_terminal, (sys.stdin, sys.stderr)))
    ):
        chosen = picker.ask(hosts)
    else:
        if not chosen:
            notes.append("No agent was detected; graft init --list-agents has the names to give.")
        if must_ask:
            return {**result, "notes": [*notes, *_instead_of_asking(chosen, flags)]}
    if repo and repo.bare and chosen and not flags["user_level"]:
        raise GraftError("a bare repository has no work tree for agents' files; add --global")

    wiring = Wiring(repo)
    request = Request(
        chosen,
        mcp=not flags["no_mcp"],
        hooks=not flags["no_hooks"],
        git_hooks=not flags["no_git_hooks"],
        allow_tools=flags["allow_tools"],
        portable=flags["portable"],
        user_level=flags["user_level"],
        local=flags["local"],
        strict=flags["strict"],
        settings=_sharing(repo) if flags["share"] else (),
    )
    wiring.install(request, flags["dry_run"])
    result.update(agents=chosen, files=wiring.plan.rows, notes=notes + wiring.plan.notes)
    if repo and not (repo.bare or flags["no_build"] or flags["dry_run"]):
        result["notes"].append(_build(context))
    if not flags["dry_run"]:
        result["notes"] += _advice(request)
    return result


def _instead_of_asking(detected: list[str], flags: dict[str, bool]) -> list[str]:
    given = [p.spellings[0] for p in COMMAND.params if flags.get(p.name)]
    line = " ".join(["graft init --agents", ",".join(detected) or "none", *given])
    return ["Nothing was written, since there is no terminal to ask on. Run:", f"  {line}"]


def _sharing(repo: Repo | None) -> list[tuple[str, str]]:
    from graft.share.automatic import settings

    if repo is None:
        raise GraftError("--share needs a repository; run it inside one")
    return settings(repo)


def _build(context: Context) -> str:
    from graft.application import summary
    from graft.index.full_pass import run as full_pass

    try:
        full_pass.ensure(context.view, summary.ensure, may_wait=True)
    except GraftError as error:
        return f"The wiring is in place, but the build failed: {error}"
    return f"The graph holds {count(len(context.view.files), 'file')}."


def _advice(request: Request) -> list[str]:
    hosts = [HOSTS[name] for name in request.agents]
    notes = [f"{host.title}: {host.advice}" for host in hosts if host.advice]
    program, on_path = installed_program(), system.find_program("graft")
    if not program and not (on_path and not is_temporary(on_path)):
        notes.append(
            "This copy of graft is temporary, so the wiring calls graft by name and does nothing "
            "until you install it, with pipx install or uv tool install."
        )
    elif hosts and not on_path:
        notes.append(f"Put {program} on PATH: agents and shared wiring call graft by name.")
    return [*notes, "graft doctor checks the wiring, and graft uninstall removes it."]


def render(result: dict[str, Any], options: Options) -> str:
    return "\n".join(picker.table(result["hosts"]) if "hosts" in result else describe(result))


DRY_RUN = Param("dry_run", bool, "Say what would change, and change nothing.", False)

COMMAND = Command(
    run,
    render,
    (
        Param(
            "agents",
            str,
            f"The agents to wire, with commas: {', '.join(HOSTS)}; or all, or none.",
            metavar="LIST",
        ),
        Param(
            "yes", bool, "Wire the detected agents without asking.", False, flags=("--yes", "-y")
        ),
        DRY_RUN,
        Param("list_agents", bool, "List the agents and their files, and write nothing.", False),
        Param("no_mcp", bool, "Do not register the MCP server.", False),
        Param("no_hooks", bool, "Do not wire agents' hooks or the status line.", False),
        Param("no_git_hooks", bool, "Do not install git hooks.", False),
        Param("no_build", bool, "Do not build the graph now.", False),
        Param("allow_tools", bool, "Let agents run graft's queries without asking.", False),
        Param("strict", bool, "Refuse an agent's first whole read of each large file.", False),
        Param("portable", bool, "Rely on PATH even in agents' files that are not shared.", False),
        Param("local", bool, "Touch no shared file, and keep the new ones out of git.", False),
        Param("share", bool, "Make git fetch bring the facts that teammates published.", False),
        Param(
            "user_level",
            bool,
            "Wire agents for all of your repositories, in your home folder.",
            False,
            flags=("--global",),
        ),
    ),
    description=(
        "On a terminal it asks which agents to wire. Elsewhere it writes nothing without --agents "
        "or --yes. Your own entries, comments and formatting are kept, and files that may be "
        "committed hold no path of yours. Running it again upgrades older wiring."
    ),
    examples=(
        "graft init",
        "graft init --agents claude,codex --local",
        "graft init --agents none --share",
    ),
)
