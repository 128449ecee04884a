"""Kotlin's standard library, as far as the repository's types and extensions pass through it.

A member that is spelled `name/2` serves the calls with that many arguments. Those of
`<patterns>` take their receiver as a first parameter.
"""

from graft.languages.java.library import JDK, LISTS, MAPS, QUEUES, SETS, SUPERTYPES
from graft.languages.rules import Library
from graft.model.facts import ANYTHING, CONTAINER, THIS

LITERAL = "IntLiteral"
"""The type of an integer that is written out, which may stand for a Long, a Short or a Byte."""
NUMBERS = ("Byte", "Short", LITERAL, "Int", "Long", "Float", "Double")
"""Arithmetic gives the later of its operands' types."""
_NUMBERS = f"{' '.join(NUMBERS)} UByte UShort UInt ULong int long double float short byte"
SCALARS = ("Byte", "Short", "Int", "Long", "Float", "Double", "Char", "Boolean")
_ARRAYS = " ".join(f"{name}Array" for name in SCALARS)
_LISTS, _SETS = f"MutableList {LISTS}", f"MutableSet {SETS}"
_MAPS, _FLOWS = f"MutableMap {MAPS}", "Flow StateFlow MutableStateFlow SharedFlow MutableSharedFlow"
_ITERABLES = f"Iterable MutableIterable Collection MutableCollection {_LISTS} {_SETS} {QUEUES}"
_TEXTS = "String CharSequence StringBuilder"


def _taking(element: str) -> dict[str, str]:
    """What every sequence of some element has, whatever holds it."""
    one, indexed = f"({element}) -> R", f"(Int, {element}) -> R"
    return {
        "<each> <item> get getOrNull elementAt elementAtOrNull random removeAt removeFirst "
        "removeLast removeFirstOrNull removeLastOrNull min max minOrNull maxOrNull": element,
        "first firstOrNull last lastOrNull single singleOrNull find findLast maxBy minBy getOrElse "
        "maxByOrNull minByOrNull maxWith minWith maxWithOrNull "
        "minWithOrNull": f"({one}) -> {element}",
        "firstNotNullOf firstNotNullOfOrNull sumOf maxOf minOf maxOfOrNull "
        "minOfOrNull": f"({one}) -> R",
        "forEach sortBy sortByDescending collect collectLatest": f"({one}) -> Unit",
        "forEachIndexed": f"({indexed}) -> Unit",
        "any all none removeAll retainAll removeIf": f"({one}) -> Boolean",
        "count indexOfFirst indexOfLast binarySearch": f"({one}) -> Int",
        "contains containsAll isEmpty isNotEmpty isNullOrEmpty": "Boolean",
        "indexOf lastIndexOf": "Int",
        "size lastIndex": "=Int",
        "indices": "=IntRange",
        "joinToString": f"(S, {one}) -> String",
        "joinTo filterTo filterNotTo mapTo mapNotNullTo flatMapTo associateTo associateByTo "
        "associateWithTo groupByTo toCollection": f"(C, {one}) -> C",
        "mapIndexedTo": f"(C, {indexed}) -> C",
        "fold": f"(R, (R, {element}) -> R) -> R",
        "foldIndexed": f"(R, (Int, R, {element}) -> R) -> R",
        "foldRight": f"(R, ({element}, R) -> R) -> R",
        "reduce reduceOrNull sortWith": f"(({element}, {element}) -> R) -> {element}",
        "associate": f"(({element}) -> Pair[K, V]) -> Map[K, V]",
        "associateBy": f"({one}) -> Map[R, {element}]",
        "associateBy/2": f"({one}, ({element}) -> V) -> Map[R, V]",
        "associateWith": f"({one}) -> Map[{element}, R]",
        "groupBy": f"({one}) -> Map[R, List[{element}]]",
        "groupBy/2": f"({one}, ({element}) -> V) -> Map[R, List[V]]",
        "groupingBy": f"({one}) -> Grouping[{element}, R]",
        "partition": f"({one}) -> Pair[List[{element}], List[{element}]]",
        "toList toMutableList asList": f"List[{element}]",
        "toSet toMutableSet toHashSet toSortedSet union intersect subtract": f"Set[{element}]",
        "toTypedArray": f"Array[{element}]",
        "asSequence": f"Sequence[{element}]",
        "asIterable": f"Iterable[{element}]",
        "asFlow": f"Flow[{element}]",
        "iterator listIterator": f"Iterator[{element}]",
        "toByteArray": "ByteArray",
        "toIntArray": "IntArray",
        "toLongArray": "LongArray",
    }


def _giving(element: str, kind: str) -> dict[str, str]:
    """The transformations, which give a list, or for a lazy kind that kind again."""
    one, indexed = f"({element}) -> R", f"(Int, {element}) -> R"
    return {
        "filter filterNot filterNotNull sortedBy sortedByDescending sorted sortedDescending "
        "distinct distinctBy distinctUntilChanged take takeWhile takeLast takeLastWhile drop "
        "dropWhile dropLast dropLastWhile reversed asReversed shuffled slice "
        "requireNoNulls": f"({one}) -> {kind}[{element}]",
        "filterIndexed": f"({indexed}) -> {kind}[{element}]",
        "sortedWith": f"(Comparator[{element}]) -> {kind}[{element}]",
        "onEach": f"({one}) -> Self",
        "onEachIndexed": f"({indexed}) -> Self",
        "orEmpty ifEmpty plus minus copyOf copyOfRange": "Self",
        "filterIsInstance": f"{kind}[R]",
        "map mapNotNull mapLatest": f"({one}) -> {kind}[R]",
        "mapIndexed mapIndexedNotNull": f"({indexed}) -> {kind}[R]",
        "flatMap flatMapLatest flatMapConcat": f"(({element}) -> Iterable[R]) -> {kind}[R]",
        "flatMapIndexed": f"((Int, {element}) -> Iterable[R]) -> {kind}[R]",
        "withIndex": f"{kind}[IndexedValue[Int, {element}]]",
        "chunked/1 windowed/1 windowed/2": f"{kind}[List[{element}]]",
        "zip/1": f"(Iterable[U]) -> {kind}[Pair[{element}, U]]",
        "zip/2 combine/2": f"(Iterable[U], ({element}, U) -> R) -> {kind}[R]",
        "zipWithNext/0": f"{kind}[Pair[{element}, {element}]]",
    }


def _of(element: str, kind: str = "List") -> dict[str, str]:
    return _taking(element) | _giving(element, kind)


_CONVERSIONS = {
    f"to{name} to{name}OrNull": name
    for name in (*SCALARS, "UByte", "UShort", "UInt", "ULong", "BigDecimal", "BigInteger")
}
_STRINGS = """substring substringBefore substringAfter substringBeforeLast substringAfterLast
removePrefix removeSuffix removeSurrounding removeRange replaceRange replaceFirst replaceBefore
replaceAfter lowercase uppercase capitalize decapitalize padStart padEnd repeat reversed take
takeLast drop dropLast trimIndent trimMargin prependIndent format orEmpty ifEmpty ifBlank plus slice
intern"""
_IN_ARRAYS = {"set fill": "Unit", "decodeToString toString": "String"}
_CONSTRUCTED = "HashSet LinkedHashSet TreeSet ArrayDeque LinkedList ArrayList"
_ENTRY = "(Entry[K, V]) -> R"

_KOTLIN: Library = {
    THIS: ("T F", {"<call> invoke": "=F"}),
    ANYTHING: (
        "T",
        {
            "apply": "(<this>[T, () -> R]) -> T",
            "run/1": "(<this>[T, () -> R]) -> R",
            "also takeIf takeUnless": "((T) -> R) -> T",
            "let use": "((T) -> R) -> R",
            "runCatching": "(<this>[T, () -> R]) -> Result[R]",
            "toString/0": "String",
            "hashCode/0": "Int",
            "provideDelegate/2": "T",
            "equals/1": "Boolean",
            "javaClass": "=Class[T]",
        },
    ),
    _NUMBERS: (
        "",
        {
            **_CONVERSIONS,
            "plus minus times div rem mod and or xor inv shl shr ushr inc dec unaryMinus unaryPlus "
            "coerceAtLeast coerceAtMost coerceIn": "Self",
            "absoluteValue": "=Self",
            "compareTo roundToInt": "Int",
            "toString": "String",
            "rangeTo rangeUntil until downTo": "ClosedRange[Self]",
        },
    ),
    "Char char": (
        "",
        {
            **_CONVERSIONS,
            "code": "=Int",
            "plus uppercaseChar lowercaseChar": "Char",
            "uppercase lowercase": "String",
            "compareTo digitToInt": "Int",
            "isDigit isLetter isLetterOrDigit isWhitespace isUpperCase isLowerCase": "Boolean",
            "rangeTo until": "ClosedRange[Char]",
        },
    ),
    "Boolean boolean Unit": ("", {"not and or xor": "Boolean"}),
    f"{_ITERABLES} Array array ClosedRange": ("T", _of("T")),
    _ITERABLES: ("T", {"plusAssign minusAssign": "Unit"}),
    "ClosedRange": ("T", {"start endInclusive": "=T", "step": "Self"}),
    "IntRange IntProgression": ("", {**_of("Int"), "step": "Self"}),
    "LongRange": ("", {**_of("Long"), "step": "Self"}),
    **{f"{name}Array": ("", _of(name) | _IN_ARRAYS) for name in SCALARS},
    "Sequence": ("T", _of("T", "Sequence")),
    "SequenceScope FlowCollector": ("T", {"yield yieldAll emit emitAll": "Unit"}),
    CONTAINER: ("T", _of("T", CONTAINER) | {"getValue": "T", "value": "=T"}),
    _FLOWS: (
        "T",
        {
            **_of("T", "Flow"),
            "flowOn catch onStart onCompletion debounce conflate buffer": "Flow[T]",
            "stateIn asStateFlow": "StateFlow[T]",
            "shareIn asSharedFlow": "SharedFlow[T]",
            "collectAsState collectAsStateWithLifecycle": "State[T]",
        },
    ),
    "StateFlow MutableStateFlow State MutableState Lazy": (
        "T",
        {"value": "=T", "getValue": "T", "update": "((T) -> T) -> Unit"},
    ),
    "Iterator MutableIterator ListIterator Enumeration": (
        "T",
        {
            "<each> next previous": "T",
            "hasNext": "Boolean",
            "forEach": "((T) -> R) -> Unit",
            "asSequence": "Sequence[T]",
            "toList": "List[T]",
        },
    ),
    _TEXTS: (
        "",
        {
            **_of("Char"),
            **_CONVERSIONS,
            _STRINGS: "String",
            "filter filterNot takeWhile dropWhile takeLastWhile dropLastWhile trim trimStart "
            "trimEnd replaceFirstChar": "((Char) -> R) -> String",
            "replace": "(P, (MatchResult) -> R) -> String",
            "startsWith endsWith isBlank isNotBlank isNullOrBlank matches equals": "Boolean",
            "length": "=Int",
            "compareTo": "Int",
            "split lines chunked/1": "List[String]",
            "lineSequence splitToSequence": "Sequence[String]",
            "encodeToByteArray": "ByteArray",
            "toCharArray": "CharArray",
            "toRegex": "Regex",
        },
    ),
    "StringBuilder Appendable": ("", {"append appendLine insert clear setLength": "Self"}),
    "Regex": (
        "",
        {
            "find matchEntire": "MatchResult",
            "findAll": "Sequence[MatchResult]",
            "replace": "(S, (MatchResult) -> R) -> String",
            "split": "List[String]",
            "matches containsMatchIn": "Boolean",
        },
    ),
    "MatchResult": ("", {"value": "=String", "groupValues": "=List[String]"}),
    _MAPS: (
        "K V",
        {
            "<each>": "Entry[K, V]",
            "forEach": "((Entry[K, V], V) -> R) -> Unit",
            "any all none": f"({_ENTRY}) -> Boolean",
            "count": f"({_ENTRY}) -> Int",
            "filter filterNot onEach toMap toMutableMap toSortedMap orEmpty ifEmpty plus "
            "minus": f"({_ENTRY}) -> Map[K, V]",
            "filterKeys": "((K) -> R) -> Map[K, V]",
            "filterValues": "((V) -> R) -> Map[K, V]",
            "map mapNotNull": f"({_ENTRY}) -> List[R]",
            "flatMap": "((Entry[K, V]) -> Iterable[R]) -> List[R]",
            "mapTo mapNotNullTo flatMapTo mapValuesTo filterTo": f"(C, {_ENTRY}) -> C",
            "mapValues": f"({_ENTRY}) -> Map[K, R]",
            "mapKeys": f"({_ENTRY}) -> Map[R, V]",
            "firstNotNullOf firstNotNullOfOrNull": f"({_ENTRY}) -> R",
            "maxBy minBy maxByOrNull minByOrNull": f"({_ENTRY}) -> Entry[K, V]",
            "<item> get getValue getOrPut getOrElse remove": "V",
            "set plusAssign minusAssign": "Unit",
            "contains isNotEmpty isNullOrEmpty": "Boolean",
            "toList": "List[Pair[K, V]]",
            "asSequence": "Sequence[Entry[K, V]]",
            "asIterable": "Iterable[Entry[K, V]]",
            "iterator": "Iterator[Entry[K, V]]",
            "size": "=Int",
            "keys": "=Set[K]",
            "values": "=Collection[V]",
            "entries": "=Set[Entry[K, V]]",
        },
    ),
    "<patterns>": (
        "",
        {
            "flatten": "(Iterable[Iterable[T]]) -> List[T]",
            "toMap": "(Iterable[Pair[K, V]]) -> Map[K, V]",
            "unzip": "(Iterable[Pair[K, V]]) -> Pair[List[K], List[V]]",
        },
    ),
    "TimedValue": ("T", {"value": "=T", "duration": "=Duration"}),
    "File Path": (
        "",
        {
            "inputStream": "InputStream",
            "outputStream": "OutputStream",
            "bufferedReader": "BufferedReader",
            "readText": "String",
            "readBytes": "ByteArray",
            "readLines": "List[String]",
            "toPath toRealPath toAbsolutePath": "Path",
            "toFile": "File",
            "resolve resolveSibling normalize": "Self",
            "name extension nameWithoutExtension absolutePath": "=String",
        },
    ),
    "Grouping": ("T K", {"eachCount": "Map[K, Int]"}),
    "Pair Entry MutableEntry IndexedValue": (
        "K V",
        {"first key index": "=K", "second value": "=V"},
    ),
    "Triple": ("A B C", {"first": "=A", "second": "=B", "third": "=C"}),
    "Result": (
        "T",
        {
            "getOrThrow getOrNull getOrDefault": "T",
            "getOrElse": "((Throwable) -> R) -> T",
            "onSuccess": "((T) -> R) -> Self",
            "onFailure recover": "((Throwable) -> R) -> Self",
            "map mapCatching": "((T) -> R) -> Result[R]",
            "fold": "((T) -> R, (Throwable) -> R) -> R",
        },
    ),
    "Deferred Optional": ("T", {"await getOrNull getOrElse": "T"}),
    "Comparator": ("T", {"thenBy thenByDescending": "((T) -> R) -> Self", "reversed": "Self"}),
    "ReadOnlyProperty ReadWriteProperty": ("O T", {"getValue": "T"}),
    "PropertyDelegateProvider": ("O D", {"provideDelegate": "D"}),
    "KClass": ("T", {"java": "=Class[T]", "simpleName qualifiedName": "=String"}),
    "Class": ("T", {"kotlin": "=KClass[T]"}),
    "Enum": ("T", {"name": "=String", "ordinal": "=Int"}),
    "": (
        "",
        {
            "listOf listOfNotNull mutableListOf arrayListOf emptyList": "(T) -> List[T]",
            "setOf setOfNotNull mutableSetOf hashSetOf linkedSetOf sortedSetOf "
            "emptySet": "(T) -> Set[T]",
            "mapOf mutableMapOf hashMapOf linkedMapOf sortedMapOf "
            "emptyMap": "(Pair[K, V]) -> Map[K, V]",
            "arrayOf emptyArray arrayOfNulls": "(T) -> Array[T]",
            **{f"{name.lower()}ArrayOf {name}Array": f"{name}Array" for name in SCALARS},
            "List MutableList": "(Int, (Int) -> T) -> List[T]",
            "Array": "(Int, (Int) -> T) -> Array[T]",
            **{name: f"(Iterable[T]) -> {name}[T]" for name in _CONSTRUCTED.split()},
            "Pair": "(A, B) -> Pair[A, B]",
            "Triple": "(A, B, C) -> Triple[A, B, C]",
            "sequenceOf emptySequence": "(T) -> Sequence[T]",
            "generateSequence/1": "(() -> T) -> Sequence[T]",
            "generateSequence/2": "(T, (T) -> T) -> Sequence[T]",
            "sequence": "(<this>[SequenceScope[T], () -> R]) -> Sequence[T]",
            "flow": "(<this>[FlowCollector[T], () -> R]) -> Flow[T]",
            "buildList": "(<this>[MutableList[T], () -> R]) -> List[T]",
            "buildSet": "(<this>[MutableSet[T], () -> R]) -> Set[T]",
            "buildMap": "(<this>[MutableMap[K, V], () -> R]) -> Map[K, V]",
            "buildString": "(<this>[StringBuilder, () -> R]) -> String",
            "flowOf": "(T) -> Flow[T]",
            "combine/3": "(Flow[A], Flow[B], (A, B) -> R) -> Flow[R]",
            "combine/4": "(Flow[A], Flow[B], Flow[C], (A, B, C) -> R) -> Flow[R]",
            "MutableStateFlow": "(T) -> MutableStateFlow[T]",
            "mutableStateOf": "(T) -> MutableState[T]",
            "measureTimedValue": "(() -> T) -> TimedValue[T]",
            "System.getProperty System.getenv": "String",
            "System.nanoTime System.currentTimeMillis": "Long",
            "lazy": "(() -> T) -> Lazy[T]",
            "run remember": "(() -> T) -> T",
            "runBlocking coroutineScope supervisorScope withContext withTimeout "
            "withTimeoutOrNull": "(C, <this>[CoroutineScope, () -> T]) -> T",
            "synchronized": "(C, () -> T) -> T",
            "repeat": "(Int, (Int) -> R) -> Unit",
            "runCatching": "(() -> T) -> Result[T]",
            "async": "(C, <this>[CoroutineScope, () -> T]) -> Deferred[T]",
            "requireNotNull checkNotNull assertNotNull maxOf minOf": "(T) -> T",
        },
    ),
}
STANDARD: Library = {
    **JDK,
    **{
        names: (params, {**JDK.get(names, ("", {}))[1], **members})
        for names, (params, members) in _KOTLIN.items()
    },
}

WIDER = {
    **{names: wider for names, wider in SUPERTYPES.items() if names[0].isupper()},
    _LISTS: "List MutableList Collection MutableCollection Iterable MutableIterable",
    _SETS: "Set MutableSet Collection MutableCollection Iterable MutableIterable",
    f"Collection MutableCollection {QUEUES}": "Collection MutableCollection Iterable",
    "MutableIterable IntRange LongRange ClosedRange": "Iterable ClosedRange IntRange LongRange",
    "MutableIterator ListIterator": "Iterator",
    _MAPS: "Map MutableMap",
    "MutableEntry": "Entry",
    "ArrayDeque": "List MutableList",
    "MutableStateFlow StateFlow": "StateFlow SharedFlow Flow",
    "MutableSharedFlow SharedFlow": "SharedFlow Flow",
    "Array array": "Array array",
    LITERAL: "Int int Integer Number Comparable Long long Short Byte",
    "Int int Integer": "Int int Integer Number Comparable",
    **{
        f"{name} {name.lower()}": f"{name} {name.lower()} Number Comparable"
        for name in ("Byte", "Short", "Long", "Float", "Double")
    },
    "Char char": "Char char Character Comparable",
    "Boolean boolean": "Boolean boolean Comparable",
    "Enum": "Comparable",
}
FINAL = f"{_NUMBERS} Char char Boolean boolean Unit String StringBuilder Array array {_ARRAYS} Pair"
"""The types that nothing derives from."""
CLOSED = f"""{FINAL} {_ITERABLES} {_MAPS} {_FLOWS} CharSequence Sequence Triple Entry Regex Enum
Result KClass Class Any Object Number"""
"""The types whose supertypes are all in `WIDER`."""
