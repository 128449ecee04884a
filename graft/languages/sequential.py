"""What Ruby and PHP share: locals that hold whatever was last assigned to them, and mixins."""

from collections.abc import Iterable, Mapping

from tree_sitter import Language, Node

from graft.languages.builder import Scope
from graft.languages.walker import Walker
from graft.model import facts as f


class Sequential(Walker):
    def __init__(self, text: bytes, dialect: str, grammar: str, language: Language) -> None:
        super().__init__(text, dialect, grammar, language)
        self.statement: Node | None = None
        """The statement that was entered last."""
        self._replaced: dict[tuple[int, str], tuple[Scope, int]] = {}
        """What locals held before this run of statements, by their scope's id and their name."""

    def this(self, named: int, *arguments: int) -> int:
        """Whatever takes in a mixin may supply the members that the mixin uses."""
        expr = self.exprs[named]
        if expr[0] == f.DEF and self.symbols[expr[1]].kind in ("module", "trait"):
            return self.expr(f.TYPEVAR, f.SELF, self.union((self.instance(named), 0)))
        return super().this(named, *arguments)

    def statements(self, nodes: Iterable[Node]) -> int:
        """Visit a run of statements. It may not run, so what it replaced is possible after it."""
        outer, self._replaced = self._replaced, {}
        value = 0
        for self.statement in nodes:
            value = self.visit(self.statement)
        for (_, name), (scope, earlier) in self._replaced.items():
            scope[name] = self.union((earlier, scope[name]))
        self._replaced = outer
        return value

    def set_local(self, name: str, value: int, is_statement: bool = False) -> None:
        """An assignment that is a whole statement replaces what a local held. Others add to it."""
        scope = self._holding(name)
        if scope is None:
            self.let(name, value)
        elif is_statement and name not in scope.declared:
            self._replaced.setdefault((id(scope), name), (scope, scope[name]))
            scope[name] = value
        else:
            self.assign(name, value)

    def assuming(self, proven: Mapping[str, int], node: Node | None) -> int:
        """Visit code that runs only if some locals are of the types that they were tested for."""
        held = [(scope, name, scope[name]) for name in proven if (scope := self._holding(name))]
        for scope, name, _ in held:
            scope[name] = proven[name]
        value = self.visit(node)
        for scope, name, earlier in held:
            is_same = scope[name] == proven[name]
            scope[name] = earlier if is_same else self.union((earlier, scope[name]))
        return value

    def _holding(self, name: str) -> Scope | None:
        return next((scope for scope in reversed(self.scopes) if name in scope), None)
