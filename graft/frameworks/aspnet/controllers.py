"""The routes of controllers' actions: by attribute, or by the patterns that an application maps."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from graft.formats.razor import ACTION
from graft.frameworks.aspnet.project import AREA, AspNet
from graft.frameworks.core.annotations import Annotations, at, name_of
from graft.frameworks.core.base import remembered
from graft.frameworks.core.routing import ANY, VERBS, Routing, declare_route, join_paths
from graft.frameworks.core.tree import Fact, Route
from graft.languages.builder import Draft
from graft.languages.recorder import Details, Recorder
from graft.model import facts as f
from graft.model.calls import CALL, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import NOTE

_METHODS = {f"Http{verb.title()}": verb for verb in VERBS}
_ATTRIBUTES = "Route RoutePrefix Area ActionName NonAction NonController ApiController AcceptVerbs"
PREFIX, _PATTERN, _SLUGS = "prefix", "pattern", "slugs"
_USUAL_PATTERN = "{controller=Home}/{action=Index}/{id?}"
_TOKEN = lazy_pattern(r"\{(controller|action|area)(:[^{}=?]*)?(?:=([^{}]*))?\??\}", re.IGNORECASE)


class Controllers(AspNet, Routing):
    decorators = f"(?:{'|'.join([*_METHODS, *_ATTRIBUTES.split()])})(?:Attribute)?"
    calls = "Map(?:Area|Default)?(?:Controller)?Route|RouteTokenTransformerConvention"

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form != CALL:
            return
        if call.name.endswith("Convention"):
            if re.search("(?i)slug|kebab", "".join(each.spelling for each in call.args)):
                file.note(_SLUGS, "")
        elif "Default" in call.name:
            file.note(_PATTERN, _USUAL_PATTERN)
        elif pattern := call.argument(1 + ("Area" in call.name), "pattern", "template", "url"):
            defaults = call.argument(2 + ("Area" in call.name), "defaults")
            details = dict(defaults.entries if defaults else {})
            if area := "Area" in call.name and call.argument(1, "areaName"):
                details[AREA] = area
            file.note(_PATTERN, pattern, details=details)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        annotations = Annotations(file)
        for symbol in file.symbols[:]:
            if symbol.kind == "class":
                for call in annotations.on(symbol.index, "Route", "RoutePrefix", "Area"):
                    at(file, call)
                    given = call.argument(0, "template")
                    file.note(AREA if name_of(call) == "Area" else PREFIX, given)
            elif _is_action(symbol, annotations, file):
                _declare(symbol, annotations, file)

    # --- For each tree ---

    def confirms(self, fact: Fact) -> bool:
        return super().confirms(fact) if fact.record.evidence else self.is_used(fact.path)

    def routes_of(self, declaration: Fact) -> list[Route]:
        node, method, path = declaration.node, declaration.text("method"), declaration.key
        found = []
        for controller in self.controllers(self.parent(node)):
            names = {**self.tokens(controller), "action": declaration.text("action")}
            prefixes = self._inherited(controller, PREFIX)
            if path.startswith(("/", "~/")):
                prefixes = []
            if prefixes or declaration.text("has_template"):
                has_slugs = bool(self._configured(controller.path, _SLUGS))
                wholes = [
                    _filled(
                        join_paths(prefix.lstrip("~"), path.lstrip("~"), False), names, has_slugs
                    )
                    for prefix in prefixes or [""]
                ]
                found += [Route(node, method, whole, declaration.text("name")) for whole in wholes]
                continue
            for pattern in self._configured(controller.path, _PATTERN):
                paths = list(_conventional(pattern, names))
                found += [Route(node, method, paths[0], pattern=each) for each in paths]
        return found

    @remembered(())
    def controllers(self, holder: Node) -> Sequence[Node]:
        """The classes that have a type's actions."""
        return [each for each in self.family(holder) if not self._is_abstract(each)]

    def _is_abstract(self, node: Node) -> bool:
        heading = self.tree.view.source(node.path)[slice(*self.tree.symbol(node).signature)]
        return b"abstract" in heading.split()

    def tokens(self, controller: Node) -> dict[str, str]:
        area, name = self.names_of(controller)
        return {"controller": name, AREA: area}

    def _inherited(self, controller: Node, kind: str) -> list[str]:
        stated = (self.notes_on(each, kind) for each in self.lineage(controller))
        return [note.key for note in next(filter(None, stated), ())]

    def _configured(self, path: str, kind: str) -> Sequence[Fact]:
        """By a file's own project, or else by any, since a library's controllers are served too."""
        notes = self.tree.find(self.name, NOTE, kind)
        return [n for n in notes if self.project_of(n.path) == self.project_of(path)] or (
            notes if kind == _PATTERN and not self.is_application(path) else ()
        )


def _is_action(symbol: Draft, annotations: Annotations, file: Recorder) -> bool:
    if symbol.kind != "method" or symbol.parent == FILE or symbol.flags & (f.STATIC | f.PROPERTY):
        return False
    holder = file.symbols[symbol.parent]
    if annotations.around(symbol.index, "NonAction", "NonController"):
        return False
    if annotations.on(symbol.index, "Route", "AcceptVerbs", *_METHODS):
        return True
    words = file.text[slice(*symbol.signature)].partition(b"(")[0].split()
    is_controller = holder.short.endswith("Controller") or annotations.on(
        holder.index, "ApiController"
    )
    is_public = b"public" in words and b"override" not in words and symbol.short != "Dispose"
    return bool(is_controller) and holder.kind == "class" and is_public


def _declare(symbol: Draft, annotations: Annotations, file: Recorder) -> None:
    renamed = [call.argument(0) for call in annotations.on(symbol.index, "ActionName")]
    action = renamed[0] if renamed else symbol.short.removesuffix("Async")
    file.call, file.code.owner = None, symbol.index
    file.note(ACTION, action, line=symbol.line)
    verbs = annotations.on(symbol.index, "AcceptVerbs", *_METHODS)
    beside = annotations.on(symbol.index, "Route")
    bare = [call for call in verbs if name_of(call) == "AcceptVerbs" or not _has_template(call)]
    pairs: list[tuple[Call | None, Call | None]] = [(c, c) for c in verbs if c not in bare]
    if beside or bare or not pairs:
        none: list[Call | None] = [None]
        pairs += product(bare or none, beside or none)
    for verb, holder in pairs:
        file.call, file.code.owner = verb or holder, symbol.parent
        template = holder.argument(0, "template") if holder else None
        details: Details = {
            "action": action,
            "has_template": "yes" * bool(template),
            "name": holder.argument(None, "Name") if holder else None,
        }
        span = file.call.span if file.call else file.span(*symbol.signature)
        listed = [text.upper() for each in (verb.args if verb else ()) for text in each.strings]
        methods = [_METHODS[name_of(verb)]] if verb and name_of(verb) in _METHODS else listed
        for method in methods or [ANY]:
            handlers = [file.code.definition(symbol)]
            declare_route(file, method, template or "", handlers, details=details, span=span)


def _has_template(call: Call) -> bool:
    return call.argument(0, "template") is not None


def _slug(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name).lower()


def _filled(path: str, names: Mapping[str, str], has_slugs: bool) -> str:
    def value(match: re.Match[str]) -> str:
        return _slug(names[match[1].lower()]) if has_slugs else names[match[1].lower()]

    return re.sub(r"(?i)\[(controller|action|area)\]", value, path)


def _conventional(pattern: Fact, names: Mapping[str, str]) -> Iterator[str]:
    """An action's path under a pattern, then the shorter ones that the pattern's defaults allow."""
    open_names = {match[1].lower() for match in _TOKEN.finditer(pattern.key)}
    for token, name in names.items():
        if not (name and token in open_names) and (
            token in open_names or pattern.text(token).lower() != name.lower()
        ):
            return

    def value(match: re.Match[str]) -> str:
        name = names[match[1].lower()]
        return _slug(name) if "slug" in (match[2] or "").lower() else name

    segments = pattern.key.strip("~/").split("/")
    while True:
        yield "/" + _TOKEN.sub(value, "/".join(segments))
        while segments and not _TOKEN.search(segments[-1]) and re.search(r"[?=]", segments[-1]):
            segments.pop()
        last = _TOKEN.fullmatch(segments.pop()) if segments else None
        if not last or (last[3] or pattern.text(last[1])).lower() != names[last[1].lower()].lower():
            return


FRAMEWORK = Controllers
