"""graft hook: whatever happens, it ends soon, with status 0 and at most one well-formed reply."""

import _thread
import contextlib
import os
import sys
import time

from graft.hooks import dispatch
from graft.hooks.events import Event
from graft.hooks.turn import Reply, Turn
from graft.index.context import Context
from graft.install import faults
from graft.model.command import Command, Param
from graft.model.errors import DamagedCache, GraftError, NotReady

_DEADLINE_SECONDS = 4.0
"""The wiring gives a hook ten, after which some hosts show the user a failure."""


def run(context: Context, refresh: bool, host: str | None) -> None:
    if refresh:
        from graft.hooks.refresh import for_git

        return for_git(context.repo)
    if sys.stdin is None or sys.stdin.isatty():
        print("graft hook reads an agent's payload on stdin; see graft init", file=sys.stderr)
        return None
    turns: list[Turn] = []
    floor = _thread.allocate_lock()
    _thread.start_new_thread(_watch, (floor, turns, context.cwd))
    turns.append(Turn(Event(sys.stdin.buffer.read(), context.cwd, host)))
    _write(respond(turns[0], floor))
    if context.face == "cli":
        # Everything is closed, and the agent would wait while the interpreter frees its objects.
        _leave_after(0)
    return None


def respond(turn: Turn, floor: "_thread.LockType | None" = None) -> str:
    """What to print. Taking the `floor` keeps the deadline from ending us in mid-reply."""
    event = turn.event
    reply: Reply | None = None
    try:
        try:
            reply = _reply(turn)
        except DamagedCache as error:
            turn.context.index.discard(error)
            raise
        finally:
            if floor:
                floor.acquire()
            turn.finish(delivered=reply is not None)
        if text := reply.get("additionalContext") or reply.get("reason"):
            from graft.savings.ledger import record_context

            record_context(turn.context.repo, event.name, text)
    except (NotReady, DamagedCache) as error:
        _excuse(turn, faults.WAITING, str(error))
    except Exception as error:
        _excuse(turn, faults.ERROR, _describe(error))
    return event.adapter.write(event.name, reply) if reply else ""


def _write(output: str) -> None:
    with contextlib.suppress(OSError):
        os.write(1, output.encode())


def _reply(turn: Turn) -> Reply:
    if not turn.event.kind:
        _excuse(turn, faults.UNFAMILIAR, f"a payload with the fields {sorted(turn.event.payload)}")
    return dispatch.reply(turn)


def _watch(floor: "_thread.LockType", turns: list[Turn], cwd: str) -> None:
    """A thread rather than an alarm, which could not interrupt SQLite or a parser."""
    time.sleep(_DEADLINE_SECONDS)
    if floor.acquire(blocking=False):
        _thread.start_new_thread(_leave_after, (1.0,))
        turn = turns[0] if turns else Turn(Event(b"", cwd))
        _excuse(turn, faults.WAITING, f"no answer within {_DEADLINE_SECONDS:g} seconds")
        _leave_after(0)


def _leave_after(seconds: float) -> None:
    time.sleep(seconds)
    os._exit(0)


def _excuse(turn: Turn, kind: str, cause: str) -> None:
    """Log why we are silent. Outside a repository there is nowhere to, and no need."""
    try:
        # Its own context: the turn's may be in use by the thread that ran out of time.
        repo = vars(turn.context).get("repo") or Context(turn.event.cwd).repo
        faults.log(repo, kind, turn.event.name, cause)
        if kind == faults.WAITING and repo.enabled("hooks", True):
            from graft.index.load.refresh import refresh_later

            refresh_later(repo)
    except (GraftError, OSError):
        pass


def _describe(error: Exception) -> str:
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    if isinstance(error, GraftError) or trace is None:
        return str(error)
    place = f"{os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}"
    return f"{type(error).__name__} at {place}: {error}"


COMMAND = Command(
    run,
    None,
    (
        Param("refresh", bool, "Refresh the cache instead, as git's hooks do.", False),
        Param("host", str, "kiro or opencode. Other hosts are known by their payloads."),
    ),
    description=(
        "graft init wires this into each agent that has hooks. It always exits 0, and "
        "graft doctor shows why it stayed silent."
    ),
    examples=("""echo '{"hook_event_name": "SessionStart", "session_id": "a"}' | graft hook""",),
)
