"""Running tests with cargo."""

from collections.abc import Iterator, Sequence

from graft.languages.runners import TESTS, Projects, Runner, Selection, Test, symbols_of


def runner(projects: Projects, path: str) -> Runner:
    return Runner("cargo", projects.nearest(path, "Cargo.toml"), ("cargo", "test"), _cargo)


def _cargo(tests: Sequence[Test]) -> Iterator[Selection]:
    if symbols := symbols_of(tests):
        yield TESTS, ["--", *(symbol.short for symbol in symbols)]
