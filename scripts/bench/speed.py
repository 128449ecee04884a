#!/usr/bin/env python3
"""Time graft beside CodeGraph on Django, as whole processes.

Two releases, 5.1.7 and 5.2.7, are the branches of one repository. Each step includes whatever
refresh the tool needs to answer correctly, and its output is checked. The tools take turns, and
times are median wall seconds; memory is the peak of the cold build, summed over its processes
(Linux). Run it on an idle machine, with graft installed from a wheel, and with that installation's
Python. For the peer:

    npm install --ignore-scripts @colbymchenry/codegraph@1.6.1
    speed.py --peer node_modules/@colbymchenry/codegraph-linux-x64/bin/codegraph

The peer runs with its telemetry and update check off, and without a network (`unshare -n`).
"""

import argparse
import contextlib
import functools
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpora import add_cache_option, git, materialise
from processes import measure

QUESTION = "where is the CSRF token checked"
OTHER_QUESTIONS = {
    "how are migrations ordered": "migrations",
    "where is a session cookie signed": "sign",
    "how does the admin build its changelist filters": "admin",
    "where are template variables resolved": "template",
    "how is a password hashed": "hashers",
    "where are database connections closed": "db",
    "how are uploaded files parsed": "upload",
    "where is the URL pattern matched": "urls",
    "how is a form field validated": "forms",
}
"""Each with a word that its answer must hold. A server is asked each once."""
RUNS = 15
SETTLE_SECONDS = 0.3
"""Before each call of a server, so that the other one has stopped collecting its garbage."""
PARSING_ALONE = """
import glob
from tree_sitter import Parser
from graft.extract.parse import grammar
parser = Parser(grammar("python"))
for path in glob.glob("**/*.py", recursive=True):
    parser.parse(open(path, "rb").read())
"""
EDITED = "django/utils/text.py"
PEER_SETTINGS = (
    "DO_NOT_TRACK=1",
    "CODEGRAPH_TELEMETRY=0",
    "CODEGRAPH_NO_UPDATE_CHECK=1",
    "CODEGRAPH_NO_INSTALL_REFRESH=1",
    "CODEGRAPH_NO_DAEMON=1",
)
HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "speed", "version": "1"},
}


class Graft:
    store, prefix, build, refresh, new_worktree = ".git/graft", ("graft",), ("build",), (), ()
    ask, find, hook = ("ask", "--source"), ("ask",), ("hook",)
    server, tool = ("mcp",), "graft_find_code"


class Peer:
    store, build, refresh, new_worktree = (
        ".codegraph",
        ("init", "-y"),
        ("sync", "-q"),
        ("init", "-y"),
    )
    ask, find, hook = ("explore",), ("query",), ("prompt-hook",)
    server, tool = ("serve", "--mcp"), "codegraph_explore"

    def __init__(self, program):
        self.prefix = ("unshare", "-n", "env", *PEER_SETTINGS, program.resolve())


def two_releases(cache, repo):
    git(repo.parent, "clone", "-q", materialise("pypi:django==5.1.7", cache), repo.name)
    git(repo, "branch", "old")
    git(repo, "fetch", "-q", materialise("pypi:django==5.2.7", cache), "HEAD:new")
    git(repo, "switch", "-q", "new")
    settle(repo)


def settle(repo):
    """Let a checkout age, so that no tool has to distrust its timestamps."""
    time.sleep(2)
    git(repo, "status")


class Side:
    """One tool in a repository of its own. Each step returns its seconds."""

    def __init__(self, tool, folder, cache):
        folder.mkdir()
        self.tool, self.repo, self.ask_words = tool, folder / "django", (*tool.ask, QUESTION)
        two_releases(cache, self.repo)
        self.peaks, self.server, self.ids = [], None, itertools.count()

    def timed(self, *commands, expect, stdin="", cwd=None):
        costs = [
            measure(cwd or self.repo, *self.tool.prefix, *words, stdin=stdin)
            for words in commands
            if words
        ]
        if expect not in costs[-1].output:
            sys.exit(f"{commands[-1]} did not mention {expect!r}: {costs[-1].output[:500]}")
        return sum(cost.wall for cost in costs)

    def cold_build(self, n):
        shutil.rmtree(self.repo / self.tool.store, ignore_errors=True)
        cost = measure(self.repo, *self.tool.prefix, *self.tool.build, watch_memory=True)
        self.peaks.append(cost.peak_mb)
        return cost.wall

    def first_answer(self, n):
        """In a new clone, with no facts pulled."""
        clone = self.repo.parent / f"clone{n}"
        git(self.repo.parent, "clone", "-q", self.repo.name, clone.name)
        settle(clone)
        return self.timed(self.tool.new_worktree, self.ask_words, expect="csrf", cwd=clone)

    def disk_mb(self, n):
        return sum(path.stat().st_size for path in (self.repo / self.tool.store).rglob("*")) / 2**20

    def ask(self, n):
        return self.timed(self.ask_words, expect="csrf")

    def callers(self, n, symbol="get_text_list"):
        return self.timed(("callers", symbol), expect=".py")

    def hook(self, name, session, expect, **fields):
        event = {"hook_event_name": name, "session_id": session, "cwd": str(self.repo), **fields}
        return self.timed(self.tool.hook, expect=expect, stdin=json.dumps(event))

    def prompt_hook(self, n):
        return self.hook("UserPromptSubmit", f"s{n}", "csrf", prompt=QUESTION)

    def edit_then_ask(self, n):
        with open(self.repo / EDITED, "a") as file:
            file.write(f"\n\ndef zebra{n}():\n    return capfirst('x')\n")
        return self.timed(self.tool.refresh, (*self.tool.find, f"zebra{n}"), expect=EDITED)

    def switch(self, branch):
        git(self.repo, "switch", "-qf", branch)
        return self.timed(self.tool.refresh, self.ask_words, expect="csrf")

    def new_worktree(self, n):
        git(self.repo, "worktree", "add", "-q", "--detach", "../other")
        other = self.repo.parent / "other"
        return self.timed(self.tool.new_worktree, self.ask_words, expect="csrf", cwd=other)

    # --- The MCP server

    @contextlib.contextmanager
    def serving(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        argv = [*self.tool.prefix, *self.tool.server]
        with subprocess.Popen(argv, cwd=self.repo, text=True, **pipes) as self.server:
            try:
                self.request("initialize", HELLO)
                self.send(method="notifications/initialized")
                self.search(QUESTION, "csrf")
                yield
            finally:
                self.server.terminate()

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.server.stdin, flush=True)

    def request(self, method, params):
        self.send(id=next(self.ids), method=method, params=params)
        return next(reply for reply in map(json.loads, self.server.stdout) if "method" not in reply)

    def search(self, question, expect):
        time.sleep(SETTLE_SECONDS)
        started = time.perf_counter()
        reply = self.request(
            "tools/call", {"name": self.tool.tool, "arguments": {"query": question}}
        )
        seconds = time.perf_counter() - started
        if expect not in json.dumps(reply):
            sys.exit(f"{self.tool.tool} did not mention {expect}: {str(reply)[:500]}")
        return seconds

    # --- For graft alone

    @contextlib.contextmanager
    def edited(self, old, new):
        path = self.repo / EDITED
        original = path.read_text()
        path.write_text(original.replace(old, new))
        yield {"filePath": str(path), "originalFile": original}
        path.write_text(original)

    def edit_hook(self, n):
        with self.edited("def get_text_list(list_,", f"def get_text_list(list_, a{n}, b,") as edit:
            fields = {"tool_input": {"file_path": edit["filePath"]}, "tool_response": edit}
            seconds = self.hook(
                "PostToolUse", f"e{n}", "get_text_list", tool_name="Write", **fields
            )
        self.ask(n)  # So that the next step does not pay for the undoing.
        return seconds

    def hub_after_an_edit(self, n):
        with self.edited("def get_text_list(", f"# {n}\ndef get_text_list("):
            seconds = self.callers(n, "Client.get")
        self.ask(n)
        return seconds

    def parsing_alone(self, n):
        """One process reading and parsing every Python file, and doing nothing else."""
        return measure(self.repo, sys.executable, "-c", PARSING_ALONE).wall

    def bare_python(self, n):
        return measure(self.repo, sys.executable, "-c", "pass").wall


def in_turns(runs, *steps):
    """The median of each step. Taking turns spreads the machine's changes of speed over all."""
    rounds = [[step(n) for step in steps] for n in range(runs)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def compare(sides, builds):
    def show(name, runs, step):
        ours, *theirs = in_turns(runs, *(functools.partial(step, side) for side in sides))
        beside = "".join(f"{value:10.3f}{value / ours:7.1f}x" for value in theirs)
        print(f"{name:24}{ours:9.3f}{beside}", flush=True)

    print(f"{'':24}{'graft':>9}{'peer':>10}{'ratio':>8}")
    show("cold build", builds, Side.cold_build)
    show("first answer in a clone", builds, Side.first_answer)
    show("peak MB", 1, lambda side, n: max(side.peaks))
    show("disk MB", 1, Side.disk_mb)
    show("ask", RUNS, Side.ask)
    show("callers", RUNS, Side.callers)
    show("prompt hook", RUNS, Side.prompt_hook)
    with contextlib.ExitStack() as stack:
        for side in sides:
            stack.enter_context(side.serving())
        others = list(OTHER_QUESTIONS.items())
        show("MCP, same question", RUNS, lambda side, n: side.search(QUESTION, "csrf"))
        show("MCP, new questions", len(others), lambda side, n: side.search(*others[n]))
    show("edit, then ask", 3, Side.edit_then_ask)
    show("unseen branch", 1, lambda side, n: side.switch("old"))
    show("seen branch", 1, lambda side, n: side.switch("new"))
    show("new worktree", 1, Side.new_worktree)


def graft_alone(side, builds):
    def show(name, runs, step, unit_name, unit):
        seconds, units = in_turns(runs, step, unit)
        print(f"{name:24}{seconds:9.3f}{seconds / units:7.1f}x {unit_name}", flush=True)

    print()
    show("cold build", builds, side.cold_build, "parsing alone", side.parsing_alone)
    show("ask", RUNS, side.ask, "python -c pass", side.bare_python)
    for symbol in ("get", "Client.get"):
        show(f"callers {symbol}", RUNS, lambda n, s=symbol: side.callers(n, s), "ask", side.ask)
    show("the same, after an edit", RUNS, side.hub_after_an_edit, "ask", side.ask)
    show("edit hook", RUNS, side.edit_hook, "ask", side.ask)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--peer", type=Path, help="the codegraph program")
    parser.add_argument(
        "--builds", type=int, default=3, help="cold builds and first answers (default: 3)"
    )
    add_cache_option(parser)
    args = parser.parse_args()
    for release in ("5.1.7", "5.2.7"):
        materialise(f"pypi:django=={release}", args.cache)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        tools = {"graft": Graft(), **({"peer": Peer(args.peer)} if args.peer else {})}
        sides = [Side(tool, Path(scratch, name), args.cache) for name, tool in tools.items()]
        os.environ["HOME"] = scratch
        compare(sides, args.builds)
        graft_alone(sides[0], args.builds)


if __name__ == "__main__":
    main()
