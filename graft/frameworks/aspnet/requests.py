"""Requests from `HttpClient`, as integration tests and Blazor's clients make them."""

import re

from graft.frameworks.aspnet.project import AspNet
from graft.frameworks.core.base import URL, Targets
from graft.frameworks.core.routing import VERBS
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.urls import path_of
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.languages.recorder import Recorder
from graft.model.calls import Call
from graft.model.records import HOLE, written
from graft.model.roles import TEST, role_of

_SENDING = "(Get|Post|Put|Patch|Delete)(?:String|Stream|ByteArray|FromJson|AsJson)?Async"
_LINKS = ("Redirect", "LocalRedirect", "RedirectPermanent", "NavigateTo")


class Requests(AspNet):
    calls = "|".join([_SENDING, "HttpRequestMessage", *_LINKS])

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        url, method = call.argument(0, "requestUri"), "GET"
        if sending := re.fullmatch(_SENDING, call.name):
            method = sending[1].upper()
            if not (call.receiver and re.search("(?i)client|http", call.receiver.spelling)):
                return
        elif url and call.name not in _LINKS:
            method = url.spelling.rpartition(".")[2].upper()
            url = call.argument(1, "requestUri")
        if url and url.call and url.call.name == "Uri":
            url = url.call.argument(0)
        details = {"method": method * (method in VERBS), "link": "yes" * (call.name in _LINKS)}
        for text, line in url.texts if url else ():
            if written(text).startswith("~"):
                text = (str(text[0])[1:], *text[1:])
            file.use_key(URL, text, line=line, details=details)

    def confirms(self, fact: Fact) -> bool:
        return not self.is_own(fact)

    def targets(self, use: Fact) -> Targets:
        if (path := path_of(use.key)) is None:
            return ()
        routes = self.tree.request(use.site, use.text("method"), use.key)
        is_own = role_of(use.site) == TEST or use.text("link")
        if not is_own:
            # A server's own client calls other services.
            home = self.project_of(use.site)
            routes = [each for each in routes if self.project_of(each.node.path) != home]
        found = list(dict.fromkeys(route.node for route in routes))
        return found or (MISSING if is_own and not path.startswith(HOLE) else UNKNOWN)


FRAMEWORK = Requests
