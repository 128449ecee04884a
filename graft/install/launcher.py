"""How wiring starts graft: by its name, or from the folder that this copy is installed in."""

import os
import re
import shlex
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import PureWindowsPath
from typing import NamedTuple

from graft import system

FILE_NAME = "graft" + system.EXECUTABLE_SUFFIX
# Where uvx and `pipx run` unpack the environments that they may delete at any time.
_RUNNER_CACHE = re.compile(
    r"/(archive|environments|builds)-v\d+/|/pipx/\.cache/|(?i:caches?)/pipx/"
)
_PREFIX = re.compile(r"""PATH=((?:[\w@%+=:,./-]|'[^']*'|"'")+):"\$PATH" """)
_STANDBY_VARIABLE = "GRAFT_STANDBY"
_STANDBY = (
    "grep -qs 'graft hook' \"${CLAUDE_PROJECT_DIR:-.}/.claude/settings.json\" "
    f"&& command -v graft >/dev/null || {_STANDBY_VARIABLE}=1 "
)
"""Leaves the event to the project's shared hooks, if Claude Code runs them and they find graft."""


class Form(NamedTuple):
    """A command line that exits 0, even without graft. Each text takes the subcommand."""

    portable: str
    for_sh: str = "graft {0} 2>/dev/null || true"
    """It follows a setting of PATH."""
    guard: str = ""
    """It precedes that setting."""


# sh takes `${null-/dev/null}` for /dev/null, and PowerShell for an unset variable, which is its
# way to discard. Both stop at the `#`. cmd cannot open that file, and goes on after the `&`.
ANY_SHELL = Form("graft {0} 2>${{null-/dev/null}}; exit 0 # & graft {0} 2>nul & exit 0")
STANDBY = ANY_SHELL._replace(guard=_STANDBY)
# Cursor has PowerShell pipe the payload to the first command, and sh give it to the last one as a
# here-document. sh skips the first, since it cannot write to `/`, and knows no `Exit`.
_IN_ONE_PIECE = "sh -c 'graft {0} 2>/dev/null || true'"
SPLICED = Form(
    "graft {0} 2>${{null-/dev/null}} 3>${{null-/}}; Exit 0 2>${{null-/dev/null}}; " + _IN_ONE_PIECE,
    _IN_ONE_PIECE,
)


class Launcher(NamedTuple):
    folder: str
    """Where the program is. Empty when wiring must leave that to PATH."""
    portable: bool = False
    """The wiring is for other machines too, so a path that is in it has to go."""

    @property
    def program(self) -> str:
        return os.path.join(self.folder, FILE_NAME) if self.folder else "graft"

    @property
    def path_setting(self) -> str:
        """Shell that looks in our folder first. Empty on Windows, whose hosts may not run sh."""
        if system.IS_WINDOWS or not self.folder:
            return ""
        return f'PATH={shlex.quote(self.folder)}:"$PATH"'

    def shell(self, subcommand: str, form: Form = ANY_SHELL) -> str:
        if not self.path_setting:
            return form.portable.format(subcommand)
        return f"{form.guard}{self.path_setting} {form.for_sh.format(subcommand)}"

    def keeps_program(self, program: str) -> bool:
        """Whether a program that is wired already can stay."""
        if self.portable:
            return not is_absolute(program)
        return program == self.program or self._accepts(system.find_program(program))

    def keeps_folders(self, folders: list[str]) -> bool:
        """Whether the folders that wiring searches before PATH can stay."""
        if self.portable:
            return not folders
        wanted = [self.folder] if self.path_setting else []
        found = system.find_program("graft", path=os.pathsep.join(folders) or None)
        return folders == wanted or self._accepts(found)

    def _accepts(self, found: str | None) -> bool:
        """A copy that is neither this one nor the one on PATH may be of an older release."""
        if found is None or is_temporary(found):
            return False
        own = filter(None, (self.folder and self.program, system.find_program("graft")))
        return not self.folder or any(os.path.samefile(found, each) for each in own)

    def keeps_shell(self, command: str, subcommand: str, form: Form = ANY_SHELL) -> bool:
        folders = folders_of(command)
        is_current = bool(folders) or command == form.portable.format(subcommand)
        return is_current and self.keeps_folders(folders)


PORTABLE = Launcher("", portable=True)


def is_wired(command: str, subcommand: str) -> bool:
    """Whether `init` wrote a command. One that merely calls graft is its author's."""
    texts = (text for form in (ANY_SHELL, SPLICED) for text in (form.portable, form.for_sh))
    return any(unprefixed(command) == text.format(subcommand) for text in texts)


def is_graft(program: object) -> bool:
    return PureWindowsPath(str(program)).name.lower() in ("graft", "graft.exe")


def is_absolute(program: str) -> bool:
    """On any system, since the wiring may be a teammate's."""
    return bool(PureWindowsPath(program).root)


def unprefixed(command: str) -> str:
    """A wired shell command without its setting of PATH."""
    prefix = _PREFIX.match(rest := command.removeprefix(_STANDBY))
    return rest[prefix.end() :] if prefix else command


def folders_of(command: str) -> list[str]:
    """The folders in which a wired shell command looks for graft before it tries PATH."""
    prefix = _PREFIX.match(command.removeprefix(_STANDBY))
    return shlex.split(prefix[1]) if prefix else []


def may_have_set_path(settings: Iterable[bytes]) -> bool:
    """Whether the hook that is running may have been given its folder by one of some settings."""
    lines = (line for text in settings for line in text.splitlines())
    return _STANDBY_VARIABLE in os.environ or any(
        b'$PATH\\" graft hook' in line and _STANDBY_VARIABLE.encode() not in line for line in lines
    )


def installed_program() -> str:
    """This copy's `graft`, by the name that PATH gives it if it has one. Empty if temporary."""
    started = os.path.abspath(sys.argv[0])
    is_script = os.path.basename(started).removesuffix(".exe") in ("graft", "git-graft")
    folder = os.path.dirname(started) if is_script else sysconfig.get_path("scripts")
    program = os.path.join(folder, FILE_NAME)
    if not os.access(program, os.X_OK) or is_temporary(program):
        return ""
    on_path = system.find_program("graft")
    return os.path.abspath(on_path) if on_path and os.path.samefile(on_path, program) else program


def is_temporary(program: str) -> bool:
    path = os.path.realpath(program)
    if _RUNNER_CACHE.search(path.replace(os.sep, "/")):
        return True
    # Both tools tag their cache, wherever it is. uv tags ordinary environments too, so the
    # search starts above the environment.
    above = os.path.dirname(os.path.dirname(os.path.dirname(path)))
    return any(
        os.path.exists(os.path.join(folder, "CACHEDIR.TAG"))
        for folder in (above, os.path.dirname(above))
    )
