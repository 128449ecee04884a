"""How PHP finds an included file. Names are found by their namespace, as an autoloader would."""

from collections.abc import Sequence

from graft.languages.paths import SearchedRules
from graft.languages.rules import Module, folder_of, join

_COMMON = """
    array_filter array_key_exists array_keys array_map array_merge array_values explode implode
    in_array is_array is_int is_string isset json_decode json_encode preg_match preg_replace sprintf
    str_replace strlen strpos strtolower substr trim
"""


class PhpRules(SearchedRules):
    duck_typed = True
    namespaces = True
    separate_calls = True
    builtins = frozenset(_COMMON.split())
    catch_all = ("__call", "__callStatic")

    def find_module(self, path: str, specifier: str) -> Module | None:
        if not specifier.startswith("./"):
            return None
        found = join(folder_of(path), specifier)
        if found not in self.view.files:
            found = self.nearest(path, self.ending_in(join("", specifier)))
        return Module((found,)) if found else None

    def visible(self, path: str, declared: str) -> Sequence[str]:
        return ("",)


RULES = PhpRules
