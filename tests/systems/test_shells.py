"""The one command that committed wiring has for every shell."""

import os
import shutil
import subprocess

import pytest
from support.systems import IS_WINDOWS, not_installed

from graft import system
from graft.install.checkup.probes import in_shell
from graft.install.launcher import ANY_SHELL, SPLICED, installed_program

SHELLS = ["cmd", "powershell", "git bash"] if IS_WINDOWS else ["sh", "bash", "zsh", "powershell"]


def command_line(shell, form):
    if shell == "powershell":
        found = shutil.which("pwsh") or shutil.which("powershell")
    else:
        found = system.git_shell() if shell == "git bash" else shutil.which(shell)
    if not found:
        pytest.skip(not_installed(shell))
    if shell in ("sh", "bash", "zsh"):
        return [found, "-c", form.portable.format("hook")]
    return in_shell(shell, form.portable.format("hook"), "")


@pytest.mark.parametrize("installed", [True, False])
@pytest.mark.parametrize("form", [ANY_SHELL, SPLICED], ids=["any", "spliced"])
@pytest.mark.parametrize("shell", SHELLS)
def test_a_hook_answers_or_is_silent_and_exits_0(shop, shell, form, installed):
    if (shell, form) == ("cmd", SPLICED):
        pytest.skip("no host gives this form to cmd")
    argv, before = command_line(shell, form), shop.files()
    folder = shop.at("../Program Files (x86)").root
    if installed:
        shop.ask("build")
        shutil.copy(installed_program(), folder)
    others = [each for each in os.get_exec_path() if not shutil.which("graft", path=each)]
    env = {name: value for name, value in os.environ.items() if name.startswith("DOTNET")}
    env |= shop.env | {"PATH": os.pathsep.join([str(folder), *others])}
    env["POWERSHELL_TELEMETRY_OPTOUT"] = "1"
    payload = b'{"hook_event_name": "SessionStart", "session_id": "one"}'
    done = subprocess.run(argv, cwd=shop.root, env=env, input=payload, capture_output=True)
    assert done.returncode == 0
    assert done.stdout.count(b"additionalContext") == 1 if installed else done.stdout == b""
    assert shop.files() == before
