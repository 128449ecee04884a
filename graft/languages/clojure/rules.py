"""How a Clojure namespace finds its file."""

from graft.languages.paths import SearchedRules
from graft.languages.rules import Module


class ClojureRules(SearchedRules):
    def find_module(self, path: str, specifier: str) -> Module | None:
        own = ".cljs" if path.endswith(".cljs") else ".clj"
        for ending in (own, ".cljc", ".clj", ".cljs"):
            fitting = self.ending_in(specifier + ending)
            if found := path if path in fitting else self.nearest(path, fitting):
                return Module((found,))
        return None


RULES = ClojureRules
