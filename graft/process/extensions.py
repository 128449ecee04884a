"""Loading a package's compiled core without the Python around it, which can take far longer."""

import sys
from importlib import import_module, machinery
from typing import Any


def compiled_core(package: str, name: str) -> Any:
    """The package itself serves if it is already loaded, or is not laid out as expected."""
    outer = None if package in sys.modules else machinery.PathFinder.find_spec(package)
    folders = outer.submodule_search_locations if outer else None
    spec = machinery.PathFinder.find_spec(f"{package}.{name}", folders) if folders else None
    if spec is None or not isinstance(spec.loader, machinery.ExtensionFileLoader):
        return import_module(package)
    if spec.name not in sys.modules:
        sys.modules[spec.name] = spec.loader.create_module(spec)
        spec.loader.exec_module(sys.modules[spec.name])
    return sys.modules[spec.name]
