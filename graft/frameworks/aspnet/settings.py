"""The keys of `appsettings.json`, as `IConfiguration` reads them."""

from collections.abc import Iterable, Mapping, Sequence

from graft.formats.appsettings import SETTING
from graft.frameworks.aspnet.project import AspNet
from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.languages.arguments import joined
from graft.languages.recorder import Recorder
from graft.model.calls import STRING, Call
from graft.model.graph import Node
from graft.model.records import DECLARATION, HOLE

_KEY = "configuration key"
_SECTIONS = ("GetSection", "GetRequiredSection")


class Settings(AspNet):
    calls = "|".join([*_SECTIONS, "GetValue", "GetConnectionString", "BindConfiguration"])
    strings = r'"(?:(?<=onfiguration\[")|(?<=onfig\[")|(?<=onfiguration\[\$"))\w'

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        key, earlier = call.argument(0), list(call.earlier())
        sections = [each.args[0].text for each in earlier if each.name in _SECTIONS and each.args]
        root = (earlier[-1] if earlier else call).receiver
        is_ours = call.form == STRING or call.name != "GetValue" or sections
        if key is None or not (is_ours or (root and "config" in root.spelling.lower())):
            return
        before = [("ConnectionStrings",)] if call.name == "GetConnectionString" else sections[::-1]
        is_optional = call.name == "GetSection" or bool(call.args[1:])
        for text, line in key.texts:
            whole = joined(*(part for each in before for part in (each, (":",))), text)
            file.use_key(_KEY, whole, line=line, details={"is_optional": "yes" * is_optional})

    def confirms(self, fact: Fact) -> bool:
        return not self.is_own(fact)

    @remembered({})
    def _under(self) -> Mapping[str, Sequence[Fact]]:
        """The settings at or below each name, whose case does not count."""
        found: dict[str, list[Fact]] = {}
        for fact in self.tree.find(self.name, DECLARATION, SETTING):
            parts = fact.key.lower().split(":")
            for end in range(1, len(parts) + 1):
                found.setdefault(":".join(parts[:end]), []).append(fact)
        return found

    @remembered(frozenset())
    def _applications(self) -> frozenset[str]:
        settings = self.tree.find(self.name, DECLARATION, SETTING)
        return frozenset(map(self.project_of, {fact.path for fact in settings}))

    def targets(self, use: Fact) -> Targets:
        """A library reads the settings of whichever application has it."""
        home, found = self.project_of(use.site), self._under().get(use.key.lower(), ())
        if home in self._applications():
            found = [fact for fact in found if self.project_of(fact.path) == home]
        is_open = HOLE in use.key or use.text("is_optional")
        return [fact.node for fact in found] or (UNKNOWN if is_open else MISSING)

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        return [(_KEY, each.key.partition(":")[0]) for each in self.declarations_of(node)]


FRAMEWORK = Settings
