"""Ziggy, which gives scripts the `route` function with the names of Laravel's routes."""

from typing import cast

from graft.frameworks.core.base import Framework, Targets
from graft.frameworks.core.tree import Fact
from graft.languages.recorder import Recorder
from graft.model.calls import Call


class Ziggy(Framework):
    packages = ("ziggy-js", "ziggy")
    distributions = ("tightenco/ziggy", "tighten/ziggy")
    calls = "route"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        is_global = call.receiver is None or call.receiver.spelling in ("this", "window")
        if is_global and call.args and call.args[0].is_text:
            file.use_key("route name", call.args[0])

    def confirms(self, fact: Fact) -> bool:
        is_own = self.tree.definitions(fact.path, fact.record.evidence)
        is_declared = all(each.path.endswith(".d.ts") for each in is_own)
        return is_declared and self.tree.depends(fact.path, self.distributions)

    def targets(self, use: Fact) -> Targets:
        return cast(Framework, self.tree.framework("laravel.routes")).targets(use)


FRAMEWORK = Ziggy
