"""A repository: where it is, how it is configured, and what its revisions mean."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING

from graft import system
from graft.git import discovery
from graft.git.process import ELSEWHERE, Output, environment, fields, run_git
from graft.model.errors import GraftError, NotARepository

if TYPE_CHECKING:
    from subprocess import Popen

_FALSE = ("false", "no", "off", "0", "")


def _variable(name: str) -> str | None:
    return os.environ.get("GRAFT_" + name.upper().replace("-", "_").replace(".", "_"))


def _discover(cwd: str, nested: bool) -> tuple[list[str], bool]:
    """Git's answers about the repository of a folder, and whether the environment was set aside.

    A git directory that arrived as files is passed over for the repository around it.
    """
    questions = ["--show-object-format", "--git-dir", "--git-common-dir", "--show-toplevel"]
    questions += ["--verify", "--quiet", "HEAD"]
    is_named = "GIT_DIR" in os.environ and not nested
    tracker = cache(discovery.tracker)
    start = cwd if is_named else discovery.starting_folder(cwd, tracker)
    env = ELSEWHERE if nested else {}
    done = run_git(start, ["rev-parse", "--path-format=absolute", *questions], env=env)
    answers = system.decode(done.stdout).split("\n")[:-1]
    # Without a work tree git answers the first three and then fails.
    if len(answers) < 3:
        if b"not a git repository" in done.stderr:
            raise NotARepository(
                f"{cwd} is not in a git repository; run graft inside one, or git init here"
            )
        raise GraftError(done.complaint)
    if not all(map(os.path.isdir, answers[1:3])):
        raise GraftError(f"the git directory of {cwd!r} has a line break in its path; rename it")
    git_dir, common_dir = map(os.path.realpath, answers[1:3])
    # GIT_DIR, a `.git` file or a link can lead to a tracked folder too.
    for folder in dict.fromkeys((git_dir, common_dir)):
        if root := tracker(folder):
            if root not in discovery.ancestors(os.path.realpath(start)):
                raise GraftError(
                    f"the git directory {folder} is made of files that {root} tracks, so its "
                    "settings are not yours; git clone it, and run graft in the clone"
                )
            return _discover(root, nested=True)
    if len(answers) > 3 and not is_named and discovery.is_unpacked(git_dir, start):
        return _discover(os.path.dirname(git_dir), nested=True)
    return answers, nested


class Repo:
    """Git is the authority for all of this, but for which git directories to trust."""

    def __init__(self, cwd: str, nested: bool = False) -> None:
        """A `nested` repository is not the one that the environment may point to."""
        if not os.path.isdir(cwd):
            raise GraftError(f"{cwd} is not a folder")
        answers, nested = _discover(cwd, nested)
        self._env = dict(ELSEWHERE) if nested else {}
        # On Windows git's paths have forward slashes, and would equal none of Python's.
        answers[1:4] = map(os.path.normpath, answers[1:4])
        self.object_format, self.git_dir, self.common_dir = answers[:3]
        self.bare = len(answers) == 3
        self.root = self.git_dir if self.bare else answers[3]
        self.graft_dir = os.path.join(self.common_dir, "graft")
        self.index_file = (
            not nested and os.environ.get("GIT_INDEX_FILE")
        ) or f"{self.git_dir}/index"
        self.head = answers[4] if len(answers) > 4 else ""
        """The commit that the work tree sat on when this was opened, if any."""
        self._head_mark: list[int] = []
        # GIT_DIR and GIT_WORK_TREE may be relative to the folder that we were started in. And from
        # a root with no `.git`, git's search could end at another directory than this one.
        is_named = "GIT_DIR" in os.environ and not nested
        if is_named or not (self.bare or os.path.lexists(f"{self.root}/.git")):
            self._env["GIT_DIR"] = self.git_dir
            self._env["GIT_WORK_TREE"] = None if self.bare else self.root

    def child_environment(self) -> dict[str, str]:
        """For a graft that starts at the root. It leaves out a git hook's temporary index."""
        merged = {**os.environ, **ELSEWHERE, **self._env}
        return {name: value for name, value in merged.items() if value is not None}

    def nested(self, path: str) -> "Repo | None":
        """The repository that is checked out at a path, such as a submodule."""
        root = os.path.join(self.root, path)
        if os.path.realpath(root) != os.path.normpath(root) or not os.path.exists(f"{root}/.git"):
            return None
        try:
            repo = Repo(root, nested=True)
        except NotARepository:
            return None
        return repo if os.path.samefile(repo.root, root) else None

    def other_work_trees(self) -> list["Repo"]:
        """Those that share this one's common directory and are still there."""
        listed = fields(self.git("worktree", "list", "--porcelain", "-z"))
        others = []
        for line in listed:
            if line.startswith("worktree "):
                with suppress(GraftError):
                    others.append(Repo(line.removeprefix("worktree "), nested=True))
        return [r for r in others if r.common_dir == self.common_dir and r.git_dir != self.git_dir]

    def attempt(
        self,
        *args: str,
        stdin: bytes = b"",
        env: Mapping[str, str | None] | None = None,
        meanwhile: Callable[[], object] = tuple,
    ) -> Output:
        """Run git at the root, leaving failure to the caller."""
        return run_git(self.root, args, stdin, {**self._env, **(env or {})}, meanwhile)

    def start(self, *args: str, env: Mapping[str, str] | None = None) -> "Popen[bytes]":
        """Git as a child to talk to, for more than should be held in memory at once."""
        from subprocess import DEVNULL, PIPE, Popen

        full = environment({**self._env, **(env or {})})
        argv = [system.program_in_path("git"), "-C", self.root, *args]
        return Popen(argv, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=full)

    def git(
        self,
        *args: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        meanwhile: Callable[[], object] = tuple,
    ) -> bytes:
        done = self.attempt(*args, stdin=stdin, env=env, meanwhile=meanwhile)
        if done.status:
            raise GraftError(f"git {args[0]} failed: {done.complaint}")
        return done.stdout

    def line(self, *args: str) -> str:
        return system.decode(self.git(*args)).removesuffix("\n")

    @cached_property
    def config(self) -> dict[str, str]:
        """Every setting, by its lower-case name. The last value wins."""
        records = (entry.partition("\n") for entry in fields(self.git("config", "-z", "--list")))
        return {key.lower(): value if has_value else "true" for key, has_value, value in records}

    @cached_property
    def switches(self) -> dict[str, bool]:
        """Each `graft.*` setting as on or off. A fresh view supplies them without git."""
        ours = {key: value for key, value in self.config.items() if key.startswith("graft.")}
        return {key: value.lower() not in _FALSE for key, value in ours.items()}

    def forget_config(self) -> None:
        for name in ("config", "switches"):
            vars(self).pop(name, None)

    def follow_head(self) -> None:
        """For a process that lives on. Git is asked only if it may have moved HEAD since."""
        # Git locks HEAD with a file in one of these folders, even to move the branch beneath it.
        folders = filter(os.path.isdir, (self.git_dir, f"{self.git_dir}/reftable"))
        mark = [os.stat(folder).st_mtime_ns for folder in folders]
        if mark != self._head_mark:
            self._head_mark, self.head = mark, self.find("HEAD") or ""

    def setting(self, name: str, default: str = "") -> str:
        """A personal setting: `GRAFT_SOME_NAME` if set, else `git config graft.some-name`."""
        value = _variable(name)
        return self.config.get(f"graft.{name}".lower(), default) if value is None else value

    def enabled(self, name: str, default: bool) -> bool:
        if (value := _variable(name)) is not None:
            return value.lower() not in _FALSE
        return self.switches.get(f"graft.{name}".lower(), default)

    def find(self, rev: str, kind: str = "commit") -> str | None:
        """The id of the commit or tree that a revision names, if it names one."""
        if len(rev) < 40 or rev.strip("0123456789abcdef"):
            done = self.attempt("rev-parse", "--verify", "--quiet", "--end-of-options", rev)
            if done.status or done.stdout.startswith(b"^"):
                return None
            rev = done.stdout.decode().strip()
        # Peeled apart, because a suffix would become part of the pattern in `:/text`.
        done = self.attempt("rev-parse", "--verify", "--quiet", f"{rev}^{{{kind}}}")
        return None if done.status else done.stdout.decode().strip()

    def resolve(self, rev: str, kind: str = "commit") -> str:
        if found := self.find(rev, kind):
            return found
        raise GraftError(f"unknown revision '{rev}'; check its spelling, or run git fetch")

    def branch(self) -> str:
        """The short name of the one that is checked out. Empty when HEAD is detached."""
        return system.decode(self.attempt("symbolic-ref", "-q", "--short", "HEAD").stdout).strip()

    def remotes(self) -> list[str]:
        return system.decode(self.git("remote")).splitlines()

    def git_path(self, name: str) -> str:
        return self.line("rev-parse", "--path-format=absolute", "--git-path", name)
