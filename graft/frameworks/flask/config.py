"""The keys of `app.config`: the classes, modules and lines that set them, and their readers."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import cast

from graft.frameworks.core.applications import Applications
from graft.frameworks.core.base import Framework, Targets, remembered
from graft.frameworks.core.classes import Classes, nodes_in
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.frameworks.flask.routes import PACKAGES
from graft.frameworks.jinja.templates import Templates
from graft.languages.plain.jinja import FLASK_ROUTES, SETTING, TEMPLATES
from graft.languages.recorder import Recorder
from graft.languages.rules import closeness
from graft.model import facts as f
from graft.model.calls import STRING, Argument, Call
from graft.model.facts import FILE, VALUE_KINDS
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, NOTE, Label
from graft.model.roles import TEST, role_of

_OBJECT, _FILE, _OPEN = "config object", "config file", "open config"
_KEY = lazy_pattern(rf"[A-Z{HOLE}][A-Z\d_{HOLE}]*")
_APPLICATION = r"(?i:[\w.]*(?:app|application|server)(?:\(\))?)"
_SUBSCRIPT = lazy_pattern(rf"({_APPLICATION})\.config\[$".encode())
_ASSIGNED = lazy_pattern(rb"\] *=(?!=)")
_HOLDER = lazy_pattern(r"(?i)config|settings")
_DEFAULTED = lazy_pattern(
    r"DEBUG|TESTING|ENV|SECRET_KEY\w*|SERVER_NAME|APPLICATION_ROOT|PREFERRED_URL_SCHEME|MAX_\w+"
    r"|(?:SESSION|PERMANENT|SEND_FILE|TRAP|PROPAGATE|TEMPLATES|USE_X|JSON|SQLALCHEMY|WTF|JWT"
    r"|SECURITY|BABEL|CACHE|REMEMBER_COOKIE|RATELIMIT)_\w+"
)
"""Flask and its common extensions give these defaults, and read them themselves."""


class Config(Classes):
    packages = PACKAGES
    calls = "from_(object|pyfile|mapping|envvar|prefixed_env|file|json)"
    arguments = r"(?<=\.config\.get)|(?<=\.config\.update)|(?<=\.config\.setdefault)"
    strings = r"""["'](?<=\.config\[.)[A-Z]"""
    parameters = "config|setting"

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        first = call.argument(0)
        if call.form == STRING:
            _subscript(call, file)
        elif not call.receiver or not re.fullmatch(
            rf"{_APPLICATION}\.config", call.receiver.spelling
        ):
            return
        elif call.name == "get" and first:
            file.use_key(SETTING, first, details={"is_optional": "yes"})
        elif call.name == "setdefault" and first:
            _set(first, file)
        elif call.name == "from_object" and first:
            file.note(_OBJECT, first if first.string else "", details={"object": first.expr})
        elif call.name == "from_pyfile" and first:
            file.note(_FILE, first)
        elif call.name in ("update", "from_mapping"):
            for key, _ in (*call.pairs, *(first.pairs if first else ())):
                _set(key, file)
        else:
            file.note(_OPEN, "")

    # --- For each tree ---

    def confirms(self, fact: Fact) -> bool:
        if not fact.path.endswith(".py"):
            is_ours = cast(Templates, self.tree.framework(TEMPLATES)).owns(fact.path)
            return is_ours and self.is_used(fact.path)
        return super().confirms(fact)

    def is_used(self, path: str) -> bool:
        return cast(Framework, self.tree.framework(FLASK_ROUTES)).is_used(path)

    def label(self, declaration: Fact) -> Label | None:
        """A test only overrides what the application sets."""
        return None if role_of(declaration.path) == TEST else Label(declaration.key, SETTING)

    @remembered({})
    def _settings(self) -> Mapping[str, Sequence[Node]]:
        found: dict[str, list[Node]] = {}
        for fact in filter(self.label, self.find(DECLARATION, SETTING)):
            found.setdefault(fact.key, []).append(fact.node)
        for holder in sorted(set(self._holders())):
            for name, node in self.tree.children(holder, VALUE_KINDS).items():
                if name.isupper() and role_of(node.path) != TEST:
                    found.setdefault(name, []).append(node)
        return found

    def _holders(self) -> Iterator[Node]:
        """The classes and modules whose upper-case names are loaded."""
        for note in self.find(NOTE, _OBJECT):
            for holder in self._loaded(note) or self._named_as_holders(note.path):
                if holder.index == FILE:
                    yield from (holder, *self._starred(holder.path))
                else:
                    yield from (*self.tree.supertypes(holder), *self.descendants(holder))
        for note in self.find(NOTE, _FILE):
            yield from (Node(path, FILE) for path in self._files(note))

    def _loaded(self, note: Fact) -> list[Node]:
        if note.key:
            return nodes_in(self.tree.dotted(note.path, note.key.replace(":", ".")))
        values = self.tree.values(note.path, note.expr("object"))
        nodes = (getattr(each, "node", None) for each in values)
        return [each for each in nodes if each and (each.index == FILE or self.is_class(each))]

    def _named_as_holders(self, path: str) -> Iterator[Node]:
        """An object that is chosen at run time is one of those in the modules of settings."""
        files = self.tree.view.files
        paths = (
            p for p in files if p.endswith(".py") and _HOLDER.search("/".join(p.split("/")[-2:]))
        )
        for other in Applications(self.tree.view).nearest(path, paths):
            yield Node(other, FILE)
            yield from self.tree.children(Node(other, FILE), ["class"]).values()

    def _starred(self, path: str) -> list[Node]:
        bindings = self.tree.view.links(path).bindings
        stars = (value for _, name, value in bindings if name == f.STAR)
        return [node for star in stars for node in self.tree.definitions(path, star)]

    def _files(self, note: Fact) -> list[str]:
        end = "/" + note.key.rpartition(HOLE)[2].lstrip("./")
        found = [path for path in self.tree.view.files if f"/{path}".endswith(end)]
        return sorted(found, key=lambda each: -closeness(note.path, each))[:1]

    def targets(self, use: Fact) -> Targets:
        key, is_set = use.key, bool(use.text("is_set"))
        if not _KEY.fullmatch(key) or (is_set and role_of(use.path) != TEST):
            return ()
        found = self._settings().get(key, ())
        kept = Applications(self.tree.view).nearest(use.site, {each.path for each in found})
        if found:
            return [each for each in found if not kept or each.path in kept]
        is_needed = not (is_set or use.text("is_optional") or _DEFAULTED.fullmatch(key))
        return MISSING if is_needed and HOLE not in key and not self._is_open() else UNKNOWN

    @remembered(True)
    def _is_open(self) -> bool:
        """Whether keys may come from where they cannot be seen."""
        unseen = (each for each in self.find(NOTE, _FILE) if not self._files(each))
        notes = (*self.find(NOTE, _OPEN), *unseen)
        return any(role_of(each.path) != TEST for each in notes)

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        short = "" if node.index == FILE else self.tree.symbol(node).short
        return [(SETTING, short)] * short.isupper()

    def entry(self, node: Node) -> str:
        short = "" if node.index == FILE else self.tree.symbol(node).short
        if short.isupper():
            return "Flask's configuration" * (node in self._settings().get(short, ()))
        return "Flask's configuration" * (self.is_class(node) and node in self._holding())

    @remembered(frozenset())
    def _holding(self) -> frozenset[Node]:
        return frozenset(self.parent(n) for each in self._settings().values() for n in each)


def _subscript(call: Call, file: Recorder) -> None:
    start, end = call.span[:2]
    if application := _SUBSCRIPT.search(file.text, max(start - 80, 0), start):
        call.callee = file.code.named(application[1].decode().removesuffix("()") + ".config")
        if _ASSIGNED.match(file.text, end):
            _set(call.args[0], file)
        else:
            file.use_key(SETTING, call.args[0])


def _set(key: Argument, file: Recorder) -> None:
    """The symbol is the key alone, so that no answer quotes a value for it."""
    if key.string and _KEY.fullmatch(key.string):
        file.use_key(SETTING, key, details={"is_set": "yes"})
        file.declare(SETTING, key.string, span=key.span)


FRAMEWORK = Config
