"""Requests from JavaScript: `fetch`, HTTP and test clients, navigation, links and forms."""

import re
from collections.abc import Mapping, Sequence

from graft.frameworks.core.base import URL, Framework, Targets, is_within, remembered
from graft.frameworks.core.routing import ROUTE, join_paths
from graft.frameworks.core.tree import Fact, Source
from graft.frameworks.core.urls import path_of
from graft.frameworks.core.values import MISSING
from graft.languages.recorder import Detail, Recorder
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, STRING, Argument, Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, NOTE, OPTION, Text, written

_VERBS = {
    **{verb: verb.upper() for verb in ("get", "post", "put", "patch", "delete", "head", "options")},
    **dict.fromkeys(("getJSON", "getUri", "goto", "visit"), "GET"),
    **dict.fromkeys(("postForm", "sendBeacon"), "POST"),
    "del": "DELETE",
}
"""Methods that take a URL first."""
_FETCHES = r"\$?fetch|ofetch|use(?:Lazy)?Fetch|useSWR(?:Immutable)?|Request|EventSource|WebSocket"
"""Functions that take a URL and options."""
_CLIENTS = r"(?i:\$?(?:axios\w*|ky|got|api|\w*client|http|request|service|instance))|ajax|inject"
"""What a client that is called like a function, perhaps with options alone, tends to be named."""
_NAVIGATES = "prefetch|redirect|permanentRedirect|navigateTo|sendRedirect|goto"
_ELEMENTS = r"<(?:a|[Ff]orm|\w*Link\w*)>"
_GLOBALS = lazy_pattern(
    rf"\?(?:(?:window|globalThis|self)\.)?(?:{_FETCHES}|axios\b.*|cy\.\w+|(?:\$|jQuery)\.\w+"
    r"|navigator\.sendBeacon|XMLHttpRequest\(\)\.open|location\.\w+|navigateTo|sendRedirect"
    r"|useRouter\(\)\.\w+|\$?fetch\.create\(\))"
)
_CLIENT_NAME = lazy_pattern(
    r"(?i)(?:api|client|http|request|agent|axios|page|xhr|^(?:ky|got|cy|\$))$"
)
_NAVIGATOR = lazy_pattern(r"(?i)(?:router|location|\bres|response|reply|ctx|\bc)(?:\(\))?$")
_LINK = {"role": "link", "link": "yes"}
_PAGE_ROUTERS = ("next", "nuxt", "$app", "@sveltejs.kit", "#app", "#imports", "vue-router", "h3")


class Fetch(Framework):
    packages = (
        *("axios", "redaxios", "ky", "got", "ofetch", "swr", "jquery", "superagent", "supertest"),
        *("node-fetch", "cross-fetch", "isomorphic-fetch", "isomorphic-unfetch", "undici"),
        *("@angular.common.http", "@vueuse.core", "@playwright.test", "playwright", "puppeteer"),
        *("chai-http", "@nuxt.test-utils"),
    )
    results = "create|extend"
    calls = "|".join([*_VERBS, _FETCHES, _CLIENTS, _NAVIGATES, _ELEMENTS])
    # These names are too common to watch alone.
    arguments = (
        r"(?:(?<=\.create)|(?<=\.extend))\(\s*\{[\s\S]{0,400}?\b(?:baseURL|prefixUrl)\b"
        r"""|(?<=\.open)\(["'][A-Za-z]{3,7}["']"""
        r"|(?<=outer\.push)|(?<=outer\(\)\.push)|(?<=outer\.replace)"
        r"|(?<=location\.replace)|(?<=location\.assign)"
    )
    assignments = "baseURL"
    strings = r"""["'`]/(?:(?<=href=..)|(?<=href=\{..)|(?<=href: ..)|(?<=href = ..))"""

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        name, first = call.name, call.argument(0)
        if name.startswith("<") and call.form != STRING:
            _element(call, file)
        elif first is None:
            return
        elif call.form == STRING:
            if not (call.parent and call.parent.keywords.get("href")):
                _request(file, first, "GET", _LINK)
        elif call.form == ASSIGNMENT:
            if call.receiver and call.receiver.spelling == "axios.defaults":
                file.note("default base", first)
        elif name in ("create", "extend"):
            if base := first.entries.get("baseURL") or first.entries.get("prefixUrl"):
                file.note("base", base, details={"client": call.result})
        elif name in ("push", "replace", "assign") or (
            re.fullmatch(_NAVIGATES, name) and not (name == "goto" and call.receiver)
        ):
            _navigation(call, file)
        elif name in _VERBS:
            is_selector = name == "get" and call.receiver and call.receiver.spelling == "cy"
            if call.receiver and not is_selector and not (len(call.args) > 1 and _is_router(call)):
                _request(file, first, _VERBS[name], _client(call))
        elif name == "open" or _starts_with_method(call):
            if len(call.args) > 1 and call.receiver and call.receiver.spelling != "window":
                _request(file, call.args[1], first, _client(call))
        else:
            _with_options(call, first, file)

    def confirms(self, fact: Fact) -> bool:
        evidence, role = fact.record.evidence, fact.text("role")
        if not evidence or role == "link":
            return True
        origins = self.tree.origins(fact.path, evidence)
        if any(is_within(each, self.packages) or _GLOBALS.fullmatch(each) for each in origins):
            return True
        if self.tree.definitions(fact.path, evidence):
            return False
        if role == "page" and any(is_within(each, _PAGE_ROUTERS) for each in origins):
            return True
        servers = ("express", "fastify", "hono", "koa")
        if role == "server" and any(is_within(each, servers) for each in origins):
            return True
        # An object that nothing is known of counts by its name, and only with a path.
        is_unknown = all(each.startswith("?") for each in origins)
        return is_unknown and bool(fact.text("likely")) and fact.key.startswith("/")

    def targets(self, use: Fact) -> Targets:
        url = self._whole(use)
        if path_of(url) is None:
            return ()
        routes = self.tree.request(use.site, use.text("method") or use.text("usual"), url)
        if use.text("page"):
            if not self._has_pages():
                return ()
            # A router in the browser asks no server for a path that it has no page for.
            routes = [each for each in routes if self._is_page(each.node)]
        found = [route.node for route in routes]
        # A page is its file, and also the component that the file exports.
        found += [Node(each.path, f.FILE) for each in found if self._is_page(each)]
        return list(dict.fromkeys(found)) or MISSING

    @remembered(False)
    def _has_pages(self) -> bool:
        return any(self._is_page(each.node) for each in self.tree.routes())

    def _is_page(self, node: Node) -> bool:
        return node.index == f.FILE or self.tree.symbol(node).kind != ROUTE

    def _whole(self, use: Fact) -> str:
        """The URL after the base of its client."""
        url, base = use.key, use.text("base")
        if re.match(r"(?:\w+:)?//", url):
            return url
        if not base and (bases := self._bases()):
            sources = self.tree.sources(use.path, use.expr("client"))
            base = next((bases[each] for each in sorted(sources) if each in bases), "")
        if not base and (defaults := self.find(NOTE, "default base")):
            origins = self.tree.origins(use.path, use.record.evidence)
            base = defaults[0].key if any(each.startswith("axios") for each in origins) else ""
        return base.rstrip("/") + join_paths("", url) if base else url

    @remembered({})
    def _bases(self) -> Mapping[Source, str]:
        return {
            source: note.key
            for note in self.find(NOTE, "base")
            for source in self.tree.sources(note.path, note.expr("client"))
        }


def _request(file: Recorder, url: Argument, method: Detail, details: Mapping[str, Detail]) -> None:
    for text, line in url.texts:
        if _may_be_url(text, details):
            file.use_key(URL, text, line=line, details={"method": method, **details})


def _may_be_url(text: Text, details: Mapping[str, Detail]) -> bool:
    """`get` is also a map's method, so a key without a slash needs a receiver like a client."""
    spelled = written(text)
    if re.search(r"\s", spelled) or (spelled.strip(HOLE) and path_of(spelled) is None):
        return False
    if details.get("role") in ("link", "page", "server") and spelled.strip(HOLE):
        return spelled.lstrip(HOLE).startswith("/")
    return text != (0,) and ("/" in spelled or bool(details.get("likely")))


def _client(call: Call) -> dict[str, Detail]:
    receiver = call.receiver
    if receiver is None:
        return {"client": call.callee, "likely": "yes" * (call.name != "inject")}
    names = (receiver.spelling, receiver.call.name if receiver.call else "")
    is_likely = any(map(_CLIENT_NAME.search, names)) or names[1] in ("create", "extend")
    options = call.args[-1].entries
    return {"client": receiver.source, "likely": "yes" * is_likely, "base": options.get("baseURL")}


def _is_router(call: Call) -> bool:
    assert call.receiver
    name = call.receiver.spelling
    return name in ("app", "router") or (call.args[-1].is_function and name not in ("$", "jQuery"))


def _starts_with_method(call: Call) -> bool:
    return len(call.args) > 1 and (call.args[0].string or "").lower() in _VERBS


def _with_options(call: Call, first: Argument, file: Recorder) -> None:
    """`fetch(url, {method})`, or `axios({url, method})`."""
    is_read = call.name.startswith(("useSWR", "EventSource", "WebSocket"))
    options = first if first.pairs else None if is_read else call.argument(1)
    url = first.entries.get("url") if first.pairs else first.each[0]
    if url is None:
        return
    entries = options.entries if options else {}
    stated = entries.get("method") or (entries.get("type") if call.name == "ajax" else None)
    details = {**_client(call), "base": entries.get("baseURL"), "usual": "GET"}
    if call.receiver and call.name in ("request", "inject"):
        details["role"] = "server" * (call.receiver.spelling in ("app", "fastify", "server"))
    if re.fullmatch(_FETCHES, call.name):
        details["likely"] = "yes"
    methods: Sequence[Detail] = [text for text, _ in stated.texts] if stated else [None]
    if options and not _is_parameter(stated, file) and _is_open(options, stated, file):
        # Whoever calls the function around it may say.
        details["usual"] = (stated and stated.string) or "GET"
        methods = [file.code.foreign(OPTION + "method")]
    for method in methods:
        _request(file, url, method, details)


def _is_parameter(given: Argument | None, file: Recorder) -> bool:
    return given is not None and file.code.exprs[given.origin][f.OP] == f.PARAMETER


def _is_open(options: Argument, method: Argument | None, file: Recorder) -> bool:
    """Whether the method may come from other options than those that are written out."""
    if method is not None and not method.is_text:
        return True
    if not options.pairs:
        return not options.is_function and options.spelling != "{}"
    source = file.text[method.span.end if method else options.span.start : options.span.end]
    return bool(re.search(rb"\.\.\.(?!\w*[hH]eaders|\()", source))


def _navigation(call: Call, file: Recorder) -> None:
    receiver = call.receiver.spelling if call.receiver else ""
    if receiver and not _NAVIGATOR.search(receiver):
        return
    # A status or an event may come first.
    given = next((each for each in call.args[:2] if each.is_text), call.args[0])
    url = given.entries.get("pathname") or given.entries.get("path") or given
    is_in_browser = "outer" in receiver or call.name in ("goto", "navigateTo")
    role = "server" if receiver and not is_in_browser and receiver != "NextResponse" else "page"
    details = {"role": role, "page": "yes" * is_in_browser, "likely": "yes" * bool(receiver)}
    if url.is_text or url.spelling[:1].isupper():
        _request(file, url, "GET", {**details, "link": "yes"})


def _element(call: Call, file: Recorder) -> None:
    is_form = call.name.lower() == "<form>"
    url = call.keywords.get("action" if is_form else "href")
    url = url and url.entries.get("pathname", url)
    if url and (url.is_text or (url.texts and re.match(r"\{?[A-Z]", url.spelling))):
        method = call.keywords.get("method") if is_form else None
        _request(file, url, method or "GET", _LINK)


FRAMEWORK = Fetch
