"""Running tests with Maven or Gradle."""

import posixpath
from collections.abc import Iterator, Sequence

from graft.languages.rules import ancestors, join
from graft.languages.runners import FILES, TESTS, Projects, Runner, Selection, Test
from graft.model import facts as f


def runner(projects: Projects, path: str) -> Runner | None:
    if folders := projects.holding(path, "pom.xml"):
        wrapped = projects.read(join(folders[-1], "mvnw")) is not None
        return Runner("maven", folders[-1], ("./mvnw" if wrapped else "mvn", "test"), _maven)
    if not (folders := projects.holding(path, "build.gradle", "build.gradle.kts")):
        return None
    program = "gradle"
    for folder in ancestors(join(folders[0], "gradlew")):
        if projects.read(wrapper := join(folder, "gradlew")) is not None:
            program = "./" + posixpath.relpath("/" + wrapper, "/" + folders[0])
    return Runner("gradle", folders[0], (program, "test"), _gradle)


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
