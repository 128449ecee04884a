"""How a Solidity import finds a file."""

from graft.languages.paths import SearchedRules
from graft.languages.rules import GONE, Module, folder_of, join

_GLOBALS = """
    abi addmod assert block blockhash ecrecover gasleft keccak256 msg mulmod now require revert
    ripemd160 selfdestruct sha256 tx type selector
"""


class SolidityRules(SearchedRules):
    implicit_self = True
    overloading = True
    inherits_constructors = False
    builtins = frozenset(_GLOBALS.split())

    def find_module(self, path: str, specifier: str) -> Module | None:
        if specifier.startswith("."):
            found = join(folder_of(path), specifier)
            if found in self.view.files:
                return Module((found,))
            # Dependencies are often submodules under `lib`, which may not be checked out.
            return None if {"lib", "node_modules"} & set(found.split("/")) else GONE
        # A remapping usually stands for a package's folder, or for the sources in it.
        package, _, rest = specifier.removeprefix("@").partition("/")
        for ending in (specifier, f"{package}/src/{rest}", f"{package}/contracts/{rest}"):
            if found := self.nearest(path, self.ending_in(ending)):
                return Module((found,))
        return None


RULES = SolidityRules
