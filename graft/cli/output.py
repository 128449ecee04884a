"""Writing to the user: colour and a pager on a terminal, plain bytes anywhere else."""

import os
import re
import sys

from graft.render.text import printable

_STYLES = (
    (r"(?m)^\S[^\n]*:$", "1"),
    (r"(?<![^\s(])[\w.@+/-]+\.\w+:\d+(-\d+)?", "35"),
    (r"(?m)^ *\d+(?=[:| ] ?)", "32"),
    (r"(?m)^ *(…|\.\.\.) .*$", "2"),
)


def complain(message: str) -> None:
    print(printable(message), file=sys.stderr)


def show(text: str, plain: bool) -> None:
    if not text:
        return
    text = text if text.endswith("\n") else text + "\n"
    if sys.stdout.isatty() and not plain and os.environ.get("TERM") != "dumb":
        if not os.environ.get("NO_COLOR") and not text.startswith("{"):
            text = _coloured(text)
        if text.count("\n") >= os.get_terminal_size().lines > 0 and _page(text):
            return
    sys.stdout.flush()
    data = memoryview(text.encode(errors="backslashreplace"))
    while data:
        data = data[sys.stdout.buffer.write(data) :]
    sys.stdout.buffer.flush()


def _coloured(text: str) -> str:
    for pattern, style in _STYLES:
        text = re.sub(pattern, f"\x1b[{style}m\\g<0>\x1b[m", text)
    return text


def _page(text: str) -> bool:
    """Send text through the pager that git would use. False if there is none."""
    import subprocess

    from graft.git.process import run_git

    asked = run_git(".", ["var", "GIT_PAGER"], env={"GIT_PAGER": os.environ.get("GIT_PAGER")})
    pager = os.fsdecode(asked.stdout).strip()
    if pager in ("", "cat"):
        return False
    data = text.encode(errors="backslashreplace")
    done = subprocess.run(pager, shell=True, input=data, env={"LESS": "FRX", **os.environ})
    return done.returncode != 127
