"""Commands that run a set of tests, in the words of each ecosystem's runner."""

import posixpath
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from graft.languages.runners import EVERYTHING, Projects, Runner, Test, operand
from graft.model.command import Row
from graft.model.facts import FILE
from graft.model.graph import Place

if TYPE_CHECKING:
    from graft.index.view import View

LONGEST_COMMAND = 3000
MOST_NAMED_TESTS = 60


def commands(view: "View", tests: Sequence[Place], here: str, are_all: bool = True) -> list[Row]:
    """One command for each project, to be pasted in the folder `here`.

    Unless the tests `are_all` that should run, each command runs its whole suite.
    """
    projects = Projects(view.manifests, view.read)
    by_runner: dict[Runner, list[Test]] = {}
    by_path: dict[str, list[int]] = {}
    for path, index in tests:
        by_path.setdefault(path, []).append(index)
    for path, indexes in by_path.items():
        if runner := projects.runner(path, view.language(path)):
            is_whole = FILE in indexes or len(tests) > MOST_NAMED_TESTS
            symbols = [None] if is_whole else [view.outline(path)[index] for index in indexes]
            inner = path.removeprefix(runner.folder + "/")
            by_runner.setdefault(runner, []).extend(Test(inner, symbol) for symbol in symbols)
    rows = []
    for runner, chosen in by_runner.items():
        selects, command = EVERYTHING, shlex.join(runner.program)
        for level, words in runner.selections(chosen):
            if not are_all and level != EVERYTHING:
                continue
            line = shlex.join([*runner.program, *dict.fromkeys(words)])
            # A line break or an escape would not survive being printed and pasted.
            if words and len(line) <= LONGEST_COMMAND and line.isprintable():
                selects, command = level, line
                break
        if runner.folder != here:
            folder = operand(posixpath.relpath("/" + runner.folder, "/" + here))
            command = f"(cd {shlex.quote(folder)} && {command})"
        row = {"runner": runner.name, "folder": runner.folder, "selects": selects}
        rows.append({**row, "command": command})
    return rows
