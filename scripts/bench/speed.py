#!/usr/bin/env python3
"""Time graft beside CodeGraph on Django, as whole processes.

Two releases, 5.1.7 and 5.2.7, are the branches of one repository. Each step includes whatever
refresh the tool needs to answer correctly, and its output is checked. Times are median wall
seconds; memory is the peak of the cold build, summed over its processes (Linux). Run it on an idle
machine, with graft installed from a wheel, and with that installation's Python. For the peer:

    npm install --ignore-scripts @colbymchenry/codegraph@1.6.1
    speed.py --peer node_modules/@colbymchenry/codegraph-linux-x64/bin/codegraph

The peer runs with its telemetry and update check off, and without a network (`unshare -n`).
"""

import argparse
import itertools
import json
import os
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
    time.sleep(2)  # Let the checkout age, so that no tool has to distrust its timestamps.
    git(repo, "status")


def timed(tool, cwd, *commands, expect, stdin=""):
    costs = [measure(cwd, *tool.prefix, *words, stdin=stdin) for words in commands if words]
    if expect not in costs[-1].output:
        sys.exit(f"{commands[-1]} did not mention {expect!r}: {costs[-1].output[:500]}")
    return sum(cost.wall for cost in costs)


def median(step, runs=9):
    return statistics.median(step(n) for n in range(runs))


def warm_tool_call(tool, repo):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*tool.prefix, *tool.server], cwd=repo, text=True, **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            return (
                next(r for r in map(json.loads, server.stdout) if "method" not in r)
                if "id" in message
                else None
            )

        def call(question, expect):
            started = time.perf_counter()
            params = {"name": tool.tool, "arguments": {"query": question}}
            reply = send(id=next(ids), method="tools/call", params=params)
            seconds = time.perf_counter() - started
            if expect not in json.dumps(reply):
                sys.exit(f"{tool.tool} did not mention {expect}: {str(reply)[:500]}")
            return seconds

        ids = itertools.count()
        send(id=next(ids), method="initialize", params=HELLO)
        send(method="notifications/initialized")
        call(QUESTION, "csrf")
        seconds = {
            "MCP, same question": median(lambda _: call(QUESTION, "csrf")),
            "MCP, new questions": statistics.median(call(*q) for q in OTHER_QUESTIONS.items()),
        }
        server.terminate()
    return seconds


def parsing_alone(repo):
    """One process reading and parsing every Python file, and doing nothing else."""
    script = (
        "import glob; from tree_sitter import Parser; from graft.extract.parse import grammar\n"
        "parser = Parser(grammar('python'))\n"
        "for path in glob.glob('**/*.py', recursive=True): parser.parse(open(path, 'rb').read())"
    )
    return measure(repo, sys.executable, "-c", script).wall


def graft_alone(repo):
    tool, path = Graft(), repo / EDITED
    original = path.read_text()

    def edit_hook(n):
        before = path.read_text()
        path.write_text(
            original.replace("def get_text_list(list_,", f"def get_text_list(list_, a{n}, b,")
        )
        event = {"hook_event_name": "PostToolUse", "session_id": f"e{n}", "cwd": str(repo)}
        event.update(tool_name="Write", tool_input={"file_path": str(path)})
        event["tool_response"] = {"filePath": str(path), "originalFile": original}
        seconds = timed(tool, repo, tool.hook, expect="get_text_list", stdin=json.dumps(event))
        path.write_text(before)
        return seconds

    def callers(symbol):
        return median(lambda _: timed(tool, repo, ("callers", symbol), expect=".py"))

    def after_an_edit(symbol):
        path.write_text(original + "\n")
        seconds = callers(symbol)
        path.write_text(original)
        return seconds

    return {
        "python -c pass": median(lambda _: measure(repo, sys.executable, "-c", "pass").wall),
        "parsing alone": parsing_alone(repo),
        "callers get": callers("get"),
        "callers Client.get": callers("Client.get"),
        "edit hook": median(edit_hook),
        "the hub, after an edit": after_an_edit("Client.get"),
    }


def run(tool, cache):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        repo, ask = Path(scratch, "django"), (*tool.ask, QUESTION)
        two_releases(cache, repo)
        os.environ["HOME"] = scratch

        def prompt(n):
            event = {"hook_event_name": "UserPromptSubmit", "session_id": f"s{n}"}
            payload = json.dumps({**event, "cwd": str(repo), "prompt": QUESTION})
            return timed(tool, repo, tool.hook, expect="csrf", stdin=payload)

        def edit(n):
            with open(repo / EDITED, "a") as file:
                file.write(f"\n\ndef zebra{n}():\n    return capfirst('x')\n")
            return timed(tool, repo, tool.refresh, (*tool.find, f"zebra{n}"), expect=EDITED)

        def switch(branch):
            git(repo, "switch", "-qf", branch)
            return timed(tool, repo, tool.refresh, ask, expect="csrf")

        cold = measure(repo, *tool.prefix, *tool.build, watch_memory=True)
        result = {"cold build": cold.wall, "peak MB": cold.peak_mb}
        result["disk MB"] = sum(p.stat().st_size for p in (repo / tool.store).rglob("*")) / 2**20
        result["ask"] = median(lambda _: timed(tool, repo, ask, expect="csrf"))
        result["callers"] = median(
            lambda _: timed(tool, repo, ("callers", "get_text_list"), expect=".py")
        )
        result["prompt hook"] = median(prompt)
        result |= warm_tool_call(tool, repo)
        alone = graft_alone(repo) if isinstance(tool, Graft) else {}
        result["edit, then ask"] = median(edit, 3)
        result["unseen branch"] = switch("old")
        result["seen branch"] = switch("new")
        git(repo, "worktree", "add", "-q", "--detach", "../other")
        result["new worktree"] = timed(
            tool, repo.parent / "other", tool.new_worktree, ask, expect="csrf"
        )
        return result | alone


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--peer", type=Path, help="the codegraph program")
    add_cache_option(parser)
    args = parser.parse_args()
    for release in ("5.1.7", "5.2.7"):
        materialise(f"pypi:django=={release}", args.cache)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    ours = run(Graft(), args.cache)
    theirs = run(Peer(args.peer), args.cache) if args.peer else {}
    print(f"{'':24}{'graft':>9}{'peer':>9}{'ratio':>8}")
    for step, value in ours.items():
        beside = f"{theirs[step]:9.3f}{theirs[step] / value:7.1f}x" if step in theirs else ""
        print(f"{step:24}{value:9.3f}{beside}")


if __name__ == "__main__":
    main()
