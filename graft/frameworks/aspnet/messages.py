"""The keys that a localizer looks up in resource files."""

import re
from collections.abc import Mapping, Sequence

from graft.formats.catalogue import FRAMEWORK as CATALOGUES
from graft.formats.catalogue import MESSAGE
from graft.frameworks.aspnet.project import AspNet
from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.languages.recorder import Recorder
from graft.model.calls import Call
from graft.model.graph import Node
from graft.model.records import DECLARATION, HOLE


class Messages(AspNet):
    strings = r'"(?<=ocalizer\[")[^"]'

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        file.use_key(MESSAGE, call.args[0])

    def confirms(self, fact: Fact) -> bool:
        return bool(self._listed())

    @remembered({})
    def _listed(self) -> Mapping[str, Sequence[Node]]:
        found: dict[str, list[Node]] = {}
        for fact in self.tree.find(CATALOGUES, DECLARATION, MESSAGE):
            if fact.path.endswith(".resx"):
                found.setdefault(fact.key, []).append(fact.node)
        return found

    def targets(self, use: Fact) -> Targets:
        """A view's or a class's own file comes first. A key that is text is shown as it stands."""
        found = self.own_first(use.site, self._listed().get(use.key, ()))
        stem = _parts(use.site)[0]
        is_text = HOLE in use.key or not re.search(r"^\w+[._]\S+$|^\w*[a-z][A-Z]\w*$", use.key)
        own = [node for node in found if stem in _parts(node.path)]
        return own or found or (UNKNOWN if is_text else MISSING)


def _parts(path: str) -> list[str]:
    return path.rpartition("/")[2].split(".")


FRAMEWORK = Messages
