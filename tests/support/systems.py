"""Skipping what a system cannot do, with the reason."""

import os
import shutil
import sys

import pytest

IS_WINDOWS = sys.platform == "win32"
if IS_WINDOWS:
    import ctypes

    IS_WINE = hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")
else:
    IS_WINE = False
CONFIG = "AppData/Roaming" if IS_WINDOWS else ".config"
"""Where programs keep their settings, from the home folder."""
ODD_BYTE = "\udcff" if sys.platform == "linux" else "ÿ"
"""For a file's name. Only Linux allows a byte there that is not UTF-8."""

windows_only = pytest.mark.skipif(not IS_WINDOWS, reason="it is about Windows")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it is about Linux")
forking = pytest.mark.skipif(sys.platform != "linux", reason="graft forks only on Linux")
signals = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no POSIX signals")
modes = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no permission bits")
odd_names = pytest.mark.skipif(IS_WINDOWS, reason="Windows allows no such character in a name")
scripts = pytest.mark.skipif(IS_WINDOWS, reason="Windows cannot start a script by its #! line")
git_hooks = pytest.mark.skipif(IS_WINE, reason="wine has no sh for git's hooks and filters")


def open_terminal(size=None):
    """The two ends of a pseudo-terminal."""
    termios = pytest.importorskip("termios", reason="Windows has no pseudo-terminals")
    ours, theirs = os.openpty()
    if size:
        termios.tcsetwinsize(theirs, size)
    return ours, theirs


def not_installed(program, remedy=""):
    """The reason to skip for want of a program."""
    if IS_WINE:
        return f"wine cannot run the host's {program}, and none for Windows is set up"
    return f"{program} is not installed{remedy and '; '}{remedy}"


def require_tool(name):
    """Git for Windows brings sh and its tools, which wine cannot run."""
    if IS_WINE and not os.path.dirname(name) and not shutil.which(name):
        pytest.skip(f"wine has no {name}")


def _no_link(target, link, *arguments, **options):
    # pytest tries to link to its newest temporary folder.
    if not str(link).endswith("current"):
        pytest.skip("wine cannot make symbolic links")


if IS_WINE:
    os.symlink = _no_link
