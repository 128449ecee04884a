#!/usr/bin/env python3
"""Time the edit hook, `graft blast` and the Stop check, as multiples of a warm `graft ask`.

In a copy of each clone, recent small commits are undone one at a time, as an agent would: a prompt,
an edit and its hook for each source file, then `blast`, then the end of the turn. The edit hook
parses the file; the other two find it parsed. Figures are medians over the commits.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
import uuid
from itertools import islice
from pathlib import Path

from corpora import git
from processes import measure, measure_hook, typical

from graft.git.repo import Repo
from graft.index.load.refresh import queue_lock
from graft.languages import SCRIPT, dialect_of

MOST_FILES, COMMITS_SEARCHED = 6, 300
QUESTION = "where is the password of a user checked"
STEPS = ("edit hook", "blast", "Stop")


def usual_commits(repo):
    """The patch and the sources of each one that only edits a few files, and can be undone."""
    commits = git(repo, "rev-list", "--no-merges", f"-{COMMITS_SEARCHED}", "HEAD").decode()
    for commit in commits.split():
        fields = os.fsdecode(
            git(repo, "diff-tree", "-r", "-z", "--no-commit-id", "--name-status", commit)
        )
        statuses, paths = (fields.split("\0")[start:-1:2] for start in (0, 1))
        sources = [path for path in paths if dialect_of(path) not in ("", SCRIPT)]
        if sources and len(paths) <= MOST_FILES and set(statuses) == {"M"}:
            patch = git(repo, "diff-tree", "-p", commit)
            if undo(repo, patch, "--check"):
                yield patch, sources


def undo(repo, patch, *options):
    argv = ["git", "apply", "--reverse", *options]
    return not subprocess.run(argv, cwd=repo, input=patch, capture_output=True).returncode


def turn(repo, patch, sources):
    """The costs of `STEPS`, and that of an `ask` just before."""
    session = {"session_id": uuid.uuid4().hex}
    ask = typical(lambda: measure(repo, "graft", "ask", "--source", QUESTION), 3)
    measure_hook(repo, "UserPromptSubmit", prompt="go on", **session)
    edits = []
    for path in sources:
        earlier = (repo / path).read_text(errors="replace")
        undo(repo, patch, "--include", path)
        time.sleep(0.05)  # Or the file would be too young to trust, and be read by the next step.
        tool = {"tool_input": {"file_path": path}, "tool_response": {"originalFile": earlier}}
        edits.append(measure_hook(repo, "PostToolUse", tool_name="Edit", **tool, **session))
    blast = measure(repo, "graft", "blast")
    stop = measure_hook(repo, "Stop", **session)
    git(repo, "checkout", "-q", ".")
    return statistics.median_low(edits), blast, stop, ask


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clones", type=Path, nargs="+", help="git repositories, with their history")
    parser.add_argument("--commits", type=int, default=9, help="how many of each (default: 9)")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a machine that is busy")
    args = parser.parse_args()
    print(f"{'':20}{'commits':>8}{'ask':>10}" + "".join(f"{step:>11}" for step in STEPS))
    for clone in args.clones:
        with tempfile.TemporaryDirectory() as scratch:
            repo = Path(scratch, "repo")
            git(scratch, "clone", "-q", "--shared", clone.resolve(), repo)
            if not (chosen := list(islice(usual_commits(repo), args.commits))):
                raise SystemExit(f"{clone} has no small commit that can be undone")
            measure(repo, "graft", "build")
            # The refresh that Stop leaves behind would run beside the next turn.
            with queue_lock(Repo(str(repo))) as lock:
                lock.take()
                turns = [turn(repo, *commit) for commit in chosen]
        seconds = [[cost.cpu if args.cpu else cost.wall for cost in costs] for costs in turns]
        ask = statistics.median(each[-1] for each in seconds)
        ratios = [statistics.median(each[n] / each[-1] for each in seconds) for n in range(3)]
        shown = "".join(f"{ratio:10.1f}x" for ratio in ratios)
        print(f"{clone.resolve().name:20}{len(turns):8}{1000 * ask:7.0f} ms{shown}", flush=True)


if __name__ == "__main__":
    main()
