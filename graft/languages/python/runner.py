"""Running tests with pytest."""

import posixpath
from collections.abc import Iterator, Sequence

from graft.languages.runners import (
    TESTS,
    Projects,
    Runner,
    Selection,
    Test,
    by_files_or_folders,
    operand,
)
from graft.model.roles import TEST, role_of


def runner(projects: Projects, path: str) -> Runner:
    folder = projects.nearest(path, "pyproject.toml", "setup.cfg")
    return Runner("pytest", folder, ("pytest",), _pytest)


def _pytest(tests: Sequence[Test]) -> Iterator[Selection]:
    # By default pytest collects no other file, so its functions only look like tests.
    tests = [test for test in tests if role_of(posixpath.basename(test.path)) == TEST] or tests
    if any(test.symbol for test in tests):
        parts = [(path, symbol.name.split(".") if symbol else []) for path, symbol in tests]
        yield TESTS, ["::".join([operand(path), *names]) for path, names in parts]
    yield from by_files_or_folders(tests)
