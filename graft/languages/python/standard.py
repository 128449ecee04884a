"""What the standard library's common base classes provide, asked of the library itself."""

from importlib import import_module
from typing import NamedTuple

_MODULES = frozenset(
    {"abc", "argparse", "builtins", "collections", "collections.abc", "contextlib", "enum", "io"}
    | {"json", "logging", "queue", "string", "textwrap", "threading", "typing", "unittest"}
)
"""Importing these has no effect, and their classes do not look methods up in odd ways."""


def surely_lacks(dotted: str, name: str) -> bool:
    module, _, short = dotted.replace("/", ".").rpartition(".")
    if (module or "builtins") not in _MODULES or name.startswith("__"):
        return False
    base = getattr(import_module(module or "builtins"), short, None)
    if base is NamedTuple:
        return not name.startswith("_") and not hasattr(tuple, name)
    base = getattr(base, "__origin__", base)
    if not isinstance(base, type):
        return False
    return not hasattr(base, name) and not any(
        name in vars(each) or "__getattr__" in vars(each) for each in base.__mro__
    )
