"""Model-written text as queries see it. Where there is none, this costs one `stat`."""

import os
from typing import TYPE_CHECKING, Any

from graft.llm import store_path

if TYPE_CHECKING:
    from graft.index.view import View
    from graft.llm.reader import Reader


def texts_of(view: "View") -> "Reader | None":
    """The reader for a view, or None if nothing was ever written or `graft.deep.show` is off."""
    if "texts" not in vars(view):
        repo, reader = view.index.repo, None
        if os.path.exists(store_path(repo)) and repo.enabled("deep.show", True):
            from graft.llm.reader import open_reader

            reader = open_reader(view)
        vars(view)["texts"] = reader
    found: Reader | None = vars(view)["texts"]
    return found


def mark(written: dict[str, Any]) -> str:
    """What precedes model-written text wherever it is shown."""
    return "[model, stale]" if written["stale"] else "[model]"


def marked(written: dict[str, Any]) -> str:
    return f"{mark(written)} {written['summary']}"
