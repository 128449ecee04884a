"""Ruby's collections, through which a repository's own types pass."""

from graft.languages.rules import Library
from graft.model.facts import ANYTHING, TYPE

SUPERTYPES = {
    ANYTHING: "Object Kernel",
    TYPE: "Class Module",
    "Array Hash Set": "Enumerable",
    "Minitest.Test": "Minitest.Assertions",
    "Minitest.Spec ActiveSupport.TestCase": "Minitest.Test",
    "Test.Unit.TestCase": "Test.Unit.Assertions",
    "ActionDispatch.IntegrationTest ActionDispatch.SystemTestCase ActionController.TestCase "
    "ActionMailer.TestCase ActionView.TestCase ActiveJob.TestCase": "ActiveSupport.TestCase",
}
"""The outside classes and modules that projects reopen, by what derives from them."""

RETURNING_ERRORS = frozenset({"assert_raise", "assert_raises"})
"""Assertions that give back the error whose class they are given."""

ENUMERABLE = {
    "<each> [] at fetch first last pop shift sample min max find detect min_by max_by delete "
    "delete_at": "((T) -> R) -> T",
    "each each_entry each_with_index with_index reverse_each select select! filter filter! "
    "find_all reject reject! delete_if keep_if sort sort! sort_by sort_by! uniq uniq! compact "
    "compact! reverse reverse! rotate shuffle drop take take_while drop_while values_at entries "
    "to_a to_ary to_set lazy - + | & << push unshift concat": "((T) -> R) -> Self",
    "map map! collect collect! filter_map": "((T) -> R) -> Array[R]",
    "flat_map": "((T) -> Array[R]) -> Array[R]",
    "any? all? none? one? count sum index find_index join size length empty? include?": (
        "((T) -> R) -> Object"
    ),
    "each_with_object": "(A, (T, A) -> R) -> A",
    "inject reduce": "((A, T) -> R) -> R",
    "group_by": "((T) -> K) -> Hash[K, Array[T]]",
    "index_by": "((T) -> K) -> Hash[K, T]",
    "partition each_slice": "((T) -> R) -> Array[Array[T]]",
}

LIBRARY: Library = {
    "Array Set Enumerable": ("T", ENUMERABLE),
    ANYTHING: (
        "T",
        {"map collect filter_map": "((T) -> R) -> Array[R]", "synchronize": "(() -> R) -> R"},
    ),
    "Hash": (
        "K V",
        {
            "[] fetch delete": "V",
            "each each_pair select filter reject delete_if": "((K, V) -> R) -> Self",
            "any? all? none? count sum size length empty? key?": "((K, V) -> R) -> Object",
            "each_value": "((V) -> R) -> Self",
            "each_key": "((K) -> R) -> Self",
            "map": "((K, V) -> R) -> Array[R]",
            "transform_values": "((V) -> R) -> Hash[K, R]",
            "keys": "Array[K]",
            "values values_at": "Array[V]",
            "merge merge! update slice except compact": "Self",
        },
    ),
}
