"""Commands that run a set of tests, in the words of each ecosystem's runner."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from graft.index.implied import Place
from graft.languages.rules import ancestors, folder_of, join
from graft.model import facts as f
from graft.model.command import Row
from graft.model.facts import FILE, Symbol
from graft.model.roles import TEST, role_of

if TYPE_CHECKING:
    from graft.index.view import View

LONGEST_COMMAND = 3000
MOST_NAMED_TESTS = 60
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


def commands(view: "View", tests: Sequence[Place], here: str, are_all: bool = True) -> list[Row]:
    """One command for each project, to be pasted in the folder `here`.

    Unless the tests `are_all` that should run, each command runs its whole suite.
    """
    finder = _Finder(view)
    projects: dict[Runner, list[Test]] = {}
    by_path: dict[str, list[int]] = {}
    for path, index in tests:
        by_path.setdefault(path, []).append(index)
    for path, indexes in by_path.items():
        if runner := finder.runner(path):
            is_whole = FILE in indexes or len(tests) > MOST_NAMED_TESTS
            symbols = [None] if is_whole else [view.outline(path)[index] for index in indexes]
            inner = path.removeprefix(runner.folder + "/")
            projects.setdefault(runner, []).extend(Test(inner, symbol) for symbol in symbols)
    rows = []
    for runner, chosen in projects.items():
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
            folder = _operand(posixpath.relpath("/" + runner.folder, "/" + here))
            command = f"(cd {shlex.quote(folder)} && {command})"
        row = {"runner": runner.name, "folder": runner.folder, "selects": selects}
        rows.append({**row, "command": command})
    return rows


class _Finder:
    def __init__(self, view: "View") -> None:
        self._view = view
        self._homes: dict[str, set[str]] = {}
        for path in view.manifests:
            self._homes.setdefault(posixpath.basename(path), set()).add(folder_of(path))
        self._read = cache(view.read)

    def runner(self, path: str) -> Runner | None:
        find = _BY_LANGUAGE.get(self._view.language(path))
        return find(self, path) if find else None

    def _holding(self, path: str, *names: str) -> list[str]:
        """The folders around a file that hold one of these manifests, nearest first."""
        homes = set().union(*(self._homes.get(name, ()) for name in names))
        return [folder for folder in ancestors(path) if folder in homes]

    def python(self, path: str) -> Runner:
        folder = next(iter(self._holding(path, "pyproject.toml", "setup.cfg")), "")
        return Runner("pytest", folder, ("pytest",), _pytest)

    def node(self, path: str) -> Runner:
        folders = self._holding(path, "package.json")
        clues = [(folder, self._read(join(folder, "package.json"))) for folder in folders]
        nearest = next(iter(folders), "")
        for folder, text in [*clues, (nearest, self._view.source(path))]:
            for name, (pattern, *program) in _NODE_RUNNERS.items():
                if re.search(pattern.encode(), text or b""):
                    selections = _files if name in ("jest", "node") else _files_or_folders
                    return Runner(name, folder, tuple(program), selections)
        return Runner("npm", nearest, ("npm", "test", "--"), _files_or_folders)

    def go(self, path: str) -> Runner:
        return Runner("go", next(iter(self._holding(path, "go.mod")), ""), ("go", "test"), _go)

    def jvm(self, path: str) -> Runner | None:
        if folders := self._holding(path, "pom.xml"):
            wrapped = self._read(join(folders[-1], "mvnw")) is not None
            return Runner("maven", folders[-1], ("./mvnw" if wrapped else "mvn", "test"), _maven)
        if not (folders := self._holding(path, "build.gradle", "build.gradle.kts")):
            return None
        program = "gradle"
        for folder in ancestors(join(folders[0], "gradlew")):
            if self._read(wrapper := join(folder, "gradlew")) is not None:
                program = "./" + posixpath.relpath("/" + wrapper, "/" + folders[0])
        return Runner("gradle", folders[0], (program, "test"), _gradle)

    def rust(self, path: str) -> Runner:
        folder = next(iter(self._holding(path, "Cargo.toml")), "")
        return Runner("cargo", folder, ("cargo", "test"), _cargo)


_BY_LANGUAGE: dict[str, Callable[[_Finder, str], Runner | None]] = {
    "python": _Finder.python,
    "go": _Finder.go,
    "rust": _Finder.rust,
    **dict.fromkeys(("javascript", "typescript"), _Finder.node),
    **dict.fromkeys(("java", "kotlin", "scala"), _Finder.jvm),
}
_NODE_RUNNERS = {
    "vitest": (r"""["' ]vitest["' ]""", "npx", "vitest", "run"),
    "jest": (r"""["' ](ts-jest|jest|@jest/globals)["' ]""", "npx", "jest", "--runTestsByPath"),
    "mocha": (r"""["' ]mocha["' ]""", "npx", "mocha"),
    "node": (r"node:test|node --test", "node", "--test"),
}


def _operand(path: str) -> str:
    """A path that no program takes for an option or a file of arguments."""
    return "./" + path if path.startswith(("-", "@", "+")) else path


def _named(tests: Sequence[Test]) -> list[Symbol]:
    """Every test's symbol. Nothing if one is a whole file."""
    symbols = [test.symbol for test in tests if test.symbol]
    return symbols if len(symbols) == len(tests) else []


def _files(tests: Sequence[Test]) -> Iterator[Selection]:
    yield FILES, [_operand(test.path) for test in tests]


def _folders(paths: Iterable[str]) -> Iterator[list[str]]:
    """Ever shallower sets of folders that cover the paths, short of the project's own."""
    parts = {tuple(path.split("/")[:-1]) or (path,) for path in paths}
    for depth in range(max(map(len, parts)), 0, -1):
        cut = {each[:depth] for each in parts}
        tops = (p for p in cut if not any(p[:n] in cut for n in range(1, len(p))))
        yield sorted(map("/".join, tops))


def _files_or_folders(tests: Sequence[Test]) -> Iterator[Selection]:
    yield from _files(tests)
    for folders in _folders(test.path for test in tests):
        yield FOLDERS, [_operand(folder) for folder in folders]


def _pytest(tests: Sequence[Test]) -> Iterator[Selection]:
    # By default pytest collects no other file, so its functions only look like tests.
    tests = [test for test in tests if role_of(posixpath.basename(test.path)) == TEST] or tests
    if any(test.symbol for test in tests):
        parts = [(path, symbol.name.split(".") if symbol else []) for path, symbol in tests]
        yield TESTS, ["::".join([_operand(path), *names]) for path, names in parts]
    yield from _files_or_folders(tests)


def _go(tests: Sequence[Test]) -> Iterator[Selection]:
    packages = [("./" + folder_of(test.path)).rstrip("/") for test in tests]
    symbols = _named(tests)
    # A suite's methods are run by some function of the package.
    if symbols and all(symbol.name == symbol.short for symbol in symbols):
        names = "|".join(dict.fromkeys(symbol.short for symbol in symbols))
        yield TESTS, [*packages, "-run", f"^({names})$"]
    yield FOLDERS, packages
    yield EVERYTHING, ["./..."]


def _classes(tests: Sequence[Test]) -> dict[str, list[str]]:
    """The methods to run of each class, by its binary name. None listed means all."""
    classes: dict[str, list[str]] = {}
    whole = set()
    for path, symbol in tests:
        names = symbol.name.split(".") if symbol else []
        method = names.pop() if symbol and symbol.kind in f.CALLABLE_KINDS else ""
        name = "$".join(names) or posixpath.basename(path).partition(".")[0]
        name = f"{symbol.namespace}.{name}" if symbol and symbol.namespace else name
        classes.setdefault(name, []).append(method)
        if not method.isidentifier():
            whole.add(name)
    return {name: [] if name in whole else sorted(set(ms)) for name, ms in classes.items()}


def _maven(tests: Sequence[Test]) -> Iterator[Selection]:
    classes = _classes(tests)
    lenient = "-Dsurefire.failIfNoSpecifiedTests=false"
    exact = [f"{name}#{'+'.join(ms)}" if ms else name for name, ms in classes.items()]
    if any(classes.values()):
        yield TESTS, ["-Dtest=" + ",".join(exact), lenient]
    yield FILES, ["-Dtest=" + ",".join(name.rpartition(".")[2] for name in classes), lenient]


def _gradle(tests: Sequence[Test]) -> Iterator[Selection]:
    classes = _classes(tests)
    exact = [each for name, ms in classes.items() for each in [f"{name}.{m}" for m in ms] or [name]]
    if any(classes.values()):
        yield TESTS, [f"--tests={name}" for name in exact]
    yield FILES, [f"--tests={name}" for name in classes]


def _cargo(tests: Sequence[Test]) -> Iterator[Selection]:
    if symbols := _named(tests):
        yield TESTS, ["--", *(symbol.short for symbol in symbols)]
