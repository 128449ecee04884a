"""Running a command as a user would, and measuring it with all of its child processes."""

import contextlib
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float
    output: str


def resident_mb(pid):
    """The memory of a process and its descendants, with shared pages counted once (Linux)."""
    with contextlib.suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1024
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        return own + sum(resident_mb(child) for path in lists for child in path.read_text().split())
    return 0


def environment():
    """With compiled bytecode, as users have it."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def measure(cwd, *argv, stdin="", watch_memory=False):
    env = environment()
    before, started, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        streams = {"stdin": subprocess.PIPE, "stdout": output, "stderr": subprocess.STDOUT}
        child = subprocess.Popen([str(word) for word in argv], cwd=cwd, env=env, **streams)
        child.stdin.write(stdin.encode())
        child.stdin.close()
        while watch_memory and child.poll() is None:
            peak = max(peak, resident_mb(child.pid))
            time.sleep(0.25)
        child.wait()
        wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        output.seek(0)
        text = output.read()
    if child.returncode:
        sys.exit(f"{' '.join(map(str, argv))} failed: {text[-800:]}")
    return Cost(wall, sum(after[:2]) - sum(before[:2]), peak, text)


def measure_hook(root, event, **fields):
    """An agent's hook, in a new conversation."""
    payload = {"hook_event_name": event, "session_id": uuid.uuid4().hex, "cwd": str(root), **fields}
    return measure(root, "graft", "hook", stdin=json.dumps(payload))


def typical(step, runs):
    """A step's median times after one run to warm up, with its last output."""
    costs = [step() for _ in range(runs + 1)][1:]
    return costs[-1]._replace(
        wall=statistics.median(cost.wall for cost in costs),
        cpu=statistics.median(cost.cpu for cost in costs),
    )
