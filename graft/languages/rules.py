"""What the resolver asks of a language: how an import finds a file, and which names are visible."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, Protocol, final

from graft.languages import CASELESS_LANGUAGES
from graft.model.facts import Links, Symbol, module_key
from graft.model.records import Record
from graft.model.tuples import NamedTuple

EVERY_FAMILY = "*"
"""The family of a template or a schema, whose names may be those of any language."""


class Files(Protocol):
    """The part of a view that resolution reads."""

    @property
    def files(self) -> Mapping[str, int]: ...
    @property
    def manifests(self) -> Sequence[str]: ...
    def consult(self, path: str) -> bytes | None: ...
    def source(self, path: str) -> bytes: ...
    def shown(self, path: str) -> bytes: ...
    def language(self, path: str) -> str: ...
    def under(self, folder: str) -> Sequence[str]: ...
    def outline(self, path: str) -> list[Symbol]: ...
    def links(self, path: str) -> Links: ...
    def records(self, path: str) -> Sequence[Record]: ...
    def has_errors(self, path: str) -> bool: ...
    def failure(self, path: str) -> str: ...
    def having(self, key: str) -> Sequence[str]: ...


@final
class Module(NamedTuple):
    """The files whose top-level names an import brings."""

    paths: tuple[str, ...]
    folder: str | None = None
    """Where its submodules are, for `Rules.submodule` alone to read."""
    hidden: tuple[str, ...] = ()
    """The names that a star import of it leaves out."""


GONE = Module(())
"""What an import finds when it surely names a file of the repository, and there is none."""

Library = Mapping[str, tuple[str, Mapping[str, str]]]
"""Generic types from outside the repository, through which the repository's own types pass.

    {"list set": ("T", {"<each> pop": "T", "copy": "Self", "first": "=T",
                        "map": "((T) -> R) -> list[R]"}),
     "": ("", {"sorted": "(list[T]) -> list[T]"})}

Keys are names, several to a key; the entry "" holds free functions, by dotted or bare name. Next
come the type's parameters, single capitals. A member is a result, a whole signature, or with `=`
a field. Selectors are members too, `<call>` makes the type callable, and `<deref>` names the
type that has the members which the entry lacks. `tuple[A, B]` is built in.
"""


class Rules:
    """One instance serves one language in one view."""

    family: ClassVar[str] = ""
    """Languages of one family see each other's namespaces and types. Empty: the language alone."""
    namespaces: ClassVar[bool] = False
    """Top-level names are visible across files, by `namespace` and `visible`."""
    explicit_exports: ClassVar[bool] = False
    """Other files see the EXPORTS bindings. If not, those only limit what a star import brings."""
    implicit_self: ClassVar[bool] = False
    """A bare name may mean a member of the type around it."""
    separate_calls: ClassVar[bool] = False
    """A field and a method may share a name."""
    separate_types: ClassVar[bool] = False
    """A type and a value may share a name, and a type is never called."""
    separate_generics: ClassVar[bool] = False
    """`Result` and `Result<T>` are two types."""
    separate_statics: ClassVar[bool] = False
    """A type's STATIC methods and those of its instances may share a name."""
    callable_values: ClassVar[bool] = True
    """With `separate_calls`, a call means the field when there is no such method."""
    computed_fields: ClassVar[bool] = False
    """With `separate_calls`, a framework's base class may answer for fields apart from methods."""
    overloading: ClassVar[bool] = False
    """Methods of one name differ by their parameters, across supertypes too."""
    extensions: ClassVar[bool] = False
    """EXTENSION symbols and PARTIAL types occur."""
    closed_modules: ClassVar[bool] = False
    """A module inside a file does not see the names around it."""
    impls: ClassVar[bool] = False
    """Traits give types their methods, so `graft.resolve.dispatch` says what a call means."""
    open_extensions: ClassVar[bool] = False
    """An extension of an outside type serves its subtypes too, and one of ANYTHING every type."""
    imported_extensions: ClassVar[bool] = False
    """An extension serves only the files that are in its namespace or import it."""
    falls_through: ClassVar[bool] = False
    """A bare call that fits nothing in one scope goes on to the scopes around it."""
    structural: ClassVar[bool] = False
    """A type implements every interface whose methods it has."""
    generic_functions: ClassVar[bool] = False
    """A function with a BASE binding is a method of the ABSTRACT function which that names."""
    pointers: ClassVar[bool] = False
    """A value may be a pointer to its type, so that a subscript gives that type again."""
    inherits_constructors: ClassVar[bool] = True
    inherits_statics: ClassVar[bool] = True
    inherits_from_interfaces: ClassVar[bool] = True
    """What a class implements may give it members, and not only oblige it to have them."""
    checks_arguments: bool = True
    """Too many or too few arguments are an error."""
    drops_extra_arguments: ClassVar[bool] = False
    """Except that an override may take fewer than the method that it replaces."""
    duck_typed: bool = False
    """No compiler minds the call of a method that only the receiver's subtypes have."""
    infers_types: ClassVar[bool] = False
    """Open uses get a second try in `graft.resolve.inference`. Calls keep their arguments."""
    universal: ClassVar[frozenset[str]] = frozenset()
    """Methods that plain values have too. What else reaches such a call says little of it."""
    constructs: ClassVar[str] = ""
    """With `infers_types`: the method of every class that makes an instance."""
    open_traits: ClassVar[bool] = False
    """A trait may use members that only the classes which use it have."""
    prepends: ClassVar[bool] = False
    """PREPENDED bindings occur."""
    foreign_results: ClassVar[bool] = False
    """What outside code returns is never one of the repository's own types."""
    generic_results: ClassVar[bool] = False
    """Except that outside generic code may hand back a type that it was given."""
    generic_methods: ClassVar[bool] = True
    """With `generic_results`: a method may be generic although its type is not."""
    capitalised_functions: ClassVar[bool] = False
    """The call of an outside name that starts with a capital need not construct that type."""
    open_members: ClassVar[bool] = False
    """An outside object or class may hand any member on to the repository's code at run time."""
    standard_library: ClassVar[frozenset[str]] = frozenset()
    """The top-level modules that come with the language."""
    proxies: ClassVar[tuple[str, ...]] = ()
    """The built-in and standard names, each with a final dot, whose members may be anything."""
    tests_beside_code: ClassVar[bool] = False
    """Tests may stand in a production file."""
    tests_are_functions: ClassVar[bool] = False
    """A test file without a test function runs nothing."""
    builtins: ClassVar[frozenset[str]] = frozenset()
    """Names, and members of every object, that need no definition."""
    constants: ClassVar[Mapping[str, str]] = {}
    """The strings of the standard library that are parts of keys, by dotted name."""
    repeatable: ClassVar[tuple[str, ...]] = ()
    """The names that one file may define more than once."""
    open_globals: ClassVar[bool] = False
    """The host, or any script, may define a bare name that no import binds."""
    free_references: ClassVar[bool] = False
    """A name that is only read need not be defined anywhere."""
    defines_at_run_time: ClassVar[str] = ""
    """A pattern for code that may define NAME although the facts have no such symbol."""
    sets_any_field: ClassVar[bytes] = b""
    """A pattern for code in a class that gives its instances fields whose names it computes."""
    other_modules: ClassVar[tuple[str, ...]] = ()
    """The endings of files that can be imported and are not source."""
    catch_all: ClassVar[tuple[str, ...]] = ()
    """A type or module that defines one of these may have any member."""
    protocols: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """The methods behind a selector, `<call>`, `<deref>` or an iterator's `<next>`."""
    library: ClassVar[Library] = {}
    supertypes: ClassVar[Mapping[str, str]] = {}
    """What outside types convert to, for overloads and extensions: {"List Set": "Iterable"}."""
    type_aliases: ClassVar[Mapping[str, str]] = {}
    """Outside types that are another one under a second dotted name."""
    conversions: ClassVar[frozenset[str]] = frozenset()
    """Those of the supertypes that serve overloads alone, such as the wider numbers."""
    final_types: ClassVar[frozenset[str]] = frozenset()
    """For SCOPED names: the outside types that nothing derives from."""
    closed_types: ClassVar[frozenset[str]] = frozenset()
    """Those whose supertypes are all listed."""
    numbers: ClassVar[tuple[str, ...]] = ()
    """Arithmetic gives the later of its operands' types."""

    def __init__(self, view: Files, language: str) -> None:
        self.view, self.language = view, language
        self.ignores_case = language in CASELESS_LANGUAGES

    def find_module(self, path: str, specifier: str) -> Module | None:
        """What a file imports. None if it is outside the repository, or a namespace's name."""
        return None

    def may_be_own(self, path: str, specifier: str) -> bool:
        """Whether an import that found no file may still mean one, by a route that is not seen."""
        if (self.namespaces and not self.explicit_exports) or self.is_standard(specifier):
            return False
        return all(part.partition(".")[0] in self._path_words for part in specifier.split("/"))

    @cached_property
    def _path_words(self) -> set[str]:
        """The name of every folder and source file, without its suffix."""
        parts = set("/".join(self.view.files).split("/"))
        return {part.partition(".")[0] for part in parts}

    def is_standard(self, name: str) -> bool:
        """Whether a specifier or a dotted name is in the standard library."""
        return name.partition("/")[0].partition(".")[0] in self.standard_library

    def has_fixed_members(self, dotted: str) -> bool:
        """With `open_members`: whether an outside name is known to hand no member on."""
        is_known = self.is_standard(dotted) or dotted.partition(".")[0] in self.builtins
        return is_known and not f"{dotted}.".startswith(self.proxies)

    def ambient(self, path: str, name: str) -> Module | None:
        """A module of the repository that a file can name without an import."""
        return None

    def is_inside(self, path: str, module: Module) -> bool:
        """With `closed_modules`: whether a file is a module, or one of those inside it."""
        return True

    def submodule(self, module: Module, name: str) -> Module | None:
        return None

    def import_keys(self, path: str) -> Iterable[str]:
        """Every `spelled` name that an import of this whole file can have. Extra ones only cost."""
        key = module_key(path)
        return (key, key[1:])

    def namespace(self, path: str, declared: str) -> str:
        """The namespace that holds the top-level symbols which a file declares in `declared`."""
        return declared

    def visible(self, path: str, declared: str) -> Sequence[str]:
        """The namespaces whose names need no import there, innermost first."""
        return (self.namespace(path, declared),)

    def provides(self, path: str, name: str) -> bool:
        """Whether a bare name in a file may come from outside without an import there."""
        return name in self.builtins

    @staticmethod
    def surely_lacks(dotted: str, name: str) -> bool:
        """Whether a type from outside the repository is known not to have a member."""
        return False

    @staticmethod
    def refuses(text: bytes) -> tuple[int, str] | None:
        """A second opinion on a text that the grammar rejects: the line and why, if it is sure."""
        return None

    def may_be_installed(self, removed: str, path: str, specifier: str) -> bool:
        """Whether an import of a file that is gone may find a library in its place."""
        return True

    def shared_stars(self, path: str) -> Sequence[tuple[str, int]]:
        """The star imports that other files make for this one: each file and expression."""
        return ()

    def reaches(self, path: str, other: str) -> bool:
        """False if the paths alone rule out a shared namespace, or one extending the other."""
        return True

    def is_own(self, dotted: str) -> bool:
        """Whether a name in one of the repository's namespaces cannot come from outside."""
        # Only a capitalised name is surely a type, and not an outside namespace below ours.
        return dotted.rpartition(".")[2][:1].isupper()

    def nearness(self, path: str, other: str) -> tuple[int, ...]:
        """Of rival definitions in a namespace, a use means those whose file is nearest."""
        return (path == other, closeness(path, other))

    def text(self, path: str) -> str:
        """A manifest's text, or nothing."""
        return (self.view.consult(path) or b"").decode(errors="replace")


def folder_of(path: str) -> str:
    return path[: max(path.rfind("/"), 0)]


def join(folder: str, relative: str) -> str:
    """A normalised path from the root. It starts with `..` if it leaves the repository."""
    if relative and "." not in relative and "//" not in f"/{relative}/":
        return f"{folder}/{relative}" if folder else relative
    parts = folder.split("/") if folder else []
    for part in relative.split("/"):
        if part == ".." and parts and parts[-1] != "..":
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)


def ancestors(path: str) -> Iterable[str]:
    """The folders around a path, nearest first, ending with the root."""
    while path:
        path = folder_of(path)
        yield path


def closeness(path: str, other: str) -> int:
    """How many leading folders two paths share."""
    shared = 0
    for ours, theirs in zip(path.split("/")[:-1], other.split("/")[:-1], strict=False):
        if ours != theirs:
            break
        shared += 1
    return shared


def enclosing(namespace: str) -> list[str]:
    """A namespace and those around it, innermost first, ending with the global one."""
    found = [namespace]
    while namespace:
        namespace = namespace.rpartition(".")[0]
        found.append(namespace)
    return found
