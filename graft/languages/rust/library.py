"""The standard types through which a crate's own types pass."""

from graft.languages.rules import Library

_SAME = (
    "filter take skip rev peekable chain cloned copied by_ref into_iter take_while skip_while fuse "
    "step_by inspect"
)
_TESTS = "any all position for_each retain sort_by_key is_some_and is_ok_and binary_search_by"

LIBRARY: Library = {
    "Box Rc Arc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard Lazy LazyLock "
    "ManuallyDrop": ("T", {"<deref> as_ref as_mut": "T"}),
    "Pin": ("T", {"get_mut get_ref get_unchecked_mut": "T"}),
    "Weak": ("T", {"upgrade": "Option[T]"}),
    "Cell RefCell": ("T", {"borrow borrow_mut get get_mut into_inner take": "T"}),
    "Mutex RwLock": ("T", {"lock read write try_lock": "Guard[T]"}),
    # Some locks give their guard in a Result or a future, and others give it bare.
    "Guard": ("T", {"<deref> <try> <await> unwrap expect": "T"}),
    "OnceLock OnceCell": ("T", {"get": "Option[T]", "get_or_init": "T"}),
    "Future": ("T", {"<await>": "T"}),
    "Option Result": (
        "T E",
        {
            "<try> <each> unwrap expect unwrap_or unwrap_or_else unwrap_or_default "
            "get_or_insert_with insert": "T",
            "<error> unwrap_err": "E",
            "as_ref as_mut as_deref as_deref_mut take or or_else cloned copied": "Self",
            "ok ok_or ok_or_else context with_context": "Option[T]",
            "map_err": "((E) -> R) -> Result[T, R]",
            "map": "((T) -> R) -> Option[R]",
            "and_then": "((T) -> R) -> R",
            "map_or map_or_else": "(D, (T) -> R) -> R",
            "filter": "((T) -> bool) -> Self",
            "iter iter_mut into_iter": "Iterator[T]",
            _TESTS: "((T) -> bool) -> bool",
        },
    ),
    "Vec VecDeque HashSet BTreeSet BinaryHeap LinkedList SmallVec IndexSet": (
        "T",
        {
            "<each> <item> remove swap_remove": "T",
            "iter iter_mut into_iter drain": "Iterator[T]",
            "get get_mut first last first_mut last_mut pop pop_front pop_back front back peek": (
                "Option[T]"
            ),
            "as_slice as_mut_slice as_ref to_vec": "Self",
            "sort_by": "((T, T) -> bool) -> bool",
            _TESTS: "((T) -> bool) -> bool",
        },
    ),
    "HashMap BTreeMap IndexMap FxHashMap": (
        "K V",
        {
            "<each>": "tuple[K, V]",
            "<item>": "V",
            "get get_mut remove": "Option[V]",
            "iter iter_mut into_iter drain": "Iterator[tuple[K, V]]",
            "keys into_keys": "Iterator[K]",
            "values values_mut into_values": "Iterator[V]",
            "entry": "Entry[K, V]",
        },
    ),
    "Entry": ("K V", {"or_default or_insert or_insert_with": "V"}),
    "Iterator IntoIterator Iter IntoIter Peekable": (
        "T",
        {
            "<each>": "T",
            _SAME: "((T) -> bool) -> Iterator[T]",
            "next last nth peek find min max min_by_key max_by_key": "((T) -> R) -> Option[T]",
            "map": "((T) -> R) -> Iterator[R]",
            "filter_map flat_map map_while": "((T) -> Iterator[R]) -> Iterator[R]",
            "find_map": "((T) -> R) -> R",
            "enumerate": "Iterator[tuple[usize, T]]",
            "zip": "(Iterator[U]) -> Iterator[tuple[T, U]]",
            "fold": "(A, (A, T) -> A) -> A",
            _TESTS: "((T) -> bool) -> bool",
        },
    ),
    "tuple": ("A B C D", {"0": "=A", "1": "=B", "2": "=C", "3": "=D"}),
}
