"""Count what `graft build --deep` asks for, with the tests' scripted model on loopback.

    python scripts/bench/deep.py CLONE

It works in a temporary clone, and reaches no real model.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

from support.models import Model, deepen
from support.repos import Repo, isolated_environment

from graft.index.context import Context


def edit_one_function(repo: Repo) -> None:
    """Change the body of a middling function in the most central file that has one."""
    with Context(str(repo.root)) as context:
        view = context.view
        path, symbol = next(
            (path, symbol)
            for path in sorted(view.files, key=view.snapshot.file_rank, reverse=True)
            for symbol in view.outline(path)
            if symbol.kind == "function" and symbol.parent < 0
            if 10 < symbol.end_line - symbol.line < 40
        )
        lines = list(view.lines(path))
    lines.insert(symbol.end_line - 1, "")
    repo.commit({path: "\n".join(lines) + "\n"})


def report(step: str, repo: Repo) -> None:
    result = deepen(repo)
    plan = result["planned"]
    print(f"{step}: {result['requests']} requests, {plan['input_tokens']} estimated input tokens,")
    print(f"  wrote {result['written']}, {result['failed']} failed")


def main(source: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, Model() as model:
        env = isolated_environment(Path(scratch, "home")) | model.environment()
        os.environ.clear()
        os.environ.update(env)
        subprocess.run(["git", "clone", "-q", "--bare", source, f"{scratch}/hub.git"], check=True)
        hub = Repo(f"{scratch}/hub.git", env)
        first = hub.clone("../first")
        report("first run", first)
        print(f"store: {(first.root / '.git/graft-deep/texts.sqlite').stat().st_size} bytes")
        report("second run", first)
        first.git("checkout", "-qb", "edit")
        edit_one_function(first)
        report("one function edited", first)
        first.git("checkout", "-q", "-")
        report("back on the first branch", first)
        print(f"push: {first.ask('push')['text']}")
        second = hub.clone("../second")
        second.ask("pull")
        report("a teammate, after pull", second)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not os.path.isdir(sys.argv[1]):
        sys.exit(__doc__)
    main(sys.argv[1])
