"""graft mcp"""

import os
import sys
from typing import Any

from graft import __version__
from graft.index.context import Context
from graft.install.assets import message
from graft.mcp import protocol
from graft.mcp.tools import Toolbox
from graft.model.command import Command, Param
from graft.model.errors import GraftError

REVISIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
"""Of the protocol, newest first. For a server with tools alone they do not differ."""


def run(context: Context, root: str | None) -> None:
    # A host with no workspace open passes its placeholder as it is.
    if root is None or root.startswith("${"):
        root = "."
    folder = os.path.abspath(os.path.join(context.cwd, os.path.expanduser(root)))
    if not os.path.isdir(folder):
        raise GraftError(f"{folder} is not a folder; give --root the repository's path")
    # Whatever else is printed, by us or by a child, must not land among the messages.
    with os.fdopen(os.dup(1), "wb") as channel:
        os.dup2(2, 1)

        def send(line: bytes) -> None:
            channel.write(line)
            channel.flush()

        toolbox = Toolbox(folder)
        methods: protocol.Methods = {
            "initialize": _greet,
            "ping": lambda params: {},
            "tools/list": lambda params: {"tools": toolbox.describe()},
            "tools/call": toolbox.call,
        }
        try:
            protocol.serve(sys.stdin.buffer, send, methods)
        finally:
            toolbox.close()


def _greet(params: dict[str, Any]) -> dict[str, Any]:
    wanted = params.get("protocolVersion")
    return {
        "protocolVersion": wanted if wanted in REVISIONS else REVISIONS[0],
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "graft", "version": __version__},
        "instructions": message("server"),
    }


COMMAND = Command(
    run,
    None,
    (Param("root", str, "Serve this repository, wherever the host starts us.", metavar="DIR"),),
    description=(
        "Eight read-only tools, each answering for the work tree as it is at the call. "
        "graft init registers the server with your agents."
    ),
    examples=("graft mcp", "graft mcp --root ~/src/shop"),
)
