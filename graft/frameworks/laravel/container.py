"""The service container: its bindings, `app()`, facades, and the user who is signed in."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import (
    MISSING,
    UNKNOWN,
    Definition,
    Instance,
    Outside,
    Returns,
    Typed,
    Value,
    Values,
)
from graft.frameworks.laravel.project import MACRO, Part, is_helper
from graft.frameworks.php.base import holder, is_class
from graft.languages.recorder import Details, Recorder
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, Argument, Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import NOTE

_BINDING, _ACCESSOR, _ALIAS, _SERVICE, _GUARD = "binding", "accessor", "alias", "service", "guard"
_BINDS = lazy_pattern("(?:bind|singleton|scoped)(?:If)?|instance")
_MAKES = ("app", "resolve", "make", "makeWith")
_CONTAINER = lazy_pattern(r"App|app|\$app|\$container|\$this->app|\$this->container")
_FACADE = "Illuminate.Support.Facades.Facade"
_SIGNED_IN = "laravel.container:SignedIn"
_ASK_FOR_USER = ("Illuminate.Support.Facades.Auth", "Illuminate.Foundation.Http.FormRequest")
_USERS = ("Illuminate.Foundation.Auth.User", "Illuminate.Auth.Authenticatable")
_RETURNED = lazy_pattern(rb"""return\s+['"]([^'"]+)['"]\s*;""")
_MADE = lazy_pattern(rb"(?:return|=>)\s*(?:new\s+|\S*?(?:make|app|resolve)\()[\w\\]*?(\w+)[(;:)]")
_ALIASED = lazy_pattern(rb"""['"](\w+)['"]\s*=>\s*\\?([\w\\]+)::class""")


class Container(Part):
    packages = (*Part.packages, "")
    """The empty one is the global namespace, which holds the aliases of facades."""
    results = "|".join((*_MAKES, "auth", "request"))
    calls = "|".join((results, _BINDS.pattern, MACRO))
    assignments = "bindings|singletons"
    types: ClassVar = {"Illuminate.Http.Request": _SIGNED_IN}

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        first, is_on_container = call.argument(0), _CONTAINER.fullmatch(holder(call))
        if call.name in ("auth", "request"):
            if is_helper(call, file) and (call.name == "auth" or not first):
                file.result(_GUARD)
        elif first is None:
            return
        elif call.form == ASSIGNMENT:
            for name, value in first.pairs:
                _bind(file, name, value)
        elif call.name == MACRO:
            file.note(MACRO, first)
        elif _BINDS.fullmatch(call.name):
            if is_on_container and len(call.args) > 1:
                _bind(file, first, call.args[1])
        elif (
            is_on_container if call.receiver else call.name in _MAKES[:2] and is_helper(call, file)
        ):
            if is_class(first):
                file.result(_SERVICE, details={"class": first.expr})
            elif first.is_text:
                file.result(_SERVICE, first)
                file.use_key(_SERVICE, first)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        for symbol in file.symbols if file.holds(b"getFacadeAccessor") else ():
            if symbol.short == "getFacadeAccessor":
                written = _RETURNED.search(file.text, symbol.start, symbol.end)
                named = file.code.union(symbol.results) if not written and symbol.results else 0
                file.code.owner, key = symbol.index, written[1].decode() if written else ""
                file.note(_ACCESSOR, key, line=symbol.line, details={"class": named})
                if written:
                    file.use_key(_SERVICE, key, line=file.line_at(written.start(1)))
        file.code.owner, start = f.FILE, file.text.find(b"'aliases'")
        # Only a framework with a record is asked, and `Auth::user()` makes none.
        if any(each.replace(".", "\\").encode() in file.text for each in _USERS):
            file.note(_GUARD, "user", line=1)
        for match in _ALIASED.finditer(file.text, start) if start >= 0 else ():
            short = match[2].decode().rpartition("\\")[2]
            line = file.line_at(match.start())
            file.note(_ALIAS, match[1].decode(), line=line, details={"short": short})

    # --- For each tree ---

    def _bound(self, path: str, key: str) -> list[Node]:
        return [each for fact in self.named(path, _BINDING, key) for each in self._given_by(fact)]

    def _given_by(self, binding: Fact) -> list[Node]:
        made = self.classes_called(binding.path, binding.text("short"))
        return made if len(made) == 1 else self.classes(binding)

    def _made(self, fact: Fact) -> list[Node]:
        """The classes that a name or a class in a record stands for."""
        return self._bound(fact.path, fact.key) if fact.key else self.classes(fact)

    def value(self, result: Fact) -> Values:
        if result.kind == _GUARD:
            return (Typed(_SIGNED_IN),)
        return tuple(map(Instance, self._made(result)))

    def targets(self, use: Fact) -> Targets:
        """Laravel and its packages bind many names, so none is ever missing."""
        return self._bound(use.path, use.key) or UNKNOWN

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        bindings = self.near(node.path, NOTE, _BINDING) if self.kind_of(node) == "class" else ()
        return [(_SERVICE, each.key) for each in bindings if node in self._given_by(each)]

    def extends(self, node: Node) -> bool:
        return not self.tree.bases(node).isdisjoint((_FACADE, *_ASK_FOR_USER))

    def member_from(self, path: str, owner: Value, name: str) -> Values:
        if owner == Outside(""):
            return self.lookup(path, name)
        if type(owner) is Definition or type(owner) is Instance:
            if _FACADE in self.tree.bases(owner.node):
                return self._forwarded(owner.node, name)
        elif owner != Typed(_SIGNED_IN) and not (
            type(owner) is Outside and owner.name in (*_ASK_FOR_USER, "Auth")
        ):
            return ()
        if name == "guard":
            return (Returns((Typed(_SIGNED_IN),)),)
        users = self._users(self.root(path)) if name == "user" else ()
        return (Returns((*map(Instance, users), *[UNKNOWN] * (len(users) > 1))),) if users else ()

    @remembered(())
    def _users(self, root: str | None) -> Sequence[Node]:
        view = self.tree.view
        paths = {p for name in ("User", "Authenticatable") for p in view.having(f.SUBTYPES + name)}
        classes = (
            Node(path, index)
            for path in sorted(paths)
            if path.endswith(".php") and self.root(path) == root
            for index, symbol in enumerate(view.outline(path))
            if symbol.kind == "class" and not symbol.flags & f.HIDDEN
        )
        return [each for each in classes if not self.tree.bases(each).isdisjoint(_USERS)]

    def _forwarded(self, facade: Node, name: str) -> Values:
        services = [
            service
            for accessor in self.declared_member(facade, "getFacadeAccessor")
            for fact in self.tree.facts(accessor.path, NOTE, self.name)
            if fact.node == accessor
            for service in self._made(fact)
        ]
        if not services or not self.lacks(facade, name):
            return ()
        found = [
            v for each in services for v in self.tree.member(facade.path, Instance(each), name)
        ]
        methods = [m for each in services for m in self.declared_member(each, name)]
        if methods:
            return tuple(map(Definition, methods))
        return (MISSING if all(each is MISSING for each in found) else UNKNOWN,)

    def lookup(self, path: str, name: str) -> Values:
        """A facade's alias, from the `aliases` setting."""
        aliases = self.named(path, _ALIAS, name) if name[:1].isupper() else ()
        classes = [c for each in aliases for c in self.classes_called(path, each.text("short"))]
        facades = [each for each in classes if _FACADE in self.tree.bases(each)]
        return tuple(map(Definition, facades or classes[: len(classes) == 1]))

    def names(self, node: Node) -> Iterable[str]:
        if self.kind_of(node) != "class" or not node.path.endswith(".php"):
            return ()
        short = self.tree.symbol(node).short
        return [
            each.key for each in self.near(node.path, NOTE, _ALIAS) if each.text("short") == short
        ]


def _bind(file: Recorder, name: Argument, value: Argument) -> None:
    if name.is_text:
        made = _MADE.search(file.text, *value.span[:2]) if value.is_function else None
        details: Details = {"class": value.expr, "short": made and made[1].decode()}
        file.note(_BINDING, name, line=name.line, details=details)


FRAMEWORK = Container
