"""Imports that one file makes for others, such as C#'s `global using`."""

from typing import TYPE_CHECKING

from graft.languages.rules import Files
from graft.model.facts import ALIASES, FILE

if TYPE_CHECKING:
    from graft.languages.builder import Builder

SHARED_IMPORT, SHARED = "<shared import>", "<shared>"
"""Such an import binds the first name to its member of the second, so it has a key."""


def share_import(builder: "Builder", value: int) -> None:
    """Record a star import that serves other files too."""
    builder.bind(SHARED_IMPORT, builder.member(value, SHARED), FILE)


def shared_imports(view: Files, language: str) -> list[tuple[str, int]]:
    """Each such import's file and expression."""
    found = []
    for path in view.having(ALIASES + SHARED):
        exprs, bindings, _ = view.links(path)
        if view.language(path) == language:
            found += [(path, exprs[e][1]) for _, n, e in bindings if n == SHARED_IMPORT]
    return found
