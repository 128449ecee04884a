"""Which template a name means, and its blocks and macros."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from graft.formats.twig.vocabulary import ATTRIBUTE, BLOCK, FOLDER, MACRO, TEMPLATE, VALUE
from graft.frameworks.core.applications import Applications
from graft.frameworks.core.base import Framework, Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.frameworks.php.base import variables_in
from graft.languages.recorder import Detail, Recorder
from graft.languages.rules import closeness, join
from graft.model.calls import DECORATOR, STRING, Argument, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, KEY_USE, NOTE, written

ENDING = ".twig"
_RENDERS = r"render(?:View|Form|Block|BlockView)?|stream|display|(?:html|text)Template"
_ROOTS = ("templates", "views", "app/Resources/views")
"""Where loaders look unless they are told otherwise."""
_OF_SYMFONY = lazy_pattern(r"\w+_layout\.html\.twig")
_BY_CONVENTION = lazy_pattern(r"(?:^|/)templates/(?:bundles/.+|components/.+)\.twig$")


class Templates(Framework):
    packages = ("Twig", "Symfony", "Slim.Views", "Timber")
    calls = f"{_RENDERS}|context|exists"
    decorators = "Template"
    arguments = r"""\(\s*+(?:\$\w++,\s*+)?['"][\w@/:.-]{1,200}\.twig['"]"""
    strings = r"""\.twig(?=['"])"""

    # --- For each blob ---

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        rendered = set()
        for call in file.calls:
            file.call = call
            file.code.owner = call.subject if call.form == DECORATOR else call.owner
            if call.form != STRING and (name := _template_in(call)):
                rendered.update(name.texts)
                file.use_key(TEMPLATE, name, details=_passed(file, call, name))
        for call in file.calls:
            file.call, file.code.owner = call, call.owner
            text = written(call.args[0].text) if call.form == STRING else ""
            if (
                re.fullmatch(r"[\w@][\w/:.-]*\.twig", text)
                and call.args[0].texts[0] not in rendered
            ):
                # Without a folder it may as well be the name of some other file.
                file.use_key(
                    TEMPLATE, call.args[0], details={"optional": "yes" * ("/" not in text)}
                )

    def confirms(self, fact: Fact) -> bool:
        return fact.path.endswith(ENDING) or fact.key.endswith(ENDING) or super().confirms(fact)

    # --- Templates ---

    @cached_property
    def _applications(self) -> Applications:
        return Applications(self.tree.view)

    @cached_property
    def _by_last_name(self) -> Mapping[str, Sequence[str]]:
        found: dict[str, list[str]] = {}
        for path in self.tree.view.files:
            if path.endswith(ENDING):
                found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    def _ending_in(self, name: str) -> list[str]:
        same = self._by_last_name.get(name.rpartition("/")[2], ())
        return [path for path in same if f"/{path}".endswith(f"/{name}")]

    def template(self, path: str, name: str) -> str:
        """The file that a name means from a place. Empty if the repository has none."""
        if name == "_self":
            return path
        namespace, plain = _split(name)
        candidates = self._ending_in(plain)
        folders = {each[: -len(plain)].rstrip("/"): each for each in candidates}
        for root in self._applications.around(path) if folders else ():
            for folder in self._folders(root, namespace):
                if folder in folders:
                    return folders[folder]
        # A loader that is set up in code: a bundle's, a module's or a theme's own templates.
        owner = (
            rf"(?i)(?:^|/){re.escape(namespace.lstrip('!'))}(?:bundle)?/(?:src/)?(?:Resources/)?"
        )
        is_loaded = re.compile((owner if namespace else "(?i)(?:^|/)") + "(?:templates?|views?)$")
        is_symfony = not namespace and self.tree.depends(path, ("symfony/twig-bundle",))
        found = [each for folder, each in folders.items() if is_loaded.search(folder)]
        return "" if is_symfony else max(found, key=lambda each: closeness(path, each), default="")

    @remembered(())
    def _folders(self, root: str, namespace: str) -> Sequence[str]:
        stated = [
            join(root, note.text("path"))
            for note in self.tree.find(self.name, NOTE, FOLDER)
            if note.key == namespace and self._applications.of(note.path) == root
        ]
        own = [f"templates/bundles/{namespace}Bundle"] if namespace else _ROOTS
        return [*stated, *(join(root, each) for each in own)]

    def targets(self, use: Fact) -> Targets:
        if use.kind == BLOCK:
            return self._block(use)
        if use.kind == MACRO:
            home = self.template(use.path, use.text("template"))
            found = self._declared(home, MACRO, use.key) if home else []
            return found or (MISSING if home else UNKNOWN)
        name = use.key
        if HOLE in name:
            return UNKNOWN
        if found_at := self.template(use.site, name):
            return [Node(found_at, FILE)]
        namespace, plain = _split(name)
        if not name.endswith(ENDING) or _OF_SYMFONY.fullmatch(name):
            return ()
        if namespace and not self._is_own(use.site, namespace):
            return ()
        is_elsewhere = not self.tree.depends(use.site, ("symfony/twig-bundle",)) and any(
            re.search(r"(?i)theme|vendor", each[: -len(plain)]) for each in self._ending_in(plain)
        )
        return UNKNOWN if use.text("optional") or is_elsewhere else MISSING

    def _is_own(self, path: str, namespace: str) -> bool:
        """Whether a namespace is the repository's, so that no package supplies its templates."""
        roots = self._applications.around(path)
        stated = [each for root in roots for each in self._folders(root, namespace)[:-1]]
        if stated:
            return all(map(self.tree.view.under, stated))
        return namespace.lower() in self._bundles

    @cached_property
    def _bundles(self) -> frozenset[str]:
        pattern = re.compile(
            r"(?:^|/)(\w+?)(?:bundle)?/(?:src/)?(?:resources/)?(?:templates|views)/"
        )
        paths = (path.lower() for same in self._by_last_name.values() for path in same)
        return frozenset(match[1] for path in paths if (match := pattern.search(path)))

    # --- Blocks and macros ---

    def _declared(self, path: str, kind: str, name: str) -> list[Node]:
        return self._declarations(path).get((kind, name), [])[:1]

    @remembered({})
    def _declarations(self, path: str) -> Mapping[tuple[str, str], list[Node]]:
        found: dict[tuple[str, str], list[Node]] = {}
        for fact in self.tree.facts(path, DECLARATION, self.name):
            found.setdefault((fact.kind, fact.key), []).append(fact.node)
        return found

    @remembered(())
    def _lineage(self, path: str) -> Sequence[str]:
        """A template and those whose blocks it takes, nearest first. One from outside is empty."""
        found = [path]
        for each in filter(None, found):
            for use in self.tree.facts(each, KEY_USE, self.name):
                if use.kind == TEMPLATE and use.text("tag") in ("extends", "use"):
                    parent = self.template(each, use.key)
                    found += [parent * (parent != each)] * (parent == each or parent not in found)
        return found

    def _block(self, use: Fact) -> Targets:
        """What a block overrides, or what `block()` prints."""
        name, other, is_called = use.key, use.text("template"), use.text("called")
        home = self.template(use.path, other) if other else use.path
        lineage = self._lineage(home)[not (other or is_called) :] if home else ()
        for path in filter(None, lineage):
            if found := self._declared(path, BLOCK, name):
                return found
        if is_called:
            return UNKNOWN
        if use.text("inner") or not lineage or not all(lineage):
            return ()
        is_printed = any(name in self._printed(path) for path in (use.path, *lineage))
        return () if is_printed or any(HOLE in self._printed(p) for p in lineage) else MISSING

    @remembered(frozenset[str]())
    def _printed(self, path: str) -> frozenset[str]:
        uses = self.tree.facts(path, KEY_USE, self.name)
        return frozenset(HOLE if HOLE in u.key else u.key for u in uses if u.text("called"))

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.index == FILE and node.path.endswith(ENDING):
            yield TEMPLATE, node.path.rpartition("/")[2]
        for each in self.declarations_of(node):
            yield each.kind, each.key
            if each.kind == MACRO:
                yield ATTRIBUTE, each.key  # Its import may be another template's.

    def entry(self, node: Node) -> str:
        is_found = node.index == FILE and _BY_CONVENTION.search(node.path)
        return "a template that Symfony finds by its name" if is_found else ""


def _split(name: str) -> tuple[str, str]:
    """The namespace and the rest, of `@Shop/cart/list.twig` or `ShopBundle:cart:list.twig`."""
    if name.count(":") == 2:
        bundle, *parts = name.split(":")
        return bundle.removesuffix("Bundle"), "/".join(filter(None, parts))
    namespace, _, rest = name[1:].partition("/")
    return (namespace, rest) if name.startswith("@") else ("", join("", name.lstrip("/")))


def _template_in(call: Call) -> Argument | None:
    given = [*call.args[:2], *call.keywords.values()]
    for each in given:
        if any(written(text).endswith(ENDING) for text, _ in each.texts):
            return each
    return given[0] if given and call.receiver and re.fullmatch(_RENDERS, call.name) else None


def _passed(file: Recorder, call: Call, name: Argument) -> dict[str, Detail]:
    given = [each for each in (*call.args, *call.keywords.values()) if each is not name]
    given += [each for later in call.later() if later.name == "context" for each in later.args]
    found: dict[str, Detail] = {
        VALUE + variable: expr
        for each in given
        for variable, expr in variables_in(file, each).items()
    }
    is_rendered = re.fullmatch(f"{_RENDERS}|Template|load|fetch", call.name)
    is_sure = is_rendered or (call.name != "exists" and "/" in written(name.text))
    return {**found, "optional": "yes" * (not is_sure)}


FRAMEWORK = Templates
