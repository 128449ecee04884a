"""How an OCaml module's name finds its file, by the libraries that `dune` files declare."""

import re
from collections.abc import Iterable
from functools import cached_property

from graft.languages.paths import SearchedRules
from graft.languages.rules import GONE, Module, ancestors, folder_of, join

_STDLIB = """
    Arg Array Buffer Bytes Char Filename Float Format Fun Hashtbl Int Int32 Int64 Lazy List Map
    Option Printexc Printf Queue Random Result Seq Set Stack Stdlib Str String Sys Unix
"""
_STANDARD = frozenset(_STDLIB.split())
_LIBRARY = re.compile(r"\(library\s(?:[^()]|\((?!name\s)[^()]*\))*\(name\s+(\w+)")


class OcamlRules(SearchedRules):
    separate_types = True
    checks_arguments = False

    @cached_property
    def _stanzas(self) -> dict[str, str]:
        found = (path for path in self.view.manifests if path.rpartition("/")[2] == "dune")
        return {folder_of(path): self.text(path) for path in found}

    @cached_property
    def _libraries(self) -> dict[str, str]:
        """The folder behind each library's module."""
        return {
            _capital(name): folder
            for folder, text in self._stanzas.items()
            for name in _LIBRARY.findall(text)
        }

    def _file(self, folder: str, name: str) -> str:
        choices = (
            join(folder, stem + end)
            for stem in (name[0].lower() + name[1:], name)
            for end in (".ml", ".cppo.ml")
        )
        return next((each for each in choices if each in self.view.files), "")

    def find_module(self, path: str, specifier: str) -> Module | None:
        """The empty specifier holds the names that nothing binds."""
        if not specifier:
            return None if self.view.has_errors(path) else GONE
        found = self._file(folder_of(path), specifier)
        if found and found != path.removesuffix("i"):
            return Module((found,))
        if specifier in _STANDARD:
            return None
        if (folder := self._libraries.get(specifier)) is not None:
            main = self._file(folder, specifier)
            return None if main == path else Module((main,)) if main else Module((), folder)
        named = self.ending_in(specifier[0].lower() + specifier[1:] + ".ml")
        found = self.nearest(path, (each for each in named if self._is_exposed(path, each)))
        return Module((found,)) if found and found != path.removesuffix("i") else None

    def _is_exposed(self, path: str, other: str) -> bool:
        """Whether a file's module can be named without its library's."""
        home = next((each for each in ancestors(other) if each in self._stanzas), None)
        if home is None or "(wrapped false)" in self._stanzas[home]:
            return True
        return "include_subdirs" in self._stanzas[home] and home in ancestors(path)

    def submodule(self, module: Module, name: str) -> Module | None:
        found = self._file(module.folder, name) if module.folder is not None else ""
        return Module((found,)) if found and name[0].isupper() else None

    def import_keys(self, path: str) -> Iterable[str]:
        name = _capital(path.rpartition("/")[2].partition(".")[0])
        return (name, "@" + name)


def _capital(name: str) -> str:
    return name[:1].upper() + name[1:]


RULES = OcamlRules
