"""The names that Nuxt imports by itself: components, composables and utilities."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from graft.frameworks.core.base import remembered
from graft.frameworks.core.file_routes import SCRIPT
from graft.frameworks.core.values import Definition, Outside, Values
from graft.frameworks.nuxt.routes import NuxtRoutes
from graft.languages.rules import closeness, join
from graft.model.facts import EXPORTS, FILE, STAR
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern

_FROM_VUE = frozenset({"ref", "shallowRef", "computed", "reactive", "defineComponent"})
_COMPONENT = lazy_pattern(r"(.*?)(?:\.(?:client|server|global|island))*\.(?:vue|[jt]sx?)")
_LISTED = r"""\b%s\s*:\s*(?:\{[^\[\]]{0,200}?\bdirs\s*:\s*)?\[([^\]]*)\]"""
_ITEM = lazy_pattern(r"""\{[^{}]*\}|["'][^"']*["']""")
_PATH = lazy_pattern(r"""(?:^|\bpath\s*:\s*)["'](?:[~@]{1,2}/)?([^"']*)""")
_PREFIX = lazy_pattern(r"""\bprefix\s*:\s*["'](\w+)""")


class Nuxt(NuxtRoutes):
    imports_names = True

    def lookup(self, path: str, name: str) -> Values:
        if (root := self.root_of(path)) is None:
            return ()
        if name in _FROM_VUE:
            return (Outside("vue." + name),)
        is_server = "/server/" in "/" + path.removeprefix(root)
        for layer in self._layers(root):
            components = {} if is_server else self._components(layer)
            if found := components.get(name) or components.get(name.removeprefix("Lazy")):
                return (Definition(Node(found, FILE)),)
            for home, exported in self._scripts(layer, is_server).get(name, ()):
                return self.tree.member(home, Definition(Node(home, FILE)), exported)
        return ()

    def names(self, node: Node) -> Iterable[str]:
        return self._other_names.get(node.path, ())

    @cached_property
    def _other_names(self) -> Mapping[str, Sequence[str]]:
        found: dict[str, list[str]] = {}
        for root in self.roots:
            for name, path in self._components(root).items():
                found.setdefault(path, []).extend((name, "Lazy" + name))
            for is_server in (False, True):
                for name, homes in self._scripts(root, is_server).items():
                    for path in (path for path, exported in homes if exported == "default"):
                        found.setdefault(path, []).append(name)
        return found

    def entry(self, node: Node) -> str:
        is_global = node.index == FILE and re.search(
            r"components/(?:global|content)/|\.global\.", node.path
        )
        return (
            "a global Nuxt component"
            if is_global and self.root_of(node.path) is not None
            else super().entry(node)
        )

    @remembered(())
    def _layers(self, root: str) -> Sequence[str]:
        """An application, then its layers, or the application that has it as one."""

        def has(application: str, layer: str) -> bool:
            listed = re.search(r"\bextends\s*:\s*(\[[^\]]*|\S*)", self.roots[application])
            named = re.findall(r"""["']([^"']+)["']""", listed[1] if listed else "")
            return layer.startswith(join(application, "layers") + "/") or any(
                layer == join(application, each) or layer.endswith("/" + each.rpartition("/")[2])
                for each in named
            )

        homes = [root, *(each for each in self.roots if each != root and has(each, root))]
        layers = [each for home in homes for each in self.roots if has(home, each)]
        nearest = sorted(layers, key=lambda each: -closeness(root + "/", each + "/"))
        return list(dict.fromkeys([root, *nearest, *homes]))

    def _stated(self, root: str, option: str) -> Iterator[tuple[str, str]]:
        """Each folder that an option lists, with the text of its entry."""
        listed = re.search(_LISTED % option, self.roots[root])
        for item in _ITEM.findall(listed[1] if listed else ""):
            if path := _PATH.search(item):
                folder = path[1].partition("*")[0]
                yield from ((join(each, folder), item) for each in self.source_folders(root))

    @remembered({})
    def _components(self, root: str) -> Mapping[str, str]:
        usual = [(join(each, "components"), "") for each in self.source_folders(root)]
        special = [(f"{each}/{name}", "") for each, _ in usual for name in ("global", "islands")]
        found: dict[str, str] = {}
        for folder, entry in (*self._stated(root, "components"), *special, *usual):
            for path in self.tree.view.under(folder):
                if named := _COMPONENT.fullmatch(path.removeprefix(folder + "/")):
                    *folders, stem = named[1].split("/")
                    if stem == "index" and folders:
                        stem = folders.pop()
                    folders = [] if re.search(r"pathPrefix\s*:\s*false", entry) else folders
                    found.setdefault(
                        _component_name([*_PREFIX.findall(entry), *folders], stem), path
                    )
        return found

    @remembered({})
    def _scripts(self, root: str, is_server: bool) -> Mapping[str, Sequence[tuple[str, str]]]:
        """For each name, its file and what that exports it as."""
        if is_server:
            homes = dict.fromkeys([*self.source_folders(root), root])
            folders = [(join(each, "server/utils"), "**") for each in homes]
        else:
            names = ("composables", "utils", "stores")
            folders = [
                (join(each, name), "") for each in self.source_folders(root) for name in names
            ]
            folders += self._stated(root, "imports")
        folders += [(join(root, "shared/" + name), "") for name in ("utils", "types")]
        found: dict[str, list[tuple[str, str]]] = {}
        for folder, entry in folders:
            shape = r"(?:.*/)?([^/]+?)(?:/index)?" if "*" in entry else r"([^/]+?)(?:/index)?"
            for path in self.tree.view.under(folder):
                if named := re.fullmatch(shape + SCRIPT, path.removeprefix(folder + "/")):
                    for exported in self._exports(path, ()):
                        first, *rest = _words(named[1]) or [""]
                        default = first.lower() + "".join(map(_capital, rest))
                        name = default if exported == "default" else exported
                        found.setdefault(name, []).append((path, exported))
        return found

    def _exports(self, path: str, above: tuple[str, ...]) -> Iterator[str]:
        for owner, name, expr in self.tree.view.links(path).bindings:
            if owner == EXPORTS and name != STAR:
                yield name
            elif owner == EXPORTS and len(above) < 2:
                for module in self.tree.definitions(path, expr):
                    yield from set(self._exports(module.path, (*above, path))) - {"default"}


def _words(name: str) -> list[str]:
    return re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+", name)


def _capital(word: str) -> str:
    return word[:1].upper() + word[1:]


def _component_name(folders: list[str], stem: str) -> str:
    """The folders come first, but for the last ones if the file's name starts with them."""
    own = _words(stem)
    lowered = [word.lower() for word in own]
    parts = [_words(folder) for folder in folders if not folder.startswith("(")]
    for start in range(len(parts)):
        rest = [word.lower() for part in parts[start:] for word in part]
        if lowered[: len(rest)] == rest:
            parts = parts[:start]
            break
    return "".join(_capital(word) for part in (*parts, own) for word in part)
