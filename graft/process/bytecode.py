"""Importing graft's own modules straight from their cached bytecode.

A command loads 100 to 350 small modules, and Python's general search for each takes a tenth of the
command's time. Whatever has no current bytecode is left to that search, which also writes it.
"""

import marshal
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType

_HEADER_BYTES = 16
_PACKAGE = "__init__"
_ENDING = f".{sys.implementation.cache_tag}.pyc"


class _Loader(SourceFileLoader):
    bytecode = b""

    def exec_module(self, module: ModuleType) -> None:
        code, self.bytecode = marshal.loads(self.bytecode), b""
        if code.co_filename == self.path:
            exec(code, vars(module))
        else:  # The installation has moved, and tracebacks should show where it is now.
            super().exec_module(module)


class Finder:
    def __init__(self, package: str, magic: bytes) -> None:
        """`magic` is the number with which this Python starts its bytecode files."""
        self._prefix, self._magic = package + ".", magic

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if not (name.startswith(self._prefix) and isinstance(path, list) and path):
            return None
        folder, stem = path[0], name.rpartition(".")[2]
        return self._find(name, folder, stem) or self._find(name, folder + os.sep + stem, _PACKAGE)

    def _find(self, name: str, folder: str, stem: str) -> ModuleSpec | None:
        source = f"{folder}{os.sep}{stem}.py"
        cached = f"{folder}{os.sep}__pycache__{os.sep}{stem}{_ENDING}"
        try:
            status = os.stat(source)
            with open(cached, "rb", buffering=0) as file:
                data = file.read()
        except OSError:
            return None
        # PEP 552: no flags, then the source's time and size.
        stamp = int(status.st_mtime) << 32 | status.st_size << 64
        if data[:_HEADER_BYTES] != self._magic + stamp.to_bytes(12, "little", signed=True):
            return None
        loader = _Loader(name, source)
        loader.bytecode = data[_HEADER_BYTES:]
        spec = ModuleSpec(name, loader, origin=source)
        spec.has_location, spec.cached = True, cached
        spec.submodule_search_locations = [folder] if stem == _PACKAGE else None
        return spec


def install() -> None:
    """For graft's own programs. One that uses the API keeps its imports as they are."""
    from _frozen_importlib_external import MAGIC_NUMBER  # `importlib.util` is slow to import.

    if not (sys.flags.optimize or sys.pycache_prefix):
        sys.meta_path.insert(0, Finder("graft", MAGIC_NUMBER))
