"""The names under which the fields of one view are serialised."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

from graft.change.hierarchy import supertypes
from graft.model import facts as f
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern

if TYPE_CHECKING:
    from graft.index.view import View

_STATED = lazy_pattern(
    r"(?:(?<=[` ])(?:json|form|query|schema):"
    r"|\b(?:Json(?:Property(?:Name)?|Key)?|Serial(?:ized)?Name|DataMember|Expose)\([{\w\s:=]{0,20}"
    r"""|\b(?:rename|(?:serialization_)?alias|data_key)\s*=\s*)["']([\w-]+)"""
)
"""In a tag, an annotation or an option."""
_ANNOTATION = lazy_pattern(r"\s*(?:#\[|@).*[)\]]")
_ROLE_WORDS = lazy_pattern(
    r"^(?:I(?=[A-Z])|A(?:pi|PI))|(?:D(?:to|TO)|Model|Entity|Schema|Type|Data|Out|Read|Response)$"
)


class Fields:
    def __init__(self, view: "View") -> None:
        self._view = view
        self.of_file, self.holders = cache(self._of_file), cache(self._holders)
        self.of_type, self._ends = cache(self._of_type), cache(self._last_lines)
        self.offered, self._own = cache(self._offered), cache(self._own_members)

    def _of_file(self, path: str) -> Mapping[Node, Sequence[str]]:
        """The fields that its types declare, each with its names."""
        symbols = self._view.outline(path) if path in self._view.files else []
        return {
            Node(path, index): self._names(path, symbol)
            for index, symbol in enumerate(symbols)
            if symbol.kind == f.FIELD and not symbol.flags & (f.ASSIGNED | f.STATIC | f.TENTATIVE)
            if symbol.parent != f.FILE and symbols[symbol.parent].kind in f.TYPE_KINDS
        }

    def _names(self, path: str, field: f.Symbol) -> list[str]:
        """Those that it states. Without any, its own, and that in the camel case of JSON."""
        if stated := self._stated(path, field):
            return [name for name in dict.fromkeys(stated) if name != "-"]
        return list(dict.fromkeys([field.short, camel_case(field.short)]))

    def _stated(self, path: str, field: f.Symbol) -> list[str]:
        lines, first = self._view.lines(path), field.start_line - 1
        # In some languages its annotations lie outside its span.
        while first and first not in self._ends(path) and _ANNOTATION.fullmatch(lines[first - 1]):
            first -= 1
        own = self._view.shown(path)[field.start : field.end].decode(errors="replace")
        return _STATED.findall("\n".join([*lines[first : field.start_line - 1], own]))

    def _last_lines(self, path: str) -> set[int]:
        return {symbol.end_line for symbol in self._view.outline(path)}

    def states_a_name(self, field: Node) -> bool:
        return bool(self._stated(field.path, self._view.graph.symbol(field)))

    def _holders(self, path: str) -> Mapping[str, Sequence[Node]]:
        """A file's fields by each of their names."""
        found: dict[str, list[Node]] = {}
        for field, names in self.of_file(path).items():
            for name in names:
                found.setdefault(name, []).append(field)
        return found

    def _of_type(self, owner: Node) -> set[str]:
        """The `folded` names of its own fields."""
        return set(map(folded, self._own(owner.path, False)[owner.index]))

    def _offered(self, owner: Node, with_methods: bool) -> set[str]:
        """The names that a type and its supertypes serialise, perhaps with their getters'."""
        lineage = (owner, *supertypes(self._view, owner))
        return {name for t in lineage for name in self._own(t.path, with_methods).get(t.index, ())}

    def _own_members(self, path: str, with_methods: bool) -> Mapping[int, set[str]]:
        found: dict[int, set[str]] = {}
        for field, names in self.of_file(path).items():
            found.setdefault(self.owner(field).index, set()).update(names)
        for symbol in self._view.outline(path) if with_methods else ():
            if symbol.kind == "method" and not symbol.flags & f.HIDDEN:
                name = re.sub("^(?:get|is)(?=[A-Z])", "", symbol.short)
                found.setdefault(symbol.parent, set()).update((name, camel_case(name)))
        return found

    def owner(self, field: Node) -> Node:
        return Node(field.path, self._view.outline(field.path)[field.index].parent)

    def subject(self, field: Node) -> str:
        """What its type is about: `user` for `UserDto` and `IUser`."""
        name = self._view.graph.symbol(self.owner(field)).short
        return folded(_ROLE_WORDS.sub("", name) or name)


def folded(name: str) -> str:
    return name.replace("_", "").lower()


def camel_case(name: str) -> str:
    joined = re.sub(r"(?<=[^\W_])_([a-z\d])", lambda match: match[1].upper(), name)
    return joined[:1].lower() + joined[1:]
