"""The views that handlers name, and the templates and fragments that Thymeleaf includes."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence

from graft.frameworks.core.annotations import Annotations, at
from graft.frameworks.core.base import URL, Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.frameworks.spring.project import Spring, is_in_tests, module_of, spring
from graft.frameworks.spring.routes import MAPPINGS, paths_of
from graft.languages.plain import spring as words
from graft.languages.plain.spring import FRAGMENT, VIEW
from graft.languages.recorder import Recorder
from graft.languages.rules import closeness
from graft.model.calls import ASSIGNMENT, CALL, RETURN, Argument, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, KEY_USE, NOTE, Text, written

_EXTENSIONS = (".html", ".jsp", ".jspf", ".ftlh", ".ftl", ".mustache", ".hbs", ".txt", ".xml")
_PREFIXES = ("spring.thymeleaf.prefix", "spring.mvc.view.prefix", "spring.mustache.prefix")
_FOLDER = "folder"
_PLACE = lazy_pattern(r"(?:^|/)(?:resources|webapp)/(?=(.*))")
_IMPLICIT = lazy_pattern(r"error|index|error/[45](?:\d\d|xx)")
_HANDLING = (*MAPPINGS, "ExceptionHandler")
_NO_PATH = lazy_pattern(r"[^\w./:\s" + HOLE + "-]")


class Views(Spring):
    packages = (*spring("web", "test", "stereotype"), "org.thymeleaf")
    calls = "ModelAndView|RedirectView|setViewName|view|name|process|setPrefix|jsp|redirectTo"
    decorators = "|".join([*_HANDLING, r"\w*Controller(?:Advice)?", "ResponseBody"])
    assignments = "viewName"
    returns = True

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        first, receiver = call.argument(0), call.receiver
        if first is None or call.form not in (CALL, ASSIGNMENT):
            return
        if call.name in ("setPrefix", "jsp"):
            file.note(_FOLDER, first)
        elif call.name in ("RedirectView", "redirectTo"):
            for text, line in first.texts:
                _link(text, line, file)
        elif call.name == "name":
            if receiver and receiver.call and receiver.call.name == "view":
                _use(first, file, is_expected=True)
        elif call.name == "process":
            if file.holds(b"org.thymeleaf") and call.args[1:]:
                _use(first, file)
        elif call.name != "viewName" or (receiver and file.holds(b"ModelAndView")):
            _use(first, file)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        annotations, returns = Annotations(file), dict[int, list[Call]]()
        for call in file.calls:
            if call.form == RETURN:
                returns.setdefault(call.owner, []).append(call)
        for index, evidence in _naming_views(annotations, file).items():
            at(file, evidence, index)
            for call in returns.get(index, ()):
                _use(call.args[0], file)
            heading = file.text[slice(*file.symbols[index].signature)]
            if re.match(rb"(?:public\s+)?void\b", heading) and b"Response" not in heading:
                # A handler that gives nothing has the view that is named like its path.
                for path in paths_of(evidence) if evidence.name == "GetMapping" else ():
                    if isinstance(path, Argument) and path.string and "{" not in path.string:
                        file.use_key(VIEW, path.string.strip("/"), details={"is_implicit": "yes"})

    # --- Folders ---

    @remembered({})
    def _by_name(self) -> Mapping[str, Sequence[str]]:
        found: dict[str, list[str]] = {}
        for path in self.tree.view.files:
            for name in self.names_of(path) if path.endswith(_EXTENSIONS) else ():
                found.setdefault(name, []).append(path)
        return found

    def names_of(self, path: str) -> list[str]:
        """What a file is called under each folder of templates, with its extension and without."""
        places = [match[1] for match in _PLACE.finditer(path)]
        folders = self._folders(module_of(path)) if places else ()
        names = [p.removeprefix(each) for p in places for each in folders if p.startswith(each)]
        return [*names, *(posixpath.splitext(name)[0] for name in names)]

    @remembered(())
    def _folders(self, module: str) -> Sequence[str]:
        path = posixpath.join(module, "src/main/resources/_")
        stated = [self.configured(path, key) for key in _PREFIXES]
        notes = self.tree.find(self.name, NOTE, _FOLDER)
        folders = [*stated, *(note.key for note in self.nearest(path, notes))]
        folders += [] if stated[0] and HOLE not in stated[0] else ["templates"]
        plain = (each.rpartition(":")[2].strip("/") for each in folders if HOLE not in each)
        return list(dict.fromkeys(f"{each}/" for each in plain if each))

    def load(self, path: str, name: str) -> str | None:
        found = [each for each in self._by_name().get(name.strip("/"), ()) if self.sees(path, each)]
        return max(found, key=lambda e: (closeness(path, e), e.endswith(".html")), default=None)

    # --- Hooks ---

    def targets(self, use: Fact) -> Targets:
        if use.kind == FRAGMENT:
            return self._fragments(use)
        if use.kind == words.INCLUDED:
            return self._included(use)
        name = use.key.partition("::")[0].strip()
        if name.startswith(("redirect:", "forward:")):
            return ()
        if path := self.load(use.site, name):
            return [Node(path, FILE)]
        return UNKNOWN if HOLE in name or use.text("is_implicit") else MISSING

    def _fragments(self, use: Fact) -> Targets:
        name = use.text("template")
        if not (path := self.load(use.site, name) if name else use.path):
            return ()
        paths = [path]
        for each in paths if use.text("is_filled") else ():
            # A layout may decorate another.
            uses = self.tree.facts(each, KEY_USE, self.name)
            above = {self.load(each, u.text("template")) for u in uses if u.text("is_filled")}
            paths += [other for other in above if other and other not in paths]
        for each in paths:
            declared = self.tree.facts(each, DECLARATION, self.name)
            if found := [fact.node for fact in declared if fact.key == use.key]:
                return found
        # A selector means the elements of that name too.
        tag = re.search(rf"<{re.escape(use.key)}[\s/>]".encode(), self.tree.view.source(path))
        return () if tag and not use.text("is_filled") else MISSING

    def _included(self, use: Fact) -> Targets:
        """Beside the view, or from the root of the templates or of the web application."""
        roots = [use.path[: match.end()] for match in _PLACE.finditer(use.path)]
        starts = roots if use.key.startswith("/") else [posixpath.dirname(use.path) + "/"]
        paths = (posixpath.normpath(start + use.key) for start in starts)
        path = next((each for each in paths if each in self.tree.view.files), None)
        if path := path or self.load(use.path, use.key):
            return [Node(path, FILE)]
        return MISSING if roots and not use.key.endswith("spring.ftl") else ()

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.index != FILE:
            return [(FRAGMENT, each.key) for each in self.declarations_of(node)]
        name, extension = posixpath.splitext(posixpath.basename(node.path))
        return [(VIEW, name), (words.INCLUDED, name)] * (extension in _EXTENSIONS)

    def entry(self, node: Node) -> str:
        if node.index != FILE:
            return ""
        names = self.names_of(node.path) if node.path.endswith(_EXTENSIONS) else ()
        is_implicit = not is_in_tests(node.path) and any(map(_IMPLICIT.fullmatch, names))
        return "a page that Spring Boot shows by itself" * is_implicit


def _naming_views(annotations: Annotations, file: Recorder) -> dict[int, Call]:
    """The methods whose results are views' names, each with the annotation that says so."""
    found: dict[int, Call] = {}
    for index in annotations.by_symbol:
        holder = file.symbols[index].parent
        outer = {call.name for call in annotations.by_symbol.get(holder, ())}
        is_data = annotations.around(index, "ResponseBody") or any("Rest" in e for e in outer)
        is_data = is_data or b"ResponseBody" in file.text[slice(*file.symbols[index].signature)]
        if not is_data and not outer.isdisjoint(("Controller", "ControllerAdvice")):
            for call in annotations.on(index, *_HANDLING)[:1]:
                found[index] = call
    methods = (
        {(s.parent, s.short): s.index for s in file.symbols if s.kind == "method"} if found else {}
    )
    for index in (pending := list(found)):
        symbol = file.symbols[index]
        body = file.text[symbol.signature[1] : symbol.end]
        for name in re.findall(rb"(?:^=|\breturn)\s+(?:this\.)?(\w+)\(", body):
            helper = methods.get((symbol.parent, name.decode()))
            if helper is not None and helper not in found:
                found[helper] = found[index]
                pending.append(helper)
    return found


def _use(given: Argument, file: Recorder, is_expected: bool = False) -> None:
    for text, line in given.texts:
        spelled = written(text)
        if spelled.startswith(("redirect:", "forward:")):
            if not is_expected:
                rest = (str(text[0]).partition(":")[2], *text[1:])
                _link(rest, line, file, "GET" * spelled.startswith("redirect:"))
        elif spelled and text != (0,) and not _NO_PATH.search(spelled.partition("(")[0]):
            file.use_key(VIEW, text, line=line)
            name, _, fragment = (part.strip() for part in spelled.partition("(")[0].partition("::"))
            if fragment.isidentifier():
                file.use_key(FRAGMENT, fragment, line=line, details={"template": name})


def _link(text: Text, line: int, file: Recorder, method: str = "GET") -> None:
    if written(text).startswith("/"):
        own, file.framework = file.framework, words.REQUESTS
        call, file.call = file.call, None
        file.use_key(URL, text, line=line, details={"method": method, "link": "yes"})
        file.framework, file.call = own, call


FRAMEWORK = Views
