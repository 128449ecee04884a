"""Elixir's modules are found by their full names, and its functions by name and arity."""

from collections.abc import Sequence

from graft.languages.rules import Rules


class ElixirRules(Rules):
    free_references = True
    namespaces = True
    overloading = True
    builtins = frozenset({"__struct__", "__info__", "module_info", "exception", "child_spec"})

    def visible(self, path: str, declared: str) -> Sequence[str]:
        return ("",)


RULES = ElixirRules
