"""The scripts that markup runs: functions in `onclick` and its kin, and Stimulus's actions."""

from graft.languages.recorder import Recorder
from graft.languages.walker import spaces_for
from graft.model.patterns import lazy_pattern

FRAMEWORK = "handlers"
GLOBAL, CONTROLLER, ACTION = "global function", "Stimulus controller", "Stimulus action"

_VALUE = rb"""(?:"([^"]{1,2000})"|'([^']{1,2000})')"""
_INLINE = lazy_pattern(rb"\s(?:on[a-z]{3,20}|hx-on[:-][\w:.-]{1,60}|x-data|x-init)=" + _VALUE)
_STIMULUS = lazy_pattern(
    rb"(?:\sdata-|data: *\{(?:[^{}]{0,400}?\s)?)(action|controller)[=:] *" + _VALUE
)
_NOT_SCRIPT = lazy_pattern(rb"""(?s)\{\{.*?(?:\}\}|\Z)|[<{]%.*?(?:%[>}]|\Z)|'[^']*+'|"[^"]*+\"""")
_CALL = lazy_pattern(rb"(?<![\w$.@])(?:window\.)?([A-Za-z_$][\w$]*+)\(")
_NAME = lazy_pattern(rb"(?:(?<=\s)|(?<=->)|^)([a-z][\w-]*+(?:#\w++)?)(?=[\s:]|$)")


def read(file: Recorder) -> None:
    for attribute in _INLINE.finditer(file.text):
        group = attribute.lastindex or 0
        script = _NOT_SCRIPT.sub(lambda each: spaces_for(each[0]), attribute[group])
        for call in _CALL.finditer(script):
            line = file.line_at(attribute.start(group) + call.start())
            file.use_key(GLOBAL, call[1].decode(), line=line)
    for attribute in _STIMULUS.finditer(file.text):
        group, kind = attribute.lastindex or 0, ACTION if attribute[1] == b"action" else CONTROLLER
        for name in _NAME.finditer(_NOT_SCRIPT.sub(lambda e: spaces_for(e[0]), attribute[group])):
            if (b"#" in name[1]) == (kind == ACTION):
                line = file.line_at(attribute.start(group) + name.start())
                file.use_key(kind, name[1].decode(), line=line)
