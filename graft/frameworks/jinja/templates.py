"""Jinja's templates: the folders that loaders search, what renders them, and their blocks."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import cast

from graft.frameworks.contexts import Engine
from graft.frameworks.core.applications import Applications
from graft.frameworks.core.base import Framework, Targets, remembered
from graft.frameworks.core.classes import class_around
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Absent
from graft.languages import dialect_of
from graft.languages.plain import django
from graft.languages.plain.jinja import BLOCK, TEMPLATE
from graft.languages.recorder import Recorder
from graft.languages.rules import ancestors, closeness, folder_of
from graft.model.calls import ASSIGNMENT, Argument, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import DECLARATION, HOLE, KEY_USE, NOTE, Label, records_key

_LOADER, _USUAL = "loader", "templates"
_LOADERS = {
    "Flask": (None, "template_folder"),
    "Quart": (None, "template_folder"),
    "Blueprint": (4, "template_folder"),
    "Jinja2Templates": (0, "directory"),
    "FileSystemLoader": (0, "searchpath"),
    "PackageLoader": (1, "package_path"),
}
"""The position and the keyword of the folder."""
_RENDERING = (
    "render_template|stream_template|_?TemplateResponse|get_template|select_template"
    "|get_or_select_template|get_template_attribute|render_theme_template"
)
_KEYWORDS = ("name", "template_name", "template_name_or_list")
_DIALECTS = ("html", "template", "jinja")
_EXTENSIONS = django.words("admin security bootstrap bootstrap4 bootstrap5 flask_user appbuilder")
"""Folders in which Flask's extensions have templates, which a project's may replace."""


class Templates(Framework):
    packages = (
        *("flask", "quart", "jinja2", "aiohttp_jinja2", "jinja2_fragments", "sanic_jinja2"),
        *("fastapi.templating", "starlette.templating", "flask_themes", "flask_themes2"),
    )
    distributions = ("flask", "quart", "jinja2")
    calls = "|".join((*_LOADERS, _RENDERING))
    decorators = "template"
    assignments = r"(\w+_)?template(_name)?"

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form == ASSIGNMENT:
            if re.fullmatch(r"[\w/.-]+\.\w{2,6}", call.args[0].string or "") and class_around(file):
                file.use_key(TEMPLATE, call.args[0], details={"is_choice": "yes"})
        elif call.name in _LOADERS:
            given = call.argument(*_LOADERS[call.name])
            if given or call.name != "Blueprint":
                details = {"is_main": "yes" * (call.name != "Blueprint")}
                for folder in map(_folder, given.each) if given else [_USUAL]:
                    file.note(_LOADER, folder, details=details)
        elif named := _template_in(call):
            file.code.owner = call.owner if call.subject == FILE else call.subject
            for each in named.each:
                file.use_key(TEMPLATE, each, details={"is_choice": "yes" * (len(named.items) > 1)})

    # --- Folders ---

    def owns(self, path: str) -> bool:
        return dialect_of(path) == "jinja" or bool(self._roots(folder_of(path)))

    def names_of(self, path: str) -> list[str]:
        """What a file is called in each template folder around it."""
        return [path[len(root) + bool(root) :] for root in self._roots(folder_of(path))]

    @remembered(())
    def _roots(self, folder: str) -> Sequence[str]:
        path = f"{folder}/_".lstrip("/")
        loaders = self._loaders(Applications(self.tree.view).of(path))
        if not loaders or self._is_djangos(path):
            return ()
        ends = {_USUAL, "jinja2", *(each.key for each in loaders)} - {""}
        found = [e for e in ancestors(path) if any(f"/{e}".endswith(f"/{end}") for end in ends)]
        # A folder that is computed is most often that of the file which computes it.
        beside = {folder_of(each.path) for each in loaders if not each.key}
        return found or [folder] * (folder in beside)

    def _is_djangos(self, path: str) -> bool:
        other = cast(Engine, self.tree.framework(django.TEMPLATES))
        return other.owns(path)

    @remembered(())
    def _loaders(self, application: str) -> Sequence[Fact]:
        """Those of an application's own code, and of the applications around it."""
        applications = Applications(self.tree.view)
        around = applications.around(f"{application}/_".lstrip("/"))
        found = [each for each in self.find(NOTE, _LOADER) if applications.of(each.path) in around]
        if found:
            return found
        # A library's class or a subclass may make the environment.
        uses = self.tree.find(self.name, KEY_USE, TEMPLATE)
        calls = (e for e in uses if e.record.evidence and applications.of(e.path) in around)
        is_rendered = any(map(self.confirms, calls))
        usual = uses[0].record._replace(key=(_USUAL,), details=()) if is_rendered else None
        return [Fact(self.tree, uses[0].path, usual)] if usual else []

    @remembered({})
    def _by_name(self) -> Mapping[str, Sequence[str]]:
        found: dict[str, list[str]] = {}
        for path in self.tree.view.files:
            for name in self.names_of(path) if dialect_of(path) in _DIALECTS else ():
                found.setdefault(name, []).append(path)
        return found

    def load(self, asker: str, name: str) -> Targets:
        name = name.removeprefix("./").removeprefix("/")
        found = self._by_name().get(name, ())
        found = Applications(self.tree.view).nearest(asker, found)
        if found:
            return [Node(min(found, key=lambda each: self._rank(asker, each, name)), FILE)]
        if HOLE in name or name.partition("/")[0] in _EXTENSIONS:
            return UNKNOWN if HOLE in name else ()
        is_read = dialect_of(f"{_USUAL}/{name}") in _DIALECTS
        # It may have moved to a folder whose loader is not seen.
        is_elsewhere = any(
            p.endswith("/" + name) and not self.names_of(p) for p in self.tree.view.files
        )
        return MISSING if is_read and not is_elsewhere else UNKNOWN

    def _rank(self, asker: str, path: str, name: str) -> tuple[bool, int, str]:
        """The application's own folder is searched before those of its blueprints."""
        home = folder_of(path[: -len(name)].rstrip("/"))
        mains = {folder_of(each.path) for each in self.find(NOTE, _LOADER) if each.text("is_main")}
        nearest = next((folder for folder in ancestors(asker) if folder in mains), None)
        return home != nearest, -closeness(asker, path), path

    # --- Hooks ---

    def confirms(self, fact: Fact) -> bool:
        if not fact.path.endswith(".py"):
            return self.owns(fact.path)
        return super().confirms(fact) and bool(fact.record.evidence or self.is_used(fact.path))

    def is_used(self, path: str) -> bool:
        return super().is_used(path) or any(
            self._is_imported(each.path) for each in self.tree.find(self.name, NOTE, _LOADER)
        )

    def label(self, declaration: Fact) -> Label | None:
        return Label(declaration.key, BLOCK)

    def targets(self, use: Fact) -> Targets:
        if use.kind == BLOCK:
            return self._overridden(use)
        loaded = self.load(use.site, use.key)
        if loaded == [Node(use.path, FILE)] and use.text("tag") == "extends":
            return ()
        return UNKNOWN if loaded is MISSING and use.text("is_choice") else loaded

    def above(self, path: str) -> tuple[list[str], bool]:
        """The templates that one extends, nearest first, and whether those are all."""
        found, is_whole = [path], True
        for each in found:
            for use in self.tree.facts(each, KEY_USE, self.name):
                if use.text("tag") == "extends":
                    parents = self.targets(use)
                    is_whole &= bool(parents) and not isinstance(parents, Absent)
                    if not isinstance(parents, Absent):
                        found += [node.path for node in parents if node.path not in found]
        return found[1:], is_whole

    def _overridden(self, block: Fact) -> Targets:
        parents, is_whole = self.above(block.path)
        for path in parents:
            for declared in self.tree.facts(path, DECLARATION, self.name):
                if declared.key == block.key:
                    return [declared.node]
        # One inside another block is shown anyway.
        return MISSING if parents and is_whole and not block.text("is_inner") else ()

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.index == FILE and dialect_of(node.path) in _DIALECTS and self.owns(node.path):
            return [(TEMPLATE, node.path.rpartition("/")[2])]
        return super().keys(node)

    def entry(self, node: Node) -> str:
        if node.index != FILE or dialect_of(node.path) not in _DIALECTS:
            return ""
        names = self.names_of(node.path)
        if not names and self.owns(node.path):
            return "no loader here has it, so another tool renders it"
        if any(name.partition("/")[0] in _EXTENSIONS for name in names):
            return "an extension may render it in place of its own"
        is_chosen = any(fnmatchcase(n, pattern) for n in names for pattern in self._computed())
        return "a computed name may choose this template" * is_chosen

    @remembered(())
    def _computed(self) -> Sequence[str]:
        keys = {use.key for use in self._uses() if HOLE in use.key and use.key.strip(HOLE)}
        return sorted(key.replace("[", "[[]").replace(HOLE, "*") for key in keys)

    def _uses(self) -> Iterator[Fact]:
        for path in self.tree.view.having(records_key(self.name, KEY_USE, TEMPLATE)):
            yield from filter(self.confirms, self.tree.facts(path, KEY_USE, self.name))


def _template_in(call: Call) -> Argument | None:
    """Starlette's response takes the request first, or used to take the name first."""
    first = call.argument(call.name == "render_theme_template", *_KEYWORDS)
    if call.name.endswith("Response") and first and first.spelling.endswith(("request", "req")):
        return call.argument(1)
    return first


def _folder(given: Argument) -> str:
    """The end of a path such as `BASE / "site" / "pages"`, which is all that is known of it."""
    made = given.call and given.call.args
    sources = [given.spelling, *(each.spelling for each in made or ())]
    texts = [given.string] if given.string else re.findall(r"""["']([^"'\n]+)["']""", sources[0])
    texts = texts or re.findall(r"""["']([^"'\n]+)["']""", " ".join(sources[1:]))
    return "/".join(re.findall(r"[\w-][\w.-]*", re.sub(r"\{[^{}]*\}", "", "/".join(texts))))


FRAMEWORK = Templates
