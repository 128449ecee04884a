"""The compiled cores of zstandard and sqlite3, without the Python around them.

That Python imports `platform` and `datetime`, which cost a warm query a twentieth of its time.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from graft.process.extensions import compiled_core

if TYPE_CHECKING:
    import sqlite3

    import zstandard
else:
    zstandard = compiled_core("zstandard", "backend_c")
    sqlite3 = import_module("_sqlite3" if sys.implementation.name == "cpython" else "sqlite3")

__all__ = ["sqlite3", "zstandard"]
