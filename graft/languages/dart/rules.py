"""How Dart finds libraries, and the core types that its own types pass through."""

from functools import cached_property
from typing import ClassVar

from graft.languages.manifests import declared_package
from graft.languages.rules import GONE, Module, Rules, closeness, folder_of, join
from graft.model.facts import FILE, ITEM, MODULE, STAR, USES, module_key

PART_OF = "part of"
"""What a part imports when it names its library instead of giving a path."""
HIDING = " hide "
"""After a path in a specifier, it leads the names that are left out."""

_CORE = """ArgumentError AssertionError BigInt Comparable Comparator DateTime Deprecated Duration
Enum Error Exception Expando FormatException Function Future Invocation Iterable Iterator List Map
MapEntry Match Never Null Object Pattern RangeError Record RegExp Set Sink StackTrace StateError
Stopwatch Stream String StringBuffer StringSink Symbol Type TypeError UnimplementedError
UnsupportedError Uri bool deprecated double hashCode identical identityHashCode int noSuchMethod num
override pragma print runtimeType toString"""


class DartRules(Rules):
    explicit_exports = implicit_self = extensions = open_extensions = True
    inherits_constructors = inherits_statics = False
    builtins = frozenset(_CORE.split())
    catch_all = ("noSuchMethod",)
    protocols: ClassVar = {ITEM: ("operator[]",), "<call>": ("call",)}
    supertypes: ClassVar = {"List Set Queue": "Iterable", "int double": "num"}
    library: ClassVar = {
        "List Set Iterable Queue Stream": (
            "T",
            {
                "<each> <item> elementAt removeAt removeLast removeFirst": "T",
                "first last single firstOrNull lastOrNull": "=T",
                "reversed": "=Self",
                "firstWhere lastWhere singleWhere firstWhereOrNull": "((T) -> R) -> T",
                "where toList toSet take skip takeWhile skipWhile sublist": "((T) -> R) -> Self",
                "map": "((T) -> R) -> List[R]",
                "expand": "((T) -> List[R]) -> List[R]",
                "forEach any every removeWhere indexWhere listen": "((T) -> R) -> Object",
                "sort": "((T, T) -> R) -> Object",
                "fold": "(R, (R, T) -> R) -> R",
            },
        ),
        "Map": (
            "K V",
            {
                "<item> remove putIfAbsent": "V",
                "keys": "=List[K]",
                "values": "=List[V]",
                "entries": "=List[MapEntry[K, V]]",
                "forEach map": "((K, V) -> R) -> Object",
            },
        ),
        "MapEntry": ("K V", {"key": "=K", "value": "=V"}),
        "Future FutureOr": ("T", {"<await>": "T", "then": "((T) -> R) -> Future[R]"}),
        "State": ("T", {"widget": "=T"}),
        "ValueNotifier": ("T", {"value": "=T"}),
        "String int double bool": ("", {}),
    }

    def find_module(self, path: str, specifier: str) -> Module | None:
        if specifier == PART_OF:
            return self._library_of(path)
        specifier, _, hidden = specifier.partition(HIDING)
        scheme, _, rest = specifier.partition(":")
        if not rest:
            found = join(folder_of(path), specifier)
        else:
            package, _, inner = rest.partition("/")
            roots = self._packages.get(package) if scheme == "package" else None
            if not roots:
                return None
            found = join(max(roots, key=lambda root: closeness(path, root + "/")), "lib/" + inner)
        if found in self.view.files:
            return Module((found,), hidden=tuple(hidden.split()))
        # `a.g.dart` and its like are generated, and often not committed.
        return None if specifier.rpartition("/")[2].count(".") > 1 else GONE

    def _library_of(self, part: str) -> Module | None:
        for path in self.view.having(USES + module_key(part)):
            exprs, bindings, _ = self.view.links(path)
            for owner, name, value in bindings:
                is_star = (owner, name) == (FILE, STAR) and exprs[value][0] == MODULE
                if is_star and join(folder_of(path), exprs[value][1]) == part:
                    return Module((path,))
        return None

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        packages: dict[str, list[str]] = {}
        for path in self.view.manifests:
            if path.endswith("pubspec.yaml") and (name := declared_package(path, self.text(path))):
                packages.setdefault(name, []).append(folder_of(path))
        return packages


RULES = DartRules
