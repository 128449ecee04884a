"""The shims, settings fragments and guidance text that ship with graft."""

import os
from functools import cache

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


@cache
def asset(name: str) -> str:
    """The text of a file under `githooks/` or `agent-hooks/`, from the wheel or the checkout."""
    path = os.path.join(_PACKAGE, "assets", name)
    if not os.path.exists(path):
        path = os.path.join(os.path.dirname(_PACKAGE), name)
    with open(path, encoding="utf-8") as file:
        return file.read()


def guidance() -> str:
    return asset("agent-hooks/text/guidance.md").strip()


def section(file: str, name: str) -> str:
    """The text under one `[name]` line of a file in `agent-hooks/text/`."""
    rest = asset(f"agent-hooks/text/{file}.ini").partition(f"\n[{name}]\n")[2]
    return rest.partition("\n[")[0].strip()


def message(name: str, **values: object) -> str:
    return section("messages", name).format(**values)
