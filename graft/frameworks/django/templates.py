"""Django's templates: the folders that hold them, what renders them, and their blocks."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Instance
from graft.frameworks.django import project
from graft.frameworks.django.project import class_around
from graft.frameworks.django.schema import Schema
from graft.languages import dialect_of
from graft.languages.plain.django import BLOCK, TEMPLATE, TEMPLATES, words
from graft.languages.recorder import Recorder
from graft.languages.rules import ancestors, closeness, folder_of, join
from graft.model.calls import ASSIGNMENT, DECORATOR, Argument, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, KEY_USE, Label, records_key

RENDERING = {
    "render": 1,
    "TemplateResponse": 1,
    "assertTemplateUsed": 1,
    "assertTemplateNotUsed": 1,
    "SimpleTemplateResponse": 0,
    "render_to_string": 0,
    "render_to_response": 0,
    "get_template": 0,
    "select_template": 0,
    "inclusion_tag": 0,
}
"""The position of the template's name."""
_IMPLICIT = "implicit template"
_ATTRIBUTE = r"(\w+_)?template(_name(_\w+)?)?"
_VIEW = lazy_pattern(rb"(?s)(?:@.*?\n\s*)?class \w+\([^:]*View\b")
_SUFFIXES = {
    "ListView": "_list",
    "DetailView": "_detail",
    "CreateView": "_form",
    "UpdateView": "_form",
    "DeleteView": "_confirm_delete",
    "DateDetailView": "_detail",
    "ArchiveIndexView": "_archive",
    **{f"{each}ArchiveView": f"_archive_{each.lower()}" for each in words("Year Month Week Day")},
}
_MODELS_FILE = r"(^|/)models(/.*)?\.py$"
_SUPPLIED = words("admin admin_doc auth django registration rest_framework")
"""Folders in which Django has templates of its own, which a project's may replace."""
_ERROR_PAGES = words("400.html 403.html 403_csrf.html 404.html 500.html")
_OTHER_ENGINES = words("flask quart fastapi starlette jinja2 tornado aiohttp_jinja2")
_TEMPLATE_LANGUAGES = ("html", "template")


class Templates(Schema):
    calls = "|".join(RENDERING) + "|as_view"
    decorators = "inclusion_tag"
    assignments = _ATTRIBUTE

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form == ASSIGNMENT:
            if class_around(file) or (call.receiver and call.receiver.spelling == "self"):
                _use_if_a_name(call.args[0], file)
        elif call.name == "as_view":
            for keyword, given in call.keywords.items():
                if re.fullmatch(_ATTRIBUTE, keyword):
                    _use_if_a_name(given, file)
        elif named := template_in(call):
            file.code.owner = call.subject if call.form == DECORATOR else call.owner
            for each in named.each:
                # Of several, one is enough.
                file.use_key(TEMPLATE, each, details={"is_choice": "yes" * (len(named.items) > 1)})

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        for symbol in file.symbols if file.holds(b"View") else ():
            if symbol.kind == "class" and _VIEW.match(file.text, symbol.start, symbol.end):
                file.code.owner = symbol.index
                details = {"class": file.code.definition(symbol)}
                file.use_key(_IMPLICIT, "", line=symbol.line, details=details)

    # --- Folders ---

    def owns(self, path: str) -> bool:
        """Whether a file is a template that Django renders."""
        return bool(self.names_of(path))

    def names_of(self, path: str) -> list[str]:
        """What a file is called in each template folder around it."""
        return [path[len(root) + 1 :] for root in self._roots(folder_of(path))]

    @remembered(())
    def _roots(self, folder: str) -> Sequence[str]:
        path = join(folder, "_")
        ends = {"templates", *(fact.key for fact in self.configured(path, project.FOLDER))} - {""}
        above = [each for each in ancestors(path) if any(_ends(each, end) for end in ends)]
        return [root for root in above if "/jinja2/" not in f"/{path}" and self._is_ours(root)]

    @remembered(False)
    def _is_ours(self, root: str) -> bool:
        """The code beside a folder says whose it is, or else the project around it."""
        view, parent = self.tree.view, folder_of(root)
        beside = [p for p in view.under(parent) if p.endswith(".py") and folder_of(p) == parent]
        for packages in (self.packages, _OTHER_ENGINES):
            if any(self.tree.imports_from(path, packages) for path in beside):
                return packages is self.packages
        return bool(self.project_around(root) or self.tree.depends(root, self.distributions)) or (
            any(
                join(parent, name) in view.files for name in ("templatetags/__init__.py", "apps.py")
            )
        )

    @remembered({})
    def _by_name(self) -> Mapping[str, Sequence[str]]:
        found: dict[str, list[str]] = {}
        for path in self._candidates:
            for name in self.names_of(path):
                found.setdefault(name, []).append(path)
        return found

    @cached_property
    def _candidates(self) -> list[str]:
        return [path for path in self.tree.view.files if dialect_of(path) in _TEMPLATE_LANGUAGES]

    def load(self, path: str, name: str, but: str = "") -> Targets:
        """What the loaders find from a file: first in `DIRS`, then in the apps, in their order."""
        if name.startswith(("./", "../")):
            own = next(iter(self.names_of(path)), "")
            name = posixpath.normpath(join(folder_of(own), name))
        home = self.project_around(path)
        found = [each for each in self._by_name().get(name, ()) if each != but]
        found = [each for each in found if not home or self.project_around(each) in (home, None)]
        if found:
            best = min(found, key=lambda each: self._rank(path, each[: -len(name) - 1]))
            return [Node(best, FILE)]
        if HOLE in name or name.partition("/")[0] in _SUPPLIED:
            return UNKNOWN if HOLE in name else ()
        is_seen = dialect_of("templates/" + name) in _TEMPLATE_LANGUAGES and self._by_name()
        return MISSING if is_seen and not self._may_be_an_apps(path, name) else UNKNOWN

    def _rank(self, asker: str, root: str) -> tuple[int, int]:
        apps = [fact.key.partition(".apps.")[0] for fact in self.configured(asker, project.APP)]
        parent = folder_of(root)
        places = (at for at, app in enumerate(apps) if _ends(parent, app.replace(".", "/")))
        is_listed = any(_ends(root, fact.key) for fact in self.configured(asker, project.FOLDER))
        return next(places, -1 if is_listed else len(apps)), -closeness(asker, root + "/")

    def _may_be_an_apps(self, path: str, name: str) -> bool:
        """An app from outside keeps its templates in a folder that is named after it."""
        top, is_nested, _ = name.partition("/")
        apps = self.outside_apps(path)
        return bool(is_nested) and any(top in (app, app.removeprefix("django_")) for app in apps)

    # --- Hooks ---

    def confirms(self, fact: Fact) -> bool:
        if not fact.path.endswith(".py"):
            return self.owns(fact.path)
        if fact.text("is_attribute"):
            return bool(self.project_around(fact.path)) or self._is_imported(fact.path)
        return super().confirms(fact)

    def label(self, declaration: Fact) -> Label | None:
        return Label(declaration.key, BLOCK)

    def targets(self, use: Fact) -> Targets:
        if use.kind == BLOCK:
            return self._overridden(use)
        if use.kind == _IMPLICIT:
            found = [self.load(use.path, name) for name in self._implicit(use)]
            return found[0] if found else ()
        loaded = self.load(use.site, use.key, use.path if use.text("tag") == "extends" else "")
        is_idle = use.text("is_attribute") and not self._is_imported(use.path)
        return UNKNOWN if loaded is MISSING and (is_idle or use.text("is_choice")) else loaded

    def _implicit(self, use: Fact) -> Iterator[str]:
        """A generic view's template is named after its model."""
        for view in self.classes(use, "class"):
            named = ("template_name", "get_template_names", "template_name_suffix")
            if any(self.declared_in(view, name) for name in named) or self.tree.subtypes(view):
                continue
            for base in sorted(self.base_names(view) & _SUFFIXES.keys()):
                for model in self.models_of_view(view):
                    if type(model) is Instance:
                        name = self.tree.symbol(model.node).short.lower()
                        yield f"{self.app_label(model.node.path)}/{name}{_SUFFIXES[base]}.html"

    def _overridden(self, block: Fact) -> Targets:
        """The nearest block of its name in the templates that its own extends."""
        path, seen = block.path, {block.path}
        while extends := [u for u in self.tree.facts(path, KEY_USE, TEMPLATES) if _is_extends(u)]:
            above = self.targets(extends[0])
            if not isinstance(above, list) or above[0].path in seen:
                return ()
            seen.add(path := above[0].path)
            declared = self.tree.facts(path, DECLARATION, TEMPLATES)
            if found := [each.node for each in declared if each.key == block.key]:
                return found[:1]
        # One inside another block is shown anyway.
        return () if block.text("is_inner") or path == block.path else MISSING

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.index != FILE:
            yield from super().keys(node)
        elif not node.path.endswith(".py") and self.owns(node.path):
            yield from ((TEMPLATE, node.path.rpartition("/")[2]), (_IMPLICIT, ""))

    def entry(self, node: Node) -> str:
        is_template = node.index == FILE and not node.path.endswith(".py")
        for name in self.names_of(node.path) if is_template else ():
            if name in _ERROR_PAGES:
                return "Django's error page"
            if name.partition("/")[0] in _SUPPLIED or self._may_be_an_apps(node.path, name):
                return "an installed app renders it in place of its own"
            if self._is_named_after_a_model(name) and not any(self.tree.users(node)):
                return "a generic view may render it, as it is named after a model"
            if any(pattern.fullmatch(name) for pattern in self._computed_names()):
                return "a computed name may choose this template"
        return ""

    def _is_named_after_a_model(self, name: str) -> bool:
        app, _, rest = name.partition("/")
        model, _, suffix = rest.partition("_")
        return suffix.endswith(".html") and (app, model) in self._model_names()

    @remembered(frozenset())
    def _model_names(self) -> frozenset[tuple[str, str]]:
        """Each with its app's label, in lower case."""
        paths = (path for path in self.tree.view.files if re.search(_MODELS_FILE, path))
        return frozenset(
            (self.app_label(path), symbol.short.lower())
            for path in paths
            for index, symbol in enumerate(self.tree.view.outline(path))
            if symbol.kind == "class" and self.is_model(Node(path, index))
        )

    @remembered(())
    def _computed_names(self) -> Sequence[re.Pattern[str]]:
        paths = self.tree.view.having(records_key(self.name, KEY_USE, TEMPLATE))
        uses = (use for path in paths for use in self.tree.facts(path, KEY_USE, self.name))
        keys = {use.key for use in uses if HOLE in use.key and use.key.strip(HOLE)}
        return [re.compile(".*".join(map(re.escape, key.split(HOLE, 3)))) for key in sorted(keys)]


def template_in(call: Call) -> Argument | None:
    return call.argument(RENDERING[call.name], "template_name", "template", "filename")


def _use_if_a_name(given: Argument, file: Recorder) -> None:
    for text, line in given.texts:
        if isinstance(text[-1], str) and re.fullmatch(r"[\w./-]*\.[a-z]{2,5}", text[-1]):
            call, file.call = file.call, None
            file.use_key(TEMPLATE, text, line=line, details={"is_attribute": "yes"})
            file.call = call


def _is_extends(use: Fact) -> bool:
    return use.kind == TEMPLATE and use.text("tag") == "extends"


def _ends(folder: str, end: str) -> bool:
    return f"/{folder}".endswith(f"/{end}")


FRAMEWORK = Templates
