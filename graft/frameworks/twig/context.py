"""What the variables of a Twig template hold, and which member an attribute means."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, cast

from graft.formats.twig import vocabulary as v
from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import (
    MISSING,
    UNKNOWN,
    Absent,
    Definition,
    Instance,
    Typed,
    Value,
    Values,
)
from graft.frameworks.php.base import PhpFramework
from graft.frameworks.twig.extensions import Extensions
from graft.model import facts as f
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, KEY_USE, OPEN_KEY, uses_key

if TYPE_CHECKING:
    from graft.frameworks.symfony.forms import Forms

_OF_A_FORM_VIEW = ("vars", "parent", "children", "rendered")
_GETTERS = ("", "get", "is", "has")
_HIDDEN = lazy_pattern(rb"\b(?:private|protected)\s[^$(]*(?:\$|function\b)")
_USER = "Symfony.Component.Security.Core.User.UserInterface"
_MOST_USERS, _MOST_VALUES = 64, 8


class Context(PhpFramework):
    @cached_property
    def _php(self) -> str:
        """A file in whose language values are looked into."""
        return next((path for path in self.tree.view.files if path.endswith(".php")), "")

    @property
    def _extensions(self) -> Extensions:
        return cast(Extensions, self.tree.framework(v.EXTENSIONS))

    # --- Values ---

    def value(self, result: Fact) -> Values:
        found = tuple(dict.fromkeys(self._values(result) if self._php else ()))
        return (*found[:_MOST_VALUES], *[UNKNOWN] * (not found or len(found) > _MOST_VALUES))

    def _values(self, result: Fact) -> Iterable[Value]:
        kind, key = result.kind, result.key
        if kind == v.VARIABLE:
            return self._variable(result.path, key)
        if kind == v.PARAMETER:
            return self._argument(result.node, key, result.text("position"))
        if kind in (v.TYPED, v.USER):
            return map(Instance, self.class_named(key) if key else self._users())
        if kind in (v.FUNCTION, v.FILTER):
            return self.tree.call(self._php, self._extensions.functions(kind, key))
        wholes = self.tree.values(result.path, result.expr("of"))
        if kind == v.EACH:
            return self.tree.each(self._php, wholes)
        return [value for whole in wholes for value in self._read(whole, key)]

    def _read(self, whole: Value, name: str) -> Values:
        member = self._member(whole.node, name, False) if type(whole) is Instance else None
        if member is None:
            return (UNKNOWN,)
        if self.kind_of(member) == "method":
            return self.tree.call(member.path, (Definition(member),))
        return self.tree.read(member.path, self.tree.member(member.path, whole, name))

    def _uses_of(self, node: Node, kind: str) -> Iterator[Fact]:
        templates = cast(PhpFramework, self.tree.framework(v.TEMPLATES))
        for path, line in sorted({(user.path, line) for user, line in self.tree.users(node)}):
            for use in self._uses_in(path).get((kind, line), ()):
                if templates.targets(use) == [node]:
                    yield use

    @remembered({})
    def _uses_in(self, path: str) -> Mapping[tuple[str, int], Sequence[Fact]]:
        found: dict[tuple[str, int], list[Fact]] = {}
        for use in self.tree.facts(path, KEY_USE, v.TEMPLATES):
            found.setdefault((use.kind, use.line), []).append(use)
        return found

    @remembered(())
    def _renderers(self, path: str) -> Sequence[Fact]:
        """A name that is partly computed makes no edge, but its variables are the template's."""
        possible = (
            use
            for start, end, use in self._computed_names()
            if f"/{start}" in path and path.endswith(end)
        )
        return [*self._uses_of(Node(path, f.FILE), v.TEMPLATE), *possible]

    @remembered(())
    def _computed_names(self) -> Sequence[tuple[str, str, Fact]]:
        """Those that spell a folder, with what comes before and after their holes."""
        return [
            (parts[0], parts[-1], use)
            for path in self.tree.view.having(uses_key(v.TEMPLATE, OPEN_KEY))
            for use in self.tree.facts(path, KEY_USE, v.TEMPLATES)
            if use.kind == v.TEMPLATE and len(parts := use.key.split(HOLE)) > 1 and "/" in parts[0]
        ]

    @remembered(())
    def _variable(self, path: str, name: str) -> Values:
        found: list[Value] = []
        if len(uses := self._renderers(path)) > _MOST_USERS:
            return (UNKNOWN,)
        for use in uses:
            if given := use.expr(v.VALUE + name):
                found += self.tree.values(use.path, given)
            elif use.text("inherits"):
                found += self._variable(use.path, name)
        for component in self._extensions.components_of(path):
            own = Instance(component)
            found += (own,) if name in ("this", "computed") else self._read(own, name)
        return tuple(dict.fromkeys(found))

    def _argument(self, macro: Node, name: str, position: str) -> Iterator[Value]:
        for count, use in enumerate(self._uses_of(macro, v.MACRO)):
            if count > _MOST_USERS:
                yield UNKNOWN
                return
            if given := use.expr(v.VALUE + name) or use.expr(v.VALUE + position):
                yield from self.tree.values(use.path, given)

    @remembered(())
    def _users(self) -> Sequence[Node]:
        """The classes that `app.user` may be."""
        view = self.tree.view
        return [
            Node(path, index)
            for path in view.having(f.SUBTYPES + "UserInterface")
            if path.endswith(".php") and not re.search(r"(?i)(?:^|/)tests?/", path)
            for index, symbol in enumerate(view.outline(path))
            if symbol.kind == "class" and _USER in self.tree.bases(Node(path, index))
        ]

    # --- Attributes ---

    @remembered(None)
    def _member(self, owner: Node, name: str, is_called: bool) -> Node | None:
        """A public property or constant, or else a method or a getter in any case."""
        lineage = [self._public(each) for each in self.tree.supertypes(owner)]
        names = [(name, False)] * (not is_called)
        names += [(prefix + name.lower(), True) for prefix in _GETTERS]
        return next((each[key] for key in names for each in lineage if key in each), None)

    @remembered({})
    def _public(self, owner: Node) -> Mapping[tuple[str, bool], Node]:
        """By name, and whether it is a method."""
        found, source = {}, self.tree.view.source(owner.path)
        for (name, kind), node in self.members_of(owner).items():
            symbol = self.tree.symbol(node)
            end = symbol.signature[1] if kind == "method" else symbol.end
            head = source[symbol.start : end].partition(b"function")
            if not _HIDDEN.search(head[0] + head[1] if kind == "method" else b"".join(head)):
                found[name.lower() if kind == "method" else name, kind == "method"] = node
        return found

    def targets(self, use: Fact) -> Targets:
        name, is_called = use.key, bool(use.text("called"))
        wholes = self.tree.values(use.path, use.expr("of")) if use.expr("of") else (UNKNOWN,)
        owners = [each.node for each in wholes if type(each) is Instance]
        if found := [m for each in owners if (m := self._member(each, name, is_called))]:
            return list(dict.fromkeys(found))
        if any(type(each) is Typed and each.name == v.FORM for each in wholes):
            fields = cast("Forms", self.tree.framework(v.FORMS)).fields(wholes, name)
            return fields or (() if name in _OF_A_FORM_VIEW or use.text("optional") else UNKNOWN)
        is_unknown = not wholes or any(isinstance(each, Absent) for each in wholes)
        if not owners:
            return UNKNOWN if is_unknown else ()
        is_sure = not (is_unknown or use.text("optional"))
        return MISSING if is_sure and all(self._lacks(each, name) for each in owners) else UNKNOWN

    @remembered(False)
    def _lacks(self, owner: Node, name: str) -> bool:
        """Also in its subtypes, which the value may well be."""
        is_open = not self.is_closed(owner) or self.declared_member(owner, "offsetGet")
        if is_open or self._member(owner, name, False):
            return False
        return all(self._lacks(each, name) for each in self.tree.subtypes(owner))

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.path.endswith(".php") and self.owner_of(node):
            name = self.tree.symbol(node).short.lower()
            names = {name.removeprefix(prefix) for prefix in _GETTERS}
            yield from ((v.ATTRIBUTE, each) for each in sorted(names) if each.strip("_"))


FRAMEWORK = Context
