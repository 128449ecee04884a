"""Flask's `g`, whose attributes hold whatever the application assigns to them."""

from graft.frameworks.core.base import Framework, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import UNKNOWN, Outside, Value, Values
from graft.languages.recorder import Recorder
from graft.model.calls import Call
from graft.model.graph import Node
from graft.model.records import NOTE
from graft.model.roles import TEST, role_of

_ASSIGNED = "request global"


class Globals(Framework):
    packages = ("flask.g", "quart.g")
    assignments = r"\w+"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.receiver and call.receiver.spelling in ("g", "flask.g"):
            given = call.args[0]
            if given.spelling != "None":
                call.callee = call.receiver.expr
                file.note(_ASSIGNED, call.name, details={"value": given.expr})

    def confirms(self, fact: Fact) -> bool:
        """Too many things are called `g` for one to count that resolves to nothing."""
        return not self.tree.origins(fact.path, fact.record.evidence).isdisjoint(self.packages)

    def member(self, owner: Value, name: str) -> Values:
        return self._held(name) if type(owner) is Outside and owner.name in self.packages else ()

    @remembered(())
    def _held(self, name: str) -> Values:
        notes = (n for n in self.find(NOTE, _ASSIGNED) if n.key == name and role_of(n.path) != TEST)
        given = (self.tree.values(each.path, each.expr("value")) for each in notes)
        return tuple(dict.fromkeys(value for each in given for value in each or (UNKNOWN,)))

    def extends(self, node: Node) -> bool:
        return False


FRAMEWORK = Globals
