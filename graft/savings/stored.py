"""The ledger's JSON files, each of which names the version of its format."""

import json
from typing import Any

from graft.model.errors import GraftError
from graft.store.files import publish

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
    publish(path, json.dumps({**content, "version": VERSION}).encode(), durable=True)
