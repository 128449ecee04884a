"""The standard types through which a crate's own types pass.

A listed method is the type's own, and wins over one that a trait of the repository adds. `Name+`
has those that well-known crates add to `Name`, and `derive_Name` those that a derive macro writes.
"""

from graft.languages.rules import Library

_SAME = (
    "filter take skip rev peekable chain cloned copied by_ref into_iter take_while skip_while fuse "
    "step_by inspect cycle"
)
_TESTS = (
    "any all position rposition for_each try_for_each retain retain_mut sort_by_key is_some_and "
    "sort_unstable_by_key sort_by_cached_key is_ok_and is_none_or binary_search_by dedup_by_key "
    "partition_point"
)
_MEASURES = (
    "len is_empty capacity clear reserve truncate contains contains_key starts_with ends_with"
)
_NUMBERS = "f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize"
_FORMATTED = "Display Debug ToString Clone PartialEq Serialize"


def _standard(*paths: str) -> str:
    return " ".join(f"{crate}.{path}" for path in paths for crate in ("std", "core", "alloc"))


LIBRARY: Library = {
    "Box Rc Arc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard Lazy LazyLock "
    "LazyCell ManuallyDrop Deref DerefMut": ("T", {"<deref> as_ref as_mut deref deref_mut": "T"}),
    "Box Rc Arc Cow": ("T", {"clone": "Self", "fmt": "Result"}),
    "Box Rc Arc": ("T", {"to_owned": "Self"}),
    # The extractors of Axum, Actix and Rocket, and Bevy's resources.
    "State Data Json Form Extension Query Res ResMut": (
        "T",
        {"<deref> into_inner inner get_ref": "T", "0": "=T", "clone": "Self"},
    ),
    "Cow": ("T", {"into_owned to_mut": "T"}),
    "Pin": ("T", {"get_mut get_ref get_unchecked_mut": "T"}),
    "AsRef AsMut Borrow BorrowMut Into": ("T", {"as_ref as_mut borrow borrow_mut into": "T"}),
    "TryInto": ("T", {"try_into": "Result[T]"}),
    "Weak": ("T", {"upgrade": "Option[T]"}),
    "NonNull MaybeUninit": ("T", {"as_ref as_mut as_ptr assume_init assume_init_ref": "T"}),
    "Cell RefCell UnsafeCell": (
        "T",
        {
            "borrow borrow_mut get get_mut into_inner take replace": "T",
            "try_borrow try_borrow_mut": "Result[T]",
            # In a `thread_local!`.
            "with": "((Self) -> R) -> R",
            "with_borrow with_borrow_mut": "((T) -> R) -> R",
        },
    ),
    "Mutex RwLock": (
        "T",
        {"lock read write try_lock try_read try_write get_mut into_inner": "Guard[T]"},
    ),
    # Some locks and channels give their value in a Result or a future, and others give it bare.
    "Guard": ("T", {"<deref> <try> unwrap expect unwrap_or_else": "T", "ok": "Option[T]"}),
    "OnceLock OnceCell": (
        "T",
        {"get get_mut": "Option[T]", "get_or_init": "T", "get_or_try_init": "Result[T]"},
    ),
    "LocalKey": ("T", {"with": "((T) -> R) -> R"}),
    "Future BoxFuture": ("T", {"<await>": "T"}),
    "Poll": ("T", {"<ready> Ready.0": "T"}),
    "JoinHandle ScopedJoinHandle": ("T", {"join <await>": "Result[T]"}),
    "Receiver UnboundedReceiver": (
        "T",
        {
            "<each>": "T",
            "recv try_recv recv_timeout blocking_recv <await>": "Result[T]",
            "iter try_iter into_iter": "Iterator[T]",
        },
    ),
    "Stream": ("T", {"next": "Option[T]"}),
    "Option Result Mapped": (
        "T E",
        {
            "<try> <each> unwrap expect unwrap_or_default unwrap_unchecked": "T",
            "unwrap_or get_or_insert insert": "(T) -> T",
            "get_or_insert_with": "(() -> T) -> T",
            "unwrap_or_else": "((E) -> T) -> T",
            "<error> unwrap_err expect_err": "E",
            "as_ref as_mut take or xor cloned copied replace clone to_owned": "Self",
            "as_deref as_deref_mut": "Self",
            "or_else inspect_err": "((E) -> R) -> Self",
            "filter inspect take_if": "((T) -> bool) -> Self",
            "ok": "Option[T]",
            "err": "Option[E]",
            "ok_or": "(F) -> Result[T, F]",
            "ok_or_else": "(() -> F) -> Result[T, F]",
            "map_err": "((E) -> R) -> Result[T, R]",
            "and_then": "((T) -> R) -> R",
            "and": "(R) -> R",
            "map_or map_or_else": "(D, (T) -> R) -> R",
            "zip": "(Option[U]) -> Option[tuple[T, U]]",
            "flatten": "T",
            "transpose": "(Option[U]) -> Result[Option[U]]",
            "iter iter_mut into_iter": "Iterator[T]",
            "is_some is_none is_ok is_err": "bool",
            "is_err_and": "((E) -> bool) -> bool",
            _TESTS: "((T) -> bool) -> bool",
        },
    ),
    "Option": ("T E", {"map": "((T) -> R) -> Option[R]"}),
    "Result": ("T E", {"map": "((T) -> R) -> Result[R, E]"}),
    "Vec+": ("T", {"par_iter par_iter_mut into_par_iter": "Iterator[T]"}),
    "Option+ Result+": ("T E", {"context with_context wrap_err wrap_err_with": "Result[T]"}),
    "bool": ("", {"then": "(() -> R) -> Option[R]", "then_some": "(R) -> Option[R]"}),
    "Vec VecDeque HashSet BTreeSet BinaryHeap LinkedList SmallVec IndexSet FxHashSet": (
        "T",
        {
            "<each> <item> remove swap_remove": "T",
            "iter iter_mut into_iter drain difference intersection union range": "Iterator[T]",
            "get get_mut first last first_mut last_mut pop pop_front pop_back front back peek "
            "front_mut back_mut pop_first pop_last take": "Option[T]",
            "<slice> as_slice as_mut_slice as_ref as_mut to_vec to_owned split_off clone "
            "into_boxed_slice into_vec": "Self",
            "windows chunks chunks_exact chunks_mut": "Iterator[Self]",
            "split_first split_last split_first_mut split_last_mut": "Option[tuple[T, Self]]",
            "split_at split_at_mut": "tuple[Self, Self]",
            "sort_by sort_unstable_by dedup_by": "((T, T) -> bool) -> bool",
            "binary_search_by_key": "(K, (T) -> K) -> bool",
            "push push_back push_front": "(T) -> bool",
            f"{_MEASURES} insert extend extend_from_slice append sort reverse": "bool",
            _TESTS: "((T) -> bool) -> bool",
        },
    ),
    "HashMap BTreeMap IndexMap FxHashMap DashMap": (
        "K V",
        {
            "<each>": "tuple[K, V]",
            "<item>": "V",
            "get get_mut remove insert shift_remove swap_remove": "Option[V]",
            "get_key_value remove_entry first_key_value last_key_value pop_first pop_last first "
            "last get_index shift_remove_entry": "Option[tuple[K, V]]",
            "get_full get_full_mut": "Option[tuple[usize, K, V]]",
            "iter iter_mut into_iter drain range": "Iterator[tuple[K, V]]",
            "keys into_keys": "Iterator[K]",
            "values values_mut into_values": "Iterator[V]",
            "retain": "((K, V) -> bool) -> bool",
            "entry": "Entry[K, V]",
            _MEASURES: "bool",
        },
    ),
    "Entry": (
        "K V",
        {
            "or_default or_insert or_insert_with or_insert_with_key": "V",
            "and_modify": "((V) -> bool) -> Self",
            "key": "K",
            "Occupied.0": "=OccupiedEntry[K, V]",
            "Vacant.0": "=VacantEntry[K, V]",
        },
    ),
    "OccupiedEntry VacantEntry": (
        "K V",
        {"key": "K", "get get_mut into_mut insert remove shift_remove": "V"},
    ),
    "Keys IntoKeys": ("T V", {}),
    "Values ValuesMut IntoValues": ("K T", {}),
    "Iterator IntoIterator DoubleEndedIterator ExactSizeIterator Iter IterMut IntoIter Drain Range "
    "Mapped RangeInclusive RangeFrom Keys IntoKeys Values ValuesMut IntoValues": (
        "T",
        {
            "<each>": "T",
            _SAME: "((T) -> bool) -> Iterator[T]",
            "next next_back last nth peek peek_mut next_if find rfind min max min_by_key "
            "max_by_key": "((T) -> R) -> Option[T]",
            "min_by max_by reduce": "((T, T) -> R) -> Option[T]",
            "as_slice": "Vec[T]",
            "map": "((T) -> R) -> Iterator[R]",
            "filter_map flat_map map_while": "((T) -> Iterator[R]) -> Iterator[R]",
            "flatten": "(Iterator[U]) -> Iterator[U]",
            "find_map": "((T) -> R) -> R",
            "enumerate": "Iterator[tuple[usize, T]]",
            "zip": "(Iterator[U]) -> Iterator[tuple[T, U]]",
            "fold": "(A, (A, T) -> A) -> A",
            "try_fold": "(A, (A, T) -> R) -> Result[A]",
            "partition": "((T) -> bool) -> tuple[Vec[T], Vec[T]]",
            "count len": "usize",
            _TESTS: "((T) -> bool) -> bool",
        },
    ),
    # What a closure gives for a receiver of unknown type, be that an iterator or an `Option`.
    "Mapped <any>": (
        "T",
        {
            "map": "((T) -> R) -> Mapped[R]",
            "filter_map flat_map": "((T) -> Iterator[R]) -> Iterator[R]",
            "and_then": "((T) -> R) -> R",
        },
    ),
    "<any>": ("T", {"unwrap_or": "(R) -> R", "unwrap_or_else": "(() -> R) -> R"}),
    "Iterator+": (
        "T",
        {
            "sorted unique dedup sorted_by_key unique_by": "((T) -> R) -> Iterator[T]",
            "sorted_by": "((T, T) -> R) -> Iterator[T]",
            "collect_vec": "Vec[T]",
        },
    ),
    "Range": ("T", {"start end": "=T"}),
    "RangeInclusive": ("T", {"start end": "T", "into_inner": "tuple[T, T]"}),
    "String": ("", {"<deref> <slice> as_str": "str", f"{_MEASURES} push push_str pop": "bool"}),
    "str": (
        "",
        {
            "<slice> trim trim_start trim_end trim_matches trim_end_matches": "str",
            "get strip_prefix strip_suffix": "Option[str]",
            "split_once rsplit_once": "Option[tuple[str, str]]",
            "to_owned to_lowercase to_uppercase replace repeat": "String",
            "lines split splitn rsplit split_whitespace": "Iterator[str]",
            "chars": "Iterator[char]",
            "char_indices": "Iterator[tuple[usize, char]]",
            "bytes": "Iterator[u8]",
            "as_bytes": "Vec[u8]",
            f"{_MEASURES} find rfind": "usize",
        },
    ),
    "PathBuf": ("", {"<deref> as_path": "Path", "push pop": "bool"}),
    "Path": (
        "T",
        {
            "0": "=T",
            "join to_path_buf to_owned with_extension with_file_name": "PathBuf",
            "parent": "Option[Path]",
            "strip_prefix": "Result[Path]",
            "canonicalize": "Result[PathBuf]",
            "ancestors": "Iterator[Path]",
            "to_str": "Option[str]",
            "exists is_dir is_file is_absolute starts_with ends_with": "bool",
        },
    ),
    "Command": ("", {"arg args env envs env_remove current_dir stdin stdout stderr": "Self"}),
    _NUMBERS: ("", {"abs pow min max to_bits leading_zeros trailing_zeros count_ones": "Self"}),
    "tuple": ("A B C D", {"0": "=A", "1": "=B", "2": "=C", "3": "=D"}),
    "": (
        "",
        {
            _standard("mem.take", "mem.replace", "cmp.min", "cmp.max", "ptr.read"): "(T, T) -> T",
            _standard("iter.once", "iter.repeat"): "(T) -> Iterator[T]",
            _standard("iter.from_fn"): "(() -> Option[T]) -> Iterator[T]",
            _standard("iter.successors"): "(Option[T], (T) -> R) -> Iterator[T]",
            _standard("slice.from_ref"): "(T) -> Vec[T]",
            _standard("env.current_dir", "fs.canonicalize"): "Result[PathBuf]",
            _standard("fs.read_to_string"): "Result[String]",
            "std.thread.spawn tokio.task.spawn_blocking": "(() -> R) -> JoinHandle[R]",
            "tokio.spawn tokio.task.spawn": "(Future[R]) -> JoinHandle[R]",
            "tokio.time.timeout": "(D, T) -> Result[T]",
        },
    ),
}

_DERIVED = {
    "Clone": {"clone to_owned": "T"},
    "Default": {"default": "T"},
    "Debug": {"fmt": "Result"},
    "Ord": {"min max clamp": "T"},
    "Deserialize": {"deserialize": "Result[T]"},
    "Serialize": {"serialize": "Result"},
    "Error": {"from": "T"},
    "Parser StructOpt": {
        "parse parse_from from_args from_iter": "T",
        "try_parse try_parse_from from_arg_matches": "Result[T]",
        "command": "Command",
    },
    "EnumString FromStr": {"from_str": "Result[T]"},
    "EnumIter": {"iter": "Iterator[T]"},
    "FromRepr FromPrimitive": {"from_repr from_u8 from_u16 from_u32 from_i32": "Option[T]"},
}
LIBRARY = {
    **LIBRARY,
    **{" ".join(f"derive_{n}" for n in names.split()): ("T", it) for names, it in _DERIVED.items()},
}

_PLAIN_DERIVES = """
    Args AsChangeset Associations Copy Display Eq FromForm FromRow Hash Identifiable Insertable
    JsonSchema PartialEq PartialOrd Queryable Selectable Subcommand ValueEnum
"""
CLOSED_DERIVES = frozenset(" ".join([*_DERIVED, _PLAIN_DERIVES]).split())
"""Derive macros that give a type no function of its own choosing."""

TRAITS = {
    "String str": f"{_FORMATTED} AsRef Into",
    f"{_NUMBERS} bool char": f"{_FORMATTED} Copy",
    "Path PathBuf": "Debug AsRef Into",
    "String Formatter Vec File Stdout Stderr BufWriter TcpStream Cursor": "Write",
    "File Stdin BufReader TcpStream Cursor": "Read",
    "Iter IterMut IntoIter Drain Range RangeInclusive Keys Values Peekable Chars": "Iterator",
    "Iterator Iter IntoIter Vec VecDeque HashSet BTreeSet HashMap BTreeMap Option": "IntoIterator",
}
"""The standard traits of standard types, for the bounds of a blanket `impl`."""
