"""`graft build`."""

import time
from typing import Any

from graft.commands.status import describe_skipped, skipped_rows
from graft.deep import run as deep
from graft.git.folder import Folder
from graft.index.context import Context
from graft.index.files.table import PENDING, Table
from graft.index.index import Index
from graft.index.load import facts, views
from graft.index.scan.selection import extension_list
from graft.languages import EXTENSIONS
from graft.model.command import Command, Options, Param
from graft.model.errors import GraftError
from graft.render.text import count
from graft.savings import ledger
from graft.share import automatic
from graft.store.store import COMMAND_PATIENCE_SECONDS

SHARD = "shard"
"""The kind of cache entry that says that the last build was of one part only."""


def run(
    context: Context,
    rev: str | None,
    no_reuse: bool,
    lsp: bool,
    extensions: list[str] | None,
    endings: list[str] | None,
    follow_submodules: bool,
    no_follow_submodules: bool,
    shard: str | None,
    **deep_options: Any,
) -> dict[str, Any]:
    from graft.application import summary
    from graft.index.full_pass import run as full_pass

    started, index = time.monotonic(), context.index
    part = _parse_shard(shard) if shard else None
    if deep.wanted(deep_options) and part:
        raise GraftError("--deep needs the whole graph; leave out --shard, or divide it with --in")
    if isinstance(index.repo, Folder) and (part or rev or lsp or deep_options["deep"]):
        index.repo.refuse()
    if endings and not extensions:
        if endings[0] in EXTENSIONS:
            raise GraftError(f"endings need their flag: graft build --extensions {endings[0]}")
        raise GraftError(f"build takes no path; to run it elsewhere: graft -C {endings[0]} build")
    extensions = [*(extensions or ()), *(endings or ())]
    choices = _choices(context, extensions, follow_submodules, no_follow_submodules)
    if lsp and (part or rev or index.repo.bare):
        raise GraftError(
            "--lsp needs the work tree, which servers read; leave out --rev and --shard"
        )
    servers: dict[str, Any] = {}
    if rev is None and index.repo.bare:
        rev = "HEAD"
    for each in index.parts():
        each.store.patience = COMMAND_PATIENCE_SECONDS
        each.store.begin()
        each.store.require_disk()
        # Moves a ledger that is still inside the cache.
        ledger.folder(each.repo)
        # In git's configuration, because the next query would otherwise undo them.
        for name, value in choices.items():
            each.repo.git("config", "--local", f"graft.{name}", value)
        if no_reuse:
            _forget(each, _blobs(each, rev, part))
        else:
            automatic.import_fetched(each)
        if part or each.cache.get(SHARD, ""):
            each.cache.put(SHARD, "", shard.encode() if shard else b"")
    if part:
        table = _blobs(context.repo_index, rev, part)
        context.repo_index.loader.load(table)
        view = context.repo_index.view_of(table)
    else:
        view = index.work_tree() if rev is None else index.revision(rev)
        if lsp:
            from graft.lsp.run import consult

            servers["lsp"] = consult(view)
        view.index_texts()
        full_pass.ensure(view, *(() if rev else [summary.ensure]), may_wait=True)
        context.history(view, (index.repo.find(rev) or "") if rev else None)
    for each in index.parts():
        each.store.require_disk()
        if not (part or rev):
            each.prepare_head()
    parsed = sum(each.loader.parsed for each in index.parts())
    failed = {view.files[path] for path in view.skipped() if path in view.files}
    return {
        "files": len(view.files),
        "parsed": parsed,
        "reused": max(0, len(set(view.files.values()) - failed) - parsed),
        "skipped": skipped_rows(view),
        "seconds": round(time.monotonic() - started, 2),
        **servers,
        **({"deep": deep.run(context, view, deep_options)} if deep_options["deep"] else {}),
    }


def _parse_shard(text: str) -> tuple[int, int]:
    mine, _, total = text.partition("/")
    if not (mine.isdecimal() and total.isdecimal() and 1 <= int(mine) <= int(total)):
        raise GraftError(f"--shard takes I/N with I from 1 to N, such as 2/4, not '{text}'")
    return int(mine), int(total)


def _blobs(index: Index, rev: str | None, part: tuple[int, int] | None) -> Table:
    """The view's table with nothing looked up. Blobs of other shards count as no source."""
    table = index.scan() if rev is None else index.scanner.revision(index.repo.resolve(rev, "tree"))
    mine, total = part or (1, 1)
    table.numbers = [
        PENDING if number and int(oid[:8], 16) % total == mine - 1 else 0
        for number, oid in zip(table.numbers, table.oids, strict=True)
    ]
    return table


def _forget(index: Index, table: Table) -> None:
    numbers = {number for number, _ in index.store.find(facts.pending(table)).values() if number}
    index.store.write(lambda disk: views.forget(disk, numbers))
    index.store.begin()


def _choices(
    context: Context, extensions: list[str] | None, follow: bool, no_follow: bool
) -> dict[str, str]:
    if follow and no_follow:
        raise GraftError("give one of --follow-submodules and --no-follow-submodules")
    choices = {"follow-submodules": str(follow).lower()} if follow or no_follow else {}
    if extensions == ["all"]:
        choices["extensions"] = "all"
    elif extensions:
        endings = extension_list(extensions)
        if unknown := [e for e in endings if "." + e.rpartition(".")[2] not in EXTENSIONS]:
            raise GraftError(
                f"graft reads no {unknown[0]} files; it reads {' '.join(sorted(EXTENSIONS))}"
            )
        choices["extensions"] = ",".join(endings)
        context.warn("Later commands keep to these extensions; --extensions all undoes that.")
    return choices


def render(result: dict[str, Any], options: Options) -> str:
    summary = (
        f"{count(result['files'], 'file')}: {result['parsed']:,} parsed, "
        f"{result['reused']:,} reused, in {result['seconds']:.1f} s"
    )
    written = [deep.render(result["deep"])] if "deep" in result else []
    if "lsp" in result:
        from graft.lsp.run import describe

        written = [*describe(result["lsp"]), *written]
    return "\n".join([summary, *describe_skipped(result["skipped"]), *written])


COMMAND = Command(
    run,
    render,
    (
        Param("rev", str, "Cache this commit instead of the work tree."),
        Param("no_reuse", bool, "Parse every file again, even if its facts are cached.", False),
        Param("lsp", bool, "Ask installed language servers about the unresolved calls.", False),
        Param(
            "extensions",
            list,
            "Read only files with these endings, from now on. 'all' undoes it.",
            metavar=".EXT...",
        ),
        # A flag takes one word, so those after the first arrive here.
        Param("endings", list, "", positional=True),
        Param("follow_submodules", bool, "Read submodules too, from now on.", False),
        Param("no_follow_submodules", bool, "Leave submodules out, from now on.", False),
        Param("shard", str, "Parse only one of N parts, to push it from a CI job.", metavar="I/N"),
        *deep.PARAMS,
    ),
    description=(
        "Parses the files whose contents no branch, worktree or pull has cached yet, and ranks "
        "the symbols. Queries parse what they lack by themselves, so this only saves them time. "
        "With --deep it also sends source to a model that you choose, and keeps what it writes."
    ),
    folders=True,
    examples=(
        "graft build",
        "graft build --lsp",
        "graft build --extensions .py .ts",
        "graft build --shard 2/4 && graft push",
        *deep.EXAMPLES,
    ),
    status=lambda result, options: deep.status(result["deep"]) if "deep" in result else 0,
)
