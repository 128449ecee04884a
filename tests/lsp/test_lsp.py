import os
import shlex
import shutil
import subprocess
import sys

import pytest
from support.repos import names
from support.systems import not_installed

RUSTUP_HOME = os.environ.get("RUSTUP_HOME", os.path.expanduser("~/.rustup"))

# The type of `item` comes from what the generator is sent, which graft does not follow.
PYTHON = {
    "box.py": "class Box:\n    def seal(self):\n        return 1\n",
    "line.py": (
        "from typing import Generator\nfrom box import Box\n\n\n"
        "def packer() -> Generator[None, Box, None]:\n"
        "    item = yield\n"
        "    é = '😀'; item.seal()\n\n\n"
        "def unknown(thing):\n    thing.seal()\n"
    ),
}
TYPESCRIPT = {
    "tsconfig.json": "{}",
    "box.ts": "export class Box {\n  seal() {}\n}\n",
    "line.ts": (
        'import { Box } from "./box";\n'
        "type Inner<T> = T extends Array<infer U> ? U : never;\n"
        "export function packer(item: Inner<Box[]>) {\n  item.seal();\n}\n"
    ),
}
RUST = {
    "Cargo.toml": '[package]\nname = "line"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": (
        "pub struct Box;\nimpl Box {\n    pub fn seal(&self) {}\n}\n"
        "pub trait Maker {\n    type Made;\n}\nimpl Maker for () {\n    type Made = Box;\n}\n"
        "fn made<M: Maker>(_: M) -> M::Made {\n    loop {}\n}\n"
        "pub fn packer() {\n    made(()).seal();\n}\n"
    ),
}
CPP = {
    "line.cpp": (
        "struct Box {\n  void seal() {}\n};\n"
        "struct Pair {\n  Box left, right;\n};\n"
        "void packer(Pair pair) {\n  auto [item, other] = pair;\n  item.seal();\n}\n"
    ),
}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=not_installed(program))


def has_rust_analyzer():
    """rustup puts a program of that name on PATH even where the component is missing."""
    program = shutil.which("rust-analyzer")
    return program and not subprocess.run([program, "--version"], capture_output=True).returncode


def callers(repo):
    found = repo.ask("callers", symbol="Box.seal")
    return names(found["callers"]), names(found["unresolved"])


@needs("pyright-langserver")
def test_pyright_settles_a_call_until_either_end_changes(folder):
    repo = folder.create(PYTHON)
    before = (set(), {"line.py:packer", "line.py:unknown"})
    assert callers(repo) == before
    (report,) = repo.json("build", "--lsp")["lsp"]
    assert report == {"server": "pyright-langserver", "asked": 2, "resolved": 1, "problem": ""}
    after = ({"line.py:packer"}, {"line.py:unknown"})
    assert callers(repo) == after
    assert ("line.py:packer", "box.py:Box.seal") in repo.graph()[1]
    for path, text in PYTHON.items():
        repo.write({path: text + "\n"})
        assert callers(repo) == before
        repo.write({path: text})
        assert callers(repo) == after
    assert repo.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(
    ("files", "user"),
    [
        pytest.param(TYPESCRIPT, "line.ts", marks=needs("typescript-language-server")),
        pytest.param(CPP, "line.cpp", marks=needs("clangd")),
        pytest.param(
            RUST,
            "src/lib.rs",
            marks=pytest.mark.skipif(
                not has_rust_analyzer(), reason=not_installed("rust-analyzer")
            ),
        ),
    ],
)
def test_other_servers_settle_a_call_and_write_nothing(folder, files, user):
    repo = folder.create(files)
    repo.env["RUSTUP_HOME"] = RUSTUP_HOME
    assert callers(repo) == (set(), {f"{user}:packer"})
    assert "settled 1 of 1" in repo.ok("graft", "build", "--lsp")
    assert callers(repo) == ({f"{user}:packer"}, set())
    assert repo.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        (None, "is not installed"),
        ("pass", "stopped before it had answered;"),
        ("import sys; sys.exit('error: no toolchain\\n  0: main')", "(error: no toolchain);"),
        ("import time; time.sleep(600)", "gave no answer in 0.2 s"),
        ("print('Content-Length: 2\\r\\n\\r\\n<>')", "not the Language Server Protocol"),
    ],
)
def test_a_failing_server_leaves_the_graph_as_it_was(folder, script, problem):
    repo = folder.create(PYTHON)
    before = repo.ask("export")
    command = shlex.join([sys.executable, "-c", script]) if script else "no-such-server"
    repo.git("config", "graft.lsp-python", command)
    repo.git("config", "graft.lsp-timeout", "0.2" if "gave" in problem else "60")
    assert problem in repo.ok("graft", "build", "--lsp")
    assert repo.ask("export") == before


def test_a_revision_cannot_be_asked_about(shop):
    assert "work tree" in shop.refuses("build", "--lsp", "--rev", "HEAD")
