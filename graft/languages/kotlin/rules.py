"""Which names Kotlin sees without an import, and the collections that its types pass through."""

from typing import ClassVar

from graft.languages.java.library import JDK, LISTS, MAPS, QUEUES, SETS, SUPERTYPES
from graft.languages.java.rules import JAVA_LANG, JavaRules
from graft.model.facts import EACH, ITEM, THIS

_DEFAULT_IMPORTS = """AbstractList Annotation Any Array ArrayDeque ArrayList BooleanArray ByteArray
Char CharArray Charsets ClosedRange Collection Comparator DeprecationLevel DoubleArray DslMarker
FloatArray HashMap HashSet Int IntArray IntRange Iterator JvmField JvmInline JvmName JvmOverloads
JvmStatic Lazy LinkedHashMap LinkedHashSet List LongArray LongRange Map MutableCollection
MutableIterator MutableList MutableMap MutableSet NoSuchElementException Nothing OptIn Pair
PublishedApi Regex ReplaceWith Result Retention Sequence Set ShortArray Suppress Synchronized TODO
Target Throws Transient Triple UByte UInt ULong UShort Unit Volatile also apply arrayListOf arrayOf
arrayOfNulls assert buildList buildMap buildSet buildString byteArrayOf charArrayOf check
checkNotNull compareBy emptyArray emptyList emptyMap emptySequence emptySet error generateSequence
hashMapOf hashSetOf intArrayOf javaClass lazy let linkedMapOf listOf listOfNotNull mapOf maxOf minOf
mutableListOf mutableMapOf mutableSetOf print println readLine readln repeat require requireNotNull
run runCatching sequence sequenceOf setOf synchronized takeIf takeUnless to use with"""
_COLLECTIONS = (
    "MutableList MutableSet MutableCollection MutableIterable Array array Sequence Flow StateFlow "
    f"MutableStateFlow Collection {LISTS} {SETS} {QUEUES}"
)


class KotlinRules(JavaRules):
    extensions = open_extensions = falls_through = callable_values = imported_extensions = True
    builtins = frozenset(f"{JAVA_LANG} {_DEFAULT_IMPORTS}".split())
    protocols: ClassVar = {
        EACH: ("iterator",),
        "<next>": ("next",),
        ITEM: ("get",),
        "<call>": ("invoke",),
    }
    supertypes: ClassVar = {
        **SUPERTYPES,
        "MutableList ArrayList": "MutableList List MutableCollection Collection Iterable",
        "MutableSet": "Set MutableCollection Collection Iterable",
        "MutableMap": "Map",
        "MutableStateFlow StateFlow SharedFlow": "StateFlow SharedFlow Flow",
        "Int": "Integer Long Short Byte Number",
    }
    conversions = frozenset({"Long", "Short", "Byte"})
    library: ClassVar = {
        **JDK,
        THIS: ("T F", {"<call> invoke": "=F"}),
        "Int Long Double Boolean Char Unit": ("", {}),
        f"Iterable {_COLLECTIONS}": (
            "T",
            {
                "<each> <item> get getOrNull elementAt random removeAt removeFirst removeLast": "T",
                "value": "=T",
                "first firstOrNull last lastOrNull single singleOrNull find findLast maxBy minBy "
                "maxByOrNull minByOrNull": "((T) -> R) -> T",
                "filter filterNot filterNotNull sortedBy sortedByDescending sortedWith sorted "
                "distinct distinctBy take takeWhile drop dropWhile dropLast onEach reversed "
                "asReversed asSequence asIterable toList toSet toMutableList toMutableSet "
                "toTypedArray orEmpty plus minus": "((T) -> R) -> List[T]",
                "map mapNotNull": "((T) -> R) -> List[R]",
                "mapIndexed": "((Int, T) -> R) -> List[R]",
                "flatMap": "((T) -> List[R]) -> List[R]",
                "forEach any all none count sumOf maxOf minOf indexOfFirst indexOfLast removeAll "
                "collect associate joinToString sortBy": "((T) -> R) -> Unit",
                "forEachIndexed": "((Int, T) -> R) -> Unit",
                "associateBy": "((T) -> K) -> Map[K, T]",
                "associateWith": "((T) -> V) -> Map[T, V]",
                "groupBy": "((T) -> K) -> Map[K, List[T]]",
                "partition": "((T) -> R) -> tuple[List[T], List[T]]",
                "withIndex": "List[tuple[Int, T]]",
                "fold": "(R, (R, T) -> R) -> R",
            },
        ),
        f"MutableMap {MAPS}": (
            "K V",
            {
                "<each>": "Entry[K, V]",
                "forEach any all none count": "((Entry[K, V], V) -> R) -> Unit",
                "filter filterNot toMap toMutableMap": "((Entry[K, V]) -> R) -> Self",
                "map mapNotNull": "((Entry[K, V]) -> R) -> List[R]",
                "mapValues": "((Entry[K, V]) -> R) -> Map[K, R]",
                "<item> get getValue getOrPut getOrElse remove": "V",
                "keys": "=Set[K]",
                "values": "=List[V]",
                "entries": "=Set[Entry[K, V]]",
            },
        ),
        "Pair Entry": ("A B", {"first key": "=A", "second value": "=B"}),
        "Result Deferred": ("T", {"getOrThrow getOrNull await": "T"}),
        "KClass": ("T", {"java": "=Class[T]"}),
        "": (
            "",
            {
                **JDK[""][1],
                "listOf listOfNotNull mutableListOf arrayListOf setOf mutableSetOf arrayOf "
                "sequenceOf flowOf MutableStateFlow": "(T) -> List[T]",
                "lazy run remember runBlocking coroutineScope": "(() -> T) -> T",
                "withContext synchronized": "(C, () -> T) -> T",
                "runCatching async": "(() -> T) -> Result[T]",
                "requireNotNull checkNotNull": "(T) -> T",
            },
        ),
    }

    def provides(self, path: str, name: str) -> bool:
        # A script's host gives it names of its own.
        return name in self.builtins or path.endswith(".kts")

    @staticmethod
    def surely_lacks(dotted: str, name: str) -> bool:
        # The standard library extends the JDK's types.
        return False


RULES = KotlinRules
