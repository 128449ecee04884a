"""How a language names the command that runs some tests.

One that knows its test runners has a `runner.py` in its folder, with `runner(projects, path)`.
"""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module, util

from graft.languages import DIALECTS
from graft.languages.rules import ancestors, folder_of
from graft.model.facts import Symbol
from graft.model.tuples import NamedTuple

TESTS, FILES, FOLDERS, EVERYTHING = "tests", "files", "folders", "everything"


class Test(NamedTuple):
    path: str
    """From the project's folder."""
    symbol: Symbol | None
    """None for a whole file."""


Selection = tuple[str, list[str]]
Selections = Callable[[Sequence[Test]], Iterator[Selection]]
"""Arguments that select the tests, from the most exact to the shortest."""


class Runner(NamedTuple):
    name: str
    folder: str
    program: tuple[str, ...]
    selections: Selections


class Projects:
    """Where a repository's manifests are, and what its files say."""

    def __init__(self, manifests: Iterable[str], read: Callable[[str], bytes | None]) -> None:
        self.read = cache(read)
        self._homes: dict[str, set[str]] = {}
        for path in manifests:
            self._homes.setdefault(posixpath.basename(path), set()).add(folder_of(path))

    def holding(self, path: str, *names: str) -> list[str]:
        """The folders around a file that hold one of these manifests, nearest first."""
        homes = set().union(*(self._homes.get(name, ()) for name in names))
        return [folder for folder in ancestors(path) if folder in homes]

    def nearest(self, path: str, *names: str) -> str:
        """The first of those, or else the root."""
        return next(iter(self.holding(path, *names)), "")

    def manifest_ending(self, path: str, ending: str) -> str:
        """The nearest manifest around a file whose name ends so."""
        names = sorted(name for name in self._homes if name.endswith(ending))
        for folder in self.holding(path, *names):
            return posixpath.join(folder, next(n for n in names if folder in self._homes[n]))
        return ""

    def runner(self, path: str, language: str) -> Runner | None:
        find = _finder(language)
        return find(self, path) if find else None


@cache
def _finder(language: str) -> Callable[[Projects, str], Runner | None] | None:
    folder = next(each.folder for each in DIALECTS.values() if each.language == language)
    module = f"{__package__}.{folder}.runner"
    return import_module(module).runner if util.find_spec(module) else None


def operand(path: str) -> str:
    """A path that no program takes for an option or a file of arguments."""
    return "./" + path if path.startswith(("-", "@", "+")) else path


def symbols_of(tests: Sequence[Test]) -> list[Symbol]:
    """Every test's symbol. Nothing if one is a whole file."""
    symbols = [test.symbol for test in tests if test.symbol]
    return symbols if len(symbols) == len(tests) else []


def by_files(tests: Sequence[Test]) -> Iterator[Selection]:
    yield FILES, [operand(test.path) for test in tests]


def _folders(paths: Iterable[str]) -> Iterator[list[str]]:
    """Ever shallower sets of folders that cover the paths, short of the project's own."""
    parts = {tuple(path.split("/")[:-1]) or (path,) for path in paths}
    for depth in range(max(map(len, parts)), 0, -1):
        cut = {each[:depth] for each in parts}
        tops = (p for p in cut if not any(p[:n] in cut for n in range(1, len(p))))
        yield sorted(map("/".join, tops))


def by_files_or_folders(tests: Sequence[Test]) -> Iterator[Selection]:
    yield from by_files(tests)
    for folders in _folders(test.path for test in tests):
        yield FOLDERS, [operand(folder) for folder in folders]
