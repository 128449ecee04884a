#!/usr/bin/env python3
"""Measure graft's agent hooks and MCP server on a clone of Django 5.2.

Prints how often the prompt hook speaks on the model-written prompts beside this script, and the
median time of each hook's whole process. It edits one file of the clone and puts it back.
"""

import argparse
import json
import statistics
import subprocess
import time
import uuid
from pathlib import Path

from processes import environment, measure_hook

PROMPTS = Path(__file__).with_name("prompts")
EDITED = "django/middleware/csrf.py"
OLD, NEW = "def _check_token(self, request):", "def _check_token(self, request, strict):"
QUESTION = "where is the CSRF token checked?"


def hook(root, event, **fields):
    """The context that the hook adds in a new conversation, and the seconds that it takes."""
    cost = measure_hook(root, event, **fields)
    output = cost.output
    return output and json.loads(output)["hookSpecificOutput"]["additionalContext"], cost.wall


def read_prompts(path):
    sections = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            prompts = sections.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            prompts.append(line)
    return sections


def score(root, path, verbose):
    for kind, prompts in read_prompts(path).items():
        said = {prompt: hook(root, "UserPromptSubmit", prompt=prompt)[0] for prompt in prompts}
        wrong = [prompt for prompt, text in said.items() if bool(text) != (kind == "code")]
        right, sizes = len(said) - len(wrong), [len(text) / 4 for text in said.values() if text]
        verb = "speaks" if kind == "code" else "silent"
        print(f"{path.stem} [{kind}]: {verb} on {right} of {len(said)} ({right / len(said):.0%})")
        if kind == "code" and sizes:
            print(f"  tokens: median {statistics.median(sizes):.0f}, most {max(sizes):.0f}")
        for prompt in wrong if verbose else ():
            print(f"  wrong: {prompt}")


def edit(root):
    file = root / EDITED
    original = file.read_text(encoding="utf-8")
    try:
        # A text that was never cached, as after a real edit.
        file.write_text(original.replace(OLD, NEW) + f"# {uuid.uuid4()}\n", encoding="utf-8")
        tool = {"tool_input": {"file_path": str(file)}, "tool_response": {"originalFile": original}}
        return hook(root, "PostToolUse", tool_name="Edit", **tool)
    finally:
        file.write_text(original, encoding="utf-8")


def time_hooks(root, runs):
    def shell(command):
        return hook(root, "PreToolUse", tool_name="Bash", tool_input={"command": command})

    cases = {
        "start": (lambda: hook(root, "SessionStart"), "django/db"),
        "prompt": (lambda: hook(root, "UserPromptSubmit", prompt=QUESTION), "_check_token"),
        "small talk": (lambda: hook(root, "UserPromptSubmit", prompt="thanks"), ""),
        "search": (lambda: shell("rg get_text_list"), "django/utils/text.py"),
        "other command": (lambda: shell("ls"), ""),
        "edit": (lambda: edit(root), "Broken by this edit"),
    }
    for name, (case, expected) in cases.items():
        texts, seconds = zip(*(case() for _ in range(runs)), strict=True)
        if not all(expected in text for text in texts):
            raise SystemExit(f"the {name} hook did not say '{expected}'; see graft doctor")
        print(f"{name} hook: {statistics.median(seconds) * 1000:.0f} ms")


def time_server(root, runs):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["graft", "mcp"], cwd=root, env=environment(), **pipes) as server:

        def request(method, **params):
            started = time.perf_counter()
            message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            print(json.dumps(message), file=server.stdin, flush=True)
            if json.loads(server.stdout.readline())["result"].get("isError"):
                raise SystemExit(f"{params} failed")
            return (time.perf_counter() - started) * 1000

        print(f"MCP start and handshake: {request('initialize'):.0f} ms")
        for name, arguments in (
            ("graft_find_code", {"query": QUESTION}),
            ("graft_trace_calls", {"symbol": "get_text_list"}),
        ):
            times = [request("tools/call", name=name, arguments=arguments) for _ in range(runs)]
            print(f"{name}: first {times[0]:.0f} ms, median {statistics.median(times):.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=lambda path: Path(path).resolve())
    parser.add_argument("--only", choices=("prompts", "time"))
    parser.add_argument("--prompts", type=Path, nargs="+", default=sorted(PROMPTS.glob("*.txt")))
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--verbose", action="store_true", help="list the misjudged prompts")
    args = parser.parse_args()
    subprocess.run(["graft", "build"], cwd=args.clone, env=environment(), check=True)
    if args.only != "time":
        for path in args.prompts:
            score(args.clone, path, args.verbose)
    if args.only != "prompts":
        time_hooks(args.clone, args.runs)
        time_server(args.clone, args.runs)


if __name__ == "__main__":
    main()
