"""Which names Kotlin sees without an import."""

from typing import ClassVar

from graft.languages.java.rules import JAVA_LANG, JavaRules
from graft.languages.kotlin.library import CLOSED, FINAL, NUMBERS, STANDARD, WIDER
from graft.model.facts import EACH, ITEM

_DEFAULT_IMPORTS = """AbstractCollection AbstractIterator AbstractList AbstractMap
AbstractMutableCollection AbstractMutableList AbstractMutableMap AbstractMutableSet AbstractSet
Annotation AnnotationRetention AnnotationTarget Any Array ArrayDeque ArrayList BooleanArray
BuilderInference ByteArray Char CharArray CharCategory CharRange Charsets ClosedFloatingPointRange
ClosedRange Collection Comparator ConcurrentModificationException ConsistentCopyVisibility
DeprecationLevel DoubleArray DslMarker ExperimentalStdlibApi ExperimentalUnsignedTypes
ExposedCopyVisibility FileAlreadyExistsException FloatArray Function Grouping HashMap HashSet
IndexedValue Int IntArray IntProgression IntRange Iterator JvmDefault JvmDefaultWithCompatibility
JvmField JvmInline JvmMultifileClass JvmName JvmOverloads JvmRecord JvmStatic JvmSuppressWildcards
JvmSynthetic JvmWildcard KotlinVersion Lazy LazyThreadSafetyMode LinkedHashMap LinkedHashSet List
ListIterator LongArray LongRange Map MatchGroup MatchResult Metadata MustBeDocumented
MutableCollection MutableIterable MutableIterator MutableList MutableListIterator MutableMap
MutableSet NoSuchElementException NoSuchFileException NotImplementedError Nothing OptIn Pair
PublishedApi RandomAccess Regex RegexOption Repeatable ReplaceWith RequiresOptIn Result Retention
Sequence SequenceScope Set ShortArray SinceKotlin SubclassOptInRequired Suppress Synchronized TODO
Target Throws Transient Triple UByte UByteArray UInt UIntArray ULong ULongArray UShort
UninitializedPropertyAccessException Unit UnsafeVariance Volatile also apply arrayListOf arrayOf
arrayOfNulls assert booleanArrayOf buildList buildMap buildSet buildString byteArrayOf charArrayOf
check checkNotNull compareBy compareByDescending compareValues compareValuesBy doubleArrayOf
emptyArray emptyList emptyMap emptySequence emptySet enumValueOf enumValues error floatArrayOf
generateSequence hashMapOf hashSetOf intArrayOf iterator javaClass lazy let linkedMapOf linkedSetOf
listOf listOfNotNull longArrayOf mapOf maxOf minOf mutableListOf mutableMapOf mutableSetOf
naturalOrder print println readLine readln repeat require requireNotNull reverseOrder run
runCatching sequence sequenceOf setOf setOfNotNull shortArrayOf sortedMapOf sortedSetOf suspend
synchronized takeIf takeUnless to use with"""


class KotlinRules(JavaRules):
    extensions = open_extensions = falls_through = callable_values = imported_extensions = True
    builtins = frozenset(f"{JAVA_LANG} {_DEFAULT_IMPORTS}".split())
    protocols: ClassVar = {
        EACH: ("iterator",),
        "<next>": ("next",),
        ITEM: ("get",),
        "<call>": ("invoke",),
    }
    library = STANDARD
    supertypes = WIDER
    conversions = frozenset({"Long", "long", "Short", "Byte"})
    final_types, closed_types = frozenset(FINAL.split()), frozenset(CLOSED.split())
    numbers = NUMBERS

    def provides(self, path: str, name: str) -> bool:
        # A script's host gives it names of its own.
        return name in self.builtins or path.endswith(".kts")

    @staticmethod
    def surely_lacks(dotted: str, name: str) -> bool:
        # The standard library extends the JDK's types.
        return False


RULES = KotlinRules
