"""Requests from Rust: reqwest, and the test clients of Axum, Actix and Rocket."""

import re

from graft.frameworks.core.base import URL, Framework, Targets
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.urls import spells_path
from graft.frameworks.rust.chains import VERBS, steps_of, verb_in
from graft.languages.recorder import Recorder
from graft.model.calls import Call
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE

_CLIENT = lazy_pattern(r"(?i)(?:client|server|srv|app|Request|reqwest)(?:::new\(\)|\(\))?$")


class RustRequests(Framework):
    packages = (
        *("reqwest", "awc", "actix_test", "actix_web.test", "axum_test", "rocket.local"),
        *("axum.http.Request", "axum.extract.Request", "http.Request", "hyper.Request"),
    )
    distributions = ("reqwest", "actix-web", "axum", "rocket")
    calls = "with_uri"
    arguments = (
        r"(?:(?<=\bget)|(?<=\bput)|(?<=\bpost)|(?<=\bpatch)|(?<=\bdelete)|(?<=\bhead))"
        r'\(\s*+&?(?:"(?:/|http)|format!|(?:url|uri|path)\b)|(?<=\.uri)\([^)]|(?<=\.method)\([^)]'
    )

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if not (call.receiver and len(call.args) == 1):
            return
        if call.name in ("uri", "with_uri"):
            steps = [*steps_of(call, file), *call.later()]
            holder = steps[0].receiver.spelling if steps[0].receiver else ""
            method = next(filter(None, map(_method, steps)), "GET")
        elif re.fullmatch(VERBS, call.name):
            holder, method = call.receiver.spelling, call.name.upper()
        else:
            return
        details = {"method": method, "likely": "yes" * bool(_CLIENT.search(holder))}
        file.use_key(URL, call.args[0], details=details)

    def confirms(self, fact: Fact) -> bool:
        """A map has `get` too, so what is not known to be a client needs the name of one."""
        origins = self.tree.origins(fact.path, fact.record.evidence)
        is_known = any(each.startswith(self.packages) for each in origins)
        return is_known or (bool(fact.text("likely")) and super().confirms(fact))

    def targets(self, use: Fact) -> Targets:
        return super().targets(use) if spells_path(use.key) else ()


def _method(step: Call) -> str:
    """One that is computed may be any."""
    if step.name == "method" and step.args:
        return verb_in(step.args[0]) or HOLE
    return step.name.upper() if re.fullmatch(VERBS, step.name) else ""


FRAMEWORK = RustRequests
