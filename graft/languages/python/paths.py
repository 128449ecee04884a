"""What a scope's names hold along each path through a statement."""

import re
from collections.abc import Callable, Iterable

State = dict[str, int]

_NAME = r"[\w\x80-\U0010ffff]+"


class Paths:
    __slots__ = ("_ends", "_names", "_scope", "_union")

    def __init__(
        self, scope: State, statement: str | None, union: Callable[[Iterable[int]], int]
    ) -> None:
        """Given the statement's text, it copies only the names in that, as no other can change."""
        self._scope, self._union = scope, union
        self._names = None if statement is None else dict.fromkeys(re.findall(_NAME, statement))
        self._ends: list[State] = []

    def state(self) -> State:
        scope = self._scope
        if self._names is None:
            return scope.copy()
        return {name: scope[name] for name in self._names if name in scope}

    def end(self) -> None:
        """A path reaches the end of the statement."""
        self._ends.append(self.state())

    def join(self) -> None:
        self.resume(*self._ends)

    def resume(self, *states: State) -> None:
        """Go on from where any of these paths ended."""
        if not states:
            return
        scope = self._scope
        if self._names is None:
            scope.clear()
        for name in self._names or ():
            scope.pop(name, None)
        scope.update(states[0])
        for state in states[1:]:
            for name, value in state.items():
                held = scope.setdefault(name, value)
                if held != value:
                    scope[name] = self._union((held, value))
