"""Looking a key up in the catalogues that a file can see."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from graft.formats.catalogue import FRAMEWORK, INCOMPLETE, MESSAGE
from graft.frameworks.core.applications import Applications
from graft.frameworks.core.base import Targets
from graft.frameworks.core.tree import Tree
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.languages import package_name
from graft.languages.rules import closeness, folder_of
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, NOTE, records_key

_FORM = lazy_pattern(r"(?:_ordinal)?_(?:zero|one|two|few|many|other|plural|interval|\d)$")
"""What i18next appends to a key for a plural."""
_LANGUAGE = lazy_pattern(r"(?:^|[._-])en(?:[-_]US)?$")


def spellings(key: str) -> Iterator[str]:
    """A message's own key, then those that stand for it among others: its plural, its groups."""
    yield key
    if (plural := _FORM.sub("", key)) != key:
        yield plural
    while key := key.rpartition(".")[0]:
        yield key


class Catalogue:
    def __init__(self, tree: Tree, path: str) -> None:
        self._tree, self.path = tree, path
        *folders, name = path.split("/")
        stem = _LANGUAGE.sub("", name.rpartition(".")[0])
        below = [at for at, folder in enumerate(folders, 1) if _LANGUAGE.fullmatch(folder)]
        self.namespace = "/".join(filter(None, [*(folders[below[-1] :] if below else ()), stem]))
        """What its path has besides the language: `common` for `en/common.json`."""

    @cached_property
    def _messages(self) -> dict[str, list[Node]]:
        exact: dict[str, list[Node]] = {}
        grouped: dict[str, list[Node]] = {}
        for fact in self._tree.facts(self.path, DECLARATION, FRAMEWORK):
            key, *others = spellings(fact.key)
            exact.setdefault(key, []).append(fact.node)
            for other in others:
                grouped.setdefault(other, []).append(fact.node)
        return {**grouped, **exact}

    def get(self, key: str, by_file: bool) -> Sequence[Node]:
        """`by_file`: the key may start with the namespace, as when files are merged by name."""
        rest = key.removeprefix(self.namespace.replace("/", ".") + ".") if by_file else key
        return self._messages.get(key) or self._messages.get(rest, ())

    def may_have(self, key: str) -> bool:
        notes = self._tree.facts(self.path, NOTE, FRAMEWORK)
        return any(note.kind == INCOMPLETE and key.startswith(note.key) for note in notes)


class Catalogues:
    def __init__(self, tree: Tree) -> None:
        self._tree, self._applications = tree, Applications(tree.view)
        self._visible: dict[tuple[str, str], list[list[Catalogue]]] = {}
        self._by_root: dict[str, list[Catalogue]] = {}
        for path in tree.view.having(records_key(FRAMEWORK, DECLARATION, MESSAGE)):
            self._by_root.setdefault(self._applications.of(path), []).append(Catalogue(tree, path))

    def find(
        self, path: str, key: str, *, under: str = "", namespaces: Sequence[str] = ()
    ) -> Targets:
        """What a key means in a file. Nothing, if it sees no catalogue.

        `under` is a part of the path of every catalogue that the framework loads, such as
        `config/locales/`; their names are then no part of a key.
        """
        levels = self._seen_from(path, under)
        if not levels or HOLE in key:
            return UNKNOWN if levels else ()
        for level in levels:
            named = [[each for each in level if each.namespace == name] for name in namespaces]
            for catalogues in list(filter(None, named)) or [level]:
                if having := [each for each in catalogues if each.get(key, not under)]:
                    nearest = max(closeness(path, each.path) for each in having)
                    having = [each for each in having if closeness(path, each.path) == nearest]
                    return [node for each in having for node in each.get(key, not under)]
        is_open = any(
            each.may_have(key) or each.get(key, not under)
            for level in levels
            for each in level
            if not namespaces or each.namespace in (*namespaces, "")
        )
        return UNKNOWN if is_open else MISSING

    def has_namespace(self, path: str, name: str) -> bool:
        return any(each.namespace == name for level in self._seen_from(path, "") for each in level)

    def _seen_from(self, path: str, under: str) -> list[list[Catalogue]]:
        """Those of each application around a file, then of packages that it depends on.

        Code with none of these, such as a shared component, may run with any catalogue.
        """
        place = (folder_of(path), under)
        if place not in self._visible:
            own = self._applications.around(path)
            used = [r for r in self._by_root if r not in own and self._is_required(path, r)]
            levels = [self._in([root], under) for root in own] + [self._in(used, under)]
            levels = levels if any(levels) else [self._in(list(self._by_root), under)]
            self._visible[place] = list(filter(None, levels))
        return self._visible[place]

    def _in(self, roots: list[str], under: str) -> list[Catalogue]:
        found = (each for root in roots for each in self._by_root.get(root, ()))
        return [each for each in found if under in each.path]

    def _is_required(self, path: str, root: str) -> bool:
        view = self._tree.view
        manifests = (each for each in view.manifests if folder_of(each) == root)
        names = [name for m in manifests if (name := package_name(m, view.consult(m) or b""))]
        return bool(names) and self._tree.depends(path, names)


def catalogues_of(tree: Tree) -> Catalogues:
    return tree.remember(Catalogues, lambda: Catalogues(tree), None) or Catalogues(tree)
