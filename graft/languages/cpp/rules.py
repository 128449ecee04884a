"""C++'s namespaces, and the standard types through which a project's own types pass."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from graft.languages.c.rules import CRules
from graft.languages.rules import Library, enclosing

_STANDARD = """
    decltype noexcept static_assert std typeid string vector map set unordered_map pair unique_ptr
    shared_ptr
"""


class CppRules(CRules):
    separate_types = False
    implicit_self = True
    overloading = True
    extensions = True
    pointers = True
    inherits_constructors = False
    builtins = CRules.builtins | frozenset(_STANDARD.split())
    protocols: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "<enter>": ("operator->",),
        "<item>": ("operator[]",),
        "<call>": ("operator()",),
    }
    library: ClassVar[Library] = {
        "unique_ptr shared_ptr intrusive_ptr auto_ptr scoped_refptr QScopedPointer QSharedPointer "
        "QPointer optional expected StatusOr reference_wrapper atomic iterator": (
            "T",
            {"<enter> <item> get release value value_or data load": "T"},
        ),
        "weak_ptr": ("T", {"lock": "shared_ptr[T]"}),
        "vector deque list forward_list array span set unordered_set multiset queue stack "
        "priority_queue initializer_list QList QVector": (
            "T",
            {
                "<each> <item> at front back top data emplace_back": "T",
                "begin end rbegin cbegin find lower_bound": "iterator[T]",
            },
        ),
        "map unordered_map multimap flat_hash_map": (
            "K V",
            {
                "<each>": "pair[K, V]",
                "<item> at": "V",
                "begin end find lower_bound upper_bound": "iterator[pair[K, V]]",
            },
        ),
        "pair": ("A B", {"first": "=A", "second": "=B"}),
        "": ("", {"std.move std.forward": "(T) -> T"}),
    }

    def is_own(self, dotted: str) -> bool:
        """Projects reopen these namespaces to specialise a template."""
        return not dotted.startswith(("std.", "boost.", "absl.", "fmt.", "testing."))

    def visible(self, path: str, declared: str) -> Sequence[str]:
        return enclosing(declared)


RULES = CppRules
