"""Every method of the JDK types that code most often extends, besides those of Object."""

_THROWABLE = """addSuppressed fillInStackTrace getCause getLocalizedMessage getMessage getStackTrace
getSuppressed initCause printStackTrace setStackTrace"""
_COLLECTION = """add addAll clear contains containsAll forEach isEmpty iterator parallelStream
remove removeAll removeIf retainAll size spliterator stream toArray"""
_MEMBERS = {
    "Cloneable Serializable RandomAccess Record": "",
    "AutoCloseable Closeable": "close",
    "Comparable": "compareTo",
    "Runnable": "run",
    "Callable": "call",
    "Iterable": "forEach iterator spliterator",
    "Iterator": "forEachRemaining hasNext next remove",
    "Enum": "compareTo describeConstable getDeclaringClass name ordinal valueOf values",
    "Collection AbstractCollection Set AbstractSet HashSet": _COLLECTION,
    "List AbstractList ArrayList": f"""{_COLLECTION} addFirst addLast ensureCapacity get getFirst
        getLast indexOf lastIndexOf listIterator removeFirst removeLast removeRange replaceAll
        reversed set sort subList trimToSize""",
    "Throwable Error Exception RuntimeException IOException IllegalArgumentException "
    "IllegalStateException": _THROWABLE,
}


def surely_lacks(dotted: str, name: str) -> bool:
    package, _, short = dotted.rpartition(".")
    known = (members for types, members in _MEMBERS.items() if short in types.split())
    members = next(known, None) if not package or package.startswith("java.") else None
    return members is not None and name not in members.split()
