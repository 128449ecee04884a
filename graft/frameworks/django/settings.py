"""Django's settings: the modules that hold them, `settings.NAME` and `override_settings`."""

import re
from collections.abc import Iterable

from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Definition, Outside, Value, Values
from graft.frameworks.django import project, supplied
from graft.frameworks.django.project import Part, nodes_in
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, Argument, Call
from graft.model.facts import FILE
from graft.model.graph import Node

_SETTING = "setting"
_TELLING = ("INSTALLED_APPS", "ROOT_URLCONF", "MIDDLEWARE", "DATABASES")
_DYNAMIC = rb"\b(?:globals|locals|vars)\(\)|\bexec\(|\bsetattr\(|split_settings|dynaconf"


class Settings(Part):
    assignments = "|".join((*_TELLING, r"[A-Z_]+_APPS|TEMPLATES|AUTH_USER_MODEL"))
    calls = decorators = "override_settings|modify_settings|settings"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form != ASSIGNMENT:
            file.code.owner = call.owner if call.subject == FILE else call.subject
            for name, _ in call.pairs:
                file.use_key(_SETTING, name)
        elif call.owner == FILE and not call.receiver:
            if call.name in _TELLING and (call.name != "DATABASES" or file.holds(b"django")):
                file.note(project.MODULE, "")
            if call.name == "AUTH_USER_MODEL":
                file.note(project.USER_MODEL, call.args[0])
            for item in call.args[0].items:
                if call.name.endswith("_APPS") and item.string:
                    file.note(project.APP, item.string)
                elif call.name == "TEMPLATES":
                    _note_engine(item.entries, file)

    def member_from(self, path: str, owner: Value, name: str) -> Values:
        is_settings = type(owner) is Outside and owner.name == "django.conf.settings"
        if not is_settings or not name.isupper() or not (modules := self.settings_for(path)):
            return ()
        if found := self._defined(modules, name):
            return tuple(map(Definition, found))
        if name in supplied.SETTINGS:
            return ()
        is_open = not self.project_around(path) or self._are_open(modules)
        return (UNKNOWN if is_open else MISSING,)

    @remembered(True)
    def _are_open(self, modules: tuple[str, ...]) -> bool:
        """What one profile may get from elsewhere does not help another that extends their base."""
        bases = {path: self._starred(path) & set(modules) for path in modules}
        extended = set[str]().union(*bases.values())
        profiles = {p for p in modules if bases[p] and not p.endswith("/__init__.py")} - extended
        unseen = set(filter(self._is_open, modules))
        return bool(unseen) and not unseen < profiles

    def _starred(self, path: str) -> set[str]:
        stars = (value for _, name, value in self.tree.view.links(path).bindings if name == f.STAR)
        return {node.path for star in stars for node in self.tree.definitions(path, star)}

    def _defined(self, modules: Iterable[str], name: str) -> list[Node]:
        named = (node for path in modules for node in nodes_in(self.tree.top_level(path, name)))
        return sorted({node for node in named if node.index != FILE})

    def _is_open(self, path: str) -> bool:
        """Whether a settings module may get names from where they cannot be seen."""
        view = self.tree.view
        exprs, bindings, _ = view.links(path)
        stars = (f.specifier_of(exprs[value]) for _, name, value in bindings if name == f.STAR)
        absolute = [each for each in stars if each and not each.startswith(".")]
        is_outside = any(
            "local" not in each and not self.is_own(path, each.replace("/", "."))
            for each in absolute
        )
        return is_outside or view.has_errors(path) or bool(re.search(_DYNAMIC, view.source(path)))

    def targets(self, use: Fact) -> Targets:
        """Overriding a setting that is not there raises no error, so it is never missing."""
        found = self._defined(self.settings_for(use.path), use.key)
        return found or (() if use.key in supplied.SETTINGS else UNKNOWN)

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        symbol = None if node.index == FILE else self.tree.symbol(node)
        if symbol and symbol.parent == FILE and symbol.short.isupper():
            yield _SETTING, symbol.short

    def entry(self, node: Node) -> str:
        is_setting = node.index == FILE or self.tree.symbol(node).short.isupper()
        is_read = is_setting and any(node.path in each.modules for each in self.projects)
        return "Django's settings" if is_read else ""


def _note_engine(engine: dict[str, Argument], file: Recorder) -> None:
    if "BACKEND" in engine and "jinja" in (engine["BACKEND"].string or "").lower():
        return
    for folder in engine["DIRS"].items if "DIRS" in engine else ():
        # Of `BASE_DIR / "site" / "pages"`, only the end is known.
        parts = re.findall(r"""["']([^"'\n]+)["']""", folder.spelling)
        steps = re.findall(r"[\w-][\w.-]*", re.sub(r"\{[^{}]*\}|%s", "", "/".join(parts)))
        file.note(project.FOLDER, "/".join(steps))
    options = engine["OPTIONS"].entries if "OPTIONS" in engine else {}
    for option, kind in (("context_processors", project.PROCESSOR), ("builtins", project.BUILTIN)):
        for dotted in options[option].strings if option in options else ():
            file.note(kind, dotted)
    for name, module in options["libraries"].entries.items() if "libraries" in options else ():
        file.note(project.LIBRARY, name, details={"module": module})


FRAMEWORK = Settings
