"""Running the git program."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence

from graft import system
from graft.model.errors import GraftError
from graft.model.tuples import NamedTuple

# No optional locks: a query must never take index.lock from under the user's own command.
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C", "GIT_PAGER": "cat"}
NO_FETCH = {"GIT_NO_LAZY_FETCH": "1"}
_CHUNK = 1 << 16
ELSEWHERE: dict[str, str | None] = dict.fromkeys(
    (
        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_COMMON_DIR",
        "GIT_DIR",
        "GIT_INDEX_FILE",
        "GIT_OBJECT_DIRECTORY",
        "GIT_PREFIX",
        "GIT_WORK_TREE",
    )
)
"""Takes out the variables that tie git to the repository whose hook started us."""
NOWHERE = {**ELSEWHERE, "GIT_DIR": os.devnull}
"""Keeps git from looking for a repository, so that it has only the user's own configuration."""


class Output(NamedTuple):
    status: int
    stdout: bytes
    stderr: bytes

    @property
    def complaint(self) -> str:
        return self.stderr.decode(errors="replace").strip().removeprefix("fatal: ")


def environment(extra: Mapping[str, str | None] | None = None) -> dict[str, str]:
    """Ours, with more variables. One that is None is taken out."""
    merged = {**os.environ, **_ENVIRONMENT, **(extra or {})}
    return {name: value for name, value in merged.items() if value is not None}


def run_git(
    cwd: str,
    args: Sequence[str],
    stdin: bytes = b"",
    env: Mapping[str, str | None] | None = None,
    meanwhile: Callable[[], object] = tuple,
) -> Output:
    """Run git to its end. It never inherits our standard input, which may be a protocol."""
    try:
        argv = [system.program_in_path("git"), "-C", cwd, *args]
        if stdin or system.IS_WINDOWS:
            import subprocess

            done = subprocess.run(argv, input=stdin, capture_output=True, env=environment(env))
            meanwhile()
            return Output(done.returncode, done.stdout, done.stderr)
        return _spawn(argv, environment(env), meanwhile)
    except FileNotFoundError:
        raise GraftError("git is not on PATH; install git 2.38 or newer") from None
    except ValueError:
        raise GraftError("an argument holds a NUL character, which git cannot take") from None


def _spawn(argv: list[str], env: dict[str, str], meanwhile: Callable[[], object]) -> Output:
    """Importing `subprocess` takes longer than the git commands of a warm query do."""
    (out, out_end), (err, err_end) = os.pipe(), os.pipe()
    chunks: dict[int, list[bytes]] = {out: [], err: []}
    actions: list[tuple[object, ...]] = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_DUP2, out_end, 1),
        (os.POSIX_SPAWN_DUP2, err_end, 2),
    ]
    try:
        try:
            pid = os.posix_spawnp(argv[0], argv, env, file_actions=actions)
        finally:
            os.close(out_end)
            os.close(err_end)
        meanwhile()
        waiting = [out, err]
        while waiting:
            for pipe in system.readable(waiting):
                if chunk := os.read(pipe, _CHUNK):
                    chunks[pipe].append(chunk)
                else:
                    waiting.remove(pipe)
    finally:
        os.close(out)
        os.close(err)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    return Output(status, b"".join(chunks[out]), b"".join(chunks[err]))


def request(lines: Iterable[str]) -> bytes:
    """What `--stdin` takes: one to a line."""
    return system.encode("".join(f"{line}\n" for line in lines))


def fields(output: bytes) -> list[str]:
    """The records of `-z` output. Bytes that are not UTF-8 survive as surrogates."""
    return system.decode(output).split("\0")[:-1]
