"""The ledger's JSON files, each of which names the version of its format."""

import json
from typing import Any

from graft.model.errors import GraftError
from graft.store.files import publish

VERSION = 1


class Damaged(GraftError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} is damaged; restore it, or move it away to start afresh")


def load(path: str, shape: Any) -> dict[str, Any] | None:
    """None if there is no such file. One that cannot be understood is left as it is."""
    try:
        with open(path, "rb") as file:
            content = json.load(file)
    except FileNotFoundError:
        return None
    except ValueError:
        content = None
    if not isinstance(content, dict) or not isinstance(content.get("version"), int):
        raise Damaged(path)
    if content["version"] > VERSION:
        raise GraftError(f"{path} was written by a newer graft; upgrade graft to read it")
    if not fits(content, shape):
        raise Damaged(path)
    return content


def save(path: str, content: dict[str, Any]) -> None:
    publish(path, json.dumps({**content, "version": VERSION}).encode(), durable=True)


def fits(value: Any, shape: Any) -> bool:
    """A shape is a type, a list of one shape, or a dict of the fields that must be there."""
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(fits(value.get(k), s) for k, s in shape.items())
    if isinstance(shape, list):
        return isinstance(value, list) and all(fits(item, shape[0]) for item in value)
    return isinstance(value, shape)
