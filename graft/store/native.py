"""The compiled cores of zstandard and sqlite3, without the Python around them.

That Python imports `platform` and `datetime`, which cost a warm query a twentieth of its time.
"""

import sys
from importlib import import_module, machinery
from typing import TYPE_CHECKING, Any


def _core(package: str, name: str) -> Any:
    """The package itself serves if it is already loaded, or is not laid out as expected."""
    outer = None if package in sys.modules else machinery.PathFinder.find_spec(package)
    folders = outer.submodule_search_locations if outer else None
    spec = machinery.PathFinder.find_spec(f"{package}.{name}", folders) if folders else None
    if spec is None or not isinstance(spec.loader, machinery.ExtensionFileLoader):
        return import_module(package)
    module = sys.modules[spec.name] = spec.loader.create_module(spec)
    spec.loader.exec_module(module)
    return module


if TYPE_CHECKING:
    import sqlite3

    import zstandard
else:
    zstandard = _core("zstandard", "backend_c")
    sqlite3 = import_module("_sqlite3" if sys.implementation.name == "cpython" else "sqlite3")

__all__ = ["sqlite3", "zstandard"]
