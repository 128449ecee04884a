"""Requests from MockMvc, Spring's HTTP clients, REST Assured and declarative clients."""

import re
from itertools import product

from graft.frameworks.core.annotations import Annotations, at, listed, stated
from graft.frameworks.core.base import URL, Targets
from graft.frameworks.core.routing import ANY, VERBS
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.urls import path_of
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.frameworks.spring.project import Spring, is_in_tests, module_of, spring
from graft.frameworks.spring.routes import CLIENTS, MAPPINGS, is_client, methods_of, paths_of
from graft.languages.arguments import joined
from graft.languages.recorder import Recorder
from graft.model.calls import CALL, Argument, Call
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, Text, written

_VERB = "get|post|put|patch|delete|head|options"
_CLIENT = lazy_pattern(r"(?i)mvc|template|client|rest|RequestEntity|Builders$")
_SECURITY = ("/login", "/logout")
"""Spring Security answers these if no handler does."""
_NESTED_VARIABLE = lazy_pattern(r"\{[^{}/]*\}")


class Requests(Spring):
    packages = (*spring("test", "web", "http", "boot", "cloud", "restdocs"), "io.restassured")
    calls = f"(?:{_VERB})(?:For(?:Object|Entity|Location))?|exchange|uri|multipart|request"
    decorators = "|".join([*MAPPINGS, *CLIENTS])

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form != CALL or not call.args:
            return
        url, method = call.args[0], re.sub("For.*", "", call.name).upper()
        if call.name == "uri":
            start = next(call.earlier(), None)
            if start is None:
                return
            method = _verb(start.args) if start.name == "method" else start.name.upper()
        elif call.name in ("exchange", "request", "multipart"):
            url = next((each for each in call.args[:2] if not _verb([each])), url)
            method = _verb(call.args[:2]) or "POST" * (call.name == "multipart")
        elif call.receiver and not _is_client(call):
            return
        if url.call and url.call.name in ("create", "URI") and url.call.args:
            url = url.call.args[0]
        for text, line in url.texts:
            spelled = written(text)
            if (not spelled.strip(HOLE) and text != (0,)) or "/" in spelled:
                file.use_key(URL, text, line=line, details={"method": method * (method in VERBS)})

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        annotations = Annotations(file)
        for index in annotations.by_symbol:
            holder = file.symbols[index].parent
            if file.symbols[index].kind != "method" or not is_client(annotations, file, holder):
                continue
            before = [
                e
                for c in annotations.on(holder, *CLIENTS)
                for e in listed(c.argument(None, "path"))
            ]
            before += [
                e for c in annotations.on(holder, *MAPPINGS) for e in stated(c, "path", "url")[:1]
            ]
            is_remote = any(c.argument(None, "url") for c in annotations.on(holder, *CLIENTS))
            for call in annotations.on(index, *MAPPINGS):
                at(file, call)
                for method, path in product(methods_of(call), paths_of(call)):
                    details = {
                        "method": method * (method != ANY),
                        "is_sure": "yes" * (not is_remote),
                    }
                    file.use_key(URL, _whole([*before, path]), details=details)

    def targets(self, use: Fact) -> Targets:
        url = _NESTED_VARIABLE.sub(HOLE, self.expanded(use.site, use.key))
        is_own = is_in_tests(use.site) or bool(use.text("link"))
        if (path := path_of(url)) is None:
            if is_own or not (service := re.match(r"(?:https?|lb)://[\w-]+(/.*)", url)):
                return ()
            # A host without a dot is a service that is found by its name.
            url = path = service[1]
        routes = self.tree.request(use.site, use.text("method"), url)
        home = module_of(use.site)
        found = [r.node for r in routes if is_own or module_of(r.node.path) != home]
        if found:
            return list(dict.fromkeys(found))
        is_sure = (is_own or use.text("is_sure")) and not path.startswith(HOLE)
        return MISSING if is_sure and path not in _SECURITY else UNKNOWN


def _verb(given: list[Argument]) -> str:
    names = (each.spelling.rpartition(".")[2] for each in given)
    return next((name for name in names if name in VERBS), "")


def _is_client(call: Call) -> bool:
    """`get` is also a map's method, and only a client's is worth a record."""
    assert call.receiver
    chain = [call, *call.earlier()]
    root = chain[-1].receiver
    return chain[-1].name.strip("`") in ("given", "when") or bool(
        root and _CLIENT.search(root.spelling)
    )


def _whole(parts: list[Argument | str]) -> Text:
    texts = [part.text for part in parts if isinstance(part, Argument)]
    slashed = (t if str(t[0]).startswith("/") else joined(("/",), t) for t in texts)
    return joined(*slashed) if texts else ("/",)


FRAMEWORK = Requests
