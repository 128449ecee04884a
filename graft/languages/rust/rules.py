"""How a Rust path finds a module's file, a crate or a macro.

The walker's specifiers are `./name` for `mod name;`, `=/file` for one with `#[path]`, `self`,
`crate`, `super/...`, `!origin!name` for a macro, and otherwise the name of a crate.
"""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import ClassVar

from graft.languages.rules import GONE, Files, Module, Rules, closeness, folder_of, join
from graft.languages.rust.crates import Crates
from graft.languages.rust.library import LIBRARY, TRAITS
from graft.model import facts as f
from graft.model.impls import MACROS

_OWN_FOLDER = ("mod.rs", "lib.rs", "main.rs")
_DEEPEST = 32
_PRELUDE = """
    std core alloc proc_macro test AsMut AsRef Box Clone Copy Default Drop Eq Err Extend Fn FnMut
    FnOnce From FromIterator Into IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd
    Result Send Sized Some String Sync ToOwned ToString TryFrom TryInto Vec drop bool char str f32
    f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize as_mut as_ref borrow borrow_mut clamp
    clone clone_from cmp default deref deref_mut eq fmt from ge gt hash into into_iter le lt max min
    ne partial_cmp to_owned to_string try_from try_into
"""
_STANDARD_MACROS = """
    assert assert_eq assert_ne cfg concat dbg debug_assert debug_assert_eq env eprint eprintln file
    format line matches panic print println todo try unimplemented unreachable vec write writeln
"""
MACRO_USE = "<macro_use>"
"""A file's binding for a module whose macros stay in scope after it."""


def macro_reach(name: str, has_path: bool) -> str:
    """A file's binding for a macro that a path can name, or that is in its outermost scope."""
    return f"<{'exported ' * has_path}macro {name}>"


class RustRules(Rules):
    tests_beside_code = True
    tests_are_functions = True
    separate_calls = True
    overloading = True
    extensions = True
    impls = True
    closed_modules = True
    builtins = frozenset(_PRELUDE.split())
    protocols: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "<deref>": ("deref",),
        "<item>": ("index",),
        "<slice>": ("index",),
    }
    library = LIBRARY
    supertypes = TRAITS

    def __init__(self, view: Files, language: str) -> None:
        super().__init__(view, language)
        self._crates = Crates(self)
        self._parents: dict[str, str] = {}
        self._paths_around: dict[str, list[str]] = {}

    def find_module(self, path: str, specifier: str) -> Module | None:
        if specifier.startswith("!"):
            return self._macro(path, *specifier[1:].split("!", 1))
        if specifier.startswith(("./", "=/")):
            found = self._declared(path, specifier)
            return Module((found,)) if found else GONE
        if specifier == "crate":
            found = self._around(path)[-1]
        elif specifier.partition("/")[0] in ("self", "super"):
            found = path
            for _ in range(specifier.count("super")):
                found = found and self._parent(found)
        else:
            found = self._crates.nameable(path).get(specifier, "")
        return Module((found,)) if found else None

    def ambient(self, path: str, name: str) -> Module | None:
        root = self._crates.nameable(path).get(name)
        return Module((root,)) if root else None

    def submodule(self, module: Module, name: str) -> Module | None:
        """An exported macro is a name of its crate's root. The import leads to the macro's file."""
        root = module.paths[0]
        found = None if self._parent(root) else self._macro(root, "crate", name)
        return found and found._replace(folder=MACROS)

    def is_inside(self, path: str, module: Module) -> bool:
        return any(each in self._around(path) for each in module.paths)

    def provides(self, path: str, name: str) -> bool:
        return name in self.builtins or name in self._crates.nameable(path)

    def import_keys(self, path: str) -> Iterable[str]:
        folder, _, name = path.removesuffix(".rs").rpartition("/")
        names = [name, folder.rpartition("/")[2], "crate", "super", "self"]
        names.append(self._crates.library(self._crates.package(path))[0])
        for manifest in self.view.manifests if not self._parent(path) else ():
            names += [key for key, root in self._crates.nameable(manifest).items() if root == path]
        return [*names, *("@" + each for each in names)]

    def _declared(self, path: str, specifier: str) -> str:
        """The file of a `mod` item. Any file may be a crate's root, whose modules lie beside it."""
        folder, name = folder_of(path), specifier[2:]
        if specifier[0] == "=":
            choices = [join(folder, name)]
        else:
            homes = [folder] if path.rpartition("/")[2] in _OWN_FOLDER else [path[:-3], folder]
            choices = [join(home, name + end) for home in homes for end in (".rs", "/mod.rs")]
        return next((each for each in choices if each in self.view.files and each != path), "")

    def _parent(self, path: str) -> str:
        if path not in self._parents:
            self._parents[path] = self._find_parent(path)
        return self._parents[path]

    def _find_parent(self, path: str) -> str:
        place = path.removesuffix("/mod.rs").removesuffix(".rs")
        folder, name = folder_of(place), place.rpartition("/")[2]
        if name in ("lib", "main"):
            return ""
        usual = [folder + ".rs", *(join(folder, each) for each in _OWN_FOLDER)]
        usual = [each for each in usual if each in self.view.files and each != path]
        package = self._crates.package(path)
        others = (p for p in self.view.having(f"{f.USES}@{name}") if p.startswith(package))
        for other in (*usual, *sorted(others, key=lambda each: -closeness(path, each))):
            for expr in self.view.links(other).exprs:
                is_item = expr[0] == f.MODULE and expr[1].startswith(("./", "=/"))
                if is_item and self._declared(other, expr[1]) == path:
                    return other
        # A macro may declare it.
        is_root = folder.rpartition("/")[2] in ("bin", "tests", "examples", "benches")
        return usual[0] if usual and not is_root else ""

    def _around(self, path: str) -> list[str]:
        """A file and those of the modules around it, up to its crate's root."""
        if path not in self._paths_around:
            found = [path]
            while len(found) < _DEEPEST and (parent := self._parent(found[-1])):
                found.append(parent)
            self._paths_around[path] = found
        return self._paths_around[path]

    def _macro(self, path: str, origin: str, name: str) -> Module | None:
        nameable, own = self._crates.nameable(path), self._crates.package(path)
        if origin in ("std", "core", "alloc") or nameable.get(origin) == "":
            return None
        roots = [nameable[origin]] if origin in nameable else nameable.values()
        packages = {self._crates.package(root) for root in roots if root}
        packages |= set() if origin in nameable else {own}
        found = [
            other
            for other in self.view.having(f.TOP_LEVEL + name)
            if other.endswith(".rs")
            and self._crates.package(other) in packages
            and any(s.short == name and s.kind == "macro" for s in self.view.outline(other))
        ]
        in_scope = [
            other
            for other in found
            if not origin and self._binds(other, macro_reach(name, False))
            if self._last_to_see(other) in self._around(path)
        ]
        may_be_imported = origin or name not in _STANDARD_MACROS.split()
        exported = [e for e in found if may_be_imported and self._binds(e, macro_reach(name, True))]
        found = in_scope or exported
        return Module((max(found, key=lambda each: closeness(path, each)),)) if found else None

    def _binds(self, path: str, binding: str) -> list[int]:
        return [expr for _, name, expr in self.view.links(path).bindings if name == binding]

    def _last_to_see(self, path: str) -> str:
        """The outermost module to which `#[macro_use]` carries a file's macros."""
        around = self._around(path)
        for inner, outer in pairwise(around):
            if not any(
                self.find_module(each, self.view.links(each).exprs[expr][1]) == Module((inner,))
                for each in (outer, inner)
                for expr in self._binds(each, MACRO_USE)
            ):
                return inner
        return around[-1]


RULES = RustRules
