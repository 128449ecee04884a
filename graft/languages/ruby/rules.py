"""How Ruby finds a required file. Constants need no import, since every file shares them."""

from collections.abc import Sequence
from functools import cached_property

from graft.languages.paths import SearchedRules
from graft.languages.ruby.library import LIBRARY, SUPERTYPES
from graft.languages.rules import GONE, Module, ancestors, folder_of, join
from graft.languages.shared_imports import shared_imports

_OBJECT = """
    ARGV ENV ArgumentError Class Dir File FileUtils IO JSON Kernel Object Proc Regexp Set
    StandardError Symbol Time Array Float Hash Integer String __dir__ __method__ abort allocate
    ancestors at_exit binding block_given? caller catch class class_eval clone const_defined?
    const_get const_set define_method define_singleton_method dup enum_for eql? equal? eval exit
    extend fail format freeze frozen? gets hash include initialize inspect instance_eval
    instance_exec instance_method instance_of? instance_variable_get instance_variable_set is_a?
    itself kind_of? lambda loop method methods name new nil? object_id p pp print printf proc
    public_send puts raise rand require respond_to? send singleton_class sleep sprintf superclass
    system tap then throw to_enum to_s warn
"""
_UNIVERSAL = "== != <=> << eql? hash inspect instance_of? is_a? kind_of? nil? respond_to? to_a to_s"


class RubyRules(SearchedRules):
    duck_typed = open_members = True
    proxies = ("Object.", "Class.")
    defines_at_run_time = r"\b(define_(singleton_)?method|(class|module|instance)_eval)\b"
    namespaces = True
    separate_statics = True
    extensions = prepends = infers_types = True
    constructs = "new"
    builtins = frozenset(_OBJECT.split())
    universal = frozenset(_UNIVERSAL.split())
    catch_all = ("method_missing",)
    library = LIBRARY
    supertypes = SUPERTYPES

    sets_any_field = rb"\binstance_variable_set\b"

    def find_module(self, path: str, specifier: str) -> Module | None:
        """`./name` is relative, `/name` is on the load path, and anything else is a constant."""
        if "/" not in specifier:
            return None
        name = specifier.removesuffix(".rb") + ".rb"
        if specifier.startswith("./"):
            found = join(folder_of(path), name)
            return Module((found,)) if found in self.view.files else GONE
        roots = ("lib", "test", "spec")
        found = self.nearest(path, [p for root in roots for p in self.ending_in(root + name)])
        return Module((found,)) if found else None

    def visible(self, path: str, declared: str) -> Sequence[str]:
        return ("",)

    def reaches(self, path: str, other: str) -> bool:
        """Applications that stand side by side, each with its Gemfile, share no constants."""
        if len(self._applications) < 2:
            return True
        ours, theirs = self._application(path), self._application(other)
        return ours.startswith(theirs) or theirs.startswith(ours)

    def _application(self, path: str) -> str:
        home = next((each for each in ancestors(path) if each in self._applications), "")
        return home and home + "/"

    @cached_property
    def _applications(self) -> set[str]:
        """A folder with a gemspec is a library, which any of them may use."""
        homes = {folder_of(path) for path in self.view.manifests if path.endswith("Gemfile")}
        gems = (path for path in self.view.files if path.endswith(".gemspec"))
        return homes.difference(map(folder_of, gems)) if len(homes) > 1 else homes

    @cached_property
    def _included(self) -> list[tuple[str, int]]:
        return shared_imports(self.view, self.language)

    def shared_stars(self, path: str) -> Sequence[tuple[str, int]]:
        """A top-level `include` is taken to serve its own folder, as a test helper's does."""
        return [each for each in self._included if path.startswith(folder_of(each[0]))]


RULES = RubyRules
