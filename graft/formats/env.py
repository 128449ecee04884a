"""The variables that a sample such as `.env.example` lists. No value is read."""

from graft.languages.recorder import Recorder
from graft.model.patterns import lazy_pattern

FRAMEWORK = "env"
SETTING, VARIABLE = "setting", "env"
"""The kinds of a declaration and of a use."""

_SETTING = lazy_pattern(
    rb"(?m)^[ \t]*+(?:(?:export[ \t]++)?([A-Za-z_]\w*+)[ \t]*+(?:=|$)"
    rb"""(?:[ \t]*+(?:"[^"]*+"|'[^']*+'))?|#[# \t]*+(?:export )?([A-Z][A-Z\d_]*+)=)"""
)
"""A sample comments out what is optional."""
_EXPANSION = lazy_pattern(rb"(?m)^[ \t]*+#.*|\$\$|\$\{?([A-Za-z_]\w*+)")


def read(file: Recorder) -> None:
    first: dict[bytes, tuple[int, int]] = {}
    for setting in sorted(_SETTING.finditer(file.text), key=lambda each: each.lastindex or 0):
        first.setdefault(setting[1] or setting[2], setting.span(setting.lastindex or 0))
    for start, end in sorted(first.values()):
        declare(file, start, end)
    read_expansions(file, braced=True)


def declare(file: Recorder, start: int, end: int, service: str = "") -> None:
    """The symbol is its name alone, so that no answer quotes a value for it."""
    name, details = file.text[start:end].decode(), {"service": service}
    file.declare(SETTING, name, span=file.span(start, end), details=details, is_sure=True)


def read_expansions(file: Recorder, braced: bool) -> None:
    for found in _EXPANSION.finditer(file.text):
        if found[1] and (b"{" in found[0] or (found[1].isupper() and not braced)):
            line = file.line_at(found.start())
            file.use_key(VARIABLE, found[1].decode(), line=line, details={"expanded": "yes"})
