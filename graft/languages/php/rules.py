"""How PHP finds an included file. Names are found by their namespace, as an autoloader would."""

from collections.abc import Sequence
from typing import ClassVar

from graft.languages.paths import SearchedRules
from graft.languages.rules import Module, folder_of, join
from graft.model.facts import ANY_MEMBER, EACH, ITEM

_COMMON = """
    array_filter array_key_exists array_keys array_map array_merge array_values array_walk
    array_reduce array_reverse array_slice array_unique array_pop array_shift current end reset
    usort uasort define defined function_exists explode implode
    in_array is_array is_int is_string isset json_decode json_encode preg_match preg_replace sprintf
    str_replace strlen strpos strtolower substr trim array_any array_all array_find array_splice
    array_diff array_diff_key array_intersect array_intersect_key array_change_key_case array_chunk
    array_combine array_replace array_first array_last next prev iterator_to_array call_user_func
    call_user_func_array
"""


class PhpRules(SearchedRules):
    duck_typed = open_members = open_traits = True
    namespaces = True
    separate_calls = computed_fields = True
    callable_values = False
    builtins = frozenset(_COMMON.split())
    sets_any_field = rb"\$this->[{$]"
    catch_all = ("__call", "__callStatic")
    protocols: ClassVar = {
        "<call>": ("__invoke",),
        ITEM: ("offsetGet",),
        EACH: ("getIterator",),
        ANY_MEMBER: (ANY_MEMBER,),
    }
    library: ClassVar = {
        "array": ("V", {"<each> <item>": "V"}),
        "Generator Iterator IteratorAggregate Traversable ArrayIterator ArrayObject WeakMap": (
            "K V",
            {"<each> <item> current offsetGet": "V", "getArrayCopy": "array[V]"},
        ),
        "Collection ArrayCollection": (
            "K V",
            {
                "<each> <item> current first last get offsetGet": "V",
                "each filter reject sortBy values": "((V) -> R) -> Self",
                "map": "((V) -> R) -> Collection[K, R]",
                "all toArray": "array[V]",
            },
        ),
        "SplObjectStorage": ("K V", {"<each> current": "K", "<item> offsetGet getInfo": "V"}),
        "SplDoublyLinkedList SplQueue SplStack SplFixedArray SplHeap": (
            "V",
            {"<each> <item> current top bottom pop shift dequeue extract": "V"},
        ),
        "SplPriorityQueue": ("K V", {"<each> current top extract": "V"}),
        "WeakReference": ("T", {"get": "T"}),
        "MockBuilder": (
            "T",
            {"getMock getMockForAbstractClass getMockForTrait": "T", ANY_MEMBER: "Self"},
        ),
        "ObjectProphecy": ("T", {"reveal": "T"}),
        "": (
            "",
            {
                "array_map": "((T) -> R, array[T]) -> array[R]",
                "array_filter array_walk usort uasort array_any array_all": (
                    "(array[T], (T, T) -> R) -> array[T]"
                ),
                "array_values array_reverse array_slice array_splice array_unique array_diff "
                "array_diff_key array_intersect array_intersect_key array_change_key_case "
                "iterator_to_array": "(array[T]) -> array[T]",
                "array_find": "(array[T], (T) -> R) -> T",
                "array_chunk": "(array[T]) -> array[array[T]]",
                "array_combine": "(array[K], array[T]) -> array[T]",
                "array_pop array_shift array_first array_last current end reset next prev": (
                    "(array[T]) -> T"
                ),
                "ArrayIterator": "(array[T]) -> ArrayIterator[K, T]",
                "ArrayObject": "(array[T]) -> ArrayObject[K, T]",
                "call_user_func call_user_func_array": "(() -> R) -> R",
            },
        ),
    }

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
