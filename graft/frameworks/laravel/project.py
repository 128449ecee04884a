"""What every part of Laravel needs: the application around a file, and how its code is spelled."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from graft.frameworks.core.base import is_within, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.php.base import PhpFramework
from graft.languages.recorder import Recorder
from graft.languages.rules import ancestors, folder_of, join
from graft.model import facts as f
from graft.model.calls import CALL, Argument, Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, NOTE

MANIFEST, MACRO = "composer.json", "macro"
_REQUIRED = lazy_pattern(r'"(?:laravel/(?:lumen-)?framework|illuminate/[\w-]+)"')
_FACADES = lazy_pattern(
    "App|Artisan|Auth|Blade|Broadcast|Bus|Config|DB|Eloquent|Event|Gate|Lang|Mail|Notification"
    "|Queue|Redirect|Request|Response|Route|Schedule|Schema|URL|Validator|View"
)
"""Those that every application has in the global namespace."""


class Part(PhpFramework):
    packages: ClassVar[tuple[str, ...]] = ("Illuminate", "Laravel")

    # --- Applications ---

    @remembered({})
    def _manifests(self) -> Mapping[str, str]:
        """The text of each that requires Laravel, by its folder."""
        view = self.tree.view
        paths = (path for path in view.manifests if path.rpartition("/")[2] == MANIFEST)
        texts = {folder_of(p): (view.consult(p) or b"").decode(errors="replace") for p in paths}
        return {folder: text for folder, text in texts.items() if _REQUIRED.search(text)}

    def root(self, path: str) -> str | None:
        """The folder of the application around a file, or else of the package."""
        return self._root(folder_of(path))

    @remembered(None)
    def _root(self, folder: str) -> str | None:
        around = [each for each in ancestors(join(folder, "_")) if each in self._manifests()]
        booted = (
            each for each in around if join(each, "bootstrap/app.php") in self.tree.view.files
        )
        return next(booted, around[0] if around else None)

    def is_used(self, path: str) -> bool:
        return self.root(path) is not None

    def is_whole(self, path: str) -> bool:
        """Whether a file is an application's. A package's keys may be those of its host."""
        root = self.root(path)
        if root is None or join(root, "bootstrap/app.php") in self.tree.view.files:
            return root is not None
        return bool(re.search(r'"require"\s*:\s*\{[^}]*"laravel/framework"', self.manifest(path)))

    def manifest(self, path: str) -> str:
        root = self.root(path)
        return "" if root is None else self._manifests()[root]

    def confirms(self, fact: Fact) -> bool:
        """A helper or a facade's alias is global, so it is Laravel's unless the code defines it."""
        path, evidence = fact.path, fact.record.evidence
        if not self.is_used(path):
            return False
        if not evidence:
            return True
        origins = self.tree.origins(path, evidence)
        if any(is_within(origin, ("Illuminate", "Laravel")) for origin in origins):
            return True
        is_open = not origins or any(
            each.startswith("?") or _FACADES.fullmatch(each.partition(".")[0]) for each in origins
        )
        return is_open and not self.tree.definitions(path, evidence)

    # --- Records ---

    def near(self, path: str, role: int, kind: str) -> Sequence[Fact]:
        """Its confirmed records in the application around a file."""
        return self._by_root(role, kind).get(self.root(path), ())

    @remembered({})
    def _by_root(self, role: int, kind: str) -> Mapping[str | None, Sequence[Fact]]:
        found: dict[str | None, list[Fact]] = {}
        for fact in self.find(role, kind):
            found.setdefault(self.root(fact.path), []).append(fact)
        return found

    def named(self, path: str, kind: str, key: str, role: int = NOTE) -> Sequence[Fact]:
        """Those of them that have a key."""
        return self._by_key(role, kind).get((self.root(path), key), ())

    @remembered({})
    def _by_key(self, role: int, kind: str) -> Mapping[tuple[str | None, str], Sequence[Fact]]:
        found: dict[tuple[str | None, str], list[Fact]] = {}
        for fact in self.find(role, kind):
            found.setdefault((self.root(fact.path), fact.key), []).append(fact)
        return found

    # --- Classes ---

    def lacks(self, node: Node, name: str) -> bool:
        """A macro may give a class a member too."""
        return super().lacks(node, name) and not self.may_be_macro(name)

    def may_be_macro(self, name: str) -> bool:
        macros = self.tree.find("laravel.container", NOTE, MACRO)
        return any(each.key in (name, HOLE) for each in macros)

    def classes_called(
        self, path: str, name: str, ending: str = "", kind: str = "class"
    ) -> list[Node]:
        """The application's classes of a short name whose namespaces end in some way."""
        view = self.tree.view
        return [
            Node(other, index)
            for other in view.having(f.TOP_LEVEL + name)
            if other.endswith(".php") and self.root(other) == self.root(path)
            for index, symbol in enumerate(view.outline(other))
            if symbol.short == name
            and symbol.kind == kind
            and f".{symbol.namespace}".endswith(ending)
        ]

    def file_at(self, path: str, written: str) -> str:
        """The file or folder that `place_of` gave in a file."""
        is_beside = written.startswith("./")
        return join(folder_of(path) if is_beside else self.root(path) or "", written)


# --- For each blob ---

_FOLDERS = {"base": "", "app": "app/", "resource": "resources/", "lang": "lang/"}
_FOLDERS |= {"config": "config/", "database": "database/"}
PLACE = rb"""(?:(\w+)_path\(|((?:dirname\()?__DIR__)\)?\s*\.)?\s*['"]([^'"\n]*)['"]"""


def place_of(match: re.Match[bytes] | None) -> str:
    """A path from a match of `PLACE`. One that starts with `./` is beside the file."""
    if match is None:
        return ""
    helper, beside, text = (each.decode(errors="replace") for each in match.groups(b""))
    start = "./../" if beside.startswith("dirname") else "./" if beside else ""
    return _FOLDERS.get(helper, start) + text.lstrip("/")


def place_in(file: Recorder, given: Argument | None) -> str:
    return place_of(re.compile(PLACE).search(file.text, *given.span[:2])) if given else ""


def is_directive(call: Call, file: Recorder) -> bool:
    before = call.name_end - len(call.name) - 1
    return file.dialect == "blade" and call.receiver is None and file.text[before] == ord("@")


def is_helper(call: Call, file: Recorder) -> bool:
    """Whether it is a call of a global function."""
    is_new = file.text.startswith(b"new", call.span.start)
    return call.form == CALL and not (call.receiver or is_new or is_directive(call, file))


# --- Names ---


def studly(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[-_ ]", name))


def camel(name: str) -> str:
    return (name := studly(name))[:1].lower() + name[1:]


def snake(name: str, joiner: str = "_") -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", joiner, name).lower()
