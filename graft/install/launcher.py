"""How wiring starts graft: by its name, or from the folder that this copy is installed in."""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from typing import NamedTuple

# Where uvx and `pipx run` unpack the environments that they may delete at any time.
_RUNNER_CACHE = re.compile(
    r"/(archive|environments|builds)-v\d+/|/pipx/\.cache/|(?i:caches?)/pipx/"
)
_PREFIX = re.compile(r"""PATH=((?:[\w@%+=:,./-]|'[^']*'|"'")+):"\$PATH" """)


class Launcher(NamedTuple):
    folder: str
    """Where the program is. Empty when wiring must leave that to PATH."""
    portable: bool = False

    @property
    def program(self) -> str:
        return os.path.join(self.folder, "graft")

    @property
    def path_setting(self) -> str:
        """Shell that looks in our folder first. A teammate's graft is still found on PATH."""
        return f'PATH={shlex.quote(self.folder)}:"$PATH"' if self.folder else ""

    def shell(self, command: str) -> str:
        return f"{self.path_setting} {command}".lstrip()

    def keeps_program(self, program: str) -> bool:
        """Whether a program that is wired already, perhaps by a teammate, can stay."""
        if self.portable:
            return program == "graft"
        return program == self.program or _finds_lasting_copy(program, None)

    def keeps_shell(self, command: str) -> bool:
        if self.portable:
            return command == unprefixed(command)
        folders = [*folders_of(command), *os.get_exec_path()]
        return command == self.shell(unprefixed(command)) or _finds_lasting_copy(
            "graft", os.pathsep.join(folders)
        )


def unprefixed(command: str) -> str:
    """A wired shell command without its setting of PATH."""
    prefix = _PREFIX.match(command)
    return command[prefix.end() :] if prefix else command


def folders_of(command: str) -> list[str]:
    """The folders in which a wired shell command looks for graft before it tries PATH."""
    prefix = _PREFIX.match(command)
    return shlex.split(prefix[1]) if prefix else []


def installed_program() -> str:
    """This copy's `graft`, by the name that PATH gives it if it has one. Empty if temporary."""
    started = os.path.abspath(sys.argv[0])
    is_script = os.path.basename(started) in ("graft", "git-graft")
    folder = os.path.dirname(started) if is_script else sysconfig.get_path("scripts")
    program = os.path.join(folder, "graft")
    if not os.access(program, os.X_OK) or is_temporary(program):
        return ""
    on_path = shutil.which("graft")
    return os.path.abspath(on_path) if on_path and os.path.samefile(on_path, program) else program


def is_temporary(program: str) -> bool:
    path = os.path.realpath(program)
    if _RUNNER_CACHE.search(path):
        return True
    # Both tools tag their cache, wherever it is. uv tags ordinary environments too, so the
    # search starts above the environment.
    above = os.path.dirname(os.path.dirname(os.path.dirname(path)))
    return any(
        os.path.exists(os.path.join(folder, "CACHEDIR.TAG"))
        for folder in (above, os.path.dirname(above))
    )


def _finds_lasting_copy(program: str, path: str | None) -> bool:
    found = shutil.which(program, path=path)
    return found is not None and not is_temporary(found)
