"""An application's own settings: `config.x.flock.size = 12`, read through `Rails.configuration`."""

from graft.frameworks.core.base import Targets
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.frameworks.rails.project import Project
from graft.languages.recorder import Recorder
from graft.model.calls import Call
from graft.model.patterns import lazy_pattern

SETTING = "setting"
SETTING_CALLS = "config|configuration"

_NAME = rb"((?:\.x)?\.\w++(?:\.\w++){0,4}+)"
_SET = lazy_pattern(
    rb"(?m)^[ \t]*+(Rails\.(?:application\.config|configuration)|config)%s"
    rb"[ \t]*(?:\|\|)?=(?![=~]).*" % _NAME
)
_READ = lazy_pattern(rb"%s(?![ \t]*(?:\|\|)?=[^=~])" % _NAME)
_CONFIGURES = lazy_pattern(rb"Rails(?:::Application|\.application\.configure)\b")


def read_settings(file: Recorder) -> None:
    """Other libraries have a `config` too, so a bare one counts where Rails' is in sight."""
    if not file.holds(b"Rails") or not file.holds(b"config"):
        return
    is_in_sight = bool(_CONFIGURES.search(file.text))
    for match in _SET.finditer(file.text):
        is_custom = match[2].startswith(b".x.")
        is_rails = is_in_sight or match[1] != b"config"
        if is_rails and (is_custom or match[2].count(b".") == 1):
            span = file.span(match.start(1), match.end())
            file.declare(SETTING, "config" + match[2].decode(), span=span, is_sure=True)


def read_setting_use(call: Call, file: Recorder) -> None:
    holder = call.receiver.spelling.lstrip(":") if call.receiver else ""
    is_rails = holder == ("Rails.application" if call.name == "config" else "Rails")
    if is_rails and (name := _READ.match(file.text, call.span.end)):
        file.use_key(SETTING, "config" + name[1].decode())


class Settings(Project):
    def setting_targets(self, use: Fact) -> Targets:
        """What follows a setting's name is a method of its value."""
        declared, key = self.declared(SETTING), use.key
        while "." in key:
            if found := self.nearest(use.path, declared.get(key, ())):
                return found
            key = key.rpartition(".")[0]
        if not use.key.startswith("config.x."):
            return UNKNOWN  # Rails or a gem may have a default.
        is_group = any(each.startswith(use.key + ".") for each in declared)
        return () if is_group else MISSING
