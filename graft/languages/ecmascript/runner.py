"""Running tests with the program that `package.json`, or else the test itself, names."""

import re

from graft.languages.rules import join
from graft.languages.runners import Projects, Runner, by_files, by_files_or_folders

_RUNNERS = {
    "vitest": (r"""["' ]vitest["' ]""", "npx", "vitest", "run"),
    "jest": (r"""["' ](ts-jest|jest|@jest/globals)["' ]""", "npx", "jest", "--runTestsByPath"),
    "mocha": (r"""["' ]mocha["' ]""", "npx", "mocha"),
    "node": (r"node:test|node --test", "node", "--test"),
}


def runner(projects: Projects, path: str) -> Runner:
    folders = projects.holding(path, "package.json")
    clues = [(folder, projects.read(join(folder, "package.json"))) for folder in folders]
    nearest = next(iter(folders), "")
    for folder, text in [*clues, (nearest, projects.read(path))]:
        for name, (pattern, *program) in _RUNNERS.items():
            if re.search(pattern.encode(), text or b""):
                selections = by_files if name in ("jest", "node") else by_files_or_folders
                return Runner(name, folder, tuple(program), selections)
    return Runner("npm", nearest, ("npm", "test", "--"), by_files_or_folders)
