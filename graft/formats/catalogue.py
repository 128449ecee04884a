"""Messages in JSON or YAML. Each is named by its keys from the top, joined with dots."""

from graft.formats.entries import Entry, entries, is_alias
from graft.languages import DIALECTS
from graft.languages.recorder import Recorder
from graft.model.patterns import lazy_pattern

FRAMEWORK = "messages"
MESSAGE, INCOMPLETE = "message", "incomplete"
"""The second notes a group that may have more entries: through a YAML alias, or a syntax error."""

_LANGUAGE = lazy_pattern(r":?en(?:[-_]US)?")
_PLURALS = frozenset({"zero", "one", "two", "few", "many", "other"})
_DESCRIPTIONS = (
    frozenset({"defaultMessage", "description", "id", "file", "start", "end", "line", "col"}),
    frozenset({"message", "description", "placeholders"}),
)
"""The entries with which FormatJS and browser extensions describe one message."""


def read(file: Recorder) -> None:
    root = file.parse(DIALECTS[file.dialect].grammar)
    if root.has_error:
        file.note(INCOMPLETE, "", line=1)
    top = entries(root, file.text)
    # Rails puts a whole catalogue under the name of its language.
    rooted = [entries(each.value, file.text) for each in top if _LANGUAGE.fullmatch(each.key)]
    if rooted and len(rooted) == len(top) and all(rooted):
        top = [entry for group in rooted for entry in group]
    described = [{inner.key for inner in entries(each.value, file.text)} for each in top]
    is_flat = any(all(keys and keys <= each for keys in described) for each in _DESCRIPTIONS)
    _declare(file, top, "", "", is_flat and len(top) > 1)


def _declare(file: Recorder, group: list[Entry], keys: str, names: str, is_flat: bool) -> None:
    for entry in group:
        key, name = keys + entry.key.removeprefix(":"), names + entry.spelling.removeprefix(":")
        inner = [] if is_flat else entries(entry.value, file.text)
        if entry.key == "<<":
            file.note(INCOMPLETE, keys, line=file.line_at(entry.start))
        elif not _is_one_message({each.key for each in inner}):
            _declare(file, inner, key + ".", name + ".", False)
        elif entry.key and not entry.key.startswith(("@", "$schema")):
            span = file.span(entry.start, entry.end)
            file.declare(MESSAGE, name, key=key, span=span, is_sure=True)
            if is_alias(entry.value):
                file.note(INCOMPLETE, key + ".", line=span.line)


def _is_one_message(keys: set[str]) -> bool:
    is_plural = len(keys) > 1 and "other" in keys and keys <= _PLURALS
    return not keys or is_plural or "defaultMessage" in keys
