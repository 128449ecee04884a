"""A walker for languages in which one file may open several namespaces."""

from tree_sitter import Language

from graft.languages.walker import Walker
from graft.model import facts as f


class Namespaced(Walker):
    def __init__(self, text: bytes, dialect: str, grammar: str, language: Language) -> None:
        super().__init__(text, dialect, grammar, language)
        self._anchors: dict[str, int] = {}

    def outer(self, name: str) -> int:
        """Names are looked up in their symbol's namespace, so loose ones get a hidden symbol."""
        owner = self.owner
        if owner == f.FILE:
            if self.namespace not in self._anchors:
                anchor = self.draft("", "namespace", f.HIDDEN | f.LOCAL)
                anchor.line = anchor.start_line = anchor.end_line = 1
                anchor.start, anchor.end, anchor.signature = 0, 0, (0, 0)
                self._anchors[self.namespace] = anchor.index
            owner = self._anchors[self.namespace]
        return self.expr(f.NAME, name, owner)

    def rooted(self, names: list[str]) -> int:
        """A name that is qualified from the global namespace."""
        named = self.expr(f.MODULE, "")
        for name in names:
            named = self.member(named, name)
        return named
