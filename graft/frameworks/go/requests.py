"""Requests from Go: net/http, httptest, resty and httpexpect; and redirects."""

import re

from graft.frameworks.core.base import URL, Framework, Targets
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.urls import spells_path
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.languages.recorder import Details, Recorder
from graft.model.calls import Call
from graft.model.patterns import lazy_pattern

_BUILDERS = {"NewRequest": 0, "NewRequestWithContext": 1}
"""With the position of the method, which the URL follows."""
_VERBS = lazy_pattern("(?i)(get|post|put|patch|delete|head)(?:Form)?")
_REDIRECTING = ("github.com.gin-gonic.gin", "github.com.labstack.echo", "github.com.gofiber.fiber")
_SERVING = lazy_pattern(rb"ServeHTTP\(|httptest\.New\w*Server\(|\.Test\(")


def _serves(file: Recorder) -> bool:
    return bool(_SERVING.search(file.text))


class GoRequests(Framework):
    packages = (
        *("net.http", "github.com.go-resty.resty", "resty.dev", "github.com.gavv.httpexpect"),
        *("github.com.imroc.req", "github.com.hashicorp.go-retryablehttp"),
    )
    calls = "|".join([*_BUILDERS, "Redirect"])
    arguments = (
        r"(?:(?<=\.Get)|(?<=\.Put)|(?<=\.Post)|(?<=\.PostForm)|(?<=\.Head)|(?<=\.Patch)"
        r"|(?<=\.Delete)|(?<=\.GET)|(?<=\.PUT)|(?<=\.POST)|(?<=\.PATCH)|(?<=\.DELETE))"
        r'\((?:"(?:/|http)|fmt\.Sprintf|[\w.]++(?:\(\))?\s*+\+|(?i:[\w.]*(?:url|path|endpoint))\b)'
        # A helper of the project's that takes a method and a URL.
        r'|\((?:[\w.&]++,\s*+){1,3}(?:http\.Method|"(?:GET|PUT|POST|PATCH|DELETE)",)'
    )
    parameters = r"method\w*"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.receiver is None:
            return
        if (at := _BUILDERS.get(call.name)) is not None and len(call.args) > at + 1:
            # A test may hand its request straight to a handler, which ignores the path.
            is_made_up = call.receiver.spelling == "httptest" or file.holds(b"NewRecorder(")
            is_direct = is_made_up and not file.once(_serves)
            details: Details = {"method": call.args[at].text, "direct": "yes" * is_direct}
            file.use_key(URL, call.args[at + 1], details=details)
        elif call.name == "Redirect":
            given = call.args[2:3] if len(call.args) == 4 else call.args
            for url in (each for each in given if each.is_text or len(call.args) == 4):
                file.use_key(URL, url, details={"method": "GET", "link": "yes"})
        elif (verb := _VERBS.fullmatch(call.name)) and call.args:
            file.use_key(URL, call.args[0], details={"method": verb[1].upper()})

    def confirms(self, fact: Fact) -> bool:
        """A header has `Get` too, and so has every router."""
        origins = self.tree.origins(fact.path, fact.record.evidence)
        clients = [each for each in origins if not re.search(r"\.(?:Header|URL|\w*Form)\W", each)]
        packages = (*self.packages, *_REDIRECTING) if fact.text("link") else self.packages
        return any(each.startswith(packages) for each in clients)

    def targets(self, use: Fact) -> Targets:
        if not spells_path(use.key):
            return ()
        found = super().targets(use)
        return UNKNOWN if found is MISSING and use.text("direct") else found


FRAMEWORK = GoRequests
