"""Requests from Python: httpx, requests, aiohttp, and Flask's and Starlette's test clients."""

import re
from collections.abc import Iterator, Mapping
from typing import cast

from graft.frameworks.core.base import URL, Framework, Targets, is_within, remembered
from graft.frameworks.core.tree import Fact, Source
from graft.frameworks.core.urls import path_of
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.frameworks.pytest import Pytest
from graft.languages.plain.jinja import FLASK_ROUTES, STARLETTE
from graft.languages.recorder import Detail, Recorder
from graft.languages.rules import ancestors, join
from graft.model import facts as f
from graft.model.calls import RETURN, Argument, Call
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, NOTE, Text, written
from graft.model.roles import TEST, role_of

_BASE = "base"
_CLIENTS = "(Async)?Client|ClientSession|TestClient|BaseUrlSession"
_WITH_METHOD = ("request", "stream", "build_request")
_SOCKETS = ("websocket_connect", "ws_connect")
_LIKELY = lazy_pattern(r"(?i)(client|\bac|\bc|\bapp|\bapi|\bhttp|browser|page)\w*(\(\))?$")
_ORIGIN = lazy_pattern(rf"[\w{HOLE}]*:?//")
_TESTING = lazy_pattern(
    r"\.test_client\(\)|^(fastapi|starlette)\.testclient\.|^(flask|quart)\.testing\."
)
_SERVED = ("app", "transport")
"""The keywords by which a client is given the application itself."""
_DEEPEST_FIXTURE = 4


class PythonClients(Framework):
    packages = (
        *("httpx", "requests", "aiohttp", "requests_toolbelt", "niquests"),
        *("webtest", "selenium", "playwright"),
    )
    results = _CLIENTS
    calls = "|".join(
        (_CLIENTS, "post|put|patch|delete|head|options|goto", *_WITH_METHOD, *_SOCKETS)
    )
    # `get` and `open` are too common to watch alone.
    arguments = (
        r"""(?:(?<=\.get)|(?<=\.open))\(\s*+(?:url=)?(?:f?["'](?:/|https?:|\{)|\w*(?:url|URL))"""
        r"|(?<=ient\.get)|(?<=httpx\.get)|(?<=requests\.get)|(?<=ssion\.get)\(\s*+[a-z]"
    )
    returned = (
        r"""f?["'](?:/|\{[\w.]{1,40}(?:\.rstrip\([^()]{3}\))?\}[/{])|[\w.]{0,40}(?i:url) \+ """
    )

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form == RETURN:
            file.builds(call.args[0])
        elif call.name[0].isupper():
            position = {"ClientSession": 0, "BaseUrlSession": 0, "TestClient": 1}.get(call.name)
            is_served = call.name == "TestClient" or not call.keywords.keys().isdisjoint(_SERVED)
            details: dict[str, Detail] = {"client": call.result, "is_served": "yes" * is_served}
            file.note(_BASE, call.argument(position, "base_url") or "", details=details)
        else:
            _request(call, file)

    # --- For each tree ---

    def confirms(self, fact: Fact) -> bool:
        if fact.kind == _BASE:
            return not self.tree.definitions(fact.path, fact.record.evidence) or super().confirms(
                fact
            )
        origins = self._origins(fact)
        if any(is_within(each, self.packages) or _TESTING.search(each) for each in origins):
            return True
        if self.tree.definitions(fact.path, fact.record.evidence):
            return False
        # A plug-in's fixture or a base class may give a test its client.
        is_unknown = all(each.startswith(("?", "unittest.", "flask_testing.")) for each in origins)
        is_likely = is_unknown and bool(fact.text("likely")) and role_of(fact.path) == TEST
        servers = (cast(Framework, self.tree.framework(each)) for each in (FLASK_ROUTES, STARLETTE))
        return is_likely and fact.key.startswith("/") and any(s.is_used(fact.path) for s in servers)

    def _origins(self, use: Fact) -> set[str]:
        origins = set(self.tree.origins(use.path, use.record.evidence))
        return origins.union(*(self.tree.origins(*each) for each in self._fixtures(use)))

    def _fixtures(self, use: Fact) -> Iterator[tuple[str, int]]:
        """If the client is a test's parameter, what the fixtures behind it give."""
        pytest = cast(Pytest, self.tree.framework("pytest"))
        path, expr = use.path, use.expr("held")
        for _ in range(_DEEPEST_FIXTURE):
            if (fixture := pytest.supplying(path, expr)) is None:
                return
            path, expr = fixture.path, pytest.given_by(fixture)
            yield path, expr

    @remembered({})
    def _bases(self) -> Mapping[Source, Fact]:
        notes = self.find(NOTE, _BASE)
        return {each: n for n in notes for each in self.tree.sources(n.path, n.expr("client"))}

    def _base(self, use: Fact) -> str:
        """Empty for a client of the application itself, and a `HOLE` if it is not known."""
        places = [(use.path, use.expr("client")), *self._fixtures(use)] if self._bases() else []
        sources = sorted(each for place in places for each in self.tree.sources(*place))
        note = next((self._bases()[each] for each in sources if each in self._bases()), None)
        if note and note.text("is_served"):
            return re.sub(r"^[^/]*(//[^/]*)?", "", note.key)
        if note and note.key:
            return note.key
        return "" if role_of(use.site) == TEST else HOLE

    def targets(self, use: Fact) -> Targets:
        url = use.key
        if url.startswith(HOLE + "//") or not _ORIGIN.match(url):
            base = "" if url.startswith(HOLE) else self._base(use).rstrip("/")
            url = re.sub("//+", "/", url)
            url = url if url.startswith(HOLE) else f"{base}/{url.lstrip('/')}"
        if path_of(url) is None:
            return ()
        routes = self.tree.request(use.site, use.text("method"), url)
        if routes:
            return list(dict.fromkeys(route.node for route in routes))
        # A server that asks a host which is not known more often asks another than itself.
        is_doubtful = HOLE in url.removesuffix(path_of(url) or "") or url.startswith(HOLE)
        return UNKNOWN if is_doubtful and self._is_in_a_server(use.site) else MISSING

    def _is_in_a_server(self, path: str) -> bool:
        return role_of(path) != TEST and self._package_of(path) in self._servers()

    @remembered(frozenset())
    def _servers(self) -> frozenset[str]:
        return frozenset(self._package_of(route.node.path) for route in self.tree.routes())

    def _package_of(self, path: str) -> str:
        """A file that is in no package is its own."""
        files = self.tree.view.files
        packages = [each for each in ancestors(path) if join(each, "__init__.py") in files]
        return packages[-1] if packages else path


def _request(call: Call, file: Recorder) -> None:
    has_method = call.name in _WITH_METHOD
    url = call.argument(has_method, "url", "path")
    method: Detail = call.name.upper()
    if has_method or call.name == "open":
        method = call.argument(0 if has_method else None, "method") or "GET"
    elif call.name in (*_SOCKETS, "goto"):
        method = "GET" if call.name == "goto" else "WEBSOCKET"
    receiver = call.receiver
    if url is None or (receiver is None and not re.search(rb"httpx|requests", file.text)):
        return
    details: dict[str, Detail] = {"method": method}
    if receiver:
        is_likely = _LIKELY.search(receiver.call.name if receiver.call else receiver.spelling)
        details |= {"client": receiver.source, "held": receiver.expr}
        details["likely"] = "yes" * bool(is_likely)
    for text, line in _texts(url, file):
        spelled = written(text)
        if text != (0,) and not re.search(r"\s", spelled.partition("?")[0]):
            file.use_key(URL, text, line=line, details=details)


def _texts(url: Argument, file: Recorder) -> list[tuple[Text, int]]:
    if url.texts or url.call is None:
        return url.texts
    if url.call.name == "urljoin" and len(url.call.args) == 2:
        base, path = url.call.args
        return [((*base.text, "/", *text), line) for text, line in path.texts]
    if url.call.name in ("url_for", "reverse", "url_path_for"):
        return []
    return [(file.applied(url.call), url.call.line)] if url.call.callee > f.NOTHING else []


FRAMEWORK = PythonClients
