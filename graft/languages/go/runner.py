"""Running tests with `go test`."""

from collections.abc import Iterator, Sequence

from graft.languages.rules import folder_of
from graft.languages.runners import (
    EVERYTHING,
    FOLDERS,
    TESTS,
    Projects,
    Runner,
    Selection,
    Test,
    symbols_of,
)


def runner(projects: Projects, path: str) -> Runner:
    return Runner("go", projects.nearest(path, "go.mod"), ("go", "test"), _go)


def _go(tests: Sequence[Test]) -> Iterator[Selection]:
    packages = [("./" + folder_of(test.path)).rstrip("/") for test in tests]
    symbols = symbols_of(tests)
    # A suite's methods are run by some function of the package.
    if symbols and all(symbol.name == symbol.short for symbol in symbols):
        names = "|".join(dict.fromkeys(symbol.short for symbol in symbols))
        yield TESTS, [*packages, "-run", f"^({names})$"]
    yield FOLDERS, packages
    yield EVERYTHING, ["./..."]
