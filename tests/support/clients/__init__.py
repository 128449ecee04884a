"""Runs a real agent client against a scripted model, with no network but loopback."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

_IS_ROOT = os.name == "posix" and os.geteuid() == 0
OFFLINE = ["unshare", "--net", *([] if _IS_ROOT else ["--map-root-user"])]


def program(client):
    """Only a copy that was installed for these tests; never the developer's own."""
    folder = os.environ.get("AGENT_CLIENTS")
    # Both releases of OpenCode claim its name in .bin.
    path = "opencode-ai/bin/opencode.exe" if client == "opencode" else f".bin/{client}"
    return folder and shutil.which(f"{folder}/node_modules/{path}")


def why_not(client):
    if sys.platform != "linux":
        return "only Linux has the network namespaces that keep a client offline"
    if not program(client):
        return f"{client} is not installed for tests; source .ci/setup/agent-clients.sh"
    if not shutil.which("unshare") or subprocess.run([*OFFLINE, "true"]).returncode:
        return "there are no network namespaces here to keep the client offline"
    return ""


def converse(client, repo, prompt, *steps):
    """The body of each request that the model received, as JSON text, oldest first.

    The client's home folder is a copy of the repository's.
    """
    job = json.dumps([client, program(client), str(repo.root), prompt, steps])
    python = ["env", f"PYTHONPATH={Path(__file__).parents[2]}", sys.executable, "-P"]
    return json.loads(repo.ok(*OFFLINE, *python, "-m", "support.clients", job))
