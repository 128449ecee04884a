"""The ledger's JSON files, each of which names the version of its format."""

import json
import os
from typing import Any

from graft.model.errors import GraftError

VERSION = 1


def load(path: str) -> dict[str, Any] | None:
    """None if there is no such file. One that cannot be understood is left as it is."""
    try:
        with open(path, "rb") as file:
            content = json.load(file)
    except FileNotFoundError:
        return None
    except ValueError:
        content = None
    if not isinstance(content, dict) or not isinstance(content.get("version"), int):
        raise GraftError(f"{path} is damaged; move it away to start afresh")
    if content["version"] > VERSION:
        raise GraftError(f"{path} was written by a newer graft; upgrade graft to read it")
    return content


def save(path: str, content: dict[str, Any]) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    draft = f"{path}.{os.getpid()}.tmp"
    with open(draft, "w", encoding="ascii") as file:
        json.dump({**content, "version": VERSION}, file)
        file.flush()
        os.fsync(file.fileno())
    os.replace(draft, path)
