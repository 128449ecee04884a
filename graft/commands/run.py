"""`graft run`: a noisy command's failures and summary, without the rest."""

import os
import sys

from graft.index.context import Context
from graft.model.command import Command, Param
from graft.model.errors import GraftError
from graft.render.text import count, printable
from graft.savings import ledger


def run(context: Context, command: list[str]) -> int:
    from graft.compress import process
    from graft.compress.compressor import Compressor
    from graft.compress.log import Log

    if not command or not command[0]:
        raise GraftError("no command given; try graft run -- pytest")
    if not os.path.isdir(context.cwd):
        raise GraftError(f"{context.cwd} is not a folder")
    try:
        repo = context.repo
    except GraftError:
        repo = None
    log, compressor = Log(os.path.join(repo.graft_dir, "logs") if repo else None), Compressor()

    def consume(chunk: bytes) -> None:
        log.write(chunk)
        compressor.feed(chunk)

    try:
        status = process.run(command, context.cwd, consume)
    finally:
        log.close()
    lines, note = compressor.finish(status), log.describe(context.cwd)
    if compressor.whole is None:
        note = f"exit {status}; {len(lines):,} of {count(compressor.lines, 'line')} shown; {note}"
        output = printable("\n".join([*lines, f"[graft run: {note}]\n"])).encode()
        note = ""
    else:
        output, note = compressor.whole, f"[graft run: {note}]\n"
    if repo:
        ledger.record_run(repo, output.decode(errors="replace") + note, compressor.characters)
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()
    if note:
        context.warn(note.rstrip())
    return status


COMMAND = Command(
    run,
    None,
    (Param("command", list, "The command and its arguments.", positional=True, required=True),),
    description=(
        "Prints failures, errors and the summary when the command ends, and saves all of its "
        "output under .git/graft/logs. It knows pytest, jest, vitest, go test, cargo, tsc and "
        "Maven by what they print; of other output it keeps what looks like trouble, and the end. "
        "The exit status is the command's, and signals are passed on."
    ),
    examples=("graft run -- pytest -v", "graft run -- sh -c 'npm run build && npm test'"),
    status=lambda status, options: status,
)
