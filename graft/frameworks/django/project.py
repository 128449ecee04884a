"""What every part of Django needs: the projects of a tree, their settings, and their classes."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar

from graft.frameworks.core.base import is_within, remembered
from graft.frameworks.core.classes import Classes
from graft.frameworks.core.classes import class_around as class_around
from graft.frameworks.core.classes import nodes_in as nodes_in
from graft.frameworks.core.tree import Fact
from graft.languages.rules import ancestors, folder_of, join
from graft.model import facts as f
from graft.model.graph import Node
from graft.model.records import NOTE
from graft.model.tuples import NamedTuple

SETTINGS = "django.settings"
MODULE, APP, FOLDER, PROCESSOR = "settings module", "app", "template folder", "context processor"
BUILTIN, LIBRARY, USER_MODEL = "builtin library", "named library", "user model"
"""The kinds of note that a settings module leaves."""
_EMPTY_BASES = frozenset(("object", "abc.ABC", "typing.Generic"))


class Project(NamedTuple):
    root: str
    modules: tuple[str, ...]
    """Its settings, of which any may be in force."""


class Part(Classes):
    packages: ClassVar[tuple[str, ...]] = ("django", "rest_framework")
    distributions = ("django", "djangorestframework")

    def confirms(self, fact: Fact) -> bool:
        """Names such as `render` and `path` are too common to count if they resolve to nothing."""
        evidence = fact.record.evidence
        origins = self.tree.origins(fact.path, evidence) if evidence else self.packages
        return any(is_within(origin, self.packages) for origin in origins)

    @cached_property
    def has_source(self) -> bool:
        """Whether Django itself is in the tree, so that its code says what its classes have."""
        paths = self.tree.view.having(f.DEFINES + "ModelBase")
        return any(path.endswith("django/db/models/base.py") for path in paths)

    # --- Projects ---

    @cached_property
    def projects(self) -> list[Project]:
        files, found = self.tree.view.files, dict[str, dict[str, None]]()
        for path in dict.fromkeys(fact.path for fact in self.tree.find(SETTINGS, NOTE, MODULE)):
            above = list(ancestors(path))
            roots = [each for each in above if join(each, "manage.py") in files]
            roots += [each for each in above if join(each, "__init__.py") not in files]
            modules = found.setdefault(next(iter(roots), ""), {})
            modules.update(dict.fromkeys([path, *self._settings_beside(path)]))
        return [Project(root, tuple(sorted(modules))) for root, modules in found.items()]

    def _settings_beside(self, path: str) -> Iterable[str]:
        folder = folder_of(path)
        is_package = "settings" in folder.rpartition("/")[2]
        for other in self.tree.view.under(folder):
            name = other.rpartition("/")[2]
            is_named = is_package or ("settings" in name and not name.startswith("test_"))
            if is_named and name.endswith(".py") and folder_of(other) == folder:
                yield other

    def project_around(self, path: str) -> Project | None:
        inside = [p for p in self.projects if not p.root or path.startswith(p.root + "/")]
        return max(inside, key=lambda each: len(each.root), default=None)

    def settings_for(self, path: str) -> tuple[str, ...]:
        """The modules of the nearest project. A file outside them all may serve any."""
        nearest = self.project_around(path)
        return nearest.modules if nearest else tuple(m for p in self.projects for m in p.modules)

    def configured(self, path: str, kind: str) -> Sequence[Fact]:
        return self._configured(self.settings_for(path), kind)

    @remembered(())
    def _configured(self, modules: tuple[str, ...], kind: str) -> Sequence[Fact]:
        notes = (fact for path in modules for fact in self.tree.facts(path, NOTE, SETTINGS))
        return [fact for fact in notes if fact.kind == kind]

    def outside_apps(self, path: str) -> frozenset[str]:
        """The words in the names of the installed apps that are not in the tree."""
        return self._outside_apps(self.settings_for(path))

    @remembered(frozenset())
    def _outside_apps(self, modules: tuple[str, ...]) -> frozenset[str]:
        return frozenset(
            word
            for app in self._configured(modules, APP)
            if not app.key.startswith("django.") and not self.is_own(app.path, app.key)
            for word in app.key.split(".")
        )

    def is_own(self, path: str, dotted: str) -> bool:
        """Whether a dotted name starts with a package of the tree, which may have no file."""
        top = self.tree.dotted(path, dotted.partition(".")[0])
        return not top or bool(nodes_in(top))

    # --- Classes ---

    def giving_bases(self, node: Node) -> frozenset[str]:
        """The bases from outside that may give a class members."""
        return self.outside_bases(node) - _EMPTY_BASES

    def base_names(self, node: Node) -> set[str]:
        """The last names of a class's bases from Django."""
        bases = (each for each in self.tree.bases(node) if is_within(each, self.packages))
        return {each.rpartition(".")[2] for each in bases}
