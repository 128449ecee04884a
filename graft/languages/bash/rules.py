"""How a shell script finds what it sources. A function is visible only through sourcing."""

from graft.languages.paths import SearchedRules
from graft.languages.rules import GONE, Module, folder_of, join
from graft.model import facts as f

SOURCERS = "<sourcers>"
"""The specifier of the scripts that source this one, along with all else that they source."""

_MOST_SOURCED = 200
_COMMANDS = """
    awk basename break cat cd chmod command continue cp cut date dirname echo eval exec exit false
    find getopts git grep head kill ln ls mkdir mktemp mv popd printf pushd pwd read return rm sed
    set shift shopt sleep sort tail test touch tr trap true type unset wait wc
"""


class BashRules(SearchedRules):
    free_references = True
    checks_arguments = False
    builtins = frozenset(_COMMANDS.split())

    def find_module(self, path: str, specifier: str) -> Module | None:
        if specifier == SOURCERS:
            return self._company(path)
        if specifier.startswith("/"):
            return None
        for name in (specifier, specifier + ".bash"):
            found = join(folder_of(path), name)
            if found not in self.view.files:
                ending = "/".join(part for part in name.split("/") if part not in ("", ".", ".."))
                found = self.nearest(path, self.ending_in(ending))
            if found and found != path and self.view.language(found) == self.language:
                return Module((found,))
        return None

    def _sourced(self, path: str) -> list[str]:
        named = (e[1] for e in self.view.links(path).exprs if e[0] == f.MODULE and e[1] != SOURCERS)
        return [module.paths[0] for each in named if (module := self.find_module(path, each))]

    def _company(self, path: str) -> Module:
        """A library also sees the functions of the scripts that source it, and of their others."""
        users = self.view.having(f.USES + f.module_key(path))
        found = [
            p for p in users if self.view.language(p) == self.language and path in self._sourced(p)
        ]
        for each in found:
            if len(found) < _MOST_SOURCED:
                found += [other for other in self._sourced(each) if other not in found]
        # The file itself is kept in, so that only definitions are searched and not imports again.
        return Module(tuple(sorted({*found, path}))) if found else GONE


RULES = BashRules
